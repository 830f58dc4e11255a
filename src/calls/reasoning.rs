//! Where reasoning starts and ends. Which tags mark it is the locator's knowledge.

use crate::locate::Locator;
use crate::read::{END, Source, Stop};

const GEMMA_THOUGHT: &str = "<|channel>thought";

/// A tag around reasoning, with its length.
pub(super) enum Boundary {
    Opens(usize),
    Closes(usize),
}

/// The reasoning tag that starts the window.
pub(super) fn boundary(window: Source) -> Result<Option<Boundary>, Stop> {
    let (start, closer) = match window.char_at(0) {
        Some('<') => (1, ">"),
        Some('[') => (1, "]"),
        Some('◁') => ('◁'.len_utf8(), "▷"),
        _ => return Ok(None),
    };
    if window.has(0, GEMMA_THOUGHT)? {
        return Ok(Some(Boundary::Opens(GEMMA_THOUGHT.len())));
    }
    if !matches!(window.byte(start)?, b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'|') {
        return Ok(None);
    }
    let mut end = start;
    while !window.has(end, closer)? {
        if matches!(window.byte(end)?, b'\n' | b'<' | b'[' | END) {
            return Ok(None);
        }
        end += 1;
    }
    end += closer.len();
    // The locator takes back a value that a closing tag follows.
    let mut locator = Locator::new(2);
    locator.advance(Source::whole(&format!("[1] {}", &window.text[..end])));
    Ok(match (locator.in_reasoning(), locator.spans.is_empty()) {
        (true, _) => Some(Boundary::Opens(end)),
        (_, true) => Some(Boundary::Closes(end)),
        _ => None,
    })
}
