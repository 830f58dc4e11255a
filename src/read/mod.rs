//! The lenient, resumable JSON reader. It turns one value's text into a flat [`Tape`] of spans,
//! notes each slip that it reads past, and stops at anything with more than one reading.
//!
//! The core is compiled for size, which inlines next to nothing, so the few helpers that run for
//! every token ask for it.

mod backslashes;
mod document;
mod escape;
mod escaped;
mod figures;
mod formula;
mod gap;
mod halt;
mod literal;
mod lookahead;
mod open_string;
mod plain;
mod quotes;
mod reader;
mod source;
mod string;
mod structure;
mod tape;
#[cfg(test)]
mod tests;
mod tex;
mod tex_names;
mod tree;
mod unescape;
mod word;

pub use document::{Document, OwnedDocument};
pub(crate) use figures::{Figures, MAX_REMARK_CHARS, numbers_in};
pub use halt::{Halt, Stop, SyntaxFlaw};
pub use lookahead::bare_key_end;
pub use reader::Reader;
pub use source::{
    END, INVISIBLE, QUOTE_TOKEN, STRING_STOPS, Source, byte_at, is_quote, is_word_byte,
};
pub use tape::{Kind, Node, NodeId, SyntaxFix, Tape};
pub use tex_names::may_be_command;
