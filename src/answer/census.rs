//! Finds which parts of an unreadable reply may be the answer, and notes what they held, so that its
//! repair can be held to that.

use serde::Serialize;

use super::counter::{Counter, MAX_ANSWERS, Tally};
use super::options::Options;
use super::reply::{locate, read_located};
use super::standing::{Standing, standing};
use super::sure::{CountedToken, Doubts, SurePart, sure_part, without_prose};
use crate::flaw::Flaw;
use crate::flaw::FlawKind::{
    InsideSchema, LeftoverItems, LeftoverValue, LostDigits, MayBeExample, RepeatedKey, Syntax,
    ToolCall,
};
use crate::json::Json;
use crate::locate::{Locator, Span, is_mark};
use crate::read::{Document, Kind, Reader, Source, SyntaxFlaw, Tape};
use crate::shape::{Accepts, Schema};

/// At how many places a broken answer is read to see whether it starts anew there.
const MAX_NEW_STARTS: usize = 8;

/// What an unreadable reply held.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Census {
    /// The keys of each value that was put forward as the answer, with the items left beside it.
    pub answers: Vec<Vec<Tally>>,
    /// The parts of the reply that were counted.
    pub text: String,
    /// What each of the values that may be the answer says beyond doubt.
    pub sure: Vec<SurePart>,
    /// The comments in the last of those, and all that follows it.
    pub remarks: String,
}

/// Counts a reply's keys and values.
pub fn take_census(text: &str, schema: &Schema, options: Options) -> Census {
    let locator = locate(text, options);
    match decoded(text, &locator.spans, schema) {
        Some(text) => census_of(&text, &locate(&text, options), schema, options),
        None => census_of(text, &locator, schema, options),
    }
}

/// A reply whose one value is JSON in a string, as `"{\"qty\": 3, \"price\": }"` is, with that JSON
/// in the string's place. The string may be cut.
fn decoded(text: &str, spans: &[Span], schema: &Schema) -> Option<String> {
    let [span] = spans else { return None };
    if !span.is_scalar || schema.shape(schema.root).has(Accepts::STRING) {
        return None;
    }
    let written = &text[span.start..span.end];
    let closed = || Json::parse(&format!("{}\"", written.trim_end_matches('\\')));
    let string = Json::parse(written).or_else(closed)?;
    let json = string.as_str().filter(|it| it.trim_start().starts_with(['{', '[']))?;
    Some([&text[..span.start], json, &text[span.end..]].concat())
}

fn census_of(text: &str, locator: &Locator, schema: &Schema, options: Options) -> Census {
    let (document, spans) = (Document { text, tape: &locator.tape }, &locator.spans);
    let flaw = read_located(text, locator, schema, options).err();
    let kind = flaw.as_ref().map(|flaw| flaw.kind);
    let mut answers: Vec<Vec<Tally>> = Vec::new();
    let (mut reached, mut last_answer, mut has_leftover) = (0, "", false);
    let mut counted_text = String::new();
    let mut versions: Vec<Vec<CountedToken>> = Vec::new();
    let mut rivals = Vec::new();
    let mut count = |text: &str, start: usize, span: Option<&Span>, is_answer: bool| {
        let mut counter = Counter::new(text, schema, span, options);
        let end = counter.count(start, span.map_or(text.len(), |span| span.end));
        counted_text += &text[start..end];
        let mut counted = counter.answers.into_iter();
        if let Some(answer) = answers.last_mut().filter(|_| !is_answer) {
            answer.extend(counted.next().into_iter().flatten());
        }
        answers.extend(counted);
        (end, without_prose(counter.tokens))
    };
    if spans.is_empty() && text.trim_end().ends_with(['}', ']']) {
        versions.push(count(text, 0, None, true).1);
    }
    for span in spans {
        let standing = standing(document, span, schema);
        if span.start < reached || standing == Standing::Echo {
            continue;
        }
        let written = &text[span.start..span.end];
        let key = span.nodes.clone().find(|&id| document.node(id).is_key());
        let key = key.map(|key| document.string(key)).unwrap_or_default();
        let is_item_key = |&item: &usize| {
            schema.shape(item).objects.iter().any(|object| object.names.contains(&key))
        };
        let is_item = schema.outline.items.iter().any(is_item_key)
            && (written.starts_with('{') || schema.shape(schema.root).lists.is_empty());
        // `"tags": ["a", "b"]}` has lost the brace that opens it.
        let before = text[..span.start].trim_end().strip_suffix("\":");
        let own_key = before.and_then(|it| it.rfind('"').filter(|&at| at >= reached));
        // A row that the prose quotes from the answer is not one more.
        let is_quoted = last_answer.len() > written.len() && last_answer.contains(written);
        let is_meant = standing == Standing::Attempt
            || span.leads && (standing != Standing::Ignored || span.halt.is_some());
        if (is_meant || is_item || own_key.is_some()) && !(is_item && is_quoted) {
            let is_answer = is_meant && (!is_item || has_root_key(document, span, schema));
            let start = own_key.unwrap_or(span.start);
            let may_be_answer = is_answer || is_meant && fits_root(document, span, schema);
            let is_first = may_be_answer && versions.is_empty();
            let (end, tokens) =
                match is_first.then(|| new_start(text, span, schema, options)).flatten() {
                    Some(again) => {
                        let before = without_lead_in(&text[..again.start], span.start);
                        let first = Span { end: span.end.min(before.len()), ..span.clone() };
                        versions.push(count(before, start, Some(&first), true).1);
                        count(text, again.start, Some(&again), true)
                    }
                    // The answer is whole, and `Correction: "tags": ["zinc"]` need not add to it.
                    None if kind == Some(LeftoverValue) => {
                        count(&text[..span.end], start, Some(span), is_answer || own_key.is_some())
                    }
                    None => count(text, start, Some(span), is_answer),
                };
            reached = end;
            versions.extend(may_be_answer.then_some(tokens));
            has_leftover |= !is_answer;
            last_answer = if is_answer { written } else { last_answer };
        } else if standing == Standing::Rival && schema.outline.declares(&key) {
            rivals.push(span);
        }
    }
    // Rows that stand one below the other have no bracket, and are a list all the same.
    if let Some(root) = answers.first_mut().and_then(|tallies| tallies.first_mut())
        && has_leftover
        && root.values.is_empty()
        && schema.shape(schema.root).objects.is_empty()
    {
        (root.is_list, root.values) = (true, vec![String::new()]);
    }
    // Where the reply itself contests its values, as with a second answer, only their number holds.
    let is_slip = matches!(kind, Some(Syntax(_) | RepeatedKey | LostDigits | LeftoverItems));
    if answers.len() > 1 || !is_slip && !has_leftover && !spans.is_empty() {
        answers.iter_mut().flatten().for_each(|tally| tally.values.fill(String::new()));
    }
    // The items of an example are not owed.
    if kind == Some(MayBeExample) {
        answers.clear();
    }
    let tokens = versions.last().map_or(&[][..], Vec::as_slice);
    let last_end = tokens.last().map(|token| token.1.end);
    let is_broken = matches!(kind, Some(Syntax(_)));
    let end = last_end.map(|end| if is_broken { past_spare_closers(text, end) } else { end });
    let remarks = end.map(|end| remarks_of(text, tokens, end)).unwrap_or_default();
    let may_have_more = versions.len() + rivals.len() > 1
        || has_leftover
        || end != last_end
        || !remarks.chars().all(is_mark)
        || kind == Some(Syntax(SyntaxFlaw::Fragment));
    let doubts = end.and_then(|end| doubts_of(text, locator, end, flaw));
    let doubts = doubts.map(|it| Doubts { may_have_more, ..it });
    let mut sure = Vec::new();
    if let Some(doubts) = doubts.filter(|_| versions.len() + rivals.len() <= MAX_ANSWERS) {
        for span in rivals {
            let mut counter = Counter::new(text, schema, Some(span), options);
            counter.count(span.start, span.end);
            versions.push(without_prose(counter.tokens));
        }
        sure.extend(versions.iter().map(|it| sure_part(text, it, &doubts, schema, options)));
    }
    Census { answers, text: counted_text, sure, remarks }
}

/// Where a broken answer ends that seemed to end at `start`. After `{"a": "x "y" }`, the text
/// `", "b": 1}` closes what it has not opened, so it is the rest of the answer and no prose.
fn past_spare_closers(text: &str, start: usize) -> usize {
    let (mut end, mut depth) = (start, 0_usize);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            b'}' | b']' => end = at + 1,
            _ => {}
        }
    }
    end
}

/// What stands between an answer's tokens, and after its `end`.
fn remarks_of(text: &str, tokens: &[CountedToken], end: usize) -> String {
    let gaps = tokens.windows(2).map(|pair| text[pair[0].1.end..pair[1].1.start].trim());
    gaps.chain([&text[end..]]).filter(|gap| !gap.is_empty()).collect::<Vec<_>>().join("\n")
}

/// What is in doubt in the answers, which end at `last_end`. It is `None` if they may be no answers at all.
fn doubts_of(text: &str, locator: &Locator, last_end: usize, flaw: Option<Flaw>) -> Option<Doubts> {
    let mut doubts = Doubts::default();
    match flaw.map(|flaw| (flaw.kind, flaw.at)) {
        Some((MayBeExample | ToolCall | InsideSchema, _)) => return None,
        Some((LeftoverValue, _)) if locator.in_reasoning() => return None,
        Some((LeftoverValue, at)) => doubts.is_overruled = at <= Some(last_end),
        Some((Syntax(_), _)) | None => {}
        Some((_, at)) => doubts.flawed = at,
    }
    // What stands between two answers leads up to the second.
    for stretch in locator.stretches.iter().filter(|it| it.range.end > last_end) {
        doubts.mention(text.get(stretch.range.start.max(last_end)..stretch.range.end)?);
    }
    Some(doubts)
}

/// A whole answer that follows one which broke off, as in `{"a": 1, "b": Let me redo that: {"a": 2}`.
/// It opens as the first did, and stands where no value of the first belongs.
fn new_start(text: &str, span: &Span, schema: &Schema, options: Options) -> Option<Span> {
    span.halt?;
    let opening = text[span.start..span.end].split_inclusive(':').next()?;
    let is_out_of_place = |&at: &usize| {
        let before = text[..at].trim_end();
        let key = before.strip_suffix(':').and_then(|it| it.rsplit([' ', '\n', ',', '{']).next());
        at > span.start
            && !before.ends_with(['[', ',', '}'])
            && key.is_none_or(|it| {
                !it.ends_with(['"', '\'']) && !schema.outline.declares_anywhere(it)
            })
    };
    let starts = text.match_indices(opening).map(|(at, _)| at).filter(is_out_of_place);
    starts.take(MAX_NEW_STARTS).find_map(|start| {
        let mut reader = Reader::new(start, options.max_depth);
        let end = reader.advance(Source::whole(text), &mut Tape::default()).ok()?;
        let is_last = !text[end..].contains(['}', ']']);
        is_last.then(|| Span { start, end, halt: None, ..span.clone() })
    })
}

/// A text without a last line such as `Let me redo that:`, unless the byte `start` is on that line.
fn without_lead_in(text: &str, start: usize) -> &str {
    let lines = text.trim_end().rsplit_once('\n');
    let is_lead_in = |line: &str| line.ends_with([':', '.']) && !line.contains('"');
    lines.filter(|&(head, line)| head.len() > start && is_lead_in(line)).map_or(text, |it| it.0)
}

/// Whether a span may be the root object though it starts like a row, as both may with `id`.
fn fits_root(document: Document, span: &Span, schema: &Schema) -> bool {
    let outline = &schema.outline;
    let is_inner = |key: &str| outline.declares_anywhere(key) && !outline.declares(key);
    schema.shape(schema.root).lists.is_empty()
        && !span.nodes.is_empty()
        && document.node(span.nodes.start).kind == Kind::Object
        && !document.children(span.nodes.start).any(|key| is_inner(&document.string(key)))
}

/// Whether a span is an object with a list of the answer's, which a row with the same first key lacks.
fn has_root_key(document: Document, span: &Span, schema: &Schema) -> bool {
    schema.shape(schema.root).lists.is_empty()
        && document.children(span.nodes.start).any(|key| {
            key + 1 < span.nodes.end
                && document.node(key).is_key()
                && document.node(key + 1).kind == Kind::List
                && schema.outline.declares(&document.string(key))
        })
}
