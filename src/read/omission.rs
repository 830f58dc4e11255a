//! Tells a comment that stands for content from one that remarks on it.

/// Words that admit an omission wherever they stand.
const ADMISSIONS: [&str; 7] =
    ["omitted", "truncated", "brevity", "snip", "skipped", "continued", "continues"];
/// Words that admit one when they count or name entries: `20 more`, `other fields`.
const HINTS: [&str; 8] =
    ["more", "remaining", "rest", "other", "others", "additional", "similar", "etc"];
const ENTRY_NAMES: [&str; 9] =
    ["and", "items", "rows", "entries", "elements", "records", "fields", "keys", "properties"];

/// Whether a comment says that something was left out. `is_item` is for one that stands where a
/// list's item would, which needs less to be believed.
pub fn admits_omission(comment: &str, is_item: bool) -> bool {
    let (mut hints, mut counts, mut words) = (false, false, 0);
    for word in comment.split(|c: char| !c.is_ascii_alphanumeric()) {
        let is_among = |known: &[&str]| known.iter().any(|known| word.eq_ignore_ascii_case(known));
        if is_among(&ADMISSIONS) {
            return true;
        }
        hints |= is_among(&HINTS);
        counts |= is_among(&ENTRY_NAMES) || word.starts_with(|c: char| c.is_ascii_digit());
        words += usize::from(!word.is_empty());
    }
    let has_ellipsis = comment.contains("...") || comment.contains('…');
    // `// and so on` continues the list that it stands in.
    let goes_on = comment
        .trim_start_matches(['/', '*', '#', ' ', '.'])
        .to_ascii_lowercase()
        .starts_with("and so ");
    goes_on || hints && (counts || is_item || words == 1) || has_ellipsis && is_item
}
