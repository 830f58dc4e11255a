//! Tables over a union of objects, so that reading one value does not weigh every branch.

use super::fold::{fold_case, fold_key};
use crate::json::Index;

/// What the object branches of one shape have between them.
#[derive(Default)]
pub struct Branches {
    /// The folded keys of every branch, each with its branch.
    pub(super) keys: Index,
    /// A key that every branch requires, and that takes only listed strings.
    pub tag: Option<String>,
    /// Those strings, without letter case, each with its branch.
    pub(super) tag_words: Index,
}

impl Branches {
    /// Whether any branch declares this key, however spelt.
    pub fn declares(&self, key: &str) -> bool {
        !self.keys.entries().is_empty() && self.keys.contains(&fold_key(key))
    }

    /// The branches that declare it.
    pub fn declaring(&self, key: &str) -> impl Iterator<Item = usize> {
        self.keys.find(&fold_key(key)).iter().map(|&(_, branch)| branch)
    }

    /// The branches whose tag may be this word.
    pub fn tagged(&self, word: &str) -> Vec<usize> {
        self.tag_words.find(&fold_case(word)).iter().map(|&(_, branch)| branch).collect()
    }
}
