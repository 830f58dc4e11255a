//! Reads every date and time of day that a folded text writes.

use std::collections::HashSet;
use std::ops::Range;

use super::date_scanner::{
    FieldOrder, WrittenDate, WrittenMonth, WrittenTime, YearlessForm, scan, scan_yearless, years,
};
use super::fold::is_digit;
use crate::calendar::days_in;

pub const MS_PER_DAY: i64 = 86_400_000;

/// The year of a date that is written without one. It is a leap year, and no text can name it.
pub const ANY_YEAR: i64 = 4;

/// A time that a text names. Days and milliseconds count from a fixed day.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum When {
    /// A month, by its first day.
    Month(i64),
    Day(i64),
    TimeOfDay(i64),
    /// A day and a time as they are written, whatever the zone.
    Clock(i64),
    /// A day and a time in UTC, where a zone is written.
    Instant(i64),
}

/// One reading of a date or a time in a text.
pub struct Mention {
    pub when: When,
    pub range: Range<usize>,
    /// The order that this reading takes, if the day and the month are different numbers.
    pub order: Option<FieldOrder>,
    pub has_zone: bool,
}

/// The dates and times of one text.
#[derive(Default)]
pub struct Calendar {
    pub mentions: Vec<Mention>,
    /// The dates that have no year, in order, as if they were in `ANY_YEAR`.
    pub yearless: Vec<Mention>,
    /// Marks the bytes whose digits are surely no numbers of their own.
    pub in_date: Vec<bool>,
    /// The four-digit years among those, which are.
    pub years: Vec<Range<usize>>,
}

impl Calendar {
    pub fn new(text: &str) -> Self {
        let (dates, times, months) = scan(text);
        let mut calendar = Calendar { in_date: vec![false; text.len()], ..Calendar::default() };
        let shown: HashSet<_> = (dates.iter().filter(|date| date.readings.len() == 1))
            .filter_map(|date| Some((date.style, date.readings[0].2?)))
            .collect();
        for date in &dates {
            let shows = |order| shown.contains(&(date.style, order));
            let is_open = !shows(FieldOrder::DayFirst) && !shows(FieldOrder::MonthFirst);
            let time = time_beside(text, &date.range, &times);
            for &(month, day, order) in &date.readings {
                let order = order.filter(|_| month != day);
                if is_open || order.is_none_or(shows) {
                    for year in years(&text[date.year.clone()]) {
                        let day = day_number(year, month, day);
                        add_day(&mut calendar.mentions, day, &date.range, order, time);
                    }
                }
            }
            if date.is_sure {
                calendar.in_date[date.range.clone()].fill(true);
                calendar.years.extend(Some(date.year.clone()).filter(|year| year.len() == 4));
            }
        }
        for WrittenMonth { range, year, month } in months {
            if (1..=12).contains(&month) {
                let when = When::Month(day_number(years(&text[year])[0], month, 1));
                calendar.mentions.push(Mention { when, range, order: None, has_zone: false });
            }
        }
        times.iter().for_each(|time| calendar.in_date[time.range.clone()].fill(true));
        calendar.add_yearless(text, &dates, &times);
        for WrittenTime { range, ms, zone_ms } in times {
            let (when, has_zone) = (When::TimeOfDay(ms), zone_ms.is_some());
            calendar.mentions.push(Mention { when, range, order: None, has_zone });
        }
        calendar
    }

    fn add_yearless(&mut self, text: &str, full: &[WrittenDate], times: &[WrittenTime]) {
        // "2018 Dec 25" has its year, though it may be no date.
        let leading: HashSet<_> = (full.iter())
            .filter(|date| date.year.len() == 4 && !text[date.range.clone()].contains(['\n', '\t']))
            .map(|date| date.range.end - 1)
            .collect();
        let mut dates = scan_yearless(text, &|at| self.in_date[at] || leading.contains(&at));
        let count = |form| dates.iter().filter(|date| date.form == form).count();
        let has_short_years = count(YearlessForm::BeforeTwoDigits) > count(YearlessForm::Named);
        dates.retain_mut(|date| {
            date.readings.retain(|&(month, day, _)| (1..=days_in(ANY_YEAR, month)).contains(&day));
            !(has_short_years && date.form == YearlessForm::BeforeTwoDigits)
        });
        if !has_short_years {
            // "01 Mar 24 Mar" is two dates, and has no year 24.
            let opens_date = |at| dates.binary_search_by_key(&at, |date| date.range.start).is_ok();
            self.mentions.retain(|mention| !opens_date(mention.range.end - 2));
        }
        let shown: HashSet<_> = (dates.iter().filter(|date| date.readings.len() == 1))
            .filter_map(|date| Some((date.form, date.readings[0].2?)))
            .collect();
        let shown_with_year: HashSet<_> = (full.iter().filter(|date| date.readings.len() == 1))
            .filter_map(|date| Some((YearlessForm::Numeric(date.style.0), date.readings[0].2?)))
            .collect();
        for date in &dates {
            let orders = [FieldOrder::DayFirst, FieldOrder::MonthFirst];
            let guide = [&shown, &shown_with_year]
                .into_iter()
                .find(|shown| orders.iter().any(|&order| shown.contains(&(date.form, order))));
            // A time that stands first would take the mentions out of order.
            let time = time_beside(text, &date.range, times)
                .filter(|time| time.range.start > date.range.start);
            for &(month, day, order) in &date.readings {
                let order = order.filter(|_| month != day);
                if guide.zip(order).is_none_or(|(shown, order)| shown.contains(&(date.form, order)))
                {
                    let day = day_number(ANY_YEAR, month, day);
                    add_day(&mut self.yearless, day, &date.range, order, time);
                }
            }
        }
    }

    /// Where its dates stand, with or without a year, in order and without overlaps.
    pub fn date_ranges(&self) -> Vec<Range<usize>> {
        // "01 Mar 80" is a date without a year, and an amount, if the text writes its dates so.
        let mut dates: Vec<_> = (self.yearless.iter().chain(&self.mentions))
            .filter(|mention| matches!(mention.when, When::Day(_)))
            .map(|mention| mention.range.clone())
            .collect();
        dates.sort_by_key(|range| range.start);
        dates.dedup_by(|later, earlier| later.start < earlier.end);
        dates
    }
}

/// Adds a day, and the day with the time that stands beside it.
fn add_day(
    mentions: &mut Vec<Mention>,
    day: i64,
    date: &Range<usize>,
    order: Option<FieldOrder>,
    time: Option<&WrittenTime>,
) {
    let mut push = |when, range, has_zone| mentions.push(Mention { when, range, order, has_zone });
    push(When::Day(day), date.clone(), false);
    let Some(time) = time else { return };
    let both = date.start.min(time.range.start)..date.end.max(time.range.end);
    let clock = day * MS_PER_DAY + time.ms;
    push(When::Clock(clock), both.clone(), time.zone_ms.is_some());
    if let Some(zone_ms) = time.zone_ms {
        push(When::Instant(clock - zone_ms), both, true);
    }
}

/// The time that follows or precedes a date, with at most a short word between: "at", "Time:".
fn time_beside<'t>(
    text: &str,
    date: &Range<usize>,
    times: &'t [WrittenTime],
) -> Option<&'t WrittenTime> {
    let is_link = |gap: Range<usize>| {
        gap.len() <= 10 && text.get(gap).is_some_and(|gap| !gap.contains(is_digit))
    };
    let (earlier, later) =
        times.split_at(times.partition_point(|time| time.range.start < date.end));
    let before = earlier.last().filter(|time| {
        is_link(time.range.end..date.start)
            && !text[time.range.end..date.start].contains(['\n', '\r'])
    });
    let after = later.first().filter(|time| is_link(date.end..time.range.start));
    let is_on_next_line =
        |time: &WrittenTime| text[date.end..time.range.start].contains(['\n', '\r']);
    if after.is_some_and(is_on_next_line) { before.or(after) } else { after.or(before) }
}

/// A count of days that is 1 on the first day of year 1.
pub fn day_number(year: i64, month: u32, day: u32) -> i64 {
    let past = year - 1;
    let in_year = (1..month).map(|month| days_in(year, month)).sum::<u32>() + day;
    past * 365 + past / 4 - past / 100 + past / 400 + i64::from(in_year)
}

/// The year, the month and the day of a `day_number`.
pub fn civil_date(number: i64) -> (i64, u32, u32) {
    const DAYS_IN_400_YEARS: i64 = 146_097;
    let mut year = number * 400 / DAYS_IN_400_YEARS + 2;
    while day_number(year, 1, 1) > number {
        year -= 1;
    }
    let (mut month, mut day) = (1, (number - day_number(year, 1, 1)) as u32 + 1);
    while day > days_in(year, month) {
        (month, day) = (month + 1, day - days_in(year, month));
    }
    (year, month, day)
}
