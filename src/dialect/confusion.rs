//! Makes sure that an answer has one way back. In a union, one branch's changed form could be
//! another's plain value: `[]` may be an empty map or an empty list, `null` a value or an absence.

use super::Dialect;
use super::budget::Budget;
use super::form::{Field, Form, Graph, Id, Kind, Presence};
use super::pointer::{Marks, address};

const CONFUSED: &str =
    "a value may take two forms that look alike once rewritten, such as a map and a list";

struct Check<'a, 'b> {
    forms: &'b mut [Form<'a>],
    budget: &'b mut Budget<'a>,
    /// Whether absent keys travel as values.
    fills_absent: bool,
    compared: Marks,
}

/// Chooses how each absent key travels, and refuses a union that would stay ambiguous.
pub fn settle<'a>(graph: &mut Graph<'a>, dialect: Dialect, budget: &mut Budget<'a>) {
    let fills_absent = dialect == Dialect::OpenAiStrict;
    let mut check =
        Check { forms: &mut graph.forms, budget, fills_absent, compared: Marks::default() };
    for id in 0..check.forms.len() {
        for index in 0..check.forms[id].fields.len() {
            let field = check.forms[id].fields[index];
            check.avoid_null(id, index, field.form);
            if check.forms[id].kind != Kind::Union {
                continue;
            }
            for earlier in 0..index {
                let Form { source, exclusive, ref fields, .. } = check.forms[id];
                let other = fields[earlier].form;
                if !check.budget.spend(1) {
                    return;
                }
                if let Some(source) = source.filter(|_| exclusive)
                    && !check.distinct(field.form, other, true)
                {
                    graph.unenforced.insert(address(source));
                }
                if dialect.is_strict() && check.confused(field.form, other) {
                    check.budget.refuse(CONFUSED, source);
                }
            }
        }
    }
}

impl Check<'_, '_> {
    /// Has an optional field marked by `$omit` if the form `rival` could give it a real `null`.
    fn avoid_null(&mut self, owner: Id, index: usize, rival: Id) {
        if self.forms[owner].fields[index].presence == Presence::Optional && self.admits_null(rival)
        {
            self.forms[owner].fields[index].presence = Presence::OmitMarked;
        }
    }

    fn admits_null(&mut self, id: Id) -> bool {
        let form = &self.forms[id];
        if !form.is_union() {
            return form.kind == Kind::Any || form.is_null();
        }
        self.any_branch(id, &mut |check, branch| check.admits_null(branch))
    }

    fn any_branch(&mut self, union: Id, test: &mut dyn FnMut(&mut Self, Id) -> bool) -> bool {
        let branches = self.forms[union].fields.len();
        if !self.budget.enter(10 * branches) {
            return false;
        }
        let found = (0..branches).any(|index| test(self, self.forms[union].fields[index].form));
        self.budget.leave();
        found
    }

    /// Whether no value has both forms, going by types, literals and (if `deep`) a shared tag.
    fn distinct(&mut self, a: Id, b: Id, deep: bool) -> bool {
        for (union, other) in [(a, b), (b, a)] {
            if self.forms[union].is_union() {
                return !self.any_branch(union, &mut |check, it| !check.distinct(it, other, deep));
            }
        }
        let (first, second) = (&self.forms[a], &self.forms[b]);
        let work = first.literals.len().saturating_mul(second.literals.len());
        match (first.kind, second.kind) {
            (Kind::Any, _) | (_, Kind::Any) => false,
            (Kind::Scalar, Kind::Scalar) if work > 0 => {
                self.budget.spend(work)
                    && !first.literals.iter().any(|literal| second.literals.contains(literal))
            }
            (Kind::Scalar, _) | (_, Kind::Scalar) => {
                first.scalar != second.scalar
                    && first.scalar | second.scalar != super::keyword::NUMERIC
            }
            (Kind::Object, Kind::Object) if deep => (0..first.fields.len()).any(|index| {
                let field = self.forms[a].fields[index];
                field.presence == Presence::Required
                    && self.counterpart(b, field).is_some_and(|other| {
                        self.distinct(field.form, self.forms[b].fields[other].form, false)
                    })
            }),
            (first, second) => {
                matches!(first, Kind::List | Kind::Tuple)
                    != matches!(second, Kind::List | Kind::Tuple)
            }
        }
    }

    /// The place among the fields of `object` of the one with the same key.
    fn counterpart(&mut self, object: Id, field: Field) -> Option<usize> {
        let fields = &self.forms[object].fields;
        self.budget.spend(fields.len()).then_some(())?;
        fields.iter().position(|other| other.key == field.key)
    }

    /// Whether one text could be read as different values by the two forms.
    fn confused(&mut self, a: Id, b: Id) -> bool {
        let kinds = (self.forms[a].kind, self.forms[b].kind);
        if a == b || kinds.0 == Kind::Scalar || kinds.1 == Kind::Scalar {
            return false;
        }
        if kinds == (Kind::Object, Kind::Object) && (self.excludes(a, b) || self.excludes(b, a)) {
            return false;
        }
        if !self.budget.spend(2000) || !self.compared.insert(a << 16 | b) || !self.budget.enter(0) {
            return false;
        }
        let confused = self.misreads(a, b) || self.misreads(b, a);
        self.budget.leave();
        confused
    }

    /// Whether the object `a` needs a key that `b` lacks, or one whose value `b` would refuse.
    fn excludes(&mut self, a: Id, b: Id) -> bool {
        (0..self.forms[a].fields.len()).any(|index| {
            let field = self.forms[a].fields[index];
            field.presence == Presence::Required
                && self.counterpart(b, field).is_none_or(|other| {
                    let other = self.forms[b].fields[other];
                    // A `null` or a list may stand for something else, so only tags count.
                    !self.forms[field.form].literals.is_empty()
                        && !self.forms[field.form].is_null()
                        && self.distinct(field.form, other.form, false)
                })
        })
    }

    /// Whether `b` could take what is written for `a` as another value.
    fn misreads(&mut self, a: Id, b: Id) -> bool {
        let (first, second) = (&self.forms[a], &self.forms[b]);
        if first.is_union() {
            return self.any_branch(a, &mut |check, branch| check.confused(branch, b));
        }
        let rest = second.rest;
        match (first.kind, second.kind) {
            (_, Kind::Union | Kind::Placed) | (Kind::Any, Kind::Any) => false,
            (Kind::Any, _) | (Kind::Map, Kind::List | Kind::Tuple) => true,
            (Kind::Tuple, Kind::Object) => second.fields.iter().any(|field| field.key == "0"),
            (Kind::List, Kind::List) | (Kind::Map, Kind::Map) => {
                first.rest.zip(rest).is_some_and(|(a, b)| self.confused(a, b))
            }
            (Kind::Tuple, Kind::List) => self.any_branch(a, &mut |check, item| {
                rest.is_some_and(|rest| check.confused(item, rest))
            }),
            (Kind::Tuple, Kind::Tuple) if first.fields.len() == second.fields.len() => {
                (0..first.fields.len()).any(|index| {
                    self.confused(
                        self.forms[a].fields[index].form,
                        self.forms[b].fields[index].form,
                    )
                })
            }
            (Kind::Object, Kind::Object | Kind::Map) => {
                (0..first.fields.len()).any(|index| self.misreads_field(a, index, b))
            }
            _ => false,
        }
    }

    fn misreads_field(&mut self, a: Id, index: usize, b: Id) -> bool {
        let field = self.forms[a].fields[index];
        let rival = match self.forms[b].kind {
            Kind::Map => self.forms[b].rest,
            _ => self.counterpart(b, field).map(|other| self.forms[b].fields[other].form),
        };
        let Some(rival) = rival else { return false };
        self.avoid_null(a, index, rival);
        let marked = self.forms[a].fields[index].presence == Presence::OmitMarked;
        // A map would take the mark for one of its values.
        self.fills_absent
            && marked
            && self.forms[b].kind == Kind::Map
            && self.forms[rival].kind != Kind::Scalar
            || self.confused(field.form, rival)
    }
}
