//! Values without quotes or brackets: numbers, literals, bare words and placeholders.

use super::halt::{Stop, SyntaxFlaw};
use super::literal::literal;
use super::reader::Reader;
use super::source::{END, Source, is_word_byte};
use super::tape::{Kind, Node, Tape};
use crate::fix::FixKind;
use crate::json::number::{is_json_number, without_python_spelling};

/// Words that stand for a value in a template, as in `{"age": number}`.
const TYPE_NAMES: [&str; 8] =
    ["string", "number", "integer", "boolean", "str", "int", "float", "bool"];

const MAX_HOLE_BYTES: usize = 120;

impl Reader {
    pub(super) fn read_word(&mut self, source: Source, tape: &mut Tape) -> Result<(), Stop> {
        let start = self.at;
        let first = source.byte(start)?;
        let end = if first == b'<' { hole_end(source, start)? } else { word_end(source, start)? };
        if !self.stack.is_empty() && source.byte(end)? == END {
            return SyntaxFlaw::Cut.at(end);
        }
        let word = &source.text[start..end];
        let (kind, is_python) = if matches!(first, b'0'..=b'9' | b'-' | b'+' | b'.') {
            if is_json_number(word) {
                (Kind::Number, false)
            } else if !self.stack.is_empty() && without_python_spelling(word).is_some() {
                (Kind::Number, true)
            } else {
                return SyntaxFlaw::BadNumber.at(start);
            }
        } else if let Some(literal) = literal(word) {
            literal
        } else if word.ends_with('>') || TYPE_NAMES.contains(&word) {
            (Kind::Hole, false)
        } else if end > start && self.may_be_member(source, end)? {
            (Kind::Word, false)
        } else {
            return SyntaxFlaw::ExpectedValue.at(start);
        };
        let node = tape.open(kind, start);
        if is_python {
            tape.fix(FixKind::PythonLiteral, node, start, end);
        }
        if kind == Kind::Word {
            tape.node(node).flags = Node::BARE;
            tape.fix(FixKind::BareWord, node, start, end);
        }
        self.finish_value(tape, node, end);
        Ok(())
    }

    /// Whether the word that ends at `end` is a whole value. `[red, green]` outside any object is
    /// more likely prose.
    fn may_be_member(&self, source: Source, end: usize) -> Result<bool, Stop> {
        let next = source.sign(source.skip_blank(end)?)?.0;
        Ok(match self.stack[..] {
            [] => true,
            [only] if only.closer != b'}' => false,
            _ => matches!(next, b',' | b'}' | b']'),
        })
    }
}

fn word_end(source: Source, mut at: usize) -> Result<usize, Stop> {
    loop {
        let (sign, width) = source.hot_sign(at)?;
        if !is_word_byte(sign) && !matches!(sign, b'.' | b'-' | b'+') {
            return Ok(at);
        }
        at += width;
    }
}

fn hole_end(source: Source, start: usize) -> Result<usize, Stop> {
    for at in start..start + MAX_HOLE_BYTES {
        match source.byte(at)? {
            b'>' => return Ok(at + 1),
            b'\n' | END => break,
            _ => {}
        }
    }
    Ok(start)
}
