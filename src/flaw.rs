//! Why a reply gives no value, in the cases that need no validator.

use crate::issue::PathStep;
use crate::read::SyntaxFlaw;

/// The five reasons that users see.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The reply holds no answer.
    NoJson,
    /// It ends inside one.
    Truncated,
    /// Its answer is wrong.
    Invalid,
    /// It can be read in more than one way.
    Ambiguous,
    /// It is past a limit.
    TooLarge,
}

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlawKind {
    /// Nothing in the reply may be the answer.
    NoJson,
    /// The text has no safe reading.
    Syntax(SyntaxFlaw),
    /// The reply is longer than this many bytes.
    TooLong(usize),
    /// It nests deeper than this.
    TooDeep(usize),
    /// It repeats the schema and gives no answer.
    SchemaEcho,
    /// Its one value is the name of that value's type, or its description.
    StandIn,
    /// It gives different answers.
    SeveralAnswers,
    /// One key has two different values.
    RepeatedKey,
    /// Several keys could be one declared key, or the reverse.
    UnclearKey,
    /// Several fixes would make the value fit.
    UnclearValue,
    /// A JavaScript number cannot hold this number.
    LostDigits,
    /// A string's comma or point may mark thousands or decimals.
    UnclearNumber,
    /// A string for a number holds more than a number.
    NotANumber,
    /// A value that must become a `Date` is no ISO date.
    NotADate,
    /// The validator would force this value into a type that it does not have.
    WouldBeCoerced,
    /// The validator would take this list for an object, or drop its last items.
    MisreadList,
    /// The answer's values stand inside a copy of the schema.
    InsideSchema,
    /// The validator would make up a value for this missing key.
    Missing,
    /// The validator would drop what this object says.
    UnknownKeys,
    /// The validator would drop an undeclared key that holds the answer's fields or items.
    MisplacedValues,
    /// The validator would drop a key that may say that the answer is empty or short for a reason.
    DroppedRemark,
    /// The validator would drop a key, as the union's branch that has it does not fit.
    OtherBranch,
    /// The validator would drop a key, as it takes a narrower branch that comes first.
    EarlierBranch,
    /// A tool's name would be taken for the answer's.
    ToolCall,
    /// A string holds the markup and value of another key.
    LeakedParameter,
    /// A string holds only the tags of a tool call.
    CallMarkup,
    /// An item of a list stands for others, as `"..."` does.
    DotsAsItem,
    /// Items of one of the answer's lists stand after it.
    LeftoverItems,
    /// A comment names another value of an enum or a boolean than the one before it.
    DisputedValue,
    /// The prose after the answer gives one of its keys another value, or ends on another number or
    /// another value of an enum.
    LeftoverValue,
    /// The prose around the value may make it an example.
    MayBeExample,
    /// Half of a surrogate pair stands in text that must be rewritten.
    BrokenCharacter,
}

impl FlawKind {
    /// This flaw, at a byte of the reply.
    pub fn at(self, at: usize) -> Flaw {
        Flaw { at: Some(at), ..self.into() }
    }

    /// The reason that it is reported under.
    pub fn reason(self) -> Reason {
        match self {
            FlawKind::NoJson => Reason::NoJson,
            FlawKind::Syntax(SyntaxFlaw::Cut) => Reason::Truncated,
            FlawKind::Syntax(SyntaxFlaw::TooDeep) | FlawKind::TooLong(_) | FlawKind::TooDeep(_) => {
                Reason::TooLarge
            }
            FlawKind::Syntax(SyntaxFlaw::UnclearEscape | SyntaxFlaw::GarbledEscape)
            | FlawKind::MayBeExample
            | FlawKind::SeveralAnswers
            | FlawKind::LeftoverItems
            | FlawKind::DisputedValue
            | FlawKind::LeftoverValue
            | FlawKind::RepeatedKey
            | FlawKind::UnclearKey
            | FlawKind::UnclearValue => Reason::Ambiguous,
            _ => Reason::Invalid,
        }
    }
}

/// Something wrong that the core found by itself. `prompt` words it as an issue.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// What is wrong.
    pub kind: FlawKind,
    /// Where, in the value.
    pub path: Vec<PathStep>,
    /// Where, in the reply's bytes.
    pub at: Option<usize>,
    /// The declared keys that a misplaced value may have been meant for.
    pub absent: Vec<String>,
}

impl From<FlawKind> for Flaw {
    fn from(kind: FlawKind) -> Self {
        Flaw { kind, path: Vec::new(), at: None, absent: Vec::new() }
    }
}
