//! Calls written in Python, as LFM and Llama write them: `[find(city="Oslo"), now()]`.

use super::cursor::Cursor;
use crate::json::quoted;

/// After a backslash, Python and JSON read these differently: `\xe9` is one letter in Python.
const UNLIKE_JSON: &[u8] = b"xUNav01234567/\r\n";

/// Reads one call, or a list of them.
pub(super) fn read_python(cursor: &mut Cursor) -> Option<()> {
    if !cursor.take("[") {
        return read_call(cursor);
    }
    loop {
        read_call(cursor)?;
        let has_comma = cursor.take(",");
        if cursor.take("]") {
            return Some(());
        }
        has_comma.then_some(())?;
    }
}

/// An argument without a name is not read, since the order of a schema's keys means nothing.
fn read_call(cursor: &mut Cursor) -> Option<()> {
    cursor.name = cursor.word().to_owned();
    cursor.expect("(")?;
    let mut members = Vec::new();
    while !cursor.take(")") {
        let key = Some(cursor.word()).filter(|key| !key.is_empty())?;
        cursor.expect("=")?;
        let value = &cursor.rest()[..literal_length(cursor.rest())?];
        cursor.at += value.len();
        members.push(format!("{}:{value}", quoted(key)));
        cursor.take(",");
    }
    cursor.add_members(&members);
    Some(())
}

/// The length of the value that starts `text`. The reader of JSON mends Python's quotes and words.
/// It must not be left to guess at anything else, such as `"a" + b`, `r"\d"`, `"""` or `(1, 2)`.
fn literal_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let mut depth = 0usize;
    let mut last = b',';
    while let Some((at, byte)) = bytes.next() {
        match byte {
            _ if byte.is_ascii_whitespace() => continue,
            b',' | b')' if depth == 0 => return Some(at),
            b'(' | b')' | b'#' | b'/' => return None,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            b',' | b':' => {}
            _ if matches!(last, b'"' | b'\'' | b']' | b'}') => return None,
            b'[' | b'{' | b'"' | b'\'' if !b",:[{".contains(&last) => return None,
            b'[' | b'{' => depth += 1,
            b'"' | b'\'' => loop {
                match bytes.next()?.1 {
                    b'\\' if UNLIKE_JSON.contains(&bytes.next()?.1) => return None,
                    b'\\' => {}
                    inner if inner == byte => break,
                    _ => {}
                }
            },
            _ => {}
        }
        last = byte;
    }
    None
}
