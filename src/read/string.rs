//! Strings: their quotes and raw control characters. `quotes` decides where one ends, and `escape`
//! what its backslashes mean.

use super::halt::{Stop, SyntaxFlaw};
use super::open_string::OpenString;
use super::quotes::{Quote, QuoteRole, check_closing_backtick};
use super::reader::Reader;
use super::source::{CURLY_DOUBLE, CURLY_SINGLE, END, QUOTE_TOKEN, STRING_STOPS, Source};
use super::tape::{Kind, NodeId, Tape};
use crate::fix::FixKind;
use crate::json::find_string_stop;

impl Reader {
    pub(super) fn open_string(
        &mut self,
        source: Source,
        tape: &mut Tape,
        (quote, width): (u8, usize),
        flags: u8,
    ) -> Result<(), Stop> {
        // Python's triple quotes would otherwise read as a string that starts with two quotes.
        if source.hot_sign(self.at + 1)?.0 == quote && source.byte(self.at + 2)? == quote {
            return SyntaxFlaw::UnclearQuote.at(self.at);
        }
        let node = tape.open(Kind::String, self.at);
        self.at += width;
        let opened = tape.node(node);
        (opened.flags, opened.end) = (flags, self.at);
        self.string = Some(OpenString::new(node, tape.fixes.len(), quote, self.at));
        Ok(())
    }

    pub(super) fn read_string(&mut self, source: Source, tape: &mut Tape) -> Result<(), Stop> {
        let Some(mut string) = self.string.take() else { return Ok(()) };
        let node = string.node;
        let end = self.find_string_end(source, tape, &mut string).inspect_err(|_| {
            tape.node(node).end = self.backslashes.first_pending().unwrap_or(self.at);
            self.string = Some(string);
        })?;
        let start = tape.node(node).start;
        match string.quote {
            b'"' => {}
            b'\'' => tape.fix(FixKind::SingleQuotes, node, start, end),
            b'`' => tape.fix(FixKind::Backticks, node, start, end),
            b'<' => tape.fix(FixKind::QuoteToken, node, start, end),
            _ => tape.fix(FixKind::CurlyQuotes, node, start, end),
        }
        self.finish_value(tape, node, end);
        Ok(())
    }

    fn find_string_end(
        &mut self,
        source: Source,
        tape: &mut Tape,
        string: &mut OpenString,
    ) -> Result<usize, Stop> {
        let stops = match string.quote {
            CURLY_DOUBLE | CURLY_SINGLE => [source.byte(string.content_start - 3)?, b'"'],
            b'<' => return find_closing_token(source, tape, string.node, &mut self.at),
            b'`' => [b'`', b'$'],
            b'"' => STRING_STOPS,
            quote => [quote; 2],
        };
        loop {
            self.at = find_string_stop(source.text.as_bytes(), self.at, stops);
            let at = self.at;
            let (sign, mut width) = source.hot_sign(at)?;
            match sign {
                END => return self.fail_unclosed(source, string),
                b'\\' => width = self.read_escape(source, tape, string)?,
                0..0x20 => tape.fix(FixKind::ControlCharacter, string.node, at, at + 1),
                b'$' if source.byte(at + 1)? == b'{' => return SyntaxFlaw::Placeholder.at(at),
                b'`' => {
                    check_closing_backtick(source, string.content_start, at)?;
                    return self.backslashes.settle(string).map(|()| at + 1);
                }
                b'"' | b'\'' | CURLY_DOUBLE | CURLY_SINGLE => {
                    let is_key = tape.node(string.node).is_key();
                    let closer = self.stack.last().filter(|_| !is_key).map(|frame| frame.closer);
                    let content_start = string.content_start;
                    let quote = Quote { source, sign, at, width, content_start, closer };
                    let is_end = match (string.quote, sign) {
                        _ if sign == string.quote => {
                            quote.role(&mut string.inner)? == QuoteRole::End
                        }
                        (CURLY_DOUBLE, b'"') => quote.closes_curly(&mut string.inner)?,
                        (b'"', CURLY_DOUBLE) if self.reads_intent => {
                            quote.closes_straight(&mut string.inner)?
                        }
                        _ => false,
                    };
                    if is_end {
                        if (string.quote, sign) == (b'"', CURLY_DOUBLE) {
                            tape.fix(FixKind::CurlyQuotes, string.node, at, at + width);
                        }
                        return self.backslashes.settle(string).map(|()| at + width);
                    }
                    if sign == string.quote {
                        tape.fix(FixKind::InnerQuote, string.node, at, at + width);
                    }
                }
                _ => {}
            }
            self.at += width;
        }
    }

    /// A string that runs on to a closing bracket at the very end was not cut: a quote misled us.
    fn fail_unclosed(&self, source: Source, string: &OpenString) -> Result<usize, Stop> {
        match string.inner.first {
            Some(at) if source.text.trim_end().ends_with(['}', ']', '`']) => {
                SyntaxFlaw::UnclearQuote.at(at)
            }
            _ => SyntaxFlaw::Cut.at(self.at),
        }
    }
}

/// Reads on in a string between quote tokens, where every other character stands for itself.
fn find_closing_token(
    source: Source,
    tape: &mut Tape,
    node: NodeId,
    at: &mut usize,
) -> Result<usize, Stop> {
    loop {
        *at = find_string_stop(source.text.as_bytes(), *at, [b'<'; 2]);
        match source.byte(*at)? {
            END => return SyntaxFlaw::Cut.at(*at),
            b'<' if source.has(*at, QUOTE_TOKEN)? => return Ok(*at + QUOTE_TOKEN.len()),
            b'\\' => tape.keep_backslash(node, *at),
            _ => {}
        }
        *at += 1;
    }
}
