//! The lines and paragraphs of a source. Empty lines are not counted, and in prose each sentence
//! counts as a line, however it is wrapped.

use std::ops::Range;

use super::text::fold::{Folded, LINE_BREAK, PARAGRAPH_BREAK, WIDE_SPACE};

/// A line of prose that is this long may have been wrapped.
const WRAPPED_BYTES: usize = 50;

/// Where lines and paragraphs start, in bytes of the source.
pub struct Lines {
    starts: Vec<u32>,
    /// For each line, the number of its paragraph.
    paragraphs: Vec<u32>,
    end: u32,
}

impl Lines {
    pub fn new(folded: &Folded) -> Self {
        // Markup that opens a line, such as `**`, is not in the folded text.
        let start = |at: usize| match folded.text.as_bytes()[..at].last() {
            None => 0,
            Some(byte) if byte.is_ascii_whitespace() => {
                let rest = folded.original[folded.origin(at - 1)..].trim_start();
                (folded.original.len() - rest.len()) as u32
            }
            Some(_) => folded.origin(at) as u32,
        };
        let (mut starts, mut paragraphs, mut at) = (Vec::new(), Vec::new(), 0);
        for (number, text) in folded.text.split(char::from(PARAGRAPH_BREAK)).enumerate() {
            starts.push(start(at));
            starts.extend(breaks_in(folded, at, text).iter().map(|&after| start(at + after)));
            paragraphs.resize(starts.len(), number as u32);
            at += text.len() + 1;
        }
        Lines { starts, paragraphs, end: folded.original.len() as u32 }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The number of the line that holds a byte.
    pub fn line_of(&self, at: u32) -> u32 {
        self.starts.partition_point(|&start| start <= at) as u32 - 1
    }

    /// The bytes of a line, with the white space after it.
    pub fn line(&self, number: u32) -> Range<u32> {
        let next = self.starts.get(number as usize + 1);
        self.starts[number as usize]..next.copied().unwrap_or(self.end)
    }

    /// The bytes of the lines that a range touches.
    pub fn around(&self, bytes: Range<u32>) -> Range<u32> {
        let last = self.line_of(bytes.end.saturating_sub(1));
        self.line(self.line_of(bytes.start)).start..self.line(last).end
    }

    /// The number of a line's paragraph.
    pub fn paragraph_of(&self, line: u32) -> u32 {
        self.paragraphs[line as usize]
    }

    /// The lines of the paragraph that holds a line.
    pub fn paragraph(&self, line: u32) -> Range<u32> {
        let first_of = |number| self.paragraphs.partition_point(|&other| other < number) as u32;
        first_of(self.paragraph_of(line))..first_of(self.paragraph_of(line) + 1)
    }
}

/// Where lines start inside a paragraph, which begins at `offset` in the folded text.
fn breaks_in(folded: &Folded, offset: usize, text: &str) -> Vec<usize> {
    let mut breaks: Vec<_> =
        text.match_indices(char::from(LINE_BREAK)).map(|it| it.0 + 1).collect();
    let lines = breaks.len() + 1;
    if text.contains('|') {
        return breaks;
    }
    let next_sentence = |(at, mark): (usize, &str)| {
        let (before, rest) = (&text[..at], &text[at + mark.len()..]);
        let next = text.len() - rest.trim_start().len();
        // "Mr. Lee" and "Ann B. Lee" go on.
        let word = before.chars().rev().take(3).take_while(|it| it.is_alphabetic()).count();
        let is_end = mark == "。" || rest.starts_with(char::is_whitespace) && word % 3 == 0;
        let goes_on =
            || folded.original[folded.origin(offset + next)..].starts_with(char::is_lowercase);
        (is_end && next < text.len() && !goes_on()).then_some(next)
    };
    let sentences: Vec<_> =
        text.match_indices(['.', '!', '?', '。']).filter_map(next_sentence).collect();
    let column_gaps = text.bytes().filter(|&byte| byte == WIDE_SPACE).count();
    // A table may have "Acme Ltd. 5.00", but seldom in each row, and it ends with no full stop.
    let ends_as_prose = text.trim_end().ends_with(['.', '!', '?', '。', '\'']);
    let is_prose =
        sentences.len() >= lines.max(2) || ends_as_prose && (sentences.len() + 1) * 3 >= lines;
    if !is_prose || column_gaps > sentences.len() {
        return breaks;
    }
    let mut start = 0;
    breaks.retain(|&end| end - std::mem::replace(&mut start, end) < WRAPPED_BYTES);
    breaks.extend(sentences);
    breaks.sort_unstable();
    breaks.dedup();
    breaks
}
