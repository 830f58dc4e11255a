//! Finds the one place where a continuation meets the answer so far.

use super::likeness::{
    NEAR, begins_to_repeat, contains_run, ends_with, is_long, place_of, repeats,
};
use super::piece::{AnswerPiece, depth_at, finished, index, key};
use crate::json::Json;
use crate::merge_flaw::MergeFlaw;
use crate::merge_flaw::MergeFlawKind::{Contradiction, NoOverlap, NothingNew, UnclearOverlap};

/// How a continuation meets one open list or object.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// How many finished items it repeats.
    pub items: usize,
    /// Whether it was asked to write this from its start, as part of a short item.
    pub is_rewritten: bool,
}

/// The same list or object in the answer so far and in the continuation.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    kept: &'a Json,
    kept_depth: usize,
    reply: &'a Json,
    reply_depth: usize,
    promises_more: bool,
    /// Inside an item, the fields are what tells it from the next, so none may be left out.
    in_item: bool,
    is_rewritten: bool,
}

/// The overlap at each open level of `kept`, the innermost first.
pub(super) fn find_seam(
    kept: &AnswerPiece,
    reply: &AnswerPiece,
) -> Result<Vec<Overlap>, MergeFlaw> {
    let root = Meeting {
        kept: &kept.value,
        kept_depth: kept.depth,
        reply: &reply.value,
        reply_depth: reply.depth,
        promises_more: kept.promises_more,
        in_item: false,
        is_rewritten: false,
    };
    root.overlaps()
}

impl<'a> Meeting<'a> {
    fn overlaps(self) -> Result<Vec<Overlap>, MergeFlaw> {
        let (mut inner, items) = match (self.kept, self.reply) {
            (Json::Object(_), Json::Object(_)) => (self.in_object()?, 0),
            (Json::List(_), Json::List(_)) => self.in_list()?,
            _ => return Err(Contradiction.into()),
        };
        inner.push(Overlap { items, is_rewritten: self.is_rewritten });
        Ok(inner)
    }

    fn inside(self, kept: &'a Json, reply: &'a Json, reply_depth: usize) -> Self {
        Meeting { kept, reply, reply_depth, kept_depth: self.kept_depth - 1, ..self }
    }

    fn in_object(self) -> Result<Vec<Overlap>, MergeFlaw> {
        let (members, written) = (self.kept.members(), self.reply.members());
        for (at, (name, member)) in members.iter().enumerate() {
            let is_open = depth_at(at, members.len(), self.kept_depth) > 0;
            let found = place_of(self.reply, name, at)
                .map(|at| (&written[at].1, depth_at(at, written.len(), self.reply_depth)));
            let kind = match found {
                Some((again, depth)) if is_open => {
                    let inner = self.inside(member, again, depth).overlaps();
                    return inner.map_err(|flaw| flaw.under(key(name)));
                }
                Some((again, 0)) if repeats(member, again, !self.in_item) => continue,
                Some((again, 0)) if self.in_item && is_retyped(member, again) => continue,
                Some((_, 0)) => Contradiction,
                None if !is_open && !self.in_item => continue,
                None if self.in_item && self.reply_depth == 0 => Contradiction,
                _ => NothingNew,
            };
            return Err(MergeFlaw::from(kind).under(key(name)));
        }
        Ok(Vec::new())
    }

    fn in_list(self) -> Result<(Vec<Overlap>, usize), MergeFlaw> {
        let done = finished(self.kept.items(), self.kept_depth);
        let written = finished(self.reply.items(), self.reply_depth);
        if done.is_empty()
            || self.is_rewritten
                && written.get(..done.len()).is_some_and(|start| ends_with(done, start))
        {
            return Ok((self.after(done.len())?, done.len()));
        }

        let (mut found, mut flaw) = (None, None);
        for count in (1..=done.len().min(written.len())).filter(|&n| ends_with(done, &written[..n]))
        {
            match self.after(count) {
                Ok(inner) if found.is_none() => found = Some((inner, count)),
                Ok(_) => return Err(UnclearOverlap.into()),
                // A reply that stops short of the cut item does not rule this place out.
                Err(other) if other.kind != Contradiction && found.is_some() => {
                    return Err(UnclearOverlap.into());
                }
                Err(other) => flaw = Some(other),
            }
        }
        let near = &done[done.len().saturating_sub(written.len() + NEAR)..];
        match (found, flaw) {
            // After `A B C A`, the reply `A B` may go on, or may have started over.
            (Some((_, count)), _) if written.len() > count && contains_run(near, written) => {
                Err(UnclearOverlap.into())
            }
            (Some(found), _) => Ok(found),
            (None, Some(flaw)) => Err(flaw),
            (None, None) => Ok((self.at_open_item(done, written)?, 0)),
        }
    }

    /// A reply that repeats no finished item may still prove its place by a list in the open one.
    fn at_open_item(self, done: &[Json], written: &[Json]) -> Result<Vec<Overlap>, MergeFlaw> {
        let items = self.reply.items();
        let first = items.first().ok_or(NothingNew)?;
        let depth = depth_at(0, items.len(), self.reply_depth);
        if done.iter().any(|item| begins_to_repeat(item, first, depth)) {
            return Err(if contains_run(done, written) { NothingNew } else { NoOverlap }.into());
        }
        match self.after(0) {
            Ok(inner) if inner.iter().any(|overlap| overlap.items > 0) => Ok(inner),
            Err(flaw) if flaw.kind != Contradiction => Err(flaw),
            _ => Err(NoOverlap.into()),
        }
    }

    /// Checks what follows `count` repeated items: it must be the item that was cut.
    fn after(self, count: usize) -> Result<Vec<Overlap>, MergeFlaw> {
        let (items, written) = (self.kept.items(), self.reply.items());
        match (items.last().filter(|_| self.kept_depth > 1), written.get(count)) {
            (Some(open), Some(next)) => {
                let inner =
                    self.inside(open, next, depth_at(count, written.len(), self.reply_depth));
                let is_rewritten = self.is_rewritten || count > 0 && !is_long(open);
                let overlaps = Meeting { in_item: true, is_rewritten, ..inner }.overlaps();
                overlaps.map_err(|flaw| flaw.under(index(items.len() - 1)))
            }
            (open, None) if open.is_some() || self.promises_more => Err(NothingNew.into()),
            _ => Ok(Vec::new()),
        }
    }
}

/// The `"16"` of `{"size":"16",` becomes a number only once a later field tells a union's branch.
fn is_retyped(kept: &Json, again: &Json) -> bool {
    matches!((kept, again), (Json::String(text), Json::Number(number)) if text == number)
}
