//! Reads a list of records of several lines as the source's records, one after another.
//!
//! Where values are common, the end of one record and the start of the next may hold a third
//! record's values more closely than its own lines do. Only the whole list tells them apart.

use super::anchors::{Anchor, AnchorSearch};
use super::hits::Hit;
use super::records::Row;

/// Bounds each reading, so that the work is linear in the list.
const LOOKUPS_PER_VALUE: usize = 32;

/// An anchor at each record's last value, if every record stands whole after the one before it.
/// The fewest lines to a record that allow this are taken, and no more than one has at `found`.
pub fn in_succession(
    hits: &[Vec<Hit>],
    rows: &[Row],
    search: &AnchorSearch,
    found: &[Vec<Anchor>],
) -> Option<Vec<Vec<Anchor>>> {
    let height_of = |(row, anchors): (&Row, &Vec<Anchor>)| search.height(row, *anchors.first()?);
    let tallest = rows.iter().zip(found).filter_map(height_of).max()?;
    let values: usize = rows.iter().map(|row| row.values.len()).sum();
    (2..=tallest).find_map(|height| {
        let (mut cursor, mut spare) = (0, values * LOOKUPS_PER_VALUE);
        let place = |row: &Row| {
            let is_own = |needle: usize| !hits[needle].is_empty() && !search.is_shared(needle);
            let own: Vec<_> = (row.equal_values())
                .filter(|equal| is_own(row.values[equal[0]].needle))
                .map(|equal| (equal, &hits[row.values[equal[0]].needle][..]))
                .collect();
            let from = cursor.max(row.opens_at.unwrap_or(0));
            let anchor = first_whole(&own, from, height, &mut spare)?;
            cursor = anchor.hit.end;
            Some(vec![anchor])
        };
        rows.iter().map(place).collect()
    })
}

/// The last value of the first `height` lines after `from` that hold every value. Each set of
/// equal values is given as their indexes and their places.
fn first_whole(
    values: &[(&[usize], &[Hit])],
    mut from: u32,
    height: u32,
    spare: &mut usize,
) -> Option<Anchor> {
    loop {
        *spare = spare.checked_sub(values.len())?;
        let mut last: Option<Anchor> = None;
        let mut first: Option<Hit> = None;
        for &(equal, hits) in values {
            let ahead = hits[hits.partition_point(|hit| hit.start < from)..].get(..equal.len())?;
            let (&pivot, &hit) = equal.last().zip(ahead.last())?;
            last = last.filter(|last| last.hit.start > hit.start).or(Some(Anchor { pivot, hit }));
            first = first.filter(|first| first.start < ahead[0].start).or(Some(ahead[0]));
        }
        let (first, last) = first.zip(last)?;
        if last.hit.line - first.line < height {
            return Some(last);
        }
        from = first.start + 1;
    }
}
