//! Whether a schema that a user wrote for a provider can be sent to it as strict, unchanged.

use super::keyword::{self, ARRAY, Keyword, OBJECT};
use super::support::supports;
use super::{Dialect, rewrite};
use crate::json::Json;

/// Whether `schema`, as it stands, may be sent with `strict: true`.
pub fn meets_strict_rules(schema: &Json, dialect: Dialect) -> bool {
    dialect.is_strict()
        && schema.get("type").and_then(Json::as_str) == Some("object")
        && !breaks_rules(schema, dialect)
        // The rewriter checks what takes the whole schema: references, recursion and counts.
        && rewrite(schema, dialect).is_ok_and(|rewritten| rewritten.undo == 0)
}

fn breaks_rules(schema: &Json, dialect: Dialect) -> bool {
    let types = schema.get("type").map_or(0, keyword::types_named);
    let closed = matches!(schema.get("additionalProperties"), Some(Json::Bool(false)));
    let stands_alone = schema.get("$ref").or(schema.get("anyOf"));
    schema.members().is_empty()
        || types & OBJECT != 0 && !closed
        || types & ARRAY != 0 && schema.get("items").is_none_or(|it| it.members().is_empty())
        || schema.members().iter().any(|(name, value)| {
            let Some(entry) = keyword::entry(name) else {
                return !["$schema", "$comment", "examples"].contains(&name.as_str());
            };
            !supports(dialect, entry, value)
                || entry.types != 0 && stands_alone.is_some_and(|it| !std::ptr::eq(it, value))
                || entry.keyword != Keyword::AdditionalProperties
                    && keyword::any_schema(entry, value, &mut |it| breaks_rules(it, dialect))
        })
}
