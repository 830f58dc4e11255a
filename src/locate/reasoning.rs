//! The tags that models put around their reasoning.

use crate::read::{END, Source, Stop};

/// Names used as `<name>…</name>`.
const NAMES: [&str; 13] = [
    "reason",
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reasoning",
    "reflection",
    "scratchpad",
    "scratch_pad",
    "analysis",
    "seed:think",
    "mm:think",
    "inner_monologue",
];

/// Markers of other forms, as opener and closer.
const PAIRS: [(&str, &str); 7] = [
    ("<|channel>thought", "<channel|>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|channel|>analysis", "<|channel|>final"),
];

/// What is left of the last pair where a server strips special tokens.
const STRIPPED: (&str, &str) = ("analysis", "assistantfinal");

const MAX_ATTRIBUTE_BYTES: usize = 100;

/// An opening or closing tag.
#[derive(Clone, Copy)]
pub(crate) struct Tag {
    /// Equal for a tag and its partner.
    pub family: usize,
    pub closes: bool,
    pub end: usize,
}

/// Whether a tag can start with this byte.
pub(super) fn may_start_tag(byte: u8) -> bool {
    matches!(byte, b'<' | b'[' | b'a' | 0xe2)
}

/// Whether a fence or a key with this name holds reasoning.
pub(crate) fn names_reasoning(name: &str) -> bool {
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// The reasoning tag at `at`, in any letter case.
pub(crate) fn tag_at(source: Source, at: usize) -> Result<Option<Tag>, Stop> {
    if source.byte(at)? == b'a' {
        return stripped_tag_at(source, at);
    }
    if source.byte(at)? == b'<' {
        let closes = source.byte(at + 1)? == b'/';
        let name_start = at + 1 + usize::from(closes);
        for (family, name) in NAMES.iter().enumerate() {
            if source.has(name_start, name)?
                && let Some(end) = tag_end(source, name_start + name.len())?
            {
                return Ok(Some(Tag { family, closes, end }));
            }
        }
    }
    for (index, (opener, closer)) in PAIRS.iter().enumerate() {
        for (marker, closes) in [(opener, false), (closer, true)] {
            if source.has(at, marker)? {
                let family = NAMES.len() + index;
                return Ok(Some(Tag { family, closes, end: at + marker.len() }));
            }
        }
    }
    Ok(None)
}

/// The opener is a plain word, so it counts only where it starts the reply and a sentence is glued
/// to it: `analysisWe need`, but not `analysisResult = {`.
fn stripped_tag_at(source: Source, at: usize) -> Result<Option<Tag>, Stop> {
    let ((opener, closer), family) = (STRIPPED, NAMES.len() + PAIRS.len() - 1);
    let has = |word| Ok(source.has(at, word)? && source.text[at..].starts_with(word));
    if has(closer)? {
        return Ok(Some(Tag { family, closes: true, end: at + closer.len() }));
    }
    let end = opener.len();
    if at > 0 || !has(opener)? || !source.byte(end)?.is_ascii_uppercase() {
        return Ok(None);
    }
    let word_end = source.skip_while(end, |byte| byte.is_ascii_alphabetic() || byte == b'\'')?;
    let opens = source.byte(word_end)? == b' ' && source.byte(word_end + 1)?.is_ascii_alphabetic();
    Ok(opens.then_some(Tag { family, closes: false, end }))
}

/// Where the first tag in `text` that closes reasoning starts.
pub(crate) fn closing_tag_in(text: &str) -> Option<usize> {
    (0..text.len()).find(|&at| {
        may_start_tag(text.as_bytes()[at])
            && matches!(tag_at(Source::whole(text), at), Ok(Some(Tag { closes: true, .. })))
    })
}

fn tag_end(source: Source, name_end: usize) -> Result<Option<usize>, Stop> {
    if !matches!(source.byte(name_end)?, b'>' | b' ') {
        return Ok(None);
    }
    for at in name_end..name_end + MAX_ATTRIBUTE_BYTES {
        match source.byte(at)? {
            b'>' => return Ok(Some(at + 1)),
            b'/' if source.byte(at + 1)? == b'>' => break,
            b'\n' | b'<' | END => break,
            _ => {}
        }
    }
    Ok(None)
}
