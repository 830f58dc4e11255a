//! Faults that `JSON.parse` would hide from any validator: repeated keys and lost digits.
//! A placeholder is caught here too, since a stream aligns values before their span is judged.

use crate::flaw::FlawKind;
use crate::issue::PathStep;
use crate::json::number::fits_javascript;
use crate::json::{Index, Seen, hash};
use crate::read::{Document, Kind, NodeId, SyntaxFlaw};

/// The first such fault in a finished value.
pub(super) fn audit(document: Document, root: NodeId) -> Result<(), (FlawKind, NodeId)> {
    let mut seen = Seen::default();
    for id in root..document.node(root).next {
        match document.node(id).kind {
            Kind::Number if !fits_javascript(&document.number(id)) => {
                return Err((FlawKind::LostDigits, id));
            }
            Kind::Hole => return Err((FlawKind::Syntax(SyntaxFlaw::Placeholder), id)),
            Kind::Object => {
                seen.clear();
                let is_new = |key| seen.insert(hash(0, document.string(key).as_bytes()));
                if !document.children(id).all(is_new)
                    && let Some(value) =
                        conflict(document, &mut document.children(id).map(|key| (key, key + 1)))
                {
                    return Err((FlawKind::RepeatedKey, value));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Among keys and their values, a value that differs from another of the same key.
pub(super) fn conflict(
    document: Document,
    members: &mut dyn Iterator<Item = (NodeId, NodeId)>,
) -> Option<NodeId> {
    let mut entries = Vec::new();
    for (key, value) in members {
        entries.push((document.string(key).into_owned(), value));
    }
    let differ = |a, b| {
        document.raw(a) != document.raw(b) && !document.to_json(a).means(&document.to_json(b))
    };
    let index = Index::new(entries);
    let mut pairs = index.entries().windows(2);
    pairs.find(|pair| pair[0].0 == pair[1].0 && differ(pair[0].1, pair[1].1)).map(|pair| pair[1].1)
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
