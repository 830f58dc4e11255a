//! Turns gathered rules into nodes. A union takes the rules beside it into each of its branches.

use foldhash::HashSet;

use super::graph::{Admits, Constraint, Graph, SchemaNode, Typed, Union, Widening};
use super::intern::Interner;
use super::keyword::Keyword;
use super::list::read_list;
use super::object::read_object;
use super::rules::{Rule, Rules};
use super::scope::{Scope, has_foreign_reference};
use super::site::Site;
use super::types::Types;
use crate::json::Json;

/// Unions that must all hold multiply their branches. One that takes them past this is dropped.
const MAX_PRODUCT: usize = 512;

impl<'a> Graph<'a> {
    /// Reads a schema. Any JSON is one: what is not understood rules nothing out.
    pub fn new(source: &'a Json) -> Self {
        let bare =
            |admits, widened| SchemaNode { admits, description: None, default: None, widened };
        let unread = || bare(Admits::Anything(None), Some(Widening::TooLarge));
        // `ANYTHING`, `NOTHING` and `UNREAD`.
        let mut nodes =
            vec![bare(Admits::Anything(None), None), bare(Admits::Nothing, None), unread()];

        let mut interner = Interner::default();
        let mut rules = Rules::of_types(Types::ALL);
        rules.via = Some(source);
        rules.add(source, Scope::of(source));
        let root = interner.edge(rules);
        while let Some(rules) = interner.pop() {
            nodes.push(if interner.is_spent() { unread() } else { node(rules, &mut interner) });
        }
        Graph {
            source,
            root,
            nodes,
            has_foreign_reference: has_foreign_reference(source),
            uses_nullable: interner.uses_nullable,
        }
    }
}

fn node<'a>(mut rules: Rules<'a>, interner: &mut Interner<'a>) -> SchemaNode<'a> {
    bound_product(&mut rules);
    let admits = match rules.list.iter().find(|rule| rule.is_union()) {
        Some(rule) => union(rule, &rules, interner),
        None if rules.are_empty() => Admits::Anything(None),
        None => Admits::Typed(Box::new(typed(&rules, interner))),
    };
    let prose = rules.first(Keyword::Description).or(rules.first(Keyword::Title));
    SchemaNode {
        admits,
        description: prose.and_then(|rule| rule.value.as_str()),
        default: rules.first(Keyword::Default),
        widened: rules.widened,
    }
}

fn bound_product(rules: &mut Rules) {
    let (mut product, count) = (1usize, rules.list.len());
    rules.list.retain(|rule| {
        let branches = if rule.is_union() { rule.written.value.items().len() } else { 1 };
        let fits = product == 1 || branches <= 1 || product.saturating_mul(branches) <= MAX_PRODUCT;
        if fits {
            product *= branches;
        }
        fits
    });
    if rules.list.len() < count {
        rules.widened = Some(Widening::TooLarge);
    }
}

fn union<'a>(rule: &Rule<'a>, rules: &Rules<'a>, interner: &mut Interner<'a>) -> Admits<'a> {
    let (site, is_exclusive) = (rule.written.site(), rule.keyword() == Keyword::OneOf);
    let beside = rules.beside(rule);
    let mut branches = Vec::new();
    for schema in rule.written.value.items() {
        let mut joined = beside.clone();
        joined.add(schema, rule.scope);
        if joined.are_empty() && joined.widened.is_none() {
            // This branch allows all that the others do.
            return Admits::Anything(is_exclusive.then_some(site));
        }
        if rule.spares_null {
            joined.types = joined.types & !Types::NULL;
        }
        branches.push(interner.edge(joined));
    }
    if rule.spares_null {
        let mut null = beside;
        null.types = null.types & Types::NULL;
        branches.push(interner.edge(null));
    }
    Admits::Union(Union { branches, is_exclusive, site })
}

fn typed<'a>(rules: &Rules<'a>, interner: &mut Interner<'a>) -> Typed<'a> {
    let is_list_of_values = |rule: &&Rule| matches!(rule.keyword(), Keyword::Enum | Keyword::Const);
    let mut lists: Vec<_> = rules.list.iter().filter(is_list_of_values).map(literals).collect();
    let shortest = (0..lists.len()).min_by_key(|&place| lists[place].0.len());
    let literals = shortest.map(|place| lists.remove(place));

    let mut types = rules.types;
    let mut narrower_literals = Vec::new();
    if let Some((values, _)) = &literals {
        types = types & values.iter().fold(Types::NONE, |all, value| all | Types::of(value));
        for (others, rule) in lists {
            let others: HashSet<_> = others.into_iter().collect();
            if !values.iter().all(|value| others.contains(value)) {
                narrower_literals.push(rule.site());
            }
        }
    }
    let mut public = rules.list.iter().filter(|rule| !is_private(rule));
    Typed {
        types,
        literals,
        narrower_literals,
        object: types.meets(Types::OBJECT).then(|| read_object(rules, interner)),
        list: types.meets(Types::ARRAY).then(|| read_list(rules, interner)),
        constraints: rules.list.iter().filter(is_constraint).map(|rule| rule.written).collect(),
        is_date: rules.first(Keyword::Date).is_some(),
        is_coerced: rules.first(Keyword::Coerced).is_some(),
        site: public.next().map(|rule| Site::of(rule.written.value)),
    }
}

fn literals<'a>(rule: &Rule<'a>) -> (Vec<&'a Json>, Constraint<'a>) {
    let mut values = match rule.keyword() {
        Keyword::Enum => rule.written.value.items().iter().collect(),
        _ => vec![rule.written.value],
    };
    if rule.spares_null && !values.contains(&&Json::Null) {
        values.push(&Json::Null);
    }
    (values, rule.written)
}

fn is_private(rule: &Rule) -> bool {
    matches!(rule.keyword(), Keyword::Date | Keyword::Coerced)
}

/// Whether a rule asks for more than the node's types, keys, items and literals say.
fn is_constraint(rule: &&Rule) -> bool {
    use Keyword::*;
    !rule.written.info.is_annotation()
        && !matches!(
            rule.keyword(),
            Enum | Const
                | Properties
                | Required
                | AdditionalProperties
                | Items
                | PrefixItems
                | AdditionalItems
        )
}
