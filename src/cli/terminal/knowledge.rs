//! The layouts of the answers that mix records with the survey: `search`, `why` and `get-brief`.

use serde_json::Value;

use crate::render::terminal::printer::{Printer, dim, plain, span, word};
use crate::render::terminal::style::BOLD;
use crate::render::terminal::value::{counted, items, line, name, number};
use crate::render::terminal::warnings;

pub fn hits(out: &mut Printer, found: &Value) {
    for hit in items(&found["items"]) {
        out.card([name(&hit["id"]), dim(line(&hit["kind"])), word(line(&hit["standing"]))], |out| {
            out.paragraph([span(BOLD, line(&hit["title"]))]);
            out.paragraph([plain(line(&hit["snippet"]))]);
            warnings::write_json(out, &hit["warnings"]);
        });
    }
    match (items(&found["items"]).len(), number(&found["total"])) {
        (_, 0) => out.paragraph([plain("Nothing matches.")]),
        (shown, total) if shown < total => {
            out.paragraph([dim(format!("{shown} of {}", counted(total, "hit")))])
        }
        _ => {}
    }
}
