//! Says what to change, for each flaw that the core finds by itself.

use super::line::push_line;
use crate::flaw::{Flaw, FlawKind};
use crate::json::number::push_integer;
use crate::read::SyntaxFlaw;

/// How much of the reply is quoted at a fault.
const EXCERPT_CHARS: usize = 30;

/// The message for a problem in `reply`, with its position if it has one.
pub fn explain(flaw: &Flaw, reply: &str) -> String {
    let mut out = String::from(advice(flaw.kind));
    if let FlawKind::TooLong(limit) | FlawKind::TooDeep(limit) = flaw.kind {
        push_integer(&mut out, limit);
    }
    if let Some((before, after)) = flaw.at.and_then(|at| reply.split_at_checked(at)) {
        let line_start = before.bytes().rposition(|byte| byte == b'\n').map_or(0, |at| at + 1);
        out.push_str(" (line ");
        push_integer(&mut out, 1 + before.bytes().filter(|&byte| byte == b'\n').count());
        out.push_str(", column ");
        push_integer(
            &mut out,
            1 + before[line_start..].bytes().filter(|byte| byte & 0xc0 != 0x80).count(),
        );
        let ends_excerpt =
            |&(at, c): &(usize, char)| matches!(c, '\n' | '\r') || at > EXCERPT_CHARS * 8;
        let line_end = after.char_indices().find(ends_excerpt).map(|(at, _)| at);
        let excerpt = after[..line_end.unwrap_or(after.len())].trim();
        if !excerpt.is_empty() {
            out.push_str(", at: ");
            push_line(&mut out, excerpt, EXCERPT_CHARS);
        }
        out.push(')');
    }
    out
}

fn advice(kind: FlawKind) -> &'static str {
    match kind {
        FlawKind::NoJson => "Write the answer as JSON",
        FlawKind::Syntax(flaw) => syntax_advice(flaw),
        FlawKind::TooLong(_) => "The reply has more bytes than limits.maxBytes, which is ",
        FlawKind::TooDeep(_) => "The JSON nests deeper than limits.maxDepth, which is ",
        FlawKind::SchemaEcho => "This repeats the schema. Write a value that fits it instead",
        FlawKind::SeveralAnswers => {
            "There are several different answers. Give exactly one, with no example or draft"
        }
        FlawKind::RepeatedKey => "A key occurs twice with different values. Write each key once",
        FlawKind::UnclearKey => {
            "This key has no single match. Spell each key exactly as the schema does"
        }
        FlawKind::UnclearValue => {
            "This could mean more than one allowed value. Use the schema's exact type and letter case"
        }
        FlawKind::LostDigits => {
            "This number has more digits than can be kept. If it is an identifier and the schema allows, write it as a string"
        }
        FlawKind::NotADate => {
            "Expected a real ISO 8601 date, such as 2025-03-14 or, with its offset, 2025-03-14T09:30:00Z"
        }
        FlawKind::WouldBeCoerced => "Expected a plain value of the type that the schema gives",
        FlawKind::MisreadList => {
            "Expected an object here, or an array with no more items than the schema gives"
        }
        FlawKind::InsideSchema => {
            "Write the values directly, not under the schema's \"properties\""
        }
        FlawKind::Missing => "This required key is missing",
        FlawKind::UnknownKeys => {
            "This object uses keys that the schema does not have. Use the schema's own keys"
        }
        FlawKind::BrokenCharacter => {
            "The text holds half of a Unicode character. Write whole characters"
        }
    }
}

fn syntax_advice(flaw: SyntaxFlaw) -> &'static str {
    match flaw {
        SyntaxFlaw::Cut => {
            "The JSON stops here unfinished. Write all of it, and close every string and bracket"
        }
        SyntaxFlaw::TooDeep => "The JSON nests deeper than limits.maxDepth",
        SyntaxFlaw::ExpectedValue => {
            "Expected a JSON value: a string in double quotes, a number, true, false, null, an object or an array"
        }
        SyntaxFlaw::ExpectedKey => "Expected a key in double quotes",
        SyntaxFlaw::ExpectedColon => "Expected a colon after the key",
        SyntaxFlaw::ExpectedSeparator => "Expected a comma or the matching closing bracket",
        SyntaxFlaw::BadNumber => {
            "Expected a plain number, with no thousands separator, leading zero, unit or arithmetic"
        }
        SyntaxFlaw::Placeholder => {
            "A placeholder or comment stands for content that was left out. Write every value in full"
        }
        SyntaxFlaw::UnclearQuote => {
            "It is unclear where this string ends. Close each string, and write a quote inside one as \\\""
        }
        SyntaxFlaw::UnclearEscape => {
            "It is unclear which backslashes are escapes. Write each literal backslash as \\\\"
        }
        SyntaxFlaw::Fragment => {
            "The brackets do not match, so this is only a part of the value. Write one whole JSON value"
        }
        SyntaxFlaw::NotMended => {
            "This is not strict JSON. Use double quotes, with no comments and no trailing commas"
        }
    }
}
