//! Builds shapes from the terms of a schema.

use super::expand::{Expander, Term};
use super::model::head_of;
use super::{
    ANY, Accepts, ListShape, NEVER, ObjectShape, OtherKeys, Outline, Property, Schema, Shape,
    ShapeId, fold_case, fold_key,
};
use crate::json::number::Decimal;
use crate::json::{COERCED_KEYWORD, DATE_KEYWORD, DEFAULT_KEYWORD, Index, Json, push_quoted};

/// Past this many shapes and branches, the rest of a schema is left to the validator.
const MAX_PARTS: usize = 100_000;

/// Keywords that may declare or admit keys in ways that a shape does not record.
const KEY_KEYWORDS: [&str; 6] =
    ["patternProperties", "propertyNames", "then", "else", "dependentSchemas", "dependencies"];

impl Schema {
    /// Compiles a JSON Schema. With `None`, every value fits.
    pub fn compile(source: Option<Json>) -> Schema {
        let root = source.as_ref().unwrap_or(&Json::Bool(true));
        let mut compiler = Compiler {
            expander: Expander::new(root),
            known: Vec::new(),
            queue: vec![Vec::new(), Vec::new()],
            parts: 0,
            names: Vec::new(),
        };
        let root = compiler.intern(vec![root]);
        let mut shapes = vec![any_shape(), Shape::default()];
        while let Some(schemas) = compiler.queue.get(shapes.len()).cloned() {
            shapes.push(compiler.shape(&schemas));
        }
        let outline = Outline::new(&shapes, root, source.as_ref());
        let names = compiler.names;
        Schema { shapes: shapes.into(), names, root, source, outline, misreads_lists: false }
    }
}

fn any_shape() -> Shape {
    Shape {
        scalars: Accepts::ALL & !Accepts::LIST & !Accepts::OBJECT,
        lists: vec![ListShape {
            prefix: Vec::new(),
            rest: ANY,
            min: 0,
            max: usize::MAX,
            is_stated: true,
        }],
        objects: vec![object_shape(Vec::new(), OtherKeys::Allowed(ANY))],
        is_any: true,
        ..Shape::default()
    }
}

struct Compiler<'a> {
    expander: Expander<'a>,
    /// The addresses of each shape's schemas, sorted, so that recursion ends.
    known: Vec<(Vec<usize>, ShapeId)>,
    /// Each shape's schemas, by id.
    queue: Vec<Term<'a>>,
    parts: usize,
    names: Vec<String>,
}

impl<'a> Compiler<'a> {
    fn intern(&mut self, schemas: Term<'a>) -> ShapeId {
        let (mut key, mut distinct) = (Vec::new(), Vec::new());
        for schema in schemas {
            let schema = self.expander.follow(schema);
            if matches!(schema, Json::Bool(false)) {
                return NEVER;
            }
            let address = std::ptr::from_ref(schema) as usize;
            if !schema.members().is_empty() && !key.contains(&address) {
                key.push(address);
                distinct.push(schema);
            }
        }
        match self.known.binary_search_by(|(other, _)| other.cmp(&key)) {
            Ok(found) => self.known[found].1,
            Err(_) if key.is_empty() || self.parts > MAX_PARTS => ANY,
            Err(place) => {
                self.parts += 1;
                self.known.insert(place, (key, self.queue.len()));
                self.queue.push(distinct);
                self.queue.len() - 1
            }
        }
    }

    fn shape(&mut self, schemas: &[&'a Json]) -> Shape {
        let terms =
            if self.parts > MAX_PARTS { return any_shape() } else { self.expander.terms(schemas) };
        self.parts += terms.len();
        let (mut shape, mut words) = (Shape::default(), Vec::new());
        for term in &terms {
            let mut types = term.iter().fold(Accepts::ALL, |types, part| types & types_of(part));
            if let Some(values) = self.literals(term) {
                types &= add_literals(values, types, &mut shape, &mut words);
            }
            if first(term, DATE_KEYWORD).is_some() && types & Accepts::STRING != 0 {
                types ^= Accepts::STRING | Accepts::DATE;
            }
            shape.coerced |= first(term, COERCED_KEYWORD).is_some();
            if shape.coerced && types == Accepts::INTEGER | Accepts::STRING {
                types ^= Accepts::STRING | Accepts::DIGITS;
            }
            shape.scalars |= types & !Accepts::LIST & !Accepts::OBJECT;
            let list = (types & Accepts::LIST != 0).then(|| self.list(term));
            let object = (types & Accepts::OBJECT != 0).then(|| self.object(term));
            let any_list = list.as_ref().is_some_and(|it| it.prefix.is_empty() && it.rest == ANY);
            let any_object = object
                .as_ref()
                .is_some_and(|it| it.properties.is_empty() && it.other_values() == ANY);
            if types == Accepts::ALL && any_list && any_object {
                return any_shape();
            }
            shape.lists.extend(list);
            shape.objects.extend(object);
        }
        shape.words = Index::new(words);
        let mut folded = Vec::new();
        for (place, (word, _)) in shape.words.entries().iter().enumerate() {
            if place == 0 || shape.words.entries()[place - 1].0 != *word {
                folded.push((fold_case(word), place));
            }
        }
        shape.folded_words = Index::new(folded);
        shape
    }

    fn literals(&self, term: &[&'a Json]) -> Option<&'a [Json]> {
        let constant = first(term, "const").filter(|_| self.expander.draft > 4);
        constant.map(std::slice::from_ref).or_else(|| first(term, "enum").map(Json::items))
    }

    fn list(&mut self, term: &[&'a Json]) -> ListShape {
        let draft = self.expander.draft;
        let parts = |schema: &'a Json| match (schema.get("items"), schema.get("prefixItems")) {
            (Some(Json::List(prefix)), _) => (&prefix[..], schema.get("additionalItems")),
            (rest, Some(prefix)) if draft > 7 => (prefix.items(), rest),
            (rest, _) => (&[][..], rest),
        };
        let places = term.iter().map(|schema| parts(schema).0.len()).max().unwrap_or(0);
        let mut prefix = Vec::new();
        for index in 0..=places {
            let mut schemas = Vec::new();
            for schema in term {
                let (prefix, rest) = parts(schema);
                schemas.extend(prefix.get(index).or(rest));
            }
            prefix.push(self.intern(schemas));
        }
        let rest = prefix.pop().unwrap_or(ANY);
        let bound = |keyword| match first(term, keyword) {
            Some(Json::Number(digits)) => digits.parse().ok(),
            _ => None,
        };
        let (min, max) = (bound("minItems").unwrap_or(0), bound("maxItems").unwrap_or(usize::MAX));
        let rest = if max <= prefix.len() && !prefix.is_empty() { NEVER } else { rest };
        let is_stated =
            ["type", "items", "prefixItems"].iter().any(|key| first(term, key).is_some());
        ListShape { prefix, rest, min, max, is_stated }
    }

    fn object(&mut self, term: &[&'a Json]) -> ObjectShape {
        // Every mention of a name, as a declaration or in `required`, with the part that made it.
        let mut mentions: Vec<(&str, Option<&'a Json>, usize)> = Vec::new();
        for (part, schema) in term.iter().enumerate() {
            for (name, value) in schema.get("properties").map_or(&[][..], Json::members) {
                mentions.push((name, Some(value), part));
            }
            for name in schema.get("required").map_or(&[][..], Json::items) {
                mentions.extend(name.as_str().map(|name| (name, None, part)));
            }
        }
        let by_name = index_of(&mut mentions.iter().map(|mention| mention.0.to_owned()));
        let mut properties = Vec::new();
        for (place, &(name, ..)) in mentions.iter().enumerate() {
            let same = by_name.find(name);
            if same[0].1 != place {
                continue;
            }
            let mut schemas = Vec::new();
            for (part, schema) in term.iter().enumerate() {
                let mut own = same.iter().map(|entry| mentions[entry.1]).filter(|it| it.2 == part);
                let has_patterns = schema.get("patternProperties").is_some();
                let fallback = schema.get("additionalProperties").filter(|_| !has_patterns);
                schemas.extend(own.find_map(|mention| mention.1).or(fallback));
            }
            let has_default = schemas.iter().any(|schema| self.has_default(schema));
            let required = same.iter().any(|entry| mentions[entry.1].1.is_none());
            let mut quoted = String::new();
            push_quoted(&mut quoted, name);
            let (name, shape) = (name.to_owned(), self.intern(schemas));
            let (number, head) = (self.names.len(), head_of(&quoted));
            self.names.push(name.clone());
            properties.push(Property { name, number, quoted, head, shape, required, has_default });
        }
        self.parts += properties.len() / 8;
        let other_keys = self.other_keys(term, properties.is_empty());
        object_shape(properties, other_keys)
    }

    fn has_default(&self, schema: &'a Json) -> bool {
        let branches = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema.get(key));
        has_default(schema)
            || has_default(self.expander.follow(schema))
            || branches.flat_map(Json::items).any(has_default)
    }

    fn other_keys(&mut self, term: &[&'a Json], declares_none: bool) -> OtherKeys {
        let (mut schemas, mut is_stated) = (Vec::new(), declares_none);
        for schema in term {
            let others = schema.get("additionalProperties");
            match schema.get("patternProperties").map(Json::members) {
                None => schemas.extend(others),
                Some([(_, only)]) if matches!(others, Some(Json::Bool(false))) => {
                    schemas.push(only)
                }
                Some(_) => {}
            }
            is_stated |= others.is_some()
                || KEY_KEYWORDS.iter().any(|keyword| schema.get(keyword).is_some())
                || !matches!(schema.get("unevaluatedProperties"), None | Some(Json::Bool(false)));
        }
        match self.intern(schemas) {
            NEVER => OtherKeys::Forbidden,
            shape if is_stated => OtherKeys::Allowed(shape),
            _ => OtherKeys::Unstated,
        }
    }
}

fn object_shape(properties: Vec<Property>, other_keys: OtherKeys) -> ObjectShape {
    ObjectShape {
        names: index_of(&mut properties.iter().map(|property| property.name.clone())),
        folded_names: index_of(&mut properties.iter().map(|property| fold_key(&property.name))),
        required: properties.iter().filter(|property| property.required).count(),
        properties: properties.into(),
        other_keys,
    }
}

fn index_of(names: &mut dyn Iterator<Item = String>) -> Index {
    let mut entries = Vec::new();
    for name in names {
        entries.push((name, entries.len()));
    }
    Index::new(entries)
}

fn has_default(schema: &Json) -> bool {
    schema.get("default").or(schema.get(DEFAULT_KEYWORD)).is_some()
}

fn first<'a>(term: &[&'a Json], keyword: &str) -> Option<&'a Json> {
    term.iter().find_map(|schema| schema.get(keyword))
}

fn types_of(schema: &Json) -> u16 {
    let named = |name: &Json| match name.as_str() {
        Some("null") => Accepts::NULL,
        Some("boolean") => Accepts::BOOLEAN,
        Some("integer") => Accepts::INTEGER,
        Some("number") => Accepts::NUMBER,
        Some("string") => Accepts::STRING,
        Some("array") => Accepts::LIST,
        Some("object") => Accepts::OBJECT,
        _ => Accepts::ALL,
    };
    let nullable = matches!(schema.get("nullable"), Some(Json::Bool(true)));
    let types = match schema.get("type") {
        Some(Json::List(names)) => names.iter().fold(0, |types, name| types | named(name)),
        Some(name) => named(name),
        None => Accepts::ALL,
    };
    types | if nullable { Accepts::NULL } else { 0 }
}

/// Records the strings and numbers among `values`, and returns the types of the others.
fn add_literals(
    values: &[Json],
    types: u16,
    shape: &mut Shape,
    words: &mut Vec<(String, usize)>,
) -> u16 {
    let mut others = 0;
    for value in values {
        match value {
            Json::String(word) if types & Accepts::STRING != 0 => words.push((word.clone(), 0)),
            Json::Number(digits) if types & Accepts::NUMBER != 0 => {
                shape.numbers.push(Decimal::new(digits))
            }
            Json::String(_) | Json::Number(_) => {}
            Json::Null => others |= Accepts::NULL,
            Json::Bool(true) => others |= Accepts::TRUE,
            Json::Bool(false) => others |= Accepts::FALSE,
            Json::List(_) => others |= Accepts::LIST,
            Json::Object(_) => others |= Accepts::OBJECT,
        }
    }
    others
}
