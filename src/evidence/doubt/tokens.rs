//! Reduces a line to its kinds of token.

use std::ops::Range;

/// No more of a line is looked at.
pub const MAX_LINE_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token<'a> {
    Word,
    /// "12" or "1,250".
    Integer,
    /// "12.50" or "1.250,00".
    Decimal,
    /// "01/03/25" or "12:30".
    Joined,
    /// "T680".
    Code,
    /// What marks a cell, a heading, a label or an item: `|`, `#`, `:` or a bullet.
    Sign(char),
    /// A word that nearly all of a list's records have beside their values, such as a label.
    Label(&'a str),
}

impl Token<'_> {
    pub fn has_digit(self) -> bool {
        matches!(self, Token::Integer | Token::Decimal | Token::Joined | Token::Code)
    }
}

/// The tokens of a text, each with its bytes.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token<'static>, Range<usize>)> {
    let text = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|&(at, it)| {
            it.is_alphanumeric()
                || "|#:•".contains(it)
                || at == 0 && (text.starts_with("- ") || text.starts_with("* "))
        })?;
        let mut end = start + first.len_utf8();
        if !first.is_alphanumeric() {
            return Some((Token::Sign(first), start..end));
        }
        let goes_on = |it: char| it.is_alphanumeric() && is_unspaced(it) == is_unspaced(first);
        let joins = |at: usize| text[at..].starts_with(['.', ',', '/', '-', ':', '\'']);
        // "bolt,2" is two cells, and "1,250" and "INV-7" are one.
        let is_inside = |at: usize, it: char| {
            let digit_before = || text[..at].ends_with(char::is_numeric);
            joins(at)
                && text[at + 1..].starts_with(|next: char| {
                    goes_on(next) && (it == '-' || next.is_numeric() && digit_before())
                })
        };
        while let Some((at, it)) = chars.next_if(|&(at, it)| goes_on(it) || is_inside(at, it)) {
            end = at + it.len_utf8();
        }
        Some((kind_of(&text[start..end]), start..end))
    })
}

/// Whether something stronger than one space sets a line's cells apart.
pub fn has_columns(line: &str) -> bool {
    line.contains(['|', '\t', '\u{3000}']) || line.contains("  ")
}

/// Whether it is a letter of a script that sets no space before a number, as in "5円".
fn is_unspaced(letter: char) -> bool {
    letter >= '\u{2e80}' && !letter.is_numeric()
}

fn kind_of(token: &str) -> Token<'static> {
    match token.rfind(['.', ',']) {
        _ if !token.contains(char::is_numeric) => Token::Word,
        _ if token.contains(char::is_alphabetic) => Token::Code,
        _ if token.contains(['/', '-', ':']) => Token::Joined,
        Some(at) if token.len() - at != 4 => Token::Decimal,
        _ => Token::Integer,
    }
}

/// The last number of a line, without its sign, and its bytes.
pub fn last_number(text: &str) -> Option<(f64, Range<usize>)> {
    let (kind, range) =
        tokens(text).filter(|it| matches!(it.0, Token::Integer | Token::Decimal)).last()?;
    let number = &text[range.clone()];
    let decimals = number.rsplit(['.', ',']).next().filter(|_| kind == Token::Decimal);
    let digits: f64 = number.replace(['.', ',', '\''], "").parse().ok()?;
    Some((digits / 10f64.powi(decimals.map_or(0, str::len) as i32), range))
}
