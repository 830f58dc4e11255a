//! The text read so far, and the characters in it that matter to JSON.

use super::halt::Stop;

// None of these four occurs in UTF-8, so each can stand for a class of characters.
/// Past the end of a complete text.
pub const END: u8 = 0xff;
/// A space or zero-width character that JSON does not allow.
pub const INVISIBLE: u8 = 0xfe;
pub(super) const CURLY_DOUBLE: u8 = 0xfd;
pub(super) const CURLY_SINGLE: u8 = 0xfc;

/// The bytes that may end a string in straight quotes: its own quote, and the first of a curly one.
pub const STRING_STOPS: [u8; 2] = [b'"', 0xe2];

/// The token that Gemma writes for a quote.
pub const QUOTE_TOKEN: &str = "<|\"|>";

/// A text that may still grow. Looking past its end gives [`Stop::More`] until it is complete, so
/// no decision depends on where a chunk ended.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Everything that has arrived.
    pub text: &'a str,
    /// Whether nothing more will.
    pub complete: bool,
}

impl<'a> Source<'a> {
    /// A text that has fully arrived.
    pub fn whole(text: &'a str) -> Self {
        Source { text, complete: true }
    }

    /// The byte at `at`, or [`END`].
    pub fn byte(&self, at: usize) -> Result<u8, Stop> {
        match self.text.as_bytes().get(at) {
            Some(&byte) => Ok(byte),
            None if self.complete => Ok(END),
            None => Err(Stop::More),
        }
    }

    /// The character at `at` as one byte, with its width. Full-width punctuation gives its ASCII
    /// twin, curly quotes and invisible characters their class, and other text its first byte.
    pub fn sign(&self, at: usize) -> Result<(u8, usize), Stop> {
        let byte = self.byte(at)?;
        Ok(if byte < 0x80 || byte == END { (byte, 1) } else { self.wide_sign(at, byte) })
    }

    /// [`Source::sign`] without a call for ASCII, for the loops that see every token.
    #[inline(always)]
    pub(super) fn hot_sign(&self, at: usize) -> Result<(u8, usize), Stop> {
        let bytes = self.text.as_bytes();
        if at < bytes.len() && bytes[at] < 0x80 { Ok((bytes[at], 1)) } else { self.sign(at) }
    }

    fn wide_sign(&self, at: usize, first: u8) -> (u8, usize) {
        let Some(wide) = self.char_at(at) else { return (first, 1) };
        let sign = match wide {
            '“' | '”' | '„' | '‟' | '＂' => CURLY_DOUBLE,
            '‘' | '’' => CURLY_SINGLE,
            '｛' | '｝' | '［' | '］' | '：' | '，' => (wide as u32 - 0xfee0) as u8,
            '\u{85}' | '\u{a0}' | '\u{ad}' | '\u{3000}' | '\u{feff}' => INVISIBLE,
            '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{205f}'..='\u{2069}' => {
                INVISIBLE
            }
            _ => first,
        };
        (sign, wide.len_utf8())
    }

    /// The character that starts at `at`.
    pub fn char_at(&self, at: usize) -> Option<char> {
        self.text.get(at..)?.chars().next()
    }

    /// The character that ends at `at`.
    pub fn char_before(&self, at: usize) -> Option<char> {
        self.text.get(..at)?.chars().next_back()
    }

    /// The first place from `at` that holds neither white space nor an invisible character.
    pub fn skip_blank(&self, mut at: usize) -> Result<usize, Stop> {
        while let (b' ' | b'\t' | b'\n' | b'\r' | INVISIBLE, width) = self.sign(at)? {
            at += width;
        }
        Ok(at)
    }

    /// The first place from `at` whose byte fails `keep`.
    pub fn skip_while(&self, mut at: usize, keep: impl Fn(u8) -> bool) -> Result<usize, Stop> {
        loop {
            let byte = self.byte(at)?;
            if byte == END || !keep(byte) {
                return Ok(at);
            }
            at += 1;
        }
    }

    /// Whether `word` stands at `at`, in any letter case.
    pub fn has(&self, at: usize, word: &str) -> Result<bool, Stop> {
        for (offset, byte) in word.bytes().enumerate() {
            if !self.byte(at + offset)?.eq_ignore_ascii_case(&byte) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a code fence starts at `at`.
    pub fn has_fence(&self, at: usize) -> Result<bool, Stop> {
        Ok(self.has(at, "```")? || self.has(at, "~~~")?)
    }

    /// Whether only spaces stand between the start of its line and `at`.
    pub fn opens_line(&self, at: usize) -> bool {
        let before = self.text.as_bytes()[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        matches!(before, None | Some(b'\n' | b'\r'))
    }
}

/// The byte at `at`, or zero past the end.
#[inline(always)]
pub fn byte_at(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

/// Whether a sign can open a string.
pub fn is_quote(sign: u8) -> bool {
    matches!(sign, b'"' | b'\'' | CURLY_DOUBLE | CURLY_SINGLE)
}

/// Whether a sign belongs to a word. All text outside ASCII does, but for the classes above.
pub fn is_word_byte(sign: u8) -> bool {
    sign.is_ascii_alphanumeric() || matches!(sign, b'_' | b'$' | 0x80..CURLY_SINGLE)
}
