//! Finds items that had no issue and that a repair has left out.

use super::likeness::place_of;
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
    if marks.is_marked {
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

/// Whether a shorter list has, in order, each item that had no issue or that holds such items.
fn keeps_good_items(items: &[Json], written: &[Json], marks: &Marks, schema: &Schema) -> bool {
    let mut rest = written.iter();
    items.iter().enumerate().all(|(at, item)| {
        let Some(marks) = marks.item(at) else { return rest.any(|again| item.means(again)) };
        let is_kept_in = |again| find_loss(item, again, marks, schema).is_none();
        !marks.is_any_in_items(item) || is_kept_in(&Json::Null) || rest.any(is_kept_in)
    })
}
