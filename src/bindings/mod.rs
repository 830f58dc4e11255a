//! The wasm exports: the only code that knows wasm-bindgen.

mod allocator;
#[cfg(feature = "core")]
mod calls;
#[cfg(feature = "core")]
mod dialect;
#[cfg(feature = "evidence")]
mod evidence;
#[cfg(feature = "validate")]
mod load;
#[cfg(feature = "core")]
mod long_answers;
#[cfg(feature = "core")]
mod names;
#[cfg(feature = "core")]
mod prompt;
#[cfg(feature = "core")]
mod reply;
#[cfg(feature = "core")]
mod state;
#[cfg(feature = "core")]
mod stream;
#[cfg(any(feature = "core", feature = "validate"))]
mod table;
#[cfg(feature = "validate")]
mod validate;
