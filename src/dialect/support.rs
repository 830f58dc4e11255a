//! The dialects, and the keywords that each takes.

use serde::Deserialize;

use super::local::LocalReader;
use crate::json::Json;
use crate::schema::{KeywordInfo, count};

/// The subset of JSON Schema that an API accepts.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    /// OpenAI's `strict: true`.
    #[serde(rename = "openai-strict")]
    OpenAiStrict,
    /// Anthropic's output format and strict tools.
    AnthropicStrict,
    /// Gemini's `responseJsonSchema` and `parametersJsonSchema`.
    Gemini,
    /// Any schema.
    Plain,
    /// Any schema whose root is an object.
    ObjectRoot,
    /// As `ObjectRoot`, with only the rules that llama.cpp can compile.
    LlamaCpp,
    /// As `OpenAiStrict`, with only those rules.
    LlamaCppStrict,
    /// As `Plain`, with only those rules.
    OllamaFormat,
    /// As `ObjectRoot`, for Ollama's tools, which lose `$ref` and most other keywords: references
    /// are inlined, and the lost rules are repeated in descriptions.
    OllamaTool,
}

const COMMON_FORMATS: [&str; 3] = ["date-time", "date", "time"];
const STRICT_FORMATS: [&str; 6] = ["duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

impl Dialect {
    /// Whether its schemas are sent with `strict: true`, which needs every object closed.
    pub fn is_strict(self) -> bool {
        matches!(self.base(), Self::OpenAiStrict | Self::AnthropicStrict)
    }

    /// The dialect that it refines, whose forms its answers take.
    pub(super) fn base(self) -> Self {
        match self {
            Self::LlamaCpp | Self::OllamaTool => Self::ObjectRoot,
            Self::LlamaCppStrict => Self::OpenAiStrict,
            Self::OllamaFormat => Self::Plain,
            _ => self,
        }
    }

    /// What reads it, if it is for a local server.
    pub(super) fn local_reader(self) -> Option<LocalReader> {
        match self {
            Self::LlamaCpp | Self::LlamaCppStrict | Self::OllamaFormat => {
                Some(LocalReader::Grammar)
            }
            Self::OllamaTool => Some(LocalReader::OllamaTool),
            _ => None,
        }
    }

    /// Whether an enforced dialect takes a keyword with this value as it is.
    pub(super) fn takes(self, info: &KeywordInfo, value: &Json) -> bool {
        let (openai, anthropic) = (self == Self::OpenAiStrict, self == Self::AnthropicStrict);
        let text = value.as_str().unwrap_or("");
        // Draft 4 spells an exclusive bound as a boolean.
        let is_number = matches!(value, Json::Number(_));
        match info.name {
            "type" | "description" | "title" | "$defs" | "$ref" | "enum" | "anyOf" => true,
            "properties" | "required" | "additionalProperties" | "items" => true,
            "definitions" | "const" => self.is_strict(),
            "default" => anthropic,
            "prefixItems" => self == Self::Gemini,
            "minItems" => !anthropic || count(value).is_some_and(|least| least <= 1),
            "maxItems" => !anthropic,
            "minimum" | "maximum" => !anthropic && is_number,
            "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => openai && is_number,
            "pattern" => self.is_strict() && is_simple_pattern(text.as_bytes(), anthropic),
            "format" => {
                COMMON_FORMATS.contains(&text)
                    || self.is_strict() && STRICT_FORMATS.contains(&text)
                    || anthropic && text == "uri"
            }
            _ => false,
        }
    }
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
