//! The dialects that take any keyword. They only want an object at the root, or no references, so
//! they copy the schema as it was written, and what the graph does not hold is not lost.

use super::budget::{Budget, MAX_TEXT_BYTES, TOO_LARGE};
use super::support::Dialect;
use crate::json::Json;
use crate::schema::{Forms, Graph, Holds, Keyword, KeywordInfo, ROOT_KEY, Scope, Site, Types};

/// A keyword and its value, with the scope that it was written in.
#[derive(Clone, Copy)]
struct Scoped<'a> {
    name: &'a str,
    value: &'a Json,
    scope: Scope<'a>,
}

struct Copier<'a> {
    root: &'a Json,
    inlines: bool,
    wraps: bool,
    /// Whether a reference was written, so that the definitions are needed.
    refers: bool,
    /// Whether one of those starts at a nested schema, which inlining may have moved.
    refers_to_nested: bool,
    /// The schemas that are being inlined.
    open: Vec<Site>,
    /// About how long the copy's text is.
    bytes: usize,
    /// The cost of following a reference, which scans the objects on its way.
    reference_cost: usize,
    /// Spent by inlining alone: when it runs out, the references stay.
    budget: Budget,
}

pub fn rewrite(graph: &Graph, dialect: Dialect, budget: &mut Budget) -> (Json, Forms) {
    let root = graph.source;
    if dialect.base() == Dialect::Plain {
        let schema =
            if root.members().is_empty() { as_object(root, Vec::new()) } else { root.clone() };
        return (schema, Forms::default());
    }
    let is_movable = !graph.has_foreign_reference;
    let mut copier = Copier::new(root, is_movable && dialect == Dialect::OllamaTool);
    let mut schema = copier.document(is_movable);
    if copier.budget.is_given_up() || copier.refers_to_nested {
        copier = Copier::new(root, false);
        schema = copier.document(is_movable);
    }
    if copier.wraps && !is_movable {
        budget.give_up("its root is no object, and its references do not let it move", None);
    }
    (schema, Forms::of_root(copier.wraps))
}

/// A copy of `schema` with these keywords. APIs take no boolean as a root.
fn as_object(schema: &Json, keywords: Vec<(String, Json)>) -> Json {
    match schema {
        Json::Bool(false) => Json::from_iter([("not", Json::Object(Vec::new()))]),
        _ => Json::Object(keywords),
    }
}

fn get<'a>(keywords: &[Scoped<'a>], name: &str) -> Option<Scoped<'a>> {
    keywords.iter().find(|keyword| keyword.name == name).copied()
}

fn own_keywords<'a>(schema: &'a Json, scope: Scope<'a>) -> Vec<Scoped<'a>> {
    schema.members().iter().map(|(name, value)| Scoped { name, value, scope }).collect()
}

impl Scoped<'_> {
    fn stays_at_root(&self) -> bool {
        ["$schema", "$id", self.scope.id_keyword(), "$defs", "definitions"].contains(&self.name)
    }

    fn names_schema(&self) -> bool {
        ["$anchor", "$id", self.scope.id_keyword()].contains(&self.name)
    }

    /// Whether it means the same among the keywords of the target of the `$ref` beside it.
    fn can_join(&self, target: &Json) -> bool {
        KeywordInfo::named(self.name).is_none_or(|info| {
            info.is_annotation()
                || info.keyword == Keyword::Ref
                || self.scope.reads_ref_siblings()
                    && info.holds == Holds::Data
                    && target.get(self.name).is_none()
        })
    }
}

impl<'a> Copier<'a> {
    fn new(root: &'a Json, inlines: bool) -> Self {
        Copier {
            root,
            inlines,
            wraps: false,
            refers: false,
            refers_to_nested: false,
            open: vec![Site::of(root)],
            bytes: 0,
            reference_cost: 100 + root.to_string().len() / 64,
            budget: Budget::default(),
        }
    }

    fn document(&mut self, is_movable: bool) -> Json {
        let own = own_keywords(self.root, Scope::of(self.root));
        let mut keywords = if is_movable { self.follow(own.clone()) } else { own.clone() };
        let has = |name| get(&keywords, name).is_some();
        self.wraps = get(&keywords, "type").and_then(|it| it.value.as_str()) != Some("object")
            || ["anyOf", "oneOf", "allOf", "enum", "not"].into_iter().any(has);
        let lists_keys = has("properties");
        keywords.retain(|keyword| !keyword.stays_at_root());

        let mut copy = self.keywords(&keywords);
        if self.wraps {
            copy = vec![
                ("type".into(), "object".into()),
                ("properties".into(), Json::from_iter([(ROOT_KEY, as_object(self.root, copy))])),
                ("required".into(), Json::List(vec![ROOT_KEY.into()])),
                ("additionalProperties".into(), Json::Bool(false)),
            ];
        } else if !lists_keys {
            // OpenAI refuses a function whose parameters lack this keyword.
            copy.push(("properties".into(), Json::Object(Vec::new())));
        }
        let needs_definitions = self.refers || !self.inlines;
        self.inlines = false;
        let is_needed = |keyword: &Scoped| {
            keyword.stays_at_root() && (needs_definitions || keyword.value.members().is_empty())
        };
        copy.extend(self.keywords(&own.into_iter().filter(is_needed).collect::<Vec<_>>()));
        Json::Object(copy)
    }

    /// The keywords, with those of their reference's target in its place.
    fn follow(&mut self, mut keywords: Vec<Scoped<'a>>) -> Vec<Scoped<'a>> {
        while let Some(Scoped { value: Json::String(reference), scope, .. }) = get(&keywords, "$ref")
            && self.budget.spend(self.reference_cost + self.open.len())
            && let Some((target @ Json::Object(added), scope)) = scope.resolve(reference)
            && self.budget.spend(added.len().saturating_mul(50 + keywords.len()))
            && !self.open.contains(&Site::of(target))
            // A nested schema's own references would lose their base if it were merely moved.
            && (self.inlines || scope.starts_at(self.root))
            && keywords.iter().all(|keyword| keyword.can_join(target))
        {
            self.open.push(Site::of(target));
            keywords.retain(|keyword| keyword.name != "$ref");
            for keyword in own_keywords(target, scope) {
                if !keyword.names_schema() && get(&keywords, keyword.name).is_none() {
                    keywords.push(keyword);
                }
            }
        }
        keywords
    }

    /// Copies a schema, or a list of them.
    fn schema(&mut self, schema: &'a Json, scope: Scope<'a>) -> Json {
        if self.inlines && self.bytes > MAX_TEXT_BYTES {
            self.budget.give_up(TOO_LARGE, None);
        }
        if self.inlines && !self.budget.enter(0) {
            return Json::Null;
        }
        let open = self.open.len();
        let copy = match schema {
            Json::Object(_) => {
                let own = own_keywords(schema, scope.enter(schema));
                let keywords = if self.inlines { self.follow(own) } else { own };
                Json::Object(self.keywords(&keywords))
            }
            Json::List(all) => Json::List(all.iter().map(|one| self.schema(one, scope)).collect()),
            _ => schema.clone(),
        };
        self.bytes += "{},".len();
        self.open.truncate(open);
        if self.inlines {
            self.budget.leave();
        }
        copy
    }

    fn keywords(&mut self, keywords: &[Scoped<'a>]) -> Vec<(String, Json)> {
        let mut copy: Vec<_> =
            keywords.iter().map(|&it| (self.key(it.name), self.value(it))).collect();
        // OpenAI refuses an array without this keyword, strict or not.
        let types = get(keywords, "type").map_or(Types::NONE, |it| Types::named(it.value));
        let has_items = get(keywords, "items").or(get(keywords, "unevaluatedItems")).is_some();
        if types.meets(Types::ARRAY) && !has_items {
            copy.push(("items".into(), Json::Object(Vec::new())));
        }
        copy
    }

    fn key(&mut self, name: &str) -> String {
        self.bytes += name.len() + r#""":"#.len();
        name.to_owned()
    }

    fn value(&mut self, Scoped { name, value, scope }: Scoped<'a>) -> Json {
        match (KeywordInfo::named(name).map(|info| info.holds), value) {
            (Some(Holds::Schemas), _) => self.schema(value, scope),
            (Some(Holds::Named), Json::Object(schemas)) => schemas
                .iter()
                .map(|(name, one)| (self.key(name), self.schema(one, scope)))
                .collect(),
            (_, Json::String(reference)) if name == "$ref" => self.reference(reference, scope),
            _ => {
                self.bytes += value.to_string().len() + ",".len();
                value.clone()
            }
        }
    }

    fn reference(&mut self, reference: &str, scope: Scope) -> Json {
        self.refers = true;
        self.refers_to_nested |= !scope.starts_at(self.root);
        self.bytes += reference.len();
        match reference.strip_prefix('#') {
            Some(pointer)
                if self.wraps
                    && scope.starts_at(self.root)
                    && (pointer.is_empty() || pointer.starts_with('/'))
                    && !pointer.starts_with("/$defs/")
                    && !pointer.starts_with("/definitions/") =>
            {
                Json::String(format!("#/properties/{ROOT_KEY}{pointer}"))
            }
            _ => reference.into(),
        }
    }
}
