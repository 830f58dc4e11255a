//! Spells a path for a message. Its keys are untrusted, so each is kept to one short line.

use crate::issue::PathStep;
use crate::json::{one_line, quoted};

const MAX_KEY_CHARS: usize = 40;
/// A longer path shows this many steps at each end.
const END_STEPS: usize = 6;

/// A path such as `lines[0].qty`.
pub(super) fn path_text(path: &[PathStep]) -> String {
    let steps = |part: &[PathStep]| part.iter().map(step_text).collect::<String>();
    let text = match path.len() {
        0 => return "(root)".to_owned(),
        length if length <= 2 * END_STEPS => steps(path),
        length => format!("{}…{}", steps(&path[..END_STEPS]), steps(&path[length - END_STEPS..])),
    };
    text.strip_prefix('.').unwrap_or(&text).to_owned()
}

fn step_text(step: &PathStep) -> String {
    match step {
        PathStep::Index(index) => format!("[{index}]"),
        PathStep::Key(key) if is_plain_key(key) => format!(".{}", one_line(key, MAX_KEY_CHARS)),
        PathStep::Key(key) => format!("[{}]", quoted(&one_line(key, MAX_KEY_CHARS))),
    }
}

fn is_plain_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_$-".contains(c))
}
