use serde_json::{Value, json};

use super::{EVICT, SIZE, claim, decision, each, edit, finding, project};
use crate::support::Repo;

fn anchors(repo: &Repo) -> Vec<String> {
    let shown = repo.json(&["show", "decision.fifo"]);
    let describe = |one: &Value| ["file", "symbol", "drift"].map(|key| one[key].as_str().unwrap()).join(" ");
    shown["anchors"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn the_warning_comes_wherever_knowledge_is_served_and_only_for_a_change() {
    let reads: [&[&str]; 14] = [
        &["load"],
        &["show", "decision.fifo"],
        &["pack", "decision.fifo"],
        &["query", "oldest"],
        &["search", "oldest"],
        &["search", "blocks"],
        &["search", "hot entries"],
        &["context"],
        &["context", "--full-under", "4000"],
        &["why", "src/cache.rs"],
        &["get-brief", "--task", "evict"],
        &["get-survey", "claims"],
        &["get-survey", "findings"],
        &["next"],
    ];
    let repo = project();
    decision(&repo, "fifo", &["evict"]);
    claim(&repo, "evict");
    finding(&repo, "hot-entries", json!([{"file_path": "src/cache.rs", "line_range": "2"}]));
    let warning = || {
        reads.into_iter().filter(|read| repo.run(read).ok().stdout.contains("drifted")).collect::<Vec<_>>()
    };

    repo.put("src/cache.rs", format!("{}{}", SIZE.replace("len", "count"), EVICT.replace("    ", "\t")));
    assert_eq!(warning(), reads[..0]);
    edit(&repo, "src/cache.rs", "first", "last");
    assert_eq!(warning(), reads);
}

#[test]
fn verifying_takes_a_new_baseline_and_a_rejected_record_never_warns() {
    let repo = project();
    decision(&repo, "fifo", &["evict"]);
    edit(&repo, "src/cache.rs", "first", "front");
    assert_eq!(each(&repo.json(&["review"])["in_doubt"], "id"), ["decision.fifo"]);
    repo.as_actor("human:test").run(&["verify", "decision.fifo", "--note", "The same call."]).ok();
    assert_eq!(anchors(&repo), ["src/cache.rs evict intact"]);

    edit(&repo, "src/cache.rs", "front", "last");
    repo.run(&["status", "decision.fifo", "rejected"]).ok();
    assert_eq!(each(&repo.json(&["load"])["records"][0]["warnings"], "kind"), ["rejected"]);
    assert_eq!(repo.json(&["review"])["touched"], json!([]));
}

#[test]
fn an_anchor_that_does_not_resolve_yet_gets_its_baseline_later() {
    let repo = project();
    assert_eq!(each(&decision(&repo, "fifo", &["clear"])["warnings"], "kind"), ["unresolved-anchor"]);
    repo.put("src/cache.rs", "pub fn clear() {}\n");
    assert_eq!(anchors(&repo), ["src/cache.rs clear unknown"]);
    repo.run(&["reanchor", "decision.fifo"]).ok();
    assert_eq!(anchors(&repo), ["src/cache.rs clear intact"]);
}

#[test]
fn reanchoring_rewrites_an_anchor_and_keeps_its_other_keys() {
    let repo = project();
    decision(&repo, "fifo", &["evict", "size"]);
    edit(&repo, ".fieldbook/decision.fifo.md", "symbol: evict\n", "symbol: evict\n    resolver: manual\n");
    repo.put("src/cache.rs", SIZE);
    repo.put("src/policy.rs", EVICT);
    repo.run(&["reanchor"]).ok();
    assert_eq!(anchors(&repo), ["src/policy.rs evict intact", "src/cache.rs size intact"]);
    assert!(repo.read(".fieldbook/decision.fifo.md").contains("resolver: manual"));

    repo.put("src/cache.rs", "pub fn len() {}\n");
    let citation = json!({"file_path": "src/cache.rs", "symbol": "len"});
    repo.pipe(&["reanchor"], json!({"ids": ["decision.fifo"], "citation": citation, "note": "Renamed."}))
        .ok();
    assert_eq!(anchors(&repo)[1], "src/cache.rs len intact");
}

#[test]
fn a_renamed_definition_is_followed_with_a_note() {
    let repo = project();
    decision(&repo, "fifo", &["evict"]);
    edit(&repo, "src/cache.rs", "evict", "shrink");
    repo.run(&["reanchor", "decision.fifo"]).refused("invalid_input");
    repo.run(&["reanchor", "decision.fifo", "--note", "Only the name changed."]).ok();
    assert_eq!(anchors(&repo), ["src/cache.rs shrink intact"]);
}

#[test]
fn an_anchor_without_a_baseline_warns_only_when_its_file_is_absent() {
    let repo = project();
    let anchors = "[{file: src/cache.rs, symbol: evict}, {file: src/}, {file: 'src/*.rs'}]";
    let text = format!("---\ntype: decision\ntitle: Oldest first\nstrauss_anchors: {anchors}\n---\nTyped.\n");
    repo.put(".fieldbook/decision.fifo.md", text);
    repo.commit_all("Type a record");
    let reads: [&[&str]; 5] =
        [&["show", "decision.fifo"], &["query", "oldest"], &["why", "src/cache.rs"], &["context"], &["next"]];
    let saying = |word: &str| reads.iter().filter(|read| repo.run(read).ok().stdout.contains(word)).count();

    edit(&repo, "src/cache.rs", "first", "last");
    assert_eq!((saying("drifted"), saying("drift-unknown")), (0, 0));
    assert_eq!(each(&repo.json(&["review"])["in_doubt"], "id"), ["decision.fifo"]);

    repo.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    assert_eq!(saying("drifted"), reads.len());
    assert_eq!(repo.run(&["review", "--fail-on", "drifted"]).status, Some(1));
    repo.commit_all("Rename");
    assert_eq!(each(&repo.json(&["review", "HEAD~1"])["in_doubt"], "id"), ["decision.fifo"]);

    repo.run(&["reanchor", "decision.fifo"]).refused("evidence_required");
    let citation = json!({"file_path": "src/lru.rs", "symbol": "evict"});
    repo.pipe(&["reanchor"], json!({"ids": ["decision.fifo"], "citation": citation})).ok();
    assert_eq!(saying("drifted"), 0);
}
