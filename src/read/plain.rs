//! A short loop for what most replies are made of: commas, colons, plain strings and numbers.
//!
//! It takes only tokens that need no fix and no look ahead, and leaves the reader as the full rules
//! would. Those rules cost several times as much per token.

use super::halt::Stop;
use super::open_string::OpenString;
use super::reader::{Expect, Reader};
use super::source::{Source, byte_at, find_string_stop};
use super::tape::{Kind, Node, Tape};
use crate::json::number::json_number_end;

impl Reader {
    /// Reads on inside a container, up to the first token that is not plain.
    pub(super) fn read_plain(&mut self, source: Source, tape: &mut Tape) -> Result<(), Stop> {
        let bytes = source.text.as_bytes();
        let Some(frame) = self.stack.last() else { return Ok(()) };
        let in_object = frame.closer == b'}';
        loop {
            if let Some(string) = &self.string {
                if !string.is_plain() {
                    return Ok(());
                }
                let (id, stop) = (string.node, find_string_stop(bytes, self.at, [b'"'; 2]));
                let node = tape.node(id);
                (self.at, node.end) = (stop, stop);
                let may_end =
                    node.is_key() || matches!(byte_at(bytes, stop + 1), b',' | b'}' | b']');
                if byte_at(bytes, stop) != b'"' || !may_end {
                    break;
                }
                self.string = None;
                self.finish_value(tape, id, stop + 1);
            }
            let at = self.at;
            let is_key = in_object && self.expect == Expect::Entry;
            match (self.expect, byte_at(bytes, at)) {
                (Expect::Separator, b',') => {
                    self.note_comma(at, at + 1);
                    self.expect = Expect::Entry;
                }
                (Expect::Colon, b':') => self.expect = Expect::Value,
                (_, b' ' | b'\n') => {}
                (Expect::Separator | Expect::Colon, _) => break,
                (_, b'"') if !matches!(byte_at(bytes, at + 1), 0 | b'"') => {
                    let node = tape.open(Kind::String, at);
                    tape.node(node).flags = if is_key { Node::KEY } else { 0 };
                    self.string = Some(OpenString::new(node, tape.fixes.len(), b'"', at + 1));
                }
                (_, b'0'..=b'9' | b'-') if !is_key => {
                    let end = json_number_end(bytes, at).unwrap_or(at);
                    if !matches!(byte_at(bytes, end), b',' | b'}' | b']' | b'\n') {
                        break;
                    }
                    let node = tape.open(Kind::Number, at);
                    self.finish_value(tape, node, end);
                    continue;
                }
                _ => break,
            }
            self.at = at + 1;
        }
        if self.at == bytes.len() && !source.complete { Err(Stop::More) } else { Ok(()) }
    }
}
