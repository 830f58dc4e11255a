//! Reduces a schema to forms. All the rules that bear on one value are gathered first, through
//! `$ref` and `allOf`; a union then takes the rest of them into each of its branches.

use super::Dialect;
use super::budget::Budget;
use super::form::{Field, Form, Graph, Id, Kind, NEVER};
use super::keyword::{self, ALL_TYPES, ARRAY, BOOLEAN, INTEGER, NULL, NUMBER, NUMERIC, OBJECT};
use super::keyword::{Entry, Keyword, STRING};
use super::pointer::{Marks, address};
use super::support::supports;
use super::text::Text;
use crate::json::Json;

/// Keeps the count of forms under 2^16.
const FORM_COST: usize = 1400;
/// A rule that is longer than this is not worth its tokens in a description.
const MAX_NOTE_BYTES: usize = 400;

/// One keyword that bears on a value.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub entry: &'static Entry,
    pub value: &'a Json,
    /// The schema that holds it.
    pub owner: &'a Json,
}

/// Everything that bears on one value.
#[derive(Default)]
pub struct Rules<'a> {
    pub list: Vec<Rule<'a>>,
    /// The types that are ruled out.
    pub excluded: u8,
    /// The last reference that was followed to gather them.
    pub reference: Option<&'a Json>,
}

pub struct Builder<'a, 'b> {
    root: &'a Json,
    ignores_ref_siblings: bool,
    pub dialect: Dialect,
    pub budget: &'b mut Budget<'a>,
    pub graph: Graph<'a>,
    /// The forms that references led to, each under the addresses of its rules.
    known: Vec<(Vec<usize>, Id)>,
}

pub fn build<'a>(root: &'a Json, dialect: Dialect, budget: &mut Budget<'a>) -> Graph<'a> {
    if keyword::has_foreign_reference(root) {
        budget.refuse("it has a reference that is not a JSON Pointer from its root", None);
    }
    let ignores_ref_siblings = keyword::ignores_ref_siblings(root);
    let graph = Graph { forms: Vec::new(), unenforced: Marks::default() };
    let mut builder =
        Builder { root, ignores_ref_siblings, dialect, budget, graph, known: Vec::new() };
    builder.add(Form { kind: Kind::Union, ..Form::default() });
    let mut rules = Rules { reference: Some(root), ..Rules::default() };
    builder.gather(root, &mut rules);
    let id = builder.form(rules);
    if builder.graph.forms[id].is_never() {
        builder.budget.refuse("it allows no value", None);
    }
    builder.graph
}

impl<'a> Builder<'a, '_> {
    /// Adds the rules of `schema`, and of the schemas that it refers to or joins.
    pub fn gather(&mut self, schema: &'a Json, rules: &mut Rules<'a>) {
        if !self.budget.enter(50 * schema.members().len() + 10 * rules.list.len()) {
            return;
        }
        if matches!(schema, Json::Bool(false)) {
            rules.excluded = ALL_TYPES;
        }
        let reference = schema.get("$ref");
        let only_annotations = self.ignores_ref_siblings && reference.is_some();
        for (name, value) in schema.members() {
            let Some(entry) = keyword::entry(name) else { continue };
            match (entry.keyword, value) {
                (Keyword::Ref | Keyword::AllOf | Keyword::Definitions, _) => {}
                _ if only_annotations && entry.types != 0 => {}
                (Keyword::Type, _) => rules.excluded |= ALL_TYPES & !keyword::types_named(value),
                (Keyword::Not, Json::Object(members)) if members.is_empty() => {
                    rules.excluded = ALL_TYPES;
                }
                // `uniqueItems: false` and its like ask for nothing.
                (Keyword::Other, Json::Bool(false)) if entry.holds == keyword::Holds::Data => {}
                _ if rules.list.iter().any(|rule| std::ptr::eq(rule.value, value)) => {}
                _ => rules.list.push(Rule { entry, value, owner: schema }),
            }
        }
        if let Some(pointer) = reference.and_then(Json::as_str) {
            rules.reference = reference;
            self.budget.spend(self.budget.reference_cost);
            match self.root.resolve(pointer) {
                Some(target) => self.gather(target, rules),
                None => self.budget.refuse("a reference leads nowhere", reference),
            }
        }
        if let Some(parts) = schema.get("allOf").filter(|_| !only_annotations) {
            for part in parts.items() {
                self.gather(part, rules);
            }
        }
        self.budget.leave();
    }

    /// The form of one schema.
    pub fn form_of(&mut self, schema: &'a Json) -> Id {
        let mut rules = Rules::default();
        self.gather(schema, &mut rules);
        self.form(rules)
    }

    /// The form of the values that meet all of `rules`.
    pub fn form(&mut self, rules: Rules<'a>) -> Id {
        if rules.excluded == ALL_TYPES || !self.budget.spend(FORM_COST) {
            return NEVER;
        }
        let id = self.graph.forms.len();
        if let Some(reference) = rules.reference {
            let mut key = vec![usize::from(rules.excluded)];
            for rule in &rules.list {
                key.push(address(rule.value));
            }
            self.budget.spend(self.known.len());
            if let Some(&(_, id)) = self.known.iter().find(|(other, _)| *other == key) {
                let form = &mut self.graph.forms[id];
                if !std::mem::replace(&mut form.shared, true) {
                    form.reused_by = address(reference);
                }
                return id;
            }
            self.known.push((key, id));
        }
        if !self.budget.enter(0) {
            return NEVER;
        }
        // The place is taken first, for the references that lead back here.
        self.add(Form::default());
        let is_union = |rule: &&Rule| matches!(rule.entry.keyword, Keyword::AnyOf | Keyword::OneOf);
        let mut form = match rules.list.iter().find(is_union) {
            Some(union) => self.union(union, &rules),
            None => self.by_type(&rules),
        };
        self.annotate(&mut form, &rules.list);
        form.reference = rules.reference.and_then(Json::as_str).unwrap_or("root");
        Form { shared: form.shared, reused_by: form.reused_by, .. } = self.graph.forms[id];
        self.graph.forms[id] = form;
        self.budget.leave();
        id
    }

    #[inline(never)]
    pub fn add(&mut self, form: Form<'a>) -> Id {
        self.graph.forms.push(form);
        self.graph.forms.len() - 1
    }

    /// Adds a branch to a union, unless it allows nothing.
    #[inline(never)]
    pub fn branch(&self, union: &mut Form<'a>, id: Id) {
        if !self.graph.forms[id].is_never() {
            union.fields.push(Field::unnamed(id));
        }
    }

    fn union(&mut self, union: &Rule<'a>, rules: &Rules<'a>) -> Form<'a> {
        let exclusive = union.entry.keyword == Keyword::OneOf;
        let mut form =
            Form { kind: Kind::Union, source: Some(union.value), exclusive, ..Form::default() };
        for branch in union.value.items() {
            let mut joined = Rules { excluded: rules.excluded, ..Rules::default() };
            if !self.budget.spend(rules.list.len()) {
                break;
            }
            for rule in &rules.list {
                if rule.entry.types != 0 && !std::ptr::eq(rule.value, union.value) {
                    joined.list.push(*rule);
                }
            }
            self.gather(branch, &mut joined);
            if joined.excluded == 0 && joined.list.iter().all(|rule| rule.entry.types == 0) {
                // This branch allows all that the others do.
                if exclusive {
                    self.graph.unenforced.insert(address(union.value));
                }
                return Form::default();
            }
            let id = self.form(joined);
            self.branch(&mut form, id);
        }
        form
    }

    /// One form for each type that is allowed.
    fn by_type(&mut self, rules: &Rules<'a>) -> Form<'a> {
        if rules.excluded == 0 && rules.list.iter().all(|rule| rule.entry.types == 0) {
            return Form::default();
        }
        let mut types = ALL_TYPES & !rules.excluded;
        if types & NUMBER != 0 {
            types &= !INTEGER;
        }
        let literals = self.literals(&rules.list);
        let source = rules.list.first().map(|rule| rule.value);
        let mut union = Form { kind: Kind::Union, source, ..Form::default() };
        for bit in (0..7).map(|index| 1 << index).filter(|bit| types & bit != 0) {
            let mut form = Form::default();
            if let Some(rule) = literals {
                form.literals.extend(literals_of(rule).iter().filter(|it| type_of(it) & bit != 0));
                if form.literals.is_empty() {
                    continue;
                } else if bit <= ARRAY {
                    self.budget.refuse("a fixed value is an object or a list", Some(rule.value));
                } else if bit == BOOLEAN && self.dialect == Dialect::Gemini {
                    self.loosen(&mut form, rule);
                }
            }
            match bit {
                OBJECT => self.object(&mut form, &rules.list),
                ARRAY => self.array(&mut form, &rules.list),
                _ => (form.kind, form.scalar) = (Kind::Scalar, bit),
            }
            self.constrain(&mut form, &rules.list, bit);
            self.budget.spend(FORM_COST);
            let id = self.add(form);
            self.branch(&mut union, id);
        }
        match union.fields[..] {
            [only] => std::mem::take(&mut self.graph.forms[only.form]),
            _ => union,
        }
    }

    /// The shortest `enum` or `const`. Another that it does not imply is left to the validator.
    fn literals<'r>(&mut self, rules: &'r [Rule<'a>]) -> Option<&'r Rule<'a>> {
        let all =
            rules.iter().filter(|it| matches!(it.entry.keyword, Keyword::Enum | Keyword::Const));
        let shortest = all.clone().min_by_key(|rule| literals_of(rule).len())?;
        let chosen = literals_of(shortest);
        self.budget.spend(50 * chosen.len());
        for other in all.filter(|other| !std::ptr::eq(*other, shortest)) {
            let others = literals_of(other);
            if self.budget.spend(chosen.len().saturating_mul(others.len()))
                && !chosen.iter().all(|literal| others.contains(literal))
            {
                self.graph.unenforced.insert(address(other.value));
            }
        }
        Some(shortest)
    }

    /// Keeps or loosens each rule on values of the type `bit` that does not shape the form.
    fn constrain(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>], bit: u8) {
        for (index, rule) in rules.iter().enumerate() {
            let Rule { entry, value, .. } = *rule;
            if entry.types & bit == 0 || bit == NULL && entry.keyword == Keyword::Conditional {
                continue;
            }
            match entry.keyword {
                Keyword::MinItems | Keyword::MaxItems if form.kind == Kind::Tuple => continue,
                Keyword::MinItems | Keyword::MaxItems | Keyword::Pattern | Keyword::Format => {}
                Keyword::Other | Keyword::Not | Keyword::Conditional => {}
                Keyword::PatternProperties | Keyword::UnevaluatedProperties => {}
                Keyword::PropertyNames if form.kind != Kind::Map => {}
                _ => continue,
            }
            self.budget.spend(index);
            match rules[..index].iter().find(|earlier| std::ptr::eq(earlier.entry, entry)) {
                Some(earlier) if matches!(value, Json::Number(_)) && earlier.value == value => {}
                None if supports(self.dialect, entry, value) => {
                    form.kept.quote(entry.name, ":");
                    form.kept.value(value);
                    self.budget.spend(4 * form.kept.0.len());
                }
                _ => self.loosen(form, rule),
            }
        }
    }

    /// Lists a rule as not enforced, and tells the model of it in the description.
    pub fn loosen(&mut self, form: &mut Form<'a>, rule: &Rule<'a>) {
        self.graph.unenforced.insert(address(rule.value));
        // Zod bounds every integer by the safe range, and spells out every format as a pattern.
        let says_nothing = match rule.value {
            Json::Number(digits) => digits.ends_with("9007199254740991"),
            _ => rule.entry.keyword == Keyword::Pattern && rule.owner.get("format").is_some(),
        };
        if !says_nothing {
            self.note(&mut form.description, rule);
        }
    }

    fn note(&mut self, description: &mut Text, rule: &Rule) {
        if !self.budget.spend(100) {
            return;
        }
        let value = rule.value.to_text();
        self.budget.spend(4 * value.len());
        if value.len() <= MAX_NOTE_BYTES {
            let gap = if description.0.is_empty() { "(" } else { " (" };
            description.join(&[gap, rule.entry.name, ": ", &value, ")"]);
        }
    }

    /// Puts the nearest description, or else title, before the notes, and the default after them.
    fn annotate(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>]) {
        let prose = find(rules, Keyword::Description).or(find(rules, Keyword::Title));
        if let Some(text) = prose.and_then(|rule| rule.value.as_str()) {
            let notes = std::mem::take(&mut form.description.0);
            form.description.join(&[text, if notes.is_empty() { "" } else { " " }, &notes]);
            self.budget.spend(4 * text.len());
        }
        if let Some(default) = find(rules, Keyword::Default) {
            self.note(&mut form.description, default);
        }
    }
}

#[inline(never)]
pub fn find<'r, 'a>(rules: &'r [Rule<'a>], keyword: Keyword) -> Option<&'r Rule<'a>> {
    rules.iter().find(|rule| rule.entry.keyword == keyword)
}

fn literals_of<'a>(rule: &Rule<'a>) -> &'a [Json] {
    if rule.entry.keyword == Keyword::Enum {
        rule.value.items()
    } else {
        std::slice::from_ref(rule.value)
    }
}

fn type_of(value: &Json) -> u8 {
    match value {
        Json::Null => NULL,
        Json::Bool(_) => BOOLEAN,
        Json::Number(_) => NUMERIC,
        Json::String(_) => STRING,
        Json::List(_) => ARRAY,
        Json::Object(_) => OBJECT,
    }
}
