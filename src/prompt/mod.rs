//! Everything that we say to a model, and the words in which a refusal is explained.

mod flaws;
mod instructions;
mod line;
mod repair;

pub use flaws::explain;
pub use instructions::{final_answer_request, output_instructions};
pub use repair::Failure;
