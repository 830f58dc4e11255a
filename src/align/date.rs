//! The spellings of a date that every runtime reads as the same instant.

use crate::calendar::days_in;

/// Whether `text` is a day on the calendar, alone or with a time and an offset.
pub(super) fn is_iso_date(text: &str) -> bool {
    after_day(text.as_bytes()).and_then(after_time).is_some_and(<[u8]>::is_empty)
}

/// Reads two digits of at most `max`, after the byte `lead` if that is not zero.
fn pair(bytes: &[u8], lead: u8, max: u8) -> Option<(u8, &[u8])> {
    let bytes = if lead == 0 { bytes } else { bytes.strip_prefix(&[lead])? };
    let [tens @ b'0'..=b'9', ones @ b'0'..=b'9', rest @ ..] = bytes else { return None };
    let value = (tens - b'0') * 10 + (ones - b'0');
    (value <= max).then_some((value, rest))
}

fn after_day(bytes: &[u8]) -> Option<&[u8]> {
    let (century, rest) = pair(bytes, 0, 99)?;
    let (year, rest) = pair(rest, 0, 99)?;
    let (month, rest) = pair(rest, b'-', 12)?;
    let (day, rest) = pair(rest, b'-', 31)?;
    let year = i64::from(century) * 100 + i64::from(year);
    (1..=days_in(year, month.into())).contains(&day.into()).then_some(rest)
}

fn after_time(bytes: &[u8]) -> Option<&[u8]> {
    let [b'T' | b't', rest @ ..] = bytes else { return Some(bytes) };
    let mut rest = pair(pair(rest, 0, 23)?.1, b':', 59)?.1;
    if let Some((_, after_seconds)) = pair(rest, b':', 59) {
        rest = after_seconds;
        if let [b'.', b'0'..=b'9', ..] = rest {
            rest = &rest[1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..];
        }
    }
    match rest {
        [b'Z' | b'z', rest @ ..] => Some(rest),
        [b'+' | b'-', rest @ ..] => Some(pair(pair(rest, 0, 23)?.1, b':', 59)?.1),
        _ => None,
    }
}
