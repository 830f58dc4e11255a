//! JSON text under construction. Every member and item is written with a comma after it, and
//! closing takes back the last. Nothing here is inlined: it has many callers, and size is tight.

use crate::json::{Json, push_quoted};

#[derive(Default)]
pub struct Text(pub String);

impl Text {
    #[inline(never)]
    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }

    #[inline(never)]
    pub fn join(&mut self, pieces: &[&str]) {
        pieces.iter().for_each(|piece| self.push(piece));
    }

    #[inline(never)]
    pub fn close(&mut self, bracket: &str) {
        if self.0.as_bytes().last() == Some(&b',') {
            self.0.pop();
        }
        self.push(bracket);
    }

    /// Writes a string, and `after` it a comma or a colon.
    #[inline(never)]
    pub fn quote(&mut self, text: &str, after: &str) {
        push_quoted(&mut self.0, text);
        self.push(after);
    }

    /// Writes a value and a comma.
    #[inline(never)]
    pub fn value(&mut self, value: &Json) {
        value.write(&mut self.0);
        self.push(",");
    }

    #[inline(never)]
    pub fn number(&mut self, number: usize) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.0.push(char::from(b'0' + (number % 10) as u8));
    }
}
