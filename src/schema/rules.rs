//! Gathers the keywords that bear on one value, through `$ref` and `allOf`.

use foldhash::HashSet;

use super::graph::{Constraint, Widening};
use super::keyword::{Holds, Keyword};
use super::private;
use super::scope::Scope;
use super::site::Site;
use super::types::Types;
use crate::json::Json;

/// How many references and joins may lead from one schema to the next.
const MAX_DEPTH: usize = 200;

/// One keyword, with what is needed to read the schemas in it.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub written: Constraint<'a>,
    pub scope: Scope<'a>,
    /// Whether it stands under `nullable`, and so has no say over `null`.
    pub spares_null: bool,
}

impl Rule<'_> {
    pub fn keyword(&self) -> Keyword {
        self.written.info.keyword
    }

    pub fn is_union(&self) -> bool {
        matches!(self.keyword(), Keyword::AnyOf | Keyword::OneOf)
    }
}

/// Rules that must all hold.
#[derive(Clone, Default)]
pub struct Rules<'a> {
    /// In the order of the text: a schema's own, then its reference's, then those of its `allOf`.
    pub list: Vec<Rule<'a>>,
    pub types: Types,
    /// The last reference that was followed.
    pub via: Option<&'a Json>,
    /// The first schema that was added.
    pub written: Option<&'a Json>,
    pub widened: Option<Widening>,
    pub has_default: bool,
    pub uses_nullable: bool,
    /// The schemas that were gathered, so that none counts twice. A branch that refers back to its
    /// union, as OpenAPI's subtypes do, thus does not open that union again.
    visited: HashSet<Site>,
}

impl<'a> Rules<'a> {
    /// No rule but that the value has one of these types.
    pub fn of_types(types: Types) -> Self {
        Rules { types, ..Rules::default() }
    }

    /// The rules of several schemas, each with the scope that it stands in.
    pub fn of_all(schemas: impl IntoIterator<Item = (&'a Json, Scope<'a>)>) -> Self {
        let mut rules = Rules::of_types(Types::ALL);
        schemas.into_iter().for_each(|(schema, scope)| rules.add(schema, scope));
        rules
    }

    /// Adds the rules of a schema that stands in `scope`.
    pub fn add(&mut self, schema: &'a Json, scope: Scope<'a>) {
        self.written.get_or_insert(schema);
        self.gather(schema, scope.enter(schema), false, 0);
    }

    /// What a branch of this union starts from: all else that constrains the value.
    pub fn beside(&self, union: &Rule) -> Self {
        let stays = |rule: &&Rule| {
            rule.written.site() != union.written.site()
                && !matches!(
                    rule.keyword(),
                    Keyword::Description | Keyword::Title | Keyword::Default
                )
        };
        let list = self.list.iter().filter(stays).copied().collect();
        Rules { list, visited: self.visited.clone(), ..Rules::of_types(self.types) }
    }

    /// The rules with this keyword.
    pub fn all(&self, keyword: Keyword) -> impl Iterator<Item = &Rule<'a>> {
        self.list.iter().filter(move |rule| rule.keyword() == keyword)
    }

    /// The nearest rule with this keyword.
    pub fn first(&self, keyword: Keyword) -> Option<Constraint<'a>> {
        self.all(keyword).next().map(|rule| rule.written)
    }

    /// Whether every value meets them.
    pub fn are_empty(&self) -> bool {
        self.types == Types::ALL && self.list.iter().all(|rule| rule.written.info.is_annotation())
    }

    /// How much work it was to gather them.
    pub fn cost(&self) -> usize {
        1 + self.list.len() + self.visited.len()
    }

    fn gather(&mut self, schema: &'a Json, scope: Scope<'a>, spares_null: bool, depth: usize) {
        if depth > MAX_DEPTH {
            self.widened = Some(Widening::TooLarge);
            return;
        }
        if !self.visited.insert(Site::of(schema)) {
            return;
        }
        self.uses_nullable |= scope.is_nullable(schema);
        self.has_default |= states_default(schema);
        let spares_null = spares_null || scope.is_nullable(schema);
        self.add_own(schema, scope, spares_null);

        if let Some(reference @ Json::String(pointer)) = schema.get("$ref") {
            self.via = Some(reference);
            match scope.resolve(pointer) {
                Some((target, scope)) => self.gather(target, scope, spares_null, depth + 1),
                None => self.widened = Some(Widening::Unresolved(Site::of(reference))),
            }
        }
        if let Some(parts) = schema.get("allOf").filter(|_| !scope.is_bare_ref(schema)) {
            for part in parts.items() {
                self.gather(part, scope.enter(part), spares_null, depth + 1);
            }
        }
    }

    fn add_own(&mut self, schema: &'a Json, scope: Scope<'a>, spares_null: bool) {
        let spared = if spares_null { Types::NULL } else { Types::NONE };
        if *schema == Json::Bool(false) {
            self.types = self.types & spared;
        }
        let is_bare_ref = scope.is_bare_ref(schema);
        for (name, value) in schema.members() {
            let Some(info) = scope.keyword(name) else { continue };
            match (info.keyword, value) {
                (Keyword::Ref | Keyword::AllOf | Keyword::Definitions, _) => {}
                _ if is_bare_ref && !info.is_annotation() => {}
                (Keyword::Type, _) => self.types = self.types & (Types::named(value) | spared),
                (Keyword::Not, Json::Object(members)) if members.is_empty() => {
                    self.types = self.types & spared;
                }
                // `uniqueItems: false` and its like ask for nothing.
                (Keyword::Other, Json::Bool(false)) if info.holds == Holds::Data => {}
                _ => {
                    let written = Constraint { info, value, owner: schema };
                    let rule = Rule { written, scope, spares_null };
                    self.has_default |= rule.is_union() && value.items().iter().any(states_default);
                    self.list.push(rule);
                }
            }
        }
    }
}

fn states_default(schema: &Json) -> bool {
    schema.get("default").or(schema.get(private::DEFAULT)).is_some()
}
