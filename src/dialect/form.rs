//! A schema reduced to what a grammar can enforce: a graph with no `allOf`, `$ref` or type list.

use super::keyword::NULL;
use super::pointer::Marks;
use super::text::Text;
use crate::json::Json;

/// A form's place in the graph.
pub type Id = usize;

/// The form that allows nothing.
pub const NEVER: Id = 0;
/// The form of the whole schema.
pub const ROOT: Id = 1;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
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
    /// Keys of the form in `fields`, which hold `rest`.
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
    pub form: Id,
    pub presence: Presence,
    /// The address of the `required` that lists it.
    pub required_by: usize,
}

impl Field<'_> {
    pub fn unnamed(form: Id) -> Self {
        Self { key: "", form, presence: Presence::Required, required_by: 0 }
    }
}

#[derive(Default)]
pub struct Form<'a> {
    pub kind: Kind,
    /// A scalar's type, as a bit.
    pub scalar: u8,
    /// The only values that a scalar may take, if there are any.
    pub literals: Vec<&'a Json>,
    pub fields: Vec<Field<'a>>,
    pub rest: Option<Id>,
    /// The keywords that go out as they are, as JSON members, each followed by a comma.
    pub kept: Text,
    pub description: Text,
    /// The `anyOf` or `oneOf` that made this union, or else the first keyword of its schema.
    pub source: Option<&'a Json>,
    /// Whether that was a `oneOf`.
    pub exclusive: bool,
    /// The reference that led here.
    pub reference: &'a str,
    /// Whether several places use it, so that it is written once, in `$defs`.
    pub shared: bool,
    /// The address of a `$ref` that led here again.
    pub reused_by: usize,
}

impl Form<'_> {
    pub fn is_union(&self) -> bool {
        matches!(self.kind, Kind::Union | Kind::Placed)
    }

    pub fn is_never(&self) -> bool {
        self.is_union() && self.fields.is_empty()
    }

    pub fn is_null(&self) -> bool {
        self.scalar == NULL
    }
}

pub struct Graph<'a> {
    pub forms: Vec<Form<'a>>,
    /// The values of the keywords that no form enforces.
    pub unenforced: Marks,
}
