//! Reads a JSON Schema, once, into a [`Graph`]. Drafts, `$ref`, `allOf`, unions and `nullable`
//! are known here alone: shapes and dialects are views of the graph.
//!
//! A node may admit more than its schema, never less. Where it cannot be exact, it says why.

mod build;
mod form;
mod graph;
mod intern;
mod keyword;
mod list;
mod object;
mod private;
mod rules;
mod scope;
mod shown;
mod site;
mod types;
mod typescript;

pub use form::{ENTRY_KEYS, Form, Forms, JSON_KEY, OMIT_KEY, ROOT_KEY};
pub use graph::{
    ANYTHING, Admits, Constraint, Edge, Graph, ListNode, NOTHING, NamedKey, ObjectNode, SchemaNode,
    SchemaNodeId, Typed, UndeclaredKeys, Union, Widening,
};
pub use keyword::{Holds, Keyword, KeywordInfo, count};
pub use private::without_private_keywords;
pub use scope::Scope;
pub use shown::{add_note, is_safe_integer_bound, restates_format, shown_value};
pub use site::{Site, locate};
pub use types::Types;
pub use typescript::{ROOT_TYPE, typescript};
