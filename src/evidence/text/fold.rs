//! Writes a text in one case, one Unicode form and one kind of space, dash and quote, without its
//! markup.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::markup::{BOLD, Shown, end_of_bold, markup_at};

/// Stands for a tab or several spaces, as between the cells of a table.
pub const WIDE_SPACE: u8 = b'\t';
/// Stands for white space with one line break in it.
pub const LINE_BREAK: u8 = b'\n';
/// Stands for white space with an empty line in it.
pub const PARAGRAPH_BREAK: u8 = b'\r';
/// Stands for `<br>`, which breaks a line inside a cell and leaves the row on one line.
pub const CELL_BREAK: u8 = 0x0c;

/// No date or number that we read is longer.
const MAX_QUANTITY_BYTES: usize = 64;

/// The zeros of Arabic, Persian, the Indic scripts, Thai, Lao, Tibetan, Myanmar and Khmer.
const ZEROS: [u32; 16] = [
    0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0,
    0xf20, 0x1040, 0x17e0,
];

/// A folded text, and the way back to the original. Each run of white space is one byte.
pub struct Folded<'a> {
    pub original: &'a str,
    pub text: String,
    /// For each byte of `text`, where its character starts in the original.
    origins: Vec<u32>,
}

impl<'a> Folded<'a> {
    pub fn new(original: &'a str) -> Self {
        let size = original.len();
        let mut folded = Folded {
            original,
            text: String::with_capacity(size),
            origins: Vec::with_capacity(size),
        };
        let (mut at, mut bold_ends_at) = (0, None);
        while at < size {
            let rest = &original[at..];
            if let [byte @ b'!'..=b'~', 0..0x80, ..] = rest.as_bytes()
                && !matches!(byte, b'\\' | b'&' | b'<' | b'*')
            {
                folded.push(plain_form(char::from(byte.to_ascii_lowercase())), at);
                at += 1;
            } else if let Some((kind, length)) = space_at(rest) {
                folded.push(char::from(kind), at);
                at += length;
            } else if let Some((Shown::Character(character), length)) = markup_at(rest) {
                folded.push_cluster(character.encode_utf8(&mut [0; 4]), at);
                at += length;
            } else if bold_ends_at == Some(at) {
                at += BOLD.len();
            } else if let Some(end) = end_of_bold(original, at) {
                bold_ends_at = Some(end);
                at += BOLD.len();
            } else {
                let cluster = first_cluster(rest);
                folded.push_cluster(cluster, at);
                at += cluster.len();
            }
        }
        folded
    }

    /// The same text without some of its lines, which are in order.
    pub fn without(&self, lines: &[Range<usize>]) -> Self {
        let size = self.text.len();
        let mut rest = Folded { original: self.original, text: String::new(), origins: Vec::new() };
        let mut start = 0;
        for line in lines.iter().chain([&(size..size)]) {
            rest.text.push_str(&self.text[start..line.start]);
            rest.origins.extend(&self.origins[start..line.start]);
            start = size.min(line.end + 1);
        }
        rest
    }

    /// Whether the whole text may be one number or one date.
    pub fn may_be_quantity(&self) -> bool {
        self.text.len() <= MAX_QUANTITY_BYTES && self.text.contains(is_digit)
    }

    /// Where the character at a byte of the folded text starts in the original.
    pub fn origin(&self, at: usize) -> usize {
        self.origins[at] as usize
    }

    /// The part of the original that a part of the folded text was made from.
    pub fn original_range(&self, range: Range<usize>) -> Range<usize> {
        let last = self.origin(range.end - 1);
        let rest = &self.original[last..];
        let length =
            markup_at(rest).map_or_else(|| first_cluster(rest).len(), |(_, length)| length);
        self.origin(range.start)..last + length
    }

    /// Whether the character at a byte was written raised or lowered, as a footnote's mark is.
    pub fn is_raised(&self, at: usize) -> bool {
        self.original[self.origin(at)..].starts_with(is_raised_digit)
    }

    /// Whether the space at a byte was a thin or a no-break one, as between a number's groups.
    pub fn is_binding_space(&self, at: usize) -> bool {
        self.original[self.origin(at)..].starts_with(['\u{a0}', '\u{2009}', '\u{202f}'])
    }

    fn push(&mut self, character: char, origin: usize) {
        self.text.push(character);
        while self.origins.len() < self.text.len() {
            self.origins.push(origin as u32);
        }
    }

    fn push_cluster(&mut self, cluster: &str, origin: usize) {
        let Some(first) = cluster.chars().next() else { return };
        match first {
            // Soft hyphens, joiners, direction marks and the byte order mark are not seen.
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{61c}'
            | '\u{2060}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}' => {}
            'ß' | 'ẞ' => "ss".chars().for_each(|letter| self.push(letter, origin)),
            'İ' => self.push('i', origin),
            '´' | '″' => self.push('\'', origin),
            // "100，200" is two numbers, and "１，２００" is one.
            '，' if self.original[..origin].ends_with(|c: char| c.is_ascii_digit()) => {
                ", ".chars().for_each(|mark| self.push(mark, origin));
            }
            '،' => ", ".chars().for_each(|mark| self.push(mark, origin)),
            _ if self.would_change_meaning(first) => self.push(first, origin),
            _ => {
                for character in cluster.nfkd().flat_map(char::to_lowercase) {
                    if !self.is_optional_mark(character) {
                        self.push(plain_form(character), origin);
                    }
                }
            }
        }
    }

    /// Hebrew and Arabic are mostly written without their vowel marks, and an alef without its hamza.
    /// U+0640 only stretches a word.
    fn is_optional_mark(&self, character: char) -> bool {
        match character {
            '\u{591}'..='\u{5c7}' => is_combining_mark(character),
            '\u{640}' | '\u{64b}'..='\u{652}' | '\u{670}' => true,
            '\u{653}'..='\u{655}' => self.text.ends_with('ا'),
            _ => false,
        }
    }

    /// Decomposed, "10²" would be 102, "1½" would start with 11, and "Acme™" would be one word.
    fn would_change_meaning(&self, character: char) -> bool {
        if is_raised_digit(character) {
            return !self.text.ends_with(char::is_alphabetic);
        }
        matches!(character, '¼'..='¾' | '⅐'..='⅟' | '①'..='⓿' | '™' | '℠' | 'º' | 'ª')
    }
}

/// The kind and the length of the white space that a text starts with, with any written as markup.
fn space_at(text: &str) -> Option<(u8, usize)> {
    let (mut rest, mut has_cell_break) = (text.trim_start(), false);
    let is_space = |&(shown, _): &(Shown, usize)| match shown {
        Shown::Character(character) => character.is_whitespace(),
        Shown::Break => true,
    };
    while let Some((shown, length)) = markup_at(rest).filter(is_space) {
        has_cell_break |= shown == Shown::Break;
        rest = rest[length..].trim_start();
    }
    let space = Some(&text[..text.len() - rest.len()]).filter(|space| !space.is_empty())?;
    let kind = match kind_of_space(space) {
        b' ' | WIDE_SPACE if has_cell_break => CELL_BREAK,
        WIDE_SPACE if space.eq_ignore_ascii_case("&nbsp;") => b' ',
        kind => kind,
    };
    Some((kind, space.len()))
}

fn kind_of_space(space: &str) -> u8 {
    let is_break = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    match space.chars().filter(|&c| is_break(c)).count() {
        0 if space == "\t" || space.chars().nth(1).is_some() => WIDE_SPACE,
        0 => b' ',
        1 => LINE_BREAK,
        2 if space.contains("\r\n") => LINE_BREAK,
        _ => PARAGRAPH_BREAK,
    }
}

/// The first character, with the marks that belong to it.
fn first_cluster(text: &str) -> &str {
    let next = text.char_indices().skip(1).find(|&(_, character)| !is_mark(character));
    &text[..next.map_or(text.len(), |(at, _)| at)]
}

/// Whether a character belongs to the one before it, as an accent or a Hangul vowel does.
pub fn is_mark(character: char) -> bool {
    !character.is_ascii()
        && (is_combining_mark(character)
            || matches!(character, '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}'))
}

fn is_raised_digit(character: char) -> bool {
    matches!(character, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '₀'..='₉')
}

fn plain_form(character: char) -> char {
    match character {
        '"' | '`' => '\'',
        _ if character.is_ascii() => character,
        '‘'..='‟' | '«' | '»' | '‹' | '›' | '′' | 'ʼ' | '׳' | '״' | '「'..='』' => {
            '\''
        }
        '‐'..='―' | '−' | '־' => '-',
        'ς' => 'σ',
        '٫' => '.',
        '٬' => ',',
        _ => {
            let values = ZEROS.iter().map(|zero| u32::from(character).wrapping_sub(*zero));
            values.filter_map(|value| char::from_digit(value, 10)).next().unwrap_or(character)
        }
    }
}

/// Whether a character is a letter of a script that sets its words apart with spaces.
/// Korean does not count, since it joins particles to its words.
pub fn is_spaced_letter(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphabetic();
    }
    let is_unspaced = matches!(u32::from(character),
        0xe00..=0x11ff | 0x1780..=0x17ff | 0x2e80..=0xa4cf | 0xf900..=0xfaff | 0x20000..=0x3ffff);
    !is_unspaced && (character.is_alphabetic() || is_combining_mark(character))
}

/// The word of a spaced script that a text starts with. It may be empty.
pub fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_spaced_letter).len()]
}

/// The word of a spaced script that a text ends with. It may be empty.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_spaced_letter).len()..]
}

/// The lines of a folded text, without their breaks.
pub fn lines_of(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split([char::from(LINE_BREAK), char::from(PARAGRAPH_BREAK)]).map(move |line| {
        let range = start..start + line.len();
        start = range.end + 1;
        range
    })
}

/// Whether a character is one of 0 to 9.
pub fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}
