//! Notices words that give an enum or a boolean another value than the JSON does.

use std::ops::Range;

use super::context::Context;
use crate::json::Index;
use crate::read::{Kind, NodeId};
use crate::shape::{fold_case, fold_key};

/// A value as short as `a` or `no` is also a word of most sentences.
const MAX_COMMON_WORD_BYTES: usize = 2;
/// As in `paid should be true`. With more words between them, a key and a value are not a pair.
const MAX_LINKING_WORDS: usize = 2;
/// How many values of one line are compared with the answer.
const MAX_VERDICTS: usize = 8;
/// After a value, these make it a legend, as in `true if paid`.
const CONDITIONS: [&str; 4] = ["if ", "when ", "unless ", "only "];

/// A value of an enum or a boolean, where a text names it.
struct Named<'a> {
    choice: &'a str,
    /// The text since the value named before it.
    before: &'a str,
    ends_clause: bool,
}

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
            comment.is_some_and(|comment| {
                let comment = fold_case(comment);
                self.schema.outline.choices.iter().any(|choices| {
                    let named: Vec<_> = named_in(&comment, choices).collect();
                    self.is_other_choice(id..id + 1, choices, &named)
                })
            })
        })
    }

    /// Whether the last line that names a value of an enum corrects these nodes. Each line comes with
    /// whether it may be a correction. The value must end a clause, unlike that of `a large order`.
    pub fn corrects_choice<'t>(
        &self,
        nodes: Range<NodeId>,
        lines_from_last: impl Iterator<Item = (&'t str, bool)> + Clone,
    ) -> bool {
        self.schema.outline.choices.iter().any(|choices| {
            let verdict = lines_from_last.clone().find_map(|(line, may_correct)| {
                let line = fold_case(line);
                let named: Vec<_> = named_in(&line, choices).collect();
                let mut ending = named.iter().filter(|it| it.ends_clause).take(MAX_VERDICTS);
                let is_other = |it: &Named| {
                    self.is_other_choice(nodes.clone(), choices, &named)
                        || self.is_other_for_key(nodes.clone(), choices, it)
                };
                (!named.is_empty()).then(|| may_correct && ending.any(is_other))
            });
            verdict == Some(true)
        })
    }

    /// Whether just one value is named, and the nodes have only others. So `small | large` names
    /// none other than `"small"`.
    fn is_other_choice(&self, nodes: Range<NodeId>, choices: &Index, named: &[Named]) -> bool {
        named.first().is_some_and(|first| {
            named.iter().all(|it| it.choice == first.choice)
                && self.have_only_others(nodes, choices, first.choice)
        })
    }

    /// Whether a value follows the name of a key that has another, as in `paid is true`.
    fn is_other_for_key(&self, nodes: Range<NodeId>, choices: &Index, named: &Named) -> bool {
        let document = self.document;
        let words = named.before.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        let mut names = words.filter(|it| !it.is_empty()).take(MAX_LINKING_WORDS + 1);
        names.find(|name| self.schema.outline.declares_anywhere(name)).is_some_and(|name| {
            let name = fold_key(name);
            let keys = nodes
                .filter(|&id| document.node(id).is_key() && fold_key(&document.string(id)) == name);
            self.have_only_others(keys.map(|key| key + 1), choices, named.choice)
        })
    }

    /// Whether these nodes use an enum, but not this value of it.
    fn have_only_others(
        &self,
        nodes: impl Iterator<Item = NodeId>,
        choices: &Index,
        choice: &str,
    ) -> bool {
        let document = self.document;
        let written = |id| match document.node(id).kind {
            _ if document.node(id).is_key() => None,
            Kind::String | Kind::Word => Some(fold_case(&document.string(id))),
            Kind::True | Kind::False => Some(fold_case(document.raw(id))),
            _ => None,
        };
        let mut own = nodes.filter_map(written).filter(|it| choices.contains(it));
        own.next().is_some_and(|first| first != choice && own.all(|it| it != choice))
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

/// Each choice that a folded text puts forward. The longest counts, so `very high` does not name
/// `high`. Nor does `non-urgent` name `urgent`, while `in progress` does name `in_progress`.
fn named_in<'a>(text: &'a str, choices: &'a Index) -> impl Iterator<Item = Named<'a>> {
    // Scripts without letter case mostly have no spaces either.
    let is_letter = |c: char| c.is_lowercase() || c.is_numeric();
    let is_in_word = move |c: char| is_letter(c) || matches!(c, '-' | '_' | '°');
    let spaced = |byte: u8| if matches!(byte, b'_' | b'-') { b' ' } else { byte };
    let mut end = 0;
    text.char_indices().filter_map(move |(at, first)| {
        if at < end || !first.is_alphanumeric() || text[..at].ends_with(is_in_word) {
            return None;
        }
        let words = choices.starting_with(&text[at..at + first.len_utf8()]).iter();
        let matches = words.filter_map(|(word, _)| {
            let (written, rest) = text[at..].split_at_checked(word.len())?;
            let is_same = written.bytes().map(spaced).eq(word.bytes().map(spaced));
            (is_same && !rest.starts_with(is_in_word)).then_some((word.as_str(), written, rest))
        });
        let (choice, _, rest) = matches.max_by_key(|it| (it.0.len(), it.0 == it.1))?;
        let before = &text[end..at];
        end = at + choice.len();
        let marks = [' ', '"', '\'', '*', '`'];
        let rest = rest.trim_start_matches(marks);
        let ends_clause = !rest.starts_with(is_letter);
        let is_passing = match before.trim_end_matches(marks).rsplit([' ', '/']).next() {
            Some("not") => true,
            _ if ends_clause => false,
            // `no negative words`, unlike `no, negative`.
            Some("no") => true,
            _ => {
                choice.len() <= MAX_COMMON_WORD_BYTES
                    || CONDITIONS.iter().any(|word| rest.starts_with(word))
            }
        };
        (!is_passing).then_some(Named { choice, before, ends_clause })
    })
}
