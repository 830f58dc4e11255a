//! Makes sure that an answer has one way back. In a union, one branch's changed form could be
//! another's plain value: `[]` may be an empty map or an empty list, `null` a value or an absence.

use foldhash::HashSet;

use super::budget::Budget;
use super::support::Dialect;
use super::wire::{Field, Lowered, Presence, Wire, WireId, WireKind};

const CONFUSED: &str =
    "a value may take two forms that look alike once rewritten, such as a map and a list";

struct ConfusionCheck<'a, 'b> {
    wires: &'b mut [Wire<'a>],
    budget: &'b mut Budget,
    /// Whether absent keys travel as values.
    fills_absent: bool,
    compared: HashSet<(WireId, WireId)>,
}

/// Chooses how each absent key travels, and refuses a union that would stay ambiguous.
pub fn settle(lowered: &mut Lowered, dialect: Dialect, budget: &mut Budget) {
    let fills_absent = dialect == Dialect::OpenAiStrict;
    let mut check = ConfusionCheck {
        wires: &mut lowered.wires,
        budget,
        fills_absent,
        compared: HashSet::default(),
    };
    for id in 0..check.wires.len() {
        for index in 0..check.wires[id].fields.len() {
            let field = check.wires[id].fields[index];
            check.avoid_null(id, index, field.wire);
            if check.wires[id].kind != WireKind::Union {
                continue;
            }
            for earlier in 0..index {
                let Wire { source, is_exclusive, ref fields, .. } = check.wires[id];
                let other = fields[earlier].wire;
                if !check.budget.spend(1) {
                    return;
                }
                if let Some(source) = source.filter(|_| is_exclusive)
                    && !check.distinct(field.wire, other, true)
                {
                    lowered.unenforced.insert(source);
                }
                if dialect.is_strict() && check.confused(field.wire, other) {
                    check.budget.give_up(CONFUSED, source);
                }
            }
        }
    }
}

impl ConfusionCheck<'_, '_> {
    /// Has an optional field marked by `$omit` if the form `rival` could give it a real `null`.
    fn avoid_null(&mut self, owner: WireId, index: usize, rival: WireId) {
        if self.wires[owner].fields[index].presence == Presence::Optional && self.admits_null(rival)
        {
            self.wires[owner].fields[index].presence = Presence::OmitMarked;
        }
    }

    fn admits_null(&mut self, id: WireId) -> bool {
        let wire = &self.wires[id];
        if !wire.is_union() {
            return wire.kind == WireKind::Any || wire.is_null();
        }
        self.any_branch(id, &mut |check, branch| check.admits_null(branch))
    }

    fn any_branch(
        &mut self,
        union: WireId,
        test: &mut dyn FnMut(&mut Self, WireId) -> bool,
    ) -> bool {
        let branches = self.wires[union].fields.len();
        if !self.budget.enter(10 * branches) {
            return false;
        }
        let found = (0..branches).any(|index| test(self, self.wires[union].fields[index].wire));
        self.budget.leave();
        found
    }

    /// Whether no value has both forms, going by types, literals and (if `deep`) a shared tag.
    fn distinct(&mut self, a: WireId, b: WireId, deep: bool) -> bool {
        for (union, other) in [(a, b), (b, a)] {
            if self.wires[union].is_union() {
                return !self.any_branch(union, &mut |check, it| !check.distinct(it, other, deep));
            }
        }
        let (first, second) = (&self.wires[a], &self.wires[b]);
        let work = first.literals.len().saturating_mul(second.literals.len());
        match (first.kind, second.kind) {
            (WireKind::Any, _) | (_, WireKind::Any) => false,
            (WireKind::Scalar, WireKind::Scalar) if work > 0 => {
                self.budget.spend(work)
                    && !first.literals.iter().any(|literal| second.literals.contains(literal))
            }
            (WireKind::Scalar, _) | (_, WireKind::Scalar) => !first.scalar.meets(second.scalar),
            (WireKind::Object, WireKind::Object) if deep => (0..first.fields.len()).any(|index| {
                let field = self.wires[a].fields[index];
                field.presence == Presence::Required
                    && self.counterpart(b, field).is_some_and(|other| {
                        self.distinct(field.wire, self.wires[b].fields[other].wire, false)
                    })
            }),
            (first, second) => {
                matches!(first, WireKind::List | WireKind::Tuple)
                    != matches!(second, WireKind::List | WireKind::Tuple)
            }
        }
    }

    /// The place among the fields of `object` of the one with the same key.
    fn counterpart(&mut self, object: WireId, field: Field) -> Option<usize> {
        let fields = &self.wires[object].fields;
        self.budget.spend(fields.len()).then_some(())?;
        fields.iter().position(|other| other.key == field.key)
    }

    /// Whether one text could be read as different values by the two forms.
    fn confused(&mut self, a: WireId, b: WireId) -> bool {
        let kinds = (self.wires[a].kind, self.wires[b].kind);
        if a == b || kinds.0 == WireKind::Scalar || kinds.1 == WireKind::Scalar {
            return false;
        }
        if kinds == (WireKind::Object, WireKind::Object)
            && (self.excludes(a, b) || self.excludes(b, a))
        {
            return false;
        }
        if !self.budget.spend(2000) || !self.compared.insert((a, b)) || !self.budget.enter(0) {
            return false;
        }
        let confused = self.misreads(a, b) || self.misreads(b, a);
        self.budget.leave();
        confused
    }

    /// Whether the object `a` needs a key that `b` lacks, or one whose value `b` would refuse.
    fn excludes(&mut self, a: WireId, b: WireId) -> bool {
        (0..self.wires[a].fields.len()).any(|index| {
            let field = self.wires[a].fields[index];
            field.presence == Presence::Required
                && self.counterpart(b, field).is_none_or(|other| {
                    let other = self.wires[b].fields[other];
                    // A `null` or a list may stand for something else, so only tags count.
                    !self.wires[field.wire].literals.is_empty()
                        && !self.wires[field.wire].is_null()
                        && self.distinct(field.wire, other.wire, false)
                })
        })
    }

    /// Whether `b` could take what is written for `a` as another value.
    fn misreads(&mut self, a: WireId, b: WireId) -> bool {
        let (first, second) = (&self.wires[a], &self.wires[b]);
        if first.is_union() {
            return self.any_branch(a, &mut |check, branch| check.confused(branch, b));
        }
        let rest = second.rest;
        match (first.kind, second.kind) {
            (_, WireKind::Union | WireKind::Placed) | (WireKind::Any, WireKind::Any) => false,
            (WireKind::Any, _) | (WireKind::Map, WireKind::List | WireKind::Tuple) => true,
            (WireKind::Tuple, WireKind::Object) => {
                second.fields.iter().any(|field| field.key == "0")
            }
            (WireKind::List, WireKind::List) | (WireKind::Map, WireKind::Map) => {
                first.rest.zip(rest).is_some_and(|(a, b)| self.confused(a, b))
            }
            (WireKind::Tuple, WireKind::List) => self.any_branch(a, &mut |check, item| {
                rest.is_some_and(|rest| check.confused(item, rest))
            }),
            (WireKind::Tuple, WireKind::Tuple) if first.fields.len() == second.fields.len() => {
                (0..first.fields.len()).any(|index| {
                    self.confused(
                        self.wires[a].fields[index].wire,
                        self.wires[b].fields[index].wire,
                    )
                })
            }
            (WireKind::Object, WireKind::Object | WireKind::Map) => {
                (0..first.fields.len()).any(|index| self.misreads_field(a, index, b))
            }
            _ => false,
        }
    }

    fn misreads_field(&mut self, a: WireId, index: usize, b: WireId) -> bool {
        let field = self.wires[a].fields[index];
        let rival = match self.wires[b].kind {
            WireKind::Map => self.wires[b].rest,
            _ => self.counterpart(b, field).map(|other| self.wires[b].fields[other].wire),
        };
        let Some(rival) = rival else { return false };
        self.avoid_null(a, index, rival);
        let marked = self.wires[a].fields[index].presence == Presence::OmitMarked;
        // A map would take the mark for one of its values.
        self.fills_absent
            && marked
            && self.wires[b].kind == WireKind::Map
            && self.wires[rival].kind != WireKind::Scalar
            || self.confused(field.wire, rival)
    }
}
