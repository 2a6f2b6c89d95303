//! The hooks, run as a host runs them: the installed commands, through a shell, with the event on stdin.

mod edits;
mod hosts;
mod reads;
mod shells;

use serde_json::{Value, json};

use crate::support::Repo;

const CACHE: &str = "pub fn evict(size: u32) -> u32 {\n    size - 1\n}\n\npub fn insert(size: u32) -> u32 {\n    size + 1\n}\n";

/// A project with `src/cache.rs`, where `fieldbook` is on the path and `hosts` are set up.
fn project(hosts: &[&str]) -> Repo {
    let repo = Repo::new().with_fieldbook_on_path();
    repo.put("src/cache.rs", CACHE);
    hosts.iter().for_each(|host| drop(repo.json(&["install", host])));
    repo.commit_all("Add a cache");
    repo
}

/// Writes a record about a function of the cache. `more` adds to its input.
fn record(repo: &Repo, id: &str, symbol: &str, more: Value) {
    let (kind, slug) = id.split_once('.').unwrap();
    let anchors = json!([{"file": "src/cache.rs", "symbol": symbol}]);
    let mut input =
        json!({"slug": slug, "title": format!("Title of {slug}"), "why": "A reason.", "anchors": anchors});
    input.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    repo.pipe(&["write", kind], input).ok();
}

/// One agent in one session of a host.
#[derive(Clone)]
struct Agent<'a> {
    repo: &'a Repo,
    /// The files whose hooks the host runs.
    files: Vec<&'static str>,
    /// What each of its events holds.
    common: Value,
}

impl<'a> Agent<'a> {
    fn claude(repo: &'a Repo, session: &str) -> Self {
        Self {
            repo,
            files: vec![".claude/settings.json"],
            common: json!({"session_id": session, "cwd": repo.dir}),
        }
    }

    fn with(&self, key: &str, value: impl Into<Value>) -> Self {
        let mut other = self.clone();
        other.common[key] = value.into();
        other
    }

    /// The replies of all hooks for an event. The editors ignore matchers, and Cursor reads either spelling.
    fn replies(&self, name: &str, mut event: Value) -> Vec<Value> {
        event.as_object_mut().unwrap().extend(self.common.as_object().cloned().unwrap());
        event["hook_event_name"] = name.into();
        let subject = event["tool_name"].as_str().or(event["source"].as_str()).unwrap_or_default();
        let mut replies = Vec::new();
        for file in &self.files {
            let config: Value = serde_json::from_str(&self.repo.read(file)).unwrap();
            let lists = config["hooks"].as_object().unwrap().iter();
            let lists = lists.filter(|(listed, _)| listed.eq_ignore_ascii_case(name));
            for item in lists.flat_map(|(_, items)| items.as_array().unwrap()) {
                let matcher = format!("^({})$", item["matcher"].as_str().unwrap_or(".*"));
                if self.files.len() > 1 || regex::Regex::new(&matcher).unwrap().is_match(subject) {
                    let command = item["hooks"][0]["command"].as_str().or(item["command"].as_str()).unwrap();
                    let (mut shell, log) = (self.repo.command("sh"), self.repo.outside("hooks.log"));
                    shell.args(["-c", command]).env("FIELDBOOK_HOOK_LOG", &log);
                    let run = self.repo.finish(&mut shell, event.to_string().as_bytes()).ok();
                    assert_eq!(run.stderr.clone() + &std::fs::read_to_string(log).unwrap_or_default(), "");
                    assert!(name.ends_with("Start") || run.stdout.len() <= 2_000, "{run}");
                    replies.extend((!run.stdout.is_empty()).then(|| run.json()));
                }
            }
        }
        replies
    }

    /// What the hooks of an event put before the model.
    fn hears(&self, name: &str, event: Value) -> String {
        let text = |reply: &Value| {
            let text = reply["hookSpecificOutput"]["additionalContext"].as_str().or(reply["reason"].as_str());
            text.unwrap_or_else(|| panic!("{reply}")).to_owned()
        };
        self.replies(name, event).iter().map(text).collect()
    }

    fn uses(&self, tool: &str, input: Value, effect: impl FnOnce()) -> String {
        let event = json!({"tool_name": tool, "tool_input": input});
        assert_eq!(self.hears("PreToolUse", event.clone()), "");
        effect();
        self.hears("PostToolUse", event)
    }

    fn reads(&self, path: &str) -> String {
        self.uses("Read", json!({"file_path": self.repo.path(path)}), || {})
    }

    fn edits(&self, from: &str, to: &str) -> String {
        let input = json!({"file_path": self.repo.path("src/cache.rs")});
        self.uses("Edit", input, || self.repo.edit("src/cache.rs", from, to))
    }

    fn stops(&self) -> String {
        let name = if self.common["agent_id"].is_null() { "Stop" } else { "SubagentStop" };
        self.hears(name, json!({"stop_hook_active": false}))
    }
}

/// The ids that a notice lists.
fn ids(notice: &str) -> Vec<&str> {
    notice.lines().filter_map(|line| line.strip_prefix("- ")?.split(' ').next()).collect()
}
