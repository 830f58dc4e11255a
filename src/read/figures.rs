//! The numbers that an answer gives, to compare with those in the words around it.

use std::iter;

use super::document::Document;
use super::tape::{Kind, NodeId};
use crate::json::{Seen, hash};

/// A longer text is an explanation, whose numbers may be about anything.
pub const MAX_REMARK_CHARS: usize = 60;

/// The numbers of an answer, as [`numbers_in`] gives them.
#[derive(Default)]
pub struct Figures {
    /// Its values, such as `12` or `"12 kg"`, and the lengths of its lists.
    pub stated: Seen,
    /// Those, and the numbers in its short strings.
    pub known: Seen,
    /// Whether it has such a value outside the rows of a table.
    pub has_number: bool,
    pub has_list: bool,
}

impl Figures {
    /// Takes in a finished value.
    pub fn add(&mut self, document: Document, node: NodeId, in_row: bool) {
        let (kind, children) = (document.node(node).kind, document.children(node));
        match kind {
            Kind::Object => children.for_each(|key| self.add(document, key + 1, in_row)),
            Kind::List => {
                let length = children.clone().count();
                let is_table = length > 1 && document.node(node + 1).is_container();
                self.add_list(length);
                children.for_each(|item| self.add(document, item, in_row || is_table));
            }
            Kind::Number => self.add_text(document.raw(node), true, in_row),
            Kind::String if document.content(node).chars().nth(MAX_REMARK_CHARS).is_none() => {
                let text = document.string(node);
                let is_amount = numbers_in(&text).count() == 1
                    && text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric);
                self.add_text(&text, is_amount, in_row || text.split(' ').count() > 2);
            }
            _ => {}
        }
    }

    /// Takes in the length of a list.
    pub fn add_list(&mut self, length: usize) {
        self.has_list = true;
        self.add_text(&length.to_string(), true, true);
    }

    fn add_text(&mut self, text: &str, is_stated: bool, is_detail: bool) {
        for (number, _) in numbers_in(text) {
            self.known.insert(number);
            if is_stated {
                self.stated.insert(number);
                self.has_number |= !is_detail;
            }
        }
    }
}

/// A hash of each number in a text, with the text after it. `2,000` equals `2000`, and `4,50`
/// equals `4.5`. The digits of a name such as `A1` or `gpt-4` are no number.
pub fn numbers_in(mut text: &str) -> impl Iterator<Item = (u64, &str)> {
    iter::from_fn(move || {
        loop {
            let (before, rest) = text.split_at(text.find(char::is_numeric)?);
            let after = rest.trim_start_matches(|c: char| c.is_numeric() || c == '.' || c == ',');
            let written = rest[..rest.len() - after.len()].trim_end_matches(['.', ',']);
            text = &rest[written.len()..];
            if before.trim_end_matches(['-', '_']).ends_with(|c: char| c.is_ascii_alphabetic()) {
                continue;
            }
            let parts = written.rsplit_once(['.', ',']).filter(|(_, last)| last.len() != 3);
            let (whole, fraction) = parts.unwrap_or((written, ""));
            // In each script the digits start at a multiple of 16, or six after it in India's.
            let value =
                |c: char| (c as u32 - if matches!(c, '०'..='෯') { 6 } else { 0 }) as u8 & 0xf;
            let digits = |part: &str| -> Vec<u8> {
                part.chars().filter(|c| c.is_numeric()).map(value).collect()
            };
            let seed = hash(0, &digits(whole)) as usize;
            return Some((hash(seed, &digits(fraction.trim_end_matches('0'))), text));
        }
    })
}
