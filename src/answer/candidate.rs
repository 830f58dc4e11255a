//! Reads one span as the answer.

use super::echo::{count_stand_ins, is_echo, is_inside_schema};
use super::leak::{leaked_parameter, swallowed_key};
use super::options::{Mend, Options};
use crate::align::{Reading, Subject, align, is_call, path_to};
use crate::fix::FixKind;
use crate::flaw::{Flaw, FlawKind};
use crate::locate::Span;
use crate::read::{Document, Halt, Kind, NodeId, SyntaxFlaw};
use crate::scan::scan;
use crate::shape::{Accepts, Schema};

const MAX_ENCODINGS: usize = 3;
/// The most words in a reply that is taken for a list's one item.
const MAX_ITEM_WORDS: usize = 3;

/// The span's value, mended and aligned, or why it has none.
pub fn read_candidate(
    document: Document,
    span: &Span,
    schema: &Schema,
    options: Options,
) -> Result<Reading, Flaw> {
    let (node, syntax) = (span.nodes.start, &document.tape.fixes[span.fixes.clone()]);
    let hole = span.nodes.clone().map(|id| document.node(id)).find(|node| node.kind == Kind::Hole);
    let mut halt =
        span.halt.or(hole.map(|hole| Halt { flaw: SyntaxFlaw::Placeholder, at: hole.start }));
    if halt.is_none() && options.mend == Mend::None && document.node(node).is_mended() {
        halt = Some(Halt {
            flaw: SyntaxFlaw::NotMended,
            at: syntax.first().map_or(span.start, |fix| fix.start),
        });
    }
    if let Some(Halt { flaw, at }) = halt {
        let path = if span.nodes.is_empty() { Vec::new() } else { path_to(document, node, at) };
        return Err(Flaw { path, ..FlawKind::Syntax(flaw).at(at) });
    }
    let subject = Subject {
        document,
        node,
        shape: schema.root,
        is_answer: true,
        may_wrap: is_only_value(document, span) && !options.hit_token_limit,
        syntax: Some(syntax),
        outer_span: None,
    };
    read_value(subject, schema, options, 0)
}

/// Whether a span may be a list's one item: not one of several, nor the first of a written list.
fn is_only_value(document: Document, span: &Span) -> bool {
    let before = &document.text.as_bytes()[..span.start];
    let has_bullet = matches!(
        before,
        [.., b'0'..=b'9', b'.' | b')', b' '] | [.., b'\n', b'-' | b'*', b' '] | [b'-' | b'*', b' ']
    );
    let text = document.text[span.start..span.end].trim_end_matches(['"', '\'', '”']);
    // `"I cannot help with that."` is said to the user.
    let is_sentence = span.is_scalar
        && !holds_json(document, span.nodes.start)
        && (text.ends_with(['.', '!', '?', '。']) || text.split(' ').count() > MAX_ITEM_WORDS);
    span.nodes.len() == document.tape.nodes.len()
        && !is_sentence
        && !has_bullet
        && !document.text[span.end..].trim_start().starts_with([',', ']'])
}

fn read_value(
    subject: Subject,
    schema: &Schema,
    options: Options,
    encodings: usize,
) -> Result<Reading, Flaw> {
    let Subject { document, node, .. } = subject;
    let is_encoded =
        options.mend != Mend::None && encodings < MAX_ENCODINGS && holds_json(document, node);
    let root = schema.shape(schema.root);
    // With no JSON Schema, only the validator knows whether a string is wanted.
    let is_undecided = is_encoded && schema.source.is_none() && !options.second_reading;
    let wants_string = match schema.source {
        Some(_) => {
            root.has(Accepts::STRING) || is_encoded && root.words.contains(&document.string(node))
        }
        None => is_undecided,
    };
    if !is_encoded || wants_string && !document.node(node).is_bare() {
        let swallowed =
            || swallowed_key(document, node, schema).filter(|_| options.mend != Mend::None);
        if let Some(flaw) = leaked_parameter(document, node, schema).or_else(swallowed) {
            return Err(flaw);
        }
        match count_stand_ins(document, node, schema) {
            _ if options.mend == Mend::None => {}
            0 => {}
            // One may be the right answer, so it is not skipped in favour of another value.
            1 => return Err(FlawKind::StandIn.into()),
            _ => return Err(FlawKind::SchemaEcho.into()),
        }
        let is_inside = is_inside_schema(document, node, schema);
        let reading = match scanned(&subject, schema, options) {
            Some(reading) => reading,
            None => align(subject, schema, options.settings())?,
        };
        if is_inside && !reading.fixes.iter().any(|it| it.kind == FixKind::Wrapper && it.path == 0)
        {
            return Err(FlawKind::InsideSchema.into());
        }
        return Ok(Reading {
            has_other_reading: reading.has_other_reading || is_undecided,
            ..reading
        });
    }
    let string = document.node(node);
    let outer_span = subject.outer_span.unwrap_or((string.start, string.end));
    let flaw = |kind: FlawKind| kind.at(outer_span.0);
    let inner = document
        .read_inside(node, options.max_depth)
        .map_err(|syntax| flaw(FlawKind::Syntax(syntax)))?;
    let document = inner.view();
    if is_echo(document, 0, schema) {
        return Err(flaw(FlawKind::SchemaEcho));
    }
    let syntax = Some(&document.tape.fixes[..]);
    let subject = Subject { document, node: 0, syntax, outer_span: Some(outer_span), ..subject };
    read_value(subject, schema, options, encodings + 1)
}

/// The reading of valid JSON that fits as written, as most answers amid prose do. The scan shows
/// that in a quarter of the aligner's time.
fn scanned(subject: &Subject, schema: &Schema, options: Options) -> Option<Reading> {
    let node = subject.document.node(subject.node);
    if !options.may_scan || node.is_mended() || subject.outer_span.is_some() {
        return None;
    }
    let mut reading = Reading { fits: true, ..Reading::default() };
    scan(subject.document.raw(subject.node), 0, schema, options.max_depth, &mut reading)?;
    // This is the aligner's one rule that looks at the text around a value.
    (!is_call(subject.document, subject.node, schema)).then_some(reading)
}

fn holds_json(document: Document, node: NodeId) -> bool {
    document.node(node).kind == Kind::String
        && (document.node(node).is_bare()
            || document.string(node).trim_start().starts_with(['{', '[', '"']))
}
