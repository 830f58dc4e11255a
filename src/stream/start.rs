//! Decides when an open span has shown itself to be the answer, and which node that is.

use crate::align::{Mode, Settings, may_be_wrapper};
use crate::locate::{Setting, Span};
use crate::read::{Document, Kind, NodeId};
use crate::schema::ROOT_KEY;
use crate::shape::{Accepts, ListShape, Schema};

/// An object whose first keys are all undeclared waits for its end.
const MAX_KEYS_TO_WEIGH: usize = 32;
const MAX_LAYERS: usize = 4;

/// The node to project: the span's root, or what its wrappers hold.
pub(super) fn answer_node(
    document: Document,
    span: &Span,
    schema: &Schema,
    settings: Settings,
) -> Option<NodeId> {
    let nodes = &document.tape.nodes;
    let root = schema.shape(schema.root);
    let mut node = span.nodes.start;
    for layer in 0..MAX_LAYERS {
        let kind = nodes.get(node)?.kind;
        if !nodes[node].is_container() {
            // A finished scalar is the answer only if nothing follows it.
            return (layer > 0 || nodes[node].is_open() && root.has(Accepts::STRING))
                .then_some(node);
        }
        let first = document.children(node).next()?;
        let is_sole = document.children(node).nth(1).is_none();
        if kind == Kind::List {
            if root.lists.iter().any(|list| list.is_stated) || root.takes_entries() {
                // `[1` after prose may be a citation, and so may `[1, 2` in a sentence.
                let may_be_notation = layer == 0
                    && !span.leads
                    && nodes[first].kind == Kind::Number
                    && (is_sole || span.setting(document.text) == Setting::InSentence);
                let takes_lists = |list: &ListShape| !schema.shape(list.item(0)).lists.is_empty();
                let may_be_wrapper = is_sole
                    && nodes[first].kind == Kind::List
                    && !root.lists.iter().any(takes_lists)
                    && !schema.is_rewritten;
                return (!may_be_notation && !may_be_wrapper).then_some(node);
            }
            node = Some(first).filter(|&item| {
                is_sole && settings.mode == Mode::Align && nodes[item].is_container()
            })?;
            continue;
        }
        let name = document.string(first);
        if layer == 0 && is_sole && schema.wraps_root && name == ROOT_KEY {
            node = first + 1;
            continue;
        }
        let mut keys = document.children(node).take(MAX_KEYS_TO_WEIGH);
        let is_known = schema.outline.keyless_objects
            || keys.any(|key| schema.outline.declares(&document.string(key)));
        if is_known && !root.objects.is_empty() {
            return Some(node);
        }
        let may_be_tuple = schema.is_rewritten && name.parse::<usize>().is_ok();
        // Under `properties` a model far more often repeats the schema than answers it.
        let is_wrapper = is_sole
            && settings.mode == Mode::Align
            && !may_be_tuple
            && name != "properties"
            && may_be_wrapper(schema, &name);
        node = Some(first + 1).filter(|&inner| {
            is_wrapper && nodes.get(inner).is_some_and(|inner| inner.is_container())
        })?;
    }
    None
}
