//! The core as it is shipped: 32-bit offsets and the simd128 string scan, in a browser.
#![cfg(target_arch = "wasm32")]

mod laws;

use serde_json::Value;
use trueshape::answer::{Options, read_reply};
use trueshape::flaw::Reason;
use trueshape::json::find_string_stop;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const _: () = assert!(cfg!(target_feature = "simd128"), "the scan under test needs simd128");

#[wasm_bindgen_test]
fn the_string_scan_stops_at_the_right_bytes_at_every_offset() {
    for byte in 0..=u8::MAX {
        let is_stop = byte < 0x20 || matches!(byte, b'\\' | b'"' | b'\'');
        for place in 0..50 {
            let mut bytes = [b'a'; 50];
            bytes[place] = byte;
            for from in 0..=bytes.len() {
                let expected = if is_stop && from <= place { place } else { bytes.len() };
                assert_eq!(find_string_stop(&bytes, from, *b"\"'"), expected, "{byte} {from}");
            }
        }
    }
}

#[wasm_bindgen_test]
fn mends_and_aligns_a_reply() {
    let schema = laws::schema(r#"{"type":"object","properties":{"qty":{"type":"integer"}}}"#);
    let candidates = read_reply("Voilà: {Qty: '3',}", &schema, Options::default()).unwrap();
    let value: Value = serde_json::from_str(candidates[0].reading.json.as_ref().unwrap()).unwrap();
    assert_eq!(value, serde_json::json!({ "qty": 3 }));
}

#[wasm_bindgen_test]
fn refuses_what_is_cut_or_too_deep() {
    let reason = |text: &str| {
        let outcome = read_reply(text, &laws::schema("true"), Options::default());
        outcome.err().map(|flaw| flaw.kind.reason())
    };
    assert_eq!(reason(r#"{"qty": 3"#), Some(Reason::Truncated));
    assert_eq!(reason(&"[".repeat(100_000)), Some(Reason::TooLarge));
}

#[wasm_bindgen_test]
fn the_laws_hold_on_the_corpus() {
    for line in include_str!("fixtures/corpus/cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        // As it is, and as OpenAI's strict mode has it.
        for bits in [0, 32] {
            let schema = laws::sent_schema(&case["schema"].to_string(), bits);
            laws::check(case["text"].as_str().unwrap(), &schema, laws::options(bits), 7);
        }
    }
}
