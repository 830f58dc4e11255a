//! Patterns in real schemas use the lax syntax that JavaScript keeps for the web, such as `\_`, a
//! bare `{` or `[\w-.]`. They are put into the strict syntax, which the validator reads.

/// The shim sends a lone surrogate as the private-use character this far above it.
const STAND_IN_OFFSET: u32 = 0x10_F800 - 0xD800;
const SURROGATES: std::ops::RangeInclusive<u32> = 0xD800..=0xDFFF;
const ASTRAL: &str = "\u{10000}-\u{10FFFF}";
const ANY_SURROGATE_PAIR: &str = r"[\uD800-\uDBFF][\uDC00-\uDFFF]";

/// `pattern` with the same meaning in strict syntax.
pub(super) fn modernise(pattern: &str) -> String {
    let mut out = String::new();
    let mut rest = pattern;
    let mut in_class = false;
    while let Some(next) = rest.chars().next() {
        let (text, length) = match next {
            '\\' => escape(rest, in_class),
            '[' if !in_class => {
                let (text, length) = class_start(rest);
                in_class = length == 1;
                (text, length)
            }
            '-' if in_class && (ends_with_set(&out) || starts_with_set(&rest[1..])) => {
                (r"\-".to_owned(), 1)
            }
            '{' if !in_class => brace(rest),
            _ => {
                in_class &= next != ']';
                (next.to_string(), next.len_utf8())
            }
        };
        out += &text;
        rest = &rest[length..];
    }
    out
}

fn class_start(rest: &str) -> (String, usize) {
    let pair = rest.get(..ANY_SURROGATE_PAIR.len());
    if pair.is_some_and(|pair| pair.eq_ignore_ascii_case(ANY_SURROGATE_PAIR)) {
        (format!("[{ASTRAL}]"), ANY_SURROGATE_PAIR.len())
    } else if rest.starts_with("[^]") {
        (r"[\s\S]".to_owned(), 3)
    } else if rest.starts_with("[]") {
        (r"[^\s\S]".to_owned(), 2)
    } else {
        ("[".to_owned(), 1)
    }
}

/// A brace that starts no quantifier is itself.
fn brace(rest: &str) -> (String, usize) {
    let bounds = rest[1..].split_once('}').map_or("", |(bounds, _)| bounds);
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    let is_numeric = least.chars().chain(most.chars()).all(|digit| digit.is_ascii_digit());
    match (least, most) {
        ("", "") => (r"\{".to_owned(), 1),
        _ if !is_numeric => (r"\{".to_owned(), 1),
        // Python's `{,5}`, which no one writes to match those four characters.
        ("", _) => ("{0".to_owned(), 1),
        _ => ("{".to_owned(), 1),
    }
}

fn escape(rest: &str, in_class: bool) -> (String, usize) {
    let Some(letter) = rest[1..].chars().next() else { return (rest.to_owned(), 1) };
    let length = 1 + letter.len_utf8();
    let after = &rest[length..];
    let kept = |length: usize| (rest[..length].to_owned(), length);
    match letter {
        'u' | 'x' | 'p' | 'P' if after.starts_with('{') => {
            kept(rest.find('}').map_or(length, |at| at + 1))
        }
        'u' if let Some(unit) = code_unit(rest) => {
            if SURROGATES.contains(&unit) {
                surrogate(unit, &rest[6..], in_class)
            } else {
                kept(6)
            }
        }
        'x' if after.get(..2).is_some_and(|hex| u8::from_str_radix(hex, 16).is_ok()) => kept(4),
        'k' if after.starts_with('<') => kept(length),
        'B' if !in_class => kept(length),
        '0'..='7' if in_class || letter == '0' => octal(&rest[1..]),
        'b' if in_class => (r"\x08".to_owned(), length),
        // The anchors of other languages, likewise never meant as letters.
        'A' if !in_class => ("^".to_owned(), length),
        'Z' | 'z' if !in_class => ("$".to_owned(), length),
        _ if letter.is_ascii_digit() || r"bcdDfnpPrsStvwW^$\.*+?()[]{}|-".contains(letter) => {
            kept(length)
        }
        _ => (letter.to_string(), length),
    }
}

fn octal(text: &str) -> (String, usize) {
    let most = if text.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
    let digits = text.bytes().take(most).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
    let code = u8::from_str_radix(&text[..digits], 8).unwrap_or_default();
    (format!(r"\x{code:02X}"), 1 + digits)
}

/// The validator matches characters, where a lax pattern counts UTF-16 units.
fn surrogate(unit: u32, after: &str, in_class: bool) -> (String, usize) {
    let character = |code| char::from_u32(code).map(String::from).unwrap_or_default();
    let range_end = after.strip_prefix('-').filter(|_| in_class).and_then(code_unit);
    match (code_unit(after), range_end) {
        (Some(low @ 0xDC00..=0xDFFF), _) if unit < 0xDC00 => {
            (character(0x1_0000 + ((unit - 0xD800) << 10) + (low - 0xDC00)), 12)
        }
        (_, Some(0xE000..)) => (format!(r"{ASTRAL}\uE000"), 6),
        _ => (character(unit + STAND_IN_OFFSET), 6),
    }
}

fn code_unit(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok()
}

fn starts_with_set(text: &str) -> bool {
    text.strip_prefix('\\').is_some_and(|text| text.starts_with(['d', 'D', 's', 'S', 'w', 'W']))
}

fn ends_with_set(text: &str) -> bool {
    let before = text.strip_suffix(['d', 'D', 's', 'S', 'w', 'W']).unwrap_or_default();
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}
