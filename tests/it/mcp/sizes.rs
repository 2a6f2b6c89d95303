//! A reply fits what the host passes to its model, and the rest can be fetched.

use serde_json::{Value, json};

use crate::support::{Repo, Server};

/// A client's name, the model that it reports, and the bytes that it was seen to pass on.
const HOSTS: [(&str, &str, usize); 3] = [
    ("claude-code", "", 50_000),
    ("codex-mcp-client", "gpt-5.5", 40_000),
    ("codex-mcp-client", "local", 10_000),
];

struct Session {
    server: Server,
    model: &'static str,
    limit: usize,
}

impl Session {
    fn start(repo: &Repo, (name, model, limit): (&str, &'static str, usize)) -> Self {
        let mut server = Server::start(repo, &[]);
        let client = json!({"name": name, "version": "1"});
        server.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        Self { server, model, limit }
    }

    fn other(repo: &Repo) -> Self {
        Self::start(repo, ("other", "", usize::MAX))
    }

    /// The result of a call, and of each call that its notes ask for.
    fn follow(&mut self, tool: &str, mut arguments: Value) -> Vec<String> {
        let mut results = Vec::new();
        loop {
            let meta = json!({"x-codex-turn-metadata": {"model": self.model}});
            let reply = self
                .server
                .request("tools/call", json!({"name": tool, "arguments": arguments, "_meta": meta}));
            let content = &reply["result"]["content"];
            assert!(content.to_string().len() <= self.limit, "{tool}: {} bytes", content.to_string().len());
            results.push(content[0]["text"].as_str().unwrap().to_owned());
            let notes = content[1]["text"].as_str().unwrap_or_default();
            let Some((_, rest)) = notes.split_once("with cursor \"") else { return results };
            arguments["cursor"] = rest.split('"').next().into();
        }
    }

    fn follow_json(&mut self, tool: &str, arguments: Value) -> Vec<Value> {
        self.follow(tool, arguments).iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }
}

/// Records with titles in a script of three bytes for each character.
fn base(records: usize) -> Repo {
    let repo = Repo::new();
    for n in 0..records {
        let title = "再試行の上限".repeat(10);
        repo.put(
            &format!(".fieldbook/fact.n{n}.md"),
            format!("---\ntype: fact\ntitle: {title}\n---\nA \"claim\".\n"),
        );
    }
    repo
}

#[test]
fn the_parts_of_a_text_add_up_to_what_other_clients_get() {
    let repo = base(300).at_time("2026-01-01T00:00:00Z");
    let whole = Session::other(&repo).follow("kb_catalog", json!({}));
    assert!(whole.len() == 1 && whole[0].len() > 50_000);
    for host in HOSTS {
        let parts = Session::start(&repo, host).follow("kb_catalog", json!({}));
        assert!(parts[0].ends_with('\n'));
        assert_eq!(parts.concat(), whole[0]);
    }
}

#[test]
fn a_limit_does_not_lift_the_hosts() {
    let repo = base(300);
    let whole = Session::other(&repo).follow_json("kb_list", json!({"limit": 1000})).remove(0);
    for host in HOSTS {
        let pages = Session::start(&repo, host).follow_json("kb_list", json!({"limit": 1000}));
        assert_eq!(pages.iter().flat_map(|page| page.as_array().unwrap().clone()).collect::<Value>(), whole);
    }
}

#[test]
fn a_long_record_comes_as_json_in_parts_with_its_standing_first() {
    let repo = Repo::new();
    let body = format!("{}{}\n", "A \"quoted\" line.\n".repeat(4000), "😀".repeat(20_000));
    repo.put(".fieldbook/fact.long.md", format!("---\ntype: fact\n---\n{body}"));
    let arguments = json!({"conceptId": "fact.long"});
    let whole = Session::other(&repo).follow_json("kb_show", arguments.clone()).remove(0);
    for host in HOSTS {
        let parts = Session::start(&repo, host).follow_json("kb_show", arguments.clone());
        for (key, value) in whole.as_object().unwrap().iter().filter(|(key, _)| *key != "body") {
            assert_eq!(&parts[0][key], value, "{key}");
        }
        assert_eq!(
            parts.iter().map(|part| part["body"].as_str().unwrap()).collect::<String>(),
            whole["body"]
        );
        assert!(parts[0]["next_cursor"].is_string() && parts.last().unwrap()["next_cursor"].is_null());
    }
}

#[test]
fn a_row_larger_than_a_reply_is_followed_by_the_next_page() {
    let repo = Repo::new();
    let sql = "SELECT hex(zeroblob(40000)) AS cell UNION ALL SELECT 'last'";
    for host in HOSTS {
        let parts = Session::start(&repo, host).follow_json("run_sql", json!({"sql": sql}));
        let cells: String = parts.iter().map(|part| part[0]["cell"].as_str().unwrap()).collect();
        assert_eq!(cells, "0".repeat(80_000) + "last");
    }
}

#[test]
fn a_code_fence_that_is_cut_is_closed_and_opened_again() {
    let repo = Repo::new();
    let lines: Vec<String> = (0..3000).map(|n| format!("let line = {n};")).collect();
    let sql = format!("SELECT '\n````\n{}\n````\n' AS cell", lines.join("\n"));
    let parts = Session::start(&repo, HOSTS[2]).follow("run_sql", json!({"sql": sql, "format": "csv"}));
    assert!(parts.len() > 3 && parts.iter().all(|part| part.matches("````\n").count() == 2));
    assert_eq!(parts.concat().matches("let line").count(), 3000);
}

#[test]
fn a_long_refusal_fits_too() {
    let repo = Repo::new();
    for host in HOSTS {
        let parts = Session::start(&repo, host).follow_json("kb_list", json!({"cursor": "x".repeat(60_000)}));
        assert_eq!(parts[0]["code"], "invalid_input");
    }
}

#[test]
fn the_cursor_of_a_part_never_runs_the_call() {
    let repo = Repo::new();
    let mut arguments = crate::support::audit::fact("a", "A");
    arguments["cursor"] = "part-2-R-gone".into();
    assert_eq!(Session::start(&repo, HOSTS[0]).follow_json("kb_write", arguments)[0]["code"], "not_found");
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn a_load_that_the_host_would_cut_is_refused() {
    let (large, small) = (base(200), base(10));
    assert_eq!(Session::other(&large).follow_json("kb_load", json!({}))[0]["loaded"], true);
    for host in HOSTS {
        for arguments in [json!({}), json!({"all": true})] {
            let replies = Session::start(&large, host).follow_json("kb_load", arguments);
            assert_eq!((replies.len(), &replies[0]["loaded"]), (1, &json!(false)));
            assert!(replies[0]["message"].as_str().unwrap().contains("this host passes on only"));
        }
        let loaded = Session::start(&small, host).follow_json("kb_load", json!({})).remove(0);
        assert_eq!(loaded["records"].as_array().unwrap().len(), 10);
    }
}

#[test]
fn a_hooks_output_is_counted_in_bytes_whatever_the_budget() {
    let repo = base(60);
    assert!(repo.run(&["context", "--budget", "2300"]).stdout.len() > 10_000);
    let output = repo.run(&["context", "--format", "json", "--budget", "9000"]).ok().stdout;
    assert!(output.len() < 10_000 && output.contains("60 records, about"), "{output}");
}
