//! Turns a whole reply into the readings that the validator is to judge, or into a refusal.

mod candidate;
mod census;
mod counter;
mod draft;
mod echo;
mod leak;
mod leftover;
mod mention;
mod options;
mod prose;
mod reply;
mod row;
mod standing;
mod sure;

pub use candidate::read_candidate;
pub use census::{Census, take_census};
pub use counter::Tally;
pub use draft::{BegunValue, ReplyCut, ReplyDraft, read_draft};
pub use leak::may_have_leak;
pub use options::{DEPTH_CEILING, Mend, Options};
pub use reply::{Candidate, read_reply};
pub use row::{is_row_item, may_join, row_list};
pub use standing::{Standing, standing};
pub use sure::{SurePart, may_say_none};
