//! Decides where each record stands. Evidence, joining and doubts all build on this one decision.
//!
//! A record stands in a `window`: one place for each of its values, close together. `chain` chooses
//! the windows that suit a list best in its own order, and `strays` finds room for the records that
//! are out of order. `values` then gives each value its places, and `copies` finds the records that
//! several parts gave. Before all that, `siblings` sets apart the lists that have equal records,
//! and `borrowed` the fields that come from a neighbour.

mod borrowed;
mod chain;
mod copies;
mod list;
mod model;
mod siblings;
mod strays;
#[cfg(test)]
mod tests;
mod values;
mod window;

pub use model::{
    Leaf, Loan, PartView, Placed, PlacedList, Placing, Record, ValueMark, ValuePlaces, Window,
};
pub(super) use model::{median, within};

use super::hits::{Needle, find_hits};
use super::lines::Lines;
use super::text::fold::Folded;
use list::List;

/// The look-ups that may be spent on records that are not where the list's order suggests.
const SPARE_LOOKUPS: usize = 1 << 17;
const SPARE_LOOKUPS_PER_VALUE: usize = 8;

/// Places records. Returns nothing if their values match the source in so many overlapping ways that
/// the work would not be linear.
pub fn place(
    source: &str,
    needles: &[Needle],
    records: &[Record],
    views: &[PartView],
) -> Option<Placing> {
    let folded = Folded::new(source);
    let lines = Lines::new(&folded);
    let mut hits = find_hits(&folded, &lines, needles)?;
    drop(folded);

    let values: usize = records.iter().map(|record| record.values.len()).sum();
    let mut spare = SPARE_LOOKUPS + values * SPARE_LOOKUPS_PER_VALUE;
    let mut placed: Vec<Placed> = records.iter().map(|_| Placed::default()).collect();
    let views: Vec<_> = views.iter().map(|view| view.widened(&lines)).collect();
    let mut order: Vec<_> = (0..records.len()).collect();
    order.sort_by_key(|&index| records[index].list);
    let borrowed = borrowed::borrowed_fields(&hits, &lines, records, &order);
    let own = (!borrowed.is_empty()).then(|| {
        hits.push(Vec::new());
        borrowed::without_borrowed(records, &borrowed, needles.len())
    });
    let (given, records) = (records, own.as_deref().unwrap_or(records));
    let limits = siblings::set_apart(&hits, &lines, &views, records, &placed);
    let mut lists = Vec::new();
    for members in order.chunk_by(|&a, &b| records[a].list == records[b].list) {
        let mut list = List::new(&hits, &lines, &views, records, members, &placed).kept_to(&limits);
        // A later part may begin inside a record, and only the order of the fields shows that.
        let first = list.rows.partition_point(|row| row.record.view == list.rows[0].record.view);
        if first < list.rows.len() {
            list.learn_order(&chain::chain(&list, &list.rows[..first]));
        }
        for rows in list.rows.chunk_by(|a, b| a.record.view == b.record.view) {
            let spots = strays::settle(&list, rows, chain::chain(&list, rows), &mut spare);
            let values = values::place_values(&list, rows, &spots);
            for ((row, spot), (values, section)) in rows.iter().zip(spots).zip(values) {
                let repeats = spot.repeats.map(|at| rows[at].index);
                let original = row.index;
                placed[row.index] =
                    Placed { window: spot.window, repeats, original, values, section };
            }
        }
        values::drop_years(&list, &mut placed);
        let judged = copies::drop_chance_places(&list, &mut placed);
        if views.len() > 1 {
            copies::find_originals(&list, judged.is_rich, &mut placed);
        }
        if !borrowed.is_empty() {
            borrowed::place_borrowed(&hits, given, members, &borrowed, &mut placed);
        }
        lists.push(judged);
    }
    Some(Placing { records: placed, lists, lines, hits })
}
