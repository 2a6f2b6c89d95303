//! Anchors with `line_range`, `excerpt`, parameters or a dotted key.

use serde_json::{Value, json};

use super::{each, edit, project};
use crate::support::Repo;

fn write(repo: &Repo, anchors: Value) -> Value {
    let input = json!({"slug": "a", "title": "T", "why": "W.", "anchors": anchors});
    repo.pipe(&["write", "fact"], input).ok().json()
}

fn anchors(repo: &Repo) -> Value {
    repo.json(&["show", "fact.a"])["anchors"].clone()
}

fn drifts(repo: &Repo) -> String {
    each(&anchors(repo), "drift").join(" ")
}

#[test]
fn only_the_lines_or_the_excerpt_are_watched() {
    let repo = project();
    let exact = json!([
        {"file": "src/cache.rs", "line_range": "3"},
        {"file": "src/cache.rs", "symbol": "evict", "excerpt": "let oldest = ... first();"},
        {"file": "src/cache.rs", "line_range": "6"},
    ]);
    write(&repo, exact);
    edit(&repo, "src/cache.rs", "len()", "capacity()");
    assert_eq!(drifts(&repo), "intact intact changed");
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert_eq!(drifts(&repo), "intact changed changed");
    let served = |place| repo.json(&["why", place])["records"].as_array().unwrap().len();
    assert_eq!([served("src/cache.rs:3"), served("src/cache.rs:5")], [1, 0]);
}

#[test]
fn strauss_kb_sees_only_the_file_and_the_symbol() {
    let repo = project();
    write(
        &repo,
        json!([{"file": "src/cache.rs", "symbol": "evict", "line_range": "3", "excerpt": "cache.remove"}]),
    );
    let file = repo.read(".fieldbook/fact.a.md");
    let front = &yaml_rust2::YamlLoader::load_from_str(file.split("---\n").nth(1).unwrap()).unwrap()[0];
    let keys = |list: &str| -> Vec<&str> {
        front[list][0].as_hash().unwrap().keys().filter_map(|key| key.as_str()).collect()
    };
    assert_eq!(keys("strauss_anchors"), ["file", "symbol"]);
    assert_eq!(keys("fieldbook_anchors"), ["file", "symbol", "line_range", "excerpt"]);
}

#[test]
fn reanchor_rewrites_lines_that_moved_and_a_quote_that_no_longer_holds() {
    let repo = project();
    write(
        &repo,
        json!([{"file": "src/cache.rs", "line_range": "6"}, {"file": "src/cache.rs", "excerpt": "first()"}]),
    );
    edit(&repo, "src/cache.rs", "pub fn evict", "\npub fn evict");
    repo.json(&["reanchor"]);
    let now = anchors(&repo);
    assert_eq!(
        [&now[0]["line_range"], &now[1]["excerpt"], &now[1]["line_range"]],
        [&json!("7"), &json!("first()"), &Value::Null]
    );

    edit(&repo, "src/cache.rs", "first()", "last()");
    repo.json(&["reanchor", "fact.a", "--note", "The order is reversed too."]);
    let now = anchors(&repo);
    assert_eq!([&now[1]["excerpt"], &now[1]["line_range"]], [&Value::Null, &json!("3")]);
    assert_eq!(drifts(&repo), "intact intact");
}

#[test]
fn reanchor_narrows_an_anchor_to_the_citation_that_it_is_given() {
    let repo = project();
    write(&repo, json!([{"file": "src/cache.rs"}]));
    let citation = json!({"file_path": "src/cache.rs", "excerpt": "entries.len()"}).to_string();
    repo.json(&["reanchor", "fact.a", "--citation", &citation, "--note", "Only this matters."]);
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert_eq!(
        (anchors(&repo)[0]["excerpt"].clone(), drifts(&repo)),
        (json!("entries.len()"), "intact".into())
    );
}

#[test]
fn verify_never_takes_the_code_that_has_come_to_stand_at_the_old_lines() {
    let repo = project();
    repo.put("src/cache.rs", format!("{}const LIMIT: u8 = 9;\n", super::EVICT));
    write(
        &repo,
        json!([{"file": "src/cache.rs", "line_range": "2"}, {"file": "src/cache.rs", "line_range": "5"}]),
    );
    repo.put("src/cache.rs", format!("{}{}", "// Padding.\n".repeat(9), super::EVICT));
    repo.as_actor("another").json(&["verify", "fact.a", "--note", "Read."]);
    let now = anchors(&repo);
    assert_eq!([&now[0]["location"]["line_range"], &now[1]["drift"]], ["11", "gone"]);
}

#[test]
fn typed_into_a_file_they_get_a_baseline_from_sync() {
    let repo = project();
    let text =
        "---\ntype: fact\ntitle: T\nstrauss_anchors:\n  - {file: src/cache.rs, line_range: 6}\n---\nText.\n";
    repo.put(".fieldbook/fact.a.md", text);
    repo.json(&["sync"]);
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert_eq!(drifts(&repo), "intact");
}

#[test]
fn a_wrong_quote_is_a_warning_and_lines_of_a_folder_are_refused() {
    let repo = project();
    let input =
        json!({"slug": "a", "title": "T", "why": "W.", "anchors": [{"file": "src", "line_range": "1"}]});
    assert!(repo.pipe(&["write", "fact"], input).stderr.contains("src watches no code"));
    let written = write(&repo, json!([{"file": "src/cache.rs", "excerpt": "nowhere"}]));
    assert_eq!(written["warnings"][0]["reason"], "the excerpt is not in src/cache.rs");
}

#[test]
fn a_key_is_not_drifted_by_a_version_bump_nor_an_overload_by_another() {
    let repo = project();
    repo.put("package.json", "{\n  \"version\": \"1.0.0\",\n  \"dependencies\": {}\n}\n");
    repo.put("J.java", "class J {\n  int find(int a) { return 1; }\n  int find(String a) { return 2; }\n}\n");
    write(
        &repo,
        json!([{"file": "package.json", "symbol": "dependencies"}, {"file": "J.java", "symbol": "J.find(String)"}]),
    );
    edit(&repo, "package.json", "1.0.0", "1.1.0");
    edit(&repo, "J.java", "return 1", "return 3");
    assert_eq!(drifts(&repo), "intact intact");
    edit(&repo, "package.json", "{}", "{\"left-pad\": \"1\"}");
    edit(&repo, "J.java", "String a", "CharSequence a");
    assert_eq!(drifts(&repo), "changed changed");
    repo.json(&["reanchor", "fact.a", "--note", "It takes more now."]);
    assert_eq!(each(&anchors(&repo), "symbol"), ["dependencies", "J::find(CharSequence a)"]);
}
