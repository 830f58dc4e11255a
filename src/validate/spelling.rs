//! Finds a misspelt keyword or format. The standard ignores both, so the rule that its writer meant
//! would pass every value.

use serde_json::Value;

use super::error::JsonSchemaError;
use super::tidy::{self, Keywords};

/// Whether a value is of the kind that a keyword takes.
type Takes = fn(&Value) -> bool;

/// The keywords that can refuse a value. A key whose value is of another kind, as in
/// `"requires": "a login"`, is its writer's own.
const RULES: [(Takes, &[&str]); 7] = [
    (
        Value::is_number,
        &[
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "minItems",
            "maxItems",
            "minContains",
            "maxContains",
            "minProperties",
            "maxProperties",
        ],
    ),
    (Value::is_array, &["required", "enum", "allOf", "anyOf", "oneOf", "prefixItems"]),
    (
        Value::is_object,
        &[
            "properties",
            "patternProperties",
            "propertyNames",
            "dependentRequired",
            "dependentSchemas",
            "items",
            "contains",
        ],
    ),
    (
        |value| value.is_object() || value == false,
        &["additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems"],
    ),
    (|value| value == true, &["uniqueItems"]),
    (Value::is_string, &["pattern", "format"]),
    (|value| TYPES.iter().any(|name| value == name), &["type"]),
];

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];

/// The formats that are checked, with those that could be taken for a slip of one.
const FORMATS: [&str; 19] = [
    "date-time",
    "date",
    "time",
    "duration",
    "email",
    "idn-email",
    "hostname",
    "idn-hostname",
    "ipv4",
    "ipv6",
    "uri",
    "uri-reference",
    "iri",
    "iri-reference",
    "uri-template",
    "uuid",
    "json-pointer",
    "relative-json-pointer",
    "regex",
];

/// Refuses a schema with a key such as `maximun` or `max_length`, or with a format such as `emial`.
pub fn check_spelling(schema: &Value, check_formats: bool) -> Result<(), JsonSchemaError> {
    let mut slip = None;
    tidy::visit(&mut schema.clone(), |keywords, is_schema| {
        if is_schema && slip.is_none() {
            slip = misspelt_keyword(keywords)
                .or_else(|| misspelt_format(keywords).filter(|_| check_formats));
        }
    });
    let Some((kind, written, meant)) = slip else { return Ok(()) };
    Err(JsonSchemaError(format!(
        "The schema has the {kind} {written:?}, which is unknown and would check nothing. Did you \
         mean {meant:?}? To have it ignored, call jsonSchema() with `checkSpelling: false`."
    )))
}

/// What kind of word is misspelt, the word, and the one that was meant.
type Slip = (&'static str, String, &'static str);

fn misspelt_keyword(keywords: &Keywords) -> Option<Slip> {
    let is_rule = |key: &str| RULES.iter().any(|(_, names)| names.contains(&key));
    let mut others = keywords.iter().filter(|(key, _)| !is_rule(key) && !key.starts_with("x-"));
    others.find_map(|(key, value)| {
        let fitting = RULES.iter().filter(|(takes, _)| takes(value));
        let names = fitting.flat_map(|(_, names)| names.iter().copied());
        let meant = nearest(key, names).filter(|name| !keywords.contains_key(*name))?;
        Some(("keyword", key.clone(), meant))
    })
}

fn misspelt_format(keywords: &Keywords) -> Option<Slip> {
    let format = keywords.get("format")?.as_str().filter(|format| !FORMATS.contains(format))?;
    Some(("format", format.to_owned(), nearest(format, FORMATS.into_iter())?))
}

/// The name that `written` is a slip of, whatever its case and separators.
fn nearest(written: &str, names: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let bare = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
    let written = bare(written);
    let slips = names.filter_map(|name| Some((slips_between(&written, &bare(name))?, name)));
    slips.min().map(|(_, name)| name)
}

/// How many letters were added, dropped, changed or swapped, if that is few enough to be a slip.
fn slips_between(written: &str, name: &str) -> Option<usize> {
    if written.len().abs_diff(name.len()) > 2 {
        return None;
    }
    let slips = strsim::osa_distance(written, name);
    let allowed = match name.len() {
        9.. => 2,
        6.. => 1,
        // One other letter makes another word of a short one, as in "url" and "ulid". A swap, as in
        // "tpye", or a plural does not.
        _ => usize::from(
            strsim::levenshtein(written, name) == 2
                || written.trim_end_matches('s') == name.trim_end_matches('s'),
        ),
    };
    (slips <= allowed).then_some(slips)
}
