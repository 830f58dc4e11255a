//! Narrows a union to one branch from the members of an object that is still open.

use crate::align::{Aligner, Mode, Settings, Slot, find_slot};
use crate::read::{Document, NodeId};
use crate::shape::{ObjectShape, OtherKeys, Schema};

/// The branches that an open object may still be.
#[derive(Default)]
pub(super) struct Narrowing {
    object: NodeId,
    /// The first key whose value has not been weighed.
    key: NodeId,
    viable: Vec<bool>,
}

impl Narrowing {
    /// The one branch that is left, if only one is.
    pub fn branch(
        &mut self,
        document: Document,
        object: NodeId,
        branches: &[ObjectShape],
        schema: &Schema,
        settings: Settings,
    ) -> Option<usize> {
        if self.viable.is_empty() || self.object != object {
            *self = Narrowing { object, key: object + 1, viable: vec![true; branches.len()] };
        }
        let nodes = &document.tape.nodes;
        while nodes.get(self.key).is_some_and(|key| !key.is_open()) {
            let (name, value) = (document.string(self.key), self.key + 1);
            let finished = nodes.get(value).filter(|value| !value.is_open());
            let slot = |branch| find_slot(branch, &name, 0, settings.mode == Mode::Align);
            let mut left = branches.iter().zip(&self.viable);
            let is_declared = left.any(|(branch, &viable)| viable && slot(branch) != Slot::Other);
            let mut aligner = Aligner::new(document, value, schema, settings);
            for (branch, viable) in
                branches.iter().zip(&mut self.viable).filter(|(_, viable)| **viable)
            {
                *viable = match slot(branch) {
                    Slot::Declared(place) | Slot::Respelt(place) => {
                        let property = &branch.properties[place];
                        finished.is_none()
                            || aligner.leaves_out(value, property)
                            || aligner.admits(value, property.shape)
                    }
                    _ => match branch.other_keys {
                        OtherKeys::Forbidden => false,
                        OtherKeys::Unstated => !is_declared,
                        OtherKeys::Allowed(_) => true,
                    },
                };
            }
            let Some(finished) = finished else { break };
            self.key = finished.next;
        }
        let mut left = (0..branches.len()).filter(|&branch| self.viable[branch]);
        left.next().filter(|_| left.next().is_none())
    }
}
