//! The structure of a value: brackets, commas and colons, on an explicit stack.

use super::halt::{Stop, SyntaxFlaw};
use super::lookahead::{bare_key_end, starts_item};
use super::reader::{Expect, OpenContainer, Reader};
use super::source::{END, QUOTE_TOKEN, Source, is_quote, is_word_byte};
use super::tape::{Kind, Node, NodeId, Tape};
use crate::fix::FixKind;

impl Reader {
    /// Reads on, and returns the byte after the value once it is whole.
    pub fn advance(&mut self, source: Source, tape: &mut Tape) -> Result<usize, Stop> {
        loop {
            self.read_plain(source, tape)?;
            if self.string.is_some() {
                self.read_string(source, tape)?;
            }
            let Some(&frame) = self.stack.last() else {
                if self.expect == Expect::Separator {
                    return self.backslashes.check().map(|()| self.at);
                }
                self.read_value(source, tape, source.sign(self.at)?)?;
                continue;
            };
            let (sign, width) = self.skip_gap(source, tape, frame)?;
            match (self.expect, sign) {
                (_, END) => return SyntaxFlaw::Cut.at(self.at),
                (_, b'`' | b'~') if source.has_fence(self.at)? => {
                    return SyntaxFlaw::Cut.at(self.at);
                }
                (Expect::Entry | Expect::Separator, _) if sign == frame.closer => {
                    self.close(source, tape, frame, width)?;
                }
                (Expect::Separator, b',') => {
                    self.note_comma(self.at, self.at + width);
                    self.take_punctuation(tape, frame.node, width, Expect::Entry);
                }
                (Expect::Colon, b':') => {
                    self.take_punctuation(tape, frame.node, width, Expect::Value);
                }
                (Expect::Colon, _) => return SyntaxFlaw::ExpectedColon.at(self.at),
                _ if self.has_ellipsis(source, sign)? => {
                    return SyntaxFlaw::Placeholder.at(self.at);
                }
                (Expect::Separator, _) => self.supply_comma(source, tape, frame, sign)?,
                (Expect::Entry, _) if frame.closer == b'}' => {
                    self.read_key(source, tape, frame, (sign, width))?;
                }
                _ => self.read_value(source, tape, (sign, width))?,
            }
        }
    }

    fn take_punctuation(&mut self, tape: &mut Tape, node: NodeId, width: usize, then: Expect) {
        if width > 1 {
            tape.fix(FixKind::FullWidthPunctuation, node, self.at, self.at + width);
        }
        self.at += width;
        self.expect = then;
    }

    #[inline(always)]
    fn has_ellipsis(&self, source: Source, sign: u8) -> Result<bool, Stop> {
        Ok(sign == b'.' && source.has(self.at, "..")?
            || sign == 0xe2 && source.has(self.at, "…")?)
    }

    fn read_value(
        &mut self,
        source: Source,
        tape: &mut Tape,
        (sign, width): (u8, usize),
    ) -> Result<(), Stop> {
        let (kind, closer) = match sign {
            b'{' => (Kind::Object, b'}'),
            b'[' => (Kind::List, b']'),
            b'(' if !self.stack.is_empty() => (Kind::List, b')'),
            _ if is_quote(sign) => return self.open_string(source, tape, (sign, width), 0),
            b'`' if !self.stack.is_empty() => return self.open_string(source, tape, (sign, 1), 0),
            b'<' if source.has(self.at, QUOTE_TOKEN)? => {
                return self.open_string(source, tape, (sign, QUOTE_TOKEN.len()), 0);
            }
            _ => return self.read_word(source, tape),
        };
        if self.stack.is_empty() && self.read_escaped_json(source, tape)? {
            return Ok(());
        }
        if self.stack.len() >= self.max_depth {
            return SyntaxFlaw::TooDeep.at(self.at);
        }
        let node = self.open_container(tape, kind, closer);
        self.take_punctuation(tape, node, width, Expect::Entry);
        Ok(())
    }

    fn read_key(
        &mut self,
        source: Source,
        tape: &mut Tape,
        frame: OpenContainer,
        (sign, width): (u8, usize),
    ) -> Result<(), Stop> {
        if is_quote(sign) {
            return self.open_string(source, tape, (sign, width), Node::KEY);
        }
        if sign == b'<' && source.has(self.at, QUOTE_TOKEN)? {
            return self.open_string(source, tape, (sign, QUOTE_TOKEN.len()), Node::KEY);
        }
        if sign == b'{' && !frame.doubled && frame.node + 1 == tape.nodes.len() {
            tape.fix(FixKind::DoubledBraces, frame.node, self.at, self.at + width);
            if let Some(frame) = self.stack.last_mut() {
                frame.doubled = true;
            }
            self.at += width;
            return Ok(());
        }
        // After a missing comma, the first of several words may belong to the value before.
        let allow_spaces = self.comma.is_some() || frame.node + 1 == tape.nodes.len();
        // In `1,000: …` and `12 30:45` the digits may belong to the number before them.
        let follows_digit = source.char_before(self.value_end).is_some_and(|c| c.is_ascii_digit());
        let is_digits = sign.is_ascii_digit() && follows_digit && self.at == self.value_end + 1;
        let Some(end) = bare_key_end(source, self.at, allow_spaces)?.filter(|_| !is_digits) else {
            let flaw =
                if sign.is_ascii_digit() { SyntaxFlaw::BadNumber } else { SyntaxFlaw::ExpectedKey };
            return flaw.at(self.at);
        };
        let node = tape.open(Kind::String, self.at);
        let has_escapes = source.text[self.at..end].contains('\\');
        tape.node(node).flags =
            Node::KEY | Node::BARE | if has_escapes { Node::ESCAPED } else { 0 };
        tape.fix(FixKind::BareKey, node, self.at, end);
        self.finish_value(tape, node, end);
        Ok(())
    }

    fn supply_comma(
        &mut self,
        source: Source,
        tape: &mut Tape,
        frame: OpenContainer,
        sign: u8,
    ) -> Result<(), Stop> {
        let bytes = source.text.as_bytes();
        let last = bytes[self.value_end - 1];
        let apart = self.at > self.value_end || matches!(last, b'}' | b']');
        let follows = match frame.closer {
            b'}' if is_quote(sign) => true,
            b'}' => apart && is_word_byte(sign) && bare_key_end(source, self.at, false)?.is_some(),
            b']' => apart && starts_item(source, self.at)?,
            // Python joins neighbouring strings in parentheses, so there it is no missing comma.
            _ => false,
        };
        if !follows {
            return SyntaxFlaw::ExpectedSeparator.at(self.at);
        }
        let gap = &bytes[self.value_end..self.at];
        if last.is_ascii_digit() && !gap.contains(&b'\n') {
            // `12 500` may be one number, and `5 -2` a sum or a range.
            let digits = source.skip_while(self.at, |byte| byte.is_ascii_digit())? - self.at;
            if digits == 3 || sign == b'-' || !gap.contains(&b' ') {
                return SyntaxFlaw::BadNumber.at(self.at);
            }
        }
        tape.fix(FixKind::MissingComma, frame.node, self.value_end, self.value_end);
        self.expect = Expect::Entry;
        Ok(())
    }

    fn close(
        &mut self,
        source: Source,
        tape: &mut Tape,
        frame: OpenContainer,
        width: usize,
    ) -> Result<(), Stop> {
        let node = frame.node;
        let mut end = self.at + width;
        if let Some(comment) = self.closing_comment {
            return SyntaxFlaw::Placeholder.at(comment);
        }
        // `(5)` is the number 5, or minus 5 in accounts, but no list.
        if frame.closer == b')' && !frame.has_comma && node + 1 < tape.nodes.len() {
            return SyntaxFlaw::ExpectedValue.at(tape.node(node).start);
        }
        let mut second_brace = end;
        if frame.doubled {
            second_brace = source.skip_blank(end)?;
            match source.sign(second_brace)? {
                (b'}', width) => end = second_brace + width,
                // `{{"a": 1}` is whole, unless it is a part of something or more of it follows.
                (END | b'`' | b'<', _) if self.stack.len() == 1 => second_brace = end,
                (END, _) => return SyntaxFlaw::Cut.at(second_brace),
                _ => return SyntaxFlaw::ExpectedSeparator.at(second_brace),
            }
        }
        if let Some((start, end)) = self.comma {
            tape.fix(FixKind::TrailingComma, node, start, end);
        }
        self.take_punctuation(tape, node, width, Expect::Separator);
        if second_brace < end {
            tape.fix(FixKind::DoubledBraces, node, second_brace, end);
        }
        if frame.closer == b')' {
            let start = tape.node(node).start;
            tape.fix(FixKind::PythonLiteral, node, start, end);
        }
        self.finish_container(tape, end);
        Ok(())
    }
}
