//! The short texts around tool calls.

use serde::Deserialize;

use crate::json::quoted;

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
    /// The result of a call that stood in the reply's text, and may not run from there.
    CallInText,
    /// The result of a call in the text that the model has read in a message or a tool's result.
    CopiedCall,
    /// The result of a call that the same reply's text has already made.
    RepeatedCall,
    /// The result of a call in the text whose markup is cut or malformed.
    BrokenCall,
    /// The result of a call that needed approval and did not get it. The reason may follow.
    Denied,
    /// The result of a call that was running or waiting when its run ended.
    Unfinished,
    /// The result of a tool that gave bytes with no media type.
    BareBytes,
    /// The issue with an argument that the tool would not get. The absent keys follow it.
    UndeclaredKey,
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
            Notice::CallInText => {
                "Not run: you wrote this call as text. To use the tool, make a tool call and write \
                 nothing else. To show a call as an example, put it in a code block."
            }
            Notice::CopiedCall => {
                "Not run: you copied this call from what you read. To show it, use a code block."
            }
            Notice::RepeatedCall => {
                "Not run: it repeats a call of this reply. If you want it twice, make it again."
            }
            Notice::BrokenCall => "Not run: the call was cut off or malformed. Make it again.",
            Notice::Denied => "Not run: approval for this call was denied.",
            Notice::Unfinished => "The run ended before this call had a result.",
            Notice::BareBytes => {
                "The tool ran, but gave bytes that cannot be sent. It must give a file as \
                 { type: 'file', mediaType, data }."
            }
            Notice::UndeclaredKey => "The tool has no such key. Remove it, or use one of:",
            Notice::NotAnAnswer => "\n(This is not a valid answer.)",
        }
    }

    /// Its words, and then these names.
    pub fn listing(self, names: &[&str]) -> String {
        let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
        format!("{} {}.", self.text(), names.join(", "))
    }
}

/// The result of a call that names none of the `offered` tools.
pub fn unknown_tool_message(offered: &[String]) -> String {
    let names = if offered.is_empty() { "none".to_owned() } else { offered.join(", ") };
    format!("There is no such tool. The tools are: {names}.")
}
