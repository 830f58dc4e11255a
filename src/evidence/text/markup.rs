//! The Markdown and HTML that a converter leaves in a document's text.

/// What a piece of markup shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Character(char),
    /// A new line inside a table's cell.
    Break,
}

const TAGS_AND_ENTITIES: &[(&str, Shown)] = &[
    ("<br>", Shown::Break),
    ("<br/>", Shown::Break),
    ("<br />", Shown::Break),
    ("&amp;", Shown::Character('&')),
    ("&lt;", Shown::Character('<')),
    ("&gt;", Shown::Character('>')),
    ("&quot;", Shown::Character('"')),
    ("&apos;", Shown::Character('\'')),
    ("&nbsp;", Shown::Character('\u{a0}')),
];

pub const BOLD: &str = "**";

/// What the escape, entity or tag that a text starts with shows, and its length.
pub fn markup_at(text: &str) -> Option<(Shown, usize)> {
    match text.as_bytes() {
        // "\(5\)" is a formula, whose brackets are not shown.
        [b'\\', b'(' | b')', ..] => None,
        [b'\\', mark, ..] if mark.is_ascii_punctuation() => {
            Some((Shown::Character(char::from(*mark)), 2))
        }
        [b'&', b'#', ..] => numbered_entity(text),
        [b'&' | b'<', ..] => TAGS_AND_ENTITIES
            .iter()
            .find(|(name, _)| text.get(..name.len()).is_some_and(|t| t.eq_ignore_ascii_case(name)))
            .map(|&(name, shown)| (shown, name.len())),
        _ => None,
    }
}

/// "&#39;" or "&#x27;".
fn numbered_entity(text: &str) -> Option<(Shown, usize)> {
    let end = text.bytes().take("&#x10ffff;".len()).position(|byte| byte == b';')?;
    let number = match text[2..end].strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text[2..end].parse(),
    };
    Some((Shown::Character(char::from_u32(number.ok()?)?), end + 1))
}

/// Where the `**` stands that closes one at `at`. Those of "4111****1111" and "2**3" open nothing.
pub fn end_of_bold(text: &str, at: usize) -> Option<usize> {
    let is_joined = |c: char| c == '*' || c.is_ascii_alphanumeric();
    let is_loose = |c: char| c == '*' || c.is_whitespace();
    let rest = text[at..].strip_prefix(BOLD)?;
    if text[..at].ends_with(is_joined) || rest.starts_with(is_loose) {
        return None;
    }
    let (inside, after) = rest.split_once(BOLD)?;
    let is_closed = !inside.ends_with(is_loose)
        && !inside.contains('\n')
        && !after.starts_with(|c: char| c == '*' || c.is_ascii_digit());
    is_closed.then_some(at + BOLD.len() + inside.len())
}
