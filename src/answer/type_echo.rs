//! Recognises a model that repeats the TypeScript types which it was shown. Parts of them read as
//! values: the comment in `type Answer = Array<string> // Such as ["steel"]`, or `{ kind: "a" }`.

use std::iter;
use std::ops::Range;

use foldhash::HashSet;

use crate::locate::Span;
use crate::schema::{Graph, ROOT_TYPE, typescript};
use crate::shape::Schema;

/// How each thing opens and closes that a copy of a type may add, drop or write otherwise.
const INESSENTIAL: [(&str, &str); 4] = [("//", "\n"), ("/*", "*/"), ("Array", ""), ("[]", "")];

/// The stretches of a reply that repeat the schema's types. Each list is in order.
#[derive(Default)]
pub(super) struct TypeEcho {
    lines: Vec<Range<usize>>,
    roots: Vec<Range<usize>>,
}

impl TypeEcho {
    pub(super) fn find(text: &str, spans: &[Span], schema: &Schema) -> Self {
        if let Some(source) = &schema.source
            && looks_like_types(text, spans)
            && let Some(types) = typescript(&Graph::new(source))
        {
            return TypeEcho {
                lines: copied_lines(text, &types),
                roots: copied_roots(text, &types),
            };
        }
        TypeEcho::default()
    }

    pub(super) fn covers(&self, text: &str, span: &Span) -> bool {
        let holds = |runs: &[Range<usize>]| {
            let run = runs.get(runs.partition_point(|run| run.end <= span.start));
            run.filter(|run| run.start <= span.start && span.end <= run.end).cloned()
        };
        // A type of nothing but literals is also its own one value.
        let is_more =
            |root: Range<usize>| root.len() > span.end - span.start || is_item(text, span);
        holds(&self.lines).is_some() || holds(&self.roots).is_some_and(is_more)
    }
}

/// The runs of a reply's lines and comments that the types have too.
fn copied_lines(text: &str, types: &str) -> Vec<Range<usize>> {
    let parts = types.lines().flat_map(code_and_comment);
    let shown: HashSet<_> = parts.map(gist).filter(|gist| !gist.is_empty()).collect();
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let start = match code_and_comment(line) {
            [code, _] if shown.contains(&gist(code)) => end - line.len(),
            [_, comment] if shown.contains(&gist(comment)) => end - comment.len(),
            _ => continue,
        };
        match runs.last_mut() {
            Some(run) if run.end == start => run.end = end,
            _ => runs.push(start..end),
        }
    }
    runs
}

fn code_and_comment(line: &str) -> [&str; 2] {
    line.split_once("//").unwrap_or((line, "")).into()
}

/// What a line says in any layout: the same for `type Answer = Array<string>` and
/// `> export type Answer = string[];`. Unlike `essence` it keeps quotes, which are all that tells
/// an answer's `"done": true` from the type's line.
fn gist(line: &str) -> String {
    let pieces = after_root_name(line).unwrap_or(line).split("Array");
    pieces.flat_map(str::chars).filter(|&c| c.is_alphanumeric() || "{}|\"".contains(c)).collect()
}

/// Where the root type stands whole, under any name, in any quotes and on any number of lines:
/// `{ done: true } | null` is not a choice of its first branch.
fn copied_roots(text: &str, types: &str) -> Vec<Range<usize>> {
    let letters = |text| essence(text).map(|(_, letter)| letter).collect::<String>();
    let root = after_root_name(types).and_then(|rest| rest.split("\ntype ").next());
    let root = letters(root.unwrap_or(""));
    // Nothing shorter can hold a pair of brackets.
    if root.len() < 2 {
        return Vec::new();
    }
    let (mut places, mut passed) = (essence(text).map(|(at, _)| at), 0);
    let reply = letters(text);
    let copies = reply.match_indices(&root).filter_map(|(index, _)| {
        let (first, last) = (places.nth(index - passed)?, places.nth(root.len() - 2)?);
        passed = index + root.len();
        Some(first..last + 1)
    });
    copies.collect()
}

/// The ASCII characters that every way to write a type has, each with its place.
fn essence(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut at = 0;
    let characters = iter::from_fn(move || {
        while let Some((open, close)) = INESSENTIAL.iter().find(|it| text[at..].starts_with(it.0)) {
            at += open.len();
            at = text[at..].find(close).map_or(text.len(), |length| at + length + close.len());
        }
        let (start, character) = (at, text[at..].chars().next()?);
        at += character.len_utf8();
        Some((start, character))
    });
    characters.filter(|&(_, c)| c.is_ascii_alphanumeric() || "{}[]|".contains(c))
}

/// What follows the name in `type Answer = …` or `interface Answer {…`.
fn after_root_name(text: &str) -> Option<&str> {
    let mut rests = text.match_indices(ROOT_TYPE).map(|(at, name)| &text[at + name.len()..]);
    rests.find(|rest| rest.trim_start().starts_with(['=', '{']))
}

/// Whether a value stands in a comment or beside a type's operator, or the root type is declared
/// outside the well-formed values, which are most of a reply.
fn looks_like_types(text: &str, spans: &[Span]) -> bool {
    let mut start = 0;
    for span in spans.iter().filter(|span| span.halt.is_none()) {
        let prose = &text[start..span.start];
        let line = prose.rsplit('\n').next().unwrap_or("");
        if line.contains("//") || line.contains("/*") || after_root_name(prose).is_some() {
            return true;
        }
        start = span.end;
    }
    after_root_name(&text[start..]).is_some() || spans.iter().any(|span| is_operand(text, span))
}

/// Whether a span may be a branch of a union, or a list's item type.
fn is_operand(text: &str, span: &Span) -> bool {
    let after = text[span.end..].trim_start();
    after.starts_with('|')
        || after.starts_with("/*")
        || text[..span.start].trim_end().ends_with('|')
        || is_item(text, span)
}

fn is_item(text: &str, span: &Span) -> bool {
    text[..span.start].trim_end().ends_with("Array<")
}
