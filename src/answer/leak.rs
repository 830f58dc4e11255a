//! Notices a server that ran one argument of a tool call into the next, markup and all:
//! `{"body": "It hums.</body>\n<parameter name=\"labels\">[\"pump\"]"}`.

use crate::flaw::{Flaw, FlawKind};
use crate::issue::PathStep;
use crate::read::{Document, Kind, NodeId};
use crate::shape::Schema;

const MAX_TAG_BYTES: usize = 100;

/// Whether a reply is worth reading with [`leaked_parameter`].
pub fn may_have_leak(text: &str, schema: &Schema) -> bool {
    schema.outline.has_optional_keys
        && text.contains('<')
        && tag_pairs(text).any(|(_, opened)| schema.outline.declares(opened))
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
