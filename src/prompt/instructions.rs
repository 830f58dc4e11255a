//! Tells a model what form its answer must take.

use serde::Deserialize;

use crate::json::Json;
use crate::schema::{
    Constraint, Graph, Holds, KeywordInfo, ROOT_TYPE, shown_value, typescript,
    without_private_keywords,
};

/// How the system prompt shows the schema.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SchemaInPrompt {
    /// As JSON Schema.
    JsonSchema,
    /// As TypeScript types, if they can say all that it says.
    Typescript,
    /// Not at all.
    None,
}

/// The addition to the system prompt. With `answer_tool`, the answer goes to that tool.
pub fn output_instructions(
    schema: Json,
    answer_tool: Option<&str>,
    view: SchemaInPrompt,
) -> String {
    let (lead, subject) = match answer_tool {
        Some(tool) => (format!("by calling the tool {tool} once"), "The answer"),
        None => ("as JSON only, with no prose and no code fence".to_owned(), "It"),
    };
    let lead = format!("Give your final answer {lead}.");
    if view == SchemaInPrompt::None {
        return lead;
    }
    if view == SchemaInPrompt::Typescript
        && let Some(types) = typescript(&Graph::new(&schema))
    {
        return format!("{lead} {subject} must be a value of the type {ROOT_TYPE}.\n\n{types}");
    }
    let mut schema = shortened(&without_private_keywords(&schema));
    if let Json::Object(members) = &mut schema {
        members.retain(|(key, _)| key != "$schema");
    }
    let fit = "must fit the JSON Schema below. Write a value, not the schema.";
    format!("{lead} {subject} {fit}\n\n{schema}")
}

/// A schema, or a list of them, without the rules that would tell a model nothing.
fn shortened(owner: &Json) -> Json {
    let shown = |name: &str, value: &Json| match KeywordInfo::named(name) {
        Some(info) if info.holds == Holds::Data => shown_value(&Constraint { info, value, owner }),
        Some(info) if info.holds == Holds::Schemas => Some(shortened(value)),
        Some(_) => Some(value.members().iter().map(|(key, it)| (key, shortened(it))).collect()),
        None => Some(value.clone()),
    };
    match owner {
        Json::List(all) => Json::List(all.iter().map(shortened).collect()),
        Json::Object(keywords) => {
            keywords.iter().filter_map(|(name, value)| Some((name, shown(name, value)?))).collect()
        }
        _ => owner.clone(),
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
