use super::*;

const TOOLS: [&str; 2] = ["tide_table", "purge"];
const OFFER: Offer = Offer { tools: &TOOLS, untagged: &TOOLS };

#[test]
fn a_name_matches_only_where_one_tool_can_be_meant() {
    let tools = ["tide_table", "getUser", "get_user"];
    for (written, tool) in [
        ("Tide_Table", Some("tide_table")),
        ("tideTable", Some("tide_table")),
        ("functions.tide_table:0", Some("tide_table")),
        ("tide_table<|channel|>commentary", Some("tide_table")),
        ("functions.get_user", Some("get_user")),
        ("GetUser", None),
        ("harbour.tide_table", None),
        ("tide_table:delete", None),
        ("tide_tables", None),
        ("", None),
    ] {
        assert_eq!(match_name(written, &tools), tool, "{written}");
    }
}

#[test]
fn surroundings_are_listed_by_number() {
    assert!(Surroundings::ALL.iter().enumerate().all(|(number, each)| *each as usize == number));
}

/// Markup is made of these, so their random rows reach every state that real text would.
const PIECES: &str = "<tool_call> </tool_call> <function=purge> </function> <parameter=a> \
    </parameter> <｜DSML｜tool_calls> <｜DSML｜invoke </｜DSML｜invoke> <｜DSML｜parameter name=\"purge\"> \
    </｜DSML｜parameter> <|channel|> analysis to=purge <|message|> <|start|>assistant [TOOL_CALLS] \
    [ARGS] <|tool_call> call: <tool_call|> <|\"|> purge {\"name\":\"purge\",\"arguments\": \
    {\"arguments\": {} { } [ ] \" ' \\ ` ``` ~~~ > < , : é 🙂 ◁ <think> </think> \n \n \
    <arg_key> </arg_key> <arg_value> </arg_value> ```json <TOOLCALL> <|tool_calls_section_begin|> \
    <|tool_call_begin|> <|tool_call_argument_begin|> <｜tool▁calls▁begin｜> <｜tool▁call▁begin｜> \
    [purge( a= ) <|open|>tools<|sep|> <|open|>call <|sep|> tool=\"purge\" <|open|>argument \
    ]<]minimax[>[ ]<]minimax[>[<tool_call> ]<]minimax[>[<invoke <a> </a>";

#[test]
fn a_stream_lets_through_no_byte_of_markup_and_nothing_panics() {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let mut seed = 1u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let mut with_markup = 0;
    for _ in 0..20_000 {
        let text: String = (0..1 + random(14)).map(|_| pieces[random(pieces.len())]).collect();
        let found = find_calls(&text, OFFER, None, 64).markup;
        with_markup += usize::from(!found.is_empty());
        assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{text}");
        assert!(found.iter().all(|each| !each.span.is_empty() && !each.calls.is_empty()), "{text}");

        let (mut at_once, mut in_chunks, mut end) = (Walk::START, Walk::START, 0);
        at_once.screen(&text, OFFER);
        while end < text.len() {
            end = text.ceil_char_boundary(end + 1 + random(6));
            in_chunks.screen(&text[..end], OFFER);
        }
        assert_eq!(in_chunks.at, at_once.at, "{text}");
        // A call that no tag marks is known only once it is the whole reply.
        let mut held_back = found.iter().filter(|each| !each.is_code && !each.is_broken);
        let is_shown = |first: &CallMarkup| first.span.start < in_chunks.at;
        // So is one in reasoning that is never closed, which a stream shows as reasoning.
        let is_reasoning =
            matches!(in_chunks.surroundings, Surroundings::Reasoning | Surroundings::Analysis);
        assert!(is_reasoning || !held_back.next().is_some_and(is_shown), "{text}");
    }
    assert!(with_markup > 2000);
}
