//! Matches the keys that were written with the keys that were declared.

use super::context::{Context, Mode};
use super::fit::Fit;
use super::scalar::fits_as_scalar;
use super::undo::is_omit_marker;
use crate::fix::FixKind;
use crate::read::{Kind, NodeId};
use crate::shape::{Accepts, ObjectShape, OtherKeys, Property, Shape, fold_key, is_other_unit};

/// Marks the claim on a property that two different keys could stand for.
const CONTESTED: usize = 1 << 31;

/// What a written key stands for. A number is the place of a declared property.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// That property, spelt exactly.
    Declared(usize),
    /// That property, in another case or with other separators.
    Respelt(usize),
    /// One of several properties, one that several keys claim, or one in another unit.
    Unclear,
    /// No property.
    Other,
}

/// The slot of one key, without regard to its neighbours.
pub fn find_slot(object: &ObjectShape, key: &str, guess: usize, may_respell: bool) -> Slot {
    if let Some(place) = object.find(key, guess) {
        return Slot::Declared(place);
    }
    if !may_respell || matches!(object.other_keys, OtherKeys::Allowed(_)) {
        return Slot::Other;
    }
    match object.folded_names.find(&fold_key(key)) {
        [] => Slot::Other,
        &[(_, place)] if !is_other_unit(key, &object.properties[place].name) => {
            Slot::Respelt(place)
        }
        _ => Slot::Unclear,
    }
}

/// Whether an undeclared key shows that another branch of `shape` was meant, which declares it.
pub fn is_rivals_key(shape: &Shape, object: &ObjectShape, key: &str) -> bool {
    shape.branches.declares(key) && find_slot(object, key, 0, true) == Slot::Other
}

/// The keys of one object.
pub(super) struct WrittenKeys {
    /// Each key, with its slot.
    pub slots: Vec<(NodeId, Slot)>,
    /// How many required properties have no key.
    pub missing: usize,
}

impl WrittenKeys {
    pub fn is_stranger(&self, object: &ObjectShape) -> bool {
        object.other_keys == OtherKeys::Unstated
            && !self.slots.is_empty()
            && self.slots.iter().all(|(_, slot)| *slot == Slot::Other)
    }
}

/// Why a member is left out.
#[derive(PartialEq)]
pub(super) enum Absence {
    /// The provider made the model write something.
    Undone,
    /// The model wrote `null`, `"null"` or `""` for an optional field.
    Fixed(FixKind),
}

impl Absence {
    pub fn fit(&self, value: NodeId) -> Fit {
        match self {
            Absence::Undone => Fit::exact_change(value, ""),
            Absence::Fixed(_) => Fit::fixed(value, ""),
        }
    }
}

impl Context<'_> {
    /// `claims` is scratch space, all zeros between calls: which key claims each property.
    pub(super) fn members(
        &self,
        node: NodeId,
        object: &ObjectShape,
        claims: &mut Vec<usize>,
    ) -> WrittenKeys {
        let document = self.document;
        let mut slots = Vec::with_capacity(object.properties.len().min(16));
        let (mut guess, mut required, mut may_clash) = (0, 0, false);
        for key in document.children(node) {
            let written = document.node(key);
            let slot = match object.properties.get(guess) {
                Some(next)
                    if !written.is_mended()
                        && next.is_at(document.text.as_bytes(), written.start) =>
                {
                    Slot::Declared(guess)
                }
                _ => {
                    find_slot(object, &document.string(key), guess, self.settings.mode != Mode::Off)
                }
            };
            slots.push((key, slot));
            match slot {
                Slot::Declared(place) => {
                    may_clash |= place < guess;
                    guess = place + 1;
                    required += usize::from(object.properties[place].required);
                }
                Slot::Respelt(_) => may_clash = true,
                _ => {}
            }
        }
        // Keys that are spelt and ordered as in the schema cannot claim one property twice.
        let missing = if may_clash {
            self.settle(&mut slots, object, claims)
        } else {
            object.required - required
        };
        WrittenKeys { slots, missing }
    }

    /// Decides between keys that claim one property, and counts the required ones that none claims.
    fn settle(
        &self,
        slots: &mut [(NodeId, Slot)],
        object: &ObjectShape,
        claims: &mut Vec<usize>,
    ) -> usize {
        let (document, mut missing) = (self.document, object.required);
        if claims.len() < object.properties.len() {
            claims.resize(object.properties.len(), 0);
        }
        for (at, &(_, slot)) in slots.iter().enumerate() {
            if let Slot::Declared(place) = slot {
                let is_first = std::mem::replace(&mut claims[place], at + 1) == 0;
                missing -= usize::from(is_first && object.properties[place].required);
            }
        }
        for at in 0..slots.len() {
            let (key, Slot::Respelt(place)) = slots[at] else { continue };
            let property = &object.properties[place];
            let is_idle = object.other_keys == OtherKeys::Unstated
                && self.absence(key + 1, property).is_some();
            match (claims[place] & !CONTESTED).checked_sub(1).map(|rival| slots[rival]) {
                Some((rival, Slot::Declared(_))) => {
                    let is_empty = self.absence(rival + 1, property).is_some();
                    slots[at].1 = if is_empty { Slot::Unclear } else { Slot::Other };
                }
                Some((rival, _)) if document.string(rival) == document.string(key) => {}
                Some(_) => claims[place] |= CONTESTED,
                None if is_idle => slots[at].1 = Slot::Other,
                None => {
                    claims[place] = at + 1;
                    missing -= usize::from(property.required && self.settings.mode == Mode::Align);
                }
            }
        }
        let mut claimed = Vec::new();
        for (_, slot) in slots {
            match *slot {
                Slot::Declared(place) => claims[place] = 0,
                Slot::Respelt(place) => {
                    claimed.push(place);
                    if claims[place] & CONTESTED != 0 {
                        *slot = Slot::Unclear;
                    }
                }
                _ => {}
            }
        }
        claimed.into_iter().for_each(|place| claims[place] = 0);
        missing
    }

    /// Whether the value of an optional property stands for its absence.
    pub(super) fn absence(&self, value: NodeId, property: &Property) -> Option<Absence> {
        if property.required {
            return None;
        }
        let (kind, shape) = (self.document.node(value).kind, self.schema.shape(property.shape));
        let is_stray_null = kind == Kind::Null && !shape.has(Accepts::NULL);
        if property.is_filled && (is_stray_null || is_omit_marker(self.document, value)) {
            return Some(Absence::Undone);
        }
        let fix = match (kind == Kind::String).then(|| self.document.content(value)) {
            _ if is_stray_null => FixKind::NullOptional,
            Some("") if shape.rules_out("") => FixKind::EmptyOptional,
            Some(text) if text.eq_ignore_ascii_case("null") => {
                let is_stray = !shape.has(Accepts::NULL) && shape.rules_out(text);
                is_stray.then_some(FixKind::NullOptional)?
            }
            _ => return None,
        };
        (self.settings.mode == Mode::Align && !property.has_default).then_some(Absence::Fixed(fix))
    }

    /// Whether the value of a property is a scalar that needs no alignment, as most are.
    #[inline(always)]
    pub(super) fn stands(&self, value: NodeId, property: &Property) -> bool {
        fits_as_scalar(self.document, value, self.schema.shape(property.shape))
            && (property.required || !self.leaves_out(value, property))
    }

    /// Whether a finished value of this property leaves the property out.
    pub fn leaves_out(&self, value: NodeId, property: &Property) -> bool {
        self.absence(value, property).is_some()
    }
}
