//! A compiled schema: its shapes, and what is known of it as a whole.

use super::compile::{Shapes, compile};
use super::model::{Shape, ShapeId};
use super::outline::Outline;
use crate::json::Json;
use crate::schema::{Forms, Graph, without_private_keywords};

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
        Schema::compile_undoing(source, |_| Forms::default())
    }

    /// Compiles a JSON Schema, with the form that each of its nodes was sent in.
    pub fn compile_undoing(source: Option<Json>, forms_of: impl FnOnce(&Graph) -> Forms) -> Schema {
        let graph = Graph::new(source.as_ref().unwrap_or(&Json::Bool(true)));
        let forms = forms_of(&graph);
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
