//! A server whose git hangs. A shell script stands in for git, which Windows cannot start.

use std::fs;

use serde_json::json;

use crate::support::{Repo, eventually};

/// A repository whose `git` reads stdin and hangs with a child of its own. Both write their ids to `pids`.
fn with_hanging_git(repo: &Repo) -> Repo {
    let script = format!(
        "#!/bin/sh\nsleep 600 &\necho $$ $! >> '{}'\ncat > /dev/null\nwait\n",
        repo.outside("pids").display()
    );
    let git = repo.outside("bin/git");
    repo.put(git.to_str().unwrap(), script);
    crate::support::make_executable(&git);
    repo.with_programs_in(&repo.outside("bin"))
}

fn hanging_pids(repo: &Repo) -> Vec<String> {
    fs::read_to_string(repo.outside("pids"))
        .unwrap_or_default()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

fn assert_no_child_is_left(repo: &Repo) {
    assert!(!hanging_pids(repo).is_empty());
    for pid in hanging_pids(repo) {
        eventually("the child has gone", || {
            let state = match fs::read_to_string(format!("/proc/{pid}/stat")) {
                Ok(stat) => stat.rsplit(") ").next().unwrap().to_owned(),
                Err(_) if cfg!(target_os = "linux") => String::new(),
                Err(_) => repo.finish(repo.command("ps").args(["-o", "stat=", "-p", &pid]), b"").stdout,
            };
            state.is_empty() || state.starts_with('Z')
        });
    }
}

#[test]
fn a_hung_git_times_out_while_ping_is_answered() {
    let repo = Repo::new();
    let mut server = with_hanging_git(&repo).with_env("FIELDBOOK_GIT_TIMEOUT", "2").server();
    let call = server.send_call("add_evidence", json!({"file_path": "src/lib.rs", "ref_sha": "HEAD"}));
    eventually("git has started", || !hanging_pids(&repo).is_empty());
    let ping = server.send("ping", json!({}));
    assert_eq!(server.read_message().unwrap()["id"], ping);
    assert_eq!(server.outcome(call).unwrap_err()["code"], "git_timeout");
    assert_no_child_is_left(&repo);
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn closing_stdin_ends_the_server_and_its_children() {
    let repo = Repo::new();
    let mut idle = repo.server();
    idle.write_fact("a");
    assert!(idle.close().success());
    assert!(!repo.path(".fieldbook/.local/memory.db-wal").exists());

    let mut busy = with_hanging_git(&repo).with_env("FIELDBOOK_GIT_TIMEOUT", "500").server();
    busy.send_call("get_storage_history", json!({}));
    eventually("git has started", || !hanging_pids(&repo).is_empty());
    busy.child.stdin.take();
    eventually("the server has exited", || busy.child.try_wait().unwrap().is_some());
    assert_no_child_is_left(&repo);
}
