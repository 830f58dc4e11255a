//! Reads a key and its value out of prose, as in `Actually "qty": 5`, and checks them against
//! the answer.

use std::ops::Range;

use crate::json::number::is_json_number;
use crate::json::{Seen, hash};
use crate::read::{Document, Kind, NodeId};
use crate::shape::{Schema, fold_case, fold_key};

/// The longest key or value that is recognised in prose.
const MAX_MENTION_BYTES: usize = 200;
/// Stands for whatever value a key has.
const ANY_VALUE: &str = "\0";

/// The keys and scalars of an answer.
pub(super) struct Members<'a> {
    document: Document<'a>,
    schema: &'a Schema,
    /// The nodes that are not in `pairs` yet. Most replies never need them.
    unread: Range<NodeId>,
    /// The hash of each scalar with its nearest key.
    pairs: Seen,
}

impl<'a> Members<'a> {
    pub fn new(document: Document<'a>, nodes: Range<NodeId>, schema: &'a Schema) -> Self {
        Members { document, schema, unread: nodes, pairs: Seen::default() }
    }

    /// Where the prose from `start` to `end` gives a declared key a value that the answer does not.
    pub fn contradiction(&mut self, start: usize, end: usize) -> Option<usize> {
        let (prose, schema) = (&self.document.text[start..end], self.schema);
        prose.match_indices([':', '=']).find_map(|(at, _)| {
            let (key, is_quoted) = key_before(&prose[..at])?;
            let (value, rest) = value_after(&prose[at + 1..])?;
            // A bare word is a key only as the schema spells it, and with nothing after its value.
            let rest = rest.trim_start_matches([' ', '*', '`', '.']);
            let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r']);
            let is_member = schema.outline.declares_anywhere(key)
                && (is_quoted || ends_line && schema.names.iter().any(|name| name == key));
            // A key that was left out may well be spoken of as `null`.
            (is_member && !self.has(key, value) && (value != "null" || self.has(key, ANY_VALUE)))
                .then(|| start + prose[..at].rfind(key).unwrap_or(at))
        })
    }

    /// Whether a declared key, in quotes, stands right before this byte.
    pub fn is_named(&self, at: usize) -> bool {
        let key = self.document.text[..at].trim_end().strip_suffix(':').and_then(key_before);
        key.is_some_and(|(key, is_quoted)| is_quoted && self.schema.outline.declares_anywhere(key))
    }

    fn has(&mut self, key: &str, value: &str) -> bool {
        let (document, mut nearest) = (self.document, 0);
        for id in &mut self.unread {
            let node = document.node(id);
            if node.is_key() {
                nearest = id;
            } else if nearest > 0 && !node.is_container() {
                let own =
                    if node.kind == Kind::String { document.content(id) } else { document.raw(id) };
                self.pairs.insert(pair(&document.string(nearest), own));
                self.pairs.insert(pair(&document.string(nearest), ANY_VALUE));
            }
        }
        self.pairs.contains(&pair(key, value))
    }
}

/// A hash that looks past quotes, letter case and a fraction's last zeros.
fn pair(key: &str, mut value: &str) -> u64 {
    if is_json_number(value) && value.contains('.') {
        value = value.trim_end_matches('0').trim_end_matches('.');
    }
    hash(0, format!("{}:{}", fold_key(key), fold_case(value)).as_bytes())
}

/// The name that a text ends with, and whether it is in quotes.
fn key_before(text: &str) -> Option<(&str, bool)> {
    let text = text.trim_end_matches([' ', '*', '`']);
    let unquoted = text.strip_suffix(['"', '\'', '”']);
    let is_border = |c: char| match unquoted {
        Some(_) => matches!(c, '"' | '\'' | '“'),
        None => c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_',
    };
    let text = unquoted.unwrap_or(text);
    let mut chars = text.char_indices().rev().take(MAX_MENTION_BYTES);
    let (at, border) = chars.find(|&(_, c)| is_border(c))?;
    Some((&text[at + border.len_utf8()..], unquoted.is_some()))
}

/// The scalar that a text starts with, and the text after it.
fn value_after(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '*', '`']);
    if let Some(rest) = text.strip_prefix(['"', '\'']) {
        let mut bytes = rest.bytes().take(MAX_MENTION_BYTES);
        let end = bytes.position(|byte| byte == text.as_bytes()[0])?;
        // An escape or an ellipsis makes it a loose quotation.
        let value =
            Some(&rest[..end]).filter(|it| !it.contains(['\\', '…', '<']) && !it.contains("..."));
        return Some((value?, &rest[end + 1..]));
    }
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | ',' | '/' | '%');
    let word =
        text[..text.len() - text.trim_start_matches(is_part).len()].trim_end_matches(['.', ',']);
    (is_json_number(word) || matches!(word, "true" | "false" | "null"))
        .then(|| (word, &text[word.len()..]))
}
