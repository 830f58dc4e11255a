//! Which draft a schema is written in. Many real schemas name none, misspell it, or name one and
//! use the idioms of another.

use jsonschema::Draft;
use serde_json::Value;

use super::draft::{DRAFTS, NEWER_KEYWORDS, draft_named};
use super::error::JsonSchemaError;
use super::tidy;

/// Offers `accept` each reading of `schema`, the most literal first, until it takes one. If it takes
/// none, the error is that of the first.
pub(super) fn first_reading<T>(
    schema: &Value,
    assumed: Draft,
    accept: impl Fn(Value, Draft) -> Result<T, JsonSchemaError>,
) -> Result<T, JsonSchemaError> {
    let declared = schema["$schema"].as_str().and_then(draft_named);
    let own = declared.unwrap_or(assumed);
    let error = match accept(tidy::tidied(schema), own) {
        Ok(accepted) => return Ok(accepted),
        Err(error) => error,
    };
    // A draft that lacks a keyword in use would pass, in silence, values that the keyword refuses.
    let mut in_use = Vec::new();
    let mut has_ref_siblings = false;
    tidy::visit(&mut schema.clone(), |keywords, _| {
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
    as_written.chain(translated).find_map(|(schema, draft)| accept(schema, draft).ok()).ok_or(error)
}
