//! The backslashes in a string: which are escapes, and which stand for themselves.

use super::backslashes::refuse;
use super::halt::{Stop, SyntaxFlaw};
use super::open_string::OpenString;
use super::reader::Reader;
use super::source::{Source, is_word_byte};
use super::tape::{Node, Tape};
use super::tex::{Backslash, Meaning};
use crate::fix::FixKind;

impl Reader {
    /// Reads the backslash at the reader's place, and returns its escape's width.
    pub(super) fn read_escape(
        &mut self,
        source: Source,
        tape: &mut Tape,
        string: &mut OpenString,
    ) -> Result<usize, Stop> {
        let at = self.at;
        tape.node(string.node).flags |= Node::ESCAPED;
        string.has_backslash = true;
        let letter = source.byte(at + 1)?;
        if self.reads_intent && is_garbled_escape(source, at)? {
            return SyntaxFlaw::GarbledEscape.at(at);
        }
        match letter {
            b'"' => {
                string.inner.pass_escaped();
                return Ok(2);
            }
            b'/' => return Ok(2),
            b'\\' | b'b' | b'f' | b'n' | b'r' | b't' => {
                if letter != b'\\' && starts_with_letter(source, at + 2)? {
                    string.before_letter.get_or_insert(at);
                }
                if matches!(letter, b'\\' | b'b' | b'f') || source.byte(at + 2)?.is_ascii_digit() {
                    string.unclear_escape.get_or_insert(at);
                }
                if self.reads_intent {
                    self.read_as_tex(source, tape, string, letter == b'\\')?;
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
            // JavaScript would drop these backslashes, and Go would keep them.
            b'`' | b'$' if string.quote == b'`' => return SyntaxFlaw::UnclearEscape.at(at),
            _ => {}
        }
        let is_dropped = letter == b'\'' || letter == b'_' && tape.node(string.node).is_key();
        if !is_dropped {
            self.backslashes.tex.read_illegal(&Backslash::new(
                source,
                string.content_start,
                at,
            )?)?;
            string.keeps_backslash = true;
            self.keep_pending(tape, string);
        }
        let width = if letter.is_ascii_graphic() { 2 } else { 1 };
        // In single quotes `\'` is how an apostrophe is meant to be written.
        if letter != string.quote {
            tape.fix(FixKind::IllegalEscape, string.node, at, at + width);
        }
        Ok(width)
    }

    fn read_as_tex(
        &mut self,
        source: Source,
        tape: &mut Tape,
        string: &mut OpenString,
        is_pair: bool,
    ) -> Result<(), Stop> {
        let (at, tex) = (self.at, &mut self.backslashes.tex);
        let slash = Backslash::new(source, string.content_start, at + usize::from(is_pair))?;
        let is_key = tape.node(string.node).is_key();
        let unmeant = Some(at).filter(|_| !is_pair && slash.is_unmeant(is_key));
        match if is_pair { tex.read_pair(&slash)? } else { tex.read_letter(&slash)? } {
            Meaning::Escape => refuse(unmeant)?,
            Meaning::RowBreak => self.backslashes.pending.extend([(at, at + 1), (at + 1, at + 2)]),
            Meaning::Command(length) => self.backslashes.pending.push((at, at + 1 + length)),
            Meaning::CommandInTex(length) => {
                tex.is_shown |= self.backslashes.any_tex;
                string.unmeant_unless_tex = string.unmeant_unless_tex.or(unmeant);
                self.backslashes.pending.push((at, at + 1 + length));
            }
        }
        self.keep_pending(tape, string);
        // Refusing now spares a stream the sight of what may be an eaten command.
        let tex = &self.backslashes.tex;
        refuse(tex.unclear_if_single.filter(|_| tex.is_shown && tex.has_single))
    }

    /// Keeps the backslashes that were waiting for the string to show TeX, once it has.
    fn keep_pending(&mut self, tape: &mut Tape, string: &mut OpenString) {
        if self.backslashes.tex.is_shown && !self.backslashes.pending.is_empty() {
            (self.backslashes.tex.has_single, string.keeps_backslash) = (true, true);
            for (start, end) in self.backslashes.pending.drain(..) {
                tape.keep_backslash(string.node, start);
                tape.fix(FixKind::TexCommand, string.node, start, end);
            }
        }
    }
}

/// Whether the backslash at `at` starts a character's code in a form that JSON reads otherwise:
/// `\u0000e9` and `\xe9` for `é`, or `\U0001F389` and `\u{1F389}` for an emoji.
fn is_garbled_escape(source: Source, at: usize) -> Result<bool, Stop> {
    let digits = match source.byte(at + 1)? {
        b'u' if source.has(at + 2, "0000")? => at + 6,
        b'u' if source.has(at + 2, "{")? => at + 3,
        b'U' if source.has(at + 2, "000")? => at + 5,
        b'x' if source.byte(at + 2)? >= b'8' => at + 2,
        _ => return Ok(false),
    };
    Ok(source.byte(digits)?.is_ascii_hexdigit() && source.byte(digits + 1)?.is_ascii_hexdigit())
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
