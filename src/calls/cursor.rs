//! Takes markup apart from left to right, and collects the calls in it.

use std::ops::Range;

use super::name::{is_name_byte, match_name};
use crate::read::{Reader, Source, Tape};

/// A call that was written in a reply's text.
#[derive(Default)]
pub struct TextCall {
    /// The tool's name.
    pub name: String,
    /// JSON, which may need mending.
    pub arguments: String,
    /// Where `arguments` stands in the reply, if it stands there as it is.
    pub arguments_at: Option<usize>,
    /// Whether its markup writes the string "5" and the number 5 alike.
    pub is_untyped: bool,
    /// The arguments with `None` as a string, if that word is one value and the markup has no types.
    pub none_as_word: Option<String>,
    /// Its own share of the markup, which may hold several calls.
    pub written: Range<usize>,
}

/// A stretch of a reply that is calls and not text.
pub struct CallMarkup {
    /// Where it stands.
    pub span: Range<usize>,
    /// At least one. Each has the name of the offered tool that it means, if there is one.
    pub calls: Vec<TextCall>,
    /// Whether it is cut or malformed, or in a form that is not read.
    pub is_broken: bool,
    /// Whether it is written as code, as an example would be: in a fence, or as a bare `find(id=7)`.
    pub is_code: bool,
}

/// A place in a whole reply. After a failure it stands where reading stopped.
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    pub max_depth: usize,
    /// The latest name of a tool, which is all that is kept of markup that cannot be read.
    pub name: String,
    pub calls: Vec<TextCall>,
    /// Where the markup of the next call starts.
    call_start: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, max_depth: usize) -> Self {
        Cursor { text, at, max_depth, name: String::new(), calls: Vec::new(), call_start: at }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The first byte after any white space.
    pub fn peek(&self) -> Option<u8> {
        self.rest().trim_start().bytes().next()
    }

    /// Passes white space and then `word`, in any letter case, or else stays.
    pub fn take(&mut self, word: &str) -> bool {
        let start = self.after_blank();
        let found = Source::whole(self.text).has(start, word) == Ok(true);
        if found {
            self.at = start + word.len();
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Option<()> {
        self.take(word).then_some(())
    }

    /// Passes `closer`, which servers strip from the end of a reply when it is a stop token.
    pub fn close(&mut self, closer: &str) -> Option<()> {
        (self.take(closer) || self.peek().is_none()).then_some(())
    }

    /// Passes `word`, and gives the text before it.
    pub fn until(&mut self, word: &str) -> Option<&'a str> {
        let before = self.rest().split_once(word).map(|(before, _)| before);
        self.at = before.map_or(self.text.len(), |before| self.at + before.len() + word.len());
        before
    }

    pub fn word(&mut self) -> &'a str {
        self.at = self.after_blank();
        let word = &self.rest()[..self.rest().bytes().take_while(|&b| is_name_byte(b)).count()];
        self.at += word.len();
        word
    }

    /// Reads a list or an object, whose root is node zero of `tape`. The tape is whole either way.
    pub fn json(&mut self, tape: &mut Tape) -> Option<()> {
        self.peek().filter(|byte| matches!(byte, b'{' | b'['))?;
        let mut reader = Reader::new(self.after_blank(), self.max_depth);
        let end = reader.advance(Source::whole(self.text), tape).ok();
        self.at = end.unwrap_or_else(|| {
            reader.abandon(tape);
            self.text.floor_char_boundary(reader.position())
        });
        end.map(|_| ())
    }

    /// Reads JSON as the arguments of the call whose name was the latest.
    pub fn json_arguments(&mut self) -> Option<()> {
        let start = self.after_blank();
        self.json(&mut Tape::default())?;
        self.add(self.text[start..self.at].to_owned(), Some(start));
        Some(())
    }

    /// Adds a call whose arguments are these members of a JSON object.
    pub fn add_members(&mut self, members: &[String]) {
        self.add(format!("{{{}}}", members.join(",")), None);
    }

    pub fn add(&mut self, arguments: String, arguments_at: Option<usize>) {
        let written = std::mem::replace(&mut self.call_start, self.at)..self.at;
        let name = self.name.clone();
        self.calls.push(TextCall { name, arguments, arguments_at, written, ..TextCall::default() });
    }

    /// Leaves one call without arguments, which stands for markup that could not be read.
    pub fn keep_only_name(&mut self) {
        self.calls.clear();
        self.call_start = self.at;
        self.add("{}".to_owned(), None);
    }

    /// Whether a call so far names one of these tools.
    pub fn calls_any(&self, tools: &[&str]) -> bool {
        self.calls.iter().any(|call| match_name(&call.name, tools).is_some())
    }

    fn after_blank(&self) -> usize {
        self.text.len() - self.rest().trim_start().len()
    }
}
