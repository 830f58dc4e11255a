//! Finds where the values of an answer stand in a source text.
//!
//! `hits` finds every place of every value, `anchors` decides where each record stands, and
//! `places` keeps the places that belong to it.

mod anchors;
mod hits;
mod lines;
mod places;
mod records;
mod succession;
#[cfg(test)]
mod tests;
mod text;

pub use hits::{Hit, Needle};
pub use records::{Leaf, MAX_PLACES, Record};

use lines::Lines;
use records::Row;
use text::fold::Folded;

/// The look-ups that may be spent on records that are not where the list's order suggests.
const SPARE_LOOKUPS: usize = 1 << 17;
const SPARE_LOOKUPS_PER_VALUE: usize = 8;

/// The places of each value of each record, in the source's order. Returns nothing if the values
/// match the source in so many overlapping ways that the work would not be linear.
pub fn find_places(
    source: &str,
    needles: &[Needle],
    records: &[Record],
) -> Option<Vec<Vec<Vec<Hit>>>> {
    let folded = Folded::new(source);
    let lines = Lines::new(&folded);
    let hits = hits::find_hits(&folded, &lines, needles)?;
    drop(folded);

    let values: usize = records.iter().map(|record| record.values.len()).sum();
    let mut spare = SPARE_LOOKUPS + values * SPARE_LOOKUPS_PER_VALUE;
    let mut places: Vec<Vec<Vec<Hit>>> = vec![Vec::new(); records.len()];
    let mut order: Vec<_> = (0..records.len()).collect();
    order.sort_by_key(|&index| records[index].list);
    for list in order.chunk_by(|&a, &b| records[a].list == records[b].list) {
        let mut last_parent = None;
        let row = |&index: &usize| {
            let parent = records[index].parent;
            let opened = parent.filter(|&parent| last_parent.replace(parent) != Some(parent));
            let opens_at = opened.and_then(|parent| start_of(&places[parent]));
            Row::new(&records[index], opens_at)
        };
        let rows: Vec<_> = list.iter().map(row).collect();
        for (&index, placed) in
            list.iter().zip(places::place_list(&hits, &lines, &rows, &mut spare))
        {
            places[index] = placed;
        }
    }
    Some(places)
}

/// Where a record starts, going by its values that have one place.
fn start_of(places: &[Vec<Hit>]) -> Option<u32> {
    places.iter().filter(|hits| hits.len() == 1).map(|hits| hits[0].start).min()
}
