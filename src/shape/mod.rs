//! Look-up tables over a schema's graph, which are all that alignment needs. No keyword is read here.
//!
//! A shape may admit more than its schema, never less. So a valid value always fits as written,
//! and the validator judges everything else.

mod branches;
mod compile;
mod fold;
mod model;
mod outline;
mod schema;
mod stand_ins;

pub use fold::{fold_case, fold_key, is_other_unit};
pub use model::{
    ANY, Accepts, ListShape, NEVER, ObjectShape, OtherKeys, Property, Shape, ShapeId, Strings,
};
pub use outline::{Outline, SCHEMA_KEYWORDS};
pub use schema::Schema;
pub use stand_ins::is_blank;
