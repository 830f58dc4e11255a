//! The end of a cut answer: what the model is shown, and what its next reply is compared with.

use super::likeness::{LONG, NEAR, is_long, repeats, size};
use super::loops::{Run, find_loop};
use super::piece::{AnswerPiece, depth_at, finished};
use crate::json::Json;

/// The unfinished JSON that a continuation is to start with. It stops before a run that may be a
/// loop, so the run stands only if the model writes all of it again without being shown it.
pub fn opening(piece: &AnswerPiece) -> String {
    let run = find_loop(piece);
    let mut text = from_seam(&piece.value, piece.depth, run.as_ref()).to_string();
    let closers = piece.depth - run.map_or(0, |run| run.depth - 1);
    text.truncate(text.len().saturating_sub(closers));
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

fn from_seam(value: &Json, depth: usize, run: Option<&Run>) -> Json {
    match value {
        _ if depth == 0 => abridged(value),
        Json::List(items) => {
            let done = finished(items, depth);
            let (end, open) = match run {
                Some(run) if run.depth == depth => (run.start, None),
                _ => (done.len(), items.get(done.len())),
            };
            let open = open.map(|item| match done.is_empty() || is_long(item) || run.is_some() {
                true => from_seam(item, depth - 1, run),
                false => item.clone(),
            });
            let shown = &done[first_to_repeat(done, end)..end];
            Json::List(shown.iter().map(abridged).chain(open).collect())
        }
        _ => map_members(value, |at, member| {
            from_seam(member, depth_at(at, value.members().len(), depth), run)
        }),
    }
}

/// The last item before `end` or, if an equal one is near it, the start of the shortest stretch that
/// has no twin: after `X A A`, a reply that starts `A A` could join in two places, and `X A A` in one.
fn first_to_repeat(items: &[Json], end: usize) -> usize {
    let near = end.saturating_sub(NEAR);
    let is_clear = |&start: &usize| {
        let shown = &items[start..end];
        // Another place where these could begin, whether or not the list ends before they do.
        let has_twin = |other: usize| {
            items[other..].iter().zip(shown).all(|(item, twin)| repeats(item, twin, false))
        };
        !(near..items.len()).any(|other| other != start && has_twin(other))
    };
    (near..end).rfind(is_clear).unwrap_or(end.saturating_sub(1))
}

/// An object with each member changed, or a copy of any other value.
pub(super) fn map_members(value: &Json, change: impl Fn(usize, &Json) -> Json) -> Json {
    let Json::Object(members) = value else { return value.clone() };
    let changed =
        members.iter().enumerate().map(|(at, (name, member))| (name.clone(), change(at, member)));
    Json::Object(changed.collect())
}
