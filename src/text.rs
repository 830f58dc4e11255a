//! Parts of a text. Indexing a `str` would link the Unicode tables of its panic message, which are
//! a twentieth of the binary, so the core takes its slices here.

/// Slices by byte offsets, which must lie between characters.
pub trait Text {
    /// The text from `start` to `end`.
    fn between(&self, start: usize, end: usize) -> &str;
    /// The text from `start` on.
    fn after(&self, start: usize) -> &str;
    /// The text up to `end`.
    fn before(&self, end: usize) -> &str;
}

impl Text for str {
    fn between(&self, start: usize, end: usize) -> &str {
        self.get(start..end).expect("offsets between characters")
    }

    fn after(&self, start: usize) -> &str {
        self.between(start, self.len())
    }

    fn before(&self, end: usize) -> &str {
        self.between(0, end)
    }
}
