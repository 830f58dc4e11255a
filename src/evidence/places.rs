//! Chooses, among a value's places, those that belong to its record.

use std::ops::Range;

use foldhash::HashMap;

use super::anchors::{Anchor, AnchorSearch};
use super::hits::Hit;
use super::lines::Lines;
use super::records::{Leaf, MAX_COMPARED_VALUES, MAX_PLACES, Row};
use super::succession::in_succession;

/// The bytes around an anchor, as far as the anchors on either side.
struct Territory {
    anchor: Anchor,
    /// Its part of the anchor's line.
    line: Range<u32>,
    /// Whether another record stands on that line too.
    is_crowded: bool,
    whole: Range<u32>,
}

impl Territory {
    fn side(&self, is_before: bool) -> Range<u32> {
        let at = self.anchor.hit.start;
        if is_before { self.whole.start..at } else { at..self.whole.end }
    }
}

/// The places of a list's anchors, in order.
struct Posts(Vec<Hit>);

impl Posts {
    fn new(anchors: &[Vec<Anchor>]) -> Self {
        let mut posts: Vec<_> = anchors.iter().flatten().map(|anchor| anchor.hit).collect();
        posts.sort_by_key(|hit| hit.start);
        Posts(posts)
    }

    /// The nearest one on each side of a place.
    fn around(&self, at: Hit) -> (Option<&Hit>, Option<&Hit>) {
        let previous = self.0[..self.0.partition_point(|post| post.start < at.start)].last();
        (previous, self.0.get(self.0.partition_point(|post| post.start <= at.start)))
    }
}

/// The places of each value of each record of one list. `spare` counts look-ups.
pub fn place_list(
    hits: &[Vec<Hit>],
    lines: &Lines,
    rows: &[Row],
    spare: &mut usize,
) -> Vec<Vec<Vec<Hit>>> {
    let mut search = AnchorSearch::new(hits, rows);
    let mut anchors = search.run(spare);
    let starts = anchors.iter().filter_map(|anchors| Some(anchors.first()?.hit.start));
    let may_be_misread = !search.is_table() && !starts.is_sorted();
    match may_be_misread.then(|| in_succession(hits, rows, &search, &anchors)).flatten() {
        Some(successive) => anchors = successive,
        None => move_to_one_field(hits, rows, &search, &mut anchors),
    }
    let posts = Posts::new(&anchors);
    let mut layout = ListLayout { hits, lines, search, posts, leads: HashMap::default() };
    for (row, anchors) in rows.iter().zip(&anchors) {
        anchors.iter().take(1).for_each(|&anchor| layout.learn_sides(row, anchor));
    }
    let place = |(row, anchors): (&Row, &Vec<Anchor>)| {
        let mut places = vec![Vec::new(); row.values.len()];
        for &anchor in anchors {
            for (all, more) in places.iter_mut().zip(layout.place(row, anchor, rows.len() == 1)) {
                all.extend(more);
            }
        }
        for places in &mut places {
            places.sort_by_key(|hit| hit.start);
            places.dedup();
            places.truncate(MAX_PLACES);
        }
        places
    };
    rows.iter().zip(&anchors).map(place).collect()
}

/// Anchors each record at the field that is rarest in the whole list, so that every other field
/// lies on the same side of its anchor in each record.
fn move_to_one_field(
    hits: &[Vec<Hit>],
    rows: &[Row],
    search: &AnchorSearch,
    anchors: &mut [Vec<Anchor>],
) {
    let mut rarity: HashMap<usize, f64> = HashMap::default();
    let is_own = |needle: usize| !hits[needle].is_empty() && !search.is_shared(needle);
    for (record, row) in rows.iter().enumerate() {
        for &Leaf { needle, field } in row.values {
            if is_own(needle) && !search.is_scarce(record, needle) {
                *rarity.entry(field).or_default() += 1.0 / hits[needle].len() as f64;
            }
        }
    }
    let rarest = rarity.iter().max_by(|a, b| a.1.total_cmp(b.1).then(b.0.cmp(a.0)));
    let Some((&field, _)) = rarest.filter(|_| rows.len() > 1) else { return };
    let posts = Posts::new(anchors);
    for (row, anchors) in rows.iter().zip(anchors) {
        let Some(pivot) = row.values.iter().position(|value| value.field == field) else {
            continue;
        };
        for anchor in anchors {
            let (previous, next) = posts.around(anchor.hit);
            let bounds =
                previous.map_or(0, |post| post.end)..next.map_or(u32::MAX, |post| post.start);
            if let Some(hit) = search.beside(row, pivot, *anchor, bounds) {
                *anchor = Anchor { pivot, hit };
            }
        }
    }
}

struct ListLayout<'a> {
    hits: &'a [Vec<Hit>],
    lines: &'a Lines,
    search: AnchorSearch<'a>,
    posts: Posts,
    /// For each field, how much more often it is found before an anchor than after one.
    leads: HashMap<usize, i32>,
}

impl ListLayout<'_> {
    fn territory(&self, anchor: Anchor) -> Territory {
        let at = anchor.hit;
        let (previous, next) = self.posts.around(at);
        let shares_line = |post: &Hit| post.line == at.line;
        let start = previous.map_or(0, |post| {
            if shares_line(post) { post.end.min(at.start) } else { self.lines.line(post.line).end }
        });
        let end = next.map_or(u32::MAX, |post| {
            if shares_line(post) { post.start } else { self.lines.line(post.line).start }
        });
        let line = self.lines.line(at.line);
        let is_crowded = previous.into_iter().chain(next).any(shares_line);
        Territory {
            anchor,
            line: line.start.max(start)..line.end.min(end),
            is_crowded,
            whole: start..end,
        }
    }

    /// A field is on its own side of the anchor in every record, and on the other only by chance.
    fn learn_sides(&mut self, row: &Row, anchor: Anchor) {
        let territory = self.territory(anchor);
        for value in row.values {
            let has = |range| i32::from(!within(&self.hits[value.needle], range).is_empty());
            if territory.is_crowded || has(territory.line.clone()) == 0 {
                let lead = has(territory.side(true)) - has(territory.side(false));
                *self.leads.entry(value.field).or_default() += lead;
            }
        }
    }

    fn place(&self, row: &Row, anchor: Anchor, is_alone: bool) -> Vec<Vec<Hit>> {
        let territory = self.territory(anchor);
        let home = is_alone.then(|| self.home_of_lone(row, anchor));
        let mut groups: Vec<(&[usize], Vec<Hit>)> = row
            .equal_values()
            .map(|equal| {
                let hits = &self.hits[row.values[equal[0]].needle];
                let places = match &home {
                    _ if row.values.len() == 1 => vec![anchor.hit],
                    Some(home) => {
                        let at_home =
                            Some(within(hits, home.clone())).filter(|hits| !hits.is_empty());
                        closest(at_home.unwrap_or(hits), anchor.hit, equal.len()).to_vec()
                    }
                    None => self.in_territory(row, equal, &territory),
                };
                (equal, places)
            })
            .collect();
        drop_unlikely(&mut groups);
        let mut places = vec![Vec::new(); row.values.len()];
        for (equal, hits) in groups {
            // Two zeros of a row are its two zero columns, in the order of their keys.
            let is_one_each = hits.len() == equal.len()
                && (hits.iter().all(|hit| hit.line == hits[0].line)
                    || equal
                        .iter()
                        .all(|&index| row.values[index].field == row.values[equal[0]].field));
            for (nth, &index) in equal.iter().enumerate() {
                places[index] = if is_one_each {
                    vec![hits[nth]]
                } else {
                    hits[..hits.len().min(MAX_PLACES)].to_vec()
                };
            }
        }
        places
    }

    /// How many of some values have a place in a range.
    fn count_within(&self, values: &[Leaf], range: Range<u32>) -> usize {
        values
            .iter()
            .filter(|value| !within(&self.hits[value.needle], range.clone()).is_empty())
            .count()
    }

    /// With no neighbours to bound it, a record is narrowed to a line that holds most of its values,
    /// or a paragraph that holds all and little else. A receipt's total is not the sum that is nearest to its date.
    fn home_of_lone(&self, row: &Row, anchor: Anchor) -> Range<u32> {
        let count = |range: &Range<u32>| self.count_within(row.values, range.clone());
        let everywhere = 0..u32::MAX;
        let (line, paragraph) =
            (self.lines.line(anchor.hit.line), self.lines.paragraph_at(anchor.hit.start));
        let height =
            self.lines.line_of(paragraph.end - 1) - self.lines.line_of(paragraph.start) + 1;
        match count(&everywhere) {
            1 => everywhere,
            placed if count(&line) * 2 > placed => line,
            placed if count(&paragraph) == placed && height as usize <= placed + 2 => paragraph,
            _ => everywhere,
        }
    }

    /// The places of equal values of a record: on its line, else on its other lines, else anywhere.
    fn in_territory(&self, row: &Row, equal: &[usize], territory: &Territory) -> Vec<Hit> {
        let (value, at) = (row.values[equal[0]], territory.anchor.hit);
        let hits = &self.hits[value.needle];
        if equal == [territory.anchor.pivot] && territory.is_crowded {
            return vec![at];
        }
        let is_before = match self.leads.get(&value.field) {
            Some(&lead) if lead != 0 => lead > 0,
            _ => equal[0] < territory.anchor.pivot,
        };
        let mut on_line = within(hits, territory.line.clone());
        let on_its_side = within(on_line, territory.side(is_before));
        if territory.is_crowded && on_its_side.len() >= equal.len() {
            on_line = on_its_side;
        }
        let mut places = closest(on_line, at, equal.len()).to_vec();
        let lacking = equal.len().saturating_sub(places.len());
        let above = within(hits, territory.whole.start..territory.line.start).iter().rev();
        let below = within(hits, territory.line.end..territory.whole.end).iter();
        let (above, below) = (first_lines(above, lacking), first_lines(below, lacking));
        let (usual, other) = if is_before { (above, below) } else { (below, above) };
        // A list may change its layout, so a line with more of the record's values wins.
        let company = |side: &[Hit]| {
            let values = &row.values[..row.values.len().min(MAX_COMPARED_VALUES)];
            side.first().map_or(0, |hit| self.count_within(values, self.lines.line(hit.line)))
        };
        let is_other = usual.is_empty() && places.is_empty()
            || !other.is_empty() && company(&other) > company(&usual).max(1);
        places.extend(if is_other { other } else { usual });
        if places.is_empty() {
            let heading =
                within(hits, 0..at.start).last().filter(|_| self.search.is_shared(value.needle));
            places = heading.map_or_else(|| closest(hits, at, 0).to_vec(), |&hit| vec![hit]);
        }
        places.sort_by_key(|hit| hit.start);
        places
    }
}

/// Drops, where enough others remain, a place inside another value of the record (the "X" of
/// "Morgan X. Larkin"), and then a weak one.
fn drop_unlikely(groups: &mut [(&[usize], Vec<Hit>)]) {
    let mut settled = Vec::new();
    if groups.len() <= MAX_COMPARED_VALUES
        && groups.iter().any(|(equal, hits)| hits.len() > equal.len())
    {
        settled.extend(groups.iter().flat_map(|(_, hits)| hits.iter().take(MAX_PLACES)).copied());
    }
    let is_covered = |hit: &Hit| {
        settled.iter().any(|other: &Hit| {
            other.start <= hit.start
                && hit.end <= other.end
                && other.end - other.start > hit.end - hit.start
        })
    };
    for (equal, hits) in groups.iter_mut().filter(|(equal, hits)| hits.len() > equal.len()) {
        for is_unlikely in [&is_covered as &dyn Fn(&Hit) -> bool, &|hit| hit.is_weak] {
            let likely: Vec<_> = hits.iter().copied().filter(|hit| !is_unlikely(hit)).collect();
            if likely.len() >= equal.len() {
                *hits = likely;
            }
        }
    }
}

/// The first `count` hits, and the others on the line of the last.
fn first_lines<'h>(mut hits: impl Iterator<Item = &'h Hit>, count: usize) -> Vec<Hit> {
    let mut first: Vec<_> = hits.by_ref().take(count).copied().collect();
    let line = first.last().map(|hit| hit.line);
    first.extend(hits.take_while(|hit| Some(hit.line) == line).take(MAX_PLACES));
    first
}

/// The hits that start in a range.
fn within(hits: &[Hit], range: Range<u32>) -> &[Hit] {
    let rest = &hits[hits.partition_point(|hit| hit.start < range.start)..];
    &rest[..rest.partition_point(|hit| hit.start < range.end)]
}

/// The hits around a place: as many as may be given, or as `needed` if that is more.
fn closest(hits: &[Hit], at: Hit, needed: usize) -> &[Hit] {
    let count = needed.max(MAX_PLACES).min(hits.len());
    let middle = hits.partition_point(|hit| hit.start < at.start);
    let first = middle.saturating_sub(count / 2).min(hits.len() - count);
    &hits[first..first + count]
}
