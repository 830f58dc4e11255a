//! Prompts and messages.

use tsify::Ts;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::json::Json;
use crate::prompt::{self, Failure, Notice};

/// The addition to the system prompt.
#[wasm_bindgen(js_name = outputInstructions)]
pub fn output_instructions(schema: &str, answer_tool: Option<String>) -> String {
    let schema = Json::parse(schema).unwrap_or(Json::Object(Vec::new()));
    prompt::output_instructions(schema, answer_tool.as_deref())
}

/// The message that asks for the answer when the turns are spent.
#[wasm_bindgen(js_name = finalAnswerRequest)]
pub fn final_answer_request(answer_tool: Option<String>) -> String {
    prompt::final_answer_request(answer_tool.as_deref())
}

/// The message that asks for a corrected answer.
#[wasm_bindgen(js_name = repairMessage)]
pub fn repair_message(
    failure: Ts<Failure>,
    answer_tool: Option<String>,
) -> Result<String, JsError> {
    Ok(failure.to_rust()?.repair_message(answer_tool.as_deref()))
}

/// The result of a tool call whose arguments were refused.
#[wasm_bindgen(js_name = toolMessage)]
pub fn tool_message(failure: Ts<Failure>, tool: &str) -> Result<String, JsError> {
    Ok(failure.to_rust()?.tool_message(tool))
}

/// A failure in one line, for a developer.
#[wasm_bindgen(js_name = failureSummary)]
pub fn failure_summary(failure: Ts<Failure>) -> Result<String, JsError> {
    Ok(failure.to_rust()?.summary())
}

/// The result of a call that names none of the `offered` tools.
#[wasm_bindgen(js_name = unknownToolMessage)]
pub fn unknown_tool_message(offered: Vec<String>) -> String {
    prompt::unknown_tool_message(&offered)
}

/// A text that is the same in every run.
#[wasm_bindgen(js_name = noticeText)]
pub fn notice_text(notice: Ts<Notice>) -> Result<String, JsError> {
    Ok(notice.to_rust()?.text().to_owned())
}
