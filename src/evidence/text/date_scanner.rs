//! The ways in which dates and times of day are written.

use std::ops::Range;

use super::amount::is_digits;
use super::fold::{first_word, is_digit, is_spaced_letter, last_word};
use crate::calendar::days_in;

/// English, German, French, Spanish, Italian, Portuguese, Dutch, Malay and Indonesian, as folded.
const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar fe\u{301}vrier febrero febbraio fevereiro februari",
    "march ma\u{308}rz mars marzo marc\u{327}o maart mrt mac maret",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho julai",
    "august aou\u{302}t agosto augustus ogos agustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember de\u{301}cembre diciembre dicembre dezembro disember desember",
];

/// Which comes first in a date such as "01/02/2018".
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FieldOrder {
    DayFirst,
    MonthFirst,
}

/// A date as it is written.
pub struct WrittenDate {
    pub range: Range<usize>,
    pub year: Range<usize>,
    /// The month and the day of each reading.
    pub readings: Vec<(u32, u32, Option<FieldOrder>)>,
    /// Its separator and the length of its year. Dates of one style share their order.
    pub style: (u8, usize),
    /// False where these may as well be numbers in a row: "25 12 2018", "5 set 10".
    pub is_sure: bool,
}

/// A day and a month that no full year follows, as they are written.
pub struct YearlessDate {
    pub range: Range<usize>,
    /// The month and the day of each reading.
    pub readings: Vec<(u32, u32, Option<FieldOrder>)>,
    pub form: YearlessForm,
}

/// How a date without a year is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum YearlessForm {
    /// "01 Mar", "March 1st" or "3月1日".
    Named,
    /// "01 Mar 25", whose last number may be a year or the start of the next cell.
    BeforeTwoDigits,
    /// "01/03", with its separator.
    Numeric(u8),
}

/// A time of day as it is written.
pub struct WrittenTime {
    pub range: Range<usize>,
    pub ms: i64,
    pub zone_ms: Option<i64>,
}

/// A month without a day, as it is written.
pub struct WrittenMonth {
    pub range: Range<usize>,
    pub year: Range<usize>,
    pub month: u32,
}

/// The dates, the times and the months of a folded text, each in order.
pub fn scan(text: &str) -> (Vec<WrittenDate>, Vec<WrittenTime>, Vec<WrittenMonth>) {
    let (mut dates, mut times, mut months) = (Vec::new(), Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let start = Scanner { text, at };
        if is_digit(first) {
            if !start.may_open_date() {
                at = text.len() - text[at..].trim_start_matches(is_digit).len();
                continue;
            }
            if let Some(time) = start.time() {
                at = time.range.end;
                times.push(time);
                continue;
            }
            at = text.len() - text[at..].trim_start_matches(is_digit).len();
            let date = start
                .numeric_date()
                .or_else(|| start.named_date())
                .or_else(|| start.compact_date());
            at = date.as_ref().filter(|date| date.is_sure).map_or(at, |date| date.range.end);
            months.extend(date.is_none().then(|| start.numeric_month()).flatten());
            dates.extend(date);
        } else if is_spaced_letter(first) {
            at += first_word(&text[at..]).len();
            let is_before_digit = text[at..].bytes().take(3).any(|byte| byte.is_ascii_digit());
            let date = is_before_digit.then(|| start.month_first_date()).flatten();
            months.extend(is_before_digit.then(|| start.named_month()).flatten());
            // In "25 Dec 18 20 items", the month is taken.
            let is_free = dates.last().is_none_or(|last: &WrittenDate| last.range.end <= start.at);
            let date = date.filter(|date| is_free || date.is_sure);
            // A time that is joined to the year starts inside a run of digits.
            let end = date.as_ref().map(|date| date.range.end);
            at = end.filter(|&end| text[end..].starts_with(is_digit)).unwrap_or(at);
            dates.extend(date);
        } else {
            at += first.len_utf8();
        }
    }
    (dates, times, months)
}

/// The dates of a folded text that have no year, in order. `is_taken` tells the bytes of other
/// dates and of times.
pub fn scan_yearless(text: &str, is_taken: &dyn Fn(usize) -> bool) -> Vec<YearlessDate> {
    let (mut dates, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let start = Scanner { text, at };
        let date = if is_digit(first) {
            at = text.len() - text[at..].trim_start_matches(is_digit).len();
            let may_open = at - start.at <= 2 && !start.follows_number();
            may_open.then(|| start.yearless_numeric().or_else(|| start.yearless_day_first()))
        } else {
            at += first_word(&text[at..]).len().max(first.len_utf8());
            let is_before_digit = text[at..].bytes().take(3).any(|byte| byte.is_ascii_digit());
            is_before_digit.then(|| start.yearless_month_first())
        };
        if let Some(date) = date.flatten().filter(|date| !date.range.clone().any(is_taken)) {
            at = date.range.end;
            dates.push(date);
        }
    }
    dates
}

/// The years that two or four digits can mean.
pub fn years(digits: &str) -> Vec<i64> {
    let year = digits.parse().unwrap_or(0);
    if digits.len() == 2 { vec![2000 + year, 1900 + year] } else { vec![year] }
}

/// A place in a text. A reader takes a copy, so one that fails has moved nothing.
#[derive(Clone, Copy)]
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// A quick way past the numbers of a table. Among a date's or a time's first twelve bytes is a
    /// letter, a mark other than one point, or four digits in a row.
    fn may_open_date(&self) -> bool {
        let (mut digits, mut points) = (0, 0);
        for byte in self.rest().bytes().take(12) {
            digits = if byte.is_ascii_digit() { digits + 1 } else { 0 };
            points += usize::from(byte == b'.');
            match byte {
                b'0'..=b'9' | b'.' | b',' | b' ' | b'\t' | b'\n' if digits < 4 && points < 2 => {}
                b'|' | b'$' | b';' => return false,
                _ => return true,
            }
        }
        false
    }

    /// Passes the first of these that comes next.
    fn take(&mut self, options: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest();
        let comes_next = |option: &&&str| option.bytes().eq(rest.bytes().take(option.len()));
        let found = options.iter().find(comes_next)?;
        self.at += found.len();
        Some(found)
    }

    /// Passes all the digits that come next, if their count is one of `lengths`.
    fn digits(&mut self, lengths: &[usize]) -> Option<u32> {
        let length = self.rest().bytes().take(9).take_while(u8::is_ascii_digit).count();
        let number = lengths.contains(&length).then(|| self.rest()[..length].parse().ok())??;
        self.at += length;
        Some(number)
    }

    /// Passes a date's last field where a time is joined to it, as in "25/12/20188:13".
    fn digits_before_time(&mut self, length: usize) -> Option<u32> {
        let field = self.rest().get(..length).filter(|field| is_digits(field))?;
        let time = Scanner { at: self.at + length, ..*self };
        let mut hour = time;
        hour.digits(&[1, 2])?;
        hour.take(&[":"]).and(time.time())?;
        self.at = time.at;
        field.parse().ok()
    }

    fn is_before_digit(&self, mark: &str) -> bool {
        self.rest().strip_prefix(mark).is_some_and(|rest| rest.starts_with(is_digit))
    }

    fn year(&mut self, lengths: &[usize]) -> Option<Range<usize>> {
        let start = self.at;
        let year = self
            .digits(lengths)
            .or_else(|| lengths.iter().find_map(|&length| self.digits_before_time(length)))?;
        // In "25 Dec 18:30" and "Dec 25 10.50" there is no year.
        let is_year = match self.at - start {
            2 if self.text[..start].ends_with(['/', '-']) => true,
            2 => !self.is_before_digit(":") && !self.is_before_digit("."),
            // Nor is there one in "25 Dec 1250.00".
            _ if self.at - start == 4
                && self.follows_month_name(start)
                && self.is_before_digit(".") =>
            {
                false
            }
            _ => (1000..3000).contains(&year),
        };
        is_year.then_some(start..self.at)
    }

    fn follows_month_name(&self, at: usize) -> bool {
        let before = self.text[..at].strip_suffix([' ', '\t', '\n']).unwrap_or("");
        let word = last_word(before.trim_end_matches(is_digit).trim_end_matches(' '));
        Scanner { text: word, at: 0 }.month_name().is_some()
    }

    /// Whether the digits here go on from others, as in "2.10" and "12/03".
    fn follows_number(&self) -> bool {
        self.text[..self.at].strip_suffix(['.', ':', '/']).is_some_and(|t| t.ends_with(is_digit))
    }

    /// A month's name, or three or more of its first letters.
    fn month_name(&mut self) -> Option<u32> {
        let word = Some(first_word(self.rest())).filter(|word| word.len() >= 3)?;
        let mut months = (1..)
            .zip(MONTHS)
            .filter(|(_, names)| names.split(' ').any(|name| name.starts_with(word)));
        self.at += word.len();
        months.next().filter(|_| months.next().is_none()).map(|(month, _)| month)
    }

    fn day(&mut self) -> Option<u32> {
        let day = self.digits(&[1, 2])?;
        if matches!(first_word(self.rest()), "st" | "nd" | "rd" | "th" | "er") {
            self.at += 2;
        }
        Some(day)
    }

    /// What stands between a month's name and a number.
    fn pass_filler(&mut self) {
        self.take(&[".,", ".", ",", "-", "/", " -", " /", " ,"]);
        self.take(&[" ", "\n", "\t"]);
        self.take(&["de ", "del ", "day of ", "'"]);
    }

    /// The date that ends here, if any of its readings is in the calendar.
    fn date(
        &self,
        start: usize,
        year: Range<usize>,
        readings: &[(u32, u32, Option<FieldOrder>)],
    ) -> Option<WrittenDate> {
        let number = years(&self.text[year.clone()])[0];
        let exists = |&(month, day, _): &_| (1..=days_in(number, month)).contains(&day);
        let readings: Vec<_> = readings.iter().copied().filter(exists).collect();
        let (style, is_sure) = ((0, year.len()), year.len() == 4);
        (!readings.is_empty()).then_some(WrittenDate {
            range: start..self.at,
            year,
            readings,
            style,
            is_sure,
        })
    }

    /// "2018-12-25", "25/12/18", "12.25.2018", "25 / 12 / 2018" or "2018年12月25日".
    fn numeric_date(mut self) -> Option<WrittenDate> {
        // The last two are Korean's words for year and month, as folded.
        const MARKS: [&str; 7] =
            ["/", "-", ".", "年", "月", "\u{1102}\u{1167}\u{11ab}", "\u{110b}\u{116f}\u{11af}"];
        let start = self.at;
        let separator = |scanner: &mut Self| {
            let space = scanner.take(&[" "]);
            let mark = scanner.take(&MARKS).or(space)?;
            scanner.take(&[" "]);
            Some(mark)
        };
        let leading_year = { self }.year(&[4]);
        let first = self.digits(&[1, 2, 4])?;
        let mark = separator(&mut self)?;
        let second = self.digits(&[1, 2])?;
        separator(&mut self)
            .filter(|&other| other == mark || !other.is_ascii() && !mark.is_ascii())?;
        let date = if let Some(year) = leading_year {
            // "2018-12-112:13" may be on the 1st or on the 11th.
            let has_two_fields = { self }.digits(&[4]).is_some();
            let day =
                if has_two_fields { self.digits_before_time(2) } else { self.digits(&[1, 2]) }?;
            self.take(&["日", "号", "\u{110b}\u{1175}\u{11af}"]);
            self.date(start, year, &[(second, day, None)])?
        } else {
            let year = self.year(if mark == " " { &[4] } else { &[2, 4] })?;
            let day_first = (second, first, Some(FieldOrder::DayFirst));
            self.date(start, year, &[day_first, (first, second, Some(FieldOrder::MonthFirst))])?
        };
        // "1.10.12.15" is one longer code.
        let follows_digit =
            self.text[..start].strip_suffix(mark).is_some_and(|t| t.ends_with(is_digit));
        if mark != " " && date.year.len() == 2 && (follows_digit || self.is_before_digit(mark)) {
            return None;
        }
        let is_sure = mark != " " && (date.is_sure || !self.text[date.range.clone()].contains(' '));
        Some(WrittenDate { style: (mark.as_bytes()[0], date.year.len()), is_sure, ..date })
    }

    /// "25 Dec 18", "25th of December, 2018" or "2018-Dec-25".
    fn named_date(mut self) -> Option<WrittenDate> {
        let start = self.at;
        let leading_year = { self }.year(&[4]);
        let leading_day =
            if leading_year.is_some() { self.digits(&[4]).and(None) } else { Some(self.day()?) };
        self.pass_filler();
        self.take(&["of "]);
        let month = self.month_name()?;
        self.pass_filler();
        let day = leading_day.or_else(|| self.day())?;
        let year = leading_year.or_else(|| self.year(&[2, 4]))?;
        let date = self.date(start, year, &[(month, day, None)])?;
        // "In 2018, May 5 was…" may be no date, and "2018 Dec 25, 2019" holds another.
        Some(WrittenDate { is_sure: date.is_sure && leading_day.is_some(), ..date })
    }

    /// "December 25th, 2018".
    fn month_first_date(mut self) -> Option<WrittenDate> {
        let start = self.at;
        let month = self.month_name()?;
        self.pass_filler();
        let day = self.day()?;
        self.pass_filler();
        let year = self.year(&[2, 4])?;
        self.date(start, year, &[(month, day, None)])
    }

    /// "01 Mar" or "1st of March".
    fn yearless_day_first(mut self) -> Option<YearlessDate> {
        let start = self.at;
        let day = self.day()?;
        self.take(&[". ", ".", "-", "/", " "]);
        self.take(&["de ", "of "]);
        let month = self.month_name()?;
        self.yearless_named(start, month, day)
    }

    /// "Mar 01" or "March 1st".
    fn yearless_month_first(mut self) -> Option<YearlessDate> {
        let start = self.at;
        let month = self.month_name()?;
        self.take(&[". ", ".", "-", "/", " ", "\t"]);
        let day =
            self.day().filter(|_| !self.is_before_digit(".") && !self.is_before_digit(":"))?;
        self.yearless_named(start, month, day)
    }

    /// The date that ends here, unless a year surely follows it.
    fn yearless_named(self, start: usize, month: u32, day: u32) -> Option<YearlessDate> {
        let mut ahead = self;
        ahead.pass_filler();
        let gap = &self.text[self.at..ahead.at];
        let year = ahead.year(&[2, 4]).filter(|_| !gap.contains(['\t', '\n']));
        // "01 Mar 12,50" has an amount, and "01 Mar 25,80.00" a year.
        let mut cents = ahead;
        let has_cents = cents.take(&[","]).and_then(|_| cents.digits(&[2])).is_some()
            && !cents.rest().starts_with(['.', ',']);
        ahead.take(&[" "]);
        let form = match year.filter(|year| !(has_cents && year.len() == 2)) {
            None => YearlessForm::Named,
            // In "01 Mar 02 Mar" and "01 Mar - 31 Mar" a second date follows.
            Some(year) if year.len() == 2 && gap.ends_with(' ') && ahead.month_name().is_some() => {
                YearlessForm::Named
            }
            Some(year) if year.len() == 2 && gap.ends_with([' ', ',']) && !gap.contains('/') => {
                YearlessForm::BeforeTwoDigits
            }
            Some(_) => return None,
        };
        Some(YearlessDate { range: start..self.at, readings: vec![(month, day, None)], form })
    }

    /// "01/03", "1.3." or "3月1日". "3/1" and "03-01" are dates only where they open a line, since
    /// they are fractions and ranges too.
    fn yearless_numeric(mut self) -> Option<YearlessDate> {
        let (start, before) = (self.at, &self.text[..self.at]);
        let first = self.digits(&[1, 2])?;
        let mark = self.take(&["/", "-", ".", "月"])?;
        let second = self.digits(&[1, 2])?;
        if mark == "月" {
            // A year of an era, as in "令和7年3月1日", is not read, but it is there.
            self.take(&["日", "号"]).filter(|_| !before.ends_with('年'))?;
            let (readings, form) = (vec![(first, second, None)], YearlessForm::Named);
            return Some(YearlessDate { range: start..self.at, readings, form });
        }
        let is_padded = self.at - start == "01/03".len();
        let lead = before.trim_end_matches([' ', '\t', '|', '\'']);
        let opens_line = lead.is_empty() || lead.ends_with(['\n', '\r']);
        let is_in_code = before.ends_with(|c| is_spaced_letter(c) || matches!(c, '-' | '/'))
            || self.rest().starts_with(is_spaced_letter)
            || ["/", "-", ".", ":"].iter().any(|mark| self.is_before_digit(mark));
        let is_date = match mark {
            "/" => is_padded || opens_line,
            "-" => is_padded && opens_line,
            // "It costs 12.05." ends a sentence.
            _ => self.take(&["."]).is_some() && (opens_line || self.text[start..].starts_with('0')),
        };
        let readings = vec![
            (second, first, Some(FieldOrder::DayFirst)),
            (first, second, Some(FieldOrder::MonthFirst)),
        ];
        let form = YearlessForm::Numeric(mark.as_bytes()[0]);
        (is_date && !is_in_code).then_some(YearlessDate { range: start..self.at, readings, form })
    }

    /// "December 2018".
    fn named_month(mut self) -> Option<WrittenMonth> {
        let start = self.at;
        let month = self.month_name()?;
        self.pass_filler();
        let year = self.year(&[4])?;
        Some(WrittenMonth { range: start..self.at, year, month })
    }

    /// "2018-12" or "12/2018".
    fn numeric_month(mut self) -> Option<WrittenMonth> {
        let start = self.at;
        let (year, month) = if let Some(year) = { self }.year(&[4]) {
            self.at = year.end;
            self.take(&["-"])?;
            (year, self.digits(&[2])?)
        } else {
            let month = self.digits(&[1, 2])?;
            self.take(&["/"])?;
            (self.year(&[4])?, month)
        };
        let is_in_code =
            self.text[..start].ends_with('/') || self.is_before_digit("-") && year.start == start;
        (!is_in_code).then_some(WrittenMonth { range: start..self.at, year, month })
    }

    /// "20181225" or "25122018", which may as well be a number.
    fn compact_date(mut self) -> Option<WrittenDate> {
        let start = self.at;
        let number = self.digits(&[8])?;
        let is_recent = |year| (1900..2100).contains(&year);
        let (head, tail) = (number / 10_000, number % 10_000);
        let year_first = self.date(start, start..start + 4, &[(tail / 100, tail % 100, None)]);
        let date = year_first.filter(|_| is_recent(head)).or_else(|| {
            let day_first = (head % 100, head / 100, Some(FieldOrder::DayFirst));
            let month_first = (head / 100, head % 100, Some(FieldOrder::MonthFirst));
            self.date(start, start + 4..self.at, &[day_first, month_first])
                .filter(|_| is_recent(tail))
        })?;
        Some(WrittenDate { is_sure: false, ..date })
    }

    /// "14:30", "2:30:05 p.m.", "2pm" or "14:30:05.250+02:00".
    fn time(mut self) -> Option<WrittenTime> {
        let start = self.at;
        let mut hour = self.digits(&[1, 2])?;
        let sixtieths = |scanner: &mut Self| {
            let mut ahead = *scanner;
            ahead.take(&[":"])?;
            let count = ahead.digits(&[2]).filter(|&count| count < 60)?;
            *scanner = ahead;
            Some(count)
        };
        let (minute, second) = (sixtieths(&mut self), sixtieths(&mut self));
        let mut ms = 0;
        if self.is_before_digit(".") {
            second?;
            self.at += 1;
            let decimals = self.rest();
            self.digits(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
            let digits = decimals.bytes().take_while(u8::is_ascii_digit).chain([b'0'; 3]);
            ms = digits.take(3).fold(0, |ms, digit| ms * 10 + u32::from(digit - b'0'));
        }
        let mut ahead = self;
        ahead.take(&[" "]);
        let half = ahead
            .take(&["am", "pm", "a.m.", "p.m."])
            .filter(|_| first_word(ahead.rest()).is_empty());
        let follows_digit =
            self.text[..start].strip_suffix(['.', ':']).is_some_and(|t| t.ends_with(is_digit));
        if follows_digit || hour > 23 || minute.is_none() && (half.is_none() || hour > 12) {
            return None;
        }
        if let Some(half) = half {
            self = ahead;
            if hour <= 12 {
                hour = hour % 12 + if half.starts_with('p') { 12 } else { 0 };
            }
        }
        // After a bare "9:00", "-17:00" is the end of a range.
        let may_have_zone = second.is_some() || self.text[..start].ends_with('t');
        let zone = may_have_zone.then(|| self.zone()).flatten();
        let seconds = (hour * 60 + minute.unwrap_or(0)) * 60 + second.unwrap_or(0);
        let range = start..zone.map_or(self.at, |(_, end)| end);
        Some(WrittenTime {
            range,
            ms: i64::from(seconds * 1000 + ms),
            zone_ms: zone.map(|(ms, _)| ms),
        })
    }

    /// A zone's lead on UTC, and where it ends.
    fn zone(mut self) -> Option<(i64, usize)> {
        let sign = self.take(&["z", " utc", "+", "-"])?;
        if !matches!(sign, "+" | "-") {
            return first_word(self.rest()).is_empty().then_some((0, self.at));
        }
        let hours = self.digits(&[2])?;
        self.take(&[":"])?;
        let ms = i64::from(hours * 60 + self.digits(&[2])?) * 60_000;
        (!self.is_before_digit(":")).then_some((if sign == "-" { -ms } else { ms }, self.at))
    }
}
