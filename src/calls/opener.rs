//! Tells the start of call markup from text that only mentions a tag. Each function here is given
//! a short window of the reply, which starts at the place in question.

use super::envelope::{ARGUMENT_KEYS, LABEL_KEYS, NAME_KEYS};
use super::name::{Offer, is_name_byte, match_name};
use crate::read::{END, Source, Stop};

/// DeepSeek's mark, with its own full-width bars and as some servers respell it.
pub(super) const DSML: [&str; 2] = ["｜DSML｜", "|DSML|"];
pub(super) const MINIMAX_MARK: &str = "]<]minimax[>[";
pub(super) const HARMONY_MESSAGE: &str = "<|message|>";

/// The tags that chat templates put around a call.
const TAGS: [[&str; 2]; 12] = [
    ["<tool_call>", "</tool_call>"],
    ["<tool_calls>", "</tool_calls>"],
    ["<function_call>", "</function_call>"],
    ["<function_calls>", "</function_calls>"],
    ["<seed:tool_call>", "</seed:tool_call>"],
    ["<minimax:tool_call>", "</minimax:tool_call>"],
    ["<TOOLCALL>", "</TOOLCALL>"],
    ["<|tool_call|>", "<|/tool_call|>"],
    ["<|tool_call_start|>", "<|tool_call_end|>"],
    ["<|python_tag|>", "<|eom_id|>"],
    ["<|python_start|>", "<|python_end|>"],
    ["<|START_ACTION|>", "<|END_ACTION|>"],
];

/// Markup of special tokens, in which a block holds calls of a name and JSON.
#[derive(PartialEq)]
pub(super) struct Tokens {
    pub block: [&'static str; 2],
    pub call: [&'static str; 2],
    /// What follows the name.
    pub separator: &'static str,
}

/// Those of Kimi K2, and of DeepSeek up to V3.1.
const TOKENS: [Tokens; 2] = [
    Tokens {
        block: ["<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"],
        call: ["<|tool_call_begin|>", "<|tool_call_end|>"],
        separator: "<|tool_call_argument_begin|>",
    },
    Tokens {
        block: ["<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"],
        call: ["<｜tool▁call▁begin｜>", "<｜tool▁call▁end｜>"],
        separator: "<｜tool▁sep｜>",
    },
];

/// A way of writing calls.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// A pair of tags around JSON (Hermes), `<function=…>` (Qwen), `<arg_key>` (GLM), `<invoke>`
    /// (MiniMax M2) or Python (LFM).
    Tagged(&'static [&'static str; 2]),
    /// `<function=…>` with nothing around it.
    Function,
    /// `<|tool_call_begin|>name<|tool_call_argument_begin|>{…}` and its like.
    Tokens(&'static Tokens),
    /// `<｜DSML｜invoke name="…">` (DeepSeek).
    Invoke,
    /// `<|open|>tools<|sep|><|open|>call tool="…"<|sep|>`.
    KimiK3,
    /// `]<]minimax[>[<tool_call>`.
    MiniMaxM3,
    /// `[name(key="value")]`, where the name is a tool's.
    Python,
    /// `<|channel|>commentary to=…<|message|>{…}` (gpt-oss).
    Harmony,
    /// `[TOOL_CALLS]name[ARGS]{…}` or `[TOOL_CALLS][{…}]`.
    Mistral,
    /// `<|tool_call>call:name{…}`.
    Gemma,
    /// JSON without a tag. It is `named` if it starts with the name of a tool.
    Untagged { named: bool },
}

/// The syntax of the markup that starts the window.
pub(super) fn opener(window: Source, offer: Offer) -> Result<Option<Syntax>, Stop> {
    let own_forms = [
        ("[TOOL_CALLS]", Syntax::Mistral),
        ("<|tool_call>", Syntax::Gemma),
        ("<|open|>tools<|sep|>", Syntax::KimiK3),
        (TOKENS[0].block[0], Syntax::Tokens(&TOKENS[0])),
        (TOKENS[1].block[0], Syntax::Tokens(&TOKENS[1])),
    ];
    for (tag, syntax) in TAGS.iter().map(|tags| (tags[0], Syntax::Tagged(tags))).chain(own_forms) {
        if window.has(0, tag)? {
            return Ok(has_body(window, tag.len(), offer)?.then_some(syntax));
        }
    }
    if window.has(0, "<function=")? {
        let end = window.skip_while("<function=".len(), is_name_byte)?;
        let is_call = match window.byte(end)? {
            b'>' => has_body(window, end + 1, offer)?,
            byte => matches!(byte, b'{' | b'=' | END),
        };
        return Ok(is_call.then_some(Syntax::Function));
    }
    if window.has(0, MINIMAX_MARK)? {
        return Ok(Some(Syntax::MiniMaxM3));
    }
    if window.has(0, "[")? {
        let start = window.skip_blank(1)?;
        let end = window.skip_while(start, is_name_byte)?;
        if window.has(end, "(")? && match_name(&window.text[start..end], offer.tools).is_some() {
            // `[find(1)](https://…)` is a link.
            let close = window.skip_while(end, |byte| byte != b')')?;
            return Ok((!window.has(close, ")](")?).then_some(Syntax::Python));
        }
    }
    for mark in DSML {
        if window.has(0, "<")? && window.has(1, mark)? {
            let end = window.skip_while(1, |byte| byte != b'>')?;
            let is_call = window.byte(end)? == END || has_body(window, end + 1, offer)?;
            return Ok(is_call.then_some(Syntax::Invoke));
        }
    }
    // The prompt of gpt-oss ends in `<|start|>assistant`, so its reply may begin mid-header.
    if window.has(0, "to=")? && window.has(window.skip_while(3, is_name_byte)?, "<|channel|>")? {
        return Ok(Some(Syntax::Harmony));
    }
    if let Some(header) = harmony_header(window)? {
        return Ok(header.contains("to=").then_some(Syntax::Harmony));
    }
    untagged(window, offer)
}

/// Whether a call follows a tag, rather than prose as in `a <tool_call> tag holds JSON`.
fn has_body(window: Source, tag_end: usize, offer: Offer) -> Result<bool, Stop> {
    let start = window.skip_blank(tag_end)?;
    let end = window.skip_while(start, is_name_byte)?;
    // "between <tool_call> and </tool_call>"
    let is_spaced = window.byte(tag_end)? == b' ' && window.byte(end)? == b' ';
    if is_spaced && match_name(&window.text[start..end], offer.tools).is_none() {
        return Ok(window.byte(end + 1)? == b'{');
    }
    let is_sentence_end = window.text[..end].ends_with(['.', ':']);
    let next = window.skip_blank(end)?;
    let opens = matches!(window.byte(next)?, b'{' | b'[' | b'<' | b'(' | END);
    Ok((opens || window.has(next, "```json")?) && !is_sentence_end)
}

/// The header of a gpt-oss message, as far as `<|message|>`.
pub(super) fn harmony_header(window: Source<'_>) -> Result<Option<&str>, Stop> {
    if !window.has(0, "<|channel|>")? && !window.has(0, "<|start|>assistant")? {
        return Ok(None);
    }
    let mut end = 0;
    while !matches!(window.byte(end)?, b'\n' | END) && !window.has(end, HARMONY_MESSAGE)? {
        end += 1;
    }
    Ok(Some(&window.text[..end]))
}

/// Most JSON is ruled out by its first key, so that a streamed answer is not held back.
fn untagged(window: Source, offer: Offer) -> Result<Option<Syntax>, Stop> {
    let brace = if window.byte(0)? == b'[' { window.skip_blank(1)? } else { 0 };
    if offer.untagged.is_empty() {
        return Ok(None);
    }
    let Some((key, end)) = word_after(window, brace, b'{')? else { return Ok(None) };
    // An answer may well start with `input`. Such a call is seen once the reply is whole.
    if ARGUMENT_KEYS.contains(&key) && key != "input" {
        return Ok(Some(Syntax::Untagged { named: false }));
    }
    if key != "type" && !NAME_KEYS.contains(&key) {
        return Ok(None);
    }
    let Some((value, end)) = word_after(window, end, b':')? else { return Ok(None) };
    if key == "type" {
        return Ok(
            matches!(value, "function" | "tool_use").then_some(Syntax::Untagged { named: false })
        );
    }
    let named = match_name(value, offer.untagged).is_some()
        && word_after(window, end, b',')?
            .is_some_and(|(next, _)| ARGUMENT_KEYS.contains(&next) || LABEL_KEYS.contains(&next));
    Ok(named.then_some(Syntax::Untagged { named }))
}

/// The quoted word that follows the punctuation `sign`, and its end.
fn word_after(window: Source<'_>, at: usize, sign: u8) -> Result<Option<(&str, usize)>, Stop> {
    let at = window.skip_blank(at)?;
    if window.byte(at)? != sign {
        return Ok(None);
    }
    let start = window.skip_blank(at + 1)?;
    let quote @ (b'"' | b'\'') = window.byte(start)? else { return Ok(None) };
    let end = window.skip_while(start + 1, is_name_byte)?;
    Ok((window.byte(end)? == quote).then(|| (&window.text[start + 1..end], end + 1)))
}
