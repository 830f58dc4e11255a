//! The keywords of drafts 4 to 2020-12: what each holds, and what it constrains.

use super::private;
use super::types::Types;
use crate::json::Json;

/// What a keyword's value is.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// No schema.
    Data,
    /// One schema, or a list of them.
    Schemas,
    /// Schemas by name.
    Named,
}

/// The keywords that are told apart.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Keyword {
    Ref,
    DynamicRef,
    Definitions,
    AllOf,
    AnyOf,
    OneOf,
    Not,
    Type,
    Enum,
    Const,
    Description,
    Title,
    Default,
    Properties,
    Required,
    AdditionalProperties,
    PatternProperties,
    PropertyNames,
    UnevaluatedProperties,
    Items,
    PrefixItems,
    AdditionalItems,
    MinItems,
    MaxItems,
    Pattern,
    Format,
    /// Tests a value, or the presence of its keys.
    Condition,
    /// Applies a schema under a condition, and so may admit further keys.
    Consequence,
    /// Bounds a value without shaping it.
    Other,
    /// Our mark on a date.
    Date,
    /// Our mark on a value that is coerced.
    Coerced,
}

/// A row of the table.
pub struct KeywordInfo {
    /// As a schema spells it.
    pub name: &'static str,
    /// Which it is.
    pub keyword: Keyword,
    /// What its value is.
    pub holds: Holds,
    /// The types that it constrains: none for an annotation.
    pub types: Types,
}

const fn row(name: &'static str, keyword: Keyword, holds: Holds, types: Types) -> KeywordInfo {
    KeywordInfo { name, keyword, holds, types }
}

static TABLE: &[KeywordInfo] = &[
    row("type", Keyword::Type, Holds::Data, Types::ALL),
    row("description", Keyword::Description, Holds::Data, Types::NONE),
    row("title", Keyword::Title, Holds::Data, Types::NONE),
    row("default", Keyword::Default, Holds::Data, Types::NONE),
    row("$defs", Keyword::Definitions, Holds::Named, Types::NONE),
    row("definitions", Keyword::Definitions, Holds::Named, Types::NONE),
    row("$ref", Keyword::Ref, Holds::Data, Types::ALL),
    row("$dynamicRef", Keyword::DynamicRef, Holds::Data, Types::ALL),
    row("$recursiveRef", Keyword::DynamicRef, Holds::Data, Types::ALL),
    row("enum", Keyword::Enum, Holds::Data, Types::ALL),
    row("const", Keyword::Const, Holds::Data, Types::ALL),
    row("anyOf", Keyword::AnyOf, Holds::Schemas, Types::ALL),
    row("oneOf", Keyword::OneOf, Holds::Schemas, Types::ALL),
    row("allOf", Keyword::AllOf, Holds::Schemas, Types::ALL),
    row("not", Keyword::Not, Holds::Schemas, Types::ALL),
    row("if", Keyword::Condition, Holds::Schemas, Types::ALL),
    row("then", Keyword::Consequence, Holds::Schemas, Types::ALL),
    row("else", Keyword::Consequence, Holds::Schemas, Types::ALL),
    row("properties", Keyword::Properties, Holds::Named, Types::OBJECT),
    row("required", Keyword::Required, Holds::Data, Types::OBJECT),
    row("additionalProperties", Keyword::AdditionalProperties, Holds::Schemas, Types::OBJECT),
    row("patternProperties", Keyword::PatternProperties, Holds::Named, Types::OBJECT),
    row("propertyNames", Keyword::PropertyNames, Holds::Schemas, Types::OBJECT),
    row("unevaluatedProperties", Keyword::UnevaluatedProperties, Holds::Schemas, Types::OBJECT),
    row("minProperties", Keyword::Other, Holds::Data, Types::OBJECT),
    row("maxProperties", Keyword::Other, Holds::Data, Types::OBJECT),
    row("dependencies", Keyword::Consequence, Holds::Named, Types::OBJECT),
    row("dependentSchemas", Keyword::Consequence, Holds::Named, Types::OBJECT),
    row("dependentRequired", Keyword::Condition, Holds::Named, Types::OBJECT),
    row("items", Keyword::Items, Holds::Schemas, Types::ARRAY),
    row("prefixItems", Keyword::PrefixItems, Holds::Schemas, Types::ARRAY),
    row("additionalItems", Keyword::AdditionalItems, Holds::Schemas, Types::ARRAY),
    row("unevaluatedItems", Keyword::Other, Holds::Schemas, Types::ARRAY),
    row("minItems", Keyword::MinItems, Holds::Data, Types::ARRAY),
    row("maxItems", Keyword::MaxItems, Holds::Data, Types::ARRAY),
    row("uniqueItems", Keyword::Other, Holds::Data, Types::ARRAY),
    row("contains", Keyword::Other, Holds::Schemas, Types::ARRAY),
    row("minContains", Keyword::Other, Holds::Data, Types::ARRAY),
    row("maxContains", Keyword::Other, Holds::Data, Types::ARRAY),
    row("minLength", Keyword::Other, Holds::Data, Types::STRING),
    row("maxLength", Keyword::Other, Holds::Data, Types::STRING),
    row("pattern", Keyword::Pattern, Holds::Data, Types::STRING),
    row("format", Keyword::Format, Holds::Data, Types::STRING),
    row("contentEncoding", Keyword::Other, Holds::Data, Types::STRING),
    row("contentMediaType", Keyword::Other, Holds::Data, Types::STRING),
    row("minimum", Keyword::Other, Holds::Data, Types::NUMBER),
    row("maximum", Keyword::Other, Holds::Data, Types::NUMBER),
    row("exclusiveMinimum", Keyword::Other, Holds::Data, Types::NUMBER),
    row("exclusiveMaximum", Keyword::Other, Holds::Data, Types::NUMBER),
    row("multipleOf", Keyword::Other, Holds::Data, Types::NUMBER),
    row(private::DATE, Keyword::Date, Holds::Data, Types::NONE),
    row(private::COERCED, Keyword::Coerced, Holds::Data, Types::NONE),
];

impl KeywordInfo {
    /// The row of a keyword of any draft. One that has none constrains nothing.
    pub fn named(name: &str) -> Option<&'static KeywordInfo> {
        TABLE.iter().find(|info| info.name == name)
    }

    /// Whether it only says something about a value, and rules none out.
    pub fn is_annotation(&self) -> bool {
        self.types == Types::NONE
    }

    /// Whether what it asks depends on the value.
    pub fn is_conditional(&self) -> bool {
        matches!(self.keyword, Keyword::Condition | Keyword::Consequence)
    }

    /// The schemas in a value of this keyword.
    pub fn schemas<'a>(&self, value: &'a Json) -> Vec<&'a Json> {
        match (self.holds, value) {
            (Holds::Data, _) => Vec::new(),
            (Holds::Named, _) => value.members().iter().map(|(_, schema)| schema).collect(),
            (Holds::Schemas, Json::List(schemas)) => schemas.iter().collect(),
            (Holds::Schemas, _) => vec![value],
        }
    }
}

/// The value of a keyword such as `minItems`.
pub fn count(value: &Json) -> Option<usize> {
    if let Json::Number(digits) = value { digits.parse().ok() } else { None }
}
