//! Turns a reply that is still arriving into patches that build its answer.
//!
//! Patches are provisional: the whole-text path alone decides what a reply says.

mod branch;
mod output;
mod patches;
mod projector;
mod runaway;
mod start;

pub use output::{OutputStream, Progress};
pub use patches::{Action, Patches};
pub use runaway::ends_in_runaway;
