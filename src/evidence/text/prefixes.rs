//! Hebrew and Arabic join words such as "and", "in" and "the" to the word that follows.

use super::fold::is_spaced_letter;

/// For each language, the prefixes that may follow one another, in their order.
const PREFIXES: [&[&[&str]]; 2] = [
    &[&["ו"], &["כש", "ש"], &["ב", "כ", "ל", "מ"], &["ה"]],
    &[&["و", "ف"], &["لل", "ب", "ك", "ل"], &["ال"]],
];

const MAX_PREFIX_LETTERS: usize = 5;

/// Whether the word that a text ends with is nothing but prefixes.
pub fn ends_with_prefix(text: &str) -> bool {
    if !text.ends_with(|c| matches!(c, 'א'..='ي')) {
        return false;
    }
    let letters = text.chars().rev().take_while(|&c| is_spaced_letter(c));
    let length: usize = letters.take(MAX_PREFIX_LETTERS + 1).map(char::len_utf8).sum();
    let word = &text[text.len() - length..];
    !word.is_empty() && PREFIXES.iter().any(|slots| after_prefixes(word, slots).is_empty())
}

fn after_prefixes<'a>(word: &'a str, slots: &[&[&str]]) -> &'a str {
    slots.iter().fold(word, |rest, slot| {
        slot.iter().find_map(|prefix| rest.strip_prefix(prefix)).unwrap_or(rest)
    })
}

/// A text that starts with the Arabic article, as it is written after "to", which takes a letter
/// from the article.
pub fn after_arabic_to(text: &str) -> Option<String> {
    text.strip_prefix("ال").map(|rest| format!("لل{rest}"))
}
