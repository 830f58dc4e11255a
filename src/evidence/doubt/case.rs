//! The answer that is judged, and the doubts that come of it.

use std::ops::Range;

use super::tokens::{MAX_LINE_BYTES, Token, last_number, tokens};
use crate::evidence::hits::{Hit, Needle};
use crate::evidence::place::{Placing, Record, Window};

/// What is doubted. The numbers are those of the bindings.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum DoubtKind {
    /// Lines that look like those of the record's list, and hold no record.
    Skipped,
    /// A value that is absent from its record's lines.
    Apart,
    /// A record on another's lines.
    Doubled,
    /// A record on no lines.
    Unplaced,
    /// The record's list is not copied from the source, so nothing in it can be checked.
    UnplacedList,
    /// The answer has no records, and the source has a table.
    SkippedTable,
    /// A record that stands under another parent than its own.
    Misfiled,
    /// Lines like those of `Skipped`, which have a reason to hold no record.
    Aside,
    /// No doubt by itself: lines that hold the sum of the records above them.
    Sum,
    /// A record that lacks a value which its line prints.
    LeftEmpty,
    /// An amount whose sign goes against its column or the running balance.
    WrongSign,
    /// An amount of one direction, in a field where both directions have one sign.
    OneSide,
    /// A running balance, in the field where the other records have their amounts.
    Balance,
    /// An amount of the other direction than those of `OneSide`.
    OtherSide,
    /// A field whose numbers are printed nowhere, though their lines hold amounts that no field took.
    WrongColumn,
    /// A number outside the lists whose sign goes against its print and the sum of the rows.
    ReversedTotal,
}

/// One doubt.
pub struct Doubt {
    /// What is doubted.
    pub kind: DoubtKind,
    /// The record, or one of the list that is meant.
    pub record: usize,
    /// The index of the value in its record, if one is meant.
    pub value: Option<usize>,
    /// The bytes to look at.
    pub spans: Vec<Range<u32>>,
}

/// An answer and where it stands.
pub struct Case<'a> {
    pub source: &'a str,
    pub needles: &'a [Needle],
    pub records: &'a [Record],
    pub placing: &'a Placing,
}

/// A record that has lines of its own.
pub struct StandingRecord<'a> {
    pub index: usize,
    pub record: &'a Record,
    pub window: &'a Window,
    /// The line that has most of its values.
    pub main_line: u32,
    /// For each value, its place on the record's lines.
    pub own: Vec<Option<Hit>>,
}

impl StandingRecord<'_> {
    /// Whether a byte lies in one of its values.
    pub fn holds(&self, at: u32) -> bool {
        self.own.iter().flatten().any(|hit| (hit.start..hit.end).contains(&at))
    }
}

impl<'a> Case<'a> {
    pub fn is_blank(&self, needle: usize) -> bool {
        self.needles[needle].text.trim().is_empty()
    }

    pub fn text(&self, bytes: Range<u32>) -> &'a str {
        self.source.get(bytes.start as usize..bytes.end as usize).unwrap_or_default()
    }

    pub fn line(&self, number: u32) -> &'a str {
        self.text(self.placing.lines.line(number)).trim()
    }

    /// The numbers of a line without their signs, each with its kind and its bytes.
    pub fn numbers_on(&self, line: u32) -> impl Iterator<Item = (Token<'a>, f64, Range<u32>)> {
        let bytes = self.placing.lines.line(line);
        let text = self.text(bytes.clone());
        tokens(text).filter_map(move |(kind, range)| {
            let own = bytes.start + range.start as u32..bytes.start + range.end as u32;
            Some((kind, last_number(&text[range])?.0, own))
        })
    }

    /// Some bytes, without the white space at their end.
    pub fn trimmed(&self, bytes: Range<u32>) -> Range<u32> {
        bytes.start..bytes.start + self.text(bytes).trim_end().len() as u32
    }

    /// A window's lines, or the window alone if they are far longer.
    pub fn span_of(&self, window: &Window) -> Range<u32> {
        let lines = self.placing.lines.around(window.bytes.clone());
        let is_long = lines.len() > window.bytes.len() + MAX_LINE_BYTES;
        if is_long { window.bytes.clone() } else { self.trimmed(lines) }
    }
}

/// Whether two amounts are the same but for their signs and the error of adding.
pub fn is_same_amount(a: f64, b: f64) -> bool {
    (a.abs() - b.abs()).abs() < 1e-4
}
