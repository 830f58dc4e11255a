//! The resumable walk over a reply that hands each outermost value to the reader.

use super::lead::{Lead, lead};
use super::reasoning::{Tag, may_start_tag, names_reasoning, tag_at};
use super::skip::Skipper;
use super::span::{Span, Stretch};
use crate::read::{
    END, Halt, INVISIBLE, Kind, Reader, Source, Stop, SyntaxFlaw, Tape, is_quote, is_word_byte,
};

enum Activity {
    Prose,
    Reasoning { family: usize },
    Reading(Box<Reader>, Span),
    Skipping(Skipper, Span),
}

/// Finds the spans of a reply. Call [`Locator::advance`] each time the text grows.
pub struct Locator {
    /// The nodes and fixes of every span.
    pub tape: Tape,
    /// The finished spans.
    pub spans: Vec<Span>,
    /// The text around them.
    pub stretches: Vec<Stretch>,
    /// Where nesting passed the limit. Nothing after that is read.
    pub too_deep: Option<usize>,
    at: usize,
    stretch_start: usize,
    activity: Activity,
    /// The open fence's character and length.
    fence: Option<(u8, usize)>,
    /// Whether that fence is labelled as reasoning.
    is_fence_reasoning: bool,
    /// Whether it is labelled `diff`, so that a line which starts with `-` was taken out.
    is_fence_diff: bool,
    in_comment: bool,
    leads: bool,
    has_reasoned: bool,
    /// How far a withdrawn scalar was read. None is tried before that, so no text is read thrice.
    scalar_reach: usize,
    max_depth: usize,
    reads_intent: bool,
}

impl Locator {
    /// A locator at the start of a reply.
    pub fn new(max_depth: usize) -> Self {
        Locator {
            tape: Tape::default(),
            spans: Vec::new(),
            stretches: Vec::new(),
            too_deep: None,
            at: 0,
            stretch_start: 0,
            activity: Activity::Prose,
            fence: None,
            is_fence_reasoning: false,
            is_fence_diff: false,
            in_comment: false,
            leads: true,
            has_reasoned: false,
            scalar_reach: 0,
            max_depth,
            reads_intent: true,
        }
    }

    /// Sets [`Reader::reading_intent`] for each span.
    pub fn reading_intent(self, reads_intent: bool) -> Self {
        Locator { reads_intent, ..self }
    }

    /// Goes as far as the text allows.
    pub fn advance(&mut self, source: Source) {
        while self.too_deep.is_none() && self.step(source) == Ok(true) {}
    }

    /// How far the text has been consumed.
    pub fn position(&self) -> usize {
        match &self.activity {
            Activity::Reading(reader, _) => reader.position(),
            Activity::Skipping(skipper, _) => skipper.at,
            _ => self.at,
        }
    }

    /// The span being read, if it has no flaw so far.
    pub fn open_span(&self) -> Option<&Span> {
        if let Activity::Reading(_, span) = &self.activity { Some(span) } else { None }
    }

    /// Whether the span that starts at this byte still stands. One is withdrawn when it turns
    /// out to be reasoning, or a scalar with prose after it.
    pub fn has_span(&self, start: usize) -> bool {
        match &self.activity {
            Activity::Reading(_, span) | Activity::Skipping(_, span) if span.start == start => true,
            _ => self.spans.binary_search_by_key(&start, |span| span.start).is_ok(),
        }
    }

    /// Whether the text so far ends inside a string.
    pub fn in_string(&self) -> bool {
        matches!(&self.activity, Activity::Reading(reader, _) if reader.in_string())
    }

    /// Whether the text so far ends inside reasoning.
    pub fn in_reasoning(&self) -> bool {
        matches!(self.activity, Activity::Reasoning { .. })
    }

    /// Returns false at the end of a complete text.
    fn step(&mut self, source: Source) -> Result<bool, Stop> {
        let outcome = match &mut self.activity {
            Activity::Prose => return self.step_prose(source),
            &mut Activity::Reasoning { family } => return self.step_reasoning(source, family),
            Activity::Reading(reader, _) => reader.advance(source, &mut self.tape),
            Activity::Skipping(skipper, _) => skipper.advance(source, self.max_depth),
        };
        let outcome = match outcome {
            Err(Stop::More) => return Err(Stop::More),
            Err(Stop::Halt(halt)) => Err(halt),
            Ok(end) => Ok(end),
        };
        if self.open_span().is_some_and(|span| span.is_scalar) && !self.fills(source, outcome)? {
            self.withdraw_scalar(source);
            return Ok(true);
        }
        match (std::mem::replace(&mut self.activity, Activity::Prose), outcome) {
            (_, Err(Halt { flaw: SyntaxFlaw::TooDeep, at })) => self.too_deep = Some(at),
            (Activity::Reading(_, span) | Activity::Skipping(_, span), Ok(end)) => {
                self.finish(span, end)
            }
            (Activity::Reading(reader, mut span), Err(halt)) => {
                let (resume, depth) = reader.abandon(&mut self.tape);
                span.halt = Some(halt);
                let is_whole = depth == 0 && self.tape.nodes.len() > span.nodes.start;
                match halt.flaw {
                    SyntaxFlaw::Cut => self.finish(span, halt.at),
                    _ if self.is_interval(source, &span, resume) => self.finish(span, resume + 1),
                    _ if is_whole => self.finish(span, resume),
                    _ => self.activity = Activity::Skipping(Skipper::new(resume, depth), span),
                }
            }
            _ => {}
        }
        Ok(true)
    }

    /// Whether the reader stopped at the `)` of `[0, 10)`.
    fn is_interval(&self, source: Source, span: &Span, stop: usize) -> bool {
        let nodes = &self.tape.nodes[span.nodes.start..];
        matches!(nodes, [list, _, last] if list.kind == Kind::List && last.kind == Kind::Number)
            && source.byte(span.start) == Ok(b'[')
            && source.byte(stop) == Ok(b')')
            && nodes[1].kind == Kind::Number
    }

    fn finish(&mut self, mut span: Span, end: usize) {
        self.end_stretch(span.start, end);
        span.end = end;
        (span.nodes.end, span.fixes.end) = (self.tape.nodes.len(), self.tape.fixes.len());
        self.spans.push(span);
    }

    /// Ends the open stretch at `end`, and goes on from `resume`.
    fn end_stretch(&mut self, end: usize, resume: usize) {
        if let Some(span) = self.spans.last_mut() {
            span.reach.get_or_insert(end);
        }
        let is_code = self.fence.is_some() && end < resume;
        if self.stretch_start < end && !(self.fence.is_some() && self.is_fence_reasoning) {
            self.stretches.push(Stretch { range: self.stretch_start..end, is_code });
        }
        (self.stretch_start, self.at) = (resume, resume);
    }

    /// Whether a scalar is all that the reply or its fence holds.
    fn fills(&self, source: Source, outcome: Result<usize, Halt>) -> Result<bool, Stop> {
        let end = match outcome {
            Ok(end) => source.skip_blank(end)?,
            // An unclosed string is cut off, unless it has swallowed a bracketed answer.
            Err(halt) => {
                let start = self.open_span().map_or(0, |span| span.start);
                let swallowed = source.text[start..].contains(['}', ']']);
                return Ok(halt.flaw == SyntaxFlaw::Cut && !swallowed);
            }
        };
        Ok(source.byte(end)? == END || self.fence.is_some() && source.has_fence(end)?)
    }

    fn withdraw_scalar(&mut self, source: Source) {
        if let Activity::Reading(reader, span) =
            std::mem::replace(&mut self.activity, Activity::Prose)
        {
            self.scalar_reach = reader.position();
            self.tape.nodes.truncate(span.nodes.start);
            self.tape.fixes.truncate(span.fixes.start);
            self.at = span.start + source.char_at(span.start).map_or(1, char::len_utf8);
        }
    }

    fn step_reasoning(&mut self, source: Source, family: usize) -> Result<bool, Stop> {
        loop {
            let byte = source.byte(self.at)?;
            if byte == END {
                return Ok(false);
            }
            if may_start_tag(byte)
                && let Some(tag) = tag_at(source, self.at)?
                && tag.family == family
            {
                if tag.closes {
                    (self.at, self.stretch_start) = (tag.end, tag.end);
                    self.activity = Activity::Prose;
                    return Ok(true);
                }
                // The block may be nested, so a further closing tag may end it after all.
                self.has_reasoned = false;
            }
            self.at += 1;
        }
    }

    fn step_prose(&mut self, source: Source) -> Result<bool, Stop> {
        let at = self.at;
        let (sign, width) = source.sign(at)?;
        // A tag in backticks is being talked about, not used.
        if may_start_tag(sign)
            && source.char_before(at) != Some('`')
            && let Some(tag) = tag_at(source, at)?
        {
            self.take_tag(tag);
            return Ok(true);
        }
        match sign {
            b'\n' | b'\r' => self.in_comment = false,
            b'*' if source.has(at, "*/")? => self.in_comment = false,
            b'-' if self.fence.is_some() && self.is_fence_diff => {
                self.in_comment |= source.opens_line(at);
            }
            // In `https://` and `src/*.ts` no space comes first.
            b'/' if source.char_before(at).is_none_or(|c| c.is_whitespace() || c == '\u{feff}') => {
                self.in_comment |= matches!(source.byte(at + 1)?, b'/' | b'*');
            }
            _ => {}
        }
        match sign {
            END => {
                self.end_stretch(at, at);
                return Ok(false);
            }
            b' ' | b'\t' | b'\n' | b'\r' | INVISIBLE => self.at += width,
            b'`' | b'~' if source.has_fence(at)? => self.take_fence(source, sign)?,
            _ if self.fence.is_some() && self.is_fence_reasoning => self.at += width,
            b'{' | b'[' => match lead(source, at, self.max_depth)? {
                Lead::Json => self.start_span(false),
                Lead::Prose(resume) => (self.at, self.leads) = (resume, false),
            },
            _ if self.leads
                && at >= self.scalar_reach
                && (is_quote(sign) || is_word_byte(sign) || sign == b'-') =>
            {
                self.start_span(true);
            }
            _ => (self.at, self.leads) = (at + width, false),
        }
        Ok(true)
    }

    fn start_span(&mut self, is_scalar: bool) {
        let (node, fix) = (self.tape.nodes.len(), self.tape.fixes.len());
        let span = Span {
            start: self.at,
            end: self.at,
            reach: None,
            nodes: node..node,
            fixes: fix..fix,
            halt: None,
            fenced: self.fence.is_some(),
            in_comment: self.in_comment,
            leads: std::mem::take(&mut self.leads),
            is_scalar,
        };
        let reader = Reader::new(self.at, self.max_depth).reading_intent(self.reads_intent);
        self.activity = Activity::Reading(Box::new(reader), span);
    }

    fn take_tag(&mut self, tag: Tag) {
        self.end_stretch(self.at, tag.end);
        if !tag.closes {
            self.activity = Activity::Reasoning { family: tag.family };
        } else if !self.has_reasoned {
            // The opening tag was part of the prompt, so all before this was reasoning.
            (self.tape, self.spans, self.stretches) = Default::default();
            (self.fence, self.leads) = (None, true);
        }
        (self.has_reasoned, self.in_comment) = (true, false);
    }

    fn take_fence(&mut self, source: Source, mark: u8) -> Result<(), Stop> {
        let marks_end = source.skip_while(self.at, |byte| byte == mark)?;
        let (length, mut end) = (marks_end - self.at, marks_end);
        if self.fence.is_none() && source.byte(end)?.is_ascii_alphabetic() {
            let language_end = source.skip_while(end, |byte| byte.is_ascii_alphanumeric())?;
            end = if source.byte(language_end)? == mark { end } else { language_end };
        }
        self.end_stretch(self.at, end);
        if let Some((open, least)) = self.fence {
            self.fence = self.fence.filter(|_| open != mark || length < least);
            self.leads = self.is_fence_reasoning;
        } else {
            self.is_fence_reasoning = names_reasoning(&source.text[marks_end..end]);
            self.is_fence_diff = source.text[marks_end..end].eq_ignore_ascii_case("diff");
            (self.fence, self.leads) = (Some((mark, length)), true);
        }
        Ok(())
    }
}
