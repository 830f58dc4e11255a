//! Makes one answer of several replies: a cut list and its continuations, or a refused answer and
//! its corrected items. Each reply is aligned by itself first, so only values are compared here.

mod draft;
mod excerpt;
mod items;
mod join;
mod likeness;
mod loops;
mod loss;
mod marks;
mod piece;
mod seam;
#[cfg(test)]
mod tests;

pub use draft::{ReplyDraft, read_draft};
pub use excerpt::{opening, recent};
pub use items::{Placement, put_back, wrong_items};
pub use join::{Repeated, join};
pub use loss::find_loss;
pub use marks::Marks;
pub use piece::AnswerPiece;
