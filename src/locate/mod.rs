//! Finds where answers may stand in a reply: past reasoning, in fences and in prose.

mod fragment;
mod lead;
mod locator;
mod reasoning;
mod setting;
mod skip;

pub use fragment::is_fragment;
pub use locator::{Locator, Span};
pub use setting::{Role, role};
