//! Flaws that `JSON.parse` would hide from any validator: repeated keys and lost digits.
//! A placeholder is caught here too, since a stream aligns values before their span is judged.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::flaw::FlawKind;
use crate::issue::PathStep;
use crate::json::number::{fits_javascript, is_short};
use crate::read::{Document, Kind, NodeId, SyntaxFlaw, byte_at};

/// The latest value of each key. One table serves every object, to spare allocations.
type LatestValues<'a> = HashMap<Cow<'a, str>, NodeId>;

/// The first such flaw in a finished value, or else the numbers that would lose digits, which are
/// flaws unless they become strings.
pub(super) fn audit(
    document: Document,
    root: NodeId,
) -> Result<HashSet<NodeId>, (FlawKind, NodeId)> {
    let (mut seen, mut inexact) = (LatestValues::default(), HashSet::default());
    for id in root..document.node(root).next {
        match document.node(id).kind {
            Kind::Number
                if !is_short(document.bytes(id)) && !fits_javascript(&document.number(id)) =>
            {
                inexact.insert(id);
            }
            Kind::Hole => return Err((FlawKind::Syntax(SyntaxFlaw::Placeholder), id)),
            Kind::Object if may_repeat_keys(document, id) => {
                let members = document.children(id).map(|key| (key, key + 1));
                if let Some(value) = conflict(document, members, &mut seen) {
                    return Err((FlawKind::RepeatedKey, value));
                }
            }
            _ => {}
        }
    }
    Ok(inexact)
}

/// False for most objects, whose few keys differ in length or at a glance. That spares the table.
fn may_repeat_keys(document: Document, object: NodeId) -> bool {
    let (mut glances, mut count) = ([0; 32], 0);
    for key in document.children(object) {
        let node = document.node(key);
        if count == glances.len() || node.has_escapes() {
            return true;
        }
        let (start, end) = document.content_span(key);
        let name = &document.text.as_bytes()[start..end];
        let (length, last) = (name.len(), byte_at(name, name.len().saturating_sub(1)));
        let glance =
            u32::from_le_bytes([length as u8, byte_at(name, 0), byte_at(name, length / 2), last]);
        for &earlier in &glances[..count] {
            if earlier == glance {
                return true;
            }
        }
        glances[count] = glance;
        count += 1;
    }
    false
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
