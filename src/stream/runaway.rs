//! Notices a model that is stuck on white space or digits, as constrained decoding can leave it.

/// Longer than any indentation or number.
const MAX_RUN: usize = 2048;
/// A string may hold a long number or a padded table, so it gets more room.
const MAX_RUN_IN_STRING: usize = 16_384;

/// The run of white space, or of digits, that the text ends with.
#[derive(Default)]
pub(super) struct Run {
    is_digits: bool,
    length: usize,
}

impl Run {
    pub fn extend(&mut self, chunk: &str) {
        let Some(last) = chunk.bytes().next_back() else { return };
        let is_digits = last.is_ascii_digit();
        let belongs =
            |byte: &u8| if is_digits { byte.is_ascii_digit() } else { byte.is_ascii_whitespace() };
        let length = chunk.bytes().rev().take_while(belongs).count();
        let goes_on = length == chunk.len() && is_digits == self.is_digits;
        *self = Run { is_digits, length: length + if goes_on { self.length } else { 0 } };
    }

    pub fn is_runaway(&self, in_string: bool) -> bool {
        self.length > if in_string { MAX_RUN_IN_STRING } else { MAX_RUN }
    }
}
