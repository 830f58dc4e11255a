//! Words a failure for the model, as a repair message, and for the developer, as one line.

use super::path::path_text;
use crate::flaw::Reason;
use crate::issue::{Issue, MAX_ISSUES_SOUGHT};
use crate::json::one_line;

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
    /// Whether it fits the schema, and was refused by the user's further check.
    pub fits_schema: bool,
}

impl Failure {
    /// The user message that asks for a corrected answer.
    pub fn repair_message(&self, answer_tool: Option<&str>) -> String {
        let report = self.report("Your last reply");
        match answer_tool {
            Some(tool) => format!("{report}\n\nCall {tool} with the whole corrected answer."),
            None => format!(
                "{report}\n\nSend the whole corrected JSON only, with no prose and no code fence."
            ),
        }
    }

    /// The result of a tool call whose arguments were refused.
    pub fn tool_message(&self, tool: &str) -> String {
        let report = self.report("The tool did not run: its input");
        format!("{report}\n\nCall {tool} again with corrected arguments.")
    }

    /// One line for a developer.
    pub fn summary(&self) -> String {
        let sentence = self.sentence("The reply");
        let lines = self.issue_lines(MAX_ISSUES_IN_ONE_LINE, "");
        if lines.is_empty() { sentence } else { format!("{sentence} {}", lines.join("; ")) }
    }

    pub(super) fn report(&self, subject: &str) -> String {
        let sentence = self.sentence(subject);
        let lines = self.issue_lines(MAX_ISSUES, "• ");
        if lines.is_empty() { sentence } else { format!("{sentence}\n\n{}", lines.join("\n")) }
    }

    fn sentence(&self, subject: &str) -> String {
        let predicate = match self.reason {
            Reason::NoJson => "holds no JSON answer",
            Reason::Truncated => "ends before its JSON is complete",
            _ if self.fits_schema => "fits the schema, but failed a further check of its values",
            Reason::Invalid => "is not valid JSON that fits the schema",
            Reason::Ambiguous => "can be read in more than one way",
            Reason::TooLarge => "is too large",
        };
        format!("{subject} {predicate}.")
    }

    /// A line for each of the first `most` issues, and one that counts the rest.
    fn issue_lines(&self, most: usize, bullet: &str) -> Vec<String> {
        let line = |Issue { path, message }: &Issue| {
            format!("{bullet}{}: {}", path_text(path), one_line(message, MAX_MESSAGE_CHARS))
        };
        let mut lines: Vec<_> = self.issues.iter().take(most).map(line).collect();
        if self.count > lines.len() {
            let bound = if self.count == MAX_ISSUES_SOUGHT { "at least " } else { "" };
            lines.push(format!("(and {bound}{} more)", self.count - lines.len()));
        }
        lines
    }
}
