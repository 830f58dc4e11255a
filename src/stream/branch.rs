//! Narrows a union to one branch from the members of an object that is still open.

use crate::align::{Aligner, Context, Mode, Slot, find_slot, fits_as_scalar};
use crate::read::{Kind, NodeId};
use crate::shape::{ObjectShape, OtherKeys, Schema, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Chance {
    Viable,
    /// It ignores a key that a viable branch declares, so it wins only if that one fails.
    Reserve,
    None,
}

/// The branches that an open object may still be.
#[derive(Default)]
pub(super) struct Narrowing {
    object: NodeId,
    /// The first key whose value has not been weighed.
    key: NodeId,
    chances: Vec<Chance>,
    /// Which of them read a number as a string, and so are not worth keeping in reserve.
    have_quoted: Vec<bool>,
}

impl Narrowing {
    /// The one viable branch, if no reserve could read its keys otherwise, and whether there are
    /// reserves.
    pub fn branch(
        &mut self,
        context: Context,
        object: NodeId,
        branches: &[ObjectShape],
    ) -> Option<(usize, bool)> {
        let Context { document, schema, settings } = context;
        if self.chances.is_empty() || self.object != object {
            *self = Narrowing {
                object,
                key: object + 1,
                chances: vec![Chance::Viable; branches.len()],
                have_quoted: vec![false; branches.len()],
            };
        }
        let nodes = &document.tape.nodes;
        let end = if nodes[object].is_open() { nodes.len() } else { nodes[object].next };
        while self.key < end && !nodes[self.key].is_open() {
            let (name, value) = (document.string(self.key), self.key + 1);
            let finished = nodes.get(value).filter(|value| !value.is_open());
            let slot = |branch| find_slot(branch, &name, 0, settings.mode == Mode::Align);
            let mut left = branches.iter().zip(&self.chances);
            let is_declared = left
                .any(|(branch, &chance)| chance == Chance::Viable && slot(branch) != Slot::Other);
            let mut aligner = Aligner::new(context, value);
            let left = branches.iter().zip(&mut self.chances).zip(&mut self.have_quoted);
            for ((branch, chance), has_quoted) in left.filter(|(it, _)| *it.1 != Chance::None) {
                match (slot(branch), branch.other_keys) {
                    (Slot::Declared(place) | Slot::Respelt(place), _) => {
                        let property = &branch.properties[place];
                        *has_quoted |= finished.is_some_and(|it| it.kind == Kind::Number)
                            && !fits_as_scalar(document, value, schema.shape(property.shape));
                        if finished.is_some()
                            && !context.leaves_out(value, property)
                            && !aligner.admits(value, property.shape)
                        {
                            *chance = Chance::None;
                        }
                    }
                    (_, OtherKeys::Forbidden) => *chance = Chance::None,
                    (_, OtherKeys::Unstated) if is_declared => {
                        *chance = if *has_quoted { Chance::None } else { Chance::Reserve }
                    }
                    _ => {}
                }
            }
            let Some(finished) = finished else { break };
            self.key = finished.next;
            // A finished object is narrowed no further than it would have been while it was open.
            if !nodes[object].is_open() && self.winner(branches, schema).is_some() {
                break;
            }
        }
        self.winner(branches, schema)
    }

    fn winner(&self, branches: &[ObjectShape], schema: &Schema) -> Option<(usize, bool)> {
        let chances = &self.chances;
        let best = chances.iter().position(|&chance| chance == Chance::Viable);
        let winner = best.or(chances.iter().position(|&chance| chance == Chance::Reserve))?;
        let mut has_reserves = false;
        for (place, rival) in branches.iter().enumerate() {
            if place == winner || chances[place] == Chance::None {
                continue;
            }
            if chances[place] == chances[winner] || may_differ(&branches[winner], rival, schema) {
                return None;
            }
            has_reserves = true;
        }
        Some((winner, has_reserves))
    }
}

/// Whether two branches declare one key, and not as the same plain type.
fn may_differ(branch: &ObjectShape, rival: &ObjectShape, schema: &Schema) -> bool {
    let is_plain =
        |shape: &Shape| !shape.has_literals() && shape.lists.is_empty() && shape.objects.is_empty();
    branch.properties.iter().any(|property| {
        rival.find(&property.name, 0).is_some_and(|place| {
            let own = schema.shape(property.shape);
            let other = schema.shape(rival.properties[place].shape);
            own.scalars != other.scalars || !is_plain(own) || !is_plain(other)
        })
    })
}
