//! The installed command lines in a shell, with Fieldbook and without it.

use serde_json::{Value, json};

use super::{project, record};
use crate::support::Repo;

/// The commands in a host's file, each with its event.
fn commands(repo: &Repo, file: &str) -> Vec<(String, String)> {
    let config: Value = serde_json::from_str(&repo.read(file)).unwrap();
    let mut all = Vec::new();
    for (event, items) in config["hooks"].as_object().unwrap() {
        for item in items.as_array().unwrap() {
            let command = item["hooks"][0]["command"].as_str().or(item["command"].as_str());
            all.push((event.clone(), command.unwrap().to_owned()));
        }
    }
    all
}

#[test]
fn without_fieldbook_no_hook_fails_and_only_the_start_says_so() {
    let repo = project(&["claude", "codex", "vscode", "cursor"]);
    for file in
        [".claude/settings.json", ".codex/hooks.json", ".github/hooks/fieldbook.json", ".cursor/hooks.json"]
    {
        for shell in ["sh", "bash"] {
            let mut said = Vec::new();
            for (event, command) in commands(&repo, file) {
                let line = format!("PATH=/nowhere; {command}");
                let run = repo.finish(repo.command(shell).args(["-c", &line]), b"").ok();
                assert_eq!(run.stdout, "");
                said.extend(
                    run.stderr.lines().map(|line| (event.to_lowercase(), line.contains("fieldbook"))),
                );
            }
            assert_eq!(said, [("sessionstart".to_owned(), true)], "{file} in {shell}");
        }
    }
    assert!(repo.read("CLAUDE.md").contains("Fieldbook is not installed: say so once"));
}

#[test]
fn cursor_may_append_its_event_as_a_here_document() {
    let repo = project(&["cursor"]);
    record(&repo, "decision.evict", "evict", json!({}));
    let event = json!({"hook_event_name": "postToolUse", "conversation_id": "c", "workspace_roots": [repo.dir],
        "tool_name": "Read", "tool_input": {"file_path": "src/cache.rs"}});
    let (_, command) =
        commands(&repo, ".cursor/hooks.json").into_iter().find(|(event, _)| event == "postToolUse").unwrap();
    let line = format!("{command} <<'EVENT'\n{event}\nEVENT");
    let reply = repo.finish(repo.command("sh").args(["-c", &line]), b"").ok().json();
    assert!(reply["additional_context"].as_str().unwrap().contains("decision.evict"));
}

#[test]
fn a_start_up_hook_that_fails_tells_the_user_and_a_later_one_its_log() {
    let repo = project(&["claude"]);
    let all = commands(&repo, ".claude/settings.json");
    let with_no_base = all[0].1.replace("--format", "--bundle src/cache.rs --format");
    let start = json!({"hook_event_name": "SessionStart", "source": "startup"}).to_string();
    let reply = repo.finish(repo.command("sh").args(["-c", &with_no_base]), start.as_bytes()).ok().json();
    assert!(reply["systemMessage"].as_str().unwrap().contains("src/cache.rs"), "{reply}");

    let (mut shell, log) = (repo.command("sh"), repo.outside("hooks.log"));
    repo.finish(shell.args(["-c", &all[2].1]).env("FIELDBOOK_HOOK_LOG", &log), b"not an event").ok();
    assert!(std::fs::read_to_string(log).unwrap().contains("stdin holds no event"));
}
