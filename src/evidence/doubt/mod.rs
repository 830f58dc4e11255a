//! Finds what the source itself speaks against in an answer, given where its records stand.
//!
//! What a record looks like is learnt from the document: `look` learns it from the lines that hold
//! records, `skipped` finds such lines that hold none, and `apart` finds values that are not where
//! the other records have theirs. `slid` and `column` find a whole column of such values, `signs` checks
//! the signs of a ledger's amounts with the help of `marks`, `totals` those of the numbers that they add
//! up to, and `asides` knows the lines that only look like records.

mod apart;
mod asides;
mod case;
mod column;
mod look;
mod marks;
mod signs;
mod skipped;
mod slid;
mod tokens;
mod totals;

use foldhash::HashMap;

use super::hits::Needle;
use super::place::{PlacedList, Placing, Record, median};
use case::{Case, StandingRecord};
pub use case::{Doubt, DoubtKind};
use look::Look;

/// The doubts about records that were placed in the whole of a source.
pub fn find_doubts(
    source: &str,
    needles: &[Needle],
    records: &[Record],
    placing: &Placing,
) -> Vec<Doubt> {
    let case = Case { source, needles, records, placing };
    let mut doubts = Vec::new();
    let mut judged = Vec::new();
    for list in &placing.lists {
        if list.records.first().is_some_and(|&first| records[first].is_item) {
            doubts.extend(case.misplaced(list));
            let mut rows = case.standing(list);
            let look = Look::learn(&case, rows.iter().map(|it| (it.main_line, &it.own[..])));
            release_other_rows(&mut rows, &look);
            // An amount with the other sign than is printed is not apart, if all of them are reversed.
            let (of_signs, mut seen) = signs::signs(&case, &rows);
            let absent = apart::apart(&case, &rows).into_iter().chain(slid::slid(&case, &rows));
            let absent = absent.chain(apart::wrongly_borrowed(&case, &rows));
            let absent = absent.chain(column::wrong_columns(&case, &rows));
            doubts.extend(absent.filter(|doubt| seen.insert((doubt.record, doubt.value))));
            doubts.extend(apart::left_empty(&case, &rows));
            doubts.extend(apart::misfiled(&case, &rows));
            let is_new = |doubt: &Doubt| {
                doubt.kind != DoubtKind::WrongSign || seen.insert((doubt.record, doubt.value))
            };
            doubts.extend(of_signs.into_iter().filter(is_new));
            judged.push((rows, look));
        }
    }
    doubts.extend(skipped::skipped(&case, &judged));
    doubts.extend(totals::reversed_totals(&case));
    doubts
}

impl<'a> Case<'a> {
    fn misplaced(&self, list: &PlacedList) -> Vec<Doubt> {
        let has_text = |&&index: &&usize| {
            self.records[index].values.iter().any(|value| !self.is_blank(value.needle))
        };
        let doubt = |&record: &usize| {
            let placed = &self.placing.records[record];
            let (kind, spans) = match &placed.window {
                _ if !list.is_copied && list.records.len() > 1 => {
                    (DoubtKind::UnplacedList, Vec::new())
                }
                None => (DoubtKind::Unplaced, Vec::new()),
                Some(window) => {
                    (placed.repeats.map(|_| DoubtKind::Doubled)?, vec![self.span_of(window)])
                }
            };
            Some(Doubt { kind, record, value: None, spans })
        };
        let most = if list.is_copied { usize::MAX } else { 1 };
        list.records.iter().filter(has_text).filter_map(doubt).take(most).collect()
    }

    /// The records of a list that have lines of their own, in the source's order.
    fn standing(&self, list: &PlacedList) -> Vec<StandingRecord<'a>> {
        let standing = |&index: &usize| {
            let (record, placed) = (&self.records[index], &self.placing.records[index]);
            let window = placed.window.as_ref().filter(|_| placed.repeats.is_none())?;
            let mut by_line: Vec<_> = (window.marks.chunk_by(|a, b| a.hit.line == b.hit.line))
                .map(|marks| {
                    let first_field = marks.iter().map(|it| record.values[it.value].field).min();
                    (usize::MAX - marks.len(), first_field, marks[0].hit.line)
                })
                .collect();
            by_line.sort_unstable();
            let own = placed.values.iter().map(|value| value.own).collect();
            Some(StandingRecord { index, record, window, main_line: by_line[0].2, own })
        };
        let mut rows: Vec<_> = list.records.iter().filter_map(standing).collect();
        rows.sort_by_key(|row| row.window.bytes.start);
        rows
    }
}

/// A value from the next row of a table lies close to its record, but is not on the record's lines.
fn release_other_rows(rows: &mut [StandingRecord], look: &Look) {
    let mut lead_on_main_line: HashMap<usize, isize> = HashMap::default();
    for row in rows.iter() {
        for (value, hit) in row.record.values.iter().zip(&row.own) {
            let lead = hit.map_or(0, |hit| if hit.line == row.main_line { 1 } else { -1 });
            *lead_on_main_line.entry(value.field).or_default() += lead;
        }
    }
    let is_table = median(rows.iter().map(|row| row.window.height())) == Some(0);
    for row in rows {
        let marks_on = |line| row.window.marks.iter().filter(|mark| mark.hit.line == line).count();
        for (value, own) in row.record.values.iter().zip(&mut row.own) {
            own.take_if(|hit| {
                let is_unusual = hit.line != row.main_line && lead_on_main_line[&value.field] > 0;
                let begins_alike =
                    || look.pattern(hit.line).0.first() == look.pattern(row.main_line).0.first();
                is_unusual
                    && (is_table || marks_on(hit.line) <= 1 && begins_alike())
                    && look.fits(hit.line)
            });
        }
    }
}
