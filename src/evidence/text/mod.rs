//! Reads what a text writes, however it is printed: words, numbers, dates and times.

pub mod amount;
pub mod date_scanner;
pub mod dates;
pub mod fold;
pub mod ledgers;
pub mod margins;
mod markup;
pub mod numerals;
pub mod phrases;
pub mod prefixes;
mod scales;
#[cfg(test)]
mod tests;
pub mod units;
pub mod years;
