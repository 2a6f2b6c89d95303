//! What a review says of knowledge that a diff retires, edits or reaccepts.

use serde_json::{Value, json};

use super::{claim, each, edit, finding, project};
use crate::support::Repo;

const RULE: &str = "decision.evict-oldest";
const FILE: &str = ".fieldbook/decision.evict-oldest.md";

/// A blocking decision on `evict`, committed, and a branch for the pull request.
fn pull_request() -> Repo {
    let repo = project().as_actor("agent:one");
    let rule = json!({
        "slug": "evict-oldest", "title": "Evict the oldest entry", "why": "Entries are read once.",
        "materiality": "blocking", "anchors": [{"file": "src/cache.rs", "symbol": "evict"}],
        "checks": [{"paths": ["src"], "pattern": "unsafe", "max": 0}],
    });
    repo.pipe(&["write-decision"], rule).ok();
    claim(&repo, "size");
    finding(&repo, "F-1", json!([{"file_path": "src/cache.rs", "symbol": "size"}]));
    repo.commit_all("Record what is known");
    repo.git(&["branch", "target"]);
    repo
}

/// Commits, and gives the review in JSON if all three formats agree on whether it `is_weakened`.
#[track_caller]
fn review(repo: &Repo, is_weakened: bool) -> Value {
    let uncommitted = repo.run(&["review", "--fail-on", "weakened"]);
    repo.commit_all("Work");
    let runs = ["json", "markdown", "github"]
        .map(|format| repo.run(&["review", "target", "--fail-on", "weakened", "--format", format]));
    runs.iter()
        .chain([&uncommitted])
        .for_each(|run| assert_eq!(run.status, Some(is_weakened.into()), "{run}"));
    runs[0].json()
}

fn text(repo: &Repo) -> String {
    let of = |format| repo.run(&["review", "target", "--format", format, "--fail-on", "weakened"]).stdout;
    format!("{}\n{}", of("markdown"), of("github"))
}

#[test]
fn a_blocking_rule_replaced_by_its_opposite_is_plain_and_fails() {
    let repo = pull_request();
    let opposite = json!({"slug": "evict-newest", "title": "Evict the newest entry", "why": "It is simpler.", "supersedes": [RULE]});
    repo.pipe(&["write-decision"], opposite).ok();
    let review = review(&repo, true);
    assert_eq!((each(&review["retired"], "state"), &review["edited"]), (vec!["superseded"], &json!([])));
    assert_eq!(each(&review["retired"][0]["replaced_by"], "id"), ["decision.evict-newest"]);
    insta::assert_snapshot!(text(&repo));
}

#[test]
fn a_broken_decision_that_was_reanchored_is_plain_and_fails() {
    let repo = pull_request();
    edit(&repo, "src/cache.rs", "first()", "last()");
    repo.json(&["reanchor", RULE, "--note", "ok"]);
    let review = review(&repo, true);
    assert_eq!(
        review["reaccepted"][0]["notes"],
        json!([{"operation": "reanchor", "by": "agent:one", "note": "ok"}])
    );
    assert!(
        review["reaccepted"][0]["code"][0]["diff"]
            .to_string()
            .contains("+    let oldest = cache.entries.last();")
    );
    insta::assert_snapshot!(text(&repo));
}

#[test]
fn changed_code_is_reaccepted_however_its_baseline_was_renewed() {
    let verify: fn(&Repo) =
        |repo| drop(repo.as_actor("agent:two").json(&["verify", RULE, "--note", "Fine."]));
    let anchor_anew: fn(&Repo) = |repo| {
        repo.pipe(&["edit", RULE], json!({"anchors": []})).ok();
        repo.pipe(&["edit", RULE], json!({"anchors": [{"file": "src/cache.rs", "symbol": "evict"}]})).ok();
    };
    let point_elsewhere: fn(&Repo) = |repo| {
        let citation = json!({"file_path": "src/lib.rs", "symbol": "add"});
        repo.pipe(&["reanchor"], json!({"ids": [RULE], "citation": citation, "note": "Here."})).ok();
    };
    for (renew, note) in
        [(verify, json!("Fine.")), (anchor_anew, Value::Null), (point_elsewhere, json!("Here."))]
    {
        let repo = pull_request();
        edit(&repo, "src/cache.rs", "first()", "last()");
        renew(&repo);
        assert_eq!(review(&repo, true)["reaccepted"][0]["notes"][0]["note"], note);
    }
}

#[test]
fn following_code_that_only_moved_weakens_nothing() {
    let repo = pull_request();
    repo.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    assert_eq!(repo.json(&["reanchor"])["total"], 3);
    repo.as_actor("agent:two").json(&["verify", RULE, "--note", "It holds."]);
    let review = review(&repo, false);
    assert_eq!([&review["retired"], &review["edited"], &review["reaccepted"]], [&json!([]); 3]);
}

#[test]
fn an_edit_shows_before_and_after_and_cannot_escape_by_ceasing_to_block() {
    let repo = pull_request();
    let looser =
        json!({"materiality": "non-blocking", "checks": [{"paths": ["src"], "pattern": "unsafe", "max": 3}]});
    repo.pipe(&["edit", RULE, "--reason", "Too strict."], looser).ok();
    let edited = &review(&repo, true)["edited"][0];
    assert_eq!(each(&edited["changes"], "field"), ["checks", "strauss_materiality"]);
    assert_eq!([&edited["changes"][0]["before"][0]["max"], &edited["changes"][0]["after"][0]["max"]], [0, 3]);
    insta::assert_snapshot!(text(&repo));
}

#[test]
fn a_change_by_hand_counts_before_any_sync() {
    for (from, to, list) in [
        ("strauss_status: accepted", "strauss_status: rejected", "retired"),
        ("strauss_status: accepted", "strauss_status: draft", "edited"),
        ("## Rationale\n\nEntries are read once.", "## Rationale\n\nNo reason.", "edited"),
        ("symbol: evict", "symbol: evict\n    watch: false", "edited"),
    ] {
        let repo = pull_request();
        edit(&repo, FILE, from, to);
        assert_eq!(each(&review(&repo, true)[list], "id"), [RULE], "{to}");
    }
}

#[test]
fn a_rule_that_a_revert_takes_out_is_retired() {
    let repo = pull_request();
    repo.git(&["branch", "-D", "target"]);
    repo.pipe(&["write", "fact"], json!({"slug": "a", "title": "A", "why": "B", "materiality": "blocking"}))
        .ok();
    repo.commit_all("Add a rule");
    repo.git(&["branch", "target"]);
    repo.git(&["revert", "--no-edit", "HEAD"]);
    let review = repo.run(&["review", "target", "--fail-on", "weakened"]);
    assert_eq!((review.status, &review.json()["retired"][0]["state"]), (Some(1), &json!("removed")));
}

#[test]
fn claims_and_findings_are_listed_and_block_nothing() {
    let repo = pull_request();
    edit(&repo, "src/cache.rs", "len()", "capacity()");
    repo.json(&["reanchor", "size-claim", "--note", "Still no lock."]);
    let citations = json!([{"file_path": "src/lib.rs"}]);
    let ruled_out = json!({"finding_id": "F-1", "status": "ruled-out", "resolution_note": "Not reached.", "citations": citations});
    repo.pipe(&["update-finding-status"], ruled_out).ok();
    let first = review(&repo, false);
    assert_eq!(
        (each(&first["reaccepted"], "id"), each(&first["retired"], "reason")),
        (vec!["size-claim"], vec!["Not reached."])
    );

    repo.pipe(
        &["invalidate-claim"],
        json!({"claim_id": "size-claim", "reason": "It blocks.", "citations": citations}),
    )
    .ok();
    let second = review(&repo, false);
    assert_eq!(
        (each(&second["retired"], "state"), &second["reaccepted"]),
        (vec!["invalidated", "ruled-out"], &json!([]))
    );
    let page = repo.json(&["review", "target", "--limit", "1", "--cursor", "1"]);
    assert_eq!((each(&page["retired"], "id"), &page["totals"]["retired"]), (vec!["F-1"], &json!(2)));
}
