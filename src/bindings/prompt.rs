//! Prompts and messages.

use wasm_bindgen::prelude::{UnwrapThrowExt, wasm_bindgen};

use super::names::named;
use crate::flaw::Reason;
use crate::issue::Issue;
use crate::json::Json;
use crate::prompt::{self, Failure, Notice, SchemaInPrompt};

/// The addition to the system prompt.
#[wasm_bindgen(js_name = outputInstructions)]
pub fn output_instructions(schema: &str, answer_tool: Option<String>, view: &str) -> String {
    let schema = Json::parse(schema).unwrap_or(Json::Object(Vec::new()));
    prompt::output_instructions(
        schema,
        answer_tool.as_deref(),
        named(view).unwrap_or(SchemaInPrompt::JsonSchema),
    )
}

/// The message that asks for the answer when the turns are spent.
#[wasm_bindgen(js_name = finalAnswerRequest)]
pub fn final_answer_request(answer_tool: Option<String>) -> String {
    prompt::final_answer_request(answer_tool.as_deref())
}

/// The message that asks for a corrected answer.
#[wasm_bindgen(js_name = repairMessage)]
pub fn repair_message(
    reason: &str,
    issues: &str,
    count: usize,
    tool: Option<String>,
    fits_schema: bool,
) -> String {
    Failure { fits_schema, ..failure(reason, issues, count) }.repair_message(tool.as_deref())
}

/// The result of a tool call whose arguments were refused.
#[wasm_bindgen(js_name = toolMessage)]
pub fn tool_message(reason: &str, issues: &str, count: usize, tool: &str) -> String {
    failure(reason, issues, count).tool_message(tool)
}

/// A failure in one line, for a developer.
#[wasm_bindgen(js_name = failureSummary)]
pub fn failure_summary(reason: &str, issues: &str, count: usize) -> String {
    failure(reason, issues, count).summary()
}

/// `issues` is a JSON list of the first of `count`. A user's own failure may have any reason.
pub(super) fn failure(reason: &str, issues: &str, count: usize) -> Failure {
    let issues = Json::parse(issues).unwrap_or(Json::Null);
    let issues = issues.items().iter().filter_map(Issue::from_json).collect();
    Failure { reason: named(reason).unwrap_or(Reason::Invalid), issues, count, fits_schema: false }
}

/// The result of a call that names none of the `offered` tools.
#[wasm_bindgen(js_name = unknownToolMessage)]
pub fn unknown_tool_message(offered: Vec<String>) -> String {
    prompt::unknown_tool_message(&offered)
}

/// A text that is the same in every run.
#[wasm_bindgen(js_name = noticeText)]
pub fn notice_text(#[wasm_bindgen(unchecked_param_type = "Notice")] notice: &str) -> String {
    named::<Notice>(notice).unwrap_throw().text().to_owned()
}
