//! Decides which backslashes of a string are TeX's. Models write `\frac` and `\times` with one
//! backslash, which JSON reads as a form feed and a tab.
//!
//! Each rule has its sample in `tests/mending/tex.test.mjs`.

use super::formula::{Delimiters, Formula};
use super::halt::{Stop, SyntaxFlaw};
use super::source::Source;
use super::tex_names::{Likeness, MAX_NAME_BYTES, ends_with_drive, is_known, likeness};

/// What a backslash that starts a legal escape turns out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// What JSON says.
    Escape,
    /// The start of a command with a name of this length.
    Command(usize),
    /// The same, provided that the string shows TeX before it ends.
    CommandInTex(usize),
    /// With the next, the `\\` that ends a row.
    RowBreak,
}

/// What one string has shown of TeX so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tex {
    /// Whether anything shows it to be TeX.
    pub is_shown: bool,
    /// Whether it has a backslash that JSON would have wanted doubled.
    pub has_single: bool,
    /// Whether it has one that looks like a path's or a regular expression's.
    pub has_stray: bool,
    /// An escape that has two readings if the writer leaves TeX's backslashes single.
    pub unclear_if_single: Option<usize>,
    /// One that has two unless the writer doubles them.
    unclear_unless_doubled: Option<usize>,
    /// A `\\` outside an environment, which has two if the writer doubles others.
    unclear_if_doubled: Option<usize>,
    has_doubled: bool,
    /// How many environments are open whose `\begin` has one backslash.
    environments: usize,
    /// Where the latest name with one backslash ended, or zero.
    name_end: usize,
    /// Where the latest run of four or more backslashes ended.
    run_end: usize,
    delimiters: Delimiters,
}

/// A backslash, with the text around it.
pub(super) struct Backslash<'a> {
    source: Source<'a>,
    at: usize,
    content_start: usize,
    /// The letters after it, and the byte after those.
    name: &'a str,
    next: u8,
}

impl<'a> Backslash<'a> {
    pub fn new(source: Source<'a>, content_start: usize, at: usize) -> Result<Self, Stop> {
        let mut end = at + 1;
        while source.byte(end)?.is_ascii_alphabetic() && end - at <= MAX_NAME_BYTES {
            end += 1;
        }
        let (name, next) = (&source.text[at + 1..end], source.byte(end)?);
        Ok(Backslash { source, at, content_start, name, next })
    }

    fn before(&self) -> &'a [u8] {
        &self.source.text.as_bytes()[self.content_start..self.at]
    }

    /// Whether it is joined to a word, a drive or a dot, as in a path or a table's row.
    fn is_joined(&self) -> bool {
        match self.before() {
            [.., b':' | b'.'] => true,
            [.., a, b] => a.is_ascii_alphabetic() && b.is_ascii_alphabetic(),
            _ => false,
        }
    }

    /// Whether it stands between two terms, as in `x \ne 0`, where a letter e would make no sense.
    fn has_operands(&self) -> Result<bool, Stop> {
        let after = self.at + 1 + self.name.len() + usize::from(self.next == b' ');
        let starts_term = |byte: u8| byte.is_ascii_alphanumeric() || b"-(\\".contains(&byte);
        let before = self.before().strip_suffix(b" ").unwrap_or(self.before());
        let letters = before.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let ends_term = match before[..before.len() - letters].last() {
            Some(b'\\') => true,
            Some(last) if letters == 0 => last.is_ascii_digit() || b")}]|".contains(last),
            // A longer word is prose.
            _ => letters == 1,
        };
        Ok(ends_term && starts_term(self.source.byte(after)?))
    }

    /// Whether its escape gives a control character that is hardly meant: the backspace of
    /// `\bword\b`, the form feed of `src\files`, or the tab of `C:\temp`.
    pub fn is_unmeant(&self, is_key: bool) -> bool {
        let is_drive = ends_with_drive(self.before());
        match self.name.as_bytes() {
            // A string of one backspace is that key.
            [b'b'] => !self.before().is_empty() || self.next != b'"',
            [b'b', ..] => true,
            // A schema may declare a key with a form feed, and that key must stay readable.
            [b'f', b'a'..=b'z', ..] => !is_key,
            // `Vitamin C:\nit helps` has a line break, and `in C:\new\x` has none.
            [b'n', b'a'..=b'z', ..] => {
                is_drive && (self.before().len() == 2 || b"\\.".contains(&self.next))
            }
            [b'r' | b't', b'a'..=b'z', ..] => is_drive,
            _ => false,
        }
    }

    fn starts_line(&self) -> bool {
        matches!(self.before(), [.., b'\n' | b'\t'] | [.., b'\\', b'n' | b't'])
    }
}

impl Tex {
    /// Reads a backslash before `b`, `f`, `n`, `r` or `t`.
    pub fn read_letter(&mut self, slash: &Backslash) -> Result<Meaning, Stop> {
        let Backslash { name, next, at, .. } = *slash;
        let (likeness, letter) = (likeness(name), name.as_bytes()[0]);
        // No text has a backspace or a form feed in a formula, so those need no list of names.
        let is_rare = matches!(letter, b'b' | b'f');
        if likeness == Likeness::Unknown && !(is_rare && name.len() > 1) {
            return self.read_unknown(slash, is_rare);
        }
        let has_argument = next == b'{' || next == b'^' && likeness != Likeness::Unknown;
        if has_argument && likeness != Likeness::Letter {
            return Ok(self.take_command(slash));
        }
        let is_break = letter == b'n';
        let is_apart = match slash.before() {
            [] | [.., b' ' | b'$' | b'('] => true,
            _ => at == self.name_end || !is_break && !slash.is_joined(),
        };
        if likeness == Likeness::Distinct && is_apart {
            return Ok(self.take_command(slash));
        }
        let formula = self.delimiters.around(slash.source, slash.content_start, at)?;
        let is_spaced = slash.before().ends_with(b" ") && next == b' ';
        // A displayed formula may have several lines, but hardly one that ends in a space.
        let may_break_line = is_break && formula == Some(Formula::Display) && !is_spaced;
        match (likeness, formula) {
            (Likeness::Letter, _)
                if name == "ne"
                    && (is_spaced || formula == Some(Formula::Inline))
                    && slash.has_operands()? => {}
            (Likeness::Letter, Some(_)) if !may_break_line || next == b'}' => {
                return SyntaxFlaw::UnclearEscape.at(at);
            }
            (Likeness::Letter | Likeness::Wordlike, Some(_))
                if likeness == Likeness::Letter || may_break_line && !self.has_single =>
            {
                self.unclear_unless_doubled.get_or_insert(at);
                return Ok(self.leave_unclear(at));
            }
            (_, Some(_)) => {}
            // `\ne.g.` and `\ni)`
            (Likeness::Letter, None) if matches!(next, b'.' | b')') && name != "nu" => {
                return Ok(Meaning::Escape);
            }
            (Likeness::Distinct, None) if name != "neq" => {
                return Ok(Meaning::CommandInTex(name.len()));
            }
            (Likeness::Wordlike, None)
                if slash.before().is_empty() || is_apart && !is_break && !slash.starts_line() =>
            {
                return Ok(Meaning::CommandInTex(name.len()));
            }
            _ => return Ok(self.leave_unclear(at)),
        }
        Ok(self.take_command(slash))
    }

    /// An escape before no name that we know. It may still be a rare command, or a path.
    fn read_unknown(&mut self, slash: &Backslash, is_rare: bool) -> Result<Meaning, Stop> {
        let is_unclear = match slash.name.as_bytes() {
            [b'n', b'a'..=b'z', rest @ ..] => {
                let is_drive =
                    matches!(slash.before(), [b'A'..=b'Z', b':'] | [.., b' ', b'C'..=b'Z', b':']);
                let Backslash { source, content_start, at, .. } = *slash;
                is_drive
                    || slash.next == b'{'
                    || self.has_single
                        && rest.len() > 1
                        && self.delimiters.around(source, content_start, at)?
                            == Some(Formula::Inline)
            }
            [b'r' | b't', _, ..] => !slash.starts_line() || slash.next == b'{',
            _ => is_rare,
        };
        if slash.name.starts_with('n')
            && matches!(self.delimiters.bracket, Some((Formula::Inline, _)))
        {
            self.delimiters.bracket = None;
        }
        Ok(if is_unclear { self.leave_unclear(slash.at) } else { Meaning::Escape })
    }

    /// Reads a backslash that starts no legal escape, and so is kept whatever it means.
    pub fn read_illegal(&mut self, slash: &Backslash) -> Result<(), Stop> {
        let Backslash { source, content_start, at, name, next } = *slash;
        if name.is_empty() {
            self.is_shown |= match next {
                b'(' | b'[' => true,
                b'$' => source.byte(at + 2)?.is_ascii_digit(),
                b'%' => slash.before().last().is_some_and(u8::is_ascii_digit),
                _ => false,
            };
            self.note_delimiter(slash, true);
        } else {
            let is_joined = slash.is_joined() && at != self.name_end;
            let is_listed = is_known(name);
            let is_command = name.len() > 1 && next == b'{'
                || is_listed && !is_joined
                || !matches!(name.as_bytes(), [b'a'..=b'z'])
                    && self.delimiters.around(source, content_start, at)?.is_some();
            if is_command {
                self.take_command(slash);
            } else {
                // `BC\cdot AC` is joined too, but no path goes on from it.
                let is_path = is_joined && (!is_listed || matches!(next, b'\\' | b'.'));
                self.has_stray |= name.len() == 1 || is_path;
            }
        }
        self.has_single = true;
        Ok(())
    }

    /// Reads `\\`, which is JSON's way to write one backslash and TeX's way to end a row. `slash`
    /// is the second of the two.
    pub fn read_pair(&mut self, slash: &Backslash) -> Result<Meaning, Stop> {
        let Backslash { source, name, next, .. } = *slash;
        let at = slash.at - 1;
        if at == self.run_end || source.has(at + 2, "\\\\")? {
            self.run_end = at + 2;
            return Ok(Meaning::Escape);
        }
        let in_rows = self.environments > 0;
        let is_row_break = match (name.len(), next) {
            (0, b' ' | b'\n' | b'\r' | b'0'..=b'9' | b'-') => self.is_shown && self.has_single,
            (0, b'\\') if source.has(at + 2, "\\n")? => self.is_shown && self.has_single,
            (0, b'\\' | b'&') | (1, _) => in_rows,
            _ => false,
        };
        if is_row_break {
            if !in_rows {
                self.unclear_if_doubled.get_or_insert(at);
            }
            return Ok(Meaning::RowBreak);
        }
        let is_command = name.len() > 1 && (next == b'{' || is_known(name));
        let is_symbol = name.is_empty() && b"()[]{}$%&#_,;!|".contains(&next);
        if is_command || !in_rows && (is_symbol || name.len() > 1) {
            self.is_shown |=
                is_command && (next == b'{' || !Backslash { at, ..*slash }.is_joined());
            self.has_doubled = true;
            // `/\\[/` is a regular expression, and opens no formula.
            if next != b'[' || !b"/'|).*+?".contains(&source.byte(at + 3)?) {
                self.note_delimiter(slash, false);
            }
            return Ok(Meaning::Escape);
        }
        Ok(self.leave_unclear(at))
    }

    /// The escape that leaves a finished string with two readings, if one does.
    pub fn unclear_escape(&self) -> Option<usize> {
        let by_style =
            if self.has_doubled { self.unclear_if_doubled } else { self.unclear_unless_doubled };
        self.unclear_if_single.filter(|_| self.is_shown && self.has_single).or(by_style)
    }

    fn leave_unclear(&mut self, at: usize) -> Meaning {
        self.unclear_if_single.get_or_insert(at);
        Meaning::Escape
    }

    fn take_command(&mut self, slash: &Backslash) -> Meaning {
        (self.is_shown, self.has_single) = (true, true);
        self.name_end = slash.at + 1 + slash.name.len();
        self.note_delimiter(slash, true);
        Meaning::Command(slash.name.len())
    }

    fn note_delimiter(&mut self, slash: &Backslash, is_single: bool) {
        let bracket = &mut self.delimiters.bracket;
        match (slash.name, slash.next) {
            ("", b'(') => *bracket = Some((Formula::Inline, is_single)),
            ("", b'[') => *bracket = Some((Formula::Display, is_single)),
            ("", b')' | b']') => *bracket = None,
            ("begin", _) => {
                bracket.get_or_insert((Formula::Display, is_single));
                self.environments += usize::from(is_single);
            }
            ("end", _) => {
                self.environments = self.environments.saturating_sub(1);
                *bracket = bracket.filter(|_| self.environments > 0);
            }
            _ => {}
        }
    }
}
