//! Puts untrusted text on one short line, so that it cannot pose as a part of our message.

use crate::issue::PathStep;
use crate::json::number::push_integer;
use crate::json::push_quoted;

const MAX_KEY_CHARS: usize = 40;
/// A longer path shows this many steps at each end.
const END_STEPS: usize = 6;

/// Appends at most `max_chars` characters of `text`, with line breaks and controls made visible.
pub(super) fn push_line(out: &mut String, text: &str, max_chars: usize) {
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == max_chars => return out.push('…'),
            '\n' => out.push_str("\\n"),
            '\u{2028}' | '\u{2029}' => out.push(' '),
            _ => out.push(if c.is_control() { ' ' } else { c }),
        }
    }
}

/// Appends a path such as `lines[0].qty`.
pub(super) fn push_path(out: &mut String, path: &[PathStep]) {
    if path.is_empty() {
        out.push_str("(root)");
    }
    for (place, step) in path.iter().enumerate() {
        match step {
            _ if place == END_STEPS && place + END_STEPS < path.len() => out.push('…'),
            _ if place > END_STEPS && place + END_STEPS < path.len() => {}
            PathStep::Index(index) => {
                out.push('[');
                push_integer(out, *index as usize);
                out.push(']');
            }
            PathStep::Key(key) => {
                let mut short = String::new();
                push_line(&mut short, key, MAX_KEY_CHARS);
                if !key.is_empty()
                    && key
                        .bytes()
                        .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'$' | b'-'))
                {
                    out.push_str(if place > 0 { "." } else { "" });
                    out.push_str(&short);
                } else {
                    out.push('[');
                    push_quoted(out, &short);
                    out.push(']');
                }
            }
        }
    }
}
