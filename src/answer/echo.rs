//! Recognises a model that repeats the schema instead of answering.

use crate::json::Json;
use crate::locate::Span;
use crate::read::{Document, Kind, NodeId};
use crate::schema::ROOT_TYPE;
use crate::shape::{SCHEMA_KEYWORDS, Schema, is_blank};

/// Keywords under which a schema goes on describing the answer's outermost object.
const LEADING_KEYWORDS: [&str; 5] = ["items", "anyOf", "oneOf", "$defs", "definitions"];

const MAX_WRAPPERS: usize = 3;

/// Whether a span repeats one of the TypeScript types that the model was shown. Only a readable
/// value under the answer's own name, as in `type Answer = ["oak"]`, may be an answer.
pub(super) fn is_type(document: Document, span: &Span) -> bool {
    let before = document.text[..span.start].trim_end();
    let named = before.strip_suffix('=').unwrap_or(before).trim_end();
    let keyword = named.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let is_value = span.halt.is_none() && !document.has_bare_word(&span.nodes);
    keyword.trim_end().ends_with(if named.len() < before.len() { "type" } else { "interface" })
        && named[keyword.len()..].starts_with(char::is_uppercase)
        && !(is_value && named.ends_with(ROOT_TYPE))
}

/// Whether a finished value is the schema or its items' schema, bare or in a wrapper.
pub(super) fn is_echo(document: Document, mut node: NodeId, schema: &Schema) -> bool {
    let Some(source) = &schema.source else { return false };
    for _ in 0..=MAX_WRAPPERS {
        let items = source.get("items").filter(|items| items.get("properties").is_some());
        if is_copy(document, node, source)
            || items.is_some_and(|items| is_copy(document, node, items))
        {
            return true;
        }
        let is_declared = |key| schema.outline.declares(&document.string(key));
        let inner = match document.node(node).kind {
            Kind::List if schema.shape(schema.root).lists.is_empty() => document.sole_child(node),
            Kind::Object if !document.children(node).any(is_declared) => {
                document.member(node, "schema").or(document.sole_child(node).map(|key| key + 1))
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        node = inner;
    }
    false
}

/// Whether a model filled in the schema's `properties` instead of writing a value. The schema's
/// own `title` and `description` might otherwise pass for the answer's.
pub(super) fn is_inside_schema(document: Document, node: NodeId, schema: &Schema) -> bool {
    let outline = &schema.outline;
    let is_declared = |key| outline.declares(&document.string(key));
    let copies = |keyword| {
        let own = schema.source.as_ref().and_then(|source| source.get(keyword));
        document
            .member(node, keyword)
            .zip(own)
            .is_some_and(|(value, own)| document.to_json(value).means(own))
    };
    let describes = |values| document.to_json(values).members().iter().all(|it| is_schema(&it.1));
    document.member(node, "properties").is_some_and(|values| {
        document.node(values).kind == Kind::Object
            && !outline.declares("properties")
            && document.children(values).any(is_declared)
            && ["type", "title", "description"].into_iter().any(|keyword| {
                // An answer beside a true copy of the schema is sound, unless they share a key.
                copies(keyword) && (outline.declares(keyword) || !describes(values))
            })
    })
}

/// How many of a finished value's strings are copied from the schema, if it says nothing else. Beside
/// them it may have the blanks of a template: `{"name": "string", "age": 0, "active": true}`.
pub(super) fn count_stand_ins(document: Document, root: NodeId, schema: &Schema) -> usize {
    let (stand_ins, mut key, mut count) = (&schema.outline.stand_ins, None, 0);
    for id in root..document.node(root).next {
        match document.node(id).kind {
            _ if document.node(id).is_key() => key = Some(id),
            Kind::String if is_blank(document.content_bytes(id)) => {}
            Kind::String if stand_ins.contains(document.content_bytes(id)) => {
                let name = key.map(|key| document.string(key)).unwrap_or_default();
                count += usize::from(stand_ins.is_copy(&name, document.content(id)));
            }
            Kind::Number if is_blank(document.bytes(id)) => {}
            Kind::String | Kind::Number | Kind::Word => return 0,
            _ => {}
        }
    }
    count
}

/// Whether a finished value is the schema, perhaps with small changes, or its `properties`.
fn is_copy(document: Document, node: NodeId, schema: &Json) -> bool {
    if document.node(node).kind != Kind::Object {
        return false;
    }
    let shares_keywords = document.children(node).all(|key| {
        let key = document.string(key);
        schema.get(&key).is_some()
            || matches!(
                &*key,
                "$schema" | "type" | "title" | "description" | "required" | "additionalProperties"
            )
    });
    let is_described =
        document.children(node).all(|key| document.node(key + 1).kind == Kind::Object);
    if !shares_keywords && !is_described || document.children(node).next().is_none() {
        return false;
    }
    let value = document.to_json(node);
    shares_keywords && repeats(&value, schema)
        || schema.get("properties").is_some_and(|declared| {
            value.members().len() == declared.members().len()
                && value.members().iter().all(|(name, described)| {
                    let own = declared.get(name);
                    is_schema(described) && own.is_some_and(|own| restates(described, own))
                })
        })
}

fn repeats(value: &Json, schema: &Json) -> bool {
    if let (Some(written), Some(declared)) = (value.get("properties"), schema.get("properties"))
        && !declared.members().is_empty()
    {
        let (written, count) = (written.members(), declared.members().len());
        // A schema that itself describes schemas is echoed only by all of its own keys.
        let is_enough =
            written.len() == count || !written.is_empty() && declared.get("properties").is_none();
        let is_declared = |(name, described): &(String, Json)| {
            declared.get(name).is_some_and(|own| is_schema(described) || described.means(own))
        };
        return is_enough && written.iter().all(is_declared);
    }
    let is_deeper = LEADING_KEYWORDS.iter().any(|keyword| {
        value.get(keyword).zip(schema.get(keyword)).is_some_and(|(value, schema)| {
            !matches!(value, Json::Bool(_)) && (value.means(schema) || repeats(value, schema))
        })
    });
    is_deeper
        || is_schema(value)
            && restates(value, schema)
            && (value.members().len() > 2 || restates(schema, value))
}

fn is_schema(value: &Json) -> bool {
    SCHEMA_KEYWORDS.iter().any(|keyword| value.get(keyword).is_some())
}

/// Whether `schema` says all that `value` says.
fn restates(value: &Json, schema: &Json) -> bool {
    let agrees = |(key, part): &(String, Json)| {
        key == "$schema" || schema.get(key).is_some_and(|own| own.means(part))
    };
    value.members().iter().all(agrees)
}
