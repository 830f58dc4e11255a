//! Why reading stopped.

/// Reading cannot go on, for now or for good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The next step depends on text that has not arrived.
    More,
    /// No safe reading exists.
    Halt(Halt),
}

/// A place where the text has no safe reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Halt {
    /// What is wrong.
    pub flaw: SyntaxFlaw,
    /// The byte at which it shows.
    pub at: usize,
}

/// What is wrong with a value's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyntaxFlaw {
    /// The text, or its code fence, ends inside the value.
    Cut,
    /// Nesting passes the limit.
    TooDeep,
    /// Something other than a value stands where one belongs.
    ExpectedValue,
    /// Something other than a key stands where one belongs.
    ExpectedKey,
    /// A key has no colon.
    ExpectedColon,
    /// A value is followed by neither a comma nor the right closing bracket.
    ExpectedSeparator,
    /// A number is malformed, or may be part of a longer one.
    BadNumber,
    /// `...`, `<name>` or a comment stands for content that was left out.
    Placeholder,
    /// A character's code is written in a form that JSON reads otherwise.
    GarbledEscape,
    /// A quote may or may not end its string.
    UnclearQuote,
    /// Backslashes are literal in one place and may be escapes in another.
    UnclearEscape,
    /// The value is one piece of a larger, broken one.
    Fragment,
    /// The text needs a fix, and mending is switched off.
    NotMended,
}

impl SyntaxFlaw {
    pub(super) fn at<T>(self, at: usize) -> Result<T, Stop> {
        Err(Stop::Halt(Halt { flaw: self, at }))
    }
}
