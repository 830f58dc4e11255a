//! An owned JSON tree for schemas, and the spelling of JSON's strings and numbers.

mod equality;
mod hash;
mod index;
pub mod number;
mod quote;
mod schema;
mod value;

pub use hash::{Seen, hash};
pub use index::Index;
pub use quote::{push_escaped, push_quoted};
pub use schema::{COERCED_KEYWORD, DATE_KEYWORD, DEFAULT_KEYWORD, strip_private_keywords};
pub use value::Json;
