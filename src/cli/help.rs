//! The help: commands by task, and an example of each.

use std::fmt::Write;

use anstyle::Style;
use clap::builder::StyledStr;
use serde_json::Value;

use super::extras;
use crate::commands::{self, Group};

const HEADING: Style = Style::new().bold().underline();
const VERB: Style = Style::new().bold();

pub fn overview() -> StyledStr {
    let mut text = format!(
        "A project's memory for coding agents and the people who work with them.\n\n\
         {HEADING}Usage:{HEADING:#} {VERB}fieldbook{VERB:#} [--bundle PATH] [--json] <command> [arguments]\n"
    );
    let of_table = commands::table()
        .map(|definition| (definition.spec.group, definition.spec.shown_verb(), definition.spec.summary));
    let all = of_table.chain(extras::ALL.iter().map(|extra| (extra.group, extra.verb, extra.summary)));
    for (group, heading) in Group::ALL {
        let members = all.clone().filter(|(other, ..)| *other == group);
        let width = members.clone().map(|(_, verb, _)| verb.len()).max().unwrap_or(0);
        // Writing to a string cannot fail.
        let _ = write!(text, "\n{HEADING}{heading}:{HEADING:#}\n");
        for (_, verb, summary) in members {
            let _ = writeln!(text, "  {VERB}{verb:width$}{VERB:#}  {}", summary.trim_end_matches('.'));
        }
    }
    text.push_str("\nStart with `fieldbook install claude` (or codex, vscode, cursor).\n");
    text.push_str("`fieldbook <command> --help` gives a command's flags and an example.\n");
    text.into()
}

pub fn example(command: &str) -> StyledStr {
    format!("{HEADING}Example:{HEADING:#}\n  {}", command.replace('\n', "\n  ")).into()
}

pub fn of_argument(tool: &str, name: &str, schema: &Value) -> String {
    let about = commands::meaning(tool, name, schema).trim_end_matches('.');
    let item = schema.get("items").unwrap_or(schema);
    let words: Vec<&str> = item["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let keys: Vec<&str> =
        item["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
    let choices = match (words.is_empty(), keys.is_empty()) {
        (false, _) => format!("[{}]", words.join(", ")),
        (_, false) => format!("[JSON with the keys {}]", keys.join(", ")),
        _ => String::new(),
    };
    format!("{about} {choices}").trim().to_owned()
}
