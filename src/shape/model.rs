//! The tables of one value, list, object and key.

use super::branches::Branches;
use super::fold::fold_key;
use crate::json::number::{Decimal, is_unsafe_integer};
use crate::json::{Index, quoted};
use crate::schema::NamedKey;

/// A shape's place in its schema.
pub type ShapeId = usize;

/// The shape of every value.
pub const ANY: ShapeId = 0;
/// The shape of no value.
pub const NEVER: ShapeId = 1;

/// The bits of a set of scalar types.
pub struct Accepts;

#[allow(missing_docs)]
impl Accepts {
    pub const NULL: u16 = 1;
    pub const TRUE: u16 = 2;
    pub const FALSE: u16 = 4;
    pub const INTEGER: u16 = 8;
    pub const FRACTION: u16 = 16;
    pub const STRING: u16 = 32;
    /// A string that becomes a `Date`.
    pub const DATE: u16 = 64;
    /// A string of digits, which the validator reads as a big integer.
    pub const DIGITS: u16 = 128;
    pub const BOOLEAN: u16 = Accepts::TRUE | Accepts::FALSE;
    pub const NUMBER: u16 = Accepts::INTEGER | Accepts::FRACTION;
    pub const ALL: u16 = Accepts::NULL | Accepts::BOOLEAN | Accepts::NUMBER | Accepts::STRING;
}

/// What a schema's rules say of a string, from the most that they can say to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strings {
    /// It has a format, such as `date`, that no single word and no empty string has.
    Formatted,
    /// It is not empty.
    NotEmpty,
    /// Nothing.
    #[default]
    Any,
}

/// The values that may stand in one place: the branches of a union, sorted by type.
#[derive(Default)]
pub struct Shape {
    /// The scalar types that are accepted whatever their value.
    pub scalars: u16,
    /// What is known of the strings that `scalars` admits.
    pub strings: Strings,
    /// The numbers that are accepted by `enum` or `const`.
    pub numbers: Vec<Decimal>,
    /// The strings that are accepted by `enum` or `const`.
    pub words: Index,
    /// The same without letter case, each with its place in `words`.
    pub folded_words: Index,
    /// The branches that are lists.
    pub lists: Vec<ListShape>,
    /// The branches that are objects.
    pub objects: Vec<ObjectShape>,
    /// What they have between them, if they are several.
    pub branches: Branches,
    /// What the schema says of it in words, if that is short.
    pub description: String,
    /// Whether the validator would force a value of another type into this one.
    pub coerced: bool,
    /// Whether it accepts every value.
    pub is_any: bool,
    /// Whether it accepts every value, and travels as [`crate::schema::Form::JsonText`].
    pub as_json_text: bool,
}

impl Shape {
    pub(super) fn any() -> Shape {
        let (prefix, max) = (Vec::new(), usize::MAX);
        let list = ListShape { prefix, rest: ANY, min: 0, max, is_stated: true, as_object: false };
        Shape {
            scalars: Accepts::ALL,
            lists: vec![list],
            objects: vec![ObjectShape::new(Vec::new(), OtherKeys::Allowed(ANY))],
            is_any: true,
            ..Shape::default()
        }
    }

    /// Whether a list may stand for one of its objects.
    pub fn takes_entries(&self) -> bool {
        self.objects.iter().any(|object| object.as_entries)
    }

    /// Whether it accepts any of these scalar types, whatever the value.
    #[inline(always)]
    pub fn has(&self, types: u16) -> bool {
        self.scalars & types != 0
    }

    /// Whether it accepts this JSON number.
    #[inline]
    pub fn has_number(&self, number: &str) -> bool {
        if self.has(Accepts::FRACTION) {
            return true;
        }
        let is_plain = !number.bytes().any(|b| b == b'.' || b | 0x20 == b'e');
        !self.needs_digits(number)
            && (self.has(Accepts::INTEGER) && is_plain || self.has_decimal(&Decimal::new(number)))
    }

    /// Whether this JSON number is a big integer that reaches the validator exactly only as text.
    #[inline]
    pub fn needs_digits(&self, number: &str) -> bool {
        self.has(Accepts::DIGITS) && is_unsafe_integer(number)
    }

    /// Whether `text`, which is empty or the word `null`, is surely no value of this shape.
    pub fn rules_out(&self, text: &str) -> bool {
        let loosest = if text.is_empty() { Strings::NotEmpty } else { Strings::Formatted };
        (!self.has(Accepts::STRING) || self.strings <= loosest)
            && !self.folded_words.contains(&text.to_ascii_lowercase())
    }

    fn has_decimal(&self, number: &Decimal) -> bool {
        self.has(Accepts::INTEGER) && number.is_integer() || self.numbers.contains(number)
    }

    /// Whether it lists strings or numbers by value, as the tag of a union does.
    pub fn has_literals(&self) -> bool {
        !self.words.entries().is_empty() || !self.numbers.is_empty()
    }
}

/// A list or a tuple.
pub struct ListShape {
    /// The shapes of a tuple's places.
    pub prefix: Vec<ShapeId>,
    /// The shape of all other items.
    pub rest: ShapeId,
    /// The fewest items.
    pub min: usize,
    /// The most items.
    pub max: usize,
    /// Whether the schema asks for a list, rather than merely failing to forbid one.
    pub is_stated: bool,
    /// Whether it travels as [`crate::schema::Form::TupleObject`].
    pub as_object: bool,
}

impl ListShape {
    /// The shape of the item at `index`.
    #[inline(always)]
    pub fn item(&self, index: usize) -> ShapeId {
        self.prefix.get(index).copied().unwrap_or(self.rest)
    }
}

/// An object or a map.
pub struct ObjectShape {
    /// The declared keys, in the schema's order.
    pub properties: Box<[Property]>,
    /// Their names, each with its place in `properties`.
    pub names: Index,
    /// The same without case and separators.
    pub folded_names: Index,
    /// How many of them are required.
    pub required: usize,
    /// What the schema says of other keys.
    pub other_keys: OtherKeys,
    /// Whether it travels as [`crate::schema::Form::MapEntries`].
    pub as_entries: bool,
}

impl ObjectShape {
    pub(super) fn new(properties: Vec<Property>, other_keys: OtherKeys) -> Self {
        ObjectShape {
            names: properties.iter().map(|property| property.name.clone()).collect(),
            folded_names: properties.iter().map(|property| fold_key(&property.name)).collect(),
            required: properties.iter().filter(|property| property.required).count(),
            properties: properties.into(),
            other_keys,
            as_entries: false,
        }
    }

    /// The place of the property with exactly this name. `guess` is tried first, since models
    /// mostly keep the schema's order.
    #[inline]
    pub fn find(&self, name: &str, guess: usize) -> Option<usize> {
        match self.properties.get(guess) {
            Some(property) if property.name == name => Some(guess),
            _ => self.names.find(name).first().map(|entry| entry.1),
        }
    }

    /// The shape of the value of exactly this key.
    pub fn value_of(&self, key: &str) -> ShapeId {
        self.find(key, 0).map_or(self.other_values(), |place| self.properties[place].shape)
    }

    /// The shape of a value whose key is not declared.
    pub fn other_values(&self) -> ShapeId {
        match self.other_keys {
            OtherKeys::Forbidden => NEVER,
            OtherKeys::Unstated => ANY,
            OtherKeys::Allowed(shape) => shape,
        }
    }
}

/// What a schema says of keys that it does not declare.
#[derive(Clone, Copy, PartialEq)]
pub enum OtherKeys {
    /// They are refused.
    Forbidden,
    /// Nothing: the validator may keep them or strip them.
    Unstated,
    /// They are meant to be there, with values of this shape.
    Allowed(ShapeId),
}

/// A declared key.
pub struct Property {
    /// Its name.
    pub name: String,
    /// The place of its name in [`super::Schema::names`].
    pub number: usize,
    /// The name in quotes, as JSON writes it.
    pub quoted: String,
    pub(super) head: (u128, u128),
    /// The shape of its value.
    pub shape: ShapeId,
    /// Whether it must be present.
    pub required: bool,
    /// Whether leaving it out gives a default.
    pub has_default: bool,
    /// Whether its object travels as [`crate::schema::Form::EveryKey`].
    pub is_filled: bool,
}

impl Property {
    pub(super) fn new(key: &NamedKey, number: usize, shape: ShapeId, is_filled: bool) -> Self {
        let quoted = quoted(key.name);
        let (name, head) = (key.name.to_owned(), head_of(&quoted));
        let (required, has_default) = (key.required_by.is_some(), key.has_default);
        Property { name, number, quoted, head, shape, required, has_default, is_filled }
    }

    /// Whether its quoted name stands at `at`.
    #[inline(always)]
    pub fn is_at(&self, bytes: &[u8], at: usize) -> bool {
        let length = self.quoted.len();
        match bytes.get(at..).and_then(|rest| rest.first_chunk::<16>()) {
            // Two word compares: wasm has no quick `memcmp`.
            Some(block) if length <= 16 => u128::from_le_bytes(*block) & self.head.1 == self.head.0,
            _ => bytes.get(at..at + length) == Some(self.quoted.as_bytes()),
        }
    }
}

/// The first sixteen bytes of a name, and a mask of those that it has.
fn head_of(name: &str) -> (u128, u128) {
    let push =
        |(head, mask): (u128, u128), byte: u8| (head << 8 | u128::from(byte), mask << 8 | 0xff);
    name.bytes().take(16).rev().fold((0, 0), push)
}
