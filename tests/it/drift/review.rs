use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{EVICT, SIZE, claim, each, edit, finding, project};
use crate::support::Repo;

/// Two claims on main, and the branch `topic`, which changes `evict` and files a finding.
fn pull_request() -> Repo {
    let repo = project();
    claim(&repo, "evict");
    claim(&repo, "size");
    repo.commit_all("Claims");
    repo.git(&["switch", "-qc", "topic"]);
    edit(&repo, "src/cache.rs", "    cache.remove", "    cache.lock();\n    cache.remove");
    finding(&repo, "hot-entries", json!([{"file_path": "src/lib.rs"}]));
    repo.commit_all("Lock before evicting");
    repo
}

#[test]
fn a_pull_request_in_each_format() {
    let repo = pull_request();
    let review = repo.json(&["review", "main...HEAD"]);
    assert_eq!(each(&review["touched"], "id"), ["evict-claim", "size-claim"]);
    assert_eq!(each(&review["in_doubt"], "id"), ["evict-claim"]);
    assert_eq!(each(&review["added"], "id"), ["hot-entries"]);
    assert_snapshot!(repo.run(&["review", "main", "--format", "markdown"]), @r#"
    # Fieldbook review

    Files changed: 1. Knowledge touched: 2, in doubt: 1, added: 1.

    ## In doubt (1)

    - **evict-claim** (claim): evict never blocks.
      - src/cache.rs:1-5: changed
        ```diff
        @@ -1,4 +1,5 @@
         pub fn evict(cache: &mut Cache) {
             let oldest = cache.entries.first();
        +    cache.lock();
             cache.remove(oldest);
         }
        ```

    If it still holds, run `fieldbook reanchor <id> --note "<why>"`. If not, supersede, invalidate or close it.

    ## Also touched (1)

    - **size-claim** (claim): size never blocks.
      - src/cache.rs:6-8: moved

    ## Added (1)

    - **hot-entries** (finding): Hot entries are evicted.
    "#);
    assert_snapshot!(repo.run(&["review", "main...", "--format", "github", "--fail-on", "drifted"]), @r#"
    ::error file=src/cache.rs,line=1,endLine=5,title=claim evict-claim needs another look::evict never blocks.%0Asrc/cache.rs:1-5: changed%0AIf it still holds, run `fieldbook reanchor evict-claim --note "<why>"`. If not, supersede, invalidate or close it.
    ::notice title=Fieldbook::Knowledge touched: 2, in doubt: 1, added: 1.
    --- exit 1
    "#);
    repo.run(&["review", "main", "--fail-on", "contested,unsynced"]).ok();

    repo.run(&["reanchor", "evict-claim", "--note", "The lock is never contended."]).ok();
    repo.commit_all("Reanchor");
    repo.run(&["review", "main", "--fail-on", "drifted"]).ok();
    assert_eq!(repo.status(), "");
}

#[test]
fn a_range_is_judged_at_its_own_ends_whatever_is_checked_out() {
    let repo = pull_request();
    let expected = repo.json(&["review", "main...topic"]);
    repo.git(&["switch", "-q", "main"]);
    edit(&repo, "src/cache.rs", "len()", "count()");
    repo.commit_all("Main moves on");
    repo.put("src/cache.rs", "");
    assert_eq!(repo.json(&["review", "main...topic"]), expected);
}

#[test]
fn by_default_the_uncommitted_changes_are_reviewed() {
    let repo = pull_request();
    repo.put("src/cache.rs", repo.read("src/cache.rs"));
    assert_eq!(repo.json(&["review"])["totals"], json!({"in_doubt": 0, "touched": 0, "added": 0}));

    // The claim on `evict` had drifted before this diff, which leaves that function alone.
    edit(&repo, "src/cache.rs", SIZE, "");
    let review = repo.run(&["review", "--fail-on", "drifted"]);
    assert_eq!((review.status, each(&review.json()["in_doubt"], "id")), (Some(1), vec!["size-claim"]));
    repo.put("src/size.rs", SIZE);
    repo.run(&["review", "--fail-on", "drifted"]).ok();
    edit(&repo, "src/cache.rs", "lock()", "try_lock()");
    assert_eq!(each(&repo.json(&["review"])["in_doubt"], "id"), ["evict-claim"]);
}

#[test]
fn code_is_followed_into_a_file_that_it_moved_to_earlier() {
    let repo = project();
    claim(&repo, "evict");
    repo.put("src/cache.rs", SIZE);
    repo.put("src/policy.rs", EVICT);
    repo.commit_all("Move it");
    repo.put("src/policy.rs", "");
    assert_eq!(repo.json(&["review"])["in_doubt"][0]["citations"][0]["drift"], "gone");
}

#[test]
fn closed_knowledge_is_never_in_doubt() {
    let repo = project();
    claim(&repo, "evict");
    let citations = json!([{"file_path": "src/lib.rs"}]);
    repo.pipe(
        &["invalidate-claim"],
        json!({"claim_id": "evict-claim", "reason": "It does.", "citations": citations}),
    )
    .ok();
    repo.commit_all("Invalidate");
    repo.put("src/cache.rs", SIZE);
    assert_eq!(repo.json(&["review", "--fail-on", "drifted"])["touched"], json!([]));
}

#[test]
fn a_contest_and_an_unsynced_record_fail_when_asked() {
    let repo = project();
    let name = |name: &str| repo.run(&["upsert-subsystem", "--id", "cache", "--name", name]).ok();
    repo.git(&["switch", "-qc", "topic"]);
    name("Cache");
    repo.commit_all("Name it");
    repo.git(&["switch", "-q", "main"]);
    name("Store");
    repo.commit_all("Name it otherwise");
    repo.git(&["merge", "-q", "topic"]);
    repo.put(".fieldbook/fact.typed.md", "---\ntype: fact\n---\nTyped by hand.\n");

    let review = repo.run(&["review", "--fail-on", "drifted,contested,unsynced"]);
    assert_eq!((review.status, review.json()["failed"].take()), (Some(1), json!(["contested", "unsynced"])));
    repo.run(&["sync"]).ok();
    repo.run(&["review", "--fail-on", "unsynced"]).ok();
}

#[test]
fn a_range_that_cannot_be_compared_is_an_error() {
    let repo = project();
    repo.run(&["review", "nowhere...HEAD"]).refused("unknown_revision");
    repo.git(&["switch", "-q", "--orphan", "other"]);
    assert_eq!(repo.json(&["review"])["from"], json!(null));
    repo.commit_all("Unrelated");
    assert!(repo.run(&["review", "main...other"]).refused("no_merge_base").contains("fetch-depth: 0"));
    Repo::without_git().run(&["review"]).refused("no_repository");
}

#[test]
fn a_long_review_is_paged_with_the_doubts_first() {
    let repo = pull_request();
    let mut server = repo.server();
    let first = server.call("review", json!({"range": "main", "limit": 2}));
    let rest = server.call("review", json!({"range": "main", "cursor": first["next_cursor"]}));
    let ids = |page: &Value| ["in_doubt", "touched", "added"].map(|list| each(&page[list], "id").join(" "));
    assert_eq!(ids(&first), ["evict-claim", "evict-claim", ""]);
    assert_eq!(ids(&rest), ["", "size-claim", "hot-entries"]);
}

#[test]
fn a_record_whose_file_git_ignores_is_not_unsynced_in_a_clone() {
    let repo = project();
    repo.run(&["init", "--log", "segments"]).ok();
    repo.run(&["no-decision", "Only a typo."]).ok();
    repo.commit_all("No decision");
    repo.clone_as("ci").run(&["review", "--fail-on", "unsynced"]).ok();
}

#[test]
fn evidence_that_nothing_uses_is_listed_and_fails_no_check() {
    let repo = project();
    repo.run(&["add-evidence", "--file-path", "src/cache.rs"]).ok();
    repo.commit_all("Cite");
    repo.git(&["rm", "-q", "src/cache.rs"]);
    assert_eq!(each(&repo.json(&["review", "--fail-on", "drifted"])["in_doubt"], "kind"), ["evidence"]);
}

#[test]
fn what_a_diff_makes_stale_in_the_docs_is_listed_even_without_a_base() {
    let repo = project();
    repo.put("AGENTS.md", "# Notes\n\nThe cache is in `src/cache.rs`.\n");
    repo.commit_all("Describe the cache");
    repo.put("src/new.rs", "");
    assert_eq!(repo.json(&["review", "--fail-on", "stale-docs"])["stale_docs"], json!([]));
    repo.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    repo.commit_all("Rename it");
    for (format, words) in [
        ("json", "\"suggestion\""),
        ("markdown", "- AGENTS.md:3: src/cache.rs is now src/lru.rs"),
        ("github", "::error file=AGENTS.md,line=3,endLine=3,"),
    ] {
        let run = repo.run(&["review", "HEAD~1", "--fail-on", "stale-docs", "--format", format]);
        assert!(run.status == Some(1) && run.stdout.contains(words), "{run}");
    }
}
