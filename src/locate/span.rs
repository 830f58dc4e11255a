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
    /// Its nodes on the tape. The first is its root, and a broken span may have none.
    pub nodes: Range<NodeId>,
    /// Its fixes on the tape.
    pub fixes: Range<usize>,
    /// What stopped the reader, if anything did.
    pub halt: Option<Halt>,
    /// Whether it stands in a code fence.
    pub fenced: bool,
    /// Whether it is the first thing in the reply (reasoning aside) or in its fence.
    pub leads: bool,
    /// Whether it is a scalar rather than bracketed.
    pub is_scalar: bool,
}
