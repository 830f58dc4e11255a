//! Builds the look-up tables of each node that a value can stand at.

use foldhash::{HashMap, HashSet};

use super::branches::Branches;
use super::fold::fold_case;
use super::model::{
    ANY, Accepts, ListShape, NEVER, ObjectShape, OtherKeys, Property, Shape, ShapeId, Strings,
};
use crate::json::number::Decimal;
use crate::json::{Index, Json};
use crate::schema::{
    ANYTHING, Admits, Form, Forms, Graph, ListNode, NOTHING, ObjectNode, SchemaNodeId, Typed, Types,
};

/// Past this many shapes and branches, the rest of a schema is left to the validator.
const MAX_PARTS: usize = 100_000;

/// Many shapes may share one description, so a long one is not copied to each.
const MAX_DESCRIPTION_BYTES: usize = 500;

/// Formats that neither `""` nor `"null"` has.
const STRICT_FORMATS: [&str; 9] =
    ["date", "date-time", "time", "duration", "email", "uri", "uuid", "ipv4", "ipv6"];

/// The shapes of a graph.
pub(super) struct Shapes {
    pub shapes: Vec<Shape>,
    pub root: ShapeId,
    /// The name of each property of each shape.
    pub names: Vec<String>,
}

pub(super) fn compile(graph: &Graph, forms: &Forms) -> Shapes {
    let mut compiler = Compiler {
        graph,
        forms,
        ids: HashMap::default(),
        queue: vec![ANYTHING, NOTHING],
        parts: 0,
        names: Vec::new(),
    };
    let root = compiler.id(graph.root.node);
    let mut shapes = vec![Shape::any(), Shape::default()];
    while let Some(&node) = compiler.queue.get(shapes.len()) {
        shapes.push(compiler.shape(node));
    }
    for id in 0..shapes.len() {
        shapes[id].branches = branches_of(&shapes[id].objects, &shapes);
    }
    Shapes { shapes, root, names: compiler.names }
}

struct Compiler<'a> {
    graph: &'a Graph<'a>,
    forms: &'a Forms,
    ids: HashMap<SchemaNodeId, ShapeId>,
    /// Each shape's node, by the shape's id.
    queue: Vec<SchemaNodeId>,
    parts: usize,
    names: Vec<String>,
}

impl<'a> Compiler<'a> {
    fn id(&mut self, node: SchemaNodeId) -> ShapeId {
        match node {
            NOTHING => NEVER,
            // `ANY` is for what was never rewritten, such as the value of an undeclared key.
            ANYTHING if !self.forms.has(node, Form::JsonText) => ANY,
            _ => *self.ids.entry(node).or_insert_with(|| {
                self.queue.push(node);
                self.queue.len() - 1
            }),
        }
    }

    fn shape(&mut self, node: SchemaNodeId) -> Shape {
        if self.parts > MAX_PARTS {
            return Shape::any();
        }
        let (mut shape, mut words) = (Shape::default(), Vec::new());
        let (mut pending, mut visited) = (vec![node], HashSet::default());
        while let Some(node) = pending.pop() {
            self.parts += 1;
            let description = self.graph.nodes[node].description.unwrap_or("");
            if shape.description.is_empty() && description.len() <= MAX_DESCRIPTION_BYTES {
                shape.description += description;
            }
            match &self.graph.nodes[node].admits {
                _ if !visited.insert(node) => {}
                Admits::Nothing => {}
                Admits::Union(union) => {
                    pending.extend(union.branches.iter().rev().map(|it| it.node))
                }
                Admits::Typed(typed) if !shapes_nothing(typed) => {
                    self.add_branch(node, typed, &mut shape, &mut words);
                }
                Admits::Anything(_) | Admits::Typed(_) => {
                    return Shape {
                        as_json_text: self.forms.has(node, Form::JsonText),
                        ..Shape::any()
                    };
                }
            }
        }
        words.sort_unstable();
        words.dedup();
        shape.folded_words = words.iter().map(|word| fold_case(word)).collect();
        shape.words = words.into_iter().map(str::to_owned).collect();
        shape
    }

    fn add_branch(
        &mut self,
        node: SchemaNodeId,
        typed: &'a Typed,
        shape: &mut Shape,
        words: &mut Vec<&'a str>,
    ) {
        let mut scalars = scalars_of(typed.types);
        if let Some((values, _)) = &typed.literals {
            let mut listed = 0;
            for value in values.iter().filter(|value| typed.types.meets(Types::of(value))) {
                match value {
                    Json::String(word) => words.push(word),
                    Json::Number(digits) => shape.numbers.push(Decimal::new(digits)),
                    Json::Null => listed |= Accepts::NULL,
                    Json::Bool(true) => listed |= Accepts::TRUE,
                    Json::Bool(false) => listed |= Accepts::FALSE,
                    Json::List(_) | Json::Object(_) => {}
                }
            }
            scalars = listed;
        }
        if typed.is_date && scalars & Accepts::STRING != 0 {
            scalars = scalars & !Accepts::STRING | Accepts::DATE;
        }
        shape.coerced |= typed.is_coerced;
        if shape.coerced && typed.types == Types::INTEGER | Types::STRING {
            scalars = Accepts::INTEGER | Accepts::DIGITS;
        }
        if scalars & Accepts::STRING != 0 {
            let others =
                if shape.has(Accepts::STRING) { shape.strings } else { Strings::Formatted };
            shape.strings = others.max(strings_of(typed));
        }
        shape.scalars |= scalars;
        shape.lists.extend(typed.list.as_ref().map(|list| self.list(node, list)));
        shape.objects.extend(typed.object.as_ref().map(|object| self.object(node, object)));
    }

    fn list(&mut self, node: SchemaNodeId, list: &ListNode) -> ListShape {
        ListShape {
            prefix: list.prefix.iter().map(|item| self.id(item.node)).collect(),
            rest: self.id(list.rest.node),
            min: list.min,
            max: list.max,
            is_stated: list.is_stated,
            as_object: self.forms.has(node, Form::TupleObject),
        }
    }

    fn object(&mut self, node: SchemaNodeId, object: &ObjectNode) -> ObjectShape {
        let is_filled = self.forms.has(node, Form::EveryKey);
        let mut properties = Vec::new();
        for key in &object.keys {
            properties.push(Property::new(
                key,
                self.names.len(),
                self.id(key.value.node),
                is_filled,
            ));
            self.names.push(key.name.to_owned());
        }
        self.parts += properties.len() / 8;
        let other_keys = match object.others.value.node {
            NOTHING => OtherKeys::Forbidden,
            value if object.others.are_foreseen || properties.is_empty() => {
                OtherKeys::Allowed(self.id(value))
            }
            _ => OtherKeys::Unstated,
        };
        let as_entries = self.forms.has(node, Form::MapEntries);
        ObjectShape { as_entries, ..ObjectShape::new(properties, other_keys) }
    }
}

/// Whether all of a node's rules are the validator's business, as with `{"minLength": 1}`.
fn shapes_nothing(typed: &Typed) -> bool {
    let is_free = |list: &ListNode| list.prefix.is_empty() && list.rest.node == ANYTHING;
    let is_open = |it: &ObjectNode| it.keys.is_empty() && it.others.value.node == ANYTHING;
    typed.types == Types::ALL
        && typed.literals.is_none()
        && !typed.is_date
        && typed.list.as_ref().is_some_and(is_free)
        && typed.object.as_ref().is_some_and(is_open)
}

fn branches_of(objects: &[ObjectShape], shapes: &[Shape]) -> Branches {
    let [first, _, ..] = objects else { return Branches::default() };
    let words_of = |object: &ObjectShape, name: &str| {
        let property = &object.properties[object.find(name, 0)?];
        let shape = &shapes[property.shape];
        let is_tag = property.required && shape.scalars == 0 && shape.lists.is_empty();
        is_tag.then(|| shape.folded_words.entries()).filter(|words| !words.is_empty())
    };
    let mut names = first.properties.iter().map(|property| &property.name);
    let tag = names.find(|name| objects.iter().all(|it| words_of(it, name).is_some())).cloned();
    let (mut keys, mut words) = (Vec::new(), Vec::new());
    for (branch, object) in objects.iter().enumerate() {
        keys.extend(object.folded_names.entries().iter().map(|(key, _)| (key.clone(), branch)));
        let own = tag.as_ref().and_then(|tag| words_of(object, tag)).unwrap_or_default();
        words.extend(own.iter().map(|(word, _)| (word.clone(), branch)));
    }
    Branches { keys: Index::new(keys), tag, tag_words: Index::new(words) }
}

fn strings_of(typed: &Typed) -> Strings {
    let said = typed.constraints.iter().map(|rule| match (rule.info.name, rule.value) {
        ("format", Json::String(name)) if STRICT_FORMATS.contains(&name.as_str()) => {
            Strings::Formatted
        }
        ("minLength", Json::Number(length)) if !length.starts_with('0') => Strings::NotEmpty,
        _ => Strings::Any,
    });
    said.min().unwrap_or_default()
}

fn scalars_of(types: Types) -> u16 {
    let pairs = [
        (Types::NULL, Accepts::NULL),
        (Types::BOOLEAN, Accepts::BOOLEAN),
        (Types::INTEGER, Accepts::INTEGER),
        (Types::FRACTION, Accepts::FRACTION),
        (Types::STRING, Accepts::STRING),
    ];
    pairs.into_iter().filter(|&(one, _)| types.meets(one)).fold(0, |all, (_, one)| all | one)
}
