//! Full JSON Schema validation, for the second binary. The `jsonschema` crate gives every verdict;
//! this module reads schemas as people write them, and explains a refusal to a model.

mod bundle;
mod draft;
mod error;
mod explain;
mod flatten;
mod pattern;
mod tape;
mod tidy;
mod wording;

use std::cell::OnceCell;

pub use bundle::{Bundle, Progress};
pub use draft::{draft_named, draft_uri};
pub use error::{SchemaFault, without_secrets};
use explain::Explainer;
use jsonschema::{Draft, ValidationOptions, Validator};
use serde_json::Value;
use tape::TapeJson;
pub use tape::{Tape, TapeNode};
pub use wording::{Issue, Step};

/// A JSON Schema, ready to judge values.
pub struct Compiled {
    validator: Validator<TapeJson>,
    schema: Value,
    draft: Draft,
    /// Built at the first refusal. `None` if the schema could not be flattened.
    explainer: OnceCell<Option<Explainer>>,
    check_formats: bool,
}

impl Compiled {
    /// Compiles `schema`, by the draft `assumed` if it names none. Nothing is ever fetched.
    pub fn new(schema: &Value, assumed: Draft, check_formats: bool) -> Result<Self, SchemaFault> {
        draft::first_reading(schema, assumed, |mut schema, draft| {
            tidy::modernise_patterns(&mut schema);
            match options(draft, check_formats).build(&schema) {
                Ok(validator) => {
                    Ok(Self { validator, schema, draft, explainer: OnceCell::new(), check_formats })
                }
                Err(error) => Err(SchemaFault::from_validation(&error, draft)),
            }
        })
    }

    /// The draft that the schema was read by, which may not be the one that it names.
    pub fn draft(&self) -> Draft {
        self.draft
    }

    /// Whether `value` fits.
    pub fn accepts(&self, value: TapeNode) -> bool {
        self.validator.is_valid(value)
    }

    /// Why `value`, which `accepts` refused, does not fit. Never empty.
    pub fn issues(&self, value: TapeNode) -> Vec<Issue> {
        let explainer = self.explainer.get_or_init(|| {
            let flat = bundle::flatten_alone(&self.schema, self.draft)?;
            Some(Explainer::new(flat, self.check_formats))
        });
        let findings = explainer.as_ref().map(|explainer| explainer.explain(value));
        wording::issues(&findings.unwrap_or_default(), value)
    }
}

fn options(
    draft: Draft,
    check_formats: bool,
) -> ValidationOptions<'static, std::sync::Arc<dyn jsonschema::Retrieve>, TapeJson> {
    jsonschema::options_for::<TapeJson>()
        .with_draft(draft)
        .should_validate_formats(check_formats)
        .should_ignore_unknown_formats(true)
        // Only drafts 6 and 7 let these assert, and most validators of those drafts do not.
        .without_content_media_type_support("application/json")
        .without_content_encoding_support("base64")
        .offline()
}
