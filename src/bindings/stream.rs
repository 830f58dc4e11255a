//! Replies that are still arriving.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::state::{options, with_state};
use crate::stream::OutputStream;

/// Opens a stream and returns its handle.
#[wasm_bindgen(js_name = openStream)]
pub fn open_stream(flags: u32, max_depth: usize) -> usize {
    with_state(|state| state.streams.insert(OutputStream::new(options(flags, max_depth))))
}

/// Takes the input as a stream's next chunk. Returns JSON: the patches, or in the rare case
/// `{ reset, runaway, patches }`. Returns nothing if there is no news.
#[wasm_bindgen(js_name = pushInput, unchecked_return_type = "string | undefined")]
pub fn push_input(stream: usize, schema: usize, length: usize) -> JsValue {
    with_state(|state| {
        let progress =
            state.streams.get(stream).push(state.input.text(length), state.schemas.get(schema));
        if !progress.reset && !progress.runaway {
            return if progress.patches.is_empty() {
                JsValue::UNDEFINED
            } else {
                progress.patches.into()
            };
        }
        let mut news =
            String::from(if progress.reset { "{\"reset\":true" } else { "{\"reset\":false" });
        news.push_str(if progress.runaway { ",\"runaway\":true" } else { ",\"runaway\":false" });
        news.push_str(",\"patches\":");
        news.push_str(if progress.patches.is_empty() { "[]" } else { progress.patches });
        news.push('}');
        news.as_str().into()
    })
}

/// Frees a stream.
#[wasm_bindgen(js_name = closeStream)]
pub fn close_stream(stream: usize) {
    with_state(|state| state.streams.remove(stream));
}
