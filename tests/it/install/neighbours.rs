//! A set-up among other files and tools: personal instructions, ignore rules, formatters and strauss-kb.

use super::{everything, read_json, repo, set_up_problems};

const GUIDE: &str = "This project keeps its memory in Fieldbook";

#[test]
fn instructions_also_go_to_the_file_that_the_host_reads_instead() {
    for (host, personal) in [("codex", "AGENTS.override.md"), ("claude", "CLAUDE.local.md")] {
        let repo = repo();
        repo.put("AGENTS.md", "Ours.\n");
        repo.put(".gitignore", personal);
        repo.put(personal, "Mine.\n");
        let before = everything(&repo);
        assert_eq!(repo.run(&["install", host]).ok().stderr, "");
        assert!(repo.read(personal).contains(GUIDE) && repo.read("AGENTS.md").contains(GUIDE));

        repo.put(personal, "Mine.\n");
        assert!(set_up_problems(&repo, &[])[0]["problem"].as_str().unwrap().contains(personal));
        set_up_problems(&repo, &["--fix"]);
        assert!(repo.read(personal).contains(GUIDE));
        std::fs::remove_dir_all(repo.home().join(".local")).unwrap();
        repo.json(&["uninstall", host]);
        assert_eq!(everything(&repo), before);
    }
}

#[test]
fn a_personal_file_that_hides_nothing_is_left_alone() {
    let repo = repo();
    repo.put("AGENTS.md", "Ours.\n");
    repo.put("CLAUDE.local.md", "@AGENTS.md\n");
    repo.json(&["install", "claude"]);
    assert_eq!(repo.read("CLAUDE.local.md"), "@AGENTS.md\n");

    let codex = repo.at(repo.home().join(".codex"));
    for (text, hides) in [("\n", false), ("Mine.\n", true)] {
        codex.put("AGENTS.override.md", text);
        repo.json(&["install", "codex", "--user"]);
        assert_eq!(codex.read("AGENTS.override.md").contains(GUIDE), hides);
    }
}

#[test]
fn instructions_that_the_host_will_not_reach_are_reported() {
    let repo = repo();
    repo.put("AGENTS.md", "A rule.\n".repeat(5000));
    repo.put("../CLAUDE.md", "For every project here.\n");
    assert!(repo.run(&["install", "claude"]).ok().stderr.contains("AGENTS.md is skipped"));
    assert!(repo.run(&["install", "codex"]).ok().stderr.contains("past the 32768 bytes"));
    assert_eq!(set_up_problems(&repo, &[]).len(), 2);

    repo.put("CLAUDE.local.md", "@AGENTS.md\n");
    repo.put(
        ".codex/config.toml",
        format!("project_doc_max_bytes = 65536\n{}", repo.read(".codex/config.toml")),
    );
    assert_eq!(set_up_problems(&repo, &[]), [] as [serde_json::Value; 0]);
}

#[test]
fn files_that_git_ignores_are_named() {
    let repo = repo();
    repo.put(".gitignore", ".claude/\n");
    for _ in 0..2 {
        let notes = repo.run(&["install", "claude"]).ok().stderr;
        assert!(
            notes.contains("Git ignores .claude/settings.json, .claude/skills/fieldbook/SKILL.md,"),
            "{notes}"
        );
    }
    repo.git(&["add", "-f", ".claude"]);
    assert_eq!(repo.run(&["install", "claude"]).ok().stderr, "");
}

#[test]
fn a_formatters_version_is_left_alone_and_an_edit_is_not() {
    let repo = repo();
    repo.write_fact("a");
    repo.json(&["install", "claude"]);
    repo.json(&["sync-instructions", "CLAUDE.md"]);
    let skill = ".claude/skills/fieldbook/SKILL.md";
    for file in ["CLAUDE.md", skill] {
        let text = repo.read(file).replace("-->\n", "-->\n\n").replace("\n<!--", "\n\n<!--");
        repo.put(
            file,
            text.replace("\n- ", "\n* ")
                .replace("description: ", "description:\n  ")
                .replace(" the `", "\n  the `"),
        );
    }
    for file in [".mcp.json", ".claude/settings.json"] {
        repo.put(file, read_json(&repo, file).to_string());
    }
    repo.commit_all("Format");
    assert_eq!(repo.json(&["install", "claude"])["changed"], false);
    assert_eq!(repo.json(&["sync-instructions", "CLAUDE.md"])["action"], "unchanged");
    assert_eq!((set_up_problems(&repo, &["--fix"]).len(), repo.status()), (0, String::new()));

    repo.edit("CLAUDE.md", "Before you edit", "After you edit");
    repo.edit(skill, "unfamiliar", "any");
    assert_eq!(set_up_problems(&repo, &[]).len(), 2);
    repo.write_fact("b");
    assert_eq!(repo.json(&["sync-instructions", "CLAUDE.md"])["action"], "replaced");
}

#[test]
fn the_start_up_hook_shows_a_strauss_kb_base_without_a_pin() {
    let repo = repo();
    repo.put(".strauss/kb/fact.old.md", "---\ntype: fact\ntitle: From before\n---\nA claim.\n");
    repo.json(&["install", "claude"]);
    for hook in read_json(&repo, ".claude/settings.json")["hooks"]["SessionStart"].as_array().unwrap() {
        let command = hook["hooks"][0]["command"].as_str().unwrap();
        assert!(
            repo.finish(repo.command("sh").args(["-c", command]), b"").ok().stdout.contains("From before")
        );
    }
}
