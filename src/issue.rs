//! What is wrong with a value, in words, as users and models are told it.

use serde::{Deserialize, Serialize};

/// One thing wrong with a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Issue {
    /// The way from the root to the part that is wrong or missing.
    pub path: Vec<PathStep>,
    /// What was expected there.
    pub message: String,
}

/// One step of a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum PathStep {
    /// Into an object.
    Key(String),
    /// Into a list.
    Index(u32),
}
