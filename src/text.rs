//! Operations on text whose standard forms would link Unicode tables, which weigh a tenth of the
//! binary. Even indexing a `str` does, for its panic message.

/// `text` in lower case.
pub fn lowercase(text: &str) -> String {
    #[cfg(target_arch = "wasm32")]
    return crate::bindings::host_lowercase(text);
    #[cfg(not(target_arch = "wasm32"))]
    text.to_lowercase()
}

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
