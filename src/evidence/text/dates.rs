//! Reads every date and time of day that a folded text writes.

use std::collections::HashSet;
use std::ops::Range;

use super::date_scanner::{FieldOrder, WrittenMonth, WrittenTime, scan, years};
use super::fold::is_digit;
use crate::calendar::days_in;

pub const MS_PER_DAY: i64 = 86_400_000;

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
                        calendar.add(day_number(year, month, day), &date.range, order, time);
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
        for WrittenTime { range, ms, zone_ms } in times {
            calendar.in_date[range.clone()].fill(true);
            let (when, has_zone) = (When::TimeOfDay(ms), zone_ms.is_some());
            calendar.mentions.push(Mention { when, range, order: None, has_zone });
        }
        calendar
    }

    fn add(
        &mut self,
        day: i64,
        date: &Range<usize>,
        order: Option<FieldOrder>,
        time: Option<&WrittenTime>,
    ) {
        let mut push =
            |when, range, has_zone| self.mentions.push(Mention { when, range, order, has_zone });
        push(When::Day(day), date.clone(), false);
        let Some(time) = time else { return };
        let both = date.start.min(time.range.start)..date.end.max(time.range.end);
        let clock = day * MS_PER_DAY + time.ms;
        push(When::Clock(clock), both.clone(), time.zone_ms.is_some());
        if let Some(zone_ms) = time.zone_ms {
            push(When::Instant(clock - zone_ms), both, true);
        }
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
