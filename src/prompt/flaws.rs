//! Says what to change, for each flaw that the core finds by itself.

use super::line::push_line;
use crate::json::number::push_integer;
use crate::problem::{Flaw, Problem};
use crate::read::Cause;
use crate::text::Text;

/// How much of the reply is quoted at a fault.
const EXCERPT_CHARS: usize = 30;

/// The message for a problem in `reply`, with its position if it has one.
pub fn explain(problem: &Problem, reply: &str) -> String {
    let mut out = String::from(advice(problem.flaw));
    if let Flaw::TooLong(limit) | Flaw::TooDeep(limit) = problem.flaw {
        push_integer(&mut out, limit);
    }
    if let Some((before, after)) = problem.at.and_then(|at| reply.split_at_checked(at)) {
        let line_start = before.bytes().rposition(|byte| byte == b'\n').map_or(0, |at| at + 1);
        out.push_str(" (line ");
        push_integer(&mut out, 1 + before.bytes().filter(|&byte| byte == b'\n').count());
        out.push_str(", column ");
        push_integer(
            &mut out,
            1 + before.after(line_start).bytes().filter(|byte| byte & 0xc0 != 0x80).count(),
        );
        let ends_excerpt =
            |&(at, c): &(usize, char)| matches!(c, '\n' | '\r') || at > EXCERPT_CHARS * 8;
        let line_end = after.char_indices().find(ends_excerpt).map(|(at, _)| at);
        let excerpt = after.before(line_end.unwrap_or(after.len())).trim();
        if !excerpt.is_empty() {
            out.push_str(", at: ");
            push_line(&mut out, excerpt, EXCERPT_CHARS);
        }
        out.push(')');
    }
    out
}

fn advice(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::NoJson => "Write the answer as JSON",
        Flaw::Syntax(cause) => syntax_advice(cause),
        Flaw::TooLong(_) => "The reply has more bytes than limits.maxBytes, which is ",
        Flaw::TooDeep(_) => "The JSON nests deeper than limits.maxDepth, which is ",
        Flaw::SchemaEcho => "This repeats the schema. Write a value that fits it instead",
        Flaw::SeveralAnswers => {
            "There are several different answers. Give exactly one, with no example or draft"
        }
        Flaw::RepeatedKey => "A key occurs twice with different values. Write each key once",
        Flaw::UnclearKey => {
            "This key has no single match. Spell each key exactly as the schema does"
        }
        Flaw::UnclearValue => {
            "This could mean more than one allowed value. Use the schema's exact type and letter case"
        }
        Flaw::LostDigits => {
            "This number has more digits than can be kept. If it is an identifier and the schema allows, write it as a string"
        }
        Flaw::NotADate => {
            "Expected a real ISO 8601 date, such as 2025-03-14 or, with its offset, 2025-03-14T09:30:00Z"
        }
        Flaw::WouldBeCoerced => "Expected a plain value of the type that the schema gives",
        Flaw::MisreadList => {
            "Expected an object here, or an array with no more items than the schema gives"
        }
        Flaw::InsideSchema => "Write the values directly, not under the schema's \"properties\"",
        Flaw::Missing => "This required key is missing",
        Flaw::UnknownKeys => {
            "This object uses keys that the schema does not have. Use the schema's own keys"
        }
        Flaw::BrokenCharacter => {
            "The text holds half of a Unicode character. Write whole characters"
        }
    }
}

fn syntax_advice(cause: Cause) -> &'static str {
    match cause {
        Cause::Cut => {
            "The JSON stops here unfinished. Write all of it, and close every string and bracket"
        }
        Cause::TooDeep => "The JSON nests deeper than limits.maxDepth",
        Cause::ExpectedValue => {
            "Expected a JSON value: a string in double quotes, a number, true, false, null, an object or an array"
        }
        Cause::ExpectedKey => "Expected a key in double quotes",
        Cause::ExpectedColon => "Expected a colon after the key",
        Cause::ExpectedSeparator => "Expected a comma or the matching closing bracket",
        Cause::BadNumber => {
            "Expected a plain number, with no thousands separator, leading zero, unit or arithmetic"
        }
        Cause::Placeholder => {
            "A placeholder or comment stands for content that was left out. Write every value in full"
        }
        Cause::UnclearQuote => {
            "It is unclear where this string ends. Close each string, and write a quote inside one as \\\""
        }
        Cause::UnclearEscape => {
            "It is unclear which backslashes are escapes. Write each literal backslash as \\\\"
        }
        Cause::Fragment => {
            "The brackets do not match, so this is only a part of the value. Write one whole JSON value"
        }
        Cause::NotMended => {
            "This is not strict JSON. Use double quotes, with no comments and no trailing commas"
        }
    }
}
