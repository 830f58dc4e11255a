//! Aligns a whole answer, first taking off what stands around it.

use super::audit::{audit, path_to};
use super::context::{Context, Mode, Settings};
use super::fit::{Choice, Grade};
use super::plan::Aligner;
use super::reading::{Place, Reading};
use super::write::{Transcript, Writer};
use crate::dialect::ROOT_KEY;
use crate::fix::FixKind;
use crate::flaw::{Flaw, FlawKind};
use crate::read::{Document, Kind, NodeId, SyntaxFix};
use crate::shape::{Schema, ShapeId, fold_key};

const MAX_WRAPPERS: usize = 3;

/// A key that starts or ends with one of these is where a model puts something other than
/// the answer.
const NOT_WRAPPERS: [&str; 5] = ["error", "warning", "exception", "example", "refusal"];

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
    let flaw = |(kind, culprit)| {
        let at = document.node(culprit).start;
        Flaw {
            kind,
            path: path_to(document, subject.node, at),
            at: Some(outer_span.map_or(at, |span| span.0)),
        }
    };
    let inexact = audit(document, node).map_err(flaw)?;
    let root = Place::root();
    let mut output =
        Transcript { is_changed: document.node(node).is_mended(), ..Transcript::default() };
    let aligner = Aligner::new(Context { document, schema, settings }, node);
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
            node += if document.node(node).kind == Kind::Object { 2 } else { 1 };
        }
    }
    let fit = writer.aligner.plan(node, subject.shape, subject.may_wrap).fit;
    if fit.needs_visit || writer.output.is_changed {
        writer.output.json.reserve(document.raw(node).len());
        writer.value(node, subject.shape, subject.may_wrap, &root)?;
        writer.record_syntax(subject.syntax.unwrap_or_default(), &root);
    }
    if let Some(&number) = writer.inexact.iter().min() {
        return Err(flaw((FlawKind::LostDigits, number)));
    }
    let Transcript { json, reading, is_changed } = output;
    Ok(Reading { json: is_changed.then_some(json), fits: fit.fits(), ..reading })
}

/// Whether a sole key with this name may be a wrapper around the answer.
pub fn may_be_wrapper(schema: &Schema, key: &str) -> bool {
    let folded = fold_key(key);
    let name = folded.strip_suffix('s').unwrap_or(&folded);
    !schema.outline.declares(key)
        && !NOT_WRAPPERS.iter().any(|word| name.starts_with(word) || name.ends_with(word))
}

impl Aligner<'_> {
    fn rewritten_root(&mut self, node: NodeId) -> Option<NodeId> {
        let inner = self
            .context
            .document
            .sole_member(node, ROOT_KEY)
            .filter(|_| self.context.schema.wraps_root)?;
        let root = self.context.schema.root;
        let outer = self.plan(node, root, true).fit;
        // The original form may have a key named `value` too.
        (self.admits(inner, root) || !outer.fits() || outer.is_stranger).then_some(inner)
    }

    /// How many wrappers stand around an attempt at the answer, if there is one inside.
    fn count_wrappers(&mut self, node: NodeId, around: usize) -> Option<usize> {
        let document = self.context.document;
        let plan = self.plan(node, self.context.schema.root, true);
        let is_wrapped = matches!(plan.choice, Choice::Wrap(_));
        let fits = plan.fit.grade != Grade::Misfit && !plan.fit.is_stranger;
        if (!fits || is_wrapped)
            && around < MAX_WRAPPERS
            && self.context.settings.mode == Mode::Align
            && let Some(inner) = self.wrapped(node)
            && (!plan.fit.is_stranger || !plan.fit.fits() || self.has_only_declared_keys(inner))
            && let Some(count) = self.count_wrappers(inner, around + 1)
        {
            return Some(count);
        }
        let outline = &self.context.schema.outline;
        let in_list = document.node(node.saturating_sub(1)).kind == Kind::List;
        let is_attempt = match (document.node(node).kind, plan.choice) {
            (Kind::Object, _) => {
                // A map has no keys to be known by, and a key around one may be its own.
                fits && in_list
                    || document.children(node).any(|key| outline.declares(&document.string(key)))
            }
            (Kind::List, Choice::List(branch)) => {
                let has_records =
                    document.children(node).any(|item| document.node(item).is_container());
                let is_stated = self.context.schema.shape(self.context.schema.root).lists
                    [branch as usize]
                    .is_stated;
                is_stated && (fits || outline.keyless_lists != has_records)
            }
            (Kind::List | Kind::Null, _) => false,
            _ => fits && !is_wrapped && around == 1,
        };
        is_attempt.then_some(around)
    }

    /// Whether a value is surely the answer, and not data that merely shares a key with it.
    fn has_only_declared_keys(&self, node: NodeId) -> bool {
        let document = self.context.document;
        let is_declared = |key| self.context.schema.outline.declares(&document.string(key));
        document.node(node).kind == Kind::Object
            && (document.sole_child(node).is_some() || document.children(node).all(is_declared))
    }

    /// What a sole key or a one-item list holds, if it may be a wrapper.
    fn wrapped(&self, node: NodeId) -> Option<NodeId> {
        let document = self.context.document;
        let child = document.sole_child(node).filter(|_| document.node(node).is_container())?;
        if document.node(node).kind == Kind::List {
            return Some(child);
        }
        let (key, inner) = (document.string(child), child + 1);
        let is_repeated =
            document.member(inner, &key).is_some() && self.context.schema.outline.declares(&key);
        let is_wrapper = may_be_wrapper(self.context.schema, &key) || is_repeated;
        (document.node(inner).is_container() && is_wrapper).then_some(inner)
    }
}
