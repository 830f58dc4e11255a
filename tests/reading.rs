//! The laws of reading, on the corpus, on each of its texts less one character, and on fuzzers' finds.

mod laws;

use serde_json::Value;
use trueshape::answer::Options;
use trueshape::quick::read_quickly;

/// Schemas with replies that once broke a law.
const AWKWARD: &[(&str, &str)] = &[
    ("", r#"{"s":number, "t":<think>, "#),
    ("true", "[<think>, 1"),
    (r#"{"properties":{"name":{"type":"string"}}}"#, r#"<tool_call>{"name": "list_dogs"}"#),
    (
        r#"{"type":"object","additionalProperties":{"type":"string"}}"#,
        r#"[{"key":"a","value":"x"},{"key":"b","value":"y"}]"#,
    ),
];

/// What strings are made of where backslashes and quotes are hard to read.
#[rustfmt::skip]
const STRING_PIECES: &[&str] = &[
    r"\frac{", r"\times", r"\tan ", r"\nu", r"\neq", r"\nSo", r"\sqrt", r"\begin{a}", r"\\", r"\(",
    r"\\[", r"\\]", r"\bx", "$", "C:", " é", "\",\"b\":\"", "`", "<|\"|>",
];

/// Objects that strip, keep or refuse one another's keys.
const BRANCHES: &[&str] = &[
    r#"{"properties":{"id":{}}}"#,
    r#"{"properties":{"id":{},"qty":{"type":"number"}}}"#,
    r#"{"properties":{"id":{},"qty":{"type":"number"}},"additionalProperties":false}"#,
    r#"{"properties":{"unit_qty":{}},"required":["unit_qty"]}"#,
    r#"{"additionalProperties":{}}"#,
];

const RECORDS: &[&str] = &[
    r#"{"id":1}"#,
    r#"{"id":1,"qty":2}"#,
    r#"{"id":1,"qty":"1,200"}"#,
    r#"{"id":1,"part":{"qty":2}}"#,
    r#"{"unitQty":2}"#,
    r#"{"error":"none"}"#,
];

fn corpus() -> impl Iterator<Item = (String, String)> {
    let files = [
        include_str!("fixtures/corpus/cases.jsonl"),
        include_str!("fixtures/corpus/reported.jsonl"),
    ];
    files.into_iter().flat_map(str::lines).map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        (case["schema"].to_string(), case["text"].as_str().unwrap().to_owned())
    })
}

fn check_with_every_option(schema: &str, text: &str) {
    for bits in (0..16).chain([16, 32, 34, 48]) {
        laws::check(
            text,
            &laws::sent_schema(schema, bits),
            laws::options(bits),
            usize::from(bits % 16) + 1,
        );
    }
}

#[test]
fn the_laws_hold_on_the_corpus() {
    for (schema, text) in corpus() {
        check_with_every_option(&schema, &text);
        check_with_every_option("", &text);
    }
}

#[test]
fn the_laws_hold_with_any_one_character_missing() {
    for (schema, text) in corpus() {
        let schema = laws::schema(&schema);
        for (at, missing) in text.char_indices() {
            let damaged = [&text[..at], &text[at + missing.len_utf8()..]].concat();
            laws::check(&damaged, &schema, Options::default(), at % 5 + 1);
        }
    }
}

#[test]
fn the_laws_hold_on_awkward_replies() {
    AWKWARD.iter().for_each(|(schema, text)| check_with_every_option(schema, text));
}

#[test]
fn the_laws_hold_on_any_three_pieces_of_a_string() {
    let schema = laws::schema(r#"{"type":"object","additionalProperties":{"type":"string"}}"#);
    let count = STRING_PIECES.len();
    for number in 0..count.pow(3) {
        let content = [1, count, count * count].map(|unit| STRING_PIECES[number / unit % count]);
        for quote in ["\"", ["`", "<|\"|>"][number % 2]] {
            let text = format!("{{\"a\": {quote}{}{quote}}}", content.concat());
            laws::check(&text, &schema, Options::default(), number % 3 + 1);
        }
    }
}

#[test]
fn the_laws_hold_on_unions_of_objects_and_on_unions_around_those() {
    let pairs = BRANCHES.iter().flat_map(|a| BRANCHES.iter().map(move |b| (a, b)));
    for (first, second) in pairs {
        let inner = format!(r#"{{"type":"object","anyOf":[{first},{second}]}}"#);
        let outer =
            format!(r#"{{"type":"object","anyOf":[{{"properties":{{"row":{inner}}}}},{{}}]}}"#);
        for record in RECORDS {
            check_with_every_option(&inner, record);
            check_with_every_option(&outer, &format!(r#"{{"row":{record}}}"#));
        }
    }
}

#[test]
fn the_fast_path_takes_clean_json_and_the_commonest_slips() {
    let schema = r#"{"type":"array","items":{"properties":{"ok":{"type":"boolean"}}}}"#;
    for (text, fixes) in [
        (r#"[{"ok": true}]"#, 0),
        ("```json\n[{\"ok\": true}]\n```", 0),
        ("[{ok: True}, {'ok': false},]", 4),
    ] {
        let candidate = read_quickly(text, &laws::schema(schema), Options::default());
        assert_eq!(candidate.map(|one| one.reading.fixes.len()), Some(fixes), "{text}");
        check_with_every_option(schema, text);
    }
}
