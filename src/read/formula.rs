//! Whether a place in a string lies between TeX's delimiters.

use super::halt::Stop;
use super::source::{END, Source, byte_at};

/// How far ahead a formula's closing delimiter is looked for.
const MAX_FORMULA_BYTES: usize = 240;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Formula {
    /// `$…$` or `\(…\)`, which stays on one line.
    Inline,
    /// `$$…$$`, `\[…\]` or an environment.
    Display,
}

/// The delimiters of one string.
#[derive(Clone, Copy, Default)]
pub(super) struct Delimiters {
    /// What `\(`, `\[` or `\begin` opened, and whether its backslash was single.
    pub bracket: Option<(Formula, bool)>,
    dollar: Option<Formula>,
    /// Dollars are counted only when asked about, so that other strings cost nothing.
    counted_to: usize,
}

impl Delimiters {
    /// The formula around `at`. Prices, shell variables and regular expressions have opening
    /// delimiters too, so only one with a single backslash counts before its partner is seen.
    pub fn around(
        &mut self,
        source: Source,
        content_start: usize,
        at: usize,
    ) -> Result<Option<Formula>, Stop> {
        self.count_dollars(source.text.as_bytes(), content_start, at);
        let in_brackets = match self.bracket {
            Some((_, true)) => true,
            Some((Formula::Inline, _)) => is_closed(source, at, "\\)", true)?,
            Some(_) => {
                is_closed(source, at, "\\]", false)? || is_closed(source, at, "\\end{", false)?
            }
            None => false,
        };
        Ok(match (self.bracket, self.dollar) {
            (Some((formula, _)), _) if in_brackets => Some(formula),
            (_, Some(Formula::Inline)) if is_closed(source, at, "$", true)? => self.dollar,
            (_, Some(Formula::Display)) if is_closed(source, at, "$$", false)? => self.dollar,
            _ => None,
        })
    }

    fn count_dollars(&mut self, bytes: &[u8], content_start: usize, end: usize) {
        let mut at = self.counted_to.max(content_start);
        while at < end {
            let (is_inline, next) = (self.dollar == Some(Formula::Inline), bytes[at + 1]);
            match (bytes[at], next) {
                (b'\\', b'n') if is_inline && !byte_at(bytes, at + 2).is_ascii_lowercase() => {
                    self.dollar = None;
                }
                (b'\n', _) if is_inline => self.dollar = None,
                (b'\\', b'$') => at += 1,
                (b'$', b'$') if !is_inline => {
                    self.dollar = self.dollar.xor(Some(Formula::Display));
                    at += 1;
                }
                (b'$', _) if self.dollar != Some(Formula::Display) => {
                    // In `$5 and $x$` the second dollar opens, since the first was a price.
                    let opens = next.is_ascii_alphanumeric()
                        || bytes[at - 1] == b' ' && b"\\(|+-".contains(&next);
                    self.dollar = (opens || !is_inline).then_some(Formula::Inline);
                }
                _ => {}
            }
            at += 1;
        }
        self.counted_to = at;
    }
}

/// Whether `closer` soon follows `at`, and is not a dollar that starts a price or a variable.
fn is_closed(source: Source, at: usize, closer: &str, is_inline: bool) -> Result<bool, Stop> {
    for ahead in at + 1..at + MAX_FORMULA_BYTES {
        if source.has(ahead, closer)? {
            let next = source.byte(ahead + closer.len())?;
            return Ok(closer != "$" || !next.is_ascii_alphanumeric() && !b"{(".contains(&next));
        }
        let byte = source.byte(ahead)?;
        let ends_line = byte == b'\n'
            || source.has(ahead, "\\n")? && !source.byte(ahead + 2)?.is_ascii_lowercase();
        if matches!(byte, b'"' | END) || ends_line && is_inline {
            break;
        }
    }
    Ok(false)
}
