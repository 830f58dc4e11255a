//! Tells a model that goes round in circles from a list that has equal items.

use super::likeness::size;
use super::piece::{AnswerPiece, finished, has_records};
use crate::json::{Json, Seen, hash};

/// Fewer items than this are no sign of a loop, however alike they are.
const MIN_LOOP_ITEMS: usize = 16;
const MIN_ROUNDS: usize = 3;

/// The end of an open list, where it is the same items again and again, as in `A B A B A B…`.
pub(super) struct Run<'a> {
    /// How many levels are open in the list.
    pub depth: usize,
    pub start: usize,
    items: &'a [Json],
}

impl Run<'_> {
    /// Whether a reply like this one has no room to write the run again and get past it, or no
    /// item to start from. That is how a model that is stuck meets its token limit.
    pub fn is_endless(&self, reply_size: usize) -> bool {
        let bytes: usize = self.items.iter().map(|item| size(item, usize::MAX)).sum();
        self.start == 0 || bytes * 2 > reply_size
    }
}

pub(super) fn find_loop(piece: &AnswerPiece) -> Option<Run<'_>> {
    let lists = piece.levels().map(|(value, depth)| (finished(value.items(), depth), depth));
    // Inside an item, such as a row of zeros, the item before it gives the place.
    let lists = lists.filter(|(items, _)| !items.is_empty()).enumerate();
    let mut lists = lists.filter(|&(nth, (items, _))| nth == 0 || has_records(items));
    lists.find_map(|(_, (items, depth))| {
        (1..=items.len() / MIN_ROUNDS).find_map(|period| {
            let pairs = items.iter().rev().zip(items.iter().rev().skip(period));
            let length = period + pairs.take_while(|(item, earlier)| item == earlier).count();
            let start = items.len() - length;
            let run = Run { depth, start, items: &items[start..] };
            (length >= MIN_LOOP_ITEMS.max(period * MIN_ROUNDS)).then_some(run)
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
        } else if returns * 3 > singles.len() {
            return false;
        } else if is_old_pair && (was_old_pair || seams.iter().any(|&seam| at == seam + 1)) {
            return true;
        }
        (previous, was_old_pair) = (this, is_old_pair);
    }
    false
}
