use super::{Locator, Role, is_fragment, role};
use crate::read::{Document, Source, SyntaxFlaw};

const MAX_DEPTH: usize = 4;

fn locate(text: &str) -> Locator {
    let mut locator = Locator::new(MAX_DEPTH);
    locator.advance(Source::whole(text));
    locator
}

/// The text and the flaw of each span, which must be the same if it arrives a character at a time.
fn spans(text: &str) -> Vec<(&str, Option<SyntaxFlaw>)> {
    let mut streamed = Locator::new(MAX_DEPTH);
    for (at, _) in text.char_indices() {
        streamed.advance(Source { text: &text[..at], complete: false });
    }
    streamed.advance(Source::whole(text));
    let [whole, streamed] = [locate(text), streamed].map(|locator| {
        let spans = locator.spans.iter();
        spans.map(|span| (&text[span.start..span.end], span.halt.map(|halt| halt.flaw))).collect()
    });
    assert_eq!(streamed, whole, "{text}");
    whole
}

#[test]
fn values_are_found_in_prose_and_fences_but_not_in_reasoning() {
    let cases: &[(&str, &[&str])] = &[
        ("No answer here.", &[]),
        (r#"Sure: {"a": [1]} and [2, 3]."#, &[r#"{"a": [1]}"#, "[2, 3]"]),
        (r#"{"a": "} <think> ```"}"#, &[r#"{"a": "} <think> ```"}"#]),
        ("```json\n[1]\n```\n~~~\n[2]\n~~~", &["[1]", "[2]"]),
        ("Use {braces} or [see below]: [1]", &["[1]"]),
        (r#"The "{" character: [1]"#, &["[1]"]),
        // A scalar counts only where it fills the reply or a fence.
        (" 42\n", &["42"]),
        ("It is:\n```\n\"yes\"\n```", &["\"yes\""]),
        ("42 is my guess: [1]", &["[1]"]),
        ("<think>[1]</think>[2]", &["[2]"]),
        ("<THINKING mode=\"deep\">[1]</think>[2]</Thinking>[3]", &["[3]"]),
        ("[THINK][1][/THINK][2]", &["[2]"]),
        ("```thinking\n[1]\n```\n[2]", &["[2]"]),
        ("[1], the prompt having opened the tag</think>[2]", &["[2]"]),
        ("<think>[1], and it never ends", &[]),
        ("The `<think>` tag: [1]", &["[1]"]),
    ];
    for (text, expected) in cases {
        let expected: Vec<_> = expected.iter().map(|&span| (span, None)).collect();
        assert_eq!(spans(text), expected, "{text}");
    }
}

#[test]
fn no_part_of_a_broken_value_becomes_a_span_of_its_own() {
    use SyntaxFlaw::*;
    // A broken value, its flaw, and what stands between it and a sound one.
    for (broken, flaw, gap) in [
        (r#"{"a": oh no, "b": {"c": "}"}}"#, ExpectedValue, " "),
        ("[[1], ..., [2]]", Placeholder, " "),
        ("[0, 10)", ExpectedSeparator, " or "),
        ("{\"a\": {\"b\": 1},\n", Cut, "```\n"),
        ("{\"a\": oh no, \"b\": [1\n", ExpectedValue, "```\n"),
    ] {
        let text = format!("{broken}{gap}[3]");
        assert_eq!(spans(&text), [(broken, Some(flaw)), ("[3]", None)], "{text}");
    }
}

#[test]
fn nothing_is_read_past_the_depth_limit() {
    let locator = locate("[1] [[[[[2]]]]] [3]");
    assert_eq!((locator.spans.len(), locator.too_deep), (1, Some(8)));
}

#[test]
fn a_span_knows_whether_it_leads_and_whether_it_is_fenced() {
    for (text, leads, fenced) in [
        ("[1]", true, false),
        ("<think>Hm.</think> [1]", true, false),
        ("So: [1]", false, false),
        ("So:\n```json\n[1]\n```", true, true),
        ("```js\nconst a = [1]\n```", false, true),
    ] {
        let span = &locate(text).spans[0];
        assert_eq!((span.leads, span.fenced), (leads, fenced), "{text}");
    }
}

#[test]
fn brackets_that_belong_to_a_sentence_are_no_candidates() {
    for (text, expected) in [
        ("Here:\n[1]\nDone.", Role::Candidate),
        (r#"I chose ["a"] today."#, Role::Candidate),
        ("The answer is [1, 2] here.", Role::Candidate),
        ("Matches: [].", Role::Candidate),
        ("It is [1] I think.", Role::Rival),
        ("Studies agree [1, 2] on that.", Role::Rival),
        ("Studies agree [1] on that.", Role::Notation),
        ("Sources: [1, 2]", Role::Notation),
        (r#"Read row["a"] first."#, Role::Notation),
        (r#"Open ["a"](page) first."#, Role::Notation),
        ("Write {} for none.", Role::Notation),
    ] {
        let locator = locate(text);
        let document = Document { text, tape: &locator.tape };
        assert_eq!(role(document, &locator.spans[0]), expected, "{text}");
    }
}

#[test]
fn a_piece_of_a_larger_value_is_a_fragment() {
    for (text, expected) in [
        (r#"{"a": 1}, "b": 2}"#, true),
        (r#"{"a": 1}, b: 2"#, true),
        (r#""a": 1, "b": {"c": 2}"#, true),
        ("[1, 2], ...", true),
        ("[0] * 3", true),
        (r#"{"a": 1}"#, false),
        (r#"{"a": 1}}"#, false),
        (r#"{"a": 1}, as you asked."#, false),
        (r#"{"a": 1} where "a" is the count."#, false),
    ] {
        assert_eq!(is_fragment(text, &locate(text).spans[0], text.len()), expected, "{text}");
    }
}
