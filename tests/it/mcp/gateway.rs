//! `call_tool` and `describe_tools`, through which the compact list reaches every tool.

use serde_json::json;

use crate::support::{Repo, Server};

fn compact(repo: &Repo) -> Server {
    Server::start(repo, &["--tools", "compact"]).initialised()
}

#[test]
fn every_tool_of_the_whole_list_is_described_with_its_arguments() {
    let repo = Repo::new();
    let (whole, mut server) = (repo.server().request("tools/list", json!({})), compact(&repo));
    let (whole, summaries) =
        (whole["result"]["tools"].as_array().unwrap(), server.call("describe_tools", json!({})));
    assert_eq!(summaries.as_object().unwrap().len(), whole.len());
    for tool in whole {
        let described = server.call("describe_tools", json!({"tools": tool["name"]}))[0].take();
        let names = |tool: &serde_json::Value| -> Vec<String> {
            tool["inputSchema"]["properties"].as_object().unwrap().keys().cloned().collect()
        };
        assert_eq!((&described["description"], names(&described)), (&tool["description"], names(tool)));
    }
}

#[test]
fn a_call_is_read_as_it_was_meant() {
    let repo = Repo::new();
    let mut server = compact(&repo);
    for call in [
        json!({"tool": "upsert_subsystem", "arguments": {"id": "a", "name": "A"}}),
        json!({"tool": "upsert_subsystem", "arguments": r#"{"id": "b", "name": "B"}"#}),
        json!({"tool": "mcp__fieldbook__upsert_subsystem", "id": "c", "arguments": {"name": "C"}}),
    ] {
        server.call("call_tool", call);
    }
    let listed = json!({"tool": "get_survey", "arguments": {"kind": "subsystems"}});
    assert_eq!(server.call("call_tool", listed)["total"], 3);
}

#[test]
fn a_wrong_call_is_refused_as_a_direct_one_is_and_writes_nothing() {
    let repo = Repo::new();
    let mut server = compact(&repo);
    let refusal = server.refused("call_tool", json!({"tool": "upsert_subsystem"}), "invalid_input");
    let pointer = r#"describe_tools {"tools":["upsert_subsystem"]}"#;
    assert!(refusal["hint"].as_str().unwrap().contains(pointer), "{refusal}");
    let folded = json!({"id": "a", "name": "A</name></invoke>"});
    for (call, code) in [
        (json!({}), "invalid_input"),
        (json!({"tool": "kb_list", "arguments": [1]}), "invalid_input"),
        (json!({"tool": "kb_list", "arguments": "{"}), "invalid_json"),
        (json!({"tool": "upsert_subsystem", "arguments": folded}), "invalid_input"),
        (json!({"tool": "install", "arguments": {"host": "claude"}}), "usage"),
        (json!({"tool": "call_tool"}), "usage"),
        (json!({"tool": "kb_list", "bundlePath": repo.outside("other")}), "bundle_not_allowed"),
    ] {
        server.refused("call_tool", call, code);
    }
    server.refused("describe_tools", json!({"tools": ["install"]}), "usage");
    assert_eq!(repo.status(), "");
}
