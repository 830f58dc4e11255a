//! Finds every place in a source where each value stands.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::lines::Lines;
use super::text::amount::{Amount, is_digits};
use super::text::date_scanner::FieldOrder;
use super::text::dates::{Calendar, MS_PER_DAY, When};
use super::text::fold::{Folded, is_digit};
use super::text::ledgers::unsigned_amounts;
use super::text::margins::margin_lines;
use super::text::numerals::{GoesOn, Numeral, Numerals, is_same_currency};
use super::text::phrases::{Haystack, Phrase};
use super::text::prefixes::after_arabic_to;
use super::text::units::is_other_unit;
use super::text::years::{StatedYears, in_any_year};

/// The bytes that may be compared for each byte of input. Real documents need under ten.
const WORK_PER_BYTE: usize = 64;
const WORK_FOR_ANY_INPUT: usize = 1 << 26;
/// The matches of numbers and dates that may be kept, besides one for each byte of the source.
const HITS_FOR_ANY_INPUT: usize = 1 << 20;

/// A value to look for, as JavaScript prints it.
pub struct Needle {
    /// The value. A date is given in ISO 8601.
    pub text: String,
    /// Whether it is a number, and not a string that may hold one.
    pub is_number: bool,
}

/// One place where a value stands, in bytes of the source.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Hit {
    /// Its first byte.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
    /// Whether the source has the value's own characters here.
    pub is_exact: bool,
    pub(super) line: u32,
    /// Whether the value's other places are likelier, all else being equal.
    pub(super) is_weak: bool,
}

struct WantedAmount {
    needle: usize,
    currency: String,
    /// The string "9.00" is a sum, and no count of 9.
    has_decimals: bool,
    /// The mark that it cannot stand for: "cr" for the string "5.00 DR".
    opposite: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct WantedTime {
    needle: usize,
    order: Option<FieldOrder>,
    has_zone: bool,
    /// "Oct. 23/51" does not say which year it means, so no other date can lend it one.
    has_full_year: bool,
}

/// What the needles mean.
#[derive(Default)]
struct Wanted {
    amounts: HashMap<Amount, Vec<WantedAmount>>,
    times: HashMap<When, Vec<WantedTime>>,
    phrases: Vec<Phrase>,
    needle_of_phrase: Vec<usize>,
}

impl Wanted {
    fn add(&mut self, needle: usize, Needle { text, is_number }: &Needle) {
        if let Some(amount) = is_number.then(|| Amount::from_javascript(text)).flatten() {
            for amount in [amount].into_iter().chain(amount.without_float_error()) {
                let currency = String::new();
                let wanted = WantedAmount { needle, currency, has_decimals: false, opposite: None };
                self.amounts.entry(amount).or_default().push(wanted);
            }
            return;
        }
        let folded = Folded::new(text.trim());
        if folded.may_be_quantity() {
            // Eight digits are a code sooner than a date.
            if !is_digits(&folded.text) {
                self.add_times(needle, &folded.text);
            }
            if self.add_amount(needle, &folded) {
                return;
            }
        }
        for text in after_arabic_to(&folded.text).into_iter().chain([folded.text]) {
            self.phrases.push(Phrase::new(text));
            self.needle_of_phrase.push(needle);
        }
    }

    /// Also looks for each day without its year, unless the source rules that year out.
    fn add_yearless(&mut self, years: &StatedYears) {
        let mut yearless = Vec::new();
        for (&when, wishes) in &self.times {
            let (day, ms) = match when {
                When::Day(day) => (day, None),
                When::Clock(ms) => (ms / MS_PER_DAY, Some(ms % MS_PER_DAY)),
                _ => continue,
            };
            if years.allows(day) {
                let day = in_any_year(day);
                let when = ms.map_or(When::Day(day), |ms| When::Clock(day * MS_PER_DAY + ms));
                yearless.extend(
                    wishes.iter().filter(|wish| wish.has_full_year).map(|&wish| (when, wish)),
                );
            }
        }
        for (when, wish) in yearless {
            self.times.entry(when).or_default().push(wish);
        }
    }

    /// Returns whether the string is a number.
    fn add_amount(&mut self, needle: usize, folded: &Folded) -> bool {
        let Some(Numeral { amount, currency, range, .. }) = Numerals::only(folded, 0) else {
            return false;
        };
        let digits = &folded.text[range];
        let has_decimals = [".0", ".00", ",00"].iter().any(|zeros| digits.ends_with(zeros));
        let marks = [("dr", "cr"), ("cr", "dr")].into_iter();
        let opposite = marks.filter(|it| digits.ends_with(it.0)).map(|it| it.1).next();
        let wanted = WantedAmount { needle, currency: currency.to_owned(), has_decimals, opposite };
        self.amounts.entry(amount).or_default().push(wanted);
        // "5 million" and "555 123 456" are also looked for as they are written.
        !digits.contains(' ')
    }

    fn add_times(&mut self, needle: usize, text: &str) {
        let has_full_year = text.split(|c| !is_digit(c)).any(|digits| digits.len() == 4);
        for mention in Calendar::new(text).mentions.iter().filter(|m| m.range == (0..text.len())) {
            let mut add = |when| {
                let wanted = WantedTime {
                    needle,
                    order: mention.order,
                    has_zone: mention.has_zone,
                    has_full_year,
                };
                self.times.entry(when).or_default().push(wanted);
            };
            add(mention.when);
            // Midnight is how a day without a time is stored.
            if let When::Clock(ms) = mention.when
                && ms % MS_PER_DAY == 0
            {
                add(When::Day(ms / MS_PER_DAY));
            }
        }
    }
}

/// A match that is only a piece of a number, such as 500 in "1 500,00".
struct Piece {
    needle: usize,
    range: Range<usize>,
    /// Where another value must end, and where one must start, in bytes of the source.
    after: Option<usize>,
    before: Option<usize>,
}

struct Collector<'a> {
    folded: &'a Folded<'a>,
    lines: &'a Lines,
    needles: &'a [Needle],
    hits: Vec<Vec<Hit>>,
    pieces: Vec<Piece>,
    room: usize,
}

impl Collector<'_> {
    /// `range` is in bytes of the source.
    fn add(&mut self, needle: usize, range: Range<usize>, is_weak: bool) {
        let Range { start, mut end } = range;
        let (rest, text) = (&self.folded.original[start..], &self.needles[needle].text);
        // The search leaves out a string's last full stop or comma.
        let is_exact = rest.starts_with(text)
            && text.get(end - start..).is_some_and(|tail| !tail.contains(char::is_alphanumeric));
        if is_exact {
            end = start + text.len();
        }
        let (start, end) = (start as u32, end as u32);
        self.hits[needle].push(Hit {
            start,
            end,
            is_exact,
            line: self.lines.line_of(start),
            is_weak,
        });
        self.room = self.room.saturating_sub(1);
    }

    fn add_numeral(&mut self, wanted: &Wanted, numeral: &Numeral) {
        let wishes = wanted.amounts.get(&numeral.amount).filter(|_| self.room > 0);
        for WantedAmount { needle, currency, has_decimals, opposite } in
            wishes.into_iter().flatten()
        {
            if opposite.is_some_and(|it| self.folded.text[numeral.range.clone()].ends_with(it)) {
                continue;
            }
            let range = if currency.is_empty() { &numeral.range } else { &numeral.outer };
            if is_same_currency(currency, numeral.currency) && !(*has_decimals && numeral.is_bare) {
                let range = self.folded.original_range(range.clone());
                if numeral.goes_on == GoesOn::default() {
                    self.add(*needle, range, numeral.is_weak);
                } else {
                    self.add_piece(*needle, range, numeral);
                }
            }
        }
    }

    fn add_piece(&mut self, needle: usize, range: Range<usize>, numeral: &Numeral) {
        let (folded, Range { start, end }) = (self.folded, numeral.range.clone());
        let next = end + usize::from(folded.text[end..].starts_with(' '));
        let after = numeral.goes_on.before.then(|| folded.origin(start - 1));
        let before =
            (numeral.goes_on.after && next < folded.text.len()).then(|| folded.origin(next));
        self.pieces.push(Piece { needle, range, after, before });
        self.room = self.room.saturating_sub(1);
    }

    /// A piece is a place only if other values take the rest of its number: a count of 2 and a price
    /// of 150 in "2 150,00", or 5 and the unit "million".
    fn keep_completed_pieces(&mut self) {
        let pieces = std::mem::take(&mut self.pieces);
        if pieces.is_empty() {
            return;
        }
        let ranges = (self.hits.iter().flatten().map(|hit| hit.start as usize..hit.end as usize))
            .chain(pieces.iter().map(|piece| piece.range.clone()));
        let (starts, ends): (HashSet<_>, HashSet<_>) =
            ranges.map(|range| (range.start, range.end)).unzip();
        for Piece { needle, range, after, before } in pieces {
            if after.is_none_or(|at| ends.contains(&at))
                && before.is_none_or(|at| starts.contains(&at))
            {
                self.add(needle, range, true);
            }
        }
    }

    /// Returns a mark for each comma inside a number.
    fn add_numerals(&mut self, wanted: &Wanted, calendar: &Calendar) -> Vec<bool> {
        let numerals = Numerals::new(self.folded, &calendar.in_date);
        let mut unsigned = Vec::new();
        if wanted.amounts.keys().any(|amount| amount.is_negative()) {
            unsigned = unsigned_amounts(&self.folded.text, &numerals, &calendar.date_ranges());
        }
        numerals.read(&mut |numeral| {
            self.add_numeral(wanted, &numeral);
            let end = numeral.range.end;
            let cell = unsigned.get(unsigned.partition_point(|cell| cell.end < end));
            let negated = numeral.amount.negated();
            if negated.is_negative() && cell.is_some_and(|cell| cell.start < end) {
                self.add_numeral(wanted, &Numeral { amount: negated, is_weak: true, ..numeral });
            }
        })
    }

    /// Adds the matches of phrases in a text that was folded from the source.
    fn add_phrases(
        &mut self,
        text: &Folded,
        inner_commas: &[bool],
        (phrases, needles): (&[Phrase], &[usize]),
    ) -> Option<()> {
        let sought: usize = self.needles.iter().map(|needle| needle.text.len()).sum();
        let budget = (text.text.len() + sought).saturating_mul(WORK_PER_BYTE);
        let mut found = |phrase: usize, range| {
            let (needle, range) = (needles[phrase], text.original_range(range));
            let (before, written) = (&text.original[..range.start], &text.original[range.clone()]);
            let value = &self.needles[needle].text;
            if value == written || !is_other_unit(value, before, written) {
                self.add(needle, range, false);
            }
        };
        let haystack = Haystack::new(text, inner_commas);
        haystack.search(phrases, budget.saturating_add(WORK_FOR_ANY_INPUT), &mut found)
    }

    /// Looks once more for the long phrases that have no place, without the pages' margins.
    fn add_phrases_across_pages(&mut self, wanted: Wanted) -> Option<()> {
        let (phrases, needles): (Vec<_>, Vec<_>) = (wanted.phrases.into_iter())
            .zip(wanted.needle_of_phrase)
            .filter(|(phrase, needle)| phrase.may_span_pages() && self.hits[*needle].is_empty())
            .unzip();
        let margins = if phrases.is_empty() { Vec::new() } else { margin_lines(&self.folded.text) };
        if margins.is_empty() {
            return Some(());
        }
        self.add_phrases(&self.folded.without(&margins), &[], (&phrases, &needles))
    }

    fn add_calendar(&mut self, wanted: &Wanted, calendar: &Calendar) {
        for mention in calendar.mentions.iter().chain(&calendar.yearless) {
            let wishes = wanted.times.get(&mention.when).filter(|_| self.room > 0);
            for wish in wishes.into_iter().flatten() {
                // "01/02/2018" is not "02/01/2018", and 10:00 in one zone is not 10:00 in another.
                let is_swapped = wish.order.zip(mention.order).is_some_and(|(a, b)| a != b);
                let needs_instant =
                    wish.has_zone && mention.has_zone && !matches!(mention.when, When::Instant(_));
                if !is_swapped && !needs_instant {
                    self.add(wish.needle, self.folded.original_range(mention.range.clone()), false);
                }
            }
        }
        for range in calendar.years.iter().cloned() {
            if let Some(amount) = Amount::read(&self.folded.text[range.clone()], '.') {
                let outer = range.clone();
                let year = Numeral {
                    amount,
                    range,
                    outer,
                    currency: "",
                    is_bare: true,
                    is_weak: true,
                    goes_on: GoesOn::default(),
                };
                self.add_numeral(wanted, &year);
            }
        }
    }
}

/// The places of each needle, in order and without overlaps. Returns nothing if there are too many.
pub fn find_hits(folded: &Folded, lines: &Lines, needles: &[Needle]) -> Option<Vec<Vec<Hit>>> {
    let mut wanted = Wanted::default();
    for (index, needle) in needles.iter().enumerate() {
        wanted.add(index, needle);
    }
    let room = HITS_FOR_ANY_INPUT + folded.text.len();
    let hits = vec![Vec::new(); needles.len()];
    let mut collector = Collector { folded, lines, needles, hits, pieces: Vec::new(), room };

    let calendar = Calendar::new(&folded.text);
    if !calendar.yearless.is_empty() && !wanted.times.is_empty() {
        wanted.add_yearless(&StatedYears::new(&folded.text, &calendar));
    }
    collector.add_calendar(&wanted, &calendar);
    let inner_commas = collector.add_numerals(&wanted, &calendar);
    if collector.room == 0 {
        return None;
    }
    collector.add_phrases(folded, &inner_commas, (&wanted.phrases, &wanted.needle_of_phrase))?;
    collector.add_phrases_across_pages(wanted)?;
    collector.keep_completed_pieces();

    let mut hits = collector.hits;
    for (hits, needle) in hits.iter_mut().zip(needles) {
        hits.sort_by_key(|hit| (hit.start, !hit.is_exact));
        hits.dedup_by(|later, earlier| later.start < earlier.end);
        // The state "IN" is sooner at "IN" than at "in". The number 9 is no sooner at "9" than at "9.00".
        if !needle.is_number && hits.iter().any(|hit| hit.is_exact) {
            hits.iter_mut().for_each(|hit| hit.is_weak |= !hit.is_exact);
        }
    }
    Some(hits)
}
