//! Fits a value to a shape, recording each fix, and undoes a provider's rewrite of the schema.
//!
//! `plan` decides, once per node and shape, how a value is to be read. `write` then follows those
//! decisions, copying whatever needs no change.

mod audit;
mod choices;
mod context;
mod date;
mod fit;
mod guard;
mod keys;
mod likeness;
mod payload;
mod plan;
mod reading;
mod root;
mod scalar;
mod undo;
mod wrapper;
mod write;

pub use audit::{is_tally, may_be_filler, path_to, starts_grouped_number};
pub use context::{Context, Mode, Settings};
pub use keys::{Slot, find_slot, is_rivals_key};
pub use plan::Aligner;
pub use reading::{Fix, PathId, Paths, Place, Reading, Watch};
pub use root::{Subject, align, align_row};
pub use scalar::{NO_VALUE_WORDS, fits_as_scalar};
pub use undo::{entry, is_marker_key};
pub use wrapper::{is_call, may_be_wrapper, names_other_thing};
