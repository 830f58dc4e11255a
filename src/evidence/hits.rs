//! Finds every place in a source where each value stands.

use std::ops::Range;

use foldhash::HashMap;

use super::lines::Lines;
use super::text::amount::{Amount, is_digits};
use super::text::date_scanner::FieldOrder;
use super::text::dates::{Calendar, MS_PER_DAY, When};
use super::text::fold::{Folded, is_digit};
use super::text::numerals::{Numeral, Numerals};
use super::text::phrases::{Haystack, Phrase};

/// The bytes that may be compared for each byte of input. Real documents need under ten.
const WORK_PER_BYTE: usize = 64;
const WORK_FOR_ANY_INPUT: usize = 1 << 26;
/// The matches of numbers and dates that may be kept, besides one for each byte of the source.
const HITS_FOR_ANY_INPUT: usize = 1 << 20;

/// No date or number that we read is longer.
const MAX_QUANTITY_BYTES: usize = 64;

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
}

struct WantedTime {
    needle: usize,
    order: Option<FieldOrder>,
    has_zone: bool,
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
            let wanted = WantedAmount { needle, currency: String::new(), has_decimals: false };
            return self.amounts.entry(amount).or_default().push(wanted);
        }
        let folded = Folded::new(text.trim()).text;
        if folded.len() <= MAX_QUANTITY_BYTES && folded.contains(is_digit) {
            // Eight digits are a code sooner than a date.
            if !is_digits(&folded) {
                self.add_times(needle, &folded);
            }
            if self.add_amount(needle, &folded) {
                return;
            }
        }
        self.phrases.push(Phrase::new(folded));
        self.needle_of_phrase.push(needle);
    }

    /// Returns whether the string is a number. "007" is a code.
    fn add_amount(&mut self, needle: usize, text: &str) -> bool {
        let mut first: Option<Numeral> = None;
        Numerals::new(text, &[]).read(&mut |numeral| {
            if first.is_none() && numeral.outer == (0..text.len()) {
                first = Some(numeral);
            }
        });
        let is_code = text.starts_with('0') && text[1..].starts_with(is_digit);
        let Some(Numeral { amount, currency, range, .. }) = first.filter(|_| !is_code) else {
            return false;
        };
        let digits = &text[range];
        let has_decimals = [".0", ".00", ",00"].iter().any(|zeros| digits.ends_with(zeros));
        let wanted = WantedAmount { needle, currency: currency.to_owned(), has_decimals };
        self.amounts.entry(amount).or_default().push(wanted);
        // "5 million" and "555 123 456" are also looked for as they are written.
        !digits.contains(' ')
    }

    fn add_times(&mut self, needle: usize, text: &str) {
        for mention in Calendar::new(text).mentions.iter().filter(|m| m.range == (0..text.len())) {
            let mut add = |when| {
                let wanted =
                    WantedTime { needle, order: mention.order, has_zone: mention.has_zone };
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

struct Collector<'a> {
    folded: &'a Folded<'a>,
    lines: &'a Lines,
    needles: &'a [Needle],
    hits: Vec<Vec<Hit>>,
    room: usize,
}

impl Collector<'_> {
    fn add(&mut self, needle: usize, range: Range<usize>, is_weak: bool) {
        let Range { start, mut end } = self.folded.original_range(range);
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
        for WantedAmount { needle, currency, has_decimals } in wishes.into_iter().flatten() {
            let range = if currency.is_empty() { &numeral.range } else { &numeral.outer };
            // "$" may be "US$", and a sum without a currency may be in any.
            let is_same_currency = currency.ends_with(numeral.currency)
                || numeral.currency.ends_with(currency.as_str());
            if is_same_currency && !(*has_decimals && numeral.is_bare) {
                self.add(*needle, range.clone(), numeral.is_weak);
            }
        }
    }

    fn add_calendar(&mut self, wanted: &Wanted, calendar: &Calendar) {
        for mention in &calendar.mentions {
            let wishes = wanted.times.get(&mention.when).filter(|_| self.room > 0);
            for wish in wishes.into_iter().flatten() {
                // "01/02/2018" is not "02/01/2018", and 10:00 in one zone is not 10:00 in another.
                let is_swapped = wish.order.zip(mention.order).is_some_and(|(a, b)| a != b);
                let needs_instant =
                    wish.has_zone && mention.has_zone && !matches!(mention.when, When::Instant(_));
                if !is_swapped && !needs_instant {
                    self.add(wish.needle, mention.range.clone(), false);
                }
            }
        }
        for range in calendar.years.iter().cloned() {
            if let Some(amount) = Amount::read(&self.folded.text[range.clone()], '.') {
                let outer = range.clone();
                let year =
                    Numeral { amount, range, outer, currency: "", is_bare: true, is_weak: true };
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
    let mut collector =
        Collector { folded, lines, needles, hits: vec![Vec::new(); needles.len()], room };

    let calendar = Calendar::new(&folded.text);
    collector.add_calendar(&wanted, &calendar);
    let numerals = Numerals::new(&folded.text, &calendar.in_date);
    let inner_commas = numerals.read(&mut |numeral| collector.add_numeral(&wanted, &numeral));
    if collector.room == 0 {
        return None;
    }
    let size = folded.text.len() + needles.iter().map(|needle| needle.text.len()).sum::<usize>();
    let budget = size.saturating_mul(WORK_PER_BYTE).saturating_add(WORK_FOR_ANY_INPUT);
    Haystack::new(folded, &inner_commas).search(
        &wanted.phrases,
        budget,
        &mut |phrase, range| {
            collector.add(wanted.needle_of_phrase[phrase], range, false);
        },
    )?;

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
