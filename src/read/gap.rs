//! What stands between tokens: white space, invisible characters and comments.

use super::figures::numbers_in;
use super::halt::{Stop, SyntaxFlaw};
use super::lookahead::starts_comment;
use super::reader::{Expect, OpenContainer, Reader};
use super::source::{END, INVISIBLE, Source};
use super::tape::{Kind, Tape};
use crate::fix::FixKind;
use crate::json::number::is_json_number;

impl Reader {
    /// Moves to the next token and returns its sign.
    #[inline(always)]
    pub(super) fn skip_gap(
        &mut self,
        source: Source,
        tape: &mut Tape,
        frame: OpenContainer,
    ) -> Result<(u8, usize), Stop> {
        loop {
            match source.hot_sign(self.at)? {
                (b' ' | b'\n' | b'\r' | b'\t', _) => self.at += 1,
                (INVISIBLE | 0x0b | 0x0c, width) => {
                    tape.fix(FixKind::InvisibleCharacter, frame.node, self.at, self.at + width);
                    self.at += width;
                }
                (b'/' | b'#', _) if starts_comment(source, self.at)? => {
                    self.skip_comment(source, tape, frame)?;
                }
                token => return Ok(token),
            }
        }
    }

    fn skip_comment(
        &mut self,
        source: Source,
        tape: &mut Tape,
        frame: OpenContainer,
    ) -> Result<(), Stop> {
        let start = self.at;
        let is_block = source.has(start, "/*")?;
        let end = if is_block {
            block_comment_end(source, start)?
        } else {
            source.skip_while(start, |byte| !matches!(byte, b'\n' | b'\r'))?
        };
        let body = &source.text[start..end];
        // `#fff` or `#12` where a value belongs is that value, unquoted.
        let in_list = frame.closer != b'}';
        let expects_value = self.expect == Expect::Value || in_list && self.expect == Expect::Entry;
        let is_division =
            start == self.value_end && matches!(body.as_bytes(), [b'/', b'/', b'0'..=b'9', ..]);
        if expects_value && is_hash_value(body) || is_division {
            return SyntaxFlaw::ExpectedValue.at(start);
        }
        let follows_string = self.expect == Expect::Separator
            && tape.nodes.last().is_some_and(|last| last.kind == Kind::String)
            && !source.text.as_bytes()[self.value_end..start]
                .iter()
                .rev()
                .take(64)
                .any(|&b| b == b'\n');
        if follows_string && !is_block {
            let quote = source.byte(self.value_end - 1)?;
            // In `"see;"#1" and "#2" here` the string goes on.
            let is_quotation = start == self.value_end && body.as_bytes().contains(&quote);
            if is_quotation || ends_a_string(body, quote) {
                return SyntaxFlaw::UnclearQuote.at(self.value_end - 1);
            }
        }
        if !in_list && self.gives_other_number(source, tape, body) {
            if !source.opens_line(start) {
                return SyntaxFlaw::Placeholder.at(start);
            }
            // On its own line it may be a heading for the next member, or one that was taken out.
            self.closing_comment = Some(start).filter(|_| !body.contains('"'));
        }
        self.weigh_comment(source, start, body, frame.node + 1 == tape.nodes.len())?;
        tape.fix(FixKind::Comment, frame.node, start, end);
        self.at = end;
        Ok(())
    }

    /// Whether a comment follows a number and holds just one other: `3 // correction: 4`.
    fn gives_other_number(&self, source: Source, tape: &Tape, body: &str) -> bool {
        let last = tape.nodes.last().filter(|last| last.end == self.value_end && !last.is_key());
        let value = last.map_or("", |last| source.text[last.start..last.end].trim_matches('"'));
        let only = |text| {
            let mut numbers = numbers_in(text).map(|(number, _)| number);
            numbers.next().filter(|_| numbers.next().is_none())
        };
        only(body).is_some_and(|number| is_json_number(value) && only(value) != Some(number))
    }

    /// Refuses a comment that stands for entries which were left out. Its place shows that in any
    /// language: it is where an entry would be, and the other entries have no such comment.
    fn weigh_comment(
        &mut self,
        source: Source,
        start: usize,
        body: &str,
        is_first: bool,
    ) -> Result<(), Stop> {
        let Some(frame) = self.stack.last_mut() else { return Ok(()) };
        let in_list = frame.closer != b'}';
        let is_entry = match in_list {
            true => {
                source.opens_line(start) || body.starts_with("/*") && self.expect == Expect::Entry
            }
            // `// "port": 80` is a member that was taken out on purpose.
            false => source.opens_line(start) && !body.contains(':'),
        };
        let words = body.trim_start_matches(['/', '*', '#', ' ']);
        // `// 20 more`, but not the heading `// 2. Fruit`.
        let after_digits = words.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_count =
            after_digits.len() < words.len() && !after_digits.starts_with(['.', ')', ':']);
        let has_dots = words.contains("...") || words.contains('…');
        let follows_list = source.char_before(self.value_end) == Some(']') && !in_list;
        frame.has_heading |= is_first;
        if words.starts_with("..")
            || words.starts_with('…')
            || (is_entry || follows_list) && (is_count || has_dots || in_list && !frame.has_heading)
        {
            return SyntaxFlaw::Placeholder.at(start);
        }
        if is_entry || in_list && (has_dots || !frame.has_remark) {
            self.closing_comment = Some(start);
        }
        frame.has_remark |= !is_first && !is_entry;
        Ok(())
    }
}

fn block_comment_end(source: Source, start: usize) -> Result<usize, Stop> {
    let mut at = start + 2;
    loop {
        at = source.skip_while(at, |byte| byte != b'*')?;
        match source.byte(at + 1)? {
            b'/' => return Ok(at + 2),
            END => return SyntaxFlaw::Cut.at(source.text.len()),
            _ => at += 1,
        }
    }
}

fn is_hash_value(comment: &str) -> bool {
    let word = comment.strip_prefix('#').and_then(|rest| rest.split([',', ']', '}']).next());
    word.is_some_and(|word| !word.is_empty() && !word.trim_end().contains(' '))
}

/// Whether a comment reads as the rest of the string before it, as in `"a 5" #10 screw",`.
fn ends_a_string(comment: &str, quote: u8) -> bool {
    let bytes = comment.trim_end().as_bytes();
    let is_unpaired = bytes.iter().filter(|&&byte| byte == quote).count() % 2 == 1;
    let closes = |pair: &[u8]| pair[0] == quote && matches!(pair[1], b',' | b'}' | b']');
    is_unpaired && (bytes.last() == Some(&quote) || bytes.windows(2).any(closes))
        || bytes.windows(2).next_back().is_some_and(closes)
}
