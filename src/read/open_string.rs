//! What is known of a string before its end is read.

use super::halt::{Stop, SyntaxFlaw};
use super::quotes::InnerQuotes;
use super::tape::NodeId;

/// A string whose end has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct OpenString {
    pub node: NodeId,
    pub fixes_before: usize,
    pub quote: u8,
    pub content_start: usize,
    pub inner: InnerQuotes,
    pub keeps_backslash: bool,
    /// An escape that, beside a literal backslash, may be literal too: `\\`, `\b`, `\f`, or
    /// one before a digit.
    pub unclear_escape: Option<usize>,
}

impl OpenString {
    #[inline(always)]
    pub fn new(node: NodeId, fixes_before: usize, quote: u8, content_start: usize) -> Self {
        OpenString {
            node,
            fixes_before,
            quote,
            content_start,
            inner: InnerQuotes::default(),
            keeps_backslash: false,
            unclear_escape: None,
        }
    }

    /// Whether nothing in it so far bears on where it ends, or on whether it can be read.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.quote == b'"' && self.inner.first.is_none() && !self.keeps_backslash
    }
}

/// What the strings of one value reveal about how its writer uses backslashes.
#[derive(Default)]
pub(super) struct Backslashes {
    pub any_kept: bool,
    /// An escape such as the `\t` of `C:\temp`.
    pub before_letter: Option<usize>,
}

impl Backslashes {
    pub fn check(&self) -> Result<(), Stop> {
        match self.before_letter {
            Some(at) if self.any_kept => SyntaxFlaw::UnclearEscape.at(at),
            _ => Ok(()),
        }
    }
}
