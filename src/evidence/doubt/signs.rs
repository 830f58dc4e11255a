//! Holds the signs of a ledger's amounts against its running balance, or else its two columns.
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

use foldhash::{HashMap, HashSet};

use super::apart::MAX_CELLS;
use super::asides::last_number;
use super::case::{Case, Doubt, DoubtKind, StandingRecord, is_same_amount};
use super::tokens::{MAX_LINE_BYTES, tokens};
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
const BORDERS: [char; 4] = ['|', '\t', ';', ','];

/// A number of a record, on the record's lines.
struct Entry<'a> {
    row: &'a StandingRecord<'a>,
    at: usize,
    hit: Hit,
    amount: f64,
}

/// For each entry, whether it lowers the balance or stands in the left column, if that shows.
type Sides = Vec<Option<bool>>;

pub fn signs(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    // Each section may have a direction of its own, as "Deposits" and "Withdrawals" do.
    let mut fields: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.own.len() <= MAX_CELLS) {
        for (at, (value, hit)) in row.record.values.iter().zip(&row.own).enumerate() {
            let amount = case.needles[value.needle].text.parse::<f64>().ok();
            if let Some((amount, hit)) = amount.filter(|it| it.is_normal()).zip(*hit)
                && case.placing.lines.line(hit.line).len() <= MAX_LINE_BYTES
            {
                let entry = Entry { row, at, hit, amount };
                fields.entry((row.record.parent, value.field)).or_default().push(entry);
            }
        }
    }
    let mut doubts = Vec::new();
    for entries in fields.values() {
        let by_balance = sides_by_balance(case, entries);
        if by_balance.is_some() {
            doubts.extend(balances_among(case, entries));
        }
        let sides = by_balance.unwrap_or_else(|| sides_by_column(case, entries));
        doubts.extend(wrong_signs(case, entries, &sides));
    }
    doubts
}

fn doubt_of(case: &Case, entry: &Entry, kind: DoubtKind) -> Doubt {
    let spans = vec![case.trimmed(case.placing.lines.line(entry.hit.line))];
    Doubt { kind, record: entry.row.index, value: Some(entry.at), spans }
}

fn wrong_signs(case: &Case, entries: &[Entry], sides: &Sides) -> Vec<Doubt> {
    // A sign that is printed, as for a reversal, is the source's own.
    let is_chosen = |Entry { hit, amount, .. }: &Entry| {
        *amount > 0.0 || !case.text(hit.start..hit.end).contains(['-', '−', '–', '('])
    };
    let known: Vec<_> = (entries.iter().zip(sides))
        .filter_map(|(entry, side)| Some((entry, (*side)?)).filter(|_| is_chosen(entry)))
        .collect();
    let negatives = |side| known.iter().filter(|it| it.0.amount < 0.0 && it.1 == side).count();
    if negatives(true) + negatives(false) > 0 {
        let negative_side = negatives(true) >= negatives(false);
        let wrong = known.iter().filter(|it| (it.0.amount < 0.0) != (it.1 == negative_side));
        return wrong.map(|it| doubt_of(case, it.0, DoubtKind::WrongSign)).collect();
    }
    let first_of = |side| known.iter().find(|it| it.1 == side).map(|it| it.0);
    let Some((one, other)) = first_of(true).zip(first_of(false)) else { return Vec::new() };
    if has_field_for_side(case, &known) {
        return Vec::new();
    }
    let mut doubt = doubt_of(case, one, DoubtKind::OneSign);
    doubt.spans.extend(doubt_of(case, other, DoubtKind::OneSign).spans);
    doubt.spans.sort_by_key(|span| span.start);
    vec![doubt]
}

/// Whether a field such as `type` tells the two sides apart. A payee does so only by chance.
fn has_field_for_side(case: &Case, known: &[(&Entry, bool)]) -> bool {
    // For each field, its values on each side, and how many stand on their lines.
    let mut fields: HashMap<usize, ([HashSet<usize>; 2], usize)> = HashMap::default();
    for (Entry { row, at: own, .. }, side) in known {
        for (at, value) in row.record.values.iter().enumerate().filter(|it| it.0 != *own) {
            let field = fields.entry(value.field).or_default();
            field.0[usize::from(*side)].insert(value.needle);
            field.1 += usize::from(row.own[at].is_some());
        }
    }
    fields.values().any(|([ours, theirs], on_lines)| {
        let has_digit = |&needle: &usize| case.needles[needle].text.contains(char::is_numeric);
        let is_label = on_lines * 2 < known.len() && !ours.iter().chain(theirs).any(has_digit);
        let repeats = (ours.len() + theirs.len()) * 2 <= known.len();
        let is_flag = ours.len().max(theirs.len()) == 1;
        ours.is_disjoint(theirs) && (is_label || is_flag || repeats && !ours.iter().any(has_digit))
    })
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

fn sides_by_column(case: &Case, entries: &[Entry]) -> Sides {
    let in_columns = |entries: &[Entry]| {
        let mut ways = BORDERS.into_iter().map(Some).chain([None]);
        ways.find_map(|border| two_columns(case, entries, border))
    };
    // Each page may have its columns elsewhere.
    let paragraph = |entry: &Entry| case.placing.lines.paragraph_of(entry.hit.line);
    let blocks = entries.chunk_by(|a, b| paragraph(a) == paragraph(b));
    blocks.flat_map(|it| in_columns(it).unwrap_or_else(|| vec![None; it.len()])).collect()
}

/// The sides, if the entries stand in two columns that each have a heading, and each entry leaves the
/// other column blank. Columns are counted in cells between some `border`, or else in characters.
fn two_columns(case: &Case, entries: &[Entry], border: Option<char>) -> Option<Sides> {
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
    entries.iter().zip(extents).map(side).collect()
}
