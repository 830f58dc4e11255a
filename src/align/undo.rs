//! Recognises the forms that a dialect gave a value. Each is one more exact reading, beside the
//! original form.

use crate::read::{Document, Kind, NodeId};
use crate::schema::{ENTRY_KEYS, JSON_KEY, OMIT_KEY};

/// Whether an object with this key may stand for something else.
pub fn is_marker_key(key: &str) -> bool {
    key == OMIT_KEY || key == JSON_KEY
}

pub(super) fn is_omit_marker(document: Document, node: NodeId) -> bool {
    document
        .sole_member(node, OMIT_KEY)
        .is_some_and(|value| document.node(value).kind == Kind::True)
}

pub(super) fn json_text(document: Document, node: NodeId) -> Option<NodeId> {
    document.sole_member(node, JSON_KEY).filter(|&text| document.node(text).kind == Kind::String)
}

/// The key and the value of a map's entry.
pub fn entry(document: Document, node: NodeId) -> Option<(NodeId, NodeId)> {
    let key = document
        .member(node, ENTRY_KEYS[0])
        .filter(|&key| document.node(key).kind == Kind::String)?;
    (document.children(node).count() == 2 && !document.node(key).is_open())
        .then_some((key, document.member(node, ENTRY_KEYS[1])?))
}

/// The values of an object whose keys are the places `0` to `n - 1`, in that order.
pub(super) fn places(document: Document, node: NodeId) -> Option<Vec<NodeId>> {
    let mut values = vec![0; document.children(node).count()];
    for key in document.children(node) {
        *values.get_mut(document.string(key).parse::<usize>().ok()?)? = key + 1;
    }
    (!values.contains(&0)).then_some(values)
}
