//! How one reply is to be read.

use crate::align::{Mode, Settings};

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
    /// Whether the model was stopped by its token limit.
    pub hit_token_limit: bool,
    /// The deepest nesting.
    pub max_depth: usize,
    /// Whether the value is wanted as a draft, and not for the validator.
    pub is_draft: bool,
    /// Whether a value that the scan accepts may skip alignment. The result is the same.
    pub may_scan: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (second_reading, hit_token_limit) = (false, false);
        Options {
            mend: Mend::All,
            second_reading,
            hit_token_limit,
            max_depth: 256,
            is_draft: false,
            may_scan: false,
        }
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
        Settings { mode, max_depth: self.max_depth, is_draft: self.is_draft }
    }
}
