//! `review --fail-on` never passes by not knowing, and does not fail a diff for what it leaves alone.

use serde_json::{Value, json};

use super::{EVICT, claim, decision, each, edit, finding, project};
use crate::support::Repo;

const LOG: &str = ".fieldbook/log.jsonl";
const LAYOUTS: [&str; 2] = ["single", "segments"];
const ALL: &str = "drifted,contested,unsynced";

/// A committed decision, claim and finding, all about `evict`.
fn known(layout: &str) -> Repo {
    let repo = project();
    repo.run(&["init", "--log", layout]).ok();
    decision(&repo, "fifo", &["evict"]);
    claim(&repo, "evict");
    finding(&repo, "hot", json!([{"file_path": "src/cache.rs", "symbol": "evict"}]));
    repo.commit_all("Know");
    repo
}

fn check(repo: &Repo, range: &[&str]) -> Value {
    let run = repo.run(&[&["review", "--fail-on", ALL], range].concat());
    let review = run.json();
    assert_eq!(run.status, Some(i32::from(review["failed"] != json!([]))), "{run}");
    review
}

/// The causes of what was not checked, then the conditions that failed.
fn outcome(repo: &Repo, range: &[&str]) -> String {
    let review = check(repo, range);
    let mut causes = each(&review["unchecked"], "cause");
    causes.dedup();
    let failed: Vec<&str> = review["failed"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    format!("{}: {}", causes.join(","), failed.join(","))
}

fn delete_events(repo: &Repo, word: &str) {
    for path in repo.git(&["grep", "-l", word, "--", "*.jsonl"]).lines() {
        let kept: String =
            repo.read(path).split_inclusive('\n').filter(|line| !line.contains(word)).collect();
        if kept.is_empty() { std::fs::remove_file(repo.path(path)).unwrap() } else { repo.put(path, kept) }
    }
}

fn commit_unrelated(repo: &Repo) {
    repo.put("NOTES.txt", repo.git(&["rev-parse", "HEAD"]));
    repo.commit_all("Something else");
}

#[test]
fn a_damaged_line_fails_every_condition_in_every_format_until_it_is_mended() {
    let repo = known("single");
    let whole = repo.read(LOG);
    edit(&repo, LOG, "never blocks", "never waits");
    repo.commit_all("Replace");
    assert_eq!(outcome(&repo, &["HEAD~"]), format!("damaged-log,removed-events: {ALL}"));
    commit_unrelated(&repo);
    for (format, says) in [
        ("markdown", "## Not checked (1)"),
        (
            "github",
            "::error file=.fieldbook/log.jsonl,line=2,endLine=2,title=Fieldbook could not check this::",
        ),
    ] {
        let run = repo.run(&["review", "HEAD~", "--format", format, "--fail-on", "drifted"]);
        assert!(run.status == Some(1) && run.stdout.contains(says) && run.stdout.contains("sha256"), "{run}");
    }
    repo.run(&["review", "HEAD~"]).ok();
    repo.put(LOG, whole);
    repo.commit_all("Mend");
    assert_eq!(outcome(&repo, &["HEAD~"]), ": ");
}

#[test]
fn an_event_that_is_not_applied_fails_and_one_with_a_new_key_does_not() {
    let repo = known("single");
    let whole = repo.read(LOG);
    repo.put(LOG, whole.replace("\"v\":1,", "\"v\":1, \"later\":true,"));
    assert_eq!(outcome(&repo, &[]), ": ");
    let later = whole.lines().next().unwrap().replace("\"v\":1,\"id\":\"0", "\"v\":2,\"id\":\"f");
    repo.put(LOG, format!("{whole}{later}\n"));
    assert_eq!(outcome(&repo, &[]), format!("unknown-format: {ALL}"));
}

#[test]
fn deleted_events_fail_the_diff_that_deletes_them() {
    for layout in LAYOUTS {
        let repo = known(layout);
        repo.git(&["switch", "-qc", "topic"]);
        delete_events(&repo, "evict-claim");
        let expected = format!("removed-events: {ALL}");
        assert_eq!(outcome(&repo, &[]), expected);
        repo.commit_all("Tidy");
        assert_eq!(outcome(&repo, &["main"]), expected);
        commit_unrelated(&repo);
        assert_eq!(outcome(&repo, &["HEAD~"]), ": ");
        repo.git(&["switch", "-q", "main"]);
        assert_eq!(outcome(&repo, &["main...topic"]), expected);
        let problem = check(&repo, &["main..topic"])["unchecked"][0]["problem"].to_string();
        assert!(problem.contains("add_claim claim:evict-claim"), "{problem}");
    }
}

#[test]
fn a_revert_a_reordered_log_and_a_branch_that_is_behind_lose_nothing() {
    for layout in LAYOUTS {
        let repo = known(layout);
        repo.git(&["branch", "behind"]);
        claim(&repo, "size");
        repo.commit_all("Claim");
        assert_eq!(outcome(&repo, &["main..behind"]), ": ");
        repo.git(&["revert", "HEAD"]);
        assert_eq!(outcome(&repo, &["HEAD~"]), "removed-events: ");
    }
    let repo = known("single");
    repo.put(LOG, repo.read(LOG).lines().rev().map(|line| format!("{line}\r\n{line}\n")).collect::<String>());
    assert_eq!((outcome(&repo, &[]), &check(&repo, &[])["added"]), (": ".into(), &json!([])));
}

#[test]
fn a_page_without_its_event_is_unsynced_before_and_after_the_push() {
    let repo = known("segments");
    let accept = ["--finding-id", "hot", "--status", "confirmed-acceptable", "--resolution-note", "Meant."];
    repo.run(&[&["update-finding-status"], &accept[..]].concat()).ok();
    repo.git(&["commit", "-qam", "Accept"]);
    let clone = repo.clone_as("ci");
    for (checkout, range) in [(&repo, &["HEAD~"][..]), (&clone, &["HEAD~"]), (&clone, &[])] {
        assert_eq!(outcome(checkout, range), "page-without-event: unsynced");
    }
    commit_unrelated(&clone);
    assert_eq!(outcome(&clone, &["HEAD~"]), ": ");
    repo.commit_all("The event");
    assert_eq!(outcome(&repo, &["HEAD~2"]), ": ");
}

#[test]
fn a_finding_that_has_only_a_page_fails_a_change_to_its_code() {
    let repo = project();
    repo.run(&["init", "--log", "segments"]).ok();
    repo.write_fact("a");
    repo.commit_all("Start a base");
    finding(&repo, "hot", json!([{"file_path": "src/cache.rs", "symbol": "evict"}]));
    repo.put(".fieldbook/findings/README.md", "# About these\n");
    repo.git(&["add", ".fieldbook/findings"]);
    repo.git(&["commit", "-qm", "Only the page"]);
    let clone = repo.clone_as("ci");
    assert_eq!(outcome(&clone, &["HEAD~"]), "page-without-event: unsynced");
    edit(&clone, "src/cache.rs", "first", "last");
    assert_eq!(outcome(&clone, &[]), "page-without-event: drifted,unsynced");
}

#[test]
fn a_base_that_is_absent_or_elsewhere_fails_and_a_new_one_does_not() {
    let repo = project();
    assert_eq!(outcome(&repo, &[]), format!("no-base: {ALL}"));
    repo.run(&["init"]).ok();
    assert_eq!(outcome(&repo, &[]), ": ");

    let repo = known("single");
    repo.put("service/README", "");
    repo.git(&["mv", "src", ".fieldbook", "service"]);
    repo.commit_all("Move");
    let review = check(&repo, &["HEAD~"]);
    assert!(each(&review["unchecked"], "problem")[0].ends_with("a base at service/.fieldbook"), "{review}");
    assert_eq!(outcome(&repo.at("service"), &["HEAD~"]), ": ");

    repo.write_fact("root");
    repo.commit_all("A base at the root");
    assert_eq!(outcome(&repo, &["HEAD~"]), ": ");
    edit(&repo, "service/src/cache.rs", "first", "last");
    assert_eq!(outcome(&repo, &[]), "other-base: drifted");
    assert_eq!(outcome(&repo, &["--bundle", ".fieldbook"]), ": ");
}

#[test]
fn a_branch_that_deletes_the_base_fails_from_either_side() {
    let repo = known("single");
    repo.git(&["switch", "-qc", "topic"]);
    repo.git(&["rm", "-rq", ".fieldbook"]);
    repo.commit_all("Delete");
    assert_eq!(outcome(&repo, &["main"]), format!("no-base: {ALL}"));
    repo.git(&["switch", "-q", "main"]);
    assert_eq!(outcome(&repo, &["main...topic"]), format!("no-base: {ALL}"));
}

#[test]
fn a_base_outside_a_sparse_checkout_fails() {
    let clone = known("single").clone_as("ci");
    clone.git(&["sparse-checkout", "set", "src"]);
    let run = clone.run(&["review", "HEAD~", "--fail-on", "drifted"]);
    assert!(run.status == Some(1) && run.to_string().contains("sparse-checkout add"), "{run}");
}

#[test]
fn a_base_that_git_does_not_carry_is_unsynced_unless_it_is_independent() {
    let repo = project();
    claim(&repo, "evict");
    assert_eq!(outcome(&repo, &[]), ": ");
    assert_eq!(outcome(&repo, &["HEAD~"]), "not-in-git: unsynced");
    repo.put(".git/info/exclude", ".fieldbook/\n");
    assert_eq!(outcome(&repo, &[]), "not-in-git: unsynced");
    repo.run(&["init", "--independent"]).ok();
    repo.run(&["commit", "Notes"]).ok();
    assert_eq!(outcome(&repo, &["HEAD~"]), ": ");
    delete_events(&repo.at(".fieldbook"), "evict-claim");
    assert_eq!(outcome(&repo, &[]), format!("removed-events: {ALL}"));
}

#[test]
fn a_submodule_is_seen_when_checked_out_and_fails_only_its_own_bump_when_not() {
    let library = project().clone_as("library");
    let repo = library.at(library.outside("project"));
    repo.git(&["submodule", "-q", "add", library.dir.to_str().unwrap(), "lib"]);
    repo.git(&["config", "-f", ".gitmodules", "submodule.lib.ignore", "all"]);
    repo.commit_all("Add the library");
    finding(&repo, "hot", json!([{"file_path": "lib/src/cache.rs", "symbol": "evict"}]));
    repo.commit_all("Know");
    edit(&repo, "lib/src/cache.rs", "first", "last");
    assert_eq!(each(&check(&repo, &[])["in_doubt"], "id"), ["hot"]);
    repo.at("lib").commit_all("Change");
    repo.git(&["add", "--force", "lib"]);
    repo.commit_all("Bump");
    assert_eq!(each(&check(&repo, &["HEAD~"])["in_doubt"], "id"), ["hot"]);
    let clone = repo.clone_as("ci");
    assert_eq!(outcome(&clone, &["HEAD~"]), "unknown-code: drifted");
    commit_unrelated(&clone);
    assert_eq!(outcome(&clone, &["HEAD~"]), ": ");
}

#[test]
fn code_that_cannot_be_compared_fails_only_the_diff_that_changes_it() {
    let repo = known("single");
    repo.put("src/cache.rs", b"\0binary");
    repo.commit_all("Pack it");
    assert_eq!(outcome(&repo, &["HEAD~"]), "unknown-code: drifted");
    commit_unrelated(&repo);
    assert_eq!(outcome(&repo, &["HEAD~"]), ": ");
}

#[test]
fn knowledge_whose_evidence_is_missing_fails_a_change_to_any_code() {
    let repo = project();
    let evidence = repo.json(&["add-evidence", "--file-path", "src/cache.rs"]);
    let id = evidence["evidence_id"].as_str().or(evidence["id"].as_str()).unwrap();
    repo.run(&[
        "add-claim",
        "--statement",
        "It is small.",
        "--epistemic-kind",
        "observation",
        "--evidence-ids",
        id,
    ])
    .ok();
    repo.put(
        LOG,
        repo.read(LOG)
            .split_inclusive('\n')
            .filter(|line| !line.contains("add_evidence"))
            .collect::<String>(),
    );
    repo.commit_all("Only the claim");
    edit(&repo, "src/cache.rs", "first", "last");
    assert_eq!(outcome(&repo, &[]), "missing-evidence: drifted");
}

#[test]
fn a_record_that_cannot_be_read_fails_a_change_to_a_file_that_it_names() {
    let repo = known("single");
    repo.put(".fieldbook/fact.a.md", "---\ntype: fact\nstrauss_anchors: [{file: src/lib.rs\n---\n");
    repo.commit_all("Type a record");
    repo.put("other.txt", "");
    repo.run(&["review", "--fail-on", "drifted"]).ok();
    repo.put("src/lib.rs", "");
    assert_eq!(outcome(&repo, &[]), "unreadable-record: drifted,unsynced");
}

#[test]
fn knowledge_that_is_out_of_date_when_it_arrives_is_in_doubt() {
    let repo = project();
    repo.write_fact("a");
    repo.commit_all("Start a base");
    repo.git(&["switch", "-qc", "topic"]);
    claim(&repo, "evict");
    repo.commit_all("Claim");
    repo.git(&["switch", "-q", "main"]);
    repo.put("src/cache.rs", EVICT.replace("first", "last"));
    repo.commit_all("Main moves on");
    repo.git(&["merge", "-q", "topic"]);
    assert_eq!(each(&check(&repo, &["HEAD~"])["in_doubt"], "id"), ["evict-claim"]);
}

#[test]
fn what_is_added_is_what_neither_the_log_nor_a_file_had() {
    for layout in LAYOUTS {
        let repo = known(layout);
        repo.put(".fieldbook/fact.typed.md", "---\ntype: fact\n---\nTyped.\n");
        repo.commit_all("Type a record");
        repo.git(&["switch", "-qc", "topic"]);
        repo.run(&["sync"]).ok();
        repo.run(&["status", "decision.fifo", "proposed"]).ok();
        repo.write_fact("written");
        claim(&repo, "size");
        repo.put(".fieldbook/fact.new.md", "---\ntype: fact\n---\nTyped.\n");
        let expected = ["fact.new", "fact.written", "size-claim"];
        assert_eq!(each(&repo.json(&["review"])["added"], "id"), expected);
        repo.commit_all("Add");
        let review = repo.json(&["review", "main...topic"]);
        assert_eq!(
            (each(&review["added"], "id"), &review["unsynced"]),
            (expected.into(), &json!(["fact.new"]))
        );
        repo.git(&["switch", "-q", "main"]);
        assert_eq!(repo.json(&["review", "main...topic"]), review);
    }
}

#[test]
fn an_unset_variable_is_wrong_usage() {
    let repo = known("single");
    let calls: [&[&str]; 7] = [
        &["review", "--fail-on="],
        &["review", "--fail-on", ","],
        &["review", ""],
        &["review", "--range", " "],
        &["review", "...HEAD"],
        &["load", "--budget="],
        &["load", "--as-of", ""],
    ];
    for call in calls {
        let run = repo.run(call);
        assert!(run.status == Some(2) && run.stdout.is_empty(), "{call:?}: {run}");
    }
}

#[test]
fn a_shallow_clone_says_why_it_lacks_the_range() {
    let repo = known("single");
    repo.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.dir.display()), "../ci"]);
    assert!(
        repo.at("../ci").run(&["review", "HEAD~"]).refused("unknown_revision").contains("fetch-depth: 0")
    );
}
