use jsonschema::Draft;
use serde_json::{Value, json};

use super::pattern::modernise;
use super::tape::{ARRAY, FALSE, NULL, NUMBER, OBJECT, STRING, TRUE};
use super::{Bundle, BundleProgress, CompiledSchema, ValueTape, draft_named, without_secrets};
use crate::issue::PathStep;

/// Lays a value out as the shim does.
fn lay_out(value: &Value, cells: &mut Vec<[u32; 3]>, text: &mut String) {
    let at = cells.len();
    cells.push([NULL, 0, 0]);
    cells[at] = match value {
        Value::Null => return,
        Value::Bool(flag) => [if *flag { TRUE } else { FALSE }, 0, 0],
        Value::Number(number) => {
            let bits = number.as_f64().unwrap().to_bits();
            [NUMBER, bits as u32, (bits >> 32) as u32]
        }
        Value::String(string) => {
            text.push_str(string);
            [STRING, (text.len() - string.len()) as u32, text.len() as u32]
        }
        Value::Array(items) => {
            items.iter().for_each(|item| lay_out(item, cells, text));
            [ARRAY, items.len() as u32, cells.len() as u32]
        }
        Value::Object(members) => {
            for (key, member) in members {
                lay_out(&json!(key), cells, text);
                lay_out(member, cells, text);
            }
            [OBJECT, members.len() as u32, cells.len() as u32]
        }
    };
}

fn with_tape<T>(value: &Value, use_tape: impl FnOnce(&ValueTape) -> T) -> T {
    let (mut cells, mut text) = (Vec::new(), String::new());
    lay_out(value, &mut cells, &mut text);
    use_tape(&ValueTape::new(cells.as_flattened(), &text))
}

fn compile(schema: &Value) -> Result<CompiledSchema, String> {
    CompiledSchema::new(schema, Draft::Draft202012, true).map_err(|error| error.0)
}

/// Each issue of a value as `/path: message`. None if it fits.
fn issues(schema: &Value, value: &Value) -> Vec<String> {
    let schema = compile(schema).unwrap();
    let issues = with_tape(value, |tape| {
        if schema.accepts(tape.root()) { vec![] } else { schema.issues(tape.root()) }
    });
    let name = |step: &PathStep| match step {
        PathStep::Key(key) => key.clone(),
        PathStep::Index(index) => index.to_string(),
    };
    let path = |steps: &[PathStep]| steps.iter().map(name).collect::<Vec<_>>().join("/");
    issues.iter().map(|issue| format!("/{}: {}", path(&issue.path), issue.message)).collect()
}

/// Each row is a schema, a value that fits it, one that does not, and the only issue of that.
fn check_rows(rows: Value) {
    for row in rows.as_array().unwrap() {
        let [schema, fitting, wrong, issue] = row.as_array().unwrap().as_slice() else { panic!() };
        assert_eq!(issues(schema, fitting), [""; 0], "{schema}");
        assert_eq!(issues(schema, wrong), [issue.as_str().unwrap()], "{schema}");
    }
}

#[test]
fn a_tape_gives_back_its_value() {
    let value = json!({ "é": [null, true, false, -1.5, 7, ""], "empty": {}, "last": [[], "😀"] });
    assert_eq!(with_tape(&value, |tape| tape.root().to_tree()), value);
}

#[test]
fn an_issue_says_where_it_is_and_what_to_write() {
    check_rows(json!([
        [{ "type": "integer" }, 1.0, "1", "/: Expected integer, received string"],
        [{ "type": "string", "enum": ["a", "b"] }, "a", 1, r#"/: Expected one of "a", "b""#],
        [{ "items": { "minimum": 2 } }, [2], [2, 1], "/1: Expected a number >= 2"],
        [{ "maxLength": 1 }, "😀", "ab", "/: Expected at most 1 character, found 2"],
        [
            { "format": "date" }, "2030-02-28", "2030-02-30",
            r#"/: Expected the format date, such as "2030-01-31""#
        ],
        [
            { "properties": { "a": { "type": "null" } }, "required": ["a"] }, { "a": null }, {},
            "/a: Required key is missing: expected null"
        ],
        [
            { "properties": { "a": true }, "additionalProperties": false }, { "a": 1 }, { "b": 1 },
            r#"/b: Unknown key: remove it, or use one of "a""#
        ],
        [
            { "allOf": [{ "properties": { "a": true } }], "unevaluatedProperties": false },
            { "a": 1 }, { "a": 1, "b": 1 }, "/b: Unknown key: remove it"
        ],
        [
            { "propertyNames": { "pattern": "^x" } }, { "x": 1 }, { "y": 1 },
            "/y: Invalid key: Expected a string that matches /^x/"
        ],
        [
            { "contains": { "const": 1 } }, [0, 1], [0],
            r#"/: Expected at least 1 item fitting {"const":1}, found 0"#
        ],
        [
            { "type": "array", "items": { "$ref": "#" } }, [[], [[]]], [[], [1]],
            "/1/0: Expected array, received number"
        ],
    ]));
}

#[test]
fn a_union_is_explained_by_its_nearest_branch() {
    let tagged = json!({ "anyOf": [
        { "properties": { "kind": { "const": "cat" } }, "required": ["lives"] },
        { "properties": { "kind": { "const": "dog" } }, "required": ["breed"] },
    ] });
    let dog = json!({ "kind": "dog", "breed": "pug" });
    check_rows(json!([
        [
            tagged, dog, { "kind": "dog" },
            r#"/breed: Required key is missing (nearest union branch: 2 of 2, where kind is "dog")"#
        ],
        [
            tagged, dog, { "kind": "fox" },
            r#"/kind: Fits no branch of the union: expected "cat" or "dog""#
        ],
        [
            { "anyOf": [{ "type": "string" }, { "type": "null" }] }, null, 1,
            "/: Fits no branch of the union: expected string or null"
        ],
        [
            { "oneOf": [{ "minimum": 1 }, { "maximum": 3 }] }, 4, 2,
            "/: Must fit exactly one branch of the union, but fits both 1 and 2"
        ],
    ]));
}

#[test]
fn the_idioms_of_older_drafts_keep_their_meaning() {
    check_rows(json!([
        [{ "minimum": 1, "exclusiveMinimum": true }, 2, 1, "/: Expected a number > 1"],
        [{ "items": [true], "additionalItems": false }, [1], [1, 2], "/1: Nothing is allowed here: remove it"],
        [{ "properties": { "a": { "required": true } } }, { "a": 1 }, {}, "/a: Required key is missing"],
    ]));
}

#[test]
fn issues_are_capped() {
    assert_eq!(issues(&json!({ "items": false }), &json!(vec![0; 1000])).len(), 50);
    let twice = json!({ "items": { "allOf": [{ "type": "null" }, { "type": "null" }] } });
    assert_eq!(issues(&twice, &json!(vec![0; 1000])).len(), 50);
    assert_eq!(issues(&twice, &json!(vec![0; 40])).len(), 40);
}

#[test]
fn each_required_key_is_found_among_very_many() {
    let keys: Vec<_> = (0..100_000).map(|number| format!("k{number}")).collect();
    let value: Value = keys.iter().filter(|key| *key != "k99998").map(|key| (key, 1)).collect();
    let schema = json!({ "items": { "required": keys } });
    assert_eq!(issues(&schema, &json!([value])), ["/0/k99998: Required key is missing"]);
}

#[test]
fn an_unusable_schema_is_an_error_that_names_the_cause() {
    for (schema, cause) in [
        (json!({ "type": "text" }), r#"at #/type: "text" is not a type"#),
        (json!({ "$ref": "#/$defs/a" }), "a $ref to #/$defs/a, where there is nothing"),
        (json!({ "$ref": "other.json" }), "another document, other.json."),
    ] {
        let error = compile(&schema).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_draft_is_known_however_it_is_spelt() {
    for (name, draft) in [
        ("Draft-07", Some(Draft::Draft7)),
        ("https://json-schema.org/draft-04/hyper-schema#", Some(Draft::Draft4)),
        (" HTTP://json-schema.org/draft/2020-12/schema ", Some(Draft::Draft202012)),
        ("http://json-schema.org/schema#", None),
    ] {
        assert_eq!(draft_named(name), draft, "{name}");
    }
}

#[test]
fn lax_patterns_become_strict_ones() {
    for (lax, strict) in [
        (r"^\d{2,3}\.$", r"^\d{2,3}\.$"),
        (r"a\_b", "a_b"),
        ("{name}", r"\{name}"),
        ("a{,5}", "a{0,5}"),
        (r"[\w-.]", r"[\w\-.]"),
        (r"\Aa\Z", "^a$"),
        (r"\uD83D\uDE00", "😀"),
    ] {
        assert_eq!(modernise(lax), strict);
    }
}

#[test]
fn a_bundle_asks_only_for_what_its_root_reaches() {
    let [root, tag] = ["root", "tag"].map(|name| format!("https://schemas.test/{name}.json"));
    let mut bundle = Bundle::new(&root, Draft::Draft202012);
    for (url, body) in [
        (root, json!({ "items": { "$ref": "tag.json" }, "$defs": { "a": { "$ref": "a.json" } } })),
        (tag, json!({ "type": "string" })),
    ] {
        let Ok(BundleProgress::Missing(urls)) = bundle.progress() else { panic!("not missing") };
        assert_eq!(urls, [url.as_str()]);
        bundle.add(&url, &url, body.to_string().as_bytes()).unwrap();
    }
    let Ok(BundleProgress::Done(schema)) = bundle.progress() else { panic!("not done") };
    assert_eq!(schema["items"], json!({ "$ref": "#/$defs/tag" }));
    assert_eq!(schema["$defs"], json!({ "tag": { "type": "string" } }));
}

#[test]
fn a_url_is_shown_without_what_may_be_a_key() {
    assert_eq!(without_secrets("https://a:b@schemas.test/c@d?key=e"), "https://schemas.test/c@d");
}
