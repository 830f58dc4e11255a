//! What the lines of a list's records look like.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::case::Case;
use super::tokens::{Token, has_columns, tokens};
use crate::evidence::hits::Hit;

/// The most lines that are learnt from, spread over the list.
const MAX_SAMPLES: usize = 2000;
/// It takes this many lines to tell a label from a value.
const MIN_LINES_FOR_LABELS: usize = 3;

/// A line with no columns and more words than this is prose.
const MAX_WORDS_OF_A_ROW: usize = 7;

/// A line's kinds of token. A run of words counts as one.
pub type Pattern<'a> = Vec<Token<'a>>;

pub struct Look<'a> {
    case: &'a Case<'a>,
    labels: HashSet<&'a str>,
    /// How many of the records' lines have each pattern.
    patterns: HashMap<Pattern<'a>, usize>,
    samples: usize,
    /// How many tokens of each kind, and how many with a digit, nearly all of those lines have.
    required: Vec<(Token<'a>, usize)>,
    required_numbers: usize,
    /// The kinds that those lines begin with, and end with.
    ends: [HashSet<Token<'a>>; 2],
    lengths: RangeInclusive<usize>,
    /// Whether the values make up most of those lines, as in a table and not in prose.
    pub is_dense: bool,
    /// Whether most of them are sentences, and not rows.
    pub is_prose: bool,
}

impl<'a> Look<'a> {
    /// Learns from lines, each with the places of its record's values.
    pub fn learn<'h>(
        case: &'a Case<'a>,
        lines: impl ExactSizeIterator<Item = (u32, &'h [Option<Hit>])>,
    ) -> Self {
        let step = lines.len().div_ceil(MAX_SAMPLES).max(1);
        let mut lines: Vec<_> = lines.step_by(step).collect();
        lines.dedup_by_key(|line| line.0);
        let mut beside: HashMap<&str, usize> = HashMap::default();
        let (mut in_values, mut all, mut shortest, mut longest) = (0, 0, usize::MAX, 0);
        for &(line, own) in &lines {
            let bytes = case.placing.lines.line(line);
            let text = case.text(bytes.clone());
            let (mut words, mut length) = (HashSet::default(), 0);
            for (kind, range) in tokens(text) {
                let at = bytes.start + range.end as u32 - 1;
                let is_value = own.iter().flatten().any(|hit| (hit.start..hit.end).contains(&at));
                in_values += if is_value { range.len() } else { 0 };
                (all, length) = (all + range.len(), length + 1);
                words.extend(Some(&text[range]).filter(|_| kind == Token::Word && !is_value));
            }
            (shortest, longest) = (shortest.min(length), longest.max(length));
            words.into_iter().for_each(|word| *beside.entry(word).or_default() += 1);
        }
        let is_label = |count: usize| count >= MIN_LINES_FOR_LABELS && count * 5 >= lines.len() * 4;
        let mut look = Look {
            case,
            labels: beside.into_iter().filter(|it| is_label(it.1)).map(|it| it.0).collect(),
            patterns: HashMap::default(),
            samples: lines.len(),
            required: Vec::new(),
            required_numbers: 0,
            ends: Default::default(),
            lengths: shortest - shortest / 3..=longest + longest.div_ceil(2),
            is_dense: in_values * 4 >= all * 3,
            is_prose: lines.iter().filter(|line| is_sentence(case.line(line.0))).count() * 2
                > lines.len(),
        };
        let patterns: Vec<_> = lines.iter().map(|line| look.pattern(line.0).0).collect();
        let nearly_all_have = |count: &dyn Fn(&Pattern) -> usize| {
            let mut counts: Vec<_> = patterns.iter().map(count).collect();
            counts.sort_unstable();
            counts.get(counts.len() / 10).copied().unwrap_or(0)
        };
        let kinds: HashSet<_> = patterns.iter().flatten().copied().collect();
        let required = |kind| (kind, nearly_all_have(&|pattern| count_of(kind, pattern)));
        look.required = kinds.into_iter().map(required).filter(|it| it.1 > 0).collect();
        look.required_numbers = nearly_all_have(&numbers_in);
        for pattern in patterns {
            look.ends[0].extend(pattern.first());
            look.ends[1].extend(pattern.last());
            *look.patterns.entry(pattern).or_default() += 1;
        }
        look
    }

    /// A line's pattern, and its count of tokens.
    pub fn pattern(&self, line: u32) -> (Pattern<'a>, usize) {
        let text = self.case.line(line);
        let label = |word| self.labels.get(word).map(|&label| Token::Label(label));
        let mut pattern: Vec<_> =
            tokens(text).map(|(kind, range)| label(&text[range]).unwrap_or(kind)).collect();
        let length = pattern.len();
        pattern.dedup_by(|a, b| *a == Token::Word && *b == Token::Word);
        (pattern, length)
    }

    /// How many of the records' lines have a pattern.
    pub fn count(&self, pattern: &Pattern<'a>) -> usize {
        self.patterns.get(pattern).copied().unwrap_or(0)
    }

    pub fn has_numbers(&self) -> bool {
        self.required_numbers > 0
    }

    /// How many numbers, signs and labels mark a record's line. With none, any words would pass.
    pub fn distinction(&self) -> usize {
        let others = self.required.iter().filter(|it| it.0 != Token::Word && !it.0.has_digit());
        self.required_numbers + others.map(|it| it.1).sum::<usize>()
    }

    /// Whether a line looks like a record's: it has a pattern that several have, or all that they share.
    pub fn fits(&self, line: u32) -> bool {
        let (pattern, length) = self.pattern(line);
        let is_known =
            |at: usize, kind: Option<&Token>| kind.is_some_and(|it| self.ends[at].contains(it));
        let has_required = || {
            numbers_in(&pattern) >= self.required_numbers
                && self.required.iter().all(|&(kind, count)| count_of(kind, &pattern) >= count)
                && is_known(0, pattern.first())
                && is_known(1, pattern.last())
        };
        // A few records that stand on a title by mistake must not make every title look like one.
        let is_usual = self.count(&pattern) > 1 + self.samples / 200;
        self.lengths.contains(&length) && (is_usual || has_required())
    }
}

fn is_sentence(line: &str) -> bool {
    let words = tokens(line).filter(|it| it.0 == Token::Word).count();
    !has_columns(line) && (words > MAX_WORDS_OF_A_ROW || words > 2 && line.ends_with(['.', '。']))
}

fn count_of(kind: Token, pattern: &Pattern) -> usize {
    pattern.iter().filter(|&&other| other == kind).count()
}

fn numbers_in(pattern: &Pattern) -> usize {
    pattern.iter().filter(|kind| kind.has_digit()).count()
}
