//! The lenient, resumable JSON reader. It turns one value's text into a flat [`Tape`] of spans,
//! notes each slip that it reads past, and stops at anything with more than one reading.

mod document;
mod escaped;
mod gap;
mod halt;
mod lookahead;
mod omission;
mod plain;
mod quotes;
mod reader;
mod source;
mod string;
mod tape;
mod tree;
mod unescape;
mod word;

pub use document::{Document, OwnedDocument};
pub use halt::{Halt, Stop, SyntaxFlaw};
pub use lookahead::bare_key_end;
pub use reader::Reader;
pub use source::{END, INVISIBLE, Source, byte_at, find_string_stop, is_quote, is_word_byte};
pub use tape::{Kind, Node, NodeId, SyntaxFix, Tape};
pub use unescape::push_mended;
