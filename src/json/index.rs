//! A sorted table of names. One type serves every look-up, which keeps the binary small, and no
//! input can make it slower than `n log n`.

/// Names, each with a number. A name may occur more than once.
#[derive(Default)]
pub struct Index(Vec<(String, usize)>);

impl Index {
    /// Sorts the entries.
    pub fn new(mut entries: Vec<(String, usize)>) -> Self {
        // Heapsort, since the standard sort alone is several kilobytes of wasm.
        let count = entries.len();
        for step in (0..count + count / 2).rev() {
            let (mut parent, end) = if step >= count { (step - count, count) } else { (0, step) };
            if step < count {
                entries.swap(0, step);
            }
            loop {
                let mut child = 2 * parent + 1;
                if child + 1 < end && entries[child] < entries[child + 1] {
                    child += 1;
                }
                if child >= end || entries[parent] >= entries[child] {
                    break;
                }
                entries.swap(parent, child);
                parent = child;
            }
        }
        Index(entries)
    }

    /// The entries with this name.
    pub fn find(&self, name: &str) -> &[(String, usize)] {
        let rest = &self.0[self.0.partition_point(|(other, _)| other.as_str() < name)..];
        &rest[..rest.iter().take_while(|(other, _)| other == name).count()]
    }

    /// Whether any entry has this name.
    pub fn contains(&self, name: &str) -> bool {
        !self.find(name).is_empty()
    }

    /// Every entry, in order.
    pub fn entries(&self) -> &[(String, usize)] {
        &self.0
    }
}
