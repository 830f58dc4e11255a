//! What the prose after an answer shows by its punctuation and its numbers, in any language.
//! `prose` is that text less its code and its JSON.

use std::ops::Deref;

use crate::locate::reasoning::names_reasoning;
use crate::locate::{Setting, Span, is_label, is_mark};
use crate::read::{Document, Figures, MAX_REMARK_CHARS, numbers_in};
use crate::shape::fold_case;

/// An afterthought such as `and so on` has no more words than this.
const MAX_TAIL_WORDS: usize = 6;
/// In a script without capitals, only one as short as `など` is told from a sentence.
const MAX_CASELESS_TAIL_CHARS: usize = 4;
/// As in `I found {…} in the text`. More words are a clause.
const MAX_PHRASE_WORDS: usize = 3;
/// Japanese and Chinese have no spaces, so a label is also told from a sentence by its length.
const MAX_LABEL_BYTES: usize = 20;
/// More text than this under a label explains the answer, and does not take its place.
const MAX_RETRACTION_BYTES: usize = 200;
/// How many bullets after a list are compared with it.
const MAX_BULLETS: usize = 20;
/// How many of the last lines are searched for a correction.
const MAX_VERDICT_LINES: usize = 8;

const ELLIPSES: [&str; 4] = ["..", ". .", "…", "⋯"];

/// Whether the text after an answer admits that there is more. An ellipsis does. So, after a list,
/// does an aside or a part of a sentence: `(Rest gekürzt)`, `// etc.` or `y así sucesivamente`.
pub(super) fn trails_off(
    text: &str,
    answer: &Span,
    prose: &str,
    figures: &impl Deref<Target = Figures>,
) -> bool {
    let after = text[answer.end..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    // A fence that opens holds code, and the answer's own is passed.
    let after = if answer.fenced { after.trim_start_matches(is_mark) } else { after };
    let line = after.lines().next().unwrap_or("").trim_start_matches(['*', '_']);
    let remark = line.trim_start_matches(|c: char| " /*#[(（".contains(c));
    let is_aside = line.starts_with(['(', '（', '[', '/']) && remark.contains(char::is_alphabetic);
    let is_tail = answer.setting(text) != Setting::InSentence
        && remark.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        && (remark.starts_with(char::is_lowercase) && remark.split(' ').count() <= MAX_TAIL_WORDS
            || remark.chars().count() <= MAX_CASELESS_TAIL_CHARS);
    // `[Source: archive]`, `(2 items)` and the footnote `[1] Smith` are about what is there.
    let is_note = remark.contains([':', '：'])
        || numbers_in(remark).next().is_some_and(|(number, rest)| {
            rest.starts_with(']') || figures.stated.contains(&number)
        });
    let fades =
        |line: &str| ELLIPSES.iter().any(|it| line.trim_end_matches([')', ' ']).ends_with(it));
    let would_continue_list = has_new_bullet(&text[..answer.end], after)
        || fades(line)
        || fades(prose)
        || (is_aside || is_tail) && !is_note;
    ELLIPSES.iter().any(|ellipsis| remark.starts_with(ellipsis))
        || would_continue_list && figures.has_list
}

/// Whether the bullets that start `after` go on with a list, as `- zinc` does after `["steel"]`.
/// One that is a sentence, has a label, or starts with a word written `before` it is a remark.
fn has_new_bullet(before: &str, after: &str) -> bool {
    let lines = after.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map_while(bullet).take(MAX_BULLETS).any(|item| {
        let first_word = item.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        item.split(' ').count() <= MAX_TAIL_WORDS
            && !item.contains([':', '：'])
            && !item.ends_with(['.', '!', '?', '。'])
            && first_word.is_some_and(|word| !before.contains(word))
    })
}

/// Whether the prose works on to another number than the answer's, as `That makes 3 crates` does
/// after `{"crates": 2}`, or counts other items than its list has, as `There are 40 more` does.
pub(super) fn overrules(prose: &str, figures: &impl Deref<Target = Figures>) -> bool {
    let lines = prose.lines().map(without_ordinal);
    // `Confidence: 0.9` is a score.
    let mut lines =
        lines.filter(|line| !line.contains(": 0.") && numbers_in(line).next().is_some());
    let Some(line) = lines.next_back() else { return false };
    let is_count = |rest: &str| {
        figures.has_list
            && rest.trim_start().starts_with(char::is_alphabetic)
            && line.chars().nth(MAX_REMARK_CHARS).is_none()
    };
    let mut others = numbers_in(line).filter(|(number, _)| !figures.known.contains(number));
    match figures.has_number {
        true => {
            others.next().is_some() && !numbers_in(line).any(|it| figures.stated.contains(&it.0))
        }
        false => others.any(|(_, rest)| is_count(rest)),
    }
}

/// The lines of the prose from its end, and whether each may be a correction: the last may, and so may
/// a short one that is no item of a list, less its label, as in `Option D: too slow`.
/// `Confidence: high` is a score.
pub(super) fn verdict_lines(prose: &str) -> impl Iterator<Item = (&str, bool)> + Clone {
    let lines = prose.lines().rev().map(str::trim).filter(|line| !line.is_empty()).enumerate();
    let lines = lines.take(MAX_VERDICT_LINES);
    lines.filter(|(_, line)| !fold_case(line).contains("confidence")).map(|(later, line)| {
        if later == 0 {
            return (line, true);
        }
        let is_item =
            matches!(line.as_bytes(), [_, b')' | b'.', b' ', ..]) || bullet(line).is_some();
        let is_short = line.split(' ').nth(MAX_TAIL_WORDS).is_none();
        (line.split_once(':').map_or(line, |it| it.1), is_short && !is_item)
    })
}

/// What follows the bullet that starts a line.
fn bullet(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+', '•'])?.strip_prefix(' ')
}

/// A line less the `3.` or `3)` of a numbered list.
fn without_ordinal(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(". ").or(rest.strip_prefix(") ")).unwrap_or(line)
}

/// Whether a value may be only an example of what the prose goes on to deny. It stands in a
/// sentence that goes on with a clause, as in `It would be {…}, but I found none`. Or it has a label,
/// and so has a short remark that names nothing of it: `Example: {…}↵Answer: not found`.
/// After the label `Example`, the remark needs none of its own: `Example: {…}↵I found none.`
/// Tags are labels too: `<example>{…}</example><answer>none</answer>`.
pub(super) fn may_be_example(document: Document, answer: &Span, prose: &str) -> bool {
    if answer.setting(document.text) == Setting::InSentence && !answer.fenced {
        let after = answer.following(document.text);
        let rest = after.split(['.', '!', '?', '\n', '。']).next().unwrap_or(after);
        let clause =
            rest.split_once([',', ';', '—', '，', '、', '،']).map_or("", |(_, clause)| clause);
        return clause.contains(char::is_alphabetic)
            || rest.split_whitespace().count() > MAX_PHRASE_WORDS;
    }
    let is_short_label = |text: &str| text.len() <= MAX_LABEL_BYTES && is_label(text);
    if let Some(remark) = next_element(prose) {
        return remark.split_whitespace().count() <= MAX_PHRASE_WORDS
            && is_unrelated(document, answer, remark);
    }
    let Some(before) = answer.introduction(document.text) else { return false };
    let own_label = before.lines().next_back().unwrap_or("");
    if is_short_label(own_label) && fold_case(own_label).contains("example") {
        return is_unrelated(document, answer, prose);
    }
    let Some((label, remark)) = prose.split_once([':', '：']) else { return false };
    let is_null = remark.trim_matches(|c| is_mark(c) || c == '.') == "null" && !answer.fenced;
    is_short_label(label)
        && remark.contains(char::is_alphabetic)
        && (is_null || is_short_label(own_label) && !is_explained_answer(own_label, label))
        && is_unrelated(document, answer, prose)
}

/// Whether two labels are those of `Answer: {…}↵Explanation: …`, which only their words can show.
fn is_explained_answer(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|it| it.trim_matches(|c| is_mark(c) || c == '#'));
    ["answer", "final answer"].iter().any(|name| first.eq_ignore_ascii_case(name))
        && (second.eq_ignore_ascii_case("explanation") || names_reasoning(second))
}

/// The text of the element that follows the answer's own: `none` in `</a> <b>none</b>`.
fn next_element(prose: &str) -> Option<&str> {
    let (_, rest) = prose.strip_prefix("</")?.split_once('>')?;
    let (tag, rest) = rest.trim_start().strip_prefix('<')?.split_once('>')?;
    rest.split_once("</").map(|(text, _)| text).filter(|_| is_label(tag))
}

/// Whether a remark is short, has words, and names no key or value of the answer.
fn is_unrelated(document: Document, answer: &Span, remark: &str) -> bool {
    let folded = fold_case(remark);
    let is_named = |node| {
        let is_text = document.raw(node).starts_with(['"', '\'']);
        let written = if is_text { document.content(node) } else { document.raw(node) };
        !written.is_empty() && folded.contains(&fold_case(written))
    };
    remark.len() <= MAX_RETRACTION_BYTES
        && remark.contains(char::is_alphabetic)
        && !answer.nodes.clone().filter(|&node| !document.node(node).is_container()).any(is_named)
}
