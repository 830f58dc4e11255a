//! Finds where answers may stand in a reply: past reasoning, in fences and in prose.

mod fragment;
mod lead;
mod locator;
pub(crate) mod reasoning;
mod setting;
mod skip;
mod span;
#[cfg(test)]
mod tests;

pub use fragment::is_fragment;
pub use locator::Locator;
pub use setting::{Setting, is_label, is_mark, is_stated};
pub use span::{Span, Stretch};
