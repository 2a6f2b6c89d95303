use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;
use yaml_rust2::{Yaml, YamlLoader};

use super::*;

const CLEAN: &str = "---
type: decision
title: Café
tags:
  - db
generated:
  by: agent:a
  at: \"2026-01-02T03:04:05Z\"
verified:
  - by: human:b
    at: \"2026-02-03\"
stale_after: \"2027-01-01\"
strauss_anchors:
  - file: src/a.rs
strauss_status: accepted
strauss_assumption: true
---
## Decision

Text.
";

fn fields(value: Value) -> Fields {
    serde_json::from_value(value).unwrap()
}

fn parsed(text: &str) -> Fields {
    parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn refusal(text: &str) -> Unreadable {
    parse(text.as_bytes()).unwrap_err()
}

#[test]
fn a_clean_file_is_written_back_as_it_was() {
    assert_eq!(render(&parsed(CLEAN)), CLEAN);
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for text in [CLEAN.to_owned(), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r")] {
        for text in [format!("\u{feff}{text}"), text] {
            for bytes in [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into_bytes()] {
                assert_eq!(parse(&bytes), Ok(parsed(CLEAN)));
            }
        }
    }
}

#[test]
fn what_people_type_reads_as_the_clean_file() {
    let typed = "\n--- \n# A comment\nType: Decision\nTITLE: 'Café' # another\ntags: db\n\
                 generated: {By: agent:a, at: 2026-01-02T03:04:05Z}\nverified: {by: human:b, at: 2026-02-03}\n\
                 stale_after: 1 Jan 2027\nstrauss_anchors: src/a.rs\nstrauss_status: Accepted.\n\
                 strauss_assumption: Yes\n---\t\n\n\n## Decision\n\nText.  \n\n";
    assert_eq!(parsed(typed), parsed(CLEAN));
    for title in ["2026", "no", "1.10", "true", "0x1F", "2026-01-01"] {
        assert_eq!(parsed(&format!("---\ntype: fact\ntitle: {title}\n---")).text("title"), Some(title));
    }
}

#[test]
fn unknown_keys_keep_their_values_as_typed() {
    let file = "---\ntype: fact\n$schema: x\nempty:\nnested:\n  - $yaml: 007\n    big: 123456789012345678901234567890\n    \
                day: 2026-01-01\n    \"on\": yes\n    quoted: \"1.10\"\n  - ~\nnothing: null\nother: !include a.yaml\n\
                version: 1.10\n---\n";
    let fields = parsed(file);
    assert_eq!(fields["version"], json!({"$yaml": "1.10"}));
    assert_eq!(fields["$$schema"], "x");
    assert_eq!(render(&fields), file);
}

#[test]
fn aliases_are_expanded_within_a_bound() {
    assert_eq!(parsed("---\ntype: x\na: &a [1]\nb: *a\n---")["b"], json!([1]));
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    let bomb = format!("---\ntype: x\na0: &a0 x\n{}---", levels.collect::<String>());
    assert!(refusal(&bomb).reason.contains("aliases expand past"));
}

#[test]
fn an_unreadable_file_is_named_with_its_line() {
    let deep = format!("---\ntype: x\na: {}{}\n---", "[".repeat(64), "]".repeat(64));
    let large = format!("---\ntype: x\n---\n{}", "a".repeat(MAX_INPUT_BYTES));
    let files: [&[u8]; 11] = [
        b"",
        b"---",
        b"\n---\ntype: fact\n",
        b"---\ntitle: T\n---\n",
        b"---\n- a\n---\n",
        b"---\ntype: fact\ntitle: a: b\n---\n",
        b"---\ntype: fact\ntitle: a\ntitle: b\n---\n",
        b"---\ntype: fact\na: &a [*a]\n---\n",
        b"---\ntype: fact\n---\n\ncaf\xe9\n",
        deep.as_bytes(),
        large.as_bytes(),
    ];
    let reasons = files.map(|file| parse(file).unwrap_err().to_string());
    insta::assert_snapshot!(reasons.join("\n"), @r#"
    line 1: there is no frontmatter; start the file with a `---` line
    line 1: the frontmatter is never closed; end it with a `---` line
    line 2: the frontmatter is never closed; end it with a `---` line
    line 1: the frontmatter has no `type`; add one, such as `type: fact`
    line 2: the frontmatter is not a set of `key: value` lines
    line 3: the frontmatter is not valid YAML: mapping values are not allowed in this context; quote a value that holds `: `
    line 4: the key "title" is given twice; keep one
    line 3: an alias refers to the value that holds it
    line 5: the text is neither UTF-8 nor UTF-16; save the file as UTF-8
    line 3: the frontmatter nests deeper than the limit of 64 levels
    line 1: the file is larger than the limit of 4 MiB
    "#);
}

#[test]
fn conflict_markers_are_told_from_markdown_that_looks_like_them() {
    let conflict = "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n";
    let files = [
        (format!("---\ntype: fact\n{conflict}---\n"), 3),
        (format!("---\ntype: fact\n---\nText\n{conflict}"), 5),
        (format!("<<<<<<< HEAD\n{CLEAN}=======\n{CLEAN}>>>>>>> other\n"), 1),
    ];
    for (file, line) in files {
        let refusal = refusal(&file);
        assert_eq!((refusal.conflicted, refusal.line), (true, line));
    }
    let example = parsed(&format!("---\ntype: fact\n---\nTitle\n=======\n\n````\n```\n{conflict}````\n"));
    assert!(shows_conflict_markers(example.body()));
    let written = parsed(&render(&fields(json!({"type": "fact", "$body": conflict}))));
    assert_eq!(written.body(), format!(" {}", conflict.trim_end()));
}

#[test]
fn awkward_text_reads_the_same_in_another_parser() {
    for text in
        ["a: b", "#x", "[[x]]", "no", "2026-01-01", "1234e56", "two\nlines", "---\nx", "1:30", "0o17", ""]
    {
        let file = render(&fields(json!({"type": "fact", "title": text})));
        assert!(file.contains("title: \""), "{file}");
        assert_eq!(parsed(&file).text("title"), Some(text));
        assert_eq!(other_parser(&file)["title"].as_str(), Some(text));
    }
}

fn other_parser(file: &str) -> Yaml {
    let (_, yaml) = split(file).unwrap().0.unwrap();
    YamlLoader::load_from_str(yaml).unwrap_or_else(|error| panic!("{error} in\n{file}")).remove(0)
}

/// Whether the other parser read what we hold. What is held as typed may mean anything to it.
fn agrees(ours: &Value, theirs: &Yaml) -> bool {
    match ours {
        _ if scalar::as_typed(ours).is_some() || scalar::as_tagged(ours).is_some() => true,
        Value::Null => theirs.is_null(),
        Value::Bool(flag) => theirs.as_bool() == Some(*flag),
        Value::Number(number) => theirs.as_i64() == number.as_i64(),
        Value::String(text) => theirs.as_str() == Some(text),
        Value::Array(items) => theirs.as_vec().is_some_and(|others| {
            items.len() == others.len() && items.iter().zip(others).all(|(item, other)| agrees(item, other))
        }),
        Value::Object(entries) => {
            theirs.as_hash().is_some_and(|others| others.len() == entries.len())
                && entries
                    .iter()
                    .all(|(key, value)| agrees(value, &theirs[key.strip_prefix('$').unwrap_or(key)]))
        }
    }
}

fn any_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let pieces = prop::sample::select(vec![
        "a", " ", "\n", "\r", "\t", ":", "#", "-", "---", "...", "'", "\"", "\\", "[", "]", "{", "}", ",", "&", "*", "!",
        "|", ">", "%", "@", "`", "?", "~", "<<", "=", "0", "1", ".", "e", "_", "+", "0x", "2026-01-01", "T10:00:00Z",
        "null", "No", "true", "inf", "Accepted", "$", "é", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "\0",
        "\n<<<<<<< a\n", "\n=======\n", "\n>>>>>>> b\n", "\n```\n",
    ]);
    prop_oneof![
        20 => prop::collection::vec(pieces, 0..5).prop_map(|pieces| pieces.concat()),
        4 => any::<String>(),
        1 => Just("k".repeat(1100)),
    ]
}

fn any_key() -> impl Strategy<Value = String> {
    let others =
        ["Title", "TAGS", "Tags", "by", "At", "file", "$yaml", "$tag", "$value", "$body", "$baselines"];
    let known = prop::sample::select([&KEY_ORDER[1..], &others].concat());
    prop_oneof![known.prop_map(String::from), any_text()]
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        6 => any_text().prop_map(Value::from),
        2 => any_text().prop_map(|plain| scalar::typed(&plain)),
        1 => any::<Option<bool>>().prop_map(Value::from),
        1 => prop_oneof![any::<i64>().prop_map(Value::from), any::<u64>().prop_map(Value::from)],
        1 => any::<f64>().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((any_key(), inner.clone()), 0..3).prop_map(Value::from_iter),
            1 => inner.prop_map(|value| json!({"$tag": "!custom", "$value": value})),
        ]
    })
}

fn runner() -> TestRunner {
    let config = Config { cases: 600, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
fn any_record_survives_being_written_and_read() {
    let body = prop::collection::vec(any_text(), 0..6).prop_map(|parts| parts.concat());
    let record = (prop::collection::vec((any_key(), any_value()), 0..5), body);
    let outcome = runner().run(&record, |(entries, body)| {
        let mut record: Fields = entries.into_iter().collect();
        record.put("type", "fact");
        record.put(BODY, body);
        let (file, mut normal) = (render(&record), normalise(record));
        prop_assert_eq!(parse(file.as_bytes()), Ok(normal.clone()), "{}", file);
        prop_assert_eq!(&normalise(normal.clone()), &normal);
        normal.remove(BODY);
        prop_assert!(agrees(&json!(normal), &other_parser(&file)), "{}", file);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn whatever_can_be_read_is_written_back_without_change() {
    let lines = prop::collection::vec((any_key(), any_text()), 0..3);
    let outcome = runner().run(&lines, |lines| {
        let lines: String = lines.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
        if let Ok(record) = parse(format!("---\ntype: x\n{lines}---\n").as_bytes()) {
            prop_assert_eq!(parse(render(&record).as_bytes()), Ok(record));
        }
        Ok(())
    });
    outcome.unwrap();
}
