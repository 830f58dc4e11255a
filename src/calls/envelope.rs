//! A call written as JSON: `{"name": …, "arguments": …}`, or a list of those.

use super::cursor::Cursor;
use crate::read::{Document, Kind, NodeId, Tape};
use crate::shape::{OtherKeys, Schema, Shape};

/// The keys under which a call has its tool's name.
pub const NAME_KEYS: [&str; 3] = ["name", "tool_name", "tool"];
/// The keys under which a call has its arguments.
pub const ARGUMENT_KEYS: [&str; 4] = ["arguments", "parameters", "input", "args"];
/// The keys of a call that say nothing about what to do.
pub const LABEL_KEYS: [&str; 3] = ["type", "id", "tool_call_id"];

/// Whether a valid answer may itself have the keys of a call, as any JSON or any object may.
pub fn resembles_call(schema: &Schema) -> bool {
    let has_keys = |shape: &Shape| {
        shape.is_any || shape.objects.iter().any(|object| {
            let has = |key: &str| object.names.contains(key);
            let takes_any_keys = object.required == 0
                && matches!(object.other_keys, OtherKeys::Allowed(id) if schema.shape(id).is_any);
            takes_any_keys
                || has("function")
                || NAME_KEYS.into_iter().any(has) && ARGUMENT_KEYS.into_iter().any(has)
        })
    };
    let root = schema.shape(schema.root);
    has_keys(root) || root.lists.iter().any(|list| has_keys(schema.shape(list.item(0))))
}

/// Reads one JSON value of calls. `Some(false)` is JSON of another kind.
pub(super) fn read_envelopes(cursor: &mut Cursor, is_tagged: bool) -> Option<bool> {
    let mut tape = Tape::default();
    let outcome = cursor.json(&mut tape);
    let document = Document { text: cursor.text, tape: &tape };
    if outcome.is_none() {
        let is_name =
            |&id: &NodeId| document.node(id).is_key() && NAME_KEYS.contains(&&*document.string(id));
        if let Some(key) = (0..tape.nodes.len().saturating_sub(1)).find(is_name)
            && document.node(key + 1).kind == Kind::String
        {
            cursor.name = document.string(key + 1).into_owned();
        }
        return None;
    }
    let mut read = |node| read_envelope(cursor, document, node, is_tagged).is_some();
    Some(match document.node(0).kind {
        Kind::List => tape.nodes.len() > 1 && document.children(0).all(read),
        _ => read(0),
    })
}

fn read_envelope(
    cursor: &mut Cursor,
    document: Document,
    node: NodeId,
    is_tagged: bool,
) -> Option<()> {
    // OpenAI's own form, which models copy: {"type": "function", "function": {…}}
    let node = document.member(node, "function").unwrap_or(node);
    let name = NAME_KEYS.into_iter().find_map(|key| document.member(node, key));
    let name = name.filter(|&id| document.node(id).kind == Kind::String)?;
    cursor.name = document.string(name).into_owned();
    let mut arguments = None;
    for key in document.children(node).filter(|key| key + 1 != name) {
        let word = document.string(key);
        if ARGUMENT_KEYS.contains(&&*word) && arguments.is_none() {
            arguments = Some(key + 1);
        } else if !LABEL_KEYS.contains(&&*word) {
            // It may be an argument in the wrong place, and the call must not run without it.
            return None;
        }
    }
    match arguments.map(|id| (id, document.node(id))) {
        Some((id, value)) if value.kind == Kind::String => {
            cursor.add(document.string(id).into_owned(), None);
        }
        Some((id, value)) if value.kind != Kind::Null => {
            cursor.add(document.raw(id).to_owned(), Some(value.start));
        }
        // Beside a name alone, `id` or `type` may be an argument too.
        None if !is_tagged || document.sole_child(node).is_none() => return None,
        _ => cursor.add("{}".to_owned(), None),
    }
    cursor.calls.last_mut()?.written = document.node(node).start..document.node(node).end;
    Some(())
}
