//! Sets of JSON's types.

use std::ops::{BitAnd, BitOr, Not};

use crate::json::Json;

/// A set of types. A number is a fraction or an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(u8);

#[allow(missing_docs)]
impl Types {
    pub const NONE: Types = Types(0);
    pub const OBJECT: Types = Types(1);
    pub const ARRAY: Types = Types(2);
    pub const STRING: Types = Types(4);
    pub const FRACTION: Types = Types(8);
    pub const INTEGER: Types = Types(16);
    pub const BOOLEAN: Types = Types(32);
    pub const NULL: Types = Types(64);
    pub const NUMBER: Types = Types(Types::FRACTION.0 | Types::INTEGER.0);
    pub const ALL: Types = Types(127);
}

const NAMES: [(&str, Types); 7] = [
    ("object", Types::OBJECT),
    ("array", Types::ARRAY),
    ("string", Types::STRING),
    ("number", Types::NUMBER),
    ("integer", Types::INTEGER),
    ("boolean", Types::BOOLEAN),
    ("null", Types::NULL),
];

impl Types {
    /// What the value of a `type` keyword allows. A name that is unknown rules nothing out.
    pub fn named(value: &Json) -> Types {
        if let Json::List(names) = value {
            return names.iter().map(Types::named).fold(Types::NONE, Types::bitor);
        }
        let known = NAMES.iter().find(|(name, _)| value.as_str() == Some(name));
        known.map_or(Types::ALL, |&(_, types)| types)
    }

    /// The types that a value may have.
    pub fn of(value: &Json) -> Types {
        match value {
            Json::Null => Types::NULL,
            Json::Bool(_) => Types::BOOLEAN,
            Json::Number(_) => Types::NUMBER,
            Json::String(_) => Types::STRING,
            Json::List(_) => Types::ARRAY,
            Json::Object(_) => Types::OBJECT,
        }
    }

    /// Whether the two sets share a type.
    pub fn meets(self, other: Types) -> bool {
        self & other != Types::NONE
    }

    /// The set as the fewest types that have a name.
    pub fn split(self) -> impl Iterator<Item = Types> {
        let is_covered = move |types| types == Types::INTEGER && self.meets(Types::FRACTION);
        let named = NAMES.into_iter().map(|(_, types)| types);
        named.filter(move |&types| self & types == types && !is_covered(types))
    }

    /// The name of one of the types that [`Types::split`] gives.
    pub fn name(self) -> Option<&'static str> {
        NAMES.iter().find(|(_, types)| *types == self).map(|(name, _)| *name)
    }
}

impl BitOr for Types {
    type Output = Types;
    fn bitor(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Types;
    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}

impl Not for Types {
    type Output = Types;
    fn not(self) -> Types {
        Types(!self.0 & Types::ALL.0)
    }
}
