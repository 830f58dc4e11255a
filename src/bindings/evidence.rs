//! The exports that only extraction needs: its prompts and schemas, placing records in a source,
//! and comparing values.

use std::ops::Range;

use wasm_bindgen::prelude::*;

use crate::evidence::Needle;
use crate::evidence::doubt::find_doubts;
use crate::evidence::frame::{Frame, with_pointers_moved};
use crate::evidence::place::{Leaf, PartView, Record, place};
use crate::evidence::same::{PlainValue, style_of};
use crate::json::Json;
use crate::offsets::Offsets;
use crate::prompt::extraction;

/// Places records in a source, or returns nothing if their values match it in too many ways. Offsets
/// are JavaScript's, and an index that may be absent is given plus one.
///
/// - `texts` are the distinct values, and `is_number` has a flag for each.
/// - `records` has for each its list, 1 if it is an item, its parent (or none), its view, the start and
///   end of its pin (an end of 0 for none) and its count of values.
/// - `values` has for each, record by record, the index of its text and its field.
/// - `views` has for each its count of shown ranges, its own range, and those ranges.
///
/// The result has, for each record: its start and end (0 for none), its fit, the record that it repeats
/// (or none) and its original. Each of its values follows, with the start of its place on the record's
/// lines (or none), its count of places and for each place its start, its end and 1 if it is exact. Last
/// come the doubts, each with its kind, its record, its value (or none), its count of spans and those.
#[wasm_bindgen(js_name = placeRecords)]
pub fn place_records(
    source: &str,
    texts: Vec<String>,
    is_number: &[u8],
    records: &[u32],
    values: &[u32],
    views: &[u32],
    wants_doubts: bool,
) -> Option<Vec<u32>> {
    let offsets = Offsets::new(source);
    let bytes = |[start, end]: [u32; 2]| offsets.byte_at(start) as u32..offsets.byte_at(end) as u32;
    let needle = |(text, &flag)| Needle { text, is_number: flag == 1 };
    let needles: Vec<_> = texts.into_iter().zip(is_number).map(needle).collect();
    let leaf =
        |&[needle, field]: &[u32; 2]| Leaf { needle: needle as usize, field: field as usize };
    let mut leaves = values.as_chunks().0.iter().map(leaf);
    let record = |&[list, is_item, parent, view, start, end, count]: &[u32; 7]| Record {
        list: list as usize,
        is_item: is_item == 1,
        parent: (parent as usize).checked_sub(1),
        view: view as usize,
        pin: (end > 0).then(|| bytes([start, end])),
        values: leaves.by_ref().take(count as usize).collect(),
    };
    let records: Vec<_> = records.as_chunks().0.iter().map(record).collect();
    let mut rest = views;
    let next_view = || {
        let count = *rest.split_off_first()? as usize;
        let mut ranges = rest.split_off(..2 + 2 * count)?.as_chunks().0.iter().copied().map(bytes);
        Some(PartView { own: ranges.next()?, shown: ranges.collect() })
    };
    let views: Vec<_> = std::iter::from_fn(next_view).collect();

    let placing = place(source, &needles, &records, &views)?;
    let span = |bytes: &Range<u32>| [bytes.start, bytes.end].map(|at| offsets.of(at as usize));
    let or_none = |index: Option<usize>| index.map_or(0, |index| index as u32 + 1);
    let mut numbers = Vec::new();
    for placed in &placing.records {
        numbers.extend(placed.window.as_ref().map_or([0, 0], |window| span(&window.bytes)));
        let fit = placed.window.as_ref().map_or(0, |window| window.fit.max(0) as u32);
        numbers.extend([fit, or_none(placed.repeats), placed.original as u32]);
        for value in &placed.values {
            let own = value.own.map_or(0, |hit| offsets.of(hit.start as usize) + 1);
            numbers.extend([own, value.hits.len() as u32]);
            for hit in &value.hits {
                numbers.extend(span(&(hit.start..hit.end)));
                numbers.push(hit.is_exact.into());
            }
        }
    }
    let doubts = wants_doubts.then(|| find_doubts(source, &needles, &records, &placing));
    for doubt in doubts.iter().flatten() {
        numbers.extend([doubt.kind as u32, doubt.record as u32, or_none(doubt.value)]);
        numbers.push(doubt.spans.len() as u32);
        numbers.extend(doubt.spans.iter().flat_map(span));
    }
    Some(numbers)
}

/// A number that values share if they are the same, then one more bit: whether it depends on `style`.
#[wasm_bindgen(js_name = valueLikeness)]
pub fn value_likeness(text: &str, is_number: bool, style: u8) -> i32 {
    let value = PlainValue::new(text, is_number, style);
    (value.likeness() << 1 | u32::from(value.needs_style)) as i32
}

/// The style that the strings of a field show: the order of their dates, and their decimal mark.
#[wasm_bindgen(js_name = fieldStyle)]
pub fn field_style(texts: Vec<String>) -> u8 {
    style_of(&texts)
}

/// Whether two values differ only in the way they are written.
#[wasm_bindgen(js_name = valuesAgree)]
pub fn values_agree(
    a: &str,
    is_a_number: bool,
    a_style: u8,
    b: &str,
    is_b_number: bool,
    b_style: u8,
) -> bool {
    PlainValue::new(a, is_a_number, a_style).is_same(&PlainValue::new(b, is_b_number, b_style))
}

/// The frame of a JSON Schema and the schema of a part, as JSON. Nothing if it nests too deeply.
#[wasm_bindgen(js_name = readFrame)]
pub fn read_frame(schema: &str) -> Option<String> {
    let schema = with_pointers_moved(Json::parse(schema)?);
    let frame = Frame::new(&schema);
    Some(Json::List(vec![frame.table(), frame.for_part()]).to_string())
}

/// The schema of an answer that has only some fields. All three are JSON.
#[wasm_bindgen(js_name = fieldsSchema)]
pub fn fields_schema(schema: &str, paths: &str) -> Option<String> {
    let schema = with_pointers_moved(Json::parse(schema)?);
    Some(Frame::new(&schema).for_fields(Json::parse(paths)?.items()).to_string())
}

/// The message for a whole document.
#[wasm_bindgen(js_name = documentRequest)]
pub fn document_request(document: String) -> String {
    extraction::document_request(document)
}

/// The message for one part. All passages but `own` are its context. `issues` are a check's.
#[wasm_bindgen(js_name = partRequest)]
pub fn part_request(passages: Vec<String>, own: usize, issues: Vec<String>) -> String {
    extraction::part_request(&passages, own, &issues)
}

/// The message for the fields that the parts left open.
#[wasm_bindgen(js_name = fieldsRequest)]
pub fn fields_request(
    passages: Vec<String>,
    paths: Vec<String>,
    values: Vec<String>,
    issues: Vec<String>,
) -> String {
    extraction::fields_request(&passages, &paths, &values, &issues)
}

/// The issue with a value that must stand in the source, and does not.
#[wasm_bindgen(js_name = ungroundedMessage)]
pub fn ungrounded_message() -> String {
    extraction::UNGROUNDED.to_owned()
}
