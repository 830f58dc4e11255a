//! What the core keeps between calls: the input buffer, compiled schemas and open streams.

use std::cell::RefCell;

use wasm_bindgen::prelude::wasm_bindgen;

use super::names::named;
use super::table::Table;
use crate::answer::{DEPTH_CEILING, Mend, Options};
use crate::dialect::Undo;
use crate::json::Json;
use crate::shape::Schema;
use crate::stream::OutputStream;

/// Text that the shim writes straight into our memory, which is several times quicker than
/// passing a string through the generated glue.
pub struct Input(Vec<u8>);

impl Input {
    pub fn text(&self, length: usize) -> &str {
        // SAFETY: the shim fills these bytes with `TextEncoder.encodeInto`, which writes only whole
        // characters of valid UTF-8. Checking again would cost as much as the scan itself.
        unsafe { std::str::from_utf8_unchecked(&self.0[..length]) }
    }
}

pub struct State {
    pub input: Input,
    pub schemas: Table<Schema>,
    pub streams: Table<OutputStream>,
    /// What the shim reads after each chunk.
    pub progress: [usize; 3],
    /// The tables of the latest reply's candidates, which the shim copies before its next call.
    pub tables: Vec<Vec<u32>>,
}

thread_local! {
    static STATE: RefCell<State> = const {
        RefCell::new(State { input: Input(Vec::new()), schemas: Table::new(), streams: Table::new(), progress: [0; 3], tables: Vec::new() })
    };
}

pub fn with_state<T>(work: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(work)
}

/// The options of a reading. They cross as plain numbers, since every reply pays for them.
pub fn options(mend: usize, max_depth: usize) -> Options {
    let mend = [Mend::All, Mend::Syntax, Mend::None][mend];
    Options { mend, max_depth: max_depth.min(DEPTH_CEILING), ..Options::default() }
}

/// Resizes the input buffer, keeping its content, and returns its address.
#[wasm_bindgen(js_name = resizeInput)]
pub fn resize_input(length: usize) -> *mut u8 {
    with_state(|state| {
        let buffer = &mut state.input.0;
        buffer.reserve_exact(length.saturating_sub(buffer.len()));
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Compiles a JSON Schema and returns its handle. Text that is no JSON stands for no schema.
/// `undo` is the shim's `Undo`, or empty.
#[wasm_bindgen(js_name = compileSchema)]
pub fn compile_schema(text: &str, misreads_lists: bool, undo: &str) -> usize {
    let undo = match named(undo) {
        Some(dialect) => Undo::Dialect(dialect),
        None if undo == "root" => Undo::Root,
        None => Undo::Nothing,
    };
    let mut schema = Schema::compile_undoing(Json::parse(text), |graph| undo.forms(graph));
    schema.misreads_lists = misreads_lists;
    with_state(|state| state.schemas.insert(schema))
}

/// Whether a `null` fits a compiled schema only on the word of OpenAPI's `nullable`.
#[wasm_bindgen(js_name = usesNullable)]
pub fn uses_nullable(handle: usize) -> bool {
    with_state(|state| state.schemas.get(handle).uses_nullable)
}

/// Frees a compiled schema.
#[wasm_bindgen(js_name = releaseSchema)]
pub fn release_schema(handle: usize) {
    with_state(|state| state.schemas.remove(handle));
}
