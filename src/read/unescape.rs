//! The meaning of a string's raw content, as text or as valid JSON.

use super::source::byte_at;
use crate::json::{find_string_stop, push_escape};

/// What a quote, a backslash or a control character in a string's content does.
enum Mark {
    /// It means itself.
    Literal(u8),
    /// It starts a legal escape of this width, which means this UTF-16 unit.
    Escape(usize, u32),
    /// It is a backslash that means nothing, as in `\'`.
    Dropped,
}

/// A string's content as written, or the end of it.
#[derive(Clone, Copy)]
pub(super) struct RawContent<'a> {
    pub text: &'a str,
    /// Where it ends in the reply.
    pub end: usize,
    pub is_key: bool,
    /// The places in the reply of backslashes that start no escape, in order.
    pub kept: &'a [usize],
}

/// Calls `visit` with the place of each mark. All other text means itself, and JSON allows it.
fn for_each_mark(content: RawContent, mut visit: impl FnMut(usize, Mark)) {
    let RawContent { text, end, is_key, kept } = content;
    let (bytes, start) = (text.as_bytes(), end - text.len());
    let mut kept = &kept[kept.partition_point(|&at| at < start)..];
    let mut next = 0;
    while let at = find_string_stop(bytes, next, [b'"'; 2])
        && at < bytes.len()
    {
        while let [passed, later @ ..] = kept
            && *passed < start + at
        {
            kept = later;
        }
        let may_escape = bytes[at] == b'\\' && kept.first() != Some(&(start + at));
        let mark = match if may_escape { byte_at(bytes, at + 1) } else { 0 } {
            letter @ (b'"' | b'\\' | b'/') => Mark::Escape(2, letter.into()),
            b'b' => Mark::Escape(2, '\x08'.into()),
            b'f' => Mark::Escape(2, '\x0c'.into()),
            b'n' => Mark::Escape(2, '\n'.into()),
            b'r' => Mark::Escape(2, '\r'.into()),
            b't' => Mark::Escape(2, '\t'.into()),
            b'u' => (text.get(at + 2..at + 6).and_then(hex_value))
                .map_or(Mark::Literal(b'\\'), |unit| Mark::Escape(6, unit)),
            b'\'' => Mark::Dropped,
            b'_' if is_key => Mark::Dropped,
            _ => Mark::Literal(bytes[at]),
        };
        next = at + if let Mark::Escape(width, _) = mark { width } else { 1 };
        visit(at, mark);
    }
}

fn hex_value(digits: &str) -> Option<u32> {
    digits.chars().try_fold(0, |value, digit| Some(value * 16 + digit.to_digit(16)?))
}

/// Appends raw content as the inside of a valid JSON string. Legal escapes stay as written.
pub(super) fn push_mended(out: &mut String, content: RawContent) {
    let mut copied = 0;
    for_each_mark(content, |at, mark| {
        if let Mark::Escape(..) = mark {
            return;
        }
        out.push_str(&content.text[copied..at]);
        if let Mark::Literal(byte) = mark {
            push_escape(out, byte);
        }
        copied = at + 1;
    });
    out.push_str(&content.text[copied..]);
}

/// The text that raw content means, and whether it holds half of a surrogate pair. Rust cannot
/// hold such a half, so it becomes a private-use character that keeps it apart from all others.
pub(super) fn unescape(content: RawContent) -> (String, bool) {
    const FIRST_STAND_IN: u32 = 0x10_f800 - 0xd800;
    let mut out = String::with_capacity(content.text.len());
    let (mut copied, mut halves, mut high) = (0, 0usize, None::<u32>);
    for_each_mark(content, |at, mark| {
        if copied < at {
            out.push_str(&content.text[copied..at]);
            high = None;
        }
        copied = at + 1;
        match mark {
            Mark::Dropped => {}
            Mark::Literal(byte) => {
                out.push(byte.into());
                high = None;
            }
            Mark::Escape(width, unit) => {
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
                copied = at + width;
            }
        }
    });
    out.push_str(&content.text[copied..]);
    (out, halves > 0)
}
