//! One rewrite, from a graph to what is sent.

use foldhash::HashSet;

use super::budget::{Budget, MAX_TEXT_BYTES, TOO_LARGE};
use super::support::Dialect;
use super::wire::Presence;
use super::{confusion, lenient, local, lower, write};
use crate::schema::{Forms, Graph, locate, without_private_keywords};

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
    let (mut schema, forms, mut unenforced) = match dialect.base() {
        Dialect::Plain | Dialect::ObjectRoot => {
            let (schema, forms) = lenient::rewrite(graph, dialect, &mut budget);
            (without_private_keywords(&schema), forms, HashSet::default())
        }
        base => {
            let mut lowered = lower::lower(graph, base, &mut budget);
            confusion::settle(&mut lowered, base, &mut budget);
            budget.reason(graph.source).map_or(Ok(()), Err)?;
            // Claude may skip an optional key that stands before a required one.
            if dialect == Dialect::AnthropicStrict {
                for wire in &mut lowered.wires {
                    wire.fields.sort_by_key(|field| field.presence != Presence::Required);
                }
            }
            let (schema, forms) = write::write(&mut lowered, base, &mut budget);
            if schema.to_string().len() > MAX_TEXT_BYTES {
                budget.give_up(TOO_LARGE, None);
            }
            (schema, forms, lowered.unenforced)
        }
    };
    budget.reason(graph.source).map_or(Ok(()), Err)?;
    if let Some(reader) = dialect.local_reader() {
        schema = local::fit(graph.source, &schema, reader, &mut unenforced);
    }
    Ok(Rewrite { schema: schema.to_string(), forms, unenforced: locate(graph.source, &unenforced) })
}

/// The rewrite that answers may follow. They may keep the original form too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Undo {
    /// There was none.
    Nothing,
    /// The root was wrapped. This needs no knowledge of the schema that was sent.
    Root,
    /// This very schema was sent in this dialect.
    Dialect(Dialect),
}

impl Undo {
    /// The forms that this rewrite gave the nodes of `graph`.
    pub fn forms(self, graph: &Graph) -> Forms {
        match self {
            Undo::Dialect(dialect) => {
                rewrite(graph, dialect).map(|it| it.forms).unwrap_or_default()
            }
            _ => Forms::of_root(self == Undo::Root),
        }
    }
}
