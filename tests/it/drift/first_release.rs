//! Citations that the first release stored with guessed lines. It wrote `first_release/log.jsonl`.

use std::path::Path;

use super::edit;
use crate::support::Repo;

/// The project that was cited. Only with the message "Start" is its commit the cited one.
fn project(message: &str) -> Repo {
    let date = "2026-01-01T00:00:00Z";
    let repo = Repo::without_git().with_env("GIT_AUTHOR_DATE", date).with_env("GIT_COMMITTER_DATE", date);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/drift/first_release");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    repo.git(&["init", "-q"]);
    for name in ["cart.rb", "circle.h", "settings.json"] {
        repo.put(name, read(name));
    }
    repo.commit_all(message);
    repo.put(".fieldbook/log.jsonl", read("log.jsonl"));
    for name in ["cart.rb", "circle.h", "settings.json"] {
        repo.put(name, format!("\n{}", repo.read(name)));
    }
    repo
}

fn states(repo: &Repo) -> String {
    let listing = repo.json(&["get-survey", "evidence"]);
    let describe =
        |item: &serde_json::Value| format!("{} {}", item["symbol"], item["drift"]).replace('"', "");
    let mut all: Vec<String> = listing["items"].as_array().unwrap().iter().map(describe).collect();
    all.sort();
    all.join(", ")
}

/// None of these edits is inside the lines that were stored.
fn edit_the_real_definitions(repo: &Repo) {
    edit(repo, "cart.rb", "zero", "one");
    edit(repo, "cart.rb", "gateway", "bank");
    edit(repo, "circle.h", "r = 1", "r = 2");
}

#[test]
fn the_cited_commit_says_what_the_real_definition_was() {
    let repo = project("Start");
    assert_eq!(states(&repo), "Cart.total moved, Circle moved, pay moved, size moved, version moved");
    edit_the_real_definitions(&repo);
    assert_eq!(states(&repo), "Cart.total changed, Circle changed, pay changed, size moved, version moved");
}

#[test]
fn reanchoring_keeps_the_whole_definition_under_the_same_symbol() {
    let repo = project("Start");
    repo.run(&["reanchor"]).ok();
    edit(&repo, "cart.rb", "zero", "one");
    assert_eq!(states(&repo), "Cart.total changed, Circle intact, pay intact, size intact, version intact");
}

#[test]
fn without_the_commit_only_a_guess_that_was_whole_is_fresh() {
    let repo = project("Squashed");
    edit_the_real_definitions(&repo);
    assert_eq!(states(&repo), "Cart.total unknown, Circle unknown, pay unknown, size moved, version moved");

    let listing = repo.json(&["get-survey", "evidence"]);
    for item in listing["items"].as_array().unwrap() {
        repo.run(&["reanchor", item["id"].as_str().unwrap(), "--note", "Read again."]).ok();
    }
    edit(&repo, "cart.rb", "bank", "till");
    assert_eq!(states(&repo), "Cart.total intact, Circle intact, pay changed, size intact, version intact");
}

#[test]
fn a_guess_is_announced_when_it_is_cited() {
    let repo = Repo::new();
    repo.put("a.lua", "function total()\n  return 1\nend\n");
    let run = repo.run(&["add-evidence", "--file-path", "a.lua", "--symbol", "total"]).ok();
    assert_eq!(run.json()["guessed"], true);
    assert!(run.stderr.contains("a.lua:1-3 is only a guess at total"), "{}", run.stderr);
    let exact = repo.run(&["add-evidence", "--file-path", "src/lib.rs", "--symbol", "add"]).ok();
    assert!(exact.json().get("guessed").is_none() && !exact.stderr.contains("guess"));
}
