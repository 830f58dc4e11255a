//! A short loop for what most replies are made of: brackets, commas, colons, plain strings and words.
//!
//! It takes only tokens that need no fix and no look ahead, and leaves the reader as the full rules
//! would. Those rules cost several times as much per token.

use super::halt::Stop;
use super::open_string::OpenString;
use super::reader::{Expect, Reader};
use super::source::{STRING_STOPS, Source, byte_at};
use super::tape::{Kind, Node, Tape};
use crate::json::find_string_stop;
use crate::json::number::json_number_end;

impl Reader {
    /// Reads on inside a container, up to the first token that is not plain.
    #[inline(never)]
    pub(super) fn read_plain(&mut self, source: Source, tape: &mut Tape) -> Result<(), Stop> {
        let bytes = source.text.as_bytes();
        let Some(frame) = self.stack.last() else { return Ok(()) };
        let mut in_object = frame.closer == b'}';
        if let Some(string) = &self.string {
            if !string.is_plain() {
                return Ok(());
            }
            let (id, stop) = (string.node, find_string_stop(bytes, self.at, STRING_STOPS));
            let node = tape.node(id);
            (self.at, node.end) = (stop, stop);
            if ends_string(bytes, stop, node.is_key()) {
                self.string = None;
                self.finish_value(tape, id, stop + 1);
            }
        }
        while self.string.is_none() {
            self.at = skip_layout(bytes, self.at);
            match (self.expect, byte_at(bytes, self.at)) {
                (Expect::Separator, b',') => {
                    self.note_comma(self.at, self.at + 1);
                    (self.at, self.expect) = (skip_layout(bytes, self.at + 1), Expect::Entry);
                }
                (Expect::Colon, b':') => {
                    (self.at, self.expect) = (skip_layout(bytes, self.at + 1), Expect::Value);
                }
                (Expect::Separator, bracket @ (b'}' | b']')) => {
                    let [.., outer, inner] = self.stack[..] else { break };
                    if bracket != inner.closer || inner.doubled || self.closing_comment.is_some() {
                        break;
                    }
                    self.finish_container(tape, self.at + 1);
                    in_object = outer.closer == b'}';
                    continue;
                }
                (Expect::Separator | Expect::Colon, _) => break,
                _ => {}
            }
            let (at, is_key) = (self.at, in_object && self.expect == Expect::Entry);
            let (kind, end) = match byte_at(bytes, at) {
                b'"' if !matches!(byte_at(bytes, at + 1), 0 | b'"') => {
                    (Kind::String, find_string_stop(bytes, at + 1, STRING_STOPS))
                }
                _ if is_key => break,
                bracket @ (b'{' | b'[') if self.stack.len() < self.max_depth => {
                    in_object = bracket == b'{';
                    let (kind, closer) =
                        if in_object { (Kind::Object, b'}') } else { (Kind::List, b']') };
                    self.open_container(tape, kind, closer);
                    (self.at, self.expect) = (at + 1, Expect::Entry);
                    continue;
                }
                _ => match plain_word(bytes, at) {
                    Some(word) => word,
                    None => break,
                },
            };
            let is_string = kind == Kind::String;
            let flags = if is_key { Node::KEY } else { 0 };
            let id = tape.nodes.len();
            let mut node = Node { kind, flags, start: at, end, next: 0 };
            if is_string && !ends_string(bytes, end, is_key) {
                self.string = Some(OpenString::new(id, tape.fixes.len(), b'"', at + 1));
                self.at = end;
            } else {
                (node.end, node.next) = (end + usize::from(is_string), id + 1);
                self.pass_value(is_key, node.end);
            }
            tape.nodes.push(node);
        }
        if self.at == bytes.len() && !source.complete { Err(Stop::More) } else { Ok(()) }
    }
}

#[inline(always)]
fn skip_layout(bytes: &[u8], at: usize) -> usize {
    if byte_at(bytes, at) > b' ' { at } else { layout_end(bytes, at) }
}

#[inline]
fn layout_end(bytes: &[u8], mut at: usize) -> usize {
    while matches!(byte_at(bytes, at), b' ' | b'\n') {
        at += 1;
    }
    at
}

/// Whether a quote stands at `at` that surely ends a plain string.
#[inline(always)]
fn ends_string(bytes: &[u8], at: usize, is_key: bool) -> bool {
    byte_at(bytes, at) == b'"'
        && (is_key || matches!(byte_at(bytes, skip_layout(bytes, at + 1)), b',' | b'}' | b']'))
}

/// The kind and the end of the number or literal at `at`, if it surely ends there.
fn plain_word(bytes: &[u8], at: usize) -> Option<(Kind, usize)> {
    let (kind, end) = match bytes[at..] {
        [b't', b'r', b'u', b'e', ..] => (Kind::True, at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => (Kind::False, at + 5),
        [b'n', b'u', b'l', b'l', ..] => (Kind::Null, at + 4),
        _ => (Kind::Number, json_number_end(bytes, at)?),
    };
    matches!(byte_at(bytes, end), b',' | b'}' | b']' | b'\n').then_some((kind, end))
}
