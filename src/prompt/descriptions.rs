//! The descriptions that a dialect writes into a schema, for its forms and for the rules it lacks.

use crate::json::Json;

/// Of the string that holds a value of any type.
pub const ANY_VALUE_DESCRIPTION: &str = "Any value, as JSON text.";
/// Of the mark that stands for an absent key.
pub const OMIT_DESCRIPTION: &str = "Leaves this key out.";

/// Tells of a rule at the end of a description: `Age in years (minimum: 0)`.
pub fn add_note(description: &mut String, keyword: &str, value: &Json) {
    let gap = if description.is_empty() { "" } else { " " };
    *description += &format!("{gap}({keyword}: {value})");
}
