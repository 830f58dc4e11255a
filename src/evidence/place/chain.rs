//! Chooses the windows that suit a list best, if its records stand one after another.
//!
//! One record cannot decide this. It may equal a row of the context, and the end of one record with
//! the start of the next may hold a third one's values. So several routes are followed at once.

use std::cmp::Reverse;

use super::list::{List, Row};
use super::model::{ValueMark, Window, within};
use super::window::VALUE;

/// How many places of each pivot are tried. A record that lies further on is left to `strays`.
const TRIES: usize = 4;
/// The routes that are kept from each end: those that have come least far, and the best.
const KEPT_AT_EACH_END: usize = 12;
/// A route is given up when it is worse than the best by this many records.
const RECORDS_BEHIND: i32 = 2;

/// One way to place the records so far.
#[derive(Clone, Copy, Default)]
struct Route {
    /// Where its last window ends.
    cursor: u32,
    fit: i64,
    score: i64,
    /// Its last link.
    last: Option<usize>,
}

struct Link {
    previous: Option<usize>,
    row: usize,
    window: Window,
}

/// A window for each row of one view, or none where the row does not fit in.
pub fn chain(list: &List, rows: &[Row]) -> Vec<Option<Window>> {
    let mut links: Vec<Link> = Vec::new();
    let mut routes = vec![Route::default()];
    let mut section_start = 0;
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.sought.is_empty()) {
        if let Some(section) = &row.section
            && section.start < std::mem::replace(&mut section_start, section.start)
        {
            // The parents are out of order, and their children follow them.
            routes.drain(..routes.len() - 1);
            routes[0].cursor = section.start;
        }
        let mut next: Vec<_> = routes.iter().map(|&route| (route, None)).collect();
        for route in &routes {
            let section = row.section.as_ref().map_or(0, |section| section.start);
            let mut starts = vec![0, row.view.own.start, section];
            starts.iter_mut().for_each(|start| *start = route.cursor.max(*start));
            starts.sort_unstable();
            starts.dedup();
            for window in starts.into_iter().flat_map(|from| next_windows(list, row, from)) {
                let fit = route.fit + i64::from(window.fit);
                let score = route.score + i64::from(window.score);
                let longer = Route { cursor: window.bytes.end, fit, score, last: route.last };
                next.push((longer, Some(window)));
            }
        }
        keep_promising(&mut next, RECORDS_BEHIND * VALUE * row.sought.len() as i32);
        let link = |(route, window): (Route, Option<Window>)| {
            let Some(window) = window else { return route };
            links.push(Link { previous: route.last, row: index, window });
            Route { last: Some(links.len() - 1), ..route }
        };
        routes = next.into_iter().map(link).collect();
    }
    let mut windows = vec![None; rows.len()];
    let mut last = routes.last().and_then(|best| best.last);
    while let Some(link) = last.map(|at| links.swap_remove(at)) {
        windows[link.row] = Some(link.window);
        last = link.previous;
    }
    windows
}

/// The first windows of a row after a byte, up to one that holds all of it on one line.
fn next_windows(list: &List, row: &Row, from: u32) -> Vec<Window> {
    let mut windows: Vec<Window> = Vec::new();
    for &value in &row.pivots {
        let places = row.stretches().flat_map(|stretch| {
            let room = stretch.start.max(from)..stretch.end;
            let hits = within(&list.hits[row.needle(value)], room.clone());
            hits.iter().map(move |&hit| (ValueMark { value, hit }, room.clone()))
        });
        for (pivot, room) in places.take(TRIES) {
            let found = list.windows(row, pivot, room);
            let is_plain = |window: &Window| {
                let is_under_its_headings =
                    || list.shared_at(row, &window.bytes) == row.shared.len();
                window.is_whole(row) && window.height() == 0 && is_under_its_headings()
            };
            let is_last = !pivot.hit.is_weak && found.iter().any(is_plain);
            windows.extend(found);
            if is_last {
                return windows;
            }
        }
        if windows.iter().any(|window| window.is_whole(row)) {
            break;
        }
    }
    windows
}

/// Keeps the routes that beat all which have come less far, in that order. The last is the best.
fn keep_promising(routes: &mut Vec<(Route, Option<Window>)>, margin: i32) {
    routes.sort_by_key(|(route, _)| (route.cursor, Reverse(route.score)));
    let best_fit = routes.iter().map(|(route, _)| route.fit).max().unwrap_or(0);
    let best_score = routes.iter().map(|(route, _)| route.score).max().unwrap_or(0);
    let mut so_far = i64::MIN;
    routes.retain(|(Route { fit, score, .. }, _)| {
        let is_kept = *score > so_far && (best_fit - fit <= margin.into() || *score == best_score);
        so_far = if is_kept { *score } else { so_far };
        is_kept
    });
    if routes.len() > 2 * KEPT_AT_EACH_END {
        routes.drain(KEPT_AT_EACH_END..routes.len() - KEPT_AT_EACH_END);
    }
}
