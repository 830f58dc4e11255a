//! Writes text so that it stays text: as a JSON string, or on one line of a message.

use super::string_stop::find_string_stop;

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    push_quoted(&mut out, text);
    out
}

/// Appends `text` as a JSON string.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_escaped(out, text);
    out.push('"');
}

/// Appends `text` as the inside of a JSON string.
pub fn push_escaped(out: &mut String, text: &str) {
    let mut rest = text;
    while let at = find_string_stop(rest.as_bytes(), 0, [b'"'; 2])
        && at < rest.len()
    {
        out.push_str(&rest[..at]);
        push_escape(out, rest.as_bytes()[at]);
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

/// Appends the escape of a quote, a backslash or a control character.
pub fn push_escape(out: &mut String, byte: u8) {
    out.push('\\');
    match byte {
        b'"' => out.push('"'),
        b'\\' => out.push('\\'),
        b'\n' => out.push('n'),
        b'\r' => out.push('r'),
        b'\t' => out.push('t'),
        control => *out += &format!("u{control:04x}"),
    }
}

/// At most `max_chars` characters of `text` on one line, so that untrusted text cannot pose as a
/// part of the message around it.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut line = String::new();
    let mut chars = text.chars();
    for c in chars.by_ref().take(max_chars) {
        match c {
            '\n' => line.push_str("\\n"),
            '\u{2028}' | '\u{2029}' => line.push(' '),
            _ => line.push(if c.is_control() { ' ' } else { c }),
        }
    }
    if chars.next().is_some() {
        line.push('…');
    }
    line
}
