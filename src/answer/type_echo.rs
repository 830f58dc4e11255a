//! Recognises a model that repeats the TypeScript types which it was shown. Parts of them read as
//! values: the comment in `type Answer = Array<string> // Such as ["steel"]`, or `{ kind: "a" }`.

use std::ops::Range;

use foldhash::HashSet;

use crate::locate::Span;
use crate::prompt::{ROOT_TYPE, typescript};
use crate::schema::Graph;
use crate::shape::Schema;

/// The runs of a reply's lines and comments that the schema's types have too, in order.
pub(super) struct TypeEcho(Vec<Range<usize>>);

impl TypeEcho {
    pub(super) fn find(text: &str, spans: &[Span], schema: &Schema) -> Self {
        let mut runs: Vec<Range<usize>> = Vec::new();
        if let Some(source) = &schema.source
            && looks_like_types(text, spans)
            && let Some(types) = typescript(&Graph::new(source))
        {
            let parts = types.lines().flat_map(code_and_comment);
            let shown: HashSet<_> = parts.map(gist).filter(|gist| !gist.is_empty()).collect();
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
        }
        TypeEcho(runs)
    }

    pub(super) fn covers(&self, span: &Span) -> bool {
        let run = self.0.get(self.0.partition_point(|run| run.end <= span.start));
        run.is_some_and(|run| run.start <= span.start && span.end <= run.end)
    }
}

fn code_and_comment(line: &str) -> [&str; 2] {
    line.split_once("//").unwrap_or((line, "")).into()
}

/// What a line says in any layout: the same for `type Answer = Array<string>` and
/// `> export type Answer = string[];`.
fn gist(line: &str) -> String {
    let pieces = after_root_name(line).unwrap_or(line).split("Array");
    pieces.flat_map(str::chars).filter(|&c| c.is_alphanumeric() || "{}|\"".contains(c)).collect()
}

/// What follows the name in `type Answer = …` or `interface Answer {…`.
fn after_root_name(text: &str) -> Option<&str> {
    let mut rests = text.match_indices(ROOT_TYPE).map(|(at, name)| &text[at + name.len()..]);
    rests.find(|rest| rest.trim_start().starts_with(['=', '{']))
}

/// Whether a value stands in a comment, or the root type is declared outside the well-formed
/// values, which are most of a reply.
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
    after_root_name(&text[start..]).is_some()
}
