//! Each host's form of the hooks, and their set-up.

use serde_json::{Value, json};

use super::{Agent, ids, project, record};

#[test]
fn codex_reads_through_its_shell_and_edits_by_patch() {
    let repo = project(&["codex"]);
    record(&repo, "decision.evict", "evict", json!({}));
    let codex = Agent { files: vec![".codex/hooks.json"], ..Agent::claude(&repo, "s") };
    assert_eq!(codex.uses("Bash", json!({"command": "git add src/cache.rs"}), || {}), "");
    let read = codex.uses("Bash", json!({"command": "nl -ba src/cache.rs | sed -n '1,9p'"}), || {});
    let patch = json!({"command": "*** Begin Patch\n*** Update File: src/cache.rs\n*** End Patch"});
    let edit = codex.uses("apply_patch", patch, || repo.edit("src/cache.rs", "size - 1", "0"));
    for notice in [read, edit, codex.stops()] {
        assert_eq!(ids(&notice), ["decision.evict"]);
    }
}

#[test]
fn an_editor_that_also_loads_the_hooks_of_claude_code_hears_each_thing_once_in_its_own_form() {
    let repo = project(&["claude", "vscode", "cursor"]);
    record(&repo, "decision.evict", "evict", json!({}));
    let vscode = Agent {
        repo: &repo,
        files: vec![".claude/settings.json", ".github/hooks/fieldbook.json"],
        common: json!({"sessionId": "v", "cwd": repo.dir, "timestamp": "2026-01-01T00:00:00Z"}),
    };
    let cursor = Agent {
        repo: &repo,
        files: vec![".claude/settings.json", ".cursor/hooks.json"],
        common: json!({"conversation_id": "c", "workspace_roots": [repo.dir], "cursor_version": "2"}),
    };
    let vscode_form = ["/hookSpecificOutput/additionalContext", "/hookSpecificOutput/reason"];
    for (editor, [start, before, after, stop], [read, edit, key], [context, reminder]) in [
        (
            vscode,
            ["SessionStart", "PreToolUse", "PostToolUse", "Stop"],
            ["read_file", "replace_string_in_file", "filePath"],
            vscode_form,
        ),
        (
            cursor,
            ["sessionStart", "preToolUse", "postToolUse", "stop"],
            ["Read", "Write", "file_path"],
            ["/additional_context", "/followup_message"],
        ),
    ] {
        let hears_once = |name, event, pointer: &str| {
            let replies = editor.replies(name, event);
            assert_eq!(replies.len(), 1, "{name}: {replies:?}");
            assert!(replies[0].pointer(pointer).unwrap().as_str().unwrap().contains("decision.evict"));
        };
        let call = |tool| json!({"tool_name": tool, "tool_input": {key: repo.path("src/cache.rs")}});
        hears_once(start, json!({"source": "new"}), context);
        hears_once(after, call(read), context);
        assert_eq!(editor.replies(before, call(edit)), [Value::Null; 0]);
        repo.edit("src/cache.rs", "size - 1", "size - 2");
        hears_once(after, call(edit), context);
        hears_once(stop, json!({}), reminder);
        repo.edit("src/cache.rs", "size - 2", "size - 1");
    }
}

#[test]
fn install_adds_the_hooks_to_an_earlier_set_up_and_keeps_its_tool_list() {
    let repo = project(&["claude"]);
    let settings = || serde_json::from_str::<Value>(&repo.read(".claude/settings.json")).unwrap();
    let (current, theirs) = (settings(), json!({"hooks": [{"type": "command", "command": "make lint"}]}));
    let earlier = json!({"hooks": {"SessionStart": current["hooks"]["SessionStart"], "Stop": [theirs]}});
    repo.put(".claude/settings.json", format!("{earlier:#}"));
    let server = json!({"mcpServers": {"fieldbook": {"command": "fieldbook", "args": ["mcp"]}}}).to_string();
    repo.put(".mcp.json", &server);
    assert!(repo.run(&["doctor"]).stdout.contains("has no hook for PreToolUse, PostToolUse"));

    repo.json(&["install", "claude"]);
    let mut expected = current;
    expected["hooks"]["Stop"].as_array_mut().unwrap().insert(0, theirs);
    assert_eq!((settings(), repo.read(".mcp.json")), (expected, server));
}

#[test]
fn a_program_that_does_not_know_the_command_blocks_no_tool() {
    let repo = project(&["claude"]);
    let settings: Value = serde_json::from_str(&repo.read(".claude/settings.json")).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let with_earlier_release = format!("fieldbook() {{ return 2; }}; {command}");
    assert_eq!(repo.finish(repo.command("sh").args(["-c", &with_earlier_release]), b"").ok().stdout, "");
}

#[test]
fn a_call_from_a_worktree_is_given_its_directory() {
    let repo = project(&["claude"]);
    let worktree = repo.outside("side");
    repo.git(&["worktree", "add", "-q", worktree.to_str().unwrap()]);
    let call = json!({"tool_name": "mcp__fieldbook__search", "tool_input": {"text": "a"}});
    let agent = Agent::claude(&repo, "s");
    assert_eq!(agent.replies("PreToolUse", call.clone()), [Value::Null; 0]);
    let arguments = json!({"text": "a", "workingDirectory": worktree});
    assert_eq!(
        agent.with("cwd", worktree.to_str()).replies("PreToolUse", call),
        [json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": arguments}})]
    );
}
