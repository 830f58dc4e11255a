//! The short texts around tool calls.

use serde::Deserialize;

/// A text that is the same in every run.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Notice {
    /// The description of the tool that takes the answer.
    AnswerTool,
    /// The result of an answer that was written beside other calls, and so without their results.
    AnswerTooEarly,
    /// The result of a call that was made while tools were off.
    ToolsOff,
    /// What follows invalid JSON beside a tool call, so that nobody parses it as the answer.
    NotAnAnswer,
}

impl Notice {
    /// Its words.
    pub fn text(self) -> &'static str {
        match self {
            Notice::AnswerTool => "Give the final answer.",
            Notice::AnswerTooEarly => {
                "Not accepted. Read the results of your other calls, then call this tool alone."
            }
            Notice::ToolsOff => "Not run: tools are switched off.",
            Notice::NotAnAnswer => "\n(This is not a valid answer.)",
        }
    }
}

/// The result of a call that names none of the `offered` tools.
pub fn unknown_tool_message(offered: &[String]) -> String {
    let names = if offered.is_empty() { "none".to_owned() } else { offered.join(", ") };
    format!("There is no such tool. The tools are: {names}.")
}
