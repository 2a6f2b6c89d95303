//! Small random changes to good input, with a bias for what parsers get wrong.

use fastrand::Rng;
use serde_json::{Value, json};

const FRAGMENTS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "  ",
    "\0",
    "\u{1b}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "é",
    "e\u{301}",
    "İ",
    "ß",
    "数据",
    "🦀",
    "\"",
    "'",
    "\\",
    "\\u",
    "\\ud800",
    ":",
    ": ",
    "::",
    ",",
    ".",
    "...",
    "..",
    "/",
    "-",
    "- ",
    "---\n",
    "#",
    " #",
    "[",
    "]",
    "[]",
    "{",
    "}",
    "{}",
    "(",
    ")",
    "<",
    ">",
    "|",
    "|+\n",
    ">-\n",
    "? ",
    "&a ",
    "*a",
    "*",
    "^",
    "%",
    "!",
    "!!binary ",
    "!x ",
    "<<: ",
    "~",
    "null",
    "true",
    "no",
    "0",
    "-1",
    "1.10",
    "1e999",
    "0x1F",
    ".nan",
    "18446744073709551616",
    "2026-02-30",
    "$body",
    "$baselines",
    "NOT ",
    " OR ",
    "NEAR(",
    "```\n",
    "/*",
    "//",
    "<<<<<<< a\n",
    "=======\n",
    ">>>>>>> b\n",
    "[^s]",
    "](a.md)",
];

pub fn bytes(random: &mut Rng, good: &[u8]) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.usize(1..=4) {
        let start = random.usize(..=bytes.len());
        let span = start..random.usize(start..=bytes.len().min(start + 12));
        let fragment = FRAGMENTS[random.usize(..FRAGMENTS.len())].as_bytes().to_vec();
        let (replaced, replacement) = match random.u8(..16) {
            0 => (start..start, vec![random.u8(..)]),
            1 => (start..bytes.len(), vec![]),
            2 => (start..start, fragment.repeat(random.usize(2..80))),
            3 | 4 => (span, vec![]),
            5 | 6 => (start..start, bytes[span].to_vec()),
            7..11 => (span, fragment),
            _ => (start..start, fragment),
        };
        bytes.splice(replaced, replacement);
    }
    bytes
}

pub fn text(random: &mut Rng, good: &str) -> String {
    String::from_utf8_lossy(&bytes(random, good.as_bytes())).into_owned()
}

/// Changes, replaces or removes one value somewhere inside `value`.
pub fn json(random: &mut Rng, value: &mut Value) {
    let goes_deeper = random.u8(..10) > 0;
    match value {
        Value::Array(items) if goes_deeper && !items.is_empty() => {
            let index = random.usize(..items.len());
            json(random, &mut items[index]);
        }
        Value::Object(entries) if goes_deeper && !entries.is_empty() => {
            let is_nested = |key: &&String| entries[*key].is_object() || entries[*key].is_array();
            let keys: Vec<_> =
                entries.keys().chain(entries.keys().filter(is_nested).cycle().take(12)).collect();
            let key = keys[random.usize(..keys.len())].clone();
            match random.u8(..16) {
                0 => drop(entries.shift_remove(&key)),
                1 => drop(entries.insert(text(random, &key), entries[&key].clone())),
                _ => json(random, &mut entries[&key]),
            }
        }
        Value::String(good) if random.bool() => *good = text(random, good),
        _ => {
            let odd = json!([
                null,
                true,
                0,
                -1,
                u64::MAX,
                1.5,
                "",
                "x",
                [],
                [null],
                [[]],
                {},
                [{}],
                [value.clone()]
            ]);
            *value = odd[random.usize(..odd.as_array().unwrap().len())].clone();
        }
    }
}
