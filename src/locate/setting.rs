//! Where a span stands in the text around it, and what that says about it.

use super::span::Span;
use crate::read::{Document, Kind};

/// A longer phrase before a colon is a sentence.
const MAX_LABEL_WORDS: usize = 2;
/// How far before a span the `<!--` of its comment is looked for.
const MAX_COMMENT_LEAD_BYTES: usize = 200;

/// Where a span stands, from the least set apart to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Setting {
    /// Struck out, or in a comment, a table or a type: `// Such as {…}`, `| {…} |` or `{…} | null`.
    Embedded,
    /// `It looks like {…}.`
    InSentence,
    /// `Sure! {…} Anything else?`
    BetweenSentences,
    /// `Here it is: {…}`, or `const line = {…}`
    AfterColon,
    /// Alone on its lines, or between tags.
    OwnLines,
    /// First in a code fence.
    Fenced,
}

impl Span {
    /// Where this span stands. Until it is finished, only the text before it counts.
    pub fn setting(&self, text: &str) -> Setting {
        let (before, after) = self.margins(text);
        let opens_line = self.leads || before.is_empty() || before.ends_with(['\n', '\r', '>']);
        let goes_on =
            after.strip_prefix(", ").is_some_and(|it| it.starts_with(char::is_alphabetic));
        let word = before.trim_end_matches([' ', ',', '，', '、', '(']);
        if self.in_comment
            || is_withdrawn(&text[..self.start])
            || before.ends_with('|')
            || before.ends_with("Array<")
            || self.has_bar_after(text)
        {
            Setting::Embedded
        } else if self.fenced && self.leads {
            Setting::Fenced
        } else if opens_line && (ends_line(after) || after.starts_with("</")) {
            Setting::OwnLines
        } else if !opens_line && (goes_on || word.ends_with(char::is_alphanumeric)) {
            Setting::InSentence
        } else if before.ends_with([':', '：', '=']) {
            Setting::AfterColon
        } else {
            Setting::BetweenSentences
        }
    }

    /// The text before the colon that leads up to this span or its fence, on any earlier line too.
    pub fn introduction<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_language = |c: char| self.fenced && c.is_ascii_alphanumeric();
        let before = text[..self.start].trim_end().trim_end_matches(is_language);
        before.trim_end_matches(is_mark).strip_suffix([':', '：'])
    }

    /// The text after it, as far as its reach.
    pub fn following<'a>(&self, text: &'a str) -> &'a str {
        &text[self.end..self.reach.map_or(text.len(), |reach| reach.min(text.len()))]
    }

    /// Whether a union goes on after it, past any comment. A bar that starts a table's row is none.
    fn has_bar_after(&self, text: &str) -> bool {
        let after = self.following(text).trim_start();
        let after =
            after.strip_prefix("/*").and_then(|it| it.split_once("*/")).map_or(after, |it| it.1);
        let branch = after.trim_start().strip_prefix('|');
        branch.is_some_and(|rest| !rest.lines().take(1).any(|line| line.trim_end().ends_with('|')))
    }

    /// The text on either side, less the spaces and emphasis next to the span.
    fn margins<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let is_markup = [' ', '\u{a0}', '\t', '`', '*'];
        (
            text[..self.start].trim_end_matches(is_markup),
            text[self.end..].trim_start_matches(is_markup),
        )
    }
}

/// Whether a character is white space, or Markdown's for code or emphasis.
pub fn is_mark(c: char) -> bool {
    c.is_whitespace() || matches!(c, '`' | '~' | '*')
}

/// Whether the text before a colon is a label, such as `**Final answer`, and no sentence.
pub fn is_label(text: &str) -> bool {
    let name = text.trim_matches([' ', '-', '*', '#', '"']);
    !name.is_empty()
        && name.split(' ').count() <= MAX_LABEL_WORDS
        && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
}

/// Whether markup hides or strikes out what follows this text: `<!-- {…} -->` or `~~{…}~~`.
fn is_withdrawn(before: &str) -> bool {
    let near =
        &before[before.floor_char_boundary(before.len().saturating_sub(MAX_COMMENT_LEAD_BYTES))..];
    let struck = near.trim_end_matches(['`', '*']).strip_suffix("~~");
    // A third tilde makes a fence, and in `~~old~~{…}` the tildes close.
    struck.is_some_and(|it| !it.ends_with(|c: char| c.is_alphanumeric() || "~}]".contains(c)))
        || near.contains('<')
            && near.rsplit_once("<!--").is_some_and(|(_, rest)| {
                // Prose may quote the sign.
                !rest.contains("-->") && !rest.starts_with(['`', '"', '\''])
            })
}

fn ends_line(after: &str) -> bool {
    let after = after.strip_prefix(['.', ';', '。']).unwrap_or(after);
    after.is_empty() || after.starts_with(['\n', '\r'])
}

/// Whether a well-formed span may hold the answer, and does not belong to the text around it. In a
/// sentence, numbers in brackets may be a citation or a range, and empty ones a figure of speech.
pub fn is_stated(document: Document, span: &Span) -> bool {
    let (text, root) = (document.text, span.nodes.start);
    let (setting, (before, after)) = (span.setting(text), span.margins(text));
    if !document.node(root).is_container() || setting >= Setting::OwnLines {
        return true;
    }
    let is_list = document.node(root).kind == Kind::List;
    let count = document.children(root).take(2).count();
    let is_index =
        count == 1 && text[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    match count {
        _ if setting == Setting::Embedded => false,
        _ if is_list && (is_index || text[span.end..].starts_with('(')) => false,
        _ if ends_line(after) && is_yaml_value(before, after, is_list, count == 0) => false,
        1.. if document.children(root).any(|it| document.node(it).kind != Kind::Number) => true,
        2 => setting > Setting::InSentence,
        _ => setting == Setting::AfterColon && (ends_line(after) || after.starts_with(['.', ';'])),
    }
}

/// Whether a span between these texts is the value of one key among several lines of YAML, as in
/// `count: 2↵calls: []`. Capitals and spaces mark a label in prose, as in `Final answer:`, which
/// counts only in an indented line or before empty brackets. Those are no answer in TOML either,
/// nor after a comma in a bullet: `- count: 2, calls: []`.
fn is_yaml_value(before: &str, after: &str, is_list: bool, is_empty: bool) -> bool {
    let is_sign = |c: char| c == ':' || is_empty && c == '=';
    let Some(named) = before.strip_suffix(is_sign) else { return false };
    let margin = named.trim_end_matches(|c: char| c.is_alphanumeric() || "_ -*\"".contains(c));
    let line = &named[margin.len()..];
    let may_be_prose = is_empty || line.starts_with("  ");
    let is_key = |key: &str| {
        let name = key.trim_matches([' ', '-', '*', '"']);
        is_label(key)
            && (may_be_prose
                || is_list && !name.contains(' ') && !name.starts_with(char::is_uppercase))
    };
    let is_entry = |line: &str| {
        line.starts_with("  - ") || line.split_once(is_sign).is_some_and(|(key, _)| is_key(key))
    };
    let above = if line.starts_with("  ") { margin.trim_end() } else { margin };
    let above = || above.lines().next_back();
    let in_bullet = || above().is_some_and(|it| it.trim_start().starts_with(['-', '*']));
    (margin.is_empty()
        || margin.ends_with('\n')
        || is_empty && margin.ends_with(',') && in_bullet())
        && is_key(line)
        && above().into_iter().chain(after.lines().nth(1)).any(is_entry)
}
