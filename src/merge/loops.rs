//! Tells a model that goes round in circles from a list that has equal items.

use super::piece::{AnswerPiece, finished, has_records};
use crate::json::{Json, Seen, hash};

/// Fewer items than this are no sign of a loop, however alike they are.
const MIN_LOOP_ITEMS: usize = 16;
const MIN_ROUNDS: usize = 3;

/// Whether an open list ends in the same items again and again, as in `A B A B A B…`. That is
/// how a model that is stuck meets its token limit, and no overlap there could prove a place.
pub fn ends_in_loop(piece: &AnswerPiece) -> bool {
    let lists = piece.levels().map(|(value, depth)| finished(value.items(), depth));
    // Inside an item, such as a row of zeros, the item before it gives the place.
    let lists = lists.filter(|items| !items.is_empty()).enumerate();
    lists.filter(|&(nth, items)| nth == 0 || has_records(items)).any(|(_, items)| {
        (1..=items.len() / MIN_ROUNDS).any(|period| {
            let length = MIN_LOOP_ITEMS.max(period * MIN_ROUNDS);
            let start = items.len().checked_sub(length);
            start.is_some_and(|start| items[start + period..] == items[start..items.len() - period])
        })
    })
}

/// Whether the items after the first of `seams` go over earlier ground: two different items in a
/// row at a seam, or three anywhere. A list that was repetitive before, as labels are, may do so.
pub(super) fn goes_back(items: &[Json], seams: &[usize]) -> bool {
    let (mut singles, mut pairs) = (Seen::default(), Seen::default());
    let (mut previous, mut was_old_pair, mut returns) = (0, false, 0);
    let first_seam = seams.first().copied().unwrap_or(items.len());
    for (at, item) in items.iter().enumerate() {
        let this = hash(0, item.to_string().as_bytes());
        if this == previous {
            continue;
        }
        let pair = hash(0, [previous.to_le_bytes(), this.to_le_bytes()].as_flattened());
        let is_old_pair = !pairs.insert(pair);
        if at < first_seam {
            returns += usize::from(!singles.insert(this));
        } else if returns * 4 > first_seam {
            return false;
        } else if is_old_pair && (was_old_pair || seams.iter().any(|&seam| at == seam + 1)) {
            return true;
        }
        (previous, was_old_pair) = (this, is_old_pair);
    }
    false
}
