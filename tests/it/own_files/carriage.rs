//! A write that git will not carry says so.

use super::{FILE, LOG, committed, fact};
use crate::support::Repo;

fn write(repo: &Repo, slug: &str) -> String {
    repo.pipe(&["write", "fact"], fact(slug)).ok().stderr
}

#[test]
fn an_ignored_base_is_named_by_every_write() {
    let repo = Repo::new();
    repo.put(".gitignore", ".*\n!.gitignore\n");
    for slug in ["a", "b"] {
        assert!(write(&repo, slug).contains("git ignores .fieldbook/log.jsonl"));
    }
    repo.put(".gitignore", "");
    assert_eq!(write(&repo, "c"), "");
}

#[test]
fn a_rule_is_noticed_wherever_it_is_added() {
    let repo = committed("segments");
    for (slug, rules) in
        [("b", ".git/info/exclude"), ("c", "../home/.config/git/ignore"), ("d", ".gitignore")]
    {
        assert_eq!(write(&repo, &format!("{slug}-before")), "");
        repo.put(rules, ".fieldbook/\n");
        assert!(write(&repo, slug).contains("git ignores .fieldbook/log/"), "{rules}");
        repo.put(rules, "");
    }
}

#[test]
fn a_tracked_file_is_carried_whatever_is_ignored() {
    let repo = committed("single");
    repo.put(".gitignore", ".fieldbook/\n");
    assert_eq!(repo.run(&["status", "fact.a", "draft"]).ok().stderr, "");
    assert!(write(&repo, "b").contains("git ignores .fieldbook/fact.b.md."));
}

#[test]
fn a_file_that_git_looks_away_from_is_named() {
    for (flag, path) in [("assume-unchanged", LOG), ("skip-worktree", LOG), ("assume-unchanged", FILE)] {
        let repo = committed("single");
        assert_eq!(write(&repo, "b"), "");
        repo.git(&["update-index", &format!("--{flag}"), path]);
        let said = repo.run(&["status", "fact.a", "draft"]).ok().stderr;
        assert!(said.contains(&format!("{flag} is set on {path}")), "{said}");
        if path == LOG {
            assert!(repo.run(&["commit", "Draft"]).refused("no_repository").contains(flag));
            assert_eq!(repo.run(&["doctor"]).status, Some(1));
        }
    }
}

#[test]
fn a_new_base_outside_a_sparse_checkout_is_named() {
    let repo = Repo::new();
    repo.git(&["sparse-checkout", "set", "src"]);
    let can_tell = repo.try_git(&["sparse-checkout", "check-rules"]).status == Some(0);
    assert_eq!(write(&repo, "a").contains("the sparse checkout leaves out .fieldbook/log.jsonl"), can_tell);
}

#[test]
fn a_segment_that_commit_all_would_part_from_its_file_is_named() {
    let repo = committed("segments");
    assert!(repo.run(&["status", "fact.a", "draft"]).ok().stderr.contains("`git commit -a` would take"));
}

#[test]
fn git_is_not_asked_again_while_nothing_has_changed() {
    let repo = committed("single");
    write(&repo, "b");
    let trace = repo.outside("trace");
    let traced = repo.with_env("GIT_TRACE", &trace);
    write(&traced, "c");
    assert!(!trace.exists());
    repo.commit_all("More");
    write(&traced, "d");
    assert!(trace.exists());
}
