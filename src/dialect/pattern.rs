//! Respells a `pattern` in the few forms that every release of llama.cpp turns into a right grammar.
//!
//! Any other loses the grammar, or ends the server. The grammar matches a string's JSON text, so a
//! pattern that can match a quote, a backslash or a control, as `.` and `\s` can, has no such form.

/// llama.cpp refuses a grammar that repeats one thing 2,000 times.
pub const MAX_REPEATS: usize = 1000;
const MAX_GROUP_DEPTH: usize = 20;

/// The same pattern in those forms: `^\d+(?:\.\d)?$` is `^[0-9]+([.][0-9])?$`.
pub fn for_grammar(pattern: &str) -> Option<String> {
    let rest = pattern.strip_prefix('^')?.strip_suffix('$')?.as_bytes();
    let mut speller = PatternSpeller { rest, spelt: "^".into() };
    // In `^a|b$` each branch has only one anchor, so a `|` must stand in a group.
    speller.sequence(0)?;
    speller.rest.is_empty().then(|| speller.spelt + "$")
}

/// What a part of a pattern amounts to.
#[derive(Clone, Copy)]
struct Extent {
    may_be_empty: bool,
    /// The most times that its counts write one thing out.
    repeats: usize,
}

struct PatternSpeller<'a> {
    rest: &'a [u8],
    spelt: String,
}

impl PatternSpeller<'_> {
    fn take(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn skip(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn sequence(&mut self, depth: usize) -> Option<Extent> {
        let mut whole = Extent { may_be_empty: true, repeats: 1 };
        loop {
            let atom = self.atom(depth)?;
            let part = self.repeated(atom)?;
            whole.may_be_empty &= part.may_be_empty;
            whole.repeats = whole.repeats.max(part.repeats);
            if matches!(self.rest, [] | [b'|' | b')', ..]) {
                return Some(whole);
            }
        }
    }

    fn atom(&mut self, depth: usize) -> Option<Extent> {
        match self.take()? {
            b'(' if depth < MAX_GROUP_DEPTH => return self.group(depth + 1),
            b'[' => self.class()?,
            // As a class, since llama.cpp reads `a\.+` as `(a\.)+`.
            b'\\' => {
                let members = escaped(self.take()?)?;
                self.spelt += &format!("[{members}]");
            }
            byte if is_plain(byte) && !b".()|*+?{}$".contains(&byte) => {
                self.spelt.push(byte.into());
            }
            _ => return None,
        }
        Some(Extent { may_be_empty: false, repeats: 1 })
    }

    fn group(&mut self, depth: usize) -> Option<Extent> {
        self.skip("?:");
        self.spelt.push('(');
        let mut whole = Extent { may_be_empty: false, repeats: 1 };
        loop {
            let branch = self.sequence(depth)?;
            whole.may_be_empty |= branch.may_be_empty;
            whole.repeats = whole.repeats.max(branch.repeats);
            let end = self.take()?;
            self.spelt.push(end.into());
            if end == b')' {
                return Some(whole);
            }
        }
    }

    fn class(&mut self) -> Option<()> {
        let (mut members, mut has_hyphen) = (String::new(), false);
        while !self.skip("]") {
            let member = match self.take()? {
                b'\\' => escaped(self.take()?)?,
                byte => is_plain(byte).then(|| char::from(byte).to_string())?,
            };
            if let [b'-', end, ..] = *self.rest
                && end != b']'
            {
                let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
                let [start] = *member.as_bytes() else { return None };
                kinds.iter().find(|is_kind| is_kind(&start) && is_kind(&end) && start <= end)?;
                members += &format!("{member}-{}", char::from(end));
                self.rest = &self.rest[2..];
            } else if member == "-" {
                has_hyphen = true;
            } else {
                members += &member;
            }
        }
        // A grammar has no `\-`, but a hyphen that stands last is no range.
        members.extend(has_hyphen.then_some('-'));
        self.spelt += &format!("[{members}]");
        (!members.is_empty()).then_some(())
    }

    fn repeated(&mut self, atom: Extent) -> Option<Extent> {
        let (length, least, most) = match self.rest {
            [b'?', ..] => (1, 0, 1),
            [b'*', ..] => (1, 0, 2),
            [b'+', ..] => (1, 1, 2),
            [b'{', rest @ ..] => {
                let counts = str::from_utf8(rest.split(|&byte| byte == b'}').next()?).ok()?;
                let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
                let least: usize = least.parse().ok()?;
                let most = if most.is_empty() { least.max(2) } else { most.parse().ok()? };
                (counts.len() + 2, least, most)
            }
            _ => return Some(atom),
        };
        self.spelt += str::from_utf8(self.rest.split_off(..length)?).ok()?;
        let repeats = atom.repeats.saturating_mul(most);
        // To repeat what may be empty, as `(a*)*` does, is left recursion.
        let compiles = least <= most && (most == 1 || !atom.may_be_empty);
        (compiles && (1..=MAX_REPEATS).contains(&repeats))
            .then_some(Extent { may_be_empty: atom.may_be_empty || least == 0, repeats })
    }
}

/// Whether a character stands for itself in JSON, and in a class of a pattern or of a grammar.
fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) && !br#""\[]^"#.contains(&byte)
}

/// What a backslash and this character stand for, as the members of a class.
fn escaped(byte: u8) -> Option<String> {
    match byte {
        b'd' => Some("0-9".into()),
        b'w' => Some("A-Za-z0-9_".into()),
        _ => (is_plain(byte) && !byte.is_ascii_alphanumeric()).then(|| char::from(byte).into()),
    }
}
