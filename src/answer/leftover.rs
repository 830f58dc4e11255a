//! Looks around the answer for anything that seems to be a part of it.

use std::ops::Range;

use super::mention::{Members, value_after};
use super::options::Options;
use super::row::may_join;
use super::standing::{Standing, is_template, standing};
use crate::align::{Aligner, Context, may_be_wrapper};
use crate::flaw::{Flaw, FlawKind};
use crate::json::Seen;
use crate::locate::{Role, Span, prose_end, role};
use crate::read::{Document, Kind, NodeId, SyntaxFlaw, admits_omission};
use crate::shape::Schema;

/// A longer remark after the answer is a sentence of its own.
const MAX_REMARK_WORDS: usize = 6;

/// The first thing that would be lost with the prose, where `own` is the answer's among `spans`.
pub(super) fn leftover(
    document: Document,
    spans: &[Span],
    own: Range<usize>,
    schema: &Schema,
    options: Options,
) -> Option<Flaw> {
    let (earlier, later, own) = (&spans[..own.start], &spans[own.end..], &spans[own]);
    let (text, last) = (document.text, own.last()?);
    let flaw = |kind, at| Some(Flaw { kind, path: Vec::new(), at: Some(at) });
    if trails_off(&text[last.end..]) {
        return flaw(FlawKind::Syntax(SyntaxFlaw::Placeholder), last.end);
    }
    if has_loose_item(&text[..own[0].start], &text[last.end..], text[..last.end].ends_with(']')) {
        return flaw(FlawKind::Syntax(SyntaxFlaw::Fragment), last.end);
    }
    let context = Context { document, schema, settings: options.settings() };
    let mut search = Search { context, own, values: Seen::default() };
    let mut members =
        Members::new(document, own[0].nodes.start..last.nodes.end, schema, last.fenced);
    // After a fenced report, a value in a sentence is only what an answer would have looked like.
    let is_inline = !own[0].fenced && !is_set_apart(text, &own[0]);
    let is_rival = |span: &&Span| span.fenced && span.leads && is_report(document, span, schema);
    if let Some(report) = earlier.iter().find(is_rival).filter(|_| is_inline) {
        return flaw(FlawKind::SeveralAnswers, report.start);
    }
    // The validator judges an attempt, and an echo or a template says nothing.
    let is_stray = |span: &&Span| {
        !matches!(standing(document, span, schema), Standing::Attempt | Standing::Echo)
            && !is_template(document, span, false)
    };
    let adjoin = |a: &Span, b: &Span| may_join(&text[a.end..b.start], schema) == Some("");
    // An item further back is taken for the input, or a draft.
    if let Some(span) = earlier.last().filter(|span| adjoin(span, &own[0])).filter(is_stray)
        && search.has_new_item(span, true)
    {
        return flaw(FlawKind::LeftoverItems, span.start);
    }
    let mut start = last.end;
    for span in later.iter().map(Some).chain([None]) {
        let end = prose_end(text, start, span.map_or(text.len(), |span| span.start));
        if let Some(at) = members.contradiction(start, end) {
            return flaw(FlawKind::LeftoverValue, at);
        }
        let Some(span) = span else {
            // `Format: {…} Answer: null`, where the scalar is no span.
            let may_be_example = !own[0].fenced && is_introduced(text, &own[0]);
            let at = members.last_null(start).filter(|_| may_be_example && end == text.len())?;
            return flaw(FlawKind::SeveralAnswers, at);
        };
        let adjoins = start == last.end && adjoin(last, span);
        start = span.end;
        if !is_stray(&span) {
            continue;
        }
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
    None
}

/// Whether the text after an answer starts by admitting that there is more: `...`, `etc.` or
/// `(and 40 more)`, but not a new sentence such as `Need more rows?`.
fn trails_off(after: &str) -> bool {
    let remark = after.trim_start_matches(|c: char| c.is_whitespace() || "`~/*#[(,".contains(c));
    let is_aside = after[..after.len() - remark.len()].contains(['(', '[', '/']);
    let phrase = remark.split(['\n', ')', '[', ']', ':']).next().unwrap_or("");
    ["..", ". .", "…", "⋯"].iter().any(|ellipsis| remark.starts_with(ellipsis))
        || (is_aside || phrase.starts_with(char::is_lowercase))
            && phrase.split(' ').count() <= MAX_REMARK_WORDS
            && admits_omission(phrase, false)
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
    text.chars().all(|c| c.is_whitespace() || "`~*.".contains(c))
}

/// Whether a colon leads up to a span, or to its fence.
fn is_introduced(text: &str, span: &Span) -> bool {
    let is_language = |c: char| span.fenced && c.is_ascii_alphanumeric();
    let before = text[..span.start].trim_end().trim_end_matches(is_language);
    before.trim_end_matches(|c: char| c.is_whitespace() || "`~*".contains(c)).ends_with([':', '：'])
}

struct Search<'a> {
    context: Context<'a>,
    own: &'a [Span],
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
        if role(document, span) != Role::Candidate {
            return false;
        }
        let before = document.text[..span.start].trim_end();
        let is_set_apart =
            is_set_apart(document.text, span) || before.ends_with([':', '}', ']']) || adjoins;
        let is_code = span.fenced && before.ends_with(['=', '(']);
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

    /// Whether a later span is put forward as the answer more plainly than the answer itself, as
    /// in `Example: {…} Answer: {"error": "…"}`.
    fn contests(&mut self, span: &Span) -> bool {
        let (Context { document, schema, .. }, first) = (self.context, &self.own[0]);
        let is_object = document.text[span.start..].starts_with('{');
        let is_inline = !first.leads && !is_set_apart(document.text, first);
        let is_report = is_report(document, span, schema);
        // `Example: {…} Answer: {"found": false}`, in any language.
        let has_last_word = span.halt.is_none()
            && (is_object || &document.text[span.start..span.end] == "null")
            && (span.fenced || !first.fenced)
            && is_only_marks(&document.text[span.end..])
            && is_introduced(document.text, first)
            && is_introduced(document.text, span);
        if has_last_word && !self.restates(span.nodes.start) {
            true
        } else if !is_set_apart(document.text, span) {
            is_report && is_inline
        } else if span.fenced {
            is_report || !first.fenced && !first.leads && (is_object || span.halt.is_none())
        } else {
            is_report || is_object && is_inline
        }
    }
}

/// Whether a span is an object that starts with an undeclared key such as `error`.
fn is_report(document: Document, span: &Span, schema: &Schema) -> bool {
    span.nodes.clone().nth(1).filter(|&id| document.node(id).is_key()).is_some_and(|key| {
        let key = document.string(key);
        !may_be_wrapper(schema, &key) && !schema.outline.declares_anywhere(&key)
    })
}

/// Whether a span opens a fence, or has its lines to itself.
fn is_set_apart(text: &str, span: &Span) -> bool {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match span.fenced {
        true => span.leads,
        false => before.ends_with('\n') && (after.is_empty() || after.starts_with(['\n', '\r'])),
    }
}
