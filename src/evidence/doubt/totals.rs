//! Finds a total or a balance outside the lists whose sign goes against both its print and the rows.
//!
//! Neither shows that alone: "Discount -5.00" may be given as 5, and a card's debt grows as its rows fall.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::apart::MAX_CELLS;
use super::asides::words_of;
use super::case::{Case, Doubt, DoubtKind, is_same_amount};
use super::marks::is_marked_negative;
use crate::evidence::place::Record;

/// Among more numbers or columns, some add up by chance.
const MAX_TOTALS: usize = 32;
const MAX_COLUMNS: usize = 12;

/// A number outside the lists.
struct Total {
    record: usize,
    at: usize,
    amount: f64,
    /// The first line outside the rows that prints it with either sign.
    line: Option<u32>,
    /// Whether every such line may print it with the other sign, and whether each surely does.
    may_be_reversed: bool,
    is_reversed: bool,
}

/// The numbers that one field of a list has.
#[derive(Default)]
struct Column {
    list: usize,
    sum: f64,
    addends: usize,
    has_negative: bool,
    has_positive: bool,
    /// Its last number, and whether that is the one before it changed by another number of its record.
    last: f64,
    is_running: bool,
}

pub fn reversed_totals(case: &Case) -> Vec<Doubt> {
    let columns = columns_of(case);
    let mut totals = totals_of(case);
    if !(1..=MAX_TOTALS).contains(&totals.len()) || !(1..=MAX_COLUMNS).contains(&columns.len()) {
        return Vec::new();
    }
    // Where the rows lead from one balance to another, "Payments -250.00" between them needs no sign.
    let leads_to = |a: &Total, b: &Total| {
        changes_of(&columns).any(|(change, _)| is_equal(a.amount + change, b.amount))
    };
    if totals.iter().any(|a| totals.iter().any(|b| !std::ptr::eq(a, b) && leads_to(a, b))) {
        return Vec::new();
    }
    let items = case.records.iter().zip(&case.placing.records).filter(|it| it.0.is_item);
    let rows: HashSet<_> = (items.filter_map(|it| it.1.window.as_ref()))
        .flat_map(|window| window.marks.windows(2))
        .filter_map(|pair| Some(pair[0].hit.line).filter(|&line| line == pair[1].hit.line))
        .collect();
    read_prints(case, &rows, &mut totals);
    let first_row = rows.iter().min().copied();
    // Beside a list of deposits, the sum of the withdrawals needs no sign.
    let has_one_list = columns.iter().all(|it| it.list == columns[0].list);
    let has_one_row = case.records.iter().filter(|record| record.is_item).count() == 1;

    let goes_against_rows = |total: &Total| {
        let printed = -total.amount;
        let is_sum = |it: &Column| {
            has_one_list && (it.addends > 1 || has_one_row) && is_equal(it.sum, printed)
        };
        let is_last_balance = |it: &Column| it.is_running && is_equal(it.last, printed);
        let is_balance_with = |other: &Total| {
            let opens = |is_ledger| {
                // "Discount -5.00" also leads to a total with the rows, but it opens no ledger.
                total.line < first_row && (is_ledger || share_a_word(case, total, other))
            };
            changes_of(&columns).any(|(change, is_ledger)| {
                let leads = |from: f64, to: f64| is_equal(from + change, to);
                let as_printed = if other.is_reversed { -other.amount } else { other.amount };
                [other.amount, as_printed]
                    .iter()
                    .any(|&it| leads(it, printed) || leads(printed, it) && opens(is_ledger))
            })
        };
        let others = || totals.iter().filter(|it| !std::ptr::eq(*it, total));
        // Beside `total: 119`, `paid: -119` is another number.
        !others().any(|other| is_equal(other.amount, printed))
            && (columns.iter().any(|it| is_sum(it) || is_last_balance(it))
                || others().any(is_balance_with))
    };
    let doubt = |total: &Total| {
        let spans: Vec<Range<u32>> = vec![case.trimmed(case.placing.lines.line(total.line?))];
        let kind = DoubtKind::ReversedTotal;
        Some(Doubt { kind, record: total.record, value: Some(total.at), spans })
    };
    let reversed = totals.iter().filter(|it| it.may_be_reversed && goes_against_rows(it));
    reversed.filter_map(doubt).collect()
}

fn is_equal(a: f64, b: f64) -> bool {
    is_same_amount(a - b, 0.0)
}

/// The numbers of a record but 0, each after its index.
fn amounts_of(case: &Case, record: &Record) -> impl Iterator<Item = (usize, f64)> {
    let amount = |needle: usize| case.needles[needle].text.parse::<f64>().ok();
    let all = record.values.iter().enumerate();
    all.filter_map(move |(at, it)| Some((at, amount(it.needle).filter(|it| it.is_normal())?)))
}

fn totals_of(case: &Case) -> Vec<Total> {
    let outside = case.records.iter().enumerate().filter(|it| !it.1.is_item);
    let totals = outside.flat_map(|(record, values)| {
        let total = move |(at, amount)| Total {
            record,
            at,
            amount,
            line: None,
            may_be_reversed: true,
            is_reversed: true,
        };
        amounts_of(case, values).map(total)
    });
    totals.collect()
}

fn columns_of(case: &Case) -> Vec<Column> {
    let mut columns: BTreeMap<usize, Column> = BTreeMap::new();
    for record in case.records.iter().filter(|it| it.is_item && it.values.len() <= MAX_CELLS) {
        for (at, amount) in amounts_of(case, record) {
            let column = columns.entry(record.values[at].field).or_default();
            let is_step =
                |it: (usize, f64)| it.0 != at && is_same_amount(it.1, amount - column.last);
            column.is_running = column.addends > 0 && amounts_of(case, record).any(is_step);
            column.last = amount;
            column.list = record.list;
            column.sum += amount;
            column.addends += 1;
            column.has_negative |= amount < 0.0;
            column.has_positive |= amount > 0.0;
        }
    }
    columns.into_values().collect()
}

/// What the rows may add to a balance, and whether they go both ways: the sum of a column, or that
/// of `credit` less that of `debit`.
fn changes_of(columns: &[Column]) -> impl Iterator<Item = (f64, bool)> {
    let unsigned = || columns.iter().filter(|it| !it.has_negative);
    let differences = unsigned().flat_map(move |a| {
        let others = unsigned().filter(move |b| a.list == b.list && !is_equal(a.sum, b.sum));
        others.map(move |b| (a.sum - b.sum, true))
    });
    columns.iter().map(|it| (it.sum, it.has_negative && it.has_positive)).chain(differences)
}

/// Fills in how the lines that hold no row print each total.
fn read_prints(case: &Case, rows: &HashSet<u32>, totals: &mut [Total]) {
    for line in (0..case.placing.lines.count()).filter(|line| !rows.contains(line)) {
        let bytes = case.placing.lines.line(line);
        for (_, number, own) in case.numbers_on(line) {
            let digits = (own.start - bytes.start) as usize..(own.end - bytes.start) as usize;
            for total in totals.iter_mut().filter(|it| is_same_amount(it.amount, number)) {
                let is_negative = is_marked_negative(case.text(bytes.clone()), digits.clone());
                total.line.get_or_insert(line);
                total.may_be_reversed &= is_negative != Some(total.amount < 0.0);
                total.is_reversed &= is_negative == Some(total.amount > 0.0);
            }
        }
    }
    for total in totals.iter_mut().filter(|it| it.line.is_none()) {
        (total.may_be_reversed, total.is_reversed) = (false, false);
    }
}

/// As "Opening balance" and "Closing balance" do.
fn share_a_word(case: &Case, a: &Total, b: &Total) -> bool {
    let [a, b] = [a, b].map(|it| it.line.map(|line| words_of(case, line)).unwrap_or_default());
    a.iter().any(|word| b.contains(word))
}
