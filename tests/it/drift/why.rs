use super::{EVICT, SIZE, claim, decision, each, project};
use crate::support::Repo;

fn known_at(repo: &Repo, locus: &str) -> String {
    let answer = repo.json(&["why", locus]);
    [each(&answer["claims"], "claim_id"), each(&answer["records"], "conceptId")].concat().join(" ")
}

#[test]
fn lines_and_symbols_are_those_of_the_present_code() {
    let repo = project();
    claim(&repo, "evict");
    claim(&repo, "size");
    decision(&repo, "fifo", &["evict"]);
    repo.put("src/cache.rs", format!("{SIZE}\n{EVICT}"));
    assert_eq!(known_at(&repo, "src/cache.rs:2"), "size-claim");
    assert_eq!(known_at(&repo, "src/cache.rs:4"), "");
    assert_eq!(known_at(&repo, "src/cache.rs:6"), "evict-claim decision.fifo");
    assert_eq!(known_at(&repo, "src/cache.rs:evict"), "evict-claim decision.fifo");
}

#[test]
fn knowledge_is_found_in_the_file_that_its_code_moved_to() {
    let repo = project();
    claim(&repo, "evict");
    decision(&repo, "fifo", &["evict"]);
    repo.put("src/cache.rs", SIZE);
    repo.put("src/policy.rs", format!("fn other() {{}}\n{EVICT}"));
    for locus in ["src/policy.rs", "src/policy.rs:3", "src/policy.rs:evict"] {
        assert_eq!(known_at(&repo, locus), "evict-claim decision.fifo", "{locus}");
    }
    assert_eq!(known_at(&repo, "src/policy.rs:1"), "");
    // The record still names the old file, until it is reanchored.
    assert_eq!(known_at(&repo, "src/cache.rs:2"), "decision.fifo");
    repo.run(&["reanchor"]).ok();
    assert_eq!(known_at(&repo, "src/cache.rs:2"), "");
}
