//! Walks a value and its shape together.

use super::token::{any_key, plain_string, skip_space, string_end};
use crate::align::{
    Fix, Place, Reading, is_rivals_key, is_tally, may_be_filler, starts_grouped_number,
};
use crate::fix::FixKind;
use crate::json::number::{fits_javascript, json_number_end};
use crate::json::{Seen, find_string_stop, hash};
use crate::read::{STRING_STOPS, byte_at};
use crate::shape::{Accepts, ListShape, ObjectShape, OtherKeys, Schema, Shape, Strings};

/// How many times over the text may be scanned in trying a union's branches.
const MAX_PASSES: usize = 4;

/// The end of the container at `start`, if it fits. Its slips are recorded in `reading`.
pub fn scan(
    text: &str,
    start: usize,
    schema: &Schema,
    max_depth: usize,
    reading: &mut Reading,
) -> Option<usize> {
    if !matches!(byte_at(text.as_bytes(), start), b'{' | b'[') || schema.is_rewritten {
        return None;
    }
    let budget = text.len() * MAX_PASSES;
    let seen = Seen::default();
    let mut scan =
        Scan { text, schema, reading, budget, is_at_rivals_key: false, seen, objects: 0 };
    scan.container(start, schema.shape(schema.root), max_depth, &Place::root())
}

/// Whether the full path may take the string at `quote` for no value, as it does `""`, `"null"` and
/// `"..."`. Most strings are ruled out by their first letter.
#[inline(always)]
fn may_say_nothing(bytes: &[u8], quote: usize, shape: &Shape) -> bool {
    (shape.strings != Strings::Any || !byte_at(bytes, quote + 1).is_ascii_alphanumeric())
        && is_blank_or_filler(bytes, quote, shape)
}

fn is_blank_or_filler(bytes: &[u8], quote: usize, shape: &Shape) -> bool {
    let content = &bytes[quote + 1..];
    let is_blank = content.first() == Some(&bytes[quote])
        || content.get(..4).is_some_and(|word| word.eq_ignore_ascii_case(b"null"));
    is_blank && shape.strings != Strings::Any || may_be_filler(content)
}

struct Scan<'a> {
    text: &'a str,
    schema: &'a Schema,
    reading: &'a mut Reading,
    /// The bytes that failed branches may still take. At zero the whole scan is given up.
    budget: usize,
    /// Whether the branch that has just failed did so at a key which another declares.
    is_at_rivals_key: bool,
    /// The keys that no bit mask covers, each hashed with the number of its object.
    seen: Seen,
    objects: usize,
}

/// The byte after a value, or the byte that a failed scan had reached.
type Scanned = Result<usize, usize>;

impl Scan<'_> {
    #[inline(always)]
    fn value(&mut self, at: usize, shape: &Shape, depth: usize, place: &Place) -> Scanned {
        let bytes = self.text.as_bytes();
        let first = byte_at(bytes, at);
        if first == b'"' && shape.has(Accepts::STRING) && !may_say_nothing(bytes, at, shape) {
            let stop = find_string_stop(bytes, at + 1, STRING_STOPS);
            let is_plain = byte_at(bytes, stop) == b'"';
            return if is_plain {
                Ok(stop + 1)
            } else {
                string_end(bytes, stop).ok_or(bytes.len())
            };
        }
        match first {
            // A container accounts for its own work.
            b'{' | b'[' => self.container(at, shape, depth, place).ok_or(at),
            b'-' | b'0'..=b'9' => self.number(at, shape),
            b'"' | b'\'' if may_say_nothing(bytes, at, shape) => Err(at),
            b'"' | b'\'' => self.word(at, shape, place),
            _ => self.literal(at, shape, place),
        }
    }

    #[inline]
    fn number(&self, at: usize, shape: &Shape) -> Scanned {
        let bytes = self.text.as_bytes();
        let digits_end = |mut end| {
            while byte_at(bytes, end).is_ascii_digit() {
                end += 1;
            }
            end
        };
        // Most numbers are short and positive, and need no closer look.
        let (mut end, mut accepts) = (digits_end(at), Accepts::NUMBER);
        let is_whole_plain = end == at + 1 || end > at && bytes[at] != b'0';
        if byte_at(bytes, end) == b'.' && byte_at(bytes, end + 1).is_ascii_digit() {
            (end, accepts) = (digits_end(end + 1), Accepts::FRACTION);
        }
        if is_whole_plain
            && end - at <= 15
            && !matches!(byte_at(bytes, end), b'e' | b'E')
            && shape.has(accepts)
        {
            return Ok(end);
        }
        let end = json_number_end(bytes, at).ok_or(end)?;
        let number = &self.text[at..end];
        if shape.has_number(number) && fits_javascript(number) { Ok(end) } else { Err(end) }
    }

    fn word(&mut self, at: usize, shape: &Shape, place: &Place) -> Scanned {
        let (word, end) = plain_string(self.text, at).ok_or(self.text.len())?;
        let has_curly_quote = !word.is_ascii() && word.contains('”');
        if !shape.has(Accepts::STRING) && !shape.words.contains(word) || has_curly_quote {
            return Err(end);
        }
        if self.text.as_bytes()[at] == b'\'' {
            self.fix(FixKind::SingleQuotes, at, end, place);
        }
        Ok(end)
    }

    #[inline]
    fn literal(&mut self, at: usize, shape: &Shape, place: &Place) -> Scanned {
        let bytes = self.text.as_bytes();
        let (accepts, end) = match bytes.get(at..).ok_or(at)? {
            [b't' | b'T', b'r', b'u', b'e', ..] => (Accepts::TRUE, at + 4),
            [b'f' | b'F', b'a', b'l', b's', b'e', ..] => (Accepts::FALSE, at + 5),
            [b'n', b'u', b'l', b'l', ..] | [b'N', b'o', b'n', b'e', ..] => (Accepts::NULL, at + 4),
            _ => return Err(at),
        };
        if bytes[at].is_ascii_uppercase() {
            self.fix(FixKind::PythonLiteral, at, end, place);
        }
        if shape.has(accepts) { Ok(end) } else { Err(end) }
    }

    fn container(
        &mut self,
        at: usize,
        shape: &Shape,
        depth: usize,
        place: &Place,
    ) -> Option<usize> {
        let depth = depth.checked_sub(1)?;
        let is_object = self.text.as_bytes()[at] == b'{';
        let branches = if is_object { shape.objects.len() } else { shape.lists.len() };
        let fixes_before = self.reading.fixes.len();
        let mut has_met_rival = false;
        for branch in 0..branches {
            if self.budget == 0 {
                break;
            }
            let scanned = if is_object {
                self.object(at, shape, &shape.objects[branch], depth, place)
            } else {
                self.list(at, &shape.lists[branch], depth, place)
            };
            let is_later_object = is_object && branch > 0;
            if scanned.is_ok()
                && is_later_object
                && self.schema.shadowing(shape, branch).next().is_some()
            {
                self.budget = 0;
                return None;
            }
            let Err(reached) = scanned else { return scanned.ok() };
            has_met_rival |= std::mem::take(&mut self.is_at_rivals_key);
            self.budget = self.budget.saturating_sub(reached - at + 8);
            self.reading.fixes.truncate(fixes_before);
        }
        // That rival did not fit, so the branch that would strip its key still may.
        if has_met_rival {
            self.budget = 0;
        }
        None
    }

    fn list(&mut self, start: usize, list: &ListShape, depth: usize, place: &Place) -> Scanned {
        let bytes = self.text.as_bytes();
        let (mut at, mut count) = (skip_space(bytes, start + 1), 0);
        while byte_at(bytes, at) != b']' {
            let end =
                self.value(at, self.schema.shape(list.item(count)), depth, &place.index(count))?;
            if bytes[at - 1] != b','
                && byte_at(bytes, end + 1).is_ascii_digit()
                && starts_grouped_number(self.text, at)
            {
                return Err(end);
            }
            let item = std::mem::replace(&mut at, self.separator(end, b']', place)?);
            if byte_at(bytes, at) == b']'
                && matches!(bytes[item], b'"' | b'\'')
                && is_tally(&self.text[item + 1..end - 1])
            {
                return Err(end);
            }
            count += 1;
        }
        if list.min <= count && count <= list.max { Ok(at + 1) } else { Err(at) }
    }

    fn object(
        &mut self,
        start: usize,
        union: &Shape,
        object: &ObjectShape,
        depth: usize,
        place: &Place,
    ) -> Scanned {
        let bytes = self.text.as_bytes();
        let mut at = skip_space(bytes, start + 1);
        let (mut next, mut present, mut required) = (0, 0u64, 0);
        self.objects += 1;
        let number = self.objects;
        while byte_at(bytes, at) != b'}' {
            let (name, found, end) = match object.properties.get(next) {
                Some(expected) if expected.is_at(bytes, at) => {
                    (expected.name.as_str(), Some(next), at + expected.quoted.len())
                }
                _ => {
                    let (name, end) = any_key(self.text, at).ok_or(bytes.len())?;
                    (name, object.find(name, next), end)
                }
            };
            let is_new = match found {
                Some(found @ 0..64) => {
                    let is_new = present & 1 << found == 0;
                    present |= 1 << found;
                    is_new
                }
                _ => self.seen.insert(hash(number, name.as_bytes())),
            };
            let shape = match (found, object.other_keys) {
                (Some(found), _) if is_new => {
                    let property = &object.properties[found];
                    (next, required) = (found + 1, required + usize::from(property.required));
                    property.shape
                }
                (None, OtherKeys::Allowed(shape)) if is_new => shape,
                // The validator may take this branch and strip the key, though a later one would
                // keep it. Only the aligner watches for that.
                (None, OtherKeys::Unstated) => {
                    self.is_at_rivals_key = is_rivals_key(union, object, name);
                    if !self.is_at_rivals_key {
                        self.budget = 0;
                    }
                    return Err(end);
                }
                _ => return Err(end),
            };
            let member = place.key(name);
            if bytes[at] != b'"' {
                let kind =
                    if bytes[at] == b'\'' { FixKind::SingleQuotes } else { FixKind::BareKey };
                self.fix(kind, at, end, &member);
            }
            at = skip_space(bytes, end);
            if byte_at(bytes, at) != b':' {
                return Err(at);
            }
            at = self.value(skip_space(bytes, at + 1), self.schema.shape(shape), depth, &member)?;
            at = self.separator(at, b'}', place)?;
        }
        if required == object.required { Ok(at + 1) } else { Err(at) }
    }

    /// Moves from the end of a value to the next entry, or to the closing bracket.
    #[inline(always)]
    fn separator(&mut self, end: usize, closer: u8, place: &Place) -> Scanned {
        let bytes = self.text.as_bytes();
        let at = skip_space(bytes, end);
        if byte_at(bytes, at) != b',' {
            return if byte_at(bytes, at) == closer { Ok(at) } else { Err(at) };
        }
        let next = skip_space(bytes, at + 1);
        if byte_at(bytes, next) == closer {
            self.fix(FixKind::TrailingComma, at, at + 1, place);
        }
        Ok(next)
    }

    #[cold]
    fn fix(&mut self, kind: FixKind, start: usize, end: usize, place: &Place) {
        let path = self.reading.paths.id(place);
        self.reading.fixes.push(Fix { kind, path, start, end });
    }
}
