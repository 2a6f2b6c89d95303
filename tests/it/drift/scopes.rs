//! Anchors that only say where a record applies.

use serde_json::{Value, json};

use super::{each, edit, project};
use crate::support::Repo;
use crate::support::audit::LOG;

fn rule(repo: &Repo, slug: &str, anchor: Value) -> Value {
    let input = json!({"slug": slug, "title": "A rule", "why": "It matters.", "anchors": [anchor]});
    repo.pipe(&["write", "constraint"], input).ok().json()
}

/// One record for each way to say where it applies, committed.
fn ruled() -> Repo {
    let repo = project();
    repo.put("src/net/retry.rs", "fn retry() {}\n");
    for (slug, anchor) in [
        ("file", json!({"file": "src/cache.rs", "watch": false})),
        ("folder", json!({"file": "src/net/"})),
        ("glob", json!({"file": "src/**/*.{rs,c}"})),
    ] {
        assert_eq!(rule(&repo, slug, anchor)["warnings"], Value::Null);
    }
    repo.commit_all("Add the rules");
    repo
}

fn served(repo: &Repo, path: &str) -> String {
    each(&repo.json(&["why", path])["records"], "conceptId").join(" ").replace("constraint.", "")
}

fn drifted(repo: &Repo) -> Vec<&'static str> {
    let has_drifted = |slug: &&str| {
        repo.json(&["show", &format!("constraint.{slug}")])["warnings"].to_string().contains("drift")
    };
    ["file", "folder", "glob"].into_iter().filter(has_drifted).collect()
}

#[test]
fn a_record_is_served_for_every_path_that_it_covers_whether_or_not_that_exists() {
    let repo = ruled();
    for (path, expected) in [
        ("src/cache.rs", "file glob"),
        ("src/cache.rs:evict", "file glob"),
        ("src/net/retry.rs", "folder glob"),
        ("src/net/tls/new.rs", "folder glob"),
        ("src/net/notes.txt", "folder"),
        ("src/net", "folder glob"),
        ("src/new.c", "glob"),
        ("docs/new.rs", ""),
    ] {
        assert_eq!(served(&repo, path), expected, "{path}");
    }
    rule(&repo, "root", json!({"file": "."}));
    assert_eq!(served(&repo, "docs/new.rs"), "root");
}

#[test]
fn it_drifts_only_once_it_covers_nothing() {
    let repo = ruled();
    edit(&repo, "src/cache.rs", "first()", "last()");
    repo.put("src/net/retry.rs", "fn give_up() {}\n");
    for command in [&["sync"][..], &["reanchor"], &["verify", "constraint.file", "--note", "Read."]] {
        repo.as_actor("human:lead").json(command);
    }
    assert!(drifted(&repo).is_empty() && !repo.read(LOG).contains("$baselines"));
    let review = repo.json(&["review", "--fail-on", "drifted"]);
    assert_eq!(each(&review["touched"], "id"), ["constraint.file", "constraint.folder", "constraint.glob"]);

    std::fs::remove_file(repo.path("src/net/retry.rs")).unwrap();
    assert_eq!(drifted(&repo), ["folder"]);
    std::fs::remove_dir_all(repo.path("src")).unwrap();
    assert_eq!(drifted(&repo), ["file", "folder", "glob"]);
    assert_eq!(repo.json(&["review"])["totals"]["in_doubt"], 3);
}

#[test]
fn a_write_warns_of_an_anchor_that_covers_nothing() {
    let warnings = &rule(&project(), "slip", json!({"file": "scr/**"}))["warnings"];
    assert_eq!(warnings[0]["reason"], "scr/** covers no file");
}

#[test]
fn a_file_with_brackets_in_its_name_is_still_watched() {
    let repo = project();
    repo.put("app/[id].ts", "export const a = 1\n");
    rule(&repo, "page", json!({"file": "app/[id].ts"}));
    repo.put("app/[id].ts", "export const a = 2\n");
    assert_eq!(repo.json(&["show", "constraint.page"])["anchors"][0]["drift"], "changed");
}

#[test]
fn watch_is_stored_where_strauss_kb_passes_over_it_and_can_be_turned_on_again() {
    let repo = ruled();
    let file = || repo.read(".fieldbook/constraint.file.md");
    assert!(file().contains("strauss_anchors:\n  - file: src/cache.rs\nstrauss_status"), "{}", file());
    assert!(file().contains("fieldbook_anchors:\n  - file: src/cache.rs\n    watch: false\n"), "{}", file());
    assert_eq!(repo.json(&["show", "constraint.file"])["anchors"][0]["watch"], false);

    repo.pipe(&["edit", "constraint.file"], json!({"anchors": [{"file": "src/cache.rs"}]})).ok();
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert_eq!((drifted(&repo), file().contains("fieldbook_anchors")), (vec!["file"], false));
    edit(&repo, ".fieldbook/constraint.file.md", "src/cache.rs\n", "src/cache.rs\n    watch: no\n");
    assert!(drifted(&repo).is_empty());
}

#[test]
fn a_symbol_beside_a_glob_is_said_to_be_unwatched() {
    let repo = super::project();
    let anchors = json!([{"file": "src/*.rs", "symbol": "evict"}, {"file": "src/*.rs"}]);
    let input = json!({"slug": "evicts", "title": "T", "why": "W.", "anchors": anchors});
    let warnings = &repo.pipe(&["write", "fact"], input).ok().json()["warnings"];
    assert_eq!(warnings.as_array().unwrap().len(), 1);
    assert_eq!(warnings[0]["reason"], "src/*.rs is a folder or a glob, so no code in it is watched");
}
