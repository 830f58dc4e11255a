//! How well a value fits a shape, and the choice among a union's branches.

use crate::fix::FixKind;
use crate::json::hash;
use crate::read::NodeId;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Grade {
    #[default]
    Exact,
    Fixed,
    /// It would fit after a fix, but after more than one.
    Unclear,
    Misfit,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    pub grade: Grade,
    /// Whether the writer has anything to do or to report inside the value.
    pub needs_visit: bool,
    /// Whether it is an object that has keys, but none of its shape's.
    pub is_stranger: bool,
    /// How far a misfit is from fitting.
    pub distance: u32,
    /// A sum over its changes, so that two branches which make the same ones are one reading.
    pub changes: u64,
}

impl Fit {
    /// A wrong tag tells more about the branch that was meant than any number of other faults.
    pub const WRONG_TAG: u32 = 1 << 10;

    pub fn misfit(distance: u32) -> Fit {
        Fit { grade: Grade::Misfit, needs_visit: true, distance, ..Fit::default() }
    }

    pub fn unclear() -> Fit {
        Fit { grade: Grade::Unclear, needs_visit: true, changes: 1, ..Fit::default() }
    }

    /// A change that is no fix, such as undoing a rewrite. `detail` tells it from others.
    pub fn exact_change(node: NodeId, detail: &str) -> Fit {
        Fit { needs_visit: true, changes: hash(node, detail.as_bytes()), ..Fit::default() }
    }

    pub fn fixed(node: NodeId, detail: &str) -> Fit {
        Fit { grade: Grade::Fixed, ..Fit::exact_change(node, detail) }
    }

    pub fn fits(&self) -> bool {
        self.grade <= Grade::Fixed
    }

    pub fn add(&mut self, part: Fit) {
        if part.grade > self.grade {
            self.grade = part.grade;
        }
        self.needs_visit |= part.needs_visit;
        self.distance = self.distance.saturating_add(part.distance);
        self.changes = self.changes.wrapping_add(part.changes);
    }

    pub fn with(mut self, part: Fit) -> Fit {
        self.add(part);
        self
    }
}

/// How a value is to be read. A number is the place of a branch, or of a word, in the shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    AsWritten,
    Unclear,
    Date,
    Unquote(FixKind),
    Quote,
    Word(u32),
    JsonInString,
    Unwrap,
    Object(u32),
    List(u32),
    Wrap(u32),
    MapEntries(u32),
    TupleObject(u32),
    JsonText,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub fit: Fit,
    pub choice: Choice,
}

impl Plan {
    pub fn as_written(fit: Fit) -> Plan {
        Plan { fit, choice: Choice::AsWritten }
    }
}

/// Readings from best to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Rank {
    Exact,
    Undone,
    Fixed,
    /// A list made of one item that itself needs a fix.
    FixedAndWrapped,
    /// A branch that ignores a key which another declares.
    Discarding,
    DiscardingAndFixed,
    Misfit,
}

impl Rank {
    pub fn of(fit: Fit, discards: bool) -> Rank {
        match (fit.grade, discards) {
            (Grade::Misfit, _) => Rank::Misfit,
            (Grade::Exact, true) => Rank::Discarding,
            (_, true) => Rank::DiscardingAndFixed,
            (Grade::Exact, _) if fit.changes == 0 => Rank::Exact,
            (Grade::Exact, _) => Rank::Undone,
            _ => Rank::Fixed,
        }
    }
}

/// Keeps the best reading of one value, and notices when two different ones are equally good.
pub(super) struct Contest {
    best: Option<(Rank, Plan)>,
    is_tied: bool,
}

impl Contest {
    pub fn new() -> Self {
        Contest { best: None, is_tied: false }
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.best, Some((Rank::Exact, _)))
    }

    pub fn has_exact(&self) -> bool {
        self.best.is_some_and(|(_, plan)| plan.fit.grade == Grade::Exact)
    }

    pub fn enter(&mut self, fit: Fit, choice: Choice) {
        self.enter_at(Rank::of(fit, false), fit, choice);
    }

    pub fn enter_at(&mut self, rank: Rank, fit: Fit, choice: Choice) {
        match self.best {
            Some((best, plan)) if (best, plan.fit.distance) < (rank, fit.distance) => {}
            Some((best, plan)) if (best, plan.fit.distance) == (rank, fit.distance) => {
                self.is_tied |= fit.grade != Grade::Exact && fit.changes != plan.fit.changes;
            }
            _ => (self.best, self.is_tied) = (Some((rank, Plan { fit, choice })), false),
        }
    }

    /// `distance` is that of a value for which no reading was entered.
    pub fn winner(self, distance: u32) -> Plan {
        match self.best {
            None => Plan::as_written(Fit::misfit(distance)),
            Some((_, plan)) if !self.is_tied => plan,
            Some((Rank::Misfit, plan)) => Plan::as_written(Fit::misfit(plan.fit.distance)),
            Some(_) => Plan { fit: Fit::unclear(), choice: Choice::Unclear },
        }
    }
}
