//! Finds a misspelt keyword or format. The standard ignores both, so the rule that its writer meant
//! would pass every value.

use serde_json::Value;
use strsim::{levenshtein, osa_distance};

use super::error::JsonSchemaError;
use super::tidy::{self, KeywordContent, Keywords, content_of};

/// Whether a value is of the kind that a keyword takes.
type Takes = fn(&Value) -> bool;

/// The keywords that can refuse a value. A key whose value is of another kind, as in
/// `"requires": "a login"`, is its writer's own.
const RULES: [(Takes, &[&str]); 8] = [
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
    (is_type, &["type"]),
    (|_| true, &["const"]),
];

/// No keyword or format is nearly so long.
const MAX_NAME_BYTES: usize = 32;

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
/// So it does one that only wraps a schema, as OpenAI's `{"name": "a", "schema": {…}}` does.
pub fn check_spelling(schema: &Value, check_formats: bool) -> Result<(), JsonSchemaError> {
    let fault = match (wrapping_key(schema), first_slip(schema, check_formats)) {
        (_, Some((kind, written, meant))) => format!(
            "The schema has the {kind} {written:?}, which is unknown and would check nothing. Did \
             you mean {meant:?}?"
        ),
        (Some(key), _) => format!(
            "The schema checks nothing, since {key:?} is no keyword. Pass what is under that key, or \
             move it into \"properties\"."
        ),
        _ => return Ok(()),
    };
    let cure = "To have it ignored, call jsonSchema() with `checkSpelling: false`.";
    Err(JsonSchemaError(format!("{fault} {cure}")))
}

fn is_rule(key: &str) -> bool {
    RULES.iter().any(|(_, names)| names.contains(&key))
}

fn wrapping_key(schema: &Value) -> Option<&String> {
    let root = schema.as_object()?;
    let is_unknown = |key: &str| matches!(content_of(key), KeywordContent::Other) && !is_rule(key);
    let only_describes =
        root.keys().all(|key| is_unknown(key) && !key.to_lowercase().ends_with("ref"));
    let is_schema = |value: &Value| is_type(&value["type"]) || value["properties"].is_object();
    root.iter().find(|(_, value)| only_describes && is_schema(value)).map(|(key, _)| key)
}

/// What kind of word is misspelt, the word, and the one that was meant.
type Slip = (&'static str, String, &'static str);

/// A `$ref` may lead under an unknown keyword, such as OpenAPI's `components`.
fn first_slip(schema: &Value, check_formats: bool) -> Option<Slip> {
    let mut schema = schema.clone();
    let mut pending = vec![String::new()];
    let mut slip = None;
    while let Some(pointer) = pending.pop() {
        // Taking a part out keeps it from being searched twice.
        let Some(part) = schema.pointer_mut(&pointer) else { continue };
        let mut part = if pointer.is_empty() { part.clone() } else { part.take() };
        tidy::visit(&mut part, |keywords, is_schema| {
            if is_schema && slip.is_none() {
                slip = misspelt_keyword(keywords)
                    .or_else(|| misspelt_format(keywords).filter(|_| check_formats));
                let target = keywords.get("$ref").and_then(Value::as_str);
                pending
                    .extend(target.filter(|it| it.starts_with("#/")).map(|it| it[1..].to_owned()));
            }
        });
    }
    slip
}

fn misspelt_keyword(keywords: &Keywords) -> Option<Slip> {
    let is_marked_as_own = |key: &str| key.starts_with("x-") || key.starts_with('_');
    let mut others = keywords.iter().filter(|(key, _)| !is_rule(key) && !is_marked_as_own(key));
    others.find_map(|(key, value)| {
        let fitting = RULES.iter().filter(|(takes, _)| takes(value));
        let names = fitting.flat_map(|(_, names)| names.iter().copied());
        let meant =
            nearest(key, names, is_loose_slip).filter(|name| !keywords.contains_key(*name))?;
        Some(("keyword", key.clone(), meant))
    })
}

fn misspelt_format(keywords: &Keywords) -> Option<Slip> {
    let format = keywords.get("format")?.as_str().filter(|format| !FORMATS.contains(format))?;
    Some(("format", format.to_owned(), nearest(format, FORMATS.into_iter(), is_slip)?))
}

/// The nearest name that `written` is a slip of, whatever its case and separators.
fn nearest(
    written: &str,
    names: impl Iterator<Item = &'static str>,
    is_near: fn(&str, &str) -> bool,
) -> Option<&'static str> {
    let bare = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
    let written = Some(bare(written)).filter(|it| it.len() <= MAX_NAME_BYTES)?;
    let near = names.filter(|name| is_near(&written, &bare(name)));
    near.min_by_key(|name| osa_distance(&written, &bare(name)))
}

/// Whether few enough letters were added, dropped, changed or swapped. One other letter makes another
/// word of a short one, as in "url" and "cost", but a swap, as in "emial", does not.
fn is_slip(written: &str, name: &str) -> bool {
    let allowed = match name.len() {
        9.. => 2,
        6.. => 1,
        _ => usize::from(levenshtein(written, name) == 2),
    };
    osa_distance(written, name) <= allowed
}

/// Where the kind of value confirms a keyword, `typ`, `enums` and `maxLen` count too.
fn is_loose_slip(written: &str, name: &str) -> bool {
    let stem = written.trim_end_matches(['s', 'y']);
    let is_shortened = name.starts_with(stem) && 3 * stem.len() >= 2 * name.len();
    let is_one_off = written.get(..1) == name.get(..1) && osa_distance(written, name) == 1;
    is_slip(written, name) || name != "const" && (is_shortened || is_one_off)
}

fn is_type(value: &Value) -> bool {
    TYPES.iter().any(|name| value == name)
}
