use std::rc::Rc;

use serde_json::Value;

use super::Subject;
use crate::validate::tidy::Keywords;

/// One thing wrong with a value, not yet put into words: most are of branches that are passed over.
#[derive(Clone)]
pub struct Finding<'a> {
    pub(in crate::validate) subject: Subject<'a>,
    pub problem: Problem<'a>,
    /// The branch of the innermost union that it came from.
    pub branch: Option<Branch<'a>>,
}

#[derive(Clone)]
pub enum Problem<'a> {
    /// The value breaks this keyword, which has this argument.
    Rule(&'a str, &'a Value),
    /// The schema here is `false`.
    Forbidden,
    /// The object lacks `key`, which `schema` describes and which `needed_by` may have called for.
    MissingKey { key: &'a str, schema: Option<&'a Value>, needed_by: Option<&'a str> },
    /// The value stands under a key that these keywords do not allow.
    UnknownKey(&'a Keywords),
    /// The value's key breaks `propertyNames` in this way.
    BadKey(Rc<Finding<'a>>),
    /// The list has `found` items that fit `schema`, where it needs `limit` or more, or at most that.
    Contains { schema: &'a Value, found: u64, limit: u64 },
    /// No branch of a union is nearer than another, and these say what each wants.
    NoBranch(Rc<[Finding<'a>]>),
    /// The value fits the two branches with these indexes, and may fit only one.
    TwoBranches(usize, usize),
}

/// Names a branch of a union.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub index: usize,
    pub count: usize,
    /// The key that tells the branches apart, and what it holds.
    pub tag: Option<(&'a str, &'a str)>,
}
