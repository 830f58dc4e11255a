//! The core of trueshape. Text goes in and decisions come out: only `bindings` knows JavaScript.

pub mod dialect;
pub mod fix;
pub mod json;
pub mod read;
#[cfg(feature = "validate")]
pub mod validate;

#[cfg(target_arch = "wasm32")]
mod bindings;
