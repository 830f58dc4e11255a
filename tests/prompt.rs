//! The exact words that a model is sent.

use trueshape::flaw::Reason;
use trueshape::json::Json;
use trueshape::prompt::{Failure, final_answer_request, output_instructions};

fn failure(reason: Reason, issues: &str, count: usize) -> Failure {
    Failure::new(reason, &Json::parse(issues).unwrap(), count)
}

#[test]
fn instructions_show_the_schema_without_private_keywords() {
    let schema = || Json::parse(r#"{"$schema":"s","type":"string","x-trueshape-date":true}"#);
    let tail = " must fit the JSON Schema below. Write a value, not the schema.\n\n\
        {\"type\":\"string\"}";
    assert_eq!(
        output_instructions(schema().unwrap(), None),
        format!("Give your final answer as JSON only, with no prose and no code fence. It{tail}")
    );
    assert_eq!(
        output_instructions(schema().unwrap(), Some("answer")),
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
    let failure = failure(Reason::Invalid, r#"[[["lines",0,"qty"],"Too small"],[[],"Odd"]]"#, 3);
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
