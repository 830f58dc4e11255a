//! Markup that gives each argument an element of its own, whose text is not escaped.

use super::cursor::Cursor;
use super::opener::{DSML, MINIMAX_MARK};
use crate::json::quoted;
use crate::read::OwnedDocument;

/// GLM's `<arg_key>key</arg_key><arg_value>value</arg_value>`.
pub(super) fn keys_and_values(cursor: &mut Cursor) -> Option<()> {
    let mut members = Vec::new();
    while cursor.take("<arg_key>") {
        let key = cursor.until("</arg_key>").filter(|key| !key.contains('<'))?;
        cursor.expect("<arg_value>")?;
        let value = cursor.until("</arg_value>").filter(|text| !text.contains("<arg_key>"))?;
        members.push(member(key, &untyped(value)));
    }
    // Without this tag, more arguments may have been on their way.
    cursor.expect("</tool_call>")?;
    add_untyped(cursor, members);
    Some(())
}

/// `<function=name>`, around `<parameter=key>value</parameter>` or, from Llama, around JSON.
pub(super) fn function(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<function=")?;
    cursor.name = cursor.word().to_owned();
    // Llama often leaves the bracket out before JSON, or writes `=` for it.
    let is_closed = cursor.take(">");
    cursor.take("=");
    if cursor.peek() == Some(b'{') {
        cursor.json_arguments()?;
        cursor.take(">");
        return cursor.close("</function>");
    }
    let mut members = Vec::new();
    while is_closed && cursor.take("<parameter=") {
        let key = cursor.until(">")?;
        let holds_next = |text: &str| text.contains("<parameter=") || text.contains("<parameter ");
        let value = cursor.until("</parameter>").filter(|text| !holds_next(text))?;
        // The template puts each value on lines of its own.
        let value = value.strip_prefix("\r\n").or(value.strip_prefix('\n')).unwrap_or(value);
        let value = value.strip_suffix("\r\n").or(value.strip_suffix('\n')).unwrap_or(value);
        members.push(member(key, &untyped(value)));
    }
    cursor.expect("</function>")?;
    add_untyped(cursor, members);
    Some(())
}

/// `<invoke name="…">` around `<parameter name="…">`. DeepSeek puts a mark in each tag, and V4.1 a
/// space after that.
pub(super) fn invokes(cursor: &mut Cursor) -> Option<()> {
    let tag = cursor.rest().trim_start().strip_prefix('<')?;
    let mark = DSML.into_iter().find(|mark| tag.starts_with(mark)).unwrap_or("");
    let space = if tag[mark.len()..].starts_with(' ') { " " } else { "" };
    let open = |name: &str| format!("<{mark}{space}{name}");
    let close = |name: &str| format!("</{mark}{space}{name}>");
    let block = ["tool_calls", "function_calls", "calls"]
        .into_iter()
        .find(|name| cursor.take(&format!("{}>", open(name))));
    let earlier = cursor.calls.len();
    while cursor.take(&open("invoke")) {
        cursor.name = attribute(cursor.until(">")?, "name")?.to_owned();
        let (mut members, mut has_types) = (Vec::new(), false);
        while cursor.take(&open("parameter")) {
            let tag = cursor.until(">")?;
            let value = cursor.until(&close("parameter"));
            let value = value.filter(|text| !text.contains(&open("parameter ")))?;
            has_types = attribute(tag, "string").is_some();
            let value = match attribute(tag, "string") {
                Some(said) => typed(value, said != "false", cursor.max_depth),
                None => untyped(value),
            };
            members.push(member(attribute(tag, "name")?, &value));
        }
        if members.is_empty() && cursor.peek() == Some(b'{') {
            cursor.json_arguments()?;
        } else if has_types {
            cursor.add_members(&members);
        } else {
            add_untyped(cursor, members);
        }
        cursor.expect(&close("invoke"))?;
    }
    cursor.calls.get(earlier)?;
    block.map_or(Some(()), |name| cursor.close(&close(name)))
}

/// Kimi K3's `<|open|>call tool="…"<|sep|>`, around typed arguments or one block of JSON.
pub(super) fn kimi_k3(cursor: &mut Cursor) -> Option<()> {
    cursor.expect("<|open|>tools<|sep|>")?;
    let earlier = cursor.calls.len();
    while cursor.take("<|open|>call") {
        cursor.name = attribute(cursor.until("<|sep|>")?, "tool")?.to_owned();
        if cursor.take("<|open|>json") {
            cursor.until("<|sep|>")?;
            cursor.json_arguments()?;
            cursor.expect("<|close|>json<|sep|>")?;
        } else {
            let mut members = Vec::new();
            while cursor.take("<|open|>argument") {
                let tag = cursor.until("<|sep|>")?;
                let value = cursor.until("<|close|>argument<|sep|>");
                let value = value.filter(|text| !text.contains("<|open|>"))?;
                let is_string = attribute(tag, "type").is_none_or(|name| name == "string");
                let key = attribute(tag, "key")?.replace("&quot;", "\"").replace("&amp;", "&");
                members.push(member(&key, &typed(value, is_string, cursor.max_depth)));
            }
            cursor.add_members(&members);
        }
        cursor.expect("<|close|>call<|sep|>")?;
    }
    cursor.calls.get(earlier)?;
    cursor.close("<|close|>tools<|sep|>")
}

/// MiniMax M3 puts its mark before every tag, and names an argument's element after its key.
pub(super) fn minimax_m3(cursor: &mut Cursor) -> Option<()> {
    let marked = |tag: &str| format!("{MINIMAX_MARK}{tag}");
    cursor.expect(&marked("<tool_call>"))?;
    let earlier = cursor.calls.len();
    while cursor.take(&marked("<invoke")) {
        cursor.name = attribute(cursor.until(">")?, "name")?.to_owned();
        let elements = marked_elements(cursor, "invoke", 1)?;
        add_untyped(cursor, members_of(&elements));
    }
    cursor.calls.get(earlier)?;
    cursor.close(&marked("</tool_call>"))
}

/// Each element's name and JSON, up to the closing tag of `parent`. Those named `item` make a list.
fn marked_elements<'a>(
    cursor: &mut Cursor<'a>,
    parent: &str,
    depth: usize,
) -> Option<Vec<(&'a str, String)>> {
    let closer = |name: &str| format!("{MINIMAX_MARK}</{name}>");
    let mut elements = Vec::new();
    while !cursor.take(&closer(parent)) {
        cursor.expect(&format!("{MINIMAX_MARK}<")).filter(|_| depth < cursor.max_depth)?;
        let name = cursor.until(">").filter(|name| !name.contains(['/', '<', '=']))?;
        let (text, after) = cursor.rest().split_once(MINIMAX_MARK)?;
        let value = if after.starts_with("</") {
            cursor.at += text.len();
            cursor.expect(&closer(name))?;
            untyped(text)
        } else {
            let inner = marked_elements(cursor, name, depth + 1)?;
            if inner.iter().all(|(name, _)| *name == "item") {
                let items: Vec<_> = inner.into_iter().map(|(_, json)| json).collect();
                format!("[{}]", items.join(","))
            } else {
                format!("{{{}}}", members_of(&inner).join(","))
            }
        };
        elements.push((name, value));
    }
    Some(elements)
}

fn members_of(elements: &[(&str, String)]) -> Vec<String> {
    elements.iter().map(|(key, json)| member(key, json)).collect()
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = tag.split_once(&format!(" {name}="))?;
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    rest[1..].split_once(quote).map(|(value, _)| value)
}

fn member(key: &str, json: &str) -> String {
    format!("{}:{json}", quoted(key))
}

/// The JSON of a value whose markup says whether it is a string.
fn typed(value: &str, is_string: bool, max_depth: usize) -> String {
    let is_json = !is_string && OwnedDocument::read(value.to_owned(), max_depth).is_ok();
    if is_json { value.to_owned() } else { quoted(value) }
}

/// The JSON of a value whose markup gives no type. It is a string, which alignment turns into the
/// number or list that the schema wants. Only a null would be lost that way, and Qwen writes `None`.
fn untyped(value: &str) -> String {
    if matches!(value, "null" | "None") { value.to_owned() } else { quoted(value) }
}

/// Adds a call, with its second reading if it has one `None`. With several, each could go either way.
fn add_untyped(cursor: &mut Cursor, mut members: Vec<String>) {
    cursor.add_members(&members);
    let Some(call) = cursor.calls.last_mut() else { return };
    call.is_untyped = true;
    let mut nones = members.iter_mut().filter(|member| member.ends_with(":None"));
    if let (Some(only), None) = (nones.next(), nones.next()) {
        only.replace_range(only.len() - "None".len().., "\"None\"");
        call.none_as_word = Some(format!("{{{}}}", members.join(",")));
    }
}
