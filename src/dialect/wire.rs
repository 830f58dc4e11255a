//! A schema as it travels in an enforced dialect: what a grammar can hold, one type at a time.

use foldhash::HashSet;

use crate::json::Json;
use crate::schema::{ANYTHING, SchemaNodeId, Site, Types};

/// A wire's place in [`Lowered::wires`].
pub type WireId = usize;

/// The wire that allows nothing.
pub const NEVER: WireId = 0;
/// The wire of the whole schema.
pub const ROOT: WireId = 1;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum WireKind {
    #[default]
    Any,
    /// One type that is no container.
    Scalar,
    /// One of `fields`. With none, nothing is allowed.
    Union,
    /// As `Union`, where the value's position or key tells the reader which is meant.
    Placed,
    /// The declared `fields`, and other keys that hold `rest`.
    Object,
    /// Keys as in `fields`, which hold `rest`.
    Map,
    /// Exactly the `fields`, in order.
    Tuple,
    /// The `fields` in order, and then items that are `rest`.
    List,
}

/// Whether a key must be there, and if not, how its absence travels where every key is required.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    /// Optional, and `null` would be taken for a value.
    OmitMarked,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    pub wire: WireId,
    pub presence: Presence,
    /// The `required` that lists it.
    pub required_by: Option<Site>,
}

impl Field<'_> {
    pub fn unnamed(wire: WireId) -> Self {
        Self { key: "", wire, presence: Presence::Required, required_by: None }
    }
}

/// One schema of the rewrite.
#[derive(Default)]
pub struct Wire<'a> {
    pub kind: WireKind,
    /// The node that it stands for.
    pub node: SchemaNodeId,
    /// A scalar's type.
    pub scalar: Types,
    /// The only values that a scalar may take, if there are any.
    pub literals: Vec<&'a Json>,
    pub fields: Vec<Field<'a>>,
    pub rest: Option<WireId>,
    /// The keywords that go out as they are.
    pub kept: Vec<(&'static str, Json)>,
    pub description: String,
    /// The `anyOf` or `oneOf` that made this union, or else the first keyword of its schema.
    pub source: Option<Site>,
    /// Whether that was a `oneOf`.
    pub is_exclusive: bool,
    /// The reference that led here.
    pub reference: &'a str,
    /// A `$ref` that led here again, so that it is written once, in `$defs`.
    pub reused_by: Option<Site>,
}

impl<'a> Wire<'a> {
    pub fn new(kind: WireKind) -> Self {
        Wire { kind, node: ANYTHING, ..Wire::default() }
    }

    pub fn never() -> Self {
        Wire::new(WireKind::Union)
    }

    pub fn is_union(&self) -> bool {
        matches!(self.kind, WireKind::Union | WireKind::Placed)
    }

    pub fn is_never(&self) -> bool {
        self.is_union() && self.fields.is_empty()
    }

    pub fn is_null(&self) -> bool {
        self.scalar == Types::NULL
    }

    pub fn is_shared(&self) -> bool {
        self.reused_by.is_some()
    }
}

/// A graph in the terms of one dialect.
pub struct Lowered<'a> {
    pub wires: Vec<Wire<'a>>,
    /// The keywords that no wire enforces.
    pub unenforced: HashSet<Site>,
}
