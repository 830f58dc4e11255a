//! The readings of a string or a number where the shape wants something else.

use super::context::{Context, Mode};
use super::date::is_iso_date;
use super::fit::{Choice, Contest, Fit};
use crate::fix::FixKind;
use crate::json::number::{
    fits_javascript, is_json_number, is_plain_number, is_unsafe_integer, without_grouping,
};
use crate::read::{Document, Kind, NodeId};
use crate::shape::{Accepts, Shape, Strings, fold_case, is_other_unit};

/// Strings that say there is nothing, and so are not a list's one item.
pub const NO_VALUE_WORDS: [&str; 10] = [
    "none",
    "null",
    "nil",
    "n/a",
    "na",
    "nothing",
    "unknown",
    "undefined",
    "empty",
    "not applicable",
];

/// Whether a value is a scalar that the shape accepts as written.
#[inline]
pub fn fits_as_scalar(document: Document, node: NodeId, shape: &Shape) -> bool {
    match document.node(node).kind {
        Kind::String if shape.has(Accepts::STRING) && shape.strings != Strings::Formatted => true,
        Kind::String => fits_as_text(document, node, shape),
        Kind::Number => fits_as_number(document, node, shape),
        Kind::True => shape.has(Accepts::TRUE),
        Kind::False => shape.has(Accepts::FALSE),
        Kind::Null => shape.has(Accepts::NULL),
        Kind::List | Kind::Object | Kind::Hole | Kind::Word => false,
    }
}

/// The same for a string where only some strings are accepted.
#[inline(never)]
fn fits_as_text(document: Document, node: NodeId, shape: &Shape) -> bool {
    match shape.has(Accepts::STRING) {
        true => !is_quoted_null(document.content(node), shape),
        false => !shape.words.entries().is_empty() && shape.words.contains(&document.string(node)),
    }
}

#[inline(never)]
fn fits_as_number(document: Document, node: NodeId, shape: &Shape) -> bool {
    !(shape.has(Accepts::STRING) && is_long_id(document, node, shape))
        && (shape.has(Accepts::FRACTION)
            || shape.has(Accepts::INTEGER) && document.is_short_integer(node)
            || shape.has_number(&document.number(node)))
}

/// Whether an integer would lose digits as a number, in a union that takes it as a string too.
fn is_long_id(document: Document, node: NodeId, shape: &Shape) -> bool {
    let written = document.raw(node);
    !shape.is_any && is_unsafe_integer(written) && !fits_javascript(written)
}

impl Context<'_> {
    /// Enters each scalar that a string may stand for.
    pub(super) fn enter_scalars(&self, contest: &mut Contest, node: NodeId, shape: &Shape) {
        let text = self.document.string(node);
        let is_digits = || is_json_number(&text) && !text.contains(['.', 'e', 'E']);
        if shape.has(Accepts::DIGITS) && is_digits() {
            return contest.enter(Fit::default(), Choice::AsWritten);
        }
        if shape.has(Accepts::DATE) && is_iso_date(&text) {
            return contest.enter(Fit::exact_change(node, "date"), Choice::Date);
        }
        if self.settings.mode != Mode::Align {
            return;
        }
        if let Some(kind) = unquoted_kind(shape, text.trim()) {
            contest.enter(Fit::fixed(node, "unquoted"), Choice::Unquote(kind));
        }
        self.enter_members(contest, node, shape);
    }

    /// Enters each enum member that a string or a bare word may stand for.
    pub(super) fn enter_members(&self, contest: &mut Contest, node: NodeId, shape: &Shape) {
        if self.settings.mode != Mode::Align || !shape.has_literals() {
            return;
        }
        let text = self.document.string(node);
        let is_exact = shape.words.contains(&text);
        for &(_, place) in shape.folded_words.find(&fold_case(&text)) {
            let word = &shape.words.entries()[place].0;
            if *word == text || !is_exact && !is_other_unit(&text, word) {
                contest.enter(Fit::fixed(node, word), Choice::Word(place as u32));
            }
        }
    }

    /// Enters a number as the string of its characters, where nothing else can be meant. Beside
    /// other numbers it is a wrong number, and it may be a timestamp or a boolean's 0 or 1.
    pub(super) fn enter_quoted(&self, contest: &mut Contest, node: NodeId, shape: &Shape) {
        let written = self.document.raw(node);
        let has_rival = shape.has(Accepts::NUMBER | Accepts::DATE)
            || !shape.numbers.is_empty()
            || shape.has(Accepts::BOOLEAN) && matches!(written, "0" | "1");
        let is_text = shape.has(Accepts::STRING) && shape.strings != Strings::Formatted
            || shape.words.contains(written);
        // `1.39e18` for an identifier has lost its digits already.
        let is_rounded = written.contains('.') && written.contains(['e', 'E']);
        let is_meant = !has_rival && !is_rounded || is_long_id(self.document, node, shape);
        if self.settings.mode == Mode::Align && (is_text && is_meant || shape.needs_digits(written))
        {
            contest.enter(Fit::fixed(node, "quoted"), Choice::Quote);
        }
    }
}

/// Whether a string is the word `null`, where that value is allowed and that word is not.
fn is_quoted_null(text: &str, shape: &Shape) -> bool {
    shape.has(Accepts::NULL) && text.eq_ignore_ascii_case("null") && shape.rules_out(text)
}

fn unquoted_kind(shape: &Shape, text: &str) -> Option<FixKind> {
    let is = |word, accepts| shape.has(accepts) && text.eq_ignore_ascii_case(word);
    if is("true", Accepts::TRUE) || is("false", Accepts::FALSE) {
        return Some(FixKind::BooleanInString);
    }
    if is_quoted_null(text, shape) {
        return Some(FixKind::NullInString);
    }
    let fits = |number: &str| fits_javascript(number) && shape.has_number(number);
    if is_plain_number(text) {
        fits(text).then_some(FixKind::NumberInString)
    } else if let Some(number) = with_decimal_point(text) {
        // Where a list is allowed too, `"1,5"` may be two items.
        (fits(&number) && shape.lists.is_empty()).then_some(FixKind::NumberInString)
    } else {
        without_grouping(text).filter(|number| fits(number)).map(|_| FixKind::GroupedDigits)
    }
}

/// The JSON number for `7,45`. A comma before one or two digits marks no thousands.
pub(super) fn with_decimal_point(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once(',').filter(|(_, fraction)| fraction.len() <= 2)?;
    Some(format!("{whole}.{fraction}")).filter(|number| is_json_number(number))
}

/// Whether a string is surely one item: not several, not broken JSON, and not "there are none".
pub(super) fn is_one_item(text: &str, item: &Shape) -> bool {
    let trimmed = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '-' | '…'));
    let says_none = NO_VALUE_WORDS.iter().any(|word| trimmed.eq_ignore_ascii_case(word))
        || trimmed.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("none "));
    let is_separator =
        |c| matches!(c, ',' | ';' | '\n' | '\r' | '，' | '；' | '、' | '،' | '|' | '\u{2028}');
    // The mark of a bulleted or numbered line may or may not belong to the item.
    let has_mark = matches!(
        text.trim_start().as_bytes(),
        [b'-' | b'*', b' ', ..] | [b'1', b'.' | b')', b' ', ..] | [0xe2, 0x80, 0xa2, ..]
    );
    trimmed.contains(|c: char| !c.is_ascii_punctuation() && c != ' ')
        && !has_mark
        && !trimmed.starts_with(['[', '{', '(', '［', '｛'])
        && !trimmed.ends_with(']')
        && !text.contains(is_separator)
        && (!says_none || !item.has(Accepts::STRING))
}
