//! A call that was received is answered under its id, or was cancelled and not run.

use std::fs;

use serde_json::{Value, json};

use crate::support::audit::fact;
use crate::support::{BINARY, Repo, eventually};

fn hello() -> Value {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": params})
}

fn write(id: impl Into<Value>, slug: &str) -> Value {
    let params = json!({"name": "kb_write", "arguments": fact(slug, "Title")});
    json!({"method": "tools/call", "params": params, "jsonrpc": "2.0", "id": id.into()})
}

/// What a server answers after `initialize`, given these lines and then the end of its input.
fn answers(repo: &Repo, lines: &[u8]) -> Vec<Value> {
    let input = [format!("{}\n", hello()).as_bytes(), lines].concat();
    let output = repo.finish(repo.command(BINARY).arg("mcp"), &input).ok().stdout;
    let all = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    all.filter(|answer| answer["id"] != "hello").collect()
}

#[test]
fn a_waiting_call_can_be_cancelled_and_a_running_one_is_answered() {
    let repo = Repo::new();
    let (began, go) = (repo.outside("began"), repo.outside("go"));
    let hook = format!("#!/bin/sh\ntouch {began:?}\nuntil [ -e {go:?} ]; do sleep 0.05; done\n");
    repo.put(".git/hooks/pre-commit", hook);
    crate::support::make_executable(repo.path(".git/hooks/pre-commit"));
    let mut server = repo.server();
    server.write_fact("a");
    let running = server.send_call("commit_phase_gate", json!({"label": "Save"}));
    let waiting = server.send_call("kb_write", fact("cancelled", "Title"));
    eventually("the hook runs", || began.exists());
    for id in [running, waiting, 999] {
        server.send_line(
            json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}),
        );
    }
    server.send_line(write(running, "same-id"));
    assert!(server.receive(running)["error"]["message"].as_str().unwrap().contains("not answered yet"));
    fs::write(go, "").unwrap();
    server.child.stdin.take();
    let rest: Vec<Value> = std::iter::from_fn(|| server.read_message()).collect();
    assert_eq!(
        (rest.len(), &rest[0]["id"], &rest[0]["result"]["isError"]),
        (1, &json!(running), &json!(false))
    );
    assert_eq!(repo.record_ids(), ["fact.a"]);
}

#[test]
fn a_request_that_cannot_be_read_is_refused_under_its_id() {
    let repo = Repo::new();
    let with_title = |title: &[u8]| {
        let line = write("the id", "a").to_string();
        let (before, after) = line.split_once("\"Title\"").unwrap();
        [before.as_bytes(), title, after.as_bytes()].concat()
    };
    let deep = format!("{}{{\"id\":1}}{}", "[".repeat(500), "]".repeat(500));
    let long = format!("\"{}\"", "x".repeat(5 << 20));
    let cases: [(&[u8], &str); 8] = [
        (br#""cut \ud83d""#, "lone surrogate"),
        (br#""\ude00 cut""#, "lone surrogate"),
        (b"\"caf\xe9\"", "utf-8"),
        (b"\"raw\ttab\"", "control character"),
        (br#""stray " quote""#, "not valid JSON"),
        (b"NaN", "not valid JSON"),
        (deep.as_bytes(), "nests deeper"),
        (long.as_bytes(), "4 MiB"),
    ];
    for (title, cause) in cases {
        let answers = answers(&repo, &with_title(title));
        assert_eq!((answers.len(), &answers[0]["id"]), (1, &json!("the id")), "{cause}");
        assert!(answers[0]["error"]["message"].as_str().unwrap().contains(cause), "{}", answers[0]);
    }
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn wrong_parameters_and_odd_ids_are_refused_under_the_id() {
    let repo = Repo::new();
    for params in [json!({"name": 5}), json!({"name": "kb_list", "arguments": [1]}), json!(null), json!([1])]
    {
        let line = json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params});
        let answers = answers(&repo, line.to_string().as_bytes());
        assert_eq!((answers.len(), &answers[0]["id"]), (1, &json!(7)), "{params}");
        assert!(answers[0]["error"]["message"].as_str().unwrap().contains("parameters"), "{}", answers[0]);
    }
    for id in [json!(1.5), json!(null), json!(u64::MAX)] {
        let answers = answers(&repo, write(id.clone(), "a").to_string().as_bytes());
        assert_eq!((&answers[0]["id"], &answers[0]["error"]["code"]), (&id, &json!(-32600)));
    }
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn each_member_of_a_batch_is_answered() {
    let repo = Repo::new();
    let batch =
        json!([write(1, "a"), {"jsonrpc": "2.0", "method": "notifications/initialized"}, write(2, "b")]);
    let glued = format!("{}{}", write(3, "c"), write(4, "d"));
    let mut outcomes: Vec<_> = answers(&repo, format!("{batch}\n{glued}\n").as_bytes())
        .iter()
        .map(|answer| (answer["id"].as_u64().unwrap(), answer["result"].is_object()))
        .collect();
    outcomes.sort();
    assert_eq!(outcomes, [(1, true), (2, true), (3, false), (4, false)]);
    assert_eq!(repo.record_ids(), ["fact.a", "fact.b"]);
}

#[test]
fn calls_that_wait_when_the_input_ends_are_all_run_and_answered() {
    let repo = Repo::new();
    let lines: String = (0..200).map(|n| format!("{}\n", write(n, &format!("n{n}")))).collect();
    let answers = answers(&repo, lines.as_bytes());
    assert_eq!(answers.iter().filter(|answer| answer["result"]["isError"] == false).count(), 200);
    assert_eq!(repo.record_ids().len(), 200);
}

#[test]
fn a_server_whose_output_is_closed_stops_running_calls_and_fails() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let repo = Repo::new();
    let mut command = repo.command(BINARY);
    command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{}", hello()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    // The first line is refused, which shows the server that nobody reads.
    let _ = writeln!(stdin, "not JSON\n{}", write(1, "a"));
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("were not run"));
    assert!(!repo.path(".fieldbook").exists());
}
