//! The exports that only extraction needs: its prompts, and placing values in a source.

use wasm_bindgen::prelude::*;

use crate::evidence::{Leaf, Needle, Record, find_places};
use crate::offsets::Offsets;
use crate::prompt::extraction;

/// Places values in a source, or returns nothing if they match it in too many ways.
///
/// `texts` are the distinct values, and `is_number` has a flag for each. `records` has three numbers
/// for each record: its list, its parent's index plus one, and its count of values. `values` has two
/// for each value, record by record: the index of its text, and its field.
///
/// The result has, for each value in that order, its count of places and then three numbers for each
/// place: its start and its end in JavaScript's offsets, and 1 if it is exact.
#[wasm_bindgen(js_name = placeValues)]
pub fn place_values(
    source: &str,
    texts: Vec<String>,
    is_number: &[u8],
    records: &[u32],
    values: &[u32],
) -> Option<Vec<u32>> {
    let needle = |(text, &flag)| Needle { text, is_number: flag == 1 };
    let needles: Vec<_> = texts.into_iter().zip(is_number).map(needle).collect();
    let leaf =
        |&[needle, field]: &[u32; 2]| Leaf { needle: needle as usize, field: field as usize };
    let mut leaves = values.as_chunks().0.iter().map(leaf);
    let record = |&[list, parent, count]: &[u32; 3]| Record {
        list: list as usize,
        parent: (parent as usize).checked_sub(1),
        values: leaves.by_ref().take(count as usize).collect(),
    };
    let records: Vec<_> = records.as_chunks().0.iter().map(record).collect();

    let offsets = Offsets::new(source);
    let mut numbers = Vec::new();
    for hits in find_places(source, &needles, &records)?.iter().flatten() {
        numbers.push(hits.len() as u32);
        for hit in hits {
            let [start, end] = [hit.start, hit.end].map(|at| offsets.of(at as usize));
            numbers.extend([start, end, hit.is_exact.into()]);
        }
    }
    Some(numbers)
}

/// The message for one part of a document. All passages but `own` are its context.
#[wasm_bindgen(js_name = partRequest)]
pub fn part_request(passages: Vec<String>, own: usize) -> String {
    extraction::part_request(&passages, own)
}

/// The message for the fields that the parts left open.
#[wasm_bindgen(js_name = fieldsRequest)]
pub fn fields_request(passages: Vec<String>, paths: Vec<String>, values: Vec<String>) -> String {
    extraction::fields_request(&passages, &paths, &values)
}

/// The issue with a value that must stand in the source, and does not.
#[wasm_bindgen(js_name = ungroundedMessage)]
pub fn ungrounded_message() -> String {
    extraction::UNGROUNDED.to_owned()
}
