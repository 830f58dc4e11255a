//! Notices a model that is stuck: on white space or digits, as constrained decoding can leave it,
//! or on one phrase.

/// Longer than any indentation or number.
const MAX_RUN: usize = 2048;
/// A string may hold a long number or a padded table, so it gets more room.
const MAX_RUN_IN_STRING: usize = 16_384;
/// Some eight thousand tokens of one phrase, which no answer needs.
const MAX_REPEATED: usize = 32_768;
/// Holds the longest phrase that is looked for twice.
const SAMPLE_BYTES: usize = 1024;
/// A phrase is looked for once in this many bytes, so that ordinary replies pay little.
const GAP_BYTES: usize = 4096;

/// The run of white space, of digits or of one phrase that the text ends with.
#[derive(Default)]
pub(super) struct RecentText {
    is_digits: bool,
    length: usize,
    is_one_phrase: bool,
}

impl RecentText {
    /// Takes note of the chunk that `text` now ends with.
    pub fn extend(&mut self, text: &str, chunk: &str) {
        let Some(last) = chunk.bytes().next_back() else { return };
        let is_digits = last.is_ascii_digit();
        let belongs =
            |byte: &u8| if is_digits { byte.is_ascii_digit() } else { byte.is_ascii_whitespace() };
        let length = chunk.bytes().rev().take_while(belongs).count();
        let goes_on = length == chunk.len() && is_digits == self.is_digits;
        self.length = length + if goes_on { self.length } else { 0 };
        self.is_digits = is_digits;
        if text.len() % GAP_BYTES < chunk.len() {
            self.is_one_phrase = ends_in_runaway(text);
        }
    }

    pub fn is_runaway(&self, in_string: bool) -> bool {
        self.length > if in_string { MAX_RUN_IN_STRING } else { MAX_RUN } || self.is_one_phrase
    }
}

/// Whether a text ends in more of one phrase than a reply needs.
pub fn ends_in_runaway(text: &str) -> bool {
    let Some(start) = text.len().checked_sub(MAX_REPEATED) else { return false };
    let tail = &text.as_bytes()[start..];
    repeated_phrase(&tail[..SAMPLE_BYTES])
        .is_some_and(|phrase| tail.starts_with(&tail[phrase.len()..]))
}

fn repeated_phrase(sample: &[u8]) -> Option<&[u8]> {
    let period = (1..=sample.len() / 2).find(|&period| sample.starts_with(&sample[period..]))?;
    is_prose(&String::from_utf8_lossy(sample)).then_some(&sample[..period])
}

/// Equal rows can be data: `{"ok": true}, `, `'a b', `, `true, `, `| a | b |` or `AAAA` in base64.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().nth(1).is_some()
            && !["true", "false", "null", "none"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    let is_rows = text.contains(['"', '{', '[', '|']) || text.contains("',");
    // The sample's edges cut through words.
    let inside = text.trim_matches(|c: char| c.is_ascii_alphabetic());
    let mut words = inside.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    !is_rows && (text.contains(' ') || !text.is_ascii()) && words.any(is_word)
}
