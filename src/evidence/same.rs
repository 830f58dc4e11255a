//! Decides whether two whole values are the same, by the rules that find a value in a source.
//!
//! A search accepts every reading of a text. Here a text has one reading, so that "01/02/2018" is
//! never equal to two different days.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::text::amount::{Amount, is_digits};
use super::text::date_scanner::FieldOrder;
use super::text::dates::{Calendar, MS_PER_DAY, Mention, When, civil_date};
use super::text::fold::{Folded, is_digit};
use super::text::numerals::{Numerals, is_same_currency};
use super::text::phrases::Phrase;
use super::text::units::{is_other_unit, is_other_whole_unit};

/// The years that two digits stand for, as in POSIX.
const SHORT_YEARS: std::ops::RangeInclusive<i64> = 1969..=2068;
/// "T" and "at" join a day to its time, but "before" and "after" say something of their own.
const MAX_LINK_LETTERS: usize = 2;

/// A way of writing that fewer than one in this many values show is a slip, such as "1,25" for "1,250".
const SLIP_RATIO: usize = 10;

/// The ways of writing that the values of a field show, as a set of the bits below.
pub type Style = u8;
const DAY_FIRST: Style = 1;
const MONTH_FIRST: Style = 2;
const DECIMAL_POINT: Style = 4;
const DECIMAL_COMMA: Style = 8;

#[derive(Clone, Copy, PartialEq, Hash)]
enum ValueSense {
    Amount(Amount),
    /// A day is its midnight, and a time with a zone is moved to UTC.
    Time(When),
    /// A date whose day and month cannot be told apart, read with its day first.
    Unsettled(When),
    Text,
}

/// A string, or a number as JavaScript prints it, with what it means.
pub struct PlainValue<'a> {
    folded: Folded<'a>,
    meaning: ValueSense,
    currency: String,
    order: Option<FieldOrder>,
    zone_ms: Option<i64>,
    /// What it shows of its field's style: "25/12/2018" has its day first.
    shows: Style,
    /// Whether its meaning depends on its field's style, as that of "01/02/2018" and "1.250" does.
    pub needs_style: bool,
}

impl<'a> PlainValue<'a> {
    /// Reads a value of a field that is written in `style`.
    pub fn new(text: &'a str, is_number: bool, style: Style) -> Self {
        let mut value = PlainValue {
            folded: Folded::new(text.trim()),
            meaning: ValueSense::Text,
            currency: String::new(),
            order: None,
            zone_ms: None,
            shows: 0,
            needs_style: false,
        };
        let meaning = if is_number {
            Amount::from_javascript(text).map(ValueSense::Amount)
        } else if value.folded.may_be_quantity() {
            value.read_time(style).or_else(|| value.read_amount(style))
        } else {
            None
        };
        value.meaning = match meaning.unwrap_or(ValueSense::Text) {
            ValueSense::Amount(amount) => {
                ValueSense::Amount(amount.without_float_error().unwrap_or(amount))
            }
            other => other,
        };
        value
    }

    /// A number that values share if they are the same. "$9" and "€9" share it too.
    pub fn likeness(&self) -> u32 {
        let hasher = FixedState::default();
        if self.meaning != ValueSense::Text {
            return hasher.hash_one(self.meaning) as u32;
        }
        let phrase = Phrase::new(self.folded.text.clone());
        // "555 1234" is no number, but it is the same as "5551234".
        let digits = str::from_utf8(phrase.without_gaps()).ok().filter(|text| is_digits(text));
        match digits.and_then(|digits| Amount::read(digits, '.')) {
            Some(amount) => hasher.hash_one(ValueSense::Amount(amount)) as u32,
            None => hasher.hash_one(phrase.without_gaps()) as u32,
        }
    }

    /// Whether two values differ in nothing but the way they are written.
    pub fn is_same(&self, other: &Self) -> bool {
        if self.meaning == ValueSense::Text || other.meaning == ValueSense::Text {
            return self.is_same_text(other);
        }
        let is_swapped = self.order.zip(other.order).is_some_and(|(a, b)| a != b);
        // A time without a zone is taken for UTC, which is how a `Date` holds it.
        let has_lost_zone = match (self.zone_ms, other.zone_ms) {
            (Some(ms), None) | (None, Some(ms)) => ms != 0,
            _ => false,
        };
        self.meaning == other.meaning
            && is_same_currency(&self.currency, &other.currency)
            && !is_swapped
            && !has_lost_zone
    }

    fn is_same_text(&self, other: &Self) -> bool {
        let is_found_in = |ours: &Folded, theirs: &Folded| {
            Phrase::new(ours.text.clone()).is_all_of(theirs)
                && !is_other_unit(ours.original, "", theirs.original)
        };
        let (ours, theirs) = (&self.folded, &other.folded);
        (is_found_in(ours, theirs) || is_found_in(theirs, ours))
            && !is_other_whole_unit(ours.original, theirs.original)
            && inch_marks(ours).eq(inch_marks(theirs))
            // ",5 kg" is half a kilogram.
            && ours.text.starts_with(',') == theirs.text.starts_with(',')
    }

    fn read_amount(&mut self, style: Style) -> Option<ValueSense> {
        let text = &self.folded.text;
        // "+5.00" is a sum, and "+4930123" a telephone number.
        let start = usize::from(text.starts_with('+'));
        let numeral = Numerals::only(&self.folded, start).filter(|n| start == 0 || !n.is_bare)?;
        // "5.00 CR", "5.00 DR" and "▲5" may have either sign.
        if numeral.amount.is_negative() && !text.contains(['-', '(']) {
            return None;
        }
        self.currency = numeral.currency.to_owned();
        let digits = text[numeral.range].trim_matches(|c| !is_digit(c));
        // "12E3" is a code sooner than 12000.
        if digits.split_once('e').is_some_and(|(a, b)| is_digits(a) && is_digits(b)) {
            return None;
        }
        let mut power = 0;
        match (Amount::read(digits, '.'), Amount::read(digits, ',')) {
            (Some(_), None) => self.shows = DECIMAL_POINT,
            (None, Some(_)) => self.shows = DECIMAL_COMMA,
            (Some(a), Some(b)) if a != b => {
                self.needs_style = true;
                match style & (DECIMAL_POINT | DECIMAL_COMMA) {
                    0 | DECIMAL_POINT => {}
                    DECIMAL_COMMA => power = if digits.contains('.') { 3 } else { -3 },
                    _ => return None,
                }
            }
            _ => {}
        }
        Some(ValueSense::Amount(numeral.amount.scaled(power)))
    }

    fn read_time(&mut self, style: Style) -> Option<ValueSense> {
        let text = &self.folded.text;
        if is_digits(text) {
            return None;
        }
        let mentions = Calendar::new(text).mentions;
        let mut readings: Vec<_> = mentions.iter().filter(|m| m.range == (0..text.len())).collect();
        let first = *readings.first()?;
        if says_more_than_its_time(text, first, &mentions) {
            return None;
        }
        if let [clock, instant, ..] = readings[..]
            && let (When::Clock(clock), When::Instant(instant)) = (clock.when, instant.when)
        {
            self.zone_ms = Some(clock - instant);
            readings.retain(|reading| matches!(reading.when, When::Instant(_)));
        }
        let when_in = |order| {
            let mut whens = readings.iter().filter(|r| r.order == order).map(|r| as_clock(r.when));
            whens.clone().find(has_short_year).or(whens.next())
        };
        let day_first = when_in(Some(FieldOrder::DayFirst));
        let month_first = when_in(Some(FieldOrder::MonthFirst));
        if let Some((day_first, month_first)) = day_first.zip(month_first) {
            self.needs_style = true;
            return Some(match style & (DAY_FIRST | MONTH_FIRST) {
                DAY_FIRST => {
                    self.order = Some(FieldOrder::DayFirst);
                    ValueSense::Time(day_first)
                }
                MONTH_FIRST => {
                    self.order = Some(FieldOrder::MonthFirst);
                    ValueSense::Time(month_first)
                }
                _ => ValueSense::Unsettled(day_first),
            });
        }
        self.order = first.order;
        self.shows = day_first.map(|_| DAY_FIRST).or(month_first.map(|_| MONTH_FIRST)).unwrap_or(0);
        when_in(first.order).map(ValueSense::Time)
    }
}

/// The style of a field with these strings. Its decimal mark is a point unless they show a comma.
pub fn style_of(texts: &[String]) -> Style {
    let (mut shown, mut open_amounts) = ([0; DECIMAL_COMMA as usize + 1], 0);
    for text in texts {
        let value = PlainValue::new(text, false, 0);
        shown[usize::from(value.shows)] += 1;
        open_amounts +=
            usize::from(value.needs_style && matches!(value.meaning, ValueSense::Amount(_)));
    }
    let count = |way: Style| shown[usize::from(way)];
    let unless_slip = |way, others| if count(way) * SLIP_RATIO > others { way } else { 0 };
    let marks = match unless_slip(DECIMAL_COMMA, count(DECIMAL_POINT) + open_amounts) {
        0 => DECIMAL_POINT,
        comma => comma | unless_slip(DECIMAL_POINT, count(DECIMAL_COMMA)),
    };
    marks | unless_slip(DAY_FIRST, count(MONTH_FIRST)) | unless_slip(MONTH_FIRST, count(DAY_FIRST))
}

fn as_clock(when: When) -> When {
    match when {
        When::Day(day) => When::Clock(day * MS_PER_DAY),
        When::Instant(ms) => When::Clock(ms),
        other => other,
    }
}

fn has_short_year(when: &When) -> bool {
    matches!(when, When::Clock(ms) if SHORT_YEARS.contains(&civil_date(ms / MS_PER_DAY).0))
}

/// Whether a reading leaves out a part of the text: the zone of "10:00:00+02:00", the last digit of
/// "10:00:00.1234", or the word in "25/12/2018 before 10:00".
fn says_more_than_its_time(text: &str, reading: &Mention, mentions: &[Mention]) -> bool {
    let Some(time) = mentions.iter().find(|m| matches!(m.when, When::TimeOfDay(_))) else {
        return false;
    };
    let decimals = text[time.range.clone()].split_once('.').map_or("", |(_, rest)| rest);
    let is_finer = decimals.chars().take_while(|&c| is_digit(c)).skip(3).any(|digit| digit != '0');
    let Some(day) = mentions.iter().find(|m| matches!(m.when, When::Day(_))) else {
        return is_finer || reading.has_zone;
    };
    let link = text.get(day.range.end.min(time.range.end)..day.range.start.max(time.range.start));
    let letters = link.unwrap_or("").chars().filter(|c| c.is_alphabetic());
    is_finer || letters.count() > MAX_LINK_LETTERS
}

/// Whether each quote after a digit is a double one, since 6' is not 6".
fn inch_marks(folded: &Folded) -> impl Iterator<Item = bool> {
    let quotes = folded.text.match_indices('\'').map(|(at, _)| at);
    let is_double = |at| folded.original[folded.origin(at)..].starts_with(['"', '”', '“', '″']);
    quotes.filter(|&at| folded.text[..at].ends_with(is_digit)).map(is_double)
}
