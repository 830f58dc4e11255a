//! Words a failure for the model, as a repair message, and for the developer, as one line.

use super::instructions::push_all;
use super::line::{push_line, push_path};
use crate::flaw::Reason;
use crate::issue::{Issue, PathStep};
use crate::json::Json;
use crate::json::number::push_integer;

const MAX_ISSUES: usize = 20;
const MAX_ISSUES_IN_ONE_LINE: usize = 3;
const MAX_MESSAGE_CHARS: usize = 300;

/// A refused reply.
pub struct Failure {
    /// Why it was refused.
    pub reason: Reason,
    /// The first of its issues.
    pub issues: Vec<Issue>,
    /// How many it has in all.
    pub count: usize,
}

impl Failure {
    /// Reads `[[path, message], …]`.
    pub fn new(reason: Reason, issues: &Json, count: usize) -> Self {
        let mut list = Vec::new();
        for issue in issues.items() {
            let [steps, Json::String(message)] = issue.items() else { continue };
            let mut path = Vec::new();
            for step in steps.items() {
                path.push(match step {
                    Json::Number(digits) => match digits.parse::<usize>() {
                        Ok(index) => PathStep::Index(index as u32),
                        Err(_) => PathStep::Key(digits.clone()),
                    },
                    _ => PathStep::Key(step.as_str().unwrap_or("").to_owned()),
                });
            }
            list.push(Issue { path, message: message.clone() });
        }
        Failure { reason, issues: list, count }
    }

    /// The user message that asks for a corrected answer.
    pub fn repair_message(&self, answer_tool: Option<&str>) -> String {
        let mut out = self.report("Your last reply");
        match answer_tool {
            Some(tool) => push_all(&mut out, &["Call ", tool, " with the whole corrected answer."]),
            None => {
                out.push_str("Send the whole corrected JSON only, with no prose and no code fence.")
            }
        }
        out
    }

    /// The result of a tool call whose arguments were refused.
    pub fn tool_message(&self, tool: &str) -> String {
        let mut out = self.report("The tool did not run: its input");
        push_all(&mut out, &["Call ", tool, " again with corrected arguments."]);
        out
    }

    /// One line for a developer.
    pub fn summary(&self) -> String {
        let mut out = String::new();
        push_all(&mut out, &["The reply", self.verdict()]);
        self.push_issues(&mut out, MAX_ISSUES_IN_ONE_LINE, " ", "; ");
        out
    }

    fn report(&self, subject: &str) -> String {
        let mut out = String::new();
        push_all(&mut out, &[subject, self.verdict()]);
        self.push_issues(&mut out, MAX_ISSUES, "\n\n• ", "\n• ");
        out.push_str("\n\n");
        out
    }

    fn verdict(&self) -> &'static str {
        match self.reason {
            Reason::NoJson => " holds no JSON answer.",
            Reason::Truncated => " ends before its JSON is complete.",
            Reason::Invalid => " is not valid JSON that fits the schema.",
            Reason::Ambiguous => " can be read in more than one way.",
            Reason::TooLarge => " is too large.",
        }
    }

    fn push_issues(&self, out: &mut String, most: usize, first: &str, between: &str) {
        let shown = &self.issues[..self.issues.len().min(most)];
        for (place, issue) in shown.iter().enumerate() {
            out.push_str(if place == 0 { first } else { between });
            push_path(out, &issue.path);
            out.push_str(": ");
            push_line(out, &issue.message, MAX_MESSAGE_CHARS);
        }
        if self.count > shown.len() {
            push_all(out, &[if between.starts_with('\n') { "\n" } else { between }, "(and "]);
            push_integer(out, self.count - shown.len());
            out.push_str(" more)");
        }
    }
}
