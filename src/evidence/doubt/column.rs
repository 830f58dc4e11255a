//! Finds a field that is wrong in nearly every row, which `apart` takes for one that is not copied.
//!
//! Such a field is printed nowhere, while each row's line holds a value of its kind that no field took.

use std::collections::BTreeMap;

use super::apart::MAX_CELLS;
use super::case::{Case, Doubt, DoubtKind, StandingRecord, is_same_amount};
use super::tokens::{MAX_LINE_BYTES, Token, tokens};
use crate::evidence::text::units::is_other_unit;

/// In fewer rows, any two numbers seem to follow a rule.
const MIN_ROWS: usize = 3;
/// A line with more numbers explains any value by chance.
const MAX_NUMBERS: usize = 12;
/// How far a value that was worked out and rounded to cents may be off.
const CENT: f64 = 0.011;

/// A record, and the index of one of its values.
type ColumnCell<'a> = (&'a StandingRecord<'a>, usize);

/// A number that its row does not print, without its sign.
struct Unprinted {
    amount: f64,
    /// All numbers of its line, and the amounts among them that no field took.
    numbers: Vec<f64>,
    untaken: Vec<f64>,
    /// Whether another field of the record has the same number.
    is_twin: bool,
}

pub fn wrong_columns(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    let mut fields: BTreeMap<usize, Vec<ColumnCell>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.own.len() <= MAX_CELLS) {
        for (at, value) in row.record.values.iter().enumerate() {
            fields.entry(value.field).or_default().push((row, at));
        }
    }
    let doubt = |&(row, at): &ColumnCell, kind| {
        let spans = vec![case.span_of(row.window)];
        Doubt { kind, record: row.index, value: Some(at), spans }
    };
    let mut doubts = Vec::new();
    for cells in fields.values() {
        let is_most = |count: usize| count >= MIN_ROWS && count * 2 > cells.len();
        let absent: Vec<_> = cells.iter().filter(|(row, at)| row.own[*at].is_none()).collect();
        if !is_most(absent.len()) {
            continue;
        }
        let is_misread = |cell| has_other_year(case, cell) || has_other_unit(case, cell);
        let misread: Vec<_> = absent.iter().filter(|it| is_misread(***it)).collect();
        if is_most(misread.len()) {
            doubts.extend(misread.iter().map(|it| doubt(it, DoubtKind::Apart)));
        }
        let amounts: Vec<_> = absent.iter().filter_map(|it| unprinted(case, **it)).collect();
        if is_most(amounts.len()) && are_miscopied(&amounts) {
            doubts.push(doubt(absent[0], DoubtKind::WrongColumn));
        }
    }
    doubts
}

/// Whether the line of "2024-03-07" prints a 7 and another year, and no field took them.
fn has_other_year(case: &Case, (row, at): ColumnCell) -> bool {
    let text = &case.needles[row.record.values[at].needle].text;
    let mut parts = text.get(..10).unwrap_or_default().split('-').map(str::parse::<u32>);
    let (Some(Ok(year)), Some(Ok(1..=12)), Some(Ok(day))) =
        (parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    let bytes = case.placing.lines.line(row.main_line);
    let line = case.text(bytes.clone());
    let groups: Vec<u32> = tokens(line)
        .filter(|it| it.0.has_digit() && !row.holds(bytes.start + it.1.start as u32))
        .flat_map(|it| line[it.1].split(['-', '/', '.']).filter_map(|it| it.parse().ok()))
        .collect();
    groups.contains(&day)
        && !groups.contains(&year)
        && groups.iter().any(|it| (1900..2100).contains(it))
}

/// Whether the line of "50 MB" prints "50 Mb". Only in a unit does letter case cost a value its place.
fn has_other_unit(case: &Case, (row, at): ColumnCell) -> bool {
    let (text, line) = (&case.needles[row.record.values[at].needle].text, case.line(row.main_line));
    let is_other = |(start, _): (usize, &str)| {
        line.get(start..start + text.len()).is_some_and(|it| is_other_unit(text, "", it))
    };
    line.len() <= MAX_LINE_BYTES
        && text.starts_with(char::is_numeric)
        && line.to_ascii_lowercase().match_indices(&text.to_ascii_lowercase()).any(is_other)
}

fn unprinted(case: &Case, (row, at): ColumnCell) -> Option<Unprinted> {
    let needle = row.record.values[at].needle;
    let amount = case.needles[needle].text.parse::<f64>().ok().filter(|it| it.is_normal())?.abs();
    let (mut numbers, mut untaken) = (Vec::new(), Vec::new());
    for (kind, number, bytes) in case.numbers_on(row.main_line).filter(|it| it.1 > 0.0) {
        numbers.push(number);
        if !row.holds(bytes.end - 1) {
            // Only its sign differs, which `signs` judges.
            if is_same_amount(number, amount) {
                return None;
            }
            untaken.extend((kind == Token::Decimal).then_some(number));
        }
    }
    let is_twin = row.record.values.iter().filter(|it| it.needle == needle).count() > 1;
    let is_telling = !untaken.is_empty() && numbers.len() <= MAX_NUMBERS;
    is_telling.then_some(Unprinted { amount, numbers, untaken, is_twin })
}

fn are_miscopied(cells: &[Unprinted]) -> bool {
    let most = |test: &dyn Fn(&Unprinted) -> bool| {
        cells.iter().filter(|it| test(it)).count() * 4 >= cells.len() * 3
    };
    // A count or a score is not meant to be one of the line's amounts.
    let is_like_untaken = |Unprinted { amount, untaken, .. }: &Unprinted| {
        let is_like = |printed: &f64| match amount.fract() {
            0.0 => (amount - printed).abs() < 1.0,
            _ => (0.1..10.0).contains(&(amount / printed)),
        };
        *amount > 1.0 && untaken.iter().any(is_like)
    };
    // Cents, another currency, or a price with tax. The largest value gives the rate most exactly.
    let largest = cells.iter().max_by(|a, b| a.amount.total_cmp(&b.amount));
    let has_rate = |rate: f64| {
        most(&|it| it.numbers.iter().any(|number| (number * rate - it.amount).abs() < CENT))
    };
    let is_converted =
        || largest.is_some_and(|it| it.numbers.iter().any(|n| has_rate(it.amount / n)));
    let is_step = |pair: &&[Unprinted]| {
        let steps = [pair[1].amount - pair[0].amount, pair[1].amount + pair[0].amount];
        let mut numbers = pair.iter().flat_map(|it| &it.numbers);
        numbers.any(|&number| steps.iter().any(|&step| is_same_amount(step, number)))
    };
    let is_running_sum = || cells.windows(2).filter(is_step).count() * 2 >= cells.len();
    most(&|it| it.is_twin)
        || most(&is_like_untaken) && !most(&is_worked_out) && !is_converted() && !is_running_sum()
}

/// Whether a value follows from two numbers of its line, as a count times a price does, or is their sum.
fn is_worked_out(Unprinted { amount, numbers, untaken, .. }: &Unprinted) -> bool {
    let results = |a: f64, b: f64| {
        let share = a * b / 100.0;
        [a + b, a - b, a * b, a / b, share, a + share, a - share, a / b * 100.0]
    };
    let pairs = numbers.iter().flat_map(|&a| numbers.iter().flat_map(move |&b| results(a, b)));
    pairs.chain([untaken.iter().sum()]).any(|result| (result - amount).abs() < CENT)
}
