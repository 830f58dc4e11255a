//! Whole replies. Offsets leave here as JavaScript's, in UTF-16 units.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::state::{options, with_state};
use crate::answer::{Candidate, DEPTH_CEILING, read_reply, scan_clean};
use crate::json::push_quoted;
use crate::offsets::Offsets;
use crate::problem::{Flaw, Problem, Reason, Step};
use crate::prompt::explain;

/// Why a reply or a value is refused.
#[derive(Serialize, Tsify)]
pub struct Refusal {
    reason: Reason,
    path: Vec<Step>,
    message: String,
}

/// A value for the validator to judge.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CandidateRecord {
    start: u32,
    end: u32,
    /// Its JSON, where that is not the text from `start` to `end`.
    json: Option<String>,
    /// Whether the whole reply fails if the validator refuses it.
    is_attempt: bool,
    has_other_reading: bool,
    /// If the validator refuses it, the better explanation.
    doubt: Option<Refusal>,
    /// A JSON list of the names that `tables` refers to.
    names: String,
    /// Four lists, each after its length: paths as (parent, step), fixes as (kind, path, start,
    /// end), the paths of dates, and watches as (path, defaults, number of keys, keys…).
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    tables: JsValue,
}

/// What a reply holds: candidates, or else a refusal.
#[derive(Serialize, Tsify)]
pub struct ReplyRecord {
    candidates: Vec<CandidateRecord>,
    refusal: Option<Refusal>,
}

/// If the input needs nothing but `JSON.parse`, the lengths of the ASCII text before and after
/// its JSON, fifteen bits each. Otherwise minus one.
#[wasm_bindgen(js_name = scanClean)]
pub fn scan_clean_input(schema: usize, length: usize, max_depth: usize) -> i32 {
    let span = with_state(|state| {
        scan_clean(
            state.input.text(length),
            state.schemas.get(schema),
            max_depth.min(DEPTH_CEILING),
        )
    });
    match span {
        Some((start, end)) if start | (length - end) < 1 << 15 => {
            (start << 15 | (length - end)) as i32
        }
        _ => -1,
    }
}

/// Reads the input as a whole reply.
#[wasm_bindgen(js_name = readReply)]
pub fn read_reply_input(
    schema: usize,
    length: usize,
    flags: u32,
    max_depth: usize,
) -> Ts<ReplyRecord> {
    let record = with_state(|state| {
        let text = state.input.text(length);
        let mut record = ReplyRecord { candidates: Vec::new(), refusal: None };
        match read_reply(text, state.schemas.get(schema), options(flags, max_depth)) {
            Ok(candidates) => {
                let offsets = Offsets::new(text);
                for candidate in candidates {
                    record.candidates.push(candidate_record(candidate, text, &offsets));
                }
            }
            Err(problem) => record.refusal = Some(refusal(problem, text)),
        }
        record
    });
    record.into_ts().ok().unwrap_throw()
}

/// Words a flaw that only the shim can see. `limit` is the one that a reply is past.
#[wasm_bindgen(js_name = describeFlaw)]
pub fn describe_flaw(
    #[wasm_bindgen(
        unchecked_param_type = "'too-long' | 'several-answers' | 'unknown-keys' | 'broken-character'"
    )]
    flaw: &str,
    limit: usize,
) -> Ts<Refusal> {
    let flaw = match flaw {
        "too-long" => Flaw::TooLong(limit),
        "several-answers" => Flaw::SeveralAnswers,
        "unknown-keys" => Flaw::UnknownKeys,
        _ => Flaw::BrokenCharacter,
    };
    refusal(flaw.into(), "").into_ts().ok().unwrap_throw()
}

fn refusal(problem: Problem, text: &str) -> Refusal {
    Refusal { reason: problem.flaw.reason(), message: explain(&problem, text), path: problem.path }
}

fn candidate_record(candidate: Candidate, text: &str, offsets: &Offsets) -> CandidateRecord {
    let mut reading = candidate.reading;
    let mut tables = Vec::with_capacity(reading.paths.steps.len() + reading.fixes.len() * 4 + 4);
    tables.push(reading.paths.steps.len() as u32);
    tables.append(&mut reading.paths.steps);
    tables.push(reading.fixes.len() as u32 * 4);
    let mut kinds = [None; 32];
    for fix in &reading.fixes {
        let kind =
            *kinds[fix.kind as usize].get_or_insert_with(|| reading.paths.name(fix.kind.name()));
        tables.extend_from_slice(&[kind, fix.path, offsets.of(fix.start), offsets.of(fix.end)]);
    }
    tables.push(reading.dates.len() as u32);
    tables.append(&mut reading.dates);
    tables.push(reading.watches.iter().map(|watch| 3 + watch.keys.len() as u32).sum());
    for watch in &reading.watches {
        tables.extend_from_slice(&[watch.path, watch.defaults, watch.keys.len() as u32]);
        tables.extend_from_slice(&watch.keys);
    }
    let mut names = String::from("[");
    for name in &reading.paths.names {
        names.push_str(if names.len() > 1 { "," } else { "" });
        push_quoted(&mut names, name);
    }
    names.push(']');
    CandidateRecord {
        start: offsets.of(candidate.start),
        end: offsets.of(candidate.end),
        json: reading.json,
        is_attempt: candidate.is_attempt,
        has_other_reading: reading.has_other_reading,
        doubt: reading.doubt.map(|problem| refusal(problem, text)),
        names,
        tables: js_sys::Uint32Array::from(&tables[..]).into(),
    }
}
