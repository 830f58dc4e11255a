//! Reads the calls in one piece of markup. Each reader gives `None` for one that is cut or broken.

use super::cursor::Cursor;
use super::elements::{function, invokes, keys_and_values, kimi_k3, minimax_m3};
use super::envelope::read_envelopes;
use super::name::is_name_byte;
use super::opener::{HARMONY_MESSAGE, Syntax, Tokens};
use super::python::read_python;
use crate::json::quoted;
use crate::read::{OwnedDocument, QUOTE_TOKEN};

/// Reads markup from its start.
pub(super) fn read_markup(cursor: &mut Cursor, syntax: Syntax) -> Option<()> {
    match syntax {
        Syntax::Tagged(tags) => tagged(cursor, tags),
        Syntax::Function => function(cursor),
        Syntax::Tokens(tokens) => between_tokens(cursor, tokens),
        Syntax::Invoke => invokes(cursor),
        Syntax::KimiK3 => kimi_k3(cursor),
        Syntax::MiniMaxM3 => minimax_m3(cursor),
        Syntax::Harmony => harmony(cursor),
        Syntax::Mistral => mistral(cursor),
        Syntax::Gemma => gemma(cursor),
        Syntax::Python => read_python(cursor),
        Syntax::Untagged { .. } => envelopes(cursor),
    }
}

/// What ends markup that could not be read.
pub(super) fn closer(syntax: Syntax) -> Option<&'static str> {
    match syntax {
        Syntax::Tagged([_, closer]) => Some(closer),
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

/// Between a pair of tags, models write calls in any of the forms that need no tags of their own.
fn tagged(cursor: &mut Cursor, [opener, closer]: &[&str; 2]) -> Option<()> {
    cursor.expect(opener)?;
    loop {
        let body = cursor.rest().trim_start();
        let after_name = body.trim_start_matches(['[', ' ', '\r', '\n']);
        let after_name =
            after_name.trim_start_matches(|c: char| c.is_ascii() && is_name_byte(c as u8));
        match cursor.peek()? {
            _ if after_name.starts_with('(') => read_python(cursor)?,
            b'{' | b'[' | b'`' => {
                fenced(cursor, envelopes)?;
                // A brace too many, with nothing after it that it could have kept from the call.
                cursor.take("}");
            }
            b'<' if body.starts_with("<invoke") => invokes(cursor)?,
            b'<' => function(cursor)?,
            _ => {
                cursor.name = cursor.word().to_owned();
                if cursor.peek()? == b'<' {
                    return keys_and_values(cursor);
                }
                cursor.json_arguments()?;
            }
        }
        // Llama parts its calls with semicolons. Some models never close the tag.
        cursor.take(";");
        let rest = cursor.rest().trim_start();
        let ends_turn = rest.starts_with("<|") && !rest.starts_with(closer);
        if rest.starts_with(opener) || ends_turn || cursor.close(closer).is_some() {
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

fn between_tokens(cursor: &mut Cursor, tokens: &Tokens) -> Option<()> {
    cursor.expect(tokens.block[0])?;
    let earlier = cursor.calls.len();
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
    cursor.calls.get(earlier)?;
    cursor.close(tokens.block[1])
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
        if cursor.rest().starts_with(QUOTE_TOKEN) {
            cursor.at += QUOTE_TOKEN.len();
            json.push_str(&quoted(cursor.until(QUOTE_TOKEN)?));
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
