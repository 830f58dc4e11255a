//! Finds the lines that look like a list's records, and hold none.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::asides::{aside_lines, sum_lines, words_of};
use super::case::{Case, Doubt, DoubtKind, StandingRecord};
use super::look::Look;
use super::tokens::{Token, has_columns, tokens};
use crate::evidence::place::{median, within};

/// This many like lines in a row are a table, wherever they stand.
const MIN_RUN: usize = 3;
/// The most lists that the source is searched for, so that the work stays linear.
const MAX_LISTS: usize = 32;

pub fn skipped<'a>(case: &'a Case<'a>, lists: &[(Vec<StandingRecord>, Look<'a>)]) -> Vec<Doubt> {
    let mut is_held = held_lines(case, lists);
    if lists.is_empty() {
        return Vec::from_iter(tables(case, &is_held));
    }
    let mut doubts = Vec::new();
    for (rows, look) in lists.iter().filter(|list| !list.0.is_empty()).take(MAX_LISTS) {
        let record = rows[0].index;
        let mut add = |kind, value, spans: Vec<Range<u32>>| {
            doubts.extend((!spans.is_empty()).then_some(Doubt { kind, record, value, spans }));
        };
        let mut lines: Vec<_> = rows.iter().map(|row| row.main_line).collect();
        lines.sort_unstable();
        let runs = unheld_runs(case, look, &lines, &mut is_held);
        let sums = sum_lines(case, rows);
        add(DoubtKind::Sum, None, spans_of(case, &sums));
        let sums = HashSet::from_iter(sums);
        let asides = aside_lines(case, rows, &runs, &sums);
        for run in &runs {
            let (aside, skipped): (Vec<_>, Vec<_>) = run
                .iter()
                .filter(|line| !sums.contains(*line))
                .partition(|it| asides.contains(*it));
            add(DoubtKind::Skipped, None, spans_of(case, &skipped));
            add(DoubtKind::Aside, None, spans_of(case, &aside));
        }
        if runs.is_empty() && rows.len() < MIN_RUN {
            add(DoubtKind::Skipped, None, blocks(case, &is_held, Some(rows[0].main_line)));
        }
        for gap in gaps_in_lines(case, rows) {
            add(DoubtKind::Skipped, None, vec![gap]);
        }

        // A record's list of plain values, one to a line, may lack some too.
        let values = &rows[0].record.values;
        let Some(first) = values.windows(2).position(|it| it[0].field == it[1].field) else {
            continue;
        };
        let of_field = |row: &StandingRecord<'_>| {
            let own = row.record.values.iter().zip(&row.own);
            own.filter(|it| it.0.field == values[first].field)
                .filter_map(|it| *it.1)
                .collect::<Vec<_>>()
        };
        let items: Vec<_> =
            rows.iter().flat_map(of_field).map(|hit| (hit.line, [Some(hit)])).collect();
        let mut lines: Vec<_> = items.iter().map(|item| item.0).collect();
        lines.sort_unstable();
        lines.dedup();
        if lines.is_empty() || lines.len() < items.len() {
            continue;
        }
        let look = Look::learn(case, items.iter().map(|(line, own)| (*line, &own[..])));
        for run in unheld_runs(case, &look, &lines, &mut is_held) {
            add(DoubtKind::Skipped, Some(first), spans_of(case, &run));
        }
    }
    doubts
}

fn spans_of(case: &Case, lines: &[u32]) -> Vec<Range<u32>> {
    lines.iter().map(|&line| case.trimmed(case.placing.lines.line(line))).collect()
}

/// For each line, whether something in the answer accounts for it.
fn held_lines(case: &Case, lists: &[(Vec<StandingRecord>, Look)]) -> Vec<bool> {
    let Case { records, placing, .. } = case;
    let mut is_held = vec![false; placing.lines.count() as usize];
    let parents: HashSet<_> = records.iter().filter_map(|record| record.parent).collect();
    for (rows, _) in lists {
        for (at, row) in rows.iter().enumerate() {
            for hit in row.own.iter().flatten() {
                is_held[hit.line as usize..=placing.lines.line_of(hit.end - 1) as usize].fill(true);
            }
            // A section's title may be repeated on each of its pages.
            let values = &row.record.values;
            if parents.contains(&row.index)
                || values.windows(2).any(|it| it[0].field == it[1].field)
            {
                let end = rows.get(at + 1).map_or(u32::MAX, |next| next.window.bytes.start);
                let start = at.checked_sub(1).map_or(0, |at| rows[at].window.bytes.end);
                let title = &placing.hits[values[row.window.marks[0].value].needle];
                within(title, start..end).iter().for_each(|hit| is_held[hit.line as usize] = true);
            }
        }
    }
    // "Total 9.00" looks like a row, and a field outside the lists accounts for it.
    let fields = records.iter().zip(&placing.records).filter(|(record, _)| !record.is_item);
    for value in fields.flat_map(|(_, placed)| &placed.values) {
        let mut lines = value.hits.iter().map(|hit| hit.line as usize).filter(|&it| !is_held[it]);
        if let (Some(line), None) = (lines.next(), lines.next()) {
            is_held[line] = true;
        }
    }
    is_held
}

/// The runs of lines that look like `lines`, which are in order. They count as held from then on.
fn unheld_runs(case: &Case, look: &Look, lines: &[u32], is_held: &mut [bool]) -> Vec<Vec<u32>> {
    let all = &case.placing.lines;
    let is_alone = |line: u32| all.paragraph(line).len() == 1;
    let stand_alone = lines.iter().filter(|&&line| is_alone(line)).count() * 2 > lines.len();
    // Among rows of words alone, only its setting tells a title or a header from a row.
    let is_title = |line: u32| {
        let has_rule = || line + 1 < all.count() && case.line(line + 1).contains("--");
        !case.line(line).contains(char::is_numeric)
            && (is_alone(line) && !stand_alone || all.paragraph(line).start == line && has_rule())
    };
    // The first row of a statement has a date, and those below it may have all but that.
    let is_rest_of_row = |line: u32| {
        lines.len() < MIN_RUN
            && !look.is_prose
            && all.paragraph_of(line) == all.paragraph_of(lines[0])
            && {
                let pattern = look.pattern(line).0;
                pattern.len() > 1
                    && has_columns(case.line(line))
                    && look.pattern(lines[0]).0.ends_with(&pattern)
            }
    };
    let is_like = |&line: &u32| {
        !is_held[line as usize] && (look.fits(line) || is_rest_of_row(line)) && !is_title(line)
    };
    let like = without_margins(case, (0..all.count()).filter(is_like).collect(), lines);
    let gaps = || lines.windows(2).map(|it| it[1] - it[0]).filter(|&gap| gap > 0);
    let step = median(gaps()).unwrap_or(1);
    let is_regular = gaps().filter(|&gap| gap == step).count() * 3 >= gaps().count() * 2;
    let are_most_held = lines.len() >= MIN_RUN && like.len() * 2 <= lines.len();
    let is_formula = || {
        let is_known = |&&line: &&u32| look.count(&look.pattern(line).0) > 0;
        look.has_numbers() && like.iter().filter(is_known).count() * 4 >= like.len() * 3
    };
    let is_table = || lines.len() >= MIN_RUN && lines.iter().all(|&it| has_columns(case.line(it)));
    // In prose, any sentence is like the few that an answer quotes.
    let is_telling = match look.distinction() {
        0 => look.is_dense && is_regular && step == 1 && !look.is_prose,
        1 if look.is_prose => are_most_held,
        _ if look.is_prose => are_most_held || is_regular && lines.len() > MIN_RUN || is_formula(),
        1 => are_most_held || look.is_dense && (is_regular || is_table()),
        _ => true,
    };
    if !is_telling {
        return Vec::new();
    }
    let mut unheld: HashMap<_, usize> = HashMap::default();
    like.iter().for_each(|&line| *unheld.entry(look.pattern(line).0).or_default() += 1);
    let is_by_a_record = |line: u32| {
        let next = lines.partition_point(|&other| other + step < line);
        let is_together =
            |other| stand_alone || step > 1 || all.paragraph_of(other) == all.paragraph_of(line);
        lines[next..]
            .iter()
            .take_while(|&&other| other <= line + step)
            .any(|&other| is_together(other))
    };
    let is_skipped = |run: &&[u32]| {
        let is_odd_one_out = |&line: &u32| {
            let pattern = look.pattern(line).0;
            let (held, unheld) = (look.count(&pattern), unheld[&pattern]);
            // A subtotal recurs beside the records, and never is one.
            held > unheld && look.distinction() > 0
                || is_by_a_record(line) && (held > 0 || unheld < MIN_RUN)
        };
        run.len() >= MIN_RUN || run.iter().any(is_odd_one_out)
    };
    let runs: Vec<_> = like.chunk_by(|a, b| b - a <= step).filter(is_skipped).collect();
    runs.iter().copied().flatten().for_each(|&line| is_held[line as usize] = true);
    runs.into_iter().map(<[u32]>::to_vec).collect()
}

/// Leaves out the likes of "Page 2": words that recur at the edge of a paragraph, and that no record has.
fn without_margins(case: &Case, mut like: Vec<u32>, lines: &[u32]) -> Vec<u32> {
    let words_of = |line: u32| words_of(case, line);
    let is_at_edge = |line: u32| {
        let paragraph = case.placing.lines.paragraph(line);
        line == paragraph.start || line + 1 == paragraph.end
    };
    let mut recurring: HashMap<Vec<&str>, usize> = HashMap::default();
    for &line in like.iter().filter(|&&line| is_at_edge(line)) {
        *recurring.entry(words_of(line)).or_default() += 1;
    }
    recurring.retain(|words, count| *count > 1 && !words.is_empty());
    if !recurring.is_empty() {
        lines.iter().for_each(|&line| _ = recurring.remove(&words_of(line)));
        like.retain(|&line| !is_at_edge(line) || !recurring.contains_key(&words_of(line)));
    }
    like
}

/// Where records share lines, as in "Al 5; Bo 6; Cy 7": the gaps that have room for another.
fn gaps_in_lines(case: &Case, rows: &[StandingRecord]) -> Vec<Range<u32>> {
    let size = |bytes: &Range<u32>| tokens(case.text(bytes.clone())).count() as u32;
    let (mut inner, mut tails) = (Vec::new(), Vec::new());
    for (at, row) in rows.iter().enumerate() {
        let end = row.window.bytes.end;
        let line_end = case.placing.lines.around(row.window.bytes.clone()).end;
        match rows.get(at + 1).map(|next| next.window.bytes.start).filter(|&it| it < line_end) {
            Some(next) => inner.push(end..next),
            None => tails.push(case.trimmed(end..line_end)),
        }
    }
    let usual = median(inner.iter().map(size)).unwrap_or(0);
    let regular = inner.iter().filter(|gap| size(gap) == usual).count();
    if regular < MIN_RUN || regular * 2 < rows.len() {
        return Vec::new();
    }
    let record = median(rows.iter().map(|row| size(&row.window.bytes))).unwrap_or(1).max(1);
    inner.into_iter().chain(tails).filter(|gap| size(gap) >= usual + record).collect()
}

/// With no record to learn from: the lines with numbers that repeat their pattern, or else such blocks.
fn tables(case: &Case, is_held: &[bool]) -> Option<Doubt> {
    let numbers = |line: u32| {
        let kinds = tokens(case.line(line)).map(|it| it.0).filter(|kind| kind.has_digit());
        (line, kinds.filter(|_| !is_held[line as usize]).collect::<Vec<Token>>())
    };
    let lines: Vec<_> = (0..case.placing.lines.count()).map(numbers).collect();
    let runs =
        lines.chunk_by(|a, b| a.1 == b.1).filter(|it| it.len() >= MIN_RUN && !it[0].1.is_empty());
    let rows: Vec<_> = runs.flatten().map(|it| it.0).collect();
    let spans = if rows.is_empty() { blocks(case, is_held, None) } else { spans_of(case, &rows) };
    (!spans.is_empty()).then_some(Doubt {
        kind: DoubtKind::SkippedTable,
        record: 0,
        value: None,
        spans,
    })
}

/// With too few records to learn from: the paragraphs that repeat their labels, as "Date:", "Payee:"
/// and "Amount:". If a record's line is given, they are the labels of its paragraph.
fn blocks(case: &Case, is_held: &[bool], record_line: Option<u32>) -> Vec<Range<u32>> {
    let all = &case.placing.lines;
    let labels_of = |lines: Range<u32>| -> Vec<&str> {
        lines.filter_map(|line| Some(case.line(line).split_once([':', '：'])?.0)).collect()
    };
    let wanted = record_line.map(|line| labels_of(all.paragraph(line)));
    let firsts = (0..all.count()).filter(|&line| all.paragraph(line).start == line);
    let unheld = firsts
        .map(|line| all.paragraph(line))
        .filter(|lines| lines.clone().all(|line| !is_held[line as usize]));
    let labelled: Vec<_> = unheld
        .map(|lines| (labels_of(lines.clone()), lines))
        .filter(|it| it.0.len() > 1 && wanted.as_ref().is_none_or(|wanted| it.0 == *wanted))
        .collect();
    let runs = labelled.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() >= MIN_RUN);
    let span = |lines: &Range<u32>| all.line(lines.start).start..all.line(lines.end - 1).end;
    runs.flatten().map(|it| case.trimmed(span(&it.1))).collect()
}
