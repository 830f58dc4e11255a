//! Where the scan's tokens end.

use crate::json::find_string_stop;
use crate::read::{STRING_STOPS, byte_at, may_be_command};

const MAX_BARE_KEY_BYTES: usize = 64;

#[inline(always)]
pub fn skip_space(bytes: &[u8], at: usize) -> usize {
    // Most gaps are empty, and merely entering a loop has a price in wasm.
    if byte_at(bytes, at) > b' ' { at } else { space_end(bytes, at) }
}

#[inline]
fn space_end(bytes: &[u8], mut at: usize) -> usize {
    while matches!(byte_at(bytes, at), b' ' | b'\n' | b'\r' | b'\t') {
        at += 1;
    }
    at
}

/// The end of a strict string whose content starts at `at`, unless it may hold TeX, a garbled
/// escape, or a curly quote that was meant to end it.
pub(super) fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find_string_stop(bytes, at, STRING_STOPS);
        at += match (byte_at(bytes, at), byte_at(bytes, at + 1)) {
            (b'"', _) => return Some(at + 1),
            (b'\\', b'"' | b'\\' | b'/') => 2,
            (b'\\', b'b' | b'f' | b'n' | b'r' | b't') if !may_be_command(bytes, at) => 2,
            (0xe2, _) if !may_end_string(&bytes[at..]) => 3,
            (b'\\', b'u') if bytes[at + 2..].starts_with(b"0000") => return None,
            (b'\\', b'u') if bytes.get(at + 2..at + 6)?.iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
    }
}

/// Whether a text starts with `”` and, past any comma and spaces, goes on outside ASCII.
fn may_end_string(bytes: &[u8]) -> bool {
    bytes.strip_prefix("”".as_bytes()).is_some_and(|rest| {
        rest.iter().find(|byte| !matches!(byte, b' ' | b',')).is_some_and(|byte| !byte.is_ascii())
    })
}

/// The content and the end of the string at `at`, if it holds no escape and no double quote.
#[inline]
pub(super) fn plain_string(text: &str, at: usize) -> Option<(&str, usize)> {
    let bytes = text.as_bytes();
    let quote = byte_at(bytes, at);
    let close = find_string_stop(bytes, at + 1, [b'"', quote]);
    if !matches!(quote, b'"' | b'\'') || byte_at(bytes, close) != quote {
        return None;
    }
    Some((text.get(at + 1..close)?, close + 1))
}

/// The key at `start`, in quotes or as an unquoted ASCII name, and its end.
#[inline(never)]
pub(super) fn any_key(text: &str, start: usize) -> Option<(&str, usize)> {
    if matches!(byte_at(text.as_bytes(), start), b'"' | b'\'') {
        return plain_string(text, start);
    }
    let mut end = start;
    while matches!(byte_at(text.as_bytes(), end), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
        end += 1;
    }
    if end == start || text.as_bytes()[start].is_ascii_digit() || end - start > MAX_BARE_KEY_BYTES {
        return None;
    }
    Some((text.get(start..end)?, end))
}
