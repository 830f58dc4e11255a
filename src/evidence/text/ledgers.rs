//! Finds the amounts whose sign is not printed, because a column or a heading gives it.
//!
//! ```text
//! Date    Details  Paid out  Paid in  Balance
//! 01 Mar  Rent        80.00            920.00
//! ```
//!
//! A ledger is known by its structure, in any language. Which of its columns is the negative one
//! is the reader's choice: a card's statement and a bank's disagree.

use std::ops::Range;

use super::amount::Amount;
use super::fold::{WIDE_SPACE, lines_of};
use super::numerals::Numerals;

/// The most lines without an amount between a table's rows, and from its header to its first row.
const MAX_LINES_BETWEEN_ROWS: usize = 3;
/// A ledger's row has a sum and a balance, and at times a fee or the sum in another currency.
const MAX_AMOUNTS: usize = 4;
/// What may follow an amount in its cell, such as " EUR" or " CR".
const MAX_TAIL_BYTES: usize = 4;

/// A number of a line, by its likeliest reading.
struct Figure {
    amount: Amount,
    range: Range<usize>,
    is_bare: bool,
    is_signed: bool,
}

struct Line {
    /// Its amounts, as a range of all the figures. A line that has some is a row.
    figures: Range<usize>,
    filled_cells: usize,
    /// With the empty ones, where marks such as `|` show them.
    cells: usize,
    opens_with_date: bool,
    has_date: bool,
}

/// Where the amounts stand that may be negative though they have no sign, in order. `dates` are
/// the text's dates, in order.
pub fn unsigned_amounts(
    text: &str,
    numerals: &Numerals,
    dates: &[Range<usize>],
) -> Vec<Range<usize>> {
    let (lines, figures) = read_lines(text, numerals, dates);
    let rows: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].figures.is_empty()).collect();
    let mut amounts = Vec::new();
    for rows in rows.chunk_by(|above, below| below - above <= MAX_LINES_BETWEEN_ROWS + 1) {
        let table = LedgerTable {
            lines: &lines[rows[0].saturating_sub(MAX_LINES_BETWEEN_ROWS)..=rows[rows.len() - 1]],
            rows: rows.iter().map(|&at| &figures[lines[at].figures.clone()]).collect(),
        };
        let has_balance = table.has_running_balance();
        let is_ledger = has_balance
            || table.is_dated()
            || table.leaves_a_column_blank()
            || table.is_one_headed_column();
        if is_ledger && table.has_few_amounts() && !table.prints_signs(has_balance) {
            for row in table.rows {
                let moved = &row[..row.len() - usize::from(has_balance && row.len() > 1)];
                amounts.extend(moved.iter().map(|figure| figure.range.clone()));
            }
        }
    }
    amounts
}

struct LedgerTable<'a> {
    lines: &'a [Line],
    rows: Vec<&'a [Figure]>,
}

impl LedgerTable<'_> {
    /// Whether most rows end with a number that differs from the last row's by the amount before it.
    fn has_running_balance(&self) -> bool {
        let moves = |row: &[Figure], from: &[Figure]| match (row, from) {
            ([.., moved, balance], [.., earlier]) => [moved.amount, moved.amount.negated()]
                .iter()
                .any(|&change| earlier.amount.plus(change) == Some(balance.amount)),
            _ => false,
        };
        // The newest row may come first.
        let is_step = |pair: &&[&[Figure]]| moves(pair[1], pair[0]) || moves(pair[0], pair[1]);
        self.rows.windows(2).filter(is_step).count() * 2 >= self.rows.len()
    }

    fn has_few_amounts(&self) -> bool {
        self.rows.iter().filter(|row| row.len() <= MAX_AMOUNTS).count() * 2 > self.rows.len()
    }

    /// A receipt has one date, which is not on the line of a price.
    fn is_dated(&self) -> bool {
        let is_dated_row = |line: &Line| line.has_date && !line.figures.is_empty();
        self.lines.iter().any(|line| line.opens_with_date && is_dated_row(line))
            || self.lines.iter().filter(|line| line.opens_with_date || is_dated_row(line)).count()
                > 1
    }

    /// Whether nearly every row fills fewer cells than the table has. A last row of totals may fill all.
    fn leaves_a_column_blank(&self) -> bool {
        let width = self.lines.iter().map(|line| line.cells).max().unwrap_or(0);
        let count = (self.rows.len() - 1).max(1);
        let rows = self.lines.iter().filter(|line| !line.figures.is_empty()).take(count);
        rows.filter(|row| (2..width).contains(&row.filled_cells)).count() * 10 >= count * 9
    }

    /// Whether a header stands over rows of its own width, each with one amount.
    fn is_one_headed_column(&self) -> bool {
        let first = self.lines.iter().position(|line| !line.figures.is_empty()).unwrap_or(0);
        let (above, width) = (&self.lines[..first], self.lines[first].cells);
        width > 1
            && above.iter().any(|header| header.filled_cells == width)
            && self.rows.iter().all(|row| row.len() == 1)
    }

    /// An overdrawn balance, or a rare reversal, does not show that the other amounts have signs.
    fn prints_signs(&self, has_balance: bool) -> bool {
        let rows = || self.rows.iter().filter(|row| !has_balance || row.len() > 1);
        let is_signed = |row: &&&[Figure]| {
            row.iter().find(|figure| !figure.is_bare).unwrap_or(&row[0]).is_signed
        };
        rows().filter(is_signed).count() * 10 >= rows().count()
    }
}

/// The lines of a text, and their amounts.
fn read_lines(text: &str, numerals: &Numerals, dates: &[Range<usize>]) -> (Vec<Line>, Vec<Figure>) {
    let (all, inner_commas) = read_figures(text, numerals, dates);
    let is_border = |at: usize| match text.as_bytes()[at] {
        b'|' | b';' | WIDE_SPACE => true,
        b',' => !inner_commas[at] && !text[at + 1..].starts_with(' '),
        _ => false,
    };
    let (mut lines, mut figures, mut all) = (Vec::new(), Vec::new(), all.into_iter().peekable());
    for line in lines_of(text) {
        let date = dates.get(dates.partition_point(|date| date.start < line.start));
        let date = date.filter(|date| date.start < line.end);
        let opens_with_date =
            date.is_some_and(|date| !text[line.start..date.start].contains(char::is_alphanumeric));
        let first = figures.len();
        while let Some(figure) = all.next_if(|figure| figure.range.start < line.end) {
            let limit = all.peek().map_or(line.end, |next| next.range.start.min(line.end));
            let tail = figure.range.end..limit;
            let length = tail.clone().take_while(|&at| !is_border(at)).count();
            let ends_cell = length <= MAX_TAIL_BYTES && !text[tail.start..].starts_with(['.', '%']);
            if (ends_cell || opens_with_date && !figure.is_bare) && figure.amount != Amount::ZERO {
                figures.push(figure);
            }
        }
        let mut start = line.start;
        let ends = line.clone().filter(|&at| is_border(at)).chain([line.end]);
        let cells = ends.map(|end| &text[std::mem::replace(&mut start, end)..end]);
        // Some ledgers print "-" or "0.00" in the column that is not used.
        let is_filled = |cell: &&str| cell.contains(|c: char| c.is_alphanumeric() && c != '0');
        let filled_cells = cells.filter(is_filled).count();
        let marks = line.clone().filter(|&at| is_border(at) && text.as_bytes()[at] != WIDE_SPACE);
        let outer_marks = if text[line.clone()].starts_with('|') { 2 } else { 0 };
        lines.push(Line {
            figures: first..figures.len(),
            filled_cells,
            cells: filled_cells.max((marks.count() + 1).saturating_sub(outer_marks)),
            opens_with_date,
            has_date: date.is_some(),
        });
    }
    (lines, figures)
}

/// The numbers that are no part of a date or a code, and a mark for each comma inside a number.
fn read_figures(
    text: &str,
    numerals: &Numerals,
    dates: &[Range<usize>],
) -> (Vec<Figure>, Vec<bool>) {
    let mut figures: Vec<Figure> = Vec::new();
    let inner_commas = numerals.read(&mut |numeral| {
        let written = &text[numeral.range.clone()];
        // A card's statement marks credits only, and a dash that stands apart may be an empty cell.
        let is_signed =
            numeral.amount.is_negative() && !written.ends_with("cr") && !written.starts_with("- ");
        if let Some(last) = figures.last_mut().filter(|last| numeral.range.start < last.range.end) {
            last.is_signed |= is_signed;
            return;
        }
        let date = dates.get(dates.partition_point(|date| date.end <= numeral.range.start));
        if !numeral.is_weak && date.is_none_or(|date| date.start >= numeral.range.end) {
            let (amount, is_bare) = (numeral.amount, numeral.is_bare);
            figures.push(Figure { amount, range: numeral.outer, is_bare, is_signed });
        }
    });
    (figures, inner_commas)
}
