use super::{Locator, Setting, is_fragment, is_stated};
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
fn a_span_knows_its_setting() {
    for (text, setting) in [
        ("So:\n```json\n[1]\n```", Setting::Fenced),
        ("<think>Hm.</think> [1]", Setting::OwnLines),
        ("So\r\n**[1]**.\r\nDone", Setting::OwnLines),
        ("答案：[1]", Setting::AfterColon),
        ("```js\nconst a = [1]\n```", Setting::AfterColon),
        ("Sure! [1] More?", Setting::BetweenSentences),
        ("Это [1]", Setting::InSentence),
        ("Tags // Such as [1]", Setting::Embedded),
        ("[1] | null", Setting::Embedded),
    ] {
        assert_eq!(locate(text).spans[0].setting(text), setting, "{text}");
    }
}

#[test]
fn the_text_around_spans_is_prose_or_code_and_never_reasoning() {
    let text = "a[1]b<think>c</think>d~~~js e e~~~ f```thinking g``` h h```js i i";
    let stretches = locate(text).stretches.into_iter();
    let parts: Vec<_> = stretches.map(|it| (&text[it.range], it.is_code)).collect();
    let prose = |part| (part, false);
    let code = (" e e", true);
    assert_eq!(
        parts,
        [prose("a"), prose("b"), prose("d"), code, prose(" f"), prose(" h h"), prose(" i i")]
    );
}

#[test]
fn brackets_that_belong_to_a_sentence_are_no_candidates() {
    for (text, expected) in [
        ("Here:\n[1]\nDone.", true),
        (r#"I chose ["a"] today."#, true),
        ("Matches: [].", true),
        ("Pots: [1, 2]", true),
        ("It is [1] I think.", false),
        ("Studies agree [1, 2] on that.", false),
        ("Write {} for none.", false),
        (r#"Read row["a"] first."#, false),
        (r#"Open ["a"](page) first."#, false),
    ] {
        let locator = locate(text);
        let document = Document { text, tape: &locator.tape };
        assert_eq!(is_stated(document, &locator.spans[0]), expected, "{text}");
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
        assert_eq!(is_fragment(text, &locate(text).spans[0]), expected, "{text}");
    }
}
