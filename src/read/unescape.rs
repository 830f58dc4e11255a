//! The meaning of a string's raw content, as text or as valid JSON.

use crate::json::{find_string_stop, push_escape};

/// A piece of a string's content.
enum Piece<'a> {
    /// Text that means itself, and that JSON allows.
    Plain(&'a str),
    /// A quote, a backslash or a control character that means itself.
    Unescaped(u8),
    /// A legal escape, as written, with the UTF-16 unit that it means.
    Escape(&'a str, u32),
}

/// A string's content as written, or the end of it.
pub(super) struct RawContent<'a> {
    pub text: &'a str,
    /// Where it ends in the reply.
    pub end: usize,
    pub is_key: bool,
    /// The places in the reply of backslashes that start no escape, in order.
    pub kept: &'a [usize],
}

fn for_each_piece<'a>(content: RawContent<'a>, mut visit: impl FnMut(Piece<'a>)) {
    let RawContent { text: mut raw, end, is_key, kept } = content;
    let mut kept = &kept[kept.partition_point(|&at| at < end - raw.len())..];
    while let stop = find_string_stop(raw.as_bytes(), 0, [b'"'; 2])
        && let Some(&byte) = raw.as_bytes().get(stop)
    {
        visit(Piece::Plain(&raw[..stop]));
        if byte != b'\\' {
            visit(Piece::Unescaped(byte));
            raw = &raw[stop + 1..];
            continue;
        }
        raw = &raw[stop..];
        let at = end - raw.len();
        while let [passed, later @ ..] = kept
            && *passed < at
        {
            kept = later;
        }
        let is_kept = kept.first() == Some(&at);
        let letter = raw.as_bytes().get(1).copied().filter(|_| !is_kept).unwrap_or(0);
        let escape = match letter {
            b'"' | b'\\' | b'/' => Some((2, u32::from(letter))),
            b'b' => Some((2, u32::from('\x08'))),
            b'f' => Some((2, u32::from('\x0c'))),
            b'n' => Some((2, u32::from('\n'))),
            b'r' => Some((2, u32::from('\r'))),
            b't' => Some((2, u32::from('\t'))),
            b'u' => raw.get(2..6).and_then(hex_value).map(|unit| (6, unit)),
            _ => None,
        };
        let is_dropped = letter == b'\'' || letter == b'_' && is_key;
        match escape {
            Some((width, unit)) => visit(Piece::Escape(&raw[..width], unit)),
            None if is_dropped => {}
            None => visit(Piece::Unescaped(byte)),
        }
        raw = &raw[escape.map_or(1, |(width, _)| width)..];
    }
    visit(Piece::Plain(raw));
}

fn hex_value(digits: &str) -> Option<u32> {
    digits.chars().try_fold(0, |value, digit| Some(value * 16 + digit.to_digit(16)?))
}

/// Appends raw content as the inside of a valid JSON string. Legal escapes stay as written.
pub(super) fn push_mended(out: &mut String, content: RawContent) {
    for_each_piece(content, |piece| match piece {
        Piece::Plain(written) | Piece::Escape(written, _) => out.push_str(written),
        Piece::Unescaped(byte) => push_escape(out, byte),
    });
}

/// The text that raw content means, and whether it holds half of a surrogate pair. Rust cannot
/// hold such a half, so it becomes a private-use character that keeps it apart from all others.
pub(super) fn unescape(content: RawContent) -> (String, bool) {
    const FIRST_STAND_IN: u32 = 0x10_f800 - 0xd800;
    let mut out = String::with_capacity(content.text.len());
    let (mut halves, mut high) = (0usize, None::<u32>);
    for_each_piece(content, |piece| match piece {
        Piece::Plain("") => {}
        Piece::Plain(text) => {
            out.push_str(text);
            high = None;
        }
        Piece::Unescaped(byte) => {
            out.push(byte.into());
            high = None;
        }
        Piece::Escape(_, unit) => {
            let code = match (high.take(), unit) {
                (Some(high), 0xdc00..0xe000) => {
                    out.pop();
                    halves -= 1;
                    0x1_0000 + ((high - 0xd800) << 10) + (unit - 0xdc00)
                }
                (_, 0xd800..0xe000) => {
                    high = (unit < 0xdc00).then_some(unit);
                    halves += 1;
                    FIRST_STAND_IN + unit
                }
                _ => unit,
            };
            out.extend(char::from_u32(code));
        }
    });
    (out, halves > 0)
}
