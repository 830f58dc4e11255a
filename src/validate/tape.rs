//! A JavaScript value as the shim lays it out (`ts/wasm/validator/tape.ts`), read in place. Unlike JSON
//! text it needs no number printed or parsed, no string escaped, and no tree built.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use jsonschema::JsonType;
use jsonschema::json::{Array, Json, JsonNumber, Node, NodeIdentity, Object, cmp};
use serde_json::{Number, Value};

/// A kind and two words: a string's start and end in the text, the halves of a number, or a
/// container's length and the index after its last descendant. A key is the cell before its value.
type Cell = [u32; 3];

pub(super) const NULL: u32 = 0;
pub(super) const FALSE: u32 = 1;
pub(super) const TRUE: u32 = 2;
pub(super) const NUMBER: u32 = 3;
pub(super) const STRING: u32 = 4;
pub(super) const ARRAY: u32 = 5;
pub(super) const OBJECT: u32 = 6;

/// Past this many members, a key is found by binary search: `required` may seek every one.
const MAX_SCANNED_MEMBERS: usize = 64;

/// The cells of one value, in document order, and the text of all its strings.
pub struct ValueTape<'a> {
    cells: &'a [Cell],
    text: &'a str,
    /// For each large object that a key was sought in, by its first key: its keys' cells, sorted.
    sorted_keys: RefCell<HashMap<usize, Vec<usize>>>,
}

impl<'a> ValueTape<'a> {
    /// Reads `words` as cells.
    pub fn new(words: &'a [u32], text: &'a str) -> Self {
        Self { cells: words.as_chunks().0, text, sorted_keys: RefCell::default() }
    }

    /// The whole value.
    pub fn root(&self) -> TapeNode<'_> {
        TapeNode::Cell(self, 0)
    }
}

/// One value on a tape.
#[derive(Clone, Copy)]
pub enum TapeNode<'a> {
    /// The value whose cell has this index.
    Cell(&'a ValueTape<'a>, usize),
    /// A key, which `propertyNames` judges as a string.
    Name(&'a str),
}

impl<'a> TapeNode<'a> {
    fn cell(self) -> Cell {
        match self {
            Self::Cell(tape, index) => tape.cells[index],
            Self::Name(_) => [STRING, 0, 0],
        }
    }

    /// The place of this value's cell. Parts of a container come after it and before its `end`.
    pub(super) fn index(self) -> usize {
        match self {
            Self::Cell(_, index) => index,
            Self::Name(_) => usize::MAX,
        }
    }

    pub(super) fn end(self) -> usize {
        match self.cell() {
            [ARRAY | OBJECT, _, end] => end as usize,
            _ => self.index().saturating_add(1),
        }
    }

    pub(super) fn text(self) -> Option<&'a str> {
        match (self, self.cell()) {
            (Self::Name(name), _) => Some(name),
            (Self::Cell(tape, _), [STRING, start, end]) => {
                tape.text.get(start as usize..end as usize)
            }
            _ => None,
        }
    }

    fn children(self, kind: u32) -> Option<TapeItems<'a>> {
        match (self, self.cell()) {
            (Self::Cell(tape, index), [found, length, _]) if found == kind => {
                Some(TapeItems { tape, next: index + 1, left: length as usize })
            }
            _ => None,
        }
    }

    /// Builds the value as a tree.
    pub fn to_tree(self) -> Value {
        if let Some(members) = self.as_object() {
            return members.map(|(key, value)| (key, value.to_tree())).collect();
        }
        if let Some(items) = self.as_array() {
            return items.map(Self::to_tree).collect();
        }
        if let Some(number) = self.as_number() {
            return Value::Number(number.to_number().into_owned());
        }
        self.text().map_or_else(|| self.as_boolean().into(), Value::from)
    }
}

/// The items of an array.
#[derive(Clone, Copy)]
pub struct TapeItems<'a> {
    tape: &'a ValueTape<'a>,
    next: usize,
    left: usize,
}

impl<'a> Iterator for TapeItems<'a> {
    type Item = TapeNode<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let node = TapeNode::Cell(self.tape, self.next);
        self.next = node.end();
        Some(node)
    }
}

/// The keys and values of an object.
#[derive(Clone, Copy)]
pub struct TapeMembers<'a>(TapeItems<'a>);

impl<'a> Iterator for TapeMembers<'a> {
    type Item = (&'a str, TapeNode<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let key = TapeNode::Cell(self.0.tape, self.0.next);
        self.0.next += 1;
        let value = self.0.next()?;
        Some((key.text()?, value))
    }
}

impl<'a> TapeMembers<'a> {
    pub(super) fn value_of(mut self, key: &str) -> Option<TapeNode<'a>> {
        let TapeItems { tape, next: first, left } = self.0;
        if left <= MAX_SCANNED_MEMBERS {
            return self.find(|(name, _)| *name == key).map(|(_, value)| value);
        }
        let name = |cell: &usize| TapeNode::Cell(tape, *cell).text();
        let mut sorted_keys = tape.sorted_keys.borrow_mut();
        let cells = sorted_keys.entry(first).or_insert_with(|| {
            let mut cells: Vec<_> = self.map(|(_, value)| value.index() - 1).collect();
            cells.sort_unstable_by_key(name);
            cells
        });
        let place = cells.binary_search_by_key(&Some(key), name).ok()?;
        Some(TapeNode::Cell(tape, cells[place] + 1))
    }
}

/// A finite JavaScript number, in which `1.0` and `1` are the same.
pub struct Double(f64);

impl JsonNumber for Double {
    fn as_u64(&self) -> Option<u64> {
        (self.is_integer() && self.0 >= 0.0 && self.0 < u64::MAX as f64).then_some(self.0 as u64)
    }

    fn as_i64(&self) -> Option<i64> {
        (self.is_integer() && self.0.abs() < i64::MAX as f64).then_some(self.0 as i64)
    }

    fn as_f64(&self) -> Option<f64> {
        Some(self.0)
    }

    fn as_str(&self) -> Cow<'_, str> {
        Cow::Owned(self.to_number().to_string())
    }

    fn to_number(&self) -> Cow<'_, Number> {
        let integer = self.as_u64().map(Number::from).or_else(|| self.as_i64().map(Number::from));
        Cow::Owned(integer.or_else(|| Number::from_f64(self.0)).unwrap_or_else(|| 0.into()))
    }

    fn is_integer(&self) -> bool {
        self.0.trunc() == self.0
    }

    fn is_written_as_integer(&self) -> bool {
        self.is_integer()
    }
}

/// Lets the `jsonschema` crate read tapes.
pub struct TapeJson;

impl Json for TapeJson {
    type Node<'a> = TapeNode<'a>;
    type PreparedKey = Box<str>;
    type StringBuffer = ();

    // A lookup is itself a pass over the members, or a sort, so one pass for all keys is better.
    const KEYS_PER_LOOKUP: usize = 1024;
    const MEMBERS_PER_PROPERTY: usize = 1024;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> Box<str> {
        key.into()
    }

    fn with_string_node<T>((): &mut (), string: &str, judge: impl FnOnce(TapeNode<'_>) -> T) -> T {
        judge(TapeNode::Name(string))
    }
}

impl<'a> Node<'a, TapeJson> for TapeNode<'a> {
    type Object = TapeMembers<'a>;
    type Array = TapeItems<'a>;
    type Number = Double;

    fn as_object(&self) -> Option<TapeMembers<'a>> {
        self.children(OBJECT).map(TapeMembers)
    }

    fn as_array(&self) -> Option<TapeItems<'a>> {
        self.children(ARRAY)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.text().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<Double> {
        let [kind, low, high] = self.cell();
        (kind == NUMBER).then(|| Double(f64::from_bits(u64::from(high) << 32 | u64::from(low))))
    }

    fn as_boolean(&self) -> Option<bool> {
        let [kind, ..] = self.cell();
        matches!(kind, FALSE | TRUE).then_some(kind == TRUE)
    }

    fn is_null(&self) -> bool {
        self.cell()[0] == NULL
    }

    fn json_type(&self) -> JsonType {
        match self.cell()[0] {
            FALSE | TRUE => JsonType::Boolean,
            NUMBER => JsonType::Number,
            STRING => JsonType::String,
            ARRAY => JsonType::Array,
            OBJECT => JsonType::Object,
            _ => JsonType::Null,
        }
    }

    // The default builds a tree, which would cost a large value's size for each `enum` entry.
    fn equals_value(&self, expected: &Value) -> bool {
        match expected {
            Value::String(text) => self.text() == Some(text),
            Value::Array(wanted) => self.as_array().is_some_and(|items| {
                items.left == wanted.len() && items.zip(wanted).all(|(a, b)| a.equals_value(b))
            }),
            Value::Object(wanted) => self.as_object().is_some_and(|mut members| {
                members.0.left == wanted.len()
                    && members.all(|(key, a)| wanted.get(key).is_some_and(|b| a.equals_value(b)))
            }),
            _ => self.cell()[0] < STRING && cmp::equal(&self.to_tree(), expected),
        }
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(self.to_tree())
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(match self {
            Self::Cell(_, index) => NodeIdentity::new(*index),
            Self::Name(name) => NodeIdentity::tagged(name.as_ptr().addr(), name.len() as u32 + 1),
        })
    }
}

impl<'a> Object<'a, TapeJson> for TapeMembers<'a> {
    type Node = TapeNode<'a>;
    type MemberName = &'a str;
    type MembersIter = Self;

    fn len(&self) -> usize {
        self.0.left
    }

    fn get(&self, key: &Box<str>) -> Option<TapeNode<'a>> {
        self.value_of(key)
    }

    fn members(&self) -> Self {
        *self
    }
}

impl<'a> Array<'a, TapeJson> for TapeItems<'a> {
    type Node = TapeNode<'a>;
    type ElementsIter = Self;

    fn len(&self) -> usize {
        self.left
    }

    fn elements(&self) -> Self {
        *self
    }
}
