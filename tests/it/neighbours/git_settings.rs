//! Git as users have it: its settings, its attributes, its leftovers and its version.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{problems, put_script};
use crate::support::Repo;

#[test]
fn safecrlf_stops_neither_our_commit_nor_a_plain_one() {
    for (autocrlf, attributes) in [("true", ""), ("input", ""), ("false", "* text eol=crlf\n")] {
        let repo = Repo::new();
        repo.put(".git/info/exclude", "/.gitattributes\n");
        repo.put(".gitattributes", attributes);
        repo.git(&["config", "core.autocrlf", autocrlf]);
        repo.git(&["config", "core.safecrlf", "true"]);
        repo.run(&["init", "--log", "segments"]).ok();
        repo.write_fact("a");
        repo.git(&["add", ".fieldbook"]);
        repo.put(".fieldbook/fact.a.md", repo.read(".fieldbook/fact.a.md").replace('\n', "\r\n"));
        assert_eq!(repo.json(&["commit", "Saved with CRLF"])["committed"], true);
        assert!(!repo.git(&["show", "HEAD:.fieldbook/fact.a.md"]).contains('\r'));
        assert_eq!(repo.json(&["commit", "Again"])["committed"], false);
    }
}

#[test]
fn a_clone_that_was_checked_out_with_crlf_can_commit() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.run(&["commit", "First"]).ok();
    repo.git(&["clone", "-q", "-c", "core.autocrlf=true", "-c", "core.safecrlf=true", ".", "../clone"]);
    let clone = repo.at(repo.outside("clone"));
    assert!(clone.read(".fieldbook/fact.a.md").contains('\r'));
    assert!(problems(&clone, "attributes").concat().contains("core.safecrlf"));
    clone.write_fact("b");
    assert_eq!(clone.json(&["commit", "Second"])["files"], 4);
    clone.write_fact("c");
    clone.git(&["add", ".fieldbook/fact.c.md", ".fieldbook/log.jsonl"]);
    assert_eq!(problems(&clone, "attributes"), [""; 0]);
}

#[test]
fn a_merge_rule_that_covers_the_log_is_the_users_choice() {
    for (file, rule, expected) in [
        (".fieldbook/.gitattributes", "*.jsonl merge=ours", "ours"),
        (".fieldbook/.gitattributes", "**/log.* -merge", "unset"),
        (".fieldbook/.gitattributes", "* binary", "unset"),
        (".fieldbook/.gitattributes", "log/*.jsonl merge=ours", "union"),
        (".fieldbook/.gitattributes", "*.md merge=ours", "union"),
        (".gitattributes", ".fieldbook/*.jsonl merge=ours", "ours"),
        (".gitattributes", "**/.fieldbook/** merge=ours", "ours"),
        (".gitattributes", "*.jsonl merge=ours", "union"),
    ] {
        let repo = Repo::new();
        repo.put(file, rule);
        repo.write_fact("a");
        repo.run(&["sync"]).ok();
        let said = repo.git(&["check-attr", "merge", ".fieldbook/log.jsonl"]);
        assert_eq!(said, format!(".fieldbook/log.jsonl: merge: {expected}"), "{rule}");
        assert_eq!(problems(&repo, "attributes").len(), usize::from(expected != "union"), "{rule}");
    }
}

#[test]
fn an_old_index_lock_is_named_and_an_abandoned_one_stops_only_commits() {
    let repo = Repo::new();
    repo.write_fact("a");
    let lock = File::create(repo.path(".git/index.lock")).unwrap();
    lock.set_modified(SystemTime::now() - Duration::from_secs(600)).unwrap();
    assert!(problems(&repo, "git").concat().ends_with("minutes, and stops every write and commit"));
    lock.set_modified(SystemTime::now() - Duration::from_secs(3 * 86_400)).unwrap();
    assert!(problems(&repo, "git").concat().contains("index.lock has been there for 3 days"));
    repo.write_fact("b");
    assert!(repo.run(&["commit", "Locked"]).refused("busy").contains("index.lock"));
    repo.run(&["doctor", "--fix"]).ok();
    fs::remove_file(repo.path(".git/index.lock")).unwrap();
    assert_eq!(problems(&repo, "git"), [""; 0]);
}

#[test]
fn doctor_names_a_git_that_is_too_old() {
    let repo = Repo::new();
    repo.write_fact("a");
    let path = std::env::var("PATH").unwrap();
    let shimmed = repo.with_env("PATH", format!("{}:{path}", repo.outside("bin").display()));
    for (version, is_old) in
        [("2.9.5", true), ("2.23.4 (Apple Git-1)", true), ("2.24.0", false), ("3.0.0", false)]
    {
        let shim = format!(
            "[ \"$1\" = --version ] && exec echo 'git version {version}'\nPATH='{path}' exec git \"$@\""
        );
        put_script(&repo, "../bin/git", &shim);
        assert_eq!(problems(&shimmed, "git").concat().contains(version), is_old, "{version}");
    }
}

#[test]
fn a_server_outlives_a_renamed_origin_and_not_another_history() {
    let repo = Repo::new();
    repo.git(&["remote", "add", "origin", "https://example.com/team/old.git"]);
    let mut server = repo.server();
    server.write_fact("a");
    repo.git(&["remote", "set-url", "origin", "git@example.org:other/new.git"]);
    server.write_fact("b");
    repo.commit_all("Go on");
    let receipt = server.call("get_project_info", json!({}))["binding_receipt"].clone();
    assert_eq!(receipt["projectKey"], "example.org/other/new");

    repo.git(&["checkout", "-q", "--orphan", "unrelated"]);
    repo.commit_all("Another project");
    server.refused("kb_list", json!({}), "binding_changed");
    repo.git(&["checkout", "-q", "main"]);
    server.call("kb_list", json!({}));
}

#[test]
fn a_server_refuses_a_fork_that_is_cloned_in_its_place() {
    let repo = Repo::new();
    repo.git(&["remote", "add", "origin", "https://example.com/team/app.git"]);
    let mut server = repo.server();
    server.call("kb_list", json!({}));
    let fork = repo.clone_as("fork");
    fork.git(&["remote", "set-url", "origin", "https://example.com/other/app.git"]);
    fs::rename(&repo.dir, repo.outside("aside")).unwrap();
    fs::rename(&fork.dir, &repo.dir).unwrap();
    server.refused("kb_list", json!({}), "binding_changed");
}
