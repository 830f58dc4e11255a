//! Decides where each record of a list stands: at the place of one of its values that has the
//! others closest around it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::hits::Hit;
use super::records::{MAX_COMPARED_VALUES, MAX_PLACES, Row};

/// How many of a record's rarest values are tried as its anchor.
const MAX_PIVOTS: usize = 3;
/// The places of a pivot that are always tried. More are tried while the shared budget lasts.
const USUAL_TRIES: usize = 8;

/// The cost of a value on the next line. Each further line adds one, up to `FAR`.
const NEXT_LINE: u32 = 3;
const FAR: u32 = 9;
/// Within a line, this many bytes cost one.
const BYTES_PER_COST: u32 = 256;

/// Where a record stands.
#[derive(Clone, Copy)]
pub struct Anchor {
    /// The index of the value, in its record, that stands at `hit`.
    pub pivot: usize,
    pub hit: Hit,
}

/// The search for the anchors of one list.
pub struct AnchorSearch<'a> {
    hits: &'a [Vec<Hit>],
    rows: &'a [Row<'a>],
    /// For each record, the first one that equals it.
    twins: Vec<usize>,
    /// How many different records hold each needle.
    uses: HashMap<usize, usize>,
    /// The starts of the places that earlier records stand at.
    taken: HashSet<u32>,
    /// For each needle, how many of its first places are known to be taken.
    passed: HashMap<usize, usize>,
}

impl<'a> AnchorSearch<'a> {
    pub fn new(hits: &'a [Vec<Hit>], rows: &'a [Row<'a>]) -> Self {
        let mut firsts: HashMap<Vec<usize>, usize> = HashMap::default();
        let mut uses = HashMap::default();
        let twin_of = |(index, row): (usize, &Row)| {
            let mut needles: Vec<_> = row.values.iter().map(|value| value.needle).collect();
            needles.sort_unstable();
            *firsts.entry(needles).or_insert_with_key(|needles| {
                for same in needles.chunk_by(|a, b| a == b) {
                    *uses.entry(same[0]).or_default() += 1;
                }
                index
            })
        };
        let twins = rows.iter().enumerate().map(twin_of).collect();
        AnchorSearch {
            hits,
            rows,
            twins,
            uses,
            taken: HashSet::default(),
            passed: HashMap::default(),
        }
    }

    /// Whether a needle has fewer places than records, as a heading above its rows has.
    pub fn is_shared(&self, needle: usize) -> bool {
        self.hits[needle].len() < self.uses[&needle]
    }

    /// The anchors of each record: none if no value of it has a place, and several if neither its
    /// values nor the order of the list tells them apart. `spare` counts look-ups.
    pub fn run(&mut self, spare: &mut usize) -> Vec<Vec<Anchor>> {
        let mut anchors = Vec::with_capacity(self.rows.len());
        let (mut cursor, mut usual_cost) = (0, 0);
        for row in self.rows {
            cursor = row.opens_at.unwrap_or(cursor);
            let best = self.best_anchor(row, cursor, usual_cost, spare);
            if let Some((cost, anchor)) = best {
                (cursor, usual_cost) = (anchor.hit.end, cost);
                self.take(row, anchor);
            }
            anchors.push(best.map(|(_, anchor)| anchor));
        }
        let has_twin = self.sort_twins(&mut anchors);
        let with_rivals = |index: usize| match anchors[index] {
            Some(anchor) if !has_twin[index] => {
                let before =
                    index.checked_sub(1).map_or(Some(0), |at| anchors[at].map(|a| a.hit.end));
                let after =
                    anchors.get(index + 1).map_or(Some(u32::MAX), |a| a.map(|a| a.hit.start));
                self.rivals(&self.rows[index], anchor, before.zip(after))
            }
            anchor => Vec::from_iter(anchor),
        };
        (0..anchors.len()).map(with_rivals).collect()
    }

    fn best_anchor(
        &mut self,
        row: &Row,
        cursor: u32,
        usual_cost: u32,
        spare: &mut usize,
    ) -> Option<(u32, Anchor)> {
        let needle = |index: usize| row.values[index].needle;
        let mut pivots: Vec<_> =
            (0..row.values.len()).filter(|&at| !self.hits[needle(at)].is_empty()).collect();
        pivots.sort_by_key(|&at| (self.is_shared(needle(at)), self.hits[needle(at)].len()));
        let floor = *spare - *spare / 4;
        let mut best: Option<(u32, Anchor)> = None;
        for &pivot in pivots.iter().take(MAX_PIVOTS) {
            let hits = &self.hits[needle(pivot)];
            let passed = self.passed.entry(needle(pivot)).or_default();
            *passed +=
                hits[*passed..].iter().take_while(|hit| self.taken.contains(&hit.start)).count();
            // From the last record onwards, then free places behind it, then those that are taken.
            let ahead = hits.partition_point(|hit| hit.start < cursor).max(*passed);
            let order = hits[ahead..]
                .iter()
                .chain(&hits[*passed..ahead])
                .chain(hits[..*passed].iter().rev());
            for (tries, &hit) in order.enumerate() {
                if tries >= USUAL_TRIES {
                    if *spare <= floor || best.is_some_and(|(cost, _)| cost <= usual_cost) {
                        break;
                    }
                    *spare = spare.saturating_sub(row.values.len());
                }
                let anchor = Anchor { pivot, hit };
                let spread = self.spread(row, anchor);
                // A record that the model gave twice belongs on its row again, not on a similar one.
                let is_taken = self.taken.contains(&hit.start);
                let cost =
                    if is_taken { 3 * spread + 2 } else { spread + u32::from(hit.start < cursor) };
                if best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, anchor));
                }
                if cost == 0 {
                    return best;
                }
            }
            if best.is_some_and(|(cost, _)| cost <= usual_cost.min(FAR - 1)) {
                break;
            }
        }
        best
    }

    /// How far a record's values lie from an anchor.
    fn spread(&self, row: &Row, anchor: Anchor) -> u32 {
        (0..row.values.len())
            .filter_map(|index| self.nearest(row, index, anchor))
            .map(|(cost, _)| cost)
            .sum()
    }

    /// The place of a value that is near an anchor and within bounds, if it has one.
    pub fn beside(
        &self,
        row: &Row,
        index: usize,
        anchor: Anchor,
        bounds: Range<u32>,
    ) -> Option<Hit> {
        let is_own = !self.is_shared(row.values[index].needle);
        let nearest = self
            .nearest_within(row, index, anchor, bounds)
            .filter(|&(cost, _)| is_own && cost < FAR);
        // A wrong value from the next row must not pull its record there.
        nearest
            .map(|(_, hit)| hit)
            .filter(|hit| hit.line == anchor.hit.line || !self.is_on_one_line(row, anchor))
    }

    /// Whether most of a record's values stand on its anchor's line.
    fn is_on_one_line(&self, row: &Row, anchor: Anchor) -> bool {
        let places = (0..row.values.len()).filter_map(|index| self.nearest(row, index, anchor));
        places.filter(|(_, hit)| hit.line == anchor.hit.line).count() * 2 > row.values.len()
    }

    /// The place of a value that suits an anchor best, and its cost.
    fn nearest(&self, row: &Row, index: usize, anchor: Anchor) -> Option<(u32, Hit)> {
        self.nearest_within(row, index, anchor, 0..u32::MAX)
    }

    fn nearest_within(
        &self,
        row: &Row,
        index: usize,
        anchor: Anchor,
        bounds: Range<u32>,
    ) -> Option<(u32, Hit)> {
        let (needle, at) = (row.values[index].needle, anchor.hit);
        let pivot_needle = row.values[anchor.pivot].needle;
        if needle == pivot_needle {
            return Some((u32::from(at.is_weak), at));
        }
        let hits = &self.hits[needle];
        let next = hits.partition_point(|hit| hit.start < at.start);
        let rank = |hit: &Hit| {
            let is_out_of_order = (hit.start < at.start) != (index < anchor.pivot);
            let cost = if hit.line == at.line {
                // In "Al 1; Al 2", the 2 is the second Al's.
                let pivots = &self.hits[pivot_needle];
                let (low, high) = (hit.start.min(at.start), hit.start.max(at.start));
                let first_between = pivots.get(pivots.partition_point(|other| other.start <= low));
                let is_cut_off = first_between
                    .is_some_and(|other| other.start < high && !other.is_weak)
                    && row
                        .values
                        .iter()
                        .take(MAX_COMPARED_VALUES)
                        .filter(|value| value.needle == pivot_needle)
                        .count()
                        <= 1;
                ((high - low) / BYTES_PER_COST + u32::from(is_cut_off)).min(FAR)
            } else if self.is_shared(needle) {
                if hit.line < at.line { 1 } else { FAR }
            } else {
                (NEXT_LINE - 1 + hit.line.abs_diff(at.line) + u32::from(is_out_of_order)).min(FAR)
            };
            (cost + u32::from(hit.is_weak), is_out_of_order)
        };
        let around = &hits[next.saturating_sub(1)..hits.len().min(next + 1)];
        let ranked =
            around.iter().filter(|hit| bounds.contains(&hit.start)).map(|hit| (rank(hit), *hit));
        ranked.min_by_key(|(rank, _)| *rank).map(|((cost, _), hit)| (cost, hit))
    }

    fn take(&mut self, row: &Row, anchor: Anchor) {
        for index in 0..row.values.len() {
            if let Some((_, hit)) =
                self.nearest(row, index, anchor).filter(|(_, hit)| hit.line == anchor.hit.line)
            {
                self.taken.insert(hit.start);
            }
        }
    }

    /// Gives equal records their anchors in the source's order. Returns which have an equal.
    fn sort_twins(&self, anchors: &mut [Option<Anchor>]) -> Vec<bool> {
        let mut has_twin = vec![false; anchors.len()];
        let mut order: Vec<_> = (0..anchors.len()).collect();
        order.sort_by_key(|&index| self.twins[index]);
        for twins in
            order.chunk_by(|&a, &b| self.twins[a] == self.twins[b]).filter(|twins| twins.len() > 1)
        {
            twins.iter().for_each(|&index| has_twin[index] = true);
            // Under different parents, each has been placed by its own.
            for siblings in twins.chunk_by(|&a, &b| self.rows[a].parent == self.rows[b].parent) {
                let place = |&index: &usize| {
                    anchors[index].map(|a| (a.hit, self.rows[index].values[a.pivot].needle))
                };
                let mut places: Vec<_> = siblings.iter().filter_map(place).collect();
                places.sort_by_key(|(hit, _)| hit.start);
                for (&index, (hit, needle)) in siblings.iter().zip(places) {
                    let pivot =
                        self.rows[index].values.iter().position(|value| value.needle == needle);
                    anchors[index] = pivot.map(|pivot| Anchor { pivot, hit });
                }
            }
        }
        has_twin
    }

    /// An anchor and those as good, between the anchors of the record's neighbours.
    fn rivals(&self, row: &Row, anchor: Anchor, between: Option<(u32, u32)>) -> Vec<Anchor> {
        let is_in_order = |&(low, high): &(u32, u32)| (low..high).contains(&anchor.hit.start);
        let Some((_, high)) = between.filter(is_in_order) else { return vec![anchor] };
        let hits = &self.hits[row.values[anchor.pivot].needle];
        // The search went forwards and kept the first of the best, so any rival comes later.
        let later = &hits[hits.partition_point(|hit| hit.start <= anchor.hit.start)..];
        let others = later.iter().take_while(|hit| hit.start < high).take(2 * MAX_PLACES);
        let mut spread = None;
        let rivals = others.map(|&hit| Anchor { hit, ..anchor }).filter(|&rival| {
            (rival.hit.line != anchor.hit.line || row.values.len() == 1)
                && self.spread(row, rival)
                    <= *spread.get_or_insert_with(|| self.spread(row, anchor))
        });
        [anchor].into_iter().chain(rivals).take(MAX_PLACES).collect()
    }
}
