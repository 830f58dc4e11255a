//! Which years a date such as "01 Mar" may be in, going by the dates that its document states.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use super::dates::{ANY_YEAR, Calendar, Mention, When, civil_date, day_number};
use super::fold::{LINE_BREAK, PARAGRAPH_BREAK, is_digit};

/// What stands between the two ends of a period, such as " through ".
const MAX_LINK_BYTES: usize = 12;
/// Two dates further apart, as of a birth and a death, are no period that a document reports on.
const MAX_PERIOD_DAYS: i64 = 3 * 366;
/// A day this near a stated date is in its year, whatever period is stated elsewhere.
const NEAR_DAYS: i64 = 45;
const HALF_A_YEAR: i64 = 183;

/// What a text says of the years of its dates.
#[derive(Default)]
pub struct StatedYears {
    /// The days of its periods, such as "15 Dec 2024 to 14 Jan 2025".
    in_period: HashSet<i64>,
    /// The same days in `ANY_YEAR`.
    in_period_of_any_year: HashSet<i64>,
    /// The days that it names, in order, and those of them that are no end of a period.
    days: Vec<i64>,
    lone_days: Vec<i64>,
    years: HashSet<i64>,
    /// False if all of this may be other numbers, as in "01 Mar 12 High Street".
    is_sure: bool,
}

impl StatedYears {
    pub fn new(text: &str, calendar: &Calendar) -> Self {
        let mut stated = StatedYears::default();
        // "Dec 15 - Jan 14, 2025" states no 15 January of the year 14.
        let ends_in_next_date = |Mention { range, .. }: &Mention| {
            !calendar.in_date[range.start] && calendar.in_date[range.end - 1]
        };
        let mentions = || {
            calendar.mentions.iter().filter(|mention| match mention.when {
                When::Day(_) => !ends_in_next_date(mention),
                when => matches!(when, When::Month(_)),
            })
        };
        let mut dates: Vec<_> = (mentions().chain(&calendar.yearless))
            .filter(|mention| matches!(mention.when, When::Day(_)))
            .collect();
        dates.sort_by_key(|mention| mention.range.start);
        let readings: Vec<_> = dates.chunk_by(|a, b| a.range.start == b.range.start).collect();
        let (mut periods, mut period_ends) = (Vec::new(), HashSet::new());
        for pair in readings.windows(2) {
            for (from, to) in
                pair[0].iter().flat_map(|from| pair[1].iter().map(move |to| (from, to)))
            {
                if let Some(period) = period_between(text, from, to) {
                    periods.push(period);
                    period_ends.extend([from.range.start, to.range.start]);
                }
            }
        }
        stated.add_periods(periods);
        for mention in mentions() {
            let day = match mention.when {
                When::Day(day) => day,
                When::Month(first) => first + 14,
                _ => continue,
            };
            stated.days.push(day);
            stated.lone_days.extend((!period_ends.contains(&mention.range.start)).then_some(day));
            stated.years.insert(civil_date(day).0);
            stated.is_sure |=
                calendar.in_date[mention.range.start] || matches!(mention.when, When::Month(_));
        }
        stated.days.sort_unstable();
        stated.lone_days.sort_unstable();
        let opening = calendar.yearless.first().map_or(0, |mention| mention.range.start);
        for year in bare_years(&text[..opening], &calendar.in_date) {
            stated.years.insert(year);
            stated.is_sure = true;
        }
        stated
    }

    fn add_periods(&mut self, mut periods: Vec<RangeInclusive<i64>>) {
        periods.sort_by_key(|period| *period.start());
        let mut next = 0;
        for period in periods {
            for day in next.max(*period.start())..=*period.end() {
                self.in_period.insert(day);
                self.in_period_of_any_year.insert(in_any_year(day));
            }
            next = next.max(period.end() + 1);
            self.is_sure = true;
        }
    }

    /// Whether this day, written without its year, may mean this day.
    ///
    /// A period settles the year of the days in it. Any other day is in a year that the text names,
    /// or in the one that brings it nearest to a stated date: "20 Dec" under "14 Jan 2025".
    pub fn allows(&self, day: i64) -> bool {
        let has_within = |days: &[i64], distance: i64| {
            let next = days.get(days.partition_point(|&other| other < day - distance));
            next.is_some_and(|&other| other <= day + distance)
        };
        if self.in_period_of_any_year.contains(&in_any_year(day)) {
            return self.in_period.contains(&day) || has_within(&self.lone_days, NEAR_DAYS);
        }
        !self.is_sure
            || self.years.contains(&civil_date(day).0)
            || has_within(&self.days, HALF_A_YEAR)
    }
}

/// The same month and day in `ANY_YEAR`.
pub fn in_any_year(day: i64) -> i64 {
    let (_, month, day) = civil_date(day);
    day_number(ANY_YEAR, month, day)
}

/// The days from one date to the next, if only a short word stands between them. The first may
/// lack its year, as in "December 15 - January 14, 2025".
fn period_between(text: &str, from: &Mention, to: &Mention) -> Option<RangeInclusive<i64>> {
    let (When::Day(mut first), When::Day(last)) = (from.when, to.when) else { return None };
    let link =
        text.get(from.range.end..to.range.start).filter(|link| link.len() <= MAX_LINK_BYTES)?;
    let is_border = |byte: u8| matches!(byte, LINE_BREAK | PARAGRAPH_BREAK | b'|' | b'0'..=b'9');
    let is_linked = !link.trim().is_empty() && !link.bytes().any(is_border);
    let is_one_order = from.order.zip(to.order).is_none_or(|(a, b)| a == b);
    let ((first_year, month, day), (year, ..)) = (civil_date(first), civil_date(last));
    if first_year == ANY_YEAR {
        first = day_number(year - i64::from(first > in_any_year(last)), month, day);
    }
    let is_period = year != ANY_YEAR && (1..=MAX_PERIOD_DAYS).contains(&(last - first));
    (is_linked && is_one_order && is_period).then_some(first..=last)
}

/// The years that stand alone in a text, as in "Statement 2025". "2024/25" names two.
fn bare_years(text: &str, in_date: &[bool]) -> Vec<i64> {
    let mut years = Vec::new();
    let mut end = 0;
    while let Some(offset) = text[end..].find(is_digit) {
        let start = end + offset;
        end = text.len() - text[start..].trim_start_matches(is_digit).len();
        let year = text[start..end].parse().unwrap_or(0);
        if !(1900..2100).contains(&year) || end - start != 4 || in_date[start] {
            continue;
        }
        let next = format!("{:02}", (year + 1) % 100);
        if text[end..].strip_prefix(['/', '-']).is_some_and(|rest| rest.starts_with(&next)) {
            years.extend([year, year + 1]);
        } else if !is_in_longer_number(text, start..end) {
            years.push(year);
        }
    }
    years
}

/// "2000.00", or a card's "4111 2020 3333".
fn is_in_longer_number(text: &str, digits: Range<usize>) -> bool {
    let marks = ['.', ',', ' '];
    text[..digits.start].strip_suffix(marks).is_some_and(|before| before.ends_with(is_digit))
        || text[digits.end..].strip_prefix(marks).is_some_and(|after| after.starts_with(is_digit))
}
