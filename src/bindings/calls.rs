//! Tool calls. A list of tools crosses as one string, with a space between names.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::state::with_state;
use crate::answer::DEPTH_CEILING;
use crate::calls::{self, Offer, Surroundings, Walk};
use crate::issue::Issue;
use crate::json::Json;
use crate::offsets::Offsets;
use crate::prompt::Notice;

/// A call in a reply's text. Calls that share their markup share its span.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallRecord {
    start: u32,
    end: u32,
    tool_name: String,
    arguments: String,
    arguments_at: Option<u32>,
    is_untyped: bool,
    none_as_word: Option<String>,
    /// Its own share of the markup.
    written: String,
    is_broken: bool,
    is_code: bool,
}

/// The calls in a reply's text.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallRecords {
    calls: Vec<CallRecord>,
    has_prose: bool,
}

/// Issues with a call's arguments.
#[derive(Serialize, Tsify)]
pub struct ArgumentIssues(Vec<Issue>);

fn names(list: &str) -> Vec<&str> {
    list.split_terminator(' ').collect()
}

/// Finds the calls in the input, which is a whole reply. `answer` is the schema of the answer.
#[wasm_bindgen(js_name = findCalls)]
pub fn find_calls(
    length: usize,
    tools: &str,
    untagged: &str,
    answer: Option<usize>,
    max_depth: usize,
) -> Result<Ts<CallRecords>, JsError> {
    let offer = Offer { tools: &names(tools), untagged: &names(untagged) };
    with_state(|state| {
        let text = state.input.text(length);
        let offsets = Offsets::new(text);
        let answer = answer.map(|handle| &*state.schemas.get(handle));
        let found = calls::find_calls(text, offer, answer, max_depth.min(DEPTH_CEILING));
        let mut calls = Vec::new();
        for markup in found.markup {
            calls.extend(markup.calls.into_iter().map(|call| CallRecord {
                start: offsets.of(markup.span.start),
                end: offsets.of(markup.span.end),
                tool_name: call.name,
                arguments: call.arguments,
                arguments_at: call.arguments_at.map(|at| offsets.of(at)),
                is_untyped: call.is_untyped,
                none_as_word: call.none_as_word,
                written: text[call.written].to_owned(),
                is_broken: markup.is_broken,
                is_code: markup.is_code,
            }));
        }
        Ok(CallRecords { calls, has_prose: found.has_prose }.into_ts()?)
    })
}

/// Walks over the part of a streamed reply that has not been let through. Gives the length that is
/// surely text, 1 if markup opens there, and the two numbers to pass with the next part.
#[wasm_bindgen(js_name = screenCalls)]
pub fn screen_calls(
    text: &str,
    tools: &str,
    untagged: &str,
    surroundings: usize,
    count: usize,
) -> Vec<u32> {
    let mut walk = Walk { at: 0, surroundings: Surroundings::ALL[surroundings], count };
    let opens = walk.screen(text, Offer { tools: &names(tools), untagged: &names(untagged) });
    vec![Offsets::new(text).of(walk.at), opens.into(), walk.surroundings as u32, walk.count as u32]
}

/// The one tool that a written name can mean.
#[wasm_bindgen(js_name = matchToolName)]
pub fn match_tool_name(written: &str, tools: &str) -> Option<String> {
    calls::match_name(written, &names(tools)).map(str::to_owned)
}

/// Whether a valid answer may itself have the keys of a call.
#[wasm_bindgen(js_name = resemblesCall)]
pub fn resembles_call(schema: usize) -> bool {
    with_state(|state| calls::resembles_call(state.schemas.get(schema)))
}

/// Whether a call's arguments are several different values.
#[wasm_bindgen(js_name = holdsSeveralValues)]
pub fn holds_several_values(arguments_text: &str, max_depth: usize) -> bool {
    calls::holds_several_values(arguments_text, max_depth.min(DEPTH_CEILING))
}

/// An issue for each key in aligned arguments that may have been meant for an absent one.
#[wasm_bindgen(js_name = undeclaredKeys)]
pub fn undeclared_keys(json: &str, schema: usize) -> Result<Ts<ArgumentIssues>, JsError> {
    let value = Json::parse(json).unwrap_or(Json::Null);
    with_state(|state| {
        let keys = calls::undeclared_keys(&value, state.schemas.get(schema)).into_iter();
        let issues = keys.map(|key| Issue {
            path: key.path,
            message: Notice::UndeclaredKey.listing(&key.absent),
        });
        Ok(ArgumentIssues(issues.collect()).into_ts()?)
    })
}
