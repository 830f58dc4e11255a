//! Tells a model what form its answer must take.

use crate::json::Json;
use crate::schema::without_private_keywords;

/// The addition to the system prompt. With `answer_tool`, the answer goes to that tool.
pub fn output_instructions(schema: Json, answer_tool: Option<&str>) -> String {
    let mut schema = without_private_keywords(&schema);
    if let Json::Object(members) = &mut schema {
        members.retain(|(key, _)| key != "$schema");
    }
    let fit = "must fit the JSON Schema below. Write a value, not the schema.";
    match answer_tool {
        Some(tool) => format!(
            "Give your final answer by calling the tool {tool} once. The answer {fit}\n\n{schema}"
        ),
        None => format!(
            "Give your final answer as JSON only, with no prose and no code fence. It {fit}\n\n{schema}"
        ),
    }
}

/// The message that asks for the answer when the turns are spent.
pub fn final_answer_request(answer_tool: Option<&str>) -> String {
    let lead = "There are no turns left for further work. From what you know now,";
    match answer_tool {
        Some(tool) => format!("{lead} call {tool} with your final answer."),
        None => format!("{lead} give your final answer as JSON only."),
    }
}
