//! Recognises what a model puts around a value: a sole key, a list of one, a schema or a call.

use super::context::Mode;
use super::fit::{Choice, Grade};
use super::plan::Aligner;
use crate::calls::{ARGUMENT_KEYS, LABEL_KEYS, NAME_KEYS};
use crate::read::{Document, Kind, NodeId};
use crate::schema::ROOT_KEY;
use crate::shape::{OtherKeys, Schema, ShapeId, fold_key};

const MAX_WRAPPERS: usize = 3;

/// Words in the name of a key that holds something other than the answer: `{"example_row": {…}}`.
const OTHER_THINGS: &str = "no not error warning exception example refusal missing invalid unknown \
    excluded rejected failed failure skipped unavailable unsupported wrong incorrect bad old \
    outdated before deleted removed";

/// Names for a value that say nothing about it.
const BLANK_NAMES: [&str; 8] =
    ["item", "value", "list", "data", "result", "answer", "output", "response"];

/// The keys of a schema that may stand beside the `properties` that a model filled in.
const SCHEMA_KEYS: [&str; 6] =
    ["$schema", "type", "title", "description", "required", "additionalProperties"];

/// Whether a key or a tag with this name holds something other than the answer.
pub fn names_other_thing(name: &str) -> bool {
    words(name).any(|word| OTHER_THINGS.split(' ').any(|known| known == word))
}

/// Whether a sole key with this name may be a wrapper around the answer. Records are known by their
/// keys, under any name. Plain values are not, as `{"missing": ["name"]}` shows, so their wrapper
/// must have a name that says nothing, or one from the schema's title or description.
pub fn may_be_wrapper(schema: &Schema, key: &str) -> bool {
    let (outline, name) = (&schema.outline, words(key).collect::<Vec<_>>());
    let is_named_by = |keyword| {
        let text = schema.source.as_ref().and_then(|source| source.get(keyword)?.as_str());
        text.is_some_and(|text| name.iter().all(|word| words(text).any(|own| own == *word)))
    };
    let is_blank = || name.iter().all(|word| BLANK_NAMES.contains(&word.as_str()));
    let has_keys = !outline.keyless_lists && !outline.keyless_objects;
    !outline.declares(key)
        && !names_other_thing(key)
        && (has_keys || is_blank() || is_named_by("title") || is_named_by("description"))
}

/// The words of a name or a text, in lower case and less any plural `s`: `notFound`, `not_found`.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let hump =
        |&(at, c): &(usize, char)| c.is_uppercase() && text[..at].ends_with(char::is_lowercase);
    let borders: Vec<_> =
        text.char_indices().filter(hump).map(|(at, _)| at).chain([text.len()]).collect();
    let parts =
        borders.into_iter().scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
    let words = parts.flat_map(|part| part.split(|c: char| !c.is_alphanumeric()));
    words
        .filter(|word| !word.is_empty())
        .map(|word| fold_key(word.strip_suffix(['s', 'S']).unwrap_or(word)))
}

impl Aligner<'_> {
    pub(super) fn rewritten_root(&mut self, node: NodeId) -> Option<NodeId> {
        let inner = self
            .context
            .document
            .sole_member(node, ROOT_KEY)
            .filter(|_| self.context.schema.wraps_root)?;
        let root = self.context.schema.root;
        let outer = self.plan(node, root, true).fit;
        // The original form may have a key named `value` too.
        (self.admits(inner, root) || !outer.fits() || outer.is_stranger).then_some(inner)
    }

    /// How many wrappers stand around an attempt at the answer, if there is one inside.
    pub(super) fn count_wrappers(&mut self, node: NodeId, around: usize) -> Option<usize> {
        let document = self.context.document;
        let plan = self.plan(node, self.context.schema.root, true);
        let is_wrapped = matches!(plan.choice, Choice::Wrap(_));
        let fits = plan.fit.grade != Grade::Misfit && !plan.fit.is_stranger;
        if (!fits || is_wrapped)
            && around < MAX_WRAPPERS
            && self.context.settings.mode == Mode::Align
            && let Some(inner) = self.wrapped(node)
            && (!plan.fit.is_stranger || !plan.fit.fits() || self.has_only_declared_keys(inner))
            && let Some(count) = self.count_wrappers(inner, around + 1)
        {
            return Some(count);
        }
        let outline = &self.context.schema.outline;
        let in_list = document.node(node.saturating_sub(1)).kind == Kind::List;
        let root = self.context.schema.shape(self.context.schema.root);
        let is_attempt = match (document.node(node).kind, plan.choice) {
            // The list around an item that does not fit is the answer's own.
            (Kind::Object, _) if in_list && !fits && root.lists.iter().any(|it| it.is_stated) => {
                false
            }
            (Kind::String, Choice::JsonInString) => fits,
            (Kind::String, _) if !in_list => false,
            (Kind::Object, _) => {
                // A map has no keys to be known by, and a key around one may be its own.
                fits && in_list
                    || document.children(node).any(|key| outline.declares(&document.string(key)))
            }
            (Kind::List, Choice::List(branch)) => {
                let has_records =
                    document.children(node).any(|item| document.node(item).is_container());
                let is_stated = root.lists[branch as usize].is_stated;
                is_stated && (fits || outline.keyless_lists != has_records)
            }
            (Kind::List | Kind::Null, _) => false,
            _ => fits && !is_wrapped && around == 1,
        };
        is_attempt.then_some(around)
    }

    /// Whether a value is surely the answer, and not data that merely shares a key with it.
    fn has_only_declared_keys(&self, node: NodeId) -> bool {
        let document = self.context.document;
        if document.node(node).kind == Kind::String {
            let inside = self.read_inside(node);
            return inside.is_some_and(|inside| self.inside(&inside).has_only_declared_keys(0));
        }
        let is_declared = |key| self.context.schema.outline.declares(&document.string(key));
        document.node(node).kind == Kind::Object
            && (document.sole_child(node).is_some() || document.children(node).all(is_declared))
    }

    /// What a whole answer holds, if it may be a wrapper.
    pub(super) fn wrapped(&self, node: NodeId) -> Option<NodeId> {
        let (document, schema) = (self.context.document, self.context.schema);
        let Some(child) = document.sole_child(node) else {
            let arguments = call_arguments(document, node, schema);
            return filled_properties(document, node, schema)
                .or(arguments.filter(|&inner| self.has_only_declared_keys(inner)));
        };
        if document.node(node).kind == Kind::List {
            return Some(child);
        }
        let (key, inner) = (document.string(child), child + 1);
        let is_repeated = document.member(inner, &key).is_some() && schema.outline.declares(&key);
        let may_hold_value = document.node(inner).is_container()
            || document.node(inner).kind == Kind::String
                && document.content(inner).trim_start().starts_with(['{', '[']);
        (may_hold_value && (may_be_wrapper(schema, &key) || is_repeated)).then_some(inner)
    }

    /// What an object inside the answer holds, if it is a list's `item` or an object's `properties`.
    pub(super) fn inner_wrapped(&self, node: NodeId, id: ShapeId) -> Option<NodeId> {
        let (document, schema) = (self.context.document, self.context.schema);
        if self.context.settings.mode != Mode::Align || id == schema.root {
            return None;
        }
        let mut keys = ["item", "items"].into_iter().filter(|key| {
            let items = schema.shape(id).lists.iter().map(|list| schema.shape(list.rest));
            let mut objects = items.flat_map(|item| &item.objects);
            !objects.any(|object| object.names.contains(key) || object.properties.is_empty())
        });
        match schema.shape(id).objects.is_empty() {
            true if schema.shape(id).lists.is_empty() => None,
            true => keys.find_map(|key| document.sole_member(node, key)),
            false => filled_properties(document, node, schema),
        }
    }
}

/// The value under `key`, if each other key of the object is one of `beside`.
fn held_beside(document: Document, node: NodeId, key: &str, beside: &[&str]) -> Option<NodeId> {
    let is_expected = |other| {
        let other = document.string(other);
        other == key || beside.contains(&&*other)
    };
    // Most objects are ruled out by their first key.
    let is_object = document.node(node).kind == Kind::Object;
    (is_object && document.children(node).all(is_expected)).then(|| document.member(node, key))?
}

/// The arguments of what is written as a tool call: `{"name": "f", "arguments": {…}}`.
fn call_arguments(document: Document, node: NodeId, schema: &Schema) -> Option<NodeId> {
    let arguments = ARGUMENT_KEYS.into_iter().find_map(|key| {
        held_beside(document, node, key, &[NAME_KEYS, LABEL_KEYS].concat())
            .filter(|_| !schema.outline.declares(key))
    })?;
    let is_object = document.raw(arguments).trim_start_matches(['"', '\'']).starts_with('{');
    (is_object && NAME_KEYS.iter().any(|key| document.member(node, key).is_some()))
        .then_some(arguments)
}

/// The values of an object that is written as a schema, unless a keyword may be one of its keys.
fn filled_properties(document: Document, node: NodeId, schema: &Schema) -> Option<NodeId> {
    let values = held_beside(document, node, "properties", &SCHEMA_KEYS)?;
    let is_keyword = |key| {
        let name = document.string(key);
        match &*name {
            "type" => document.raw(key + 1).trim_matches(['"', '\'']) == "object",
            _ => !schema.outline.declares_anywhere(&name),
        }
    };
    (document.node(values).kind == Kind::Object && document.children(node).all(is_keyword))
        .then_some(values)
}

/// Whether a tool's name would pass for the answer's `name`. Many things have `parameters` or an
/// `input`, so those count only if they hold a `name` too, or if the name is written as a
/// function's: `find_dog`, not `Adam`.
pub fn is_call(document: Document, node: NodeId, schema: &Schema) -> bool {
    let (outline, objects) = (&schema.outline, &schema.shape(schema.root).objects);
    let Some(name) = document.member(node, "name").filter(|_| outline.declares("name")) else {
        return false;
    };
    let name = document.raw(name).trim_matches(['"', '\'']);
    let is_function = name.starts_with(char::is_lowercase) && !name.contains(' ');
    let holds_arguments = |key: &str| {
        document.member(node, key).is_some_and(|inner| {
            let is_object = document.raw(inner).trim_start_matches(['"', '\'']).starts_with('{');
            !outline.declares(key)
                && (is_object || document.node(inner).kind == Kind::Null)
                && (key == "arguments" || is_function || document.member(inner, "name").is_some())
        })
    };
    let is_field = |key| {
        let key = document.string(key);
        outline.declares(&key) && !NAME_KEYS.contains(&&*key) && !LABEL_KEYS.contains(&&*key)
    };
    let is_tagged = document.text[..document.node(node).start].trim_end().ends_with("<tool_call>");
    (ARGUMENT_KEYS.into_iter().any(holds_arguments) || is_tagged && is_function)
        && !document.children(node).any(is_field)
        && !objects.iter().any(|object| matches!(object.other_keys, OtherKeys::Allowed(_)))
}
