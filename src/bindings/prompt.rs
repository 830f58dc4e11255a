//! Prompts and messages.

use wasm_bindgen::prelude::wasm_bindgen;

use crate::json::Json;
use crate::problem::Reason;
use crate::prompt::{Failure, final_answer_request, output_instructions};

fn parse(text: &str) -> Json {
    Json::parse(text).unwrap_or(Json::Object(Vec::new()))
}

/// The addition to the system prompt.
#[wasm_bindgen(js_name = outputInstructions)]
pub fn instructions(schema: &str, answer_tool: Option<String>) -> String {
    output_instructions(parse(schema), answer_tool.as_deref())
}

/// The message that asks for the answer when the turns are spent.
#[wasm_bindgen(js_name = finalAnswerRequest)]
pub fn final_answer(answer_tool: Option<String>) -> String {
    final_answer_request(answer_tool.as_deref())
}

/// Words a failure. `issues` is `[[path, message], …]`, the first of `count`.
#[wasm_bindgen(js_name = wordFailure)]
pub fn word_failure(
    #[wasm_bindgen(unchecked_param_type = "'summary' | 'repair' | 'tool'")] form: &str,
    #[wasm_bindgen(unchecked_param_type = "Reason")] reason: &str,
    issues: &str,
    count: usize,
    tool: Option<String>,
) -> String {
    let failure = Failure::new(Reason::named(reason), &parse(issues), count);
    match (form, tool.as_deref()) {
        ("summary", _) => failure.summary(),
        ("tool", Some(tool)) => failure.tool_message(tool),
        (_, tool) => failure.repair_message(tool),
    }
}
