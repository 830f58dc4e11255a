//! The forms in which two spellings of a name compare equal.

/// Text without its letter case.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Greek has a second small sigma for the end of a word.
    text.chars().flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c }).collect()
}

/// A key without its case and separators. A mark at either end (`_id`) or between digits
/// (`v1_2`) carries meaning, and stays.
pub fn fold_key(key: &str) -> String {
    let is_separator = |c: char| matches!(c, '_' | '-' | ' ');
    let mut folded = String::with_capacity(key.len());
    let (mut pending, mut has_word) = (0, false);
    let is_visible = |c: &char| !matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}');
    for c in key.trim_matches(' ').chars().filter(is_visible) {
        if is_separator(c) {
            pending += 1;
            continue;
        }
        let parts_digits = c.is_ascii_digit() && folded.ends_with(|c: char| c.is_ascii_digit());
        if !has_word || parts_digits {
            folded.extend((0..pending).map(|_| '_'));
        }
        (pending, has_word) = (0, true);
        folded.push(c);
    }
    folded.extend((0..pending).map(|_| '_'));
    fold_case(&folded)
}

/// Whether two spellings of a key or a word hold two units: `power_mW` and `power_MW`, `Mg` and `mg`,
/// or `Gb` and `GB`. A symbol in one case throughout is only a style, so `gb` may be `GB`.
pub fn is_other_unit(written: &str, own: &str) -> bool {
    symbols(written).any(|one| symbols(own).any(|other| one.differs_from(&other)))
}

/// A word that is short enough to be a unit with its prefix.
struct Symbol<'a> {
    text: &'a str,
    prefix: char,
    unit: char,
    /// Whether it has both cases, as `Mg` and `mPa` do, but `Male` does not.
    is_mixed: bool,
    /// Whether its capital only starts a word, as in `timeMs`.
    is_hump: bool,
}

impl Symbol<'_> {
    fn differs_from(&self, other: &Symbol) -> bool {
        let is_other_prefix = self.prefix != other.prefix
            && "mMpP".contains(self.prefix)
            && !self.is_hump
            && !other.is_hump;
        // Bits and bytes, or metres and moles per litre.
        let is_other_base = self.unit != other.unit
            && "bBmM".contains(self.unit)
            && "kKmMgGtTpPnuµμ".contains(self.prefix);
        (self.is_mixed || other.is_mixed)
            && (is_other_prefix || is_other_base)
            && self.text.eq_ignore_ascii_case(other.text)
    }
}

/// The symbols in a name. Of letters in camel case, only the last word is looked at.
fn symbols(name: &str) -> impl Iterator<Item = Symbol<'_>> {
    name.split(|c: char| !c.is_alphabetic()).filter_map(|run| {
        let bytes = run.as_bytes();
        let is_border =
            |&at: &usize| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase();
        let start = (2..run.len()).rfind(is_border).unwrap_or(0);
        let (text, mut letters) = (&run[start..], run[start..].chars());
        let (prefix, unit, more) = (letters.next()?, letters.next()?, letters.count());
        let is_mixed = text.contains(char::is_lowercase)
            && (unit.is_uppercase() || more == 0 && prefix.is_uppercase());
        let is_hump = start > 0 && unit.is_lowercase();
        (more <= 2).then_some(Symbol { text, prefix, unit, is_mixed, is_hump })
    })
}
