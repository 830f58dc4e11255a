//! Whole replies. Offsets leave here as JavaScript's, in UTF-16 units.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::state::{options, with_state};
use crate::answer::{Candidate, read_reply};
use crate::json::push_quoted;
use crate::offsets::Offsets;
use crate::problem::{Flaw, Problem, Reason, Step};
use crate::prompt::explain;
use crate::quick::read_quickly;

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

/// Reads the input as a whole reply. If it needs nothing but `JSON.parse`, the result is a number:
/// the lengths of the ASCII text before and after its JSON, fifteen bits each.
#[wasm_bindgen(js_name = readReply, unchecked_return_type = "ReplyRecord | number")]
pub fn read_reply_input(schema: usize, length: usize, flags: u32, max_depth: usize) -> JsValue {
    with_state(|state| {
        let (text, schema) = (state.input.text(length), &*state.schemas.get(schema));
        let options = options(flags, max_depth);
        let outcome = match read_quickly(text, schema, options) {
            Some(Candidate { start, end, ref reading, .. })
                if reading.json.is_none()
                    && start | (length - end) < 1 << 15
                    && !options.second_reading =>
            {
                return ((start << 15 | (length - end)) as u32).into();
            }
            Some(candidate) => Ok(vec![candidate]),
            None => read_reply(text, schema, options),
        };
        let mut record = ReplyRecord { candidates: Vec::new(), refusal: None };
        match outcome {
            Ok(candidates) => {
                let offsets = Offsets::new(text);
                for candidate in candidates {
                    record.candidates.push(candidate_record(candidate, text, &offsets));
                }
            }
            Err(problem) => record.refusal = Some(refusal(problem, text)),
        }
        record.into_ts().ok().unwrap_throw().into()
    })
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
    let mut kinds = [None; 32];
    let mut fixes = Vec::with_capacity(reading.fixes.len());
    for fix in &reading.fixes {
        let kind =
            *kinds[fix.kind as usize].get_or_insert_with(|| reading.paths.name(fix.kind.name()));
        fixes.push([kind, fix.path, offsets.of(fix.start), offsets.of(fix.end)]);
    }
    let mut tables = Vec::new();
    for list in [reading.paths.steps.as_flattened(), fixes.as_flattened(), &reading.dates] {
        tables.push(list.len() as u32);
        tables.extend_from_slice(list);
    }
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
