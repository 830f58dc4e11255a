//! The dialects that take any keyword. They only want an object at the root, or no references.

use super::budget::{Budget, MAX_TEXT_BYTES};
use super::keyword::{self, Holds, Keyword};
use super::text::Text;
use super::{Dialect, Rewrite};
use crate::align::Undo;
use crate::json::{Json, push_escaped};

type Member = (String, Json);

struct Copier<'a> {
    root: &'a Json,
    ignores_ref_siblings: bool,
    out: Text,
    inlines: bool,
    wraps: bool,
    /// Whether a reference was written, so that the definitions are needed.
    refers: bool,
    /// The schemas that are being inlined.
    open: Vec<&'a Json>,
    /// Spent by inlining alone: when it runs out, the references stay.
    budget: Budget<'a>,
}

pub fn rewrite<'a>(root: &'a Json, dialect: Dialect, budget: &mut Budget<'a>) -> Rewrite {
    if dialect == Dialect::Plain {
        let schema = match root {
            Json::Bool(true) => String::from("{}"),
            Json::Bool(false) => String::from(r#"{"not":{}}"#),
            _ => root.to_text(),
        };
        return Rewrite { schema, undo: 0, unenforced: Vec::new() };
    }
    let movable = !keyword::has_foreign_reference(root);
    let mut copier = copy(root, movable, movable && dialect == Dialect::Inlined);
    if !copier.budget.spend(0) {
        copier = copy(root, movable, false);
    }
    if copier.wraps && !movable {
        budget.refuse("its root is no object, and its references do not let it move", None);
    }
    let undo = if copier.wraps { Undo::ROOT_VALUE } else { 0 };
    Rewrite { schema: copier.out.0, undo, unenforced: Vec::new() }
}

fn copy(root: &Json, movable: bool, inlines: bool) -> Copier<'_> {
    let mut copier = Copier {
        root,
        ignores_ref_siblings: keyword::ignores_ref_siblings(root),
        out: Text(String::from("{")),
        inlines,
        wraps: false,
        refers: false,
        open: vec![root],
        budget: Budget::new(root),
    };
    let mut members = copier.members(root, movable);
    let is_union = |name| get(&members, name).is_some();
    copier.wraps = get(&members, "type").and_then(Json::as_str) != Some("object")
        || ["anyOf", "oneOf", "allOf", "enum", "not"].into_iter().any(is_union);
    members.retain(|(name, _)| !stays_at_root(name));
    if copier.wraps {
        copier.out.push(r#""type":"object","properties":{"value":{"#);
        if matches!(root, Json::Bool(false)) {
            copier.out.push(r#""not":{}"#);
        }
        copier.keywords(&members);
        copier.out.close(r#"}},"required":["value"],"additionalProperties":false,"#);
    } else {
        copier.keywords(&members);
        // OpenAI refuses a function whose parameters lack this keyword.
        if get(&members, "properties").is_none() {
            copier.out.push(r#""properties":{},"#);
        }
    }
    let needs_definitions = copier.refers || !inlines;
    copier.inlines = false;
    for member in root.members() {
        if stays_at_root(&member.0) && (needs_definitions || member.1.members().is_empty()) {
            copier.keywords(&[member]);
        }
    }
    copier.out.close("}");
    copier
}

fn stays_at_root(name: &str) -> bool {
    ["$schema", "$id", "$defs", "definitions"].contains(&name)
}

#[inline(never)]
fn get<'a>(members: &[&'a Member], name: &str) -> Option<&'a Json> {
    members.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

impl<'a> Copier<'a> {
    /// The members of `schema`, with those of its reference's target in its place if `follow`.
    fn members(&mut self, schema: &'a Json, follow: bool) -> Vec<&'a Member> {
        let mut members: Vec<_> = schema.members().iter().collect();
        while follow
            && let Some(reference) = get(&members, "$ref").and_then(Json::as_str)
            && self.budget.spend(self.budget.reference_cost + self.open.len())
            && let Some(target @ Json::Object(added)) = self.root.resolve(reference)
            && self.budget.spend(added.len().saturating_mul(50 + members.len()))
            && !self.open.iter().any(|open| std::ptr::eq(*open, target))
            && members.iter().all(|(name, _)| self.can_join(name, target))
        {
            self.open.push(target);
            members.retain(|(name, _)| name != "$ref");
            for member in added {
                let names_target = member.0 == "$anchor" || member.0 == "$id";
                if !names_target && get(&members, &member.0).is_none() {
                    members.push(member);
                }
            }
        }
        members
    }

    /// Whether a keyword beside a `$ref` means the same among the keywords of its target.
    fn can_join(&self, name: &str, target: &Json) -> bool {
        keyword::entry(name).is_none_or(|entry| {
            entry.types == 0
                || entry.keyword == Keyword::Ref
                || !self.ignores_ref_siblings
                    && entry.holds == Holds::Data
                    && target.get(name).is_none()
        })
    }

    /// Writes a schema, or a list of them, and a comma.
    fn schema(&mut self, schema: &'a Json) {
        let open = self.open.len();
        if self.inlines
            && !self.budget.enter(if self.out.0.len() > MAX_TEXT_BYTES { !0 } else { 0 })
        {
            return;
        }
        match schema {
            Json::Object(_) => {
                let members = self.members(schema, self.inlines);
                self.out.push("{");
                self.keywords(&members);
                self.out.close("}");
            }
            Json::List(schemas) => {
                self.out.push("[");
                schemas.iter().for_each(|schema| self.schema(schema));
                self.out.close("]");
            }
            _ => schema.write(&mut self.out.0),
        }
        self.out.push(",");
        self.open.truncate(open);
        if self.inlines {
            self.budget.leave();
        }
    }

    fn keywords(&mut self, members: &[&'a Member]) {
        for (name, value) in members {
            self.out.quote(name, ":");
            match (keyword::entry(name).map(|entry| entry.holds), value) {
                (Some(Holds::Schemas), _) => self.schema(value),
                (Some(Holds::Named), Json::Object(schemas)) => {
                    self.out.push("{");
                    for (name, schema) in schemas {
                        self.out.quote(name, ":");
                        self.schema(schema);
                    }
                    self.out.close("},");
                }
                (_, Json::String(reference)) if name == "$ref" => self.reference(reference),
                _ => self.out.value(value),
            }
        }
        // OpenAI refuses an array without this keyword, strict or not.
        let types = get(members, "type").map_or(0, keyword::types_named);
        if types & keyword::ARRAY != 0
            && get(members, "items").or(get(members, "unevaluatedItems")).is_none()
        {
            self.out.push(r#""items":{},"#);
        }
    }

    fn reference(&mut self, reference: &str) {
        self.refers = true;
        self.out.push("\"");
        let mut rest = reference;
        if self.wraps
            && let Some(pointer) = reference.strip_prefix('#')
            && (pointer.is_empty() || pointer.starts_with('/'))
            && !pointer.starts_with("/$defs/")
            && !pointer.starts_with("/definitions/")
        {
            self.out.push("#/properties/value");
            rest = pointer;
        }
        push_escaped(&mut self.out.0, rest);
        self.out.push("\",");
    }
}
