//! What can be wrong with a value, before it is worded as an issue.

use std::rc::Rc;

use serde_json::Value;

use crate::validate::tape::TapeNode;
use crate::validate::tidy::Keywords;

/// The part of the value that is being judged.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub value: TapeNode<'a>,
    pub depth: usize,
}

impl<'a> Instance<'a> {
    pub fn part(self, value: TapeNode<'a>) -> Self {
        Self { value, depth: self.depth + 1 }
    }
}

/// One thing wrong with a value, not yet put into words: most are of branches that are passed over.
#[derive(Clone)]
pub struct ValueFlaw<'a> {
    pub instance: Instance<'a>,
    pub kind: ValueFlawKind<'a>,
    /// The branch of the innermost union that it came from.
    pub branch: Option<UnionBranch<'a>>,
}

#[derive(Clone)]
pub enum ValueFlawKind<'a> {
    /// The value breaks this keyword, which has this argument.
    Rule(&'a str, &'a Value),
    /// The schema here is `false`.
    Forbidden,
    /// The object lacks `key`, which `schema` describes and which `needed_by` may have called for.
    MissingKey { key: &'a str, schema: Option<&'a Value>, needed_by: Option<&'a str> },
    /// The value stands under a key that these keywords do not allow.
    UnknownKey(&'a Keywords),
    /// The value's key breaks `propertyNames` in this way.
    BadKey(Rc<ValueFlaw<'a>>),
    /// The list has `found` items that fit `schema`, where it needs `limit` or more, or at most that.
    Contains { schema: &'a Value, found: u64, limit: u64 },
    /// No branch of a union is nearer than another, and these say what each wants.
    NoBranch(Rc<[ValueFlaw<'a>]>),
    /// The value fits the two branches with these indexes, and may fit only one.
    TwoBranches(usize, usize),
}

/// Names a branch of a union.
#[derive(Clone, Copy)]
pub struct UnionBranch<'a> {
    pub index: usize,
    pub count: usize,
    /// The key that tells the branches apart, and what it holds.
    pub tag: Option<(&'a str, &'a str)>,
}

/// The flaws so far, and how many are wanted.
pub struct FlawList<'a> {
    pub flaws: Vec<ValueFlaw<'a>>,
    pub room: usize,
}

impl<'a> FlawList<'a> {
    pub fn is_full(&self) -> bool {
        self.flaws.len() >= self.room
    }

    pub fn add(&mut self, instance: Instance<'a>, kind: ValueFlawKind<'a>) {
        self.extend([ValueFlaw { instance, kind, branch: None }]);
    }

    pub fn extend(&mut self, flaws: impl IntoIterator<Item = ValueFlaw<'a>>) {
        let left = self.room - self.flaws.len();
        self.flaws.extend(flaws.into_iter().take(left));
    }
}
