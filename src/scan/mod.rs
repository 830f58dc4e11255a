//! One pass, guided by the shape, over an object or a list that fits without alignment.
//!
//! It knows strict JSON, and the four commonest slips in their plainest forms. It turns down all
//! else, and may turn down anything. What it accepts, the reader and the aligner read the same way.

mod token;
mod walk;

pub use token::skip_space;
pub use walk::scan;
