//! Finds many strings in one pass over a text, whatever their spacing and hyphenation.

use std::ops::Range;

use foldhash::HashMap;

use super::fold::{
    CELL_BREAK, Folded, LINE_BREAK, PARAGRAPH_BREAK, first_word, is_digit, is_mark,
    is_spaced_letter, last_word,
};
use super::numerals::is_currency;
use super::prefixes::ends_with_prefix;

/// "AB" is not "A B", but "Woonyann" is "Woon Yann".
const MIN_RESPACED_LETTERS: usize = 5;
/// "24" is not "2 4", but a telephone or account number may be grouped.
const MIN_REGROUPED_DIGITS: usize = 7;
/// "T" is not in "T680", but a string this long may touch a digit or break inside a word.
const MIN_SELF_EVIDENT_BYTES: usize = 12;

/// After a joined prefix, a shorter word is more often the end of another word.
const MIN_PREFIXED_LETTERS: usize = 3;

/// "INV20" is a code, and "Artemis49" is a name with a footnote's number.
const MAX_CODE_LETTERS: usize = 3;

/// What a match is charged besides its length, since it is kept.
const COST_OF_A_MATCH: usize = 32;

/// A folded text without its gaps: white space, commas, and hyphens between letters.
pub struct Skeleton {
    bytes: Vec<u8>,
    /// Where each byte stands in the folded text.
    places: Vec<u32>,
}

impl Skeleton {
    fn new(text: &str) -> Self {
        let (mut bytes, mut places) =
            (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
        for (at, byte) in text.bytes().enumerate() {
            let is_gap = match byte {
                b'-' => {
                    text[..at].trim_ascii_end().ends_with(is_spaced_letter)
                        && text[at + 1..].trim_ascii_start().starts_with(is_spaced_letter)
                }
                _ => byte == b',' || byte.is_ascii_whitespace(),
            };
            if !is_gap {
                bytes.push(byte);
                places.push(at as u32);
            }
        }
        Skeleton { bytes, places }
    }

    /// The gap before a byte that is not the first.
    fn gap<'t>(&self, text: &'t str, index: usize) -> &'t [u8] {
        &text.as_bytes()[self.places[index - 1] as usize + 1..self.places[index] as usize]
    }
}

/// A string to look for.
pub struct Phrase {
    text: String,
    skeleton: Skeleton,
}

impl Phrase {
    pub fn new(mut text: String) -> Self {
        // A model ends a quotation with a full stop where the sentence went on.
        if text.trim_end().strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        {
            text.truncate(text.trim_end().len() - 1);
        }
        Phrase { skeleton: Skeleton::new(&text), text }
    }

    /// Its bytes that are no white space, comma or hyphen between letters.
    pub fn without_gaps(&self) -> &[u8] {
        &self.skeleton.bytes
    }

    /// Whether a text is this phrase and nothing else.
    pub fn is_all_of(&self, folded: &Folded) -> bool {
        Phrase::new(folded.text.clone()).without_gaps() == self.without_gaps()
            && Haystack::new(folded, &[]).gaps_agree(self, 0)
    }

    /// Whether it is long enough to be told by its two halves, with a page's footer between them.
    pub fn may_span_pages(&self) -> bool {
        self.skeleton.bytes.len() >= MIN_SELF_EVIDENT_BYTES
    }
}

/// A text to look in.
pub struct Haystack<'a> {
    folded: &'a Folded<'a>,
    skeleton: Skeleton,
    /// Marks the commas inside numbers. Past its end, any comma between digits is one.
    inner_commas: &'a [bool],
}

impl<'a> Haystack<'a> {
    pub fn new(folded: &'a Folded<'a>, inner_commas: &'a [bool]) -> Self {
        Haystack { folded, skeleton: Skeleton::new(&folded.text), inner_commas }
    }

    /// Gives the index and the range in the folded text of each match. Returns nothing if that would
    /// take more than `budget` bytes of comparing.
    ///
    /// The first 1, 2, 4, 8… bytes of each phrase are keys of a table, so a start that leads nowhere
    /// is left after a few look-ups, however many phrases there are.
    pub fn search(
        &self,
        phrases: &[Phrase],
        mut budget: usize,
        found: &mut dyn FnMut(usize, Range<usize>),
    ) -> Option<()> {
        let mut by_skeleton: HashMap<&[u8], Vec<usize>> = HashMap::default();
        let mut lengths_by_head: HashMap<&[u8], Vec<usize>> = HashMap::default();
        for (index, phrase) in phrases.iter().enumerate() {
            let bytes = &phrase.skeleton.bytes[..];
            let Some(top) = bytes.len().checked_ilog2() else { continue };
            by_skeleton.entry(bytes).or_default().push(index);
            for power in 0..=top {
                let lengths = lengths_by_head.entry(&bytes[..1 << power]).or_default();
                if power == top && !lengths.contains(&bytes.len()) {
                    lengths.push(bytes.len());
                }
            }
        }
        let Skeleton { bytes, places } = &self.skeleton;
        let mut is_first_byte = [false; 256];
        by_skeleton.keys().for_each(|bytes| is_first_byte[usize::from(bytes[0])] = true);
        let may_start = |&at: &usize| {
            is_first_byte[usize::from(bytes[at])]
                && (self.may_cut(places[at] as usize) || self.follows_prefix(places[at] as usize))
        };
        for start in (0..bytes.len()).filter(may_start) {
            let heads = (0..usize::BITS).map_while(|power| bytes[start..].get(..1 << power));
            for head in heads {
                budget = budget.checked_sub(head.len())?;
                let Some(lengths) = lengths_by_head.get(head) else { break };
                for &length in lengths.iter().filter(|&&length| start + length <= bytes.len()) {
                    let range = places[start] as usize..places[start + length - 1] as usize + 1;
                    if !self.may_cut(range.end) {
                        continue;
                    }
                    budget = budget.checked_sub(length)?;
                    for &index in
                        by_skeleton.get(&bytes[start..start + length]).into_iter().flatten()
                    {
                        budget = budget.checked_sub(length + COST_OF_A_MATCH)?;
                        if self.stands_apart(&range) && self.gaps_agree(&phrases[index], start) {
                            found(index, range.clone());
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// Whether a word starts here that has a Hebrew or an Arabic prefix joined to it.
    fn follows_prefix(&self, at: usize) -> bool {
        self.folded.text.split_at_checked(at).is_some_and(|(before, after)| {
            let letters = after.chars().take(MIN_PREFIXED_LETTERS);
            ends_with_prefix(before)
                && letters.filter(|&c| is_spaced_letter(c)).count() == MIN_PREFIXED_LETTERS
        })
    }

    /// Whether a match may start or end here: not inside a character, a word or a number.
    fn may_cut(&self, at: usize) -> bool {
        let Some((before, after)) = self.folded.text.split_at_checked(at) else { return false };
        let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
            return true;
        };
        let is_inner_mark = |at: usize| {
            let bytes = self.folded.text.as_bytes();
            (bytes[at] == b'.' || bytes[at] == b',' && self.inner_commas.get(at) != Some(&false))
                && at > 0
                && bytes[at - 1].is_ascii_digit()
                && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
        };
        !(is_spaced_letter(last) && is_spaced_letter(next)
            || is_digit(last) && is_digit(next)
            || is_mark(next) && !last.is_ascii_whitespace()
            || is_inner_mark(at)
            || is_inner_mark(at - 1))
    }

    /// Whether a match is no piece of a code. "RM" is in "RM9.00" and "kg" is in "5kg".
    fn stands_apart(&self, range: &Range<usize>) -> bool {
        let text = &self.folded.text;
        let (before, inside, after) =
            (&text[..range.start], &text[range.clone()], &text[range.end..]);
        let starts_in_code = if inside.starts_with(is_digit) {
            before.ends_with(is_spaced_letter)
                && !is_currency(last_word(before))
                && !ends_with_prefix(before)
        } else {
            inside.starts_with(is_spaced_letter)
                && before.ends_with(is_digit)
                && (inside.contains(is_digit)
                    || before.trim_end_matches(is_digit).ends_with(is_spaced_letter))
        };
        let ends_in_code = if inside.ends_with(is_digit) {
            !first_word(after).is_empty()
        } else {
            inside.ends_with(is_spaced_letter)
                && after.starts_with(is_digit)
                && !is_currency(inside)
                && last_word(inside).chars().count() <= MAX_CODE_LETTERS
                && !self.folded.is_raised(range.end)
        };
        let is_self_evident =
            inside.len() >= MIN_SELF_EVIDENT_BYTES && inside.contains([' ', '\n']);
        is_self_evident || !starts_in_code && !ends_in_code
    }

    /// Whether a phrase and the text at `start`, whose skeletons are equal, differ in layout only.
    fn gaps_agree(&self, phrase: &Phrase, start: usize) -> bool {
        let bytes = &phrase.skeleton.bytes;
        let wanted = |index| phrase.skeleton.gap(&phrase.text, index);
        let written = |index| self.skeleton.gap(&self.folded.text, start + index);
        let has_break = |gap: &[u8]| {
            gap.iter().any(|byte| [LINE_BREAK, PARAGRAPH_BREAK, CELL_BREAK].contains(byte))
        };
        let mut index = 1;
        while index < bytes.len() {
            let (ours, theirs) = (wanted(index), written(index));
            let is_joined_in_one = ours.is_empty() != theirs.is_empty();
            // The lines of an address are joined with commas.
            let has_comma = ours.contains(&b',');
            if has_comma != theirs.contains(&b',')
                && !has_break(if has_comma { theirs } else { ours })
            {
                return false;
            }
            if is_joined_in_one
                && bytes[index - 1].is_ascii_digit()
                && bytes[index].is_ascii_digit()
            {
                let count = |digits: &mut dyn Iterator<Item = &u8>| {
                    digits.take_while(|byte| byte.is_ascii_digit()).count()
                };
                let first = index - count(&mut bytes[..index].iter().rev());
                index += count(&mut bytes[index..].iter());
                let is_grouping =
                    |plain: &dyn Fn(usize) -> bool, grouped: &dyn Fn(usize) -> bool| {
                        (first + 1..index).all(|index| plain(index) && grouped(index))
                    };
                let agrees = is_grouping(&|at| wanted(at).is_empty(), &|at| {
                    matches!(written(at), b"" | b" ")
                }) || is_grouping(&|at| written(at).is_empty(), &|at| {
                    matches!(wanted(at), b"" | b" ")
                });
                if !agrees || index - first < MIN_REGROUPED_DIGITS {
                    return false;
                }
                continue;
            }
            let is_in_word = || {
                let ends = phrase.skeleton.places[index - 1] as usize + 1;
                phrase.text[..ends].ends_with(is_spaced_letter)
                    && phrase.text[ends + ours.len()..].starts_with(is_spaced_letter)
            };
            if is_joined_in_one && is_in_word() {
                let is_hyphen = ours.starts_with(b"-") || theirs.starts_with(b"-");
                let is_soft_hyphen = || {
                    let space =
                        self.folded.origin(self.skeleton.places[start + index - 1] as usize + 1);
                    self.folded.original[..space].ends_with('\u{ad}')
                };
                let is_space = matches!(theirs, b"" | b" ") && bytes.len() >= MIN_RESPACED_LETTERS
                    || bytes.len() >= MIN_SELF_EVIDENT_BYTES;
                if !is_hyphen && !is_space && !is_soft_hyphen() {
                    return false;
                }
            }
            index += 1;
        }
        true
    }
}
