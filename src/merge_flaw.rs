//! Why a reply cannot become a part of the answer.

use crate::issue::PathStep;

/// What is wrong with a continuation or a repair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MergeFlawKind {
    /// The list does not start with the last finished item, so items may be missing.
    NoOverlap,
    /// Equal items let the list be joined in more than one place.
    UnclearOverlap,
    /// A value that was finished has changed.
    Contradiction,
    /// The list goes back to items that it already has.
    Loop,
    /// There is no new item.
    NothingNew,
    /// This many corrected items were asked for, and another number came.
    WrongCount(usize),
    /// Another item stands in the place of a corrected one.
    WrongItem,
    /// A list that had this many items has lost some that had no issue.
    LostItems(usize),
}

/// Something wrong that merging found. `prompt` words it as an issue.
#[derive(Clone, Debug, PartialEq)]
pub struct MergeFlaw {
    /// What is wrong.
    pub kind: MergeFlawKind,
    /// Where, in the answer.
    pub path: Vec<PathStep>,
}

impl MergeFlaw {
    /// The same flaw, seen from the parent of the value that has it.
    pub fn under(mut self, step: PathStep) -> Self {
        self.path.insert(0, step);
        self
    }
}

impl From<MergeFlawKind> for MergeFlaw {
    fn from(kind: MergeFlawKind) -> Self {
        MergeFlaw { kind, path: Vec::new() }
    }
}
