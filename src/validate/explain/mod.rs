//! Finds what is wrong with a value that the validator has refused.
//!
//! The validator's own error list has no cap, and descends into every branch of every union, which
//! takes exponential time where unions nest. This walk stops at `MAX_FINDINGS`, and remembers what
//! it has worked out. Each rule that holds no schema is still judged by the validator.

mod containers;
mod finding;
mod unions;

use std::cell::RefCell;
use std::collections::HashMap;

pub(super) use finding::{Finding, Problem};
use jsonschema::{Draft, Validator};
use serde_json::{Value, json};

use super::tape::{TapeJson, TapeNode};
use super::tidy::Keywords;

/// More than a model can act on at once.
const MAX_FINDINGS: usize = 50;

/// The walk gives up after this many steps, and as many more for each cell of the value.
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

/// Explains refusals by one flattened schema.
pub(super) struct Explainer {
    schema: Value,
    check_formats: bool,
    /// A validator for each single rule met so far, by the rule's address in `schema`.
    rules: RefCell<HashMap<usize, Option<Validator<TapeJson>>>>,
}

impl Explainer {
    pub(super) fn new(schema: Value, check_formats: bool) -> Self {
        Self { schema, check_formats, rules: RefCell::default() }
    }

    pub(super) fn explain<'a>(&'a self, value: TapeNode<'a>) -> Vec<Finding<'a>> {
        let steps_left = BASE_STEPS.saturating_add(value.end().saturating_mul(STEPS_PER_CELL));
        let mut walk = Walk {
            explainer: self,
            steps_left,
            known: HashMap::new(),
            open: Vec::new(),
            nesting: 0,
            too_deep: None,
        };
        // A task that meets one too deep for the stack is begun again once that one is done.
        let mut tasks = vec![(&self.schema, Subject { value, depth: 0 }, MAX_FINDINGS)];
        let mut findings = Vec::new();
        while let Some(task @ (schema, subject, room)) = tasks.pop() {
            findings = walk.findings(schema, subject, room);
            if let Some(deeper) = walk.too_deep.take() {
                tasks.extend([task, deeper]);
            } else {
                walk.known.insert((visit_of(schema, subject), room), findings.clone());
            }
        }
        findings
    }

    /// Whether `value` meets one rule. `name` is the rule's own text in the schema.
    fn meets(&self, name: &String, rule: impl FnOnce() -> Value, value: TapeNode) -> bool {
        let mut rules = self.rules.borrow_mut();
        let validator = rules.entry(std::ptr::from_ref(name).addr()).or_insert_with(|| {
            super::options(Draft::Draft202012, self.check_formats).build(&rule()).ok()
        });
        validator.as_ref().is_none_or(|validator| validator.is_valid(value))
    }

    fn target(&self, reference: &Value) -> &Value {
        match reference.as_str().and_then(|uri| uri.strip_prefix("#/$defs/")) {
            Some(name) => &self.schema["$defs"][name],
            None => &self.schema,
        }
    }
}

/// The part of the value that is being judged.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) value: TapeNode<'a>,
    depth: usize,
}

impl<'a> Subject<'a> {
    fn part(self, value: TapeNode<'a>) -> Self {
        Self { value, depth: self.depth + 1 }
    }
}

/// The findings so far, and how many are wanted.
struct Report<'a> {
    findings: Vec<Finding<'a>>,
    room: usize,
}

impl<'a> Report<'a> {
    fn is_full(&self) -> bool {
        self.findings.len() >= self.room
    }

    fn add(&mut self, subject: Subject<'a>, problem: Problem<'a>) {
        self.extend([Finding { subject, problem, branch: None }]);
    }

    fn extend(&mut self, findings: impl IntoIterator<Item = Finding<'a>>) {
        let left = self.room - self.findings.len();
        self.findings.extend(findings.into_iter().take(left));
    }
}

/// A schema, by address, and the cell that it is judging.
type Visit = (*const Value, usize);

fn visit_of(schema: &Value, subject: Subject) -> Visit {
    (std::ptr::from_ref(schema), subject.value.index())
}

struct Walk<'a> {
    explainer: &'a Explainer,
    steps_left: usize,
    /// What a reference found, by how many findings were wanted.
    known: HashMap<(Visit, usize), Vec<Finding<'a>>>,
    /// The references being followed.
    open: Vec<Visit>,
    nesting: usize,
    /// The check that the walk stopped at, and the findings wanted of it. Those so far are void.
    too_deep: Option<(&'a Value, Subject<'a>, usize)>,
}

impl<'a> Walk<'a> {
    fn fits(&mut self, schema: &'a Value, subject: Subject<'a>) -> bool {
        self.findings(schema, subject, 1).is_empty()
    }

    fn findings(
        &mut self,
        schema: &'a Value,
        subject: Subject<'a>,
        room: usize,
    ) -> Vec<Finding<'a>> {
        let mut report = Report { findings: Vec::new(), room };
        self.check(schema, subject, &mut report);
        report.findings
    }

    fn check(&mut self, schema: &'a Value, subject: Subject<'a>, report: &mut Report<'a>) {
        if report.is_full() || self.steps_left == 0 || self.too_deep.is_some() {
            return;
        }
        self.steps_left -= 1;
        if self.nesting < MAX_NESTING {
            self.nesting += 1;
            self.check_keywords(schema, subject, report);
            self.nesting -= 1;
        } else if let Some(findings) = self.known.get(&(visit_of(schema, subject), report.room)) {
            report.extend(findings.iter().cloned());
        } else {
            self.too_deep = Some((schema, subject, report.room));
        }
    }

    fn check_keywords(&mut self, schema: &'a Value, subject: Subject<'a>, report: &mut Report<'a>) {
        let Value::Object(keywords) = schema else {
            if *schema == false {
                report.add(subject, Problem::Forbidden);
            }
            return;
        };
        if !self.check_plain_rules(keywords, subject, report) {
            return;
        }
        self.check_members(keywords, subject, report);
        self.check_items(keywords, subject, report);
        for (keyword, rule) in keywords {
            if report.is_full() {
                return;
            }
            match keyword.as_str() {
                "$ref" => self.follow(self.explainer.target(rule), subject, report),
                "allOf" => parts(rule).iter().for_each(|part| self.check(part, subject, report)),
                "anyOf" | "oneOf" => {
                    self.check_union(parts(rule), keyword == "oneOf", subject, report)
                }
                "if" => {
                    let outcome = if self.fits(rule, subject) { "then" } else { "else" };
                    self.check(&schema[outcome], subject, report);
                }
                // Out of steps, everything seems to fit.
                "not" if self.fits(rule, subject) && self.steps_left > 0 => {
                    report.add(subject, Problem::Rule(keyword, rule));
                }
                _ => {}
            }
        }
        self.check_unevaluated(keywords, subject, report);
    }

    /// Returns whether the value is of the right sort, without which nothing else is worth saying.
    fn check_plain_rules(
        &self,
        keywords: &'a Keywords,
        subject: Subject<'a>,
        report: &mut Report<'a>,
    ) -> bool {
        let before = report.findings.len();
        for (keyword, rule) in keywords {
            let is_broken = PLAIN_RULES.contains(&keyword.as_str())
                && !self.explainer.meets(keyword, || json!({ keyword: rule }), subject.value);
            if !is_broken {
                continue;
            }
            let listed = ["const", "enum"].iter().find_map(|name| keywords.get_key_value(*name));
            if keyword == "type" || listed.is_some_and(|(name, _)| name == keyword) {
                // The allowed values say more than their type.
                let (keyword, rule) = listed.unwrap_or((keyword, rule));
                report.findings.truncate(before);
                report.add(subject, Problem::Rule(keyword, rule));
                return false;
            }
            report.add(subject, Problem::Rule(keyword, rule));
        }
        true
    }

    fn follow(&mut self, target: &'a Value, subject: Subject<'a>, report: &mut Report<'a>) {
        let visit = visit_of(target, subject);
        if self.open.iter().rev().take_while(|open| open.1 == visit.1).any(|open| *open == visit) {
            return;
        }
        let key = (visit, report.room);
        if let Some(findings) = self.known.get(&key) {
            return report.extend(findings.iter().cloned());
        }
        let steps_before = self.steps_left;
        self.open.push(visit);
        let findings = self.findings(target, subject, report.room);
        self.open.pop();
        if steps_before - self.steps_left >= STEPS_WORTH_KEEPING && self.too_deep.is_none() {
            self.known.insert(key, findings.clone());
        }
        report.extend(findings);
    }
}

fn parts(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
