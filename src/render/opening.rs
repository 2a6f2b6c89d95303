//! The lines that a start-up block begins with.

use crate::format::escape::{one_line, terminal};
use crate::knowledge::start::Opening;

const MAX_OVERVIEW_BYTES: usize = 1_500;

/// Empty, or whole paragraphs. The overview takes about a quarter of the block's `budget` of tokens at most.
pub fn text(opening: &Opening, budget: usize) -> String {
    let mut text = String::new();
    if let Some(overview) = &opening.overview {
        let (body, room) = (terminal(&overview.body), budget.min(MAX_OVERVIEW_BYTES));
        let shown = match &body[..body.floor_char_boundary(room)] {
            whole if whole.len() == body.len() => whole.to_owned(),
            start => {
                format!("{} …", start.rsplit_once(char::is_whitespace).map_or(start, |(words, _)| words))
            }
        };
        // As a quote, no heading or fence in it can take in the rest of the block.
        text.extend(shown.lines().map(|line| format!("> {line}").trim_end().to_owned() + "\n"));
        text.push_str(if overview.is_contested {
            "\nTwo branches disagree about that overview.\n\n"
        } else {
            "\n"
        });
    }
    if !opening.found.is_empty() {
        text.push_str("The base is empty. The project has these to check or import; ask the user before you import:\n\n");
        text.extend(
            opening
                .found
                .iter()
                .map(|found| format!("- {}. Run `{}`.\n", one_line(&found.what), found.command)),
        );
        text.push_str("\nThe guide's chapter and the prompt `seed-base` say how to go on, and `fieldbook next` proposes subsystems.\n\n");
    }
    text
}
