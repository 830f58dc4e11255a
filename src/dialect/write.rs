//! Spells wires in an enforced dialect, and records each form that differs from its node's own.

use foldhash::{HashMap, HashSet};

use super::budget::Budget;
use super::limits::{Counts, LONG_ENUM};
use super::support::Dialect;
use super::wire::{Field, Lowered, NEVER, Presence, ROOT, Wire, WireId, WireKind};
use crate::json::Json;
use crate::prompt::{ANY_VALUE_DESCRIPTION, OMIT_DESCRIPTION};
use crate::schema::{ENTRY_KEYS, Form, Forms, JSON_KEY, OMIT_KEY, ROOT_KEY, Site, Types};

type Spelt = Vec<(&'static str, Json)>;

/// How far a shared wire has been written.
#[derive(Clone, Copy)]
enum Definition {
    Open,
    /// With how deep its objects nest.
    Written(usize),
}

struct Speller<'a, 'b> {
    wires: &'b [Wire<'a>],
    dialect: Dialect,
    budget: &'b mut Budget,
    unenforced: &'b mut HashSet<Site>,
    forms: Forms,
    names: HashMap<WireId, String>,
    progress: HashMap<WireId, Definition>,
    definitions: Vec<(String, Json)>,
    /// Its depth is the most objects that have been open since the open definition began.
    counts: Counts,
    /// How many objects are open.
    depth: usize,
    /// Whether the open key leads back to an open definition. `None` where no key is open.
    key_recurs: Option<bool>,
}

/// The schema, and the forms that its answers take.
pub fn write(lowered: &mut Lowered, dialect: Dialect, budget: &mut Budget) -> (Json, Forms) {
    let Lowered { wires, unenforced } = lowered;
    let wraps_root = wires[ROOT].kind != WireKind::Object;
    let mut speller = Speller {
        wires,
        dialect,
        budget,
        unenforced,
        forms: Forms::of_root(wraps_root),
        names: definition_names(wires),
        progress: HashMap::default(),
        definitions: Vec::new(),
        counts: Counts::default(),
        depth: 0,
        key_recurs: None,
    };
    let mut keywords = if wraps_root {
        speller.object(&[Field { key: ROOT_KEY, ..Field::unnamed(ROOT) }], None)
    } else {
        speller.progress.insert(ROOT, Definition::Open);
        speller.keywords(&wires[ROOT])
    };
    if !speller.definitions.is_empty() {
        keywords.push(("$defs", Json::Object(speller.definitions)));
    }
    if let Some(reason) = speller.counts.excess(dialect) {
        speller.budget.give_up(reason, None);
    }
    (Json::from_iter(keywords), speller.forms)
}

impl<'a> Speller<'a, '_> {
    fn schema(&mut self, id: WireId) -> Json {
        if !self.budget.enter(0) {
            return Json::Null;
        }
        let wire = &self.wires[id];
        let keywords = if wire.is_shared() { self.reference(id) } else { self.keywords(wire) };
        self.budget.leave();
        Json::from_iter(keywords)
    }

    fn reference(&mut self, id: WireId) -> Spelt {
        match self.progress.get(&id) {
            None => self.define(id),
            Some(&Definition::Written(depth)) => self.reach(depth),
            Some(Definition::Open) if self.dialect == Dialect::AnthropicStrict => {
                self.budget.give_up("it is recursive", None);
            }
            Some(Definition::Open)
                if self.dialect == Dialect::Gemini && self.key_recurs.is_none() =>
            {
                // Gemini follows a loop only through a key, so from here any value will do.
                self.unenforced.extend(self.wires[id].reused_by);
                return Vec::new();
            }
            Some(Definition::Open) => self.key_recurs = Some(true),
        }
        let is_document = id == ROOT && !self.forms.wraps_root;
        let target = if is_document { "#".into() } else { format!("#/$defs/{}", self.names[&id]) };
        vec![("$ref", Json::String(target))]
    }

    fn define(&mut self, id: WireId) {
        let name = self.names[&id].clone();
        let (key_recurs, deepest) = (self.key_recurs.take(), self.counts.depth);
        self.counts.depth = self.depth;
        self.counts.characters += name.len();
        self.progress.insert(id, Definition::Open);
        let schema = Json::from_iter(self.keywords(&self.wires[id]));
        self.progress.insert(id, Definition::Written(self.counts.depth - self.depth));
        (self.key_recurs, self.counts.depth) = (key_recurs, self.counts.depth.max(deepest));
        self.definitions.push((name, schema));
    }

    /// Notes that objects nest this far below the open ones.
    fn reach(&mut self, depth: usize) {
        self.counts.depth = self.counts.depth.max(self.depth + depth);
    }

    fn keywords(&mut self, wire: &Wire<'a>) -> Spelt {
        let (mut keywords, form) = match wire.kind {
            WireKind::Any if self.dialect.is_strict() => {
                let text =
                    [("type", "string".into()), ("description", ANY_VALUE_DESCRIPTION.into())];
                (self.marker(JSON_KEY, Json::from_iter(text)), Some(Form::JsonText))
            }
            WireKind::Any => (Vec::new(), None),
            WireKind::Scalar => (self.scalar(wire), None),
            // No dialect can allow nothing.
            _ if wire.is_never() => (of_type("null"), None),
            WireKind::Union | WireKind::Placed => {
                let branches = wire.fields.iter().flat_map(|branch| self.branches(branch.wire));
                (vec![("anyOf", Json::List(branches.collect()))], None)
            }
            WireKind::Object => {
                let is_filled = wire.fields.iter().any(|field| self.is_filled(field));
                (self.object(&wire.fields, wire.rest), is_filled.then_some(Form::EveryKey))
            }
            WireKind::Tuple => (self.tuple(&wire.fields), Some(Form::TupleObject)),
            WireKind::Map => (self.entries(wire), Some(Form::MapEntries)),
            WireKind::List => (self.list(wire), None),
        };
        self.forms.nodes.extend(form.map(|form| (wire.node, form)));
        keywords.extend_from_slice(&wire.kept);
        if !wire.description.is_empty() {
            keywords.push(("description", wire.description.as_str().into()));
        }
        keywords
    }

    /// A branch of a union, or its own branches if it is a plain union itself.
    fn branches(&mut self, id: WireId) -> Vec<Json> {
        let wire = &self.wires[id];
        if wire.is_union() && !wire.is_never() && !wire.is_shared() && wire.description.is_empty() {
            wire.fields.iter().flat_map(|branch| self.branches(branch.wire)).collect()
        } else {
            vec![self.schema(id)]
        }
    }

    fn scalar(&mut self, wire: &Wire) -> Spelt {
        let mut keywords = wire.scalar.name().map(of_type).unwrap_or_default();
        let is_unlisted =
            wire.is_null() || wire.scalar == Types::BOOLEAN && self.dialect == Dialect::Gemini;
        if wire.literals.is_empty() || is_unlisted {
            return keywords;
        }
        let words = wire.literals.iter().filter_map(|literal| literal.as_str());
        let characters = words.map(|word| word.chars().count()).sum();
        self.counts.literals += wire.literals.len();
        self.counts.characters += characters;
        if wire.literals.len() > LONG_ENUM {
            self.counts.long_enum_characters = self.counts.long_enum_characters.max(characters);
        }
        keywords.push(("enum", Json::List(wire.literals.iter().copied().cloned().collect())));
        keywords
    }

    fn list(&mut self, wire: &Wire) -> Spelt {
        let mut keywords = of_type("array");
        if !wire.fields.is_empty() {
            let places = wire.fields.iter().map(|item| self.schema(item.wire));
            keywords.push(("prefixItems", Json::List(places.collect())));
        }
        let rest = wire.rest.unwrap_or(NEVER);
        if self.dialect.is_strict() || !self.wires[rest].is_never() {
            keywords.push(("items", self.schema(rest)));
        }
        keywords
    }

    fn tuple(&mut self, items: &[Field]) -> Spelt {
        let places: Vec<_> = (0..items.len()).map(|place| place.to_string()).collect();
        let fields = items.iter().zip(&places).map(|(&item, key)| Field { key, ..item });
        self.object(&fields.collect::<Vec<_>>(), None)
    }

    fn entries(&mut self, map: &Wire) -> Spelt {
        let key = Field { key: ENTRY_KEYS[0], ..map.fields[0] };
        let value = Field { key: ENTRY_KEYS[1], wire: map.rest.unwrap_or(NEVER), ..key };
        let entry = Json::from_iter(self.object(&[key, value], None));
        vec![("type", "array".into()), ("items", entry)]
    }

    /// An object with one key, which stands for something else.
    fn marker(&mut self, key: &str, value: Json) -> Spelt {
        self.counts.properties += 1;
        self.reach(1);
        let mut keywords = object_of(vec![(key.into(), value)], vec![key.into()]);
        keywords.push(("additionalProperties", Json::Bool(false)));
        keywords
    }

    fn object(&mut self, fields: &[Field], rest: Option<WireId>) -> Spelt {
        self.reach(1);
        self.depth += 1;
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        for field in fields {
            self.counts.properties += 1;
            self.counts.characters += field.key.chars().count();
            self.counts.union_keys += usize::from(self.wires[field.wire].is_union());
            let (schema, is_required) = self.property(field);
            properties.push((field.key.into(), schema));
            required.extend(is_required.then(|| field.key.into()));
            self.counts.optional_keys += usize::from(!is_required);
        }
        let mut keywords = object_of(properties, required);
        let others = match rest {
            Some(rest) if !self.wires[rest].is_never() => Some(self.schema(rest)),
            None if !self.dialect.is_strict() => None,
            _ => Some(Json::Bool(false)),
        };
        keywords.extend(others.map(|schema| ("additionalProperties", schema)));
        self.depth -= 1;
        keywords
    }

    /// Whether an optional key must be written all the same.
    fn is_filled(&self, field: &Field) -> bool {
        field.presence != Presence::Required && self.dialect == Dialect::OpenAiStrict
    }

    /// A key's schema, and whether the key goes out as required.
    fn property(&mut self, field: &Field) -> (Json, bool) {
        if self.is_filled(field) {
            let mut branches = self.branches(field.wire);
            branches.push(Json::from_iter(self.absence(field.presence)));
            return (Json::from_iter([("anyOf", Json::List(branches))]), true);
        }
        let outer = self.key_recurs.replace(false);
        let schema = self.schema(field.wire);
        let recurs = std::mem::replace(&mut self.key_recurs, outer) == Some(true);
        let is_required = field.presence == Presence::Required;
        // Gemini follows a loop only through a key that is not required.
        if is_required && recurs && self.dialect == Dialect::Gemini {
            self.unenforced.extend(field.required_by);
            return (schema, false);
        }
        (schema, is_required)
    }

    fn absence(&mut self, presence: Presence) -> Spelt {
        if presence != Presence::OmitMarked {
            return of_type("null");
        }
        self.counts.literals += 1;
        let yes = [("type", "boolean".into()), ("enum", Json::List(vec![Json::Bool(true)]))];
        let mut keywords = self.marker(OMIT_KEY, Json::from_iter(yes));
        keywords.push(("description", OMIT_DESCRIPTION.into()));
        keywords
    }
}

fn of_type(name: &str) -> Spelt {
    vec![("type", name.into())]
}

fn object_of(properties: Vec<(String, Json)>, required: Vec<Json>) -> Spelt {
    let (properties, required) = (Json::Object(properties), Json::List(required));
    vec![("type", "object".into()), ("properties", properties), ("required", required)]
}

/// For each shared wire, the last word of the reference that led to it, numbered if that is taken.
fn definition_names(wires: &[Wire]) -> HashMap<WireId, String> {
    const MAX_WORD: usize = 64;
    let mut taken = HashSet::from_iter([""]);
    let shared = wires.iter().enumerate().filter(|(_, wire)| wire.is_shared());
    let names = shared.enumerate().map(|(number, (id, wire))| {
        let word = wire.reference.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        let word = &word[word.len().saturating_sub(MAX_WORD)..];
        (id, if taken.insert(word) { word.to_owned() } else { format!("{word}_{}", number + 1) })
    });
    names.collect()
}
