//! Writes patches. They drive a stack machine, so no patch repeats a path.
//!
//! A chunk is often a few characters, and decoding and parsing JSON for each would cost more than
//! all the reading. So a patch is five numbers, and its key and value are, where they can be,
//! slices of the text that the shim has pushed.

use crate::align::Reading;
use crate::issue::PathStep;
use crate::json::Json;
use crate::offsets::OffsetCursor;
use crate::read::{Document, Kind, NodeId};

/// Where a value goes in the innermost open container.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Root,
    Index(usize),
    /// An undeclared key, as the model wrote it.
    Written(NodeId),
    /// A declared key, however it was spelt, by its property's number.
    Declared(usize),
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

/// A key or a value: a slice of the text, as two UTF-16 offsets, or a tag below zero and a number.
type Operand = [i32; 2];

/// The number itself.
const INTEGER: i32 = -1;
/// `null`, `false` or `true`, in that order.
const LITERAL: i32 = -2;
/// The next of the extras.
const EXTRA: i32 = -3;
/// One of the schema's names. The shim keeps each, since a new string would be hashed anew.
const NAME: i32 = -4;

/// Also the key of the root, and what stands for no operand.
const NULL: Operand = [LITERAL, 0];

/// The patches of one chunk.
#[derive(Default)]
pub struct Patches {
    /// Each patch's [`Action`], key and value.
    pub cells: Vec<[i32; 5]>,
    /// JSON values, each followed by a comma, for the operands that are no slices.
    pub extras: String,
    offsets: OffsetCursor,
}

impl Patches {
    /// Starts on the patches of a chunk, whose first byte is at `start` in the text.
    pub(super) fn begin(&mut self, start: usize, chunk: &str) {
        self.offsets.extend(start, chunk);
        self.clear();
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.extras.clear();
    }

    /// Drops the first patches, and their extras.
    pub(super) fn drop_first(&mut self, (cells, extras): (usize, usize)) {
        self.cells.drain(..cells);
        self.extras.drain(..extras);
    }

    pub(super) fn length(&self) -> (usize, usize) {
        (self.cells.len(), self.extras.len())
    }

    pub(super) fn open(&mut self, action: Action, document: Document, key: Key) {
        let key = self.key(document, key);
        self.push(action, key, NULL);
    }

    pub(super) fn close(&mut self) {
        self.push(Action::Close, NULL, NULL);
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
        let (action, value) = match found.kind {
            Kind::String => (Action::Set, self.string(document, node, 0)),
            Kind::Null => (Action::Set, NULL),
            Kind::False => (Action::Set, [LITERAL, 1]),
            Kind::True => (Action::Set, [LITERAL, 2]),
            _ => match document.raw(node).parse() {
                // `-0` is no integer to JavaScript.
                Ok(integer @ 1..) => (Action::Set, [INTEGER, integer]),
                _ => (Action::SetJson, self.slice(document, found.start, found.end)),
            },
        };
        self.push(action, key, value);
    }

    /// Grows the open string by its content after the first `sent` bytes.
    pub(super) fn append(&mut self, document: Document, node: NodeId, sent: usize) {
        let text = self.string(document, node, sent);
        self.push(Action::Append, NULL, text);
    }

    fn set_reading(&mut self, key: Operand, json: &str, reading: &Reading) {
        self.extras.push('[');
        self.extras.push_str(json);
        for &date in &reading.dates {
            let steps = reading.paths.resolve(date).into_iter().map(|step| match step {
                PathStep::Key(name) => Json::String(name),
                PathStep::Index(index) => Json::Number(index.to_string()),
            });
            self.extras += &format!(",{}", Json::List(steps.collect()));
        }
        self.extras.push(']');
        let value = self.end_extra();
        self.push(Action::SetWithDates, key, value);
    }

    #[inline(always)]
    fn key(&mut self, document: Document, key: Key) -> Operand {
        match key {
            Key::Root => NULL,
            Key::Index(index) => [INTEGER, index as i32],
            Key::Written(node) => self.string(document, node, 0),
            Key::Declared(number) => [NAME, number as i32],
        }
    }

    fn string(&mut self, document: Document, node: NodeId, skip: usize) -> Operand {
        let (start, end) = document.content_span(node);
        let found = document.node(node);
        if !found.has_escapes() {
            return self.slice(document, start + skip, end);
        }
        document.write_string(node, skip, &mut self.extras);
        self.end_extra()
    }

    #[inline(always)]
    fn slice(&mut self, document: Document, start: usize, end: usize) -> Operand {
        [self.offsets.of(document.text, start) as i32, self.offsets.of(document.text, end) as i32]
    }

    fn end_extra(&mut self) -> Operand {
        self.extras.push(',');
        [EXTRA, 0]
    }

    fn push(&mut self, action: Action, key: Operand, value: Operand) {
        self.cells.push([action as i32, key[0], key[1], value[0], value[1]]);
    }
}
