//! `import notes`: rules, memories and any markdown become draft records.

use serde_json::{Value, json};

use crate::support::Repo;

const RULE: &str = "# No panics\n\nReturn errors.  Keep `Cache::evict` quick, and see `Cargo.toml`.\n";
const AGENTS: &str = "# Agents\n\n## Testing\n\nTests are in `tests/`.\n\n### Slow ones\n\nNone.\n\n\
    ## Cache\n\n`Cache` is in src/cache.rs; `tokio::spawn` and `src/yours.rs` are not.\n";

fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/cache.rs", "pub struct Cache;\n\nimpl Cache {\n    pub fn evict(&self) {}\n}\n");
    repo.put("Cargo.toml", "[package]\n");
    repo.put("tests/one.rs", "\n");
    repo.put("AGENTS.md", AGENTS);
    repo.put(".cursor/rules/errors.mdc", format!("---\ndescription: Errors: how\nglobs: *.rs\n---\n{RULE}"));
    repo.put(".claude/rules/tests.md", "---\npaths:\n  - \"tests/**\"\n---\nNo sleeping.\n");
    repo.put(
        ".github/instructions/all.instructions.md",
        "---\napplyTo: 'src/**,!src/x.rs'\n---\nBe brief.\n",
    );
    repo.put(".serena/memories/build_steps.md", "Run cargo.\n\n## Then\n\nWait.\n");
    repo.commit_all("Add notes");
    repo
}

fn ids(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|one| one["conceptId"].as_str().unwrap()).collect()
}

fn served_for(repo: &Repo, path: &str, id: &str) -> bool {
    repo.json(&["why", path]).to_string().contains(&format!("\"{id}\""))
}

#[test]
fn rules_and_memories_become_drafts_that_are_served_where_they_apply() {
    let repo = project();
    let dry = repo.json(&["import", "notes", "--dry-run"]);
    assert!(!repo.path(".fieldbook").exists());
    let report = repo.json(&["import", "notes"]);
    let expected = ["constraint.tests", "constraint.no-panics", "constraint.all", "fact.build-steps"];
    assert_eq!((ids(&report["imported"]), &dry["imported"]), (expected.to_vec(), &report["imported"]));
    assert_eq!(report["warnings"][0]["kind"], "glob-left-out");

    let file = repo.read(".fieldbook/constraint.no-panics.md");
    assert!(file.ends_with(&format!("---\n{RULE}")) && file.contains("strauss_status: draft"), "{file}");
    assert!(
        file.contains("resource: .cursor/rules/errors.mdc") && file.contains("symbol: Cache::evict"),
        "{file}"
    );
    for path in ["src/lib.rs", "tests/one.rs", "Cargo.toml"] {
        assert!(served_for(&repo, path, "constraint.no-panics"), "{path}");
    }
    assert!(!served_for(&repo, "src/lib.rs", "constraint.tests"));
    assert!(repo.status().lines().all(|line| line.starts_with("?? .fieldbook/")), "{}", repo.status());
}

#[test]
fn a_named_document_gives_a_record_for_each_section() {
    let repo = project();
    repo.run(&["install", "codex"]).ok();
    assert_eq!(
        ids(&repo.json(&["import", "notes", "AGENTS.md"])["imported"]),
        ["fact.testing", "fact.cache"]
    );
    assert!(
        repo.read(".fieldbook/fact.testing.md")
            .ends_with("## Testing\n\nTests are in `tests/`.\n\n### Slow ones\n\nNone.\n")
    );
    let cache = repo.read(".fieldbook/fact.cache.md");
    let anchors = "strauss_anchors:\n  - file: src/cache.rs\n    symbol: Cache\n  - file: src/cache.rs\n";
    assert!(
        cache.contains(anchors)
            && !cache.contains("file: src/yours.rs")
            && !cache.contains("fieldbook-guide"),
        "{cache}"
    );
    assert!(served_for(&repo, "tests/one.rs", "fact.testing"));
}

#[test]
fn a_second_run_brings_in_only_what_changed_in_the_source() {
    let repo = project();
    let import = || repo.json(&["import", "notes", "AGENTS.md", ".cursor"]);
    import();
    repo.json(&["status", "fact.testing", "accepted"]);
    repo.put("src/cache.rs", "pub struct Cache;\n");
    let log = repo.read(".fieldbook/log.jsonl");
    assert_eq!((&import()["unchanged"], repo.read(".fieldbook/log.jsonl")), (&json!(3), log));
    assert!(repo.json(&["show", "constraint.no-panics"]).to_string().contains("drifted"));

    repo.put("AGENTS.md", AGENTS.replace("None.", "Some.").replace("## Cache", "## The cache"));
    std::fs::remove_file(repo.path(".cursor/rules/errors.mdc")).unwrap();
    let report = repo.json(&["import", "notes", "AGENTS.md"]);
    assert_eq!(
        (ids(&report["updated"]), &report["imported"]),
        (vec!["fact.testing", "fact.cache"], &json!([]))
    );
    let kinds: Vec<_> = report["warnings"].as_array().unwrap().iter().map(|one| &one["kind"]).collect();
    assert_eq!(kinds, ["renamed", "missing-note"]);
    let testing = repo.read(".fieldbook/fact.testing.md");
    assert!(testing.contains("Some.") && testing.contains("strauss_status: accepted"), "{testing}");
}

#[test]
fn private_notes_are_shown_and_imported_only_when_named() {
    let repo = Repo::new();
    let project = repo.dir.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = repo.home().join(".claude/projects").join(project).join("memory");
    repo.at(&memory).put("MEMORY.md", "# Index\n\n- [Taste](taste.md) - what I like\n");
    repo.at(&memory).put("taste.md", "---\nname: Short names\ntype: feedback\n---\nKeep `add` as it is.\n");
    repo.put(".gitignore", ".serena\n");
    repo.put(".serena/memories/mine.md", "Mine.\n");
    let report = repo.json(&["import", "notes"]);
    assert_eq!((&report["imported"], report["private"].as_array().unwrap().len()), (&json!([]), 3));
    assert!(!repo.path(".fieldbook").exists());

    let report = repo.json(&["import", "notes", memory.to_str().unwrap()]);
    assert_eq!(ids(&report["imported"]), ["fact.short-names"]);
    let log = repo.read(".fieldbook/log.jsonl");
    assert!(log.contains("private:memory/taste.md") && !log.contains(".claude"), "{log}");
}

#[test]
fn a_note_that_cannot_be_imported_is_named_and_hides_no_other() {
    let repo = Repo::new();
    repo.put(".claude/rules/a.md", b"caf\xe9\n");
    repo.put(".claude/rules/b.md", format!("Use ghp_{}\n", "aB3dE6gH9jKm".repeat(3)));
    repo.put(".claude/rules/c.md", "\u{feff}---\r\npaths: src\r\n---\r\nBe brief.\r\n");
    repo.put(".cursor/rules/c.mdc", "---\nglobs: src/\n---\nBe kind.\n");
    repo.put(".github/instructions/c.md", "---\napplyTo: src\n---\nBe brief.\n");
    let run = repo.run(&["import", "notes"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (run.status, ids(&report["imported"])),
        (Some(1), vec!["constraint.c", "constraint.cursor-rules-c"])
    );
    let reasons: Vec<_> =
        report["skipped"].as_array().unwrap().iter().map(|one| one["reason"].as_str().unwrap()).collect();
    assert!(reasons[0].contains("UTF-8") && reasons[1].contains("--allow-secrets"), "{reasons:?}");
    assert_eq!(reasons[2], "it says the same as .claude/rules/c.md");
    repo.run(&["import", "notes", "absent.md"]).refused("file_not_found");
}

#[test]
fn a_glob_is_read_as_its_author_meant_it() {
    let repo = project();
    repo.put("src/cache_test.rs", "\n");
    repo.put("src/extra.toml", "\n");
    repo.put(".claude/rules/bare.md", "---\npaths: [\"*_test.rs\", \"*.toml\"]\n---\nUse tables.\n");
    repo.put("rules/style.md", "---\nglobs: tests/*.rs\n---\nUse tabs.\n");
    let report = repo.json(&["import", "notes", ".claude/rules/bare.md", "rules"]);
    assert_eq!(report["warnings"], json!([]));
    let paths = ["src/cache_test.rs", "Cargo.toml", "src/extra.toml"];
    assert_eq!(paths.map(|path| served_for(&repo, path, "constraint.bare")), [true, true, false]);
    assert!(served_for(&repo, "tests/one.rs", "constraint.style"));
}

#[test]
fn a_copy_of_a_note_that_an_earlier_run_brought_in_adds_nothing() {
    let repo = project();
    repo.put(".github/instructions/tests.md", "---\napplyTo: tests/**\n---\nNo sleeping.\n");
    repo.json(&["import", "notes", ".claude"]);
    let report = repo.json(&["import", "notes", ".github/instructions/tests.md"]);
    assert_eq!(report["imported"], json!([]));
    assert_eq!(report["skipped"][0]["reason"], "it says the same as .claude/rules/tests.md");
}

#[test]
fn a_file_without_one_title_goes_by_its_name_and_a_plain_word_names_no_member() {
    let repo = Repo::new();
    repo.put(
        "src/pod.go",
        "package pod\n\ntype Pod struct{}\n\nfunc (p *Pod) Ready() bool { return true }\n",
    );
    repo.put(".serena/memories/must_know.md", "# Design\n\nA `Pod` may be `Ready`.\n\n# Tests\n\nNone.\n");
    repo.commit_all("Add a memory");
    assert_eq!(ids(&repo.json(&["import", "notes"])["imported"]), ["fact.must-know"]);
    let file = repo.read(".fieldbook/fact.must-know.md");
    assert!(file.contains("symbol: Pod\n") && !file.contains("::Ready"), "{file}");
}

#[test]
fn private_notes_of_one_name_stay_apart_and_another_kind_of_file_is_refused() {
    let repo = Repo::new();
    repo.put("../mine/a/notes/todo.md", "One.\n");
    repo.put("../mine/b/notes/todo.md", "Two.\n");
    let report = repo.json(&["import", "notes", "../mine"]);
    let files = [0, 1].map(|index| report["imported"][index]["file"].as_str().unwrap());
    assert_eq!(files, ["private:a/notes/todo.md", "private:b/notes/todo.md"]);
    assert_eq!(repo.json(&["import", "notes", "../mine"])["unchanged"], 2);

    let run = repo.run(&["import", "notes", "src/lib.rs"]);
    assert!(run.status == Some(1) && run.stdout.contains("it is not markdown"), "{run}");
}
