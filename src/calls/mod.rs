//! What a tool call looks like in a reply's text, and the checks of every call's name and arguments.
//!
//! `scan` walks the text to where markup opens, outside reasoning, quotes and JSON, which is all that
//! a stream needs. Once the reply is whole, `find` has `markup` read the calls there, and `unmarked`
//! look for a call that no known tag marks.

mod arguments;
mod cursor;
mod elements;
mod envelope;
mod find;
mod markup;
mod name;
mod opener;
mod python;
mod scan;
#[cfg(test)]
mod tests;
mod unmarked;

pub use arguments::{UndeclaredKey, holds_several_values, undeclared_keys};
pub use cursor::{CallMarkup, TextCall};
pub use envelope::{ARGUMENT_KEYS, LABEL_KEYS, NAME_KEYS, resembles_call};
pub use find::{FoundCalls, find_calls};
pub use name::{Offer, match_name};
pub use scan::{Surroundings, Walk};
