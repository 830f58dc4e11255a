//! Tells the lines that only look like records, such as totals, from records that were skipped.

use foldhash::{HashMap, HashSet};

use super::case::{Case, StandingRecord, is_same_amount};
use super::tokens::{Token, last_number, tokens};

/// It takes this many lines to show that words are a label.
const MIN_LABELLED: usize = 3;
/// The most lines with such a label that stand together.
const MAX_LABELLED_RUN: usize = 2;
/// The most lines from a subtotal to the end of its block.
const MAX_CLOSING_LINES: usize = 8;
/// How many lines below the last record its sum may stand.
const SUM_REACH: u32 = 2;
/// A whole number below this is too often a sum by chance.
const MIN_WHOLE_SUM: f64 = 100.0;

/// The sum of a field over some records.
#[derive(Clone, Copy, Default)]
struct Sum {
    amount: f64,
    addends: usize,
}

/// The lines that hold the sum of a field over the records above them, or over those since the last
/// such line. A record's own line is one of them if its value in that field is the sum.
pub fn sum_lines(case: &Case, rows: &[StandingRecord]) -> Vec<u32> {
    let mut sums: HashMap<usize, [Sum; 2]> = HashMap::default();
    let mut found = Vec::new();
    let labels: HashSet<_> = rows.iter().map(|row| words_of(case, row.main_line)).collect();
    let line_after =
        |row: &StandingRecord| case.placing.lines.line_of(row.window.bytes.end - 1) + 1;
    for (at, row) in rows.iter().enumerate() {
        let next = rows.get(at + 1).map(|next| next.window.marks[0].hit.line);
        // In the midst of the rows, one is now and then the sum of the two above it.
        let is_sum = |sums: &[Sum; 2], amount: f64, line: u32| {
            let least = if next == Some(line + 1) { 3 } else { 2 };
            (amount.fract() != 0.0 || amount.abs() >= MIN_WHOLE_SUM)
                && sums.iter().any(|it| it.addends >= least && is_same_amount(it.amount, amount))
        };
        let is_total = |(field, amount)| {
            sums.get(&field).is_some_and(|sums| is_sum(sums, amount, row.main_line))
        };
        let count = found.len();
        if numbers_of(case, row).any(is_total) {
            found.push(row.main_line);
        } else {
            for (field, amount) in numbers_of(case, row).filter(|it| it.1 != 0.0) {
                for sum in sums.entry(field).or_default() {
                    *sum = Sum { amount: sum.amount + amount, addends: sum.addends + 1 };
                }
            }
        }
        let end = next.unwrap_or(case.placing.lines.count()).min(line_after(row) + SUM_REACH);
        found.extend((line_after(row)..end).filter(|&line| {
            let is_total = |amount| {
                let mut fields = numbers_of(case, row).filter_map(|it| sums.get(&it.0));
                fields.any(|sums| is_sum(sums, amount, line))
            };
            amount_of(case, line).is_some_and(is_total) && !labels.contains(&words_of(case, line))
        }));
        if found.len() > count {
            sums.values_mut().for_each(|sums| sums[1] = Sum::default());
        }
    }
    found
}

/// Those of some runs of record-like lines that have a reason to hold no record.
pub fn aside_lines(
    case: &Case,
    rows: &[StandingRecord],
    runs: &[Vec<u32>],
    sums: &HashSet<u32>,
) -> HashSet<u32> {
    if runs.is_empty() {
        return HashSet::default();
    }
    let lines = &case.placing.lines;
    let cells_of = |line| case.line(line).split_whitespace().collect::<Vec<_>>();
    let printed: HashSet<_> = rows.iter().map(|row| cells_of(row.main_line)).collect();
    let paragraphs: HashSet<_> = rows.iter().map(|row| lines.paragraph_of(row.main_line)).collect();
    let numbers = rows.iter().flat_map(|row| numbers_of(case, row));
    let largest = numbers.fold(0.0, |most, it| it.1.abs().max(most));
    let mut asides = HashSet::default();
    for run in runs {
        // "Largest items" repeats some of the rows, in a block of its own.
        let copies: HashSet<_> = (run.iter())
            .filter(|&&line| !paragraphs.contains(&lines.paragraph_of(line)))
            .map(|&line| cells_of(line))
            .filter(|cells| printed.contains(cells))
            .collect();
        let is_excerpt = copies.len() == run.len() && run.len() < printed.len();
        asides.extend(if is_excerpt { run } else { closing_lines(case, run, largest, sums) });
    }

    // One far larger amount below the last row is a total, though it has a tax or a fee in it.
    if let (Some([line]), [_, _, .., last]) = (runs.last().map(Vec::as_slice), rows)
        && *line > last.main_line
        && largest > 0.0
        && amount_of(case, *line).is_some_and(|amount| amount > 2.0 * largest)
        && rows.iter().all(|row| words_of(case, row.main_line) != words_of(case, *line))
    {
        asides.insert(*line);
    }

    // "Balance" after each day is a label that no record has, and it explains most of the lines.
    let is_open = |line: &&u32| !asides.contains(*line) && !sums.contains(*line);
    let mut labelled: HashMap<_, Vec<u32>> = HashMap::default();
    for run in runs {
        let beside_record = if run.len() > MAX_LABELLED_RUN { &run[..1] } else { run };
        for &line in beside_record.iter().filter(is_open) {
            labelled.entry(words_of(case, line)).or_default().push(line);
        }
    }
    rows.iter().for_each(|row| _ = labelled.remove(&words_of(case, row.main_line)));
    labelled.retain(|words, lines| !words.is_empty() && lines.len() >= MIN_LABELLED);
    let open = runs.iter().flatten().filter(is_open).count();
    if labelled.values().map(Vec::len).sum::<usize>() * 2 > open {
        asides.extend(labelled.into_values().flatten());
    }
    asides
}

/// The end of a run from a subtotal on, if its lines add up among themselves: "Subtotal 180, VAT 36,
/// Total 216", or "Total 216, Cash 220, Change 4".
fn closing_lines<'r>(case: &Case, run: &'r [u32], largest: f64, sums: &HashSet<u32>) -> &'r [u32] {
    let closes = |lines: &&[u32]| {
        let amounts: Vec<_> = lines.iter().map_while(|&line| amount_of(case, line)).collect();
        let [first, second, third, ..] = amounts[..] else { return false };
        let adds_up = |at: usize| is_same_amount(amounts[..at].iter().sum(), amounts[at]);
        first > largest && (adds_up(2) || is_same_amount(first - second, third))
            || sums.contains(&lines[0]) && (2..amounts.len()).any(adds_up)
    };
    let starts = run.len().saturating_sub(MAX_CLOSING_LINES)..run.len();
    starts.map(|start| &run[start..]).find(closes).unwrap_or_default()
}

/// A line's words, without its numbers.
pub fn words_of<'a>(case: &Case<'a>, line: u32) -> Vec<&'a str> {
    let text = case.line(line);
    tokens(text).filter(|it| it.0 == Token::Word).map(|it| &text[it.1]).collect()
}

/// The numbers on a record's lines, each after its field.
fn numbers_of(case: &Case, row: &StandingRecord) -> impl Iterator<Item = (usize, f64)> {
    let standing = row.record.values.iter().zip(&row.own).filter(|it| it.1.is_some());
    standing
        .filter_map(|(value, _)| Some((value.field, case.needles[value.needle].text.parse().ok()?)))
}

fn amount_of(case: &Case, line: u32) -> Option<f64> {
    Some(last_number(case.line(line))?.0)
}
