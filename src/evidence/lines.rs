//! The lines and paragraphs of a source. Empty lines are not counted.

use std::ops::Range;

use super::text::fold::{Folded, LINE_BREAK, PARAGRAPH_BREAK};

/// Where lines and paragraphs start, in bytes of the source.
pub struct Lines {
    lines: Vec<u32>,
    paragraphs: Vec<u32>,
}

impl Lines {
    pub fn new(folded: &Folded) -> Self {
        let starts = |breaks: &[u8]| {
            let places = folded.text.bytes().enumerate().filter(|(_, byte)| breaks.contains(byte));
            [0].into_iter().chain(places.map(|(at, _)| folded.origin(at) as u32)).collect()
        };
        Lines {
            lines: starts(&[LINE_BREAK, PARAGRAPH_BREAK]),
            paragraphs: starts(&[PARAGRAPH_BREAK]),
        }
    }

    /// The number of the line that holds a byte.
    pub fn line_of(&self, at: u32) -> u32 {
        self.lines.partition_point(|&start| start <= at) as u32 - 1
    }

    /// The bytes of a line.
    pub fn line(&self, number: u32) -> Range<u32> {
        extent(&self.lines, number as usize)
    }

    /// The bytes of the paragraph that holds a byte.
    pub fn paragraph_at(&self, at: u32) -> Range<u32> {
        extent(&self.paragraphs, self.paragraphs.partition_point(|&start| start <= at) - 1)
    }
}

fn extent(starts: &[u32], index: usize) -> Range<u32> {
    starts[index]..starts.get(index + 1).copied().unwrap_or(u32::MAX)
}
