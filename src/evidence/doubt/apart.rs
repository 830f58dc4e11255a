//! Finds the values that are absent from their record's lines, though other records have theirs there.

use std::ops::Range;

use foldhash::HashMap;

use super::case::{Case, Doubt, DoubtKind, StandingRecord};
use super::tokens::{MAX_LINE_BYTES, Token, has_columns, tokens};
use crate::evidence::hits::Hit;
use crate::evidence::place::{Leaf, Loan, within};

/// A wider record is a list of plain values, and has no cells to compare.
pub const MAX_CELLS: usize = 64;

/// A longer text that stands nowhere is the model's own wording.
const MAX_WORDS: usize = 5;

/// How the values of a field, or the uses of one value in it, stand.
#[derive(Default)]
struct Whereabouts {
    all: usize,
    on_lines: usize,
    /// From a heading, or from a row above into a blank cell.
    carried: usize,
}

/// A record, and the index of a value on its lines.
type RecordCell<'a> = (&'a StandingRecord<'a>, usize);

pub fn apart(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    let cells = || {
        let all = rows.iter().flat_map(|row| (0..row.own.len()).map(move |at| (row, at)));
        all.filter(|&(row, at)| !case.is_blank(row.record.values[at].needle))
    };
    let mut fields: HashMap<usize, Whereabouts> = HashMap::default();
    let mut uses: HashMap<(usize, usize), Whereabouts> = HashMap::default();
    // For each field, the last cell so far in which it stands. Before any, the first.
    let mut models: HashMap<usize, RecordCell> = HashMap::default();
    for (row, at) in cells() {
        let (value, stands) = (row.record.values[at], row.own[at].is_some());
        for tally in [
            fields.entry(value.field).or_default(),
            uses.entry((value.field, value.needle)).or_default(),
        ] {
            tally.all += 1;
            tally.on_lines += usize::from(stands);
        }
        if stands {
            models.entry(value.field).or_insert((row, at));
        }
    }
    let mut absent = Vec::new();
    for (row, at) in cells() {
        let value = row.record.values[at];
        if row.own[at].is_some() {
            models.insert(value.field, (row, at));
            continue;
        }
        let (model, field) = (models.get(&value.field), fields.entry(value.field).or_default());
        let is_blank = model.is_none_or(|&model| is_blank_cell(case, (row, at), model));
        let is_in_force = case.placing.records[row.index].values[at].is_in_force;
        let is_above = is_in_force
            || model.is_some_and(|(model, at)| {
                model.main_line <= row.main_line && model.record.values[*at].needle == value.needle
            });
        // A heading lies between the records, though a few of them may print its value too.
        let used = uses.entry((value.field, value.needle)).or_default();
        let is_shared = field.on_lines * 4 < field.all * 3 || used.all > used.on_lines + 1;
        let is_heading = is_in_force && is_shared && {
            let hits = within(&case.placing.hits[value.needle], 0..row.window.bytes.start);
            hits.last().is_some_and(|hit| !is_on_a_row(case, rows, hit))
        };
        // Where other records leave a blank cell empty, nothing is carried down.
        if is_heading || is_blank && is_above && field.all * 4 >= rows.len() * 3 {
            field.carried += 1;
            used.carried += 1;
        } else if is_abridged(case, (row, at)) {
            field.on_lines += 1;
        } else {
            absent.push((row, at, is_blank && model.is_some()));
        }
    }
    let is_apart = |&(row, at, is_blank): &(&StandingRecord, usize, bool)| {
        let value = row.record.values[at];
        let (field, uses) = (&fields[&value.field], &uses[&(value.field, value.needle)]);
        let text = &case.needles[value.needle].text;
        let has_digit = text.contains(char::is_numeric);
        // A model writes 0 for a blank cell, and "USD" for "$".
        let is_filler = is_blank
            && (text.parse() == Ok(0.0)
                || (uses.on_lines + uses.carried) * 2 < uses.all && uses.all > 2)
            || !has_digit && field.on_lines > 0 && uses.on_lines == 0 && uses.all > 2;
        // Words may be the model's own, and a word above may be no heading: these need more records.
        let is_plain = field.on_lines * 10 >= field.all
            && (has_digit || !case.placing.hits[value.needle].is_empty());
        let quarters = if is_plain { 2 } else { 3 };
        let is_reworded =
            case.placing.hits[value.needle].is_empty() && tokens(text).count() > MAX_WORDS;
        !is_filler && !is_reworded && (field.on_lines + field.carried) * 4 >= field.all * quarters
    };
    let doubt = |(row, at, _): (&StandingRecord, usize, bool)| Doubt {
        kind: DoubtKind::Apart,
        record: row.index,
        value: Some(at),
        spans: vec![case.span_of(row.window)],
    };
    absent.into_iter().filter(is_apart).map(doubt).collect()
}

/// The records that leave a field empty though their row prints it, and nearly all others have it.
pub fn left_empty(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    // For each field, how many rows have it on their main line, and the first of those.
    let mut fields: HashMap<usize, (usize, &StandingRecord, Hit)> = HashMap::default();
    for row in rows.iter().filter(|row| row.own.len() <= MAX_CELLS) {
        for (value, hit) in row.record.values.iter().zip(&row.own) {
            if let Some(hit) = hit.filter(|hit| hit.line == row.main_line) {
                fields.entry(value.field).or_insert((0, row, hit)).0 += 1;
            }
        }
    }
    fields.retain(|_, it| it.0 > 2 && it.0 + rows.len().div_ceil(20) >= rows.len());
    let leftovers = |row: &StandingRecord, kind: Token| {
        let line = case.placing.lines.line(row.main_line);
        let found = tokens(case.text(line.clone())).filter(|it| it.0 == kind);
        found.filter(|it| !row.holds(line.start + it.1.end as u32 - 1)).count()
    };
    let is_left_empty = |row: &&StandingRecord| {
        let is_filled = |field: usize| {
            row.record.values.iter().any(|it| it.field == field && !case.is_blank(it.needle))
        };
        fields.iter().filter(|it| !is_filled(*it.0)).any(|(_, &(_, model, cell))| {
            let first = tokens(case.text(cell.start..cell.end)).next();
            first.is_some_and(|(kind, _)| leftovers(row, kind) > leftovers(model, kind))
        })
    };
    let doubt = |row: &StandingRecord| {
        let spans = vec![case.span_of(row.window)];
        Doubt { kind: DoubtKind::LeftEmpty, record: row.index, value: None, spans }
    };
    rows.iter().filter(is_left_empty).map(doubt).collect()
}

/// The values of a field such as `until` that are not the next record's `from` as the others are, or
/// that are, though their own line prints a date or a time that the record lacks.
pub fn wrongly_borrowed(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for row in rows {
        let placed = &case.placing.records[row.index];
        let line = case.placing.lines.line(row.main_line);
        let is_joined = |hit: &Hit| {
            tokens(case.text(hit.start..hit.end)).next().is_some_and(|it| it.0 == Token::Joined)
        };
        let has_unused = || {
            let mut found = tokens(case.text(line.clone())).filter(|it| it.0 == Token::Joined);
            found.any(|it| !row.holds(line.start + it.1.start as u32))
        };
        for (at, value) in placed.values.iter().enumerate() {
            let is_wrong = match value.loan {
                Loan::None => false,
                Loan::Kept => value.hits.first().is_some_and(is_joined) && has_unused(),
                Loan::Broken => true,
            };
            let is_its_own = |section| !within(&value.hits, section).is_empty();
            if is_wrong && !placed.section.clone().is_some_and(is_its_own) {
                let spans = vec![case.span_of(row.window)];
                let (kind, record) = (DoubtKind::Apart, row.index);
                doubts.push(Doubt { kind, record, value: Some(at), spans });
            }
        }
    }
    doubts
}

fn is_on_a_row(case: &Case, rows: &[StandingRecord], hit: &Hit) -> bool {
    let end = case.placing.lines.line(hit.line).end;
    let last = rows[..rows.partition_point(|row| row.window.bytes.start < end)].last();
    last.is_some_and(|row| hit.line == row.main_line)
}

/// The records that stand under another parent than their own, where nearly all stand under theirs.
pub fn misfiled(case: &Case, rows: &[StandingRecord]) -> Vec<Doubt> {
    let is_elsewhere = |row: &&StandingRecord| {
        let section = row.record.parent.and_then(|it| case.placing.records[it].section.as_ref());
        section.is_some_and(|section| !section.contains(&row.window.bytes.start))
    };
    let doubt = |row: &StandingRecord| {
        let spans = vec![case.span_of(row.window)];
        Doubt { kind: DoubtKind::Misfiled, record: row.index, value: None, spans }
    };
    let doubts: Vec<_> = rows.iter().filter(is_elsewhere).map(doubt).collect();
    if doubts.len() * 4 > rows.len() { Vec::new() } else { doubts }
}

/// Whether a cell on the record's lines is the start of a value, as "Northline Dist." is of "Northline
/// Distribution". A narrow column cuts or wraps its text.
fn is_abridged(case: &Case, (row, at): RecordCell) -> bool {
    let value = &case.needles[row.record.values[at].needle].text;
    let words: Vec<_> =
        tokens(value).map(|(kind, range)| (kind, value[range].to_lowercase())).collect();
    let ([(Token::Word, first), _, ..], ..=MAX_CELLS) = (&words[..], row.own.len()) else {
        return false;
    };
    let span = case.span_of(row.window);
    let text = case.text(span.clone());
    let is_free = |range: &Range<usize>| !row.holds(span.start + range.start as u32);
    let found: Vec<_> = tokens(text).map(|it| it.1).filter(is_free).collect();
    let is_one_cell = |a: &Range<usize>, b: &Range<usize>| {
        let gap = &text[a.end..b.start];
        gap.len() <= 2
            && gap != "  "
            && !gap.contains(['\t', '\n', '\r'])
            && &text[b.clone()] != "|"
    };
    let is_start = |cell: &[Range<usize>]| {
        let mut pairs = cell.iter().map(|range| text[range.clone()].to_lowercase()).zip(&words);
        pairs.next().is_some_and(|(printed, _)| printed == *first)
            && pairs.all(|(printed, (kind, word))| {
                *word == printed || *kind == Token::Word && word.starts_with(&printed)
            })
    };
    found.chunk_by(is_one_cell).any(|cell| (0..cell.len()).any(|at| is_start(&cell[at..])))
}

/// Whether a record has nothing in the cell where another, the model, has its value of that field.
/// The cell lies between the values on either side of it, and may share that room with other columns.
fn is_blank_cell(case: &Case, (row, at): RecordCell, (model, model_at): RecordCell) -> bool {
    let Some(cell) =
        model.own[model_at].filter(|_| row.own.len().max(model.own.len()) <= MAX_CELLS)
    else {
        return false;
    };
    let values =
        || row.record.values.iter().zip(&row.own).filter_map(|(value, hit)| Some((value, (*hit)?)));
    // Of a record's equal values, any may be the one that has no place.
    let has_equal = values().any(|it| it.0.needle == row.record.values[at].needle);
    let is_number =
        tokens(case.text(cell.start..cell.end)).next().is_some_and(|it| it.0.has_digit());
    // Without columns, a word may be anywhere in its sentence.
    let is_loose =
        !is_number && model.window.height() == 0 && !has_columns(case.line(model.main_line));
    // A value that stands twice on the line may have been given the cell in question.
    let places = &case.placing.records[row.index].values;
    let is_unsure = places.iter().any(|value| value.own.is_some() && value.hits.len() > 1);
    let is_anywhere = has_equal || is_loose || is_unsure;
    let pair = |(value, hit): (&Leaf, Hit)| {
        let index = model.record.values.iter().position(|other| other.field == value.field)?;
        Some([hit, model.own[index]?]).filter(|_| !is_anywhere)
    };
    let pairs = || values().filter_map(pair);
    let left = pairs().filter(|pair| pair[1].end <= cell.start).max_by_key(|pair| pair[1].end);
    let right = pairs().filter(|pair| pair[1].start >= cell.end).min_by_key(|pair| pair[1].start);

    let lines = &case.placing.lines;
    let leftovers = |side: usize, row: &StandingRecord| {
        let line_by = |pair: [Hit; 2]| {
            let line = (pair[side].line + cell.line).saturating_sub(pair[1].line);
            lines.line(line.min(lines.count() - 1))
        };
        let line = left.or(right).map_or_else(|| case.span_of(row.window), line_by);
        let (start, end) = (left.map(|it| it[side].end), right.map(|it| it[side].start));
        let nearby = end.unwrap_or(0).saturating_sub(MAX_LINE_BYTES as u32 / 2);
        let room = start.unwrap_or(line.start.max(nearby))..end.unwrap_or(line.end);
        let is_leftover = |range: &Range<usize>| !row.holds(room.start + range.end as u32 - 1);
        let found = tokens(case.text(room.clone())).filter(|it| it.0.has_digit() || !is_number);
        // The record has these columns in another order.
        (room.start <= room.end).then(|| found.filter(|it| is_leftover(&it.1)).count())
    };
    leftovers(0, row).is_some_and(|count| Some(count) <= leftovers(1, model))
}
