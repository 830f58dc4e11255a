//! A JSON Schema, compiled to what alignment needs.
//!
//! A shape may admit more than its schema, never less: a keyword that is not understood widens
//! it. So a valid value always fits as written, and the validator judges everything else.

mod compile;
mod expand;
mod fold;
mod model;
mod outline;

pub use fold::{fold_case, fold_key};
pub use model::{
    ANY, Accepts, ListShape, NEVER, ObjectShape, OtherKeys, Property, Schema, Shape, ShapeId,
};
pub use outline::{Outline, SCHEMA_KEYWORDS};
