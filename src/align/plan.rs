//! Decides how each value is read. Decisions on containers are remembered, so nested unions cost
//! no more than the value's size times the schema's.

use super::context::{Context, Mode};
use super::fit::{Choice, Contest, Fit, Grade, Plan, Rank};
use super::keys::{Slot, WrittenKeys, is_rivals_key};
use super::scalar::{fits_as_scalar, is_one_item};
use super::undo::{entry, json_text, places};
use crate::read::{Kind, NodeId, OwnedDocument};
use crate::shape::{Accepts, ListShape, ObjectShape, OtherKeys, Shape, ShapeId};

/// How many strings may hold one another's JSON, which bounds how often text is reread.
const MAX_STRINGS_AROUND: usize = 3;

struct Remembered {
    question: usize,
    plan: Plan,
    /// The node's earlier decision, counted from one.
    earlier: usize,
}

/// Plans the values of one document.
pub struct Aligner<'a> {
    pub(super) context: Context<'a>,
    /// Scratch space for `members`.
    claims: Vec<usize>,
    /// How many strings this document is inside.
    strings_around: usize,
    root: NodeId,
    /// Each node's latest decision, counted from one.
    latest: Vec<usize>,
    remembered: Vec<Remembered>,
}

impl<'a> Aligner<'a> {
    /// An aligner for `root` and the nodes after it.
    pub fn new(context: Context<'a>, root: NodeId) -> Self {
        let (claims, latest, remembered) = (Vec::new(), Vec::new(), Vec::new());
        Aligner { context, claims, strings_around: 0, root, latest, remembered }
    }

    pub(super) fn members(&mut self, node: NodeId, object: &ObjectShape) -> WrittenKeys {
        self.context.members(node, object, &mut self.claims)
    }

    /// Whether a finished value can be read as this shape.
    pub fn admits(&mut self, node: NodeId, shape: ShapeId) -> bool {
        self.plan(node, shape, true).fit.grade != Grade::Misfit
    }

    /// `may_wrap` is false for a list's items: `[1, 2]` could be `[[1], [2]]` or `[[1, 2]]`.
    #[inline]
    pub(super) fn plan(&mut self, node: NodeId, id: ShapeId, may_wrap: bool) -> Plan {
        if self.context.document.node(node).is_container() {
            self.recall(node, id, may_wrap)
        } else if fits_as_scalar(self.context.document, node, self.context.schema.shape(id)) {
            Plan::as_written(Fit::default())
        } else {
            self.decide(node, id, may_wrap)
        }
    }

    fn recall(&mut self, node: NodeId, id: ShapeId, may_wrap: bool) -> Plan {
        let (place, question) = (node - self.root, id * 2 + usize::from(may_wrap));
        let mut link = self.latest.get(place).copied().unwrap_or(0);
        while let Some(known) = self.remembered.get(link.wrapping_sub(1)) {
            if known.question == question {
                return known.plan;
            }
            link = known.earlier;
        }
        let plan = self.decide(node, id, may_wrap);
        if self.latest.len() <= place {
            self.latest.resize(place + 64, 0);
        }
        self.remembered.push(Remembered { question, plan, earlier: self.latest[place] });
        self.latest[place] = self.remembered.len();
        plan
    }

    fn decide(&mut self, node: NodeId, id: ShapeId, may_wrap: bool) -> Plan {
        let shape = self.context.schema.shape(id);
        if shape.is_any {
            let text = json_text(self.context.document, node).filter(|_| shape.as_json_text);
            return match text {
                Some(_) => Plan { fit: Fit::exact_change(node, "$json"), choice: Choice::JsonText },
                None => Plan::as_written(Fit::default()),
            };
        }
        let mut contest = Contest::new();
        let kind = self.context.document.node(node).kind;
        match kind {
            Kind::Object => self.enter_object(&mut contest, node, id, may_wrap),
            Kind::List => self.enter_list(&mut contest, node, shape),
            Kind::Word => self.context.enter_members(&mut contest, node, shape),
            Kind::String => self.enter_string(&mut contest, node, id, may_wrap),
            Kind::Number => self.context.enter_quoted(&mut contest, node, shape),
            _ => {}
        }
        let is_wrappable = !matches!(kind, Kind::Null | Kind::List);
        if may_wrap
            && is_wrappable
            && self.context.settings.mode == Mode::Align
            && !contest.has_exact()
        {
            self.enter_wrapped(&mut contest, node, shape);
        }
        let is_tag = shape.words.entries().len() + shape.numbers.len() == 1 && shape.scalars == 0
            || matches!(shape.scalars, Accepts::TRUE | Accepts::FALSE);
        contest.winner(if is_tag { Fit::WRONG_TAG } else { 1 })
    }

    /// The branches that an object's tag names. If it names none, the result is empty.
    pub(super) fn tagged_branches(&self, node: NodeId, shape: &Shape) -> Vec<usize> {
        let document = self.context.document;
        let tag = shape.branches.tag.as_ref().and_then(|tag| document.member(node, tag));
        let word = tag.filter(|&tag| document.node(tag).kind == Kind::String);
        word.map(|word| shape.branches.tagged(&document.string(word))).unwrap_or_default()
    }

    fn enter_object(&mut self, contest: &mut Contest, node: NodeId, id: ShapeId, may_wrap: bool) {
        let shape = self.context.schema.shape(id);
        let tagged = self.tagged_branches(node, shape);
        let untagged = 0..if tagged.is_empty() { shape.objects.len() } else { 0 };
        let mut may_strip = false;
        for branch in tagged.into_iter().chain(untagged) {
            let (mut fit, discards) = self.fit_object(node, &shape.objects[branch], shape);
            // The writer watches that the validator does not stop at an earlier, narrower branch.
            fit.needs_visit |= may_strip;
            may_strip |= discards && fit.fits();
            contest.enter_at(Rank::of(fit, discards), fit, Choice::Object(branch as u32));
            if contest.is_settled() {
                return;
            }
        }
        for (branch, list) in shape.lists.iter().enumerate() {
            if list.as_object
                && let Some(items) = places(self.context.document, node)
            {
                let fit = self.fit_items(items.into_iter(), list);
                contest.enter(
                    fit.with(Fit::exact_change(node, "0")),
                    Choice::TupleObject(branch as u32),
                );
            }
        }
        if let Some(inner) = self.inner_wrapped(node, id) {
            let fit = self.plan(inner, id, may_wrap).fit;
            if fit.fits() && !fit.is_stranger {
                contest.enter(fit.with(Fit::fixed(node, "wrapper")), Choice::Unwrap);
            }
        }
    }

    fn enter_list(&mut self, contest: &mut Contest, node: NodeId, shape: &Shape) {
        let document = self.context.document;
        for (branch, list) in shape.lists.iter().enumerate() {
            contest
                .enter(self.fit_items(document.children(node), list), Choice::List(branch as u32));
            if contest.is_settled() {
                return;
            }
        }
        for (branch, object) in shape.objects.iter().enumerate() {
            if object.as_entries
                && let Some(fit) = self.fit_entries(node, object)
            {
                contest.enter(fit, Choice::MapEntries(branch as u32));
            }
        }
    }

    fn enter_string(&mut self, contest: &mut Contest, node: NodeId, id: ShapeId, may_wrap: bool) {
        let shape = self.context.schema.shape(id);
        self.context.enter_scalars(contest, node, shape);
        let wants_container = !shape.lists.is_empty() || !shape.objects.is_empty();
        if wants_container
            && self.context.settings.mode == Mode::Align
            && self.context.document.string(node).trim_start().starts_with(['{', '['])
            && let Some(inside) = self.plan_inside(node, id, may_wrap)
        {
            contest.enter(Fit::fixed(node, "json").with(inside), Choice::JsonInString);
        }
    }

    fn enter_wrapped(&mut self, contest: &mut Contest, node: NodeId, shape: &Shape) {
        let document = self.context.document;
        for (branch, list) in shape.lists.iter().enumerate() {
            let is_one = match document.node(node).kind {
                Kind::String => {
                    is_one_item(&document.string(node), self.context.schema.shape(list.rest))
                }
                Kind::Object => {
                    document.children(node).next().is_some() && !self.holds_items(node, list.rest)
                }
                _ => true,
            };
            if !is_one || !list.is_stated || !list.prefix.is_empty() || list.min > 1 {
                continue;
            }
            let Plan { fit: item, choice } = self.plan(node, list.rest, false);
            // `"errors": 0` is more likely a count than the list `["0"]`.
            if item.grade != Grade::Misfit && !item.is_stranger && choice != Choice::Quote {
                let rank =
                    if item.grade == Grade::Exact { Rank::Fixed } else { Rank::FixedAndWrapped };
                contest.enter_at(
                    rank,
                    item.with(Fit::fixed(node, "[]")),
                    Choice::Wrap(branch as u32),
                );
            }
        }
    }

    /// Also returns whether the branch ignores what the object says.
    pub(super) fn fit_object(
        &mut self,
        node: NodeId,
        object: &ObjectShape,
        shape: &Shape,
    ) -> (Fit, bool) {
        let members = self.members(node, object);
        let is_stranger = members.is_stranger(object);
        let mut fit = Fit { needs_visit: is_stranger, is_stranger, ..Fit::default() };
        let mut discards = is_stranger;
        if members.missing > 0 {
            fit.add(Fit::misfit(members.missing as u32));
        }
        for &(key, slot) in &members.slots {
            let aligns = self.context.settings.mode == Mode::Align;
            match slot {
                Slot::Declared(place)
                    if self.context.stands(key + 1, &object.properties[place]) => {}
                Slot::Respelt(place) if aligns => {
                    fit.add(Fit::fixed(key, &object.properties[place].name));
                    fit.add(self.fit_property(key + 1, object, place));
                }
                Slot::Declared(place) => fit.add(self.fit_property(key + 1, object, place)),
                Slot::Unclear if aligns => fit.add(Fit::unclear()),
                _ => {
                    fit.needs_visit |= slot != Slot::Other;
                    fit.add(self.plan(key + 1, object.other_values(), true).fit);
                    if object.other_keys == OtherKeys::Unstated {
                        let name = self.context.document.string(key);
                        discards = discards || is_rivals_key(shape, object, &name);
                        // The writer looks at what the validator might drop with the key.
                        fit.needs_visit = true;
                    }
                }
            }
        }
        (fit, discards)
    }

    fn fit_property(&mut self, value: NodeId, object: &ObjectShape, place: usize) -> Fit {
        let property = &object.properties[place];
        match self.context.absence(value, property) {
            Some(absence) => absence.fit(value),
            None => self.plan(value, property.shape, true).fit,
        }
    }

    pub(super) fn fit_items(
        &mut self,
        items: impl Iterator<Item = NodeId>,
        list: &ListShape,
    ) -> Fit {
        let (mut fit, mut count) = (Fit::default(), 0);
        for item in items {
            fit.add(self.plan(item, list.item(count), false).fit);
            count += 1;
        }
        if (list.min..=list.max).contains(&count) { fit } else { fit.with(Fit::misfit(1)) }
    }

    fn fit_entries(&mut self, node: NodeId, object: &ObjectShape) -> Option<Fit> {
        let mut fit = Fit::exact_change(node, "key");
        for item in self.context.document.children(node) {
            let (key, value) = entry(self.context.document, item)?;
            fit.add(
                self.plan(value, object.value_of(&self.context.document.string(key)), true).fit,
            );
        }
        Some(fit)
    }

    /// Reads the JSON in a string, unless strings already nest too deeply.
    pub(super) fn read_inside(&self, node: NodeId) -> Option<OwnedDocument> {
        let may_read = self.strings_around < MAX_STRINGS_AROUND;
        may_read.then(|| {
            self.context.document.read_inside(node, self.context.settings.max_depth).ok()
        })?
    }

    /// An aligner for the JSON in one of this document's strings.
    pub(super) fn inside<'b>(&self, document: &'b OwnedDocument) -> Aligner<'b>
    where
        'a: 'b,
    {
        let strings_around = self.strings_around + 1;
        let context = Context { document: document.view(), ..self.context };
        Aligner { strings_around, ..Aligner::new(context, 0) }
    }

    fn plan_inside(&mut self, node: NodeId, id: ShapeId, may_wrap: bool) -> Option<Fit> {
        let document = self.read_inside(node)?;
        let plan = self.inside(&document).plan(0, id, may_wrap);
        (plan.choice != Choice::AsWritten || plan.fit.fits()).then_some(plan.fit)
    }
}
