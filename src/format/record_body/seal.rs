//! Keeps a text inside the section that it was given for.

use super::marks::{self, Mark};
use super::{Role, without_blank_lines};
use crate::format::encoding;

/// A text that neither starts another block nor runs on into one.
pub struct Sealed {
    pub text: String,
    /// What that took, where a reader would see it.
    pub changes: Vec<&'static str>,
}

pub fn seal(text: &str) -> Sealed {
    let given = encoding::with_lf(text);
    let given = without_blank_lines(&given);
    let (mut text, mut copied, mut changes) = (String::new(), 0, Vec::new());
    for Mark { role, span } in marks::visible(given) {
        let harmless = match role {
            Role::Section(name) => {
                changes = vec!["its headings were lowered to `###`"];
                format!("### {name}").trim_end().to_owned()
            }
            // Markdown ignores the space, and the line is no longer in the form of ours.
            Role::Related => format!(" {}", &given[span.clone()]),
            Role::Prose | Role::Footnote(_) => continue,
        };
        text.extend([&given[copied..span.start], &harmless]);
        copied = span.end;
    }
    text.push_str(&given[copied..]);
    if close(&mut text) {
        changes.push("a code fence or HTML block that it left open was closed");
    }
    Sealed { text, changes }
}

/// Closes the block that the text leaves open, if there is one.
pub fn close(text: &mut String) -> bool {
    marks::unclosed(text).map(|open| text.extend(["\n", &open.closer])).is_some()
}
