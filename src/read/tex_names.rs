//! The names of TeX commands, as far as they bear on what a backslash means.

use std::sync::LazyLock;

use foldhash::HashMap;

/// No command's name is longer.
pub(super) const MAX_NAME_BYTES: usize = 24;

/// How well a name that starts with the letter of a JSON escape tells itself from that escape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// `\times`: a tab before "imes" means nothing.
    Distinct,
    /// `\tan` or `\nmid`: the rest is a word, or may be a variable.
    Wordlike,
    /// `\nu`, `\ne` or `\ni`: the rest is a letter that formulas and lists start lines with.
    Letter,
    Unknown,
}

const DISTINCT: &str = "
    backslash bar because begin beta big bigcap bigcup bigg bigl bigoplus bigr binom blacksquare
    bmod boldsymbol bot bowtie boxed bullet flat forall frac frown nLeftarrow nRightarrow nabla
    natural nearrow neq newcommand newline newpage ngeq ngeqslant ngtr nicefrac nleftarrow nleq
    nleqslant noindent nolimits nonumber normalsize not notag notin nrightarrow nsubseteq nsupseteq
    nwarrow rVert raisebox rangle rbrace rbrack rceil renewcommand rfloor right rightarrow
    rightharpoonup rightleftarrows rightleftharpoons rightsquigarrow rtimes rvert tbinom
    textbackslash textbf textcircled textcolor textdegree textit textnormal textrm textsc textsf
    textstyle textsubscript textsuperscript texttt textup textwidth tfrac therefore theta
    thickapprox thinspace tilde times triangle triangledown triangleleft triangleq triangleright
    twoheadrightarrow";

const WORDLIKE: &str = "
    bf ncong neg nequiv nexists nless nmid norm nparallel nsim nsubset rank ref rho rm root rule
    tag tan tanh tau text tiny to top tr tt";

/// Common commands that JSON cannot mistake for an escape. One of them shows a string to be TeX.
const TELLTALE: &str = "
    Delta Gamma Leftrightarrow Omega Phi Rightarrow Sigma alpha angle approx arccos arcsin arctan
    cap cdot cdots chi circ cos cosh cot csc cup delta div dots ell epsilon equiv eta exists exp
    gamma gcd ge geq iff implies in infty int kappa lambda land langle lceil ldots le left leq
    lfloor lim ln log lor mid mod mp mu omega oplus otimes parallel partial perp phi pi pm pmod
    prod psi quad sec sigma sim sin sinh sqrt subset subseteq sum varphi vee wedge xi zeta";

static KNOWN: LazyLock<HashMap<&str, Likeness>> = LazyLock::new(|| {
    let mut known = HashMap::default();
    for (names, likeness) in [
        (DISTINCT, Likeness::Distinct),
        (WORDLIKE, Likeness::Wordlike),
        ("ne ni nu", Likeness::Letter),
        (TELLTALE, Likeness::Unknown),
    ] {
        for name in names.split_ascii_whitespace() {
            known.insert(name, likeness);
        }
    }
    known
});

pub(super) fn likeness(name: &str) -> Likeness {
    KNOWN.get(name).copied().unwrap_or(Likeness::Unknown)
}

pub(super) fn is_known(name: &str) -> bool {
    KNOWN.contains_key(name)
}

/// Whether a text ends with a drive such as `C:`. `A:` more often starts an answer.
pub(super) fn ends_with_drive(text: &[u8]) -> bool {
    matches!(text, [lead @ .., b'C'..=b'Z' | b'c' | b'd', b':']
        if !lead.last().is_some_and(u8::is_ascii_alphanumeric))
}

/// Whether the legal escape at `at` may be read as a command, or refused as a part of a path.
/// Valid JSON that has no such escape means what JSON says.
pub fn may_be_command(bytes: &[u8], at: usize) -> bool {
    let rest = &bytes[at + 1..];
    let length = rest.iter().take(MAX_NAME_BYTES).take_while(|b| b.is_ascii_alphabetic()).count();
    match rest[..length] {
        [b'b', ..] | [b'f', _, ..] => true,
        [_, b'a'..=b'z', ..] if ends_with_drive(&bytes[..at]) => true,
        // Most line breaks stand before a capital.
        [b'n' | b'r' | b't', b'a'..=b'z' | b'L' | b'R' | b'V', ..] => {
            str::from_utf8(&rest[..length]).is_ok_and(|name| likeness(name) != Likeness::Unknown)
        }
        _ => false,
    }
}
