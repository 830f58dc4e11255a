//! Keywords are marked by address while a schema is rewritten, and given their paths at the end.

use super::text::Text;
use crate::json::Json;

/// A set of numbers, kept sorted.
#[derive(Default)]
pub struct Marks(Vec<usize>);

impl Marks {
    /// Whether `mark` is new.
    #[inline(never)]
    pub fn insert(&mut self, mark: usize) -> bool {
        self.0.binary_search(&mark).map_err(|at| self.0.insert(at, mark)).is_err()
    }
}

pub fn address(value: &Json) -> usize {
    std::ptr::from_ref(value).addr()
}

/// For each marked member of `root`, in order: the JSON Pointer to its object, and its key.
pub fn locate(root: &Json, marks: &Marks) -> Vec<(String, String)> {
    let mut found = Vec::new();
    search(root, marks, &mut Text::default(), &mut found);
    found
}

fn search(value: &Json, marks: &Marks, path: &mut Text, found: &mut Vec<(String, String)>) {
    let length = path.0.len();
    for (index, item) in value.items().iter().enumerate() {
        path.push("/");
        path.number(index);
        search(item, marks, path, found);
        path.0.truncate(length);
    }
    for (key, member) in value.members() {
        if marks.0.binary_search(&address(member)).is_ok() {
            found.push((path.0.clone(), key.clone()));
        }
        path.push("/");
        for character in key.chars() {
            match character {
                '~' => path.push("~0"),
                '/' => path.push("~1"),
                _ => path.push(character.encode_utf8(&mut [0; 4])),
            }
        }
        search(member, marks, path, found);
        path.0.truncate(length);
    }
}
