//! What the reader remembers between tokens and between chunks. `structure` moves it on.

use super::backslashes::Backslashes;
use super::open_string::OpenString;
use super::tape::{Kind, Node, NodeId, Tape};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expect {
    Value,
    /// An item or a key, or the closing bracket.
    Entry,
    Colon,
    Separator,
}

/// A list or an object whose closing bracket has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct OpenContainer {
    pub node: NodeId,
    pub closer: u8,
    /// Whether it opened with `{{`.
    pub doubled: bool,
    pub has_comma: bool,
    /// Whether a comment stands before its first entry.
    pub has_heading: bool,
    /// Whether a comment stands after one of its entries.
    pub has_remark: bool,
    /// How many fixes the tape had when this container opened.
    pub fixes_before: usize,
}

/// Reads one value. Call [`Reader::advance`] again whenever it stops for more text.
pub struct Reader {
    pub(super) at: usize,
    pub(super) stack: Vec<OpenContainer>,
    pub(super) expect: Expect,
    pub(super) string: Option<OpenString>,
    pub(super) backslashes: Backslashes,
    /// A comment that, if the container ends after it, stands for entries left out.
    pub(super) closing_comment: Option<usize>,
    /// The comma that the next entry will follow.
    pub(super) comma: Option<(usize, usize)>,
    /// Where the latest value ended.
    pub(super) value_end: usize,
    pub(super) max_depth: usize,
    pub(super) reads_intent: bool,
}

impl Reader {
    /// A reader for the value whose first byte is at `start`.
    pub fn new(start: usize, max_depth: usize) -> Self {
        Reader {
            at: start,
            stack: Vec::new(),
            expect: Expect::Value,
            string: None,
            backslashes: Backslashes::default(),
            closing_comment: None,
            comma: None,
            value_end: start,
            max_depth,
            reads_intent: true,
        }
    }

    /// Sets whether valid JSON may be a slip, as `\frac` and `\u0000e9` are. If not, it means
    /// what JSON says.
    pub fn reading_intent(self, reads_intent: bool) -> Self {
        Reader { reads_intent, ..self }
    }

    /// How far the text has been consumed.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Whether the reader is inside a string.
    pub fn in_string(&self) -> bool {
        self.string.is_some()
    }

    /// Closes whatever is open after a halt, so that the tape can still be walked. Returns where
    /// the unread text starts, outside any string, and how many brackets are open there.
    pub fn abandon(&self, tape: &mut Tape) -> (usize, usize) {
        let mut resume = self.at;
        if let Some(string) = &self.string {
            resume = tape.node(string.node).start;
            tape.nodes.truncate(string.node);
            tape.fixes.truncate(string.fixes_before);
        }
        let mut depth = 0;
        for frame in &self.stack {
            tape.close(frame.node, self.at);
            tape.node(frame.node).flags |= Node::UNFINISHED;
            depth += usize::from(frame.closer != b')') + usize::from(frame.doubled);
        }
        (resume, depth)
    }

    #[inline(always)]
    pub(super) fn note_comma(&mut self, start: usize, end: usize) {
        self.comma = Some((start, end));
        if let Some(frame) = self.stack.last_mut() {
            frame.has_comma = true;
        }
    }

    /// Starts a list or an object at the reader's place.
    #[inline]
    pub(super) fn open_container(&mut self, tape: &mut Tape, kind: Kind, closer: u8) -> NodeId {
        let node = tape.open(kind, self.at);
        self.stack.push(OpenContainer {
            node,
            closer,
            doubled: false,
            has_comma: false,
            has_heading: false,
            has_remark: false,
            fixes_before: tape.fixes.len(),
        });
        (self.comma, self.closing_comment) = (None, None);
        node
    }

    /// Ends the innermost list or object.
    #[inline]
    pub(super) fn finish_container(&mut self, tape: &mut Tape, end: usize) {
        let Some(OpenContainer { node, fixes_before, .. }) = self.stack.pop() else { return };
        if tape.fixes.len() > fixes_before {
            tape.node(node).flags |= Node::MENDED;
        }
        self.finish_value(tape, node, end);
    }

    #[inline(always)]
    pub(super) fn finish_value(&mut self, tape: &mut Tape, node: NodeId, end: usize) {
        tape.close(node, end);
        self.pass_value(tape.node(node).is_key(), end);
    }

    /// Moves on to what follows a value or a key that ends here.
    #[inline(always)]
    pub(super) fn pass_value(&mut self, is_key: bool, end: usize) {
        self.expect = if is_key { Expect::Colon } else { Expect::Separator };
        (self.at, self.value_end) = (end, end);
        (self.comma, self.closing_comment) = (None, None);
    }
}
