//! Questions about the text ahead, asked before the reader commits to a reading.

use super::halt::Stop;
use super::literal::literal;
use super::source::{END, Source, is_quote, is_word_byte};

/// No key that a model leaves unquoted, or that we look ahead over, is longer.
const MAX_KEY_BYTES: usize = 200;

/// The end of the unquoted key at `start`, if a colon (or the end of the text) follows it.
pub fn bare_key_end(
    source: Source,
    start: usize,
    allow_spaces: bool,
) -> Result<Option<usize>, Stop> {
    let (mut at, mut end) = (start, start);
    while at - start <= MAX_KEY_BYTES {
        let (sign, width) = source.hot_sign(at)?;
        let inside = at > start;
        if is_word_byte(sign) || inside && matches!(sign, b'-' | b'.') && at == end {
            at += width;
            end = at;
        } else if sign == b' ' && inside && allow_spaces || source.has(at, "\\_")? {
            at += 1;
        } else {
            let next = source.sign(source.skip_blank(end)?)?.0;
            return Ok((inside && matches!(next, b':' | END)).then_some(end));
        }
    }
    Ok(None)
}

/// Whether a key and its colon stand at `start`.
pub(super) fn starts_member(source: Source, start: usize) -> Result<bool, Stop> {
    let (quote, width) = source.sign(start)?;
    if !is_quote(quote) {
        return Ok(bare_key_end(source, start, false)?.is_some());
    }
    let mut at = start + width;
    while at - start <= MAX_KEY_BYTES {
        let (sign, width) = source.sign(at)?;
        at += width;
        match sign {
            END => return Ok(true),
            b'\n' => return Ok(false),
            b'\\' => at += source.sign(at)?.1,
            _ if sign == quote => {
                return Ok(matches!(source.sign(source.skip_blank(at)?)?.0, b':' | END));
            }
            _ => {}
        }
    }
    Ok(false)
}

/// Whether something that can only be a list's next item stands at `at`.
pub(super) fn starts_item(source: Source, at: usize) -> Result<bool, Stop> {
    let sign = source.sign(at)?.0;
    if is_quote(sign) || matches!(sign, b'{' | b'[' | b'0'..=b'9') {
        return Ok(true);
    }
    if sign == b'-' {
        return Ok(source.byte(at + 1)?.is_ascii_digit());
    }
    let end = source.skip_while(at, |byte| byte.is_ascii_alphabetic())?;
    Ok(literal(&source.text[at..end]).is_some())
}

/// Whether a comment starts at `at`.
pub(super) fn starts_comment(source: Source, at: usize) -> Result<bool, Stop> {
    Ok(match source.byte(at)? {
        b'#' => true,
        b'/' => matches!(source.byte(at + 1)?, b'/' | b'*' | END),
        _ => false,
    })
}
