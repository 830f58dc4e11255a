//! Enums cross from JavaScript by name. Deserialising a `JsValue` would link the printing of floats,
//! for its error messages, and add a sixth to the binary.

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

/// The variant with this name.
pub fn named<Enum: DeserializeOwned>(name: &str) -> Option<Enum> {
    Enum::deserialize(StrDeserializer::<Error>::new(name)).ok()
}
