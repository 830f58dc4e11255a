//! Whole replies. Offsets leave here as JavaScript's, in UTF-16 units.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, JsValue, UnwrapThrowExt, wasm_bindgen};

use super::names::named;
use super::state::{options, with_state};
use crate::align::Reading;
use crate::answer::{Candidate, Options, read_reply};
use crate::fix::FixKind;
use crate::flaw::{Flaw, FlawKind, Reason};
use crate::issue::Issue;
use crate::json::push_quoted;
use crate::offsets::{Offsets, units};
use crate::prompt::explain;
use crate::quick::read_quickly;

/// The bits that each margin of a clean reply takes in the number that stands for it.
const MARGIN_BITS: usize = 15;

/// A flaw, in words.
#[derive(Serialize, Tsify)]
pub struct FlawRecord {
    reason: Reason,
    issue: Issue,
}

/// A value for the validator to judge.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CandidateRecord {
    start: u32,
    end: u32,
    /// Its JSON, where that is not the text of its span.
    json: Option<String>,
    /// Whether the whole reply fails if the validator refuses it.
    is_attempt: bool,
    has_other_reading: bool,
    /// If the validator refuses it, the better explanation.
    #[serde(skip_serializing_if = "Option::is_none")]
    likely_flaw: Option<FlawRecord>,
    /// A JSON list of the names that the tables refer to.
    names: String,
    /// The address of four tables, each after its length: paths as (parent, step), fixes as (kind,
    /// path, start, end), the paths of dates, and watches as (path, defaults, is a guess, number of
    /// keys, keys…).
    tables: usize,
}

/// What a reply holds: candidates, or else a flaw.
#[derive(Serialize, Tsify)]
pub struct ReplyRecord {
    candidates: Vec<CandidateRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flaw: Option<FlawRecord>,
}

/// Reads the input as a whole reply. If it needs nothing but `JSON.parse`, the result is a number:
/// the lengths of the text before and after its JSON.
#[wasm_bindgen(js_name = readReply, unchecked_return_type = "ReplyRecord | number")]
pub fn read_reply_input(
    schema: usize,
    length: usize,
    mend: usize,
    max_depth: usize,
    hit_token_limit: bool,
    second_reading: bool,
) -> Result<JsValue, JsError> {
    let options =
        Options { hit_token_limit, second_reading, may_scan: true, ..options(mend, max_depth) };
    with_state(|state| {
        state.tables.clear();
        let (text, schema) = (state.input.text(length), &*state.schemas.get(schema));
        let outcome = match read_quickly(text, schema, options) {
            Some(candidate) => Ok(vec![candidate]),
            None => read_reply(text, schema, options),
        };
        if let Ok([only]) = outcome.as_deref()
            && let Some(margins) = margins(only, text).filter(|_| !second_reading)
        {
            return Ok(margins.into());
        }
        let record = match outcome {
            Ok(candidates) => {
                let offsets = Offsets::new(text);
                let records = candidates
                    .into_iter()
                    .map(|one| candidate_record(one, text, &offsets, &mut state.tables));
                ReplyRecord { candidates: records.collect(), flaw: None }
            }
            Err(flaw) => {
                ReplyRecord { candidates: Vec::new(), flaw: Some(flaw_record(flaw, text)) }
            }
        };
        Ok(record.into_ts()?.into())
    })
}

/// The number that stands for a candidate, if there is nothing to say of it but where it is.
fn margins(Candidate { start, end, reading, .. }: &Candidate, text: &str) -> Option<u32> {
    let Reading { json: None, likely_flaw: None, has_other_reading: false, .. } = reading else {
        return None;
    };
    let (before, after) = (units(&text.as_bytes()[..*start]), units(&text.as_bytes()[*end..]));
    let has_tables =
        !reading.fixes.is_empty() || !reading.dates.is_empty() || !reading.watches.is_empty();
    (!has_tables && before.max(after) < 1 << MARGIN_BITS).then_some(before << MARGIN_BITS | after)
}

/// A flaw that only the shim can see.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ShimFlaw {
    TooLong,
    SeveralAnswers,
    UnknownKeys,
    BrokenCharacter,
}

/// Words such a flaw. `limit` is the one that a reply is past.
#[wasm_bindgen(js_name = describeFlaw)]
pub fn describe_flaw(
    #[wasm_bindgen(unchecked_param_type = "ShimFlaw")] flaw: &str,
    limit: usize,
) -> Result<Ts<FlawRecord>, JsError> {
    let kind = match named(flaw).unwrap_throw() {
        ShimFlaw::TooLong => FlawKind::TooLong(limit),
        ShimFlaw::SeveralAnswers => FlawKind::SeveralAnswers,
        ShimFlaw::UnknownKeys => FlawKind::UnknownKeys,
        ShimFlaw::BrokenCharacter => FlawKind::BrokenCharacter,
    };
    Ok(flaw_record(kind.into(), "").into_ts()?)
}

fn flaw_record(flaw: Flaw, text: &str) -> FlawRecord {
    let message = explain(&flaw, text);
    FlawRecord { reason: flaw.kind.reason(), issue: Issue { path: flaw.path, message } }
}

/// The record of a candidate. Its tables are added to `kept`, where the shim reads them.
pub(super) fn candidate_record(
    candidate: Candidate,
    text: &str,
    offsets: &Offsets,
    kept: &mut Vec<Vec<u32>>,
) -> CandidateRecord {
    let Candidate { start, end, is_attempt, reading } = candidate;
    let (cells, names) = tables(&reading, offsets);
    let tables = cells.as_ptr() as usize;
    kept.push(cells);
    CandidateRecord {
        start: offsets.of(start),
        end: offsets.of(end),
        json: reading.json,
        is_attempt,
        has_other_reading: reading.has_other_reading,
        likely_flaw: reading.likely_flaw.map(|flaw| flaw_record(flaw, text)),
        names,
        tables,
    }
}

/// There can be millions of rows, so they cross as numbers, beside a JSON list of names: the keys,
/// and then the kinds of fix.
fn tables(reading: &Reading, offsets: &Offsets) -> (Vec<u32>, String) {
    let Reading { fixes, paths, dates, watches, .. } = reading;
    let mut watched = Vec::new();
    for watch in watches {
        watched.extend([
            watch.path,
            watch.defaults,
            watch.is_guess.into(),
            watch.keys.len() as u32,
        ]);
        watched.extend(&watch.keys);
    }
    let steps = paths.steps.as_flattened();
    let mut cells =
        Vec::with_capacity(4 + steps.len() + 4 * fixes.len() + dates.len() + watched.len());
    let mut names = String::with_capacity(128);
    names.push('[');
    for name in &paths.names {
        push_quoted(&mut names, name);
        names.push(',');
    }
    push_table(&mut cells, steps);
    cells.push(4 * fixes.len() as u32);
    let mut kinds: Vec<FixKind> = Vec::new();
    for fix in fixes {
        let kind = kinds.iter().position(|&kind| kind == fix.kind).unwrap_or_else(|| {
            write!(names, "\"{}\",", fix.kind).unwrap_throw();
            kinds.push(fix.kind);
            kinds.len() - 1
        });
        let name = (paths.names.len() + kind) as u32;
        cells.extend_from_slice(&[name, fix.path, offsets.of(fix.start), offsets.of(fix.end)]);
    }
    push_table(&mut cells, dates);
    push_table(&mut cells, &watched);
    names.truncate(names.trim_end_matches(',').len());
    (cells, names + "]")
}

fn push_table(cells: &mut Vec<u32>, table: &[u32]) {
    cells.push(table.len() as u32);
    cells.extend_from_slice(table);
}
