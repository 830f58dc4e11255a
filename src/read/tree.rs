//! Builds the owned tree from a tape, for schemas and for the rare values that must be compared.

use super::document::{Document, OwnedDocument};
use super::tape::{Kind, NodeId};
use crate::json::{Json, Seen, hash};

/// Deeper than any real schema, and shallow enough for the code that walks one.
const MAX_SCHEMA_DEPTH: usize = 1024;

impl Json {
    /// Reads valid JSON.
    pub fn parse(text: &str) -> Option<Json> {
        let document = OwnedDocument::read_with(text.to_owned(), MAX_SCHEMA_DEPTH, false).ok()?;
        let document = document.view();
        (!document.node(0).is_mended()).then(|| document.to_json(0))
    }
}

impl Document<'_> {
    /// A finished value as a tree.
    pub fn to_json(&self, id: NodeId) -> Json {
        match self.node(id).kind {
            Kind::Null | Kind::Hole => Json::Null,
            Kind::True => Json::Bool(true),
            Kind::False => Json::Bool(false),
            Kind::Number => Json::Number(self.number(id).into_owned()),
            Kind::String | Kind::Word => Json::String(self.string(id).into_owned()),
            Kind::List => Json::List(self.children(id).map(|item| self.to_json(item)).collect()),
            Kind::Object => {
                let member = |key| (self.string(key).into_owned(), self.to_json(key + 1));
                Json::Object(self.children(id).map(member).collect())
            }
        }
    }

    /// A hash of a finished value that ignores layout and the order of keys. It is added to `all`,
    /// as are those of its parts.
    pub fn fingerprint(&self, id: NodeId, all: &mut Seen) -> u64 {
        let (kind, children) = (self.node(id).kind, self.children(id));
        let print = match kind {
            Kind::Object => children.fold(0, |sum: u64, key| {
                let value = self.fingerprint(key + 1, all);
                // A member is a part too, with the hash of an object that has no other.
                let member = hash(value as usize, self.string(key).as_bytes());
                all.insert(member);
                sum.wrapping_add(member)
            }),
            Kind::List => children.fold(1, |print, item| {
                hash(print as usize, &self.fingerprint(item, all).to_le_bytes())
            }),
            Kind::String => hash(0, self.string(id).as_bytes()),
            _ => hash(kind as usize, self.raw(id).as_bytes()),
        };
        all.insert(print);
        print
    }
}
