//! `check-docs`: a mention is stale if it was in the code when its line was written, and is not now.

use serde_json::{Value, json};

use crate::support::Repo;

const CONFIG: &str = "pub struct Settings {\n    pub retry_limit: u32,\n    pub dry_run: bool,\n}\n\npub fn load_settings() {}\n";
const AGENTS: &str = "# Agents\n\n\
    Settings are in `src/config.rs`; call `load_settings()`.\n\
    `Settings::retry_limit` bounds retries, and `--dry-run` writes nothing.\n\
    Run the tests in tests/unit/ first, and read [the design](docs/design.md#goals).\n\
    We use `tokio::spawn_blocking`. Put yours in `src/my_plugin.rs`.\n";

fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/config.rs", CONFIG);
    repo.put("tests/unit/one.rs", "fn one() {}\n");
    repo.put("tests/unit/two.rs", "fn two() {}\n");
    repo.put("docs/design.md", "# Goals\n\nSee [the settings](../src/config.rs).\n");
    repo.put("AGENTS.md", AGENTS);
    repo.commit_all("Document");
    repo
}

fn report(repo: &Repo, paths: &[&str]) -> (Value, Option<i32>) {
    let run = repo.run(&[&["check-docs"], paths].concat());
    (serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run}")), run.status)
}

/// Each stale mention as `file:line mention -> suggestion`.
fn stale(repo: &Repo) -> Vec<String> {
    let (report, status) = report(repo, &[]);
    let shown = |one: &Value| {
        let suggestion = one["suggestion"].as_str().map(|to| format!(" -> {to}")).unwrap_or_default();
        format!(
            "{}:{} {}{suggestion}",
            one["file"].as_str().unwrap(),
            one["line"],
            one["mention"].as_str().unwrap()
        )
    };
    let stale: Vec<String> = report["stale"].as_array().unwrap().iter().map(shown).collect();
    assert_eq!((status, &report["unchecked"]), (Some(i32::from(!stale.is_empty())), &json!([])));
    stale
}

#[test]
fn true_documents_pass_and_nothing_is_written() {
    let repo = project();
    let (report, status) = report(&repo, &[]);
    assert_eq!((status, &report["checked"], &report["stale"]), (Some(0), &json!(9), &json!([])));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_removed_name_is_reported_with_the_commit_that_removed_it_last() {
    let repo = project();
    repo.put("src/config.rs", CONFIG.replace("pub fn load_settings() {}", ""));
    repo.put("src/load.rs", "pub fn load_settings() {}\n");
    repo.commit_all("Move it");
    assert_eq!(stale(&repo), [""; 0]);
    repo.put("src/load.rs", "\n");
    let removal = repo.commit_all("Remove it");
    repo.put("src/load.rs", "// Later work.\n");
    repo.commit_all("Go on");
    let expected =
        json!([{"file": "AGENTS.md", "line": 3, "mention": "load_settings", "removed_in": removal}]);
    assert_eq!(report(&repo, &[]).0["stale"], expected);
    assert_eq!(repo.server().call("check_docs", json!({}))["stale"], expected);
}

#[test]
fn a_rename_suggests_the_present_place() {
    let repo = project();
    repo.git(&["mv", "src/config.rs", "src/options.rs"]);
    repo.git(&["mv", "tests/unit", "tests/fast"]);
    repo.commit_all("Rename");
    repo.put("src/options.rs", CONFIG.replace("retry_limit", "most_tries").replace("dry_run", "pretend"));
    repo.commit_all("Rename fields");
    repo.git(&["mv", "src/options.rs", "src/settings.rs"]);
    repo.commit_all("Rename again");
    let expected = [
        "AGENTS.md:3 src/config.rs -> src/settings.rs",
        "AGENTS.md:4 Settings::retry_limit -> most_tries",
        "AGENTS.md:4 --dry-run",
        "AGENTS.md:5 tests/unit/ -> tests/fast",
        "docs/design.md:3 ../src/config.rs -> src/settings.rs",
    ];
    assert_eq!(stale(&repo), expected);
}

#[test]
fn what_is_not_committed_yet_counts_and_has_no_commit() {
    let repo = project();
    std::fs::rename(repo.path("docs/design.md"), repo.path("design.md")).unwrap();
    let expected = json!([{
        "file": "AGENTS.md", "line": 5, "mention": "docs/design.md#goals", "removed_in": null, "suggestion": "design.md",
    }]);
    assert_eq!(report(&repo, &[]).0["stale"], expected);
}

#[test]
fn a_line_written_after_the_removal_is_not_stale_but_one_that_was_only_moved_is() {
    let repo = project();
    repo.put("src/config.rs", CONFIG.replace("load_settings", "read"));
    repo.commit_all("Rename");
    repo.put("README.md", "There is no `load_settings` any more.\n");
    repo.put("CLAUDE.md", AGENTS.replace("Settings are", "  Settings  are"));
    repo.put("AGENTS.md", "See CLAUDE.md.\n");
    repo.commit_all("Move the instructions");
    assert_eq!(stale(&repo), ["CLAUDE.md:3 load_settings -> read"]);
}

#[test]
fn a_line_from_a_branch_is_held_against_the_code_of_that_branch() {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]);
    repo.put("README.md", "Call `add`.\n");
    repo.commit_all("Describe");
    repo.git(&["switch", "-q", "-"]);
    repo.git(&["rm", "-q", "src/lib.rs"]);
    let removal = repo.commit_all("Remove");
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    let expected = json!([{"file": "README.md", "line": 1, "mention": "add", "removed_in": removal}]);
    assert_eq!(report(&repo, &[]).0["stale"], expected);
}

#[test]
fn history_and_exempted_text_are_passed_over() {
    let repo = Repo::new();
    for file in ["CHANGELOG.md", "docs/release-notes/1.md", "docs/migration-guide.md", "docs/adr/0002-b.md"] {
        repo.put(file, "# B\n\nStatus: accepted\n\nSee `src/lib.rs`.\n");
    }
    repo.put("docs/adr/0001-a.md", "# A\n\nStatus: superseded by [B](0002-b.md)\n\nSee `src/lib.rs`.\n");
    repo.put("old.md", "<!-- fieldbook: ignore-file -->\n\n`src/lib.rs`\n");
    repo.put("README.md", "`src/lib.rs` <!-- fieldbook: ignore -->\n\n## Changelog\n\n`src/lib.rs`\n");
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "src/lib.rs"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["docs/adr/0002-b.md:5 src/lib.rs"]);
    assert_eq!(report(&repo, &[]).0["passed_over"], 4);
}

#[test]
fn outside_names_and_warnings_raise_no_alarm_and_a_page_keeps_no_name_alive() {
    let repo = Repo::new();
    repo.put("app.py", "LOW = 1\nKEY = env('ACME_API_KEY')\nMODEL = 'acme-5-nano'\ndef old_loop(): pass\n");
    repo.put("README.md", "`LOW`, `ACME_API_KEY`, `acme-5-nano`.\n\nAwait it instead of `old_loop`.\n");
    repo.put("docs/old_loop.md", "Call `old_loop`.\n");
    repo.commit_all("Document");
    repo.put("app.py", "low = 1\n");
    repo.commit_all("Leave it to a library");
    assert_eq!(stale(&repo), ["docs/old_loop.md:1 old_loop"]);
}

#[test]
fn a_record_of_work_is_checked_only_when_named_and_an_adr_from_its_decision_on() {
    let repo = Repo::new();
    repo.put("docs/cache.md", "# The cache\n\n**Status**: Implemented\n\nIt is in `src/lib.rs`.\n");
    repo.put("docs/adr/0001-a.md", "# A\n\n## Context\n\n`src/lib.rs`\n\n## Decision\n\n`src/lib.rs`\n");
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "src/lib.rs"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["docs/adr/0001-a.md:9 src/lib.rs"]);
    assert_eq!(report(&repo, &["docs"]).0["passed_over"], 1);
    assert_eq!(report(&repo, &["docs/cache.md"]).0["stale"][0]["line"], 5);
}

#[test]
fn the_manual_of_an_earlier_version_and_a_link_to_a_commit_stay_true() {
    let repo = Repo::new();
    repo.put("docs/v1/a.md", "See `src/lib.rs`.\n");
    let link = |revision: &str| format!("[src/lib.rs](https://example.com/a/b/blob/{revision}/src/lib.rs)\n");
    repo.put("docs/v2/a.md", link("4c3edc5f01") + &link("main"));
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "src/lib.rs"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["docs/v2/a.md:2 src/lib.rs"]);
    assert_eq!(report(&repo, &[]).0["passed_over"], 1);
}

#[test]
fn a_manual_may_share_its_names_with_a_test_a_workflow_a_library_or_the_readers_project() {
    let repo = Repo::new();
    repo.put("tests/test_a.py", "def make_user(): pass\n");
    repo.put(".env.example", "QUEUE_WORKERS=5\n");
    repo.put(".github/workflows/a.yml", "run: |\n  LAST_TAG=v1\n");
    repo.put(".claude/settings.json", "{}\n");
    repo.put("app/rules.json", "{}\n");
    repo.put("app/main.py", "async with open_client(a) as b:\n");
    let text = "Set `QUEUE_WORKERS`, and call `open_client`.\n\n```\nmake_user($LAST_TAG)\n```\n\n\
                Put `.claude/settings.json` and `rules.json` in your project.\n";
    repo.put("README.md", text);
    repo.put("CONTRIBUTING.md", text);
    repo.commit_all("Document");
    repo.git(&["rm", "-rq", "tests", ".env.example", ".github", ".claude", "app"]);
    repo.commit_all("Remove");
    let expected = [
        "CONTRIBUTING.md:4 make_user",
        "CONTRIBUTING.md:7 .claude/settings.json",
        "CONTRIBUTING.md:7 rules.json",
    ];
    assert_eq!(stale(&repo), expected);
}

#[test]
fn a_snippets_own_function_and_the_data_that_the_code_still_names_are_examples() {
    let repo = Repo::new();
    repo.put("app.py", "def on_event(): pass\ndef run_all(): env['GIT_ASKPASS']\n");
    repo.put("tasks/open.json", "{}\n");
    repo.put("tasks/done.json", "{}\n");
    let block = "```\ndef on_event(): pass\nrun_all(on_event)\n```\n";
    repo.put(
        "README.md",
        format!("{block}Set `GIT_ASKPASS`. See `tasks/open.json` and `tasks/done.json`.\n"),
    );
    repo.commit_all("Document");
    repo.put("app.py", "TASKS = 'tasks/open.json'\n");
    repo.git(&["rm", "-rq", "tasks"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["README.md:3 run_all", "README.md:5 tasks/done.json"]);
}

#[test]
fn a_file_that_is_drawn_in_another_folder_is_another_file_and_a_sites_page_is_no_folder() {
    let repo = Repo::new();
    repo.put("deploy/cdn/outputs.tf", "\n");
    repo.put("book/a.txt", "\n");
    let drawing = [
        "├── yours/   # The reader's own",
        "│   └── outputs.tf",
        "├── deploy",
        "│   ├── other/",
        "│   └── outputs.tf",
        "└── What is run",
        "    └── outputs.tf",
    ];
    repo.put("README.md", format!("```\n{}\n```\nOpen `/book/`, or `/book/a.txt`.\n", drawing.join("\n")));
    repo.commit_all("Document");
    repo.git(&["rm", "-rq", "deploy/cdn", "book"]);
    repo.put("deploy/main.tf", "module {}\n");
    repo.commit_all("Remove");
    assert_eq!(
        stale(&repo),
        ["README.md:6 outputs.tf", "README.md:8 outputs.tf", "README.md:10 /book/a.txt"]
    );
}

#[test]
fn a_file_that_is_now_built_or_left_out_of_the_checkout_is_not_gone() {
    let repo = project();
    repo.put(".gitignore", "/src/config.rs\n");
    repo.put("src/other.rs", CONFIG);
    repo.put("docs/design.md", "# Goals\n");
    repo.git(&["rm", "-qf", "src/config.rs"]);
    repo.commit_all("Generate it");
    repo.git(&["sparse-checkout", "set", "docs"]);
    assert!(!repo.path("tests").exists());
    assert_eq!(stale(&repo), [""; 0]);
}

#[test]
fn a_clone_without_history_says_that_it_cannot_know() {
    let repo = project();
    repo.git(&["rm", "-q", "src/config.rs"]);
    repo.put("AGENTS.md", format!("{AGENTS}More.\n"));
    repo.commit_all("Remove");
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    for (option, kind) in [("--depth=1", "shallow"), ("--filter=blob:none", "partial")] {
        repo.git(&["clone", "-q", option, &format!("file://{}", repo.dir.display()), &format!("../{kind}")]);
        let (report, status) = report(&repo.at(format!("../{kind}")), &["AGENTS.md"]);
        let message = report["unchecked"][0]["message"].as_str().unwrap();
        assert!(message.starts_with("Cannot know") && message.contains(kind), "{message}");
        assert_eq!((status, &report["stale"]), (Some(1), &json!([])));
    }
    assert!(Repo::without_git().run(&["check-docs"]).refused("git_failed").contains("no history"));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_hides_no_other() {
    let repo = project();
    repo.put("A.md", b"caf\xe9 `src/lib.rs`\n");
    let utf16 = "\u{feff}Intro\r\n`src/lib.rs`\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    repo.put("B.md", utf16.collect::<Vec<u8>>());
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "src/lib.rs"]);
    let (report, _) = report(&repo, &[]);
    assert_eq!((&report["stale"][0]["file"], &report["stale"][0]["line"]), (&json!("B.md"), &json!(2)));
    assert_eq!(
        report["unchecked"][0]["message"],
        "A.md was not checked: line 1 is not UTF-8. Save the file as UTF-8."
    );
}

#[test]
fn paths_narrow_the_check_and_start_where_the_user_is() {
    let repo = project();
    repo.git(&["rm", "-q", "src/config.rs"]);
    for (here, path) in [(".", "docs"), ("docs", "design.md"), ("docs", ".")] {
        let (report, _) = report(&repo.at(here), &[path]);
        assert_eq!((&report["total"], &report["stale"][0]["file"]), (&json!(1), &json!("docs/design.md")));
    }
    repo.run(&["check-docs", "AGENT.md"]).refused("file_not_found");
    repo.run(&["check-docs", ".."]).refused("path_refused");
}

#[test]
fn a_file_of_the_readers_own_project_is_not_stale_when_the_project_drops_its_own() {
    let repo = Repo::new();
    repo.put("src/config.rs", "const FILE: &str = \"tool.toml\";\n");
    for file in ["tool.toml", "old.toml", "examples/web/src/app.py"] {
        repo.put(file, "x = 1\n");
    }
    repo.put("AGENTS.md", "Users write `tool.toml` beside `src/app.py`.\nWe build with `old.toml`.\n");
    repo.put("README.md", "Give it your `old.toml`.\n");
    repo.put("examples/README.md", "Run `src/app.py`.\n");
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "tool.toml", "old.toml", "examples/web/src/app.py"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["AGENTS.md:2 old.toml", "examples/README.md:1 src/app.py"]);
}

#[test]
fn a_history_longer_than_one_request_to_git_is_read_in_order() {
    let repo = Repo::new();
    let (mut stream, mut lines) = (String::new(), String::new());
    let (branch, head) = (repo.git(&["symbolic-ref", "HEAD"]), repo.git(&["rev-parse", "HEAD"]));
    for step in 0..300 {
        // Each commit replaces one function. Its line also names the next one, which is not there yet.
        lines += &format!("`step_{step}` comes before `step_{}`.\n", step + 1);
        let from = if step == 0 { format!("from {}\n", head.trim()) } else { String::new() };
        let author = format!("committer A <a@example.com> {} +0000", 2_000_000_000 + step);
        stream += &format!("commit {}\n{author}\ndata 0\n{from}", branch.trim());
        for (path, text) in [("README.md", &lines), ("src/step.rs", &format!("fn step_{step}() {{}}\n"))] {
            stream += &format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len());
        }
    }
    repo.finish(repo.command("git").args(["fast-import", "--quiet"]), stream.as_bytes()).ok();
    repo.git(&["reset", "-q", "--hard"]);
    let commits = repo.git(&["rev-list", "--reverse", &format!("{}..", head.trim())]);
    let removal = |(step, commit): (usize, &str)| json!([step + 1, format!("step_{step}"), commit]);
    let expected: Vec<Value> = commits.lines().skip(1).enumerate().map(removal).collect();
    let (report, _) = report(&repo, &[]);
    let found = |one: &Value| json!([one["line"], one["mention"], one["removed_in"]]);
    assert_eq!(report["stale"].as_array().unwrap().iter().map(found).collect::<Vec<_>>(), expected);
}

#[test]
fn a_key_in_a_code_block_is_taken_for_an_example() {
    let repo = Repo::new();
    repo.put("tools/server/run.py", "def run_all():\n    return {\"mcpServers\": env[\"API_KEY\"]}\n");
    let block = "```\n\"mcpServers\": tools/server:latest\nAPI_KEY=1 run_all\n```\n";
    repo.put("README.md", format!("{block}Set `mcpServers`.\n"));
    repo.commit_all("Document");
    repo.git(&["rm", "-rq", "tools"]);
    repo.commit_all("Remove");
    assert_eq!(stale(&repo), ["README.md:3 API_KEY", "README.md:3 run_all", "README.md:5 mcpServers"]);
}

#[test]
fn a_manuals_sample_output_and_examples_are_not_stale_but_its_commands_are() {
    let repo = Repo::new();
    repo.put("tools/run.py", "\n");
    repo.put("examples/a.py", "def show_all(): pass\n");
    let block = "```\ntools/run.py\nsummarise run.py\npython tools/run.py\n└── run.py\nshow_all()\n```\n";
    repo.put("README.md", block);
    repo.put("examples/README.md", "See `show_all`.\n");
    repo.put("docs/cache-plan.md", "Replace `tools/run.py`.\n");
    repo.commit_all("Document");
    repo.git(&["rm", "-q", "tools/run.py", "examples/a.py"]);
    repo.commit_all("Remove");
    let expected = ["README.md:4 tools/run.py", "README.md:5 run.py", "examples/README.md:1 show_all"];
    assert_eq!(stale(&repo), expected);
}
