//! Notices a well-formed span that is only a piece of a larger, broken value.

use super::span::Span;
use crate::read::{END, Source, bare_key_end, byte_at};

/// Whether the text around a span shows it to be a piece of a larger value that lost a bracket
/// or closed too early.
pub fn is_fragment(text: &str, span: &Span) -> bool {
    let after = text[span.end..].trim_start();
    let rest = after.strip_prefix(',').unwrap_or(after);
    let has_comma = rest.len() < after.len();
    let goes_on =
        text_after_string(rest.trim_start()).is_some_and(|rest| match rest.strip_prefix(':') {
            Some(value) => {
                has_comma || value.trim_start().starts_with(|c: char| !c.is_ascii_alphabetic())
            }
            None => {
                has_comma
                    && text.as_bytes()[span.start] == b'['
                    && (rest.is_empty() || rest.starts_with(','))
            }
        });
    let is_member = !span.leads
        && text_before_key(&text[..span.start])
            .is_some_and(|before| before.ends_with([',', '，']) || after.starts_with([',', '}']));
    let is_operand = matches!(
        text.as_bytes()[span.end..],
        [b' ', b'+' | b'*', b' ', b'[' | b'{' | b'0'..=b'9', ..]
            | [b'+', b'[', ..]
            | [b'*', b'0'..=b'9', ..]
    );
    let before = text[..span.start].trim_end();
    let is_entry = after.starts_with([']', '}'])
        && (before.ends_with(',')
            || before.ends_with("...")
            || matches!(before.as_bytes(), [.., b'>' | b']' | b'*', b':']));
    let has_more = has_comma && starts_with_more(text, text.len() - rest.trim_start().len());
    goes_on
        || is_member
        || is_operand
        || is_entry
        || has_more
        || has_stray_closer(span.following(text))
}

/// Whether an ellipsis, or a bare key with a quoted value or a number, stands at `at`.
fn starts_with_more(text: &str, at: usize) -> bool {
    let member = bare_key_end(Source::whole(text), at, false).ok().flatten();
    let value = member.map(|end| text[end..].trim_start_matches([':', ' ']));
    text[at..].starts_with("...")
        || value
            .is_some_and(|value| value.starts_with(|c: char| matches!(c, '"' | '\'' | '0'..='9')))
}

/// If the text starts with a short string, what stands after that.
fn text_after_string(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['"', '\''])?;
    let close = rest.bytes().take(200).position(|byte| byte == text.as_bytes()[0])?;
    Some(rest[close + 1..].trim_start())
}

/// If the text ends with `"key":`, what stands before that.
fn text_before_key(text: &str) -> Option<&str> {
    let key = text.trim_end().strip_suffix(':')?.trim_end();
    let quote = *key.as_bytes().last().filter(|quote| matches!(quote, b'"' | b'\''))?;
    let length = key.bytes().rev().skip(1).take(200).position(|byte| byte == quote)?;
    Some(key[..key.len() - length - 2].trim_end())
}

/// Whether more JSON follows, up to a closing bracket that nothing opened: `…} "b": 2}`.
fn has_stray_closer(text: &str) -> bool {
    let (mut depth, mut has_json, mut previous) = (0usize, false, END);
    // As in `}, 3]`: only closing brackets stand before the first comma.
    let first = text.trim_start_matches(|c: char| c.is_whitespace() || c == '}' || c == ']');
    let first = first.strip_prefix(',').map(|rest| text.len() - rest.trim_start().len());
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b' ' | b'\t' | b'\n' | b'\r' => continue,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            b'}' | b']' if previous == END => continue,
            b'}' | b']' => {
                let is_quoted = byte_at(text.as_bytes(), at + 1) == previous
                    && matches!(previous, b'"' | b'\'');
                // `['the [users'] list', 'b']`
                let ends_value = has_json || previous == b'\'';
                if ends_value && !is_quoted && !matches!(previous, b';' | b':' | b'.') {
                    return true;
                }
            }
            _ => has_json |= byte == b'"' || byte == b'\'' && at == 0 || Some(at) == first,
        }
        previous = byte;
    }
    false
}
