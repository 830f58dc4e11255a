//! Which rules are worth their tokens to a model. Zod bounds every integer by the safe range, and
//! spells out every format as a pattern.

use super::graph::Constraint;
use super::keyword::Keyword;
use super::private::without_private_keywords;
use crate::json::Json;

/// The formats that models know, each with a piece that shows a pattern to be the general one: it
/// has leap years, any domain, any version. A user's own, such as a list of domains, lacks it.
const GENERAL_PATTERNS: [(&str, &str); 7] = [
    ("date", "[2468][048]"),
    ("date-time", "[2468][048]"),
    ("duration", "(?!.*W)"),
    ("email", r"[A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$"),
    ("ipv4", r"\.){3}"),
    ("ipv6", "{1,4}:){7}"),
    ("uuid", "-[1-8]"),
];
/// A shorter pattern narrows its format, as `@example\.com$` does, or that of a version 4 UUID.
const MIN_RESTATING_BYTES: usize = 90;

/// Whether a schema's `pattern` only spells out a `format` that models know.
pub fn restates_format(schema: &Json) -> bool {
    let text = |name| schema.get(name).and_then(Json::as_str).unwrap_or("");
    let (format, pattern) = (text("format"), text("pattern"));
    let fixes_precision = format == "date-time" && !pattern.contains(r"(?:\.\d+)?");
    let is_general = |&(name, piece): &(&str, &str)| name == format && pattern.contains(piece);
    GENERAL_PATTERNS.iter().any(is_general)
        && pattern.len() >= MIN_RESTATING_BYTES
        && !fixes_precision
}

/// Whether a value is the end of JavaScript's range of safe integers.
pub fn is_safe_integer_bound(value: &Json) -> bool {
    matches!(value, Json::Number(digits) if digits.ends_with("9007199254740991"))
}

/// What a model is shown of a rule's value, if anything.
pub fn shown_value(rule: &Constraint) -> Option<Json> {
    if rule.info.keyword == Keyword::Pattern && restates_format(rule.owner) {
        // Zod's date-time takes no offset unless it is asked to, which the format does not say.
        return rule.value.as_str()?.ends_with("(?:Z))$").then(|| "Z$".into());
    }
    let is_bound = matches!(rule.info.name, "minimum" | "maximum");
    (!is_bound || !is_safe_integer_bound(rule.value)).then(|| without_private_keywords(rule.value))
}

/// Tells of a rule at the end of a description: `Age in years (minimum: 0)`.
pub fn add_note(description: &mut String, keyword: &str, value: &Json) {
    let gap = if description.is_empty() { "" } else { " " };
    *description += &format!("{gap}({keyword}: {value})");
}
