//! What a keyword means where it stands: the draft, and the schema that `#` refers to.

use super::keyword::{Keyword, KeywordInfo};
use super::private;
use crate::json::Json;

#[derive(Clone, Copy, PartialEq)]
enum Draft {
    /// And draft 3.
    Four,
    /// And draft 6.
    Seven,
    /// 2019-09 and later, and a schema that names none.
    Later,
}

/// The setting of a part of a schema.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    draft: Draft,
    reads_nullable: bool,
    /// The nearest enclosing schema that has an address of its own, or else the root.
    base: &'a Json,
}

impl<'a> Scope<'a> {
    /// The scope of a whole schema.
    pub fn of(root: &'a Json) -> Self {
        let uri = root.get("$schema").and_then(Json::as_str).unwrap_or("");
        let draft = match uri.split_once("draft-0") {
            Some((_, number)) if number.starts_with(['6', '7']) => Draft::Seven,
            Some(_) => Draft::Four,
            None => Draft::Later,
        };
        Scope { draft, reads_nullable: root.get(private::IGNORES_NULLABLE).is_none(), base: root }
    }

    /// The scope of the keywords of a schema that stands in this one.
    pub fn enter(self, schema: &'a Json) -> Self {
        let id = schema.get(self.id_keyword()).and_then(Json::as_str);
        let moves_base = id.is_some_and(|id| !id.starts_with('#')) && !self.is_bare_ref(schema);
        if moves_base { Scope { base: schema, ..self } } else { self }
    }

    /// Whether `#` means this schema.
    pub fn starts_at(self, schema: &Json) -> bool {
        std::ptr::eq(self.base, schema)
    }

    /// The keyword that gives a schema an address.
    pub fn id_keyword(self) -> &'static str {
        if self.draft == Draft::Four { "id" } else { "$id" }
    }

    /// Whether the keywords beside a `$ref` count. Up to draft 7 they do not.
    pub fn reads_ref_siblings(self) -> bool {
        self.draft == Draft::Later
    }

    /// Whether the schema is a reference, and nothing beside that counts.
    pub(super) fn is_bare_ref(self, schema: &Json) -> bool {
        !self.reads_ref_siblings() && schema.get("$ref").is_some()
    }

    /// Whether OpenAPI 3.0's `nullable` adds `null` to what the schema allows.
    pub(super) fn is_nullable(self, schema: &Json) -> bool {
        self.reads_nullable
            && schema.get("nullable") == Some(&Json::Bool(true))
            && !self.is_bare_ref(schema)
    }

    /// The keyword with this name, if the draft has one.
    pub(super) fn keyword(self, name: &str) -> Option<&'static KeywordInfo> {
        KeywordInfo::named(name).filter(|info| match info.keyword {
            Keyword::Const => self.draft != Draft::Four,
            Keyword::PrefixItems => self.draft == Draft::Later,
            _ => true,
        })
    }

    /// The target of a reference such as `#/$defs/node`, with the scope of its keywords.
    pub fn resolve(self, reference: &str) -> Option<(&'a Json, Scope<'a>)> {
        let pointer = percent_encoding::percent_decode_str(reference.strip_prefix('#')?);
        let pointer = pointer.decode_utf8().ok()?;
        let mut steps = pointer.split('/');
        if steps.next() != Some("") {
            return None;
        }
        steps.try_fold((self.base, self), |(parent, scope), step| {
            let child = match parent {
                Json::List(items) => items.get(step.parse::<usize>().ok()?),
                _ => parent.get(&step.replace("~1", "/").replace("~0", "~")),
            }?;
            Some((child, scope.enter(child)))
        })
    }
}

/// Whether a reference anywhere in the schema is dynamic, or names another document.
pub(super) fn has_foreign_reference(schema: &Json) -> bool {
    schema.members().iter().any(|(name, value)| {
        KeywordInfo::named(name).is_some_and(|info| match info.keyword {
            Keyword::Ref => value.as_str().is_some_and(|reference| !reference.starts_with('#')),
            Keyword::DynamicRef => true,
            _ => info.schemas(value).into_iter().any(has_foreign_reference),
        })
    })
}
