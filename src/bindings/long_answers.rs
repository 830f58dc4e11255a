//! What the shim needs to make one answer of several replies: drafts, counts and words.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, UnwrapThrowExt, wasm_bindgen};

use super::names::named;
use super::prompt::failure;
use super::reply::{CandidateRecord, candidate_record};
use super::state::{options, with_state};
use crate::answer::{self, Census, Options, ReplyCut, ReplyDraft};
use crate::offsets::Offsets;
use crate::prompt::{self, Failure, Mismatch};

/// A reply's one value, as far as it was finished.
#[derive(Serialize, Tsify)]
pub struct DraftRecord {
    candidate: CandidateRecord,
    cut: Option<ReplyCut>,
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
        state.tables.clear();
        let text = state.input.text(length);
        let draft = answer::read_draft(text, state.schemas.get(schema), options);
        let Some(ReplyDraft { candidate, cut }) = draft else { return Ok(None) };
        let candidate = candidate_record(candidate, text, &Offsets::new(text), &mut state.tables);
        Ok(Some(DraftRecord { candidate, cut }.into_ts()?))
    })
}

/// Counts what the input holds.
#[wasm_bindgen(js_name = takeCensus)]
pub fn take_census(schema: usize, length: usize, max_depth: usize) -> Result<Ts<Census>, JsError> {
    with_state(|state| {
        let (text, schema) = (state.input.text(length), state.schemas.get(schema));
        Ok(answer::take_census(text, schema, options(0, max_depth)).into_ts()?)
    })
}

/// Whether a compiled schema has this key, however spelt, at any depth.
#[wasm_bindgen(js_name = declaresKey)]
pub fn declares_key(schema: usize, key: &str) -> bool {
    with_state(|state| state.schemas.get(schema).outline.declares_anywhere(key))
}

/// Whether a refused text may only say that there is no value.
#[wasm_bindgen(js_name = maySayNone)]
pub fn may_say_none(text: &str) -> bool {
    answer::may_say_none(text)
}

/// The message of the issue that a mismatch becomes.
#[wasm_bindgen(js_name = mismatchMessage)]
pub fn mismatch_message(
    #[wasm_bindgen(unchecked_param_type = "Mismatch")] kind: &str,
    count: usize,
) -> String {
    named::<Mismatch>(kind).unwrap_throw().message(count)
}

/// The message that asks for the rest of a cut answer. `issues` are those of a refused try.
#[wasm_bindgen(js_name = continuationRequest)]
pub fn continuation_request(
    reason: &str,
    issues: &str,
    count: usize,
    opening: &str,
    tool: Option<String>,
) -> String {
    let refused = (count > 0).then(|| failure(reason, issues, count));
    prompt::continuation_request(opening, refused.as_ref(), tool.as_deref())
}

/// The message that asks for the items in `excerpt`, corrected.
#[wasm_bindgen(js_name = itemsRequest)]
pub fn items_request(
    reason: &str,
    issues: &str,
    count: usize,
    excerpt: &str,
    tool: Option<String>,
    fits_schema: bool,
) -> String {
    let failure = Failure { fits_schema, ..failure(reason, issues, count) };
    prompt::items_request(&failure, excerpt, tool.as_deref())
}

/// What is added to the request for a whole answer whose lists must stay whole.
#[wasm_bindgen(js_name = keepItemsNote)]
pub fn keep_items_note(may_remove: bool) -> String {
    prompt::keep_items_note(may_remove)
}
