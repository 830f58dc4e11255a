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
        if !text.is_ascii() {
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
}

fn units(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0)).sum()
}
