//! Says what to change, for each flaw that the core finds by itself.

use crate::flaw::{Flaw, FlawKind};
use crate::json::{one_line, quoted};
use crate::read::SyntaxFlaw;

/// How much of the reply is quoted at a flaw.
const EXCERPT_CHARS: usize = 30;

/// The message for a flaw in `reply`, with its position if it has one.
pub fn explain(flaw: &Flaw, reply: &str) -> String {
    let advice = match flaw.kind {
        FlawKind::TooLong(limit) | FlawKind::TooDeep(limit) => {
            format!("{}, which is {limit}", advice(flaw.kind))
        }
        FlawKind::MisplacedValues if !flaw.absent.is_empty() => {
            let names: Vec<_> = flaw.absent.iter().map(|name| quoted(name)).collect();
            format!("{}. It may be meant for {}", advice(flaw.kind), names.join(" or "))
        }
        kind => advice(kind).to_owned(),
    };
    match flaw.at.and_then(|at| reply.split_at_checked(at)) {
        Some((before, after)) => format!("{advice} ({})", position(before, after)),
        None => advice,
    }
}

/// The place between two halves of a reply, such as `line 2, column 7, at: NaN}`.
fn position(before: &str, after: &str) -> String {
    let line = 1 + before.matches('\n').count();
    let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
    // A reply past a limit may be one line of many megabytes, and must be refused at once.
    let near = &after[..after.floor_char_boundary(EXCERPT_CHARS * 8)];
    let rest_of_line = near.find(['\n', '\r']).map_or(near, |end| &near[..end]);
    match one_line(rest_of_line.trim(), EXCERPT_CHARS).as_str() {
        "" => format!("line {line}, column {column}"),
        excerpt => format!("line {line}, column {column}, at: {excerpt}"),
    }
}

fn advice(kind: FlawKind) -> &'static str {
    match kind {
        FlawKind::NoJson => "Write the answer as JSON",
        FlawKind::Syntax(flaw) => syntax_advice(flaw),
        FlawKind::TooLong(_) => "The reply has more bytes than limits.maxBytes",
        FlawKind::TooDeep(_) => "The JSON nests deeper than limits.maxDepth",
        FlawKind::SchemaEcho => "This repeats the schema. Write a value that fits it instead",
        FlawKind::StandIn => {
            "This is a placeholder, such as a type's name or a description from the schema. Write the real values. If that text is itself the answer, write its first character as a \\u escape, such as \\u0073 for s"
        }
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
            "This number has more digits than can be kept, or is too large or too small. If it is an identifier and the schema allows, write it as a string"
        }
        FlawKind::UnclearNumber => {
            "This text is not read as a number, since a comma or point marks thousands in some countries and decimals in others. Write the number with no quotes and no thousands separator, and a point for decimals"
        }
        FlawKind::NotANumber => {
            "This text is not read as a number, since dropping its unit, symbol or other marks could change its meaning. If it states one number, write that alone, with no quotes"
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
        FlawKind::Missing => "This required key is missing. Add it",
        FlawKind::UnknownKeys => {
            "This object uses keys that the schema does not have. Use the schema's own keys"
        }
        FlawKind::MisplacedValues => {
            "The schema has no such key, so its value would be lost. Move what belongs to the answer under the schema's own keys, and leave this key out"
        }
        FlawKind::OtherBranch => {
            "This value would be lost, as the object does not fit the union's branch that has this key. Write the object as that branch describes it, or leave this key out if another is meant"
        }
        FlawKind::EarlierBranch => {
            "This value would be lost, as the object also fits an earlier branch of the union, which lacks this key. Write the keys of one branch only"
        }
        FlawKind::DroppedRemark => {
            "The schema has no such key, so what it says about the answer would be lost. Give the complete answer, with every item, and leave this key out"
        }
        FlawKind::MayBeExample => {
            "The text around this JSON may make it an example. If it is your answer, send it alone"
        }
        FlawKind::ToolCall => {
            "This is written as a tool call. Write the values themselves, with no tool name and no \"arguments\" around them"
        }
        FlawKind::LeakedParameter => {
            "This string runs on into the tag and value of another key. End it before the tag, and write the other key as a JSON member of its own"
        }
        FlawKind::DotsAsItem => {
            "This stands for items that were left out. Write every item. If it is itself an item, escape its first character, as in \"\\u002e..\" or \"\\u0028a)\""
        }
        FlawKind::CallMarkup => "This string holds only the tags of a tool call. Write its value",
        FlawKind::LeftoverItems => {
            "This stands beside the answer, but looks like more items of its list. Write one JSON value, with every item that belongs inside the list"
        }
        FlawKind::DisputedValue => {
            "The comment after this value names another. Write the value that you mean, with no comment"
        }
        FlawKind::LeftoverValue => {
            "The text after the JSON gives another value or count than the JSON does. Write the JSON once, complete, with the values that you mean and no text after it"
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
            "A placeholder, comment or remark may stand for content that was left out. Write every value in full, with no comments"
        }
        SyntaxFlaw::GarbledEscape => {
            "This escape is not how JSON writes a character. Write the character itself, or \\\\ for a literal backslash"
        }
        SyntaxFlaw::UnclearQuote => {
            "It is unclear where this string ends. Close each string, and write a quote inside one as \\\""
        }
        SyntaxFlaw::UnclearEscape => {
            "It is unclear which backslashes are escapes, such as a line break or a tab. Write each literal backslash as \\\\, in TeX and paths too, and put a space after an escape that could be read as a command"
        }
        SyntaxFlaw::Fragment => {
            "The brackets do not match, so this is only a part of the value. Write one whole JSON value"
        }
        SyntaxFlaw::NotMended => {
            "This is not strict JSON. Use double quotes, with no comments and no trailing commas"
        }
    }
}
