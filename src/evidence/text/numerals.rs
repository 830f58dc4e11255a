//! Reads every number that a folded text writes, with its sign, currency and scale.

use std::ops::Range;

use super::amount::{Amount, is_digits};
use super::fold::{Folded, first_word, is_digit, is_spaced_letter, last_word};
use super::prefixes::ends_with_prefix;
use super::scales::{compound_at, scale_at};

/// In the order of their bytes.
pub const CURRENCY_WORDS: &[&str] = &[
    "aed", "ars", "aud", "brl", "cad", "chf", "clp", "cny", "cop", "czk", "dkk", "egp", "eur",
    "gbp", "hkd", "huf", "idr", "ils", "inr", "jpy", "kes", "kr", "krw", "mxn", "myr", "ngn",
    "nok", "nzd", "php", "pkr", "pln", "rm", "rmb", "ron", "rp", "rs", "rub", "sar", "sek", "sgd",
    "thb", "twd", "uah", "usd", "vnd", "zar", "zł",
];

/// The currency words that are written with a full stop, as in "Rs.40".
const ABBREVIATIONS: &[&str] = &["kr", "rp", "rs"];

/// No number that fits an `Amount` has more groups of three digits.
const MAX_GROUPS: usize = 6;

/// One reading of a number in a text.
#[derive(Clone)]
pub struct Numeral<'a> {
    pub amount: Amount,
    /// The digits, with the sign or scale that the amount depends on.
    pub range: Range<usize>,
    /// The same with the currency.
    pub outer: Range<usize>,
    /// The currency's sign or code, or nothing.
    pub currency: &'a str,
    /// Digits alone, as a count or a house number is written.
    pub is_bare: bool,
    /// A less likely reading, or digits that are part of a code such as "TR-1000".
    pub is_weak: bool,
    /// Whether the number goes on before these digits, and after them: 500 in "1 500,00", and 5 in
    /// "5 million".
    pub goes_on: GoesOn,
}

/// The sides on which some digits are joined to the rest of their number.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GoesOn {
    pub before: bool,
    pub after: bool,
}

/// Whether a word is a currency's code.
pub fn is_currency(word: &str) -> bool {
    CURRENCY_WORDS.binary_search(&word).is_ok()
}

/// "$" may be "US$", and a sum without a currency may be in any.
pub fn is_same_currency(ours: &str, theirs: &str) -> bool {
    ours.ends_with(theirs) || theirs.ends_with(ours)
}

fn is_currency_sign(character: char) -> bool {
    matches!(character, '$' | '¢'..='¥' | '฿' | '₠'..='₿' | '円' | '元')
}

/// The numbers of one text.
pub struct Numerals<'a> {
    folded: &'a Folded<'a>,
    text: &'a str,
    /// Marks the bytes that belong to a date or a time. It may be shorter than the text.
    in_date: &'a [bool],
    /// Whether "1.250" may be 1250, and "1,250" may be 1.25, going by the text's other numbers.
    point_may_group: bool,
    comma_may_be_decimal: bool,
    /// False in a text with "1.500,00" or "1500,00", where "1 500,00" may be a count and a price.
    spaces_group: bool,
}

impl<'a> Numerals<'a> {
    pub fn new(folded: &'a Folded<'a>, in_date: &'a [bool]) -> Self {
        let text = &folded.text[..];
        let mut numerals = Numerals {
            folded,
            text,
            in_date,
            point_may_group: true,
            comma_may_be_decimal: false,
            spaces_group: true,
        };
        let mut has_unspaced_thousands = false;
        let (mut points, mut commas) = (0, 0);
        for run in numerals
            .runs()
            .filter(|run| !is_digits(&text[run.clone()]) && !numerals.is_among_fields(run))
        {
            match (Amount::read(&text[run.clone()], '.'), Amount::read(&text[run.clone()], ',')) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => {
                    commas += 1;
                    has_unspaced_thousands |= text[run].find(',') > Some(3);
                }
                _ => {}
            }
        }
        // A section "1.2" or a time "12.30" does not yet make the point a decimal point.
        numerals.point_may_group = points < 3 || commas * 10 > points;
        numerals.comma_may_be_decimal = commas * 10 > points;
        numerals.spaces_group = !has_unspaced_thousands;
        numerals
    }

    /// The likeliest reading of a text that is one number from `start` on. "007" is a code.
    pub fn only(folded: &'a Folded<'a>, start: usize) -> Option<Numeral<'a>> {
        let (text, mut first) = (&folded.text, None);
        Numerals::new(folded, &[]).read(&mut |numeral| {
            if first.is_none() && numeral.outer == (start..text.len()) {
                first = Some(numeral);
            }
        });
        let is_code = text.starts_with('0') && text[1..].starts_with(is_digit);
        first.filter(|_| !is_code)
    }

    /// Gives each reading, the likeliest first. Returns a mark for each byte that is a comma inside
    /// a number.
    pub fn read(&self, found: &mut dyn FnMut(Numeral<'a>)) -> Vec<bool> {
        let mut inner_commas = vec![false; self.text.len()];
        let (mut compound_end, mut spaced) = (0, 0..0);
        for run in self.runs() {
            if run.start < compound_end {
                continue;
            }
            if let Some((amount, length)) = compound_at(&self.text[run.start..]) {
                compound_end = run.start + length;
                self.read_around(amount, run.start..compound_end, found);
                inner_commas[run.start..compound_end].fill(true);
                continue;
            }
            if let Some(end) = self.read_spaced(&run, found) {
                spaced = run.start..end;
            }
            let is_piece = spaced.contains(&run.start);
            let mut found_whole_or_piece = |mut numeral: Numeral<'a>| {
                numeral.goes_on.before |= is_piece && spaced.start < run.start;
                numeral.goes_on.after |= is_piece && run.end < spaced.end;
                found(numeral);
            };
            let is_one_number = self.read_run(run.clone(), &mut found_whole_or_piece)
                && !self.is_among_fields(&run);
            if is_one_number {
                inner_commas[run].fill(true);
            } else if self.text[run.clone()].contains(',') {
                let mut start = run.start;
                for field in self.text[run].split(',') {
                    self.read_run(start..start + field.len(), found);
                    start += field.len() + 1;
                }
            }
        }
        inner_commas
    }

    fn is_digit_at(&self, at: usize) -> bool {
        self.text.as_bytes().get(at).is_some_and(u8::is_ascii_digit)
            && self.in_date.get(at) != Some(&true)
    }

    /// The end of the digits at `at`, and of the separators between them.
    fn run_end(&self, mut at: usize) -> usize {
        let is_separator = |at| matches!(self.text.as_bytes().get(at), Some(b'.' | b',' | b'\''));
        while self.is_digit_at(at) || is_separator(at) && self.is_digit_at(at + 1) {
            at += 1;
        }
        at
    }

    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = (end..self.text.len()).find(|&at| self.is_digit_at(at))?;
            end = self.run_end(start);
            // ".50" and a till's "RM.50" have decimals, but "Rs.50" and "Total....50" have none.
            let has_point = self.text[..start].strip_suffix('.').is_some_and(|before| {
                !before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | ')'))
                    || end - start == 2 && last_word(before) == "rm"
            });
            Some(start - usize::from(has_point && is_digits(&self.text[start..end]))..end)
        })
    }

    /// Whether commas part fields here, as in "Bolt,12,345,steel".
    fn is_among_fields(&self, run: &Range<usize>) -> bool {
        let next = self.text[run.end..].strip_prefix(',').and_then(|rest| rest.chars().next());
        self.text[..run.start].ends_with(',') || next.is_some_and(|c| !c.is_whitespace())
    }

    /// "USD.40" may be 40 or 0.40. It is read as neither, since one is wrong a hundredfold.
    fn may_be_cents(&self, run: &Range<usize>) -> bool {
        let word = self.text[..run.start].strip_suffix('.').map_or("", last_word);
        run.len() == 2 && is_currency(word) && !ABBREVIATIONS.contains(&word)
    }

    /// Returns whether the run is a number.
    fn read_run(&self, run: Range<usize>, found: &mut dyn FnMut(Numeral<'a>)) -> bool {
        if self.may_be_cents(&run) {
            return false;
        }
        let digits = &self.text[run.clone()];
        let with_point = Amount::read(digits, '.');
        if let Some(amount) = with_point.filter(|_| is_digits(digits)) {
            self.read_around(amount, run, found);
            return true;
        }
        let is_open =
            if digits.contains('.') { self.point_may_group } else { self.comma_may_be_decimal };
        let with_comma = Amount::read(digits, ',')
            .filter(|&amount| with_point.is_none_or(|other| is_open && other != amount));
        for amount in with_point.into_iter().chain(with_comma) {
            self.read_around(amount, run.clone(), found);
        }
        with_point.or(with_comma).is_some()
    }

    /// "1 250,00", and "9. 00" as a scanner leaves it. Returns the number's end if it is surely
    /// one number. "2 500.00" may be two.
    fn read_spaced(&self, run: &Range<usize>, found: &mut dyn FnMut(Numeral<'a>)) -> Option<usize> {
        let rest = &self.text[run.end..];
        let digits_at = |at: usize| (at..).take(4).take_while(|&at| self.is_digit_at(at)).count();
        let mut end = run.end;
        if (rest.starts_with(". ") || rest.starts_with(" .")) && digits_at(end + 2) == 2 {
            end += 4;
            let joined = self.text[run.start..end].replace(' ', "");
            if let Some(amount) = Amount::read(&joined, '.').filter(|_| self.run_end(end) == end) {
                self.read_around(amount, run.start..end, found);
            }
            return None;
        }
        let before = self.text[..run.start].strip_suffix(' ').unwrap_or("");
        let digits_before = before.bytes().rev().take(4).take_while(u8::is_ascii_digit).count();
        let is_inner_group = run.len() == 3
            && (1..=3).contains(&digits_before)
            && !before[..before.len() - digits_before].ends_with(['.', ',', ':', '/']);
        if run.len() > 3 || is_inner_group {
            return None;
        }
        for _ in 0..MAX_GROUPS {
            if self.text[end..].starts_with(' ') && digits_at(end + 1) == 3 {
                end = self.run_end(end + 1);
            }
        }
        let digits = &self.text[run.start..end];
        let amount = Amount::read(digits, '.').or_else(|| Amount::read(digits, ','));
        self.read_around(amount.filter(|_| end > run.end)?, run.start..end, found);
        let is_sure =
            self.spaces_group && digits.contains(',') || self.folded.is_binding_space(run.end);
        // In "A4 300,00" the 4 is a name's.
        let word = last_word(&self.text[..run.start]);
        (is_sure && (word.is_empty() || is_currency(word))).then_some(end)
    }

    /// Gives the readings that the text around some digits allows.
    fn read_around(&self, amount: Amount, run: Range<usize>, found: &mut dyn FnMut(Numeral<'a>)) {
        let (before, after) = (&self.text[..run.start], &self.text[run.end..]);
        let digits = &self.text[run.clone()];
        let exponent = exponent_at(after);
        if exponent.is_none() && is_part_of_word(before, digits, after) {
            return;
        }
        let (power, length) = exponent.unwrap_or((0, 0));
        let range = run.start..run.end + length;
        let (currency, outer) = self.currency_around(&range);
        let is_joint = |c| matches!(c, '-' | '/');
        let mut numeral = Numeral {
            goes_on: GoesOn::default(),
            amount: amount.scaled(power),
            is_bare: currency.is_empty() && exponent.is_none() && is_digits(digits),
            is_weak: is_digits(digits)
                && (digits.len() > 1 && digits.starts_with('0')
                    || before
                        .strip_suffix(is_joint)
                        .is_some_and(|t| t.ends_with(char::is_alphanumeric))
                    || after.strip_prefix(is_joint).is_some_and(|t| t.starts_with(is_digit))),
            range,
            outer,
            currency,
        };
        if let Some(scale) = scale_at(after, !currency.is_empty()) {
            let range = run.start..run.end + scale.length;
            let (currency, outer) = self.currency_around(&range);
            let amount = amount.scaled(scale.power);
            let scaled = Numeral { amount, range, outer, currency, is_bare: false, ..numeral };
            self.read_sign(scaled, found);
            numeral.goes_on.after = scale.is_sure;
        }
        self.read_sign(numeral, found);
    }

    /// The currency before or after a number, and the range of both. "RM -5" has its sign between.
    fn currency_around(&self, range: &Range<usize>) -> (&'a str, Range<usize>) {
        let before = &self.text[..range.start];
        let before =
            before.strip_suffix(['-', '(']).unwrap_or(before).trim_end_matches([' ', '\t']);
        let after = self.text[range.end..].trim_start_matches(' ');
        let sign_before = before.strip_suffix(is_currency_sign).map(|rest| {
            // "US$" and "R$", but not "Fee$".
            let country = Some(last_word(rest).len()).filter(|&length| length <= 2);
            &before[rest.len() - country.unwrap_or(0)..]
        });
        let sign_after =
            after.strip_prefix(is_currency_sign).map(|rest| &after[..after.len() - rest.len()]);
        let word = |word: &'a str| Some(word).filter(|word| is_currency(word));
        if let Some(currency) = sign_before.or(word(last_word(before))) {
            return (currency, before.len() - currency.len()..range.end);
        }
        match sign_after.or(word(first_word(after))) {
            // In "2 $5.00" the sign is the next number's.
            Some(currency) if !after[currency.len()..].starts_with(is_digit) => {
                (currency, range.start..self.text.len() - after.len() + currency.len())
            }
            _ => ("", range.clone()),
        }
    }

    fn read_sign(&self, numeral: Numeral<'a>, found: &mut dyn FnMut(Numeral<'a>)) {
        let negative = |range: Range<usize>| Numeral {
            amount: numeral.amount.negated(),
            outer: numeral.outer.start.min(range.start)..numeral.outer.end.max(range.end),
            range,
            ..numeral
        };
        let end = numeral.range.end;
        for Range { start, end: close } in [numeral.range.clone(), numeral.outer.clone()] {
            let before = &self.text[..start];
            if let Some(lead) = before.strip_suffix('-') {
                // "10-20", "TR-1000", "5%-8%" and "-----5" hold no minus sign. "10 -20" may.
                let is_dash = lead.ends_with(|c| is_digit(c) || matches!(c, '-' | '%' | ')'))
                    || lead.ends_with(is_spaced_letter) && !is_currency(last_word(lead));
                if !is_dash {
                    found(negative(start - 1..end));
                    if lead.strip_suffix(' ').is_some_and(|lead| lead.ends_with(is_digit)) {
                        found(Numeral { is_weak: true, ..numeral });
                    }
                    return;
                }
            }
            // A triangle is a minus sign in Japanese accounts, and an arrow in a list of prices.
            let unspaced = before.strip_suffix(' ').unwrap_or(before);
            if let Some(lead) = unspaced.strip_suffix(['▲', '△', '▼', '▽']) {
                found(negative(lead.len()..end));
                return found(Numeral { is_weak: true, ..numeral });
            }
            // An accountant's brackets, or an aside: "(3,107.60)", "the fee ($5.00)".
            if before.ends_with('(') && self.text[close..].starts_with(')') {
                found(negative(start - 1..close + 1));
                return found(Numeral { is_weak: true, ..numeral });
            }
        }
        found(numeral.clone());
        if numeral.is_bare {
            return;
        }
        // "5.00-", "5.00 CR", "5.00 DR" and "- 5.00" may be negative.
        let after = &self.text[end..];
        let ends_word = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-');
        let mut signs = ["-", "cr", " cr", "\tcr", "dr", " dr", "\tdr"].into_iter();
        if let Some(sign) = signs.find(|sign| after.strip_prefix(sign).is_some_and(ends_word)) {
            found(negative(numeral.range.start..end + sign.len()));
        } else if self.text[..numeral.outer.start].ends_with("- ") {
            found(negative(numeral.outer.start - 2..end));
        }
    }
}

/// Whether digits belong to a code, as in "T680", "3A7F" or "H_2", and unlike "RM9", "2x3" or "5kg".
fn is_part_of_word(before: &str, digits: &str, after: &str) -> bool {
    let (prefix, suffix) =
        (last_word(before.strip_suffix('_').unwrap_or(before)), first_word(after));
    let is_power = before.strip_suffix(['-', '+']).unwrap_or(before).strip_suffix('e');
    let is_times =
        prefix == "x" && (digits.len() < 3 || before[..before.len() - 1].ends_with(is_digit));
    let may_follow =
        prefix.is_empty() || is_times || is_currency(prefix) || ends_with_prefix(before);
    let may_precede = matches!(suffix, "" | "x") || !after[suffix.len()..].starts_with(is_digit);
    is_digits(digits)
        && (!may_follow || !may_precede || is_power.is_some_and(|t| t.ends_with(is_digit)))
}

/// The power and the length of the "e-7" that a text starts with.
fn exponent_at(text: &str) -> Option<(i32, usize)> {
    let signed = text.strip_prefix('e')?;
    let rest = signed.strip_prefix(['-', '+']).unwrap_or(signed).trim_start_matches(is_digit);
    let power: i8 = signed[..signed.len() - rest.len()].parse().ok()?;
    (!rest.starts_with(is_spaced_letter)).then_some((power.into(), text.len() - rest.len()))
}
