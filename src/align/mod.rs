//! Fits a value to a shape, recording each fix, and undoes a provider's rewrite of the schema.
//!
//! `plan` decides, once per node and shape, how a value is to be read. `write` then follows those
//! decisions, copying whatever needs no change.

mod audit;
mod date;
mod fit;
mod guard;
mod keys;
mod plan;
mod reading;
mod root;
mod scalar;
mod undo;
mod write;

pub use audit::path_to;
pub use keys::{Slot, find_slot};
pub use plan::Aligner;
pub use reading::{Fix, PathId, Paths, Place, Reading, Watch};
pub use root::{Subject, align, may_be_wrapper};
pub use scalar::fits_as_scalar;
pub use undo::{Undo, entry};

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
    /// The rewrites of the schema that the value may follow.
    pub undo: Undo,
    /// The deepest nesting of JSON in a string.
    pub max_depth: usize,
}
