//! A compiled schema: its shapes, and what is known of it as a whole.

use super::compile::{Shapes, compile};
use super::model::{ObjectShape, OtherKeys, Property, Shape, ShapeId};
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

    /// The objects before this branch of a union that a validator may take in its place, stripping
    /// the keys which they lack, as `{id}` before `{id, qty}`.
    pub fn shadowing<'a>(
        &'a self,
        union: &'a Shape,
        branch: usize,
    ) -> impl Iterator<Item = &'a ObjectShape> {
        let own = &union.objects[branch];
        let is_shared = move |property: &Property| {
            own.find(&property.name, 0).is_some_and(|place| {
                let (a, b) = (self.shape(property.shape), self.shape(own.properties[place].shape));
                let is_tag = a.scalars == 0 && b.scalars == 0 && !a.words.entries().is_empty();
                !is_tag || a.words.entries().iter().any(|(word, _)| b.words.contains(word))
            })
        };
        union.objects[..branch].iter().filter(move |earlier| {
            earlier.other_keys == OtherKeys::Unstated
                && earlier.properties.iter().filter(|it| it.required).all(is_shared)
        })
    }
}
