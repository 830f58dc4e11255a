//! Turns a whole reply into the readings that the validator is to judge, or into a refusal.

mod candidate;
mod echo;
mod reply;
mod standing;

pub use candidate::read_candidate;
pub use reply::{Candidate, read_reply};
pub use standing::{Standing, standing};

use crate::align::{Mode, Settings, Undo};

/// No limit on depth can be set above this: the stack would not hold.
pub const DEPTH_CEILING: usize = 1024;

/// Which changes the user allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mend {
    /// Syntax and alignment.
    All,
    /// Syntax alone.
    Syntax,
    /// None.
    None,
}

/// How to read one reply.
#[derive(Clone, Copy)]
pub struct Options {
    /// Which changes are allowed.
    pub mend: Mend,
    /// Whether the validator has refused the aligned reading, so that the other is wanted.
    pub second_reading: bool,
    /// The rewrites of the schema that the answer may follow.
    pub undo: Undo,
    /// Whether the model was stopped by its token limit.
    pub hit_token_limit: bool,
    /// The deepest nesting.
    pub max_depth: usize,
}

impl Default for Options {
    fn default() -> Self {
        let (second_reading, hit_token_limit) = (false, false);
        Options { mend: Mend::All, second_reading, undo: Undo(0), hit_token_limit, max_depth: 256 }
    }
}

impl Options {
    /// What alignment needs of them.
    pub fn settings(&self) -> Settings {
        let mode = match self.mend {
            Mend::All if self.second_reading => Mode::AsWritten,
            Mend::All => Mode::Align,
            _ => Mode::Off,
        };
        Settings { mode, undo: self.undo, max_depth: self.max_depth }
    }
}
