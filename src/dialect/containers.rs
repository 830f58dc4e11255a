//! The forms of objects and arrays.

use super::Dialect;
use super::build::{Builder, Rule, Rules, find};
use super::form::{Field, Form, Id, Kind, NEVER, Presence};
use super::keyword::{self, ALL_TYPES, Holds, Keyword, STRING};
use super::pointer::address;
use super::support::count;
use crate::json::Json;

const OPEN_OBJECT: &str = "an object has declared keys and also allows others";
const CONDITIONAL_KEY: &str = "an object has keys that only a condition declares";
const PATTERNED_MAP: &str = "what a map holds depends on which pattern a key matches";
const RESERVED_KEY: &str = "the keys $omit and $json are reserved";

impl<'a> Builder<'a, '_> {
    pub fn object(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>]) {
        let strict = self.dialect.is_strict();
        let others = self.other_keys(rules);
        form.kind = Kind::Object;
        form.rest = others.map(|(id, _)| id);
        let open = others.filter(|&(id, _)| !self.graph.forms[id].is_never());
        self.declare(form, rules, Keyword::Properties);
        let only_required = form.fields.is_empty();
        self.declare(form, rules, Keyword::Required);
        let free_form = others.is_none() && find(rules, Keyword::Properties).is_none();
        if strict && form.fields.is_empty() && (open.is_some() || free_form) {
            return self.map(form, rules);
        }
        if strict {
            // A record that requires every key that it allows has no others.
            let names = find(rules, Keyword::PropertyNames).and_then(|it| it.value.get("enum"));
            let complete =
                only_required && names.is_some_and(|it| it.items().len() == form.fields.len());
            if complete {
                form.rest = None;
            } else if let Some((_, keyword)) = open {
                self.budget.refuse(OPEN_OBJECT, Some(keyword));
            }
            for rule in rules.iter().filter(|rule| rule.entry.keyword == Keyword::Conditional) {
                if others.is_none() && self.names_other_key(rule.entry, rule.value, &form.fields) {
                    self.budget.refuse(CONDITIONAL_KEY, Some(rule.value));
                }
            }
        }
        for mut field in std::mem::take(&mut form.fields) {
            field.form = self.property(field.key, rules);
            if !self.graph.forms[field.form].is_never() {
                form.fields.push(field);
            } else if field.presence == Presence::Required {
                *form = Form { kind: Kind::Union, ..Form::default() };
                return;
            }
        }
    }

    /// Adds a field for each key that `properties`, or `required`, names.
    fn declare(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>], keyword: Keyword) {
        let required = keyword == Keyword::Required;
        let presence = if required { Presence::Required } else { Presence::Optional };
        for rule in rules.iter().filter(|rule| rule.entry.keyword == keyword) {
            let declared = rule.value.members().iter().map(|(key, _)| key.as_str());
            for key in declared.chain(rule.value.items().iter().filter_map(Json::as_str)) {
                if self.dialect.is_strict() && matches!(key, "$omit" | "$json") {
                    self.budget.refuse(RESERVED_KEY, Some(rule.value));
                }
                if !self.budget.spend(1 + form.fields.len() / 2) {
                    return;
                }
                let field = Field { key, form: NEVER, presence, required_by: address(rule.value) };
                match form.fields.iter_mut().find(|field| field.key == key) {
                    Some(declared) => *declared = field,
                    None => form.fields.push(field),
                }
            }
        }
    }

    fn property(&mut self, key: &str, rules: &[Rule<'a>]) -> Id {
        let mut joined = Rules::default();
        for rule in rules {
            let declared = rule.owner.get("properties");
            let cost = rule.owner.members().len() + declared.map_or(0, |it| it.members().len() / 8);
            if !self.budget.spend(cost) {
                break;
            }
            let schema = match rule.entry.keyword {
                Keyword::Properties => rule.value.get(key),
                // A key that a pattern matches is not additional, and patterns are not run here.
                Keyword::AdditionalProperties if rule.owner.get("patternProperties").is_none() => {
                    Some(rule.value).filter(|_| declared.and_then(|it| it.get(key)).is_none())
                }
                _ => None,
            };
            if let Some(schema) = schema {
                self.gather(schema, &mut joined);
            }
        }
        self.form(joined)
    }

    /// What undeclared keys may hold, and the keyword that says so, if one does.
    fn other_keys(&mut self, rules: &[Rule<'a>]) -> Option<(Id, &'a Json)> {
        let patterns = find(rules, Keyword::PatternProperties);
        let mut any_of = Form { kind: Kind::Placed, ..Form::default() };
        let mut all_of = Rules::default();
        let mut source = None;
        for rule in rules {
            match rule.entry.keyword {
                Keyword::AdditionalProperties | Keyword::PatternProperties => {
                    keyword::any_schema(rule.entry, rule.value, &mut |schema| {
                        if patterns.is_some() {
                            let id = self.form_of(schema);
                            self.branch(&mut any_of, id);
                        } else {
                            self.gather(schema, &mut all_of);
                        }
                        false
                    });
                }
                Keyword::UnevaluatedProperties if !matches!(rule.value, Json::Bool(false)) => {}
                _ => continue,
            }
            source = Some(rule.value);
        }
        let unmatched_are_free =
            !self.dialect.is_strict() && find(rules, Keyword::AdditionalProperties).is_none();
        let source = source.filter(|_| !unmatched_are_free)?;
        Some((if patterns.is_some() { self.add(any_of) } else { self.form(all_of) }, source))
    }

    fn map(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>]) {
        let mut key = Rules { excluded: ALL_TYPES & !STRING, ..Rules::default() };
        for rule in rules.iter().filter(|rule| rule.entry.keyword == Keyword::PropertyNames) {
            self.gather(rule.value, &mut key);
        }
        for rule in rules.iter().filter(|rule| rule.entry.keyword == Keyword::PatternProperties) {
            // The reader runs no patterns, so it knows a value's form only if there is just one.
            let closed = matches!(rule.owner.get("additionalProperties"), Some(Json::Bool(false)));
            if !closed || rule.value.members().len() > 1 {
                self.budget.refuse(PATTERNED_MAP, Some(rule.value));
            }
        }
        form.kind = Kind::Map;
        form.fields.push(Field::unnamed(self.form(key)));
        if form.rest.is_none() {
            form.rest = Some(self.form(Rules::default()));
        }
    }

    /// Whether a conditional keyword may name a key of this object that is not among `fields`.
    fn names_other_key(&mut self, entry: &keyword::Entry, value: &Json, fields: &[Field]) -> bool {
        let is_other = |key: &str| fields.iter().all(|field| field.key != key);
        let names = value.members().len() + value.items().len();
        if !self.budget.spend((1 + names).saturating_mul(50 + fields.len())) {
            return false;
        }
        let lists_other = |list: &Json| list.items().iter().filter_map(Json::as_str).any(is_other);
        match entry.keyword {
            Keyword::Ref => true,
            Keyword::Required => lists_other(value),
            Keyword::Properties => value.members().iter().any(|(key, _)| is_other(key)),
            Keyword::Conditional | Keyword::AllOf | Keyword::AnyOf | Keyword::OneOf => {
                keyword::any_schema(entry, value, &mut |schema| {
                    self.budget.spend(schema.items().len().saturating_mul(fields.len()))
                        && entry.holds == Holds::Named
                        && lists_other(schema)
                        || schema.members().iter().any(|(name, value)| {
                            keyword::entry(name)
                                .is_some_and(|inner| self.names_other_key(inner, value, fields))
                        })
                })
            }
            _ => false,
        }
    }

    pub fn array(&mut self, form: &mut Form<'a>, rules: &[Rule<'a>]) {
        let (mut least, mut most, mut length) = (0, usize::MAX, 0);
        let mut prefix = None;
        for rule in rules {
            match rule.entry.keyword {
                Keyword::MinItems => least = least.max(count(rule.value).unwrap_or(0)),
                Keyword::MaxItems => most = most.min(count(rule.value).unwrap_or(most)),
                Keyword::Items | Keyword::PrefixItems if rule.value.items().len() > length => {
                    length = rule.value.items().len();
                    prefix = Some(rule.value);
                }
                _ => {}
            }
        }
        for index in 0..length {
            form.fields.push(Field::unnamed(self.item(index, rules)));
        }
        let rest = if length > 0 && most <= length { NEVER } else { self.item(length, rules) };
        form.kind = Kind::List;
        form.rest = Some(rest);
        let closed = self.graph.forms[rest].is_never();
        if closed && most == usize::MAX && self.dialect == Dialect::Gemini {
            form.kept.push(r#""maxItems":"#);
            form.kept.number(length);
            form.kept.push(",");
        }
        let Some(prefix) = prefix.filter(|_| self.dialect.is_strict()) else { return };
        if closed && least == length {
            form.kind = Kind::Tuple;
            form.rest = None;
            return;
        }
        // Its length varies, so it stays a list, whose items may be what any position holds.
        self.graph.unenforced.insert(address(prefix));
        let mut item = Form { kind: Kind::Placed, ..Form::default() };
        item.fields = std::mem::take(&mut form.fields);
        self.branch(&mut item, rest);
        form.rest = Some(self.add(item));
    }

    fn item(&mut self, index: usize, rules: &[Rule<'a>]) -> Id {
        let mut joined = Rules::default();
        for rule in rules {
            if !self.budget.spend(2 * rule.owner.members().len()) {
                break;
            }
            let prefix = |name| rule.owner.get(name).map_or(0, |it: &Json| it.items().len());
            let schema = match (rule.entry.keyword, rule.value) {
                (Keyword::Items | Keyword::PrefixItems, Json::List(schemas)) => schemas.get(index),
                (Keyword::Items, schema) if index >= prefix("prefixItems") => Some(schema),
                (Keyword::AdditionalItems, schema) if (1..=index).contains(&prefix("items")) => {
                    Some(schema)
                }
                _ => None,
            };
            if let Some(schema) = schema {
                self.gather(schema, &mut joined);
            }
        }
        self.form(joined)
    }
}
