//! Reads the calls in one piece of markup. Each reader gives `None` for one that is cut or broken.

use super::cursor::Cursor;
use super::envelope::read_envelopes;
use super::opener::{DSML, HARMONY_MESSAGE, Syntax, Tokens};
use crate::json::quoted;
use crate::read::OwnedDocument;

const GEMMA_QUOTE: &str = "<|\"|>";

/// Reads markup that has tags, from its first.
pub(super) fn read_markup(cursor: &mut Cursor, syntax: Syntax) -> Option<()> {
    match syntax {
        Syntax::Tagged => tagged(cursor),
        Syntax::Function => function(cursor),
        Syntax::Tokens(tokens) => between_tokens(cursor, tokens),
        Syntax::Invoke => invokes(cursor),
        Syntax::Harmony => harmony(cursor),
        Syntax::Mistral => mistral(cursor),
        Syntax::Gemma => gemma(cursor),
        Syntax::Announced => cursor.until(">").and_then(|_| envelopes(cursor)),
        Syntax::Untagged { .. } => envelopes(cursor),
    }
}

/// What ends markup that could not be read.
pub(super) fn closer(syntax: Syntax) -> Option<&'static str> {
    match syntax {
        Syntax::Tagged => Some("</tool_call>"),
        Syntax::Function => Some("</function>"),
        Syntax::Harmony => Some("<|call|>"),
        Syntax::Gemma => Some("<tool_call|>"),
        Syntax::Tokens(tokens) => Some(tokens.block[1]),
        _ => None,
    }
}

fn envelopes(cursor: &mut Cursor) -> Option<()> {
    read_envelopes(cursor, true)?.then_some(())
}

fn tagged(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<tool_call>")?;
    loop {
        match cursor.peek()? {
            b'{' | b'[' | b'`' => {
                fenced(cursor, envelopes)?;
                // A brace too many, with nothing after it that it could have kept from the call.
                cursor.take("}");
            }
            b'<' => function(cursor)?,
            _ => {
                cursor.name = cursor.word().to_owned();
                if cursor.peek()? == b'<' {
                    return keys_and_values(cursor);
                }
                cursor.json_arguments()?;
            }
        }
        let opens_next = cursor.rest().trim_start().starts_with("<tool_call>");
        if opens_next || cursor.close("</tool_call>").is_some() {
            return Some(());
        }
    }
}

/// Reads JSON that may stand in a fence.
fn fenced(cursor: &mut Cursor, read: fn(&mut Cursor) -> Option<()>) -> Option<()> {
    let is_fenced = cursor.take("```json");
    read(cursor)?;
    if is_fenced { cursor.close("```") } else { Some(()) }
}

/// GLM's `<arg_key>key</arg_key><arg_value>value</arg_value>`, which gives no types.
fn keys_and_values(cursor: &mut Cursor) -> Option<()> {
    let mut members = Vec::new();
    while cursor.take("<arg_key>") {
        let key = cursor.until("</arg_key>").filter(|key| !key.contains('<'))?;
        cursor.expect("<arg_value>")?;
        let value = cursor.until("</arg_value>").filter(|text| !text.contains("<arg_key>"))?;
        members.push(member(key, value, value == "null"));
    }
    cursor.expect("</tool_call>")?;
    cursor.add_members(&members);
    Some(())
}

fn between_tokens(cursor: &mut Cursor, tokens: &Tokens) -> Option<()> {
    cursor.expect(tokens.block[0])?;
    while cursor.take(tokens.call[0]) {
        cursor.name = cursor.word().to_owned();
        cursor.expect(tokens.separator)?;
        // DeepSeek V3 and R1 write the call's type first, and put its arguments in a fence.
        if cursor.name == "function" && cursor.peek()? != b'{' {
            cursor.name = cursor.word().to_owned();
        }
        fenced(cursor, |cursor| cursor.json_arguments())?;
        cursor.close(tokens.call[1])?;
    }
    cursor.calls.first()?;
    cursor.close(tokens.block[1])
}

/// `<function=name>`, around `<parameter=key>value</parameter>` or, from Llama, around JSON.
fn function(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<function=")?;
    cursor.name = cursor.word().to_owned();
    cursor.expect(">")?;
    if cursor.peek() == Some(b'{') {
        cursor.json_arguments()?;
        return cursor.close("</function>");
    }
    let mut members = Vec::new();
    while cursor.take("<parameter=") {
        let key = cursor.until(">")?;
        let value = cursor.until("</parameter>").filter(|text| !text.contains("<parameter="))?;
        // The template puts each value on lines of its own, and gives no types: alignment does.
        let value = value.strip_prefix("\r\n").or(value.strip_prefix('\n')).unwrap_or(value);
        let value = value.strip_suffix("\r\n").or(value.strip_suffix('\n')).unwrap_or(value);
        members.push(member(key, value, value == "null"));
    }
    // Without this tag, more parameters may have been on their way.
    cursor.expect("</function>")?;
    cursor.add_members(&members);
    Some(())
}

/// MiniMax writes DeepSeek's tags without the mark, and without types.
fn invokes(cursor: &mut Cursor) -> Option<()> {
    let mark = DSML.into_iter().find(|mark| cursor.rest()[1..].starts_with(mark)).unwrap_or("");
    let open = |name: &str| format!("<{mark}{name}");
    let close = |name: &str| format!("</{mark}{name}>");
    let block = ["tool_calls", "function_calls", "minimax:tool_call"]
        .into_iter()
        .find(|name| cursor.take(&format!("{}>", open(name))));
    while cursor.take(&open("invoke")) {
        cursor.name = attribute(cursor.until(">")?, "name")?.to_owned();
        let mut members = Vec::new();
        while cursor.take(&open("parameter")) {
            let tag = cursor.until(">")?;
            let value = cursor.until(&close("parameter"));
            let value = value.filter(|text| !text.contains(&open("parameter ")))?;
            let is_json = attribute(tag, "string").map_or(value == "null", |said| said == "false")
                && OwnedDocument::read(value.to_owned(), cursor.max_depth).is_ok();
            members.push(member(attribute(tag, "name")?, value, is_json));
        }
        if members.is_empty() && cursor.peek() == Some(b'{') {
            cursor.json_arguments()?;
        } else {
            cursor.add_members(&members);
        }
        cursor.expect(&close("invoke"))?;
    }
    cursor.calls.first()?;
    block.map_or(Some(()), |name| cursor.close(&close(name)))
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = tag.split_once(&format!(" {name}="))?;
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    rest[1..].split_once(quote).map(|(value, _)| value)
}

fn member(key: &str, value: &str, is_json: bool) -> String {
    format!("{}:{}", quoted(key), if is_json { value.to_owned() } else { quoted(value) })
}

/// The recipient stands after the role or after the channel.
fn harmony(cursor: &mut Cursor) -> Option<()> {
    cursor.until("to=")?;
    cursor.name = cursor.word().to_owned();
    cursor.until(HARMONY_MESSAGE).filter(|header| !header.contains('{'))?;
    cursor.json_arguments()
}

fn mistral(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("[TOOL_CALLS]")?;
    cursor.name = cursor.word().to_owned();
    if cursor.name.is_empty() {
        return envelopes(cursor);
    }
    if cursor.take("[CALL_ID]") {
        cursor.word();
    }
    cursor.take("[ARGS]");
    cursor.json_arguments()
}

/// The arguments are JSON with bare keys, whose strings stand unescaped between two tokens.
fn gemma(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<|tool_call>")?;
    cursor.take("call:");
    cursor.name = cursor.word().to_owned();
    let mut json = String::new();
    while !cursor.rest().is_empty() && !cursor.rest().starts_with("<tool_call|>") {
        if cursor.rest().starts_with(GEMMA_QUOTE) {
            cursor.at += GEMMA_QUOTE.len();
            json.push_str(&quoted(cursor.until(GEMMA_QUOTE)?));
        } else {
            let character = cursor.rest().chars().next()?;
            cursor.at += character.len_utf8();
            json.push(character);
        }
    }
    OwnedDocument::read(json.clone(), cursor.max_depth).ok()?;
    cursor.add(json, None);
    cursor.close("<tool_call|>")
}
