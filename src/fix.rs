//! The changes that can be made to a reply.

use std::fmt;

use serde::Serialize;

/// A kind of change. Those up to `QuoteToken` mend syntax, and the rest align a value with its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FixKind {
    /// `[1, 2,]`
    TrailingComma,
    /// `["a" "b"]`
    MissingComma,
    /// `// …`, `/* … */` or `# …`
    Comment,
    /// `'a'`
    SingleQuotes,
    /// `“a”`
    CurlyQuotes,
    /// `{a: 1}`
    BareKey,
    /// `True`, `None`, `(1, 2)`, `1_000` or `.5`
    PythonLiteral,
    /// A raw line break or tab in a string.
    ControlCharacter,
    /// `"\d"`
    IllegalEscape,
    /// `"the "best" one"`
    InnerQuote,
    /// `{{"a": 1}}`
    DoubledBraces,
    /// The whole answer written as a JSON string.
    DoubleEncoded,
    /// A no-break space or the like between tokens.
    InvisibleCharacter,
    /// `：`, `，` or a full-width bracket.
    FullWidthPunctuation,
    /// `"\frac{1}{2}"`, where JSON would read a form feed.
    TexCommand,
    /// `` `a` ``
    Backticks,
    /// `<|"|>a<|"|>`
    QuoteToken,
    /// `bug` for the enum value `"bug"`.
    BareWord,
    /// `"3"` for a number.
    NumberInString,
    /// `"false"` for a boolean.
    BooleanInString,
    /// `"[1, 2]"` for a list or an object.
    JsonInString,
    /// `"Bug"` for the enum value `"bug"`.
    EnumCase,
    /// `unitPrice` for the key `unit_price`.
    KeySpelling,
    /// `null` for an optional field.
    NullOptional,
    /// A sole key or a one-item list around the answer.
    Wrapper,
    /// One item for a list.
    SingleItem,
    /// `7` for a string.
    NumberForString,
    /// `"1,234.56"` for a number.
    GroupedDigits,
    /// `"null"` for `null`.
    NullInString,
    /// `""` for an optional field that cannot be empty.
    EmptyOptional,
    /// Items with no brackets around them, for a list.
    ItemsInARow,
}

/// The name that users see.
impl fmt::Display for FixKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
