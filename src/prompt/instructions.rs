//! Tells a model what form its answer must take.

use crate::json::{Json, strip_private_keywords};

/// The addition to the system prompt. With `answer_tool`, the answer goes to that tool.
pub fn output_instructions(mut schema: Json, answer_tool: Option<&str>) -> String {
    strip_private_keywords(&mut schema);
    if let Json::Object(members) = &mut schema {
        members.retain(|(key, _)| key != "$schema");
    }
    let mut out = String::new();
    match answer_tool {
        Some(tool) => push_all(
            &mut out,
            &["Give your final answer by calling the tool ", tool, " once. The answer"],
        ),
        None => {
            out.push_str("Give your final answer as JSON only, with no prose and no code fence. It")
        }
    }
    out.push_str(" must fit the JSON Schema below. Write a value, not the schema.\n\n");
    schema.write(&mut out);
    out
}

/// The message that asks for the answer when the turns are spent.
pub fn final_answer_request(answer_tool: Option<&str>) -> String {
    let mut out =
        String::from("There are no turns left for further work. From what you know now, ");
    match answer_tool {
        Some(tool) => push_all(&mut out, &["call ", tool, " with your final answer."]),
        None => out.push_str("give your final answer as JSON only."),
    }
    out
}

pub(super) fn push_all(out: &mut String, parts: &[&str]) {
    parts.iter().for_each(|part| out.push_str(part));
}
