//! Decides which spans count as attempts at the answer.

use super::echo::{is_echo, is_type};
use crate::locate::{Setting, Span, is_stated};
use crate::read::{Document, Kind, NodeId, Source, SyntaxFlaw, is_word_byte};
use crate::schema::ROOT_KEY;
use crate::shape::{Accepts, Schema, fold_case};

const MAX_KEY_BYTES: usize = 100;

/// What a span is to the reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Part of the prose, or a template.
    Ignored,
    /// The schema, repeated.
    Echo,
    /// It may be the answer or mere notation: enough to contest another answer, not to be one.
    Rival,
    /// It may be the answer, but nothing shows that it was meant as one.
    Bystander,
    /// It was meant as the answer. If it fails, a valid one beside it may be only an example.
    Attempt,
}

/// The standing of a finished span.
pub fn standing(document: Document, span: &Span, schema: &Schema) -> Standing {
    let root = span.nodes.start;
    let stands_alone =
        span.fenced || span.leads && span.setting(document.text) == Setting::OwnLines;
    let fills_reply = stands_alone && !span.fenced && document.text[span.end..].trim().is_empty();
    if is_template(document, span, fills_reply) {
        return Standing::Ignored;
    }
    if is_type(document, span) {
        return Standing::Echo;
    }
    if span.is_scalar {
        return scalar_standing(document, span, schema);
    }
    if span.halt.is_some() || document.node(root).is_bare() {
        return unread_standing(document, span, schema, stands_alone);
    }
    if is_echo(document, root, schema) {
        return Standing::Echo;
    }
    if !is_stated(document, span) {
        return Standing::Rival;
    }
    let outline = &schema.outline;
    let is_declared =
        |id: NodeId| document.node(id).is_key() && outline.declares(&document.string(id));
    let is_object = document.node(root).kind == Kind::Object;
    let is_keyless_answer = if is_object { outline.keyless_objects } else { outline.keyless_lists };
    let wraps_root = schema.wraps_root && document.sole_member(root, ROOT_KEY).is_some();
    // `{"arguments": "{\"qty\": 3}"}`
    let is_encoded = |key: NodeId| {
        document.node(key + 1).kind == Kind::String
            && document.content(key + 1).starts_with('{')
            && mentions_declared_key(document.content(key + 1), schema)
    };
    let holds_encoded = is_object && document.children(root).any(is_encoded);
    if is_keyless_answer || wraps_root || holds_encoded || span.nodes.clone().any(is_declared) {
        return Standing::Attempt;
    }
    let is_subscript = !is_object && span.nodes.len() == 2 && !stands_alone;
    if is_subscript && schema.shape(schema.root).lists.is_empty() {
        return Standing::Ignored;
    }
    let holds_list = is_object
        && schema.shape(schema.root).lists.iter().any(|list| list.is_stated)
        && document.sole_child(root).is_some_and(|key| document.node(key + 1).kind == Kind::List);
    if holds_list && stands_alone {
        Standing::Attempt
    } else if !is_object
        || stands_alone
        || holds_list
        || span.nodes.len() == 1
        || has_map_items(schema)
    {
        Standing::Bystander
    } else {
        Standing::Ignored
    }
}

fn has_map_items(schema: &Schema) -> bool {
    let lists = schema.shape(schema.root).lists.iter().filter(|list| list.is_stated);
    let mut items = lists.map(|list| schema.shape(list.rest));
    items.any(|item| item.objects.iter().any(|object| object.properties.is_empty()))
}

fn scalar_standing(document: Document, span: &Span, schema: &Schema) -> Standing {
    let root = schema.shape(schema.root);
    let content = document.text[span.start..span.end].trim_start_matches(['"', '\'', '\\', ' ']);
    if document.has_bare_word(&span.nodes) && root.folded_words.find(&fold_case(content)).is_empty()
    {
        Standing::Ignored
    } else if root.has(!Accepts::NULL) || root.has_literals() || content.starts_with(['{', '[']) {
        Standing::Attempt
    } else if span.halt.is_some() {
        Standing::Ignored
    } else {
        Standing::Bystander
    }
}

/// The standing of a span whose keys are not all on the tape.
fn unread_standing(
    document: Document,
    span: &Span,
    schema: &Schema,
    stands_alone: bool,
) -> Standing {
    let text = &document.text[span.start..span.end];
    let is_list = Source::whole(text).sign(0).is_ok_and(|(sign, _)| sign == b'[');
    let is_index = is_list
        && !span.leads
        && !schema.outline.keyless_lists
        && document.text[..span.start].ends_with(|c: char| c.is_ascii_lowercase());
    let is_cut = span.halt.is_some_and(|halt| halt.flaw == SyntaxFlaw::Cut);
    // `[3 items]` and `[red, green]` in a sentence are prose.
    let is_phrase = is_list
        && (span.nodes.len() <= 2 || text.ends_with(')'))
        && !text.trim_start_matches('[').contains(['"', '\'', '{', '[']);
    let outline = &schema.outline;
    let is_keyless_answer = if is_list { outline.keyless_lists } else { outline.keyless_objects };
    if span.setting(document.text) == Setting::Embedded && !is_cut {
        Standing::Ignored
    } else if mentions_declared_key(text, schema) {
        Standing::Attempt
    } else if is_index || is_phrase && !stands_alone && !(is_cut && is_keyless_answer) {
        Standing::Ignored
    } else if is_keyless_answer {
        Standing::Attempt
    } else if stands_alone || is_cut || span.halt.is_none() {
        Standing::Bystander
    } else {
        Standing::Ignored
    }
}

fn mentions_declared_key(text: &str, schema: &Schema) -> bool {
    text.split([':', '：', '=']).any(|before| {
        let before = before.trim_end_matches(|c: char| {
            c.is_whitespace() || matches!(c, '"' | '\'' | '\\' | '”' | '’' | '“')
        });
        let ends_key = |c: char| {
            !is_word_byte(c as u8) && c.is_ascii() && !matches!(c, ' ' | '-')
                || matches!(c, '“' | '”' | '‘' | '，' | '｛')
        };
        let key = before.rsplit(ends_key).next().unwrap_or("");
        key.len() <= MAX_KEY_BYTES && schema.outline.declares(key)
    })
}

/// Whether every value in the span is a placeholder such as `<name>`. Placeholders in quotes are
/// valid JSON, so they count only when the reply has more to say.
pub(super) fn is_template(document: Document, span: &Span, fills_reply: bool) -> bool {
    let mut values = span.nodes.clone().filter(|&id| {
        let node = document.node(id);
        !node.is_container() && !node.is_key()
    });
    let has_hole = || span.nodes.clone().any(|id| document.node(id).kind == Kind::Hole);
    let is_placeholder = |id: NodeId| match document.node(id).kind {
        Kind::String => {
            is_quoted_placeholder(document, id)
                && (span.nodes.len() > 3 || document.content(id).starts_with('<'))
        }
        kind => kind == Kind::Hole,
    };
    values.next().is_some_and(is_placeholder)
        && values.all(is_placeholder)
        && (!fills_reply || has_hole())
}

/// `"<string>"`, `"<your answer>"` or the key's own name in angle brackets, but not `"<br>"` or
/// `"<not found>"`.
fn is_quoted_placeholder(document: Document, id: NodeId) -> bool {
    let content = document.content(id);
    let is_type = |name: &str| matches!(name, "string" | "number" | "integer" | "boolean");
    let Some(name) = content.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else {
        return is_type(content) && id > 0 && document.node(id - 1).is_key();
    };
    let is_own_key = id > 0
        && document.node(id - 1).is_key()
        && document.content(id - 1).eq_ignore_ascii_case(name);
    let is_description = name.as_bytes().contains(&b' ')
        && !name.starts_with("no")
        && !name.contains(['<', '=', '/']);
    is_own_key || is_type(name) || is_description
}
