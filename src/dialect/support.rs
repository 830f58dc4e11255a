//! Whether a dialect takes a keyword with a given value.

use super::Dialect;
use super::keyword::{Entry, Keyword};
use crate::json::Json;

/// Gemini knows the first three, OpenAI the first nine, and Anthropic all.
const FORMATS: [&str; 10] =
    ["date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"];

pub fn supports(dialect: Dialect, entry: &Entry, value: &Json) -> bool {
    let anthropic = dialect == Dialect::AnthropicStrict;
    let text = value.as_str().unwrap_or("");
    entry.dialects & dialect as u8 != 0
        && match entry.keyword {
            Keyword::Format => {
                let known = if dialect.is_strict() { 9 + usize::from(anthropic) } else { 3 };
                FORMATS[..known].contains(&text)
            }
            Keyword::Pattern => is_simple_pattern(text.as_bytes(), anthropic),
            Keyword::MinItems if anthropic => count(value).is_some_and(|least| least <= 1),
            // Draft 4 spells an exclusive bound as a boolean.
            Keyword::Other => matches!(value, Json::Number(_)),
            _ => true,
        }
}

/// The value of a keyword such as `minItems`.
pub fn count(value: &Json) -> Option<usize> {
    let Json::Number(digits) = value else { return None };
    digits.bytes().try_fold(0, |count: usize, digit| {
        (digit.is_ascii_digit() && count < 1 << 24).then(|| count * 10 + usize::from(digit - b'0'))
    })
}

/// Providers compile a pattern to a grammar, which has no lookaround, backreference or Unicode
/// class. Anthropic's also has no word boundary and no large count of repeats.
fn is_simple_pattern(mut pattern: &[u8], anthropic: bool) -> bool {
    let mut in_count = false;
    loop {
        pattern = match pattern {
            [] => return true,
            [b'\\', b'1'..=b'9' | b'k' | b'p' | b'P', ..] => return false,
            [b'\\', b'b' | b'B', ..] if anthropic => return false,
            [b'\\', _, rest @ ..] | [b'(', b'?', b':', rest @ ..] => rest,
            [b'(', b'?', ..] => return false,
            [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] if anthropic && in_count => return false,
            [byte, rest @ ..] => {
                in_count = *byte == b'{' || in_count && *byte != b'}';
                rest
            }
        }
    }
}
