//! Each dialect's rewrite of each kind of schema, and what it refuses.

use serde_json::{Value, json};
use trueshape::dialect::Dialect::{self, *};
use trueshape::dialect::{self, meets_strict_rules};
use trueshape::json::Json;
use trueshape::schema::Form;
use trueshape::schema::Graph;

const ENFORCED: [Dialect; 3] = [OpenAiStrict, AnthropicStrict, Gemini];
const LOOK_ALIKE: &str =
    "a value may take two forms that look alike once rewritten, such as a map and a list";

// The forms that a rewrite records, as bits, so that a row can list them.
const ROOT_VALUE: u8 = 1;
const OPTIONAL_KEYS: u8 = 2;
const MAP_ENTRIES: u8 = 4;
const TUPLE_OBJECT: u8 = 8;
const JSON_TEXT: u8 = 16;

fn bit(form: Form) -> u8 {
    match form {
        Form::EveryKey => OPTIONAL_KEYS,
        Form::MapEntries => MAP_ENTRIES,
        Form::TupleObject => TUPLE_OBJECT,
        Form::JsonText => JSON_TEXT,
    }
}

fn read(schema: &Value) -> Json {
    Json::parse(&schema.to_string()).unwrap()
}

/// The rewritten schema, its forms, and the pointers to the keywords left unenforced.
#[track_caller]
fn rewrite(schema: &Value, dialect: Dialect) -> (Value, u8, Vec<String>) {
    let rewrite = dialect::rewrite(&Graph::new(&read(schema)), dialect).unwrap();
    let unenforced = rewrite.unenforced.iter().map(|(path, keyword)| format!("{path}/{keyword}"));
    let root = if rewrite.forms.wraps_root { ROOT_VALUE } else { 0 };
    let forms = rewrite.forms.nodes.iter().fold(root, |bits, &(_, form)| bits | bit(form));
    (serde_json::from_str(&rewrite.schema).unwrap(), forms, unenforced.collect())
}

#[track_caller]
fn refusal(schema: &Value, dialect: Dialect) -> String {
    dialect::rewrite(&Graph::new(&read(schema)), dialect).unwrap_err()
}

/// An object that requires all its keys and says nothing of others.
fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn closed(properties: Value) -> Value {
    let mut schema = object(properties);
    schema["additionalProperties"] = json!(false);
    schema
}

fn optional(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn of(name: &str) -> Value {
    json!({"type": name})
}

fn map(value: Value) -> Value {
    json!({"type": "object", "additionalProperties": value})
}

fn list(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

fn numbered(count: usize, schema: &Value) -> Value {
    (0..count).map(|index| (format!("k{index}"), schema.clone())).collect()
}

fn json_text() -> Value {
    closed(json!({"$json": {"type": "string", "description": "Any value, as JSON text."}}))
}

fn omit() -> Value {
    let mut schema = closed(json!({"$omit": {"type": "boolean", "enum": [true]}}));
    schema["description"] = json!("Leaves this key out.");
    schema
}

/// Rows of: a key's schema, what it becomes, the forms, the keywords left unenforced.
#[track_caller]
fn check_keys(dialect: Dialect, rows: &[(Value, Value, u8, &[&str])]) {
    for (given, expected, bits, keywords) in rows {
        let (schema, undo, unenforced) = rewrite(&object(json!({"x": given})), dialect);
        let keywords: Vec<_> = keywords.iter().map(|it| format!("/properties/x/{it}")).collect();
        let actual = (&schema["properties"]["x"], undo, unenforced);
        assert_eq!(actual, (expected, *bits, keywords), "{dialect:?} {given}");
    }
}

#[test]
#[rustfmt::skip]
fn unions_literals_and_joins_become_plain_branches() {
    for dialect in ENFORCED {
        check_keys(dialect, &[
            (json!({"const": "a"}), json!({"type": "string", "enum": ["a"]}), 0, &[]),
            (json!({"type": "integer", "enum": [1, "a"]}), json!({"type": "integer", "enum": [1]}), 0, &[]),
            (json!({"enum": ["a", 1.5, null]}), json!({"anyOf": [{"type": "string", "enum": ["a"]}, {"type": "number", "enum": [1.5]}, of("null")]}), 0, &[]),
            (json!({"type": ["string", "null"], "title": "T"}), json!({"anyOf": [of("string"), of("null")], "description": "T"}), 0, &[]),
            (json!({"oneOf": [of("string"), false, of("null")]}), json!({"anyOf": [of("string"), of("null")]}), 0, &[]),
            (json!({"oneOf": [of("number"), of("integer")]}), json!({"anyOf": [of("number"), of("integer")]}), 0, &["oneOf"]),
            (json!({"allOf": [of("number"), {"type": ["integer", "string"]}]}), of("integer"), 0, &[]),
            (json!({"allOf": [{"enum": ["a", "b"]}, {"const": "b"}]}), json!({"type": "string", "enum": ["b"]}), 0, &[]),
            (json!({"type": "string", "minimum": 1, "examples": ["a"], "x-own": 1}), of("string"), 0, &[]),
            (json!({"type": "string", "not": {"const": ""}}), json!({"type": "string", "description": "(not: {\"const\":\"\"})"}), 0, &["not"]),
            (json!({"type": "string", "description": "Name", "minLength": 1, "default": "a"}), json!({"type": "string", "description": "Name (minLength: 1) (default: \"a\")"}), 0, &["minLength"]),
        ]);
    }
}

#[test]
#[rustfmt::skip]
fn each_dialect_keeps_the_rules_that_it_has() {
    let bounded = json!({"type": "number", "minimum": 1, "exclusiveMaximum": 5});
    let same = |schema: Value| (schema.clone(), schema, 0, &[][..]);
    let noted = |name: &str, note: &str| json!({"type": name, "description": note});
    check_keys(OpenAiStrict, &[
        same(bounded.clone()),
        same(json!({"type": "string", "format": "uuid", "pattern": "^(?:a|\\(?=)\\b{1,500}$"})),
        same(json!({"type": "array", "items": of("null"), "minItems": 2, "maxItems": 3})),
        (json!({"type": "string", "format": "uri"}), noted("string", "(format: \"uri\")"), 0, &["format"]),
        (json!({"type": "string", "pattern": "(?!a)"}), noted("string", "(pattern: \"(?!a)\")"), 0, &["pattern"]),
        (json!({"type": "string", "format": "email", "pattern": "(?!a)"}), json!({"type": "string", "format": "email"}), 0, &["pattern"]),
        (json!({"type": "number", "minimum": 1, "exclusiveMinimum": true}), json!({"type": "number", "minimum": 1, "description": "(exclusiveMinimum: true)"}), 0, &["exclusiveMinimum"]),
        (json!({"type": "number", "minimum": 1, "allOf": [{"minimum": 2}]}), json!({"type": "number", "minimum": 1, "description": "(minimum: 2)"}), 0, &["allOf/0/minimum"]),
    ]);
    check_keys(AnthropicStrict, &[
        same(json!({"type": "string", "format": "uri", "pattern": "^100a{1,99}$"})),
        same(json!({"type": "array", "items": of("null"), "minItems": 1})),
        (bounded.clone(), noted("number", "(minimum: 1) (exclusiveMaximum: 5)"), 0, &["minimum", "exclusiveMaximum"]),
        (json!({"type": "integer", "maximum": 9007199254740991_i64}), of("integer"), 0, &["maximum"]),
        (json!({"type": "string", "pattern": "a{1,500}"}), noted("string", "(pattern: \"a{1,500}\")"), 0, &["pattern"]),
        (json!({"type": "array", "items": of("null"), "minItems": 2, "uniqueItems": false}), json!({"type": "array", "items": of("null"), "description": "(minItems: 2)"}), 0, &["minItems"]),
    ]);
    check_keys(Gemini, &[
        same(json!({})),
        same(json!({"type": "array", "prefixItems": [of("string")], "items": of("number")})),
        (bounded, json!({"type": "number", "minimum": 1, "description": "(exclusiveMaximum: 5)"}), 0, &["exclusiveMaximum"]),
        (json!({"const": true}), noted("boolean", "(const: true)"), 0, &["const"]),
        (json!({"type": "array", "items": [of("string")], "additionalItems": false}), json!({"type": "array", "prefixItems": [of("string")], "maxItems": 1}), 0, &[]),
        (map(of("number")), json!({"type": "object", "properties": {}, "required": [], "additionalProperties": of("number")}), 0, &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn shapes_that_strict_dialects_lack_change_form() {
    let pairs = |key: Value, value: Value| list(closed(json!({"key": key, "value": value})));
    let tuple = closed(json!({"0": of("string"), "1": of("number")}));
    for dialect in [OpenAiStrict, AnthropicStrict] {
        check_keys(dialect, &[
            (json!(true), json_text(), JSON_TEXT, &[]),
            (json!({"type": "object", "required": ["a"]}), closed(json!({"a": json_text()})), JSON_TEXT, &[]),
            (json!({"type": "object", "propertyNames": {"enum": ["a"]}, "required": ["a"], "additionalProperties": of("null")}), {
                let mut record = closed(json!({"a": of("null")}));
                record["description"] = json!("(propertyNames: {\"enum\":[\"a\"]})");
                record
            }, 0, &["propertyNames"]),
            (json!({"anyOf": [of("null"), {}]}), json_text(), JSON_TEXT, &[]),
            (of("array"), list(json_text()), JSON_TEXT, &[]),
            (optional(json!({})), closed(json!({})), 0, &[]),
            (of("object"), pairs(of("string"), json_text()), MAP_ENTRIES | JSON_TEXT, &[]),
            (json!({"type": "object", "propertyNames": {"enum": ["a"]}, "additionalProperties": of("number")}), pairs(json!({"type": "string", "enum": ["a"]}), of("number")), MAP_ENTRIES, &[]),
            (json!({"type": "array", "prefixItems": [of("string"), of("number")], "items": false, "minItems": 2}), tuple.clone(), TUPLE_OBJECT, &[]),
            (json!({"type": "array", "items": [of("string"), of("number")], "minItems": 2, "maxItems": 2}), tuple.clone(), TUPLE_OBJECT, &[]),
            (json!({"type": "array", "prefixItems": [of("string")], "items": of("number")}), list(json!({"anyOf": [of("string"), of("number")]})), 0, &["prefixItems"]),
            (json!({"allOf": [object(json!({"a": of("string")})), object(json!({"b": of("null")}))]}), closed(json!({"a": of("string"), "b": of("null")})), 0, &[]),
            (
                json!({"type": "object", "properties": {"a": of("string")}, "required": ["a"], "oneOf": [object(json!({"t": {"const": 1}})), object(json!({"t": {"const": 2}}))]}),
                json!({"anyOf": [closed(json!({"a": of("string"), "t": {"type": "number", "enum": [1]}})), closed(json!({"a": of("string"), "t": {"type": "number", "enum": [2]}}))]}),
                0, &[],
            ),
        ]);
    }
}

#[test]
fn an_absent_key_travels_as_null_unless_null_is_a_value() {
    let nullable = json!({"type": ["string", "null"]});
    let given = optional(json!({"a": of("string"), "b": nullable, "c": {}, "d": false}));
    let expected = closed(json!({
        "a": {"anyOf": [of("string"), of("null")]},
        "b": {"anyOf": [of("string"), of("null"), omit()]},
        "c": {"anyOf": [json_text(), omit()]},
    }));
    assert_eq!(rewrite(&given, OpenAiStrict), (expected, OPTIONAL_KEYS | JSON_TEXT, vec![]));
    assert_eq!(rewrite(&given, AnthropicStrict).0["required"], json!([]));

    let rivals =
        json!({"anyOf": [optional(json!({"a": of("string")})), object(json!({"a": nullable}))]});
    let (schema, ..) = rewrite(&rivals, OpenAiStrict);
    assert_eq!(schema["properties"]["value"]["anyOf"][0]["properties"]["a"]["anyOf"][1], omit());
}

#[test]
fn a_union_is_refused_only_where_its_branches_could_be_confused() {
    let (a_map, a_list) = (map(of("string")), list(of("string")));
    let under = |tag: &str, x: &Value| object(json!({"tag": {"const": tag}, "x": x}));
    let reason = format!("{LOOK_ALIKE} (at #/anyOf)");
    for branches in [json!([a_map, a_list]), json!([under("a", &a_map), under("a", &a_list)])] {
        assert_eq!(refusal(&json!({"anyOf": branches}), OpenAiStrict), reason);
        assert_eq!(rewrite(&json!({"anyOf": branches}), Gemini).1, ROOT_VALUE);
    }
    for branches in [json!([a_map, of("null")]), json!([under("a", &a_map), under("b", &a_list)])] {
        assert_eq!(rewrite(&json!({"anyOf": branches}), OpenAiStrict).1, ROOT_VALUE | MAP_ENTRIES);
    }
}

#[test]
fn references_are_kept_only_where_a_schema_is_used_twice() {
    let mut given = object(json!({
        "a": {"$ref": "#/definitions/a~1b-Pair"},
        "b": {"allOf": [{"$ref": "#/definitions/a~1b-Pair"}]},
        "c": {"$ref": "#/definitions/Size", "maximum": 9},
    }));
    given["definitions"] = json!({"a/b-Pair": list(of("null")), "Size": of("number"), "Idle": {}});
    let pair = json!({"$ref": "#/$defs/Pair"});
    let mut expected = closed(json!({"a": pair, "b": pair, "c": {"type": "number", "maximum": 9}}));
    expected["$defs"] = json!({"Pair": list(of("null"))});
    assert_eq!(rewrite(&given, OpenAiStrict).0, expected);

    given["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    assert_eq!(rewrite(&given, OpenAiStrict).0["properties"]["c"], of("number"));
}

#[test]
fn recursion_follows_each_dialect() {
    let tree = object(json!({"children": list(json!({"$ref": "#"}))}));
    assert_eq!(rewrite(&tree, OpenAiStrict).0, closed(tree["properties"].clone()));
    assert_eq!(refusal(&tree, AnthropicStrict), "it is recursive");
    let (schema, _, unenforced) = rewrite(&tree, Gemini);
    assert_eq!((&schema["required"], unenforced), (&json!([]), vec!["/required".to_owned()]));

    let nested = list(json!({"$ref": "#"}));
    let mut expected = closed(json!({"value": {"$ref": "#/$defs/root"}}));
    expected["$defs"] = json!({"root": list(json!({"$ref": "#/$defs/root"}))});
    assert_eq!(rewrite(&nested, OpenAiStrict), (expected, ROOT_VALUE, vec![]));
    let (schema, _, unenforced) = rewrite(&nested, Gemini);
    assert_eq!(schema["$defs"]["root"], list(json!({})));
    assert_eq!(unenforced, ["/items/$ref"]);
    for dialect in [ObjectRoot, OllamaTool] {
        let expected = closed(json!({"value": list(json!({"$ref": "#/properties/value"}))}));
        assert_eq!(rewrite(&nested, dialect), (expected, ROOT_VALUE, vec![]));
    }
}

#[test]
fn lenient_dialects_change_only_what_they_must() {
    let defs = json!({"A": object(json!({"$ref": {"const": {"$ref": "#"}}})), "S": of("string")});
    let name = json!({"$ref": "#/$defs/S", "description": "Name", "minLength": 1});
    let given = json!({"type": "object", "properties": {"name": name}, "$defs": defs});
    assert_eq!(rewrite(&given, Plain).0, given);
    assert_eq!(rewrite(&given, ObjectRoot).0, given);
    let inlined = json!({"type": "string", "description": "Name (minLength: 1)", "minLength": 1});
    assert_eq!(rewrite(&given, OllamaTool).0, optional(json!({"name": inlined})));

    let by_reference = json!({"$ref": "#/$defs/A", "$defs": defs});
    let inlined = object(json!({"$ref": {"enum": [{"$ref": "#"}]}}));
    assert_eq!(rewrite(&by_reference, OllamaTool), (inlined, 0, vec![]));
    let union = json!({"anyOf": [{"$ref": "#/$defs/A"}, of("array")], "$defs": defs});
    let mut expected =
        closed(json!({"value": {"anyOf": [{"$ref": "#/$defs/A"}, list(json!({}))]}}));
    expected["$defs"] = defs;
    assert_eq!(rewrite(&union, ObjectRoot), (expected, ROOT_VALUE, vec![]));
    assert_eq!(rewrite(&of("object"), ObjectRoot).0, optional(json!({})));
    assert_eq!(rewrite(&json!(true), ObjectRoot).0, closed(json!({"value": {}})));
}

#[test]
#[rustfmt::skip]
fn what_has_no_form_is_refused_with_its_place() {
    let keyed = |extra: Value| json!({"allOf": [object(json!({"a": of("string")})), extra]});
    for (schema, reason) in [
        (keyed(json!({"additionalProperties": true})), "an object has declared keys and also allows others (at #/allOf/1/additionalProperties)"),
        (keyed(json!({"patternProperties": {"^x": {}}})), "an object has declared keys and also allows others (at #/allOf/1/patternProperties)"),
        (keyed(json!({"if": true, "then": {"properties": {"b": {}}}})), "an object has keys that only a condition declares (at #/allOf/1/then)"),
        (keyed(json!({"dependentRequired": {"a": ["b"]}})), "an object has keys that only a condition declares (at #/allOf/1/dependentRequired)"),
        (optional(json!({"$json": {}})), "the keys $omit and $json are reserved (at #/properties)"),
        (json!({"type": "object", "patternProperties": {"^x": {}}}), "what a map holds depends on which pattern a key matches (at #/patternProperties)"),
        (json!({"const": [1]}), "a fixed value is an object or a list (at #/const)"),
        (optional(json!({"a/b": {"$ref": "#/nowhere"}})), "a reference leads nowhere (at #/properties/a~1b/$ref)"),
        (json!({"$ref": "other.json"}), "it has a reference that is not a JSON Pointer from its root"),
        (json!({"minLength": 1}), &format!("{LOOK_ALIKE} (at #/minLength)")),
        (object(json!({"a": false})), "it allows no value"),
        (json!(false), "it allows no value"),
    ] {
        assert_eq!(refusal(&schema, OpenAiStrict), reason);
    }
}

#[test]
fn counted_limits_hold_exactly() {
    let nested = |depth| (0..depth).fold(of("null"), |inner, _| object(json!({"a": list(inner)})));
    let words =
        |count, width: usize| -> Vec<_> { (0..count).map(|n| format!("{n:width$}")).collect() };
    let one_of = |values: Vec<String>| object(json!({"": {"enum": values}}));
    let nullable = json!({"type": ["string", "null"]});
    type Row<'a> = (Dialect, usize, &'a dyn Fn(usize) -> Value, &'a str);
    let rows: [Row; 7] = [
        (OpenAiStrict, 5000, &|n| object(numbered(n, &of("null"))), "5,000 properties"),
        (OpenAiStrict, 10, &nested, "10 deep"),
        (OpenAiStrict, 1000, &|n| one_of(words(n, 1)), "1,000 enum values"),
        (OpenAiStrict, 120_000, &|n| one_of(vec!["é".repeat(n)]), "120,000 characters"),
        (OpenAiStrict, 300, &|n| one_of(words(n, 50)), "15,000 characters"),
        (AnthropicStrict, 24, &|n| optional(numbered(n, &of("null"))), "24 optional keys"),
        (AnthropicStrict, 16, &|n| object(numbered(n, &nullable)), "16 keys that hold a union"),
    ];
    for (dialect, limit, make, reason) in rows {
        assert_eq!(rewrite(&make(limit), dialect).1, 0);
        assert!(refusal(&make(limit + 1), dialect).contains(reason), "{reason}");
    }
}

#[test]
fn hostile_schemas_end_in_a_small_schema_or_a_refusal() {
    let chain = |count: usize, link: &dyn Fn(Value) -> Value| {
        let next = |n: usize| json!({"$ref": format!("#/$defs/d{n}")});
        let mut defs: Value = (0..count).map(|n| (format!("d{n}"), link(next(n + 1)))).collect();
        defs[format!("d{count}")] = of("string");
        json!({"$ref": "#/$defs/d0", "$defs": defs})
    };
    let choice = |n| json!({"anyOf": [optional(json!({format!("a{n}"): {}})), of("object")]});
    for schema in [
        chain(40, &|next| object(json!({"a": next, "b": next}))),
        chain(40, &|next| json!({"allOf": [next, next]})),
        chain(40, &|next| optional(json!({"a": {"anyOf": [next, next]}}))),
        chain(40, &|next| json!({"anyOf": [next, next]})),
        chain(3000, &|next| next),
        chain(3000, &list),
        json!({"allOf": (0..40).map(choice).collect::<Vec<_>>()}),
        json!({"$ref": "#"}),
        json!({"anyOf": [{"$ref": "#"}, of("null")]}),
        json!({"type": "object", "properties": 1, "required": {"a": 1}, "anyOf": [7], "enum": "a"}),
    ] {
        let given = read(&schema);
        for dialect in [OpenAiStrict, AnthropicStrict, Gemini, ObjectRoot, OllamaTool] {
            match dialect::rewrite(&Graph::new(&given), dialect) {
                Ok(rewrite) => {
                    assert!(
                        rewrite.schema.len() < 4 * given.to_string().len() + 200,
                        "{dialect:?}"
                    );
                    assert!(serde_json::from_str::<Value>(&rewrite.schema).is_ok());
                }
                Err(reason) => assert!(ENFORCED.contains(&dialect), "{dialect:?}: {reason}"),
            }
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_schema_meets_the_strict_rules_only_as_it_stands() {
    let with = |x: Value| closed(json!({"x": x}));
    for (schema, openai, anthropic) in [
        (with(json!({"type": ["string", "null"], "description": "d"})), true, true),
        (with(json!({"type": "integer", "minimum": 1})), true, false),
        (with(json!({"anyOf": [{"$ref": "#"}, of("null")]})), true, false),
        (json!({"type": "object", "properties": {"x": of("null")}, "additionalProperties": false}), false, true),
        (with(object(json!({}))), false, false),
        (with(json!({"oneOf": [of("null")]})), false, false),
        (with(json!({"type": "string", "anyOf": [{"const": "a"}]})), false, false),
        (with(of("array")), false, false),
        (with(json!({})), false, false),
        (list(of("null")), false, false),
    ] {
        let meets = |dialect| meets_strict_rules(&Graph::new(&read(&schema)), dialect);
        assert_eq!((meets(OpenAiStrict), meets(AnthropicStrict), meets(Gemini)), (openai, anthropic, false), "{schema}");
    }
}
