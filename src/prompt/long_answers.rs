//! The words that carry on a cut answer, ask for some of its items again, or keep a repair whole.

use super::failure::Failure;

/// A reply may be bound to the schema, so this is said with nothing but the items themselves.
const HOW_TO_REMOVE: &str = "Leave no item out. To remove one that should not be there at all, \
                             write it three times in a row, exactly as it was.";

/// Why a reply cannot become a part of the answer.
#[derive(Clone, Copy, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Mismatch {
    /// The list does not start with the last finished item, so items may be missing.
    NoOverlap,
    /// Equal items let the list be joined in more than one place.
    UnclearOverlap,
    /// What was written before the cut has changed.
    Contradiction,
    /// The list goes back to items that it already has.
    Loop,
    /// There is no new item.
    NothingNew,
    /// Another number of corrected items came than was asked for.
    WrongCount,
    /// Another item stands in the place of a corrected one.
    WrongItem,
    /// A list has fewer items than it had.
    LostItems,
    /// A value that had no issue has changed.
    ChangedItem,
}

impl Mismatch {
    /// The message of its issue. `count` is how many items there should be.
    pub fn message(self, count: usize) -> String {
        let text = match self {
            Self::NoOverlap => "does not start with the last finished item, unchanged",
            Self::UnclearOverlap => {
                "starts among equal items, so its place is unclear: begin exactly as shown"
            }
            Self::Contradiction => {
                "differs from what was written before the cut: begin exactly as shown"
            }
            Self::Loop => "goes back to items that it already has: write each item once",
            Self::NothingNew => "has no item after those that were finished: go on with the next",
            Self::WrongItem => "is another item: correct this one, and keep what was right in it",
            Self::ChangedItem => "was right and has changed: write it as it was, in its place",
            Self::WrongCount => &format!("must hold exactly the items asked for, {count} in all"),
            Self::LostItems => &format!("had {count} items and has lost some: keep them all"),
        };
        text.to_owned()
    }
}

/// The message that asks for the rest of a cut answer. `opening` is the JSON to start with, and
/// `refused` what was wrong with the last try.
pub fn continuation_request(
    opening: &str,
    refused: Option<&Failure>,
    tool: Option<&str>,
) -> String {
    let report = refused.map(|failure| failure.report("Your last try at the rest") + "\n\n");
    format!(
        "{}Your answer reached the length limit. All of it so far is saved, so do not start its \
         lists over. {} It must begin exactly as below, with the last finished item repeated \
         unchanged, and go on with every item after that and the rest of the answer. Skip \
         nothing: if you reach the limit again, you will be asked for more.\n\n{opening}",
        report.unwrap_or_default(),
        send(tool),
    )
}

/// The message that asks for only the items that have issues. `excerpt` is the JSON that has them.
pub fn items_request(failure: &Failure, excerpt: &str, tool: Option<&str>) -> String {
    format!(
        "{}\n\nAll other items are saved. {} It must be just the JSON below, with what is wrong \
         corrected. Keep the order of its items, and add none. {HOW_TO_REMOVE}\
         \n\n{excerpt}",
        failure.report("Your answer"),
        send(tool),
    )
}

/// What is added to the request for a whole answer whose lists must stay whole.
pub fn keep_items_note(may_remove: bool) -> String {
    let rule = if may_remove { HOW_TO_REMOVE } else { "Leave no item out." };
    format!(" Keep the items of its lists in their order, and change only what is wrong. {rule}")
}

fn send(tool: Option<&str>) -> String {
    match tool {
        Some(tool) => format!("Call {tool} again."),
        None => "Send the JSON again, with no prose and no code fence.".to_owned(),
    }
}
