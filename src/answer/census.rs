//! Counts what a reply held when it cannot be read, so that its repair can be held to that.
//!
//! Any bracket or quote may be the broken one, so no tree is built. Each key is listed with the
//! values after it: 400 rows are 400 times the key `id`, whatever became of their braces.

use serde::Serialize;

use super::options::Options;
use super::reply::{locate, read_located};
use super::standing::{Standing, standing};
use super::sure::{CountedToken, Doubts, SurePart, WORD, sure_part, unquoted, without_prose};
use crate::flaw::Flaw;
use crate::flaw::FlawKind::{
    InsideSchema, LeftoverItems, LeftoverValue, LostDigits, MayBeExample, RepeatedKey, Syntax,
    ToolCall,
};
use crate::json::Json;
use crate::json::number::fits_javascript;
use crate::locate::{Locator, Span, is_mark};
use crate::read::{Document, Kind, Reader, Source, SyntaxFlaw, Tape};
use crate::shape::{Accepts, Schema};

/// How far a word is followed in search of a closing quote whose opening one is missing.
const MAX_UNOPENED_STRING: usize = 400;
/// How many of an object's keys a repeated one is looked for among.
const MAX_KEYS_COMPARED: usize = 64;
/// Past this many answers, a repeated key starts another without a search through the text.
const MAX_ANSWERS: usize = 64;
/// At how many places a broken answer is read to see whether it starts anew there.
const MAX_NEW_STARTS: usize = 8;

/// One key of a reply, with what stands under it.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// The key as written. What stands before any key has the empty one.
    pub key: String,
    /// Whether the schema has this key.
    pub is_declared: bool,
    /// Whether a list opens after it.
    pub is_list: bool,
    /// The JSON of its value, or of each item in its lists. A record or a doubtful value is empty.
    pub values: Vec<String>,
}

/// What an unreadable reply held.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Census {
    /// The keys of each value that was put forward as the answer, with the items left beside it.
    pub answers: Vec<Vec<Tally>>,
    /// The parts of the reply that were counted.
    pub text: String,
    /// What each of the values that may be the answer says beyond doubt.
    pub sure: Vec<SurePart>,
    /// The comments in the last of those, and all that follows it.
    pub remarks: String,
}

/// Counts a reply's keys and values.
pub fn take_census(text: &str, schema: &Schema, options: Options) -> Census {
    let locator = locate(text, options);
    match decoded(text, &locator.spans, schema) {
        Some(text) => census_of(&text, &locate(&text, options), schema, options),
        None => census_of(text, &locator, schema, options),
    }
}

/// A reply whose one value is JSON in a string, as `"{\"qty\": 3, \"price\": }"` is, with that JSON
/// in the string's place. The string may be cut.
fn decoded(text: &str, spans: &[Span], schema: &Schema) -> Option<String> {
    let [span] = spans else { return None };
    if !span.is_scalar || schema.shape(schema.root).has(Accepts::STRING) {
        return None;
    }
    let written = &text[span.start..span.end];
    let closed = || Json::parse(&format!("{}\"", written.trim_end_matches('\\')));
    let string = Json::parse(written).or_else(closed)?;
    let json = string.as_str().filter(|it| it.trim_start().starts_with(['{', '[']))?;
    Some([&text[..span.start], json, &text[span.end..]].concat())
}

fn census_of(text: &str, locator: &Locator, schema: &Schema, options: Options) -> Census {
    let (document, spans) = (Document { text, tape: &locator.tape }, &locator.spans);
    let flaw = read_located(text, locator, schema, options).err();
    let kind = flaw.as_ref().map(|flaw| flaw.kind);
    let mut answers: Vec<Vec<Tally>> = Vec::new();
    let (mut reached, mut last_answer, mut has_leftover) = (0, "", false);
    let mut counted_text = String::new();
    let mut versions: Vec<Vec<CountedToken>> = Vec::new();
    let mut rivals = Vec::new();
    let mut count = |text: &str, start: usize, span: Option<&Span>, is_answer: bool| {
        let mut counter = Counter::new(text, schema, span, options);
        let end = counter.count(start, span.map_or(text.len(), |span| span.end));
        counted_text += &text[start..end];
        let mut counted = counter.answers.into_iter();
        if let Some(answer) = answers.last_mut().filter(|_| !is_answer) {
            answer.extend(counted.next().into_iter().flatten());
        }
        answers.extend(counted);
        (end, without_prose(counter.tokens))
    };
    if spans.is_empty() && text.trim_end().ends_with(['}', ']']) {
        versions.push(count(text, 0, None, true).1);
    }
    for span in spans {
        let standing = standing(document, span, schema);
        if span.start < reached || standing == Standing::Echo {
            continue;
        }
        let written = &text[span.start..span.end];
        let key = span.nodes.clone().find(|&id| document.node(id).is_key());
        let key = key.map(|key| document.string(key)).unwrap_or_default();
        let is_item_key = |&item: &usize| {
            schema.shape(item).objects.iter().any(|object| object.names.contains(&key))
        };
        let is_item = schema.outline.items.iter().any(is_item_key)
            && (written.starts_with('{') || schema.shape(schema.root).lists.is_empty());
        // `"tags": ["a", "b"]}` has lost the brace that opens it.
        let before = text[..span.start].trim_end().strip_suffix("\":");
        let own_key = before.and_then(|it| it.rfind('"').filter(|&at| at >= reached));
        // A row that the prose quotes from the answer is not one more.
        let is_quoted = last_answer.len() > written.len() && last_answer.contains(written);
        let is_meant = standing == Standing::Attempt
            || span.leads && (standing != Standing::Ignored || span.halt.is_some());
        if (is_meant || is_item || own_key.is_some()) && !(is_item && is_quoted) {
            let is_answer = is_meant && (!is_item || has_root_key(document, span, schema));
            let start = own_key.unwrap_or(span.start);
            let may_be_answer = is_answer || is_meant && fits_root(document, span, schema);
            let is_first = may_be_answer && versions.is_empty();
            let (end, tokens) =
                match is_first.then(|| new_start(text, span, schema, options)).flatten() {
                    Some(again) => {
                        let before = without_lead_in(&text[..again.start], span.start);
                        let first = Span { end: span.end.min(before.len()), ..span.clone() };
                        versions.push(count(before, start, Some(&first), true).1);
                        count(text, again.start, Some(&again), true)
                    }
                    // The answer is whole, and `Correction: "tags": ["zinc"]` need not add to it.
                    None if kind == Some(LeftoverValue) => {
                        count(&text[..span.end], start, Some(span), is_answer || own_key.is_some())
                    }
                    None => count(text, start, Some(span), is_answer),
                };
            reached = end;
            versions.extend(may_be_answer.then_some(tokens));
            has_leftover |= !is_answer;
            last_answer = if is_answer { written } else { last_answer };
        } else if standing == Standing::Rival && schema.outline.declares(&key) {
            rivals.push(span);
        }
    }
    // Rows that stand one below the other have no bracket, and are a list all the same.
    if let Some(root) = answers.first_mut().and_then(|tallies| tallies.first_mut())
        && has_leftover
        && root.values.is_empty()
        && schema.shape(schema.root).objects.is_empty()
    {
        (root.is_list, root.values) = (true, vec![String::new()]);
    }
    // Where the reply itself contests its values, as with a second answer, only their number holds.
    let is_slip = matches!(kind, Some(Syntax(_) | RepeatedKey | LostDigits | LeftoverItems));
    if answers.len() > 1 || !is_slip && !has_leftover && !spans.is_empty() {
        answers.iter_mut().flatten().for_each(|tally| tally.values.fill(String::new()));
    }
    // The items of an example are not owed.
    if kind == Some(MayBeExample) {
        answers.clear();
    }
    let tokens = versions.last().map_or(&[][..], Vec::as_slice);
    let last_end = tokens.last().map(|token| token.1.end);
    let is_broken = matches!(kind, Some(Syntax(_)));
    let end = last_end.map(|end| if is_broken { past_spare_closers(text, end) } else { end });
    let remarks = end.map(|end| remarks_of(text, tokens, end)).unwrap_or_default();
    let may_have_more = versions.len() + rivals.len() > 1
        || has_leftover
        || end != last_end
        || !remarks.chars().all(is_mark)
        || kind == Some(Syntax(SyntaxFlaw::Fragment));
    let doubts = end.and_then(|end| doubts_of(text, locator, end, flaw));
    let doubts = doubts.map(|it| Doubts { may_have_more, ..it });
    let mut sure = Vec::new();
    if let Some(doubts) = doubts.filter(|_| versions.len() + rivals.len() <= MAX_ANSWERS) {
        for span in rivals {
            let mut counter = Counter::new(text, schema, Some(span), options);
            counter.count(span.start, span.end);
            versions.push(without_prose(counter.tokens));
        }
        sure.extend(versions.iter().map(|it| sure_part(text, it, &doubts, schema, options)));
    }
    Census { answers, text: counted_text, sure, remarks }
}

/// Where a broken answer ends that seemed to end at `start`. After `{"a": "x "y" }`, the text
/// `", "b": 1}` closes what it has not opened, so it is the rest of the answer and no prose.
fn past_spare_closers(text: &str, start: usize) -> usize {
    let (mut end, mut depth) = (start, 0_usize);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            b'}' | b']' => end = at + 1,
            _ => {}
        }
    }
    end
}

/// What stands between an answer's tokens, and after its `end`.
fn remarks_of(text: &str, tokens: &[CountedToken], end: usize) -> String {
    let gaps = tokens.windows(2).map(|pair| text[pair[0].1.end..pair[1].1.start].trim());
    gaps.chain([&text[end..]]).filter(|gap| !gap.is_empty()).collect::<Vec<_>>().join("\n")
}

/// What is in doubt in the answers, which end at `last_end`. It is `None` if they may be no answers at all.
fn doubts_of(text: &str, locator: &Locator, last_end: usize, flaw: Option<Flaw>) -> Option<Doubts> {
    let mut doubts = Doubts::default();
    match flaw.map(|flaw| (flaw.kind, flaw.at)) {
        Some((MayBeExample | ToolCall | InsideSchema, _)) => return None,
        Some((LeftoverValue, _)) if locator.in_reasoning() => return None,
        Some((LeftoverValue, at)) => doubts.is_overruled = at <= Some(last_end),
        Some((Syntax(_), _)) | None => {}
        Some((_, at)) => doubts.flawed = at,
    }
    // What stands between two answers leads up to the second.
    for stretch in locator.stretches.iter().filter(|it| it.range.end > last_end) {
        doubts.mention(text.get(stretch.range.start.max(last_end)..stretch.range.end)?);
    }
    Some(doubts)
}

/// A whole answer that follows one which broke off, as in `{"a": 1, "b": Let me redo that: {"a": 2}`.
/// It opens as the first did, and stands where no value of the first belongs.
fn new_start(text: &str, span: &Span, schema: &Schema, options: Options) -> Option<Span> {
    span.halt?;
    let opening = text[span.start..span.end].split_inclusive(':').next()?;
    let is_out_of_place = |&at: &usize| {
        let before = text[..at].trim_end();
        let key = before.strip_suffix(':').and_then(|it| it.rsplit([' ', '\n', ',', '{']).next());
        at > span.start
            && !before.ends_with(['[', ',', '}'])
            && key.is_none_or(|it| {
                !it.ends_with(['"', '\'']) && !schema.outline.declares_anywhere(it)
            })
    };
    let starts = text.match_indices(opening).map(|(at, _)| at).filter(is_out_of_place);
    starts.take(MAX_NEW_STARTS).find_map(|start| {
        let mut reader = Reader::new(start, options.max_depth);
        let end = reader.advance(Source::whole(text), &mut Tape::default()).ok()?;
        let is_last = !text[end..].contains(['}', ']']);
        is_last.then(|| Span { start, end, halt: None, ..span.clone() })
    })
}

/// A text without a last line such as `Let me redo that:`, unless the byte `start` is on that line.
fn without_lead_in(text: &str, start: usize) -> &str {
    let lines = text.trim_end().rsplit_once('\n');
    let is_lead_in = |line: &str| line.ends_with([':', '.']) && !line.contains('"');
    lines.filter(|&(head, line)| head.len() > start && is_lead_in(line)).map_or(text, |it| it.0)
}

/// Whether a span may be the root object though it starts like a row, as both may with `id`.
fn fits_root(document: Document, span: &Span, schema: &Schema) -> bool {
    let outline = &schema.outline;
    let is_inner = |key: &str| outline.declares_anywhere(key) && !outline.declares(key);
    schema.shape(schema.root).lists.is_empty()
        && !span.nodes.is_empty()
        && document.node(span.nodes.start).kind == Kind::Object
        && !document.children(span.nodes.start).any(|key| is_inner(&document.string(key)))
}

/// Whether a span is an object with a list of the answer's, which a row with the same first key lacks.
fn has_root_key(document: Document, span: &Span, schema: &Schema) -> bool {
    schema.shape(schema.root).lists.is_empty()
        && document.children(span.nodes.start).any(|key| {
            key + 1 < span.nodes.end
                && document.node(key).is_key()
                && document.node(key + 1).kind == Kind::List
                && schema.outline.declares(&document.string(key))
        })
}

/// A list or an object that seems to be open.
struct Bracket {
    opener: u8,
    /// The tally that a list's records count for. In a record, that is until it has been counted.
    owner: Option<usize>,
    /// The tallies of an object's keys.
    keys: Vec<usize>,
}

struct Counter<'a> {
    text: &'a str,
    schema: &'a Schema,
    hit_token_limit: bool,
    /// Where the reader stopped, unless that is the end of the text.
    error: Option<usize>,
    /// Whether numbers are parted by a comma and a space, so that `1,000` is one number.
    has_spaced_commas: bool,
    /// The last is being counted. A list's key that comes twice begins another.
    answers: Vec<Vec<Tally>>,
    tokens: Vec<CountedToken>,
    open: Vec<Bracket>,
    /// Whether the brackets have matched so far.
    is_sound: bool,
    /// How many values the last key had at its last `]`.
    closed_with: Option<usize>,
}

impl<'a> Counter<'a> {
    fn new(text: &'a str, schema: &'a Schema, span: Option<&Span>, options: Options) -> Self {
        let halt = span.and_then(|span| span.halt).filter(|halt| halt.flaw != SyntaxFlaw::Cut);
        let written = span.map_or(text, |span| &text[span.start..span.end]);
        Counter {
            text,
            schema,
            hit_token_limit: options.hit_token_limit,
            error: halt.map(|halt| halt.at),
            has_spaced_commas: written
                .split(", ")
                .skip(1)
                .any(|it| it.starts_with(char::is_numeric)),
            answers: vec![vec![Tally { is_declared: true, ..Tally::default() }]],
            tokens: Vec::new(),
            open: Vec::new(),
            is_sound: true,
            closed_with: None,
        }
    }

    fn tallies(&mut self) -> &mut Vec<Tally> {
        let last = self.answers.len() - 1;
        &mut self.answers[last]
    }

    fn tally(&mut self) -> &mut Tally {
        let last = self.tallies().len() - 1;
        &mut self.tallies()[last]
    }

    /// Counts from `at` to `end`, and on for as long as the text looks like more of the same value.
    fn count(&mut self, mut at: usize, end: usize) -> usize {
        let source = Source::whole(self.text);
        // The last bracket, comma or colon, or a quote for a value.
        let mut previous = b',';
        while let Some(first) = source.char_at(at) {
            let (rest, is_past) = (&self.text[at..], at >= end);
            let sign = source.sign(at).map_or(0, |(sign, _)| sign);
            let mut length = first.len_utf8();
            let is_new_value =
                matches!(sign, b'{' | b'[') && !b",:[".contains(&previous) && !self.awaits_value();
            if is_past && (is_new_value || source.has_fence(at) == Ok(true)) {
                break;
            }
            if let Some(comment) = comment_length(rest).or(first.is_whitespace().then_some(length))
            {
                // A line break may stand for a comma.
                previous = if first == '\n' && previous == b'"' { b',' } else { previous };
                at += comment;
                continue;
            }
            match sign {
                b'{' | b'[' => self.enter(sign, previous),
                b'}' | b']' => self.leave(sign),
                b',' | b':' => {}
                _ => {
                    length = string_length(rest).unwrap_or_else(|| self.word_length(rest));
                    let is_json = Json::parse(&rest[..length]).is_some();
                    if is_past && !is_json && rest[..length].trim().contains(' ') {
                        break;
                    }
                    if !is_past || is_json || previous == b',' || rest[length..].starts_with(':') {
                        self.take(at, at + length, is_json, previous);
                    }
                }
            }
            let is_at_error = self.error.is_some_and(|error| (at..at + length).contains(&error));
            if is_at_error && !rest.starts_with("..") && first != '…' {
                self.doubt_last_value();
            }
            previous = if b"{[]},:".contains(&sign) { sign } else { WORD };
            self.tokens.push((previous, at..at + length));
            at += length;
        }
        if self.tallies().len() > 1 {
            self.end_tally();
        }
        at
    }

    fn awaits_value(&mut self) -> bool {
        let tally = self.tally();
        !tally.key.is_empty() && !tally.is_list && tally.values.is_empty()
    }

    fn enter(&mut self, opener: u8, previous: u8) {
        let around = self.open.last().filter(|around| around.opener == b'[');
        let mut owner = around.and_then(|around| around.owner);
        if opener == b'[' && (previous == b':' || self.tally().values.is_empty()) {
            self.tally().is_list = true;
            owner = owner.or(Some(self.tallies().len() - 1));
        }
        self.open.push(Bracket { opener, owner, keys: Vec::new() });
    }

    fn leave(&mut self, closer: u8) {
        if closer == b']' {
            // `"sums": 1, 2]` has lost the bracket that opens it.
            let tally = self.tally();
            tally.is_list |= tally.values.len() > 1;
            self.closed_with = Some(tally.values.len());
        }
        self.keep_one_value();
        let opener = if closer == b']' { b'[' } else { b'{' };
        self.is_sound &= self.open.last().is_some_and(|it| it.opener == opener);
        self.count_record();
        self.open.pop_if(|it| it.opener == opener);
    }

    /// Counts the open record as an item of its list, for as long as it is sure which list that is.
    fn count_record(&mut self) {
        let record = self.open.last_mut().filter(|it| it.opener == b'{');
        if let Some(owner) = record.and_then(|it| it.owner.take()).filter(|_| self.is_sound)
            && let Some(tally) = self.tallies().get_mut(owner)
        {
            tally.values.push(String::new());
        }
    }

    /// Takes a string or a word, as a key or as a value.
    fn take(&mut self, start: usize, end: usize, is_json: bool, previous: u8) {
        let (token, after) = (self.text[start..end].trim(), self.text[end..].trim_start());
        let name = unquoted(token);
        let is_in_object = self.open.last().is_some_and(|it| it.opener == b'{');
        // In `"tags"}:`, a stray sign stands before the colon.
        let after =
            after.strip_prefix(is_punctuation).filter(|it| it.starts_with(':')).unwrap_or(after);
        let may_be_key = after.starts_with([':', '：']) || is_in_object && after.starts_with('[');
        let is_declared = may_be_key && self.schema.outline.declares_anywhere(name);
        if is_declared || may_be_key && is_in_object && previous != b':' {
            let is_list = after.trim_start_matches([':', ' ']).starts_with('[');
            let tally = Tally { key: name.to_owned(), is_declared, is_list, values: vec![] };
            return self.take_key(tally, end);
        }
        // `...` and `<row>` stand for items, and are none.
        if !is_json
            && (token.starts_with(['.', '…', '<']) || !token.contains(char::is_alphanumeric))
        {
            return;
        }
        // A value with no comma before it is a piece of the last.
        if previous == b'"' && !self.tally().values.is_empty() {
            return self.doubt_last_value();
        }
        // On a line of its own after the answer, it is an item that was left over.
        let ends_line = after.is_empty() || self.text[end..].starts_with(['\n', '\r']);
        let is_left_over = is_json && ends_line && self.open.is_empty();
        self.closed_with.take_if(|_| is_left_over);
        let is_sure = is_json
            && (!after.is_empty() || is_left_over && !self.hit_token_limit)
            && (!token.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                || fits_javascript(token));
        self.tally().values.push(if is_sure { token.to_owned() } else { String::new() });
    }

    fn take_key(&mut self, mut tally: Tally, end: usize) {
        self.end_tally();
        if self.open.last().is_none_or(|it| it.opener == b'[') {
            // A brace is missing. In `"rows":["id":1`, the list has a record all the same.
            let list = self.tally();
            list.values.resize(list.values.len().max(usize::from(list.is_list)), String::new());
            self.is_sound = false;
            self.open.push(Bracket { opener: b'{', owner: None, keys: Vec::new() });
        }
        self.count_record();
        let is_one_of_many = self.answers.len() > MAX_ANSWERS;
        let (depth, Some(tallies)) = (self.open.len(), self.answers.last_mut()) else { return };
        let keys = &mut self.open[depth - 1].keys;
        let mut recent = keys.iter().rev().take(MAX_KEYS_COMPARED);
        if let Some(&earlier) =
            recent.find(|&&at| tallies.get(at).is_some_and(|it| it.key == tally.key))
        {
            if depth > 1 || !tally.is_list {
                // One of the two is wrong. The second gets a name that no answer has.
                tallies[earlier].values.fill(String::new());
                (tally.key, tally.is_declared, tally.is_list) = ("\0".to_owned(), false, false);
            } else if keys.len() > MAX_KEYS_COMPARED
                || is_one_of_many
                || starts_over(self.text, end)
            {
                keys.clear();
                return self.answers.push(vec![tally]);
            }
        }
        keys.push(tallies.len());
        tallies.push(tally);
    }

    /// What follows a key's last `]` is a broken key and its value, as in `"tags":["a"],"n" 1`.
    fn end_tally(&mut self) {
        if let Some(count) = self.closed_with.take() {
            self.tally().values.truncate(count);
        }
        self.keep_one_value();
    }

    /// A key that has no list has one value, as in `"n": 1,000`.
    fn keep_one_value(&mut self) {
        let tally = self.tally();
        if !tally.is_list && tally.values.len() > 1 {
            tally.values = vec![String::new()];
        }
    }

    fn doubt_last_value(&mut self) {
        let last = self.tallies().iter_mut().rev().take(2).find_map(|it| it.values.last_mut());
        last.into_iter().for_each(String::clear);
    }

    /// The length of a number or a bare word, or of a string that has lost its opening quote.
    fn word_length(&self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let is_grouping = |at: usize| {
            let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
            self.has_spaced_commas && bytes[at] == b',' && is_digit(at - 1) && is_digit(at + 1)
        };
        let ends_word = |at: usize| {
            b"{[]},:\n".contains(&bytes[at]) && !is_grouping(at) || bytes[at..].starts_with(b" //")
        };
        let end = (1..bytes.len()).find(|&at| ends_word(at)).unwrap_or(bytes.len());
        let mut near = 1..bytes.len().min(MAX_UNOPENED_STRING);
        let quote = near.find(|&at| matches!(bytes[at], b'"' | b'\n') && bytes[at - 1] != b'\\');
        let is_closing = |&at: &usize| bytes[at] == b'"' && ends_value(&text[at + 1..]);
        let is_text = text.starts_with(char::is_alphabetic) && Json::parse(&text[..end]).is_none();
        quote.filter(is_closing).filter(|_| is_text).map_or(end, |at| end.max(at + 1))
    }
}

/// Whether the list after the byte `at` starts with an item that was written before, so that
/// `"l": [1, 2], "l": [1, 2, 3]` is two answers, while `"l": [1, 2], "l": [3]` is one.
fn starts_over(text: &str, at: usize) -> bool {
    let list = text[at..].trim_start_matches(|c: char| c.is_whitespace() || ":[".contains(c));
    let ends: &[char] = if list.starts_with('{') { &['}'] } else { &[',', ']'] };
    text[..at].contains(list.split(ends).next().unwrap_or(list).trim_end())
}

fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] | [b'#', b' ', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(text.find("*/").map_or(text.len(), |at| at + 2)),
        _ => None,
    }
}

fn ends_value(after: &str) -> bool {
    after.trim_start_matches(' ').chars().next().is_none_or(|c| ",:[]{}\r\n/，：".contains(c))
}

/// The length of the string that starts the text, if one does.
fn string_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|c| "\"'“".contains(*c))?;
    let (start, closer) = (quote.len_utf8(), if quote == '“' { '”' } else { quote });
    // In `[1,"2,3]` and `{"tags:["a"]}`, the quote opens no string.
    let head = &text[start..text.floor_char_boundary(MAX_UNOPENED_STRING)];
    let (content, after) = head.split_once(closer).unwrap_or((head, "?"));
    let value = content.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let is_key = value.strip_prefix(':').is_some_and(|it| it.trim_start().starts_with(['[', '{']));
    if !ends_value(after)
        && (is_key || !content.is_empty() && !content.contains(char::is_alphabetic))
    {
        return None;
    }
    let (mut inner, mut is_escaped) = (None, false);
    for (at, c) in text.char_indices().skip(1) {
        if c == closer && !is_escaped {
            if ends_value(&text[at + c.len_utf8()..]) {
                // In `"x},{"id":`, the closing quote is missing and the last two are the next string's.
                let end = inner.map(|inner| text[..inner].trim_end_matches(is_punctuation).len());
                return Some(end.unwrap_or(at + c.len_utf8()));
            }
            let may_open = text[..at].trim_end().ends_with([',', '{', '[', ':']);
            inner = (may_open && !text[at + c.len_utf8()..].starts_with(' ')).then_some(at);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    Some(text.trim_end_matches(is_punctuation).len())
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "{[]},:".contains(c)
}
