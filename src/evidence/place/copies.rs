//! Decides which windows are proof of where a record stands, and which records are one.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::list::{List, Row};
use super::model::{Placed, PlacedList, Window};

/// A value that more records than this hold is no proof of a place by itself.
const MAX_USES: usize = 3;
/// How many readings of a record a further one is compared with.
const MAX_COMPARED: usize = 8;

/// Takes away the windows that may be chance, as for `{party, duty}` at some mention of the party,
/// or for the rating 5 at "out of 5".
pub fn drop_chance_places(list: &List, placed: &mut [Placed]) -> PlacedList {
    let rows: Vec<_> = list.rows.iter().filter(|row| !row.record.values.is_empty()).collect();
    let marks = |placed: &Placed| placed.window.as_ref().map_or(0, |window| window.marks.len());
    let is_rich = rows.iter().filter(|row| marks(&placed[row.index]) > 1).count() * 4 >= rows.len();
    let records = rows.iter().map(|row| row.index).collect();
    if is_rich {
        return PlacedList { records, is_rich, is_copied: true };
    }
    let mut uses: HashMap<usize, usize> = HashMap::default();
    for value in rows.iter().filter(|row| row.twin == row.index).flat_map(|row| &row.record.values)
    {
        *uses.entry(value.needle).or_default() += 1;
    }
    for row in &rows {
        let is_partly_written = row.record.values.iter().any(|it| list.hits[it.needle].is_empty());
        placed[row.index].window.take_if(|window| {
            is_partly_written
                && window.marks.iter().all(|it| uses[&row.needle(it.value)] > MAX_USES)
        });
    }
    let has_place = |placed: &Placed| placed.window.is_some() && placed.repeats.is_none();
    let is_copied =
        rows.iter().filter(|row| has_place(&placed[row.index])).count() * 4 >= rows.len() * 3;
    for run in rows.chunk_by(|a, b| a.record.view == b.record.view) {
        // Where some records stand nowhere, one that stands only in the context may be another such.
        let is_whole = run.iter().all(|row| placed[row.index].window.is_some());
        for row in run {
            placed[row.index].window.take_if(|it| !is_copied || !is_whole && !is_own(row, it));
        }
    }
    PlacedList { records, is_rich, is_copied }
}

/// Gives each record the first of those, from other views, that stand at the same place.
pub fn find_originals(list: &List, is_rich: bool, placed: &mut [Placed]) {
    let with_window = |row| Some((row, window_of(placed, row)?));
    let mut readings: Vec<(&Row, &Window)> = list.rows.iter().filter_map(with_window).collect();
    // Whole records come first, so that a piece of one, cut by the context's edge, finds it.
    readings.sort_by_key(|(row, window)| (Reverse(window.marks.len()), !is_own(row, window)));
    let mut at_place: HashMap<u32, Vec<usize>> = HashMap::default();
    let mut originals: Vec<usize> = Vec::new();
    let (mut given, mut has_copy) = (HashSet::default(), HashSet::default());
    for (at, &(row, window)) in readings.iter().enumerate() {
        let others = window.marks.iter().filter_map(|mark| at_place.get(&mark.hit.start));
        let mut others: Vec<_> = others.flatten().copied().collect();
        others.sort_unstable();
        others.dedup();
        let open =
            others.into_iter().filter(|&it| !given.contains(&(originals[it], row.record.view)));
        let scored = open.map(|it| (agreement(list, is_rich, readings[at], readings[it]), it));
        let best = scored.filter(|(agreement, _)| *agreement > 0).max_by_key(|it| it.0);
        let original = best.map_or(row.index, |(_, other)| originals[other]);
        has_copy.extend(best.map(|_| original));
        originals.push(original);
        given.insert((original, row.record.view));
        for mark in &window.marks {
            let known = at_place.entry(mark.hit.start).or_default();
            known.extend(Some(at).filter(|_| known.len() < MAX_COMPARED));
        }
    }
    let outcome = readings.iter().zip(originals).map(|(&(row, window), original)| {
        // "She shall also deliver" has Ann from the context, and is not the record that stands there.
        let is_chance = !is_rich && !is_own(row, window) && !has_copy.contains(&original);
        (row.index, original, is_chance)
    });
    for (index, original, is_chance) in outcome.collect::<Vec<_>>() {
        placed[index].original = original;
        placed[index].window.take_if(|_| is_chance);
    }
}

fn window_of<'a>(placed: &'a [Placed], row: &Row) -> Option<&'a Window> {
    placed[row.index].window.as_ref().filter(|_| placed[row.index].repeats.is_none())
}

fn is_own(row: &Row, window: &Window) -> bool {
    row.view.own.contains(&window.bytes.start)
}

/// How many more fields of two readings stand at one place than at two. Above 0, they are one record.
fn agreement(list: &List, is_rich: bool, a: (&Row, &Window), b: (&Row, &Window)) -> i32 {
    let field = |row: &Row, value: usize| row.record.values[value].field;
    let (mut same, mut different, mut shares_sole_place) = (0, 0, false);
    for mark in &a.1.marks {
        let mut others =
            b.1.marks.iter().filter(|it| field(b.0, it.value) == field(a.0, mark.value));
        if others.clone().any(|other| other.hit.start == mark.hit.start) {
            same += 1;
            shares_sole_place |= list.hits[a.0.needle(mark.value)].len() == 1;
        } else {
            different += i32::from(others.next().is_some());
        }
    }
    match a.0.twin == b.0.twin {
        true => (same - different).max(shares_sole_place.into()),
        false if same > 1 || is_rich || is_own(a.0, a.1) && is_own(b.0, b.1) => same - different,
        false => 0,
    }
}
