//! One rewrite, from a graph to what is sent.

use super::budget::{Budget, MAX_TEXT_BYTES, TOO_LARGE};
use super::form::Forms;
use super::support::Dialect;
use super::{confusion, lenient, lower, write};
use crate::schema::{Graph, locate, without_private_keywords};

/// A schema in a provider's dialect.
#[derive(Debug)]
pub struct Rewrite {
    /// The schema, as JSON text.
    pub schema: String,
    /// What the reader of an answer must undo.
    pub forms: Forms,
    /// The rules that were left out: a JSON Pointer to the schema that holds each, and its keyword.
    pub unenforced: Vec<(String, String)>,
}

/// Rewrites a schema in `dialect`, or says why it has no form there.
pub fn rewrite(graph: &Graph, dialect: Dialect) -> Result<Rewrite, String> {
    let mut budget = Budget::default();
    let rewrite = match dialect {
        Dialect::Plain | Dialect::ObjectRoot | Dialect::Inlined => {
            let (schema, forms) = lenient::rewrite(graph, dialect, &mut budget);
            let schema = without_private_keywords(&schema).to_string();
            Rewrite { schema, forms, unenforced: Vec::new() }
        }
        Dialect::OpenAiStrict | Dialect::AnthropicStrict | Dialect::Gemini => {
            let mut lowered = lower::lower(graph, dialect, &mut budget);
            confusion::settle(&mut lowered, dialect, &mut budget);
            budget.reason(graph.source).map_or(Ok(()), Err)?;
            let (schema, forms) = write::write(&mut lowered, dialect, &mut budget);
            let schema = schema.to_string();
            if schema.len() > MAX_TEXT_BYTES {
                budget.give_up(TOO_LARGE, None);
            }
            Rewrite { schema, forms, unenforced: locate(graph.source, &lowered.unenforced) }
        }
    };
    budget.reason(graph.source).map_or(Ok(rewrite), Err)
}
