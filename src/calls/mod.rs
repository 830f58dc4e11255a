//! Tool calls: those that a server left in a reply's text, and the checks that every call passes.
//!
//! `scan` walks the text to where markup opens, outside reasoning, quotes and JSON. `markup` reads
//! the calls there, and `find` decides which of them may run. A stream needs only the first.

mod arguments;
mod cursor;
mod envelope;
mod find;
mod markup;
mod name;
mod opener;
mod scan;
#[cfg(test)]
mod tests;

pub use arguments::{UndeclaredKey, holds_several_values, undeclared_keys};
pub use envelope::resembles_call;
pub use find::{CallFlaw, CallMarkup, TextCall, find_calls};
pub use name::{Offer, match_name};
pub use scan::{Surroundings, Walk};
