//! Copies a schema, and all that it refers to, into one self-contained schema of draft 2020-12 in
//! which every reference is `#` or `#/$defs/name`. What nothing refers to is left behind.

use std::collections::{BTreeMap, BTreeSet};

use jsonschema::Draft;
use referencing::{Resolver, Uri};
use serde_json::{Value, json};

use super::draft::{NEWER_KEYWORDS, draft_uri};
use super::error::JsonSchemaError;
use super::options::options;
use super::tidy::{KeywordContent, Keywords, content_of, modernise_bounds};

/// A part is copied for each reference to a schema around it, and for each binding of its dynamic
/// anchors, so a small input could make a vast copy.
const MAX_COPIED_BYTES: usize = 32 * 1024 * 1024;

/// The keywords that only serve references, and so have no use once those are resolved.
const SCAFFOLDING: [&str; 9] = [
    "$schema",
    "$id",
    "id",
    "$anchor",
    "$dynamicAnchor",
    "$recursiveAnchor",
    "$vocabulary",
    "$defs",
    "definitions",
];

/// Where a document is to be found, given the URL that a reference names. `None`: not loaded yet.
pub(super) type FindDocument<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// A schema, with what is needed to resolve the references in it.
#[derive(Clone)]
struct ScopedSchema<'r> {
    schema: &'r Value,
    resolver: Resolver<'r>,
    draft: Draft,
}

/// The outermost schema in scope for each dynamic anchor. The recursive anchor has the empty name.
type Bindings<'r> = BTreeMap<&'r str, ScopedSchema<'r>>;

struct Flattener<'r, 'a> {
    locate: FindDocument<'a>,
    /// The reference that stands for a schema under some bindings, all known by address.
    references: BTreeMap<Vec<*const Value>, String>,
    names: BTreeSet<String>,
    waiting: Vec<(String, ScopedSchema<'r>, Bindings<'r>)>,
}

/// Flattens the schema at `uri`. A reference to a document that is not loaded is left out.
pub(super) fn flatten(
    resolver: &Resolver,
    uri: &str,
    locate: FindDocument,
) -> Result<Value, JsonSchemaError> {
    let mut flattener =
        Flattener { locate, references: BTreeMap::new(), names: BTreeSet::new(), waiting: vec![] };
    let mut flat =
        Keywords::from_iter([("$schema".to_owned(), draft_uri(Draft::Draft202012).into())]);
    let Some(root) = flattener.find(resolver, uri)? else { return Ok(flat.into()) };
    let bindings = bind(&root, Bindings::new());
    flattener.references.insert(identify(&root, &bindings), "#".to_owned());
    match flattener.copy(&root, &bindings)? {
        Value::Object(keywords) => flat.extend(keywords),
        boolean => return Ok(boolean),
    }
    let mut definitions = Keywords::new();
    let mut copied_bytes = 0;
    while let Some((name, place, bindings)) = flattener.waiting.pop() {
        let copy = flattener.copy(&place, &bindings)?;
        copied_bytes += name.len() + copy.to_string().len();
        if copied_bytes > MAX_COPIED_BYTES {
            return Err(JsonSchemaError(
                "Its references make the bundle larger than 32 MiB.".into(),
            ));
        }
        definitions.insert(name, copy);
    }
    if !definitions.is_empty() {
        flat.insert("$defs".to_owned(), definitions.into());
    }
    Ok(flat.into())
}

impl<'r> Flattener<'r, '_> {
    fn copy(
        &mut self,
        place: &ScopedSchema<'r>,
        bindings: &Bindings<'r>,
    ) -> Result<Value, JsonSchemaError> {
        let Value::Object(source) = place.schema else { return Ok(place.schema.clone()) };
        let draft = place.draft;
        let is_bare_reference = draft <= Draft::Draft7 && source.contains_key("$ref");
        let mut copy = Keywords::new();
        let mut references = Vec::new();
        for (keyword, value) in source {
            let name = keyword.as_str();
            let is_ignored = SCAFFOLDING.contains(&name)
                || (NEWER_KEYWORDS.contains(&name) && !draft.is_known_keyword(name))
                || (is_bare_reference && !matches!(name, "$ref" | "title" | "description"));
            let copied = match (content_of(name), value) {
                _ if is_ignored => continue,
                (_, Value::String(uri))
                    if matches!(name, "$ref" | "$dynamicRef" | "$recursiveRef") =>
                {
                    references.extend(self.refer(name, uri, place, bindings)?);
                    continue;
                }
                (KeywordContent::Schemas, _) => self.copy_part(value, place, bindings)?,
                (KeywordContent::NamedSchemas, Value::Object(named)) => {
                    let mut copies = Keywords::new();
                    for (key, part) in named {
                        copies.insert(key.clone(), self.copy_part(part, place, bindings)?);
                    }
                    copies.into()
                }
                // An unknown keyword may hold schemas, whose references would be left dangling.
                (KeywordContent::Other, Value::Object(_)) => continue,
                (KeywordContent::Other, Value::Array(items))
                    if items.iter().any(Value::is_object) =>
                {
                    continue;
                }
                _ => value.clone(),
            };
            copy.insert(keyword.clone(), copied);
        }
        modernise(&mut copy, draft);
        for reference in references {
            if copy.contains_key("$ref") {
                also_require(&mut copy, json!({ "$ref": reference }));
            } else {
                copy.insert("$ref".to_owned(), reference.into());
            }
        }
        Ok(copy.into())
    }

    fn copy_part(
        &mut self,
        part: &'r Value,
        parent: &ScopedSchema<'r>,
        bindings: &Bindings<'r>,
    ) -> Result<Value, JsonSchemaError> {
        if let Value::Array(parts) = part {
            return parts.iter().map(|part| self.copy_part(part, parent, bindings)).collect();
        }
        let draft = parent.draft.detect(part);
        let resource = draft.create_resource_ref(part);
        let resolver = parent.resolver.in_subresource(resource)?;
        let place = ScopedSchema { schema: part, resolver, draft };
        match resource.id() {
            Some(_) => self.copy(&place, &bind(&place, bindings.clone())),
            None => self.copy(&place, bindings),
        }
    }

    /// The local reference that stands for `uri`, whose target is queued for copying if it is new.
    fn refer(
        &mut self,
        keyword: &str,
        uri: &str,
        from: &ScopedSchema<'r>,
        bindings: &Bindings<'r>,
    ) -> Result<Option<String>, JsonSchemaError> {
        let Some(mut target) = self.find(&from.resolver, uri)? else { return Ok(None) };
        let fragment = uri.split_once('#').map_or("", |(_, fragment)| fragment);
        let is_dynamic = match keyword {
            "$dynamicRef" => target.schema["$dynamicAnchor"] == fragment,
            "$recursiveRef" => target.schema["$recursiveAnchor"] == true,
            _ => false,
        };
        if is_dynamic && let Some(outermost) = bindings.get(fragment) {
            target = outermost.clone();
        }
        let bindings = bind(&target, bindings.clone());
        let identity = identify(&target, &bindings);
        if let Some(known) = self.references.get(&identity) {
            return Ok(Some(known.clone()));
        }
        let name = self.name_after(uri);
        let reference = format!("#/$defs/{name}");
        self.references.insert(identity, reference.clone());
        self.waiting.push((name, target, bindings));
        Ok(Some(reference))
    }

    fn find(
        &mut self,
        from: &Resolver<'r>,
        uri: &str,
    ) -> Result<Option<ScopedSchema<'r>>, JsonSchemaError> {
        let (document, fragment) = uri.split_once('#').unwrap_or((uri, ""));
        let mut located = String::new();
        if !document.is_empty() {
            let base: &Uri<String> = &from.base_uri();
            let url = from.resolve_uri(&base.borrow(), document)?;
            let Some(found) = (self.locate)(url.as_str()) else { return Ok(None) };
            located = found;
        }
        let found = from.lookup(&format!("{located}#{fragment}"));
        let (schema, resolver, draft) = found?.into_inner();
        Ok(Some(ScopedSchema { schema, resolver, draft }))
    }

    /// A model reads these names, so each is the last word of the reference that led to it.
    fn name_after(&mut self, uri: &str) -> String {
        let (document, fragment) = uri.split_once('#').unwrap_or((uri, ""));
        let path = if fragment.is_empty() { document.split('?').next() } else { Some(fragment) };
        let last = path.and_then(|path| path.rsplit(['/', ':']).next()).unwrap_or_default();
        let stem = last.trim_end_matches(".json").trim_end_matches(".schema");
        let stem = match stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_") {
            empty if empty.is_empty() => "schema".to_owned(),
            stem => stem,
        };
        let mut name = stem.clone();
        let mut number = self.names.len();
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }
}

/// `bindings` as they are once the resource that holds `place` has been entered.
fn bind<'r>(place: &ScopedSchema<'r>, mut bindings: Bindings<'r>) -> Bindings<'r> {
    let mut names = vec![""];
    place.resolver.for_each_dynamic_anchor(&place.resolver.base_uri(), |name| names.push(name));
    for name in names {
        let Ok(found) = place.resolver.lookup(&format!("#{name}")) else { continue };
        let (schema, resolver, draft) = found.into_inner();
        if !name.is_empty() || schema["$recursiveAnchor"] == true {
            bindings.entry(name).or_insert(ScopedSchema { schema, resolver, draft });
        }
    }
    bindings
}

fn identify(place: &ScopedSchema, bindings: &Bindings) -> Vec<*const Value> {
    [place]
        .into_iter()
        .chain(bindings.values())
        .map(|place| std::ptr::from_ref(place.schema))
        .collect()
}

/// Puts the keywords of one schema of `draft` as draft 2020-12 has them.
fn modernise(keywords: &mut Keywords, draft: Draft) {
    modernise_bounds(keywords);
    let rest = keywords.shift_remove("additionalItems");
    if keywords.get("items").is_some_and(Value::is_array) {
        let first = keywords.shift_remove("items");
        keywords.extend(first.map(|first| ("prefixItems".to_owned(), first)));
        keywords.extend(rest.map(|rest| ("items".to_owned(), rest)));
    }
    if let Some(Value::Object(dependencies)) = keywords.shift_remove("dependencies") {
        for (key, wanted) in dependencies {
            let keyword = if wanted.is_array() { "dependentRequired" } else { "dependentSchemas" };
            also_require(keywords, json!({ keyword: { key: wanted } }));
        }
    }
    // A format that is newer than the schema's draft was only a hint there, and must stay one.
    if let Some(Value::String(format)) = keywords.get("format") {
        let is_known = |draft| options(draft, true).is_known_format(draft, format);
        if is_known(Draft::Draft202012) && !is_known(draft) {
            let hint = format!("Format: {format}");
            keywords.shift_remove("format");
            keywords.entry("description").or_insert(hint.into());
        }
    }
}

fn also_require(keywords: &mut Keywords, schema: Value) {
    if let Value::Array(all) = keywords.entry("allOf").or_insert(json!([])) {
        all.push(schema);
    }
}
