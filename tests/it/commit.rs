//! `commit`, from every starting state of the repository.

use std::fs;

use serde_json::json;

use crate::support::{BINARY, Repo};

fn install_hook(repo: &Repo, script: &str) {
    repo.put(".git/hooks/pre-commit", format!("#!/bin/sh\nset -e\n{script}\n"));
    crate::support::make_executable(repo.path(".git/hooks/pre-commit"));
}

#[test]
fn only_the_base_is_committed_and_other_work_stays_as_it_was() {
    let repo = Repo::new();
    repo.put("staged.txt", "staged\n");
    repo.git(&["add", "staged.txt"]);
    repo.put("staged.txt", "staged, then edited\n");
    repo.put("untracked.txt", "new\n");
    repo.write_fact("a");
    let label = "# --amend $(touch x) `y` \"z\"";
    repo.at("src").run(&["commit", label]).ok();
    insta::assert_snapshot!(repo.git(&["show", "--name-only", "--format=%s"]), @r#"
    # --amend $(touch x) `y` "z"

    .fieldbook/.gitattributes
    .fieldbook/INDEX.md
    .fieldbook/fact.a.md
    .fieldbook/log.jsonl
    "#);
    assert_eq!(repo.status(), "AM staged.txt\n?? untracked.txt");
    assert_eq!(repo.json(&["commit", "Again"])["committed"], false);
    let history = repo.json(&["get-storage-history"]);
    assert_eq!(
        (history["commits"].as_array().unwrap().len(), &history["commits"][0]["label"]),
        (1, &json!(label))
    );
}

#[test]
fn a_label_is_one_short_line() {
    let repo = Repo::new();
    repo.write_fact("a");
    for label in ["two\nlines", " ", &"x".repeat(501)] {
        repo.run(&["commit", label]).refused("invalid_input");
    }
}

#[test]
fn each_starting_state_gives_a_result_or_a_reason() {
    let repo = Repo::without_git();
    assert_eq!(repo.json(&["commit", "Nothing yet"])["committed"], false);
    repo.write_fact("a");
    repo.run(&["commit", "No repository"]).refused("no_repository");

    repo.put(".git", "gitdir: nowhere\n");
    assert!(
        repo.run(&["commit", "Broken"]).refused("no_repository").contains("not a working git repository")
    );
    assert_eq!(repo.record_ids(), ["fact.a"]);
    fs::remove_file(repo.path(".git")).unwrap();

    repo.git(&["init", "-q"]);
    repo.put(".gitignore", ".fieldbook/\n");
    assert!(repo.run(&["commit", "Ignored"]).refused("no_repository").contains("ignores .fieldbook"));
    fs::remove_file(repo.path(".gitignore")).unwrap();

    repo.git(&["config", "user.useConfigOnly", "true"]);
    let nobody = repo.with_env("GIT_CONFIG_GLOBAL", "/dev/null");
    assert!(nobody.run(&["commit", "No identity"]).refused("git_failed").contains("user.name"));
    assert_eq!(repo.git(&["ls-files"]), "");

    assert_eq!(repo.json(&["commit", "The first commit"])["committed"], true);
    repo.git(&["checkout", "-q", "--detach"]);
    repo.write_fact("b");
    assert_eq!(repo.json(&["commit", "Detached"])["commit_sha"], repo.git(&["rev-parse", "HEAD"]));
}

#[test]
fn it_refuses_during_a_merge_a_rebase_a_cherry_pick_and_a_revert() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.commit_all("Add a fact");
    for branch in ["side", "main"] {
        repo.git(&["checkout", "-q", "-B", branch, "main"]);
        repo.put("src/lib.rs", branch);
        repo.commit_all(branch);
    }
    for operation in ["merge", "rebase", "cherry-pick", "revert"] {
        assert_eq!(repo.try_git(&[operation, "side"]).status, Some(1));
        assert!(repo.run(&["commit", "Meanwhile"]).refused("git_in_progress").contains(operation));
        repo.git(&[operation, "--abort"]);
    }
}

#[test]
fn a_hook_may_call_us_and_what_it_adds_is_reported() {
    let repo = Repo::new();
    repo.write_fact("a");
    install_hook(
        &repo,
        &format!("'{BINARY}' sync\n'{BINARY}' validate\necho x > extra.txt\ngit add extra.txt"),
    );
    let run = repo.run(&["commit", "With a hook"]).ok();
    assert_eq!(run.json()["foreign_paths"], json!(["extra.txt"]));
    assert!(run.stderr.contains("hook added"), "{run}");

    repo.write_fact("b");
    install_hook(&repo, "echo 'lint says no' >&2\nexit 1");
    assert!(repo.run(&["commit", "Refused"]).refused("git_failed").contains("lint says no"));
    assert_eq!(repo.record_ids(), ["fact.a", "fact.b"]);
}

#[test]
fn an_independent_base_never_touches_the_outer_repository() {
    let repo = Repo::new();
    let head = repo.git(&["rev-parse", "HEAD"]);
    for _ in 0..2 {
        assert_eq!(repo.json(&["init", "--independent"])["storage_mode"], "independent");
    }
    repo.at(".fieldbook").write_fact("a");
    repo.run(&["add-evidence", "--file-path", "src/lib.rs", "--symbol", "add"]).ok();
    let hooked =
        repo.with_env("GIT_DIR", repo.path(".git")).with_env("GIT_INDEX_FILE", repo.path(".git/index"));
    let commit = hooked.json(&["commit", "Private notes"]);
    assert_eq!(commit["commit_sha"], repo.at(".fieldbook").git(&["rev-parse", "HEAD"]));
    assert_eq!(repo.at(".fieldbook").status(), "");
    assert_eq!(repo.read(".git/info/exclude").matches("/.fieldbook/").count(), 1);

    fs::remove_dir_all(repo.path(".fieldbook/.git")).unwrap();
    repo.run(&["commit", "Must not fall through"]).refused("no_repository");
    assert_eq!((repo.git(&["rev-parse", "HEAD"]), repo.status()), (head, String::new()));
}

#[test]
fn a_base_that_the_project_tracks_cannot_become_independent() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.commit_all("Add a fact");
    assert!(repo.run(&["init", "--independent"]).refused("invalid_input").contains("git rm -r --cached"));
    assert_eq!(repo.status(), "");
}

#[test]
fn the_first_write_adds_the_merge_rule_and_leaves_an_unreadable_file_alone() {
    let repo = Repo::new();
    repo.put(".fieldbook/.gitattributes", "*.md text");
    repo.write_fact("a");
    assert!(
        repo.read(".fieldbook/.gitattributes").starts_with("*.md text\nlog.jsonl text eol=lf merge=union\n")
    );

    fs::remove_file(repo.path(".fieldbook/.gitattributes")).unwrap();
    fs::create_dir(repo.path(".fieldbook/.gitattributes")).unwrap();
    let run = repo.run(&["no-decision", "Nothing to choose."]).ok();
    assert!(run.stderr.contains(".gitattributes is left untouched"), "{run}");
}

#[test]
fn a_hosted_remote_brings_the_advice_to_use_segments() {
    let repo = Repo::new();
    assert_eq!(repo.run(&["init"]).ok().stderr, "");
    repo.git(&["remote", "add", "origin", "git@example.com:team/app.git"]);
    assert!(repo.run(&["init"]).ok().stderr.contains("--log segments"));
    assert!(repo.run(&["doctor"]).ok().stdout.contains("--log segments"));
    repo.run(&["init", "--log", "segments"]).ok();
    assert!(!repo.run(&["doctor"]).ok().stdout.contains("--log segments"));
}

#[test]
fn an_ignore_rule_of_the_project_does_not_keep_the_log_out_of_git() {
    for (rule, layout) in [("*.jsonl", "single"), ("log", "segments")] {
        let repo = Repo::new();
        repo.put(".gitignore", rule);
        repo.run(&["init", "--log", layout]).ok();
        repo.run(&["add-evidence", "--file-path", "src/lib.rs"]).ok();
        repo.commit_all("Commit with plain git");
        assert_eq!(repo.clone_as("clone").json(&["info"])["totals"]["evidence"], 1, "{rule}");
    }
    let repo = Repo::new();
    repo.write_fact("a");
    repo.put(".gitignore", "*.jsonl");
    assert_eq!(repo.run(&["doctor"]).status, Some(1));
    repo.run(&["commit", "The rule came later"]).ok();
    assert!(repo.git(&["ls-files"]).contains("log.jsonl"));
}

#[test]
fn of_a_named_folder_only_the_base_is_committed() {
    let repo = Repo::new();
    repo.put("docs/conf.py", "one\n");
    repo.put("docs/INDEX.md", "# Written by hand\n");
    repo.commit_all("Add docs");
    repo.put("docs/conf.py", "two\n");
    repo.put("docs/draft.md", "No frontmatter.\n");
    repo.run(&["--bundle", "docs", "no-decision", "Nothing."]).ok();
    let run = repo.run(&["--bundle", "docs", "commit", "Only the base"]).ok();
    assert_eq!(repo.status(), " M docs/conf.py\n?? docs/draft.md");
    assert!(run.stderr.contains("INDEX.md was not an index of records"), "{run}");
    repo.server().refused("sync", json!({"bundlePath": "."}), "invalid_input");
}
