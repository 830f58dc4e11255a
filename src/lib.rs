//! The core of trueshape. Text goes in and decisions come out: only `bindings` knows JavaScript.

pub mod json;

#[cfg(target_arch = "wasm32")]
mod bindings;
