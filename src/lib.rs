//! The core of trueshape. Text goes in and decisions come out: only `bindings` knows JavaScript.
//!
//! A reply passes through [`locate`], [`read`] and [`align`], which [`answer`] drives for a whole
//! reply and [`stream`] for one that is still arriving. A schema is read once, by [`schema`]:
//! [`shape`] and [`dialect`] are views of its graph.

pub mod align;
pub mod answer;
mod calendar;
pub mod calls;
pub mod dialect;
#[cfg(feature = "evidence")]
pub mod evidence;
pub mod fix;
pub mod flaw;
pub mod issue;
pub mod json;
pub mod locate;
pub mod offsets;
pub mod prompt;
pub mod quick;
pub mod read;
mod scan;
pub mod schema;
pub mod shape;
pub mod stream;
#[cfg(feature = "validate")]
pub mod validate;

#[cfg(target_arch = "wasm32")]
mod bindings;
