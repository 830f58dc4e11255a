//! Decides whether an unescaped quote ends its string.
//!
//! A quote that JSON's punctuation follows ends the string, and so does one where a comma is
//! missing. Any other must explain itself as half of a pair, an inch mark or an apostrophe.

use super::halt::{Stop, SyntaxFlaw};
use super::lookahead::{starts_comment, starts_item, starts_member};
use super::source::{CURLY_DOUBLE, CURLY_SINGLE, END, Source, is_quote, is_word_byte};

#[derive(PartialEq)]
pub(super) enum QuoteRole {
    End,
    Text,
}

/// The quotes that a string has taken as text so far.
#[derive(Clone, Copy, Default)]
pub(super) struct InnerQuotes {
    pub first: Option<usize>,
    latest: usize,
    in_pair: bool,
    /// Whether a `\"` has opened a pair.
    in_escaped_pair: bool,
    /// The latest curly quote, with `”` for any that closed a quotation.
    pub curly: Option<char>,
}

impl InnerQuotes {
    /// Takes in a `\"`, which may pair with an unescaped quote: `class=\"tip">`.
    pub fn pass_escaped(&mut self) {
        self.in_escaped_pair ^= !std::mem::take(&mut self.in_pair);
    }

    fn in_quotation(&self) -> bool {
        self.curly.is_some_and(|mark| mark != '”')
    }

    fn take_as_text(&mut self, at: usize) -> QuoteRole {
        self.first.get_or_insert(at);
        self.latest = at;
        QuoteRole::Text
    }
}

pub(super) struct Quote<'a> {
    pub source: Source<'a>,
    pub sign: u8,
    pub at: usize,
    pub width: usize,
    pub content_start: usize,
    /// The bracket that will close the container, for a value inside one.
    pub closer: Option<u8>,
}

/// What follows a quote: the very next sign, and the first that is not blank, with its place.
struct After {
    next: u8,
    token: u8,
    token_at: usize,
}

impl Quote<'_> {
    pub fn role(&self, inner: &mut InnerQuotes) -> Result<QuoteRole, Stop> {
        let is_single = matches!(self.sign, b'\'' | CURLY_SINGLE);
        if !is_single && self.closer.is_none() {
            return Ok(QuoteRole::End);
        }
        let next = self.source.hot_sign(self.at + self.width)?.0;
        if !inner.in_pair && matches!(next, b',' | b'}' | b']') {
            if next == b',' && inner.in_quotation() && self.sentence_goes_on()? {
                inner.curly = Some('”');
                return Ok(inner.take_as_text(self.at));
            }
            return Ok(QuoteRole::End);
        }
        self.weigh(inner, next, is_single)
    }

    /// Whether this straight quote ends a string that a curly one opened, as in `“Fen",`. Only the
    /// first can, since a second may be its partner.
    pub fn closes_curly(&self, inner: &mut InnerQuotes) -> Result<bool, Stop> {
        let may_end = inner.first.is_none() && !self.before().is_some_and(leads_into_quotation);
        let is_end = may_end && self.border_after()?.is_some();
        inner.first.get_or_insert(self.at);
        Ok(is_end)
    }

    /// Whether this curly quote ends a string that a straight one opened, as in `"north”,↵"to":`.
    /// Only one with no partner can, and only where the line ends, so valid JSON stays as it is.
    pub fn closes_straight(&self, inner: &mut InnerQuotes) -> Result<bool, Stop> {
        let (source, mark) = (self.source, self.source.char_at(self.at));
        if let (Some(_), None, Some('”')) = (self.closer, inner.curly, mark)
            && let Some(next_at) = self.border_after()?
            && !is_word_byte(source.sign(next_at)?.0)
        {
            // `["a”, “b"]` may be one item or two.
            if source.sign(next_at)?.0 == CURLY_DOUBLE {
                return SyntaxFlaw::UnclearQuote.at(self.at);
            }
            if source.text[self.at..next_at].contains('\n') {
                return Ok(true);
            }
        }
        let closes_low = (inner.curly, mark) == (Some('„'), Some('“'));
        inner.curly = if closes_low { Some('”') } else { mark };
        Ok(false)
    }

    /// Where the next entry, the closing bracket or a key's colon stands, if one follows this quote.
    fn border_after(&self) -> Result<Option<usize>, Stop> {
        let (source, at) = (self.source, self.source.skip_blank(self.at + self.width)?);
        if self.closer.is_none() || source.byte(at)? != b',' {
            return Ok((source.byte(at)? == self.closer.unwrap_or(b':')).then_some(at));
        }
        let next_at = source.skip_blank(at + 1)?;
        let is_entry = match self.closer {
            Some(b'}') => starts_member(source, next_at)?,
            _ => is_quote(source.sign(next_at)?.0),
        };
        Ok(is_entry.then_some(next_at))
    }

    /// Whether words, and no entry, follow the comma after this quote: `„sicher", was`.
    fn sentence_goes_on(&self) -> Result<bool, Stop> {
        let (source, at) = (self.source, self.source.skip_blank(self.at + 2)?);
        Ok(is_word_byte(source.sign(at)?.0)
            && !starts_member(source, at)?
            && (self.closer == Some(b'}') || !starts_item(source, at)?))
    }

    /// Whether this quote marks a Hebrew abbreviation, which has it before its last letter: `ש"ח`.
    fn is_gershayim(&self) -> Result<bool, Stop> {
        const HEBREW: u8 = 0xd7;
        Ok(matches!(self.before(), Some('א'..='ת'))
            && self.source.byte(self.at + 1)? == HEBREW
            && self.source.byte(self.at + 3)? != HEBREW)
    }

    fn weigh(&self, inner: &mut InnerQuotes, next: u8, is_single: bool) -> Result<QuoteRole, Stop> {
        let before = self.before();
        if is_single && before.is_some_and(is_word_char) && is_word_byte(next) {
            return Ok(QuoteRole::Text);
        }
        let Some(closer) = self.closer else { return Ok(QuoteRole::End) };
        if self.is_gershayim()? {
            return Ok(inner.take_as_text(self.at));
        }
        let token_at = self.source.skip_blank(self.at + self.width)?;
        let after = After { next, token: self.source.sign(token_at)?.0, token_at };
        if !inner.in_pair && self.ends_string(closer, &after)? {
            return Ok(QuoteRole::End);
        }
        // A colon makes the quoted text a key, and a plus makes the strings a sum.
        let earlier = self.source.text[self.content_start..self.at].trim_end_matches(' ');
        let is_code =
            matches!(after.token, b':' | b'+') || !inner.in_pair && earlier.ends_with('+');
        let in_list = closer != b'}';
        if is_code {
            return SyntaxFlaw::UnclearQuote.at(self.at);
        } else if inner.in_pair {
            // In `"a "/* note */,"b"` the pair may be a comment between two items.
            let is_border = in_list
                && matches!(before, Some(',' | '/'))
                && starts_comment(self.source, inner.latest + self.width)?;
            if is_border || !self.can_close_pair(in_list, &after)? {
                return SyntaxFlaw::UnclearQuote.at(self.at);
            }
            inner.in_pair = false;
        } else if inner.in_quotation() && !before.is_some_and(char::is_whitespace) {
            // `„Ruhetag"`: nothing is left open.
            inner.curly = Some('”');
        } else if inner.in_escaped_pair && !is_single && self.can_close_pair(in_list, &after)? {
            inner.in_escaped_pair = false;
        } else if self.can_open_pair(next) {
            // In a list, `"a", "b"` within a string may be the border between two items.
            if in_list && inner.first.is_some() && earlier.ends_with([',', '[']) {
                return SyntaxFlaw::UnclearQuote.at(self.at);
            }
            inner.in_pair = true;
        } else if !before.is_some_and(|c| c.is_ascii_digit() || is_single && c == 's') {
            // Neither `3/8"` nor `the dogs' bowl`.
            return SyntaxFlaw::UnclearQuote.at(self.at);
        }
        Ok(inner.take_as_text(self.at))
    }

    fn before(&self) -> Option<char> {
        self.source.char_before(self.at).filter(|_| self.at > self.content_start)
    }

    fn ends_string(&self, closer: u8, after: &After) -> Result<bool, Stop> {
        let (source, at) = (self.source, after.token_at);
        let is_apart = at > self.at + self.width;
        if matches!(after.token, b',' | b'}' | b']' | END) || after.token == closer {
            return Ok(true);
        }
        if starts_comment(source, at)? {
            // `"use "#fff" here"` quotes a colour.
            return Ok(is_apart || !self.before().is_some_and(leads_into_quotation));
        }
        if is_apart && (source.has_fence(at)? || source.has(at, "...")?) {
            return Ok(true);
        }
        if closer == b'}' {
            // In `"27""}` the second quote starts no key.
            let may_be_key = is_apart || is_quote(after.token) && source.byte(at + 1)? != b'}';
            Ok(may_be_key && starts_member(source, at)?)
        } else {
            Ok(is_apart && starts_item(source, at)?)
        }
    }

    fn can_open_pair(&self, next: u8) -> bool {
        let leads_in = self.before().is_none_or(|c| leads_into_quotation(c) || !c.is_ascii());
        !next.is_ascii_whitespace() && (leads_in || next.is_ascii_alphanumeric())
    }

    fn can_close_pair(&self, in_list: bool, after: &After) -> Result<bool, Stop> {
        let source = self.source;
        if self.before().is_some_and(char::is_whitespace) || after.next.is_ascii_alphanumeric() {
            return Ok(false);
        }
        if in_list && is_quote(after.token) && after.token != after.next {
            return Ok(false);
        }
        if !matches!(after.token, b',' | b']' | b'}') {
            return Ok(true);
        }
        // The string may really end here, with the pair never closed.
        let beyond = source.skip_blank(after.token_at + source.sign(after.token_at)?.1)?;
        let sign = source.sign(beyond)?.0;
        Ok(match after.token {
            b',' if in_list => !starts_item(source, beyond)?,
            b',' => !starts_member(source, beyond)?,
            _ => {
                let line_ends = source.text[after.token_at..beyond].contains('\n');
                !line_ends && !matches!(sign, b',' | b']' | b'}' | b'{' | b'[' | END)
            }
        })
    }
}

/// Backticks also mark code, so the second must plainly end the value, and `` `"a"` `` may be a
/// string that is marked as code.
pub(super) fn check_closing_backtick(source: Source, start: usize, at: usize) -> Result<(), Stop> {
    let content = &source.text[start..at];
    let next = source.sign(source.skip_blank(at + 1)?)?.0;
    let is_quoted = |quote| content.starts_with(quote) && content.ends_with(quote);
    if matches!(next, b',' | b'}' | b']' | END) && !is_quoted('"') && !is_quoted('\'') {
        Ok(())
    } else {
        SyntaxFlaw::UnclearQuote.at(at)
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii()
}

fn leads_into_quotation(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '(' | '[' | '{' | '=' | ':' | ',' | '/' | '-' | '>' | '*' | '`')
}
