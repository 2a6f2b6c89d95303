//! Keeping a base true in few calls: the commit behind a drift, steps by code, and a note for each item.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{EVICT, SIZE, claim, decision, each, edit, finding, project};
use crate::support::Repo;

/// The `changed_in` of the first item's first drifted citation.
fn changed_in(items: &Value) -> &Value {
    let warnings = items[0]["warnings"].as_array().unwrap();
    &warnings.iter().find(|warning| warning["kind"] == "drifted").unwrap()["citations"][0]["changed_in"]
}

fn claim_changed_in(repo: &Repo) -> Value {
    changed_in(&repo.json(&["get-survey", "claims"])["items"]).clone()
}

fn drift_steps(repo: &Repo) -> Vec<Value> {
    let steps = repo.json(&["next"])["steps"].as_array().unwrap().clone();
    steps.into_iter().filter(|step| step["kind"] == "drifted").collect()
}

fn commit_edit(repo: &Repo, path: &str, from: &str, to: &str) -> String {
    edit(repo, path, from, to);
    repo.commit_all("Edit")
}

#[test]
fn a_drifted_item_names_the_commit_that_changed_its_own_code() {
    let repo = project();
    claim(&repo, "evict");
    decision(&repo, "oldest", &["evict"]);
    commit_edit(&repo, "src/cache.rs", "len()", "count()");
    commit_edit(&repo, "src/cache.rs", "    cache.remove", "        cache.remove");
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert_eq!(claim_changed_in(&repo), Value::Null);
    let culprit = repo.commit_all("Evict the newest");
    commit_edit(&repo, "src/cache.rs", "count()", "len()");
    commit_edit(&repo, "src/cache.rs", "last()", "get(1)");

    let why = repo.json(&["why", "src/cache.rs"]);
    for items in [&why["claims"], &why["records"], &json!([repo.json(&["show", "decision.oldest"])])] {
        assert_eq!(*changed_in(items), culprit);
    }
    assert_eq!(claim_changed_in(&repo), culprit);
    assert_eq!(drift_steps(&repo)[0]["code"][0]["changed_in"], culprit);

    commit_edit(&repo, "src/cache.rs", "get(1)", "first()");
    let again = commit_edit(&repo, "src/cache.rs", "first()", "get(2)");
    assert_eq!(claim_changed_in(&repo), again);
}

#[test]
fn the_commit_is_found_behind_a_merge_and_after_moves() {
    let repo = project();
    claim(&repo, "evict");
    repo.commit_all("Record");
    repo.git(&["switch", "-qc", "side"]);
    let culprit = commit_edit(&repo, "src/cache.rs", "first()", "last()");
    repo.git(&["switch", "-q", "-"]);
    commit_edit(&repo, "src/cache.rs", "len()", "count()");
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    assert_eq!(claim_changed_in(&repo), culprit);

    commit_edit(&repo, "src/cache.rs", "last()", "first()");
    repo.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    repo.commit_all("Rename");
    let removal = commit_edit(&repo, "src/lru.rs", EVICT, "");
    assert_eq!(claim_changed_in(&repo), removal);

    let (shallow, url) = (repo.outside("shallow"), format!("file://{}", repo.dir.display()));
    repo.git(&["clone", "-q", "--depth=1", &url, shallow.to_str().unwrap()]);
    assert_eq!(
        drift_steps(&repo.at(shallow)).first().map_or(&Value::Null, |step| &step["code"][0]["changed_in"]),
        &Value::Null
    );
}

#[test]
fn a_fix_defaults_to_the_one_commit_that_changed_the_finding_s_code() {
    let repo = project();
    let cite = |symbol| json!({"file_path": "src/cache.rs", "symbol": symbol});
    finding(&repo, "one", json!([cite("evict")]));
    finding(&repo, "two", json!([cite("evict"), cite("size")]));
    repo.commit_all("Record");
    let fix = commit_edit(&repo, "src/cache.rs", "first()", "coldest()");
    let other = commit_edit(&repo, "src/cache.rs", "len()", "count()");
    let update = |id: &str, status: &str| {
        repo.pipe(
            &["update-finding-status"],
            json!({"finding_id": id, "status": status, "resolution_note": "So."}),
        )
    };
    assert!(update("one", "fixed").ok().stderr.contains(&fix[..10]));
    assert_eq!(repo.json(&["get-survey", "findings", "--id", "one"])["items"][0]["fix_sha"], fix);
    let refusal = update("two", "fixed").refused("fix_not_shown");
    assert!(refusal.contains(&fix) && refusal.contains(&other), "{refusal}");

    update("one", "confirmed-bug").ok();
    update("one", "fixed").refused("fix_not_shown");
}

#[test]
fn next_gives_one_step_for_each_piece_of_code_and_its_call_settles_all_on_it() {
    let repo = project();
    claim(&repo, "evict");
    claim(&repo, "size");
    decision(&repo, "oldest", &["evict"]);
    finding(&repo, "hot", json!([{"file_path": "src/cache.rs", "line_range": "2-3"}]));
    edit(&repo, "src/cache.rs", "first()", "last()");
    edit(&repo, "src/cache.rs", "len()", "count()");
    let steps = drift_steps(&repo);
    let ids: Vec<_> = steps.iter().map(|step| each(&step["items"], "id")).collect();
    assert_eq!(ids, [vec!["hot", "decision.oldest", "evict-claim"], vec!["size-claim"]]);
    assert_eq!(
        each(&steps[0]["items"], "statement"),
        ["Hot entries are evicted.", "Evict the oldest", "evict never blocks."]
    );
    assert_eq!(steps[0]["code"].as_array().unwrap().len(), 2);
    assert_snapshot!(steps[1]["code"][0]["diff"].as_str().unwrap(), @r"
    @@ -5,3 +5,3 @@
     pub fn size(cache: &Cache) -> usize {
    -    cache.entries.len()
    +    cache.entries.count()
     }
    ");
    let settled =
        repo.pipe(&["reanchor"], json!({"ids": steps[0]["arguments"]["ids"], "note": "Read."})).ok();
    assert_eq!(settled.json()["warnings"], Value::Null);
    assert_eq!(drift_steps(&repo), steps[1..]);
}

#[test]
fn a_record_s_step_shows_every_anchor_that_its_call_accepts() {
    let repo = project();
    decision(&repo, "both", &["evict", "size"]);
    repo.put("src/cache.rs", format!("{EVICT}{SIZE}").replace("entries", "slots"));
    let steps = drift_steps(&repo);
    assert_eq!((steps.len(), steps[0]["code"].as_array().unwrap().len()), (1, 2));
    assert_eq!(repo.json(&["reanchor", "decision.both", "--note", "A rename."])["warnings"], Value::Null);
}

#[test]
fn each_item_can_have_its_own_note_and_one_note_for_unrelated_code_is_warned_of() {
    let repo = project();
    claim(&repo, "evict");
    decision(&repo, "size", &["size"]);
    edit(&repo, "src/cache.rs", "entries", "slots");
    let reanchor = |arguments: Value| repo.pipe(&["reanchor"], arguments);
    reanchor(json!({"notes": {"evict-claim": " "}})).refused("invalid_input");
    reanchor(json!({"notes": {"evict-clam": "Fine."}})).refused("not_found");
    reanchor(json!({"ids": ["decision.size"], "notes": {"evict-claim": "Fine."}})).refused("invalid_input");
    assert_eq!(drift_steps(&repo).len(), 2);

    let done =
        reanchor(json!({"notes": {"evict-claim": "No lock.", "decision.size": "Still O(1)."}})).ok().json();
    assert_eq!((&done["total"], &done["warnings"]), (&json!(2), &Value::Null));
    let last_note = |history: &Value| history.as_array().unwrap().last().unwrap()["note"].clone();
    assert_eq!(last_note(&repo.json(&["show", "decision.size"])["history"]), "Still O(1).");
    let evidence =
        repo.json(&["get-survey", "evidence", "--id", done["reanchored"][0]["id"].as_str().unwrap()]);
    assert_eq!(last_note(&evidence["items"][0]["history"]), "No lock.");

    edit(&repo, "src/cache.rs", "slots", "cells");
    let done = repo.json(&["reanchor", "evict-claim", "decision.size", "--note", "ok"]);
    let places = ["src/cache.rs:1-4", "src/cache.rs:5-7"];
    assert_eq!(
        done["warnings"],
        json!([{"kind": "shared-note", "note": "ok", "count": 2, "places": places}])
    );
}

#[test]
fn doctor_reports_drift_and_does_not_fail_for_it() {
    let repo = project();
    claim(&repo, "evict");
    decision(&repo, "size", &["size"]);
    assert_eq!(repo.json(&["doctor", "--json"])["drift"], json!({"count": 0, "items": []}));
    edit(&repo, "src/cache.rs", "entries", "slots");
    assert_eq!(
        each(&repo.json(&["doctor", "--json"])["drift"]["items"], "id"),
        ["decision.size", "evict-claim"]
    );
    let text = repo.run(&["doctor"]).ok().stdout;
    assert!(text.contains("claim evict-claim: src/cache.rs:1-4"), "{text}");
}

#[test]
fn a_step_shows_the_code_that_is_gone() {
    let repo = project();
    claim(&repo, "evict");
    edit(&repo, "src/cache.rs", EVICT, "");
    let code = &drift_steps(&repo)[0]["code"][0];
    assert_eq!(code["drift"], "gone");
    let removed = code["diff"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix('-'));
    assert_eq!(Vec::from_iter(removed), Vec::from_iter(EVICT.trim().lines()));
}

#[test]
fn a_merge_is_named_if_its_branch_never_had_the_cited_code() {
    let repo = project();
    repo.git(&["switch", "-qc", "side"]);
    commit_edit(&repo, "src/cache.rs", "first()", "last()");
    repo.git(&["switch", "-q", "-"]);
    commit_edit(&repo, "src/cache.rs", "first()", "get(0)");
    claim(&repo, "evict");
    repo.commit_all("Record");
    repo.git(&["merge", "-q", "--no-commit", "-X", "theirs", "side"]);
    let merge = repo.commit_all("Merge");
    commit_edit(&repo, "src/cache.rs", "len()", "count()");
    assert_eq!(claim_changed_in(&repo), merge);
}

#[test]
fn a_deleted_line_is_gone_although_another_function_has_one_like_it() {
    let deleted = "    if let Some(value) = request.headers.get(FORWARDED_FOR) { return value.trim(); }\n";
    let address = format!("fn address(request: &Request) -> &str {{\n{deleted}    request.peer()\n}}\n");
    let scheme = "fn scheme(tls: bool) -> &str {
    if let Some(name) = request.headers.get(PROTOCOL) { return name; }
    \"http\"
}
";
    let repo = Repo::new();
    repo.put("src/net.rs", format!("{scheme}{address}"));
    let anchors = json!([{"file": "src/net.rs", "excerpt": "FORWARDED_FOR"}]);
    repo.pipe(&["write", "fact"], json!({"slug": "trusts", "title": "T", "why": "W.", "anchors": anchors}))
        .ok();
    edit(&repo, "src/net.rs", deleted, "");
    assert_eq!(drift_steps(&repo)[0]["code"][0]["drift"], "gone");
    repo.run(&["reanchor", "fact.trusts", "--note", "It holds."]).refused("evidence_required");
}
