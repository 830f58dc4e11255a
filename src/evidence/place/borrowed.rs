//! Finds the fields that a record takes from its neighbour.
//!
//! A timetable prints when each talk begins, and the answer gives each an `until`, which is the next
//! one's `from`. Such a value would draw its record to the wrong line, so it is placed afterwards.

use foldhash::HashMap;

use super::list::MAX_SOUGHT;
use super::model::{Leaf, Loan, Placed, Record, ValuePlaces};
use super::values::{MAX_PLACES, closest};
use crate::evidence::hits::Hit;
use crate::evidence::lines::Lines;

/// One equal pair may be chance.
const MIN_PAIRS: usize = 2;
/// A place in another paragraph counts as this many lines further away.
const OTHER_PARAGRAPH: u32 = 100;

/// The neighbour that a field's values come from, and the field in which that has them.
#[derive(Clone, Copy)]
pub struct Lender {
    step: isize,
    field: usize,
}

/// The borrowed fields, each with its lender. `order` has the records of each list together.
pub fn borrowed_fields(
    hits: &[Vec<Hit>],
    lines: &Lines,
    records: &[Record],
    order: &[usize],
) -> HashMap<usize, Lender> {
    let mut borrowed = HashMap::default();
    for members in order.chunk_by(|&a, &b| records[a].list == records[b].list) {
        let pairs = || {
            let all = members.windows(2).map(|pair| [&records[pair[0]], &records[pair[1]]]);
            all.filter(|pair| are_neighbours(pair[0], pair[1]))
                .filter(|pair| pair.iter().all(|record| record.values.len() <= MAX_SOUGHT))
        };
        // For two fields, how often the earlier record is the one that borrows, and the later.
        let mut votes: HashMap<[usize; 2], [usize; 2]> = HashMap::default();
        for pair @ [earlier, later] in pairs() {
            for ours in &earlier.values {
                let is_shared = |it: &&Leaf| it.needle == ours.needle && it.field != ours.field;
                for theirs in later.values.iter().filter(is_shared) {
                    let fields = [ours.field, theirs.field];
                    if let Some(side) = borrower(hits, lines, pair, fields, ours.needle) {
                        votes.entry(fields).or_default()[side] += 1;
                    }
                }
            }
        }
        let least = (pairs().count() / 2 + 1).max(MIN_PAIRS);
        for ([ours, theirs], [of_earlier, of_later]) in votes {
            if of_earlier >= least {
                borrowed.insert(ours, Lender { step: 1, field: theirs });
            } else if of_later >= least {
                borrowed.insert(theirs, Lender { step: -1, field: ours });
            }
        }
    }
    borrowed
}

fn are_neighbours(a: &Record, b: &Record) -> bool {
    a.is_item && (a.list, a.view, a.parent) == (b.list, b.view, b.parent)
}

/// Which of two records lies further from a value that both have, if it is printed once for both.
fn borrower(
    hits: &[Vec<Hit>],
    lines: &Lines,
    pair: [&Record; 2],
    fields: [usize; 2],
    needle: usize,
) -> Option<usize> {
    let shared = Some(&hits[needle]).filter(|it| it.len() <= MAX_PLACES)?;
    let distance = |from: &Hit, to: &Hit| {
        let is_apart = lines.paragraph_of(from.line) != lines.paragraph_of(to.line);
        from.line.abs_diff(to.line) + u32::from(is_apart) * OTHER_PARAGRAPH
    };
    let nearest = |record: &Record| {
        let cost = |hit: &Hit| -> u32 {
            let others = record.values.iter().filter(|value| !fields.contains(&value.field));
            let near = others.map(|value| closest(&hits[value.needle], hit.start, 0));
            near.filter_map(|near| near.iter().map(|other| distance(hit, other)).min()).sum()
        };
        shared.iter().map(|hit| (cost(hit), hit.start)).min()
    };
    let (earlier, later) = (nearest(pair[0])?, nearest(pair[1])?);
    if earlier.0 == later.0 {
        // With nothing else to go by, a record begins with what is its own.
        return (shared.len() == 1).then_some(usize::from(fields[1] > fields[0]));
    }
    (earlier.1 == later.1).then_some(usize::from(later.0 > earlier.0))
}

/// The records, with `nowhere` for each borrowed value. That needle has no places.
pub fn without_borrowed(
    records: &[Record],
    borrowed: &HashMap<usize, Lender>,
    nowhere: usize,
) -> Vec<Record> {
    let mut records = records.to_vec();
    for value in records.iter_mut().flat_map(|record| &mut record.values) {
        if borrowed.contains_key(&value.field) {
            value.needle = nowhere;
        }
    }
    records
}

/// Gives the borrowed values of a list the places that they have in their neighbours.
pub fn place_borrowed(
    hits: &[Vec<Hit>],
    records: &[Record],
    members: &[usize],
    borrowed: &HashMap<usize, Lender>,
    placed: &mut [Placed],
) {
    for (nth, &index) in members.iter().enumerate() {
        for (at, value) in records[index].values.iter().enumerate() {
            let Some(&Lender { step, field }) = borrowed.get(&value.field) else { continue };
            let neighbour = nth.checked_add_signed(step).and_then(|nth| members.get(nth).copied());
            let neighbour = neighbour.filter(|&it| are_neighbours(&records[index], &records[it]));
            let lent = neighbour.and_then(|other| {
                let mut values = records[other].values.iter().take(MAX_SOUGHT);
                let at = values.position(|it| it.field == field && it.needle == value.needle)?;
                Some(placed[other].values[at].hits.clone())
            });
            let loan =
                if neighbour.is_some() && lent.is_none() { Loan::Broken } else { Loan::Kept };
            let start = placed[index].window.as_ref().map_or(0, |window| window.bytes.start);
            let hits = lent.unwrap_or_else(|| closest(&hits[value.needle], start, 0).to_vec());
            placed[index].values[at] = ValuePlaces { hits, loan, ..ValuePlaces::default() };
        }
    }
}
