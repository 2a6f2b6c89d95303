//! Living with editors, formatters, git's settings, other users and our own other processes.

mod formatters;
mod git_settings;
mod queues;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use serde_json::{Value, json};

use crate::frozen;
use crate::support::{BINARY, Repo};

fn put_script(repo: &Repo, path: &str, script: &str) {
    repo.put(path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(repo.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

fn add_finding(repo: &Repo, id: &str, citation: &str) {
    let finding = json!({"finding_id": id, "symptom": "It wraps_around at 2 * n | 3.", "severity": "HIGH",
        "root_cause": "No check.\n\n1. Add.\n2. Wrap.", "citations": [citation]});
    repo.pipe(&["add-finding"], finding).ok();
}

/// What `doctor` finds with one of its checks.
fn problems(repo: &Repo, check: &str) -> Vec<String> {
    let report = repo.run(&["doctor", "--json"]).json();
    let found = report["problems"].as_array().unwrap().iter().filter(|problem| problem["check"] == check);
    found.map(|problem: &Value| problem["problem"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_commit_leaves_strays_out_and_names_them() {
    let strays = [
        ".#fact.a.md",
        ".DS_Store",
        ".fact.a.md.swp",
        "fact.a (conflicted copy 2026-01-02).md",
        "fact.a.md.orig",
        "fact.a.md~",
        "findings/f1 2.md",
        "log.jsonl.bak",
    ];
    for (is_independent, is_staged) in [(false, false), (false, true), (true, false)] {
        let repo = Repo::new();
        if is_independent {
            repo.run(&["init", "--independent"]).ok();
        }
        repo.write_fact("a");
        add_finding(&repo, "f1", "src/lib.rs:add");
        let base = repo.at(".fieldbook");
        symlink("user@host.1234", base.path(strays[0])).unwrap();
        strays[1..].iter().for_each(|name| base.put(name, base.read("fact.a.md")));
        if is_staged {
            base.git(&["add", "."]);
        }
        let run = repo.run(&["commit", "Only ours"]).ok();
        assert!(run.stderr.contains("left uncommitted: ") && run.stderr.contains(".DS_Store"), "{run}");
        let committed = base.git(&["ls-tree", "-r", "--name-only", "HEAD"]);
        assert_eq!(committed.lines().filter(|name| strays.contains(name)).count(), 0, "{committed}");
        assert!(committed.contains("findings/f1.md") && committed.contains("log.jsonl"), "{committed}");
        let status = base.status();
        let marks: Vec<&str> = status.lines().map(|line| &line[..2]).collect();
        assert_eq!(marks, [if is_staged { "A " } else { "??" }; 8]);

        let again = repo.run(&["commit", "Again"]).ok();
        assert!(again.json()["committed"] == false && again.stderr.contains(".DS_Store"), "{again}");
    }
}

#[test]
fn of_a_tracked_stray_a_commit_takes_the_removal_and_no_change() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.put(".fieldbook/fact.a.md~", "one");
    repo.commit_all("A backup slipped in");
    repo.put(".fieldbook/fact.a.md~", "two");
    repo.run(&["commit", "Not the backup"]).ok();
    assert_eq!(repo.status(), " M .fieldbook/fact.a.md~");
    fs::remove_file(repo.path(".fieldbook/fact.a.md~")).unwrap();
    assert_eq!(repo.json(&["commit", "Drop it"])["files"], 1);
    assert_eq!(repo.status(), "");
}

#[test]
fn a_stray_that_a_hook_adds_is_reported() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.put(".fieldbook/fact.a.md~", "backup");
    put_script(&repo, ".git/hooks/pre-commit", "git add .fieldbook");
    assert_eq!(repo.json(&["commit", "Hooked"])["foreign_paths"], json!([".fieldbook/fact.a.md~"]));
}

#[test]
fn doctor_sees_pages_that_were_committed_without_their_events() {
    let repo = Repo::new();
    repo.run(&["init", "--log", "segments"]).ok();
    add_finding(&repo, "f1", "src/lib.rs:add");
    repo.run(&["commit", "One finding"]).ok();
    assert_eq!(problems(&repo, "pages"), [""; 0]);
    let accept = json!({"finding_id": "f1", "status": "confirmed-acceptable", "resolution_note": "Meant."});
    repo.pipe(&["update-finding-status"], accept).ok();
    add_finding(&repo, "f2", "src/lib.rs:add");
    let behind = problems(&repo, "pages");
    assert!(
        behind.len() == 1 && behind[0].starts_with("these pages are behind the log: survey/"),
        "{behind:?}"
    );
    repo.git(&["add", ".fieldbook/findings"]);
    repo.git(&["commit", "-qm", "Pages alone"]);

    let clone = repo.clone_as("clone");
    let found = problems(&clone, "pages");
    assert!(found[0].ends_with("without their events: findings/f1.md"), "{found:?}");
    assert_eq!(found[1..], ["these pages are of findings that the log does not hold: findings/f2.md"]);
    clone.run(&["doctor", "--fix"]).ok();
    assert_eq!(problems(&clone, "pages"), found[1..]);
}

fn assert_modes(path: &Path, umask: u32) {
    let about = path.metadata().unwrap();
    let widest = if about.is_dir() { 0o777 } else { 0o666 };
    assert_eq!(about.permissions().mode() & 0o777, widest & !umask, "{}", path.display());
    fs::read_dir(path).into_iter().flatten().for_each(|entry| assert_modes(&entry.unwrap().path(), umask));
}

fn run_with_umask(repo: &Repo, umask: u32, script: &str) {
    let script = format!("set -e; umask {umask:03o}; {script}");
    repo.finish(repo.command("sh").args(["-c", &script, BINARY]), b"").ok();
}

#[test]
fn every_file_and_folder_follows_the_umask() {
    for umask in [0o002, 0o077] {
        let repo = Repo::new();
        run_with_umask(&repo, umask, "$0 init --log segments; $0 no-decision None; $0 view --out ../site");
        // A connection that stays open keeps the write-ahead log's files in sight.
        let database = repo.database();
        database.execute_batch("SELECT * FROM events").unwrap();
        assert!(repo.path(".fieldbook/.local/memory.db-wal").exists());
        assert_modes(&repo.path(".fieldbook"), umask);
        assert_modes(&repo.outside("site"), umask);
        drop(database);

        repo.put(".fieldbook/.local/memory.db", "This is not a database, nor anything like one.");
        run_with_umask(&repo, umask, "$0 doctor --fix");
        assert_modes(&repo.path(".fieldbook/.local"), umask);

        let old = frozen::thaw(1);
        run_with_umask(&old, umask, "$0 migrate");
        assert_modes(&old.path(".fieldbook/.local/backup-v1.db"), umask);
    }
}
