//! Follows the tape as it grows, and emits each part of the answer once its reading is decided.

use super::branch::Narrowing;
use super::patches::{Action, Key, Patches};
use crate::align::{
    Context, Mode, Reading, Settings, Slot, Subject, align, entry, find_slot, fits_as_scalar,
    is_marker_key,
};
use crate::json::number::fits_javascript;
use crate::json::{Seen, hash};
use crate::read::{Document, Kind, NodeId};
use crate::shape::{Accepts, ObjectShape, OtherKeys, Schema, Shape, ShapeId, Strings};

/// How an open node's children are emitted.
#[derive(Clone, Copy)]
enum Emission {
    /// With the length of the content sent so far.
    String(usize),
    /// With the number of items sent so far.
    List(usize),
    /// With the branch, the property that is likely to come next, and whether another branch may
    /// yet win.
    Object(usize, usize, bool),
    /// A map that travels as a list of entries.
    Entries,
    /// One such entry, which the answer does not show.
    Entry,
}

#[derive(Clone, Copy)]
struct OpenValue {
    node: NodeId,
    shape: ShapeId,
    emission: Emission,
    /// Which of an object's first 64 properties have been emitted.
    present: u64,
}

/// What one pass over the tape works with.
pub(super) struct Pass<'a> {
    pub document: Document<'a>,
    pub schema: &'a Schema,
    pub settings: Settings,
    pub patches: &'a mut Patches,
}

impl<'a> Pass<'a> {
    fn context(&self) -> Context<'a> {
        Context { document: self.document, schema: self.schema, settings: self.settings }
    }
}

/// Projects one value. Its methods return `None` when they must wait for more text.
#[derive(Default)]
pub(super) struct Projector {
    pub root: NodeId,
    /// The next node to emit.
    cursor: NodeId,
    frames: Vec<OpenValue>,
    keys: Seen,
    narrowing: Narrowing,
    /// Set when the value turns out to be one that the whole-text path may refuse.
    is_stalled: bool,
    /// Set once a finished container does not fit. From then on finished ones are opened too, so
    /// that a large chunk shows what small ones would.
    is_stepping: bool,
}

impl Projector {
    pub fn new(root: NodeId) -> Self {
        Projector { root, cursor: root, ..Projector::default() }
    }

    /// Emits all that is decided.
    pub fn run(&mut self, pass: &mut Pass) {
        while !self.is_stalled && self.step(pass).is_some() {}
    }

    fn step(&mut self, pass: &mut Pass) -> Option<()> {
        let (document, schema) = (pass.document, pass.schema);
        let Some(&OpenValue { node, shape, emission, .. }) = self.frames.last() else {
            (self.cursor == self.root).then_some(())?;
            return self.value(pass, self.root, schema.root, Key::Root, None);
        };
        let depth = self.frames.len() - 1;
        if let Emission::String(sent) = emission {
            let (start, end) = document.content_span(node);
            if start + sent < end {
                pass.patches.append(document, node, sent);
                self.frames[depth].emission = Emission::String(end - start);
            }
        }
        if !document.node(node).is_open() && self.cursor >= document.node(node).next {
            if let Emission::Object(branch, 0, _) = emission {
                // It has no declared key, so the validator may strip it bare.
                let may_strip =
                    schema.shape(shape).objects[branch].other_keys == OtherKeys::Unstated;
                self.is_stalled = may_strip && self.cursor > node + 1;
                (!self.is_stalled).then_some(())?;
            }
            self.frames.pop();
            if !matches!(emission, Emission::Entry) {
                pass.patches.close();
            }
            return Some(());
        }
        let (child, shape) = (self.cursor, schema.shape(shape));
        document.tape.nodes.get(child)?;
        match emission {
            Emission::String(_) | Emission::Entry => None,
            Emission::List(count) => {
                self.value(pass, child, shape.lists[0].item(count), Key::Index(count), None)?;
                self.frames[depth].emission = Emission::List(count + 1);
                Some(())
            }
            Emission::Object(branch, guess, has_reserves) => {
                let object = &shape.objects[branch];
                let rivals = if has_reserves { &shape.objects[..] } else { &[] };
                let guess = self.member(pass, node, object, guess, rivals)?;
                self.frames[depth].emission = Emission::Object(branch, guess, has_reserves);
                Some(())
            }
            Emission::Entries => self.entry(pass, node, &shape.objects[0]),
        }
    }

    /// Returns the property that is likely to come next.
    fn member(
        &mut self,
        pass: &mut Pass,
        parent: NodeId,
        object: &ObjectShape,
        guess: usize,
        rivals: &[ObjectShape],
    ) -> Option<usize> {
        let (document, key, value) = (pass.document, self.cursor, self.cursor + 1);
        let is_open = document.tape.nodes.get(value)?.is_open();
        let slot = match object.properties.get(guess) {
            Some(likely) if likely.is_at(document.text.as_bytes(), document.node(key).start) => {
                Slot::Declared(guess)
            }
            _ => find_slot(object, &document.string(key), guess, pass.settings.mode == Mode::Align),
        };
        match slot {
            Slot::Declared(place) | Slot::Respelt(place) => {
                let property = &object.properties[place];
                if !is_open && !property.required && pass.context().leaves_out(value, property) {
                    self.cursor = document.node(value).next;
                } else {
                    let depth = self.frames.len() - 1;
                    let bit = 1u64.checked_shl(place as u32).unwrap_or(0);
                    self.is_stalled = self.frames[depth].present & bit != 0;
                    (!self.is_stalled).then_some(())?;
                    let identity = (bit == 0).then(|| hash(parent, property.name.as_bytes()));
                    let key = Key::Declared(property.number);
                    self.value(pass, value, property.shape, key, identity)?;
                    self.frames[depth].present |= bit;
                }
                Some(place + 1)
            }
            _ => {
                // With the keys of two branches, only the whole object tells which wins.
                let name = document.string(key);
                self.is_stalled =
                    rivals.iter().any(|rival| find_slot(rival, &name, 0, true) != Slot::Other);
                (!self.is_stalled).then_some(())?;
                let identity = hash(parent, name.as_bytes());
                self.value(pass, value, object.other_values(), Key::Written(key), Some(identity))?;
                Some(guess)
            }
        }
    }

    fn entry(&mut self, pass: &mut Pass, parent: NodeId, map: &ObjectShape) -> Option<()> {
        let (document, node) = (pass.document, self.cursor);
        let nodes = &document.tape.nodes;
        let (key, value) = entry(document, node)
            .filter(|&(key, value)| key < value && value < nodes.len() || !nodes[node].is_open())?;
        let (name, depth) = (document.string(key), self.frames.len());
        self.value(
            pass,
            value,
            map.value_of(&name),
            Key::Written(key),
            Some(hash(parent, name.as_bytes())),
        )?;
        if nodes[node].is_open() {
            self.frames
                .insert(depth, OpenValue { node, shape: 0, emission: Emission::Entry, present: 0 });
        } else {
            self.cursor = nodes[node].next;
        }
        Some(())
    }

    /// Emits a finished value whole, or opens one whose reading is decided. `identity` is that of
    /// its key, since a repeated key would contradict what was shown.
    fn value(
        &mut self,
        pass: &mut Pass,
        node: NodeId,
        shape: ShapeId,
        key: Key,
        identity: Option<u64>,
    ) -> Option<()> {
        let document = pass.document;
        let opening = if document.node(node).is_open() {
            Some(self.emission(pass, node, shape)?)
        } else if self.is_stepping && document.node(node).is_container() {
            self.emission(pass, node, shape)
        } else {
            None
        };
        self.is_stalled = identity.is_some_and(|identity| !self.keys.insert(identity));
        (!self.is_stalled).then_some(())?;
        if let Some(emission) = opening {
            let action = match emission {
                Emission::String(_) => Action::OpenString,
                Emission::List(_) => Action::OpenList,
                _ => Action::OpenObject,
            };
            pass.patches.open(action, document, key);
            self.frames.push(OpenValue { node, shape, emission, present: 0 });
            self.cursor = node + 1;
            return Some(());
        }
        if is_plain_scalar(document, node, pass.schema.shape(shape)) {
            pass.patches.set(document, key, node, None);
        } else {
            let may_wrap = !matches!(key, Key::Index(_));
            let reading = sound_reading(pass.context(), node, shape, may_wrap);
            if reading.is_none() && !std::mem::replace(&mut self.is_stepping, true) {
                return self.value(pass, node, shape, key, None);
            }
            self.is_stalled = reading.is_none();
            pass.patches.set(document, key, node, Some(&reading?));
        }
        self.cursor = document.node(node).next;
        Some(())
    }

    fn emission(&mut self, pass: &Pass, node: NodeId, shape: ShapeId) -> Option<Emission> {
        let (document, shape) = (pass.document, pass.schema.shape(shape));
        let takes_entries = shape.takes_entries();
        match (document.node(node).kind, shape.lists.len(), shape.objects.len()) {
            (Kind::String, ..) => {
                // It may yet be a `""` or `"null"` that stands for no value.
                let may_be_blank = shape.strings != Strings::Any
                    && "null".starts_with(&*document.content(node).to_ascii_lowercase());
                (shape.has(Accepts::STRING) && !may_be_blank).then_some(Emission::String(0))
            }
            (Kind::List, 1, _) if !takes_entries => Some(Emission::List(0)),
            (Kind::List, 0, 1) if takes_entries => Some(Emission::Entries),
            (Kind::Object, _, branches @ 1..) => {
                // Until its first key is read, it may be one of a rewrite's markers.
                if pass.schema.is_rewritten
                    && is_marker_key(&document.string(document.children(node).next()?))
                {
                    return None;
                }
                let (branch, has_reserves) = match branches {
                    1 => (0, false),
                    _ => self.narrowing.branch(pass.context(), node, &shape.objects)?,
                };
                Some(Emission::Object(branch, 0, has_reserves))
            }
            _ => None,
        }
    }
}

/// Whether a value may be shown: it fits, and the validator is not expected to drop any of it.
pub(super) fn is_sound(reading: &Reading) -> bool {
    reading.fits && reading.watches.is_empty()
}

/// A finished part of the answer, aligned, if it may be shown.
pub(super) fn sound_reading(
    context: Context,
    node: NodeId,
    shape: ShapeId,
    may_wrap: bool,
) -> Option<Reading> {
    let Context { document, schema, settings } = context;
    let subject = Subject {
        document,
        node,
        shape,
        is_answer: false,
        may_wrap,
        syntax: None,
        outer_span: None,
    };
    align(subject, schema, settings).ok().filter(is_sound)
}

/// Whether a finished value can go out as written, with no alignment to set up.
fn is_plain_scalar(document: Document, node: NodeId, shape: &Shape) -> bool {
    let found = document.node(node);
    !found.is_mended()
        && fits_as_scalar(document, node, shape)
        && (found.kind != Kind::Number || fits_javascript(document.raw(node)))
}
