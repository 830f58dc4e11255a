//! What must hold for every text. The native tests, the browser tests and the fuzzers share it.

use serde::de::IgnoredAny;
use serde_json::Value;
use trueshape::align::Reading;
use trueshape::answer::{Candidate, Mend, Options, read_draft, read_reply, take_census};
use trueshape::dialect::{Dialect, Undo};
use trueshape::fix::FixKind;
use trueshape::flaw::FlawKind;
use trueshape::json::Json;
use trueshape::locate::Locator;
use trueshape::prompt::explain;
use trueshape::quick::read_quickly;
use trueshape::read::{Source, SyntaxFlaw};
use trueshape::shape::Schema;
use trueshape::stream::{Action, OutputStream, Patches};

// The operands of a patch that are no slices of the text.
const INTEGER: i32 = -1;
const LITERAL: i32 = -2;
const EXTRA: i32 = -3;
const NAME: i32 = -4;

/// The flaws that valid JSON can have, where mending is on.
const MISLEADING: [FlawKind; 6] = [
    FlawKind::Syntax(SyntaxFlaw::UnclearEscape),
    FlawKind::Syntax(SyntaxFlaw::GarbledEscape),
    FlawKind::Syntax(SyntaxFlaw::UnclearQuote),
    FlawKind::Syntax(SyntaxFlaw::BadNumber),
    FlawKind::DotsAsItem,
    FlawKind::CallMarkup,
];

/// Compiles the text of a JSON Schema. Any other text stands for a validator without one.
pub fn schema(text: &str) -> Schema {
    Schema::compile(Json::parse(text))
}

/// The same, as it is sent to one provider or another, by the bits that `options` leaves.
pub fn sent_schema(text: &str, bits: u16) -> Schema {
    let (openai, anthropic) = (Dialect::OpenAiStrict, Dialect::AnthropicStrict);
    let rewrites = [Undo::Nothing, Undo::Root, Undo::Dialect(openai), Undo::Dialect(anthropic)];
    let undo = rewrites[usize::from(bits >> 4 & 3)];
    Schema::compile_undoing(Json::parse(text), |graph| undo.forms(graph))
}

/// Every combination of options, from the bits of a number.
pub fn options(bits: u16) -> Options {
    Options {
        mend: [Mend::All, Mend::All, Mend::Syntax, Mend::None][usize::from(bits & 3)],
        second_reading: bits & 4 != 0,
        hit_token_limit: bits & 8 != 0,
        ..Options::default()
    }
}

/// Checks each law, with the text split about every `chunk_bytes` bytes.
pub fn check(text: &str, schema: &Schema, options: Options, chunk_bytes: usize) {
    let outcome = read_reply(text, schema, options);
    match &outcome {
        Ok(candidates) => candidates.iter().for_each(|one| is_well_formed(text, one)),
        Err(flaw) => assert!(!explain(flaw, text).contains(['\n', '\r']), "{text:?}"),
    }
    if let Some(quick) = read_quickly(text, schema, options) {
        let full = outcome.as_deref().unwrap_or_default();
        assert_eq!(full.len(), 1, "only the fast path accepts {text:?}");
        assert_eq!(account(text, &quick), account(text, &full[0]), "the paths differ on {text:?}");
    }
    let scanned = read_reply(text, schema, Options { may_scan: true, ..options });
    let [scanned, aligned] = [&scanned, &outcome].map(|outcome| {
        let candidates = outcome.as_ref().map_err(|flaw| explain(flaw, text))?.iter();
        Ok::<Vec<_>, String>(candidates.map(|one| (account(text, one), one.reading.fits)).collect())
    });
    assert_eq!(scanned, aligned, "the scan and the aligner differ on {text:?}");
    if let Some(draft) = read_draft(text, schema, options) {
        is_well_formed(text, &draft.candidate);
    }
    let census = take_census(text, schema, options);
    census.sure.iter().for_each(|part| assert_json(&part.json, text));
    for tally in census.answers.iter().flatten() {
        tally
            .values
            .iter()
            .filter(|json| !json.is_empty())
            .for_each(|json| assert_json(json, text));
    }
    locates_alike_in_chunks(text, chunk_bytes);
    streams_sound_patches(text, schema, options, chunk_bytes);
    agrees_with_serde(text, options.mend);
}

fn json_of<'a>(text: &'a str, candidate: &'a Candidate) -> &'a str {
    candidate.reading.json.as_deref().unwrap_or(&text[candidate.start..candidate.end])
}

/// Checks the grammar alone: JavaScript takes depths, numbers and escapes that `Value` cannot hold.
fn assert_json(json: &str, text: &str) {
    let parsed = serde_json::from_str::<IgnoredAny>(json);
    assert!(parsed.is_ok(), "{text:?} gave {json:?}");
}

fn is_well_formed(text: &str, candidate: &Candidate) {
    assert_json(json_of(text, candidate), text);
    for fix in &candidate.reading.fixes {
        let is_inside = candidate.start <= fix.start && fix.end <= candidate.end;
        assert!(is_inside && text.get(fix.start..fix.end).is_some(), "{fix:?} in {text:?}");
    }
}

/// All that the shim can see of a candidate.
fn account(text: &str, candidate: &Candidate) -> impl PartialEq + std::fmt::Debug + use<> {
    let Reading { fixes, paths, dates, watches, .. } = &candidate.reading;
    let mut fixes: Vec<_> = fixes
        .iter()
        .map(|fix| (fix.start, fix.end, fix.kind as u8, paths.resolve(fix.path)))
        .collect();
    fixes.sort_by_key(|&(start, end, kind, _)| (start, end, kind));
    let value = serde_json::from_str::<Value>(json_of(text, candidate)).ok();
    (candidate.start, candidate.end, value, fixes, dates.len(), watches.len())
}

fn chunk_ends(text: &str, chunk_bytes: usize) -> impl Iterator<Item = usize> {
    let inner = (0..text.len()).step_by(chunk_bytes).filter(|&at| text.is_char_boundary(at));
    inner.chain([text.len()])
}

fn locates_alike_in_chunks(text: &str, chunk_bytes: usize) {
    let (mut whole, mut chunked) = (Locator::new(256), Locator::new(256));
    for end in chunk_ends(text, chunk_bytes) {
        chunked.advance(Source { text: &text[..end], complete: false });
    }
    let [whole, chunked] = [&mut whole, &mut chunked].map(|locator| {
        locator.advance(Source::whole(text));
        let spans = locator.spans.iter().map(|span| {
            let nodes = locator.tape.nodes[span.nodes.clone()].iter();
            let fixes = locator.tape.fixes[span.fixes.clone()].iter();
            let nodes: Vec<_> = nodes.map(|node| (node.kind, node.start, node.end)).collect();
            let fixes: Vec<_> = fixes.map(|fix| (fix.kind, fix.start, fix.end)).collect();
            (span.start, span.end, span.halt, span.fenced, span.leads, nodes, fixes)
        });
        (spans.collect::<Vec<_>>(), locator.too_deep)
    });
    assert_eq!(whole, chunked, "{text:?} in chunks of {chunk_bytes}");
}

fn streams_sound_patches(text: &str, schema: &Schema, options: Options, chunk_bytes: usize) {
    let mut stream = OutputStream::new(options);
    let (mut open, mut units) = (Vec::new(), Vec::new());
    let mut start = 0;
    for end in chunk_ends(text, chunk_bytes) {
        if stream.push(&text[start..end], schema).reset {
            open.clear();
        }
        units.extend(text[start..end].encode_utf16());
        start = end;
        let Patches { cells, extras, .. } = stream.patches();
        let extras = serde_json::from_str::<Vec<IgnoredAny>>(&format!("[{extras}0]"));
        let operands = cells.iter().flat_map(|cell| [cell[1], cell[3]]);
        let wanted = operands.filter(|&operand| operand == EXTRA).count();
        assert_eq!(extras.map(|list| list.len() - 1).ok(), Some(wanted), "extras of {text:?}");
        cells.iter().for_each(|&cell| apply(cell, &mut open, &units, schema));
    }
}

/// `units` is the text so far, as the shim has it.
fn apply(cell: [i32; 5], open: &mut Vec<Action>, units: &[u16], schema: &Schema) {
    use Action::*;
    let [action, key, key_end, value, value_end] = cell;
    let text = String::from_utf16_lossy(units);
    let slice = |from: i32, to: i32| {
        String::from_utf16(&units[from as usize..to as usize]).expect("whole characters")
    };
    let actions = [Close, Append, OpenObject, OpenList, OpenString, Set, SetJson, SetWithDates];
    let action = actions.into_iter().find(|&known| known as i32 == action).unwrap();
    let is_in_place = match (action, open.last()) {
        (Close, _) => open.pop().is_some(),
        (Append, innermost) => innermost == Some(&OpenString),
        (_, None) => [key, key_end] == [LITERAL, 0],
        (_, Some(OpenList)) => key == INTEGER,
        (_, Some(OpenObject)) if key == NAME => (key_end as usize) < schema.names.len(),
        (_, Some(OpenObject)) => key == EXTRA || key >= 0 && !slice(key, key_end).contains('\\'),
        _ => false,
    };
    assert!(is_in_place, "{action:?} is out of place for {text:?}");
    match action {
        OpenObject | OpenList | OpenString => open.push(action),
        SetJson => assert_json(&slice(value, value_end), &text),
        Append | Set if value >= 0 => assert!(!slice(value, value_end).contains('\\'), "{text:?}"),
        _ => {}
    }
}

/// A strict object or list that any value would fit comes back as serde_json reads it, but for TeX.
fn agrees_with_serde(text: &str, mend: Mend) {
    let Ok(Value::Object(_) | Value::Array(_)) = serde_json::from_str(text) else {
        return;
    };
    let may_be_tex = mend != Mend::None;
    match read_reply(text, &schema("true"), Options { mend, ..Options::default() }).as_deref() {
        Ok([one]) => {
            let fixes = &one.reading.fixes;
            assert!(
                fixes.iter().all(|fix| may_be_tex && fix.kind == FixKind::TexCommand),
                "{text:?} was mended"
            );
            // Such a fix means just that the backslashes in its span are doubled.
            let mut meant = text.to_owned();
            for fix in fixes.iter().rev() {
                meant.replace_range(
                    fix.start..fix.end,
                    &text[fix.start..fix.end].replace('\\', r"\\"),
                );
            }
            let value = |json| serde_json::from_str::<Value>(json).ok();
            assert_eq!(value(json_of(text, one)), value(&meant), "{text:?}");
        }
        Ok(_) => panic!("{text:?} has several candidates"),
        Err(flaw) => {
            let is_exception = matches!(flaw.kind, FlawKind::RepeatedKey | FlawKind::LostDigits)
                || may_be_tex && MISLEADING.contains(&flaw.kind);
            assert!(is_exception, "{text:?} was refused: {flaw:?}");
        }
    }
}
