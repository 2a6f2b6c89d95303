//! The guided start: what an empty base finds, the subsystems that it proposes, and the overview.

use super::*;

/// Three folders of code, of which `net` changes most and `ui` least.
fn project() -> Repo {
    let repo = Repo::new();
    for path in ["src/db/a.rs", "src/db/b.rs", "src/net/a.rs", "src/ui/a.rs", "tests/a.rs", "vendor/x/a.rs"] {
        repo.put(path, "fn a() {}\n");
    }
    repo.commit_all("Add the code");
    for (number, path) in ["src/net/a.rs", "src/net/a.rs", "src/db/b.rs"].iter().enumerate() {
        repo.put(path, format!("fn a{number}() {{}}\n"));
        repo.commit_all("Change it");
    }
    repo
}

fn with_knowledge(repo: &Repo) {
    repo.put("AGENTS.md", "Run the tests.\n");
    repo.put(".cursor/rules/style.mdc", "Use tabs.\n");
    repo.put(
        "docs/adr/0001-use-sqlite.md",
        "# Use SQLite\n\n## Status\n\nAccepted\n\n## Decision\n\nWe do.\n",
    );
    repo.commit_all("Write things down");
}

fn calls(steps: &Value, kind: &str) -> Value {
    steps
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| step["kind"] == kind)
        .map(|step| step["arguments"].clone())
        .collect()
}

#[test]
fn subsystems_are_proposed_most_changed_first_until_each_is_taken_on() {
    let mut survey = Survey::of(project());
    let steps = survey.steps(json!({}));
    assert_eq!(column(&calls(&steps, "start"), "scope"), ["src/net", "src/db", "src/*", "src/ui"]);
    assert_eq!(column(&calls(&steps, "start"), "id"), ["net", "db", "core", "ui"]);
    assert!(steps[0]["reason"].as_str().unwrap().contains("changed in 3 of the last 5 commits"), "{steps}");

    survey.call("upsert_subsystem", with(steps[0]["arguments"].clone(), json!({"purpose": "Sends."})));
    let steps = survey.steps(json!({"limit": 100}));
    assert_eq!(column(&calls(&steps, "proposed-subsystem"), "id"), ["db", "core", "ui"]);
    let scoping = steps.as_array().unwrap().iter().find(|step| step["tool"] == "add_files_to_scope").unwrap();
    assert_eq!(survey.call("add_files_to_scope", scoping["arguments"].clone())["added"], 1);
}

#[test]
fn an_empty_base_lists_what_it_found_and_each_command_works() {
    let repo = project();
    assert_eq!(repo.json(&["next"]).get("found"), None);
    with_knowledge(&repo);
    let commands = column(&repo.json(&["next"])["found"], "command");
    assert_eq!(commands, ["fieldbook check-docs", "fieldbook import notes", "fieldbook import adr docs/adr"]);
    let hook = || repo.run(&["context", "--format", "json"]).ok().stdout;
    assert!(commands.iter().all(|command| hook().contains(command)), "{}", hook());
    assert!(!repo.path(".fieldbook").exists());
    repo.json(&["init"]);
    assert!(repo.run(&["context"]).stdout.contains("AGENTS.md"));

    for command in &commands {
        repo.run(&command.split(' ').skip(1).collect::<Vec<_>>()).ok();
    }
    assert_eq!(repo.record_ids().len(), 2);
    assert_eq!(repo.json(&["next"]).get("found"), None);
    assert!(!hook().contains("The base is empty"));
}

#[test]
fn a_project_without_a_base_or_instructions_for_agents_is_left_in_peace() {
    let repo = project();
    repo.put("README.md", "A project.\n");
    assert_eq!(repo.run(&["context", "--format", "json"]).to_string(), "");
}

#[test]
fn the_overview_leads_the_start_up_block_and_the_pages() {
    let mut survey = Survey::named();
    survey.call("record_narrative", json!({"section": "overview", "body": "A draft."}));
    survey.call(
        "record_narrative",
        json!({"section": "overview", "body": "A small cache.\n\n# Start at `insert`"}),
    );
    let block = survey.repo.run(&["context"]).stdout;
    assert!(
        block.starts_with("## Project memory (Fieldbook)\n\n> A small cache.\n>\n> # Start at `insert`\n\n"),
        "{block}"
    );
    survey.repo.json(&["sync"]);
    assert!(survey.repo.read(".fieldbook/survey/overview.md").starts_with("# Survey\n\nA small cache.\n"));

    survey.call("record_narrative", json!({"section": "overview", "body": "Größe ".repeat(5_000)}));
    let block = survey.repo.run(&["context"]).stdout;
    assert!(
        block.contains("Größe …\n") && block.contains("no records yet") && block.len() < 2_500,
        "{block}"
    );

    let narrate =
        |arguments: &[&str]| survey.repo.run(&[&["record-narrative", "--body", "x"], arguments].concat());
    narrate(&["--section", "structure"]).refused("invalid_input");
    narrate(&["--section", "overview", "--subsystem-id", "cache"]).refused("invalid_input");
}
