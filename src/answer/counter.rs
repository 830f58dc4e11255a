//! Cuts broken JSON into tokens, and counts the values under each key.
//!
//! Any bracket or quote may be the broken one, so no tree is built. Each key is listed with the
//! values after it: 400 rows are 400 times the key `id`, whatever became of their braces.

use serde::Serialize;

use super::options::Options;
use super::sure::{CountedToken, WORD, unquoted};
use crate::json::Json;
use crate::json::number::fits_javascript;
use crate::locate::Span;
use crate::read::{Source, SyntaxFlaw};
use crate::shape::Schema;

/// How far a word is followed in search of a closing quote whose opening one is missing.
const MAX_UNOPENED_STRING: usize = 400;
/// How many of an object's keys a repeated one is looked for among.
const MAX_KEYS_COMPARED: usize = 64;
/// Past this many answers, a repeated key starts another without a search through the text.
pub(super) const MAX_ANSWERS: usize = 64;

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

/// A list or an object that seems to be open.
struct Bracket {
    opener: u8,
    /// The tally that a list's records count for. In a record, that is until it has been counted.
    owner: Option<usize>,
    /// The tallies of an object's keys.
    keys: Vec<usize>,
}

pub(super) struct Counter<'a> {
    text: &'a str,
    schema: &'a Schema,
    hit_token_limit: bool,
    /// Where the reader stopped, unless that is the end of the text.
    error: Option<usize>,
    /// Whether numbers are parted by a comma and a space, so that `1,000` is one number.
    has_spaced_commas: bool,
    /// The last is being counted. A list's key that comes twice begins another.
    pub answers: Vec<Vec<Tally>>,
    pub tokens: Vec<CountedToken>,
    open: Vec<Bracket>,
    /// Whether the brackets have matched so far.
    is_sound: bool,
    /// How many values the last key had at its last `]`.
    closed_with: Option<usize>,
}

impl<'a> Counter<'a> {
    pub fn new(text: &'a str, schema: &'a Schema, span: Option<&Span>, options: Options) -> Self {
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
    pub fn count(&mut self, mut at: usize, end: usize) -> usize {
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
