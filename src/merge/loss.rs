//! Finds items that had no issue and that a repair has left out.

use foldhash::HashMap;

use super::likeness::{differences, place_of};
use super::marks::Marks;
use super::piece::{count_items, index, key};
use crate::json::Json;
use crate::merge_flaw::{MergeFlaw, MergeFlawKind};
use crate::shape::Schema;

/// The first list of `refused` that has lost such items in `repaired`. A repair may reword any
/// item, and may drop those that had issues, or any from a list that had an issue as a whole.
pub fn find_loss(
    refused: &Json,
    repaired: &Json,
    marks: &Marks,
    schema: &Schema,
) -> Option<MergeFlaw> {
    let unmarked = Marks::default();
    // An issue with an object, such as an unknown key, is no reason to empty the list in it.
    if marks.is_marked && (refused.members().is_empty() || !marks.is_any_in_items(refused)) {
        return None;
    }
    let is_map = !refused.members().iter().any(|(name, _)| schema.outline.declares(name));
    for (at, (name, member)) in refused.members().iter().enumerate() {
        let again = place_of(repaired, name, at).map(|at| &repaired.members()[at].1);
        // What stood under a key that the schema does not know was never a part of the answer.
        if again.is_none()
            && marks.member(name).is_none()
            && !is_map
            && !schema.outline.declares(name)
        {
            continue;
        }
        let marks = marks.member(name).unwrap_or(&unmarked);
        if let Some(flaw) = find_loss(member, again.unwrap_or(&Json::Null), marks, schema) {
            return Some(flaw.under(key(name)));
        }
    }

    let (items, written) = (refused.items(), repaired.items());
    if written.len() < items.len() {
        let is_lost = !keeps_good_items(items, written, marks, schema);
        return is_lost.then(|| MergeFlawKind::LostItems(items.len()).into());
    }
    // Items that only changed places would seem to have lost the items of their own lists.
    if items.is_empty() || count_items(repaired, 0) >= count_items(refused, 0) {
        return None;
    }
    items.iter().zip(written).enumerate().find_map(|(at, (item, again))| {
        let flaw = find_loss(item, again, marks.item(at).unwrap_or(&unmarked), schema)?;
        Some(flaw.under(index(at)))
    })
}

/// Whether a shorter list has each item that had no issue or that holds such items. Those that are
/// unchanged may have moved, and the others must be in order.
fn keeps_good_items(items: &[Json], written: &[Json], marks: &Marks, schema: &Schema) -> bool {
    let (mut good, mut wrong) = (HashMap::<String, usize>::default(), Vec::new());
    for (at, item) in items.iter().enumerate() {
        match marks.item(at) {
            Some(marks) => wrong.push((item, marks)),
            None => *good.entry(item.to_string()).or_default() += 1,
        }
    }
    let mut take = |item: &Json| {
        good.get_mut(&item.to_string()).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    let mut changed = written.iter().filter(|again| !take(again)).collect::<Vec<_>>().into_iter();

    let unmarked = Marks::default();
    items.iter().enumerate().all(|(at, item)| {
        let own = marks.item(at);
        let is_kept_in = |again| find_loss(item, again, own.unwrap_or(&unmarked), schema).is_none();
        match own {
            Some(marks) if !marks.is_any_in_items(item) => true,
            Some(_) => is_kept_in(&Json::Null) || changed.any(is_kept_in),
            // What is left to take is the items that did not come back as they were.
            None if !take(item) => true,
            None => changed.any(|again| {
                item.means(again) || is_reworded(item, again, &wrong) && is_kept_in(again)
            }),
        }
    })
}

/// Whether a record is this item, as with a new rank, and cannot be a wrong one corrected.
fn is_reworded(item: &Json, again: &Json, wrong: &[(&Json, &Marks)]) -> bool {
    let distance = |item| differences(item, again, &Marks::default());
    let own = distance(item);
    own * 2 < again.members().len()
        && wrong.iter().all(|&(other, marks)| {
            !other.members().is_empty()
                && differences(other, again, marks) > 0
                && distance(other) > own
        })
}
