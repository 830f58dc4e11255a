//! JSON that was encoded as a string and lost the outer quotes: `{\"a\": 1}`.

use super::halt::{Stop, SyntaxFlaw};
use super::reader::Reader;
use super::source::{END, Source};
use super::tape::{Kind, Node, Tape};
use super::tex_names::may_be_command;

/// How many brackets and spaces may stand before the first escaped quote.
const MAX_LEAD_BYTES: usize = 256;

impl Reader {
    /// If the value at the reader's place is escaped JSON, takes it as one bare string.
    pub(super) fn read_escaped_json(
        &mut self,
        source: Source,
        tape: &mut Tape,
    ) -> Result<bool, Stop> {
        let is_lead = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'{' | b'[');
        let mut first = self.at;
        while is_lead(source.byte(first)?) && first - self.at < MAX_LEAD_BYTES {
            first += 1;
        }
        if source.byte(first)? != b'\\' {
            return Ok(false);
        }
        let end = escaped_json_end(source, self.at).inspect_err(|stop| {
            if let Stop::Halt(halt) = stop {
                self.at = halt.at;
            }
        })?;
        if let Some(at) = first_command(&source.text.as_bytes()[..end], self.at) {
            self.at = at;
            return SyntaxFlaw::UnclearEscape.at(at);
        }
        let node = tape.open(Kind::String, self.at);
        tape.node(node).flags = Node::BARE | Node::ESCAPED | Node::MENDED;
        self.finish_value(tape, node, end);
        Ok(true)
    }
}

/// A `\frac` with one backslash, where even quotes have theirs, belongs to neither level.
fn first_command(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += bytes.get(at..)?.iter().position(|&byte| byte == b'\\')?;
        if may_be_command(bytes, at) {
            return Some(at);
        }
        at += 2;
    }
}

fn escaped_json_end(source: Source, mut at: usize) -> Result<usize, Stop> {
    let (mut depth, mut in_string, mut after_backslash) = (0usize, false, false);
    loop {
        let mut byte = source.byte(at)?;
        if byte == b'"' {
            return SyntaxFlaw::UnclearQuote.at(at);
        }
        if byte == b'\\' {
            at += 1;
            byte = source.byte(at)?;
        }
        // From here `byte` is a character of the inner text, one level of escapes down.
        match byte {
            END => return SyntaxFlaw::Cut.at(source.text.len()),
            _ if after_backslash => after_backslash = false,
            b'\\' => after_backslash = true,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string && depth <= 1 => return Ok(at + 1),
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
