//! Strings: their escapes and raw control characters. `quotes` decides where one ends.

use super::halt::{Stop, SyntaxFlaw};
use super::open_string::OpenString;
use super::quotes::{Quote, QuoteRole};
use super::reader::Reader;
use super::source::{CURLY_DOUBLE, CURLY_SINGLE, END, Source, find_string_stop, is_word_byte};
use super::tape::{Kind, Node, Tape};
use crate::fix::FixKind;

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
            tape.node(node).end = self.at;
            self.string = Some(string);
        })?;
        let start = tape.node(node).start;
        match string.quote {
            b'"' => {}
            b'\'' => tape.fix(FixKind::SingleQuotes, node, start, end),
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
                _ if sign == string.quote || string.quote == CURLY_DOUBLE && sign == b'"' => {
                    let is_key = tape.node(string.node).is_key();
                    let closer = self.stack.last().filter(|_| !is_key).map(|frame| frame.closer);
                    let content_start = string.content_start;
                    let quote = Quote { source, sign, at, width, content_start, closer };
                    let is_end = if sign == string.quote {
                        quote.role(&mut string.inner)? == QuoteRole::End
                    } else {
                        quote.closes_curly(&mut string.inner)?
                    };
                    if is_end {
                        return match string.unclear_escape {
                            Some(at) if string.keeps_backslash => SyntaxFlaw::UnclearEscape.at(at),
                            _ => Ok(at + width),
                        };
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

    /// Returns the escape's width.
    fn read_escape(
        &mut self,
        source: Source,
        tape: &mut Tape,
        string: &mut OpenString,
    ) -> Result<usize, Stop> {
        let at = self.at;
        tape.node(string.node).flags |= Node::ESCAPED;
        let letter = source.byte(at + 1)?;
        match letter {
            b'"' | b'/' => return Ok(2),
            b'\\' | b'b' | b'f' | b'n' | b'r' | b't' => {
                if letter != b'\\' && starts_with_letter(source, at + 2)? {
                    self.backslashes.before_letter.get_or_insert(at);
                }
                if matches!(letter, b'\\' | b'b' | b'f') || source.byte(at + 2)?.is_ascii_digit() {
                    string.unclear_escape.get_or_insert(at);
                }
                return Ok(2);
            }
            b'u' if has_hex_digits(source, at + 2)? => {
                // A stream must not show half of a surrogate pair, so both are taken at once.
                let is_high = source.has(at + 2, "d")?
                    && matches!(source.byte(at + 3)? | 0x20, b'8' | b'9' | b'a' | b'b');
                let is_pair = is_high
                    && source.byte(at + 6)? == b'\\'
                    && source.byte(at + 7)? == b'u'
                    && has_hex_digits(source, at + 8)?;
                return Ok(if is_pair { 12 } else { 6 });
            }
            // In Python's quotes these are escapes, and in a path they are not.
            b'x' | b'U'
                if string.quote == b'\''
                    && source.byte(at + 2)?.is_ascii_hexdigit()
                    && source.byte(at + 3)?.is_ascii_hexdigit() =>
            {
                return SyntaxFlaw::UnclearEscape.at(at);
            }
            _ => {}
        }
        let is_dropped = letter == b'\'' || letter == b'_' && tape.node(string.node).is_key();
        if !is_dropped {
            (string.keeps_backslash, self.backslashes.any_kept) = (true, true);
        }
        let width = if letter.is_ascii_graphic() { 2 } else { 1 };
        // In single quotes `\'` is how an apostrophe is meant to be written.
        if letter != string.quote {
            tape.fix(FixKind::IllegalEscape, string.node, at, at + width);
        }
        Ok(width)
    }
}

fn starts_with_letter(source: Source, at: usize) -> Result<bool, Stop> {
    let sign = source.sign(at)?.0;
    Ok(sign.is_ascii_alphabetic() || sign >= 0x80 && is_word_byte(sign))
}

fn has_hex_digits(source: Source, start: usize) -> Result<bool, Stop> {
    for at in start..start + 4 {
        if !source.byte(at)?.is_ascii_hexdigit() {
            return Ok(false);
        }
    }
    Ok(true)
}
