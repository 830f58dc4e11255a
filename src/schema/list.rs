//! Reads what a list holds.

use super::graph::{Edge, ListNode, NOTHING};
use super::intern::Interner;
use super::keyword::{Keyword, count};
use super::rules::{Rule, Rules};
use super::types::Types;
use crate::json::Json;

pub fn read_list<'a>(rules: &Rules<'a>, interner: &mut Interner<'a>) -> ListNode<'a> {
    let counts = |keyword| rules.all(keyword).filter_map(|rule| count(rule.written.value));
    let min = counts(Keyword::MinItems).max().unwrap_or(0);
    let max = counts(Keyword::MaxItems).min().unwrap_or(usize::MAX);

    let mut of_items = rules.all(Keyword::PrefixItems).chain(rules.all(Keyword::Items)).peekable();
    let is_stated = rules.types != Types::ALL || of_items.peek().is_some();
    let places = |rule: &&Rule| rule.written.value.items().len();
    let longest = of_items.filter(|rule| places(rule) > 0).max_by_key(places);
    let length = longest.as_ref().map_or(0, places);

    let mut item = |index| {
        let schemas = rules.list.iter().filter_map(|rule| Some((at(rule, index)?, rule.scope)));
        interner.edge(Rules::of_all(schemas))
    };
    let prefix = (0..length).map(&mut item).collect();
    let is_full = length > 0 && max <= length;
    let rest =
        if is_full { Edge { node: NOTHING, via: None, written: None } } else { item(length) };
    let prefix_site = longest.map(|rule| rule.written.site());
    ListNode { prefix, prefix_site, rest, min, max, is_stated }
}

/// The schema that a rule gives the item at `index`.
fn at<'a>(rule: &Rule<'a>, index: usize) -> Option<&'a Json> {
    let places = |name| {
        let beside = rule.written.owner.get(name).filter(|_| rule.scope.keyword(name).is_some());
        beside.map_or(0, |schemas| schemas.items().len())
    };
    match (rule.keyword(), rule.written.value) {
        (Keyword::Items | Keyword::PrefixItems, Json::List(schemas)) => schemas.get(index),
        (Keyword::Items, schema) if index >= places("prefixItems") => Some(schema),
        (Keyword::AdditionalItems, schema) => match rule.written.owner.get("items") {
            Some(Json::List(tuple)) if index >= tuple.len() => Some(schema),
            _ => None,
        },
        _ => None,
    }
}
