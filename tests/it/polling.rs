//! A server on a system or a disk where the kernel does not report changed files.

use std::fs;

use serde_json::json;

use crate::support::{Repo, Server, eventually};

pub const POINTS: &[&str] = &["watch:kernel", "watch:look"];

const FILE: &str = ".fieldbook/fact.a.md";

fn polling_server() -> (Repo, Server) {
    let repo = Repo::new();
    repo.write_fact("a");
    let polling = repo.with_env("FIELDBOOK_TEST_FAULT", "fail@watch:kernel");
    let mut server = polling.with_env("FIELDBOOK_TEST_TRACE", repo.outside("trace")).server();
    server.call("kb_show", json!({"conceptId": "fact.a"}));
    (repo, server)
}

#[test]
fn files_are_looked_at_between_calls_and_an_edit_is_still_served() {
    let (repo, mut server) = polling_server();
    let mut title = || server.call("kb_show", json!({"conceptId": "fact.a"}))["title"].clone();
    eventually("the server looks ahead", || {
        let trace = fs::read_to_string(repo.outside("trace")).unwrap();
        title() == "a" && POINTS.iter().all(|point| trace.contains(point))
    });
    repo.put(FILE, repo.read(FILE).replace("title: a", "title: edited"));
    eventually("the server serves the edit", || title() == "edited");
}

#[test]
fn a_write_keeps_an_edit_that_no_look_has_found_yet() {
    let (repo, mut server) = polling_server();
    server.write_fact("b");
    repo.put(FILE, repo.read(FILE).replace("title: a", "title: edited"));
    server.call("kb_status", json!({"conceptId": "fact.a", "status": "rejected"}));
    let shown = repo.json(&["show", "fact.a"]);
    assert_eq!(
        (&shown["title"], &shown["status"], &shown["workingCopy"]),
        (&json!("edited"), &json!("rejected"), &json!(false))
    );
}

#[test]
fn a_sync_takes_in_an_edit_and_a_removal_that_no_look_has_found_yet() {
    let (repo, mut server) = polling_server();
    server.write_fact("b");
    server.call("sync", json!({}));
    repo.put(FILE, repo.read(FILE).replace("title: a", "title: edited"));
    fs::remove_file(repo.path(".fieldbook/fact.b.md")).unwrap();
    assert_eq!(server.call("sync", json!({}))["adopted"], 1);
    assert!(repo.read(".fieldbook/log.jsonl").contains("edited"));
    assert!(repo.path(".fieldbook/fact.b.md").exists());
}
