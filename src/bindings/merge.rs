//! Drafts, and answers made of several replies. These calls are few, so JSON text crosses both ways.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::reply::{CandidateRecord, candidate_record};
use super::state::{options, with_state};
use crate::answer::Options;
use crate::flaw::Reason;
use crate::issue::{Issue, PathStep};
use crate::json::Json;
use crate::merge::{self, AnswerPiece, Marks, Repeated};
use crate::merge_flaw::{MergeFlaw, MergeFlawKind};
use crate::offsets::Offsets;
use crate::prompt::{self, Failure};

/// A reply's one value, as far as it was finished.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DraftRecord {
    candidate: CandidateRecord,
    /// How many lists and objects were still open.
    depth: usize,
    is_cut: bool,
    promises_more: bool,
}

/// Reads the input as a draft.
#[wasm_bindgen(js_name = readDraft)]
pub fn read_draft(
    schema: usize,
    length: usize,
    mend: usize,
    max_depth: usize,
    hit_token_limit: bool,
) -> Result<Option<Ts<DraftRecord>>, JsError> {
    let options = Options { hit_token_limit, ..options(mend, max_depth) };
    with_state(|state| {
        let text = state.input.text(length);
        let Some(draft) = merge::read_draft(text, state.schemas.get(schema), options) else {
            return Ok(None);
        };
        let record = DraftRecord {
            candidate: candidate_record(draft.candidate, text, &Offsets::new(text)),
            depth: draft.open.map_or(0, |path| path.len() + 1),
            is_cut: draft.is_cut,
            promises_more: draft.promises_more,
        };
        Ok(Some(record.into_ts()?))
    })
}

/// Joins a list of pieces, each `[value, depth, promisesMore]`. With `reach`, `json` is only the
/// end of the answer, for a next reply of up to that many bytes. The result is the shim's `Joined`.
#[wasm_bindgen(js_name = joinPieces)]
pub fn join_pieces(pieces: &str, reach: Option<usize>) -> Option<String> {
    let Json::List(pieces) = Json::parse(pieces)? else { return None };
    let pieces: Vec<_> = pieces.into_iter().map(piece).collect::<Option<_>>()?;
    let cut = path(&pieces.last()?.path_to_cut());
    let mut pieces = pieces.into_iter();
    let (answer, repeated) = match merge::join(pieces.next()?, pieces) {
        Ok(joined) => joined,
        Err(flaw) => return Some(flaw_record(flaw)),
    };
    let repeated = repeated.into_iter().map(|level| match level {
        Repeated::Items(count) => number(count),
        Repeated::Keys(keys) => Json::List(keys.into_iter().map(Json::String).collect()),
    });
    let json = match reach {
        Some(bytes) => merge::recent(&answer.value, bytes).to_string(),
        None => answer.value.to_string(),
    };
    let opening = answer.can_go_on().then(|| Json::String(merge::opening(&answer)));
    Some(record([
        ("json", Json::String(json)),
        ("cut", cut),
        ("repeated", Json::List(repeated.collect())),
        ("opening", opening.unwrap_or(Json::Null)),
    ]))
}

/// A piece's JSON without the item that was being written.
#[wasm_bindgen(js_name = finishedPart)]
pub fn finished_part(json: &str, depth: usize) -> Option<String> {
    let piece = AnswerPiece { value: Json::parse(json)?, depth, promises_more: false };
    Some(piece.into_finished().to_string())
}

/// The answer's JSON with only the items that have issues, if all issues lie in items and that
/// leaves anything out.
#[wasm_bindgen(js_name = wrongItems)]
pub fn wrong_items(json: &str, issues: &str) -> Option<String> {
    let (answer, marks) = (Json::parse(json)?, Marks::new(&issue_list(issues)));
    let excerpt = marks.are_all_in_items(&answer).then(|| merge::wrong_items(&answer, &marks))?;
    (excerpt != answer).then(|| excerpt.to_string())
}

/// Puts a reply's items in the places of those with issues. The result is the shim's `PutBack`.
#[wasm_bindgen(js_name = putBack)]
pub fn put_back(schema: usize, json: &str, issues: &str, reply: &str) -> Option<String> {
    let (mut answer, reply) = (Json::parse(json)?, Json::parse(reply)?);
    let marks = Marks::new(&issue_list(issues));
    with_state(|state| {
        let schema = state.schemas.get(schema);
        let placements = match merge::put_back(&mut answer, &reply, &marks, schema) {
            Ok(placements) => placements,
            Err(flaw) => return Some(flaw_record(flaw)),
        };
        let is_whole = merge::find_loss(&answer, &reply, &Marks::default(), schema).is_none();
        let pairs = placements.iter().map(|one| Json::List(vec![path(&one.from), path(&one.to)]));
        Some(record([
            ("json", Json::String(answer.to_string())),
            ("placements", Json::List(pairs.collect())),
            ("isWhole", Json::Bool(is_whole)),
        ]))
    })
}

/// The shim's `Unmerged`, if issues lay inside items and the repair has lost items that had none.
#[wasm_bindgen(js_name = findLoss)]
pub fn find_loss(schema: usize, json: &str, issues: &str, repaired: &str) -> Option<String> {
    let (refused, marks) = (Json::parse(json)?, Marks::new(&issue_list(issues)));
    let repaired = marks.is_any_in_items(&refused).then(|| Json::parse(repaired))??;
    with_state(|state| merge::find_loss(&refused, &repaired, &marks, state.schemas.get(schema)))
        .map(flaw_record)
}

/// The message that asks for the rest of a cut answer. `issues` are those of a refused try.
#[wasm_bindgen(js_name = continuationRequest)]
pub fn continuation_request(opening: &str, issues: &str, tool: Option<String>) -> String {
    let refused = Some(failure(issues)).filter(|failure| failure.count > 0);
    prompt::continuation_request(opening, refused.as_ref(), tool.as_deref())
}

/// The message that asks for the items in `excerpt`, corrected.
#[wasm_bindgen(js_name = itemsRequest)]
pub fn items_request(
    excerpt: &str,
    issues: &str,
    tool: Option<String>,
    fits_schema: bool,
) -> String {
    prompt::items_request(&Failure { fits_schema, ..failure(issues) }, excerpt, tool.as_deref())
}

fn piece(fields: Json) -> Option<AnswerPiece> {
    let Json::List(fields) = fields else { return None };
    let fields: [Json; 3] = fields.try_into().ok()?;
    let [value, Json::Number(depth), Json::Bool(promises_more)] = fields else {
        return None;
    };
    Some(AnswerPiece { value, depth: depth.parse().ok()?, promises_more })
}

fn issue_list(issues: &str) -> Vec<Issue> {
    let issues = Json::parse(issues).unwrap_or(Json::Null);
    issues.items().iter().filter_map(Issue::from_json).collect()
}

fn failure(issues: &str) -> Failure {
    let issues = issue_list(issues);
    Failure { reason: Reason::Invalid, count: issues.len(), issues, fits_schema: false }
}

fn flaw_record(MergeFlaw { kind, path: steps }: MergeFlaw) -> String {
    record([
        ("path", path(&steps)),
        ("message", Json::String(prompt::explain_merge(kind))),
        ("isAmbiguous", Json::Bool(kind == MergeFlawKind::UnclearOverlap)),
        ("addsNothing", Json::Bool(kind == MergeFlawKind::NothingNew)),
    ])
}

fn record<const N: usize>(fields: [(&str, Json); N]) -> String {
    Json::from_iter(fields).to_string()
}

fn path(steps: &[PathStep]) -> Json {
    let steps = steps.iter().map(|step| match step {
        PathStep::Key(key) => Json::from(&**key),
        PathStep::Index(index) => number(*index as usize),
    });
    Json::List(steps.collect())
}

fn number(value: usize) -> Json {
    Json::Number(value.to_string())
}
