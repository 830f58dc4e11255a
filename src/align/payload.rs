//! Finds the undeclared keys whose loss would change the answer. Most validators strip such a key
//! without a word. That is right for `"confidence": 0.9`, and wrong where the key holds what
//! belongs in the answer, or may say that the answer is not all there is.

use super::fit::{Choice, Fit};
use super::keys::{Slot, WrittenKeys, find_slot};
use super::likeness::{is_like_object, is_misspelling, is_of_sort, shares_word};
use super::plan::Aligner;
use super::wrapper::words;
use crate::flaw::FlawKind;
use crate::json::Seen;
use crate::locate::reasoning::names_reasoning;
use crate::read::{Document, Figures, Kind, MAX_REMARK_CHARS, NodeId, numbers_in};
use crate::shape::{ObjectShape, OtherKeys, ShapeId, fold_key};

/// How many levels of objects under an undeclared key are searched for the answer's fields.
const MAX_LEVELS: usize = 2;

/// An object, as it is read.
#[derive(Clone, Copy)]
pub(super) struct ReadObject<'s> {
    pub node: NodeId,
    /// The shape that `object` is a branch of.
    pub shape: ShapeId,
    pub object: &'s ObjectShape,
    /// The place of `object` among those branches.
    pub branch: usize,
    /// Whether it is an item of a list.
    pub is_item: bool,
}

/// The answer is wrong if the validator strips all of `keys`, and fills at most `defaults` others.
pub(super) struct Loss {
    pub keys: Vec<NodeId>,
    pub defaults: u32,
    /// What to say of the first key, unless the object has nothing but unknown keys.
    pub flaw: Option<FlawKind>,
    /// Whether the key only may matter. No structure tells `"title": "Nut"` beside an absent `name`
    /// from `"explanation": "…"`, nor `"truncated": true` beside a list from `"success": true`.
    pub is_guess: bool,
}

impl Loss {
    fn of(key: NodeId, flaw: FlawKind) -> Loss {
        Loss { keys: vec![key], defaults: u32::MAX, flaw: Some(flaw), is_guess: false }
    }
}

/// What the validator keeps of an object.
struct Kept<'a> {
    document: Document<'a>,
    /// The value of each property.
    values: Vec<Option<NodeId>>,
    /// Their fingerprints and their numbers, once a stray key needs them.
    contents: Option<(Seen, Figures)>,
}

impl Kept<'_> {
    fn contents(&mut self) -> &(Seen, Figures) {
        self.contents.get_or_insert_with(|| {
            let (mut prints, mut figures) = (Seen::default(), Figures::default());
            for &value in self.values.iter().flatten() {
                self.document.fingerprint(value, &mut prints);
                figures.add(self.document, value, false);
            }
            (prints, figures)
        })
    }

    fn lacks(&mut self, node: NodeId) -> bool {
        let print = self.document.fingerprint(node, &mut Seen::default());
        !self.contents().0.contains(&print)
    }

    /// Whether a value is a number that the kept values give, or the length of one of their lists.
    fn states(&mut self, node: NodeId) -> bool {
        self.document.node(node).kind == Kind::Number
            && numbers_in(self.document.raw(node))
                .all(|it| self.contents().1.stated.contains(&it.0))
    }

    /// Whether a stray member may say that a list goes on: a flag, as in `"truncated": true`, a
    /// count that is not the list's, as in `"note": "500 more"`, or a numbered key such as `"tag3"`.
    fn is_qualified_by(&mut self, key: NodeId, has_only_lists: bool) -> bool {
        let (document, value) = (self.document, key + 1);
        if document.node(value).kind == Kind::Object {
            return document.children(value).any(|key| self.is_qualified_by(key, has_only_lists));
        }
        let text = document.raw(value).trim_matches(['"', '\'']);
        // `0.9` is a score, and a date or a time has three numbers.
        let is_count = !document.node(value).is_container()
            && (has_only_lists || text.contains(char::is_alphabetic))
            && text.chars().nth(MAX_REMARK_CHARS).is_none()
            && !text.starts_with('0')
            && numbers_in(text).count() < 3;
        ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag))
            || document.string(key).ends_with(char::is_numeric)
            || is_count
                && numbers_in(text).any(|(number, _)| !self.contents().1.known.contains(&number))
    }
}

impl Aligner<'_> {
    /// What the validator must not strip from an object: all that it says, or one key's payload.
    pub(super) fn loss(&mut self, read: ReadObject, members: &WrittenKeys) -> Option<Loss> {
        let (context, object) = (self.context, read.object);
        if read.branch == 0 && members.slots.iter().all(|it| it.1 != Slot::Other) {
            return None;
        }
        let others = members.slots.iter().filter(|it| it.1 == Slot::Other).map(|it| it.0);
        let is_idle = |&(key, slot): &(NodeId, Slot)| match slot {
            Slot::Declared(at) => context.leaves_out(key + 1, &object.properties[at]),
            _ => slot == Slot::Other,
        };
        let has_only_others = object.other_keys == OtherKeys::Unstated
            && members.slots.iter().all(is_idle)
            && others.clone().any(|key| says_something(context.document, key + 1));
        if has_only_others || members.is_stranger(object) {
            let defaults = object.properties.iter().filter(|it| it.has_default).count() as u32;
            return Some(Loss { keys: others.collect(), defaults, flaw: None, is_guess: false });
        }
        self.payload(read, members)
    }

    fn payload(&mut self, read: ReadObject, members: &WrittenKeys) -> Option<Loss> {
        let (context, object) = (self.context, read.object);
        let (document, shape) = (context.document, context.schema.shape(read.shape));
        let said = members.slots.iter().filter(|(key, _)| says_something(document, key + 1));
        for earlier in context.schema.shadowing(shape, read.branch) {
            let is_lost = |&&(key, slot): &&(NodeId, Slot)| {
                slot != Slot::Other && earlier.find(&document.string(key), 0).is_none()
            };
            if let Some(&(key, _)) = said.clone().find(is_lost)
                && self.fit_object(read.node, earlier, shape).0.fits()
            {
                return Some(Loss::of(key, FlawKind::EarlierBranch));
            }
        }
        let is_stray = |key, slot| slot == Slot::Other && !self.is_beside_the_answer(key);
        let strays: Vec<_> = said.filter(|it| is_stray(it.0, it.1)).map(|it| it.0).collect();
        let &first = strays.first().filter(|_| object.other_keys == OtherKeys::Unstated)?;
        let mut kept =
            Kept { document, values: vec![None; object.properties.len()], contents: None };
        for &(key, slot) in &members.slots {
            if let Slot::Declared(place) | Slot::Respelt(place) = slot
                && !context.leaves_out(key + 1, &object.properties[place])
            {
                kept.values[place] = Some(key + 1);
            }
        }
        // Keys that come first, such as `id` and `name`, are the object's own.
        if kept.values.iter().all(|&value| value < Some(first)) && self.is_record(&strays, object) {
            return Some(Loss::of(first, FlawKind::MisplacedValues));
        }
        let mut written = kept.values.iter().flatten().copied();
        let is_list = |value| document.node(value).kind == Kind::List;
        let has_only_lists = written.clone().all(is_list);
        let last_list = written.clone().max().filter(|&last| is_list(last));
        let is_blank = !written.any(|value| says_something(document, value));
        let tagged = self.tagged_branches(read.node, shape);
        let ends_empty = last_list.is_some_and(|list| !says_something(document, list));
        let mut guess = None;
        for key in strays {
            let (value, kind) = (key + 1, document.node(key + 1).kind);
            let name = document.string(key);
            let (folded, name_words) = (fold_key(&name), words(&name).collect::<Vec<_>>());
            let mut absent =
                object.folded_names.entries().iter().filter(|it| kept.values[it.1].is_none());
            if absent.clone().any(|(own, _)| is_misspelling(&folded, own)) {
                return Some(Loss::of(key, FlawKind::MisplacedValues));
            }
            let is_named_alike =
                absent.any(|(own, at)| shares_word(&name_words, &object.properties[*at].name, own));
            let may_be_payload = match kind {
                Kind::List => self.holds_list(value, read, &mut kept),
                _ => self.fits_absent_field(value, object, &mut kept),
            };
            // An object that fits has the schema's own keys, while any text fits any string.
            let is_payload = may_be_payload
                && (is_blank || document.node(first_of(document, value)).kind == Kind::Object)
                || self.holds_field(value, object, &kept.values, MAX_LEVELS)
                || self.gives_field_again(key, object, &mut kept)
                || kind == Kind::Object
                    && self.is_record(&document.children(value).collect::<Vec<_>>(), object)
                    && kept.lacks(value);
            let is_remark = match kind {
                _ if context.schema.outline.declares_anywhere(&name) => false,
                // `{"rows": [], "error": "The file is locked"}` does not say that there are no rows.
                Kind::String | Kind::Object | Kind::List | Kind::True if is_blank => true,
                Kind::False if is_blank => false,
                _ => {
                    !read.is_item
                        && last_list.is_some_and(|list| has_only_lists || list < key)
                        && kept.is_qualified_by(key, has_only_lists)
                }
            };
            let is_misplaced = is_payload
                || may_be_payload
                || is_named_alike
                || self.resembles_absent_field(value, object, &mut kept)
                || self.wraps_absent_field(value, object, &mut kept)
                || self.belongs_further_in(key, object, &mut kept);
            let misplaced = is_misplaced.then_some(FlawKind::MisplacedValues);
            let in_other_branch = self.other_branch_flaw(read, key, members, &tagged);
            let remark = is_remark.then_some(FlawKind::DroppedRemark);
            let Some(flaw) = misplaced.or(in_other_branch).or(remark) else { continue };
            if is_payload || in_other_branch.is_some() || is_remark && (is_blank || ends_empty) {
                return Some(Loss::of(key, flaw));
            }
            guess.get_or_insert(Loss { is_guess: true, ..Loss::of(key, flaw) });
        }
        guess
    }

    /// Whether a member is text under the name of a reasoning tag, a copy of the schema's own, or
    /// the `$schema` with which JSON files name theirs.
    fn is_beside_the_answer(&self, key: NodeId) -> bool {
        let (document, name) = (self.context.document, self.context.document.string(key));
        let own = self.context.schema.source.as_ref().and_then(|source| source.get(&name));
        // `"reason"` is also where a model says why it has no answer.
        names_reasoning(&name) && name != "reason" && document.node(key + 1).kind != Kind::Object
            || name == "$schema"
            || own.is_some_and(|own| document.to_json(key + 1).means(own))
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
        self.may_be_meant(node, item, false)
            && (self.context.document.node(node).is_container()
                || self.plan(node, item, false).fit.changes == 0)
    }

    /// Whether a value would pass as a field or an item of this shape, once mended. Any number would
    /// pass as text, so a score such as `0.9` does not count for that, nor does a list's item.
    fn may_be_meant(&mut self, node: NodeId, shape: ShapeId, is_field: bool) -> bool {
        let (document, plan) = (self.context.document, self.plan(node, shape, is_field));
        plan.fit.fits()
            && !plan.fit.is_stranger
            && says_something(document, node)
            && (plan.choice != Choice::Quote || is_field && !document.raw(node).starts_with("0."))
    }

    /// Whether a value is a list that starts with such an item.
    fn are_items(&mut self, node: NodeId, item: ShapeId) -> bool {
        let document = self.context.document;
        document.node(node).kind == Kind::List
            && document.children(node).next().is_some_and(|it| self.may_be_meant(it, item, false))
    }

    /// Whether a new value may be meant for a field that is left out, as `"title": "Nut"` for `name`.
    fn fits_absent_field(&mut self, node: NodeId, object: &ObjectShape, kept: &mut Kept) -> bool {
        // `"count": 2` beside two items is no text that lacks its quotes.
        let is_known = kept.states(node);
        object.properties.iter().zip(&kept.values).any(|(property, value)| {
            let shape = self.context.schema.shape(property.shape);
            value.is_none()
                && !shape.is_any
                && self.may_be_meant(node, property.shape, true)
                && (self.is_item(node, property.shape) || !is_known)
        }) && kept.lacks(node)
    }

    /// Whether a new value is of the sort of a field that is left out, or of that field's items, as
    /// `"level": "urgent"` is for a `priority` of `low` or `high`.
    fn resembles_absent_field(&self, node: NodeId, object: &ObjectShape, kept: &mut Kept) -> bool {
        let (document, schema) = (self.context.document, self.context.schema);
        let first = first_of(document, node);
        let is_list = first != node;
        // Beside another list, `"items": []` is as good as left out.
        let is_absent = |value: NodeId| is_list && !says_something(document, value);
        let fields = object.properties.iter().zip(&kept.values);
        fields.filter(|it| it.1.is_none_or(is_absent)).any(|(property, _)| {
            let field = schema.shape(property.shape);
            let items = field.lists.iter().map(|list| schema.shape(list.rest));
            let mut shapes = items.chain((!is_list).then_some(field)).filter(|it| !it.is_any);
            shapes.any(|shape| match document.node(first).kind {
                Kind::Object => {
                    shape.objects.iter().any(|it| is_list || is_like_object(document, first, it))
                }
                _ => is_of_sort(document, first, shape),
            })
        }) && kept.lacks(node)
            && !kept.states(node)
    }

    /// Whether a list or an object has a value for a field that is left out, as `["high"]` has for a
    /// `priority` and `{"amount": 12}` for a `price`. It must fit and be of the field's sort, so free
    /// text does not count, nor does a score. Several numbers in a list are not one number.
    fn wraps_absent_field(&mut self, node: NodeId, object: &ObjectShape, kept: &mut Kept) -> bool {
        let (document, schema) = (self.context.document, self.context.schema);
        let is_object = document.node(node).kind == Kind::Object;
        let mut values = document.node(node).is_container().then(|| document.children(node));
        values.iter_mut().flatten().any(|child| {
            let value = child + usize::from(is_object);
            let may_be_sole = is_object
                || document.node(value).kind == Kind::String
                || document.sole_child(node).is_some();
            let mut fields = object.properties.iter().zip(&kept.values);
            may_be_sole
                && fields.any(|(property, written)| {
                    let field = schema.shape(property.shape);
                    written.is_none()
                        && !field.is_any
                        && is_of_sort(document, value, field)
                        && self.may_be_meant(value, property.shape, true)
                })
                && kept.lacks(value)
                && !kept.states(value)
        })
    }

    /// Whether a stray key is one that an inner object lacks, as `city` is beside an absent `address`.
    fn belongs_further_in(&self, key: NodeId, object: &ObjectShape, kept: &mut Kept) -> bool {
        let (document, schema) = (self.context.document, self.context.schema);
        let name = document.string(key);
        let has_it = |inner: NodeId| {
            document.node(inner).kind == Kind::Object && document.member(inner, &name).is_some()
        };
        object.properties.iter().zip(&kept.values).any(|(property, written)| {
            let mut inner = schema.shape(property.shape).objects.iter();
            inner.any(|inner| find_slot(inner, &name, 0, true) != Slot::Other)
                && !written.is_some_and(has_it)
        }) && kept.lacks(key + 1)
    }

    /// Whether a value holds a field that is empty, as `"person": {"name": "Ann"}` does `name`.
    fn holds_field(
        &mut self,
        node: NodeId,
        object: &ObjectShape,
        values: &[Option<NodeId>],
        levels: usize,
    ) -> bool {
        let document = self.context.document;
        let node = first_of(document, node);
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

    /// Whether a stray member gives a field a second value, under its name with a number, as in
    /// `"qty_2": 4`, or in an object of nothing but fields, as in `"correction": {"qty": 5}`.
    fn gives_field_again(&mut self, key: NodeId, object: &ObjectShape, kept: &mut Kept) -> bool {
        let (document, value) = (self.context.document, key + 1);
        let mut is_field = |name: &str, value| match find_slot(object, name, 0, true) {
            Slot::Declared(place) | Slot::Respelt(place) => {
                self.may_be_meant(value, object.properties[place].shape, true)
            }
            _ => false,
        };
        let name = document.string(key);
        let stem = name.trim_end_matches(char::is_numeric);
        if stem.len() < name.len() && is_field(stem.trim_end_matches(['_', '-', ' ']), value) {
            return kept.lacks(value);
        }
        document.node(value).kind == Kind::Object
            && document.children(value).all(|key| is_field(&document.string(key), key + 1))
            && document.children(value).any(|key| kept.lacks(key + 1))
    }

    /// Whether a value is a list of new items for one of the object's lists, as `"tags_2": ["b"]`
    /// is, or for the list that the object stands in.
    fn holds_list(&mut self, node: NodeId, read: ReadObject, kept: &mut Kept) -> bool {
        let (document, schema) = (self.context.document, self.context.schema);
        let lists = read.object.properties.iter().flat_map(|it| &schema.shape(it.shape).lists);
        let items = lists.map(|list| list.rest).filter(|&item| !schema.shape(item).is_any);
        document.node(node).kind == Kind::List
            && items
                .chain(read.is_item.then_some(read.shape))
                .any(|item| self.are_items(node, item))
            && document.children(node).any(|item| kept.lacks(item))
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

/// The first item of a list that has one, or else the value itself.
fn first_of(document: Document, node: NodeId) -> NodeId {
    match document.node(node).kind {
        Kind::List => document.children(node).next().unwrap_or(node),
        _ => node,
    }
}

/// Whether a value is more than `null`, `""`, `[]` or `{}`.
fn says_something(document: Document, node: NodeId) -> bool {
    match document.node(node).kind {
        Kind::Null => false,
        Kind::String => !document.content(node).is_empty(),
        Kind::List | Kind::Object => document.children(node).next().is_some(),
        _ => true,
    }
}
