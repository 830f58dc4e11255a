//! Finds the undeclared keys whose loss would lose a part of the answer. Most validators strip such
//! a key without a word, which is right for `"reasoning": "…"` and wrong for `"person": {…}`.

use super::fit::Fit;
use super::keys::{Slot, WrittenKeys, find_slot};
use super::plan::Aligner;
use super::wrapper::may_be_wrapper;
use crate::flaw::FlawKind;
use crate::json::Seen;
use crate::read::{Document, Kind, NodeId};
use crate::shape::{ObjectShape, OtherKeys, ShapeId};

/// How many levels of objects under an undeclared key are searched for the answer's fields.
const MAX_LEVELS: usize = 2;

/// An object, as it is read.
#[derive(Clone, Copy)]
pub(super) struct ReadObject<'s> {
    pub node: NodeId,
    /// The shape that `object` is a branch of.
    pub shape: ShapeId,
    pub object: &'s ObjectShape,
    /// Whether it is an item of a list.
    pub is_item: bool,
}

impl Aligner<'_> {
    /// The first undeclared key that holds a part of the answer, with the flaw in losing it.
    pub(super) fn payload(
        &mut self,
        read: ReadObject,
        members: &WrittenKeys,
    ) -> Option<(NodeId, FlawKind)> {
        let (document, object) = (self.context.document, read.object);
        let mut others = members
            .slots
            .iter()
            .filter(|(key, slot)| *slot == Slot::Other && says_something(document, key + 1));
        if object.other_keys != OtherKeys::Unstated || others.clone().next().is_none() {
            return None;
        }
        let mut values = vec![None; object.properties.len()];
        for &(key, slot) in &members.slots {
            if let Slot::Declared(place) | Slot::Respelt(place) = slot
                && !self.context.leaves_out(key + 1, &object.properties[place])
            {
                values[place] = Some(key + 1);
            }
        }
        let tagged = self.tagged_branches(read.node, self.context.schema.shape(read.shape));
        let is_blank = members.is_blank(document);
        let strays: Vec<_> = others.clone().map(|&(key, _)| key).collect();
        // Keys that come first, such as `id` and `name`, are the object's own.
        if values.iter().all(|&value| value < Some(strays[0])) && self.is_record(&strays, object) {
            return Some((strays[0], FlawKind::MisplacedValues));
        }
        let mut kept = Seen::default();
        let mut is_new = |node| {
            if kept.is_empty() {
                for &value in values.iter().flatten() {
                    document.fingerprint(value, &mut kept);
                }
            }
            !kept.contains(&document.fingerprint(node, &mut Seen::default()))
        };
        others.find_map(|&(key, _)| {
            // `{"rows": [], "error": "The file is locked"}` does not say that there are no rows.
            if is_blank
                && matches!(document.node(key + 1).kind, Kind::String | Kind::Object | Kind::List)
                && !may_be_wrapper(self.context.schema, &document.string(key))
                && !self.context.schema.outline.declares(&document.string(key))
            {
                return Some((key, FlawKind::UnknownKeys));
            }
            let is_payload = self.holds_field(key + 1, object, &values, MAX_LEVELS)
                || self.holds_list(key + 1, object, &values)
                || document.node(key + 1).kind == Kind::Object
                    && self.is_record(&document.children(key + 1).collect::<Vec<_>>(), object)
                    && is_new(key + 1)
                || read.is_item && self.are_items(key + 1, read.shape);
            let kind = is_payload.then_some(FlawKind::MisplacedValues);
            Some((key, kind.or_else(|| self.other_branch_flaw(read, key, members, &tagged))?))
        })
    }

    /// Whether an object holds a list of items such as itself: `{"id": 7, "rows": [{"id": 2}]}`.
    pub(super) fn holds_items(&mut self, node: NodeId, item: ShapeId) -> bool {
        let context = self.context;
        let objects = &context.schema.shape(item).objects;
        context.document.children(node).any(|key| {
            let name = context.document.string(key);
            let is_foreseen = |object: &ObjectShape| {
                matches!(object.other_keys, OtherKeys::Allowed(_))
                    || find_slot(object, &name, 0, true) != Slot::Other
            };
            context.document.node(key + 1).kind == Kind::List
                && !objects.iter().any(is_foreseen)
                && self.are_items(key + 1, item)
        })
    }

    /// Whether a value could be an item of this shape. A scalar must be one as it is written.
    pub fn is_item(&mut self, node: NodeId, item: ShapeId) -> bool {
        let document = self.context.document;
        let fit = self.plan(node, item, false).fit;
        let is_container = document.node(node).is_container();
        fit.fits()
            && !fit.is_stranger
            && says_something(document, node)
            && (is_container || fit.changes == 0)
    }

    /// Whether a value is a list that starts with such an item.
    fn are_items(&mut self, node: NodeId, item: ShapeId) -> bool {
        let document = self.context.document;
        document.node(node).kind == Kind::List
            && document.children(node).next().is_some_and(|first| self.is_item(first, item))
    }

    /// `{"person": {"name": "Ann"}}` where `name` has no value.
    fn holds_field(
        &mut self,
        node: NodeId,
        object: &ObjectShape,
        values: &[Option<NodeId>],
        levels: usize,
    ) -> bool {
        let document = self.context.document;
        let node = match document.node(node).kind {
            Kind::List => document.children(node).next().unwrap_or(node),
            _ => node,
        };
        document.node(node).kind == Kind::Object
            && document.children(node).any(|key| {
                match find_slot(object, &document.string(key), 0, true) {
                    Slot::Declared(place) | Slot::Respelt(place) => {
                        !values[place].is_some_and(|value| says_something(document, value))
                            && says_something(document, key + 1)
                            && self.admits(key + 1, object.properties[place].shape)
                    }
                    _ => levels > 1 && self.holds_field(key + 1, object, values, levels - 1),
                }
            })
    }

    /// `"labels": ["a"]` where `tags` is left out, or more records beside a list of them.
    fn holds_list(
        &mut self,
        node: NodeId,
        object: &ObjectShape,
        values: &[Option<NodeId>],
    ) -> bool {
        let context = self.context;
        let document = context.document;
        if document.node(node).kind != Kind::List {
            return false;
        }
        let has_records = document.node(node + 1).kind == Kind::Object;
        object.properties.iter().zip(values).any(|(property, value)| {
            let shape = context.schema.shape(property.shape);
            value.is_none_or(|value| has_records && document.raw(value) != document.raw(node))
                && shape.lists.iter().any(|list| {
                    !context.schema.shape(list.rest).is_any && self.are_items(node, list.rest)
                })
        })
    }

    /// Whether these keys, two or more, make up an item of one of the object's lists. They may
    /// stand beside it, as in `{"rows": […], "id": 2, "qty": 7}`, or under a key such as `"row2"`.
    fn is_record(&self, keys: &[NodeId], object: &ObjectShape) -> bool {
        let (document, schema) = (self.context.document, self.context.schema);
        let lists = object.properties.iter().flat_map(|it| &schema.shape(it.shape).lists);
        let mut items = lists.flat_map(|list| &schema.shape(list.rest).objects);
        keys.len() > 1
            && items.any(|item| {
                keys.len() >= item.required
                    && keys.iter().all(|&key| item.names.contains(&document.string(key)))
            })
    }

    /// `{"id": 1, "qty": "1,200"}` was meant as `{id, qty}`, though it fits only `{id}`.
    fn other_branch_flaw(
        &mut self,
        read: ReadObject,
        key: NodeId,
        members: &WrittenKeys,
        tagged: &[usize],
    ) -> Option<FlawKind> {
        let context = self.context;
        let (document, shape) = (context.document, context.schema.shape(read.shape));
        let name = document.string(key);
        shape.branches.declaring(&name).find_map(|branch| {
            let rival = &shape.objects[branch];
            let slot = |key| find_slot(rival, &document.string(key), 0, true);
            let (Slot::Declared(place) | Slot::Respelt(place)) = slot(key) else { return None };
            let is_meant = !std::ptr::eq(rival, read.object)
                && (tagged.is_empty() || tagged.contains(&branch))
                && members
                    .slots
                    .iter()
                    .all(|&(key, own)| own == Slot::Other || slot(key) != Slot::Other)
                && self.fit_object(read.node, rival, shape).0.distance < Fit::WRONG_TAG;
            let wanted = context.schema.shape(rival.properties[place].shape);
            is_meant
                .then(|| context.unread_number(key + 1, wanted).unwrap_or(FlawKind::OtherBranch))
        })
    }
}

impl WrittenKeys {
    /// Whether no declared key has a value that says something.
    pub(super) fn is_blank(&self, document: Document) -> bool {
        self.slots
            .iter()
            .all(|&(key, slot)| slot == Slot::Other || !says_something(document, key + 1))
    }
}

/// Whether a value is more than `null`, `""`, `[]` or `{}`.
pub(super) fn says_something(document: Document, node: NodeId) -> bool {
    match document.node(node).kind {
        Kind::Null => false,
        Kind::String => !document.content(node).is_empty(),
        Kind::List | Kind::Object => document.children(node).next().is_some(),
        _ => true,
    }
}
