//! Keywords by which the shim tells the core what a validator does. No model or provider sees them.

use crate::json::Json;

const PREFIX: &str = "x-trueshape-";

/// Marks a string that the validator wants as a `Date`.
pub const DATE: &str = "x-trueshape-date";
/// Marks a value that the validator would coerce from any other type.
pub const COERCED: &str = "x-trueshape-coerced";
/// Marks a value that has a default which cannot be shown as `default`.
pub const DEFAULT: &str = "x-trueshape-default";
/// Marks the root of a schema whose validator does not know OpenAPI's `nullable`.
pub const IGNORES_NULLABLE: &str = "x-trueshape-ignores-nullable";

/// A schema, or a part of one, as it may be shown or sent.
pub fn without_private_keywords(schema: &Json) -> Json {
    match schema {
        Json::List(items) => Json::List(items.iter().map(without_private_keywords).collect()),
        Json::Object(members) => {
            let public = members.iter().filter(|(key, _)| !key.starts_with(PREFIX));
            public.map(|(key, value)| (key.clone(), without_private_keywords(value))).collect()
        }
        _ => schema.clone(),
    }
}
