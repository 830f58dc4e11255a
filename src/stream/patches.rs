//! Writes patches. They drive a stack machine, so no patch repeats a path.
//!
//! A chunk is often a few characters, and decoding and parsing JSON for each would cost more than
//! all the reading. So a patch is five numbers, and its key and value are, where they can be,
//! slices of the text that the shim has pushed.

use crate::align::Reading;
use crate::json::number::push_integer;
use crate::json::push_quoted;
use crate::problem::Step;
use crate::read::{Document, Kind, NodeId, push_mended};
use crate::text::Text;

/// Where a value goes in the innermost open container.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Root,
    Index(usize),
    /// A key as the model wrote it.
    Written(NodeId),
    /// A declared key that the model spelt otherwise.
    Declared(&'a str),
}

/// What a patch does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Finishes the innermost open value.
    Close,
    /// Grows the open string.
    Append,
    /// Opens an object.
    OpenObject,
    /// Opens a list.
    OpenList,
    /// Opens a string.
    OpenString,
    /// Sets a value that is the operand itself.
    Set,
    /// Sets the value that the operand, a slice, is the JSON of.
    SetJson,
    /// Sets a value. The operand is a list of it and the paths of its dates.
    SetWithDates,
}

/// A key or a value: an index `[-1, n]`, the root `[-2, 0]`, the next of the extras `[-3, 0]`, or
/// a slice of the text, as two distances from its end.
type Operand = [i32; 2];

const NONE: Operand = [-2, 0];
const EXTRA: Operand = [-3, 0];

/// The patches of one chunk.
#[derive(Default)]
pub struct Patches {
    /// Each patch's [`Action`], key and value.
    pub cells: Vec<[i32; 5]>,
    /// JSON values, each followed by a comma, for the operands that are no slices.
    pub extras: String,
    /// The first byte that a slice may hold. From there on, bytes are UTF-16 units.
    window_start: usize,
    text_end: usize,
}

impl Patches {
    /// Starts on the patches of the text's latest chunk.
    pub(super) fn begin(&mut self, text: &[u8]) {
        let mut ascii_start = text.len();
        while ascii_start > self.text_end && text[ascii_start - 1] < 0x80 {
            ascii_start -= 1;
        }
        if ascii_start > self.text_end {
            self.window_start = ascii_start;
        }
        self.text_end = text.len();
        self.clear();
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.extras.clear();
    }

    /// Drops the first patches, and their extras.
    pub(super) fn drop_first(&mut self, (cells, extras): (usize, usize)) {
        self.cells = self.cells[cells..].to_vec();
        self.extras = self.extras.after(extras).to_owned();
    }

    pub(super) fn length(&self) -> (usize, usize) {
        (self.cells.len(), self.extras.len())
    }

    pub(super) fn open(&mut self, action: Action, document: Document, key: Key) {
        let key = self.key(document, key);
        self.push(action, key, NONE);
    }

    pub(super) fn close(&mut self) {
        self.push(Action::Close, NONE, NONE);
    }

    /// Sets a value that was not changed, or one that was as `reading` has it.
    pub(super) fn set(
        &mut self,
        document: Document,
        key: Key,
        node: NodeId,
        reading: Option<&Reading>,
    ) {
        let key = self.key(document, key);
        let reading = reading.filter(|reading| reading.json.is_some() || !reading.dates.is_empty());
        if let Some(reading) = reading {
            let json = reading.json.as_deref().unwrap_or(document.raw(node));
            return self.set_reading(key, json, reading);
        }
        let found = document.node(node);
        let (action, value) = match self.slice(found.start, found.end) {
            _ if found.kind == Kind::String => (Action::Set, self.string(document, node, 0)),
            Some(slice) => (Action::SetJson, slice),
            None => {
                document.write_scalar(node, &mut self.extras);
                (Action::Set, self.end_extra())
            }
        };
        self.push(action, key, value);
    }

    /// Grows the open string by its content after the first `sent` bytes.
    pub(super) fn append(&mut self, document: Document, node: NodeId, sent: usize) {
        let text = self.string(document, node, sent);
        self.push(Action::Append, NONE, text);
    }

    fn set_reading(&mut self, key: Operand, json: &str, reading: &Reading) {
        self.extras.push('[');
        self.extras.push_str(json);
        for &date in &reading.dates {
            self.extras.push_str(",[");
            for (depth, step) in reading.paths.resolve(date).iter().enumerate() {
                self.extras.push_str(if depth == 0 { "" } else { "," });
                match step {
                    Step::Key(name) => push_quoted(&mut self.extras, name),
                    Step::Index(index) => push_integer(&mut self.extras, *index as usize),
                }
            }
            self.extras.push(']');
        }
        self.extras.push(']');
        let value = self.end_extra();
        self.push(Action::SetWithDates, key, value);
    }

    fn key(&mut self, document: Document, key: Key) -> Operand {
        match key {
            Key::Root => NONE,
            Key::Index(index) => [-1, index as i32],
            Key::Written(node) => self.string(document, node, 0),
            Key::Declared(name) => {
                push_quoted(&mut self.extras, name);
                self.end_extra()
            }
        }
    }

    fn string(&mut self, document: Document, node: NodeId, skip: usize) -> Operand {
        let (start, end) = document.content_span(node);
        let found = document.node(node);
        if !found.has_escapes()
            && let Some(slice) = self.slice(start + skip, end)
        {
            return slice;
        }
        self.extras.push('"');
        push_mended(&mut self.extras, document.text.between(start + skip, end), found.is_key());
        self.extras.push('"');
        self.end_extra()
    }

    #[inline(always)]
    fn slice(&self, start: usize, end: usize) -> Option<Operand> {
        let distances = [(self.text_end - start) as i32, (self.text_end - end) as i32];
        if start >= self.window_start { Some(distances) } else { None }
    }

    fn end_extra(&mut self) -> Operand {
        self.extras.push(',');
        EXTRA
    }

    fn push(&mut self, action: Action, key: Operand, value: Operand) {
        self.cells.push([action as i32, key[0], key[1], value[0], value[1]]);
    }
}
