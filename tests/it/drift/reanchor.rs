use serde_json::json;

use super::{EVICT, SIZE, claim, drifts, each, edit, finding, project};

#[test]
fn by_default_what_moved_is_recorded_and_what_changed_is_left() {
    let repo = project();
    claim(&repo, "evict");
    claim(&repo, "size");
    repo.put("src/cache.rs", SIZE.replace("len", "count"));
    repo.put("src/policy.rs", EVICT);

    let outcome = repo.json(&["reanchor", "--note", "A note alone vouches for nothing."]);
    assert_eq!(each(&outcome["reanchored"], "was"), ["moved"]);
    assert_eq!(outcome["in_doubt"].as_array().unwrap().len(), 1);
    assert_eq!(drifts(&repo), ["changed src/cache.rs 1-3", "intact src/policy.rs 1-4"]);

    let log = repo.read(".fieldbook/log.jsonl");
    assert_eq!(repo.json(&["reanchor"])["total"], 0);
    assert_eq!(repo.read(".fieldbook/log.jsonl"), log);
}

#[test]
fn changed_code_needs_a_note_which_the_history_keeps() {
    let repo = project();
    claim(&repo, "evict");
    edit(&repo, "src/cache.rs", "    cache.remove", "    trace();\n    cache.remove");
    repo.run(&["reanchor", "evict-claim"]).refused("invalid_input");

    let outcome = repo.json(&["reanchor", "evict-claim", "--note", "Only tracing was added."]);
    assert_eq!(drifts(&repo), ["intact src/cache.rs 1-5"]);
    let evidence = repo.json(&["get-survey", "evidence", "--id", each(&outcome["reanchored"], "id")[0]]);
    assert_eq!(evidence["items"][0]["history"][1]["note"], "Only tracing was added.");
    // It is still the whole function that is cited.
    edit(&repo, "src/cache.rs", "pub fn evict", "#[cfg(test)]\npub fn evict");
    assert_eq!(drifts(&repo), ["changed src/cache.rs 1-6"]);
}

#[test]
fn code_that_is_gone_or_ambiguous_needs_a_citation() {
    let repo = project();
    claim(&repo, "evict");
    repo.put("src/cache.rs", SIZE);
    repo.put("src/a.rs", EVICT);
    repo.put("src/b.rs", EVICT);
    let refusal = repo.run(&["reanchor", "evict-claim", "--note", "Trust me."]).refused("evidence_required");
    assert!(refusal.contains("It may be src/a.rs:1-4. It may be src/b.rs:1-4."), "{refusal}");

    let to = |symbol: &str, path: &str| {
        repo.pipe(
            &["reanchor"],
            json!({"ids": ["evict-claim"], "citation": {"file_path": path, "symbol": symbol}}),
        )
    };
    to("size", "src/cache.rs").refused("invalid_input");
    to("evict", "src/b.rs").ok();
    assert_eq!(drifts(&repo), ["intact src/b.rs 1-4"]);
}

#[test]
fn one_wrong_id_records_nothing() {
    let repo = project();
    claim(&repo, "size");
    repo.put("src/cache.rs", SIZE);
    repo.run(&["reanchor", "size-claim", "nothing"]).refused("not_found");
    repo.pipe(&["reanchor"], json!({"citation": {"file_path": "src/cache.rs"}})).refused("invalid_input");
    assert_eq!(drifts(&repo), ["moved src/cache.rs 1-3"]);
}

#[test]
fn an_id_that_two_things_share_needs_its_kind() {
    let repo = project();
    claim(&repo, "evict");
    finding(&repo, "evict-claim", json!([{"file_path": "src/lib.rs"}]));
    edit(&repo, "src/cache.rs", "first", "front");
    let refusal = repo.run(&["reanchor", "evict-claim", "--note", "The same."]).refused("invalid_input");
    assert!(refusal.contains("finding:evict-claim") && refusal.contains("claim:evict-claim"), "{refusal}");
    assert_eq!(repo.json(&["reanchor", "claim:evict-claim", "--note", "The same."])["total"], 1);
}
