//! Keeps a lenient validator from turning a flaw into a value.

use super::context::{Context, Mode};
use super::keys::{Slot, WrittenKeys};
use crate::flaw::FlawKind;
use crate::json::number::is_plain_number;
use crate::read::{Kind, NodeId};
use crate::shape::{Accepts, ObjectShape, Property, Shape};

impl Context<'_> {
    /// The flaw in a misfit that the validator would misread rather than refuse.
    pub(super) fn misread(&self, node: NodeId, shape: &Shape) -> Option<FlawKind> {
        let kind = self.document.node(node).kind;
        let is_harmless = match kind {
            Kind::Number if shape.has(Accepts::BOOLEAN) => {
                matches!(self.document.raw(node), "0" | "1")
            }
            Kind::Number => true,
            Kind::True | Kind::False => shape.has(Accepts::STRING),
            _ => false,
        };
        let is_list_for_object =
            kind == Kind::List && shape.lists.is_empty() && !shape.objects.is_empty();
        if is_list_for_object && self.schema.misreads_lists {
            Some(FlawKind::MisreadList)
        } else if shape.has(Accepts::DATE) {
            Some(FlawKind::NotADate)
        } else {
            let is_coerced = shape.coerced && !is_harmless && self.settings.mode != Mode::Off;
            is_coerced.then_some(FlawKind::WouldBeCoerced)
        }
    }

    /// Why a string with digits in it was not read as the number that the shape wants.
    pub(super) fn unread_number(&self, node: NodeId, shape: &Shape) -> Option<FlawKind> {
        let is_wanted = self.document.node(node).kind == Kind::String
            && shape.has(Accepts::NUMBER)
            && self.settings.mode == Mode::Align;
        let text = is_wanted.then(|| self.document.string(node))?;
        let text = text.trim();
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let parts = text.trim_start_matches('-').split_once([',', '.']);
        if is_plain_number(text) || !text.contains(|c: char| c.is_ascii_digit()) {
            None
        } else if parts.is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest)) {
            Some(FlawKind::UnclearNumber)
        } else {
            Some(FlawKind::NotANumber)
        }
    }

    /// A missing key that coercion would turn into `false` or `"undefined"`.
    pub(super) fn coerced_absence<'s>(
        &self,
        object: &'s ObjectShape,
        members: &WrittenKeys,
    ) -> Option<&'s Property> {
        if members.missing == 0 || self.settings.mode == Mode::Off {
            return None;
        }
        let is_written = |at| {
            members.slots.iter().any(|&(_, slot)| {
                slot == Slot::Declared(at)
                    || slot == Slot::Respelt(at) && self.settings.mode == Mode::Align
            })
        };
        object.properties.iter().enumerate().find_map(|(at, property)| {
            let is_coerced = property.required && self.schema.shape(property.shape).coerced;
            (is_coerced && !is_written(at)).then_some(property)
        })
    }
}
