//! What providers count in a schema, and how much of each they take.

use super::support::Dialect;

/// An enum with more values than this has a limit of its own.
pub const LONG_ENUM: usize = 250;

#[derive(Default)]
pub struct Counts {
    pub properties: usize,
    pub depth: usize,
    pub literals: usize,
    /// Of keys, enum values and the names of definitions.
    pub characters: usize,
    /// Of the longest of the long enums.
    pub long_enum_characters: usize,
    pub optional_keys: usize,
    pub union_keys: usize,
}

impl Counts {
    /// The first of the dialect's limits that they pass.
    pub fn excess(&self, dialect: Dialect) -> Option<&'static str> {
        let limits: &[_] = match dialect {
            Dialect::OpenAiStrict => &[
                (self.properties > 5000, "it has more than 5,000 properties"),
                (self.depth > 10, "its objects nest more than 10 deep"),
                (self.literals > 1000, "it has more than 1,000 enum values"),
                (self.characters > 120_000, "its keys and enum values exceed 120,000 characters"),
                (
                    self.long_enum_characters > 15_000,
                    "an enum of over 250 values exceeds 15,000 characters",
                ),
            ],
            Dialect::AnthropicStrict => &[
                (self.optional_keys > 24, "it has more than 24 optional keys"),
                (self.union_keys > 16, "it has more than 16 keys that hold a union"),
            ],
            _ => &[],
        };
        limits.iter().find(|(is_passed, _)| *is_passed).map(|(_, reason)| *reason)
    }
}
