//! Asks for only the items that have issues, and puts the corrected ones back.

use super::excerpt::{abridged, map_members};
use super::likeness::{differences, is_long};
use super::loss::find_loss;
use super::marks::Marks;
use super::piece::{index, key};
use crate::issue::PathStep;
use crate::json::Json;
use crate::merge_flaw::{MergeFlaw, MergeFlawKind};
use crate::shape::Schema;

/// Where one corrected item stood in the reply, and where it went in the answer.
#[derive(Default)]
pub struct Placement {
    /// Its path in the reply.
    pub from: Vec<PathStep>,
    /// Its path in the answer.
    pub to: Vec<PathStep>,
}

/// The answer with only the marked items in its lists. Every mark must lie in an item.
pub fn wrong_items(value: &Json, marks: &Marks) -> Json {
    let Json::List(items) = value else {
        return map_members(value, |at, member| match marks.member(&value.members()[at].0) {
            Some(marks) => wrong_items(member, marks),
            None => abridged(member),
        });
    };
    let wrong = items.iter().enumerate().filter_map(|(at, item)| {
        let marks = marks.item(at)?;
        let is_asked_in_part = is_long(item) && marks.are_all_in_items(item);
        Some(if is_asked_in_part { wrong_items(item, marks) } else { item.clone() })
    });
    Json::List(wrong.collect())
}

/// Replaces the marked items of `answer` with those of `reply`. Nothing else is taken from it.
pub fn put_back(
    answer: &mut Json,
    reply: &Json,
    marks: &Marks,
    schema: &Schema,
) -> Result<Vec<Placement>, MergeFlaw> {
    let members = match answer {
        Json::Object(members) => members,
        Json::List(items) => return put_in_list(items, reply.items(), marks, schema),
        _ => return Ok(Vec::new()),
    };
    let mut placements = Vec::new();
    for (name, member) in members {
        let Some(marks) = marks.member(name) else { continue };
        let inner = put_back(member, reply.get(name).unwrap_or(&Json::Null), marks, schema);
        let inner = inner.map_err(|flaw| flaw.under(key(name)))?;
        placements.extend(inner.into_iter().map(|one| one.under(key(name), key(name))));
    }
    Ok(placements)
}

fn put_in_list(
    items: &mut [Json],
    written: &[Json],
    marks: &Marks,
    schema: &Schema,
) -> Result<Vec<Placement>, MergeFlaw> {
    let wrong: Vec<_> = (0..items.len()).filter_map(|at| Some((at, marks.item(at)?))).collect();
    let is_whole = written.len() == items.len();
    // For `[1, "x"]`, the reply `[1]` has left the wrong item out, and not corrected it.
    let good = items.iter().enumerate().filter(|&(at, _)| marks.item(at).is_none());
    let has_dropped = !is_whole
        && written.iter().all(|item| item.members().is_empty())
        && good.map(|(_, item)| item).eq(written);
    if !is_whole && written.len() != wrong.len() || has_dropped {
        return Err(MergeFlawKind::WrongCount(wrong.len()).into());
    }
    let source = |nth: usize| if is_whole { wrong[nth].0 } else { nth };
    for (nth, &(at, marks)) in wrong.iter().enumerate() {
        if is_another_item(&written[source(nth)], at, items, marks) {
            return Err(MergeFlaw::from(MergeFlawKind::WrongItem).under(index(at)));
        }
    }

    let mut placements = Vec::new();
    for (nth, &(at, marks)) in wrong.iter().enumerate() {
        let (item, again) = (&mut items[at], &written[source(nth)]);
        let is_in_part = marks.are_all_in_items(item)
            && (is_long(item) || find_loss(item, again, marks, schema).is_some());
        let inner = if is_in_part {
            put_back(item, again, marks, schema).map_err(|flaw| flaw.under(index(at)))?
        } else {
            *item = again.clone();
            vec![Placement::default()]
        };
        placements.extend(inner.into_iter().map(|one| one.under(index(source(nth)), index(at))));
    }
    Ok(placements)
}

/// Whether a record is more like another item than like the one that it should correct, by the
/// fields that had no issue.
fn is_another_item(again: &Json, place: usize, items: &[Json], marks: &Marks) -> bool {
    let own = differences(&items[place], again, marks);
    // Cells that have been added or left out move the others.
    own > 0
        && again.items().len() == items[place].items().len()
        && items.iter().any(|item| differences(item, again, marks) < own)
}

impl Placement {
    fn under(mut self, from: PathStep, to: PathStep) -> Self {
        self.from.insert(0, from);
        self.to.insert(0, to);
        self
    }
}
