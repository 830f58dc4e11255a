//! What marks a value as an attempt at the answer, whether or not it is valid.

use foldhash::HashSet;

use super::fold::fold_key;
use super::model::{Accepts, NEVER, ObjectShape, OtherKeys, Shape, ShapeId};
use super::stand_ins::StandIns;
use crate::json::{Index, Json};

/// How many times longer than the compact schema an indented echo may be.
const ECHO_GROWTH: usize = 16;

/// Keywords that mark an object as a schema.
pub const SCHEMA_KEYWORDS: [&str; 7] = ["type", "$ref", "enum", "const", "anyOf", "oneOf", "allOf"];

/// The keys and types at the top of an answer.
pub struct Outline {
    /// The keys of the root object, or of the objects in the root list, as declared and folded.
    keys: HashSet<String>,
    /// The folded keys of every object, at any depth.
    inner_keys: HashSet<String>,
    /// The shape of the items of every list, at any depth, where the schema gives one.
    pub items: Vec<ShapeId>,
    /// Whether the root object has a key that may be left out.
    pub has_optional_keys: bool,
    /// Whether an object at any depth has one.
    pub has_optional_keys_anywhere: bool,
    /// Whether an object with none of those keys may be the answer.
    pub keyless_objects: bool,
    /// Whether a list with none of those keys may be the answer.
    pub keyless_lists: bool,
    /// The length of the longest echo of the schema that could pass for an answer.
    pub longest_echo: usize,
    /// The folded values of each enum and of each union's tag, and those of a boolean if there is one.
    pub choices: Vec<Index>,
    /// The texts that a model may copy in place of a value.
    pub stand_ins: StandIns,
}

impl Outline {
    pub(super) fn new(shapes: &[Shape], root: ShapeId, source: Option<&Json>) -> Self {
        let stand_ins = StandIns::new(shapes, root);
        let root = &shapes[root];
        let mut keys = HashSet::default();
        let mut add_keys = |shape: &Shape| {
            for object in &shape.objects {
                for property in &object.properties {
                    keys.insert(fold_key(&property.name));
                    keys.insert(property.name.clone());
                }
            }
            shape.objects.iter().any(|object| object.properties.is_empty())
        };
        let keyless_objects = add_keys(root);
        let mut keyless_lists = false;
        for list in root.lists.iter().filter(|list| list.is_stated) {
            for &item in list.prefix.iter().chain([&list.rest]).filter(|&&item| item != NEVER) {
                let item = &shapes[item];
                let has_others = item.scalars > 1 || item.has_literals() || !item.lists.is_empty();
                keyless_lists |= add_keys(item) || has_others;
            }
        }
        let longest_echo = source
            .filter(|_| admits_echo(shapes, root))
            .map_or(0, |source| source.to_string().len() * ECHO_GROWTH);
        let objects = shapes.iter().flat_map(|shape| &shape.objects);
        let has_optional = |object: &ObjectShape| object.required < object.properties.len();
        let has_optional_keys_anywhere = objects.clone().any(has_optional);
        let inner_keys = objects.flat_map(|it| it.folded_names.entries()).map(|it| it.0.clone());
        let lists = shapes.iter().flat_map(|shape| &shape.lists).filter(|list| list.is_stated);
        let mut is_seen = vec![false; shapes.len()];
        let items = lists.map(|list| list.rest).filter(|&item| {
            item != NEVER && !shapes[item].is_any && !std::mem::replace(&mut is_seen[item], true)
        });
        let (inner_keys, items) = (inner_keys.collect(), items.collect());
        let has_optional_keys = root.objects.iter().any(has_optional);
        Outline {
            keys,
            inner_keys,
            items,
            has_optional_keys,
            has_optional_keys_anywhere,
            keyless_objects,
            keyless_lists,
            longest_echo,
            choices: choices_of(shapes),
            stand_ins,
        }
    }

    /// Whether this key, however spelt, is declared at any depth.
    pub fn declares_anywhere(&self, key: &str) -> bool {
        self.inner_keys.contains(&fold_key(key))
    }

    /// Whether this key, however spelt, is declared at the top of the answer.
    pub fn declares(&self, key: &str) -> bool {
        !self.keys.is_empty() && (self.keys.contains(key) || self.keys.contains(&fold_key(key)))
    }
}

fn choices_of(shapes: &[Shape]) -> Vec<Index> {
    let listed = shapes.iter().flat_map(|shape| [&shape.folded_words, &shape.branches.tag_words]);
    let mut choices: Vec<_> = listed.filter(|words| words.entries().len() > 1).cloned().collect();
    if shapes.iter().any(|shape| !shape.is_any && shape.has(Accepts::BOOLEAN)) {
        choices.push(["true", "false"].into_iter().map(str::to_owned).collect());
    }
    choices
}

/// Whether the root could take a schema's keywords as keys, or schemas as all of its values.
fn admits_echo(shapes: &[Shape], root: &Shape) -> bool {
    root.objects.iter().any(|object| {
        let takes_schema = |shape: ShapeId| {
            let open = |inner: &ObjectShape| {
                matches!(inner.other_keys, OtherKeys::Allowed(_))
                    || SCHEMA_KEYWORDS.iter().any(|key| inner.names.contains(key))
            };
            shapes[shape].objects.iter().any(open)
        };
        matches!(object.other_keys, OtherKeys::Allowed(_))
            || ["properties", "items", "anyOf", "oneOf", "$defs", "definitions", "$ref"]
                .iter()
                .any(|key| object.names.contains(key))
            || object.names.contains("type") && object.names.contains("title")
            || object.properties.iter().all(|property| takes_schema(property.shape))
    })
}
