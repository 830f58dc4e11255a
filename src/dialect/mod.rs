//! Rewrites a JSON Schema to what a provider accepts.
//!
//! A rewrite never forbids a value that the original allows, except for undeclared keys of objects
//! that do not explicitly allow them. A rule that a dialect lacks is moved into a description and
//! listed. A shape that it lacks travels in another form, which `align` undoes.
//!
//! The lenient dialects are a copy with few changes (`lenient`). The enforced ones take three
//! steps: `build` reduces the schema to a graph of forms, `confusion` makes sure that every answer
//! has one way back, and `write` spells the graph in the dialect.

mod budget;
mod build;
mod confusion;
mod containers;
mod form;
mod keyword;
mod lenient;
mod pointer;
mod strict_rules;
mod support;
mod text;
mod write;

pub use strict_rules::meets_strict_rules;

use crate::json::Json;
use budget::Budget;

/// The subset of JSON Schema that an API accepts. Each is a bit, for the keyword table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// OpenAI's `strict: true`.
    OpenAiStrict = 1,
    /// Anthropic's output format and strict tools.
    AnthropicStrict = 2,
    /// Gemini's `responseJsonSchema` and `parametersJsonSchema`.
    Gemini = 4,
    /// Any schema.
    Plain = 8,
    /// Any schema whose root is an object.
    ObjectRoot = 16,
    /// As `ObjectRoot`, for a server that drops `$ref`.
    Inlined = 32,
}

impl Dialect {
    /// The dialect that the shim knows by this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "openai-strict" => Self::OpenAiStrict,
            "anthropic-strict" => Self::AnthropicStrict,
            "gemini" => Self::Gemini,
            "plain" => Self::Plain,
            "object-root" => Self::ObjectRoot,
            "inlined" => Self::Inlined,
            _ => return None,
        })
    }

    /// Whether its schemas are sent with `strict: true`, which needs every object closed.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::OpenAiStrict | Self::AnthropicStrict)
    }
}

/// A schema in a provider's dialect.
#[derive(Debug)]
pub struct Rewrite {
    /// The schema, as JSON text.
    pub schema: String,
    /// What the reader of an answer must [`crate::align::Undo`].
    pub undo: u8,
    /// The rules that were left out: a JSON Pointer to the schema that holds each, and its keyword.
    pub unenforced: Vec<(String, String)>,
}

/// Rewrites `schema` in `dialect`, or says why it has no form there.
pub fn rewrite(schema: &Json, dialect: Dialect) -> Result<Rewrite, String> {
    let mut budget = Budget::new(schema);
    let rewritten = match dialect {
        Dialect::Plain | Dialect::ObjectRoot | Dialect::Inlined => {
            lenient::rewrite(schema, dialect, &mut budget)
        }
        _ => {
            let mut graph = build::build(schema, dialect, &mut budget);
            confusion::settle(&mut graph, dialect, &mut budget);
            let (text, undo) = write::write(&mut graph, dialect, &mut budget);
            Rewrite { schema: text, undo, unenforced: pointer::locate(schema, &graph.unenforced) }
        }
    };
    budget.fault(schema).map_or(Ok(rewritten), Err)
}
