//! What stands between tokens: white space, invisible characters and comments.

use super::halt::{Stop, SyntaxFlaw};
use super::lookahead::starts_comment;
use super::omission::admits_omission;
use super::reader::{Expect, OpenContainer, Reader};
use super::source::{END, INVISIBLE, Source};
use super::tape::{Kind, Tape};
use crate::fix::FixKind;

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
        let alone = source.opens_line(start);
        let words = body.trim_start_matches(['/', '*', '#', ' ']);
        let is_item = in_list && (alone || is_block && self.expect == Expect::Entry);
        let is_omission = admits_omission(words, is_item);
        if words.starts_with("..") || words.starts_with('…') || is_omission && (alone || is_item)
        {
            return SyntaxFlaw::Placeholder.at(start);
        }
        // In `[1, 2, // repeat↵]` it stands where an item is due. In a list whose items have
        // comments, it is the last item's.
        let mut fixes = tape.fixes[frame.fixes_before..].iter();
        let is_due = in_list
            && self.expect == Expect::Entry
            && fixes.rfind(|fix| fix.kind == FixKind::Comment).is_none();
        if alone || is_omission || is_due {
            self.closing_comment = Some(start);
        }
        tape.fix(FixKind::Comment, frame.node, start, end);
        self.at = end;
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
