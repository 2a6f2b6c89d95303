//! What belongs with a field goes with it, through a merge and through `resolve`.

use serde_json::{Value, json};

use super::{LOG, committed};
use crate::support::Repo;

const SOURCE: &str = "pub fn one() -> u32 {\n    1\n}\n\npub fn two() -> u32 {\n    2\n}\n";

fn anchor(repo: &Repo, symbol: &str) {
    repo.pipe(&["edit", "fact.a"], json!({"anchors": [{"file": "src/lib.rs", "symbol": symbol}]})).ok();
}

/// Merges two branches of `repo`, and gives the last event of the earlier one.
fn merged(repo: &Repo, earlier: impl Fn(&Repo), later: impl Fn(&Repo)) -> String {
    repo.commit_all("Fork");
    repo.git(&["switch", "-qc", "earlier"]);
    earlier(repo);
    let last: Value = serde_json::from_str(repo.read(LOG).lines().last().unwrap()).unwrap();
    repo.commit_all("Earlier");
    repo.git(&["switch", "-q", "main"]);
    later(repo);
    repo.commit_all("Later");
    repo.try_git(&["merge", "earlier"]);
    repo.run(&["sync"]).ok();
    repo.commit_all("Merge");
    last["id"].as_str().unwrap().to_owned()
}

fn drift_once_one_changes(repo: &Repo) -> (Value, Value) {
    repo.put("src/lib.rs", SOURCE.replace("    1\n", "    7\n"));
    let anchor = &repo.json(&["show", "fact.a"])["anchors"][0];
    (anchor["symbol"].clone(), anchor["drift"].clone())
}

#[test]
fn the_chosen_anchors_keep_their_baselines() {
    let repo = committed("single");
    repo.put("src/lib.rs", SOURCE);
    let side = merged(&repo, |repo| anchor(repo, "one"), |repo| anchor(repo, "two"));
    repo.run(&["resolve", "fact.a", "--side", &side]).ok();
    assert_eq!(drift_once_one_changes(&repo), (json!("one"), json!("changed")));
}

#[test]
fn new_anchors_keep_their_baselines_when_another_branch_verified_the_old_ones() {
    let repo = committed("single");
    repo.put("src/lib.rs", SOURCE);
    anchor(&repo, "two");
    let verify =
        |repo: &Repo| drop(repo.as_actor("human:ana").run(&["verify", "fact.a", "--note", "Read."]).ok());
    merged(&repo, |repo| anchor(repo, "one"), verify);
    assert_eq!(drift_once_one_changes(&repo), (json!("one"), json!("changed")));
}

#[test]
fn what_the_losing_side_stamped_goes_with_its_status() {
    let repo = committed("single");
    repo.write_fact("b");
    let side = merged(
        &repo,
        |repo| drop(repo.run(&["status", "fact.a", "rejected"]).ok()),
        |repo| drop(repo.run(&["supersede", "fact.a", "fact.b"]).ok()),
    );
    assert!(repo.read(super::FILE).contains("strauss_superseded_by: fact.b"));
    repo.run(&["resolve", "fact.a", "--side", &side]).ok();
    let file = repo.read(super::FILE);
    assert!(file.contains("strauss_status: rejected") && !file.contains("superseded"), "{file}");
}
