//! An owned JSON tree for schemas, and the spelling of JSON's strings and numbers.

mod equality;
mod hash;
mod index;
pub mod number;
mod quote;
mod string_stop;
mod value;

pub use hash::{Seen, hash};
pub use index::Index;
pub use quote::{one_line, push_escape, push_escaped, push_quoted, quoted};
pub use string_stop::find_string_stop;
pub use value::Json;
