//! The resumable walk to the next place where call markup opens.

use super::name::Offer;
use super::opener::{Syntax, harmony_header, opener};
use crate::locate::reasoning::{Tag, tag_at};
use crate::read::{END, Source, Stop};

/// No step looks further ahead, which bounds what a stream holds back and reads again.
const WINDOW_BYTES: usize = 256;

/// What the text at some place stands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surroundings {
    /// Prose, with only spaces before it on its line.
    LineStart,
    /// Prose.
    Prose,
    /// A block quote, or the rest of a line in which markup follows a quotation mark.
    Quotation,
    /// Text in backticks, or the first line of a fence.
    Code,
    /// A fence of backticks.
    Fence,
    /// A fence of tildes.
    TildeFence,
    /// Reasoning in tags.
    Reasoning,
    /// The analysis channel of gpt-oss, which ends at the next header.
    Analysis,
    /// JSON that is no call.
    Json,
    /// A string in that JSON.
    JsonString,
    /// The same in single quotes.
    PythonString,
}

use Surroundings::*;

impl Surroundings {
    /// Each variant, at the place of its number.
    pub const ALL: [Surroundings; 11] = [
        LineStart,
        Prose,
        Quotation,
        Code,
        Fence,
        TildeFence,
        Reasoning,
        Analysis,
        Json,
        JsonString,
        PythonString,
    ];
}

/// What stops a walk.
pub(super) enum Sighting {
    /// Markup opens where the walk stands.
    Markup(Syntax),
    /// Reasoning opened, perhaps inside other reasoning.
    ReasoningStart { at: usize },
    /// Reasoning ended. If it was not `opened`, the tag for that may have been in the prompt.
    ReasoningEnd { opened: bool },
}

/// A place in a reply. It needs none of the text before it.
#[derive(Clone, Copy)]
pub struct Walk {
    /// The next byte.
    pub at: usize,
    /// What that stands in.
    pub surroundings: Surroundings,
    /// The marks that opened the code or fence, the brackets that are open in JSON, or the family
    /// of the tag that opened reasoning.
    pub count: usize,
}

impl Walk {
    /// The start of a reply.
    pub const START: Walk = Walk { at: 0, surroundings: LineStart, count: 0 };

    /// Moves over all that is surely no markup in a text that may grow, and says whether markup
    /// opens there. What follows that is for [`super::find_calls`], once the reply is whole.
    pub fn screen(&mut self, text: &str, offer: Offer) -> bool {
        loop {
            match self.next(Source { text, complete: false }, offer) {
                Some(Sighting::Markup(_)) => return true,
                Some(_) => {}
                None => return false,
            }
        }
    }

    /// Gives `None` where the text runs out.
    pub(super) fn next(&mut self, source: Source, offer: Offer) -> Option<Sighting> {
        while self.at < source.text.len() {
            if let Some(sighting) = self.step(window_at(source, self.at), offer).ok()? {
                return Some(sighting);
            }
        }
        None
    }

    /// Goes on inside the JSON that opens here, which has turned out to be no call.
    pub(super) fn enter_json(&mut self) {
        (self.surroundings, self.count) = (Json, 0);
    }

    /// Changes nothing if it needs more text.
    fn step(&mut self, window: Source, offer: Offer) -> Result<Option<Sighting>, Stop> {
        let byte = window.byte(0)?;
        let run = || window.skip_while(0, |each| each == byte);
        let (next, length) = match (self.surroundings, byte) {
            (LineStart, b' ' | b'\t') => (LineStart, 1),
            (LineStart, b'>') => (Quotation, 1),
            (LineStart | Prose, _) => return self.step_prose(window, offer),
            (Reasoning | Analysis, _) => return self.step_reasoning(window),
            (Code, b'\n') if self.count >= 3 => (Fence, 1),
            (Code | Quotation, b'\n') => (LineStart, 1),
            (Code, b'`') => (if run()? == self.count { Prose } else { Code }, run()?),
            (Fence, b'`') | (TildeFence, b'~') => {
                let line_end = window.skip_while(run()?, |each| b" \t\r".contains(&each))?;
                let closes = run()? >= self.count && matches!(window.byte(line_end)?, b'\n' | END);
                (if closes { Prose } else { self.surroundings }, run()?)
            }
            (Json, _) => self.step_json(window)?,
            (JsonString | PythonString, b'\\') => {
                window.byte(1)?;
                (self.surroundings, 1 + width_at(window, 1))
            }
            (JsonString, b'"') | (PythonString, b'\'' | b'\n') => (Json, 1),
            (same, _) => (same, step_width(window)),
        };
        self.go(next, length);
        Ok(None)
    }

    fn step_prose(&mut self, window: Source, offer: Offer) -> Result<Option<Sighting>, Stop> {
        let width = width_at(window, 0);
        match window.char_at(0).unwrap_or(' ') {
            '\n' => self.go(LineStart, 1),
            mark @ ('`' | '~') => {
                self.count = window.skip_while(0, |byte| byte == mark as u8)?;
                let tildes = if self.count >= 3 { TildeFence } else { Prose };
                self.go(if mark == '`' { Code } else { tildes }, self.count);
            }
            '"' | '\'' | '“' | '‘' | '«' | '「' => {
                let quotes_markup = matches!(window.byte(width)?, b'<' | b'[' | b']' | b'{');
                self.go(if quotes_markup { Quotation } else { Prose }, width);
            }
            '<' | '[' | ']' | '{' | '◁' => return self.step_bracket(window, offer),
            't' if self.surroundings == LineStart => return self.step_bracket(window, offer),
            _ => self.go(Prose, step_width(window)),
        }
        Ok(None)
    }

    fn step_bracket(&mut self, window: Source, offer: Offer) -> Result<Option<Sighting>, Stop> {
        if let Some(syntax) = opener(window, offer)? {
            return Ok(Some(Sighting::Markup(syntax)));
        }
        let reasoning_start = Some(Sighting::ReasoningStart { at: self.at });
        if let Some(header) = harmony_header(window)? {
            let is_analysis = header.contains("analysis");
            self.go(if is_analysis { Analysis } else { Prose }, header.len());
            return Ok(reasoning_start.filter(|_| is_analysis));
        }
        match tag_at(window, 0)? {
            Some(Tag { closes: false, family, end }) => {
                self.count = family;
                self.go(Reasoning, end);
                return Ok(reasoning_start);
            }
            Some(Tag { end, .. }) => {
                self.go(LineStart, end);
                return Ok(Some(Sighting::ReasoningEnd { opened: false }));
            }
            None if opens_json(window)? => self.enter_json(),
            None => self.go(Prose, width_at(window, 0)),
        }
        Ok(None)
    }

    fn step_reasoning(&mut self, window: Source) -> Result<Option<Sighting>, Stop> {
        let tag = match window.char_at(0) {
            Some('<' | '[' | '◁') => tag_at(window, 0)?.filter(|tag| tag.family == self.count),
            _ => None,
        };
        let (next, length, sighting) = match (self.surroundings, tag) {
            (Analysis, _) if harmony_header(window)?.is_some() => {
                (Prose, 0, Some(Sighting::ReasoningEnd { opened: true }))
            }
            (Reasoning, Some(Tag { closes: false, end, .. })) => {
                (Reasoning, end, Some(Sighting::ReasoningStart { at: self.at }))
            }
            (Reasoning, Some(Tag { end, .. })) => {
                (LineStart, end, Some(Sighting::ReasoningEnd { opened: true }))
            }
            (same, _) => (same, step_width(window), None),
        };
        self.go(next, length);
        Ok(sighting)
    }

    fn step_json(&mut self, window: Source) -> Result<(Surroundings, usize), Stop> {
        match window.byte(0)? {
            b'"' => return Ok((JsonString, 1)),
            b'\'' => return Ok((PythonString, 1)),
            // JSON that is never closed must not hide the tags on the lines after it.
            b'\n' if matches!(window.byte(1)?, b'<' | b'`') => return Ok((LineStart, 1)),
            b'{' | b'[' => self.count += 1,
            b'}' | b']' => self.count = self.count.saturating_sub(1),
            _ => {}
        }
        Ok((if self.count == 0 { Prose } else { Json }, step_width(window)))
    }

    fn go(&mut self, surroundings: Surroundings, length: usize) {
        (self.surroundings, self.at) = (surroundings, self.at + length);
    }
}

/// `{"a"`, `{a:` and `[{` do. `{name}` and `[1]` may be prose, and hold no markup if they are not.
fn opens_json(window: Source) -> Result<bool, Stop> {
    if !matches!(window.byte(0)?, b'{' | b'[') {
        return Ok(false);
    }
    let start = window.skip_blank(1)?;
    let end = window.skip_while(start, |byte| byte.is_ascii_alphanumeric() || byte == b'_')?;
    Ok(matches!(window.byte(start)?, b'"' | b'\'' | b'{')
        || window.byte(0)? == b'{' && end > start && window.byte(end)? == b':')
}

fn window_at(source: Source<'_>, at: usize) -> Source<'_> {
    let rest = &source.text[at..];
    let complete = source.complete || rest.len() >= WINDOW_BYTES;
    Source { text: &rest[..rest.ceil_char_boundary(WINDOW_BYTES)], complete }
}

/// The first character with the words after it, in which nothing opens or closes.
fn step_width(window: Source) -> usize {
    let is_inert =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b',' | b'.' | b':');
    let width = width_at(window, 0);
    width + window.text.as_bytes()[width..].iter().take_while(is_inert).count()
}

fn width_at(window: Source, at: usize) -> usize {
    window.char_at(at).map_or(0, char::len_utf8)
}
