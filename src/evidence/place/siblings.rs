//! Gives equal records of different lists successive places, as under "Ordered" and "Delivered".

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::list::{Limits, List};
use super::model::{PartView, Placed, Record, Window};
use super::{chain, strays};
use crate::evidence::hits::Hit;
use crate::evidence::lines::Lines;

/// The most pairs of lists that are set apart in one view, so that the work stays linear.
const MAX_PAIRS: usize = 8;
const SPARE_LOOKUPS: usize = 1 << 12;

/// Where two lists would stand on the same places, keeps them to either side of a cut, if both
/// fit there as well. A list that only picks some rows of another stays on those rows.
pub fn set_apart(
    hits: &[Vec<Hit>],
    lines: &Lines,
    views: &[PartView],
    records: &[Record],
    placed: &[Placed],
) -> Limits {
    // With no part to prefer, a list takes the first places that it was shown.
    let whole = |view: &PartView| PartView { own: 0..u32::MAX, shown: view.shown.clone() };
    let whole_views: Vec<_> = views.iter().map(whole).collect();
    let windows_in = |views: &[PartView], members: &[usize], limits: &Limits| -> Vec<Window> {
        let list = List::new(hits, lines, views, records, members, placed).kept_to(limits);
        let mut spare = SPARE_LOOKUPS;
        let spots = strays::settle(&list, &list.rows, chain::chain(&list, &list.rows), &mut spare);
        spots.into_iter().filter(|it| it.repeats.is_none()).filter_map(|it| it.window).collect()
    };
    let fit_of = |windows: &[Window]| windows.iter().map(|it| i64::from(it.fit)).sum::<i64>();
    let is_outer_item = |&index: &usize| {
        let record = &records[index];
        record.is_item && record.parent.is_none() && record.pin.is_none()
    };
    let mut items: Vec<_> = (0..records.len()).filter(is_outer_item).collect();
    items.sort_by_key(|&index| records[index].view);
    let mut limits = Limits::default();
    for view in items.chunk_by(|&a, &b| records[a].view == records[b].view) {
        let lists: Vec<_> = view.chunk_by(|&a, &b| records[a].list == records[b].list).collect();
        for pair in with_equal_records(records, &lists) {
            let windows = pair.map(|members| windows_in(views, members, &limits));
            let starts: HashSet<_> = windows[0].iter().map(|it| it.bytes.start).collect();
            if !windows[1].iter().any(|it| starts.contains(&it.bytes.start)) {
                continue;
            }
            let kept_to = |side: usize, room: Range<u32>| {
                let narrowed = |&index: &usize| {
                    let old = limits.get(&index).unwrap_or(&room);
                    (index, old.start.max(room.start)..old.end.min(room.end))
                };
                let tried: Limits = pair[side].iter().map(narrowed).collect();
                let fit = fit_of(&windows_in(views, pair[side], &tried));
                (fit >= fit_of(&windows[side])).then_some(tried)
            };
            let with_first = |first: usize| {
                let second = 1 - first;
                let earliest = windows_in(&whole_views, pair[first], &limits);
                let cuts = [
                    windows[first].iter().map(|it| it.bytes.end).max(),
                    windows[second].iter().map(|it| it.bytes.start).min(),
                    earliest.iter().map(|it| it.bytes.end).max(),
                ];
                cuts.into_iter().flatten().find_map(|cut| {
                    Some(kept_to(first, 0..cut)?.into_iter().chain(kept_to(second, cut..u32::MAX)?))
                })
            };
            // The order of the keys is tried first.
            let moved = with_first(0).or_else(|| with_first(1));
            limits.extend(moved.into_iter().flatten());
        }
    }
    limits
}

/// Each list that has a record of an earlier list, after the last such list.
fn with_equal_records<'l>(records: &[Record], lists: &[&'l [usize]]) -> Vec<[&'l [usize]; 2]> {
    if lists.len() < 2 {
        return Vec::new();
    }
    let mut holders: HashMap<Vec<usize>, usize> = HashMap::default();
    let pair = |(at, &members): (usize, &&'l [usize])| {
        let earlier = members.iter().filter_map(|&index| {
            let needles = records[index].values.iter().map(|value| value.needle).collect();
            holders.insert(needles, at).filter(|&holder| holder < at)
        });
        Some([lists[earlier.max()?], members])
    };
    lists.iter().enumerate().filter_map(pair).take(MAX_PAIRS).collect()
}
