//! The fast path: one strict pass that proves a reply needs nothing from the reader or aligner.
//!
//! It may turn down any reply, and does so for all that is rare. What it accepts, the full path
//! would return untouched.

use crate::json::number::{fits_javascript, json_number_end};
use crate::json::{Seen, hash};
use crate::read::find_string_stop;
use crate::shape::{Accepts, ListShape, ObjectShape, OtherKeys, Schema, Shape};

/// How many times over the text may be scanned in trying a union's branches.
const MAX_PASSES: usize = 8;

/// The span of a reply that is one object or list, bare or fenced, and fits as written.
pub fn scan_clean(text: &str, schema: &Schema, max_depth: usize) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    let mut start = skip_space(bytes, 0);
    let is_fenced = bytes[start..].starts_with(b"```");
    if is_fenced {
        start += if bytes[start + 3..].starts_with(b"json") { 7 } else { 3 };
        start = skip_space(bytes, start);
    }
    if !matches!(bytes.get(start), Some(b'{' | b'[')) {
        return None;
    }
    let mut scan =
        Scan { text, schema, budget: bytes.len() * MAX_PASSES, seen: Seen::default(), objects: 0 };
    let end = scan.value(start, schema.shape(schema.root), max_depth)?;
    let mut rest = skip_space(bytes, end);
    if is_fenced {
        rest = skip_space(bytes, rest + usize::from(bytes[rest..].starts_with(b"```")) * 3);
    }
    let written = &bytes[start..end];
    (rest == bytes.len()
        && !may_be_echo(written, schema)
        && !(is_fenced && may_be_template(written)))
    .then_some((start, end))
}

/// An echo is about the schema's size and holds a keyword of schemas as a key.
fn may_be_echo(written: &[u8], schema: &Schema) -> bool {
    written[0] == b'{' && written.len() <= schema.outline.longest_echo
}

/// A template's first value is `"<…>"`, so its first string with a `<` starts with it.
fn may_be_template(written: &[u8]) -> bool {
    let mut at = 0;
    while let Some(&byte) = written.get(at) {
        match byte {
            b'"' => {
                let end = string_end(written, at + 1).unwrap_or(written.len());
                if written.get(skip_space(written, end)) != Some(&b':') {
                    return written.get(at + 1) == Some(&b'<');
                }
                at = end;
            }
            b'0'..=b'9' | b'a'..=b'z' => return false,
            _ => at += 1,
        }
    }
    false
}

struct Scan<'a> {
    text: &'a str,
    schema: &'a Schema,
    budget: usize,
    /// The keys that no bit mask covers, each hashed with the number of its object.
    seen: Seen,
    objects: usize,
}

impl Scan<'_> {
    /// Returns the byte after the value at `at`.
    #[inline(always)]
    fn value(&mut self, at: usize, shape: &Shape, depth: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let literal = |word: &[u8], accepts| {
            (shape.has(accepts) && bytes.get(at..at + word.len()) == Some(word))
                .then_some(at + word.len())
        };
        match *bytes.get(at)? {
            b'"' if shape.has(Accepts::STRING) => string_end(bytes, at + 1),
            b'"' => {
                let (word, end) = self.plain_string(at)?;
                shape.words.contains(word).then_some(end)
            }
            b'{' | b'[' => self.container(at, shape, depth.checked_sub(1)?),
            b't' => literal(b"true", Accepts::TRUE),
            b'f' => literal(b"false", Accepts::FALSE),
            b'n' => literal(b"null", Accepts::NULL),
            _ => {
                let end = json_number_end(bytes, at)?;
                let number = self.text.get(at..end)?;
                (shape.has_number(number) && fits_javascript(number)).then_some(end)
            }
        }
    }

    fn container(&mut self, at: usize, shape: &Shape, depth: usize) -> Option<usize> {
        let is_object = self.text.as_bytes()[at] == b'{';
        for branch in 0..if is_object { shape.objects.len() } else { shape.lists.len() } {
            let outcome = match is_object {
                true => self.object(at, &shape.objects[branch], depth),
                false => self.list(at, &shape.lists[branch], depth),
            };
            match outcome {
                Ok(end) => return Some(end),
                Err(reached) => self.budget = self.budget.saturating_sub(reached - at + 8),
            }
            if self.budget == 0 {
                break;
            }
        }
        None
    }

    /// Fails with the byte that it had reached.
    fn list(&mut self, start: usize, list: &ListShape, depth: usize) -> Result<usize, usize> {
        let bytes = self.text.as_bytes();
        let (mut at, mut count) = (skip_space(bytes, start + 1), 0);
        while count > 0 || bytes.get(at) != Some(&b']') {
            at = self
                .value(at, self.schema.shape(list.item(count)), depth)
                .ok_or_else(|| reach(bytes, at))?;
            (at, count) = (skip_space(bytes, at), count + 1);
            match bytes.get(at) {
                Some(b',') => at = skip_space(bytes, at + 1),
                Some(b']') => break,
                _ => return Err(at),
            }
        }
        if (list.min..=list.max).contains(&count) { Ok(at + 1) } else { Err(at) }
    }

    fn object(&mut self, start: usize, object: &ObjectShape, depth: usize) -> Result<usize, usize> {
        let bytes = self.text.as_bytes();
        let mut at = skip_space(bytes, start + 1);
        let (mut next, mut present, mut required, mut is_empty) = (0, 0u64, 0, true);
        self.objects += 1;
        let number = self.objects;
        while !is_empty || bytes.get(at) != Some(&b'}') {
            is_empty = false;
            let (place, end) = match object.properties.get(next) {
                Some(expected) if expected.is_at(bytes, at) => {
                    (Some(next), at + expected.quoted.len())
                }
                _ => {
                    let (name, end) = self.plain_string(at).ok_or(at)?;
                    (object.find(name, next + 1), end)
                }
            };
            let is_new = match place {
                Some(place @ 0..64) => {
                    let is_new = present & 1 << place == 0;
                    present |= 1 << place;
                    is_new
                }
                _ => self.seen.insert(hash(number, &bytes[at..end])),
            };
            let shape = match (place, object.other_keys) {
                _ if !is_new => return Err(at),
                (Some(place), _) => {
                    let property = &object.properties[place];
                    (next, required) = (place + 1, required + usize::from(property.required));
                    property.shape
                }
                (None, OtherKeys::Allowed(shape)) => shape,
                _ => return Err(at),
            };
            at = skip_space(bytes, end);
            if bytes.get(at) != Some(&b':') {
                return Err(at);
            }
            at = skip_space(bytes, at + 1);
            at = skip_space(
                bytes,
                self.value(at, self.schema.shape(shape), depth).ok_or_else(|| reach(bytes, at))?,
            );
            match bytes.get(at) {
                Some(b',') => at = skip_space(bytes, at + 1),
                Some(b'}') => break,
                _ => return Err(at),
            }
        }
        if required == object.required { Ok(at + 1) } else { Err(at) }
    }

    /// The content and the end of a string that has no escapes.
    #[inline(always)]
    fn plain_string(&self, at: usize) -> Option<(&str, usize)> {
        let bytes = self.text.as_bytes();
        let close = find_string_stop(bytes, at + 1, [b'"'; 2]);
        let is_plain = bytes.get(at) == Some(&b'"') && bytes.get(close) == Some(&b'"');
        Some((self.text.get(at + 1..close).filter(|_| is_plain)?, close + 1))
    }
}

/// How far a value that failed was scanned. A container accounts for its own work.
#[cold]
fn reach(bytes: &[u8], at: usize) -> usize {
    match bytes.get(at) {
        Some(b'"') => string_end(bytes, at + 1).unwrap_or(bytes.len()),
        _ => json_number_end(bytes, at).unwrap_or(at),
    }
}

#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find_string_stop(bytes, at, [b'"'; 2]);
        if *bytes.get(at)? == b'"' {
            return Some(at + 1);
        }
        at += match bytes.get(at..at + 2)? {
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't'] => 2,
            [b'\\', b'u'] if bytes.get(at + 2..at + 6)?.iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
    }
}

#[inline(always)]
fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = bytes.get(at)
        && byte <= b' '
        && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
    {
        at += 1;
    }
    at
}
