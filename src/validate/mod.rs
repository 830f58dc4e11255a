//! Full JSON Schema validation, for the second binary. The `jsonschema` crate gives every verdict;
//! this module reads schemas as people write them, and tells a model why a value does not fit.

mod bundle;
mod compiled;
mod draft;
mod error;
mod explain;
mod flatten;
mod options;
mod pattern;
mod readings;
mod spelling;
mod tape;
#[cfg(test)]
mod tests;
mod tidy;
mod wording;

pub use bundle::{Bundle, BundleProgress};
pub use compiled::CompiledSchema;
pub use draft::{draft_named, draft_uri};
pub use error::{JsonSchemaError, without_secrets};
pub use spelling::check_spelling;
pub use tape::{TapeNode, ValueTape};
