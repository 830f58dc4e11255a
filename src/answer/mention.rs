//! Reads a key and its value out of prose, as in `Actually "qty": 5`, and checks them against
//! the answer.

use std::ops::Range;

use crate::json::number::is_json_number;
use crate::json::{Seen, hash};
use crate::read::{Document, Kind, NodeId};
use crate::shape::{Schema, fold_case, fold_key};

/// The longest key or value that is recognised in prose.
const MAX_MENTION_BYTES: usize = 200;
/// With more words between them, a key and a value are not a pair.
const MAX_LINKING_WORDS: usize = 2;
/// Stands for whatever value a key has.
const ANY_VALUE: &str = "\0";
/// Stands for the values of a key that has more than one.
const SEVERAL_VALUES: &str = "\0\0";
/// Stands for whatever string a key has.
const ANY_STRING: &str = "\0\0\0";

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

    /// Where a text gives a declared key a value that the answer does not.
    pub fn contradiction(&mut self, text: &str, is_code: bool) -> Option<usize> {
        text.match_indices([':', '=', '：', '"']).find_map(|(at, sign)| match sign {
            "\"" => self.corrected_string(&text[..=at], &text[at + 1..]),
            _ => self.contradicted_key(&text[..at], &text[at + sign.len()..], is_code),
        })
    }

    /// Where the key starts in `"town" should be "Wick"`, if that value is not its own.
    fn corrected_string(&mut self, before: &str, after: &str) -> Option<usize> {
        let rest = after.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
        let words = after[..after.len() - rest.len()].split_whitespace().count();
        let (value, _) = value_after(rest).filter(|_| rest.starts_with('"'))?;
        let is_correction = (1..=MAX_LINKING_WORDS).contains(&words)
            && !self.schema.outline.declares_anywhere(value)
            && self.has(key_before(before)?.0, ANY_STRING);
        self.contradicted_key(before, rest, false).filter(|_| is_correction)
    }

    /// Where the key that ends `before` starts, if the value that starts `after` is not its own.
    fn contradicted_key(&mut self, before: &str, after: &str, is_code: bool) -> Option<usize> {
        let (key, is_quoted) = key_before(before)?;
        // `town: Wick` is a string that lacks its quotes, but in code it is a variable.
        let (value, rest) = value_after(after)
            .or_else(|| word_after(after).filter(|_| !is_code && self.has(key, ANY_STRING)))?;
        // `"qty": 1 box + 1 box = 2` shows the working.
        let mut line = rest.bytes().take(MAX_MENTION_BYTES).take_while(|&byte| byte != b'\n');
        let is_working = line.any(|byte| byte == b'=');
        // A bare word is a key only if spelt as in the schema, in any case, outside code, with a
        // value that ends its clause, and where one value is meant: `Total qty: 9` corrects no row.
        let rest = rest.trim_start_matches([' ', '*', '`', '.']);
        let start = before.rfind(key).unwrap_or(before.len());
        let is_qualified = before[..start].trim_end_matches(' ').ends_with(char::is_alphabetic);
        let is_member = self.schema.outline.declares_anywhere(key)
            && (is_quoted
                || !is_code
                    && (rest.is_empty() || rest.starts_with(['\n', '\r', '(', ',']))
                    && self.schema.names.iter().any(|name| name.eq_ignore_ascii_case(key))
                    && !(is_qualified && self.has(key, SEVERAL_VALUES)));
        // A key that was left out may well be spoken of as `null`.
        let differs = is_member
            && !is_working
            && !self.has(key, value)
            && (value != "null" || self.has(key, ANY_VALUE));
        differs.then_some(start)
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
                let key = document.string(nearest);
                if node.kind == Kind::String {
                    self.pairs.insert(pair(&key, document.content(id)));
                    self.pairs.insert(pair(&key, ANY_STRING));
                } else {
                    self.pairs.insert(pair(&key, document.raw(id)));
                }
                if !self.pairs.insert(pair(&key, ANY_VALUE)) {
                    self.pairs.insert(pair(&key, SEVERAL_VALUES));
                }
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

/// The name that a text ends with, and whether it is in quotes or backticks.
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
    Some((&text[at + border.len_utf8()..], unquoted.is_some() || border == '`'))
}

/// The scalar that a text starts with, and the text after it.
pub(super) fn value_after(text: &str) -> Option<(&str, &str)> {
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

/// The one word that a text's first line holds, unless it only names the type, and the text after it.
fn word_after(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '*', '`']);
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let word = &text[..text.len() - rest.len()];
    let after = rest.trim_start_matches([' ', '*', '`', '.']);
    let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
    (ends_line && !word.is_empty() && !word.eq_ignore_ascii_case("string")).then_some((word, rest))
}
