//! The wasm exports: the only code that knows wasm-bindgen.

#[cfg(feature = "validate")]
mod load;
#[cfg(feature = "validate")]
mod validate;
