//! Finds the footers and headers that stand in the middle of a sentence where a page ends.

use std::ops::Range;

use foldhash::HashMap;

use super::amount::is_digits;
use super::fold::{PARAGRAPH_BREAK, is_digit, lines_of};

const MAX_MARGIN_LINES: usize = 3;
const MAX_MARGIN_BYTES: usize = 160;

/// The lines of a folded text that belong to its pages' margins, in order.
///
/// A page ends with an empty line. A margin's line stands beside one, and either numbers the page
/// or stands beside another too, with other digits at most.
pub fn margin_lines(text: &str) -> Vec<Range<usize>> {
    let lines: Vec<_> = lines_of(text).collect();
    let paragraphs =
        || lines.split_inclusive(|line| text.as_bytes().get(line.end) == Some(&PARAGRAPH_BREAK));
    let wording = |line: &Range<usize>| text[line.clone()].replace(is_digit, "");
    let is_short = |line: &&Range<usize>| line.len() <= MAX_MARGIN_BYTES;
    let mut counts: HashMap<String, usize> = HashMap::default();
    for paragraph in paragraphs() {
        let (top, rest) = paragraph.split_at(MAX_MARGIN_LINES.min(paragraph.len()));
        for line in top.iter().chain(rest.iter().rev().take(MAX_MARGIN_LINES)).filter(is_short) {
            *counts.entry(wording(line)).or_default() += 1;
        }
    }
    let is_margin = |line: &&Range<usize>| {
        is_short(line)
            && (numbers_a_page(&text[(*line).clone()]) || counts.get(&wording(line)) > Some(&1))
    };
    let mut margins = Vec::new();
    for paragraph in paragraphs() {
        let header = paragraph.iter().take(MAX_MARGIN_LINES).take_while(is_margin).count();
        let (top, rest) = paragraph.split_at(header);
        let footer = rest.iter().rev().take(MAX_MARGIN_LINES).take_while(is_margin).count();
        margins.extend(top.iter().chain(&rest[rest.len() - footer..]).cloned());
    }
    margins
}

/// "- 3 -", "Page 3" or "Lease, page 3 of 12", but not "30 days" or "no more than 3".
fn numbers_a_page(line: &str) -> bool {
    let words: Vec<_> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.len() <= 4 && is_digits(word);
    match words[..] {
        [page] | [_, page] => is_number(page),
        [.., first, second, last] => is_number(last) && (is_number(first) || is_number(second)),
        [] => false,
    }
}
