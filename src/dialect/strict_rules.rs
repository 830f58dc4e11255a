//! Whether a schema that a user wrote for a provider can be sent to it as strict, unchanged.

use super::local::fit;
use super::rewrite::rewrite;
use super::support::Dialect;
use crate::json::Json;
use crate::schema::{Graph, Keyword, KeywordInfo, Types};

/// Whether the schema, as it stands, may be sent with `strict: true`.
pub fn meets_strict_rules(graph: &Graph, dialect: Dialect) -> bool {
    dialect.is_strict()
        && graph.source.get("type").and_then(Json::as_str) == Some("object")
        && !breaks_rules(graph.source, dialect.base())
        && dialect.local_reader().is_none_or(|reader| {
            fit(graph.source, graph.source, reader, &mut Default::default()) == *graph.source
        })
        // The rewriter checks what takes the whole schema: references, recursion and counts.
        && rewrite(graph, dialect).is_ok_and(|rewritten| rewritten.forms.is_empty())
}

fn breaks_rules(schema: &Json, dialect: Dialect) -> bool {
    let types = schema.get("type").map_or(Types::NONE, Types::named);
    let is_closed = schema.get("additionalProperties") == Some(&Json::Bool(false));
    let stands_alone = schema.get("$ref").or(schema.get("anyOf"));
    schema.members().is_empty()
        || types.meets(Types::OBJECT) && !is_closed
        || types.meets(Types::ARRAY) && schema.get("items").is_none_or(|it| it.members().is_empty())
        || schema.members().iter().any(|(name, value)| {
            let Some(info) = KeywordInfo::named(name) else {
                return !["$schema", "$comment", "examples"].contains(&name.as_str());
            };
            !dialect.takes(info, value)
                || !info.is_annotation() && stands_alone.is_some_and(|it| !std::ptr::eq(it, value))
                || info.keyword != Keyword::AdditionalProperties
                    && info.schemas(value).into_iter().any(|it| breaks_rules(it, dialect))
        })
}
