//! Words that multiply a number, as in "5 million", "$5M" and "8万5000".

use super::amount::Amount;
use super::fold::{first_word, is_digit};

/// Words after a number, and the power of ten that each stands for.
#[rustfmt::skip]
const WORDS: &[(&str, i32)] = &[
    ("k", 3), ("thousand", 3), ("lakh", 5), ("crore", 7),
    ("million", 6), ("millions", 6), ("millionen", 6), ("millones", 6), ("mio", 6), ("mn", 6),
    ("billion", 9), ("bn", 9), ("trillion", 12),
];

/// Chinese and Japanese count in groups of four digits. These name a digit of a group.
const PLACES: &[(char, i32)] = &[('千', 3), ('百', 2)];
/// These name a group.
const GROUPS: &[(char, i32)] = &[('兆', 12), ('億', 8), ('亿', 8), ('万', 4), ('萬', 4)];

/// No term of an `Amount` is longer.
const MAX_TERM_BYTES: usize = 32;

/// A word that multiplies the number before it.
pub struct Scale {
    pub power: i32,
    /// Its length, with the space before it.
    pub length: usize,
    /// False for a letter that stands apart, as a till's tax code does, and for a word on the next line.
    pub is_sure: bool,
}

/// The scale that a text starts with.
pub fn scale_at(text: &str, is_money: bool) -> Option<Scale> {
    let rest = text.strip_prefix([' ', '\n']).unwrap_or(text);
    let (power, after) = match first_word(rest) {
        "" => {
            let (place, after) = unit_at(rest, PLACES);
            let (group, after) = unit_at(after, GROUPS);
            (place + group, after)
        }
        // "5m" is metres, and "$5m" is money.
        "m" if is_money => (6, &rest[1..]),
        "b" if is_money => (9, &rest[1..]),
        word => (WORDS.iter().find(|(name, _)| *name == word)?.1, &rest[word.len()..]),
    };
    let is_word = rest[..rest.len() - after.len()].chars().count() > 1;
    let is_sure = rest.len() == text.len() || is_word && text.starts_with(' ');
    (power > 0).then_some(Scale { power, length: text.len() - after.len(), is_sure })
}

/// The worth and the length of the number in several terms that a text starts with, such as
/// "8万5000" or "1億2千万".
pub fn compound_at(text: &str) -> Option<(Amount, usize)> {
    let (mut total, mut group) = (Amount::ZERO, Amount::ZERO);
    let (mut last_place, mut last_group) = (i32::MAX, i32::MAX);
    let (mut rest, mut terms) = (text, 0);
    while rest.starts_with(is_digit) {
        let is_in_term = |byte: &u8| matches!(byte, b'0'..=b'9' | b',' | b'.');
        let length = rest.bytes().take(MAX_TERM_BYTES).take_while(is_in_term).count();
        let digits = rest[..length].trim_end_matches([',', '.']);
        let (place, after) = unit_at(&rest[digits.len()..], PLACES);
        let (power, after) = unit_at(after, GROUPS);
        // In "3万4万" a second number starts.
        if place >= last_place || power >= last_group || terms == 0 && place + power == 0 {
            break;
        }
        group = group.plus(Amount::read(digits, '.')?.scaled(place))?;
        (rest, terms, last_place) = (after, terms + 1, place);
        if power > 0 {
            total = total.plus(group.scaled(power))?;
            (group, last_place, last_group) = (Amount::ZERO, i32::MAX, power);
        }
    }
    Some((total.plus(group)?, text.len() - rest.len())).filter(|_| terms > 1)
}

/// The power of the unit that a text starts with, or 0, and the text after it.
fn unit_at<'a>(text: &'a str, units: &[(char, i32)]) -> (i32, &'a str) {
    let mut found =
        units.iter().filter_map(|&(unit, power)| Some((power, text.strip_prefix(unit)?)));
    found.next().unwrap_or((0, text))
}
