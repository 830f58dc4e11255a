//! The exports that compile JSON Schemas and judge values. A value comes as a tape's two arrays.

use std::cell::RefCell;

use jsonschema::Draft;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::table::Table;
use crate::issue::Issue;
use crate::validate::{CompiledSchema, ValueTape, check_spelling, draft_named, draft_uri};

thread_local! {
    static SCHEMAS: RefCell<Table<CompiledSchema>> = const { RefCell::new(Table::new()) };
}

/// How compiling went. A bad schema is a value, since the shim takes any throw for a trap.
#[derive(Serialize, Tsify)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Compilation {
    Ready { handle: usize, draft_uri: String },
    Failed { error: String },
}

/// Why a value does not fit.
#[derive(Serialize, Tsify)]
pub struct IssueList {
    issues: Vec<Issue>,
}

/// Compiles a schema, by the draft named `assumed` if it names none itself.
#[wasm_bindgen(js_name = compileSchema)]
pub fn compile_schema(
    cells: &[u32],
    text: &[u8],
    assumed: &str,
    check_formats: bool,
    checks_spelling: bool,
) -> Result<Ts<Compilation>, JsError> {
    let schema = ValueTape::new(cells, str::from_utf8(text)?).root().to_tree();
    let assumed = draft_named(assumed).unwrap_or(Draft::Draft202012);
    let spelling = if checks_spelling { check_spelling(&schema, check_formats) } else { Ok(()) };
    let compilation =
        match spelling.and_then(|()| CompiledSchema::new(&schema, assumed, check_formats)) {
            Ok(compiled) => {
                let draft_uri = draft_uri(compiled.draft()).to_owned();
                let handle = SCHEMAS.with_borrow_mut(|schemas| schemas.insert(compiled));
                Compilation::Ready { handle, draft_uri }
            }
            Err(error) => Compilation::Failed { error: error.0 },
        };
    Ok(compilation.into_ts()?)
}

/// Judges a value. Returns nothing if it fits.
#[wasm_bindgen(js_name = judgeValue)]
pub fn judge_value(
    handle: usize,
    cells: &[u32],
    text: &[u8],
) -> Result<Option<Ts<IssueList>>, JsError> {
    let tape = ValueTape::new(cells, str::from_utf8(text)?);
    SCHEMAS.with_borrow_mut(|schemas| {
        let schema = schemas.get(handle);
        if schema.accepts(tape.root()) {
            return Ok(None);
        }
        Ok(Some(IssueList { issues: schema.issues(tape.root()) }.into_ts()?))
    })
}

/// Frees a compiled schema.
#[wasm_bindgen(js_name = releaseSchema)]
pub fn release_schema(handle: usize) {
    SCHEMAS.with_borrow_mut(|schemas| schemas.remove(handle));
}
