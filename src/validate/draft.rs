//! The drafts of JSON Schema, by name and by keyword.

use jsonschema::Draft;

/// In the order in which they are tried when a schema is not valid in its own.
pub(super) const DRAFTS: [(Draft, &str, &str); 5] = [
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
