//! The wasm exports: the only code that knows wasm-bindgen.
