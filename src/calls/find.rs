//! Finds the call markup in a whole reply, and decides which of its calls may run.

use super::cursor::{Cursor, WrittenCall};
use super::envelope::read_envelopes;
use super::markup::{closer, read_markup};
use super::name::{Offer, match_name, portable_name};
use super::opener::Syntax;
use super::scan::{Sighting, Surroundings, Walk};
use crate::read::Source;

/// What may trail a call: a closing tag that is spare, as when a server has eaten its partner, and
/// the tokens that end a model's turn.
const END_TOKENS: [&str; 11] = [
    "</tool_call>",
    "</TOOLCALL>",
    "[/TOOL_CALLS]",
    "<|call|>",
    "<|end|>",
    "<|im_end|>",
    "<|eom_id|>",
    "<|eot_id|>",
    "</s>",
    "<|tool_response>",
    "<｜end▁of▁sentence｜>",
];

/// Each broken call may be read to the reply's end. After this many, the rest is taken as one.
const MAX_BROKEN: usize = 16;

/// Why a call must not run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallFlaw {
    /// Its markup is cut or malformed.
    Broken,
    /// It names no offered tool.
    UnknownTool,
    /// It stands within prose, so it may be an example.
    MayBeQuoted,
}

/// A call that was written in a reply's text.
pub struct TextCall {
    /// The offered tool, or else the written name in a form that providers take.
    pub tool: String,
    /// JSON, which may need mending.
    pub arguments: String,
    /// Where `arguments` stands in the reply, if it stands there as it is.
    pub arguments_at: Option<usize>,
    /// Why it must not run.
    pub flaw: Option<CallFlaw>,
}

/// A stretch of a reply that is calls and not text.
pub struct CallMarkup {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// At least one.
    pub calls: Vec<TextCall>,
    is_tagged: bool,
}

/// The markup of a whole reply, in order.
pub fn find_calls(text: &str, offer: Offer, max_depth: usize) -> Vec<CallMarkup> {
    let mut found: Vec<CallMarkup> = Vec::new();
    let mut walk = Walk::START;
    let (mut has_reasoned, mut is_nested) = (false, false);
    let (mut prose_start, mut broken) = (0, 0);
    let mut first_after_prose = None;
    while let Some(sighting) = walk.next(Source::whole(text), offer) {
        match sighting {
            Sighting::NestedReasoning => is_nested = true,
            Sighting::ReasoningEnd { opened } => {
                if !opened && !has_reasoned {
                    found.clear();
                    first_after_prose = None;
                }
                (has_reasoned, is_nested, prose_start) = (!is_nested, false, walk.at);
            }
            Sighting::Markup(syntax) => {
                let (name, calls) = (String::new(), Vec::new());
                let cursor = Cursor { text, at: walk.at, max_depth, name, calls };
                let Some(mut markup) = read(cursor, syntax, offer, &mut broken) else {
                    walk.enter_json();
                    continue;
                };
                let before = &text[prose_start..markup.start];
                if has_words(before) {
                    first_after_prose.get_or_insert(found.len());
                    if !markup.is_tagged || leads_into_example(before) {
                        markup.mark_as_quoted();
                    }
                }
                (walk.at, walk.surroundings) = (markup.end, Surroundings::Prose);
                prose_start = markup.end;
                found.push(markup);
            }
        }
    }
    // A model that calls stops to wait. "The mail says:\n<tool_call>…\nI ignored it." does not.
    if let (Some(first), Some(last)) = (first_after_prose, found.last())
        && has_words(&text[last.end..])
    {
        found[first..].iter_mut().for_each(CallMarkup::mark_as_quoted);
    }
    let mut next_start = text.len();
    for markup in found.iter_mut().rev() {
        // "Write <tool_call>…</tool_call> to call it." Without tags, any prose raises the question.
        let after = &text[markup.end..next_start];
        if has_words(if markup.is_tagged { after.lines().next().unwrap_or("") } else { after }) {
            markup.mark_as_quoted();
        }
        next_start = markup.start;
    }
    found
}

impl CallMarkup {
    fn mark_as_quoted(&mut self) {
        for call in &mut self.calls {
            call.flaw.get_or_insert(CallFlaw::MayBeQuoted);
        }
    }
}

/// Whether prose ends in mid-sentence, as "I will not run " does, in a bullet or in an indented block.
fn leads_into_example(prose: &str) -> bool {
    let line = prose.rsplit('\n').next().unwrap_or(prose);
    match line.trim_end().chars().next_back() {
        Some(last) => line.ends_with(' ') && (last.is_alphanumeric() || matches!(last, '-' | '*')),
        None => line.starts_with("    ") || line.starts_with('\t'),
    }
}

/// Llama parts its calls with semicolons.
fn has_words(text: &str) -> bool {
    text.contains(|c: char| !c.is_whitespace() && !matches!(c, ';' | ',' | '\u{feff}'))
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
            let is_offered = |call: &WrittenCall| match_name(&call.name, offer.untagged).is_some();
            match outcome {
                Some(true) if cursor.calls.iter().any(is_offered) => true,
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
        cursor.calls.clear();
        cursor.add("{}".to_owned(), None);
    }
    while END_TOKENS.iter().any(|token| cursor.take(token)) {}
    let calls = cursor.calls.into_iter().map(|call| judge(call, is_whole, offer)).collect();
    let is_tagged = !matches!(syntax, Syntax::Untagged { .. });
    Some(CallMarkup { start, end: cursor.at, calls, is_tagged })
}

/// Goes past the closing tag, or to the end, unless the markup was a draft in reasoning whose
/// opening tag is in the prompt.
fn skip_broken(cursor: &mut Cursor, closer: Option<&str>) {
    let from = cursor.at;
    if closer.and_then(|closer| cursor.until(closer)).is_none() {
        cursor.at = cursor.text.len();
    }
    if let Some(offset) = cursor.text[from..cursor.at].find("</think>") {
        cursor.at = from + offset;
    }
}

fn judge(call: WrittenCall, is_whole: bool, offer: Offer) -> TextCall {
    let WrittenCall { name, arguments, arguments_at } = call;
    let tool = match_name(&name, offer.tools);
    let flaw = match tool {
        _ if !is_whole => Some(CallFlaw::Broken),
        None => Some(CallFlaw::UnknownTool),
        Some(_) => None,
    };
    let tool = tool.map_or_else(|| portable_name(&name), str::to_owned);
    TextCall { tool, arguments, arguments_at, flaw }
}
