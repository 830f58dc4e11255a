//! Decides where each record of a list stands: at the place of one of its values that has the
//! others closest around it.

use std::ops::Range;

use foldhash::HashMap;

use super::hits::Hit;
use super::records::{Leaf, MAX_COMPARED_VALUES, MAX_PLACES, Row};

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
    /// For the first of each set of equal records, how many they are.
    copies: Vec<usize>,
    /// How many different records hold each needle.
    uses: HashMap<usize, usize>,
    /// For each field, how many more of its values are shared than not.
    shared_lead: HashMap<usize, isize>,
    /// The starts of the places that earlier records stand at. Each has the needle there, and
    /// that record's first place for it.
    taken: HashMap<u32, (usize, Hit)>,
    /// For each needle, how many of its first places are known to be taken.
    passed: HashMap<usize, usize>,
    /// How many more of the records so far stand on one line than on several.
    one_line_lead: isize,
}

impl<'a> AnchorSearch<'a> {
    pub fn new(hits: &'a [Vec<Hit>], rows: &'a [Row<'a>]) -> Self {
        let mut firsts: HashMap<Vec<usize>, usize> = HashMap::default();
        let mut uses: HashMap<usize, usize> = HashMap::default();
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
        let twins: Vec<_> = rows.iter().enumerate().map(twin_of).collect();
        let mut copies = vec![0; rows.len()];
        twins.iter().for_each(|&first| copies[first] += 1);
        let mut shared_lead = HashMap::default();
        for Leaf { needle, field } in rows.iter().flat_map(|row| row.values) {
            let is_shared = (1..uses[needle]).contains(&hits[*needle].len());
            *shared_lead.entry(*field).or_default() += if is_shared { 1 } else { -1 };
        }
        AnchorSearch {
            shared_lead,
            hits,
            rows,
            twins,
            copies,
            uses,
            taken: HashMap::default(),
            passed: HashMap::default(),
            one_line_lead: 0,
        }
    }

    /// Whether most of the records so far stand on one line.
    pub fn is_table(&self) -> bool {
        self.one_line_lead > 0
    }

    /// Whether a needle has fewer places than records.
    pub fn is_shared(&self, needle: usize) -> bool {
        self.hits[needle].len() < self.uses[&needle]
    }

    /// Whether a needle has too few places for a record and its equals, as the heading over them has.
    pub fn is_scarce(&self, record: usize, needle: usize) -> bool {
        self.hits[needle].len() < self.copies[self.twins[record]]
    }

    /// Whether a value is shared, like most of its field's. One alone is sooner from the wrong row.
    fn is_heading(&self, value: Leaf) -> bool {
        self.is_shared(value.needle) && self.shared_lead[&value.field] > 0
    }

    /// The anchors of each record: none if no value of it has a place, and several if neither its
    /// values nor the order of the list tells them apart. `spare` counts look-ups.
    pub fn run(&mut self, spare: &mut usize) -> Vec<Vec<Anchor>> {
        let mut anchors: Vec<Option<Anchor>> = Vec::with_capacity(self.rows.len());
        let (mut cursor, mut usual_cost) = (0, 0);
        for (index, row) in self.rows.iter().enumerate() {
            cursor = row.opens_at.unwrap_or(cursor);
            // Equal records share their pivot, or two could each claim a part of one row.
            let twin = self.twins[index];
            let twins_anchor = anchors.get(twin).copied().flatten();
            let pivots =
                self.pivots(index, twins_anchor.map(|a| self.rows[twin].values[a.pivot].needle));
            let best = self.best_anchor(row, &pivots, cursor, usual_cost, spare);
            if let Some((cost, anchor)) = best {
                (cursor, usual_cost) = (anchor.hit.end, cost);
                self.one_line_lead += if cost < NEXT_LINE { 1 } else { -1 };
                self.take(row, anchor);
            }
            anchors.push(best.map(|(_, anchor)| anchor));
        }
        let has_twin = self.sort_twins(&mut anchors);
        let with_rivals = |index: usize| match anchors[index] {
            Some(anchor)
                if !has_twin[index] && self.rows[index].values.len() <= MAX_COMPARED_VALUES =>
            {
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

    /// The indexes of a record's rarest values, or of the one that has the needle `only`.
    fn pivots(&self, record: usize, only: Option<usize>) -> Vec<usize> {
        let row = &self.rows[record];
        let needle = |index: usize| row.values[index].needle;
        let may_be =
            |needle: usize| !self.hits[needle].is_empty() && only.is_none_or(|only| only == needle);
        let mut pivots: Vec<_> = (0..row.values.len()).filter(|&at| may_be(needle(at))).collect();
        let is_poor = |needle| self.is_shared(needle) || self.is_scarce(record, needle);
        pivots.sort_by_key(|&at| (is_poor(needle(at)), self.hits[needle(at)].len()));
        pivots.dedup_by_key(|at| needle(*at));
        pivots.truncate(MAX_PIVOTS);
        pivots
    }

    fn best_anchor(
        &mut self,
        row: &Row,
        pivots: &[usize],
        cursor: u32,
        usual_cost: u32,
        spare: &mut usize,
    ) -> Option<(u32, Anchor)> {
        let needle = |index: usize| row.values[index].needle;
        let floor = *spare - *spare / 4;
        let mut best: Option<(u32, Anchor)> = None;
        for &pivot in pivots {
            let hits = &self.hits[needle(pivot)];
            let passed = self.passed.entry(needle(pivot)).or_default();
            *passed += hits[*passed..]
                .iter()
                .take_while(|hit| self.taken.contains_key(&hit.start))
                .count();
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
                let taken = self.taken.get(&hit.start).filter(|(owner, _)| *owner == needle(pivot));
                let anchor = Anchor { pivot, hit: taken.map_or(hit, |&(_, first)| first) };
                let spread = self.spread(row, anchor);
                // A record that the model gave twice belongs on its row again, not on a similar one.
                let is_taken = self.taken.contains_key(&hit.start);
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

    /// How far a record's values lie from an anchor. In a table, the next line is another row's.
    fn spread(&self, row: &Row, anchor: Anchor) -> u32 {
        let cost_of = |equal: &[usize]| {
            let (cost, _) = self.nearest(row, equal[0], anchor)?;
            let cost = if self.is_table() && cost >= NEXT_LINE { FAR } else { cost };
            // Two zeros suit a line with two zeros better than a line with one.
            let hits = &self.hits[row.values[equal[0]].needle];
            let is_short = equal.len() > 1 && {
                let last = hits.partition_point(|hit| hit.line < anchor.hit.line) + equal.len() - 1;
                hits.get(last).is_none_or(|hit| hit.line != anchor.hit.line)
            };
            Some(cost * equal.len() as u32 + 2 * u32::from(is_short))
        };
        row.equal_values().filter_map(cost_of).sum()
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

    /// How many lines the values that are near an anchor run over.
    pub fn height(&self, row: &Row, anchor: Anchor) -> Option<u32> {
        let own = (0..row.values.len()).filter(|&at| !self.is_shared(row.values[at].needle));
        let places = own.filter_map(|index| self.nearest(row, index, anchor));
        let lines = places.filter(|&(cost, _)| cost < FAR).map(|(_, hit)| hit.line);
        Some(lines.clone().max()? - lines.min()? + 1)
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
            } else if self.is_heading(row.values[index]) {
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

    /// Takes a record's places on its anchor's line. Equal values take successive ones.
    fn take(&mut self, row: &Row, anchor: Anchor) {
        for equal in row.equal_values() {
            let Some((_, first)) = self.nearest(row, equal[0], anchor) else { continue };
            let needle = row.values[equal[0]].needle;
            let hits = &self.hits[needle];
            let own = hits[hits.partition_point(|hit| hit.start < first.start)..]
                .iter()
                .take(equal.len());
            self.taken.extend(
                own.filter(|hit| hit.line == anchor.hit.line)
                    .map(|hit| (hit.start, (needle, first))),
            );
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
