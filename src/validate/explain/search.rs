//! Walks a value and its schema together, within a budget of steps and of stack.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::flat_schema::{FlatSchema, parts};
use super::flaw::{FlawList, Instance, ValueFlaw, ValueFlawKind};
use crate::validate::tape::TapeNode;
use crate::validate::tidy::Keywords;

/// The search gives up after this many steps, and as many more for each cell of the value.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_CELL: usize = 32;

/// A result that took fewer steps is cheaper to work out again than to keep.
const STEPS_WORTH_KEEPING: usize = 32;

/// Each schema within a schema takes about 1 KB of the engine's stack, which holds under 1 MB.
const MAX_NESTING: usize = 200;

const PLAIN_RULES: [&str; 17] = [
    "type",
    "const",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
];

/// The first `room` flaws of `value`, as far as a bounded search finds.
pub fn find_flaws<'a>(
    flat: &'a FlatSchema,
    value: TapeNode<'a>,
    room: usize,
) -> Vec<ValueFlaw<'a>> {
    let steps_left = BASE_STEPS.saturating_add(value.end().saturating_mul(STEPS_PER_CELL));
    let mut search = FlawSearch {
        flat,
        steps_left,
        known: HashMap::new(),
        open: Vec::new(),
        nesting: 0,
        too_deep: None,
    };
    // A task that meets one too deep for the stack is begun again once that one is done.
    let mut tasks = vec![(&flat.schema, Instance { value, depth: 0 }, room)];
    let mut flaws = Vec::new();
    while let Some(task @ (schema, instance, room)) = tasks.pop() {
        flaws = search.flaws(schema, instance, room);
        if let Some(deeper) = search.too_deep.take() {
            tasks.extend([task, deeper]);
        } else {
            search.known.insert((visit_of(schema, instance), room), flaws.clone());
        }
    }
    flaws
}

/// A schema, by address, and the cell that it is judging.
type Visit = (*const Value, usize);

fn visit_of(schema: &Value, instance: Instance) -> Visit {
    (std::ptr::from_ref(schema), instance.value.index())
}

/// `containers` and `unions` add the rules that hold further schemas.
pub(super) struct FlawSearch<'a> {
    pub flat: &'a FlatSchema,
    pub steps_left: usize,
    /// What a reference found, by how many flaws were wanted.
    known: HashMap<(Visit, usize), Vec<ValueFlaw<'a>>>,
    /// The references being followed.
    open: Vec<Visit>,
    nesting: usize,
    /// The check that the search stopped at, and the flaws wanted of it. Those so far are void.
    too_deep: Option<(&'a Value, Instance<'a>, usize)>,
}

impl<'a> FlawSearch<'a> {
    pub fn fits(&mut self, schema: &'a Value, instance: Instance<'a>) -> bool {
        self.flaws(schema, instance, 1).is_empty()
    }

    pub fn flaws(
        &mut self,
        schema: &'a Value,
        instance: Instance<'a>,
        room: usize,
    ) -> Vec<ValueFlaw<'a>> {
        let mut report = FlawList { flaws: Vec::new(), room };
        self.check(schema, instance, &mut report);
        report.flaws
    }

    pub fn check(&mut self, schema: &'a Value, instance: Instance<'a>, report: &mut FlawList<'a>) {
        if report.is_full() || self.steps_left == 0 || self.too_deep.is_some() {
            return;
        }
        self.steps_left -= 1;
        if self.nesting < MAX_NESTING {
            self.nesting += 1;
            self.check_keywords(schema, instance, report);
            self.nesting -= 1;
        } else if let Some(flaws) = self.known.get(&(visit_of(schema, instance), report.room)) {
            report.extend(flaws.iter().cloned());
        } else {
            self.too_deep = Some((schema, instance, report.room));
        }
    }

    fn check_keywords(
        &mut self,
        schema: &'a Value,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) {
        let Value::Object(keywords) = schema else {
            if *schema == false {
                report.add(instance, ValueFlawKind::Forbidden);
            }
            return;
        };
        if !self.check_plain_rules(keywords, instance, report) {
            return;
        }
        self.check_members(keywords, instance, report);
        self.check_items(keywords, instance, report);
        for (keyword, rule) in keywords {
            if report.is_full() {
                return;
            }
            match keyword.as_str() {
                "$ref" => self.follow(self.flat.target(rule), instance, report),
                "allOf" => parts(rule).iter().for_each(|part| self.check(part, instance, report)),
                "anyOf" | "oneOf" => {
                    self.check_union(parts(rule), keyword == "oneOf", instance, report)
                }
                "if" => {
                    let outcome = if self.fits(rule, instance) { "then" } else { "else" };
                    self.check(&schema[outcome], instance, report);
                }
                // Out of steps, everything seems to fit.
                "not" if self.fits(rule, instance) && self.steps_left > 0 => {
                    report.add(instance, ValueFlawKind::Rule(keyword, rule));
                }
                _ => {}
            }
        }
        self.check_unevaluated(keywords, instance, report);
    }

    /// Returns whether the value is of the right sort, without which nothing else is worth saying.
    fn check_plain_rules(
        &self,
        keywords: &'a Keywords,
        instance: Instance<'a>,
        report: &mut FlawList<'a>,
    ) -> bool {
        let before = report.flaws.len();
        for (keyword, rule) in keywords {
            let is_broken = PLAIN_RULES.contains(&keyword.as_str())
                && !self.flat.meets(keyword, || json!({ keyword: rule }), instance.value);
            if !is_broken {
                continue;
            }
            let listed = ["const", "enum"].iter().find_map(|name| keywords.get_key_value(*name));
            if keyword == "type" || listed.is_some_and(|(name, _)| name == keyword) {
                // The allowed values say more than their type.
                let (keyword, rule) = listed.unwrap_or((keyword, rule));
                report.flaws.truncate(before);
                report.add(instance, ValueFlawKind::Rule(keyword, rule));
                return false;
            }
            report.add(instance, ValueFlawKind::Rule(keyword, rule));
        }
        true
    }

    fn follow(&mut self, target: &'a Value, instance: Instance<'a>, report: &mut FlawList<'a>) {
        let visit = visit_of(target, instance);
        if self.open.iter().rev().take_while(|open| open.1 == visit.1).any(|open| *open == visit) {
            return;
        }
        let key = (visit, report.room);
        if let Some(flaws) = self.known.get(&key) {
            return report.extend(flaws.iter().cloned());
        }
        let steps_before = self.steps_left;
        self.open.push(visit);
        let flaws = self.flaws(target, instance, report.room);
        self.open.pop();
        if steps_before - self.steps_left >= STEPS_WORTH_KEEPING && self.too_deep.is_none() {
            self.known.insert(key, flaws.clone());
        }
        report.extend(flaws);
    }
}
