//! Reads the marks that give an amount its direction: `-42.10`, `(950.00)`, `5.00 CR`, or a cell "Debit".

use std::ops::Range;

use super::tokens::{MAX_LINE_BYTES, Token, tokens};

/// What bookkeepers call the two directions. Only words tell "Debit | Credit" from "Travel | Meals",
/// or the marks S and H from a receipt's tax codes A and B.
const DIRECTIONS: &str = "debit debits credit credits dr cr db d c out in withdrawal withdrawals \
    deposit deposits charges payments receipts spent received income expense expenses soll haben s h \
    ausgang eingang ausgaben einnahmen belastung gutschrift débit crédit débito crédito cargo cargos \
    abono abonos debe haber dare avere uscite entrate addebiti accrediti af bij debet kredit keluar \
    masuk 出金 入金 借方 貸方 贷方 支出 收入";
/// The headings of sections that go out, and that go in. "Credit card" and "Payments" may be either.
const HEADINGS: [&[&str]; 2] = [
    &["debits", "withdrawals", "charges", "belastungen", "débits", "débitos", "cargos", "addebiti"],
    &["credits", "deposits", "gutschriften", "crédits", "créditos", "abonos", "accrediti"],
];
/// The marks that give a direction even if the other amounts have none.
const LONE_MARKS: [&str; 6] = ["-", "+", "cr", "dr", "od", "d"];
/// The words for an amount that is owed.
const DEBT_MARKS: [&str; 3] = ["dr", "od", "d"];
/// A longer word after an amount is no mark.
const MAX_MARK_LETTERS: usize = 2;

const CURRENCIES: &str = "$€£¥₹";
const MINUSES: [char; 3] = ['-', '−', '–'];

pub const BORDERS: [char; 4] = ['|', '\t', ';', ','];

fn is_direction(word: &str) -> bool {
    DIRECTIONS.split(' ').any(|it| it == word)
}

/// Whether a header names two directions, as "Paid out  Paid in" does.
pub fn names_directions(header: &str) -> bool {
    let header = header.to_lowercase();
    let words = header.split(|it: char| !it.is_alphabetic());
    let mut named = words.filter(|word| word.len() > 1 && is_direction(word));
    named.next().is_some_and(|first| named.any(|other| other != first))
}

/// Whether a line heads amounts that go out, if it is a heading that names one direction.
pub fn heading_side(line: &str) -> Option<bool> {
    let line = Some(line).filter(|it| it.len() <= MAX_LINE_BYTES && !it.contains(char::is_numeric));
    let line = line?.to_lowercase();
    let words = || line.split(|it: char| !it.is_alphabetic());
    let [is_out, is_in] = HEADINGS.map(|all| words().any(|word| all.contains(&word)));
    (is_out != is_in).then_some(is_out)
}

/// The mark of the number at some bytes of a line, in lower case. Every kind of minus is "-".
pub fn mark_of(line: &str, digits: Range<usize>) -> String {
    let is_bare = !line[digits.clone()].contains(['.', ',']);
    let is_currency = |it: char| CURRENCIES.contains(it);
    let before = line[..digits.start].trim_end_matches(is_currency);
    let after = &line[digits.end..];
    let is_apart = |rest: &str| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '-');
    let lead = before.strip_suffix(MINUSES);
    if lead.is_some_and(|lead| !lead.ends_with(|it: char| it.is_alphanumeric() || it == '-')) {
        return "-".into();
    }
    // "(2019)" and "+4930123" are no amounts.
    if is_bare {
        return String::new();
    }
    if before.ends_with('(') && after.starts_with(')')
        || after.strip_prefix(MINUSES).is_some_and(is_apart)
    {
        return "-".into();
    }
    if before.ends_with('+') || after.strip_prefix('+').is_some_and(is_apart) {
        return "+".into();
    }
    let word = after.strip_prefix(' ').unwrap_or(after).split(|it: char| !it.is_alphanumeric());
    let is_mark = |word: &&str| {
        word.len() <= MAX_MARK_LETTERS && word.starts_with(|it: char| it.is_ascii_uppercase())
    };
    // A cell such as "Debit" speaks of the line's first amount, and not of a balance after it.
    let cell = || {
        let first = tokens(line).find(|it| it.0 == Token::Decimal)?;
        let cells = line.split(BORDERS).flat_map(|it| it.split("  ")).map(str::trim);
        let mut cells = cells.map(|it| it.trim_matches('"').to_lowercase());
        cells.find(|cell| first.1.end == digits.end && is_direction(cell))
    };
    word.take(1).find(is_mark).map(str::to_lowercase).or_else(cell).unwrap_or_default()
}

/// Whether the number at some bytes of a line has a minus, brackets, or a mark such as "DR".
/// Nothing if it may be either: "CR" is a card's minus and a bank's plus, and "- 5.00" may have a dash.
pub fn is_marked_negative(line: &str, digits: Range<usize>) -> Option<bool> {
    let line = &line[..line.floor_char_boundary(digits.end + MAX_LINE_BYTES)];
    let mark = mark_of(line, digits.clone());
    if mark == "-" || DEBT_MARKS.contains(&mark.as_str()) {
        return Some(true);
    }
    // As in "-EUR 5.00" and "- $5.00".
    let is_currency = |it: char| it == ' ' || it.is_ascii_uppercase() || CURRENCIES.contains(it);
    let lead = line[..digits.start].trim_end_matches(is_currency).strip_suffix(MINUSES);
    let has_dash = lead.is_some_and(|it| it.is_empty() || it.ends_with([' ', '\t', ':', '|']));
    (mark != "cr" && !has_dash).then_some(false)
}

/// For each mark, which of two directions it gives, if the marks part their amounts in two.
pub fn sides_of(marks: &[String]) -> Option<Vec<Option<bool>>> {
    let mut printed = marks.iter().filter(|mark| !mark.is_empty());
    let one = printed.next()?;
    let other = printed.clone().find(|&mark| mark != one);
    let has_unmarked = marks.iter().any(String::is_empty);
    let is_lone = |mark: &String| LONE_MARKS.contains(&mark.as_str());
    let Some(other) = other else {
        let sides = marks.iter().map(|mark| Some(mark == one));
        return (has_unmarked && is_lone(one)).then(|| sides.collect());
    };
    let is_known = |mark: &String| is_lone(mark) || !has_unmarked && is_direction(mark);
    // "DR" and "OD" are two words for one direction.
    let is_pair = [one, other].iter().all(|it| DEBT_MARKS.contains(&it.as_str()));
    let are_two = !is_pair && printed.all(|mark| mark == one || mark == other);
    let sides = marks.iter().map(|mark| (!mark.is_empty()).then_some(mark == one));
    (are_two && is_known(one) && is_known(other)).then(|| sides.collect())
}
