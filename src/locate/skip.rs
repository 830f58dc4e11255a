//! Finds the end of a broken value, so that none of its parts is taken for an answer.

use super::reasoning::{may_start_tag, tag_at};
use crate::read::{END, Halt, Source, Stop, SyntaxFlaw, is_quote};

/// Counts brackets outside strings. Quotes cannot be trusted here, so one opens a string only
/// where a value can start, and closes it only where a value can end.
pub(super) struct Skipper {
    pub at: usize,
    depth: usize,
    quote: Option<u8>,
    value_may_start: bool,
}

impl Skipper {
    pub fn new(at: usize, depth: usize) -> Self {
        Skipper { at, depth: depth.max(1), quote: None, value_may_start: true }
    }

    /// Returns the byte after the broken value, which may be the end of the text.
    pub fn advance(&mut self, source: Source, max_depth: usize) -> Result<usize, Stop> {
        loop {
            let at = self.at;
            let (sign, mut width) = source.sign(at)?;
            if sign == END || self.meets_border(source, sign)? {
                return Ok(at);
            }
            match (self.quote, sign) {
                (_, b' ' | b'\t' | b'\n' | b'\r') => {}
                (Some(_), b'\\') => {
                    if matches!(source.byte(at + 1)?, b'\\' | b'"' | b'\'') {
                        width = 2;
                    }
                }
                (Some(quote), _) => {
                    if sign == quote && value_may_end(source, at + width)? {
                        (self.quote, self.value_may_start) = (None, false);
                    }
                }
                (None, _) if is_quote(sign) && self.value_may_start => self.quote = Some(sign),
                (None, b'}' | b']') if self.depth == 1 => return Ok(at + width),
                (None, b'{' | b'[') if self.depth >= max_depth => {
                    return Err(Stop::Halt(Halt { flaw: SyntaxFlaw::TooDeep, at }));
                }
                (None, _) => {
                    self.depth += usize::from(matches!(sign, b'{' | b'['));
                    self.depth -= usize::from(matches!(sign, b'}' | b']'));
                    self.value_may_start = matches!(sign, b'{' | b'[' | b',' | b':');
                }
            }
            self.at += width;
        }
    }

    /// A fence, or the end of reasoning, ends even a value whose brackets never close.
    fn meets_border(&self, source: Source, sign: u8) -> Result<bool, Stop> {
        if matches!(sign, b'`' | b'~') {
            return Ok(self.quote.is_none() && source.has_fence(self.at)?);
        }
        let ends_reasoning =
            may_start_tag(sign) && tag_at(source, self.at)?.is_some_and(|tag| tag.closes);
        Ok(ends_reasoning && (self.quote.is_none() || source.opens_line(self.at)))
    }
}

fn value_may_end(source: Source, at: usize) -> Result<bool, Stop> {
    let next = source.sign(source.skip_while(at, |byte| byte == b' ')?)?.0;
    Ok(matches!(next, b',' | b':' | b'}' | b']' | b'\n' | b'\r' | END))
}
