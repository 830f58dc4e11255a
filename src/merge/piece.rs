//! An answer, or the part of it that one reply holds.

use crate::issue::PathStep;
use crate::json::Json;

/// A value whose last members may be unfinished.
pub struct AnswerPiece {
    /// The value, with its open brackets closed.
    pub value: Json,
    /// How many lists and objects are open. Each but the root is the last member of its parent.
    pub depth: usize,
    /// Whether the innermost of them is known to have another member.
    pub promises_more: bool,
}

impl AnswerPiece {
    /// The way to the cut. In the innermost list, the last step is the number of finished items.
    pub fn path_to_cut(&self) -> Vec<PathStep> {
        let levels = self.levels().filter_map(|(value, depth)| match value {
            Json::List(items) => Some(index(finished(items, depth).len())),
            _ => value.members().last().filter(|_| depth > 1).map(|(name, _)| key(name)),
        });
        levels.collect()
    }

    /// Whether the cut is inside a list, and some list has an item to keep.
    pub fn can_go_on(&self) -> bool {
        self.levels().any(|(value, _)| matches!(value, Json::List(_)))
            && count_items(&self.value, self.depth) > 0
    }

    /// The value without the item that was being written, unless that holds finished records.
    pub fn into_finished(mut self) -> Json {
        drop_open_item(&mut self.value, self.depth);
        self.value
    }

    /// The open lists and objects from the root inwards, each with the depth that is open in it.
    pub(super) fn levels(&self) -> impl Iterator<Item = (&Json, usize)> {
        std::iter::successors(Some(&self.value), |value| last_of(value)).zip((1..=self.depth).rev())
    }
}

fn last_of(value: &Json) -> Option<&Json> {
    value.items().last().or(value.members().last().map(|(_, member)| member))
}

fn drop_open_item(value: &mut Json, depth: usize) {
    match value {
        _ if depth < 2 => {}
        Json::List(items) => {
            if items.pop_if(|item| !holds_records(item, depth - 1)).is_none()
                && let Some(item) = items.last_mut()
            {
                drop_open_item(item, depth - 1);
            }
        }
        Json::Object(members) => {
            if let Some((_, member)) = members.last_mut() {
                drop_open_item(member, depth - 1);
            }
        }
        _ => {}
    }
}

/// An account with finished rows is worth keeping. A row with some of its tags is only half a row.
fn holds_records(value: &Json, depth: usize) -> bool {
    depth > 0
        && (has_records(finished(value.items(), depth))
            || finished(value.members(), depth).iter().any(|(_, it)| has_records(it.items()))
            || last_of(value).is_some_and(|last| holds_records(last, depth - 1)))
}

/// Whether these items are objects or lists, which unlike plain values are seldom equal by chance.
pub(super) fn has_records(items: &[Json]) -> bool {
    matches!(items.first(), Some(Json::List(_) | Json::Object(_)))
}

/// The members of a list or object but its open one, where `depth` levels are open in it.
pub(super) fn finished<T>(members: &[T], depth: usize) -> &[T] {
    &members[..members.len().saturating_sub(usize::from(depth > 1))]
}

/// How many levels are open in the member at `place`, of `count` members with `depth` open.
pub(super) fn depth_at(place: usize, count: usize, depth: usize) -> usize {
    if place + 1 == count { depth.saturating_sub(1) } else { 0 }
}

/// The finished items of all the lists in a value.
pub(super) fn count_items(value: &Json, depth: usize) -> usize {
    let (items, members) = (value.items(), value.members());
    let children = items.iter().chain(members.iter().map(|(_, member)| member));
    let count = items.len() + members.len();
    let inner =
        children.enumerate().map(|(at, child)| count_items(child, depth_at(at, count, depth)));
    finished(items, depth).len() + inner.sum::<usize>()
}

pub(super) fn key(name: &str) -> PathStep {
    PathStep::Key(name.to_owned())
}

pub(super) fn index(place: usize) -> PathStep {
    PathStep::Index(place as u32)
}
