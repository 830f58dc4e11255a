//! What is known of a list before it is placed: which fields can identify a record.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::model::{Leaf, PartView, Placed, Record, Window, within};
use crate::evidence::hits::Hit;
use crate::evidence::lines::Lines;

/// A wider record is placed by this many of its values.
pub const MAX_SOUGHT: usize = 64;
/// How many of a record's rarest values are tried as the centre of its window.
const MAX_PIVOTS: usize = 3;
/// The most fields that may share a place, on average, before their order is no longer kept.
const MAX_FIELDS_PER_HIT: usize = 16;

/// The bytes that a record is kept to, by its index.
pub type Limits = HashMap<usize, Range<u32>>;

/// A record while its list is placed.
pub struct Row<'a> {
    pub index: usize,
    pub record: &'a Record,
    pub view: &'a PartView,
    /// The index of the first record that equals it.
    pub twin: usize,
    /// The indexes of the values that it is placed by, with equal ones side by side.
    pub sought: Vec<usize>,
    /// The rarest of those.
    pub pivots: Vec<usize>,
    /// Its values in fields that many records share, such as a heading.
    pub shared: Vec<Leaf>,
    /// The bytes in which it may stand.
    pub bounds: Range<u32>,
    /// The bytes from its parent's first line to the next parent's.
    pub section: Option<Range<u32>>,
}

impl Row<'_> {
    pub fn needle(&self, value: usize) -> usize {
        self.record.values[value].needle
    }

    /// The stretches of its view in which it may stand.
    pub fn stretches(&self) -> impl Iterator<Item = Range<u32>> {
        let clip = |it: &Range<u32>| it.start.max(self.bounds.start)..it.end.min(self.bounds.end);
        self.view.shown.iter().map(clip).filter(|range| !range.is_empty())
    }
}

/// Where any value of one field starts.
#[derive(Default)]
struct FieldStarts {
    /// The starts of its rarer values, in order.
    merged: Vec<u32>,
    /// The values with more places than the list has rows, which are searched one by one. Merging
    /// them would take quadratic time where each of many days has a short list with "Coffee".
    frequent: Vec<usize>,
}

impl FieldStarts {
    fn last_before(&self, at: u32, hits: &[Vec<Hit>]) -> Option<u32> {
        let last_of = |&needle: &usize| Some(within(&hits[needle], 0..at).last()?.start);
        let merged = &self.merged[..self.merged.partition_point(|&start| start < at)];
        self.frequent.iter().filter_map(last_of).chain(merged.last().copied()).max()
    }
}

/// One list, as all views gave it.
pub struct List<'a> {
    pub hits: &'a [Vec<Hit>],
    pub lines: &'a Lines,
    pub rows: Vec<Row<'a>>,
    shared_fields: HashSet<usize>,
    starts: HashMap<usize, FieldStarts>,
    /// For each field, how far into a record it stands, if that has been learnt.
    depths: HashMap<usize, f32>,
}

impl<'a> List<'a> {
    pub fn new(
        hits: &'a [Vec<Hit>],
        lines: &'a Lines,
        views: &'a [PartView],
        records: &'a [Record],
        members: &[usize],
        placed: &[Placed],
    ) -> Self {
        let mut firsts: HashMap<Vec<usize>, usize> = HashMap::default();
        let row = |&index: &usize| {
            let record = &records[index];
            let needles = record.values.iter().map(|value| value.needle).collect();
            Row {
                index,
                record,
                view: &views[record.view],
                twin: *firsts.entry(needles).or_insert(index),
                sought: Vec::new(),
                pivots: Vec::new(),
                shared: Vec::new(),
                bounds: record.pin.clone().map_or(0..u32::MAX, |pin| lines.around(pin)),
                section: record.parent.and_then(|parent| placed[parent].section.clone()),
            }
        };
        let mut rows: Vec<_> = members.iter().map(row).collect();
        let shared_fields = shared_fields(hits, &rows);
        for row in &mut rows {
            let values = &row.record.values;
            let found = (0..values.len()).filter(|&at| !hits[values[at].needle].is_empty());
            let (shared, mut sought): (Vec<_>, Vec<_>) =
                found.take(MAX_SOUGHT).partition(|&at| shared_fields.contains(&values[at].field));
            sought.sort_by_key(|&at| (hits[values[at].needle].len(), values[at].needle));
            let equals = sought.chunk_by(|&a, &b| values[a].needle == values[b].needle);
            row.pivots = equals.map(|equal| equal[0]).take(MAX_PIVOTS).collect();
            row.shared = shared.iter().map(|&at| values[at]).collect();
            row.sought = sought;
        }
        let starts = if rows.len() > 1 { field_starts(hits, &rows) } else { HashMap::default() };
        List { hits, lines, rows, shared_fields, starts, depths: HashMap::default() }
    }

    /// The same list, with the rows that have a limit kept to it.
    pub fn kept_to(mut self, limits: &Limits) -> Self {
        for row in &mut self.rows {
            if let Some(limit) = limits.get(&row.index) {
                row.bounds = limit.clone();
            }
        }
        self
    }

    /// Learns the order of the fields from the windows of the first rows.
    pub fn learn_order(&mut self, windows: &[Option<Window>]) {
        let mut sums: HashMap<usize, (f32, f32)> = HashMap::default();
        for (row, window) in self.rows.iter().zip(windows) {
            for (nth, mark) in window.iter().flat_map(|window| &window.marks).enumerate() {
                let (sum, count) = sums.entry(row.record.values[mark.value].field).or_default();
                (*sum, *count) = (*sum + nth as f32, *count + 1.0);
            }
        }
        self.depths = sums.into_iter().map(|(field, (sum, count))| (field, sum / count)).collect();
    }

    pub fn knows_order(&self) -> bool {
        !self.depths.is_empty()
    }

    /// Whether one value of a row usually stands before another. Until that is learnt, the keys say it.
    pub fn is_before(&self, row: &Row, value: usize, other: usize) -> bool {
        let depth = |value: usize| self.depths.get(&row.record.values[value].field);
        depth(value).zip(depth(other)).map_or(value < other, |(a, b)| (a, value) < (b, other))
    }

    pub fn is_shared(&self, field: usize) -> bool {
        self.shared_fields.contains(&field)
    }

    /// Whether a value is the last of its field's before a byte, as the heading over a row is, or
    /// the date that is printed only in a day's first row.
    pub fn is_in_force(&self, value: Leaf, at: u32) -> bool {
        let Some(starts) = self.starts.get(&value.field) else { return false };
        starts.last_before(at, self.hits).is_some_and(|last| {
            // A heading may hold two values of the field, as "1 May to 1 June" does.
            let line = self.lines.around(last..last + 1);
            let start = if line.end <= at { line.start } else { last };
            !within(&self.hits[value.needle], start..last + 1).is_empty()
        })
    }
}

/// The fields in which over a quarter of the records would have to share another's place.
fn shared_fields(hits: &[Vec<Hit>], rows: &[Row]) -> HashSet<usize> {
    // Views overlap, so each is counted by itself. Those with one record are counted together.
    let (mut seen, mut uses) = (HashSet::default(), HashMap::default());
    let mut counts: HashMap<usize, (usize, usize)> = HashMap::default();
    for run in rows.chunk_by(|a, b| a.record.view == b.record.view) {
        let view = (run.len() > 1).then_some(run[0].record.view);
        for row in run.iter().filter(|row| seen.insert((view, row.twin))) {
            for &Leaf { needle, field } in &row.record.values {
                let (used, places) = uses.entry((view, field, needle)).or_insert_with(|| {
                    let count = |range: &Range<u32>| within(&hits[needle], range.clone()).len();
                    let in_view = view.map(|_| row.view.shown.iter().map(count).sum());
                    (0, in_view.unwrap_or(hits[needle].len()))
                });
                *used += 1;
                if *places > 0 {
                    let (all, lacking) = counts.entry(field).or_default();
                    *all += 1;
                    *lacking += usize::from(used > places);
                }
            }
        }
    }
    counts.into_iter().filter(|(_, (all, lacking))| lacking * 4 > *all).map(|it| it.0).collect()
}

fn field_starts(hits: &[Vec<Hit>], rows: &[Row]) -> HashMap<usize, FieldStarts> {
    let leaves = || rows.iter().flat_map(|row| row.record.values.iter().take(MAX_SOUGHT));
    let pairs: HashSet<_> = leaves().map(|leaf| (leaf.field, leaf.needle)).collect();
    let needles: HashSet<_> = pairs.iter().map(|pair| pair.1).collect();
    let size: usize = pairs.iter().map(|pair| hits[pair.1].len()).sum();
    let mut starts: HashMap<usize, FieldStarts> = HashMap::default();
    if size <= MAX_FIELDS_PER_HIT * needles.iter().map(|&it| hits[it].len()).sum::<usize>() {
        for (field, needle) in pairs {
            let own = starts.entry(field).or_default();
            if hits[needle].len() > rows.len() {
                own.frequent.push(needle);
            } else {
                own.merged.extend(hits[needle].iter().map(|hit| hit.start));
            }
        }
    }
    starts.values_mut().for_each(|starts| starts.merged.sort_unstable());
    starts
}
