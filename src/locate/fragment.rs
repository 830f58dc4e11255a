//! Notices a well-formed span that is only a piece of a larger, broken value.

use super::reasoning::{may_start_tag, tag_at};
use super::span::Span;
use crate::read::{END, Source, bare_key_end};

/// Whether the text around a span shows it to be a piece of a larger value that lost a bracket
/// or closed too early. `next_start` is where the following span starts.
pub fn is_fragment(text: &str, span: &Span, next_start: usize) -> bool {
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
        || has_stray_closer(text, span.end, next_start)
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
fn has_stray_closer(text: &str, start: usize, end: usize) -> bool {
    let source = Source::whole(text);
    let (mut depth, mut has_json, mut previous) = (0usize, false, END);
    for (at, &byte) in text.as_bytes().iter().enumerate().take(end).skip(start) {
        let is_border = matches!(byte, b'`' | b'~') && source.has_fence(at) == Ok(true)
            || may_start_tag(byte) && matches!(tag_at(source, at), Ok(Some(_)));
        match byte {
            _ if is_border => break,
            b' ' | b'\t' | b'\n' | b'\r' => continue,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            b'}' | b']' if previous == END => continue,
            b'}' | b']' => {
                let is_quoted =
                    source.byte(at + 1) == Ok(previous) && matches!(previous, b'"' | b'\'');
                // `['the [users'] list', 'b']`
                let ends_value = has_json || previous == b'\'';
                if ends_value && !is_quoted && !matches!(previous, b';' | b':' | b'.') {
                    return true;
                }
            }
            _ => {
                has_json |= byte == b'"'
                    || byte == b'\'' && at == start
                    || previous == b',' && !has_json && is_first(text, start, at)
            }
        }
        previous = byte;
    }
    false
}

/// Whether only closing brackets and one comma stand between `start` and `at`.
fn is_first(text: &str, start: usize, at: usize) -> bool {
    let mut gap = text.as_bytes()[start..at].iter().rev().filter(|b| !b.is_ascii_whitespace());
    gap.nth(1).is_none_or(|byte| matches!(byte, b'}' | b']'))
}
