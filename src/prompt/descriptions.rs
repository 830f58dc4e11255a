//! The descriptions that a dialect writes into a schema for its forms.

/// Of the string that holds a value of any type.
pub const ANY_VALUE_DESCRIPTION: &str = "Any value, as JSON text.";
/// Of the mark that stands for an absent key.
pub const OMIT_DESCRIPTION: &str = "Leaves this key out.";
