//! Keywords that are read once, so that a shape and a rewrite agree on what they mean.

use serde_json::{Value, json};
use trueshape::answer::{Mend, Options, read_reply};
use trueshape::dialect::{Dialect, rewrite};
use trueshape::json::Json;
use trueshape::schema::Graph;
use trueshape::shape::Schema;

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn read(schema: &Value) -> Json {
    Json::parse(&schema.to_string()).unwrap()
}

fn sent(schema: &Value, dialect: Dialect) -> Value {
    rewrite(&Graph::new(&read(schema)), dialect).unwrap().schema.parse().unwrap()
}

/// Whether the shape of a schema admits a value as it is written.
fn fits(schema: &Value, value: &Value) -> bool {
    let options = Options { mend: Mend::None, ..Options::default() };
    let found = read_reply(&value.to_string(), &Schema::compile(Some(read(schema))), options);
    found.is_ok_and(|candidates| candidates[0].reading.fits)
}

/// A schema of `{"x": …}`, with further keywords at its root.
fn around(x: Value, root: Value) -> Value {
    let mut schema = json!({"type": "object", "properties": {"x": x}, "required": ["x"]});
    schema.as_object_mut().unwrap().extend(root.as_object().unwrap().clone());
    schema
}

#[test]
#[rustfmt::skip]
fn a_shape_admits_what_a_rewrite_offers() {
    let (text, none, number) = (json!({"type": "string"}), json!({"type": "null"}), json!({"type": "number"}));
    let defs = json!({"$defs": {"Text": text}});
    let own_base = |id: &str| json!({id: "inner.json", "definitions": {"T": number}, "allOf": [{"$ref": "#/definitions/T"}]});
    let outer = |draft: &str| json!({"$schema": draft, "definitions": {"T": text}});
    // The key's schema, the root's other keywords, what is sent, a value that fits and one that does not.
    for (x, root, expected, good, bad) in [
        (json!({"type": "string", "nullable": true}), json!({}), json!({"anyOf": [text, none]}), json!(null), json!(1)),
        (json!({"enum": ["a"], "nullable": true}), json!({}), json!({"anyOf": [{"type": "string", "enum": ["a"]}, none]}), json!(null), json!("b")),
        (json!({"allOf": [{"$ref": "#/$defs/Text"}], "nullable": true}), defs, json!({"anyOf": [text, none]}), json!(null), json!(1)),
        (json!({"oneOf": [text, number], "nullable": true}), json!({}), json!({"anyOf": [text, number, none]}), json!(null), json!(true)),
        (json!({"type": "string", "allOf": [{"type": "string", "nullable": true}]}), json!({}), text.clone(), json!("a"), json!(null)),
        (json!({"type": "string", "nullable": true}), json!({"x-trueshape-ignores-nullable": true}), text.clone(), json!("a"), json!(null)),
        (own_base("id"), outer(DRAFT_4), number.clone(), json!(1), json!("a")),
        (own_base("$id"), outer(DRAFT_7), number.clone(), json!(1), json!("a")),
        // `id` is no keyword after draft 4, nor `const` in it.
        (own_base("id"), outer(DRAFT_7), text.clone(), json!("a"), json!(1)),
        (json!({"type": "number", "const": 1}), json!({"$schema": DRAFT_4}), number.clone(), json!(2), json!("a")),
        (json!({"type": "array", "prefixItems": [text], "items": number}), json!({"$schema": DRAFT_7}), json!({"type": "array", "items": number}), json!([1]), json!(["a"])),
    ] {
        let schema = around(x, root);
        assert_eq!(sent(&schema, Dialect::OpenAiStrict)["properties"]["x"], expected, "{schema}");
        assert!(fits(&schema, &json!({"x": good})) && !fits(&schema, &json!({"x": bad})), "{schema}");
    }
}

#[test]
fn a_nested_address_is_honoured_where_references_are_inlined() {
    let inner = json!({
        "id": "inner.json",
        "definitions": {"T": {"type": "number"}},
        "properties": {"y": {"$ref": "#/definitions/T"}},
    });
    let schema =
        around(inner, json!({"$schema": DRAFT_4, "definitions": {"T": {"type": "string"}}}));
    let inlined = sent(&schema, Dialect::OllamaTool);
    assert_eq!(inlined["properties"]["x"]["properties"]["y"], json!({"type": "number"}));
    assert_eq!(sent(&schema, Dialect::ObjectRoot)["properties"], schema["properties"]);
}

#[test]
fn a_branch_may_refer_back_to_its_union() {
    let subtype = |key: &str| {
        let own = json!({"properties": {key: {"type": "boolean"}}, "required": [key]});
        json!({"allOf": [{"$ref": "#/$defs/Pet"}, own]})
    };
    let pet =
        json!({"type": "object", "oneOf": [{"$ref": "#/$defs/Cat"}, {"$ref": "#/$defs/Dog"}]});
    let defs = json!({"$defs": {"Pet": pet, "Cat": subtype("purrs"), "Dog": subtype("barks")}});
    let schema = around(json!({"$ref": "#/$defs/Pet"}), defs);
    let branches = &sent(&schema, Dialect::OpenAiStrict)["properties"]["x"]["anyOf"];
    assert_eq!(
        [&branches[0]["required"], &branches[1]["required"]],
        [&json!(["purrs"]), &json!(["barks"])]
    );
    assert!(fits(&schema, &json!({"x": {"barks": true}})));
    assert!(!fits(&schema, &json!({"x": {"barks": 1}})));
}

#[test]
fn what_cannot_be_read_widens_its_own_node_alone() {
    let choice =
        |n| json!({"anyOf": [{"required": [format!("a{n}")]}, {"required": [format!("b{n}")]}]});
    let product = json!({"allOf": (0..40).map(choice).collect::<Vec<_>>()});
    for (unread, value) in [(json!({"$ref": "#/nowhere"}), json!([1])), (product, json!("text"))] {
        let schema = json!({"type": "object", "properties": {"x": unread, "y": {"type": "null"}}});
        assert!(fits(&schema, &json!({"x": value})) && !fits(&schema, &json!({"y": 1})));
        assert!(rewrite(&Graph::new(&read(&schema)), Dialect::Gemini).is_err());
    }
}
