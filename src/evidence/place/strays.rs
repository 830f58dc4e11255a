//! Finds room for the records that the list's order does not place well: those of a sorted list,
//! those after a long gap, and those that were given twice.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::list::{List, Row};
use super::model::{ValueMark, Window, median, within};

/// The places of a pivot that are always tried. More are tried while the shared budget lasts.
const USUAL_TRIES: usize = 8;
/// How many records show how tall this list's records are.
const SAMPLES: usize = 7;
const SPARE_FOR_SAMPLES: usize = 2048;
/// The cost of standing on another record's place. It is less than that of a missing value, so a
/// record that is given twice stands on its own row again, and not on a similar one.
const REPEAT: i32 = 40;

/// Where a row stands.
#[derive(Clone, Default)]
pub struct Spot {
    pub window: Option<Window>,
    /// The row on whose place it stands.
    pub repeats: Option<usize>,
}

impl Spot {
    fn score(&self) -> i32 {
        let cost = REPEAT * i32::from(self.repeats.is_some());
        self.window.as_ref().map_or(i32::MIN, |window| window.score - cost)
    }
}

struct Vacancies<'a> {
    list: &'a List<'a>,
    /// By its start, the end and the row of each window that is taken.
    taken: BTreeMap<u32, (u32, usize)>,
    /// Where the values in those windows start.
    marks: HashSet<u32>,
    /// The height up to which a whole window is good enough.
    height: u32,
    spare: usize,
}

/// The spot of each row of one view, given its window in the chain. `spare` counts look-ups.
pub fn settle(
    list: &List,
    rows: &[Row],
    chained: Vec<Option<Window>>,
    spare: &mut usize,
) -> Vec<Spot> {
    let mut spots: Vec<_> =
        chained.into_iter().map(|window| Spot { window, repeats: None }).collect();
    let mut search = Vacancies {
        list,
        taken: BTreeMap::new(),
        marks: HashSet::default(),
        height: 0,
        spare: SPARE_FOR_SAMPLES,
    };
    let samples = rows.iter().step_by(rows.len().div_ceil(SAMPLES));
    let heights = samples.filter_map(|row| Some(search.best(row, 0, false).window?.height()));
    search.height = 2 * median(heights).unwrap_or(0);
    search.spare = *spare;

    let is_settled = |search: &mut Vacancies, at: usize, spot: &Spot| {
        search.is_firm(&rows[at], spot) && search.take(at, spot)
    };
    let mut loose: Vec<_> =
        (0..rows.len()).filter(|&at| !is_settled(&mut search, at, &spots[at])).collect();
    let start_for = |spots: &[Spot], at: usize| {
        let has_equal_next = rows.get(at + 1).is_some_and(|next| next.twin == rows[at].twin);
        let next = spots.get(at + 1).filter(|_| has_equal_next && at > 0);
        let previous = || spots[at.checked_sub(1)?].window.as_ref();
        let neighbour = next.and_then(|spot| spot.window.as_ref()).or_else(previous);
        neighbour.map_or(rows[at].view.own.start, |window| window.bytes.start)
    };
    // A record that stands whole somewhere has the first claim to that place.
    loose.retain(|&at| {
        let found = search.best(&rows[at], start_for(&spots, at), false);
        let moves = found.score() > spots[at].score() && is_settled(&mut search, at, &found);
        if moves {
            spots[at] = found;
        }
        !moves
    });
    for &at in &loose {
        if !search.take(at, &spots[at]) {
            spots[at].window = None;
        }
    }
    for &at in &loose {
        if let Some(window) = &spots[at].window {
            search.taken.remove(&window.bytes.start);
            window.marks.iter().for_each(|mark| _ = search.marks.remove(&mark.hit.start));
        }
        let found = search.best(&rows[at], start_for(&spots, at), true);
        if found.score() > spots[at].score() {
            spots[at] = found;
        }
        // Where each record is a column, their windows lie in one another and share no place.
        let is_column = |window: &Window| {
            let shared = window.marks.iter().filter(|mark| search.marks.contains(&mark.hit.start));
            window.height() > 0 && shared.count() * 2 <= window.marks.len()
        };
        if spots[at].window.as_ref().is_some_and(is_column) {
            spots[at].repeats = None;
        }
        search.take(at, &spots[at]);
    }
    *spare = search.spare;
    spots
}

impl Vacancies<'_> {
    fn is_firm(&self, row: &Row, spot: &Spot) -> bool {
        let is_firm = |window: &Window| window.is_whole(row) && window.height() <= self.height;
        spot.repeats.is_none() && spot.window.as_ref().is_some_and(is_firm)
    }

    /// Returns false if the row has no window, or another row has some of it.
    fn take(&mut self, row: usize, spot: &Spot) -> bool {
        let Some(Window { bytes, marks, .. }) = &spot.window else { return false };
        let (room, holder) = self.room_at(bytes.start);
        let is_free = holder.is_none() && bytes.end <= room.end;
        if is_free {
            self.taken.insert(bytes.start, (bytes.end, row));
            self.marks.extend(marks.iter().map(|mark| mark.hit.start));
        }
        is_free
    }

    /// The window that holds a byte and its row, or else the gap between two windows.
    fn room_at(&self, at: u32) -> (Range<u32>, Option<usize>) {
        match self.taken.range(..=at).next_back() {
            Some((&start, &(end, row))) if at < end => (start..end, Some(row)),
            before => {
                let after = self.taken.range(at..).next();
                (before.map_or(0, |it| it.1.0)..after.map_or(u32::MAX, |it| *it.0), None)
            }
        }
    }

    /// A window of several lines may be one column of them, and the others are then open.
    fn lines_if_tall(&self, window: Range<u32>) -> Range<u32> {
        let lines = self.list.lines;
        let is_tall = lines.line_of(window.start) < lines.line_of(window.end - 1);
        if is_tall { lines.around(window) } else { window }
    }

    /// The best spot for a row. The search begins at `from`, and goes round.
    fn best(&mut self, row: &Row, from: u32, may_repeat: bool) -> Spot {
        let (list, floor) = (self.list, self.spare - self.spare / 4);
        let mut best = Spot::default();
        for &value in &row.pivots {
            let places = [from..u32::MAX, 0..from].into_iter().flat_map(|half| {
                row.stretches().flat_map(move |stretch| {
                    let range = stretch.start.max(half.start)..stretch.end.min(half.end);
                    let hits = within(&list.hits[row.needle(value)], range);
                    hits.iter().map(move |&hit| (ValueMark { value, hit }, stretch.clone()))
                })
            });
            for (tries, (pivot, stretch)) in places.enumerate() {
                let (room, repeats) = self.room_at(pivot.hit.start);
                let is_open = may_repeat || repeats.is_none();
                if tries >= USUAL_TRIES {
                    if self.spare <= floor {
                        break;
                    }
                    let cost = if is_open { row.sought.len() } else { 1 };
                    self.spare = self.spare.saturating_sub(cost);
                }
                if !is_open {
                    continue;
                }
                let room = if repeats.is_some() { self.lines_if_tall(room) } else { room };
                let room = room.start.max(stretch.start)..room.end.min(stretch.end);
                let is_most = |window: &Window| window.marks.len() * 2 > row.sought.len();
                let window = list.best_window(row, pivot, room);
                let spot =
                    Spot { window: window.filter(|it| repeats.is_none() || is_most(it)), repeats };
                if spot.score() > best.score() {
                    best = spot;
                    if self.is_firm(row, &best) && row.view.own.contains(&pivot.hit.start) {
                        return best;
                    }
                }
            }
            if best.window.as_ref().is_some_and(|window| window.is_whole(row)) {
                break;
            }
        }
        best
    }
}
