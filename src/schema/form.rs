//! The record of how a rewrite changed the form of a value, for alignment to undo.

use foldhash::HashSet;

use super::graph::SchemaNodeId;

/// The key that holds a root which is no object: `{"value": X}`.
pub const ROOT_KEY: &str = "value";
/// The key of the mark that stands for an absent key: `{"$omit": true}`.
pub const OMIT_KEY: &str = "$omit";
/// The key of [`Form::JsonText`].
pub const JSON_KEY: &str = "$json";
/// The keys of an entry of [`Form::MapEntries`].
pub const ENTRY_KEYS: [&str; 2] = ["key", "value"];

/// A form in which a node travels where a dialect lacks its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// An object with every key required. An absent one is `null`, or a mark where that is a value.
    EveryKey,
    /// A map as `[{"key": K, "value": V}]`.
    MapEntries,
    /// A tuple as `{"0": A, "1": B}`.
    TupleObject,
    /// A value of any type as `{"$json": "<its JSON text>"}`.
    JsonText,
}

/// The forms that one rewrite gave the nodes of a graph.
#[derive(Debug, Default)]
pub struct Forms {
    /// Whether the whole value travels under [`ROOT_KEY`].
    pub wraps_root: bool,
    /// A node has two forms only if it may be both an object and a list.
    pub nodes: HashSet<(SchemaNodeId, Form)>,
}

impl Forms {
    /// The forms of a rewrite that changes nothing below the root.
    pub fn of_root(wraps_root: bool) -> Self {
        Forms { wraps_root, nodes: HashSet::default() }
    }

    /// Whether the node was given this form.
    pub fn has(&self, node: SchemaNodeId, form: Form) -> bool {
        self.nodes.contains(&(node, form))
    }

    /// Whether answers keep their form.
    pub fn is_empty(&self) -> bool {
        !self.wraps_root && self.nodes.is_empty()
    }
}
