//! Whole replies. Offsets leave here as JavaScript's, in UTF-16 units.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::state::{options, with_state};
use crate::answer::{Candidate, read_reply};
use crate::flaw::{Flaw, FlawKind};
use crate::issue::PathStep;
use crate::json::push_quoted;
use crate::offsets::Offsets;
use crate::prompt::explain;
use crate::quick::read_quickly;

// The records are tuples: for named fields, serde-wasm-bindgen links a hash map of their names.

/// Why a reply or a value is refused: the reason, the path and the message.
#[derive(Serialize, Tsify)]
pub struct RefusalRecord(#[tsify(type = "Reason")] &'static str, Vec<PathStep>, String);

/// A value for the validator to judge.
#[derive(Serialize, Tsify)]
pub struct CandidateRecord(
    /// Its span.
    (u32, u32),
    /// Its JSON, where that is not the text of its span.
    Option<String>,
    /// Whether it is an attempt, and whether it has another reading.
    (bool, bool),
    /// If the validator refuses it, the better explanation.
    Option<RefusalRecord>,
    /// A JSON list of the names that the tables refer to.
    String,
    /// Four tables, each after its length: paths as (parent, step), fixes as (kind, path, start,
    /// end), the paths of dates, and watches as (path, defaults, number of keys, keys…).
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    JsValue,
);

/// What a reply holds: candidates, or else a refusal.
#[derive(Serialize, Tsify)]
pub struct ReplyRecord(Vec<CandidateRecord>, Option<RefusalRecord>);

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
        let mut record = ReplyRecord(Vec::new(), None);
        match outcome {
            Ok(candidates) => {
                let offsets = Offsets::new(text);
                for candidate in candidates {
                    record.0.push(candidate_record(candidate, text, &offsets));
                }
            }
            Err(flaw) => record.1 = Some(refusal(flaw, text)),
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
    kind: &str,
    limit: usize,
) -> Ts<RefusalRecord> {
    let kind = match kind {
        "too-long" => FlawKind::TooLong(limit),
        "several-answers" => FlawKind::SeveralAnswers,
        "unknown-keys" => FlawKind::UnknownKeys,
        _ => FlawKind::BrokenCharacter,
    };
    refusal(kind.into(), "").into_ts().ok().unwrap_throw()
}

fn refusal(flaw: Flaw, text: &str) -> RefusalRecord {
    let message = explain(&flaw, text);
    RefusalRecord(flaw.kind.reason().name(), flaw.path, message)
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
    CandidateRecord(
        (offsets.of(candidate.start), offsets.of(candidate.end)),
        reading.json,
        (candidate.is_attempt, reading.has_other_reading),
        reading.doubt.map(|flaw| refusal(flaw, text)),
        names,
        js_sys::Uint32Array::from(&tables[..]).into(),
    )
}
