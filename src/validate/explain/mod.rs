//! Finds what is wrong with a value that the validator has turned down.
//!
//! The validator's own error list has no cap, and descends into every branch of every union, which
//! takes exponential time where unions nest. This search stops when it has enough, and remembers what
//! it has worked out. Each rule that holds no schema is still judged by the validator.

mod containers;
mod flat_schema;
mod flaw;
mod search;
mod unions;

pub(super) use flat_schema::FlatSchema;
pub(super) use flaw::{ValueFlaw, ValueFlawKind};
pub(super) use search::find_flaws;
