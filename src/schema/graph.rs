//! The normalised form of a schema: no `$ref`, no `allOf`, and nothing beside a union.

use super::keyword::KeywordInfo;
use super::site::Site;
use super::types::Types;
use crate::json::Json;

/// A node's place in its graph.
pub type SchemaNodeId = usize;

/// The node of which nothing at all is said.
pub const ANYTHING: SchemaNodeId = 0;
/// The node that no value fits.
pub const NOTHING: SchemaNodeId = 1;

/// A schema, read.
pub struct Graph<'a> {
    /// The schema as it was written.
    pub source: &'a Json,
    /// The way to the node of the whole value.
    pub root: Edge<'a>,
    /// Every node, by its id.
    pub nodes: Vec<SchemaNode<'a>>,
    /// Whether any reference is dynamic or names another document, even one that is never used.
    pub has_foreign_reference: bool,
    /// Whether it admits a `null` on the word of OpenAPI's `nullable`, which validators differ on.
    pub uses_nullable: bool,
}

/// A use of a node.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    /// The node.
    pub node: SchemaNodeId,
    /// The value of the last `$ref` on the way, or the schema itself for the root.
    pub via: Option<&'a Json>,
    /// The schema that is written for it here. Of several that must all hold, the first.
    pub written: Option<&'a Json>,
}

/// All that bears on one value.
pub struct SchemaNode<'a> {
    /// What the value may be.
    pub admits: Admits<'a>,
    /// The nearest description, or else title.
    pub description: Option<&'a str>,
    /// The nearest `default`.
    pub default: Option<Constraint<'a>>,
    /// Why it admits more than its schema in ways that it does not list.
    pub widened: Option<Widening>,
}

/// Why a node is not exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Widening {
    /// A part was left unread, as it is too deep or multiplies too far.
    TooLarge,
    /// This `$ref` could not be followed.
    Unresolved(Site),
}

/// The kinds of node.
pub enum Admits<'a> {
    /// Every value. A `oneOf` that was dropped for having such a branch is kept, to be reported.
    Anything(Option<Site>),
    /// No value.
    Nothing,
    /// A value of one of several nodes.
    Union(Union<'a>),
    /// A value of some types.
    Typed(Box<Typed<'a>>),
}

/// An `anyOf` or `oneOf`. Each branch has taken in the rules that stood beside it.
pub struct Union<'a> {
    /// The branches, which may be unions themselves.
    pub branches: Vec<Edge<'a>>,
    /// Whether a value may fit only one.
    pub is_exclusive: bool,
    /// The keyword.
    pub site: Site,
}

/// A node that is no union.
pub struct Typed<'a> {
    /// The types that it may have.
    pub types: Types,
    /// The only values that it may take, from the shortest `enum` or `const`, with that keyword.
    pub literals: Option<(Vec<&'a Json>, Constraint<'a>)>,
    /// Other lists of values, which leave out one of those.
    pub narrower_literals: Vec<Site>,
    /// Its keys, if it may be an object.
    pub object: Option<ObjectNode<'a>>,
    /// Its items, if it may be a list.
    pub list: Option<ListNode<'a>>,
    /// The rules that do not shape it, in the order of the text.
    pub constraints: Vec<Constraint<'a>>,
    /// Whether the validator wants a string here as a `Date`.
    pub is_date: bool,
    /// Whether the validator would force a value of another type into these.
    pub is_coerced: bool,
    /// Its first keyword.
    pub site: Option<Site>,
}

/// A keyword with its value, as it was written.
#[derive(Clone, Copy)]
pub struct Constraint<'a> {
    /// The keyword.
    pub info: &'static KeywordInfo,
    /// Its value.
    pub value: &'a Json,
    /// The schema that holds it.
    pub owner: &'a Json,
}

impl Constraint<'_> {
    /// Where it stands.
    pub fn site(&self) -> Site {
        Site::of(self.value)
    }
}

/// What an object holds.
pub struct ObjectNode<'a> {
    /// The keys that `properties` names, then those that only `required` does.
    pub keys: Vec<NamedKey<'a>>,
    /// Whether it has `properties`, even none.
    pub lists_keys: bool,
    /// What is said of any other key.
    pub others: UndeclaredKeys<'a>,
    /// The strings that may be keys.
    pub names: Edge<'a>,
    /// Whether it requires every key that `names` allows, as a record over an enum does.
    pub is_exhaustive: bool,
    /// A conditional keyword that may name a key which `keys` lacks.
    pub conditional_key: Option<Site>,
}

/// A key that the schema names.
pub struct NamedKey<'a> {
    /// The key.
    pub name: &'a str,
    /// Its value.
    pub value: Edge<'a>,
    /// The keyword that first names it.
    pub named_by: Site,
    /// The `required` that lists it, if one does.
    pub required_by: Option<Site>,
    /// Whether leaving it out gives a default.
    pub has_default: bool,
}

/// What a schema says of the keys that it does not name. Patterns are never run here.
pub struct UndeclaredKeys<'a> {
    /// What the value of every such key fits.
    pub value: Edge<'a>,
    /// Where there are patterns, each schema that such a value may be held to.
    pub by_pattern: Option<Vec<Edge<'a>>>,
    /// A `patternProperties` under which a value's schema depends on its key.
    pub depends_on_key: Option<Site>,
    /// The last keyword that gives their values a schema.
    pub described_by: Option<Site>,
    /// Whether `additionalProperties` covers the keys that match no pattern.
    pub are_all_described: bool,
    /// Whether any keyword foresees them.
    pub are_foreseen: bool,
}

/// What a list holds.
pub struct ListNode<'a> {
    /// A tuple's places.
    pub prefix: Vec<Edge<'a>>,
    /// The keyword that gives the most places.
    pub prefix_site: Option<Site>,
    /// All other items.
    pub rest: Edge<'a>,
    /// The fewest items.
    pub min: usize,
    /// The most items.
    pub max: usize,
    /// Whether the schema asks for a list, rather than merely failing to forbid one.
    pub is_stated: bool,
}
