//! Gathers a reply's candidates, and refuses the reply where no validator could save it.

use super::candidate::read_candidate;
use super::leftover::leftover;
use super::options::{Mend, Options};
use super::row::{read_row, row_range};
use super::standing::{Standing, standing};
use crate::align::Reading;
use crate::flaw::{Flaw, FlawKind};
use crate::locate::{Locator, Setting, Span, is_fragment};
use crate::read::{Document, Kind, Source, SyntaxFlaw};
use crate::shape::Schema;

/// Bounds the validator's work. Past this many values only attempts are read, and a reply with
/// twice as many has no one answer.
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
    let mut locator = Locator::new(options.max_depth).reading_intent(options.mend != Mend::None);
    // Room for a short reply, which would otherwise spend more on growing these than on filling them.
    locator.tape.nodes.reserve(64);
    locator.tape.fixes.reserve(64);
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
        return Err(FlawKind::TooDeep(options.max_depth).at(at));
    }
    let document = Document { text, tape: &locator.tape };
    let cut = FlawKind::Syntax(SyntaxFlaw::Cut).at(text.len());
    if let Some(last) = locator.spans.last()
        && ends_inside(document, last, schema, options, locator.spans.len() > 1)
    {
        let path = read_candidate(document, last, schema, options).err().map(|flaw| flaw.path);
        return Err(Flaw { path: path.unwrap_or_default(), ..cut });
    }
    let spans = &locator.spans[..];
    let standings: Vec<_> = spans.iter().map(|span| standing(document, span, schema)).collect();
    let check_after = |first: usize, last: usize| {
        leftover(document, locator, first..last + 1, schema, options).map_or(Ok(()), Err)
    };
    if let Some((first, last)) = row_range(text, spans, &standings, schema)
        && let Some(reading) = read_row(document, &spans[first..=last], schema, options)
    {
        let (start, end, reading) = (spans[first].start, spans[last].end, reading?);
        check_after(first, last)?;
        return Ok(vec![Candidate { start, end, is_attempt: true, reading }]);
    }
    let (mut candidates, mut rivals) = (Vec::<Candidate>::new(), Vec::new());
    // What to report if no candidate is left.
    let mut first_flaw = None;
    for (span, standing) in spans.iter().zip(standings) {
        let is_attempt = standing == Standing::Attempt;
        let is_same =
            |known: &Candidate| text[known.start..known.end] == text[span.start..span.end];
        let outcome = match standing {
            Standing::Ignored => continue,
            Standing::Rival => {
                rivals.push(span);
                continue;
            }
            Standing::Echo => Err(FlawKind::SchemaEcho.into()),
            _ if span.halt.is_none() && !span.is_scalar && is_fragment(text, span) => {
                Err(FlawKind::Syntax(SyntaxFlaw::Fragment).at(span.end))
            }
            _ if candidates.iter().any(is_same) => continue,
            _ if candidates.len() >= MAX_CANDIDATES * (1 + usize::from(is_attempt)) => {
                Err(FlawKind::SeveralAnswers.into())
            }
            _ => read_candidate(document, span, schema, options),
        };
        match outcome {
            Ok(reading) => {
                candidates.push(Candidate { start: span.start, end: span.end, is_attempt, reading })
            }
            Err(flaw) if is_attempt && flaw.kind != FlawKind::SchemaEcho => return Err(flaw),
            Err(flaw) => first_flaw = first_flaw.or(Some(flaw)),
        }
    }
    if candidates.is_empty() {
        let is_cut = options.hit_token_limit && locator.in_reasoning();
        return Err(first_flaw.unwrap_or(if is_cut { cut } else { FlawKind::NoJson.into() }));
    }
    if let Some(answer) = candidates.iter().find(|it| it.is_attempt && it.reading.fits) {
        // What follows a draft is no leftover if the same answer is then given again.
        let written = &text[answer.start..answer.end];
        let index = spans
            .iter()
            .rposition(|span| span.start == answer.start || &text[span.start..span.end] == written);
        index.map_or(Ok(()), |index| check_after(index, index))?;
    }
    let answer = candidates.iter().find(|it| it.is_attempt).unwrap_or(&candidates[0]);
    let answer = &spans[spans.partition_point(|span| span.start < answer.start)];
    let is_apart = answer.setting(text) >= Setting::OwnLines;
    // What stands before an answer that is set apart led up to it. `[1]` is far more often a
    // citation than a correction of a longer list.
    let contests = |rival: &&Span| match rival.nodes.len() {
        3.. => rival.start > answer.start || !is_apart,
        length => rival.start > answer.start && (length == 1 || answer.nodes.len() <= 2),
    };
    for span in rivals.into_iter().filter(contests).take(MAX_CANDIDATES) {
        if let Ok(reading) = read_candidate(document, span, schema, options)
            && reading.fits
            && !reading.has_other_reading
        {
            candidates.push(Candidate {
                start: span.start,
                end: span.end,
                is_attempt: false,
                reading,
            });
        }
    }
    Ok(candidates)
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
