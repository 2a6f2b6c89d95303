//! What the everyday writes did, in a sentence.

use serde_json::Value;

use super::page::{Page, plain, span, word};
use super::tone::NAME;
use super::value::{counted, items, line, name, number};
use super::warnings;

pub fn written(page: &mut Page, result: &Value) {
    page.say([plain("Wrote "), name(&result["conceptId"])]);
    if !items(&result["supersededIds"]).is_empty() {
        page.say([plain("It supersedes "), name(&result["supersededIds"])]);
    }
    warnings::write(page, &result["warnings"]);
}

pub fn status(page: &mut Page, result: &Value) {
    page.say([name(&result["conceptId"]), plain(" is now "), word(line(&result["status"]))]);
}

pub fn superseded(page: &mut Page, result: &Value) {
    page.say([name(&result["superseded"]), plain(" is superseded by "), name(&result["replacedBy"])]);
}

pub fn answered(page: &mut Page, result: &Value) {
    page.say([name(&result["conceptId"]), plain(" is now "), word("resolved")]);
}

pub fn verified(page: &mut Page, result: &Value) {
    let count = counted(number(&result["verified"]), "verification");
    page.say([name(&result["conceptId"]), plain(format!(" now has {count}"))]);
    warnings::write(page, &result["warnings"]);
}

pub fn committed(page: &mut Page, result: &Value) {
    let Some(commit) = result["commit_sha"].as_str() else {
        return page.say([plain(format!("Nothing was committed: {}.", line(&result["reason"])))]);
    };
    let files = counted(number(&result["files"]), "file");
    page.say([plain(format!("Committed {files} as ")), span(NAME, commit.get(..12).unwrap_or(commit))]);
}
