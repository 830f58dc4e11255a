//! The keywords of drafts 4 to 2020-12: what each holds, what it constrains and who enforces it.

use crate::json::Json;

/// JSON's types as bits, in the order of `TYPE_NAMES`. Every number is `NUMBER | INTEGER`.
pub const OBJECT: u8 = 1;
pub const ARRAY: u8 = 2;
pub const STRING: u8 = 4;
pub const NUMBER: u8 = 8;
pub const INTEGER: u8 = 16;
pub const BOOLEAN: u8 = 32;
pub const NULL: u8 = 64;
pub const NUMERIC: u8 = NUMBER | INTEGER;
pub const ALL_TYPES: u8 = 127;
pub const TYPE_NAMES: [&str; 7] =
    ["object", "array", "string", "number", "integer", "boolean", "null"];

const OPENAI: u8 = super::Dialect::OpenAiStrict as u8;
const ANTHROPIC: u8 = super::Dialect::AnthropicStrict as u8;
const GEMINI: u8 = super::Dialect::Gemini as u8;
const EVERY: u8 = OPENAI | ANTHROPIC | GEMINI;

/// What a keyword's value is.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Data,
    /// One schema, or a list of them.
    Schemas,
    /// Schemas by name.
    Named,
}

/// A row of the table.
pub struct Entry {
    pub name: &'static str,
    pub keyword: Keyword,
    pub holds: Holds,
    /// The types that it constrains: none for an annotation.
    pub types: u8,
    /// The dialects that take it as it is.
    pub dialects: u8,
}

/// The keywords that the rewriter tells apart.
#[derive(Clone, Copy, PartialEq)]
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
    /// Applies further rules under a condition, and so may declare keys.
    Conditional,
    /// Is kept or moved into a description, and nothing more.
    Other,
}

macro_rules! table {
    ($($name:literal $keyword:ident $holds:ident $types:tt $dialects:expr;)*) => {
        &[$(Entry {
            name: $name,
            keyword: Keyword::$keyword,
            holds: Holds::$holds,
            types: $types,
            dialects: $dialects,
        }),*]
    };
}

static TABLE: &[Entry] = table! {
    "type"                  Type                  Data    ALL_TYPES EVERY;
    "description"           Description           Data    0         EVERY;
    "title"                 Title                 Data    0         EVERY;
    "default"               Default               Data    0         ANTHROPIC;
    "$defs"                 Definitions           Named   0         EVERY;
    "definitions"           Definitions           Named   0         OPENAI | ANTHROPIC;
    "$ref"                  Ref                   Data    ALL_TYPES EVERY;
    "$dynamicRef"           DynamicRef            Data    ALL_TYPES 0;
    "$recursiveRef"         DynamicRef            Data    ALL_TYPES 0;
    "enum"                  Enum                  Data    ALL_TYPES EVERY;
    "const"                 Const                 Data    ALL_TYPES OPENAI | ANTHROPIC;
    "anyOf"                 AnyOf                 Schemas ALL_TYPES EVERY;
    "oneOf"                 OneOf                 Schemas ALL_TYPES 0;
    "allOf"                 AllOf                 Schemas ALL_TYPES 0;
    "not"                   Not                   Schemas ALL_TYPES 0;
    "if"                    Conditional           Schemas ALL_TYPES 0;
    "then"                  Conditional           Schemas ALL_TYPES 0;
    "else"                  Conditional           Schemas ALL_TYPES 0;
    "properties"            Properties            Named   OBJECT    EVERY;
    "required"              Required              Data    OBJECT    EVERY;
    "additionalProperties"  AdditionalProperties  Schemas OBJECT    EVERY;
    "patternProperties"     PatternProperties     Named   OBJECT    0;
    "propertyNames"         PropertyNames         Schemas OBJECT    0;
    "unevaluatedProperties" UnevaluatedProperties Schemas OBJECT    0;
    "minProperties"         Other                 Data    OBJECT    0;
    "maxProperties"         Other                 Data    OBJECT    0;
    "dependencies"          Conditional           Named   OBJECT    0;
    "dependentSchemas"      Conditional           Named   OBJECT    0;
    "dependentRequired"     Conditional           Named   OBJECT    0;
    "items"                 Items                 Schemas ARRAY     EVERY;
    "prefixItems"           PrefixItems           Schemas ARRAY     GEMINI;
    "additionalItems"       AdditionalItems       Schemas ARRAY     0;
    "unevaluatedItems"      Other                 Schemas ARRAY     0;
    "minItems"              MinItems              Data    ARRAY     EVERY;
    "maxItems"              MaxItems              Data    ARRAY     OPENAI | GEMINI;
    "uniqueItems"           Other                 Data    ARRAY     0;
    "contains"              Other                 Schemas ARRAY     0;
    "minContains"           Other                 Data    ARRAY     0;
    "maxContains"           Other                 Data    ARRAY     0;
    "minLength"             Other                 Data    STRING    0;
    "maxLength"             Other                 Data    STRING    0;
    "pattern"               Pattern               Data    STRING    OPENAI | ANTHROPIC;
    "format"                Format                Data    STRING    EVERY;
    "contentEncoding"       Other                 Data    STRING    0;
    "contentMediaType"      Other                 Data    STRING    0;
    "minimum"               Other                 Data    NUMERIC   OPENAI | GEMINI;
    "maximum"               Other                 Data    NUMERIC   OPENAI | GEMINI;
    "exclusiveMinimum"      Other                 Data    NUMERIC   OPENAI;
    "exclusiveMaximum"      Other                 Data    NUMERIC   OPENAI;
    "multipleOf"            Other                 Data    NUMERIC   OPENAI;
};

/// The row of a keyword. One that has none constrains nothing.
#[inline(never)]
pub fn entry(name: &str) -> Option<&'static Entry> {
    TABLE.iter().find(|entry| entry.name == name)
}

/// Whether `test` holds for one of the schemas in a keyword's value.
#[inline(never)]
pub fn any_schema<'a>(
    entry: &Entry,
    value: &'a Json,
    test: &mut dyn FnMut(&'a Json) -> bool,
) -> bool {
    match (entry.holds, value) {
        (Holds::Data, _) => false,
        (Holds::Named, _) => value.members().iter().any(|(_, schema)| test(schema)),
        (Holds::Schemas, Json::List(schemas)) => schemas.iter().any(test),
        (Holds::Schemas, _) => test(value),
    }
}

/// The types that the value of a `type` keyword allows.
pub fn types_named(value: &Json) -> u8 {
    match TYPE_NAMES.iter().position(|name| value.as_str() == Some(name)) {
        Some(index) if 1 << index == NUMBER => NUMERIC,
        Some(index) => 1 << index,
        None => value.items().iter().fold(0, |types, name| types | types_named(name)),
    }
}

/// Whether the schema is of draft 7 or older, where the keywords beside a `$ref` are ignored.
pub fn ignores_ref_siblings(root: &Json) -> bool {
    let draft = root.get("$schema").and_then(Json::as_str).unwrap_or("");
    draft.as_bytes().windows(7).any(|word| word == b"draft-0")
}

/// Whether a reference in the schema is anything but a fragment of the root's own address.
pub fn has_foreign_reference(root: &Json) -> bool {
    fn search(schema: &Json, root: &Json, rebased: bool) -> bool {
        let is_fragment = |value: &Json| value.as_str().is_none_or(|text| text.starts_with('#'));
        let rebased = rebased
            || !std::ptr::eq(schema, root) && schema.get("$id").is_some_and(|id| !is_fragment(id));
        schema.members().iter().any(|(name, value)| {
            entry(name).is_some_and(|entry| match entry.keyword {
                Keyword::Ref => rebased || !is_fragment(value),
                Keyword::DynamicRef => true,
                _ => any_schema(entry, value, &mut |inner| search(inner, root, rebased)),
            })
        })
    }
    search(root, root, false)
}
