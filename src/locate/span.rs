//! A stretch of a reply that holds, or was meant to hold, one value.

use std::ops::Range;

use crate::read::{Halt, NodeId};

/// An outermost bracketed span, or a scalar that fills the reply or a fence.
#[derive(Clone)]
pub struct Span {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Where the text after it meets another span, a fence or a reasoning tag, if it does.
    pub reach: Option<usize>,
    /// Its nodes on the tape. The first is its root, and a broken span may have none.
    pub nodes: Range<NodeId>,
    /// Its fixes on the tape.
    pub fixes: Range<usize>,
    /// What stopped the reader, if anything did.
    pub halt: Option<Halt>,
    /// Whether it stands in a code fence.
    pub fenced: bool,
    /// Whether it stands in a `//` or `/*` comment.
    pub in_comment: bool,
    /// Whether it is the first thing in the reply (reasoning aside) or in its fence.
    pub leads: bool,
    /// Whether it is a scalar rather than bracketed.
    pub is_scalar: bool,
}

/// A run of text outside the spans and the reasoning.
pub struct Stretch {
    /// Its bytes.
    pub range: Range<usize>,
    /// Whether it stands in a fence. One that is never closed holds no code.
    pub is_code: bool,
}
