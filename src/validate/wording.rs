//! Puts flaws into words that tell a model what to write instead.

use jsonschema::json::{Array, Node, Object};
use serde_json::Value;

use super::explain::{ValueFlaw, ValueFlawKind};
use super::tape::TapeNode;
use super::tidy::Keywords;
use crate::issue::{Issue, PathStep};

/// The longest list of allowed values or keys, and the longest piece of a schema, in characters.
const MAX_LIST: usize = 600;
const MAX_QUOTE: usize = 200;

pub(super) fn issues(flaws: &[ValueFlaw], root: TapeNode) -> Vec<Issue> {
    let mut issues = Vec::new();
    for flaw in flaws {
        let mut path = path_to(flaw.instance.value, root);
        if let ValueFlawKind::MissingKey { key, .. } = flaw.kind {
            path.push(PathStep::Key(key.to_owned()));
        }
        let issue = Issue { path, message: describe(flaw) + &name_branch(flaw) };
        if !issues.contains(&issue) {
            issues.push(issue);
        }
    }
    if issues.is_empty() {
        issues.push(Issue { path: Vec::new(), message: "Does not fit the schema".to_owned() });
    }
    issues
}

fn path_to<'a>(target: TapeNode, mut node: TapeNode<'a>) -> Vec<PathStep> {
    let holds_target = |part: &TapeNode| (part.index()..part.end()).contains(&target.index());
    let mut path = Vec::new();
    while node.index() != target.index() {
        let member =
            node.as_object().and_then(|mut members| members.find(|(_, part)| holds_target(part)));
        let item = node
            .as_array()
            .and_then(|items| items.enumerate().find(|(_, part)| holds_target(part)));
        let (step, part) = match (member, item) {
            (Some((key, part)), _) => (PathStep::Key(key.to_owned()), part),
            (_, Some((index, part))) => (PathStep::Index(index as u32), part),
            _ => break,
        };
        path.push(step);
        node = part;
    }
    path
}

fn name_branch(flaw: &ValueFlaw) -> String {
    let Some(branch) = flaw.branch else { return String::new() };
    let tag = branch
        .tag
        .map(|(key, value)| format!(", where {} is {}", shortened(key, 40), quote(&value.into())));
    format!(
        " (nearest union branch: {} of {}{})",
        branch.index + 1,
        branch.count,
        tag.unwrap_or_default()
    )
}

fn describe(flaw: &ValueFlaw) -> String {
    match &flaw.kind {
        ValueFlawKind::Rule(keyword, rule) => describe_rule(keyword, rule, flaw.instance.value),
        ValueFlawKind::Forbidden => "Nothing is allowed here: remove it".to_owned(),
        ValueFlawKind::MissingKey { schema, needed_by, .. } => {
            let reason =
                needed_by.map(|key| format!(" (it must come with {})", quote(&key.into())));
            let wanted = schema.and_then(|schema| {
                ["const", "enum", "type"]
                    .iter()
                    .find_map(|name| Some(expectation(name, schema.get(name)?)))
            });
            let wanted = wanted.map(|wanted| format!(": expected {wanted}"));
            format!(
                "Required key is missing{}{}",
                reason.unwrap_or_default(),
                wanted.unwrap_or_default()
            )
        }
        ValueFlawKind::UnknownKey(keywords) => describe_unknown_key(keywords),
        ValueFlawKind::BadKey(flaw) => format!("Invalid key: {}", describe(flaw)),
        ValueFlawKind::Contains { schema, found, limit } => {
            let bound = if found < limit { "at least" } else { "at most" };
            format!(
                "Expected {bound} {} fitting {}, found {found}",
                counted(*limit, "item"),
                quote(schema)
            )
        }
        ValueFlawKind::NoBranch(flaws) => {
            let mut wanted = Vec::new();
            gather_alternatives(flaws, &mut wanted);
            if wanted.is_empty() {
                return "Nothing is allowed here: remove it".to_owned();
            }
            format!("Fits no branch of the union: expected {}", list(wanted.into_iter(), " or "))
        }
        ValueFlawKind::TwoBranches(first, second) => format!(
            "Must fit exactly one branch of the union, but fits both {} and {}",
            first + 1,
            second + 1
        ),
    }
}

fn gather_alternatives(flaws: &[ValueFlaw], wanted: &mut Vec<String>) {
    let mut waiting: Vec<&ValueFlaw> = flaws.iter().rev().collect();
    // Unions that share branches can nest to an exponential number of them.
    for _ in 0..MAX_LIST {
        match waiting.pop().map(|flaw| &flaw.kind) {
            Some(ValueFlawKind::Rule(keyword @ ("type" | "const" | "enum"), rule)) => {
                let text = expectation(keyword, rule);
                if !wanted.contains(&text) {
                    wanted.push(text);
                }
            }
            Some(ValueFlawKind::NoBranch(inner)) => waiting.extend(inner.iter().rev()),
            Some(_) => {}
            None => break,
        }
    }
}

fn describe_unknown_key(keywords: &Keywords) -> String {
    let names = |keyword| keywords.get(keyword).and_then(Value::as_object).into_iter().flatten();
    let allowed: Vec<String> = (names("properties").map(|(key, _)| quote(&key.as_str().into())))
        .chain(
            names("patternProperties").map(|(pattern, _)| format!("any that matches /{pattern}/")),
        )
        .collect();
    // Beside `unevaluatedProperties`, other schemas may allow further keys.
    if allowed.is_empty() || !keywords.contains_key("additionalProperties") {
        return "Unknown key: remove it".to_owned();
    }
    format!("Unknown key: remove it, or use one of {}", list(allowed.into_iter(), ", "))
}

fn describe_rule(keyword: &str, rule: &Value, value: TapeNode) -> String {
    let text = rule.as_str().unwrap_or_default();
    let size = |noun, found: Option<usize>| {
        let bound = if keyword.starts_with("min") { "at least" } else { "at most" };
        let limit = counted(rule.as_u64().unwrap_or_default(), noun);
        format!("Expected {bound} {limit}, found {}", found.unwrap_or_default())
    };
    match keyword {
        "type" => {
            format!("Expected {}, received {}", expectation(keyword, rule), value.json_type())
        }
        "const" | "enum" => format!("Expected {}", expectation(keyword, rule)),
        "minimum" => format!("Expected a number >= {rule}"),
        "maximum" => format!("Expected a number <= {rule}"),
        "exclusiveMinimum" => format!("Expected a number > {rule}"),
        "exclusiveMaximum" => format!("Expected a number < {rule}"),
        "multipleOf" => format!("Expected a multiple of {rule}"),
        "minLength" | "maxLength" => {
            size("character", value.text().map(|text| text.chars().count()))
        }
        "minItems" | "maxItems" => size("item", value.as_array().map(|items| items.len())),
        "minProperties" | "maxProperties" => {
            size("key", value.as_object().map(|members| members.len()))
        }
        "uniqueItems" => "Expected each item once: remove the repeats".to_owned(),
        "pattern" => format!("Expected a string that matches /{}/", shortened(text, MAX_LIST)),
        "format" => match format_example(text) {
            Some(example) => format!("Expected the format {text}, such as \"{example}\""),
            None => format!("Expected the format {text}"),
        },
        _ => format!("Must not fit {}", quote(rule)),
    }
}

/// What a `type`, `const` or `enum` allows.
fn expectation(keyword: &str, rule: &Value) -> String {
    let all = rule
        .as_array()
        .filter(|_| keyword != "const")
        .map_or(std::slice::from_ref(rule), Vec::as_slice);
    match (keyword, all) {
        ("type", _) => list(all.iter().filter_map(Value::as_str).map(str::to_owned), " or "),
        (_, [only]) => shortened(&only.to_string(), MAX_LIST),
        _ => format!("one of {}", list(all.iter().map(quote), ", ")),
    }
}

fn format_example(format: &str) -> Option<&'static str> {
    Some(match format {
        "date-time" => "2030-01-31T09:30:00Z",
        "date" => "2030-01-31",
        "time" => "09:30:00Z",
        "duration" => "P1DT12H",
        "email" => "name@example.com",
        "uri" | "iri" => "https://example.com/page",
        "uuid" => "123e4567-e89b-42d3-a456-426614174000",
        _ => return None,
    })
}

fn list(mut entries: impl Iterator<Item = String>, separator: &str) -> String {
    let mut text = entries.next().unwrap_or_default();
    while let Some(entry) = entries.next() {
        if text.len() + entry.len() > MAX_LIST {
            return format!("{text}, and {} more in the schema", entries.count() + 1);
        }
        text = text + separator + &entry;
    }
    text
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn quote(value: &Value) -> String {
    shortened(&value.to_string(), MAX_QUOTE)
}

pub(super) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
