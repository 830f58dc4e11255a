//! One reply, as it arrives.

use super::patches::{Action, Key, Patches};
use super::projector::{Pass, Projector, is_sound, sound_reading};
use super::runaway::RecentText;
use super::start::answer_node;
use crate::align::Context;
use crate::answer::{
    Mend, Options, Standing, is_row_item, may_join, read_candidate, row_list, standing,
};
use crate::locate::{Locator, Span};
use crate::read::{Document, Source};
use crate::shape::Schema;

/// A token that waits on more text than this is not tried again at every chunk.
const PATIENT_BYTES: usize = 256;
/// Nor is a value that has been held back for longer than this, as each try may look at all of it.
const HELD_BYTES: usize = 2048;

/// What one chunk brought.
pub struct Progress {
    /// Whether all earlier patches are void.
    pub reset: bool,
    /// Whether the model should be stopped.
    pub runaway: bool,
}

/// Takes a reply in chunks and gives patches.
pub struct OutputStream {
    text: String,
    locator: Locator,
    view: View,
    run: RecentText,
    /// The length at which reading is worth trying again.
    retry_at: usize,
}

/// What the consumer has been shown.
#[derive(Default)]
struct View {
    options: Options,
    patches: Patches,
    reset: bool,
    /// The start of the span that the patches so far came from.
    shown: Option<usize>,
    /// The open span's start, with its projector.
    live: Option<(usize, Projector)>,
    /// The start and end of the items in a row that are shown, and their number.
    row: Option<(usize, usize, usize)>,
    /// Spans that start before this byte have been dealt with.
    settled: usize,
    /// The length of the text at the open span's latest patch.
    shown_at: usize,
    /// The length at which the open span is worth following again.
    retry_at: usize,
}

impl OutputStream {
    /// A stream at the start of a reply.
    pub fn new(options: Options) -> Self {
        let view = View { options, ..View::default() };
        let locator = Locator::new(options.max_depth).reading_intent(options.mend != Mend::None);
        OutputStream { text: String::new(), locator, view, run: RecentText::default(), retry_at: 0 }
    }

    /// Reads one more chunk.
    pub fn push(&mut self, chunk: &str, schema: &Schema) -> Progress {
        self.view.patches.begin(self.text.len(), chunk);
        self.text.push_str(chunk);
        self.run.extend(&self.text, chunk);
        self.view.reset = false;
        if self.text.len() >= self.retry_at {
            self.locator.advance(Source { text: &self.text, complete: false });
            // Waiting for a share of the pending text keeps its rereading linear.
            let pending = self.text.len() - self.locator.position();
            self.retry_at = if pending > PATIENT_BYTES { self.text.len() + pending / 8 } else { 0 };
            self.view.update(
                Document { text: &self.text, tape: &self.locator.tape },
                &self.locator,
                schema,
            );
        }
        let runaway =
            self.run.is_runaway(self.locator.in_string()) || self.locator.too_deep.is_some();
        Progress { reset: self.view.reset, runaway }
    }

    /// The patches of the latest chunk.
    pub fn patches(&self) -> &Patches {
        &self.view.patches
    }
}

impl View {
    fn update(&mut self, document: Document, locator: &Locator, schema: &Schema) {
        if self.shown.is_some_and(|start| !locator.has_span(start)) {
            self.withdraw();
        }
        let fresh =
            locator.spans.iter().rev().take_while(|span| span.start >= self.settled).count();
        for span in &locator.spans[locator.spans.len() - fresh..] {
            (self.settled, self.retry_at) = (span.end, 0);
            if span.halt.is_none()
                && !self.follow(document, span, span.nodes.end, schema)
                && !self.show_item(document, span, schema)
            {
                self.show_whole(document, span, schema);
            }
        }
        let length = document.text.len();
        let Some(span) = locator.open_span().filter(|_| length >= self.retry_at) else { return };
        if !self.follow(document, span, document.tape.nodes.len(), schema)
            && let Some(node) = answer_node(document, span, schema, self.options.settings())
        {
            self.live = Some((span.start, Projector::new(node)));
            self.follow(document, span, document.tape.nodes.len(), schema);
        }
        if !self.patches.cells.is_empty() {
            self.shown_at = length;
        }
        let held = length - self.shown_at.max(span.start);
        self.retry_at = if held > HELD_BYTES { length + held / 16 } else { 0 };
    }

    /// Runs the span's projector, and returns whether it has one. `end` is that of its nodes.
    fn follow(&mut self, document: Document, span: &Span, end: usize, schema: &Schema) -> bool {
        let Some((_, projector)) = self.live.as_mut().filter(|(start, _)| *start == span.start)
        else {
            return false;
        };
        let root = document.node(projector.root);
        if !root.is_open() && root.next < end {
            // What looked like a wrapper has a second member.
            self.live = None;
            if self.shown == Some(span.start) {
                self.withdraw();
            }
            return false;
        }
        if self.options.mend == Mend::None && document.tape.fixes.len() > span.fixes.start {
            return true;
        }
        let before = self.patches.length();
        projector.run(&mut Pass {
            document,
            schema,
            settings: self.options.settings(),
            patches: &mut self.patches,
        });
        if self.patches.length().0 > before.0 && self.shown != Some(span.start) {
            self.patches.drop_first(before);
            self.reset |= self.shown.replace(span.start).is_some();
        }
        // A projector that has shown nothing by the span's end leaves it to the whole-text rules.
        self.shown == Some(span.start) || span.end == span.start
    }

    fn show_whole(&mut self, document: Document, span: &Span, schema: &Schema) {
        let standing = standing(document, span, schema);
        if matches!(standing, Standing::Attempt | Standing::Bystander)
            && let Ok(reading) = read_candidate(document, span, schema, self.options)
            && is_sound(&reading)
        {
            self.withdraw();
            self.shown = Some(span.start);
            self.patches.set(document, Key::Root, span.nodes.start, Some(&reading));
        } else if standing == Standing::Attempt
            && !span.is_scalar
            && self.live.as_ref().is_none_or(|(start, _)| *start != span.start)
            && let Some(node) = answer_node(document, span, schema, self.options.settings())
            && document.node(node).next == span.nodes.end
        {
            // It came in one chunk. Its sound beginning is shown, as it would be from small ones.
            self.live = Some((span.start, Projector::new(node)));
            self.follow(document, span, span.nodes.end, schema);
        }
    }

    /// Shows a span as the next item of a list that is written as a row, if it is one.
    fn show_item(&mut self, document: Document, span: &Span, schema: &Schema) -> bool {
        let (settings, node) = (self.options.settings(), span.nodes.start);
        let context = Context { document, schema, settings };
        let list = row_list(schema, self.options).filter(|list| is_row_item(context, span, list));
        let Some(list) = list else { return false };
        let count = match self.row {
            Some((start, end, count)) if self.shown == Some(start) => {
                may_join(&document.text[end..span.start], schema).map(|_| count)
            }
            _ => Some(0).filter(|_| node == 0),
        };
        let Some(count) = count else { return false };
        let Some(reading) = sound_reading(context, node, list.rest, false) else { return false };
        if count == 0 {
            self.withdraw();
            self.shown = Some(span.start);
            self.patches.open(Action::OpenList, document, Key::Root);
        }
        self.patches.set(document, Key::Index(count), node, Some(&reading));
        self.row = self.shown.map(|start| (start, span.end, count + 1));
        true
    }

    fn withdraw(&mut self) {
        self.patches.clear();
        self.reset |= self.shown.take().is_some();
        self.live = None;
    }
}
