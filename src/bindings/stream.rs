//! Replies that are still arriving.

use wasm_bindgen::prelude::wasm_bindgen;

use super::state::{options, with_state};
use crate::stream::{self, OutputStream};

/// Opens a stream and returns its handle.
#[wasm_bindgen(js_name = openStream)]
pub fn open_stream(mend: usize, max_depth: usize) -> usize {
    with_state(|state| state.streams.insert(OutputStream::new(options(mend, max_depth))))
}

/// Takes the input as a stream's next chunk. Returns the address of three numbers: the address
/// of its patches, their count, and bits that say reset (1), runaway (2) and has extras (4).
#[wasm_bindgen(js_name = pushInput)]
pub fn push_input(stream: usize, schema: usize, length: usize) -> *const usize {
    with_state(|state| {
        let stream = state.streams.get(stream);
        let progress = stream.push(state.input.text(length), state.schemas.get(schema));
        let patches = stream.patches();
        let has_extras = !patches.extras.is_empty();
        let bits = usize::from(progress.reset)
            | usize::from(progress.runaway) << 1
            | usize::from(has_extras) << 2;
        state.progress = [patches.cells.as_ptr() as usize, patches.cells.len(), bits];
        state.progress.as_ptr()
    })
}

/// The extras of a stream's latest patches.
#[wasm_bindgen(js_name = streamExtras)]
pub fn stream_extras(stream: usize) -> String {
    with_state(|state| state.streams.get(stream).patches().extras.clone())
}

/// The name of the property that a patch gives by number.
#[wasm_bindgen(js_name = propertyName)]
pub fn property_name(schema: usize, number: usize) -> String {
    with_state(|state| state.schemas.get(schema).names[number].clone())
}

/// Frees a stream.
#[wasm_bindgen(js_name = closeStream)]
pub fn close_stream(stream: usize) {
    with_state(|state| state.streams.remove(stream));
}

/// Whether a text ends in more of one phrase than a reply needs.
#[wasm_bindgen(js_name = endsInRunaway)]
pub fn ends_in_runaway(text: &str) -> bool {
    stream::ends_in_runaway(text)
}
