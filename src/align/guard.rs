//! Keeps a lenient validator from turning a fault into a value.

use super::keys::Members;
use super::reading::Place;
use super::write::{Writer, Written};
use super::{Mode, Slot, Watch};
use crate::flaw::FlawKind;
use crate::read::{Kind, NodeId};
use crate::shape::{Accepts, ObjectShape, Shape};

impl Writer<'_, '_> {
    /// Refuses a misfit that the validator would misread rather than refuse.
    pub fn guard(&mut self, node: NodeId, shape: &Shape, place: &Place) -> Written {
        let document = self.aligner.document;
        let is_harmless = match document.node(node).kind {
            Kind::Number if shape.has(Accepts::BOOLEAN) => matches!(document.raw(node), "0" | "1"),
            Kind::Number => true,
            Kind::True | Kind::False => shape.has(Accepts::STRING),
            _ => false,
        };
        let is_list_for_object = document.node(node).kind == Kind::List
            && shape.lists.is_empty()
            && !shape.objects.is_empty();
        if is_list_for_object && self.aligner.schema.misreads_lists {
            Err(self.flaw(FlawKind::MisreadList, node, place))
        } else if shape.has(Accepts::DATE) {
            Err(self.flaw(FlawKind::NotADate, node, place))
        } else if shape.coerced && !is_harmless && self.aligner.settings.mode != Mode::Off {
            Err(self.flaw(FlawKind::WouldBeCoerced, node, place))
        } else {
            Ok(())
        }
    }

    /// Coercion turns a missing key into `false` or `"undefined"`.
    pub fn guard_missing(
        &mut self,
        node: NodeId,
        object: &ObjectShape,
        members: &Members,
        place: &Place,
    ) -> Written {
        if members.missing == 0 || self.aligner.settings.mode == Mode::Off {
            return Ok(());
        }
        for (at, property) in object.properties.iter().enumerate() {
            let has_key = |(_, slot): &(NodeId, Slot)| {
                *slot == Slot::Declared(at)
                    || *slot == Slot::Respelt(at) && self.aligner.settings.mode == Mode::Align
            };
            let is_coerced = self.aligner.schema.shape(property.shape).coerced;
            if property.required && is_coerced && !members.slots.iter().any(has_key) {
                return Err(self.flaw(FlawKind::Missing, node, &place.key(&property.name)));
            }
        }
        Ok(())
    }

    /// Has the shim check that the validator keeps what these members say.
    pub fn watch(&mut self, members: &[(NodeId, Slot)], defaults: u32, place: &Place) {
        let reading = &mut self.output.reading;
        let mut keys = Vec::new();
        for &(key, _) in members {
            keys.push(reading.paths.name(&self.aligner.document.string(key)));
        }
        let path = reading.paths.id(place);
        reading.watches.push(Watch { path, keys, defaults });
    }
}
