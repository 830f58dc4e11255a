//! Gathers a reply's candidates, and refuses the reply where no validator could save it.

use super::candidate::read_candidate;
use super::leftover::leftover;
use super::options::{Mend, Options};
use super::row::{read_row, row_range};
use super::standing::{Standing, standing};
use super::type_echo::TypeEcho;
use crate::align::Reading;
use crate::flaw::{Flaw, FlawKind};
use crate::locate::{Locator, Span, is_fragment};
use crate::read::{Document, Kind, Source, SyntaxFlaw};
use crate::shape::Schema;

/// A reply with more different attempts than this has no one answer. It also bounds the
/// validator's work.
const MAX_CANDIDATES: usize = 64;

/// A value that may be the answer.
pub struct Candidate {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Whether the whole reply fails if the validator refuses it.
    pub is_attempt: bool,
    /// What the validator is to see.
    pub reading: Reading,
}

/// The candidates of a whole reply, at least one. The answer is the one distinct value among
/// them that the validator accepts, provided that it refuses no attempt.
pub fn read_reply(text: &str, schema: &Schema, options: Options) -> Result<Vec<Candidate>, Flaw> {
    read_located(text, &locate(text, options), schema, options)
}

pub(super) fn locate(text: &str, options: Options) -> Locator {
    let mut locator = Locator::new(options.max_depth).reading_tex(options.mend != Mend::None);
    locator.advance(Source::whole(text));
    locator
}

pub(super) fn read_located(
    text: &str,
    locator: &Locator,
    schema: &Schema,
    options: Options,
) -> Result<Vec<Candidate>, Flaw> {
    if let Some(at) = locator.too_deep {
        return Err(Flaw { at: Some(at), ..FlawKind::TooDeep(options.max_depth).into() });
    }
    let document = Document { text, tape: &locator.tape };
    let cut = Flaw { at: Some(text.len()), ..FlawKind::Syntax(SyntaxFlaw::Cut).into() };
    if let Some(last) = locator.spans.last()
        && ends_inside(document, last, schema, options, locator.spans.len() > 1)
    {
        let path = read_candidate(document, last, schema, options).err().map(|flaw| flaw.path);
        return Err(Flaw { path: path.unwrap_or_default(), ..cut });
    }
    let spans = &locator.spans[..];
    let type_echo = TypeEcho::find(text, spans, schema);
    let standing_of = |span| {
        if type_echo.covers(text, span) { Standing::Echo } else { standing(document, span, schema) }
    };
    let standings: Vec<_> = spans.iter().map(standing_of).collect();
    let start_after = |index: usize| spans.get(index + 1).map_or(text.len(), |next| next.start);
    let check_after = |first: usize, last: usize| {
        let flaw = leftover(document, spans, first..last + 1, schema, options);
        flaw.map_or(Ok(()), Err)
    };
    if let Some((first, last)) = row_range(text, spans, &standings, schema)
        && let Some(reading) =
            read_row(document, &spans[first..=last], start_after(last), schema, options)
    {
        let (start, end, reading) = (spans[first].start, spans[last].end, reading?);
        check_after(first, last)?;
        return Ok(vec![Candidate { start, end, is_attempt: true, reading }]);
    }
    let mut pool =
        Pool { document, candidates: Vec::new(), attempts: 0, has_fenced: false, first_flaw: None };
    let mut rivals = Vec::new();
    for (index, span) in spans.iter().enumerate() {
        match standings[index] {
            Standing::Ignored => {}
            Standing::Echo => drop(pool.first_flaw.get_or_insert(FlawKind::SchemaEcho.into())),
            Standing::Rival => rivals.push(span),
            standing => {
                pool.offer(
                    span,
                    start_after(index),
                    standing == Standing::Attempt,
                    schema,
                    options,
                )?;
            }
        }
    }
    if pool.candidates.is_empty() {
        let is_cut = options.hit_token_limit && locator.in_reasoning();
        return Err(pool.first_flaw.unwrap_or(if is_cut { cut } else { FlawKind::NoJson.into() }));
    }
    if let Some(answer) = pool.candidates.iter().find(|it| it.is_attempt && it.reading.fits) {
        // What follows a draft is no leftover if the same answer is then given again.
        let written = &text[answer.start..answer.end];
        let index = spans
            .iter()
            .rposition(|span| span.start == answer.start || &text[span.start..span.end] == written);
        index.map_or(Ok(()), |index| check_after(index, index))?;
    }
    // An answer in a fence is set apart from the prose, so notation there does not contest it.
    for span in rivals.into_iter().filter(|_| !pool.has_fenced).take(MAX_CANDIDATES) {
        if let Ok(reading) = read_candidate(document, span, schema, options)
            && reading.fits
            && !reading.has_other_reading
        {
            pool.candidates.push(Candidate {
                start: span.start,
                end: span.end,
                is_attempt: false,
                reading,
            });
        }
    }
    Ok(pool.candidates)
}

fn ends_inside(
    document: Document,
    span: &Span,
    schema: &Schema,
    options: Options,
    has_earlier: bool,
) -> bool {
    if span.end < document.text.len() {
        return false;
    }
    let Some(halt) = span.halt else {
        return options.hit_token_limit
            && matches!(document.node(span.nodes.start).kind, Kind::Number | Kind::Word);
    };
    let is_closed = document.text.trim_end().ends_with(['}', ']', '`']);
    let is_cut = halt.flaw == SyntaxFlaw::Cut || options.hit_token_limit && !is_closed;
    let is_sole_bracket = !has_earlier && !span.is_scalar && halt.flaw == SyntaxFlaw::Cut;
    is_sole_bracket || is_cut && standing(document, span, schema) != Standing::Ignored
}

struct Pool<'a> {
    document: Document<'a>,
    candidates: Vec<Candidate>,
    attempts: usize,
    has_fenced: bool,
    /// What to report if no candidate is left.
    first_flaw: Option<Flaw>,
}

impl Pool<'_> {
    fn offer(
        &mut self,
        span: &Span,
        next_start: usize,
        is_attempt: bool,
        schema: &Schema,
        options: Options,
    ) -> Result<(), Flaw> {
        let text = self.document.text;
        let written = &text[span.start..span.end];
        let outcome =
            if span.halt.is_none() && !span.is_scalar && is_fragment(text, span, next_start) {
                Err(Flaw { at: Some(span.end), ..FlawKind::Syntax(SyntaxFlaw::Fragment).into() })
            } else if self.candidates.iter().any(|known| &text[known.start..known.end] == written) {
                return Ok(());
            } else if is_attempt && self.attempts == MAX_CANDIDATES {
                return Err(FlawKind::SeveralAnswers.into());
            } else if !is_attempt && self.candidates.len() >= MAX_CANDIDATES {
                return Ok(());
            } else {
                read_candidate(self.document, span, schema, options)
            };
        match outcome {
            Ok(reading) => {
                self.attempts += usize::from(is_attempt);
                self.has_fenced |= span.fenced && is_attempt;
                self.candidates.push(Candidate {
                    start: span.start,
                    end: span.end,
                    is_attempt,
                    reading,
                });
            }
            Err(flaw) if is_attempt && flaw.kind != FlawKind::SchemaEcho => return Err(flaw),
            Err(flaw) => drop(self.first_flaw.get_or_insert(flaw)),
        }
        Ok(())
    }
}
