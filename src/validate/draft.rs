//! Which draft a schema is written in. Many real schemas name none, misspell it, or name one and
//! use the idioms of another.

use jsonschema::Draft;
use serde_json::Value;

use super::error::SchemaFault;
use super::tidy;

/// In the order in which they are tried when a schema is not valid in its own.
const DRAFTS: [(Draft, &str, &str); 5] = [
    (Draft::Draft7, "draft-07", "http://json-schema.org/draft-07/schema#"),
    (Draft::Draft201909, "draft-2019-09", "https://json-schema.org/draft/2019-09/schema"),
    (Draft::Draft202012, "draft-2020-12", "https://json-schema.org/draft/2020-12/schema"),
    (Draft::Draft4, "draft-04", "http://json-schema.org/draft-04/schema#"),
    (Draft::Draft6, "draft-06", "http://json-schema.org/draft-06/schema#"),
];

/// The keywords that constrain a value in some drafts and mean nothing in others.
pub(super) const NEWER_KEYWORDS: [&str; 16] = [
    "const",
    "contains",
    "propertyNames",
    "if",
    "then",
    "else",
    "prefixItems",
    "dependentRequired",
    "dependentSchemas",
    "minContains",
    "maxContains",
    "unevaluatedItems",
    "unevaluatedProperties",
    "$dynamicRef",
    "$recursiveRef",
    "contentSchema",
];

/// The draft that an option or a `$schema` names, however it is spelt.
pub fn draft_named(name: &str) -> Option<Draft> {
    let name = name.trim().to_ascii_lowercase();
    let name = match name.split_once("json-schema.org/") {
        Some((_, path)) => path.split("schema").next()?.trim_end_matches("hyper-"),
        None => &name,
    };
    match name.strip_prefix("draft")?.trim_matches(['-', '/', '0']) {
        "4" | "5" => Some(Draft::Draft4),
        "6" => Some(Draft::Draft6),
        "7" => Some(Draft::Draft7),
        "2019-09" => Some(Draft::Draft201909),
        "2020-12" => Some(Draft::Draft202012),
        _ => None,
    }
}

/// The `$schema` of a draft.
pub fn draft_uri(draft: Draft) -> &'static str {
    DRAFTS.iter().find(|entry| entry.0 == draft).map_or("", |entry| entry.2)
}

pub(super) fn draft_name(draft: Draft) -> &'static str {
    DRAFTS.iter().find(|entry| entry.0 == draft).map_or("", |entry| entry.1)
}

/// Offers `accept` each reading of `schema`, the most literal first, until it takes one. If it takes
/// none, the fault is that of the first.
pub(super) fn first_reading<T>(
    schema: &Value,
    assumed: Draft,
    accept: impl Fn(Value, Draft) -> Result<T, SchemaFault>,
) -> Result<T, SchemaFault> {
    let declared = schema["$schema"].as_str().and_then(draft_named);
    let own = declared.unwrap_or(assumed);
    let fault = match accept(tidy::tidied(schema), own) {
        Ok(accepted) => return Ok(accepted),
        Err(fault) => fault,
    };
    // A draft that lacks a keyword in use would pass, in silence, values that the keyword refuses.
    let mut in_use = Vec::new();
    let mut has_ref_siblings = false;
    tidy::visit(&mut schema.clone(), &mut |keywords, _| {
        has_ref_siblings |= keywords.contains_key("$ref") && keywords.len() > 1;
        in_use.extend(NEWER_KEYWORDS.iter().filter(|name| keywords.contains_key(**name)));
    });
    // So would an old draft, which ignores whatever stands beside a `$ref`.
    let needs_new_draft = has_ref_siblings && declared > Some(Draft::Draft7);
    let others = DRAFTS.iter().map(|entry| entry.0).filter(|draft| {
        let is_lost = |name: &&str| own.is_known_keyword(name) && !draft.is_known_keyword(name);
        *draft != own && !in_use.iter().any(is_lost) && (*draft > Draft::Draft7 || !needs_new_draft)
    });
    let as_written = others.clone().map(|draft| (tidy::tidied(schema), draft));
    let translated =
        [own].into_iter().chain(others).map(|draft| (tidy::translated(schema, draft), draft));
    as_written.chain(translated).find_map(|(schema, draft)| accept(schema, draft).ok()).ok_or(fault)
}
