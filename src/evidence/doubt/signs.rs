//! Holds the signs of a ledger's amounts against its running balance, its two columns, or their marks.
//!
//! ```text
//! Date    Details  Paid out  Paid in  Balance
//! 01 Mar  Rent        80.00            920.00
//! 02 Mar  Salary              500.00  1420.00
//! ```
//!
//! Either side may be the negative one, so the answer's own negative amounts say which it is.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::apart::MAX_CELLS;
use super::case::{Case, Doubt, DoubtKind, StandingRecord, is_same_amount};
use super::marks::{BORDERS, heading_side, mark_of, names_directions, sides_of};
use super::tokens::{MAX_LINE_BYTES, last_number, tokens};
use crate::evidence::hits::Hit;

/// One step of a balance may be chance.
const MIN_STEPS: usize = 2;
/// With fewer rows, two columns cannot be told from ragged lines.
const MIN_ROWS_IN_COLUMNS: usize = 3;
/// How many lines from a row the balance before it may stand.
const REACH: u32 = 3;
/// How many lines above the first row its header may stand.
const HEADER_REACH: u32 = 6;
/// In characters: what is this close to a column of aligned text lies in it.
const NEAR: usize = 3;

/// A number of a record, which the record's lines print with either sign.
struct Entry<'a> {
    row: &'a StandingRecord<'a>,
    at: usize,
    hit: Hit,
    amount: f64,
}

/// For each entry, whether it lowers the balance or stands in the left column, if that shows.
type Sides = Vec<Option<bool>>;

/// A record's index, and that of a value in it.
type ValueKey = (usize, Option<usize>);

/// The doubts, and the values whose signs part the rows just as the printed marks do.
pub fn signs(case: &Case, rows: &[StandingRecord]) -> (Vec<Doubt>, HashSet<ValueKey>) {
    // Each section may have a direction of its own, as "Deposits" and "Withdrawals" do.
    let mut fields: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.own.len() <= MAX_CELLS) {
        for (at, value) in row.record.values.iter().enumerate() {
            if let Some(entry) = entry_of(case, row, at) {
                fields.entry((row.record.parent, value.field)).or_default().push(entry);
            }
        }
    }
    let (mut doubts, mut fitting) = (Vec::new(), HashSet::default());
    for entries in fields.values() {
        let by_balance = sides_by_balance(case, entries);
        if by_balance.is_some() {
            doubts.extend(balances_among(case, entries));
        }
        let (sides, are_directions) =
            by_balance.map_or_else(|| sides_by_column(case, entries), |sides| (sides, true));
        let is_open = sides.iter().all(Option::is_none);
        let (sides, are_directions) =
            if is_open { (sides_by_heading(case, entries), true) } else { (sides, are_directions) };
        let by_mark = sides_by_mark(case, entries).filter(|it| is_same_parting(it, &sides));
        // Where columns give the direction, a sign that is printed, as for a reversal, is the source's own.
        let is_chosen = |Entry { hit, amount, row, at }: &Entry| {
            let has_sign = case.text(hit.start..hit.end).contains(['-', '−', '–', '(']);
            row.own[*at].is_some() && (*amount > 0.0 || !has_sign)
        };
        let known: Vec<_> = (entries.iter().zip(by_mark.as_ref().unwrap_or(&sides)))
            .filter_map(|(entry, side)| Some((entry, (*side)?)))
            .filter(|it| by_mark.is_some() || is_chosen(it.0))
            .collect();
        let found = wrong_signs(case, &known, are_directions || by_mark.is_some());
        if by_mark.is_some() && found.is_empty() {
            fitting.extend(known.iter().map(|(entry, _)| (entry.row.index, Some(entry.at))));
        }
        doubts.extend(found);
    }
    (doubts, fitting)
}

fn entry_of<'a>(case: &Case, row: &'a StandingRecord<'a>, at: usize) -> Option<Entry<'a>> {
    let text = &case.needles[row.record.values[at].needle].text;
    let amount = text.parse::<f64>().ok().filter(|it| it.is_normal())?;
    let with_other_sign = || {
        let mut numbers = case.numbers_on(row.main_line);
        let (.., bytes) =
            numbers.find(|it| is_same_amount(it.1, amount) && !row.holds(it.2.start))?;
        let (start, end, line) = (bytes.start, bytes.end, row.main_line);
        Some(Hit { start, end, is_exact: false, line, is_weak: true })
    };
    let hit = row.own[at].or_else(with_other_sign)?;
    let is_short = case.placing.lines.line(hit.line).len() <= MAX_LINE_BYTES;
    is_short.then_some(Entry { row, at, hit, amount })
}

fn sides_by_mark(case: &Case, entries: &[Entry]) -> Option<Sides> {
    let mark = |Entry { hit, .. }: &Entry| {
        let line = case.placing.lines.line(hit.line);
        let written = case.text(hit.start..hit.end.min(line.end));
        let start = (hit.start - line.start) as usize;
        let is_digit = |it: char| it.is_ascii_digit();
        let digits = written.find(is_digit).zip(written.rfind(is_digit));
        digits.map_or_else(String::new, |(first, last)| {
            mark_of(case.text(line), start + first..start + last + 1)
        })
    };
    let marks: Vec<_> = entries.iter().map(mark).collect();
    let sides = sides_of(&marks)?;
    // Headings may give the unmarked amounts their directions, and then a mark is only a reversal.
    let unmarked = || entries.iter().zip(&marks).filter(|it| it.1.is_empty());
    let (all, negative) = (unmarked().count(), unmarked().filter(|it| it.0.amount < 0.0).count());
    let odd = negative.min(all - negative);
    (odd < 2 || odd < entries.len() - all && odd * 4 <= all).then_some(sides)
}

/// The sides of entries in sections such as "Deposits" and "Withdrawals", if there are both.
fn sides_by_heading(case: &Case, entries: &[Entry]) -> Sides {
    let (mut side, mut next) = (None, 0);
    let side_of = |entry: &Entry| {
        let above = next.max(entry.hit.line.saturating_sub(HEADER_REACH))..entry.hit.line;
        // Any other line between two entries may open a section of another kind.
        if !above.is_empty() {
            side = above.rev().find_map(|line| heading_side(case.line(line)));
        }
        next = entry.hit.line + 1;
        side
    };
    let sides: Sides = entries.iter().map(side_of).collect();
    let has_both = sides.contains(&Some(true)) && sides.contains(&Some(false));
    if has_both { sides } else { vec![None; entries.len()] }
}

/// Whether two ways to tell the sides agree wherever both know them.
fn is_same_parting(ours: &Sides, theirs: &Sides) -> bool {
    let mut agree = ours.iter().zip(theirs).filter_map(|(a, b)| Some((*a)? == (*b)?));
    agree.next().is_none_or(|first| agree.all(|it| it == first))
}

fn doubt_of(case: &Case, entry: &Entry, kind: DoubtKind) -> Doubt {
    let spans = vec![case.trimmed(case.placing.lines.line(entry.hit.line))];
    Doubt { kind, record: entry.row.index, value: Some(entry.at), spans }
}

/// Two sides that may be no directions, such as "Card" and "Cash", need no signs.
fn wrong_signs(case: &Case, known: &[(&Entry, bool)], are_directions: bool) -> Vec<Doubt> {
    let negatives = |side| known.iter().filter(|it| it.0.amount < 0.0 && it.1 == side).count();
    let on = |side| known.iter().filter(|it| it.1 == side).count();
    if negatives(true) + negatives(false) > 0 {
        let negative_side = negatives(true) >= negatives(false);
        let wrong = known.iter().filter(|it| (it.0.amount < 0.0) != (it.1 == negative_side));
        return wrong.map(|it| doubt_of(case, it.0, DoubtKind::WrongSign)).collect();
    }
    if !are_directions || on(true) == 0 || on(false) == 0 {
        return Vec::new();
    }
    let kind = |side| if side { DoubtKind::OneSide } else { DoubtKind::OtherSide };
    known.iter().map(|&(entry, side)| doubt_of(case, entry, kind(side))).collect()
}

/// The last number of a line.
struct Balance {
    amount: f64,
    bytes: Range<u32>,
    /// What is printed around it, such as "-" or "OD". Only balances that are alike in this compare.
    marks: String,
}

fn balance_on(case: &Case, line: u32) -> Option<Balance> {
    let bytes = case.placing.lines.line(line);
    let text = case.text(bytes.clone());
    let (amount, range) = last_number(text)?;
    let before = &text[..range.start];
    // This is only the end of "1 700,00".
    let is_piece = before.strip_suffix([' ', '\u{a0}', '\u{202f}']).is_some_and(|before| {
        let rest = before.trim_end_matches(|it: char| it.is_ascii_digit());
        rest.len() < before.len() && !rest.ends_with(['.', ','])
    });
    let lead = &before[tokens(before).last().map_or(0, |it| it.1.end)..];
    let is_mark = |it: &char| !it.is_whitespace() && !BORDERS.contains(it);
    let marks = lead.chars().chain(text[range.end..].chars()).filter(is_mark).collect();
    let bytes = bytes.start + range.start as u32..bytes.start + range.end as u32;
    (!is_piece).then_some(Balance { amount, bytes, marks })
}

/// The balances that an entry may follow: that of the next line with a number, and of the next entry.
fn balances_beside(case: &Case, entries: &[Entry], at: usize, step: i32) -> [Option<Balance>; 2] {
    let lines =
        (1..=REACH as i32).filter_map(|it| entries[at].hit.line.checked_add_signed(it * step));
    let mut lines = lines.filter(|&line| line < case.placing.lines.count());
    let neighbour = at.checked_add_signed(step as isize).and_then(|at| entries.get(at));
    let of_neighbour = neighbour.and_then(|entry| balance_on(case, entry.hit.line));
    [lines.find_map(|line| balance_on(case, line)), of_neighbour]
}

fn sides_by_balance(case: &Case, entries: &[Entry]) -> Option<Sides> {
    let own_balance = |entry: &Entry| {
        balance_on(case, entry.hit.line).filter(|balance| balance.bytes.start >= entry.hit.end)
    };
    let balances: Vec<_> = entries.iter().map(own_balance).collect();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    balances.iter().flatten().for_each(|it| *counts.entry(&it.marks).or_default() += 1);
    let (usual, comparable) = counts.into_iter().max_by_key(|it| it.1)?;
    let sides = |step| -> Sides {
        let side = |(at, after): (usize, &Option<Balance>)| {
            let after = after.as_ref().filter(|it| it.marks == usual)?;
            let earlier = balances_beside(case, entries, at, step).into_iter().flatten();
            let mut changes =
                earlier.filter(|it| it.marks == usual).map(|it| after.amount - it.amount);
            changes.find(|&change| is_same_amount(change, entries[at].amount)).map(|it| it < 0.0)
        };
        balances.iter().enumerate().map(side).collect()
    };
    // The newest row may come first.
    let [oldest_first, newest_first] = [sides(-1), sides(1)];
    let [down, up] = [&oldest_first, &newest_first].map(|it| it.iter().flatten().count());
    let is_running = down != up && down.max(up) >= MIN_STEPS.max(comparable.div_ceil(2));
    is_running.then_some(if down > up { oldest_first } else { newest_first })
}

/// The entries that are the balance itself, as on the lines "Opening balance" and "Closing balance".
fn balances_among(case: &Case, entries: &[Entry]) -> Vec<Doubt> {
    let is_balance = |&(at, entry): &(usize, &Entry)| {
        let is_last = |it: Balance| it.bytes.start < entry.hit.end;
        let leads_on = |line: u32| {
            let start = case.placing.lines.line(line).start;
            balance_on(case, line).is_some_and(|balance| {
                let change = balance.amount - entry.amount.abs();
                last_number(case.text(start..balance.bytes.start)).is_some_and(|(moved, _)| {
                    is_same_amount(change, 0.0) || is_same_amount(change, moved)
                })
            })
        };
        let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|it| entries.get(it));
        let below = Some(entry.hit.line + 1).filter(|&line| line < case.placing.lines.count());
        balance_on(case, entry.hit.line).is_some_and(is_last)
            && neighbours.map(|other| other.hit.line).chain(below).any(leads_on)
    };
    let found = entries.iter().enumerate().filter(is_balance);
    found.map(|it| doubt_of(case, it.1, DoubtKind::Balance)).collect()
}

/// The sides, and whether a header names them as two directions.
fn sides_by_column(case: &Case, entries: &[Entry]) -> (Sides, bool) {
    let in_columns = |entries: &[Entry]| {
        let mut ways = BORDERS.into_iter().map(Some).chain([None]);
        ways.find_map(|border| two_columns(case, entries, border))
    };
    // Each page may have its columns elsewhere.
    let paragraph = |entry: &Entry| case.placing.lines.paragraph_of(entry.hit.line);
    let blocks = entries.chunk_by(|a, b| paragraph(a) == paragraph(b));
    let (mut all, mut are_directions) = (Vec::new(), false);
    for block in blocks {
        let (sides, header) = in_columns(block).unzip();
        all.extend(sides.unwrap_or_else(|| vec![None; block.len()]));
        are_directions |= header.is_some_and(|line| names_directions(case.line(line)));
    }
    (all, are_directions)
}

/// The sides and the header's line, if the entries stand in two columns that each have a heading, and each entry leaves the
/// other column blank. Columns are counted in cells between some `border`, or else in characters.
fn two_columns(case: &Case, entries: &[Entry], border: Option<char>) -> Option<(Sides, u32)> {
    if entries.len() < MIN_ROWS_IN_COLUMNS {
        return None;
    }
    let columns = |line: u32| {
        let line = case.placing.lines.line(line);
        let (mut column, mut is_quoted) = (0, false);
        let characters = case.text(line.clone()).char_indices().take(MAX_LINE_BYTES);
        characters.map(move |(at, it)| {
            is_quoted ^= it == '"';
            column += usize::from(border.is_none_or(|border| it == border && !is_quoted));
            (column, line.start + at as u32, it)
        })
    };
    let extent = |entry: &Entry| {
        let mut own = columns(entry.hit.line).skip_while(|it| it.1 < entry.hit.start);
        let first = own.next()?.0;
        Some((first, own.take_while(|it| it.1 < entry.hit.end).last().map_or(first, |it| it.0)))
    };
    let extents: Vec<_> = entries.iter().map(extent).collect::<Option<_>>()?;
    // Every amount of a column covers one spot, whether they are aligned left or right.
    let left = extents.iter().map(|it| it.1).min()?;
    let right = extents.iter().map(|it| it.0).max().filter(|&right| right > left)?;
    let near = |line: u32, column: usize| {
        let reach = if border.is_none() { NEAR } else { 0 };
        columns(line).filter(move |it| it.0.abs_diff(column) <= reach).map(|it| it.2)
    };
    let is_header = |line: u32| {
        let between = columns(line).filter(|it| (left..right).contains(&it.0)).map(|it| it.2);
        [left, right].iter().all(|&column| near(line, column).any(char::is_alphabetic))
            && !case.line(line).contains(char::is_numeric)
            && (border.is_some() || between.collect::<String>().contains("  "))
    };
    let top = entries[0].hit.line;
    let header = (top.saturating_sub(HEADER_REACH)..top).rev().find(|&line| is_header(line))?;
    let cells = |line| border.and(columns(line).last()).map(|it| it.0);
    let side = |(entry, (first, last)): (&Entry, (usize, usize))| {
        let (line, is_left) = (entry.hit.line, first <= left);
        // Some ledgers print "-" or "0.00" in the cell that is not used.
        let is_blank = |it: char| !it.is_alphanumeric() || border.is_some() && it == '0';
        let is_alone = near(line, if is_left { right } else { left }).all(is_blank);
        let is_row = cells(line) == cells(header);
        (is_left != (last >= right) && is_alone && is_row).then_some(Some(is_left))
    };
    entries.iter().zip(extents).map(side).collect::<Option<_>>().zip(Some(header))
}
