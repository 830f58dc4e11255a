//! Decides where each record stands. Evidence, joining and doubts all build on this one decision.
//!
//! A record stands in a `window`: one place for each of its values, close together. `chain` chooses
//! the windows that suit a list best in its own order, and `strays` finds room for the records that
//! are out of order. `values` then gives each value its places, and `copies` finds the records that
//! several parts gave.

mod chain;
mod copies;
mod list;
mod strays;
#[cfg(test)]
mod tests;
mod values;
mod window;

use std::ops::Range;

pub use values::ValuePlaces;
pub use window::{Mark, Window};

use super::hits::{Hit, Needle, find_hits};
use super::lines::Lines;
use super::text::fold::Folded;
use list::List;

/// The look-ups that may be spent on records that are not where the list's order suggests.
const SPARE_LOOKUPS: usize = 1 << 17;
const SPARE_LOOKUPS_PER_VALUE: usize = 8;
const LINES_PAST_EDGE: u32 = 8;

/// One string, number or date of a record.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// The index of what it says. Equal values share one.
    pub needle: usize,
    /// The same number for the same key in each record of a list.
    pub field: usize,
}

/// Values that stand together in the source.
pub struct Record {
    /// The same number for the items of one list. It is above that of the parent's list.
    pub list: usize,
    /// Whether it is an item of a list, and not an object outside any.
    pub is_item: bool,
    /// The index of the item that holds this record's list, if there is one.
    pub parent: Option<usize>,
    /// The index of the view that it was read from. Records come in the order of their views.
    pub view: usize,
    /// The bytes on whose lines it must stand, if that is known.
    pub pin: Option<Range<u32>>,
    /// Its values, in the order of their keys.
    pub values: Vec<Leaf>,
}

/// What a model saw of the source, in bytes.
pub struct View {
    /// The part whose records it was asked for.
    pub own: Range<u32>,
    /// The part and its context, in order. No two ranges touch.
    pub shown: Vec<Range<u32>>,
}

impl View {
    /// The edge of a context cuts records, so the lines just beyond it count as shown.
    fn widened(&self, lines: &Lines) -> View {
        let mut shown: Vec<Range<u32>> = Vec::new();
        for range in &self.shown {
            let last = (lines.line_of(range.end) + LINES_PAST_EDGE).min(lines.count() - 1);
            let end = lines.line(last).end;
            match shown.last_mut() {
                Some(open) if open.end >= range.start => open.end = end,
                _ => shown.push(range.start..end),
            }
        }
        View { own: self.own.clone(), shown }
    }
}

/// Where one record stands.
#[derive(Default)]
pub struct Placed {
    /// None if nothing identifies a place for it.
    pub window: Option<Window>,
    /// The record of the same view on whose place it stands, as the source has no other for it.
    pub repeats: Option<usize>,
    /// The first of the records, from any view, that stand at its place. It may be this one.
    pub original: usize,
    /// The places of each value.
    pub values: Vec<ValuePlaces>,
    /// The bytes from its first line to the next record's.
    pub section: Option<Range<u32>>,
}

/// The records of one list, and how surely the source shows them.
pub struct PlacedList {
    /// Their indexes.
    pub records: Vec<usize>,
    /// Whether many have several values that stand together, which is seldom chance.
    pub is_rich: bool,
    /// Whether its values are copied from the source at all, as summaries and ratings are not.
    pub is_copied: bool,
}

/// Where an answer stands in a source.
pub struct Placing {
    /// One for each record.
    pub records: Vec<Placed>,
    pub(super) lists: Vec<PlacedList>,
    pub(super) lines: Lines,
    pub(super) hits: Vec<Vec<Hit>>,
}

/// Places records. Returns nothing if their values match the source in so many overlapping ways that
/// the work would not be linear.
pub fn place(
    source: &str,
    needles: &[Needle],
    records: &[Record],
    views: &[View],
) -> Option<Placing> {
    let folded = Folded::new(source);
    let lines = Lines::new(&folded);
    let hits = find_hits(&folded, &lines, needles)?;
    drop(folded);

    let values: usize = records.iter().map(|record| record.values.len()).sum();
    let mut spare = SPARE_LOOKUPS + values * SPARE_LOOKUPS_PER_VALUE;
    let mut placed: Vec<Placed> = records.iter().map(|_| Placed::default()).collect();
    let views: Vec<_> = views.iter().map(|view| view.widened(&lines)).collect();
    let mut order: Vec<_> = (0..records.len()).collect();
    order.sort_by_key(|&index| records[index].list);
    let mut lists = Vec::new();
    for members in order.chunk_by(|&a, &b| records[a].list == records[b].list) {
        let mut list = List::new(&hits, &lines, &views, records, members, &placed);
        // A later part may begin inside a record, and only the order of the fields shows that.
        let first = list.rows.partition_point(|row| row.record.view == list.rows[0].record.view);
        if first < list.rows.len() {
            list.learn_order(&chain::chain(&list, &list.rows[..first]));
        }
        for rows in list.rows.chunk_by(|a, b| a.record.view == b.record.view) {
            let spots = strays::settle(&list, rows, chain::chain(&list, rows), &mut spare);
            let values = values::place_values(&list, rows, &spots);
            for ((row, spot), (values, section)) in rows.iter().zip(spots).zip(values) {
                let repeats = spot.repeats.map(|at| rows[at].index);
                let original = row.index;
                placed[row.index] =
                    Placed { window: spot.window, repeats, original, values, section };
            }
        }
        let judged = copies::drop_chance_places(&list, &mut placed);
        if views.len() > 1 {
            copies::find_originals(&list, judged.is_rich, &mut placed);
        }
        lists.push(judged);
    }
    Some(Placing { records: placed, lists, lines, hits })
}

/// The hits that start in a range.
pub(super) fn within(hits: &[Hit], range: Range<u32>) -> &[Hit] {
    let rest = &hits[hits.partition_point(|hit| hit.start < range.start)..];
    &rest[..rest.partition_point(|hit| hit.start < range.end)]
}

/// The middle one of some numbers, or the lower of the middle two.
pub(super) fn median(numbers: impl Iterator<Item = u32>) -> Option<u32> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.get(numbers.len().saturating_sub(1) / 2).copied()
}
