//! Flaws that `JSON.parse` would hide from any validator: repeated keys, lost digits, and values
//! that are not what the model meant. A placeholder is caught here too, since a stream aligns values
//! before their span is judged.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::context::{Context, Mode};
use crate::flaw::FlawKind;
use crate::issue::PathStep;
use crate::json::number::{fits_javascript, is_short};
use crate::read::{Document, Kind, MAX_REMARK_CHARS, NodeId, SyntaxFlaw, numbers_in};

/// Parts of the names of the tags in which models write tool calls.
const CALL_TAGS: [&str; 5] = ["parameter", "arg_", "invoke", "function", "tool_call"];
/// A longer run of digits and commas is a compact list.
const MAX_GROUPED_BYTES: usize = 16;

/// The latest value of each key. One table serves every object, to spare allocations.
type LatestValues<'a> = HashMap<Cow<'a, str>, NodeId>;

/// The first such flaw in a finished value, or else the numbers that would lose digits, which are
/// flaws unless they become strings.
pub(super) fn audit(context: Context, root: NodeId) -> Result<HashSet<NodeId>, (FlawKind, NodeId)> {
    let (document, reads_intent) = (context.document, context.settings.mode != Mode::Off);
    let (mut seen, mut inexact) = (LatestValues::default(), HashSet::default());
    for id in root..document.node(root).next {
        match document.node(id).kind {
            Kind::Number
                if !is_short(document.bytes(id)) && !fits_javascript(&document.number(id)) =>
            {
                inexact.insert(id);
            }
            Kind::Hole => return Err((FlawKind::Syntax(SyntaxFlaw::Placeholder), id)),
            Kind::String
                if reads_intent
                    && may_be_filler(document.content_bytes(id))
                    && is_call_markup(document.content(id)) =>
            {
                return Err((FlawKind::CallMarkup, id));
            }
            Kind::List if reads_intent => document.children(id).try_for_each(|item| {
                match (document.node(item).kind, document.node(item).start) {
                    (Kind::String | Kind::Object, _) if is_filler(document, id, item) => {
                        Err((FlawKind::DotsAsItem, item))
                    }
                    (Kind::Number, at) if starts_grouped_number(document.text, at) => {
                        Err((FlawKind::Syntax(SyntaxFlaw::BadNumber), item))
                    }
                    _ => Ok(()),
                }
            })?,
            Kind::Object if may_repeat_keys(document, id) => {
                let members = document.children(id).map(|key| (key, key + 1));
                if let Some(value) = conflict(document, members, &mut seen) {
                    return Err((FlawKind::RepeatedKey, value));
                }
            }
            _ => {}
        }
    }
    let may_have_comment = document.node(root).is_mended();
    match may_have_comment.then(|| context.disputed_by_comment(root)).flatten() {
        Some(value) => Err((FlawKind::DisputedValue, value)),
        None => Ok(inexact),
    }
}

/// Whether a string whose content starts with these bytes may be dots, an aside, or the markup of a call.
#[inline(always)]
pub fn may_be_filler(content: &[u8]) -> bool {
    matches!(
        content,
        [b'.', b'.', ..]
            | [b'(', ..]
            | [0xe2, 0x80, 0xa6, ..]
            | [b'<', b'/', ..]
            | [b' ' | b'\n', b'<', ..]
            | [b'\\', b'n', b'<', ..]
    )
}

/// Whether an item stands for others: dots, a record of only dots and blanks such as
/// `{"name": "...", "qty": 0}`, or a last item such as `"(and 40 more)"` that is like no other.
fn is_filler(document: Document, list: NodeId, item: NodeId) -> bool {
    let text = |node| (document.node(node).kind == Kind::String).then(|| document.content(node));
    let has_dots = |node| text(node).is_some_and(is_dots);
    let Some(content) = text(item) else {
        let is_blank = |node| matches!(document.raw(node), "0" | "null" | "false" | "\"\"" | "[]");
        let mut values = document.children(item).map(|key| key + 1);
        return values.clone().all(|value| has_dots(value) || is_blank(value))
            && values.any(has_dots);
    };
    let is_like =
        |it: &str| is_tally(it) || it.starts_with(['(', '[']) && content.starts_with(&it[..1]);
    let is_plain = |other| other == item || text(other).is_some_and(|it| !is_like(it));
    is_dots(content)
        || is_tally(content)
            && item > list + 1
            && document.node(item).next == document.node(list).next
            && document.children(list).all(is_plain)
}

/// Whether a string counts what a list leaves out: `(and 40 more)`, `+40 more` or `and 40 others`.
/// With no sign, only its words tell it from an item such as `bake 40 minutes`.
pub fn is_tally(content: &str) -> bool {
    let has_form = match content.as_bytes() {
        [b'(', .., b')'] | [b'[', .., b']'] => true,
        [b'+', .., b'a'..=b'z', b'a'..=b'z', b'a'..=b'z'] => content.contains(' '),
        [b'a', b'n', b'd', b' ', b'0'..=b'9', ..] => true,
        [b'0'..=b'9' | b'A', .., b' ', b'm', b'o', b'r', b'e'] => true,
        _ => false,
    };
    has_form && is_count(content)
}

/// Whether a text is a few words with one number, such as `and 40 more`.
fn is_count(text: &str) -> bool {
    text.chars().nth(MAX_REMARK_CHARS).is_none()
        && text.contains(char::is_alphabetic)
        && numbers_in(text).count() == 1
}

/// Whether a string is an ellipsis, alone or before a count: `... and 500 more`.
fn is_dots(content: &str) -> bool {
    let rest = content.trim_start_matches(['.', '…', ' ']);
    (content.starts_with("...") || content.starts_with('…'))
        && (rest.is_empty() || rest.starts_with(char::is_numeric) || is_count(rest))
}

/// Whether a string holds only the tags that end an argument of a call: `</parameter><parameter=b>`.
fn is_call_markup(content: &str) -> bool {
    let is_blank = |text: &str| text.split("\\n").all(|part| part.trim().is_empty());
    let is_call_tag = |tag: &str| {
        tag.split_once('>').is_some_and(|(name, rest)| {
            CALL_TAGS.iter().any(|known| name.contains(known))
                && (is_blank(rest) || name == "arg_key")
        })
    };
    content
        .split_once("</")
        .is_some_and(|(before, tags)| is_blank(before) && tags.split('<').all(is_call_tag))
}

/// Whether the item at `start` is a number with a comma in it: in `[1,250.00, 3]` and `[12,50, 3]`
/// the commas between items have a space after them, and the first comma has none.
pub fn starts_grouped_number(text: &str, start: usize) -> bool {
    let (before, rest) = text.split_at(start);
    let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b',' | b'.' | b'-');
    let run = &rest[..rest.bytes().take(MAX_GROUPED_BYTES).take_while(is_part).count()];
    let number = run.trim_start_matches('-').trim_end_matches(',');
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_spaced = run.ends_with(',') && rest[run.len()..].starts_with(char::is_whitespace);
    let Some((head, groups)) = whole.split_once(',') else { return false };
    let has_thousands =
        head.len() <= 3 && head != "0" && groups.split(',').all(|group| group.len() == 3);
    // A line break is not enough here, since `1,2,↵3,4` is how a grid is written.
    let has_decimals = fraction.is_empty()
        && matches!(groups.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])
        && (is_spaced && rest[run.len()..].starts_with(' ') || before.ends_with(", "));
    (has_thousands || has_decimals)
        && (run.len() < MAX_GROUPED_BYTES && !fraction.contains(',') && !before.ends_with(','))
        && (is_spaced || before.trim_end().ends_with(','))
}

/// False for most objects, whose few keys plainly differ. That spares the table.
fn may_repeat_keys(document: Document, object: NodeId) -> bool {
    let mut names: [&[u8]; 32] = [&[]; 32];
    document.children(object).enumerate().any(|(count, key)| {
        let Some(name) = names.get_mut(count) else { return true };
        *name = document.content_bytes(key);
        document.node(key).has_escapes() || names[..count].contains(&names[count])
    })
}

/// Among keys and their values, a value that differs from another of the same key.
pub(super) fn conflict<'a>(
    document: Document<'a>,
    members: impl Iterator<Item = (NodeId, NodeId)>,
    seen: &mut LatestValues<'a>,
) -> Option<NodeId> {
    // Clearing takes as long as the table is large, so a wide object's is not kept.
    seen.clear();
    seen.shrink_to(32);
    let differ = |a, b| {
        document.raw(a) != document.raw(b) && !document.to_json(a).means(&document.to_json(b))
    };
    for (key, value) in members {
        if seen.insert(document.string(key), value).is_some_and(|earlier| differ(earlier, value)) {
            return Some(value);
        }
    }
    None
}

/// The path, as written, from `root` to the innermost value that holds the byte `at`.
pub fn path_to(document: Document, mut root: NodeId, at: usize) -> Vec<PathStep> {
    let mut path = Vec::new();
    while document.node(root).is_container() {
        let is_object = document.node(root).kind == Kind::Object;
        let end = document.node(root).next;
        let mut found = None;
        for (index, child) in document.children(root).enumerate() {
            let value = child + usize::from(is_object);
            if document.node(child).start <= at {
                found = Some((index, child, value));
            }
        }
        // A key whose value was never read holds all that follows it.
        let Some((index, child, value)) =
            found.filter(|&(.., value)| value == end || at <= document.node(value).end)
        else {
            break;
        };
        path.push(match is_object {
            true => PathStep::Key(document.string(child).into_owned()),
            false => PathStep::Index(index as u32),
        });
        if value == end {
            break;
        }
        root = value;
    }
    path
}
