//! Where in an answer its issues lie.

use foldhash::HashMap;

use crate::issue::{Issue, PathStep};
use crate::json::Json;

/// The paths of the issues in a value, as a tree.
#[derive(Default)]
pub struct Marks {
    /// Whether an issue is with the value as a whole.
    pub(super) is_marked: bool,
    /// By key, or by an index's digits.
    inner: HashMap<String, Marks>,
}

impl Marks {
    /// The marks of a whole answer.
    pub fn new(issues: &[Issue]) -> Self {
        let mut root = Marks::default();
        for Issue { path, .. } in issues {
            let marks = path.iter().fold(&mut root, |marks, step| {
                let name = match step {
                    PathStep::Key(key) => key.clone(),
                    PathStep::Index(index) => index.to_string(),
                };
                marks.inner.entry(name).or_default()
            });
            marks.is_marked = true;
        }
        root
    }

    /// Whether every issue lies inside an item of some list in `value`.
    pub fn are_all_in_items(&self, value: &Json) -> bool {
        let holds = |(name, marks): (&String, &Marks)| match value {
            Json::List(items) => name.parse().is_ok_and(|at: usize| at < items.len()),
            _ => value.get(name).is_some_and(|member| marks.are_all_in_items(member)),
        };
        !self.is_marked && !self.inner.is_empty() && self.inner.iter().all(holds)
    }

    /// Whether any issue does.
    pub fn is_any_in_items(&self, value: &Json) -> bool {
        self.inner.iter().any(|(name, marks)| match value {
            Json::List(_) => true,
            _ => value.get(name).is_some_and(|member| marks.is_any_in_items(member)),
        })
    }

    pub(super) fn member(&self, name: &str) -> Option<&Marks> {
        self.inner.get(name)
    }

    pub(super) fn item(&self, place: usize) -> Option<&Marks> {
        self.member(&place.to_string())
    }
}
