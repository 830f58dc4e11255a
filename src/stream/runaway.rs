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
/// The text that is passed over between samples, so that ordinary replies pay little.
const GAP_BYTES: usize = 4096;

/// The run of white space, of digits or of one phrase that the text ends with.
#[derive(Default)]
pub(super) struct RecentText {
    is_digits: bool,
    length: usize,
    repetition: Repetition,
}

impl RecentText {
    pub fn extend(&mut self, chunk: &str) {
        let Some(last) = chunk.bytes().next_back() else { return };
        let is_digits = last.is_ascii_digit();
        let belongs =
            |byte: &u8| if is_digits { byte.is_ascii_digit() } else { byte.is_ascii_whitespace() };
        let length = chunk.bytes().rev().take_while(belongs).count();
        let goes_on = length == chunk.len() && is_digits == self.is_digits;
        self.length = length + if goes_on { self.length } else { 0 };
        self.is_digits = is_digits;
        self.repetition.extend(chunk.as_bytes());
    }

    pub fn is_runaway(&self, in_string: bool) -> bool {
        self.length > if in_string { MAX_RUN_IN_STRING } else { MAX_RUN }
            || matches!(self.repetition, Repetition::Following(_, length) if length > MAX_REPEATED)
    }
}

enum Repetition {
    /// With the bytes left to pass over.
    Waiting(usize),
    Sampling(Vec<u8>),
    /// With the phrase, and the length for which the text has repeated it.
    Following(Vec<u8>, usize),
}

impl Default for Repetition {
    fn default() -> Self {
        Repetition::Waiting(GAP_BYTES)
    }
}

impl Repetition {
    fn extend(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let taken = self.take(bytes);
            bytes = &bytes[taken..];
        }
    }

    /// Takes bytes until its state changes, and says how many.
    fn take(&mut self, bytes: &[u8]) -> usize {
        match self {
            Repetition::Waiting(left) => {
                let taken = bytes.len().min(*left);
                *left -= taken;
                if *left == 0 {
                    *self = Repetition::Sampling(Vec::new());
                }
                taken
            }
            Repetition::Sampling(sample) => {
                let taken = bytes.len().min(SAMPLE_BYTES - sample.len());
                sample.extend_from_slice(&bytes[..taken]);
                if sample.len() == SAMPLE_BYTES {
                    *self = repeated_phrase(sample).map_or_else(Repetition::default, |phrase| {
                        Repetition::Following(phrase.to_vec(), SAMPLE_BYTES)
                    });
                }
                taken
            }
            Repetition::Following(phrase, length) => {
                let expected = phrase.iter().cycle().skip(*length % phrase.len());
                let taken = bytes.iter().zip(expected).take_while(|(a, b)| a == b).count();
                *length += taken;
                if taken < bytes.len() {
                    *self = Repetition::default();
                }
                taken
            }
        }
    }
}

/// Whether a text ends in more of one phrase than a reply needs. It keeps no state, for replies that
/// have no schema and so no stream in the core.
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
