//! What is placed, and what is found out about it.

use std::ops::Range;

use crate::evidence::hits::Hit;
use crate::evidence::lines::Lines;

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
#[derive(Clone)]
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
pub struct PartView {
    /// The part whose records it was asked for.
    pub own: Range<u32>,
    /// The part and its context, in order. No two ranges touch.
    pub shown: Vec<Range<u32>>,
}

impl PartView {
    /// The edge of a context cuts records, so the lines just beyond it count as shown.
    pub(super) fn widened(&self, lines: &Lines) -> PartView {
        let mut shown: Vec<Range<u32>> = Vec::new();
        for range in &self.shown {
            let last = (lines.line_of(range.end) + LINES_PAST_EDGE).min(lines.count() - 1);
            let end = lines.line(last).end;
            match shown.last_mut() {
                Some(open) if open.end >= range.start => open.end = end,
                _ => shown.push(range.start..end),
            }
        }
        PartView { own: self.own.clone(), shown }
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
    pub(crate) lists: Vec<PlacedList>,
    pub(crate) lines: Lines,
    pub(crate) hits: Vec<Vec<Hit>>,
}

/// A value's place in its record's window.
#[derive(Clone, Copy)]
pub struct ValueMark {
    /// The value's index in its record.
    pub value: usize,
    /// Its place.
    pub hit: Hit,
}

/// The places at which a record's values stand together.
#[derive(Clone)]
pub struct Window {
    /// In the source's order. There is at least one.
    pub marks: Vec<ValueMark>,
    /// From the first value to the last.
    pub bytes: Range<u32>,
    /// How well it suits the record.
    pub fit: i32,
    /// The same, with the gain for lying in the part.
    pub(super) score: i32,
}

impl Window {
    /// How many lines it has after its first.
    pub fn height(&self) -> u32 {
        self.marks[self.marks.len() - 1].hit.line - self.marks[0].hit.line
    }
}

/// Where one value stands.
#[derive(Clone, Default)]
pub struct ValuePlaces {
    /// The places that suit its record, in order.
    pub hits: Vec<Hit>,
    /// Its place on the record's own lines, if it has one there.
    pub own: Option<Hit>,
    /// Whether it has none there, and is the last value of its field above the record.
    pub is_in_force: bool,
    /// Whether its field takes its values from the neighbouring record.
    pub loan: Loan,
}

/// How a value fits a field such as `until`, which is the next record's `from`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Loan {
    /// Its field is not of that kind.
    #[default]
    None,
    /// It is the neighbour's value, or there is no neighbour.
    Kept,
    /// The neighbour has another value.
    Broken,
}

/// The hits that start in a range.
pub fn within(hits: &[Hit], range: Range<u32>) -> &[Hit] {
    let rest = &hits[hits.partition_point(|hit| hit.start < range.start)..];
    &rest[..rest.partition_point(|hit| hit.start < range.end)]
}

/// The middle one of some numbers, or the lower of the middle two.
pub fn median(numbers: impl Iterator<Item = u32>) -> Option<u32> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.get(numbers.len().saturating_sub(1) / 2).copied()
}
