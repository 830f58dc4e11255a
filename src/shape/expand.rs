//! Flattens `$ref`, `allOf`, `anyOf` and `oneOf` into a union of plain terms.

use crate::json::Json;

/// Schemas whose own keywords all apply to one value.
pub(super) type Term<'a> = Vec<&'a Json>;

/// A union that multiplies past this is not worth aligning.
const MAX_PRODUCT: usize = 512;
const MAX_NESTING: usize = 48;
/// The schemas that may be visited for one shape, so that references cannot blow up the work.
const MAX_VISITS: usize = 20_000;

/// Keywords that constrain what a shape records.
const SHAPING_KEYWORDS: [&str; 12] = [
    "type",
    "enum",
    "const",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "prefixItems",
    "allOf",
    "anyOf",
    "oneOf",
    "nullable",
];

pub(super) struct Expander<'a> {
    root: &'a Json,
    /// 3, 4, 6 or 7 for those drafts, and 8 for later ones.
    pub draft: u8,
    /// Whether `#/…` always starts at the root. A nested `$id` would move it.
    has_one_base: bool,
    visits: usize,
}

impl<'a> Expander<'a> {
    pub fn new(root: &'a Json) -> Self {
        let uri = root.get("$schema").and_then(Json::as_str).unwrap_or("").as_bytes();
        let named = uri.windows(8).find(|part| part.starts_with(b"draft-0"));
        let draft = named.map_or(8, |part| part[7].wrapping_sub(b'0'));
        let id = if draft <= 4 { "id" } else { "$id" };
        let has_one_base = !root.members().iter().any(|(_, value)| sets_base(value, id));
        Expander { root, draft, has_one_base, visits: 0 }
    }

    /// The schema that a reference stands for, where it adds nothing to it.
    pub fn follow(&self, mut schema: &'a Json) -> &'a Json {
        for _ in 0..MAX_NESTING {
            let adds = || SHAPING_KEYWORDS.iter().any(|keyword| schema.get(keyword).is_some());
            match self.target(schema) {
                Some(target) if self.draft <= 7 || !adds() => schema = target,
                _ => break,
            }
        }
        schema
    }

    /// The branches of a value that must satisfy all of `schemas`.
    pub fn terms(&mut self, schemas: &[&'a Json]) -> Vec<Term<'a>> {
        self.visits = 0;
        let mut terms = vec![Vec::new()];
        for schema in schemas {
            terms = product(terms, self.expand(schema, 0));
        }
        terms
    }

    fn target(&self, schema: &Json) -> Option<&'a Json> {
        self.root.resolve(schema.get("$ref")?.as_str()?).filter(|_| self.has_one_base)
    }

    fn expand(&mut self, schema: &'a Json, nesting: usize) -> Vec<Term<'a>> {
        self.visits += 1;
        if matches!(schema, Json::Bool(false)) {
            return Vec::new();
        }
        let mut terms = vec![Vec::new()];
        if nesting > MAX_NESTING || self.visits > MAX_VISITS {
            return terms;
        }
        if let Some(target) = self.target(schema) {
            terms = self.expand(target, nesting + 1);
        }
        // Up to draft 7, whatever stands beside a reference is ignored.
        if self.draft <= 7 && schema.get("$ref").is_some() {
            return terms;
        }
        terms.iter_mut().for_each(|term| term.push(schema));
        for part in schema.get("allOf").map_or(&[][..], Json::items) {
            terms = product(terms, self.expand(part, nesting + 1));
        }
        for union in [schema.get("anyOf"), schema.get("oneOf")].into_iter().flatten() {
            let mut branches = Vec::new();
            for branch in union.items() {
                branches.append(&mut self.expand(branch, nesting + 1));
            }
            terms = product(terms, branches);
        }
        terms
    }
}

/// Both must hold. Where that is too many branches, `right` is dropped, which only widens.
fn product<'a>(left: Vec<Term<'a>>, right: Vec<Term<'a>>) -> Vec<Term<'a>> {
    if left.len() > 1 && right.len() > 1 && left.len() * right.len() > MAX_PRODUCT {
        return left;
    }
    let mut terms = Vec::new();
    for first in &left {
        for second in &right {
            let mut term = first.clone();
            term.extend_from_slice(second);
            terms.push(term);
        }
    }
    terms
}

fn sets_base(schema: &Json, id: &str) -> bool {
    schema.get(id).and_then(Json::as_str).is_some_and(|uri| !uri.starts_with('#'))
        || schema.members().iter().any(|(_, value)| sets_base(value, id))
        || schema.items().iter().any(|item| sets_base(item, id))
}
