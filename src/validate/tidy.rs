//! Mends the slips of real schemas that a meta-schema refuses though their meaning is plain.

use jsonschema::Draft;
use serde_json::{Map, Value};

use super::draft::{draft_named, draft_uri};
use super::pattern::modernise;

pub(super) type Keywords = Map<String, Value>;

/// What a keyword's value is made of.
pub(super) enum KeywordContent {
    /// A schema, or a list of them.
    Schemas,
    /// Schemas by name.
    NamedSchemas,
    /// JSON that only looks like a schema.
    Data,
    /// No schema, unless the keyword is unknown and a `$ref` points into it.
    Other,
}

pub(super) fn content_of(keyword: &str) -> KeywordContent {
    match keyword {
        "additionalItems"
        | "additionalProperties"
        | "allOf"
        | "anyOf"
        | "contains"
        | "else"
        | "contentSchema"
        | "if"
        | "items"
        | "not"
        | "oneOf"
        | "prefixItems"
        | "propertyNames"
        | "then"
        | "unevaluatedItems"
        | "unevaluatedProperties" => KeywordContent::Schemas,
        "$defs" | "definitions" | "dependencies" | "dependentSchemas" | "patternProperties"
        | "properties" => KeywordContent::NamedSchemas,
        "const" | "default" | "dependentRequired" | "enum" | "example" | "examples" => {
            KeywordContent::Data
        }
        _ => KeywordContent::Other,
    }
}

/// Calls `edit` on each object in `schema` that may be a schema, saying whether it surely is one.
pub(super) fn visit(schema: &mut Value, mut edit: impl FnMut(&mut Keywords, bool)) {
    visit_part(schema, true, &mut edit);
}

fn visit_part(part: &mut Value, is_schema: bool, edit: &mut impl FnMut(&mut Keywords, bool)) {
    match part {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_part(item, is_schema, edit)),
        Value::Object(keywords) => {
            edit(keywords, is_schema);
            for (keyword, value) in keywords {
                match (content_of(keyword), value) {
                    (KeywordContent::Schemas, value) => visit_part(value, is_schema, edit),
                    (KeywordContent::NamedSchemas, Value::Object(named)) => {
                        named.values_mut().for_each(|value| visit_part(value, is_schema, edit));
                    }
                    (KeywordContent::Other, value) => visit_part(value, false, edit),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// `schema` with the same meaning, in the form that meta-schemas ask for.
pub(super) fn tidied(schema: &Value) -> Value {
    let mut schema = match schema {
        // Draft 4 has no boolean schemas.
        Value::Bool(true) => return serde_json::json!({}),
        Value::Bool(false) => return serde_json::json!({ "not": {} }),
        _ => schema.clone(),
    };
    if let Some(root) = schema.as_object_mut() {
        root.shift_remove("$schema");
    }
    let mut has_references = false;
    visit(&mut schema, |keywords, is_schema| {
        for name in ["$ref", "$dynamicRef", "$recursiveRef", "$id", "id"] {
            let Some(Value::String(uri)) = keywords.get_mut(name) else { continue };
            has_references |= name.ends_with("ef");
            *uri = match draft_named(uri) {
                Some(meta) if name == "$ref" && uri.contains("json-schema.org/") => {
                    respell_meta_schema(uri, meta)
                }
                _ => encode_uri(uri),
            };
        }
        if is_schema {
            drop_malformed_notes(keywords);
            drop_empty_rules(keywords);
        }
    });
    if !has_references {
        drop_ids(&mut schema, false);
    }
    schema
}

/// `schema` tidied, with the idioms of other drafts put as `draft` has them.
pub(super) fn translated(schema: &Value, draft: Draft) -> Value {
    let mut schema = schema.clone();
    visit(&mut schema, |keywords, _| {
        if draft > Draft::Draft4 {
            modernise_bounds(keywords);
        }
        gather_required_flags(keywords);
        if keywords.get("type").is_some_and(|name| name == "any") {
            keywords.shift_remove("type");
        }
        if let Some(Value::String(uri)) = keywords.get_mut("$ref") {
            *uri = uri.replace("#definitions/", "#/definitions/");
        }
    });
    let mut schema = tidied(&schema);
    // Generators give every part an id, not knowing that this changes what `#` means within it.
    drop_ids(&mut schema, true);
    schema
}

/// Rewrites each pattern for the strict parser of the validator.
pub(super) fn modernise_patterns(schema: &mut Value) {
    visit(schema, |keywords, _| {
        if let Some(Value::String(pattern)) = keywords.get_mut("pattern") {
            *pattern = modernise(pattern);
        }
        let Some(Value::Object(named)) = keywords.get_mut("patternProperties") else { return };
        for (pattern, schema) in std::mem::take(named) {
            let mut pattern = modernise(&pattern);
            // Two spellings of one pattern must both keep their schemas.
            while named.contains_key(&pattern) {
                pattern.push_str("(?:)");
            }
            named.insert(pattern, schema);
        }
    });
}

/// Draft 4's `"exclusiveMinimum": true` becomes the bound itself.
pub(super) fn modernise_bounds(keywords: &mut Keywords) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        let Some(&Value::Bool(is_exclusive)) = keywords.get(flag) else { continue };
        keywords.shift_remove(flag);
        if is_exclusive && let Some(limit) = keywords.shift_remove(bound) {
            keywords.insert(flag.to_owned(), limit);
        }
    }
}

/// Escapes what a URI may not hold, as in `#/definitions/List<Item>`.
pub(super) fn encode_uri(uri: &str) -> String {
    let bytes = uri.as_bytes();
    let is_escape = |at| {
        bytes.get(at + 1..at + 3).is_some_and(|hex: &[u8]| hex.iter().all(u8::is_ascii_hexdigit))
    };
    // Brackets are allowed around an IPv6 host alone.
    let host_end = uri.find("://[").and_then(|_| uri.find(']')).map_or(0, |at| at + 1);
    let mut encoded = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        let is_allowed = match byte {
            b'%' => is_escape(at),
            b'#' => !encoded.contains('#'),
            b'[' | b']' => at < host_end,
            _ => byte.is_ascii_alphanumeric() || b"-._~:/?@!$&'()*+,;=".contains(&byte),
        };
        if is_allowed {
            encoded.push(byte.into());
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

fn respell_meta_schema(uri: &str, meta: Draft) -> String {
    let (document, fragment) = uri.split_once('#').unwrap_or((uri, ""));
    if !document.ends_with("/schema") || document.ends_with("hyper-schema") {
        return uri.to_owned();
    }
    format!("{}#{fragment}", draft_uri(meta).trim_end_matches('#'))
}

/// An annotation of the wrong type constrains nothing, so it is no reason to refuse the schema.
fn drop_malformed_notes(keywords: &mut Keywords) {
    let has_id = ["$id", "id"].iter().any(|id| keywords.get(*id).is_some_and(Value::is_string));
    match keywords.get("$schema").and_then(Value::as_str).and_then(draft_named) {
        Some(draft) if has_id => keywords.insert("$schema".to_owned(), draft_uri(draft).into()),
        _ => keywords.shift_remove("$schema"),
    };
    keywords.retain(|keyword, value| match keyword.as_str() {
        "title" | "description" | "$comment" | "format" | "$id" => value.is_string(),
        // After draft 4 this is an unknown keyword, under which a `$ref` may find a schema.
        "id" => value.is_string() || value.is_object(),
        "readOnly" | "writeOnly" | "deprecated" => value.is_boolean(),
        "examples" => value.is_array(),
        _ => true,
    });
}

/// Older meta-schemas refuse a repeated entry, and an empty `required`.
fn drop_empty_rules(keywords: &mut Keywords) {
    for name in ["required", "enum", "type"] {
        let Some(Value::Array(entries)) = keywords.get_mut(name) else { continue };
        let mut seen = std::collections::BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.to_string()));
    }
    let required = keywords.get("required");
    if required.is_some_and(|value| *value == false || value.as_array().is_some_and(Vec::is_empty))
    {
        keywords.shift_remove("required");
    }
}

/// Draft 3's `"required": true` on a property becomes an entry in its parent's list.
fn gather_required_flags(keywords: &mut Keywords) {
    // A parent is visited first, so a flag that is still here stands where it has no meaning.
    if keywords.get("required").is_some_and(Value::is_boolean) {
        keywords.shift_remove("required");
    }
    let Some(Value::Object(properties)) = keywords.get("properties") else { return };
    let flagged = properties.iter().filter(|(_, property)| property["required"] == true);
    let names: Vec<Value> = flagged.map(|(name, _)| name.as_str().into()).collect();
    if !names.is_empty()
        && let Value::Array(required) = keywords.entry("required").or_insert(Value::Array(vec![]))
    {
        required.extend(names);
    }
}

/// Removes ids. With `keep_targets`, the root's stays, and so does any that a `$ref` may name.
fn drop_ids(schema: &mut Value, keep_targets: bool) {
    let mut targets = Vec::new();
    visit(schema, |keywords, _| {
        let reference = keywords.get("$ref").and_then(Value::as_str);
        let by_name = reference.filter(|uri| *uri != "#" && !uri.starts_with("#/"));
        targets.extend(by_name.and_then(|uri| uri.split("#/").next()).map(str::to_owned));
    });
    let mut is_root = true;
    visit(schema, |keywords, is_schema| {
        let is_kept = |id: &str| {
            let id = id.trim_end_matches('#');
            let is_named = |target: &String| target.ends_with(id) || id.ends_with(target.as_str());
            keep_targets && !targets.is_empty() && (is_root || targets.iter().any(is_named))
        };
        for name in ["id", "$id"] {
            if is_schema
                && keywords.get(name).and_then(Value::as_str).is_some_and(|id| !is_kept(id))
            {
                keywords.shift_remove(name);
            }
        }
        is_root = false;
    });
}
