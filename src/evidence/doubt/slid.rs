//! Finds the values of a column that has slid against its rows.
//!
//! A model that passes over the blank cells of a column gives the second row the second date that is
//! printed, and so on. Hardly a value of that field is then on its own line, so `apart` takes the field
//! for one that is not copied.

use foldhash::{HashMap, HashSet};

use super::apart::MAX_CELLS;
use super::case::{Case, Doubt, DoubtKind, StandingRecord};
use crate::evidence::hits::Hit;
use crate::evidence::place::{Leaf, within};

/// A shorter value, such as a quantity, may stand on another row by chance.
const MIN_BYTES: usize = 5;

/// A value with more places than this tells no row from another.
const MAX_HITS: usize = 16;

/// The dates and long numbers that stand only on other records' rows, and are not carried down.
pub fn slid(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    let is_table_row = |row: &&StandingRecord| {
        let on_line = row.own.iter().flatten().filter(|hit| hit.line == row.main_line);
        row.own.len() <= MAX_CELLS && on_line.count() > 1
    };
    let rows: Vec<_> = rows.iter().filter(is_table_row).collect();
    let row_at: HashMap<_, _> = rows.iter().map(|&row| (row.main_line, row)).collect();
    let hits_of = |value: &Leaf| {
        let (text, hits) = (&case.needles[value.needle].text, &case.placing.hits[value.needle]);
        let is_telling =
            text.len() >= MIN_BYTES && text.contains(char::is_numeric) && hits.len() <= MAX_HITS;
        if is_telling { &hits[..] } else { &[] }
    };
    // An end date may be the next row's start date, which that row has in another field.
    let is_in_column = |hit: &Hit, field: usize| {
        row_at.get(&hit.line).is_some_and(|row| {
            let mut others = row.record.values.iter().filter(|value| value.field != field);
            others.all(|value| {
                within(&case.placing.hits[value.needle], hit.start..hit.end).is_empty()
            })
        })
    };
    // Each field with the lines that print a value which some record has for it.
    let printed: HashSet<_> = (rows.iter().flat_map(|row| &row.record.values))
        .flat_map(|value| hits_of(value).iter().map(|hit| (value.field, hit)))
        .filter(|&(field, hit)| is_in_column(hit, field))
        .map(|(field, hit)| (field, hit.line))
        .collect();

    let mut doubts = Vec::new();
    for row in &rows {
        for (at, value) in row.record.values.iter().enumerate() {
            let hits = hits_of(value);
            let is_elsewhere = |hit| is_in_column(hit, value.field) && hit.line != row.main_line;
            let Some(first) = hits.first().filter(|_| hits.iter().all(is_elsewhere)) else {
                continue;
            };
            if first.line > row.main_line || printed.contains(&(value.field, row.main_line)) {
                let spans = vec![case.trimmed(case.placing.lines.line(row.main_line))];
                doubts.push(Doubt {
                    kind: DoubtKind::Apart,
                    record: row.index,
                    value: Some(at),
                    spans,
                });
            }
        }
    }
    doubts
}
