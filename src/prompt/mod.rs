//! Everything that we say to a model, and the words in which a failure is explained.

mod descriptions;
#[cfg(feature = "evidence")]
pub mod extraction;
mod failure;
mod flaws;
mod instructions;
mod long_answers;
mod notices;
mod path;

pub use descriptions::{ANY_VALUE_DESCRIPTION, OMIT_DESCRIPTION};
pub use failure::Failure;
pub use flaws::explain;
pub use instructions::{SchemaInPrompt, final_answer_request, output_instructions};
pub use long_answers::{Mismatch, continuation_request, items_request, keep_items_note};
pub use notices::{Notice, unknown_tool_message};
