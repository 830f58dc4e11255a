//! Reads a reply as far as it was finished, whether or not it is valid.

use crate::align::Fix;
use crate::answer::{Candidate, Mend, Options, read_reply};
use crate::fix::FixKind;
use crate::flaw::FlawKind;
use crate::issue::PathStep;
use crate::locate::Locator;
use crate::read::{Document, Kind, NodeId, Reader, Source, SyntaxFlaw, Tape};
use crate::schema::{ENTRY_KEYS, JSON_KEY, OMIT_KEY};
use crate::shape::Schema;

/// Written just inside the innermost bracket that we close. Alignment moves values (it takes off
/// wrappers, and turns entries into maps), and the fix that drops this space has the new path.
const PLACE_MARK: char = '\u{a0}';

/// The one value of a reply.
pub struct ReplyDraft {
    /// It always has its JSON, and its spans lie in the reply.
    pub candidate: Candidate,
    /// If it is unfinished, the path of the innermost list or object that was still open.
    pub open: Option<Vec<PathStep>>,
    /// Whether the text ended there, and did not merely become unreadable.
    pub is_cut: bool,
    /// Whether a comma, or the start of a value, promised more in that list or object.
    pub promises_more: bool,
}

/// The draft of a reply, unless it has no value or several.
pub fn read_draft(text: &str, schema: &Schema, options: Options) -> Option<ReplyDraft> {
    let options = Options { is_draft: true, ..options };
    let flaw = match read_reply(text, schema, options) {
        Ok(candidates) => {
            let candidate = sole(candidates, text)?;
            return Some(ReplyDraft { candidate, open: None, is_cut: false, promises_more: false });
        }
        Err(flaw) => flaw,
    };
    let (FlawKind::Syntax(syntax), Some(at)) = (flaw.kind, flaw.at) else { return None };
    let mut locator = Locator::new(options.max_depth);
    locator.advance(Source::whole(text));
    let start = locator.spans.iter().rfind(|span| span.start <= at)?.start;
    let (end, closers) = finished_part(&text[..at], start, schema, options.max_depth)?;

    let closed = format!("{}{PLACE_MARK}{closers}", &text[..end]);
    let mend = if options.mend == Mend::None { Mend::Syntax } else { options.mend };
    let lenient = Options { mend, hit_token_limit: false, ..options };
    let mut candidate = sole(read_reply(&closed, schema, lenient).ok()?, &closed)?;
    let reading = &mut candidate.reading;
    let is_mark = |fix: &Fix| fix.start == end && fix.kind == FixKind::InvisibleCharacter;
    let mark = reading.fixes.iter().position(is_mark)?;
    let open = Some(reading.paths.resolve(reading.fixes.remove(mark).path));
    reading.fixes.retain(|fix| fix.start < end);
    reading.fixes.iter_mut().for_each(|fix| fix.end = fix.end.min(end));
    candidate.end = end;
    let (is_cut, promises_more) = (syntax == SyntaxFlaw::Cut, !text[end..at].trim().is_empty());
    (mend == options.mend || reading.fixes.is_empty()).then_some(ReplyDraft {
        candidate,
        open,
        is_cut,
        promises_more,
    })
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

/// Where the last finished value or opening bracket ends, and the brackets that are open there.
fn finished_part(
    text: &str,
    start: usize,
    schema: &Schema,
    max_depth: usize,
) -> Option<(usize, String)> {
    let mut tape = Tape::default();
    Reader::new(start, max_depth).advance(Source::whole(text), &mut tape).err()?;
    let document = Document { text, tape: &tape };
    let is_open = |&id: &NodeId| document.node(id).is_open() && document.node(id).is_container();
    let mut open: Vec<_> = (0..tape.nodes.len()).filter(is_open).collect();
    // Half of an entry or a marker cannot be undone.
    if open.len() > 1 && schema.is_rewritten && may_be_rewrite(document, *open.last()?) {
        open.pop();
    }

    let inner = *open.last()?;
    let stride = usize::from(document.node(inner).kind == Kind::Object);
    let values = document.children(inner).filter_map(|child| tape.nodes.get(child + stride));
    let end = match values.take_while(|value| !value.is_open()).last() {
        Some(value) => value.end,
        None => {
            let bracket = document.node(inner).start;
            let width = text[bracket..].chars().next()?.len_utf8();
            bracket + width
        }
    };
    let closer = |&id: &NodeId| match document.node(id).kind {
        Kind::List if text[document.node(id).start..].starts_with('(') => ")",
        Kind::List => "]",
        _ if is_doubled(&tape, id, end) => "}}",
        _ => "}",
    };
    Some((end, open.iter().rev().map(closer).collect()))
}

fn is_doubled(tape: &Tape, id: NodeId, end: usize) -> bool {
    let mut fixes = tape.fixes.iter();
    fixes.any(|fix| fix.node == id && fix.kind == FixKind::DoubledBraces && fix.start < end)
}

fn may_be_rewrite(document: Document, id: NodeId) -> bool {
    let names = [ENTRY_KEYS[0], ENTRY_KEYS[1], JSON_KEY, OMIT_KEY];
    document.node(id).kind == Kind::Object
        && document.children(id).all(|key| names.contains(&&*document.string(key)))
}
