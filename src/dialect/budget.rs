//! Bounds the work of one rewrite, and holds the first reason to give it up.

use crate::json::Json;
use crate::schema::{Site, locate};

/// In units of about one comparison of two keys.
const WORK: usize = 60_000_000;
/// How deep schemas may nest, through references too.
const MAX_DEPTH: usize = 200;
/// The longest schema text that following references may give.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub const TOO_LARGE: &str = "it is too large or too deep once its references are followed";

/// Once the rewrite is given up, `spend` and `enter` say no, so every walk winds down by itself.
#[derive(Default)]
pub struct Budget {
    work: usize,
    depth: usize,
    given_up: Option<(&'static str, Option<Site>)>,
}

impl Budget {
    /// Gives up, blaming the keyword at `site`.
    pub fn give_up(&mut self, reason: &'static str, site: Option<Site>) {
        self.given_up.get_or_insert((reason, site));
    }

    pub fn is_given_up(&self) -> bool {
        self.given_up.is_some()
    }

    /// Whether work may go on.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        if self.work > WORK {
            self.give_up(TOO_LARGE, None);
        }
        !self.is_given_up()
    }

    /// Whether work may go one level deeper. If so, `leave` must follow.
    pub fn enter(&mut self, work: usize) -> bool {
        if self.depth == MAX_DEPTH {
            self.give_up(TOO_LARGE, None);
        }
        let allowed = self.spend(work);
        self.depth += usize::from(allowed);
        allowed
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Why the rewrite was given up, with the place in `schema` where one is known.
    pub fn reason(&self, schema: &Json) -> Option<String> {
        let (reason, site) = self.given_up?;
        Some(match locate(schema, &site.into_iter().collect()).first() {
            Some((path, keyword)) => format!("{reason} (at #{path}/{keyword})"),
            None => reason.to_owned(),
        })
    }
}
