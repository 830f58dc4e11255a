//! Walks a tape together with the text that it points into.

use std::borrow::Cow;
use std::ops::Range;

use super::halt::{Halt, Stop, SyntaxFlaw};
use super::reader::Reader;
use super::source::{QUOTE_TOKEN, Source};
use super::tape::{Kind, Node, NodeId, Tape};
use super::unescape::{RawContent, push_mended, unescape};
use crate::json::number::without_python_spelling;
use crate::json::push_escaped;

/// A text and what was read from it.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    /// The text.
    pub text: &'a str,
    /// Its nodes and fixes.
    pub tape: &'a Tape,
}

/// The nodes at one level of a container: a list's items, or an object's keys.
#[derive(Clone)]
pub struct Children<'a> {
    nodes: &'a [Node],
    at: NodeId,
    /// One in an object, where the value after each key is passed over.
    stride: usize,
}

impl Iterator for Children<'_> {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        let child = self.at;
        if self.nodes.get(child)?.is_open() && self.stride == 1 {
            return None;
        }
        let last = self.nodes.get(child + self.stride).filter(|last| !last.is_open());
        self.at = last.map_or(self.nodes.len(), |last| last.next);
        Some(child)
    }
}

impl<'a> Document<'a> {
    /// The node with this id.
    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &'a Node {
        // Indexing the `Vec` itself would cost a call for each node.
        &self.tape.nodes.as_slice()[id]
    }

    /// A list's items or an object's finished keys, as far as they have been read. A key's value
    /// is the node after it.
    pub fn children(&self, id: NodeId) -> Children<'a> {
        let node = self.node(id);
        let end = if node.is_open() { self.tape.nodes.len() } else { node.next };
        let stride = usize::from(node.kind == Kind::Object);
        Children { nodes: &self.tape.nodes[..end], at: id + 1, stride }
    }

    /// The only item or key of a container that has exactly one.
    pub fn sole_child(&self, id: NodeId) -> Option<NodeId> {
        let mut children = self.children(id);
        children.next().filter(|_| children.next().is_none())
    }

    /// The value of an object's member.
    pub fn member(&self, id: NodeId, name: &str) -> Option<NodeId> {
        let is_object = self.node(id).kind == Kind::Object;
        let key = self.children(id).find(|&key| is_object && self.string(key) == name)?;
        (key + 1 < self.tape.nodes.len()).then_some(key + 1)
    }

    /// The value of an object that has this member and no other.
    pub fn sole_member(&self, id: NodeId, name: &str) -> Option<NodeId> {
        self.sole_child(id).and_then(|_| self.member(id, name))
    }

    /// Whether any of these nodes is a word with no quotes.
    pub fn has_bare_word(&self, nodes: &Range<NodeId>) -> bool {
        self.tape.nodes[nodes.clone()].iter().any(|node| node.kind == Kind::Word)
    }

    /// A node's text as written.
    pub fn raw(&self, id: NodeId) -> &'a str {
        let node = self.node(id);
        &self.text[node.start..node.end]
    }

    /// The same as bytes, which are quicker to slice.
    #[inline(always)]
    pub fn bytes(&self, id: NodeId) -> &'a [u8] {
        let node = self.node(id);
        &self.text.as_bytes()[node.start..node.end]
    }

    /// Whether a number is an integer that is too short to lose digits.
    pub fn is_short_integer(&self, id: NodeId) -> bool {
        let bytes = self.bytes(id);
        bytes.len() <= 15 && bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'))
    }

    /// The span of a string's text between its quotes.
    #[inline]
    pub fn content_span(&self, id: NodeId) -> (usize, usize) {
        let node = self.node(id);
        let is_strict = node.kind == Kind::String && !node.is_mended() && !node.is_open();
        if is_strict { (node.start + 1, node.end - 1) } else { self.loose_content_span(node) }
    }

    /// The same for a string that may have other quotes than JSON's, or lack one.
    #[inline(never)]
    fn loose_content_span(&self, node: &Node) -> (usize, usize) {
        if node.is_bare() {
            return (node.start, node.end);
        }
        let bytes = self.text.as_bytes();
        let start = node.start + quote_width(bytes[node.start]);
        if node.is_open() {
            return (start, node.end);
        }
        (start, node.end - quote_width(bytes[node.end - 1]))
    }

    /// A string's text as written, without its quotes.
    #[inline]
    pub fn content(&self, id: NodeId) -> &'a str {
        let (start, end) = self.content_span(id);
        &self.text[start..end]
    }

    /// The same as bytes, which are quicker to slice.
    #[inline]
    pub fn content_bytes(&self, id: NodeId) -> &'a [u8] {
        let (start, end) = self.content_span(id);
        &self.text.as_bytes()[start..end]
    }

    fn raw_content(&self, id: NodeId, skip: usize) -> RawContent<'a> {
        let (node, (start, end)) = (self.node(id), self.content_span(id));
        let kept = if node.flags & Node::KEEPS_BACKSLASH == 0 { &[] } else { &self.tape.kept[..] };
        RawContent { text: &self.text[start + skip..end], end, is_key: node.is_key(), kept }
    }

    /// Appends a string, less the first `skip` bytes of its content, as valid JSON.
    pub fn write_string(&self, id: NodeId, skip: usize, out: &mut String) {
        out.push('"');
        let content = self.raw_content(id, skip);
        if self.node(id).has_escapes() {
            push_mended(out, content);
        } else {
            push_escaped(out, content.text);
        }
        out.push('"');
    }

    /// What a string means.
    pub fn string(&self, id: NodeId) -> Cow<'a, str> {
        if self.node(id).has_escapes() {
            Cow::Owned(unescape(self.raw_content(id, 0)).0)
        } else {
            Cow::Borrowed(self.content(id))
        }
    }

    /// A number as JSON spells it.
    pub fn number(&self, id: NodeId) -> Cow<'a, str> {
        let respelt = self.node(id).is_mended().then(|| without_python_spelling(self.raw(id)));
        respelt.flatten().map_or(Cow::Borrowed(self.raw(id)), Cow::Owned)
    }

    /// Appends a key, or a value that is no container, as valid JSON.
    pub fn write_scalar(&self, id: NodeId, out: &mut String) {
        let node = self.node(id);
        match node.kind {
            _ if !node.is_mended() => out.push_str(self.raw(id)),
            Kind::String => self.write_string(id, 0, out),
            Kind::Number => out.push_str(&self.number(id)),
            Kind::True => out.push_str("true"),
            Kind::False => out.push_str("false"),
            _ => out.push_str("null"),
        }
    }

    /// Reads the JSON that a string holds.
    pub fn read_inside(&self, id: NodeId, max_depth: usize) -> Result<OwnedDocument, SyntaxFlaw> {
        match unescape(self.raw_content(id, 0)) {
            (_, true) => Err(SyntaxFlaw::UnclearEscape),
            (text, false) => OwnedDocument::read(text, max_depth),
        }
    }
}

/// The length of the quote that starts or ends with this byte.
#[inline(always)]
fn quote_width(byte: u8) -> usize {
    match byte {
        b'<' | b'>' => QUOTE_TOKEN.len(),
        // Every curly quote is three bytes.
        0x80.. => 3,
        _ => 1,
    }
}

/// A text that holds one value, at node zero, and nothing else.
pub struct OwnedDocument {
    text: String,
    tape: Tape,
}

impl OwnedDocument {
    /// Reads `text`, mending its syntax.
    pub fn read(text: String, max_depth: usize) -> Result<Self, SyntaxFlaw> {
        Self::read_with(text, max_depth, true)
    }

    pub(super) fn read_with(
        text: String,
        max_depth: usize,
        reads_intent: bool,
    ) -> Result<Self, SyntaxFlaw> {
        let source = Source::whole(&text);
        let mut tape = Tape::default();
        let after = source
            .skip_blank(0)
            .and_then(|start| {
                Reader::new(start, max_depth)
                    .reading_intent(reads_intent)
                    .advance(source, &mut tape)
            })
            .and_then(|end| source.skip_blank(end));
        match after {
            Err(Stop::Halt(Halt { flaw, .. })) => Err(flaw),
            _ if after != Ok(text.len()) => Err(SyntaxFlaw::Fragment),
            _ if tape.nodes.iter().any(|node| node.kind == Kind::Hole) => {
                Err(SyntaxFlaw::Placeholder)
            }
            _ if tape.nodes.iter().any(|node| node.kind == Kind::Word) => {
                Err(SyntaxFlaw::ExpectedValue)
            }
            _ => Ok(OwnedDocument { text, tape }),
        }
    }

    /// The document, to walk.
    pub fn view(&self) -> Document<'_> {
        Document { text: &self.text, tape: &self.tape }
    }
}
