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
