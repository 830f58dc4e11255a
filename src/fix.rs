//! The changes that can be made to a reply.

/// A kind of change. Those up to `QuoteToken` mend syntax, and the rest align a value with its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl FixKind {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        match self {
            FixKind::TrailingComma => "trailing-comma",
            FixKind::MissingComma => "missing-comma",
            FixKind::Comment => "comment",
            FixKind::SingleQuotes => "single-quotes",
            FixKind::CurlyQuotes => "curly-quotes",
            FixKind::BareKey => "bare-key",
            FixKind::PythonLiteral => "python-literal",
            FixKind::ControlCharacter => "control-character",
            FixKind::IllegalEscape => "illegal-escape",
            FixKind::InnerQuote => "inner-quote",
            FixKind::DoubledBraces => "doubled-braces",
            FixKind::DoubleEncoded => "double-encoded",
            FixKind::InvisibleCharacter => "invisible-character",
            FixKind::FullWidthPunctuation => "full-width-punctuation",
            FixKind::TexCommand => "tex-command",
            FixKind::Backticks => "backticks",
            FixKind::QuoteToken => "quote-token",
            FixKind::BareWord => "bare-word",
            FixKind::NumberInString => "number-in-string",
            FixKind::BooleanInString => "boolean-in-string",
            FixKind::JsonInString => "json-in-string",
            FixKind::EnumCase => "enum-case",
            FixKind::KeySpelling => "key-spelling",
            FixKind::NullOptional => "null-optional",
            FixKind::Wrapper => "wrapper",
            FixKind::SingleItem => "single-item",
            FixKind::NumberForString => "number-for-string",
            FixKind::GroupedDigits => "grouped-digits",
            FixKind::NullInString => "null-in-string",
            FixKind::EmptyOptional => "empty-optional",
            FixKind::ItemsInARow => "items-in-a-row",
        }
    }
}
