//! Builds the owned tree from a tape, for schemas and for the rare values that must be compared.

use super::document::{Document, OwnedDocument};
use super::tape::{Kind, NodeId};
use crate::json::Json;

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
}
