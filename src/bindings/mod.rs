//! The wasm exports: the only code that knows wasm-bindgen.

#[cfg(feature = "core")]
mod dialect;
#[cfg(feature = "validate")]
mod load;
#[cfg(feature = "validate")]
mod validate;
