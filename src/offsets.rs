//! Turns byte offsets into JavaScript's string offsets.

const BLOCK: usize = 32;

/// The UTF-16 offsets of one text.
pub struct Offsets<'a> {
    bytes: &'a [u8],
    /// The offset of each block's first byte. ASCII text needs none.
    blocks: Vec<u32>,
}

impl<'a> Offsets<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let mut blocks = Vec::new();
        if !is_ascii(text.as_bytes()) {
            let mut total = 0;
            blocks.push(0);
            for block in text.as_bytes().chunks(BLOCK) {
                total += units(block);
                blocks.push(total);
            }
        }
        Offsets { bytes: text.as_bytes(), blocks }
    }

    /// The UTF-16 offset of a byte.
    pub fn of(&self, at: usize) -> u32 {
        match self.blocks.get(at / BLOCK) {
            Some(before) => before + units(&self.bytes[at - at % BLOCK..at]),
            None => at as u32,
        }
    }

    /// The byte at which the character at a UTF-16 offset starts, or the length of the text.
    #[cfg(feature = "evidence")]
    pub fn byte_at(&self, offset: u32) -> usize {
        let Some(block) = self.blocks.partition_point(|&before| before < offset).checked_sub(1)
        else {
            return self.bytes.len().min(offset as usize);
        };
        let is_there = |&at: &usize| self.bytes[at] & 0xc0 != 0x80 && self.of(at) >= offset;
        (block * BLOCK..self.bytes.len()).find(is_there).unwrap_or(self.bytes.len())
    }
}

/// The UTF-16 offsets of a text that grows. Each costs its distance from the one before.
#[derive(Default)]
pub struct OffsetCursor {
    /// The length of the text's ASCII beginning, in whole chunks. There, bytes are offsets.
    ascii_end: usize,
    at: usize,
    offset: u32,
}

impl OffsetCursor {
    /// Takes note of the chunk that starts at byte `start`.
    #[inline(always)]
    pub fn extend(&mut self, start: usize, chunk: &str) {
        if start == self.ascii_end && chunk.is_ascii() {
            self.ascii_end += chunk.len();
        }
    }

    /// The UTF-16 offset of a byte of `text`.
    #[inline(always)]
    pub fn of(&mut self, text: &str, at: usize) -> u32 {
        if at <= self.ascii_end { at as u32 } else { self.move_to(text.as_bytes(), at) }
    }

    fn move_to(&mut self, bytes: &[u8], at: usize) -> u32 {
        if at < self.at {
            self.offset -= units(&bytes[at..self.at]);
        } else {
            self.offset += units(&bytes[self.at..at]);
        }
        self.at = at;
        self.offset
    }
}

/// The standard library tests four bytes at a time in wasm, and this sixteen.
fn is_ascii(bytes: &[u8]) -> bool {
    const TOP_BITS: u128 = u128::from_le_bytes([0x80; 16]);
    let (blocks, rest) = bytes.as_chunks();
    rest.is_ascii() && blocks.iter().all(|&block| u128::from_le_bytes(block) & TOP_BITS == 0)
}

/// The UTF-16 length: one for each byte that starts a character, and one more where that character
/// has four bytes.
pub fn units(bytes: &[u8]) -> u32 {
    const TOP_BITS: u64 = 0x8080_8080_8080_8080;
    let (words, rest) = bytes.as_chunks();
    let mut total = 0;
    for &word in words {
        let word = u64::from_le_bytes(word);
        let (continuing, wide) = (word & !(word << 1), word & word << 1 & word << 2 & word << 3);
        total += 8 - (continuing & TOP_BITS).count_ones() + (wide & TOP_BITS).count_ones();
    }
    for &byte in rest {
        total += u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0);
    }
    total
}
