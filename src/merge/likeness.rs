//! Whether a reply says again what an earlier one said.

use super::marks::Marks;
use super::piece::{depth_at, finished};
use crate::json::Json;

/// A model is not asked to repeat a list of more bytes than this: its last item stands for it.
pub(super) const LONG: usize = 1000;

/// How many items back a seam must have no second reading. The search for loops covers the rest.
pub(super) const NEAR: usize = 256;

/// About how many bytes a value takes. Counting stops soon after `most`.
pub(super) fn size(value: &Json, most: usize) -> usize {
    let mut total = 2;
    let items = value.items().iter().map(|item| ("", item));
    for (name, child) in items.chain(value.members().iter().map(|(name, child)| (&**name, child))) {
        if total > most {
            break;
        }
        total += name.len() + size(child, most - total);
    }
    match value {
        Json::String(text) | Json::Number(text) => text.len() + 1,
        _ => total,
    }
}

pub(super) fn is_long(value: &Json) -> bool {
    size(value, LONG) > LONG
}

/// Where an object has this key. It is likely to be at `guess`.
pub(super) fn place_of(object: &Json, name: &str, guess: usize) -> Option<usize> {
    let members = object.members();
    let is_named = |&at: &usize| members[at].0 == name;
    (guess.min(members.len())..members.len()).chain(0..guess.min(members.len())).find(is_named)
}

/// Whether `again` is `earlier`, but that only the end of a long list need be there. With
/// `any_list`, that holds for a short list too.
pub(super) fn repeats(earlier: &Json, again: &Json, any_list: bool) -> bool {
    match (earlier, again) {
        (Json::List(all), Json::List(end)) => {
            (all.len() == end.len() || any_list || is_long(earlier)) && ends_with(all, end)
        }
        (Json::Object(members), Json::Object(others)) => {
            let is_repeated = |(at, (name, member)): (usize, &(String, Json))| {
                place_of(again, name, at).is_some_and(|at| repeats(member, &others[at].1, any_list))
            };
            members.len() == others.len() && members.iter().enumerate().all(is_repeated)
        }
        _ => earlier.means(again),
    }
}

pub(super) fn ends_with(all: &[Json], end: &[Json]) -> bool {
    end.len() <= all.len()
        && all.iter().rev().zip(end.iter().rev()).all(|(item, again)| repeats(item, again, false))
}

/// How many of the fields or cells of `again` are otherwise in `item`, but for the marked ones.
pub(super) fn differences(item: &Json, again: &Json, marks: &Marks) -> usize {
    let count = |own: Option<&Json>, value: &Json, marks: Option<&Marks>| match (own, marks) {
        (_, None) => usize::from(!own.is_some_and(|own| own.means(value))),
        (Some(own @ Json::Object(_)), Some(marks)) if !marks.is_marked => {
            differences(own, value, marks)
        }
        _ => 0,
    };
    let (fields, cells) = (again.members().iter(), again.items().iter().enumerate());
    let fields = fields.map(|(name, value)| count(item.get(name), value, marks.member(name)));
    fields.chain(cells.map(|(at, cell)| count(item.items().get(at), cell, marks.item(at)))).sum()
}

/// Whether the items of `run` stand somewhere in `all`, in a row.
pub(super) fn contains_run(all: &[Json], run: &[Json]) -> bool {
    (run.len()..=all.len()).any(|end| ends_with(&all[..end], run))
}

/// Whether `again`, with `depth` levels open, repeats `earlier` as far as it goes.
pub(super) fn begins_to_repeat(earlier: &Json, again: &Json, depth: usize) -> bool {
    match again {
        Json::List(items) if depth > 0 => contains_run(earlier.items(), finished(items, depth)),
        Json::Object(members) if depth > 0 => {
            members.iter().enumerate().all(|(at, (name, member))| {
                let depth = depth_at(at, members.len(), depth);
                earlier.get(name).is_some_and(|earlier| begins_to_repeat(earlier, member, depth))
            })
        }
        _ => repeats(earlier, again, false),
    }
}
