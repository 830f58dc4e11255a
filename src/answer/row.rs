//! Reads values that stand in a row as the list that was asked for.

use super::options::Options;
use super::standing::Standing;
use crate::align::{Aligner, Context, Mode, Reading, align_row, names_other_thing};
use crate::flaw::{Flaw, FlawKind};
use crate::locate::{Span, is_fragment};
use crate::read::{Document, Kind, SyntaxFlaw};
use crate::shape::{ListShape, Schema};

/// The list that a row may stand for. Where an object is an answer too, several are rivals.
pub fn row_list(schema: &Schema, options: Options) -> Option<&ListShape> {
    let root = schema.shape(schema.root);
    let [list] = &root.lists[..] else { return None };
    let is_plain = list.is_stated && list.prefix.is_empty() && root.objects.is_empty();
    (is_plain && options.settings().mode == Mode::Align).then_some(list)
}

/// Whether a span was meant as one item of the list, and is no answer by itself.
pub fn is_row_item(context: Context, span: &Span, list: &ListShape) -> bool {
    let (Context { document, schema, .. }, node) = (context, span.nodes.start);
    let mut nodes = span.nodes.clone().map(|id| document.node(id));
    if span.halt.is_some() || span.is_scalar || nodes.any(|node| node.kind == Kind::Hole) {
        return false;
    }
    let mut aligner = Aligner::new(context, node);
    match document.node(node).kind {
        Kind::Object => {
            document.children(node).any(|key| schema.outline.declares(&document.string(key)))
                || !schema.shape(list.rest).is_any && aligner.is_item(node, list.rest)
        }
        Kind::List => aligner.is_item(node, list.rest) && !aligner.admits(node, schema.root),
        _ => false,
    }
}

/// Whether the text between two items is a mere separator, with the name of its tags if it has any.
pub fn may_join<'a>(gap: &'a str, schema: &Schema) -> Option<&'a str> {
    let is_separator = |text: &str| matches!(text.trim(), "" | "," | "，");
    if is_separator(gap) {
        return Some("");
    }
    let (closed, rest) = gap.trim().strip_prefix("</")?.split_once('>')?;
    let (between, opened) = rest.strip_suffix('>')?.split_once('<')?;
    // Two examples are not the answer, and neither are two calls.
    let is_item_tag =
        (!names_other_thing(closed) || schema.outline.declares(closed)) && !closed.contains("call");
    (opened.split(' ').next() == Some(closed) && is_separator(between) && is_item_tag)
        .then_some(closed)
}

/// The first and last span that a row would have to cover: all that may be the answer, and an
/// object that stands right after them, such as `{"error": "…"}`.
pub(super) fn row_range(
    text: &str,
    spans: &[Span],
    standings: &[Standing],
    schema: &Schema,
) -> Option<(usize, usize)> {
    let counts = |it: &Standing| matches!(it, Standing::Attempt | Standing::Bystander);
    let (first, last) = (standings.iter().position(counts)?, standings.iter().rposition(counts)?);
    let goes_on = spans.get(last + 1).is_some_and(|next| {
        text[next.start..].starts_with('{')
            && may_join(&text[spans[last].end..next.start], schema).is_some()
    });
    Some((first, last + usize::from(goes_on)))
}

/// The reading of `spans` as one list, if they are a row.
pub(super) fn read_row(
    document: Document,
    spans: &[Span],
    schema: &Schema,
    options: Options,
) -> Option<Result<Reading, Flaw>> {
    let (list, text) = (row_list(schema, options)?, document.text);
    let [first, second, ..] = spans else { return None };
    let (last, context) =
        (spans.last()?, Context { document, schema, settings: options.settings() });
    let tag = may_join(&text[first.end..second.start], schema)?;
    let (before, after) = (text[..first.start].trim_end(), text[last.end..].trim_start());
    let written = |span: &Span| &text[span.start..span.end];
    let is_row = spans.windows(2).all(|it| may_join(&text[it[0].end..it[1].start], schema) == Some(tag))
        && spans.iter().all(|span| is_row_item(context, span, list))
        // One item, said again, may be a model that repeats itself.
        && spans.iter().any(|span| written(span) != written(first));
    if !is_row {
        return None;
    }
    let is_closed = tag.is_empty()
        || after
            .strip_prefix(&format!("</{tag}>"))
            .is_some_and(|rest| !rest.trim_start().starts_with(&format!("<{tag}")));
    let flaw = if options.hit_token_limit {
        SyntaxFlaw::Cut
    } else if !is_closed
        || before.ends_with(['[', ',', '…'])
        || before.ends_with("...")
        || after.starts_with([',', ']'])
        || is_fragment(text, last)
    {
        SyntaxFlaw::Fragment
    } else {
        let items: Vec<_> = spans.iter().map(|span| span.nodes.start).collect();
        let syntax = &document.tape.fixes[first.fixes.start..last.fixes.end];
        return Some(align_row(context, &items, list, syntax));
    };
    Some(Err(FlawKind::Syntax(flaw).at(last.end)))
}
