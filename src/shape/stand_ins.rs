//! The texts of a schema that a model may copy in place of a value: `"string"`, or a description.

use super::fold::{fold_case, fold_key};
use super::model::{Accepts, Shape, ShapeId};
use crate::json::{Seen, hash, quoted};

const TYPE_NAMES: [(&str, u16); 4] = [
    ("string", Accepts::STRING),
    ("number", Accepts::NUMBER),
    ("integer", Accepts::INTEGER),
    ("boolean", Accepts::BOOLEAN),
];

/// Those texts, as JSON writes them between quotes.
#[derive(Default)]
pub struct StandIns {
    texts: Seen,
    /// Each text with the folded name of its field, where it is hardly a right answer.
    copies: Seen,
    /// The length of the longest.
    pub longest: usize,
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
            for (type_name, _) in TYPE_NAMES.into_iter().filter(|it| shape.has(it.1)) {
                // `"string"` is a fair answer for `returnType`.
                let is_fair = about.contains("type") || shape.words.contains(type_name);
                self.add(name, type_name, !is_fair);
            }
            // A description of one word, such as `USD`, may be an example.
            for text in [&field.description, &shape.description] {
                if text.contains(' ') && !shape.words.contains(text) {
                    let text = quoted(text);
                    self.add(name, &text[1..text.len() - 1], true);
                }
            }
        }
    }

    fn add(&mut self, name: &str, text: &str, is_copy: bool) {
        self.longest = self.longest.max(text.len());
        self.texts.insert(hash(0, text.as_bytes()));
        if is_copy {
            self.copies.insert(pair(name, text));
        }
    }

    /// Whether a string's content is one of them, for any field.
    pub fn contains(&self, content: &[u8]) -> bool {
        content.len() <= self.longest && self.texts.contains(&hash(0, content))
    }

    /// Whether it is a copy under this key. What is one for the whole answer is so under any wrapper.
    pub fn is_copy(&self, key: &str, content: &str) -> bool {
        [&fold_key(key), ""].iter().any(|name| self.copies.contains(&pair(name, content)))
    }
}

fn pair(name: &str, text: &str) -> u64 {
    hash(hash(0, name.as_bytes()) as usize, text.as_bytes())
}
