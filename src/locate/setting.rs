//! What the text around a span says about it.

use super::span::Span;
use crate::read::{Document, Kind};

/// Words after which a short list is stated, not cited.
const STATING_WORDS: [&str; 14] = [
    "is", "are", "was", "were", "be", "answer", "result", "output", "found", "get", "got", "gives",
    "return", "returns",
];
/// Words whose colon introduces a citation.
const CITING_WORDS: [&str; 7] =
    ["source", "sources", "see", "ref", "refs", "reference", "references"];

/// A longer phrase before a colon is a sentence.
const MAX_LABEL_WORDS: usize = 2;

/// The part that a well-formed span plays in its sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It may be the answer.
    Candidate,
    /// It may be the answer or mere notation: enough to contest another answer, not to be one.
    Rival,
    /// A citation, an index, a link or empty brackets in a sentence.
    Notation,
}

/// Tells brackets that belong to the prose from those that may hold an answer.
pub fn role(document: Document, span: &Span) -> Role {
    let root = span.nodes.start;
    let (before, after) = (&document.text[..span.start], &document.text[span.end..]);
    let is_markup = |c: char| matches!(c, ' ' | '\t' | '`' | '*');
    let (lead_in, rest) = (before.trim_end_matches(is_markup), after.trim_start_matches(is_markup));
    let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r']);
    let opens_line = span.leads || lead_in.is_empty() || lead_in.ends_with(['\n', '\r']);
    if !document.node(root).is_container() || opens_line && ends_line || span.leads && span.fenced {
        return Role::Candidate;
    }
    let is_list = document.node(root).kind == Kind::List;
    let count = document.children(root).take(2).count();
    let is_index = count == 1 && before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    if is_list && (is_index || after.starts_with('(')) {
        return Role::Notation;
    }
    let is_cell = lead_in.ends_with('|') && rest.starts_with('|');
    if is_cell || ends_line && is_yaml_value(lead_in, rest, count == 0) {
        return if count == 0 { Role::Notation } else { Role::Rival };
    }
    let is_citation = is_list && is_rising_numbers(document, root);
    if count > 0 && !is_citation {
        return Role::Candidate;
    }
    let has_colon = lead_in.ends_with([':', '：', '=']);
    let phrase = lead_in.trim_end_matches([':', '：', '=', '*', ' ']);
    let word = &phrase[phrase.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let is_stated = is_among(&STATING_WORDS) || has_colon && !is_among(&CITING_WORDS);
    match count {
        _ if is_among(&CITING_WORDS) => Role::Notation,
        2 if is_stated || word.is_empty() => Role::Candidate,
        2 => Role::Rival,
        _ if is_stated && has_colon && (ends_line || rest.starts_with(['.', ';'])) => {
            Role::Candidate
        }
        _ if is_stated => Role::Rival,
        _ => Role::Notation,
    }
}

/// Whether a span between these texts is the value of one key among several lines of YAML, as in
/// `count: 2↵calls: []`. Capitals and spaces mark a label in prose, as in `Here it is:`, which
/// counts only in an indented line or before empty brackets. Those are no answer in TOML either,
/// nor after a comma in a bullet: `- count: 2, calls: []`.
fn is_yaml_value(before: &str, after: &str, is_empty: bool) -> bool {
    let is_sign = |c: char| c == ':' || is_empty && c == '=';
    let Some(named) = before.strip_suffix(is_sign) else { return false };
    let margin = named.trim_end_matches(|c: char| c.is_alphanumeric() || "_ -*\"".contains(c));
    let line = &named[margin.len()..];
    let may_be_label = is_empty || line.starts_with("  ");
    let is_key = |key: &str| {
        let key = key.trim_matches([' ', '-', '*', '"']);
        let is_label = key.contains(' ') || key.starts_with(char::is_uppercase);
        !key.is_empty() && key.split(' ').count() <= MAX_LABEL_WORDS && (may_be_label || !is_label)
    };
    let is_entry = |line: &str| {
        line.starts_with("  - ") || line.split_once(is_sign).is_some_and(|(key, _)| is_key(key))
    };
    let word = line.trim_end_matches([' ', '*']).rsplit([' ', '*']).next().unwrap_or(line);
    let is_stated = STATING_WORDS.iter().chain(&["json"]).any(|it| word.eq_ignore_ascii_case(it));
    let above = if line.starts_with("  ") { margin.trim_end() } else { margin };
    let above = above.lines().next_back();
    let is_bullet = above.is_some_and(|it| it.trim_start().starts_with(['-', '*']));
    (margin.is_empty() || margin.ends_with('\n') || is_empty && is_bullet && margin.ends_with(','))
        && is_key(line)
        && !is_stated
        && above.into_iter().chain(after.lines().nth(1)).any(is_entry)
}

/// `[1]` or `[2, 7]`: what a citation looks like.
fn is_rising_numbers(document: Document, list: usize) -> bool {
    let mut last = None;
    document.children(list).all(|item| {
        let number = document.raw(item).parse::<usize>().ok().filter(|&number| number < 3000);
        number.is_some() && std::mem::replace(&mut last, number) < number
    })
}
