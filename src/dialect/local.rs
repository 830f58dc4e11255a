//! Fits a rewritten schema to what the servers of local models take: llama.cpp's grammars, which
//! Ollama's formats use too, and Ollama's tools.

use foldhash::HashSet;

use super::pattern::{MAX_REPEATS, for_grammar};
use crate::json::Json;
use crate::schema::{
    Constraint, Holds, Keyword, KeywordInfo, Site, add_note, count, restates_format, shown_value,
};

/// What reads the schema in a local server.
#[derive(Clone, Copy, PartialEq)]
pub enum LocalReader {
    /// Compiles it to a grammar.
    Grammar,
    /// Shows a few of its keywords to the model, and drops the others.
    OllamaTool,
}

struct Fitter {
    reader: LocalReader,
    /// Whether `oneOf` becomes `anyOf`.
    opens_unions: bool,
    lost: Vec<Site>,
}

/// `schema`, a rewrite of `source`, as `reader` takes it. The rules that are lost join `unenforced`.
pub fn fit(
    source: &Json,
    schema: &Json,
    reader: LocalReader,
    unenforced: &mut HashSet<Site>,
) -> Json {
    let mut fitter = Fitter { reader, opens_unions: false, lost: Vec::new() };
    // The source is fitted only to learn the places of those rules in it.
    fitter.schema(source);
    // Branches that differed only in a lost rule would both fit. A reference may need the old name.
    fitter.opens_unions = (reader == LocalReader::OllamaTool || !fitter.lost.is_empty())
        && !source.to_string().contains("/oneOf/");
    if fitter.opens_unions {
        fitter.lost.clear();
        fitter.schema(source);
    }
    unenforced.extend(&fitter.lost);
    fitter.schema(schema)
}

impl Fitter {
    /// Fits a schema, or a list of them.
    fn schema(&mut self, schema: &Json) -> Json {
        match schema {
            Json::Object(_) => self.keywords(schema),
            Json::List(all) => Json::List(all.iter().map(|one| self.schema(one)).collect()),
            // Ollama answers a boolean with status 400.
            Json::Bool(fits) if self.reader == LocalReader::OllamaTool => {
                Json::from_iter((!fits).then_some(("not", Json::Object(Vec::new()))))
            }
            _ => schema.clone(),
        }
    }

    fn keywords(&mut self, owner: &Json) -> Json {
        let described = owner.get("description").and_then(Json::as_str).unwrap_or("");
        let mut description = described.to_owned();
        let mut copy = Vec::new();
        for (name, value) in owner.members() {
            let Some(info) = KeywordInfo::named(name) else {
                copy.push((name.as_str(), value.clone()));
                continue;
            };
            let rule = Constraint { info, value, owner };
            copy.extend(match self.reader {
                _ if name == "oneOf" && self.opens_unions && owner.get("anyOf").is_none() => {
                    self.lost.push(rule.site());
                    Some(("anyOf", self.schema(value)))
                }
                LocalReader::Grammar => self.for_grammar(&rule, &mut description),
                LocalReader::OllamaTool => Some(self.for_ollama_tool(&rule, &mut description)),
            });
        }
        if description != described {
            copy.retain(|(name, _)| *name != "description");
            copy.push(("description", Json::String(description)));
        }
        Json::from_iter(copy)
    }

    fn within(&mut self, &Constraint { info, value, .. }: &Constraint) -> Json {
        match (info.holds, value) {
            (Holds::Schemas, _) => self.schema(value),
            (Holds::Named, Json::Object(all)) => {
                all.iter().map(|(name, one)| (name.as_str(), self.schema(one))).collect()
            }
            _ => value.clone(),
        }
    }

    fn for_grammar(
        &mut self,
        rule: &Constraint,
        notes: &mut String,
    ) -> Option<(&'static str, Json)> {
        let name = rule.info.name;
        let kept = match name {
            "pattern" => {
                // A grammar's own date-time and uuid allow offsets and versions that Zod refuses.
                let format = rule.owner.get("format").and_then(Json::as_str);
                let is_needed =
                    !restates_format(rule.owner) || matches!(format, Some("date-time" | "uuid"));
                rule.value.as_str().filter(|_| is_needed).and_then(for_grammar).map(Json::String)
            }
            "minLength" | "maxLength" | "minItems" | "maxItems"
                if count(rule.value).is_some_and(|count| count > MAX_REPEATS) =>
            {
                None
            }
            // No grammar is made of these, and to loosen what they hold would forbid values.
            "not" | "if" | "contains" => Some(rule.value.clone()),
            _ => Some(self.within(rule)),
        };
        if kept.is_none() {
            self.lose(rule, notes);
        }
        kept.map(|value| (name, value))
    }

    /// What Ollama drops is sent all the same: without it the other keywords could mean more.
    fn for_ollama_tool(&mut self, rule: &Constraint, notes: &mut String) -> (&'static str, Json) {
        let Constraint { info, value, owner } = *rule;
        match info.keyword {
            Keyword::Properties | Keyword::AnyOf | Keyword::Definitions => {
                return (info.name, self.within(rule));
            }
            Keyword::Const if owner.get("enum").is_none() => {
                return ("enum", Json::List(vec![value.clone()]));
            }
            // All that stands under `items` is shown as it is.
            Keyword::Type | Keyword::Enum | Keyword::Required | Keyword::Items => {}
            Keyword::Ref | Keyword::Default => add_note(notes, info.name, value),
            Keyword::AdditionalProperties if value.members().is_empty() => {
                self.lost.extend((*value == Json::Bool(false)).then(|| rule.site()));
            }
            _ if info.is_annotation() => {}
            _ => self.lose(rule, notes),
        }
        (info.name, value.clone())
    }

    fn lose(&mut self, rule: &Constraint, notes: &mut String) {
        self.lost.push(rule.site());
        if let Some(value) = shown_value(rule) {
            add_note(notes, rule.info.name, &value);
        }
    }
}
