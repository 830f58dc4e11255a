//! Recognises a model that repeats the TypeScript types which it was shown. Parts of them read as
//! values: the comment in `type Answer = Array<string> // Such as ["steel"]`, or `{ kind: "a" }`.

use std::ops::Range;

use foldhash::HashSet;

use crate::locate::Span;
use crate::prompt::{ROOT_TYPE, typescript};
use crate::schema::Graph;
use crate::shape::Schema;

/// The runs of a reply's lines that are lines of the schema's types, in order.
pub(super) struct TypeEcho(Vec<Range<usize>>);

impl TypeEcho {
    pub(super) fn find(text: &str, spans: &[Span], schema: &Schema) -> Self {
        let mut runs: Vec<Range<usize>> = Vec::new();
        if let Some(source) = &schema.source
            && declares_root(text, spans)
            && let Some(types) = typescript(&Graph::new(source))
        {
            let shown: HashSet<_> = types.lines().map(str::trim).collect();
            let mut start = 0;
            for line in text.split_inclusive('\n') {
                let end = start + line.len();
                match runs.last_mut() {
                    _ if !shown.contains(line.trim()) => {}
                    Some(run) if run.end == start => run.end = end,
                    _ => runs.push(start..end),
                }
                start = end;
            }
        }
        TypeEcho(runs)
    }

    pub(super) fn covers(&self, span: &Span) -> bool {
        let run = self.0.get(self.0.partition_point(|run| run.end <= span.start));
        run.is_some_and(|run| run.start <= span.start && span.end <= run.end)
    }
}

/// Whether the root type is declared outside the well-formed values, which are most of a reply.
fn declares_root(text: &str, spans: &[Span]) -> bool {
    let declares =
        |prose: &str| prose.contains('=') && prose.contains(&format!("type {ROOT_TYPE} ="));
    let mut start = 0;
    for span in spans.iter().filter(|span| span.halt.is_none()) {
        if declares(&text[start..span.start]) {
            return true;
        }
        start = span.end;
    }
    declares(&text[start..])
}
