//! What a value's strings have shown of how their writer uses backslashes.

use super::halt::{Stop, SyntaxFlaw};
use super::open_string::OpenString;
use super::tex::Tex;

/// What the strings of one value reveal about how its writer uses backslashes.
#[derive(Default)]
pub(super) struct Backslashes {
    /// Whether a string that is not TeX has a literal one.
    any_kept: bool,
    /// An escape such as the `\t` of `C:\temp`, in a string that is not TeX.
    before_letter: Option<usize>,
    /// Whether a string is TeX with single backslashes.
    pub any_tex: bool,
    /// An escape that such a writer may have meant as a command.
    unclear_beside_tex: Option<usize>,
    /// What the open string has shown of TeX.
    pub tex: Tex,
    /// The spans in the open string that are commands if it turns out to be TeX.
    pub pending: Vec<(usize, usize)>,
}

impl Backslashes {
    /// Where the open string's meaning stops being certain.
    pub fn first_pending(&self) -> Option<usize> {
        self.pending.first().map(|&(at, _)| at)
    }

    pub fn check(&self) -> Result<(), Stop> {
        let beside_kept = self.before_letter.filter(|_| self.any_kept);
        refuse(beside_kept.or(self.unclear_beside_tex.filter(|_| self.any_tex)))
    }

    /// Takes in a string that has ended, unless its backslashes have two readings.
    pub fn settle(&mut self, string: &OpenString) -> Result<(), Stop> {
        let (tex, first_pending) = (std::mem::take(&mut self.tex), self.first_pending());
        self.pending.clear();
        refuse(tex.unclear_escape().or(first_pending.and(string.unmeant_unless_tex)))?;
        if tex.is_shown && !tex.has_stray {
            self.any_tex |= tex.has_single;
            return Ok(());
        }
        refuse(string.unclear_escape.filter(|_| string.keeps_backslash))?;
        self.any_kept |= string.keeps_backslash;
        self.before_letter = self.before_letter.or(string.before_letter);
        self.unclear_beside_tex =
            self.unclear_beside_tex.or(first_pending).or(tex.unclear_if_single);
        Ok(())
    }
}

pub(super) fn refuse(escape: Option<usize>) -> Result<(), Stop> {
    escape.map_or(Ok(()), |at| SyntaxFlaw::UnclearEscape.at(at))
}
