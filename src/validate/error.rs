//! Why a schema cannot be used, worded for the person who wrote it.

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ReferencingError, ValidationError};

use super::draft::draft_name;
use super::wording::shortened;

/// A sentence that names what is wrong with a schema, and the cure.
#[derive(Debug)]
pub struct JsonSchemaError(pub String);

impl JsonSchemaError {
    pub(super) fn from_validation(error: &ValidationError, draft: Draft) -> Self {
        let place = error.instance_path().as_str();
        let cause = match error.kind() {
            ValidationErrorKind::Referencing(error) => return error.into(),
            // The meta-schemas say only "not valid under any of the schemas" of the commonest slip.
            ValidationErrorKind::AnyOf { .. } if place.ends_with("/type") => format!(
                "{} is not a type: use string, number, integer, boolean, object, array or null",
                error.instance()
            ),
            ValidationErrorKind::Format { format } if format == "regex" => {
                format!("{} is not a regular expression", error.instance())
            }
            _ => error.to_string(),
        };
        let draft = draft_name(draft);
        Self(format!("Not a valid JSON Schema ({draft}) at #{place}: {}.", shortened(&cause, 300)))
    }
}

impl From<&ReferencingError> for JsonSchemaError {
    fn from(error: &ReferencingError) -> Self {
        Self(match error {
            ReferencingError::Unretrievable { uri, .. } => format!(
                "The schema refers to another document, {}. jsonSchema() never fetches: put that \
                 schema under $defs, or use loadJsonSchema(url).",
                without_secrets(uri.trim_start_matches("json-schema:///"))
            ),
            ReferencingError::PointerToNowhere { pointer } => {
                format!("The schema has a $ref to #{pointer}, where there is nothing.")
            }
            _ => format!("The schema has a $ref or $id that cannot be resolved: {error}."),
        })
    }
}

impl From<ReferencingError> for JsonSchemaError {
    fn from(error: ReferencingError) -> Self {
        Self::from(&error)
    }
}

/// A URL as it may be shown: its query and its user information may hold a key.
pub fn without_secrets(url: &str) -> String {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}
