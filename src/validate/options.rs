//! How the `jsonschema` crate is set up, wherever it is asked.

use std::sync::Arc;

use jsonschema::{Draft, Retrieve, ValidationOptions};

use super::tape::TapeJson;

pub(super) fn options(
    draft: Draft,
    check_formats: bool,
) -> ValidationOptions<'static, Arc<dyn Retrieve>, TapeJson> {
    jsonschema::options_for::<TapeJson>()
        .with_draft(draft)
        .should_validate_formats(check_formats)
        .should_ignore_unknown_formats(true)
        // Only drafts 6 and 7 let these assert, and most validators of those drafts do not.
        .without_content_media_type_support("application/json")
        .without_content_encoding_support("base64")
        .offline()
}
