//! Prompts and messages.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::flaw::Reason;
use crate::json::Json;
use crate::prompt::{Failure, final_answer_request, output_instructions};

fn parse(text: &str) -> Json {
    Json::parse(text).unwrap_or(Json::Object(Vec::new()))
}

/// The addition to the system prompt.
#[wasm_bindgen(js_name = outputInstructions, unchecked_return_type = "string")]
pub fn instructions(schema: &str, answer_tool: Option<String>) -> JsValue {
    output_instructions(parse(schema), answer_tool.as_deref()).as_str().into()
}

/// The message that asks for the answer when the turns are spent.
#[wasm_bindgen(js_name = finalAnswerRequest, unchecked_return_type = "string")]
pub fn final_answer(answer_tool: Option<String>) -> JsValue {
    final_answer_request(answer_tool.as_deref()).as_str().into()
}

/// Words a failure. `issues` is `[[path, message], …]`, the first of `count`.
#[wasm_bindgen(js_name = wordFailure, unchecked_return_type = "string")]
pub fn word_failure(
    #[wasm_bindgen(unchecked_param_type = "'summary' | 'repair' | 'tool'")] form: &str,
    #[wasm_bindgen(unchecked_param_type = "Reason")] reason: &str,
    issues: &str,
    count: usize,
    tool: Option<String>,
) -> JsValue {
    let failure = Failure::new(Reason::named(reason), &parse(issues), count);
    let text = match (form, tool.as_deref()) {
        ("summary", _) => failure.summary(),
        ("tool", Some(tool)) => failure.tool_message(tool),
        (_, tool) => failure.repair_message(tool),
    };
    text.as_str().into()
}
