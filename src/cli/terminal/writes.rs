//! What the everyday writes did, in a sentence.

use serde_json::Value;

use crate::render::terminal::printer::{Printer, plain, span, word};
use crate::render::terminal::style::NAME;
use crate::render::terminal::value::{counted, items, line, name, number};
use crate::render::terminal::warnings;

pub fn written(out: &mut Printer, result: &Value) {
    out.paragraph([plain("Wrote "), name(&result["conceptId"])]);
    if !items(&result["supersededIds"]).is_empty() {
        out.paragraph([plain("It supersedes "), name(&result["supersededIds"])]);
    }
    warnings::write_json(out, &result["warnings"]);
}

pub fn status(out: &mut Printer, result: &Value) {
    out.paragraph([name(&result["conceptId"]), plain(" is now "), word(line(&result["status"]))]);
}

pub fn answered(out: &mut Printer, result: &Value) {
    out.paragraph([name(&result["conceptId"]), plain(" is now "), word("resolved")]);
}

pub fn verified(out: &mut Printer, result: &Value) {
    let count = counted(number(&result["verified"]), "verification");
    out.paragraph([name(&result["conceptId"]), plain(format!(" now has {count}"))]);
    warnings::write_json(out, &result["warnings"]);
}

pub fn committed(out: &mut Printer, result: &Value) {
    let Some(commit) = result["commit_sha"].as_str() else {
        return out.paragraph([plain(format!("Nothing was committed: {}.", line(&result["reason"])))]);
    };
    let files = counted(number(&result["files"]), "file");
    out.paragraph([plain(format!("Committed {files} as ")), span(NAME, commit.get(..12).unwrap_or(commit))]);
}
