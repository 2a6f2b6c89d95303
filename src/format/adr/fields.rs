//! Labelled values in an ADR's text, such as `* Status: x`, `**Date:** x | **Status:** y` or a table.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::vocabulary::{Topic, topic};
use crate::format::fences;

/// A mark between two fields of one line, and the label that follows it.
static NEXT_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:[·•]|\s[-–—/]\s|[,;.]\s|\s\s|\t|\s\*\*)\s*([*_]*[^\W\d][\w ]{0,24}[*_]*\s*:)")
});
static CELL_BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"<br\s*/?>|</t[dh]>"));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?[a-z]+(?:\s[^<>]*)?>"));
static BADGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"/badge/[Ss]tatus-(\w+)"));

/// The values whose labels are known, in order.
pub fn read(text: &str) -> Vec<(Topic, String)> {
    let prose = fences::lines(text).filter(|(_, line, is_fenced)| !is_fenced && !line.trim().is_empty());
    let rows: Vec<Vec<String>> = prose.map(|(_, line, _)| cells(line)).collect();
    let is_divider = |row: &Vec<String>| {
        row.iter().all(|cell| cell.contains('-') && cell.trim_matches(['-', ':']).is_empty())
    };
    let mut found = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // `| Status | Accepted |` above a divider is a field, unless the rows below fill its columns.
        let is_header = rows.get(index + 1).is_some_and(is_divider)
            && (row.len() > 2 || row.iter().all(|cell| topic(cell).is_some()) || topic(&row[0]).is_none());
        for (column, cell) in row.iter().enumerate() {
            let (key, value) = cell.split_once(':').unwrap_or((cell, ""));
            let Some(topic) = topic(key) else { continue };
            let value = match bare(value) {
                "" if is_header => {
                    let below = rows[index + 2..].iter().take_while(|below| below.len() == row.len());
                    below.map(|below| bare(&below[column])).collect::<Vec<_>>().join("\n")
                }
                "" if row.len() == 1 => value_below(&rows[index + 1..]),
                "" => row.get(column + 1).map_or("", |next| bare(next)).to_owned(),
                value => value.to_owned(),
            };
            found.extend((!value.trim().is_empty()).then_some((topic, value)));
        }
    }
    found.extend(BADGE.captures(text).map(|badge| (Topic::Status, badge[1].to_owned())));
    found
}

fn cells(line: &str) -> Vec<String> {
    let line = line.replace('：', ":").replace('｜', "|");
    let line = TAG.replace_all(&CELL_BREAK.replace_all(&line, "|"), "").into_owned();
    let line =
        NEXT_FIELD.replace_all(line.trim().trim_start_matches(['-', '*', '>', ' ']), "|$1").into_owned();
    let mut cells: Vec<String> = Vec::new();
    for cell in line.trim_matches('|').split('|') {
        // A template's `Status: proposed | accepted` is one value, and an unclear one.
        match cells.last_mut().filter(|last| last.contains(':') && !bare(last).ends_with(':')) {
            Some(last) if super::vocabulary::only_status(cell).is_some() && !cell.contains(':') => {
                last.extend(["|", cell])
            }
            _ => cells.push(cell.trim().to_owned()),
        }
    }
    cells
}

/// The value of a label that has a line to itself: the boxes to tick below it, or else the next line.
fn value_below(rows: &[Vec<String>]) -> String {
    let lines = rows.iter().map(|row| row.join("|"));
    let is_box = |line: &String| ["[ ]", "[x]", "[X]"].iter().any(|mark| line.starts_with(mark));
    let boxes: Vec<String> = lines.clone().take_while(is_box).collect();
    if !boxes.is_empty() {
        return boxes.join("\n");
    }
    let is_value = |line: &String| line.split_once(": ").is_none_or(|(key, _)| key.is_empty());
    lines.take(1).filter(is_value).map(|line| bare(line.trim_start_matches(':')).to_owned()).collect()
}

fn bare(value: &str) -> &str {
    value.trim_matches([' ', '\t', '*', '_', '`', '\\'])
}
