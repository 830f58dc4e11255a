//! Which tool a written name stands for.

use crate::shape::fold_key;

/// What chat templates put before a tool's name. Any other namespace may be another tool's.
const NAMESPACES: [&str; 4] = ["functions", "function", "tools", "default_api"];

/// The tools that a model was offered.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    /// Their names.
    pub tools: &'a [&'a str],
    /// Those that JSON without any tag can call. Other such JSON may be the answer.
    pub untagged: &'a [&'a str],
}

/// The one tool that `written` can mean: `Tide_Table`, `functions.tide_table:0` and
/// `tide_table<|channel|>commentary` all mean `tide_table`.
pub fn match_name<'a>(written: &str, tools: &[&'a str]) -> Option<&'a str> {
    let mut name = written.split("<|").next()?.trim();
    if let Some((head, index)) = name.rsplit_once(':')
        && index.bytes().all(|byte| byte.is_ascii_digit())
    {
        name = head;
    }
    if let Some((namespace, tail)) = name.split_once(['.', ':'])
        && NAMESPACES.contains(&namespace)
    {
        name = tail;
    }
    if let Some(tool) = tools.iter().find(|tool| **tool == name) {
        return Some(tool);
    }
    let folded = fold_key(name);
    let mut alike = tools.iter().filter(|tool| fold_key(tool) == folded);
    alike.next().filter(|_| alike.next().is_none()).copied()
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b':')
}

/// A name that matches no tool, in a form that providers take back in a history.
pub(super) fn portable_name(written: &str) -> String {
    let name = written.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let keep = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    if name.is_empty() { "unknown".to_owned() } else { name.chars().take(64).map(keep).collect() }
}
