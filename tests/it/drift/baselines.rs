//! Anchors that came without a baseline.

use serde_json::json;

use super::{each, edit, project};
use crate::support::Repo;

const LOG: &str = ".fieldbook/log.jsonl";

fn type_record(repo: &Repo, symbols: &[&str]) {
    let anchors: String =
        symbols.iter().map(|symbol| format!("  - file: src/cache.rs\n    symbol: {symbol}\n")).collect();
    repo.put(".fieldbook/fact.a.md", format!("---\ntype: fact\nstrauss_anchors:\n{anchors}---\nTyped.\n"));
}

/// A committed record on `evict` and `size` that no event knows.
fn typed() -> Repo {
    let repo = project();
    type_record(&repo, &["evict", "size"]);
    repo.commit_all("Type a record");
    repo
}

fn drifts(repo: &Repo) -> String {
    each(&repo.json(&["show", "fact.a"])["anchors"], "drift").join(" ")
}

#[test]
fn sync_takes_the_code_of_the_commit_that_last_changed_the_record_once() {
    let repo = typed();
    edit(&repo, "src/cache.rs", "first", "last");
    repo.commit_all("Change the code");
    repo.run(&["sync"]).ok();
    assert_eq!(drifts(&repo), "changed intact");
    let log = repo.read(LOG);
    repo.run(&["sync"]).ok();
    assert_eq!(repo.read(LOG), log);
}

#[test]
fn an_anchor_or_code_that_came_later_is_taken_as_it_is_and_other_baselines_stay() {
    let repo = project();
    type_record(&repo, &["evict", "clear"]);
    repo.commit_all("Type a record");
    repo.run(&["sync"]).ok();
    assert_eq!(drifts(&repo), "intact unknown");
    repo.put("src/cache.rs", repo.read("src/cache.rs").replace("entries", "slots") + "fn clear() {}\n");
    type_record(&repo, &["evict", "clear", "size"]);
    repo.run(&["sync"]).ok();
    assert_eq!(drifts(&repo), "changed intact intact");
}

#[test]
fn two_clones_write_the_same_lines_which_yield_to_a_chosen_baseline() {
    let repo = typed();
    let clone = repo.clone_as("clone");
    edit(&clone, "src/cache.rs", "first", "last");
    clone.commit_all("Change the code");
    repo.run(&["commit", "Adopt"]).ok();
    clone.run(&["sync"]).ok();
    assert_eq!(repo.read(LOG), clone.read(LOG));
    clone.run(&["reanchor", "fact.a", "--note", "It still holds."]).ok();
    clone.commit_all("Reanchor");
    clone.git(&["pull", "-q"]);
    assert_eq!((drifts(&clone), &clone.json(&["review"])["contested"]), ("intact intact".into(), &json!([])));
}

#[test]
fn clones_that_take_different_baselines_do_not_contest() {
    let repo = project();
    super::decision(&repo, "fifo", &["evict", "clear"]);
    repo.commit_all("Decide");
    let clone = repo.clone_as("clone");
    for (checkout, body) in [(&repo, "1"), (&clone, "2")] {
        checkout.put("src/cache.rs", format!("fn clear() {{ {body} }}\n"));
        checkout.run(&["commit", "Sync"]).ok();
        checkout.git(&["checkout", "src"]);
    }
    clone.git(&["pull", "-q"]);
    assert_eq!(clone.read(LOG).matches("\"reanchor\"").count(), 2);
    assert_eq!(clone.json(&["review"])["contested"], json!([]));
}

#[test]
fn a_shallow_clone_says_that_its_baselines_may_be_late() {
    let repo = typed();
    repo.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.dir.display()), "../shallow"]);
    let shallow = repo.at("../shallow");
    assert!(shallow.run(&["sync"]).ok().stderr.contains("This clone is shallow"));
    assert_eq!(drifts(&shallow), "intact intact");
}

#[test]
fn a_review_judges_an_anchor_without_a_baseline_by_the_code_before_the_diff() {
    let repo = typed();
    repo.put("src/cache.rs", repo.read("src/cache.rs") + "fn clear() {}\n");
    repo.run(&["review", "--fail-on", "drifted"]).ok();
    edit(&repo, "src/cache.rs", "first", "last");
    repo.commit_all("Change the code");
    for range in ["HEAD~", "HEAD~2"] {
        let review = repo.run(&["review", range, "--fail-on", "drifted"]);
        assert_eq!(each(&review.json()["in_doubt"][0]["citations"], "id"), ["src/cache.rs#evict"]);
    }
}

#[test]
fn an_anchor_that_never_resolved_fails_a_change_to_its_file() {
    let repo = project();
    type_record(&repo, &["nowhere"]);
    repo.commit_all("Type a record");
    repo.put("src/lib.rs", "");
    repo.run(&["review", "--fail-on", "drifted"]).ok();
    edit(&repo, "src/cache.rs", "first", "last");
    let review = repo.run(&["review", "--fail-on", "drifted"]);
    assert_eq!((review.status, each(&review.json()["unchecked"], "cause")), (Some(1), vec!["unknown-code"]));
}
