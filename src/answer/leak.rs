//! Notices a server that ran one argument of a tool call into the next, markup and all:
//! `{"body": "It hums.</body>\n<parameter name=\"labels\">[\"pump\"]"}`. A model does the same
//! when it mixes its quotes: `{"name": "Nut', 'size': 'small"}`.

use crate::align::path_to;
use crate::flaw::{Flaw, FlawKind};
use crate::issue::PathStep;
use crate::read::{Document, Kind, NodeId, SyntaxFlaw};
use crate::shape::Schema;

const MAX_TAG_BYTES: usize = 100;

/// Whether a reply is worth reading with [`leaked_parameter`] and [`swallowed_key`].
pub fn may_have_leak(text: &str, schema: &Schema) -> bool {
    schema.outline.has_optional_keys
        && text.contains('<')
        && tag_pairs(text).any(|(_, opened)| schema.outline.declares(opened))
        || schema.outline.has_optional_keys_anywhere
            && text.contains('"')
            && quote_before_key(text, '\'', schema).is_some()
}

/// A string that the other kind of quote was meant to end, since a declared key follows that quote.
pub(super) fn swallowed_key(document: Document, root: NodeId, schema: &Schema) -> Option<Flaw> {
    if !schema.outline.has_optional_keys_anywhere || !document.raw(root).contains('\'') {
        return None;
    }
    let mut strings =
        (root + 1..document.node(root).next).filter(|&id| document.node(id).kind == Kind::String);
    let string = strings.find(|&id| {
        let quote = if document.raw(id).starts_with('\'') { '"' } else { '\'' };
        let text = document.content(id);
        // In a piece of code an earlier quote is its partner. The apostrophe of `Bob's` is none.
        let is_apostrophe = |(at, _): (usize, _)| {
            text[..at].ends_with(char::is_alphabetic) && !text[..at].ends_with("\\n")
        };
        quote_before_key(text, quote, schema)
            .is_some_and(|at| text[..at].match_indices(quote).all(is_apostrophe))
    })?;
    let at = document.node(string).start;
    let flaw = FlawKind::Syntax(SyntaxFlaw::UnclearQuote).at(at);
    Some(Flaw { path: path_to(document, root, at), ..flaw })
}

/// Where a text holds `', 'size':`, in this kind of quote and with a declared key.
fn quote_before_key(text: &str, quote: char, schema: &Schema) -> Option<usize> {
    text.match_indices(quote).map(|(at, _)| at).find(|at| {
        let next = text[at + 1..].strip_prefix(',').map_or("", str::trim_start);
        let member = next.strip_prefix(quote).and_then(|it| it.split_once(quote));
        member.is_some_and(|(key, rest)| {
            rest.starts_with(':') && schema.outline.declares_anywhere(key)
        })
    })
}

/// A string of the root object in which its own tag closes, and that of an absent key opens.
pub(super) fn leaked_parameter(document: Document, root: NodeId, schema: &Schema) -> Option<Flaw> {
    if document.node(root).kind != Kind::Object || !schema.outline.has_optional_keys {
        return None;
    }
    let is_absent =
        |key: &str| schema.outline.declares(key) && document.member(root, key).is_none();
    let mut strings =
        document.children(root).filter(|key| document.node(key + 1).kind == Kind::String);
    let key = strings.find(|&key| {
        let (name, text) = (document.string(key), document.content(key + 1));
        let mut pairs = tag_pairs(text);
        let pair = pairs.find(|&(closed, _)| {
            closed == name || matches!(closed, "" | "arg_value") || closed.ends_with("parameter")
        });
        // Markup that the string opens by itself is its content.
        pair.is_some_and(|(closed, opened)| {
            let own = format!("<{closed}");
            let first = text.find(if closed.is_empty() { "<parameter" } else { "</" }).unwrap_or(0);
            is_absent(opened) && !text[..first].contains(&own)
        })
    })?;
    let path = vec![PathStep::Key(document.string(key).into_owned())];
    Some(Flaw { path, ..FlawKind::LeakedParameter.at(document.node(key + 1).start) })
}

/// Each closing tag that an opening tag follows: the name of the first, and the name that the
/// second gives, as `b` in `<b>`, `<parameter=b>`, `<parameter name="b">` or `<arg_key>b`. A
/// `parameter` that starts a line needs no closing tag, whose name is then empty.
fn tag_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('<').zip(text.split('<').skip(1)).filter_map(|(closer, opener)| {
        let starts_line = opener.starts_with("parameter") && closer.ends_with("\\n");
        let closing = closer.strip_prefix('/').and_then(|it| it.split_once('>'));
        let (closed, gap) = closing.or(starts_line.then_some(("", "")))?;
        let (tag, content) =
            opener.split_once('>').filter(|(tag, _)| tag.len() <= MAX_TAG_BYTES)?;
        let value =
            if tag == "arg_key" { content } else { tag.split_once('=').map_or(tag, |it| it.1) };
        let opened = value.split(['\\', '"', '\'']).find(|part| !part.is_empty())?;
        let is_blank = |part: &str| matches!(part.trim(), "" | "n" | "r" | "t");
        gap.split('\\').all(is_blank).then_some((closed, opened))
    })
}
