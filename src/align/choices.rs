//! Notices words that give an enum or a boolean another value than the JSON does.

use std::ops::Range;

use super::context::Context;
use crate::json::Index;
use crate::read::{Kind, NodeId};
use crate::shape::fold_case;

/// A value as short as `a` or `no` is also a word of most sentences.
const MAX_COMMON_WORD_BYTES: usize = 2;

impl Context<'_> {
    /// A value that its comment disputes: `"small" /* no, large */` or `true // actually false`.
    pub(super) fn disputed_by_comment(&self, root: NodeId) -> Option<NodeId> {
        let (document, whole) = (self.document, self.document.node(root));
        let mut values = (root + 1..whole.next).filter(|&id| {
            let node = document.node(id);
            !node.is_key() && !node.is_container()
        });
        values.find(|&id| {
            let after = document.text.get(document.node(id).end..whole.end);
            let comment = after.and_then(comment_on_value);
            comment.is_some_and(|comment| self.names_other_choice(id..id + 1, comment, false))
        })
    }

    /// Whether a text names just one value of an enum that these nodes use, and they do not have that
    /// value. So `small | large` names none other than `"small"`. With `must_end_clause`, the `large`
    /// of `a large order` is not the other value.
    pub fn names_other_choice(
        &self,
        nodes: Range<NodeId>,
        text: &str,
        must_end_clause: bool,
    ) -> bool {
        let (document, text) = (self.document, fold_case(text));
        let written = |id| match document.node(id).kind {
            _ if document.node(id).is_key() => None,
            Kind::String | Kind::Word => Some(fold_case(&document.string(id))),
            Kind::True | Kind::False => Some(fold_case(document.raw(id))),
            _ => None,
        };
        self.schema.outline.choices.iter().any(|choices| {
            let mut named = named_in(&text, choices);
            let Some((other, mut is_last)) = named.next() else { return false };
            let is_alone = named.all(|(word, ends_clause)| {
                is_last |= ends_clause;
                word == other
            });
            let mut own = nodes.clone().filter_map(written).filter(|it| choices.contains(it));
            is_alone
                && (is_last || !must_end_clause)
                && own.next().is_some_and(|first| first != other && own.all(|it| it != other))
        })
    }
}

/// The comment about a value, given the text after that value. One on a line of its own may head the
/// next member, or be a member that was taken out, so it counts only if it is plain and comes last.
fn comment_on_value(after: &str) -> Option<&str> {
    let start = after.trim_start_matches([' ', '\t', ',', '\n', '\r']);
    let (comment, rest) = match start.as_bytes() {
        [b'/', b'*', ..] => start.split_once("*/")?,
        [b'/', b'/', ..] | [b'#', ..] => start.split_once(['\n', '\r'])?,
        _ => return None,
    };
    let opens_line = after[..after.len() - start.len()].contains('\n');
    (!opens_line || rest.trim_start().starts_with('}') && !comment.contains("\":"))
        .then_some(comment)
}

/// Each choice that a folded text names, and whether it ends its clause. The longest counts, so
/// `very high` does not name `high`. Nor does `non-urgent` name `urgent`.
fn named_in<'a>(text: &'a str, choices: &'a Index) -> impl Iterator<Item = (&'a str, bool)> {
    // Scripts without letter case mostly have no spaces either.
    let is_in_word = |c: char| c.is_lowercase() || c.is_numeric() || c == '-' || c == '_';
    let mut end = 0;
    text.char_indices().filter_map(move |(at, first)| {
        if at < end || !first.is_alphanumeric() || text[..at].ends_with(is_in_word) {
            return None;
        }
        let words = choices.starting_with(&text[at..at + first.len_utf8()]);
        let (word, rest) = words.iter().rev().find_map(|(word, _)| {
            let rest = text[at..].strip_prefix(word.as_str())?;
            (!rest.starts_with(is_in_word)).then_some((word.as_str(), rest))
        })?;
        end = at + word.len();
        let ends_clause =
            !rest.trim_start_matches([' ', '"', '\'', '*', '`']).starts_with(is_in_word);
        (ends_clause || word.len() > MAX_COMMON_WORD_BYTES).then_some((word, ends_clause))
    })
}
