//! Picks out what a refused reply says beyond doubt, from the tokens that the census has cut it into.
//!
//! A value is sure if it is plain and what follows it shows that it has ended. The sure values are
//! put together as a reply of their own, with `null` for the rest, and that is aligned like any other.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::draft::read_draft;
use super::leak::may_have_leak;
use super::options::Options;
use crate::align::{NO_VALUE_WORDS, is_tally, may_be_filler};
use crate::fix::FixKind::{BareWord, ControlCharacter, CurlyQuotes, PythonLiteral, SingleQuotes};
use crate::json::number::fits_javascript;
use crate::json::quoted;
use crate::read::{END, Kind, Reader, Source, Tape};
use crate::shape::Schema;

/// The sign of a token that is a string, a number or a bare word.
pub(super) const WORD: u8 = b'"';
/// The most words of prose that are taken for one key, as `unit price` is for `unitPrice`.
const MAX_KEY_WORDS: usize = 3;
/// With those that mending knows, the words that may say that a field has no value.
const LACKING_WORDS: [&str; 9] =
    ["no", "not", "nan", "tbd", "missing", "unclear", "unspecified", "unavailable", "unstated"];
/// The item that ends a list whose length is sure. `ts/repair/long/sure.ts` knows it too.
const LIST_END: &str = r#""\u0000""#;

/// A bracket, a comma, a colon or a [`WORD`], with its bytes.
pub(super) type CountedToken = (u8, Range<usize>);

/// What one answer says beyond doubt.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SurePart {
    /// Aligned. What is in doubt is `null`, and a list ends where the places of its items become unsure.
    pub json: String,
    /// The same with each doubtful field as a string, and a NUL after a list whose length is sure.
    pub written: String,
    /// Whether a closing brace may be lost, so that a field belongs further out than it stands.
    pub lacks_brace: bool,
}

/// What the reply as a whole casts doubt on.
#[derive(Default)]
pub(super) struct Doubts {
    /// The keys that prose after the answer may be correcting, as in `Sorry, the qty is 4`.
    pub mentioned: HashSet<String>,
    /// Whether that prose overrules a value without its key. That may be any number, or a value that it names.
    pub is_overruled: bool,
    /// A byte of the value that the reply was refused for.
    pub flawed: Option<usize>,
    /// Whether something beside the answer may add to its lists.
    pub may_have_more: bool,
}

impl Doubts {
    /// Notes all that may be a key in this prose.
    pub fn mention(&mut self, prose: &str) {
        let words: Vec<_> = prose.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        for at in 0..words.len() {
            for end in at..words.len().min(at + MAX_KEY_WORDS) {
                self.mentioned.insert(words[at..=end].concat().to_ascii_lowercase());
            }
        }
        // Not every script has spaces, so there a key goes by its first letter.
        self.mentioned.extend(prose.chars().filter(|c| !c.is_ascii()).map(String::from));
    }

    fn mentions(&self, key: &str) -> bool {
        let letter = key.chars().find(|c| !c.is_ascii()).map(String::from);
        let word = || key.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
        !self.mentioned.is_empty() && self.mentioned.contains(&letter.unwrap_or_else(word))
    }
}

/// Whether a text may only say that there is no value, as `N/A`, `-`, `not given` and a cut `nul` do.
pub fn may_say_none(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_lacking = |word| NO_VALUE_WORDS.contains(&word) || LACKING_WORDS.contains(&word);
    NO_VALUE_WORDS.iter().any(|word| word.starts_with(text))
        || !text.contains(char::is_numeric) && text.split([' ', '_', ',']).any(is_lacking)
}

/// The tokens of an answer, without those of any prose after its last bracket.
pub(super) fn without_prose(mut tokens: Vec<CountedToken>) -> Vec<CountedToken> {
    let count = |signs: &[u8]| tokens.iter().filter(|token| signs.contains(&token.0)).count();
    if count(b"}]") >= count(b"{[")
        && let Some(last) = tokens.iter().rposition(|token| b"}]".contains(&token.0))
    {
        tokens.truncate(last + 1);
    }
    tokens
}

/// The sure part of the answer that these tokens make.
pub(super) fn sure_part(
    text: &str,
    tokens: &[CountedToken],
    doubts: &Doubts,
    schema: &Schema,
    options: Options,
) -> SurePart {
    let count = |sign: u8| tokens.iter().filter(|token| token.0 == sign).count();
    let first = tokens.first().map_or(END, |token| token.0);
    let braces = count(b'{') + usize::from(first == WORD);
    let is_closed = tokens.last().is_some_and(|token| token.0 == b'}');
    let lacks_brace = is_closed && braces > count(b'}');
    let sifter = Sifter {
        text,
        tokens,
        doubts,
        schema,
        max_depth: options.max_depth,
        at: usize::from(first != WORD),
        spare_braces: count(b'}').saturating_sub(braces),
        spare_brackets: count(b']').saturating_sub(count(b'[')),
        has_loose_backslash: tokens.iter().rev().skip(1).any(|(_, bytes)| {
            let token = text[bytes.clone()].trim();
            token.contains('\\') && plain_kind(token).is_none()
        }),
        open_lists: 0,
        slips: 0,
        is_depth_unsure: false,
        keeps_doubtful: false,
        has_repeated_key: false,
        are_lengths_sure: false,
    };
    let sift = |sifter: &mut Sifter| {
        let sifted = if first == b'[' { sifter.list(0) } else { sifter.object(0) };
        let draft = sifted.and_then(|it| read_draft(&it, schema, options));
        draft.and_then(|draft| draft.candidate.reading.json).unwrap_or_else(|| "null".to_owned())
    };
    let mut done = sifter.clone();
    let json = sift(&mut done);
    // Any slip may be a bracket that closed a list early, or may have swallowed an item.
    let are_lengths_sure = done.slips + sifter.spare_braces + sifter.spare_brackets == 0
        && done.at == tokens.len()
        && !(doubts.may_have_more || done.has_repeated_key || lacks_brace);
    let written = sift(&mut Sifter { keeps_doubtful: true, are_lengths_sure, ..sifter });
    SurePart { json, written, lacks_brace }
}

/// The type of a token that is one whole value, and whose reading took no judgement.
fn plain_kind(token: &str) -> Option<Kind> {
    let mut tape = Tape::default();
    let end = Reader::new(0, 1).advance(Source::whole(token), &mut tape).ok()?;
    let is_plain = tape.fixes.iter().all(|fix| {
        matches!(fix.kind, BareWord | SingleQuotes | CurlyQuotes | PythonLiteral | ControlCharacter)
    });
    let kind = tape.nodes.first()?.kind;
    (end == token.len() && is_plain && kind != Kind::Hole).then_some(kind)
}

fn is_dots(token: &str) -> bool {
    let content = token.trim_start_matches(['"', '\'']);
    content.starts_with("..") || content.starts_with('…')
}

pub(super) fn unquoted(token: &str) -> &str {
    token.trim_matches(|c: char| "\"'“”‘’".contains(c))
}

/// Each method that reads a value gives its text, or nothing if no part of it is sure.
#[derive(Clone)]
struct Sifter<'a> {
    text: &'a str,
    tokens: &'a [CountedToken],
    doubts: &'a Doubts,
    schema: &'a Schema,
    max_depth: usize,
    at: usize,
    /// How many of the closing braces ahead nothing has opened.
    spare_braces: usize,
    spare_brackets: usize,
    /// After `"C:\dir"`, the `\t` of `"C:\temp"` may be no escape either.
    has_loose_backslash: bool,
    open_lists: usize,
    /// How many tokens were out of place so far.
    slips: usize,
    /// Whether a spare brace may have ended an object early, or the brace that it ends was lost.
    is_depth_unsure: bool,
    /// Whether it gives [`SurePart::written`].
    keeps_doubtful: bool,
    /// Whether a key came twice, as where two records ran together or a list goes on.
    has_repeated_key: bool,
    /// Whether a list that was closed has all its items.
    are_lengths_sure: bool,
}

impl<'a> Sifter<'a> {
    fn sign(&self, at: usize) -> u8 {
        self.tokens.get(at).map_or(END, |token| token.0)
    }

    fn token(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| self.text[token.1.clone()].trim())
    }

    /// The spaces and comments between a token and the next.
    fn gap_after(&self, at: usize) -> &'a str {
        let end = self.tokens.get(at + 1).map_or(self.text.len(), |next| next.1.start);
        &self.text[self.tokens[at].1.end..end]
    }

    fn is_key(&self, at: usize) -> bool {
        self.sign(at) == WORD && self.sign(at + 1) == b':'
    }

    fn slip(&mut self) {
        self.slips += 1;
        self.is_depth_unsure |= self.spare_braces > 0;
    }

    fn value(&mut self, depth: usize) -> Option<String> {
        let (at, sign) = (self.at, self.sign(self.at));
        if matches!(sign, b',' | b'}' | END) {
            return None;
        }
        if self.is_key(at) || matches!(sign, b':' | b']') || depth >= self.max_depth {
            self.at += usize::from(!self.is_key(at));
            self.slip();
            return None;
        }
        self.at += 1;
        match sign {
            b'{' => self.object(depth + 1),
            b'[' => self.list(depth + 1),
            _ if self.is_sure(at) => Some(self.token(at).to_owned()),
            _ => {
                // A string whose quote is lost may have swallowed the end of its record.
                if self.token(at).contains(['{', '}']) || is_dots(self.token(at)) {
                    self.slip();
                }
                let is_field = self.keeps_doubtful && at > 0 && self.sign(at - 1) == b':';
                is_field.then(|| quoted(unquoted(self.token(at))))
            }
        }
    }

    fn object(&mut self, depth: usize) -> Option<String> {
        let mut members: Vec<(&str, Option<String>)> = Vec::new();
        let mut places = HashMap::default();
        loop {
            let at = self.at;
            match self.sign(at) {
                END => break,
                b',' => self.at += 1,
                b'}' => {
                    self.at += 1;
                    if depth > 0 || self.spare_braces == 0 {
                        self.is_depth_unsure |= self.spare_braces > 0;
                        break;
                    }
                    // After the last spare brace, what is left can only be the root's.
                    self.spare_braces -= 1;
                    self.is_depth_unsure = self.spare_braces > 0;
                }
                b']' => {
                    self.slip();
                    if self.spare_brackets == 0 && self.open_lists > 0 {
                        break;
                    }
                    self.spare_brackets = self.spare_brackets.saturating_sub(1);
                    self.at += 1;
                }
                WORD if self.is_key(at) => {
                    let (key, name) = (self.token(at), unquoted(self.token(at)));
                    let is_sure = matches!(plain_kind(key), Some(Kind::String | Kind::Word))
                        && (at == 0 || self.sign(at - 1) != b':')
                        && (self.keeps_doubtful || !self.doubts.mentions(name));
                    self.at += 2;
                    let is_astray = self.is_depth_unsure;
                    let value = self.value(depth);
                    if is_astray {
                        continue;
                    }
                    let place = *places.entry(name).or_insert(members.len());
                    let value = value.filter(|_| is_sure);
                    match members.get_mut(place) {
                        Some(_) if self.keeps_doubtful => {}
                        Some((_, earlier)) => {
                            self.has_repeated_key = true;
                            drop(earlier.take_if(|it| Some(&*it) != value.as_ref()))
                        }
                        None => members.push((if is_sure { key } else { "" }, value)),
                    }
                }
                _ => {
                    // The last token may be a key that was cut.
                    if self.sign(at + 1) != END {
                        self.slip();
                    }
                    self.value(depth);
                }
            }
        }
        if !self.keeps_doubtful {
            members.iter().find(|(_, value)| value.is_some())?;
        }
        let mut json = String::from("{");
        for (key, value) in members.iter().filter(|(key, _)| !key.is_empty()) {
            json.extend([key, ":", value.as_deref().unwrap_or("null"), ","]);
        }
        Some(json + "}")
    }

    /// The items up to the first slip, which may have added one or swallowed one.
    fn list(&mut self, depth: usize) -> Option<String> {
        let (mut json, slips) = (String::from("["), self.slips);
        self.open_lists += 1;
        loop {
            let at = self.at;
            match self.sign(at) {
                END => break,
                b']' => {
                    self.at += 1;
                    json += if self.are_lengths_sure { LIST_END } else { "" };
                    break;
                }
                b',' if self.sign(at + 1) != b',' => self.at += 1,
                sign if matches!(sign, b',' | b'}') || self.is_key(at) => {
                    self.slip();
                    // The list has lost its bracket, unless a record in it has lost its opening brace.
                    if sign != b',' && self.spare_braces == 0 {
                        break;
                    }
                    self.spare_braces -= usize::from(sign == b'}');
                    self.is_depth_unsure = self.spare_braces > 0;
                    self.at += 1;
                }
                _ => {
                    // A comment may stand for items that were left out.
                    self.slips += usize::from(!self.gap_after(at - 1).trim().is_empty());
                    let item = self.value(depth);
                    // A record with no sure field is one item all the same.
                    let item = item.or_else(|| (self.sign(at) == b'{').then(|| "{}".to_owned()));
                    self.slips += usize::from(item.is_none() && self.sign(self.at) != END);
                    if let Some(item) = item.filter(|_| self.slips == slips) {
                        json.extend([&item, ","]);
                    }
                }
            }
        }
        self.open_lists -= 1;
        (json.len() > 1).then(|| json + "]")
    }

    fn is_sure(&self, at: usize) -> bool {
        let (token, doubts) = (self.token(at), self.doubts);
        let (content, kind) = (unquoted(token), plain_kind(token));
        let is_in_doubt = match kind {
            Some(Kind::Number) => !fits_javascript(token),
            Some(Kind::String) => {
                self.has_loose_backslash && token.contains('\\')
                    || token.contains(char::REPLACEMENT_CHARACTER)
                    || may_be_filler(content.as_bytes()) && !content.starts_with('(')
                    || is_tally(content)
                    || content.starts_with('<') && content.ends_with('>')
                    || may_have_leak(token, self.schema)
            }
            kind => !matches!(kind, Some(Kind::True | Kind::False | Kind::Null)),
        };
        !(is_in_doubt
            || self.is_depth_unsure
            || doubts.is_overruled
                && (content.starts_with(|c: char| c.is_numeric() || c == '-')
                    || !content.is_empty() && doubts.mentions(content))
            || doubts.flawed.is_some_and(|byte| self.tokens[at].1.contains(&byte)))
            && self.has_ended(at, kind == Some(Kind::Number))
    }

    /// Whether what follows a value can be no part of it, as `000` is in `1,000`.
    fn has_ended(&self, at: usize, is_number: bool) -> bool {
        let (next, beyond) = (self.sign(at + 1), self.sign(at + 2));
        let is_apart = |at: usize| !self.gap_after(at).is_empty();
        match next {
            END => !is_number || self.gap_after(at).contains('\n'),
            b'}' | b']' => {
                beyond != b':' && (beyond != WORD || is_apart(at + 1) && self.is_key(at + 2))
            }
            WORD => self.gap_after(at).contains('\n') && self.is_key(at + 1),
            b',' if beyond == END => !is_number || is_apart(at + 1),
            b',' if beyond == WORD => {
                let word = self.token(at + 2);
                let name = unquoted(word).split(['"', '\'', ':', ' ']).next().unwrap_or("");
                let is_item = self.open_lists > 0 && self.sign(at - 1) != b':';
                let is_cut_key = self.sign(at + 3) == END && word.starts_with(['"', '\'']);
                is_item && plain_kind(word).is_some()
                    || self.is_key(at + 2) && !word.starts_with(char::is_numeric)
                    || is_cut_key
                    || is_dots(word)
                    || self.schema.outline.declares_anywhere(name)
            }
            // In `1,,5` the digits may go on.
            b',' => !is_number || !self.token(at + 3).starts_with(char::is_numeric),
            _ => false,
        }
    }
}
