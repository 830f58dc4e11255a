//! The forms in which two spellings of a name compare equal.

/// Text without its letter case.
pub fn fold_case(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| push_lowercase(&mut folded, c));
    folded
}

/// A key without its case and separators. A mark at either end (`_id`) or between digits
/// (`v1_2`) carries meaning, and stays.
pub fn fold_key(key: &str) -> String {
    let is_separator = |c: char| matches!(c, '_' | '-' | ' ');
    let mut folded = String::with_capacity(key.len());
    let (mut pending, mut has_word) = (0, false);
    for c in key.trim_matches(' ').chars() {
        if is_separator(c) {
            pending += 1;
            continue;
        }
        let parts_digits = c.is_ascii_digit() && folded.ends_with(|c: char| c.is_ascii_digit());
        if !has_word || parts_digits {
            folded.extend((0..pending).map(|_| '_'));
        }
        (pending, has_word) = (0, true);
        push_lowercase(&mut folded, c);
    }
    folded.extend((0..pending).map(|_| '_'));
    folded
}

fn push_lowercase(out: &mut String, c: char) {
    match c {
        // Greek has a second small sigma for the end of a word.
        'ς' => out.push('σ'),
        _ => c.to_lowercase().for_each(|lower| out.push(lower)),
    }
}
