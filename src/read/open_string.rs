//! What is known of a string before its end is read.

use super::quotes::InnerQuotes;
use super::tape::NodeId;

/// A string whose end has not been read yet.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenString {
    pub node: NodeId,
    pub fixes_before: usize,
    pub quote: u8,
    pub content_start: usize,
    pub inner: InnerQuotes,
    pub has_backslash: bool,
    pub keeps_backslash: bool,
    /// An escape that, beside a literal backslash, may be literal too: `\\`, `\b`, `\f`, or
    /// one before a digit.
    pub unclear_escape: Option<usize>,
    /// An escape such as the `\t` of `C:\temp`.
    pub before_letter: Option<usize>,
    /// An escape such as the `\b` of `C:\beta`, which is either a command or a slip.
    pub unmeant_unless_tex: Option<usize>,
}

impl OpenString {
    #[inline(always)]
    pub fn new(node: NodeId, fixes_before: usize, quote: u8, content_start: usize) -> Self {
        OpenString { node, fixes_before, quote, content_start, ..OpenString::default() }
    }

    /// Whether nothing in it so far bears on where it ends, or on whether it can be read.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.quote == b'"'
            && self.inner.first.is_none()
            && self.inner.curly.is_none()
            && !self.has_backslash
    }
}
