//! A sorted table of names, in which a name may occur more than once.

/// Names, each with a number. Collected from a list of names, that is its place there.
#[derive(Clone, Default)]
pub struct Index(Vec<(String, usize)>);

impl FromIterator<String> for Index {
    fn from_iter<Names: IntoIterator<Item = String>>(names: Names) -> Self {
        Index::new(names.into_iter().zip(0..).collect())
    }
}

impl Index {
    /// Sorts names that come with their numbers.
    pub fn new(mut entries: Vec<(String, usize)>) -> Self {
        entries.sort_unstable();
        Index(entries)
    }

    /// The entries with this name.
    pub fn find(&self, name: &str) -> &[(String, usize)] {
        let rest = &self.0[self.0.partition_point(|(other, _)| other.as_str() < name)..];
        &rest[..rest.iter().take_while(|(other, _)| other == name).count()]
    }

    /// The entries whose name starts with this text.
    pub fn starting_with(&self, start: &str) -> &[(String, usize)] {
        let rest = &self.0[self.0.partition_point(|(name, _)| name.as_str() < start)..];
        &rest[..rest.partition_point(|(name, _)| name.starts_with(start))]
    }

    /// Whether any entry has this name.
    pub fn contains(&self, name: &str) -> bool {
        // Among a few names, most are told apart by their length alone.
        if self.0.len() <= 8 {
            return self.0.iter().any(|(other, _)| other == name);
        }
        self.0.binary_search_by(|(other, _)| other.as_str().cmp(name)).is_ok()
    }

    /// Every entry, in order.
    pub fn entries(&self) -> &[(String, usize)] {
        &self.0
    }
}
