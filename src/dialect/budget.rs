//! Bounds the work of one rewrite, and holds the first reason to give it up.

use super::pointer::{self, Marks};
use super::text::Text;
use crate::json::Json;

/// In units of about one comparison of two keys.
const WORK: usize = 60_000_000;
/// How deep schemas may nest, through references too.
const MAX_DEPTH: usize = 200;
/// The longest schema text that is written, unless the original is longer.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub const TOO_LARGE: &str = "it is too large or too deep once its references are followed";

/// Once there is a fault, `spend` and `enter` refuse, so every walk winds down by itself.
pub struct Budget<'a> {
    work: usize,
    depth: usize,
    /// The cost of following a reference, which scans the objects on its way.
    pub reference_cost: usize,
    fault: Option<(&'static str, Option<&'a Json>)>,
}

impl<'a> Budget<'a> {
    pub fn new(schema: &Json) -> Self {
        let reference_cost = 100 + schema.to_text().len() / 64;
        Self { work: WORK, depth: 0, reference_cost, fault: None }
    }

    /// Gives up. `keyword` is the value of the keyword to blame.
    #[inline(never)]
    pub fn refuse(&mut self, reason: &'static str, keyword: Option<&'a Json>) {
        self.fault = self.fault.or(Some((reason, keyword)));
    }

    /// Whether work may go on.
    #[inline(never)]
    pub fn spend(&mut self, work: usize) -> bool {
        match self.work.checked_sub(work) {
            Some(left) => self.work = left,
            None => self.refuse(TOO_LARGE, None),
        }
        self.fault.is_none()
    }

    /// Whether work may go one level deeper. If so, `leave` must follow.
    #[inline(never)]
    pub fn enter(&mut self, work: usize) -> bool {
        let allowed = self.spend(if self.depth < MAX_DEPTH { work } else { usize::MAX });
        self.depth += usize::from(allowed);
        allowed
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Why the rewrite was given up, with the place in `schema` where one is known.
    pub fn fault(&self, schema: &Json) -> Option<String> {
        let (reason, keyword) = self.fault?;
        let mut text = Text::default();
        text.push(reason);
        let mut marks = Marks::default();
        marks.insert(keyword.map_or(0, pointer::address));
        for (path, keyword) in &pointer::locate(schema, &marks) {
            text.join(&[" (at #", path, "/", keyword, ")"]);
        }
        Some(text.0)
    }
}
