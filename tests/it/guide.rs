//! The agent guide: every call that it shows works, and every tool that it names is offered.

use serde_json::{Value, json};

use crate::support::{Repo, Server};

/// The code that the guide's examples are about.
const CACHE: &str = "pub struct Cache {
    entries: Vec<String>,
}

impl Cache {
    pub fn insert(&mut self, entry: String) {
        self.entries.push(entry);
        if self.entries.len() > 100 {
            self.evict();
        }
    }

    fn evict(&mut self) {
        self.entries.remove(0);
    }
}
";

fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/cache.rs", CACHE);
    repo.commit_all("Add a cache");
    repo
}

fn calls(text: &str) -> Vec<(&str, Value)> {
    let blocks = text.split("```call\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let lines = blocks.flat_map(str::lines).map(|line| line.split_once(' ').unwrap());
    lines.map(|(tool, arguments)| (tool, serde_json::from_str(arguments).unwrap())).collect()
}

#[test]
fn every_call_of_the_installed_guide_works_in_order() {
    let repo = project();
    repo.json(&["install", "claude"]);
    let skill = repo.read(".claude/skills/fieldbook/SKILL.md");
    let mut server = Server::start(&repo, &["--tools", "compact"]).initialised();
    let listed = server.request("tools/list", json!({}))["result"]["tools"].to_string();
    let is_listed = |name: &str| listed.contains(&format!("\"name\":\"{name}\""));
    for (tool, arguments) in calls(&skill) {
        match is_listed(tool) {
            true => server.call(tool, arguments),
            false => server.call("call_tool", json!({"tool": tool, "arguments": arguments})),
        };
    }
    let finding = server.call("get_survey", json!({"kind": "findings", "state": "ruled-out"}));
    assert_eq!(finding["total"], 1);

    let others = server.call("describe_tools", json!({}));
    let text = skill.clone() + &repo.read("CLAUDE.md");
    let is_name =
        |word: &&str| word.contains('_') && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    for name in text.split('`').filter(is_name).chain(calls(&skill).into_iter().map(|(tool, _)| tool)) {
        assert!(
            is_listed(name) || others.get(name).is_some(),
            "the guide names {name}, which cannot be reached"
        );
    }
}

#[test]
fn each_prompt_works_by_itself_on_a_new_base() {
    let list = project().server().request("prompts/list", json!({}));
    let prompts = list["result"]["prompts"].as_array().unwrap();
    assert_eq!(prompts.len(), 6);
    for prompt in prompts {
        let repo = project();
        let mut server = repo.server();
        let served = server.request("prompts/get", json!({"name": prompt["name"]}));
        let calls = calls(served["result"]["messages"][0]["content"]["text"].as_str().unwrap());
        assert!(calls.len() >= 4, "{prompt}");
        for (tool, arguments) in calls {
            server.call(tool, arguments);
        }
    }
}
