//! A base that git has, and the disk lacks wholly or in part.

use std::fs;

use super::{FILE, LOG, committed, fact};
use crate::support::Repo;

#[track_caller]
fn assert_refused(repo: &Repo, cause: &str) {
    let before = repo.status();
    for run in [repo.run(&["list"]), repo.pipe(&["write", "fact"], fact("new")), repo.run(&["sync"])] {
        let said = run.refused("not_checked_out");
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(repo.status(), before);
}

#[test]
fn a_sparse_checkout_without_the_base_is_refused_until_it_is_added() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let repo = committed("single");
        repo.git(&["sparse-checkout", "set", index, "src"]);
        assert_refused(&repo, "git sparse-checkout add .fieldbook");
        assert_refused(&repo.at("src"), "git has a base in .fieldbook");
        repo.run(&["init"]).refused("not_checked_out");
        repo.run(&["--bundle", ".fieldbook", "list"]).refused("not_checked_out");
        repo.git(&["sparse-checkout", "add", ".fieldbook"]);
        repo.write_fact("new");
        assert_eq!(repo.record_ids(), ["fact.a", "fact.new"]);
    }
}

#[test]
fn a_nearer_base_that_is_left_out_is_not_passed_over_for_the_roots() {
    let repo = committed("single");
    repo.put("app/src/main.rs", "fn main() {}\n");
    repo.put("app/.strauss/kb/fact.b.md", "---\ntype: fact\n---\n");
    repo.commit_all("Add a second base");
    repo.git(&["sparse-checkout", "set", "--no-cone", "/.fieldbook/", "/app/src/"]);
    assert_refused(&repo.at("app/src"), "app/.strauss/kb");
    assert_eq!(repo.record_ids(), ["fact.a"]);
}

#[test]
fn a_log_or_a_segment_that_is_left_out_is_refused_and_a_logged_records_file_is_not() {
    let repo = committed("single");
    repo.git(&["sparse-checkout", "set", "--no-cone", "/*", "!*.jsonl"]);
    assert_refused(&repo, "it lacks log.jsonl");
    repo.git(&["sparse-checkout", "set", "--no-cone", "/*", "!*.md"]);
    assert_eq!(repo.record_ids(), ["fact.a"]);

    let repo = committed("segments");
    repo.write_fact("b");
    repo.commit_all("Add b");
    let segment = repo.git(&["ls-files", ".fieldbook/log"]).lines().next().unwrap().to_owned();
    repo.git(&["update-index", "--skip-worktree", &segment]);
    assert_eq!(repo.record_ids(), ["fact.a", "fact.b"]);
    fs::remove_file(repo.path(&segment)).unwrap();
    assert_refused(&repo, segment.trim_start_matches(".fieldbook/"));
}

#[test]
fn a_deleted_base_is_refused_until_its_removal_is_committed() {
    let repo = committed("single");
    fs::remove_dir_all(repo.path(".fieldbook")).unwrap();
    assert_refused(&repo, "commit its removal");
    repo.git(&["add", "-A"]);
    assert_refused(&repo, "commit its removal");
    repo.commit_all("Start afresh");
    repo.write_fact("new");
    assert_eq!(repo.record_ids(), ["fact.new"]);
}

#[test]
fn a_deleted_log_is_warned_of_and_no_write_starts_another() {
    let repo = committed("single");
    fs::remove_file(repo.path(LOG)).unwrap();
    assert!(repo.run(&["list"]).ok().stderr.contains("it has been deleted here"));
    repo.pipe(&["write", "fact"], fact("new")).refused("not_checked_out");
    repo.git(&["rm", "-q", LOG]);
    repo.run(&["commit", "Lose it"]).refused("not_checked_out");
    repo.git(&["checkout", "--ignore-skip-worktree-bits", "HEAD", "--", LOG, FILE]);
    assert_eq!(repo.pipe(&["write", "fact"], fact("new")).ok().stderr, "");
}

#[test]
fn nothing_is_appended_to_what_a_filter_left_in_the_logs_place() {
    let repo = committed("single");
    let pointer = b"version https://git-lfs.github.com/spec/v1\nsize 9\n".as_slice();
    for (stand_in, remedy) in [(pointer, "git lfs pull"), (b"\0GITCRYPT\0\xff\xfe", "git-crypt unlock")] {
        repo.put(LOG, stand_in);
        assert!(repo.run(&["list"]).ok().stderr.contains(remedy));
        repo.pipe(&["write", "fact"], fact("new")).refused("not_checked_out");
        assert_eq!(fs::read(repo.path(LOG)).unwrap(), stand_in);
    }
}
