use super::{Document, Halt, OwnedDocument, Reader, Source, Stop, SyntaxFlaw, Tape};
use crate::fix::FixKind::{self, *};

const MAX_DEPTH: usize = 4;

/// A value as compact JSON, and each fix with the text that it covers.
type Mended<'a> = (String, Vec<(FixKind, &'a str)>);

/// Reads `text`, which arrives in pieces that end at `cuts` before it is complete.
fn read_in_pieces(text: &str, cuts: impl Iterator<Item = usize>) -> Result<Mended<'_>, Halt> {
    let (mut reader, mut tape) = (Reader::new(0, MAX_DEPTH), Tape::default());
    let growing = cuts.map(|cut| Source { text: &text[..cut], complete: false });
    for source in growing.chain([Source::whole(text)]) {
        match reader.advance(source, &mut tape) {
            Err(Stop::More) => {}
            Err(Stop::Halt(halt)) => return Err(halt),
            Ok(_) => {
                let json = Document { text, tape: &tape }.to_json(0).to_string();
                let fixes = tape.fixes.iter().map(|fix| (fix.kind, &text[fix.start..fix.end]));
                return Ok((json, fixes.collect()));
            }
        }
    }
    panic!("the reader wants more than all of {text}")
}

/// Reads `text` whole, and checks that one character at a time gives the same.
fn read(text: &str) -> Result<Mended<'_>, Halt> {
    let whole = read_in_pieces(text, std::iter::empty());
    assert_eq!(read_in_pieces(text, text.char_indices().map(|(at, _)| at)), whole, "{text}");
    whole
}

#[test]
fn valid_json_needs_no_fix() {
    for (text, json) in [
        ("{}", "{}"),
        ("[ ]", "[]"),
        ("-1.5e+3", "-1.5e+3"),
        ("{\r\n\t\"a\" : [true, false, null]\r\n}", r#"{"a":[true,false,null]}"#),
        (r#"["\u00e9\n\/\"", "\ud83d\ude00"]"#, r#"["é\n/\"","😀"]"#),
        (r#"{"// a": "b # “c” ... ]"}"#, r#"{"// a":"b # “c” ... ]"}"#),
        ("[[[[1]]]]", "[[[[1]]]]"),
    ] {
        assert_eq!(read(text), Ok((json.to_owned(), vec![])), "{text}");
    }
}

#[test]
fn each_slip_is_mended_and_recorded_where_it_stands() {
    let check = |text: &str, json: &str, fixes: &[(FixKind, &str)]| {
        assert_eq!(read(text), Ok((json.to_owned(), fixes.to_vec())), "{text}");
    };
    check("[1, 2,]", "[1,2]", &[(TrailingComma, ",")]);
    check(r#"["a" "b"]"#, r#"["a","b"]"#, &[(MissingComma, "")]);
    check("{\"a\": 1\n\"b\": 2}", r#"{"a":1,"b":2}"#, &[(MissingComma, "")]);
    check("[1, // one\n2]", "[1,2]", &[(Comment, "// one")]);
    check(r#"{"a": /* cm */ 1}"#, r#"{"a":1}"#, &[(Comment, "/* cm */")]);
    check(r#"['a "b"']"#, r#"["a \"b\""]"#, &[(SingleQuotes, r#"'a "b"'"#)]);
    check(r"['it\'s']", r#"["it's"]"#, &[(SingleQuotes, r"'it\'s'")]);
    check("[“a”]", r#"["a"]"#, &[(CurlyQuotes, "“a”")]);
    check("{first name: 1}", r#"{"first name":1}"#, &[(BareKey, "first name")]);
    check("[True, None]", "[true,null]", &[(PythonLiteral, "True"), (PythonLiteral, "None")]);
    check("[1_000]", "[1000]", &[(PythonLiteral, "1_000")]);
    check("[(1, 2)]", "[[1,2]]", &[(PythonLiteral, "(1, 2)")]);
    check("[\"a\nb\"]", r#"["a\nb"]"#, &[(ControlCharacter, "\n")]);
    check(r#"["\d+"]"#, r#"["\\d+"]"#, &[(IllegalEscape, r"\d")]);
    check(r#"["2 \times 3"]"#, r#"["2 \\times 3"]"#, &[(TexCommand, r"\times")]);
    check("[`a`]", r#"["a"]"#, &[(Backticks, "`a`")]);
    check(r#"[<|"|>a\n<|"|>]"#, r#"["a\\n"]"#, &[(QuoteToken, r#"<|"|>a\n<|"|>"#)]);
    check(r#"{"a": yes}"#, r#"{"a":"yes"}"#, &[(BareWord, "yes")]);
    check(r#"{{"a": 1}"#, r#"{"a":1}"#, &[(DoubledBraces, "{")]);
    check(r#"["a 5" nail"]"#, r#"["a 5\" nail"]"#, &[(InnerQuote, "\"")]);
    check(r#"["the "best" one"]"#, r#"["the \"best\" one"]"#, &[(InnerQuote, "\""); 2]);
    check(r#"{{"a": 1}}"#, r#"{"a":1}"#, &[(DoubledBraces, "{"), (DoubledBraces, "}")]);
    check("[1,\u{a0}2]", "[1,2]", &[(InvisibleCharacter, "\u{a0}")]);
    check(r#"{"a"：1}"#, r#"{"a":1}"#, &[(FullWidthPunctuation, "：")]);
}

#[test]
fn text_without_one_safe_reading_halts_where_that_shows() {
    use SyntaxFlaw::*;
    // A text, its flaw, and the text from the halt on.
    for (text, flaw, rest) in [
        (r#"{"a": 1"#, Cut, ""),
        (r#"["ab"#, Cut, ""),
        ("[1, /* two", Cut, ""),
        ("[1,\n```", Cut, "```"),
        ("[[[[[1]]]]]", TooDeep, "[1]]]]]"),
        (r#"{"a": yes sir}"#, ExpectedValue, "yes sir}"),
        ("[1,,2]", ExpectedValue, ",2]"),
        ("[(5)]", ExpectedValue, "(5)]"),
        ("{\"a\": #fff\n}", ExpectedValue, "#fff\n}"),
        (r#"{"a": 1, [2]}"#, ExpectedKey, "[2]}"),
        (r#"{"a" 1}"#, ExpectedColon, "1}"),
        ("[1}", ExpectedSeparator, "}"),
        ("[012]", BadNumber, "012]"),
        ("[12 500]", BadNumber, "500]"),
        (r#"{"a": 1,000}"#, BadNumber, "000}"),
        ("[1, ...]", Placeholder, "...]"),
        ("[1, …]", Placeholder, "…]"),
        ("[1, /* 20 more */ 2]", Placeholder, "/* 20 more */ 2]"),
        (r#"["""a"""]"#, UnclearQuote, r#""""a"""]"#),
        (r#"["a" + "b"]"#, UnclearQuote, r#"" + "b"]"#),
        (r#"["C:\dir\temp"]"#, UnclearEscape, r#"\temp"]"#),
    ] {
        assert_eq!(read(text), Err(Halt { flaw, at: text.len() - rest.len() }), "{text}");
    }
}

#[test]
fn an_owned_document_is_one_value_and_nothing_else() {
    for (text, flaw) in [
        (" [1] \n", None),
        ("[1] [2]", Some(SyntaxFlaw::Fragment)),
        (r#"{"name": <name>}"#, Some(SyntaxFlaw::Placeholder)),
        (r#"{"age": number}"#, Some(SyntaxFlaw::Placeholder)),
    ] {
        assert_eq!(OwnedDocument::read(text.to_owned(), MAX_DEPTH).err(), flaw, "{text}");
    }
}

#[test]
fn json_inside_a_string_is_read_with_or_without_its_outer_quotes() {
    for text in [r#""{\"a\": [1]}""#, r#"{\"a\": [1]}"#] {
        let outer = OwnedDocument::read(text.to_owned(), MAX_DEPTH).unwrap();
        let inner = outer.view().read_inside(0, MAX_DEPTH).unwrap();
        assert_eq!(inner.view().to_json(0).to_string(), r#"{"a":[1]}"#, "{text}");
    }
}

#[test]
fn an_unfinished_object_shows_only_its_finished_keys() {
    let text = r#"{"a": [1, 2], "b": "x", "c"#;
    let mut tape = Tape::default();
    let outcome = Reader::new(0, MAX_DEPTH).advance(Source { text, complete: false }, &mut tape);
    assert_eq!(outcome, Err(Stop::More));
    let document = Document { text, tape: &tape };
    assert_eq!(
        document.children(0).map(|key| document.string(key)).collect::<Vec<_>>(),
        ["a", "b"]
    );
    assert_eq!(document.member(0, "a").map(|list| document.raw(list)), Some("[1, 2]"));
    assert_eq!(document.member(0, "c"), None);
}
