//! Looks around the answer for anything that seems to be a part of it.

use std::cell::LazyCell;
use std::ops::Range;

use super::mention::{Members, value_after};
use super::options::Options;
use super::prose::{may_be_example, overrules, trails_off, verdict_lines};
use super::row::may_join;
use super::standing::{Standing, is_template, standing};
use crate::align::{Aligner, Context};
use crate::flaw::{Flaw, FlawKind};
use crate::json::Seen;
use crate::locate::{Locator, Setting, Span, is_mark, is_stated};
use crate::read::{Document, Figures, Kind, NodeId, SyntaxFlaw};
use crate::shape::Schema;

/// The first thing that would be lost with the prose, where `own` are the answer's spans.
pub(super) fn leftover(
    document: Document,
    locator @ Locator { spans, stretches, .. }: &Locator,
    own: Range<usize>,
    schema: &Schema,
    options: Options,
) -> Option<Flaw> {
    let (earlier, later, own) = (&spans[..own.start], &spans[own.end..], &spans[own]);
    let (text, last) = (document.text, own.last()?);
    let flaw = |kind: FlawKind, at| Some(kind.at(at));
    // The model went back to thinking, and came to no end: `{…} <think>Wait, it is`.
    if locator.in_reasoning() {
        return flaw(FlawKind::LeftoverValue, last.end);
    }
    let ends_in_list = text[..last.end].trim_end_matches(|c| is_mark(c) || c == '}').ends_with(']');
    if has_loose_item(&text[..own[0].start], &text[last.end..], ends_in_list) {
        return flaw(FlawKind::Syntax(SyntaxFlaw::Fragment), last.end);
    }
    let context = Context { document, schema, settings: options.settings() };
    let mut search =
        Search { context, own, setting: own[0].setting(text), values: Seen::default() };
    let nodes = own[0].nodes.start..last.nodes.end;
    let mut members = Members::new(document, nodes.clone(), schema);
    // The validator judges an attempt, and an echo or a template says nothing.
    let is_stray = |span: &Span| {
        !matches!(standing(document, span, schema), Standing::Attempt | Standing::Echo)
            && !is_template(document, span, false)
    };
    let adjoin = |a: &Span, b: &Span| may_join(&text[a.end..b.start], schema) == Some("");
    for span in earlier.iter().filter(|span| !span.in_comment && is_stray(span)) {
        // An item in an earlier sentence is being talked about.
        let adjoins =
            earlier.last().is_some_and(|it| it.start == span.start && adjoin(it, &own[0]));
        if (adjoins || span.setting(text) >= Setting::OwnLines)
            && search.has_new_item(span, adjoins)
        {
            return flaw(FlawKind::LeftoverItems, span.start);
        }
        if search.contests(span) {
            return flaw(FlawKind::SeveralAnswers, span.start);
        }
    }
    let mut prose = String::new();
    for stretch in stretches.iter().filter(|stretch| stretch.range.start >= last.end) {
        let Some(part) = text.get(stretch.range.clone()) else { break };
        if let Some(at) = members.contradiction(part, stretch.is_code) {
            return flaw(FlawKind::LeftoverValue, stretch.range.start + at);
        }
        if !stretch.is_code {
            prose.extend([part, " "]);
        }
    }
    for span in later.iter().filter(|span| is_stray(span)) {
        let adjoins = span.start == later[0].start && adjoin(last, span);
        if span.halt.is_none() && members.is_named(span.start) && !search.restates(span.nodes.start)
        {
            return flaw(FlawKind::LeftoverValue, span.start);
        }
        if search.has_new_item(span, adjoins) {
            return flaw(FlawKind::LeftoverItems, span.start);
        }
        if search.contests(span) {
            return flaw(FlawKind::SeveralAnswers, span.start);
        }
    }
    if text[last.end..].chars().all(is_mark) {
        return None;
    }
    let prose = prose.trim_matches(is_mark);
    // Gathering them takes longer than reading the answer, and most prose never needs them.
    let figures = LazyCell::new(|| {
        let mut figures = Figures::default();
        own.iter().for_each(|span| figures.add(document, span.nodes.start, own.len() > 1));
        if own.len() > 1 {
            figures.add_list(own.len());
        }
        figures
    });
    if trails_off(text, last, prose, &figures) {
        flaw(FlawKind::Syntax(SyntaxFlaw::Placeholder), last.end)
    } else if overrules(prose, &figures) || context.corrects_choice(nodes, verdict_lines(prose)) {
        flaw(FlawKind::LeftoverValue, last.end)
    } else if may_be_example(document, &own[0], prose) {
        flaw(FlawKind::MayBeExample, own[0].start)
    } else {
        None
    }
}

/// Whether a scalar stands beside the answer as an item would: `"a", ["b"]`, `[9, 2], 3, 4`, or on
/// a line of its own after a list.
fn has_loose_item(before: &str, after: &str, is_list: bool) -> bool {
    let has_comma = after.starts_with(',');
    let next = value_after(after[usize::from(has_comma)..].trim_start());
    let ends_line = |rest: &str| rest.lines().take(1).all(is_only_marks);
    value_after(before.trim_start()).is_some_and(|(_, rest)| rest.trim() == ",")
        || next.is_some_and(|(_, rest)| {
            has_comma && rest.starts_with(',') || (has_comma || is_list) && ends_line(rest)
        })
}

fn is_only_marks(text: &str) -> bool {
    text.chars().all(|c| is_mark(c) || c == '.')
}

struct Search<'a> {
    context: Context<'a>,
    own: &'a [Span],
    setting: Setting,
    /// The fingerprint of each value in the answer, once one is needed.
    values: Seen,
}

impl Search<'_> {
    /// Whether a span is an item, or a list with one, that fits one of the answer's lists and is
    /// not in it. One that `adjoins` the answer has no prose to say that it is something else.
    fn has_new_item(&mut self, span: &Span, adjoins: bool) -> bool {
        let (Context { document, schema, .. }, root) = (self.context, span.nodes.start);
        if span.is_scalar || span.nodes.is_empty() || schema.outline.items.is_empty() {
            return false;
        }
        if span.halt.is_some() || document.has_bare_word(&span.nodes) {
            // A broken item is known by its keys.
            let mut keys = span.nodes.clone().filter(|&id| document.node(id).is_key());
            let has_value = |key: &NodeId| key + 1 < span.nodes.end;
            return keys
                .next()
                .filter(has_value)
                .is_some_and(|key| self.is_item_key(&document.string(key)));
        }
        let (setting, is_code) = (span.setting(document.text), span.fenced && !span.leads);
        if !is_stated(document, span) && setting != Setting::Embedded {
            return false;
        }
        let is_set_apart = adjoins || !is_code && setting >= Setting::AfterColon;
        let mut aligner = Aligner::new(self.context, root);
        // Records count under any key, as in `{"more": [{…}]}`.
        let nodes = |kind| span.nodes.clone().filter(move |&id| document.node(id).kind == kind);
        let lists = nodes(Kind::List).filter(|&list| list == root || adjoins);
        let items = lists.flat_map(|list| document.children(list));
        let mut values = items.chain([root]).chain(nodes(Kind::Object));
        values.any(|value| {
            let kind = document.node(value).kind;
            // Numbers in brackets are all over ordinary prose.
            let may_be_item =
                is_set_apart || kind == Kind::Object || kind == Kind::String && !is_code;
            let has_keys = kind == Kind::Object
                && document.children(value).all(|key| self.is_item_key(&document.string(key)))
                && document.children(value).nth(usize::from(!adjoins)).is_some();
            may_be_item
                && (has_keys
                    || schema.outline.items.iter().any(|&item| aligner.is_item(value, item)))
                && !self.restates(value)
        })
    }

    fn is_item_key(&self, key: &str) -> bool {
        let schema = self.context.schema;
        let mut objects = schema.outline.items.iter().flat_map(|&item| &schema.shape(item).objects);
        schema.outline.declares_anywhere(key) && objects.any(|object| object.names.contains(key))
    }

    /// Whether the answer has this value already.
    fn restates(&mut self, value: NodeId) -> bool {
        let document = self.context.document;
        if self.values.is_empty() {
            for span in self.own {
                document.fingerprint(span.nodes.start, &mut self.values);
            }
        }
        self.values.contains(&document.fingerprint(value, &mut Seen::default()))
    }

    /// Whether a value without the schema's keys is put forward as plainly as the answer, which may
    /// then be only an example: `Example: {…} Answer: {"found": false}`.
    fn contests(&mut self, span: &Span) -> bool {
        let (text, first) = (self.context.document.text, &self.own[0]);
        let (own, other) = (self.setting, span.setting(text));
        let written = &text[span.start..span.end];
        let is_report = written.starts_with('{') && span.nodes.len() > 1 || written == "null";
        let contests = if span.fenced && !span.leads && other < Setting::OwnLines {
            false
        } else if span.start < first.start {
            is_report && other == Setting::Fenced && own < Setting::OwnLines
        } else if is_report {
            let has_last_word = (span.fenced || !first.fenced)
                && is_only_marks(&text[span.end..])
                && first.introduction(text).and(span.introduction(text)).is_some();
            other >= own || other >= Setting::OwnLines || has_last_word
        } else {
            other == Setting::Fenced && !first.fenced && !first.leads && span.halt.is_none()
        };
        contests && (span.halt.is_some() || !self.restates(span.nodes.start))
    }
}
