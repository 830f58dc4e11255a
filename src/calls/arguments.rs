//! What keeps a call from running although its arguments would pass as an answer. A tool acts on
//! them, so nothing that the model asked for may be left out.

use crate::issue::PathStep;
use crate::json::Json;
use crate::locate::Locator;
use crate::read::Source;
use crate::shape::{ObjectShape, OtherKeys, Schema, ShapeId};

/// Whether the text holds different values, as `{"port":"Oban"}{"town":"Wick"}` does. A server may
/// repeat a value, or send `{}` before it.
pub fn holds_several_values(arguments: &str, max_depth: usize) -> bool {
    let mut locator = Locator::new(max_depth);
    locator.advance(Source::whole(arguments));
    let texts = locator.spans.iter().map(|span| &arguments[span.start..span.end]);
    let mut values = texts.filter(|text| *text != "{}");
    values.next().is_some_and(|first| values.any(|other| other != first))
}

/// A key that its object does not declare, beside declared keys that are absent.
#[derive(Debug, PartialEq)]
pub struct UndeclaredKey<'a> {
    /// The way to its value.
    pub path: Vec<PathStep>,
    /// The first few keys that it may have been meant for.
    pub absent: Vec<&'a str>,
}

const MAX_ABSENT: usize = 12;

/// Such keys in an aligned value, as `dir` in `{"days": 30, "dir": "drafts"}` where the optional key
/// is `folder`. If the validator drops one, the call means more than the tool would get. A `null`
/// and a `$schema` ask for nothing.
pub fn undeclared_keys<'a>(value: &Json, schema: &'a Schema) -> Vec<UndeclaredKey<'a>> {
    let mut search = KeySearch { schema, path: Vec::new(), found: Vec::new() };
    search.visit(value, schema.root);
    search.found
}

struct KeySearch<'a> {
    schema: &'a Schema,
    path: Vec<PathStep>,
    found: Vec<UndeclaredKey<'a>>,
}

impl<'a> KeySearch<'a> {
    fn visit(&mut self, value: &Json, shape: ShapeId) {
        let shape = self.schema.shape(shape);
        if shape.is_any {
            return;
        }
        if let [list] = &shape.lists[..] {
            for (index, item) in value.items().iter().enumerate() {
                self.path.push(PathStep::Index(index as u32));
                self.visit(item, list.item(index));
                self.path.pop();
            }
        }
        let undeclared = |object: &ObjectShape| {
            value.members().iter().filter(|(key, _)| !object.names.contains(key)).count()
        };
        let branches = shape.objects.iter().filter(|object| self.may_be(value, object));
        if let Some(object) = branches.min_by_key(|object| undeclared(object)) {
            self.visit_members(value, object);
        }
    }

    fn visit_members(&mut self, value: &Json, object: &'a ObjectShape) {
        let names = object.properties.iter().map(|property| property.name.as_str());
        let absent: Vec<_> =
            names.filter(|key| value.get(key).is_none()).take(MAX_ABSENT).collect();
        let invites_others = matches!(object.other_keys, OtherKeys::Allowed(_));
        for (key, member) in value.members() {
            self.path.push(PathStep::Key(key.clone()));
            if invites_others || object.names.contains(key) {
                self.visit(member, object.value_of(key));
            } else if !absent.is_empty() && *member != Json::Null && key != "$schema" {
                self.found.push(UndeclaredKey { path: self.path.clone(), absent: absent.clone() });
            }
            self.path.pop();
        }
    }

    /// Whether the value has a branch's required keys, and no other branch's tag.
    fn may_be(&self, value: &Json, object: &ObjectShape) -> bool {
        object.properties.iter().all(|property| match value.get(&property.name) {
            Some(Json::String(word)) => {
                let shape = self.schema.shape(property.shape);
                shape.scalars != 0 || !shape.has_literals() || shape.words.contains(word)
            }
            member => member.is_some() || !property.required,
        })
    }
}
