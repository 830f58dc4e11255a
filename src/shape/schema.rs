//! A compiled schema: its shapes, and what is known of it as a whole.

use super::compile::{Shapes, compile};
use super::model::{Shape, ShapeId};
use super::outline::Outline;
use crate::dialect::{Dialect, Forms, rewrite};
use crate::json::Json;
use crate::schema::{Graph, without_private_keywords};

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

/// All that reading a reply needs of its schema.
pub struct Schema {
    shapes: Box<[Shape]>,
    /// The name of each property of each shape.
    pub names: Vec<String>,
    /// The shape of the whole answer.
    pub root: ShapeId,
    /// The schema as the model saw it, or `None` where the validator cannot describe itself.
    pub source: Option<Json>,
    /// What marks a value as an attempt at the answer.
    pub outline: Outline,
    /// Whether the validator takes a list for an object and cuts a tuple to length, as Valibot does.
    pub misreads_lists: bool,
    /// Whether a `null` fits only on the word of OpenAPI's `nullable`.
    pub uses_nullable: bool,
    /// Whether the whole answer travels under a key.
    pub wraps_root: bool,
    /// Whether it, or any part of it, travels in another form.
    pub is_rewritten: bool,
}

impl Schema {
    /// Compiles a JSON Schema that was sent as it is. With `None`, every value fits.
    pub fn compile(source: Option<Json>) -> Schema {
        Schema::compile_undoing(source, Undo::Nothing)
    }

    /// Compiles a JSON Schema, with the form that each of its nodes was sent in.
    pub fn compile_undoing(source: Option<Json>, undo: Undo) -> Schema {
        let graph = Graph::new(source.as_ref().unwrap_or(&Json::Bool(true)));
        let forms = match undo {
            Undo::Dialect(dialect) => {
                rewrite(&graph, dialect).map(|it| it.forms).unwrap_or_default()
            }
            _ => Forms::of_root(undo == Undo::Root),
        };
        let Shapes { shapes, root, names } = compile(&graph, &forms);
        let source = source.as_ref().map(without_private_keywords);
        Schema {
            outline: Outline::new(&shapes, root, source.as_ref()),
            shapes: shapes.into(),
            names,
            root,
            misreads_lists: false,
            uses_nullable: graph.uses_nullable,
            wraps_root: forms.wraps_root,
            is_rewritten: !forms.is_empty(),
            source,
        }
    }

    /// The shape with this id.
    #[inline(always)]
    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }
}
