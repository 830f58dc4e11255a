//! Reads what a text writes, however it is printed: words, numbers, dates and times.

pub mod amount;
pub mod date_scanner;
pub mod dates;
pub mod fold;
pub mod numerals;
pub mod phrases;
#[cfg(test)]
mod tests;
