//! Calls that no known tag marks, and that only the whole reply shows to be calls. Unnoticed, they
//! would be taken for the answer.

use std::ops::Range;

use super::cursor::{CallMarkup, Cursor};
use super::envelope::{NAME_KEYS, read_envelopes};
use super::markup::read_markup;
use super::name::{Offer, is_name_byte};
use super::opener::{Syntax, opener};
use super::python::read_python;
use crate::locate::{Locator, is_label};
use crate::read::Source;
use crate::shape::Schema;

/// A tool's name must come this early in a call whose form is not known.
const MAX_LEAD_BYTES: usize = 160;

/// The call that is all of `prose`, in a fence or not.
pub(super) fn call_that_fills(
    text: &str,
    prose: Range<usize>,
    offer: Offer,
    answer: Option<&Schema>,
    max_depth: usize,
) -> Option<CallMarkup> {
    let code = inside_code(text, prose.clone());
    let body = code.clone().unwrap_or(prose.clone());
    let mut cursor = Cursor::new(&text[..body.end], body.start, max_depth);
    let is_json = matches!(cursor.peek()?, b'{' | b'[');
    let is_whole = read_known(&mut cursor, offer).is_some() && cursor.peek().is_none();
    if !is_whole {
        cursor.name = tool_at_head(text[body].trim(), offer, answer)?.to_owned();
        cursor.keep_only_name();
    }
    let is_code = code.is_some() || !is_json;
    Some(CallMarkup { span: prose, calls: cursor.calls, is_broken: !is_whole, is_code })
}

/// The calls written as JSON anywhere in the text, fences included. Where an answer is expected,
/// the arguments of `{"name": "weather", "input": {"city": "Oslo"}}` could pass for it.
pub(super) fn calls_among_values(text: &str, offer: Offer, max_depth: usize) -> Vec<CallMarkup> {
    let mut locator = Locator::new(max_depth);
    locator.advance(Source::whole(text));
    let calls = locator.spans.iter().filter_map(|span| {
        let mut cursor = Cursor::new(&text[..span.end], span.start, max_depth);
        let is_call = read_envelopes(&mut cursor, false)? && cursor.calls_any(offer.untagged);
        let span = span.start..span.end;
        is_call.then_some(CallMarkup { span, calls: cursor.calls, is_broken: false, is_code: true })
    });
    calls.collect()
}

/// What stands inside the fence or the backticks that are all of a stretch.
fn inside_code(text: &str, stretch: Range<usize>) -> Option<Range<usize>> {
    let written = text[stretch.clone()].trim_end();
    let mark = written.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let mut inside = written.trim_start_matches(mark);
    if written.len() - inside.len() >= 3 {
        // The rest of a fence's first line names a language.
        inside = inside.split_once('\n').map_or(inside, |(_, code)| code);
    }
    let start = stretch.start + written.len() - inside.len();
    Some(start..start + inside.trim_end_matches(mark).len())
}

/// Reads calls in any known form, for as long as they follow each other.
fn read_known(cursor: &mut Cursor, offer: Offer) -> Option<()> {
    while let Some(first) = cursor.peek() {
        let syntax = opener(Source::whole(cursor.rest().trim_start()), offer).ok()?;
        let first_item = cursor.rest().trim_start().trim_start_matches(['[', ' ']);
        match syntax {
            // `[find_dog(name="Rex")]` is a call even if there is no such tool.
            None if first == b'[' && first_item.starts_with(char::is_alphabetic) => {
                read_python(cursor)?
            }
            Some(Syntax::Untagged { .. }) | None if matches!(first, b'{' | b'[') => {
                read_envelopes(cursor, false)?.then_some(())?;
                // `{"name": "find_dog", "arguments": {…}}` is a call even if there is no such tool.
                // `{"name": "Adam", "parameters": {…}}` is data.
                let is_function = cursor.name.starts_with(char::is_lowercase)
                    && cursor.name.bytes().all(is_name_byte)
                    && offer.untagged.len() == offer.tools.len();
                (is_function || cursor.calls_any(offer.untagged)).then_some(())?;
            }
            Some(syntax) => read_markup(cursor, syntax)?,
            // SQL's `NOW()` is no call of a tool named `now`.
            None => read_python(cursor).filter(|_| offer.tools.contains(&cursor.name.as_str()))?,
        }
    }
    cursor.calls.first().map(|_| ())
}

/// The tool that a reply names at its head, if it has the build of a call: markup or a short label,
/// the name, and brackets to its end. `<use_tool name="find"><id>7</id></use_tool>`,
/// `print(api.find(id=7))` and `Action: find↵Input: {"id": 7}` have. `Use find(id).` has not.
fn tool_at_head<'a>(reply: &str, offer: Offer<'a>, answer: Option<&Schema>) -> Option<&'a str> {
    let head = &reply[..reply.floor_char_boundary(MAX_LEAD_BYTES)];
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let mentions = offer
        .tools
        .iter()
        .flat_map(|tool| head.match_indices(tool).map(move |(at, _)| (at, *tool)));
    let (start, tool) = mentions
        .filter(|(at, tool)| {
            !reply[..*at].ends_with(is_in_word) && !reply[at + tool.len()..].starts_with(is_in_word)
        })
        .min()?;
    let (lead, rest) = (&reply[..start], &reply[start + tool.len()..]);
    let is_call = match lead.split_once('{') {
        Some((lead, json)) => is_lead_in(lead) && json_names_tool(json, tool, rest, answer),
        None => is_lead_in(lead) && rest.contains(['(', '{', '<']) && !starts_sentence(lead, rest),
    };
    (is_call && reply.ends_with([')', '}', ']', '>'])).then_some(tool)
}

/// Whether the text outside tags is at most a label: `Tool call: `, `to=functions.`, or nothing.
fn is_lead_in(lead: &str) -> bool {
    let mut outside = lead.split('<').enumerate().map(|(index, piece)| match index {
        0 => piece,
        _ => piece.split_once('>').map_or("", |(_, after)| after),
    });
    outside.all(|piece| match piece.trim().strip_suffix(':') {
        Some(label) => label.is_empty() || is_label(label),
        None => {
            !piece.contains(['"', '\''])
                && !piece.trim_start().contains(' ')
                && piece.split_whitespace().count() <= 1
        }
    })
}

/// `find is a tool (for ids)`, but not `find {"id": 7}`, `find json{…}` or `<find id="7">`.
fn starts_sentence(lead: &str, rest: &str) -> bool {
    let next_word = rest.strip_prefix(' ').and_then(|rest| rest.split(' ').next());
    !lead.ends_with('<') && next_word.is_some_and(|word| !word.contains(['{', '=']))
}

/// Whether the name after `json`, which starts inside an object, is that of a call:
/// `{"tool": "find", "id": 7}` or `{"find": {"id": 7}}`, but not `{"source": "find"}`, nor an
/// object that starts with a key of the answer.
fn json_names_tool(json: &str, name: &str, after_name: &str, answer: Option<&Schema>) -> bool {
    let strings = json.split(['"', '\'']).skip(1).step_by(2);
    let strings: Vec<_> = strings.filter(|string| !string.is_empty()).collect();
    let is_key = after_name.trim_start_matches(['"', '\'']).trim_start().starts_with(':');
    let is_call = match strings.last() {
        Some(key) => !is_key && (NAME_KEYS.contains(key) || matches!(*key, "function" | "action")),
        None => is_key && after_name.contains('{'),
    };
    let may_be_answer = answer.is_some_and(|Schema { outline, .. }| {
        outline.keyless_objects || outline.declares(strings.first().unwrap_or(&name))
    });
    is_call && !may_be_answer
}
