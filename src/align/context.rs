//! What one alignment works with.

use crate::read::Document;
use crate::shape::Schema;

/// How far a value may be changed to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Make every fix that the schema leaves one reading for.
    Align,
    /// Make none, since the validator refused them, but watch for keys that it would drop.
    AsWritten,
    /// Make none, since the user said so.
    Off,
}

/// The settings of one alignment.
#[derive(Clone, Copy)]
pub struct Settings {
    /// How far the value may be changed.
    pub mode: Mode,
    /// The deepest nesting of JSON in a string.
    pub max_depth: usize,
    /// Whether the value goes to no validator, so that what one would misread can stay in it.
    pub is_draft: bool,
}

/// A text, and what it is aligned to.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The text, as it was read.
    pub document: Document<'a>,
    /// The schema.
    pub schema: &'a Schema,
    /// How to align.
    pub settings: Settings,
}
