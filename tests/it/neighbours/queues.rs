//! Our own processes wait for each other.

use std::fs::File;

use serde_json::json;

use super::put_script;
use crate::support::{BINARY, Repo, eventually};

#[test]
fn a_commit_waits_for_a_slow_read_of_ours() {
    let repo = Repo::new();
    repo.write_fact("a");
    let mut server = repo.server();
    server.call("kb_list", json!({}));
    let endless = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) \
                   SELECT count(*) FROM c, records_current";
    let query = server.send_call("run_sql", json!({"sql": endless}));
    let readers = repo.path(".fieldbook/.local/readers.lock");
    eventually("it reads", || File::open(&readers).unwrap().try_lock().is_err());
    repo.write_fact("b");
    assert_eq!(repo.json(&["commit", "Meanwhile"])["committed"], true);
    assert_eq!(server.outcome(query).unwrap_err()["code"], "sql_refused");
}

#[test]
fn an_idle_server_does_not_excuse_a_foreign_reader() {
    let repo = Repo::new();
    repo.write_fact("a");
    let mut server = repo.server();
    server.call("kb_list", json!({}));
    let reader = repo.database();
    reader.execute_batch("BEGIN; SELECT count(*) FROM records_current").unwrap();
    server.write_fact("b");
    assert!(repo.run(&["commit", "Too soon"]).refused("checkpoint_failed").contains("another program"));
}

#[test]
fn writes_and_commits_wait_for_a_commit_with_a_slow_hook() {
    let repo = Repo::new();
    repo.write_fact("a");
    // The first run outlasts a write's patience with a git that is not ours.
    let hook = format!("[ -e ../inside ] && exit 0\ntouch ../inside\nsleep 4\n'{BINARY}' sync");
    put_script(&repo, ".git/hooks/pre-commit", &hook);
    std::thread::scope(|scope| {
        scope.spawn(|| repo.run(&["commit", "Slow"]).ok());
        eventually("the hook runs", || repo.outside("inside").exists());
        scope.spawn(|| repo.write_fact("b"));
        scope.spawn(|| repo.run(&["commit", "Behind it"]).ok());
    });
    assert_eq!(repo.record_ids(), ["fact.a", "fact.b"]);
}

#[test]
fn a_hook_after_the_commit_may_write_and_commit() {
    let repo = Repo::new();
    repo.write_fact("a");
    let hook = format!("rm \"$0\"\n'{BINARY}' no-decision None && '{BINARY}' commit Nested");
    put_script(&repo, ".git/hooks/post-commit", &hook);
    repo.run(&["commit", "Outer"]).ok();
    assert_eq!(
        (repo.git(&["log", "-2", "--format=%s"]), repo.status()),
        ("Nested\nOuter".into(), String::new())
    );
}

#[test]
fn six_processes_write_and_commit_at_once() {
    let repo = &Repo::new();
    std::thread::scope(|scope| {
        for number in 0..6 {
            scope.spawn(move || {
                for round in 0..3 {
                    repo.write_fact(&format!("r{number}-{round}"));
                    repo.run(&["commit", "Racing"]).ok();
                }
            });
        }
    });
    assert_eq!((repo.status(), repo.clone_as("clone").record_ids().len()), (String::new(), 18));
    for commit in repo.git(&["rev-list", "HEAD", "--", ".fieldbook"]).lines() {
        let events = repo.git(&["show", &format!("{commit}:.fieldbook/log.jsonl")]).lines().count();
        assert_eq!(repo.git(&["ls-tree", "-r", commit]).matches("/fact.").count(), events);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_open_that_waited_for_a_migration_needs_no_write() {
    let repo = Repo::new();
    repo.write_fact("a");
    let (database, migration) = (repo.database(), File::open(repo.path(".fieldbook/.local")).unwrap());
    let version: i64 = database.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
    repo.record_ids();
    migration.lock().unwrap();
    database.pragma_update(None, "user_version", version - 1).unwrap();
    let mut child = repo.command(BINARY).arg("list").stdout(std::process::Stdio::null()).spawn().unwrap();
    let waiting = format!("-> FLOCK ADVISORY WRITE {} ", child.id());
    let locks =
        || std::fs::read_to_string("/proc/locks").unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    eventually("it waits", || locks().contains(&waiting));
    database.pragma_update(None, "user_version", version).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    migration.unlock().unwrap();
    assert!(child.wait().unwrap().success());
}
