//! The rules that reach into objects and lists.

use std::rc::Rc;

use jsonschema::json::{Array, Node};
use serde_json::{Value, json};

use super::flat_schema::parts;
use super::flaw::{FlawList, Instance, ValueFlawKind};
use super::search::FlawSearch;
use crate::issue::MAX_ISSUES_SOUGHT;
use crate::validate::tape::TapeNode;
use crate::validate::tidy::Keywords;

impl<'a> FlawSearch<'a> {
    pub(super) fn check_members(
        &mut self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let Some(members) = instance.value.as_object() else { return };
        self.check_required(keywords, instance, report);
        let others = keywords.get("additionalProperties");
        let names = keywords.get("propertyNames");
        for (key, value) in members {
            if report.is_full() {
                return;
            }
            let member = instance.part(value);
            let declared = self.schemas_for(keywords, key);
            for schema in &declared {
                self.check(schema, member, report);
            }
            if declared.is_empty()
                && let Some(others) = others
            {
                self.check_other_member(others, keywords, member, report);
            }
            if let Some(names) = names {
                self.check_key(names, member, report);
            }
        }
        for (key, schema) in named(keywords, "dependentSchemas") {
            if members.value_of(key).is_some() {
                self.check(schema, instance, report);
            }
        }
    }

    fn check_required(
        &self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let has =
            |key| instance.value.as_object().and_then(|members| members.value_of(key)).is_some();
        let always = keywords.get("required").map(|keys| (None, keys));
        let dependent = named(keywords, "dependentRequired").filter(|(key, _)| has(key));
        for (needed_by, keys) in
            always.into_iter().chain(dependent.map(|(key, keys)| (Some(key.as_str()), keys)))
        {
            for key in parts(keys).iter().filter_map(Value::as_str).filter(|key| !has(key)) {
                let schema = keywords.get("properties").and_then(|properties| properties.get(key));
                let schema = schema
                    .map(|schema| schema.get("$ref").map_or(schema, |to| self.flat.target(to)));
                report.add(instance, ValueFlawKind::MissingKey { key, schema, needed_by });
            }
        }
    }

    fn check_other_member(
        &mut self,
        schema: &'a Value,
        parent: &'a Keywords,
        member: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        if *schema == false {
            report.add(member, ValueFlawKind::UnknownKey(parent));
        } else {
            self.check(schema, member, report);
        }
    }

    fn check_key(&mut self, schema: &'a Value, member: Instance<'a>, report: &mut FlawList<'a>) {
        let TapeNode::Cell(tape, index) = member.value else { return };
        let key = Instance { value: TapeNode::Cell(tape, index - 1), ..member };
        if let Some(flaw) = self.flaws(schema, key, MAX_ISSUES_SOUGHT).into_iter().next() {
            report.add(member, ValueFlawKind::BadKey(Rc::new(flaw)));
        }
    }

    /// The schemas that `properties` and `patternProperties` give for `key`.
    fn schemas_for(&self, keywords: &'a Keywords, key: &str) -> Vec<&'a Value> {
        let by_name = keywords.get("properties").and_then(|properties| properties.get(key));
        let by_pattern = named(keywords, "patternProperties").filter(|(pattern, _)| {
            self.flat.meets(pattern, || json!({ "pattern": pattern }), TapeNode::Name(key))
        });
        by_name.into_iter().chain(by_pattern.map(|(_, schema)| schema)).collect()
    }

    pub(super) fn check_items(
        &mut self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let Some(items) = instance.value.as_array() else { return };
        let first = keywords.get("prefixItems").map_or(&[][..], parts);
        let rest = keywords.get("items");
        for (index, item) in items.enumerate() {
            let Some(schema) = first.get(index).or(rest).filter(|_| !report.is_full()) else {
                break;
            };
            self.check(schema, instance.part(item), report);
        }
        if report.is_full() {
            return;
        }
        let Some(schema) = keywords.get("contains") else { return };
        let found =
            items.elements().filter(|item| self.fits(schema, instance.part(*item))).count() as u64;
        let bound = |name| keywords.get(name).and_then(Value::as_u64);
        let limit = found
            .min(bound("maxContains").unwrap_or(u64::MAX))
            .max(bound("minContains").unwrap_or(1));
        let is_impossible = bound("maxContains").is_some_and(|most| most < limit);
        if (found != limit || is_impossible) && self.steps_left > 0 {
            report.add(instance, ValueFlawKind::Contains { schema, found, limit });
        }
    }

    pub(super) fn check_unevaluated(
        &mut self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let (members, items) = (instance.value.as_object(), instance.value.as_array());
        let keyword = if members.is_some() { "unevaluatedProperties" } else { "unevaluatedItems" };
        let Some(schema) = keywords.get(keyword).filter(|_| !report.is_full()) else { return };
        let mut applied = vec![keywords];
        self.gather_applied(keywords, instance, report.flaws.is_empty(), &mut applied);
        let catch_all = if members.is_some() { "additionalProperties" } else { "items" };
        if applied.iter().any(|other| other.contains_key(catch_all))
            || applied[1..].iter().any(|other| other.contains_key(keyword))
        {
            return;
        }
        for (key, value) in members.into_iter().flatten() {
            if applied.iter().all(|other| self.schemas_for(other, key).is_empty()) {
                self.check_other_member(schema, keywords, instance.part(value), report);
            }
        }
        let prefixes = applied.iter().filter_map(|other| other.get("prefixItems"));
        let evaluated = prefixes.map(|first| parts(first).len()).max().unwrap_or(0);
        for item in items.into_iter().flatten().skip(evaluated).map(|item| instance.part(item)) {
            let mut wanted = applied.iter().filter_map(|other| other.get("contains"));
            if !wanted.any(|contains| self.fits(contains, item)) {
                self.check(schema, item, report);
            }
        }
    }

    /// Adds the schemas that apply to the same value as `keywords`. Once something is wrong, failed
    /// branches count too, or each key of the nearest one would be called unknown.
    fn gather_applied(
        &mut self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        only_fitting: bool,
        applied: &mut Vec<&'a Keywords>,
    ) {
        let mut inner: Vec<&Value> = Vec::new();
        for (keyword, rule) in keywords {
            match keyword.as_str() {
                "$ref" => inner.push(self.flat.target(rule)),
                "allOf" => inner.extend(parts(rule)),
                "anyOf" | "oneOf" => {
                    inner.extend(
                        parts(rule)
                            .iter()
                            .filter(|branch| !only_fitting || self.fits(branch, instance)),
                    );
                }
                "if" if self.fits(rule, instance) => {
                    inner.extend([rule].into_iter().chain(keywords.get("then")))
                }
                "if" => inner.extend(keywords.get("else")),
                _ => {}
            }
        }
        let has =
            |key| instance.value.as_object().and_then(|members| members.value_of(key)).is_some();
        inner.extend(
            named(keywords, "dependentSchemas")
                .filter(|(key, _)| has(key))
                .map(|(_, schema)| schema),
        );
        for other in inner.into_iter().filter_map(Value::as_object) {
            if !applied.iter().any(|seen| std::ptr::eq(*seen, other)) {
                applied.push(other);
                self.gather_applied(other, instance, only_fitting, applied);
            }
        }
    }
}

fn named<'a>(
    keywords: &'a Keywords,
    keyword: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    keywords.get(keyword).and_then(Value::as_object).into_iter().flatten()
}
