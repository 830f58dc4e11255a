//! Numbers as decimal text. Nothing here parses a float, so nothing is rounded.

/// The end of the JSON number that starts at `at`.
#[inline(always)]
pub fn json_number_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let digits_end = |from: usize| {
        let mut at = from;
        while bytes.get(at).is_some_and(u8::is_ascii_digit) {
            at += 1;
        }
        (at > from).then_some(at)
    };
    at += usize::from(bytes.get(at) == Some(&b'-'));
    at = if bytes.get(at) == Some(&b'0') { at + 1 } else { digits_end(at)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits_end(at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        at = digits_end(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Some(at)
}

/// Whether all of `text` is a JSON number.
pub fn is_json_number(text: &str) -> bool {
    json_number_end(text.as_bytes(), 0) == Some(text.len())
}

/// A Python number (`1_000`, `+5`, `.5`) as JSON spells it. `5.` is left out: it may be cut.
pub fn without_python_spelling(word: &str) -> Option<String> {
    let bytes = word.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut out = String::new();
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'+' if at == 0 && bytes.get(1) != Some(&b'-') => {}
            b'_' if at > 0 && is_digit(at - 1) && is_digit(at + 1) => {}
            b'.' if matches!(out.as_str(), "" | "-") => out.push_str("0."),
            _ => out.push(byte as char),
        }
    }
    is_json_number(&out).then_some(out)
}

/// Whether a string holds a number that nobody reads in two ways. `1.234` is over a thousand in
/// much of the world.
pub fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let may_be_grouped = matches!(unsigned, [whole @ .., b'.', a, b, c]
        if whole.len() <= 3 && whole != b"0" && [a, b, c].iter().all(|it| it.is_ascii_digit()));
    // `1e-999` would be rounded to zero.
    let is_extreme =
        text.bytes().rev().position(|byte| byte | 0x20 == b'e').is_some_and(|size| size > 3);
    is_json_number(text) && !may_be_grouped && !is_extreme
}

/// The JSON number for digits that are grouped so that nobody reads them in two ways: `1,234.56`,
/// `1.234.567` or `1'234`. A comma, point or space that is the only mark may be something else.
pub fn without_grouping(text: &str) -> Option<String> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mark = unsigned.chars().find(|c| !c.is_ascii_digit())?;
    let may_be_other = matches!(mark, ',' | '.' | ' ');
    let parts = unsigned.rsplit_once(|c| matches!(c, '.' | ',') && c != mark);
    let mut groups = parts.map_or(unsigned, |(whole, _)| whole).split(mark);
    let first = groups.next()?;
    let is_grouped = (may_be_other
        || matches!(mark, '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}'))
        && matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        && groups.clone().all(|group| group.len() == 3 && is_digits(group))
        && parts.map_or(!may_be_other || groups.clone().count() > 1, |(_, rest)| is_digits(rest));
    // `192.168.100.200`
    let is_address =
        text.split('.').count() == 4 && text.split('.').all(|it| it.parse::<u8>().is_ok());
    let mut number = text[..text.len() - unsigned.len() + first.len()].to_owned();
    number.extend(groups);
    number.extend(parts.into_iter().flat_map(|(_, fraction)| [".", fraction]));
    (is_grouped && !is_address).then_some(number)
}

/// Whether a JSON number is an integer, written out in full, past `Number.MAX_SAFE_INTEGER`.
pub fn is_unsafe_integer(number: &str) -> bool {
    let digits = number.trim_start_matches('-');
    (digits.len(), digits) > (16, "9007199254740991") && digits.bytes().all(|b| b.is_ascii_digit())
}

/// A JSON number as `digits × 10^exponent`, with no zeros at either end of the digits.
#[derive(PartialEq)]
pub struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// Reads a valid JSON number.
    pub fn new(number: &str) -> Self {
        let (mantissa, power) = number.split_once(['e', 'E']).unwrap_or((number, ""));
        let size = power.bytes().filter(u8::is_ascii_digit);
        let size =
            size.fold(0, |size: i64, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 40));
        let power = if power.starts_with('-') { -size } else { size };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = [whole, fraction].concat();
        let trimmed = written.trim_end_matches('0');
        let exponent = power + whole.len() as i64 - trimmed.len() as i64;
        let digits = trimmed.trim_start_matches(['-', '0']).to_owned();
        let is_zero = digits.is_empty();
        let negative = number.starts_with('-') && !is_zero;
        Decimal { negative, digits, exponent: if is_zero { 0 } else { exponent } }
    }

    /// Whether it has no fraction.
    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }
}

/// Whether a number is too short to lose anything in JavaScript.
pub fn is_short(number: &[u8]) -> bool {
    number.len() <= 15 && number.iter().all(|byte| byte | 0x20 != b'e')
}

/// Whether a JavaScript number can hold this JSON number: it becomes neither infinite nor zero
/// and, from a billion up, keeps every digit. Below that, six decimals or more are kept, and the
/// rest of a long fraction is every parser's to round.
pub fn fits_javascript(number: &str) -> bool {
    if is_short(number.as_bytes()) {
        return true;
    }
    let has_exponent = number.bytes().any(|byte| byte | 0x20 == b'e');
    let decimal = Decimal::new(number);
    let Decimal { digits, exponent, .. } = &decimal;
    let magnitude = digits.len() as i64 + exponent;
    let held = (-323, "24703282292062328")..=(309, "17976931348623158");
    if !held.contains(&(magnitude, digits.as_str())) {
        return false;
    }
    // Seventeen digits with an exponent are how programs print a float.
    if magnitude <= 9 || digits.len() <= 15 || has_exponent && magnitude > 21 {
        return true;
    }
    if magnitude > 38 || !decimal.is_integer() && digits.len() > 30 {
        return false;
    }
    let unit = 10u128.pow(exponent.unsigned_abs() as u32);
    let written = digits.bytes().fold(0, |value, digit| value * 10 + u128::from(digit - b'0'));
    if !decimal.is_integer() {
        // Of a float's 53 bits, the whole part leaves these for the fraction.
        let Some(bits) = 52u32.checked_sub((written / unit).ilog2()) else { return false };
        let rest = (written << bits) % unit;
        return rest.min(unit - rest) * 2 <= 1 << bits;
    }
    let value = unit * written;
    (value as f64 as u128).abs_diff(value) * 2 < unit
}
