//! Reads what an object holds.

use foldhash::HashMap;

use super::graph::{Constraint, NamedKey, ObjectNode, UndeclaredKeys};
use super::intern::Interner;
use super::keyword::{Holds, Keyword, KeywordInfo};
use super::rules::{Rule, Rules};
use super::site::Site;
use super::types::Types;
use crate::json::Json;

/// What `properties` and `required` say of one key.
struct Mentions<'a> {
    name: &'a str,
    named_by: Site,
    required_by: Option<Site>,
    /// Each schema for it, with the rule that gives it.
    declarations: Vec<(&'a Json, Rule<'a>)>,
}

pub fn read_object<'a>(rules: &Rules<'a>, interner: &mut Interner<'a>) -> ObjectNode<'a> {
    let (mentions, places) = mentions(rules);
    let keys: Vec<_> = mentions.iter().map(|key| named_key(key, rules, interner)).collect();

    let mut names = Rules::of_types(Types::STRING);
    rules.all(Keyword::PropertyNames).for_each(|rule| names.add(rule.written.value, rule.scope));
    let listed = rules.first(Keyword::PropertyNames).and_then(|rule| rule.value.get("enum"));
    let is_exhaustive = mentions.iter().all(|key| key.declarations.is_empty())
        && listed.is_some_and(|listed| listed.items().len() == keys.len());

    let is_other = |key: &str| !places.contains_key(key);
    let mut written = rules.list.iter().map(|rule| rule.written);
    let conditional = written
        .find(|rule| rule.info.is_conditional() && may_name(rule.info, rule.value, &is_other));
    ObjectNode {
        keys,
        lists_keys: rules.first(Keyword::Properties).is_some(),
        others: undeclared_keys(rules, interner),
        names: interner.edge(names),
        is_exhaustive,
        conditional_key: conditional.map(|rule| rule.site()),
    }
}

/// The keys in order, and the place of each.
fn mentions<'a>(rules: &Rules<'a>) -> (Vec<Mentions<'a>>, HashMap<&'a str, usize>) {
    let declared = rules.all(Keyword::Properties).flat_map(|rule| {
        let members = rule.written.value.members().iter();
        members.map(move |(name, schema)| (name.as_str(), Some(schema), rule))
    });
    let required = rules.all(Keyword::Required).flat_map(|rule| {
        let names = rule.written.value.items().iter().filter_map(Json::as_str);
        names.map(move |name| (name, None, rule))
    });
    let (mut keys, mut places) = (Vec::new(), HashMap::default());
    for (name, schema, rule) in declared.chain(required) {
        let site = rule.written.site();
        let place = *places.entry(name).or_insert_with(|| {
            keys.push(Mentions { name, named_by: site, required_by: None, declarations: vec![] });
            keys.len() - 1
        });
        match schema {
            Some(schema) => keys[place].declarations.push((schema, *rule)),
            None => keys[place].required_by = Some(site),
        }
    }
    (keys, places)
}

fn named_key<'a>(
    key: &Mentions<'a>,
    rules: &Rules<'a>,
    interner: &mut Interner<'a>,
) -> NamedKey<'a> {
    // To a schema that does not declare the key it is additional, unless a pattern may match it.
    let is_additional = |rule: &&Rule| {
        let declares = |(_, by): &(_, Rule)| std::ptr::eq(by.written.owner, rule.written.owner);
        !has_patterns(&rule.written) && !key.declarations.iter().any(declares)
    };
    let declared = key.declarations.iter().map(|&(schema, rule)| (schema, rule.scope));
    let additional = rules.all(Keyword::AdditionalProperties).filter(is_additional);
    let value =
        Rules::of_all(declared.chain(additional.map(|rule| (rule.written.value, rule.scope))));
    let Mentions { name, named_by, required_by, .. } = *key;
    NamedKey {
        name,
        named_by,
        required_by,
        has_default: value.has_default,
        value: interner.edge(value),
    }
}

fn undeclared_keys<'a>(rules: &Rules<'a>, interner: &mut Interner<'a>) -> UndeclaredKeys<'a> {
    let mut value = Rules::of_types(Types::ALL);
    let mut by_pattern = rules.first(Keyword::PatternProperties).map(|_| Vec::new());
    let (mut described_by, mut depends_on_key, mut are_foreseen) = (None, None, false);
    for Rule { written, scope, .. } in rules.list.iter().copied() {
        match written.info.keyword {
            Keyword::AdditionalProperties if !has_patterns(&written) => {
                value.add(written.value, scope);
            }
            Keyword::AdditionalProperties => {}
            Keyword::PatternProperties => {
                let is_closed =
                    written.owner.get("additionalProperties") == Some(&Json::Bool(false));
                match written.value.members() {
                    [(_, only)] if is_closed => value.add(only, scope),
                    [] if is_closed => value.types = Types::NONE,
                    _ => depends_on_key = depends_on_key.or(Some(written.site())),
                }
            }
            Keyword::UnevaluatedProperties if *written.value != Json::Bool(false) => {
                described_by = Some(written.site());
                continue;
            }
            keyword => {
                are_foreseen |= matches!(keyword, Keyword::PropertyNames | Keyword::Consequence);
                continue;
            }
        }
        described_by = Some(written.site());
        if let Some(edges) = &mut by_pattern {
            let schemas = written.info.schemas(written.value).into_iter();
            edges.extend(schemas.map(|schema| interner.edge(Rules::of_all([(schema, scope)]))));
        }
    }
    UndeclaredKeys {
        value: interner.edge(value),
        by_pattern,
        depends_on_key,
        described_by,
        are_all_described: rules.first(Keyword::AdditionalProperties).is_some(),
        are_foreseen: are_foreseen || described_by.is_some(),
    }
}

fn has_patterns(rule: &Constraint) -> bool {
    rule.owner.get("patternProperties").is_some()
}

/// Whether a keyword may name a key of the object itself for which `is_other` holds.
fn may_name(info: &KeywordInfo, value: &Json, is_other: &impl Fn(&str) -> bool) -> bool {
    let lists_other = |list: &Json| list.items().iter().filter_map(Json::as_str).any(is_other);
    let is_join = matches!(info.keyword, Keyword::AllOf | Keyword::AnyOf | Keyword::OneOf);
    match info.keyword {
        Keyword::Ref => true,
        Keyword::Required => lists_other(value),
        Keyword::Properties => value.members().iter().any(|(key, _)| is_other(key)),
        _ if is_join || info.is_conditional() => info.schemas(value).into_iter().any(|schema| {
            info.holds == Holds::Named && lists_other(schema)
                || schema.members().iter().any(|(name, value)| {
                    KeywordInfo::named(name).is_some_and(|inner| may_name(inner, value, is_other))
                })
        }),
        _ => false,
    }
}
