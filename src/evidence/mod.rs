//! Finds where the values and records of an answer stand in a source, and what to doubt in it.
//!
//! `text` reads the source, `hits` finds every place of every value, [`place`] decides where each
//! record stands, and [`doubt`] judges the result. [`same`] compares two values by the same rules.

pub mod doubt;
pub mod frame;
mod hits;
mod lines;
pub mod place;
pub mod same;
mod text;

pub use hits::{Hit, Needle};
