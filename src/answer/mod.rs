//! Turns a whole reply into the readings that the validator is to judge, or into a refusal.

mod candidate;
mod echo;
mod options;
mod reply;
mod standing;

pub use candidate::read_candidate;
pub use options::{DEPTH_CEILING, Mend, Options};
pub use reply::{Candidate, read_reply};
pub use standing::{Standing, standing};
