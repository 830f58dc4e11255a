//! Chooses, among a value's places, those that belong to its record.

use std::ops::Range;

use foldhash::HashMap;

use super::list::{List, MAX_SOUGHT, Row};
use super::model::{Loan, Placed, ValueMark, ValuePlaces, Window, median, within};
use super::strays::Spot;
use crate::evidence::hits::Hit;

/// The most places given for one value.
pub const MAX_PLACES: usize = 16;

/// The text around a window.
struct Neighbourhood<'a> {
    window: &'a Window,
    /// Its lines, as far as no other window has them.
    home: Range<u32>,
    /// All between the lines of the windows on either side.
    territory: Range<u32>,
    /// Whether another window is on one of its lines.
    is_crowded: bool,
}

/// For each row of one view, the places of its values, and the bytes from it to the next row.
pub fn place_values(
    list: &List,
    rows: &[Row],
    spots: &[Spot],
) -> Vec<(Vec<ValuePlaces>, Option<Range<u32>>)> {
    let windows = || spots.iter().filter_map(|spot| spot.window.as_ref());
    let mut posts: Vec<_> = windows().map(|window| window.bytes.clone()).collect();
    posts.sort_by_key(|bytes| bytes.start);
    let is_tall = median(windows().map(Window::height)).is_some_and(|height| height > 0);
    let mut copies: HashMap<usize, usize> = HashMap::default();
    rows.iter().for_each(|row| *copies.entry(row.twin).or_default() += 1);

    let place = |(at, row): (usize, &Row)| {
        let Some(window) = &spots[at].window else {
            let anywhere = |value| ValuePlaces {
                hits: closest(&list.hits[row.needle(value)], row.view.own.start, 0).to_vec(),
                ..ValuePlaces::default()
            };
            return ((0..row.record.values.len()).map(anywhere).collect(), None);
        };
        let setting = setting_of(list, &posts, window);
        let mut values = values_at(list, row, &setting, is_tall, rows.len() == 1);
        let next =
            spots.get(at + 1).map_or(Some(u32::MAX), |it| Some(it.window.as_ref()?.bytes.start));
        if copies[&row.twin] == 1 && next.is_some_and(|next| next >= setting.territory.end) {
            for rival in rivals(list, row, &setting) {
                let setting = setting_of(list, &posts, &rival);
                let more = values_at(list, row, &setting, is_tall, rows.len() == 1);
                for (places, more) in values.iter_mut().zip(more) {
                    places.hits.extend(more.hits);
                    places.hits.sort_by_key(|hit| hit.start);
                    places.hits.dedup();
                    places.hits.truncate(MAX_PLACES);
                }
            }
        }
        (values, Some(setting.home.start..setting.territory.end))
    };
    rows.iter().enumerate().map(place).collect()
}

/// Takes away the places of a number that is only the year of its record's date, as 2025 is of
/// "05/03/2025", where most values of its field have a place of their own.
pub fn drop_years(list: &List, placed: &mut [Placed]) {
    let (mut years, mut lead) = (Vec::new(), HashMap::<usize, isize>::default());
    for row in list.rows.iter().filter(|row| row.record.values.len() <= MAX_SOUGHT) {
        let own = || placed[row.index].values.iter().enumerate();
        for (at, hit) in own().filter_map(|(at, value)| Some((at, value.own?))) {
            let covers = |it: Hit| it != hit && it.start <= hit.start && hit.end <= it.end;
            let is_year = hit.is_weak && own().filter_map(|it| it.1.own).any(covers);
            let field = row.record.values[at].field;
            *lead.entry(field).or_default() += if is_year { -1 } else { 1 };
            years.extend(is_year.then_some((row.index, at, field)));
        }
    }
    for (index, at, _) in years.into_iter().filter(|it| lead[&it.2] > 0) {
        placed[index].values[at] = ValuePlaces::default();
    }
}

fn setting_of<'a>(list: &List, posts: &[Range<u32>], window: &'a Window) -> Neighbourhood<'a> {
    let Range { start, end } = window.bytes;
    let before = posts[..posts.partition_point(|post| post.start < start)].last();
    let before = before.map(|post| post.end.min(start));
    let after = posts.get(posts.partition_point(|post| post.start < end)).map(|post| post.start);
    let lines = list.lines.around(start..end);
    let home = lines.start.max(before.unwrap_or(0))..lines.end.min(after.unwrap_or(u32::MAX));
    let from = before.map_or(0, |at| list.lines.around(at..at).end.min(home.start));
    let to = after.map_or(u32::MAX, |at| list.lines.around(at..at + 1).start.max(home.end));
    Neighbourhood { window, is_crowded: home != lines, home, territory: from..to }
}

/// The later windows that suit a record as well as its own, before the next record's.
fn rivals(list: &List, row: &Row, setting: &Neighbourhood) -> Vec<Window> {
    let window = setting.window;
    let from = if row.record.values.len() == 1 { window.bytes.end } else { setting.home.end };
    let room = from..setting.territory.end.min(row.bounds.end).min(row.view.own.end);
    let value = row.pivots[0];
    let hits = within(&list.hits[row.needle(value)], room.clone()).iter().take(MAX_PLACES);
    let others =
        hits.filter_map(|&hit| list.best_window(row, ValueMark { value, hit }, room.clone()));
    others.filter(|other| other.score >= window.score).collect()
}

fn values_at(
    list: &List,
    row: &Row,
    setting: &Neighbourhood,
    is_tall: bool,
    is_alone: bool,
) -> Vec<ValuePlaces> {
    let mut by_needle: Vec<_> = (0..row.record.values.len()).collect();
    by_needle.sort_by_key(|&value| row.needle(value));
    let lone_home = (is_alone && by_needle.len() > 1).then(|| home_of_lone(list, row, setting));
    let at = setting.window.bytes.start;
    let mut groups: Vec<_> = (by_needle.chunk_by(|&a, &b| row.needle(a) == row.needle(b)))
        .map(|equal| {
            let hits = &list.hits[row.needle(equal[0])];
            let own = own_places(list, row, equal, setting, is_tall);
            let is_own = !own.is_empty();
            let value = row.record.values[equal[0]];
            let is_above = || list.is_shared(value.field) || list.is_in_force(value, at);
            let Range { start, end } = setting.territory;
            let nearby = within(hits, start..at).last().or(within(hits, at..end).first());
            let places = match (&lone_home, within(hits, 0..at)) {
                (Some(home), _) => match within(hits, home.clone()) {
                    [] => closest(hits, at, equal.len()).to_vec(),
                    at_home => closest(at_home, at, equal.len()).to_vec(),
                },
                _ if is_own => own,
                _ if nearby.is_some() => Vec::from_iter(nearby.copied()),
                (_, [.., heading]) if is_above() => vec![*heading],
                _ => closest(hits, at, 0).to_vec(),
            };
            (equal, places, is_own)
        })
        .collect();
    drop_unlikely(&mut groups);

    let mut values = vec![ValuePlaces::default(); by_needle.len()];
    for (equal, hits, is_own) in groups {
        // Two zeros of a row are its two zero columns, in the order of their keys.
        let field = |value: usize| row.record.values[value].field;
        let is_one_each = hits.len() == equal.len()
            && (hits.iter().all(|hit| hit.line == hits[0].line)
                || equal.iter().all(|&value| field(value) == field(equal[0])));
        for (nth, &value) in equal.iter().enumerate() {
            let given = if is_one_each { nth..nth + 1 } else { 0..hits.len().min(MAX_PLACES) };
            let own = hits.get(nth).copied().filter(|_| is_own);
            let is_in_force = own.is_none() && list.is_in_force(row.record.values[value], at);
            values[value] =
                ValuePlaces { hits: hits[given].to_vec(), own, is_in_force, loan: Loan::None };
        }
    }
    values
}

/// The places of equal values on their record's lines.
fn own_places(
    list: &List,
    row: &Row,
    equal: &[usize],
    setting: &Neighbourhood,
    is_tall: bool,
) -> Vec<Hit> {
    let Neighbourhood { window, home, territory, is_crowded } = setting;
    let (value, at) = (row.record.values[equal[0]], window.bytes.start);
    let hits = &list.hits[value.needle];
    let marks = window.marks.iter().filter(|mark| row.needle(mark.value) == value.needle);
    let marked: Vec<_> = marks.map(|mark| mark.hit).collect();
    if marked.len() == equal.len() {
        if *is_crowded || row.record.values.len() == 1 {
            return marked;
        }
        let lines = list.lines.around(marked[0].start..marked[marked.len() - 1].start + 1);
        return closest(within(hits, lines), marked[0].start, equal.len()).to_vec();
    }
    let at_home = within(hits, home.clone());
    if at_home.len() >= equal.len() || !is_tall || list.is_shared(value.field) {
        return closest(at_home, at, equal.len()).to_vec();
    }
    // A record of several lines may have more of them than its window reaches.
    match within(hits, home.start..territory.end) {
        [] => within(hits, territory.start..home.start).last().into_iter().copied().collect(),
        below => below[..below.len().min(equal.len())].to_vec(),
    }
}

/// With no neighbours to bound it, a record is narrowed to a line that holds most of its values, or a
/// paragraph that holds all and little else. A receipt's total is not the sum that is nearest to its date.
fn home_of_lone(list: &List, row: &Row, setting: &Neighbourhood) -> Range<u32> {
    let count = |range: &Range<u32>| {
        let needles = row.record.values.iter().map(|value| value.needle);
        needles.filter(|&needle| !within(&list.hits[needle], range.clone()).is_empty()).count()
    };
    let marks = &setting.window.marks;
    let middle = marks[marks.len() / 2].hit.line;
    let (line, lines) = (list.lines.line(middle), list.lines.paragraph(middle));
    let paragraph = list.lines.line(lines.start).start..list.lines.line(lines.end - 1).end;
    match count(&(0..u32::MAX)) {
        1 => 0..u32::MAX,
        placed if count(&line) * 2 > placed => line,
        placed if count(&paragraph) == placed && lines.len() <= placed + 2 => paragraph,
        _ => 0..u32::MAX,
    }
}

/// Drops, where enough others remain, a place inside another value of the record (the "X" of
/// "Morgan X. Larkin"), and then a weak one.
fn drop_unlikely(groups: &mut [(&[usize], Vec<Hit>, bool)]) {
    let mut others = Vec::new();
    if groups.len() <= MAX_SOUGHT && groups.iter().any(|it| it.1.len() > it.0.len()) {
        others.extend(groups.iter().flat_map(|it| it.1.iter().take(MAX_PLACES)).copied());
    }
    let is_covered = |hit: &Hit| {
        let covers = |other: &Hit| other.start <= hit.start && hit.end <= other.end;
        others.iter().any(|other| covers(other) && other.end - other.start > hit.end - hit.start)
    };
    for (equal, hits, _) in groups.iter_mut().filter(|it| it.1.len() > it.0.len()) {
        for is_unlikely in [&is_covered as &dyn Fn(&Hit) -> bool, &|hit| hit.is_weak] {
            let likely: Vec<_> = hits.iter().copied().filter(|hit| !is_unlikely(hit)).collect();
            if likely.len() >= equal.len() {
                *hits = likely;
            }
        }
    }
}

/// The hits around a byte: as many as may be given, or as `needed` if that is more.
pub fn closest(hits: &[Hit], at: u32, needed: usize) -> &[Hit] {
    let count = needed.max(MAX_PLACES).min(hits.len());
    let middle = hits.partition_point(|hit| hit.start < at);
    let first = middle.saturating_sub(count / 2).min(hits.len() - count);
    &hits[first..first + count]
}
