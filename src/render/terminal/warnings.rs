//! Warnings as sentences.

use serde_json::Value;

use super::printer::{Printer, span};
use super::style::{BAD, CAUTION};
use super::value::{entries, first_of, items, joined, label, line, time};

/// One line for each warning that says more than the standing beside it does.
pub fn write(out: &mut Printer, warnings: &Value) {
    for warning in items(warnings) {
        let Some(sentence) = sentence(warning) else { continue };
        let style =
            if warning["kind"] == "drifted" || warning["kind"] == "contested" { BAD } else { CAUTION };
        out.item(&span(style, "! "), [span(style, sentence)]);
    }
}

fn sentence(warning: &Value) -> Option<String> {
    let said = |key: &str| line(&warning[key]);
    let each = |key: &str, describe: fn(&Value) -> String, separator| {
        joined(items(&warning[key]).iter().map(describe), separator)
    };
    let Some(kind) = warning["kind"].as_str() else { return Some(line(warning)) };
    Some(match kind {
        "unsettled" | "unresolved-question" | "rejected" | "unverified" => return None,
        "superseded" if said("by").is_empty() => "Superseded, and nothing replaces it.".to_owned(),
        "superseded" => format!("Superseded by {}", said("by")),
        "stale" => format!("Stale since {}: check it before relying on it.", time(&warning["staleAfter"])),
        "broken-chain" => format!("Its replacement {} does not exist.", said("missing")),
        "chain-cycle" => format!("Its replacements form a loop through {}", said("through")),
        "forked-chain" => format!("It has more than one replacement: {}", said("heads")),
        "drifted" => format!("The code has moved on: {}", each("citations", citation, ", ")),
        "drift-unknown" => format!("The code cannot be compared: {}", each("citations", citation, ", ")),
        "contested" => format!(
            "Contested. Choose with `fieldbook resolve <id> --side <event>`:\n{}",
            each("sides", side, "\n")
        ),
        "stale-file" => format!("{} holds an earlier state; `fieldbook sync` rewrites it.", said("file")),
        "conflicted-file" => format!("{} has conflict markers; `fieldbook sync` mends it.", said("file")),
        "unreadable-file" => format!("{} cannot be read; `fieldbook validate` says why.", said("file")),
        "regression" => "It was fixed once, and is back.".to_owned(),
        kind => {
            let details = entries(warning).filter(|(key, _)| *key != "kind").map(|(_, value)| line(value));
            joined([kind.replace('-', " "), joined(details, " · ")], ": ")
        }
    })
}

fn citation(citation: &Value) -> String {
    let state = joined([line(&citation["drift"]), line(&citation["reason"])], ": ");
    format!("{} ({state})", line(first_of(citation, &["location", "id"])))
}

fn side(side: &Value) -> String {
    let values = entries(&side["values"]).map(|(key, value)| {
        let value = crate::format::terms::opening(&line(value));
        format!("{} = {value}", label(key.trim_start_matches('$').trim_start_matches("strauss_")))
    });
    format!(
        "{} by {}, {}: {}",
        line(&side["event"]),
        line(&side["by"]),
        time(&side["at"]),
        joined(values, "; ")
    )
}
