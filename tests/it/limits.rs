//! Past each limit comes a refusal that names it, within a cap on memory and CPU time.

use std::fs::File;
use std::process::Command;

use serde_json::{Value, json};

use crate::git_moves::started;
use crate::support::audit::{LOG, fact};
use crate::support::{BINARY, Repo, Run, Server};

const MIB: usize = 1 << 20;

/// `fieldbook` with 192 MiB of data and 10 s of CPU time. Past either it is killed. Only Linux has both caps.
fn capped(repo: &Repo, shell: &str) -> Command {
    if !cfg!(target_os = "linux") {
        return repo.command(BINARY);
    }
    let mut command = repo.command("/bin/sh");
    command.args(["-c", &format!("ulimit -d 196608; ulimit -t 10; {shell} \"$@\""), "sh", BINARY]);
    command
}

fn run_capped(repo: &Repo, words: &[&str], input: impl ToString) -> Run {
    repo.finish(capped(repo, "exec").args(words), input.to_string().as_bytes())
}

fn nested(levels: usize) -> String {
    "[".repeat(levels) + &"]".repeat(levels)
}

/// Makes a file larger than the cap on memory, without using the disk.
fn inflate(repo: &Repo, path: &str) {
    File::options()
        .append(true)
        .create(true)
        .open(repo.path(path))
        .unwrap()
        .set_len(300 * MIB as u64)
        .unwrap();
}

#[test]
fn a_request_that_is_too_large_or_too_deep() {
    let repo = Repo::new();
    // Where a shell stands before it, the input never ends.
    let mut endless = capped(&repo, "/usr/bin/yes |");
    let endless = repo.finish(endless.args(["write", "fact"]), &b"y\n".repeat(3 * MIB));
    assert!(endless.refused("limit_exceeded").contains("4 MiB"));
    for levels in [65, MIB] {
        let said = run_capped(&repo, &["write", "fact"], nested(levels)).refused("limit_exceeded");
        assert!(said.contains("64 levels"), "{said}");
    }
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn a_server_refuses_such_a_request_and_goes_on() {
    let repo = started("single");
    let mut server = Server::spawn(capped(&repo, "exec").arg("mcp")).initialised();
    for (input, limit) in [(json!("x".repeat(5 * MIB)).to_string(), "4 MiB"), (nested(MIB), "64 levels")] {
        let call = format!(r#"{{"name":"kb_write","arguments":{{"type":"fact","input":{input}}}}}"#);
        server.send_line(format!(r#"{{"jsonrpc":"2.0","id":900,"method":"tools/call","params":{call}}}"#));
        assert!(server.receive(900)["error"]["message"].as_str().unwrap().contains(limit));
    }
    server.refused("kb_write", json!({"type": "fact", "input": nested(9000)}), "invalid_input");
    server.write_fact("after");
}

#[test]
fn a_write_whose_event_would_be_too_long_to_read_back() {
    let repo = started("single");
    // A record with no sections has its `why` as its body too.
    let input = json!({"slug": "x", "title": "x", "why": "x".repeat(2 * MIB)});
    assert!(run_capped(&repo, &["write", "fact"], input).refused("limit_exceeded").contains("4 MiB"));
    assert_eq!(repo.status(), "");
}

#[test]
fn a_write_that_would_make_a_record_too_long_to_read_back() {
    let repo = started("single");
    let mut server = repo.server();
    let answer = json!({"conceptId": "fact.first", "answer": "-".repeat(2 * MIB)});
    server.call("kb_answer", answer.clone());
    assert!(
        server.refused("kb_answer", answer, "limit_exceeded")["error"].as_str().unwrap().contains("4 MiB")
    );
    assert_eq!(repo.logged_ids().len(), 2);
}

#[test]
fn a_record_file_that_is_too_large_too_deep_or_an_alias_bomb() {
    let repo = started("single");
    let put = |slug: &str, yaml: String| {
        repo.put(&format!(".fieldbook/fact.{slug}.md"), format!("---\ntype: fact\n{yaml}\n---\n"))
    };
    put("flow", format!("x: {}", nested(MIB)));
    put("block", format!("x:\n{}y", "- ".repeat(MIB)));
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    put("aliases", format!("a0: &a0 text\n{}", (1..40).map(level).collect::<String>()));
    put("huge", String::new());
    inflate(&repo, ".fieldbook/fact.huge.md");

    let run = run_capped(&repo, &["validate"], "");
    let found = run.json();
    let note = |slug: &str| {
        let is_it = |fault: &&Value| fault["conceptId"] == format!("fact.{slug}");
        found.as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{run}"))["note"].to_string()
    };
    for (slug, limit) in [("flow", "64"), ("block", "64"), ("aliases", "alias"), ("huge", "4 MiB")] {
        assert!(note(slug).contains(limit), "{}", note(slug));
    }
    run_capped(&repo, &["sync"], "").ok();
    assert_eq!(repo.record_ids(), ["fact.first"]);
}

#[test]
fn the_deepest_record_file_that_is_read_can_be_logged_and_read_back() {
    let repo = started("single");
    repo.put(
        ".fieldbook/fact.deep.md",
        format!("---\ntype: fact\nx: {}\n---\n", nested(63).replace("[]", "[1.10]")),
    );
    assert_eq!(repo.json(&["commit", "Deep"])["adopted"], 1);
    let shown = repo.clone_as("clone").run(&["show", "fact.deep"]).ok();
    assert!(shown.json()["workingCopy"] == false && shown.stderr.is_empty(), "{shown}");
}

#[test]
fn a_log_line_that_is_too_long_or_too_deep_hides_no_other() {
    let repo = started("single");
    let first = repo.read(LOG);
    repo.put(LOG, format!("{{\"data\":{}}}\n", nested(MIB)));
    inflate(&repo, LOG);
    std::io::Write::write_all(
        &mut File::options().append(true).open(repo.path(LOG)).unwrap(),
        format!("\n{first}").as_bytes(),
    )
    .unwrap();

    run_capped(&repo, &["status", "fact.first", "open"], "").ok();
    let log = run_capped(&repo, &["log"], "").ok().json();
    assert_eq!(
        (log["entries"].as_array().unwrap().len(), log["malformed"].as_array().unwrap().len()),
        (2, 2)
    );
    let report = run_capped(&repo, &["doctor"], "").stdout;
    assert!(report.contains("limit of 64 levels") && report.contains("limit of 4 MiB"), "{report}");
}

#[test]
fn a_long_citation_keeps_digests_and_is_still_judged() {
    let repo = Repo::new();
    let lines: String = (0..3000).map(|number| format!("This is line number {number}.\n")).collect();
    repo.put("long.txt", &lines);
    run_capped(&repo, &["add-evidence"], json!({"file_path": "long.txt", "line_range": "1-2999"})).ok();
    assert!(repo.read(LOG).len() < 16 << 10, "{}", repo.read(LOG).len());
    let drift =
        || run_capped(&repo, &["get-survey", "--kind", "evidence"], "").json()["items"][0]["drift"].clone();
    assert_eq!(drift(), "intact");
    repo.put("long.txt", lines.replace("number 1500.", "number fifteen hundred."));
    assert_eq!(drift(), "changed");

    inflate(&repo, "long.txt");
    assert_eq!(drift(), "unknown");
    let huge = run_capped(&repo, &["add-evidence"], json!({"file_path": "long.txt", "line_range": "1"}));
    assert!(huge.refused("unreadable").contains("4 MiB"));
}

#[test]
fn a_listing_over_mcp_is_cut_and_its_cursor_gives_the_rest() {
    let repo = started("single");
    for number in 0..40 {
        repo.put(
            &format!(".fieldbook/fact.r{number}.md"),
            format!("---\ntype: fact\ntitle: {}\n---\n", "t".repeat(1000)),
        );
    }
    let mut server = repo.server();
    let query = json!({"sql": "SELECT concept_id, title FROM records_current"});
    let content =
        server.request("tools/call", json!({"name": "run_sql", "arguments": query}))["result"]["content"]
            .take();
    let page = content[0]["text"].as_str().unwrap();
    let served = serde_json::from_str::<Vec<Value>>(page).unwrap().len();
    assert!(page.len() <= 24_000 && content[1]["text"].as_str().unwrap().contains("41"), "{}", content[1]);
    let rest = server.call("run_sql", json!({"sql": query["sql"], "cursor": served.to_string()}));
    assert_eq!(served + rest.as_array().unwrap().len(), 41);
    assert_eq!(repo.json(&["list"]).as_array().unwrap().len(), 41);
}

#[test]
fn a_query_cannot_take_all_the_time_or_all_the_memory() {
    let repo = started("single");
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (query, limit) in [
        ("SELECT zeroblob(1e9)".to_owned(), "too big"),
        (format!("{endless} SELECT zeroblob(1e6) || i FROM n ORDER BY -i"), ""),
    ] {
        assert!(run_capped(&repo, &["sql", &query], "").refused("sql_refused").contains(limit), "{query}");
    }
}

#[test]
fn a_very_long_search_and_a_long_label() {
    let repo = started("single");
    let words: String = (0..50_000).map(|number| format!("w{number} ")).collect();
    let mut server = Server::spawn(capped(&repo, "exec").arg("mcp")).initialised();
    let outcome = server.try_call("search", json!({"text": words}));
    assert!(outcome.as_ref().err().is_none_or(|refusal| refusal["code"] == "limit_exceeded"), "{outcome:?}");
    server.call("kb_write", fact("after", "After"));
    assert!(run_capped(&repo, &["commit", &"x".repeat(501)], "").refused("invalid_input").contains("500"));
}
