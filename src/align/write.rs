//! Writes a value as its plan says, and records each change.

use foldhash::HashSet;

use super::audit::{audit, conflict};
use super::context::Mode;
use super::fit::{Choice, Grade};
use super::keys::{Absence, Slot};
use super::payload::{Loss, ReadObject};
use super::plan::Aligner;
use super::reading::{Fix, PathId, Place, Reading, Watch};
use super::scalar::with_decimal_point;
use super::undo::{entry, json_text, places};
use crate::fix::FixKind;
use crate::flaw::{Flaw, FlawKind, Reason};
use crate::json::number::without_grouping;
use crate::json::push_quoted;
use crate::read::{Kind, NodeId, SyntaxFix, SyntaxFlaw};
use crate::shape::{ANY, ListShape, NEVER, ObjectShape, Property, ShapeId};

/// How many of the keys that an object lacks are named to the model.
const MAX_ABSENT_KEYS: usize = 12;

/// What the writers of a value, and of the JSON in its strings, share.
#[derive(Default)]
pub(super) struct Transcript {
    pub json: String,
    pub reading: Reading,
    /// Whether `json` differs from the text in more than layout.
    pub is_changed: bool,
}

pub(super) struct Writer<'a, 'o> {
    pub aligner: Aligner<'a>,
    pub output: &'o mut Transcript,
    /// In JSON that stood in a string, that string's span: the only one that the reply has.
    pub outer_span: Option<(usize, usize)>,
    /// The nodes that own a syntax fix, in order, with their paths.
    pub owners: Vec<(NodeId, PathId)>,
    /// The numbers that JavaScript cannot hold, less those that were written as strings.
    pub inexact: HashSet<NodeId>,
}

pub(super) type Written = Result<(), Flaw>;

impl Writer<'_, '_> {
    pub fn value(&mut self, node: NodeId, id: ShapeId, may_wrap: bool, place: &Place) -> Written {
        let plan = self.aligner.plan(node, id, may_wrap);
        if !plan.fit.needs_visit {
            return self.copy(node, place);
        }
        let (document, shape) =
            (self.aligner.context.document, self.aligner.context.schema.shape(id));
        self.claim(node, place);
        match plan.choice {
            Choice::AsWritten | Choice::Unclear | Choice::Date => {
                match plan.choice {
                    Choice::Date => {
                        let path = self.output.reading.paths.id(place);
                        self.output.reading.dates.push(path);
                    }
                    Choice::Unclear => self.suspect(FlawKind::UnclearValue, node, place),
                    _ if plan.fit.grade == Grade::Misfit => {
                        let unread = self.aligner.context.unread_number(node, shape);
                        if let Some(kind) = self.aligner.context.misread(node, shape)
                            && !self.aligner.context.settings.is_draft
                        {
                            return Err(self.flaw(unread.unwrap_or(kind), node, place));
                        }
                        unread.into_iter().for_each(|kind| self.suspect(kind, node, place));
                    }
                    _ => {}
                }
                self.copy(node, place)?;
            }
            Choice::Unquote(kind) => {
                self.fix(kind, node, place);
                let text = document.string(node);
                let text = text.trim();
                let json = &mut self.output.json;
                if text.bytes().all(|byte| byte.is_ascii_digit()) {
                    *json += text;
                } else {
                    let number = with_decimal_point(text).or_else(|| without_grouping(text));
                    *json += &number.unwrap_or_else(|| text.to_ascii_lowercase());
                }
            }
            Choice::Quote => {
                self.fix(FixKind::NumberForString, node, place);
                self.inexact.remove(&node);
                push_quoted(&mut self.output.json, document.raw(node));
            }
            Choice::Word(word) => {
                let word = &shape.words.entries()[word as usize].0;
                if *word != document.string(node) {
                    self.fix(FixKind::EnumCase, node, place);
                }
                push_quoted(&mut self.output.json, word);
            }
            Choice::JsonInString => {
                self.fix(FixKind::JsonInString, node, place);
                self.inside(node, id, may_wrap, place)?;
            }
            // Inside it, nothing was rewritten.
            Choice::JsonText => {
                self.inside(json_text(document, node).unwrap_or(node), ANY, false, place)?
            }
            Choice::Unwrap => {
                self.fix(FixKind::Wrapper, node, place);
                let inner = self.aligner.inner_wrapped(node, id).unwrap_or(node + 2);
                self.value(inner, id, may_wrap, place)?;
            }
            Choice::Object(branch) => {
                let object = &shape.objects[branch as usize];
                let is_item = !may_wrap && id != self.aligner.context.schema.root;
                self.object(
                    ReadObject { node, shape: id, object, branch: branch as usize, is_item },
                    place,
                )?
            }
            Choice::MapEntries(branch) => {
                self.entries(node, &shape.objects[branch as usize], place)?
            }
            Choice::List(branch) => {
                self.list(document.children(node), &shape.lists[branch as usize], place)?;
            }
            Choice::Wrap(branch) => {
                self.fix(FixKind::SingleItem, node, place);
                self.list(std::iter::once(node), &shape.lists[branch as usize], place)?;
            }
            Choice::TupleObject(branch) => {
                let list = &shape.lists[branch as usize];
                let items = places(document, node).unwrap_or_default();
                self.output.is_changed = true;
                self.list(items.into_iter(), list, place)?;
            }
        }
        Ok(())
    }

    pub fn fix(&mut self, kind: FixKind, node: NodeId, place: &Place) {
        let node = self.aligner.context.document.node(node);
        let (start, end) = self.outer_span.unwrap_or((node.start, node.end));
        let reading = &mut self.output.reading;
        let path = reading.paths.id(place);
        reading.fixes.push(Fix { kind, path, start, end });
        (reading.has_other_reading, self.output.is_changed) = (true, true);
    }

    /// Records the reader's fixes, now that the paths of their nodes are known.
    pub fn record_syntax(&mut self, fixes: &[SyntaxFix], place: &Place) {
        let Some(first) = fixes.iter().map(|fix| fix.node).min() else { return };
        let last = fixes.iter().map(|fix| fix.node).max().unwrap_or(first);
        let mut paths = vec![self.output.reading.paths.id(place); last - first + 1];
        for &(node, path) in &self.owners {
            paths[node - first] = path;
        }
        self.output.reading.fixes.reserve(fixes.len());
        for fix in fixes {
            let (start, end) = self.outer_span.unwrap_or((fix.start, fix.end));
            self.output.reading.fixes.push(Fix {
                kind: fix.kind,
                path: paths[fix.node - first],
                start,
                end,
            });
        }
        self.output.is_changed = true;
    }

    fn claim(&mut self, node: NodeId, place: &Place) {
        let (written, reading) =
            (self.aligner.context.document.node(node), &mut self.output.reading);
        if written.owns_fix() {
            self.owners.push((node, reading.paths.id(place)));
        }
        if written.is_unfinished() {
            reading.unfinished = reading.paths.id(place);
        }
    }

    pub fn flaw(&mut self, kind: FlawKind, node: NodeId, place: &Place) -> Flaw {
        let paths = &mut self.output.reading.paths;
        let path = paths.id(place);
        let at =
            self.outer_span.map_or(self.aligner.context.document.node(node).start, |span| span.0);
        Flaw { path: paths.resolve(path), ..kind.at(at) }
    }

    /// Keeps the first flaw, or the first that makes the value ambiguous.
    pub fn suspect(&mut self, kind: FlawKind, node: NodeId, place: &Place) {
        let is_unclear = |kind: FlawKind| kind.reason() == Reason::Ambiguous;
        let known = self.output.reading.likely_flaw.as_ref();
        if known.is_none_or(|known| is_unclear(kind) && !is_unclear(known.kind)) {
            self.output.reading.likely_flaw = Some(self.flaw(kind, node, place));
        }
    }

    /// Has the shim check that the validator keeps what these keys say.
    fn watch(&mut self, keys: &[NodeId], defaults: u32, is_guess: bool, place: &Place) {
        let (document, reading) = (self.aligner.context.document, &mut self.output.reading);
        let keys = keys.iter().map(|&key| reading.paths.name(&document.string(key))).collect();
        let path = reading.paths.id(place);
        reading.watches.push(Watch { path, keys, defaults, is_guess });
    }

    /// Writes a value that needs no alignment.
    fn copy(&mut self, node: NodeId, place: &Place) -> Written {
        let document = self.aligner.context.document;
        self.claim(node, place);
        // A bare word that was not taken for an enum member is no value at all.
        if document.node(node).kind == Kind::Word {
            return Err(self.flaw(FlawKind::Syntax(SyntaxFlaw::ExpectedValue), node, place));
        }
        let is_object = document.node(node).kind == Kind::Object;
        if !document.node(node).is_container() || !document.node(node).is_mended() {
            document.write_scalar(node, &mut self.output.json);
            return Ok(());
        }
        self.output.json.push(if is_object { '{' } else { '[' });
        for (index, child) in document.children(node).enumerate() {
            if is_object {
                let name = document.string(child);
                let place = place.key(&name);
                self.key(child, None, &place);
                self.copy(child + 1, &place)?;
            } else {
                self.separate();
                self.copy(child, &place.index(index))?;
            }
        }
        self.output.json.push(if is_object { '}' } else { ']' });
        Ok(())
    }

    fn separate(&mut self) {
        if !matches!(self.output.json.as_bytes().last(), Some(b'{' | b'[')) {
            self.output.json.push(',');
        }
    }

    fn key(&mut self, key: NodeId, respelt: Option<&str>, place: &Place) {
        self.separate();
        self.claim(key, place);
        match respelt {
            Some(quoted) => self.output.json.push_str(quoted),
            None => self.aligner.context.document.write_scalar(key, &mut self.output.json),
        }
        self.output.json.push(':');
    }

    pub fn list(
        &mut self,
        items: impl Iterator<Item = NodeId>,
        list: &ListShape,
        place: &Place,
    ) -> Written {
        self.output.json.push('[');
        for (index, item) in items.enumerate() {
            if list.item(index) == NEVER && self.aligner.context.schema.misreads_lists {
                return Err(self.flaw(FlawKind::MisreadList, item, place));
            }
            self.separate();
            self.value(item, list.item(index), false, &place.index(index))?;
        }
        self.output.json.push(']');
        Ok(())
    }

    fn object(&mut self, read: ReadObject, place: &Place) -> Written {
        let ReadObject { node, object, .. } = read;
        let members = self.aligner.members(node, object);
        if let Some(property) = self.aligner.context.coerced_absence(object, &members)
            && !self.aligner.context.settings.is_draft
        {
            return Err(self.flaw(FlawKind::Missing, node, &place.key(&property.name)));
        }
        if let Some(Loss { keys, defaults, flaw, is_guess }) = self.aligner.loss(read, &members) {
            self.watch(&keys, defaults, is_guess, place);
            if let Some(kind) = flaw.filter(|_| self.output.reading.likely_flaw.is_none()) {
                let document = self.aligner.context.document;
                let names = object.properties.iter().map(|property| &property.name);
                let absent = names.filter(|name| document.member(node, name).is_none());
                let absent = absent.take(MAX_ABSENT_KEYS).cloned().collect();
                let flaw = self.flaw(kind, keys[0] + 1, &place.key(&document.string(keys[0])));
                self.output.reading.likely_flaw = Some(Flaw { absent, ..flaw });
            }
        }
        self.output.json.push('{');
        let mut untouched = None;
        for &(key, slot) in &members.slots {
            if let Slot::Declared(at) = slot
                && self.is_untouched(node, key, &object.properties[at])
            {
                untouched = Some((untouched.map_or(key, |(first, _)| first), key + 1));
                continue;
            }
            self.copy_members(untouched.take());
            match slot {
                Slot::Declared(at) => self.property(key, object, at, false, place)?,
                Slot::Respelt(at) if self.aligner.context.settings.mode == Mode::Align => {
                    self.property(key, object, at, true, place)?;
                }
                _ => {
                    if slot != Slot::Other {
                        self.watch(&[key], u32::MAX, false, place);
                    }
                    let name = self.aligner.context.document.string(key);
                    let place = place.key(&name);
                    if slot == Slot::Unclear {
                        self.suspect(FlawKind::UnclearKey, key, &place);
                    }
                    self.key(key, None, &place);
                    self.value(key + 1, object.other_values(), true, &place)?;
                }
            }
        }
        self.copy_members(untouched);
        self.output.json.push('}');
        Ok(())
    }

    /// Whether a member, and what stands around it in its object, can be copied as written.
    fn is_untouched(&mut self, object: NodeId, key: NodeId, property: &Property) -> bool {
        let context = &self.aligner.context;
        let (document, value) = (context.document, key + 1);
        !document.node(object).owns_fix()
            && !document.node(key).is_mended()
            && !document.node(value).is_mended()
            && (context.stands(value, property)
                || !context.leaves_out(value, property)
                    && !self.aligner.plan(value, property.shape, true).fit.needs_visit)
    }

    /// Copies a run of members at once, from its first key to its last value.
    fn copy_members(&mut self, run: Option<(NodeId, NodeId)>) {
        let Some((key, value)) = run else { return };
        let document = self.aligner.context.document;
        self.separate();
        self.output.json += &document.text[document.node(key).start..document.node(value).end];
    }

    fn property(
        &mut self,
        key: NodeId,
        object: &ObjectShape,
        at: usize,
        is_respelt: bool,
        place: &Place,
    ) -> Written {
        let property = &object.properties[at];
        let place = place.key(&property.name);
        if is_respelt {
            self.fix(FixKind::KeySpelling, key, &place);
        }
        let Some(absence) = self.aligner.context.absence(key + 1, property) else {
            self.key(key, is_respelt.then_some(&property.quoted), &place);
            return self.value(key + 1, property.shape, true, &place);
        };
        self.claim(key, &place);
        self.claim(key + 1, &place);
        self.output.is_changed = true;
        if let Absence::Fixed(kind) = absence {
            self.fix(kind, key + 1, &place);
        }
        Ok(())
    }

    fn entries(&mut self, node: NodeId, object: &ObjectShape, place: &Place) -> Written {
        let document = self.aligner.context.document;
        let entries = document.children(node).filter_map(|item| entry(document, item));
        if let Some(value) = conflict(document, entries.clone(), &mut Default::default()) {
            return Err(self.flaw(FlawKind::RepeatedKey, value, place));
        }
        self.output.is_changed = true;
        self.output.json.push('{');
        for (key, value) in entries {
            let name = document.string(key);
            let place = place.key(&name);
            self.key(key, None, &place);
            self.value(value, object.value_of(&name), true, &place)?;
        }
        self.output.json.push('}');
        Ok(())
    }

    /// Writes the JSON that a string holds in place of the string.
    fn inside(&mut self, node: NodeId, id: ShapeId, may_wrap: bool, place: &Place) -> Written {
        let Some(document) = self.aligner.read_inside(node) else {
            return Err(self.flaw(FlawKind::Syntax(SyntaxFlaw::ExpectedValue), node, place));
        };
        let aligner = self.aligner.inside(&document);
        let inexact =
            audit(aligner.context, 0).map_err(|(kind, _)| self.flaw(kind, node, place))?;
        let string = self.aligner.context.document.node(node);
        let outer_span = self.outer_span.or(Some((string.start, string.end)));
        self.output.is_changed = true;
        let mut writer =
            Writer { aligner, output: self.output, outer_span, owners: Vec::new(), inexact };
        writer.value(0, id, may_wrap, place)?;
        if !writer.inexact.is_empty() {
            return Err(self.flaw(FlawKind::LostDigits, node, place));
        }
        writer.record_syntax(&document.view().tape.fixes, place);
        Ok(())
    }
}
