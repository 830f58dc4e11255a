//! Writes patches as JSON. They drive a stack machine, so no patch repeats a path.

use crate::align::Reading;
use crate::json::number::push_integer;
use crate::json::push_quoted;
use crate::problem::Step;
use crate::read::{Document, NodeId, push_mended};

/// Where a value goes in the innermost open container.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Root,
    Index(usize),
    /// A key as the model wrote it.
    Written(NodeId),
    /// A declared key, in quotes.
    Quoted(&'a str),
}

/// Patches, each preceded by a comma.
#[derive(Default)]
pub(super) struct Patches(pub String);

impl Patches {
    pub fn open(&mut self, document: Document, key: Key, empty: &str) {
        self.start(",[\"open\",", document, key);
        self.0.push_str(empty);
        self.0.push(']');
    }

    pub fn set(&mut self, document: Document, key: Key, written: &str, reading: &Reading) {
        self.start(",[\"set\",", document, key);
        self.0.push_str(reading.json.as_deref().unwrap_or(written));
        for (place, &date) in reading.dates.iter().enumerate() {
            self.0.push_str(if place == 0 { ",[[" } else { ",[" });
            for (depth, step) in reading.paths.resolve(date).iter().enumerate() {
                self.0.push_str(if depth == 0 { "" } else { "," });
                match step {
                    Step::Key(name) => push_quoted(&mut self.0, name),
                    Step::Index(index) => push_integer(&mut self.0, *index as usize),
                }
            }
            self.0.push(']');
        }
        self.0.push_str(if reading.dates.is_empty() { "]" } else { "]]" });
    }

    pub fn append(&mut self, raw: &str) {
        if !raw.is_empty() {
            self.0.push_str(",[\"append\",\"");
            push_mended(&mut self.0, raw, false);
            self.0.push_str("\"]");
        }
    }

    pub fn close(&mut self) {
        self.0.push_str(",[\"close\"]");
    }

    fn start(&mut self, lead: &str, document: Document, key: Key) {
        self.0.push_str(lead);
        match key {
            Key::Root => self.0.push_str("null"),
            Key::Index(index) => push_integer(&mut self.0, index),
            Key::Written(node) => document.write_scalar(node, &mut self.0),
            Key::Quoted(name) => self.0.push_str(name),
        }
        self.0.push(',');
    }
}
