//! `true`, `false` and `null`, in JSON's spelling and in Python's.

use super::tape::Kind;

/// The kind of a literal, and whether it is spelt as in Python.
pub(super) fn literal(word: &str) -> Option<(Kind, bool)> {
    Some(match word {
        "true" => (Kind::True, false),
        "false" => (Kind::False, false),
        "null" => (Kind::Null, false),
        "True" => (Kind::True, true),
        "False" => (Kind::False, true),
        "None" => (Kind::Null, true),
        _ => return None,
    })
}
