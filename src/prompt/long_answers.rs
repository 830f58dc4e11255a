//! The words that carry on a cut answer, or ask for some of its items again.

use super::failure::Failure;
use crate::merge_flaw::MergeFlawKind;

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
         lists over. {} It must begin as below, with the last finished item repeated unchanged, \
         and go on with every item after that and the rest of the answer. Skip nothing: if you \
         reach the limit again, you will be asked for more.\n\n{opening}",
        report.unwrap_or_default(),
        send(tool),
    )
}

/// The message that asks for only the items that have issues. `excerpt` is the JSON that has them.
pub fn items_request(failure: &Failure, excerpt: &str, tool: Option<&str>) -> String {
    format!(
        "{}\n\nAll other items are saved. {} It must be the JSON below, which holds only the items \
         to correct, with each of them corrected. Keep their order, and add or remove none.\
         \n\n{excerpt}",
        failure.report("Your answer"),
        send(tool),
    )
}

fn send(tool: Option<&str>) -> String {
    match tool {
        Some(tool) => format!("Call {tool} again."),
        None => "Send the JSON again, with no prose and no code fence.".to_owned(),
    }
}

/// The message of the issue that a flaw becomes.
pub fn explain_merge(kind: MergeFlawKind) -> String {
    let text = match kind {
        MergeFlawKind::NoOverlap => "does not start with the last finished item, unchanged",
        MergeFlawKind::UnclearOverlap => "starts among equal items, so its place is unclear",
        MergeFlawKind::Contradiction => "differs from what was written before the cut",
        MergeFlawKind::Loop => "goes back to items that it already has",
        MergeFlawKind::NothingNew => "has no item after those that were finished",
        MergeFlawKind::WrongItem => "is another item, not this one corrected",
        MergeFlawKind::WrongCount(count) => {
            return format!("must hold exactly the corrected items, {count} in all");
        }
        MergeFlawKind::LostItems(count) => {
            return format!("had {count} items and has lost some that were right: keep them all");
        }
    };
    text.to_owned()
}
