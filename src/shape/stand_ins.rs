//! The texts of a schema that a model may copy in place of a value: `"string"`, a description, or
//! `"<name>"`. The dots of a template count too.

use super::fold::{fold_case, fold_key};
use super::model::{Accepts, Shape, ShapeId};
use crate::json::{Seen, hash, quoted};

const TYPE_NAMES: [(&str, u16); 4] = [
    ("string", Accepts::STRING),
    ("number", Accepts::NUMBER),
    ("integer", Accepts::INTEGER),
    ("boolean", Accepts::BOOLEAN),
];

/// How much longer than its original a copy may be, as `{{first name}}` is than `firstname`.
const MAX_ADDED_BYTES: usize = 6;

/// Those texts, as JSON writes them between quotes.
#[derive(Default)]
pub struct StandIns {
    texts: Seen,
    /// Each text with the folded name of its field, where it is hardly a right answer.
    copies: Seen,
    /// The length of the longest copy without brackets, and of the longest with them.
    longest_bare: usize,
    longest_in_brackets: usize,
}

impl StandIns {
    pub(super) fn new(shapes: &[Shape], root: ShapeId) -> Self {
        let mut all = StandIns::default();
        all.add_field("", &shapes[root], shapes);
        for object in shapes.iter().flat_map(|shape| &shape.objects) {
            for (name, place) in object.folded_names.entries() {
                all.add_field(name, &shapes[object.properties[*place].shape], shapes);
            }
        }
        all
    }

    fn add_field(&mut self, name: &str, field: &Shape, shapes: &[Shape]) {
        let about = format!("{name} {}", fold_case(&field.description));
        let items = field.lists.iter().map(|list| &shapes[list.rest]);
        for shape in items.chain([field]).filter(|shape| !shape.is_any) {
            let is_listed = |text: &str| {
                shape
                    .words
                    .entries()
                    .iter()
                    .any(|it| print(it.0.as_bytes()) == print(text.as_bytes()))
            };
            for (type_name, _) in TYPE_NAMES.into_iter().filter(|it| shape.has(it.1)) {
                // `"string"` is a fair answer for `returnType`.
                let is_fair = about.contains("type") || is_listed(type_name);
                self.add(name, type_name, false, !is_fair);
            }
            // A description of one word, such as `USD`, may be an example.
            for text in [&field.description, &shape.description] {
                if text.contains(' ') && !is_listed(text) {
                    let text = quoted(text);
                    self.add(name, &text[1..text.len() - 1], false, true);
                }
            }
            for (text, needs_brackets) in [("...", false), ("…", false), (name, true)] {
                if shape.has(Accepts::ALL) && !text.is_empty() && !is_listed(text) {
                    self.add(name, text, needs_brackets, true);
                }
            }
        }
    }

    fn add(&mut self, name: &str, text: &str, needs_brackets: bool, is_copy: bool) {
        self.longest_in_brackets = self.longest_in_brackets.max(text.len() + MAX_ADDED_BYTES);
        if !needs_brackets {
            self.longest_bare = self.longest_bare.max(text.len() + ".".len());
        }
        let print = print(text.as_bytes()) ^ u64::from(needs_brackets);
        self.texts.insert(print);
        if is_copy {
            self.copies.insert(pair(name, print));
        }
    }

    /// The length of the longest copy that starts as this text does.
    pub fn longest(&self, text: &[u8]) -> usize {
        match text {
            [b'<' | b'[' | b'{', ..] => self.longest_in_brackets,
            _ => self.longest_bare,
        }
    }

    /// Whether a string's content is one of them, for any field.
    pub fn contains(&self, content: &[u8]) -> bool {
        content.len() <= self.longest(content) && prints(content).any(|it| self.texts.contains(&it))
    }

    /// Whether it is a copy under this key. What is one for the whole answer is so under any wrapper.
    pub fn is_copy(&self, key: &str, content: &str) -> bool {
        [&fold_key(key), ""]
            .iter()
            .any(|name| prints(content.as_bytes()).any(|it| self.copies.contains(&pair(name, it))))
    }
}

/// Whether a string's content is as empty as the `0` of a template.
pub fn is_blank(content: &[u8]) -> bool {
    matches!(content, b"" | b"0" | b"0.0")
}

/// What a string's content may be a copy of: any text, and if it has brackets also a field's name.
fn prints(content: &[u8]) -> impl Iterator<Item = u64> {
    let print = print(content);
    [print].into_iter().chain(in_brackets(content).map(|_| print ^ 1))
}

fn in_brackets(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'<', inner @ .., b'>'] | [b'[', inner @ .., b']'] | [b'{', inner @ .., b'}'] => {
            Some(inner)
        }
        _ => None,
    }
}

/// A hash (FNV-1a) that looks past brackets, a full stop, separators and the case of ASCII letters.
/// It allocates nothing, since the fast path takes it of one string in every reply.
fn print(mut text: &[u8]) -> u64 {
    while let Some(inner) = in_brackets(text) {
        text = inner;
    }
    let bytes = text.strip_suffix(b".").unwrap_or(text).iter();
    bytes
        .filter(|byte| !matches!(byte, b' ' | b'_' | b'-'))
        .fold(0xcbf2_9ce4_8422_2325, |print, byte| {
            (print ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
        })
}

fn pair(name: &str, print: u64) -> u64 {
    hash(0, name.as_bytes()) ^ print
}
