//! What every reader of a JSON Schema needs: local references, and our private keywords.

use super::Json;

/// Marks a string that the validator wants as a `Date`.
pub const DATE_KEYWORD: &str = "x-trueshape-date";
/// Marks a value that the validator would coerce from any other type.
pub const COERCED_KEYWORD: &str = "x-trueshape-coerced";
/// Marks a value that has a default which cannot be shown as `default`.
pub const DEFAULT_KEYWORD: &str = "x-trueshape-default";

impl Json {
    /// The target of a local reference such as `#/$defs/node`, from this root.
    pub fn resolve(&self, reference: &str) -> Option<&Json> {
        let pointer = percent_decode(reference.strip_prefix('#')?)?;
        let mut steps = pointer.split('/');
        if steps.next() != Some("") {
            return None;
        }
        steps.try_fold(self, |parent, step| match parent {
            Json::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => parent.get(&unescape_step(step)),
        })
    }
}

fn unescape_step(step: &str) -> String {
    let mut name = String::new();
    let mut chars = step.chars();
    while let Some(c) = chars.next() {
        name.push(if c == '~' && chars.next() == Some('1') { '/' } else { c });
    }
    name
}

fn percent_decode(text: &str) -> Option<String> {
    let mut decoded = Vec::new();
    let mut bytes = text.bytes();
    while let Some(mut byte) = bytes.next() {
        if byte == b'%' {
            let mut digit = || char::from(bytes.next()?).to_digit(16);
            byte = (digit()? * 16 + digit()?) as u8;
        }
        decoded.push(byte);
    }
    String::from_utf8(decoded).ok()
}

/// Removes the keywords that are meant for us alone, before a schema is shown or sent.
pub fn strip_private_keywords(schema: &mut Json) {
    match schema {
        Json::List(items) => items.iter_mut().for_each(strip_private_keywords),
        Json::Object(members) => {
            members.retain(|(key, _)| {
                ![DATE_KEYWORD, COERCED_KEYWORD, DEFAULT_KEYWORD].contains(&&**key)
            });
            members.iter_mut().for_each(|(_, value)| strip_private_keywords(value));
        }
        _ => {}
    }
}
