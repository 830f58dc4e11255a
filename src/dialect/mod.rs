//! Rewrites a schema's graph to what a provider accepts.
//!
//! A rewrite never forbids a value that the original allows, except for undeclared keys of objects
//! that do not explicitly allow them. A rule that a dialect lacks is moved into a description and
//! listed. A node that it lacks travels in another form, which is recorded for `align` to undo.
//!
//! The lenient dialects are a copy with few changes (`lenient`). The enforced ones take three
//! steps: `lower` gives each node a wire, `confusion` makes sure that every answer has one way
//! back, and `write` spells the wires in the dialect. Those of local servers are one of these,
//! fitted afterwards (`local`).

mod budget;
mod confusion;
mod lenient;
mod limits;
mod local;
mod lower;
mod pattern;
mod rewrite;
mod strict_rules;
mod support;
mod wire;
mod write;

pub use rewrite::{Rewrite, Undo, rewrite};
pub use strict_rules::meets_strict_rules;
pub use support::Dialect;
