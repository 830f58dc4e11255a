//! The exact words that a model is sent.

use serde_json::{Value, json};
use trueshape::flaw::{Flaw, FlawKind};
use trueshape::issue::Issue;
use trueshape::json::Json;
use trueshape::prompt::{
    Failure, Notice, SchemaInPrompt, explain, final_answer_request, output_instructions,
    unknown_tool_message,
};

fn failure(reason: &str, issues: Value, count: usize) -> Failure {
    let issues = Json::parse(&issues.to_string()).unwrap();
    let issues = issues.items().iter().map(|issue| Issue::from_json(issue).unwrap()).collect();
    Failure {
        reason: serde_json::from_value(json!(reason)).unwrap(),
        issues,
        count,
        fits_schema: false,
    }
}

/// How one issue is worded.
fn line(path: Value, message: &str) -> String {
    let summary = failure("too-large", json!([{ "path": path, "message": message }]), 1).summary();
    summary.strip_prefix("The reply is too large. ").unwrap().to_owned()
}

#[test]
fn instructions_show_the_schema_without_private_keywords() {
    let schema = || Json::parse(r#"{"$schema":"s","type":"string","x-trueshape-date":true}"#);
    let tail = " must fit the JSON Schema below. Write a value, not the schema.\n\n\
        {\"type\":\"string\"}";
    assert_eq!(
        output_instructions(schema().unwrap(), None, SchemaInPrompt::JsonSchema),
        format!("Give your final answer as JSON only, with no prose and no code fence. It{tail}")
    );
    assert_eq!(
        output_instructions(schema().unwrap(), Some("answer"), SchemaInPrompt::JsonSchema),
        format!("Give your final answer by calling the tool answer once. The answer{tail}")
    );
}

#[test]
fn the_last_turn_asks_for_the_answer() {
    let head = "There are no turns left for further work. From what you know now,";
    assert_eq!(final_answer_request(None), format!("{head} give your final answer as JSON only."));
    assert_eq!(
        final_answer_request(Some("answer")),
        format!("{head} call answer with your final answer.")
    );
}

#[test]
fn a_failure_is_worded_for_an_answer_tool_for_a_tool_and_for_a_developer() {
    let issues = json!([
        { "path": ["lines", 0, "qty"], "message": "Too small" },
        { "path": [], "message": "Odd" },
    ]);
    let failure = failure("invalid", issues, 3);
    let report = "is not valid JSON that fits the schema.\n\n\
        • lines[0].qty: Too small\n• (root): Odd\n(and 1 more)\n\n";
    assert_eq!(
        failure.repair_message(Some("answer")),
        format!("Your last reply {report}Call answer with the whole corrected answer.")
    );
    assert_eq!(
        failure.tool_message("ship"),
        format!(
            "The tool did not run: its input {report}Call ship again with corrected arguments."
        )
    );
    assert_eq!(
        failure.summary(),
        "The reply is not valid JSON that fits the schema. \
        lines[0].qty: Too small; (root): Odd; (and 1 more)"
    );
}

#[test]
fn a_failure_without_issues_is_one_sentence() {
    let failure = failure("no-json", json!([]), 0);
    assert_eq!(failure.summary(), "The reply holds no JSON answer.");
    assert_eq!(
        failure.repair_message(None),
        "Your last reply holds no JSON answer.\n\n\
        Send the whole corrected JSON only, with no prose and no code fence."
    );
}

#[test]
fn keys_and_messages_stay_on_one_short_line() {
    assert_eq!(
        line(json!(["a b", "", "x\n• y"]), "1\n2\u{2028}3"),
        r#"["a b"][""]["x\\n• y"]: 1\n2 3"#
    );
    assert_eq!(line(json!([]), &"é".repeat(300)), format!("(root): {}", "é".repeat(300)));
    assert_eq!(line(json!([]), &"é".repeat(301)), format!("(root): {}…", "é".repeat(300)));
}

#[test]
fn a_long_path_shows_its_ends() {
    let path = |keys: &str| json!(keys.chars().collect::<Vec<_>>());
    assert_eq!(line(path("abcdefghijkl"), "No"), "a.b.c.d.e.f.g.h.i.j.k.l: No");
    assert_eq!(line(path("abcdefghijklm"), "No"), "a.b.c.d.e.f….h.i.j.k.l.m: No");
}

#[test]
fn a_flaw_is_placed_by_line_and_character() {
    let reply = "{\n\"é\": 1 \r\n";
    let at = |at| explain(&Flaw { at: Some(at), ..FlawKind::Missing.into() }, reply);
    assert_eq!(at(7), "This required key is missing. Add it (line 2, column 5, at: 1)");
    assert_eq!(at(9), "This required key is missing. Add it (line 2, column 7)");
    assert_eq!(
        explain(&FlawKind::TooDeep(8).into(), reply),
        "The JSON nests deeper than limits.maxDepth, which is 8"
    );
}

#[test]
fn a_call_that_does_not_run_is_told_why() {
    assert_eq!(Notice::ToolsOff.text(), "Not run: tools are switched off.");
    assert_eq!(unknown_tool_message(&[]), "Not run: there is no such tool. The tools are: none.");
    assert_eq!(
        unknown_tool_message(&["ship".into(), "bill".into()]),
        "Not run: there is no such tool. The tools are: ship, bill."
    );
}
