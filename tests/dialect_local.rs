//! The dialects of local servers, and Claude's order of keys.

use serde_json::{Value, json};
use trueshape::dialect::Dialect::{self, *};
use trueshape::dialect::{self, meets_strict_rules};
use trueshape::json::Json;
use trueshape::schema::Graph;

fn read(schema: &Value) -> Json {
    Json::parse(&schema.to_string()).unwrap()
}

/// What is sent for a key with this schema, and the pointers from it to what is unenforced.
#[track_caller]
fn sent(property: &Value, dialect: Dialect) -> (Value, Vec<String>) {
    let schema = json!({"type": "object", "properties": {"x": property}, "required": ["x"]});
    let rewrite = dialect::rewrite(&Graph::new(&read(&schema)), dialect).unwrap();
    let pointers = rewrite.unenforced.iter().map(|(path, keyword)| format!("{path}/{keyword}"));
    let sent: Value = serde_json::from_str(&rewrite.schema).unwrap();
    (sent["properties"]["x"].clone(), pointers.map(|it| it.replace("/properties/x/", "")).collect())
}

#[test]
fn a_pattern_is_respelt_for_a_grammar() {
    for (pattern, spelt) in [
        (r"^\d+$", "^[0-9]+$"),
        (r"^[\d]{2,}\w?$", "^[0-9]{2,}[A-Za-z0-9_]?$"),
        (r"^[a\-\.]$", "^[a.-]$"),
        (r"^[-+a-f]*$", "^[+a-f-]*$"),
        (r"^a\.+$", "^a[.]+$"),
        (r"^(?:ab|c(?:d)?){1,3} \$$", "^(ab|c(d)?){1,3} [$]$"),
        (r"^(a*)?$", "^(a*)?$"),
    ] {
        for dialect in [LlamaCpp, LlamaCppStrict, OllamaFormat] {
            let given = json!({"type": "string", "pattern": pattern});
            assert_eq!(
                sent(&given, dialect),
                (json!({"type": "string", "pattern": spelt}), vec![])
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn any_other_pattern_is_described() {
    let deep = format!("^{}a{}$", "(".repeat(50), ")".repeat(50));
    for pattern in [
        "", "a", "^a", "a$", r"^a\$", "^$", "^a|b$", "^a$|^b$", "^.+$", "^[^a]$", r"^\s$", r"^\p{L}$",
        "^é+$", "^\"$", r"^\\$", "^[A-z]$", r"^[\d-a]$", "^[]$", "^[a$", "^(a$", "^a)$", "^(a|)$",
        "^(?=a)a$", "^(?<n>a)$", r"^(a)\1$", "^a+?$", "^*$", "^(a*)*$", "^(a|b?)+$", "^a{2000}$",
        "^(a{50}){50}$", "^a{0}$", "^a{3,2}$", "^a{,2}$", "^a{2$", &deep,
    ] {
        let given = json!({"type": "string", "description": "Code", "pattern": pattern});
        let described = json!({"type": "string", "description": format!("Code (pattern: {})", json!(pattern))});
        assert_eq!(sent(&given, LlamaCpp), (described, vec!["pattern".into()]), "{pattern}");
    }
}

#[test]
#[rustfmt::skip]
fn a_grammar_gets_all_else_that_it_can_compile() {
    let long = format!("^{}[2468][048]$", r"\d".repeat(50));
    for (given, expected, unenforced) in [
        (json!({"format": "date", "pattern": long}), json!({"format": "date"}), vec!["pattern"]),
        (json!({"format": "email", "pattern": "@a$"}), json!({"format": "email", "description": "(pattern: \"@a$\")"}), vec!["pattern"]),
        (json!({"minLength": 1, "maxLength": 5000}), json!({"minLength": 1, "description": "(maxLength: 5000)"}), vec!["maxLength"]),
        (json!({"properties": {"pattern": {"const": {"pattern": "a"}}}}), json!({"properties": {"pattern": {"const": {"pattern": "a"}}}}), vec![]),
        (json!({"not": {"pattern": "a"}}), json!({"not": {"pattern": "a"}}), vec![]),
        (json!({"oneOf": [{"const": 1}]}), json!({"oneOf": [{"const": 1}]}), vec![]),
        (json!({"oneOf": [{"pattern": "a"}]}), json!({"anyOf": [{"description": "(pattern: \"a\")"}]}), vec!["oneOf", "oneOf/0/pattern"]),
    ] {
        let (schema, lost) = sent(&given, LlamaCpp);
        assert_eq!(schema, expected);
        assert_eq!(lost, unenforced);
    }
}

#[test]
#[rustfmt::skip]
fn an_ollama_tool_says_everything_in_keywords_that_ollama_keeps() {
    for (given, expected, unenforced) in [
        (json!(true), json!({}), vec![]),
        (json!({"oneOf": [{"const": "a"}, true]}), json!({"anyOf": [{"enum": ["a"]}, {}]}), vec!["oneOf"]),
        (json!({"description": "Age", "minimum": 0}), json!({"description": "Age (minimum: 0)", "minimum": 0}), vec!["minimum"]),
        (json!({"maximum": 9007199254740991_u64}), json!({"maximum": 9007199254740991_u64}), vec!["maximum"]),
        (json!({"default": 3}), json!({"default": 3, "description": "(default: 3)"}), vec![]),
        (json!({"additionalProperties": {"type": "null"}}), json!({"additionalProperties": {"type": "null"}, "description": r#"(additionalProperties: {"type":"null"})"#}), vec!["additionalProperties"]),
        (json!({"items": {"const": 1, "minimum": 0}}), json!({"items": {"const": 1, "minimum": 0}}), vec![]),
    ] {
        let (schema, lost) = sent(&given, OllamaTool);
        assert_eq!(schema, expected);
        assert_eq!(lost, unenforced);
    }
}

#[test]
fn only_claudes_dialect_puts_required_keys_first() {
    let null = r#"{"type":"null"}"#;
    let object = |last: &str| {
        let keys = format!(r#""a":{null},"b":{null},"c":{null},"d":{last}"#);
        format!(r#"{{"type":"object","properties":{{{keys}}},"required":["d","b"]}}"#)
    };
    let schema = Json::parse(&object(&object(null))).unwrap();
    for (dialect, order) in [(Gemini, "abcdabcd"), (AnthropicStrict, "bdbdacac")] {
        let sent = dialect::rewrite(&Graph::new(&schema), dialect).unwrap().schema;
        let keys = sent.split('"').collect::<Vec<_>>();
        let keys = keys.windows(2).filter(|pair| pair[0].len() == 1 && pair[1] == ":{");
        assert_eq!(keys.map(|pair| pair[0]).collect::<String>(), order);
    }
}

#[test]
fn a_strict_schema_stands_only_if_its_patterns_compile() {
    for (pattern, stands) in [("^[0-9]$", true), (r"^\d$", false)] {
        let properties = json!({"x": {"type": "string", "pattern": pattern}});
        let schema = read(&json!({
            "type": "object", "properties": properties, "required": ["x"], "additionalProperties": false
        }));
        assert_eq!(meets_strict_rules(&Graph::new(&schema), LlamaCppStrict), stands);
    }
}
