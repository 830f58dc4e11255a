//! What makes a stray member look like an attempt at a field, although it does not fit that field.

use super::keys::{Slot, find_slot};
use super::wrapper::words;
use crate::read::{Document, Kind, NodeId, numbers_in};
use crate::shape::{Accepts, ObjectShape, Shape};

/// A longer text is a remark, as is one with more words than `in two weeks`.
const MAX_TERM_CHARS: usize = 32;
const MAX_TERM_WORDS: usize = 3;
/// A shorter word, such as the `on` of `due_on`, is in many names.
const MIN_SHARED_BYTES: usize = 3;

/// Whether one slip of the pen makes a folded name of the other: a letter more or less, two letters
/// swapped, or a wrong one. Short names such as `data` and `date` are that close by chance, and
/// `line1` is not `line2`.
pub(super) fn is_misspelling(written: &str, own: &str) -> bool {
    let (mut one, mut other) = (written.chars(), own.chars());
    while one.clone().next().is_some_and(|c| other.as_str().starts_with(c)) {
        (_, _) = (one.next(), other.next());
    }
    while one.clone().next_back().is_some_and(|c| other.as_str().ends_with(c)) {
        (_, _) = (one.next_back(), other.next_back());
    }
    let fewest_letters = match (one.clone().take(3).count(), other.clone().take(3).count()) {
        (0, 1) | (1, 0) => 4,
        (2, 2) if one.clone().rev().eq(other.clone()) => 4,
        (1, 1) => 6,
        _ => return false,
    };
    one.chain(other).all(char::is_alphabetic) && own.chars().count() >= fewest_letters
}

/// Whether a key with these words shares one with a field, as `priority_level` does with `priority`.
pub(super) fn shares_word(written: &[String], name: &str, folded_name: &str) -> bool {
    written.iter().any(|word| {
        word == folded_name
            || word.len() >= MIN_SHARED_BYTES
                && folded_name.contains(word)
                && words(name).any(|own| own == *word)
    })
}

/// Whether an object has one of a shape's keys, or as many keys as that shape, as `{road, town}` has
/// for `{street, city}`.
pub(super) fn is_like_object(document: Document, node: NodeId, shape: &ObjectShape) -> bool {
    let is_declared = |key| find_slot(shape, &document.string(key), 0, true) != Slot::Other;
    document.children(node).any(is_declared)
        || (shape.required.max(2)..=shape.properties.len())
            .contains(&document.children(node).count())
}

/// Whether a value is of the sort that a shape wants: `"urgent"` for an enum, `"yes"` or `1` for a
/// boolean, `"three"` or `"3 boxes"` for a number, `"next Friday"` for a date. A sentence is none of
/// these, nor is a score such as `0.9`. A code such as `USD` or `INV 2041` may only be meant for an enum.
pub(super) fn is_of_sort(document: Document, node: NodeId, shape: &Shape) -> bool {
    let wants_number = shape.has(Accepts::NUMBER) || !shape.numbers.is_empty();
    let text = match document.node(node).kind {
        Kind::String => document.content(node),
        Kind::Number => document.raw(node),
        _ => return false,
    };
    if text.chars().nth(MAX_TERM_CHARS).is_some() || text.ends_with(['.', '!', '?', '。']) {
        return false;
    }
    let word_count = text.split(' ').filter(|it| it.contains(char::is_alphabetic)).count();
    let number_count = numbers_in(text).count();
    let is_plain = !text.contains(|c: char| c.is_numeric() || "_./:@".contains(c));
    let is_phrase = word_count > 0 && is_plain && !text.chars().all(char::is_uppercase);
    let is_amount = number_count == 1
        && word_count <= 1
        && !text.starts_with(char::is_uppercase)
        && !text.contains(['-', ':', '/'])
        && (word_count > 0 || !text.starts_with("0."));
    let is_flag = word_count == 1 && is_plain || matches!(text, "0" | "1");
    word_count <= MAX_TERM_WORDS
        && (word_count > 0 && !text.contains("://") && !shape.words.entries().is_empty()
            || is_flag && shape.has(Accepts::BOOLEAN)
            || (is_phrase || is_amount) && wants_number
            || (is_phrase || word_count + number_count > 1) && shape.has(Accepts::DATE))
}
