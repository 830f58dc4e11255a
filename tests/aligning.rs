//! What the aligner makes of a value, which fixes it records, and which forms it undoes.

use serde_json::{Value, json};
use trueshape::align::{Mode, Reading, Settings, Subject, align};
use trueshape::dialect::Dialect::{AnthropicStrict, OpenAiStrict};
use trueshape::dialect::Undo;
use trueshape::flaw::FlawKind;
use trueshape::issue::PathStep;
use trueshape::json::Json;
use trueshape::read::OwnedDocument;
use trueshape::shape::Schema;

fn read(schema: &Value, undo: Undo, mode: Mode, text: &str) -> Result<Reading, FlawKind> {
    let schema =
        Schema::compile_undoing(Json::parse(&schema.to_string()), |graph| undo.forms(graph));
    let document = OwnedDocument::read(text.to_owned(), 64).unwrap();
    let subject = Subject {
        document: document.view(),
        node: 0,
        shape: schema.root,
        is_answer: true,
        may_wrap: true,
        syntax: None,
        outer_span: None,
    };
    align(subject, &schema, Settings { mode, max_depth: 64, is_draft: false })
        .map_err(|flaw| flaw.kind)
}

/// The value that comes out, if it fits, and each fix as `kind at /path`.
fn outcome(
    schema: &Value,
    undo: Undo,
    mode: Mode,
    written: &Value,
) -> Option<(Value, Vec<String>)> {
    let reading = read(schema, undo, mode, &written.to_string()).ok().filter(|it| it.fits)?;
    let step = |step: PathStep| match step {
        PathStep::Key(key) => format!("/{key}"),
        PathStep::Index(index) => format!("/{index}"),
    };
    let fixes = reading.fixes.iter().map(|fix| {
        let path: String = reading.paths.resolve(fix.path).into_iter().map(step).collect();
        format!("{} at {path}", fix.kind)
    });
    let value = reading.json.as_ref().map_or(written.clone(), |json| json.parse().unwrap());
    Some((value, fixes.collect()))
}

fn of(name: &str) -> Value {
    json!({"type": name})
}

fn list(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

fn with_key(name: &str, value: Value) -> Value {
    json!({"type": "object", "properties": {name: value}, "required": [name]})
}

fn with_optional(name: &str, value: Value) -> Value {
    json!({"type": "object", "properties": {name: value}})
}

#[test]
#[rustfmt::skip]
fn each_fix_gives_its_value_and_its_place() {
    let tagged = |tag: &str, body: Value| json!({"type": "object", "properties": {"tag": {"const": tag}, "body": body}});
    let by_tag = json!({"oneOf": [tagged("a", of("boolean")), tagged("b", list(of("number")))]});
    for (schema, written, value, fixes) in [
        (with_key("n", of("number")), json!({"n": 3}), json!({"n": 3}), &[][..]),
        (list(of("integer")), json!([1, " 20 "]), json!([1, 20]), &["number-in-string at /1"]),
        (with_key("ok", of("boolean")), json!({"ok": "FALSE"}), json!({"ok": false}), &["boolean-in-string at /ok"]),
        (with_key("k", json!({"enum": ["bug", "Idea"]})), json!({"k": "IDEA"}), json!({"k": "Idea"}), &["enum-case at /k"]),
        (with_key("unit_price", of("null")), json!({"unitPrice": null}), json!({"unit_price": null}), &["key-spelling at /unit_price"]),
        (with_optional("a", of("string")), json!({"a": null}), json!({}), &["null-optional at /a"]),
        (with_key("a", list(of("number"))), json!({"a": "[1, \"2\"]"}), json!({"a": [1, 2]}), &["json-in-string at /a", "number-in-string at /a/1"]),
        (with_key("a", list(of("string"))), json!({"a": "steel"}), json!({"a": ["steel"]}), &["single-item at /a"]),
        (with_key("a", of("null")), json!({"result": {"a": null}}), json!({"a": null}), &["wrapper at "]),
        (by_tag, json!({"tag": "b", "body": ["4"]}), json!({"tag": "b", "body": [4]}), &["number-in-string at /body/0"]),
        (list(json!({"type": ["number", "string"]})), json!(["12"]), json!(["12"]), &[]),
    ] {
        let fixes = fixes.iter().map(|fix| fix.to_string()).collect::<Vec<_>>();
        let unaligned = fixes.is_empty().then(|| (written.clone(), Vec::new()));
        assert_eq!(outcome(&schema, Undo::Nothing, Mode::Off, &written), unaligned, "{written}");
        assert_eq!(outcome(&schema, Undo::Nothing, Mode::Align, &written), Some((value, fixes)));
    }
}

#[test]
#[rustfmt::skip]
fn what_has_two_readings_or_none_is_left_unfit() {
    for (schema, written) in [
        (list(of("number")), json!(["1.234"])),
        (list(of("integer")), json!(["2.5"])),
        (list(json!({"enum": ["us", "US"]})), json!(["Us"])),
        (with_key("a", list(of("string"))), json!({"a": "red, green"})),
        (with_key("a", list(of("string"))), json!({"a": "none"})),
        (with_key("a", of("string")), json!({"a": null})),
        (with_optional("a", json!({"type": "string", "default": "x"})), json!({"a": null})),
        (with_key("a_b", of("number")), json!({"aB": 1, "A-B": 2})),
        (with_key("a", of("null")), json!({"error": {"a": null}})),
        (list(list(of("number"))), json!([1, 2])),
    ] {
        assert_eq!(outcome(&schema, Undo::Nothing, Mode::Align, &written), None, "{written}");
    }
}

#[test]
fn what_a_validator_could_not_see_is_a_flaw() {
    let date = json!({"type": "string", "x-trueshape-date": true});
    let coerced = json!({"type": "number", "x-trueshape-coerced": true});
    for (schema, text, kind) in [
        (json!(true), r#"{"a": 1, "a": 2}"#, FlawKind::RepeatedKey),
        (list(of("number")), "[9007199254740993]", FlawKind::LostDigits),
        (list(date), r#"["2025-02-30"]"#, FlawKind::NotADate),
        (list(coerced.clone()), r#"[""]"#, FlawKind::WouldBeCoerced),
        (with_key("a", coerced), "{}", FlawKind::Missing),
    ] {
        assert_eq!(read(&schema, Undo::Nothing, Mode::Align, text).err(), Some(kind), "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn each_form_is_undone_without_a_fix_and_only_where_it_was_sent() {
    let map = json!({"type": "object", "additionalProperties": of("number")});
    let pair = json!({"type": "array", "prefixItems": [of("string"), of("null")], "items": false, "minItems": 2});
    let nullable = json!({"type": ["string", "null"]});
    let (openai, anthropic) = (Undo::Dialect(OpenAiStrict), Undo::Dialect(AnthropicStrict));
    for (schema, undo, written, value) in [
        (of("number"), Undo::Root, json!({"value": 4}), json!(4)),
        (with_optional("a", of("string")), openai, json!({"a": null}), json!({})),
        (with_optional("a", nullable), openai, json!({"a": {"$omit": true}}), json!({})),
        (with_key("a", map), anthropic, json!({"a": [{"key": "k", "value": 1}]}), json!({"a": {"k": 1}})),
        (with_key("a", pair), anthropic, json!({"a": {"1": null, "0": "x"}}), json!({"a": ["x", null]})),
        (with_key("a", json!({})), openai, json!({"a": {"$json": "[{\"$json\": \"1\"}]"}}), json!({"a": [{"$json": "1"}]})),
    ] {
        let undone = Some((value.clone(), Vec::new()));
        assert_eq!(outcome(&schema, undo, Mode::Off, &written), undone, "{written}");
        assert_eq!(outcome(&schema, undo, Mode::Off, &value), undone, "the original form");
        assert_ne!(outcome(&schema, Undo::Nothing, Mode::Off, &written), undone, "never sent");
    }
}

#[test]
fn the_form_of_one_node_says_nothing_of_another() {
    let varying = json!({"type": "array", "prefixItems": [of("string")]});
    let fixed =
        json!({"type": "array", "prefixItems": [of("string")], "maxItems": 1, "minItems": 1});
    let schema = json!({"type": "object", "properties": {"fixed": fixed, "varying": varying}});
    let read = |written| outcome(&schema, Undo::Dialect(AnthropicStrict), Mode::Off, &written);
    assert_eq!(read(json!({"fixed": {"0": "x"}})).unwrap().0, json!({"fixed": ["x"]}));
    assert_eq!(read(json!({"varying": {"0": "x"}})), None);
}
