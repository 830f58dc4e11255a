//! Reads a reply as far as it was finished, whether or not it is valid.

use serde::Serialize;

use super::options::{Mend, Options};
use super::reply::{Candidate, locate, read_located};
use crate::flaw::FlawKind;
use crate::issue::PathStep;
use crate::locate::Span;
use crate::read::{Document, Kind, NodeId, Reader, Source, SyntaxFlaw, Tape};
use crate::schema::{ENTRY_KEYS, JSON_KEY, OMIT_KEY};
use crate::shape::Schema;

/// The one value of a reply.
pub struct ReplyDraft {
    /// It always has its JSON, with any open brackets closed.
    pub candidate: Candidate,
    /// Where it is unfinished, if it is.
    pub cut: Option<ReplyCut>,
}

/// Where a draft stops.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplyCut {
    /// The way to the innermost list or object that was still open, in the aligned value.
    pub path: Vec<PathStep>,
    /// Whether the text ended there, and did not merely become unreadable.
    pub is_end_of_text: bool,
    /// Whether a comma, or the start of a value, promised more in that list or object.
    pub promises_more: bool,
    /// The string, number or word that was being written there.
    pub begun: Option<BegunValue>,
}

/// The start of a plain value.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BegunValue {
    /// Its key as written, unless it is a list's item.
    pub key: Option<String>,
    /// What there is of it, without its quote.
    pub text: String,
    /// Whether it has a quote.
    pub is_string: bool,
}

/// The draft of a reply, unless it has no value or several.
pub fn read_draft(text: &str, schema: &Schema, options: Options) -> Option<ReplyDraft> {
    let options = Options { is_draft: true, ..options };
    let mut locator = locate(text, options);
    let flaw = match read_located(text, &locator, schema, options) {
        Ok(candidates) => {
            return Some(ReplyDraft { candidate: sole(candidates, text)?, cut: None });
        }
        Err(flaw) => flaw,
    };
    let (FlawKind::Syntax(syntax), Some(at)) = (flaw.kind, flaw.at) else { return None };
    locator.spans.retain(|span| span.start <= at);
    let span = locator.spans.last_mut()?;
    // The reader goes on past a placeholder, as in `[1, ..., 9]`.
    locator.tape.cut_back(span.nodes.start, at);
    span.nodes.end = locator.tape.nodes.len();
    let document = Document { text, tape: &locator.tape };
    let (count, end) = finished_part(document, span, schema)?;
    let is_end_of_text = syntax == SyntaxFlaw::Cut;
    let begun = begun_value(document, span, count, end).filter(|_| is_end_of_text);

    locator.tape.cut_back(span.nodes.start, end);
    (span.halt, span.end, span.nodes.end) = (None, end, locator.tape.nodes.len());
    span.fixes.end = locator.tape.fixes.len();
    // Closing the brackets is a change that `Mend::None` would refuse.
    let mend = if options.mend == Mend::None { Mend::Syntax } else { options.mend };
    let lenient = Options { mend, hit_token_limit: false, ..options };
    let candidate = sole(read_located(&text[..end], &locator, schema, lenient).ok()?, text)?;
    let reading = &candidate.reading;
    let path = reading.paths.resolve(reading.unfinished);
    let promises_more = !text.get(end..at)?.trim().is_empty();
    let cut = Some(ReplyCut { path, is_end_of_text, promises_more, begun });
    let is_allowed = mend == options.mend || reading.fixes.is_empty();
    (is_allowed && candidate.end == end).then_some(ReplyDraft { candidate, cut })
}

/// The one attempt at the answer or, if nothing was clearly meant as one, the one candidate.
fn sole(mut candidates: Vec<Candidate>, text: &str) -> Option<Candidate> {
    if candidates.iter().any(|candidate| candidate.is_attempt) {
        candidates.retain(|candidate| candidate.is_attempt);
    }
    let mut candidate = candidates.pop().filter(|_| candidates.is_empty())?;
    candidate.reading.json.get_or_insert_with(|| text[candidate.start..candidate.end].to_owned());
    Some(candidate)
}

/// The node and the byte after a broken span's last finished value or opening bracket.
fn finished_part(document: Document, span: &Span, schema: &Schema) -> Option<(NodeId, usize)> {
    let mut open = span.nodes.clone().rev().filter(|&id| document.node(id).is_unfinished());
    let mut inner = open.next()?;
    // Half of an entry or a marker cannot be undone.
    if schema.is_rewritten && may_be_rewrite(document, inner) {
        inner = open.next().unwrap_or(inner);
    }
    let stride = usize::from(document.node(inner).kind == Kind::Object);
    let values = document.children(inner).map(|child| child + stride);
    let values = values.filter(|&id| id < span.nodes.end).map(|id| document.node(id));
    if let Some(last) = values.take_while(|value| !value.is_unfinished()).last() {
        return Some((last.next, last.end));
    }
    let bracket = document.node(inner).start;
    Some((inner + 1, bracket + document.text[bracket..].chars().next()?.len_utf8()))
}

fn may_be_rewrite(document: Document, id: NodeId) -> bool {
    let names = [ENTRY_KEYS[0], ENTRY_KEYS[1], JSON_KEY, OMIT_KEY];
    document.node(id).kind == Kind::Object
        && document.children(id).all(|key| names.contains(&&*document.string(key)))
}

/// The plain value that a span breaks off in, after the node `count` and the byte `end`.
fn begun_value(document: Document, span: &Span, count: NodeId, end: usize) -> Option<BegunValue> {
    let key = (count < span.nodes.end).then_some(count);
    let inner = (span.nodes.start..count).rfind(|&id| document.node(id).is_unfinished())?;
    let is_in_object = document.node(inner).kind == Kind::Object;
    if key.map_or(is_in_object, |key| !document.node(key).is_key() || key + 1 < span.nodes.end) {
        return None;
    }
    let after = &document.text[key.map_or(end, |key| document.node(key).end)..span.end];
    let rest = after.trim_start().trim_start_matches([',', ':']).trim_start();
    let key = key.map(|key| document.string(key).into_owned());
    if rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-') {
        return Some(BegunValue { key, text: rest.trim_end().to_owned(), is_string: false });
    }
    // Read as a text that may still grow, a string stops before half of an escape.
    let mut tape = Tape::default();
    let _ = Reader::new(0, 1).advance(Source { text: rest, complete: false }, &mut tape);
    tape.nodes.first().filter(|node| node.kind == Kind::String)?;
    let text = Document { text: rest, tape: &tape }.string(0).into_owned();
    Some(BegunValue { key, text, is_string: true })
}
