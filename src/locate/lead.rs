//! Tells a bracket that opens JSON, however broken, from one that opens prose.

use crate::read::{END, QUOTE_TOKEN, Source, Stop, bare_key_end, is_quote, is_word_byte};

const MAX_WORD_BYTES: usize = 64;

pub(super) enum Lead {
    Json,
    /// Prose, which goes on at this byte.
    Prose(usize),
}

/// Looks past the run of opening brackets at `start` to the first thing inside them.
pub(super) fn lead(source: Source, start: usize, max_depth: usize) -> Result<Lead, Stop> {
    let (mut at, mut innermost, mut count) = (start, 0, 0);
    while let (bracket @ (b'{' | b'['), width) = source.sign(at)? {
        (innermost, count) = (bracket, count + 1);
        if count > max_depth {
            return Ok(Lead::Json);
        }
        at = source.skip_blank(at + width)?;
    }
    let sign = source.sign(at)?.0;
    let is_json = match sign {
        END => true,
        // `the "{" character`
        b'"' | b'\''
            if at == start + 1
                && source.char_before(start) == Some(sign as char)
                && source.byte(at + 1)? == b' ' =>
        {
            false
        }
        b'}' | b']' => matches!((innermost, sign), (b'{', b'}') | (b'[', b']')),
        b'\\' => {
            source.byte(at + 1)? == b'"'
                || source.has(at + 1, "n ")?
                || source.has(at + 1, "n\\")?
        }
        b'/' => matches!(source.byte(at + 1)?, b'/' | b'*' | END),
        b'#' => innermost == b'{' || source.byte(at + 1)? == b' ',
        b'`' => innermost == b'{',
        b'>' => source.opens_line(at),
        b'.' if source.has(at, "...")? => matches!(
            source.byte(source.skip_blank(at + 3)?)?,
            b',' | b'{' | b'[' | b'"' | b'0'..=b'9'
        ),
        b',' => true,
        _ if is_quote(sign) || source.has(at, QUOTE_TOKEN)? => true,
        _ if innermost == b'{' => opens_object(source, at)?,
        b'0'..=b'9' | b'(' | b'<' => true,
        b'-' | b'+' | b'.' => matches!(source.byte(at + 1)?, b'0'..=b'9' | b'I' | END),
        _ => opens_list(source, at)?,
    };
    Ok(if is_json { Lead::Json } else { Lead::Prose(at) })
}

fn opens_object(source: Source, at: usize) -> Result<bool, Stop> {
    let (word_end, next) = word_and_next(source, at)?;
    if word_end > at
        && (matches!(next, b':' | b'=' | b'"' | END) || word_end == at + 1 && next == b'\'')
    {
        return Ok(true);
    }
    // Several words are a key only if a value follows their colon: `{first name: "Ann"}`.
    let Some(key_end) = bare_key_end(source, at, true)? else { return Ok(false) };
    let colon = source.skip_blank(key_end)?;
    let (sign, width) = source.sign(colon)?;
    let value = source.sign(source.skip_blank(colon + width)?)?.0;
    let has_one_word = !source.text[at..key_end].contains(' ');
    let has_value = is_quote(value) || matches!(value, b'{' | b'[' | b'-' | b'0'..=b'9');
    Ok(sign == b':' && (has_one_word || has_value))
}

fn opens_list(source: Source, at: usize) -> Result<bool, Stop> {
    let (word_end, next) = word_and_next(source, at)?;
    let word = &source.text[at..word_end];
    let literals = ["true", "false", "null", "True", "False", "None"];
    let is_literal = |literal: &&str| *literal == word || next == END && literal.starts_with(word);
    Ok(word_end > at
        && (matches!(next, b',' | b'"') && source.byte(word_end)? == next
            || literals.iter().any(is_literal)))
}

/// The end of the word at `start`, and the sign of the token after it.
fn word_and_next(source: Source, start: usize) -> Result<(usize, u8), Stop> {
    let mut at = start;
    while let (sign, width) = source.sign(at)?
        && is_word_byte(sign)
        && at - start < MAX_WORD_BYTES
    {
        at += width;
    }
    Ok((at, source.sign(source.skip_blank(at)?)?.0))
}
