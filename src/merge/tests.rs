use super::*;
use crate::issue::{Issue, PathStep};
use crate::json::Json;
use crate::merge_flaw::MergeFlawKind::{self, *};
use crate::shape::Schema;

/// JSON with `'` for `"`.
fn json(text: &str) -> Json {
    Json::parse(&text.replace('\'', "\"")).expect(text)
}

/// The brackets after a `|` were still open.
fn piece(text: &str) -> AnswerPiece {
    let depth = text.split_once('|').map_or(0, |(_, closers)| closers.len());
    AnswerPiece { value: json(&text.replace('|', "")), depth, promises_more: false }
}

/// Paths such as `1.a 2`.
fn marks(paths: &str) -> Marks {
    let issue = |path: &str| Issue {
        path: path.split('.').map(|step| PathStep::Key(step.to_owned())).collect(),
        message: String::new(),
    };
    Marks::new(&paths.split(' ').map(issue).collect::<Vec<_>>())
}

fn joined(first: &str, rest: &[&str]) -> Result<Json, MergeFlawKind> {
    let whole = join(piece(first), rest.iter().copied().map(piece));
    whole.map(|(answer, _)| answer.value).map_err(|flaw| flaw.kind)
}

#[test]
fn a_continuation_joins_in_one_place_or_not_at_all() {
    for (first, rest, whole) in [
        ("[1,2|]", "[2,3]", Ok("[1,2,3]")),
        ("[1,2|]", "[1,2.0,3]", Ok("[1,2,3]")),
        ("[1,2,2|]", "[1,2,2,2]", Ok("[1,2,2,2]")),
        ("[[1],[2|]]", "[[1],[2,3]]", Ok("[[1],[2,3]]")),
        ("{'a':0,'l':[1|]}", "{'l':[1,2],'z':3}", Ok("{'a':0,'l':[1,2],'z':3}")),
        // Mostly zeros, so it is no loop that `0,1,0` comes again.
        ("[0,0,0,0,0,1,0,2,0,3|]", "[3,0,1,0]", Ok("[0,0,0,0,0,1,0,2,0,3,0,1,0]")),
        ("[1,2|]", "[3]", Err(NoOverlap)),
        ("[1,2,2|]", "[2,2,3]", Err(UnclearOverlap)),
        ("[1,2|]", "[2|]", Err(NothingNew)),
        ("[1,2,3|]", "[3,1,2,3]", Err(Loop)),
        ("{'a':0,'l':[1|]}", "{'a':9,'l':[1,2]}", Err(Contradiction)),
        ("[{'a':1},{'a':2|}]", "[{'a':1},{'a':3}]", Err(Contradiction)),
    ] {
        assert_eq!(joined(first, &[rest]), whole.map(json), "{first} {rest}");
    }
}

#[test]
fn an_opening_has_one_place_in_the_list() {
    let zeros = ",0".repeat(20);
    for (cut, start) in [
        ("{'a':0,'l':[1,2|]}", "{'a':0,'l':[2"),
        ("[5,1,2,2|]", "[1,2,2"),
        ("[1,2,3,2|]", "[3,2"),
        ("[[1],[2],[3,4|]]", "[[2],[3,4"),
        (&format!("[5,6{zeros}|]"), "[6"),
        (&format!("[7,6,5,0,6{zeros}|]"), "[5,0,6"),
        (&format!("[[[1]],[[5]{},[0|]]]", ",[0]".repeat(20)), "[[[1]],[[5]"),
    ] {
        assert_eq!(opening(&piece(cut)), start.replace('\'', "\""), "{cut}");
    }
}

#[test]
fn a_run_that_fills_most_of_a_reply_is_a_loop() {
    let list = |before: usize| {
        let distinct: String = (0..before).map(|number| format!("{number},")).collect();
        format!("[{distinct}{}1|]", "1,2,".repeat(10))
    };
    assert_eq!(joined(&list(5), &[]), Err(Loop));
    assert!(joined(&list(50), &[]).is_ok());
}

#[test]
fn corrected_items_go_back_in_their_own_places() {
    let (cells, wrapped) = ("[[1,'?'],[2,'?'],[3,0]]", "[{'r':{'n':1}},{'r':{'n':2}},{'r':{}}]");
    for (answer, paths, reply, whole) in [
        ("[1,'?',3,'?']", "1 3", "[2,4]", Ok("[1,2,3,4]")),
        ("[1,'?',3]", "1", "[9,2,9]", Ok("[1,2,3]")),
        (cells, "0.1 1.1", "[[1,5],[2,6]]", Ok("[[1,5],[2,6],[3,0]]")),
        ("[['?',2],[2,2]]", "0", "[[2]]", Ok("[[2],[2,2]]")),
        ("[1,'?',3]", "1", "[2,3]", Err(WrongCount(1))),
        (cells, "0.1 1.1", "[[2,6],[1,5]]", Err(WrongItem)),
        (wrapped, "0.r.a 1.r.a", "[{'r':{'n':2,'a':0}},{'r':{'n':1,'a':0}}]", Err(WrongItem)),
    ] {
        let mut value = json(answer);
        let put = put_back(&mut value, &json(reply), &marks(paths), &Schema::compile(None));
        assert_eq!(put.map(|_| value).map_err(|flaw| flaw.kind), whole.map(json), "{reply}");
    }
}

#[test]
fn a_repair_may_lose_only_items_that_had_issues() {
    let ranked = "[{'n':1,'a':'x','b':'?'},{'n':2,'a':'y','b':7}]";
    for (refused, paths, repaired, is_lost) in [
        ("[1,'?',3]", "1", "[3.0]", true),
        ("[1,'?',3]", "1", "[1,2]", true),
        ("[1,1,'?']", "2", "[1,2]", true),
        ("[1,'?',3]", "1", "[3.0,1]", false),
        (ranked, "0.b", "[{'n':1,'a':'y','b':7}]", false),
        (ranked, "0.b", "[{'n':1,'a':'x','b':7}]", true),
        ("[null,{'n':2,'a':'y','b':7}]", "0", "[{'n':1,'a':'y','b':7}]", true),
        ("[{'n':1},{'n':2,'a':0,'l':[1,2]}]", "0.a", "[{'n':2,'a':0,'l':[1]}]", true),
    ] {
        let loss =
            find_loss(&json(refused), &json(repaired), &marks(paths), &Schema::compile(None));
        assert_eq!(loss.is_some(), is_lost, "{refused} {repaired}");
    }
}
