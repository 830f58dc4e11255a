//! What the reader writes: values as spans of the text, in one flat list.

use crate::fix::FixKind;

/// A node's place on the tape.
pub type NodeId = usize;

/// The JSON type of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `null`.
    Null,
    /// `true`.
    True,
    /// `false`.
    False,
    /// A number.
    Number,
    /// A string or a key.
    String,
    /// A list. Its items follow it.
    List,
    /// An object. Its keys and values follow it in turn.
    Object,
    /// A placeholder such as `<name>`. A value that holds one is never an answer.
    Hole,
    /// A word with no quotes. It is a value only where the schema lists it.
    Word,
}

/// One value or key.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its type.
    pub kind: Kind,
    pub(super) flags: u8,
    /// Its first byte.
    pub start: usize,
    /// The byte after its last. In an open string, the byte after what is surely its content.
    pub end: usize,
    /// The node after its last descendant, or zero while it is open.
    pub next: NodeId,
}

impl Node {
    pub(super) const MENDED: u8 = 1;
    pub(super) const OWNS_FIX: u8 = 2;
    pub(super) const ESCAPED: u8 = 4;
    pub(super) const BARE: u8 = 8;
    pub(super) const KEY: u8 = 16;
    pub(super) const KEEPS_BACKSLASH: u8 = 32;
    pub(super) const UNFINISHED: u8 = 64;

    /// Whether its text, descendants included, is not valid JSON as it stands.
    #[inline(always)]
    pub fn is_mended(&self) -> bool {
        self.flags & Node::MENDED != 0
    }

    /// Whether a syntax fix names this very node.
    pub fn owns_fix(&self) -> bool {
        self.flags & Node::OWNS_FIX != 0
    }

    /// Whether it is a string with no quotes: a bare key, or JSON whose quotes are all escaped.
    pub fn is_bare(&self) -> bool {
        self.flags & Node::BARE != 0
    }

    /// Whether it is a string that may hold a backslash.
    pub fn has_escapes(&self) -> bool {
        self.flags & Node::ESCAPED != 0
    }

    /// Whether it is an object's key.
    pub fn is_key(&self) -> bool {
        self.flags & Node::KEY != 0
    }

    /// Whether its end has not been read yet.
    pub fn is_open(&self) -> bool {
        self.next == 0
    }

    /// Whether it is a list or an object whose closing bracket the reader never reached.
    pub fn is_unfinished(&self) -> bool {
        self.flags & Node::UNFINISHED != 0
    }

    /// Whether it is a list or an object.
    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Object)
    }
}

/// A slip of syntax that the reader read past.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxFix {
    /// Which slip.
    pub kind: FixKind,
    /// The node that it belongs to.
    pub node: NodeId,
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

/// The nodes and fixes of any number of values, in the order of the text.
#[derive(Default)]
pub struct Tape {
    /// Each value, followed by its descendants.
    pub nodes: Vec<Node>,
    /// Each slip.
    pub fixes: Vec<SyntaxFix>,
    /// The backslashes that stand for themselves whatever follows them, in order.
    pub(super) kept: Vec<usize>,
}

impl Tape {
    /// Forgets what starts at the byte `end` or later. The lists and objects around it end there.
    pub fn cut_back(&mut self, root: NodeId, end: usize) {
        let count = root + self.nodes[root..].partition_point(|node| node.start < end);
        self.nodes.truncate(count);
        self.fixes.retain(|fix| fix.node < count && fix.start < end);
        for node in &mut self.nodes[root..] {
            node.flags &= !Node::OWNS_FIX;
            if node.is_unfinished() || node.is_container() && node.end > end {
                (node.end, node.next) = (end, count);
                node.flags |= Node::MENDED | Node::UNFINISHED;
            }
        }
        for fix in &mut self.fixes {
            fix.end = fix.end.min(end);
            self.nodes[fix.node].flags |= Node::OWNS_FIX;
        }
    }

    #[inline(always)]
    pub(super) fn node(&mut self, id: NodeId) -> &mut Node {
        // Indexing the `Vec` itself would cost a call for each token.
        &mut self.nodes.as_mut_slice()[id]
    }

    pub(super) fn open(&mut self, kind: Kind, start: usize) -> NodeId {
        self.nodes.push(Node { kind, flags: 0, start, end: start, next: 0 });
        self.nodes.len() - 1
    }

    #[inline(always)]
    pub(super) fn close(&mut self, node: NodeId, end: usize) {
        let next = self.nodes.len();
        let node = self.node(node);
        (node.end, node.next) = (end, next);
    }

    pub(super) fn keep_backslash(&mut self, id: NodeId, at: usize) {
        let node = self.node(id);
        let (is_first, start) = (node.flags & Node::KEEPS_BACKSLASH == 0, node.start);
        node.flags |= Node::KEEPS_BACKSLASH | Node::ESCAPED;
        if is_first {
            // A withdrawn reading of the same text may have left some.
            self.kept.truncate(self.kept.partition_point(|&kept| kept < start));
        }
        self.kept.push(at);
    }

    pub(super) fn fix(&mut self, kind: FixKind, node: NodeId, start: usize, end: usize) {
        self.node(node).flags |= Node::MENDED | Node::OWNS_FIX;
        match self.fixes.last_mut() {
            Some(last) if last.end == start && last.node == node && last.kind == kind => {
                last.end = end;
            }
            _ => self.fixes.push(SyntaxFix { kind, node, start, end }),
        }
    }
}
