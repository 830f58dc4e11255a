//! The forms that a value takes when its schema was rewritten for a provider.

use crate::read::{Document, Kind, NodeId};

/// A set of rewrites. Each is one more exact reading, beside the original form.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Undo(pub u8);

impl Undo {
    /// The root travels as `{"value": X}`.
    pub const ROOT_VALUE: u8 = 1;
    /// An absent key travels as `null`, or as `{"$omit": true}` where `null` is a value.
    pub const OPTIONAL_KEYS: u8 = 2;
    /// A map travels as `[{"key": K, "value": V}]`.
    pub const MAP_ENTRIES: u8 = 4;
    /// A tuple travels as `{"0": A, "1": B}`.
    pub const TUPLE_OBJECT: u8 = 8;
    /// A value of any type travels as `{"$json": "<its JSON text>"}`.
    pub const JSON_TEXT: u8 = 16;

    /// Whether it holds this rewrite.
    pub fn has(self, rewrite: u8) -> bool {
        self.0 & rewrite != 0
    }
}

pub(super) fn is_omit_marker(document: Document, node: NodeId) -> bool {
    document.sole_member(node, "$omit").is_some_and(|value| document.node(value).kind == Kind::True)
}

pub(super) fn json_text(document: Document, node: NodeId) -> Option<NodeId> {
    document.sole_member(node, "$json").filter(|&text| document.node(text).kind == Kind::String)
}

/// The key and the value of a map's entry.
pub fn entry(document: Document, node: NodeId) -> Option<(NodeId, NodeId)> {
    let key =
        document.member(node, "key").filter(|&key| document.node(key).kind == Kind::String)?;
    (document.children(node).count() == 2 && !document.node(key).is_open())
        .then_some((key, document.member(node, "value")?))
}

/// The values of an object whose keys are the places `0` to `n - 1`, in that order.
pub(super) fn places(document: Document, node: NodeId) -> Option<Vec<NodeId>> {
    let mut values = vec![0; document.children(node).count()];
    for key in document.children(node) {
        *values.get_mut(document.string(key).parse::<usize>().ok()?)? = key + 1;
    }
    (!values.contains(&0)).then_some(values)
}
