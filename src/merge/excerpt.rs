//! The end of a cut answer: what the model is shown, and what its next reply is compared with.

use super::likeness::{LONG, is_long, repeats, size};
use super::piece::{AnswerPiece, depth_at, finished};
use crate::json::Json;

/// How far back a continuation may be asked to start.
const MAX_OVERLAP: usize = 32;

/// The unfinished JSON that a continuation is to start with.
pub fn opening(piece: &AnswerPiece) -> String {
    let mut text = from_seam(&piece.value, piece.depth).to_string();
    text.truncate(text.len().saturating_sub(piece.depth));
    text
}

/// The answer with each list cut to the last items that take more than `bytes`. A reply shorter
/// than that cannot reach further back, so its cost need not grow with the answer.
pub fn recent(value: &Json, bytes: usize) -> Json {
    let bytes = bytes.max(2 * LONG);
    let Json::List(items) = value else {
        return map_members(value, |_, member| recent(member, bytes));
    };
    let (mut start, mut total) = (items.len(), 0);
    // The last item may be open, so it does not count.
    while start > 0 && total <= bytes {
        start -= 1;
        total += if start + 1 < items.len() { size(&items[start], bytes) } else { 0 };
    }
    Json::List(items[start..].iter().map(|item| recent(item, bytes)).collect())
}

/// A finished value with each long list cut to its last item.
pub(super) fn abridged(value: &Json) -> Json {
    match value.items().last() {
        Some(last) if is_long(value) => Json::List(vec![abridged(last)]),
        _ => map_members(value, |_, member| abridged(member)),
    }
}

fn from_seam(value: &Json, depth: usize) -> Json {
    match value {
        _ if depth == 0 => abridged(value),
        Json::List(items) => {
            let done = finished(items, depth);
            let open = items.get(done.len()).map(|item| match done.is_empty() || is_long(item) {
                true => from_seam(item, depth - 1),
                false => item.clone(),
            });
            Json::List(done[first_to_repeat(done)..].iter().map(abridged).chain(open).collect())
        }
        _ => map_members(value, |at, member| {
            from_seam(member, depth_at(at, value.members().len(), depth))
        }),
    }
}

/// The last item or, if an equal one is near it, the start of the shortest run that has no twin:
/// after `X A A`, a reply that starts `A A` could join in two places, and `X A A` in one.
fn first_to_repeat(items: &[Json]) -> usize {
    let near = items.len().saturating_sub(MAX_OVERLAP);
    let is_clear = |&start: &usize| {
        let run = &items[start..];
        // Another place where the run could begin, whether or not the list ends before it does.
        let has_twin = |other: usize| {
            items[other..].iter().zip(run).all(|(item, twin)| repeats(item, twin, false))
        };
        !(near..items.len()).any(|other| other != start && has_twin(other))
    };
    (near..items.len()).rfind(is_clear).unwrap_or(items.len().saturating_sub(1))
}

/// An object with each member changed, or a copy of any other value.
pub(super) fn map_members(value: &Json, change: impl Fn(usize, &Json) -> Json) -> Json {
    let Json::Object(members) = value else { return value.clone() };
    let changed =
        members.iter().enumerate().map(|(at, (name, member))| (name.clone(), change(at, member)));
    Json::Object(changed.collect())
}
