//! The one place where letter case changes a value: 5 mW is not 5 MW, and 5 Mb is not 5 MB.

use super::fold::is_digit;

/// "mW" and "MPa" are units, and "mRNA" is not.
const MAX_UNIT_LETTERS: usize = 3;

/// The symbols that, with a prefix, differ from another only in case: "mS" and "ms", "pA" and "Pa".
const SYMBOLS: [&str; 10] = ["b", "B", "bps", "Bps", "m", "Nm", "s", "S", "A", "Pa"];
const PREFIXES: [&str; 14] =
    ["", "p", "n", "m", "k", "K", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti"];

/// Whether a value and the text that matches it, which follows `before`, have different units after
/// a number. "MILK 500 ML" is "Milk 500 mL" in capitals.
pub fn is_other_unit(value: &str, before: &str, written: &str) -> bool {
    let (mut has_other_unit, mut has_other_case) = (false, false);
    for ((_, ours), (at, theirs)) in words(value).zip(words(written)) {
        if ours != theirs {
            let lead = if at == 0 { before } else { &written[..at] };
            let is_unit = (differ_in_prefix(ours, theirs) || differ_in_symbol(ours, theirs))
                && lead.trim_end().ends_with(is_digit);
            has_other_unit |= is_unit;
            has_other_case |= !is_unit;
        }
    }
    has_other_unit && (!has_other_case || written.contains(char::is_lowercase))
}

/// Whether two whole values are different units, alone or after a number: "Mb" and "MB", or "5 mg" and
/// "5 Mg". Inside a longer text, "Mg" is sooner a word of a title.
pub fn is_other_whole_unit(ours: &str, theirs: &str) -> bool {
    let only_word = |text| words(text).next().filter(|_| words(text).count() == 1);
    let Some(((at, ours), (_, theirs))) = only_word(ours).zip(only_word(theirs)) else {
        return false;
    };
    // "Ms" and "Pa" alone are a title and a state.
    let is_data = ours.trim_end_matches("ps").ends_with(['b', 'B']);
    let is_mega = |milli: &str, mega: &str| {
        let unit = milli.strip_prefix('m').filter(|unit| ["g", "m", "s"].contains(unit));
        at > 0 && unit.is_some() && mega.strip_prefix('M') == unit
    };
    ours != theirs && (differ_in_prefix(ours, theirs) || is_data && differ_in_symbol(ours, theirs))
        || is_mega(ours, theirs)
        || is_mega(theirs, ours)
}

/// The capital after the prefix tells "mW" and "MW" from "pcs" and "Pcs". The litre is both "l" and
/// "L", so "ML" is "mL" as it is "ml".
fn differ_in_prefix(ours: &str, theirs: &str) -> bool {
    let unit = ours.strip_prefix(['m', 'M', 'p', 'P']);
    unit.is_some_and(|unit| {
        unit.starts_with(char::is_uppercase)
            && unit != "L"
            && unit.chars().count() < MAX_UNIT_LETTERS
            && theirs.get(1..) == Some(unit)
    })
}

/// "Mb" and "MB" are two units, and so are "Nm" and "nm". "gb" and "GB" are only two ways to type.
fn differ_in_symbol(ours: &str, theirs: &str) -> bool {
    let is_mixed =
        |word: &str| word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let symbol_of = |word: &str| {
        let has =
            |symbol: &&str| word.strip_suffix(symbol).is_some_and(|it| PREFIXES.contains(&it));
        SYMBOLS.into_iter().find(has)
    };
    (is_mixed(ours) || is_mixed(theirs))
        && symbol_of(ours).zip(symbol_of(theirs)).is_some_and(|(ours, theirs)| ours != theirs)
}

/// Each run of letters, and where it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(char::is_alphabetic)?;
        end = text.len() - text[start..].trim_start_matches(char::is_alphabetic).len();
        Some((start, &text[start..end]))
    })
}
