//! Compiles a schema, and judges values by it.

use std::cell::OnceCell;

use jsonschema::{Draft, Validator};
use serde_json::Value;

use super::bundle::flatten_alone;
use super::error::JsonSchemaError;
use super::explain::{FlatSchema, find_flaws};
use super::options::options;
use super::readings::first_reading;
use super::tape::{TapeJson, TapeNode};
use super::{tidy, wording};
use crate::issue::{Issue, MAX_ISSUES_SOUGHT};

/// Bounds the search where many flaws come to the same issue.
const MAX_FLAWS: usize = 16 * MAX_ISSUES_SOUGHT;

/// A JSON Schema, ready to judge values.
pub struct CompiledSchema {
    validator: Validator<TapeJson>,
    schema: Value,
    draft: Draft,
    /// Built for the first value that does not fit. `None` if the schema could not be flattened.
    flat: OnceCell<Option<FlatSchema>>,
    check_formats: bool,
}

impl CompiledSchema {
    /// Compiles `schema`, by the draft `assumed` if it names none. Nothing is ever fetched.
    pub fn new(
        schema: &Value,
        assumed: Draft,
        check_formats: bool,
    ) -> Result<Self, JsonSchemaError> {
        first_reading(schema, assumed, |mut schema, draft| {
            tidy::modernise_patterns(&mut schema);
            match options(draft, check_formats).build(&schema) {
                Ok(validator) => {
                    Ok(Self { validator, schema, draft, flat: OnceCell::new(), check_formats })
                }
                Err(error) => Err(JsonSchemaError::from_validation(&error, draft)),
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

    /// Why `value`, which `accepts` turned down, does not fit. Never empty.
    pub fn issues(&self, value: TapeNode) -> Vec<Issue> {
        let flat = self.flat.get_or_init(|| {
            let flat = flatten_alone(&self.schema, self.draft)?;
            Some(FlatSchema::new(flat, self.check_formats))
        });
        let mut room = MAX_ISSUES_SOUGHT;
        loop {
            let flaws = flat.as_ref().map(|flat| find_flaws(flat, value, room)).unwrap_or_default();
            let mut issues = wording::issues(&flaws, value);
            // A short list is taken for all that there are, and rules that overlap give one issue.
            if flaws.len() < room || issues.len() >= MAX_ISSUES_SOUGHT || room >= MAX_FLAWS {
                issues.truncate(MAX_ISSUES_SOUGHT);
                return issues;
            }
            room *= 4;
        }
    }
}
