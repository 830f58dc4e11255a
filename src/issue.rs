//! What is wrong with a value, in words, as users and models are told it.

use serde::Serialize;

use crate::json::Json;

/// Our own validator looks for no more, which is more than a model can act on at once.
pub const MAX_ISSUES_SOUGHT: usize = 50;

/// One thing wrong with a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Issue {
    /// The way from the root to the part that is wrong or missing.
    pub path: Vec<PathStep>,
    /// What was expected there.
    pub message: String,
}

/// One step of a path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum PathStep {
    /// Into an object.
    Key(String),
    /// Into a list.
    Index(u32),
}

impl Issue {
    /// Reads `{"path": […], "message": "…"}`.
    pub fn from_json(issue: &Json) -> Option<Issue> {
        let path = issue.get("path")?.items().iter().map(|step| match step {
            Json::Number(digits) => digits.parse().ok().map(PathStep::Index),
            _ => step.as_str().map(|key| PathStep::Key(key.to_owned())),
        });
        let message = issue.get("message")?.as_str()?.to_owned();
        Some(Issue { path: path.collect::<Option<_>>()?, message })
    }
}
