//! Writes text as a JSON string.

/// Appends `text` in double quotes.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_escaped(out, text);
    out.push('"');
}

/// Appends `text` as the inside of a JSON string.
pub fn push_escaped(out: &mut String, text: &str) {
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte >= 0x20 && byte != b'"' && byte != b'\\' {
            continue;
        }
        out.push_str(&text[copied..at]);
        copied = at + 1;
        out.push('\\');
        match byte {
            b'"' | b'\\' => out.push(byte as char),
            b'\n' => out.push('n'),
            b'\r' => out.push('r'),
            b'\t' => out.push('t'),
            _ => {
                out.push_str(if byte < 0x10 { "u000" } else { "u001" });
                out.push(b"0123456789abcdef"[usize::from(byte & 0xf)] as char);
            }
        }
    }
    out.push_str(&text[copied..]);
}
