//! One way for a record to stand in the source, and how well that suits it.

use std::ops::Range;

use super::list::{List, Row};
use super::model::{Leaf, ValueMark, Window, within};
use crate::evidence::hits::Hit;

/// The gain for each value that stands in a window. All other gains and costs are relative to it.
pub const VALUE: i32 = 64;
/// The gain for a value that is carried down from above into a blank cell.
const CARRIED: i32 = 40;
/// The gain for lying in the part, and not in its context. It outweighs one carried value.
const OWN: i32 = 32;
/// The gain for standing under the record's heading. It is no reason to stretch over another line.
const SHARED: i32 = 3;
/// The gain for standing under the record's parent.
const UNDER_PARENT: i32 = 3;
/// The cost of each further line, and again of each further paragraph.
const LINE: i32 = 4;
/// The cost of two lines that are not in the list's order. It outweighs a page break inside a record.
const DISORDER: i32 = 10;
/// The cost of a place that is not the value's likeliest, such as "in" for the state "IN".
const WEAK: i32 = 2;
/// Within a line, this many bytes cost one.
const BYTES_PER_COST: u32 = 256;
/// The most that the gap between two values of a window may cost.
const REACH: i32 = 12 * LINE;

impl Window {
    pub(super) fn is_whole(&self, row: &Row) -> bool {
        self.marks.len() == row.sought.len()
    }
}

/// Which place a value takes, of the two on either side of the pivot.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Nearer,
    /// This leaves the most for the next record.
    Earlier,
    /// Where the list's records have that field.
    Usual,
}

impl List<'_> {
    /// The windows inside `room` in which the value `pivot.value` stands at `pivot.hit`.
    pub fn windows(&self, row: &Row, pivot: ValueMark, room: Range<u32>) -> Vec<Window> {
        let nearer = self.window(row, pivot, &room, Side::Nearer);
        let is_plain = nearer.height() == 0 && nearer.is_whole(row);
        let mut windows = vec![nearer];
        if row.sought.len() > 1 {
            windows.push(self.window(row, pivot, &room, Side::Earlier));
        }
        if !is_plain {
            windows.push(self.window(row, pivot, &room, Side::Usual));
            let line = self.lines.line(pivot.hit.line);
            let room = room.start.max(line.start)..room.end.min(line.end);
            windows.push(self.window(row, pivot, &room, Side::Nearer));
        }
        windows
    }

    /// The best of those.
    pub fn best_window(&self, row: &Row, pivot: ValueMark, room: Range<u32>) -> Option<Window> {
        self.windows(row, pivot, room).into_iter().min_by_key(|window| -window.score)
    }

    fn window(&self, row: &Row, pivot: ValueMark, room: &Range<u32>, side: Side) -> Window {
        let mut marks = Vec::with_capacity(row.sought.len());
        for equal in row.sought.chunk_by(|&a, &b| row.needle(a) == row.needle(b)) {
            let hits = &self.hits[row.needle(equal[0])];
            let is_usually_before = self.is_before(row, equal[0], pivot.value);
            let taken = closest(hits, equal, pivot, room, side, is_usually_before);
            marks.extend(equal.iter().zip(taken).map(|(&value, &hit)| ValueMark { value, hit }));
        }
        marks.sort_by_key(|mark| mark.hit.start);
        let centre = marks.partition_point(|mark| mark.hit.start < pivot.hit.start);
        let is_far = |&at: &usize| self.gap(marks[at - 1].hit, marks[at].hit) > REACH;
        let first = (1..=centre).rev().find(is_far).unwrap_or(0);
        let end = (centre + 1..marks.len()).find(is_far).unwrap_or(marks.len());
        marks.truncate(end);
        marks.drain(..first);

        let end = marks.iter().map(|mark| mark.hit.end).max().unwrap_or(pivot.hit.end);
        let bytes = marks[0].hit.start..end;
        let fit = self.fit(row, &marks, &bytes);
        // A part may begin with the last lines of a record that is not its own.
        let is_tail = marks[0].hit.line != marks[marks.len() - 1].hit.line
            && self.knows_order()
            && row.sought.iter().any(|&value| self.is_before(row, value, marks[0].value));
        let score = fit + OWN * i32::from(row.view.own.contains(&bytes.start) && !is_tail);
        Window { marks, bytes, fit, score }
    }

    fn fit(&self, row: &Row, marks: &[ValueMark], bytes: &Range<u32>) -> i32 {
        let gain = |mark: &ValueMark| VALUE - WEAK * i32::from(mark.hit.is_weak);
        // The end of one record and the start of the next hold the same values, in another order.
        let cost = |[a, b]: &[ValueMark; 2]| {
            let disorder =
                if a.hit.line != b.hit.line && self.knows_order() { DISORDER } else { 1 };
            self.gap(a.hit, b.hit) + disorder * i32::from(self.is_before(row, b.value, a.value))
        };
        let mut fit =
            marks.iter().map(gain).sum::<i32>() - marks.array_windows().map(cost).sum::<i32>();
        let is_row = marks[0].hit.line == marks[marks.len() - 1].hit.line;
        if is_row && marks.len() < row.sought.len() {
            let is_carried = |&&value: &&usize| {
                marks.iter().all(|mark| mark.value != value)
                    && self.is_in_force(row.record.values[value], bytes.start)
            };
            // "Brought forward 90.00" is not the row above it with all else carried down.
            let carried = row.sought.iter().filter(is_carried).count();
            fit += if carried < marks.len() { CARRIED * carried as i32 } else { 0 };
        }
        fit += SHARED * self.shared_at(row, bytes) as i32;
        let is_under_parent = row.section.as_ref().is_some_and(|it| it.contains(&bytes.start));
        fit + UNDER_PARENT * i32::from(is_under_parent)
    }

    /// How many of a row's shared values stand on some lines, or over them.
    pub fn shared_at(&self, row: &Row, bytes: &Range<u32>) -> usize {
        let is_there = |&&value: &&Leaf| {
            self.is_in_force(value, bytes.start)
                || !within(&self.hits[value.needle], self.lines.around(bytes.clone())).is_empty()
        };
        row.shared.iter().filter(is_there).count()
    }

    /// The cost of the text between two places.
    fn gap(&self, first: Hit, next: Hit) -> i32 {
        if first.line == next.line {
            return (next.start.saturating_sub(first.end) / BYTES_PER_COST) as i32;
        }
        let last_line = self.lines.line_of(first.end - 1).min(next.line);
        let paragraphs = self.lines.paragraph_of(next.line) - self.lines.paragraph_of(last_line);
        LINE * (next.line - last_line + paragraphs) as i32
    }
}

/// A run of places around the pivot, one for each of some equal values if there are enough.
fn closest<'h>(
    hits: &'h [Hit],
    equal: &[usize],
    pivot: ValueMark,
    room: &Range<u32>,
    side: Side,
    is_usually_before: bool,
) -> &'h [Hit] {
    let at = pivot.hit;
    let mut first = hits.partition_point(|hit| hit.start < at.start);
    let mut end = first + usize::from(equal[0] == pivot.value);
    let rank = |hit: &Hit| {
        let is_out_of_order = (hit.start < at.start) != is_usually_before;
        let bytes = hit.start.abs_diff(at.start) / BYTES_PER_COST;
        (hit.line.abs_diff(at.line), bytes, hit.is_weak, is_out_of_order)
    };
    while end - first < equal.len() {
        let before = hits[..first].last().filter(|hit| hit.start >= room.start);
        match (before, hits.get(end).filter(|hit| hit.start < room.end)) {
            (Some(before), Some(after)) if side == Side::Nearer && rank(after) < rank(before) => {
                end += 1;
            }
            (Some(_), Some(_)) if side == Side::Usual && !is_usually_before => end += 1,
            (Some(_), _) => first -= 1,
            (None, Some(_)) => end += 1,
            (None, None) => break,
        }
    }
    &hits[first..end]
}
