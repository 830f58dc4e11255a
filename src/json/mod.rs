//! An owned JSON tree for schemas, and the spelling of JSON's strings and numbers.

mod quote;
mod value;

pub use quote::{push_escaped, push_quoted};
pub use value::Json;
