//! Schema dialects.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::names::named;
use crate::dialect;
use crate::json::Json;
use crate::schema::Graph;

/// A schema in a provider's dialect, or why it has no form there.
#[derive(Serialize, Tsify)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum RewriteRecord {
    Sent {
        /// As JSON text.
        schema: String,
        strict: bool,
        wraps_root: bool,
        /// Whether a value below the root takes another form.
        changes_parts: bool,
        unenforced: Vec<UnenforcedRecord>,
    },
    NoForm {
        reason: String,
    },
}

#[derive(Serialize, Tsify)]
pub struct UnenforcedRecord {
    path: String,
    keyword: String,
}

/// Rewrites a schema, which is JSON text.
#[wasm_bindgen(js_name = rewriteSchema)]
pub fn rewrite_schema(schema: &str, dialect: &str) -> Result<Ts<RewriteRecord>, JsError> {
    let record = rewrite(schema, dialect).unwrap_or_else(|reason| RewriteRecord::NoForm { reason });
    Ok(record.into_ts()?)
}

fn rewrite(schema: &str, dialect: &str) -> Result<RewriteRecord, String> {
    let dialect = named(dialect).ok_or("the provider names an unknown dialect")?;
    let schema = Json::parse(schema).ok_or("it nests too deeply to be read")?;
    let rewrite = dialect::rewrite(&Graph::new(&schema), dialect)?;
    let unenforced = rewrite.unenforced.into_iter();
    Ok(RewriteRecord::Sent {
        schema: rewrite.schema,
        strict: dialect.is_strict(),
        wraps_root: rewrite.forms.wraps_root,
        changes_parts: !rewrite.forms.nodes.is_empty(),
        unenforced: unenforced.map(|(path, keyword)| UnenforcedRecord { path, keyword }).collect(),
    })
}

/// Whether the schema, as it stands, may be sent with `strict: true`.
#[wasm_bindgen(js_name = meetsStrictRules)]
pub fn meets_strict_rules(schema: &str, dialect: &str) -> bool {
    let read = Json::parse(schema).zip(named(dialect));
    read.is_some_and(|(schema, dialect)| dialect::meets_strict_rules(&Graph::new(&schema), dialect))
}
