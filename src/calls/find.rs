//! Finds the calls in a whole reply's text, and reports how they stand there. Which of them may
//! run is for the shim's `turn` to decide.

use std::ops::Range;

use super::cursor::{CallMarkup, Cursor};
use super::envelope::read_envelopes;
use super::markup::{closer, read_markup};
use super::name::{Offer, match_name, portable_name};
use super::opener::Syntax;
use super::scan::{Sighting, Surroundings, Walk};
use super::unmarked::{call_that_fills, calls_among_values};
use crate::locate::reasoning::closing_tag_in;
use crate::read::Source;
use crate::shape::Schema;

/// What may trail a call: a closing tag that is spare, as when a server has eaten its partner, and
/// the tokens that end a model's turn.
const END_TOKENS: [&str; 15] = [
    "</tool_call>",
    "</TOOLCALL>",
    "[/TOOL_CALLS]",
    "<|tool_call_end|>",
    "<|call|>",
    "<|end|>",
    "<|im_end|>",
    "<|eom_id|>",
    "<|eot_id|>",
    "</s>",
    "<|tool_response>",
    "<｜end▁of▁sentence｜>",
    "<|close|>message<|sep|>",
    "<|end_of_msg|>",
    "[e~[",
];

/// How the special tokens that frame a message begin and end. They say nothing.
const FRAMING: [(&str, &str); 5] = [
    ("<|open|>", "<|sep|>"),
    ("<|close|>", "<|sep|>"),
    ("<|start|>assistant", ""),
    ("<|", "|>"),
    ("<｜", "｜>"),
];
const MAX_TOKEN_BYTES: usize = 40;

/// Each broken call may be read to the reply's end. After this many, the rest is taken as one.
const MAX_BROKEN: usize = 16;

/// The calls in a reply's text.
pub struct FoundCalls {
    /// In the order of the text.
    pub markup: Vec<CallMarkup>,
    /// Whether the reply says anything besides its calls and the reasoning before them.
    pub has_prose: bool,
}

/// Reads a whole reply. `answer` is the schema of the answer, if one was asked for.
pub fn find_calls(
    text: &str,
    offer: Offer,
    answer: Option<&Schema>,
    max_depth: usize,
) -> FoundCalls {
    let Parted { mut markup, prose, open_reasoning } = part(text, 0, offer, max_depth);
    let mut has_prose = !prose.is_empty();
    // In `<think>Hm. <tool_call>…`, the model may be weighing the call, or have left out `</think>`.
    if let Some(start) = open_reasoning.filter(|_| markup.is_empty()) {
        markup = part(text, start, offer, max_depth).markup;
        has_prose |= !markup.is_empty();
    }
    if markup.is_empty() {
        if let [only] = &prose[..] {
            markup.extend(call_that_fills(text, only.clone(), offer, answer, max_depth));
            has_prose = markup.is_empty();
        }
        if has_prose && answer.is_some() {
            markup = calls_among_values(text, offer, max_depth);
        }
    }
    for call in markup.iter_mut().flat_map(|each| &mut each.calls) {
        let offered = match_name(&call.name, offer.tools);
        call.name = offered.map_or_else(|| portable_name(&call.name), str::to_owned);
    }
    FoundCalls { markup, has_prose }
}

struct Parted {
    /// What a stream holds back.
    markup: Vec<CallMarkup>,
    /// The stretches outside the markup and the reasoning.
    prose: Vec<Range<usize>>,
    /// Where the inside of reasoning that is never closed starts.
    open_reasoning: Option<usize>,
}

/// Parts the text from `start` on into markup and prose.
fn part(text: &str, start: usize, offer: Offer, max_depth: usize) -> Parted {
    let (mut found, mut prose) = (Vec::new(), Vec::new());
    let mut walk = Walk { at: start, ..Walk::START };
    let mut open_reasoning = None;
    let (mut has_reasoned, mut is_nested) = (false, false);
    let (mut broken, mut afterthought) = (0, None);
    // Inside reasoning there is none.
    let mut prose_start = Some(start);
    while let Some(sighting) = walk.next(Source::whole(text), offer) {
        match sighting {
            Sighting::ReasoningStart { at } => {
                is_nested = prose_start.is_none();
                open_reasoning = Some(walk.at);
                prose.extend(prose_start.take().map(|start| start..at));
                // Reasoning after a call may take it back: `<think>Wait, it is 6.</think>`.
                afterthought = found.last().map(|_| at..walk.at);
            }
            Sighting::ReasoningEnd { opened } => {
                open_reasoning = None;
                if !opened && !has_reasoned {
                    found.clear();
                    prose.clear();
                    afterthought = None;
                } else {
                    prose.extend(prose_start.map(|start| start..walk.at));
                }
                (has_reasoned, is_nested, prose_start) = (!is_nested, false, Some(walk.at));
            }
            Sighting::Markup(syntax) => {
                let cursor = Cursor::new(text, walk.at, max_depth);
                let Some(markup) = read(cursor, syntax, offer, &mut broken) else {
                    walk.enter_json();
                    continue;
                };
                (walk.at, walk.surroundings) = (markup.span.end, Surroundings::Prose);
                prose.extend(prose_start.replace(walk.at).map(|start| start..markup.span.start));
                found.push(markup);
            }
        }
    }
    prose.extend(prose_start.map(|start| start..text.len()));
    let words = prose.into_iter().filter_map(|stretch| words_in(text, stretch));
    Parted { markup: found, prose: words.chain(afterthought).collect(), open_reasoning }
}

/// A stretch from its first word on, if it has any. Llama parts its calls with semicolons.
fn words_in(text: &str, stretch: Range<usize>) -> Option<Range<usize>> {
    let mut rest = &text[stretch.clone()];
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ";,\u{feff}".contains(c));
        let after_token = FRAMING.iter().find_map(|(open, close)| {
            let inside = rest.strip_prefix(open)?;
            let length = inside[..inside.floor_char_boundary(MAX_TOKEN_BYTES)].find(close)?;
            Some(&inside[length + close.len()..]).filter(|_| !inside[..length].contains(' '))
        });
        match after_token {
            Some(after) => rest = after,
            None => return (!rest.is_empty()).then(|| stretch.end - rest.len()..stretch.end),
        }
    }
}

/// Gives `None` for JSON without tags that turns out to be no call.
fn read(
    mut cursor: Cursor,
    syntax: Syntax,
    offer: Offer,
    broken: &mut usize,
) -> Option<CallMarkup> {
    let start = cursor.at;
    let is_whole = match syntax {
        Syntax::Untagged { named: false } if *broken >= MAX_BROKEN => return None,
        Syntax::Untagged { named } => {
            let outcome = read_envelopes(&mut cursor, false);
            *broken += usize::from(outcome.is_none());
            match outcome {
                Some(true) if cursor.calls_any(offer.untagged) => true,
                None if named => false,
                _ => return None,
            }
        }
        _ => read_markup(&mut cursor, syntax).is_some(),
    };
    if !is_whole {
        *broken += 1;
        if *broken < MAX_BROKEN {
            skip_broken(&mut cursor, closer(syntax));
        } else {
            cursor.at = cursor.text.len();
        }
        cursor.keep_only_name();
    }
    while END_TOKENS.iter().any(|token| cursor.take(token)) {}
    let span = start..cursor.at;
    Some(CallMarkup { span, calls: cursor.calls, is_broken: !is_whole, is_code: false })
}

/// Goes past the closing tag, or to the end, unless the markup was a draft in reasoning whose
/// opening tag is in the prompt.
fn skip_broken(cursor: &mut Cursor, closer: Option<&str>) {
    let from = cursor.at;
    if closer.and_then(|closer| cursor.until(closer)).is_none() {
        cursor.at = cursor.text.len();
    }
    if let Some(length) = closing_tag_in(&cursor.text[from..cursor.at]) {
        cursor.at = from + length;
    }
}
