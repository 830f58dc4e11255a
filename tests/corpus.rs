//! The corpus's expected values and reasons, with no JavaScript in between.

use serde_json::Value;
use trueshape::answer::{Options, read_reply};
use trueshape::flaw::Reason;
use trueshape::json::Json;
use trueshape::shape::Schema;

const FILES: [&str; 4] = [
    include_str!("fixtures/corpus/failing.jsonl"),
    include_str!("fixtures/corpus/reported.jsonl"),
    include_str!("fixtures/corpus/cases.jsonl"),
    include_str!("fixtures/corpus/real-replies.jsonl"),
];

/// The one distinct value that fits the shape. The shape stands in for the validator here.
fn answer(case: &Value) -> Result<Json, Reason> {
    let text = case["text"].as_str().unwrap();
    let schema = Schema::compile(Json::parse(&case["schema"].to_string()));
    let options =
        Options { hit_token_limit: case["finishReason"] == "length", ..Options::default() };
    let mut answer: Option<Json> = None;
    for candidate in read_reply(text, &schema, options).map_err(|flaw| flaw.kind.reason())? {
        let reading = candidate.reading;
        if reading.fits {
            let json = reading.json.as_deref().unwrap_or(&text[candidate.start..candidate.end]);
            let value = Json::parse(json).unwrap();
            if answer.as_ref().is_some_and(|earlier| !earlier.means(&value)) {
                return Err(Reason::Ambiguous);
            }
            answer = Some(value);
        } else if candidate.is_attempt {
            return Err(reading.likely_flaw.map_or(Reason::Invalid, |flaw| flaw.kind.reason()));
        }
    }
    answer.ok_or(Reason::Invalid)
}

fn cases() -> impl Iterator<Item = Value> {
    FILES.iter().flat_map(|file| file.lines()).map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn each_reply_with_one_reading_gives_its_value() {
    let mut count = 0;
    for case in cases() {
        let Some(expected) = case["expect"].get("value") else { continue };
        let (expected, actual) = (Json::parse(&expected.to_string()).unwrap(), answer(&case));
        assert!(actual.as_ref().is_ok_and(|it| it.means(&expected)), "{}: {actual:?}", case["id"]);
        count += 1;
    }
    assert!(count > 100);
}

/// Whether the schema has a rule that a shape leaves to the validator.
fn has_bounds(schema: &Value) -> bool {
    let text = schema.to_string();
    ["minimum", "maximum", "minLength", "pattern", "format"].iter().any(|it| text.contains(it))
}

#[test]
fn each_other_reply_is_refused_for_its_reason() {
    let mut count = 0;
    for case in cases().filter(|case| case["expect"].get("reject").is_some()) {
        let reasons = [&case["expect"]["reject"], &case["expect"]["or"]];
        match answer(&case) {
            Err(reason) => {
                let reason = serde_json::to_value(reason).unwrap();
                assert!(reasons.contains(&&reason), "{}: {reason}", case["id"]);
                count += 1;
            }
            Ok(value) => assert!(has_bounds(&case["schema"]), "{}: {value}", case["id"]),
        }
    }
    assert!(count > 100, "{count}");
}
