//! Setting agent hosts up, and what `doctor` finds and mends.

mod neighbours;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::symlink;
use crate::support::{BINARY, Repo, Server};

const HOSTS: [&str; 4] = ["claude", "codex", "vscode", "cursor"];

const JSON_WITH_COMMENTS: &str = "// Shared by the team.\n{\n\t\"servers\": {\n\t\t\
    \"docs\": { \"url\": \"http://localhost:1\" }, // keep\n\t},\n\t\"inputs\": []\n}\n";
const TOML_WITH_SERVERS: &str =
    "model = 'x'  # pinned\n\n[mcp_servers.docs]\ncommand = \"docs\"\n\n[sandbox]\nnetwork = false\n";

/// A repository where `fieldbook` is on the path, as it is once installed.
fn repo() -> Repo {
    Repo::new().with_fieldbook_on_path()
}

/// Every file, link and folder of the project and the home folder.
fn everything(repo: &Repo) -> BTreeMap<PathBuf, (Option<PathBuf>, Option<String>)> {
    let (mut found, mut waiting) = (BTreeMap::new(), vec![repo.dir.clone(), repo.home()]);
    while let Some(path) = waiting.pop() {
        let inside = fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path());
        waiting.extend(inside.filter(|path| !path.ends_with(".git")));
        found.insert(path.clone(), (fs::read_link(&path).ok(), fs::read_to_string(&path).ok()));
    }
    found
}

fn read_json(repo: &Repo, path: &str) -> Value {
    serde_json::from_str(&repo.read(path)).unwrap()
}

fn set_up_problems(repo: &Repo, flags: &[&str]) -> Vec<Value> {
    let report = repo.json(&[&["doctor", "--json"], flags].concat());
    report["problems"].as_array().unwrap().iter().filter(|it| it["check"] == "set-up").cloned().collect()
}

#[test]
fn only_our_entry_changes_and_uninstalling_restores_the_bytes() {
    let repo = repo();
    repo.put(".vscode/mcp.json", JSON_WITH_COMMENTS);
    repo.put(".codex/config.toml", TOML_WITH_SERVERS);
    repo.put(".mcp.json", "{\"mcpServers\": {}}");
    repo.put("AGENTS.md", "# Rules\r\n\r\nBe kind.");
    symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    let before = everything(&repo);

    let plan = repo.json(&["install", "codex", "--dry-run"]);
    assert!(plan["files"][0]["diff"].as_str().unwrap().contains("+[mcp_servers.fieldbook]"));
    assert_eq!(everything(&repo), before);

    HOSTS.iter().for_each(|host| assert_eq!(repo.at("src").json(&["install", host])["changed"], true));
    assert_snapshot!(repo.read(".vscode/mcp.json").replace('\t', "→ ") + &repo.read(".codex/config.toml"), @r#"
    // Shared by the team.
    {
    → "servers": {
    → → "docs": { "url": "http://localhost:1" }, // keep
    → → "fieldbook": {
    → → → "type": "stdio",
    → → → "command": "fieldbook",
    → → → "args": ["mcp", "--tools", "compact", "--workspace", "${workspaceFolder}"],
    → → },
    → },
    → "inputs": []
    }
    model = 'x'  # pinned

    [mcp_servers.docs]
    command = "docs"

    [mcp_servers.fieldbook]
    command = "fieldbook"
    args = ["mcp", "--tools", "compact"]

    [sandbox]
    network = false
    "#);
    assert!(repo.path("CLAUDE.md").is_symlink());
    assert_eq!(repo.read("AGENTS.md").matches("<!-- fieldbook-guide:begin -->\r\n").count(), 1);
    let installed = everything(&repo);
    let machine_paths = [repo.outside("").display().to_string(), BINARY.to_owned()];
    assert!(
        installed
            .values()
            .flat_map(|(_, text)| text)
            .all(|text| !machine_paths.iter().any(|path| text.contains(path)))
    );

    HOSTS.iter().for_each(|host| assert_eq!(repo.json(&["install", host])["changed"], false));
    assert_eq!(everything(&repo), installed);

    HOSTS.iter().for_each(|host| assert_eq!(repo.json(&["uninstall", host])["changed"], true));
    assert_eq!(everything(&repo), before);
}

#[test]
fn a_bad_file_or_a_conflict_is_refused_by_name_and_nothing_is_written() {
    let repo = repo();
    repo.put(".claude/settings.json", "{\n  \"hooks\": {\n");
    repo.put(".codex/config.toml", "a = 1\n[mcp_servers\n");
    repo.put(".cursor/mcp.json", r#"{"mcpServers": {"fieldbook": {"command": "npx"}}}"#);
    repo.put(".cursor/skills/fieldbook/SKILL.md", "Mine.");
    let before = everything(&repo);
    let refusals = [("claude", "unreadable"), ("codex", "unreadable"), ("cursor", "config_conflict")]
        .map(|(host, code)| repo.run(&["install", host]).refused(code));
    assert_snapshot!(refusals.concat(), @r#"
    error[unreadable]: .claude/settings.json is not valid JSON: Unterminated object on line 2 column 12
    hint: Mend the file, then run the command again. Nothing was written.
    error[unreadable]: .codex/config.toml is not valid TOML: unclosed table, expected `]` on line 2
    hint: Mend the file, then run the command again. Nothing was written.
    error[config_conflict]: 2 problems: .cursor/mcp.json has a server named `fieldbook` that runs something else; .cursor/skills/fieldbook/SKILL.md is a skill that Fieldbook did not write
    hint: Rename or remove it, then run the command again. Nothing was written.
    "#);
    repo.run(&["uninstall", "claude"]).refused("unreadable");
    assert_eq!(repo.json(&["uninstall", "cursor"])["changed"], false);
    assert_eq!(everything(&repo), before);
}

#[test]
fn the_user_scope_follows_the_hosts_variables_and_leaves_the_project_alone() {
    let repo = repo();
    let repo = repo.with_env("CODEX_HOME", repo.home().join("codex"));
    let plan = repo.json(&["install", "codex", "--user"]);
    let files: Vec<&Value> = plan["files"].as_array().unwrap().iter().map(|step| &step["file"]).collect();
    assert_eq!(
        files,
        [
            "~/codex/config.toml",
            "~/codex/hooks.json",
            "~/.agents/skills/fieldbook/SKILL.md",
            "~/codex/AGENTS.md"
        ]
    );
    assert!(repo.read("../home/codex/config.toml").contains(&BINARY.replace('\\', "/")));
    assert_eq!(repo.status(), "");
    assert!(repo.at(repo.home()).run(&["install", "codex"]).refused("invalid_input").contains("--user"));
}

#[test]
fn the_installed_commands_start_the_server_and_give_each_host_its_context() {
    let repo = repo();
    repo.write_fact("known");
    HOSTS.iter().for_each(|host| drop(repo.json(&["install", host])));
    repo.json(&["install", "cursor", "--user"]);

    let entry = &read_json(&repo, ".cursor/mcp.json")["mcpServers"]["fieldbook"];
    let expand =
        |arg: &Value| arg.as_str().unwrap().replace("${workspaceFolder}", repo.dir.to_str().unwrap());
    let mut command = repo.at(repo.home()).command(expand(&entry["command"]));
    let mut server =
        Server::spawn(command.args(entry["args"].as_array().unwrap().iter().map(expand))).initialised();
    assert_eq!(server.call("kb_list", json!({}))[0]["conceptId"], "fact.known");

    let (nested, flat) = ("/hookSpecificOutput/additionalContext", "/additional_context");
    for (file, hook, dir, context) in [
        (".claude/settings.json", "/hooks/SessionStart/0/hooks/0", "src", nested),
        (".codex/hooks.json", "/hooks/SessionStart/1/hooks/0", "", nested),
        (".github/hooks/fieldbook.json", "/hooks/SessionStart/0", "", nested),
        (".cursor/hooks.json", "/hooks/sessionStart/0", "", flat),
        ("../home/.cursor/hooks.json", "/hooks/sessionStart/0", "../home/.cursor", flat),
    ] {
        let line = read_json(&repo, file).pointer(hook).unwrap()["command"].as_str().unwrap().to_owned();
        let mut shell = repo.at(dir).with_env("CURSOR_PROJECT_DIR", &repo.dir).command("sh");
        let output = repo.finish(shell.args(["-c", &line]), b"{}").ok().json();
        assert!(
            output.pointer(context).unwrap().as_str().unwrap().contains("fact.known"),
            "{file}: {output}"
        );
    }
}

#[test]
fn doctor_finds_and_mends_each_kind_of_bad_registration() {
    let repo = repo();
    assert!(set_up_problems(&repo, &[]).is_empty());
    HOSTS.iter().for_each(|host| drop(repo.json(&["install", host])));
    assert!(set_up_problems(&repo, &[]).is_empty());

    fs::remove_file(repo.path(".mcp.json")).unwrap();
    let codex = repo.read(".codex/config.toml");
    repo.put(".codex/config.toml", codex.clone() + &codex.replace(".fieldbook]", ".memory]"));
    let vscode = repo.read(".vscode/mcp.json");
    repo.put(".vscode/mcp.json", vscode.replace("\"command\": \"fieldbook", "\"command\": \"/old/fieldbook"));
    repo.put(
        ".cursor/mcp.json",
        repo.read(".cursor/mcp.json").replace("${workspaceFolder}", "/other/project"),
    );
    let skill = ".cursor/skills/fieldbook/SKILL.md";
    let edited = repo.read(skill) + "My own line.\n";
    repo.put(skill, &edited);

    let said =
        |it: &Value| format!("{}\n  {}\n", it["problem"].as_str().unwrap(), it["repair"].as_str().unwrap());
    assert_snapshot!(set_up_problems(&repo, &[]).iter().map(said).collect::<String>(), @r#"
    Claude Code, missing: .mcp.json has no `fieldbook` server
      `fieldbook doctor --fix` will add the MCP server.
    Codex, duplicate: .codex/config.toml starts the same server under the name `memory`
      `fieldbook doctor --fix` will keep one MCP server.
    VS Code, stale: .vscode/mcp.json has a server that runs /old/fieldbook, a path of one machine
      `fieldbook doctor --fix` will bring the MCP server up to date.
    Cursor, wrongly-bound: .cursor/mcp.json has a server that is bound to /other/project, which is not this project
      `fieldbook doctor --fix` will let the server follow the project that is open.
    Cursor, stale: .cursor/skills/fieldbook/SKILL.md is not this release's guide
      `fieldbook doctor --fix` will bring the agent guide up to date.
    "#);

    let mended = set_up_problems(&repo, &["--fix"]);
    assert_eq!(mended.iter().filter(|it| it["fixed"] == true).count(), 5);
    assert!(set_up_problems(&repo, &[]).is_empty());
    assert_eq!((repo.read(".codex/config.toml"), repo.read(".vscode/mcp.json")), (codex, vscode));
    assert!(everything(&repo).values().any(|(_, text)| text.as_ref() == Some(&edited)), "no copy was kept");
}

#[test]
fn doctor_leaves_what_only_a_person_can_decide() {
    let repo = repo();
    repo.json(&["install", "claude"]);
    repo.json(&["install", "claude", "--user"]);
    repo.put(".mcp.json", "{");
    let before = everything(&repo);
    let problems = set_up_problems(&repo, &["--fix"]);
    assert!(problems[0]["problem"].as_str().unwrap().contains("unreadable: .mcp.json is not valid JSON"));
    assert!(problems[1]["repair"].as_str().unwrap().contains("`fieldbook uninstall claude --user`"));
    assert_eq!(everything(&repo), before);
}

#[test]
fn bash_completes_commands_and_their_flags() {
    let repo = repo();
    let complete = |words: &str, last: usize| {
        let script = format!(
            "source <(fieldbook completions bash); COMP_WORDS=({words}); COMP_CWORD={last}; \
             _fieldbook fieldbook ${{COMP_WORDS[{last}]}} ${{COMP_WORDS[{last}-1]}}; echo ${{COMPREPLY[*]}}"
        );
        repo.finish(repo.command("bash").args(["-c", &script]), b"").ok().stdout
    };
    assert_eq!(complete("fieldbook unins", 1), "uninstall\n");
    assert_eq!(complete("fieldbook install --dr", 2), "--dry-run\n");
}
