//! Aligns a whole answer, first taking off what stands around it.

use super::audit::{audit, path_to};
use super::context::{Context, Settings};
use super::plan::Aligner;
use super::reading::{Fix, Place, Reading};
use super::wrapper::is_call;
use super::write::{Transcript, Writer};
use crate::fix::FixKind;
use crate::flaw::{Flaw, FlawKind};
use crate::issue::PathStep;
use crate::read::{Document, NodeId, SyntaxFix};
use crate::shape::{ListShape, Schema, ShapeId};

/// A finished value to align.
pub struct Subject<'a> {
    /// The document that holds it.
    pub document: Document<'a>,
    /// Its node.
    pub node: NodeId,
    /// The shape that it should have.
    pub shape: ShapeId,
    /// Whether it is a whole answer, which alone may have wrappers.
    pub is_answer: bool,
    /// Whether it may be one item written for a list.
    pub may_wrap: bool,
    /// The reader's fixes within it, if they are to be reported.
    pub syntax: Option<&'a [SyntaxFix]>,
    /// If it was double-encoded, the span of the string that held it.
    pub outer_span: Option<(usize, usize)>,
}

/// Fits a value to its shape as far as it can. What still does not fit is left as written, for
/// the validator to judge.
pub fn align(subject: Subject, schema: &Schema, settings: Settings) -> Result<Reading, Flaw> {
    let Subject { document, mut node, outer_span, .. } = subject;
    let flaw = |(kind, culprit): (FlawKind, NodeId)| {
        let at = document.node(culprit).start;
        let path = path_to(document, subject.node, at);
        Flaw { path, ..kind.at(outer_span.map_or(at, |span| span.0)) }
    };
    let context = Context { document, schema, settings };
    let inexact = audit(context, node).map_err(flaw)?;
    let root = Place::root();
    let mut output =
        Transcript { is_changed: document.node(node).is_mended(), ..Transcript::default() };
    let aligner = Aligner::new(context, node);
    let mut writer =
        Writer { aligner, output: &mut output, outer_span, owners: Vec::new(), inexact };
    if outer_span.is_some() {
        writer.fix(FixKind::DoubleEncoded, node, &root);
    }
    if subject.is_answer {
        if let Some(inner) = writer.aligner.rewritten_root(node) {
            (node, writer.output.is_changed) = (inner, true);
        }
        for _ in 0..writer.aligner.count_wrappers(node, 0).unwrap_or(0) {
            writer.fix(FixKind::Wrapper, node, &root);
            node = writer.aligner.wrapped(node).unwrap_or(node);
        }
    }
    let fit = writer.aligner.plan(node, subject.shape, subject.may_wrap).fit;
    if subject.is_answer && fit.fits() && is_call(document, node, schema) {
        return Err(flaw((FlawKind::ToolCall, node)));
    }
    if fit.needs_visit || writer.output.is_changed {
        // Mending mostly adds a byte or two for each slip.
        let slips = subject.syntax.map_or(0, <[_]>::len);
        writer.output.json.reserve(document.raw(node).len() + 2 * slips);
        writer.value(node, subject.shape, subject.may_wrap, &root)?;
        writer.record_syntax(subject.syntax.unwrap_or_default(), &root);
    }
    if let Some(&number) = writer.inexact.iter().min() {
        return Err(flaw((FlawKind::LostDigits, number)));
    }
    let Transcript { json, reading, is_changed } = output;
    Ok(Reading { json: is_changed.then_some(json), fits: fit.fits(), ..reading })
}

/// Fits values that stand in a row as the items of a list. `syntax` is the reader's fixes in them.
pub fn align_row(
    context: Context,
    items: &[NodeId],
    list: &ListShape,
    syntax: &[SyntaxFix],
) -> Result<Reading, Flaw> {
    let (document, root) = (context.document, Place::root());
    let mut output = Transcript::default();
    let aligner = Aligner::new(context, items[0]);
    let (owners, inexact) = Default::default();
    let mut writer = Writer { aligner, output: &mut output, outer_span: None, owners, inexact };
    let flaw = |(kind, culprit): (FlawKind, NodeId)| {
        let index = items.partition_point(|&item| item <= culprit) - 1;
        let at = document.node(culprit).start;
        let mut path = path_to(document, items[index], at);
        path.insert(0, PathStep::Index(index as u32));
        Flaw { path, ..kind.at(at) }
    };
    for &item in items {
        writer.inexact.extend(audit(context, item).map_err(flaw)?);
    }
    let fits = writer.aligner.fit_items(items.iter().copied(), list).fits();
    writer.list(items.iter().copied(), list, &root)?;
    writer.record_syntax(syntax, &root);
    if let Some(&number) = writer.inexact.iter().min() {
        return Err(flaw((FlawKind::LostDigits, number)));
    }
    let Transcript { json, mut reading, .. } = output;
    let (start, end) = (document.node(items[0]).start, document.node(items[items.len() - 1]).end);
    reading.fixes.push(Fix { kind: FixKind::ItemsInARow, path: 0, start, end });
    // As written, the row is no single value.
    Ok(Reading { json: Some(json), has_other_reading: false, fits, ..reading })
}
