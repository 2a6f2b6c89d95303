//! Statements that check themselves.

mod files;

use serde_json::{Value, json};

use crate::support::audit::LOG;
use crate::support::{Repo, Run};

const NODE_IMPORT: &str = "import fs from 'node:fs'\n";
const RULE: &str = "constraint.no-node";

/// Two routers and an adapter that may use Node, committed.
fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/router/trie.ts", "export class TrieRouter {}\n");
    repo.put("src/router/linear.ts", "export class LinearRouter {}\n");
    repo.put("src/adapter/node.ts", NODE_IMPORT);
    repo.commit_all("Add the code");
    repo
}

fn no_node() -> Value {
    json!({"paths": ["src/**/*.ts"], "except": ["src/adapter"], "pattern": "from 'node:", "max": 0})
}

fn write(repo: &Repo, check: Value) -> Run {
    let input =
        json!({"slug": "no-node", "title": "No Node imports", "why": "It runs anywhere.", "checks": [check]});
    repo.pipe(&["write", "constraint"], input)
}

/// [`project`] with the rule [`no_node`], committed.
fn ruled() -> Repo {
    let repo = project();
    write(&repo, no_node()).ok();
    repo.commit_all("Add the rule");
    repo
}

/// The rule's warning about its check, or null.
fn warning(repo: &Repo) -> Value {
    let shown = repo.json(&["show", RULE]);
    let is_about_a_check = |one: &&Value| one["kind"] == "violated" || one["kind"] == "check-unknown";
    shown["warnings"].as_array().unwrap().iter().find(is_about_a_check).cloned().unwrap_or_default()
}

fn places(result: &Value) -> Vec<String> {
    let place = |one: &Value| {
        [&one["file_path"], &one["line_range"]]
            .into_iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(":")
    };
    result["places"].as_array().unwrap_or_else(|| panic!("{result}")).iter().map(place).collect()
}

#[test]
fn a_failing_check_warns_with_its_count_and_places_wherever_the_record_is_served() {
    let repo = ruled();
    assert_eq!(warning(&repo), Value::Null);
    repo.put("src/new.ts", format!("// Files\n{}", NODE_IMPORT.repeat(7)));
    let found = warning(&repo);
    assert_eq!(
        (&found["kind"], &found["count"], &found["check"]),
        (&json!("violated"), &json!(7), &no_node())
    );
    assert_eq!(places(&found), [2, 3, 4, 5, 6].map(|line| format!("src/new.ts:{line}")));
    for read in [
        &["load"][..],
        &["catalog"],
        &["query", "node"],
        &["search", "node"],
        &["why", "src/new.ts"],
        &["get-brief", "Read files", "--paths", "src/new.ts"],
        &["pack", RULE],
        &["trace", RULE],
        &["next"],
        &["review"],
    ] {
        let run = repo.run(read).ok();
        assert!(run.stdout.contains("violated") && run.stdout.contains(RULE), "{run}");
    }
    let doctor = repo.json(&["doctor", "--json"]);
    assert_eq!(
        (&doctor["checks"]["items"][0]["id"], &doctor["counts"]["orphaned"]),
        (&json!(RULE), &json!(0))
    );
    let verified = repo.as_actor("human:lead").json(&["verify", RULE, "--note", "Read."]);
    assert_eq!([&verified["warnings"][0]["kind"], &warning(&repo)["kind"]], ["violated"; 2]);
    repo.json(&["status", RULE, "rejected"]);
    assert_eq!(warning(&repo), Value::Null);
    assert_eq!(repo.json(&["review", "--fail-on", "violated"])["violated"], json!([]));
}

#[test]
fn a_rule_is_served_for_the_paths_that_its_check_covers() {
    let repo = ruled();
    let serves = |path| repo.run(&["why", path]).ok().stdout.contains(RULE);
    assert!(serves("src/router/trie.ts") && serves("src/not/yet.ts") && serves("src/router"));
    assert!(!serves("src/adapter/node.ts") && !serves("src/lib.rs") && !serves("src/adapter"));
}

#[test]
fn a_write_is_refused_unless_its_check_can_fail_covers_a_file_and_holds() {
    let repo = project();
    for (check, code, words) in [
        (json!({"paths": ["src"], "pattern": "node:", "max": 0}), "check_failed", "src/adapter/node.ts:1"),
        (json!({"paths": ["src/router/*.ts"], "min": 5, "max": 5}), "check_failed", "2 files match"),
        (json!({"paths": ["*.ts"], "pattern": "x", "max": 0}), "check_failed", "no file is covered"),
        (json!({"paths": ["scr/**"], "max": 0}), "check_failed", "no file is covered"),
        (json!({"paths": ["src"], "except": ["**"], "pattern": "x", "max": 0}), "check_failed", "no file"),
        (json!({"paths": ["src"], "pattern": "x"}), "invalid_input", "cannot fail"),
        (json!({"paths": ["src"], "min": 2, "max": 1}), "invalid_input", "above its `max`"),
        (json!({"paths": [], "max": 0}), "invalid_input", "no `paths`"),
        (json!({"paths": ["../**"], "max": 0}), "invalid_input", "`..`"),
        (json!({"paths": ["src"], "pattern": "eval(", "max": 0}), "invalid_input", "unclosed group"),
        (json!({"paths": ["src"], "pattern": r"a\nb", "max": 0}), "invalid_input", "line end"),
        (json!({"paths": ["src"], "pattern": "(a{900}){900}", "max": 0}), "limit_exceeded", "too large"),
        (json!({"paths": ["src"], "command": "true", "max": 0}), "invalid_input", "command"),
    ] {
        let refusal = write(&repo, check).refused(code);
        assert!(refusal.contains(words), "{refusal}");
    }
    assert_eq!(repo.status(), "");
}

#[test]
fn without_a_pattern_a_check_counts_files() {
    let repo = project();
    write(&repo, json!({"paths": ["src/router/*.ts"], "min": 2, "max": 2})).ok();
    repo.put("src/router/regexp.ts", "");
    assert_eq!(warning(&repo)["count"], 3);
    for name in ["regexp", "trie"] {
        std::fs::remove_file(repo.path(&format!("src/router/{name}.ts"))).unwrap();
    }
    assert_eq!(places(&warning(&repo)), ["src/router/linear.ts"]);

    repo.pipe(&["edit", RULE], json!({"checks": [{"paths": ["src/**/*.js", "yarn.lock"], "max": 0}]})).ok();
    assert_eq!(warning(&repo), Value::Null);
    repo.put("yarn.lock", "");
    assert_eq!(places(&warning(&repo)), ["yarn.lock"]);
}

#[test]
fn a_check_whose_files_have_all_moved_is_violated() {
    let repo = ruled();
    repo.git(&["mv", "src", "lib"]);
    assert_eq!(warning(&repo)["reason"], "no file is covered by src/**/*.ts except src/adapter");
    assert_eq!(repo.run(&["review", "--fail-on", "violated"]).status, Some(1));
}

#[test]
fn an_edit_checks_only_the_checks_that_it_gives() {
    let repo = ruled();
    repo.put("src/new.ts", NODE_IMPORT);
    repo.pipe(&["edit", RULE], json!({"checks": [no_node()]})).refused("check_failed");
    repo.pipe(&["edit", RULE], json!({"title": "No imports from Node"})).ok();
    assert_eq!(warning(&repo)["count"], 1);
    repo.pipe(&["edit", RULE], json!({"checks": []})).ok();
    assert_eq!(warning(&repo), Value::Null);
    repo.assert_sound();
}

#[test]
fn a_claim_checks_itself_until_it_is_superseded() {
    let repo = project();
    let routers = |count: usize| json!([{"paths": ["src/router"], "pattern": r"class \w+Router", "min": count, "max": count}]);
    let claim = |count| {
        json!({"claim_id": "routers", "statement": "There are two routers.", "epistemic_kind": "observation",
            "citations": [{"file_path": "src/router/trie.ts"}], "checks": routers(count)})
    };
    repo.pipe(&["add-claim"], claim(3)).refused("check_failed");
    repo.pipe(&["add-claim"], claim(2)).ok();
    repo.put("src/router/regexp.ts", "export class RegExpRouter {}\n");
    let served = &repo.json(&["why", "src/router/regexp.ts"])["claims"][0];
    assert_eq!(
        (&served["warnings"][0]["kind"], &served["warnings"][0]["count"]),
        (&json!("violated"), &json!(3))
    );
    assert_eq!(repo.json(&["get-survey", "claims"])["items"][0]["checks"], routers(2));
    assert_eq!(repo.json(&["review"])["violated"][0]["id"], "routers");
    repo.json(&["sync"]);

    let successor = |count| {
        json!({"predecessor_claim_id": "routers", "statement": "There are three routers.", "rationale": "One is new.",
            "citations": [{"file_path": "src/router/regexp.ts"}], "checks": routers(count)})
    };
    repo.pipe(&["supersede-claim"], successor(2)).refused("check_failed");
    repo.pipe(&["supersede-claim"], successor(3)).ok();
    assert_eq!(repo.json(&["review", "--fail-on", "violated"])["violated"], json!([]));
    repo.assert_sound();
}

#[test]
fn review_judges_the_end_of_its_range_and_says_so_in_every_format() {
    let repo = ruled();
    let start = repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
    repo.put("src/new.ts", NODE_IMPORT);
    let broken = format!("{start}...{}", repo.commit_all("Read a file"));
    repo.put("src/new.ts", "");
    let mended = format!("{start}...{}", repo.commit_all("Stop reading it"));
    repo.put("src/uncommitted.ts", NODE_IMPORT);
    repo.json(&["review", &mended, "--fail-on", "violated"]);

    let review = |format| repo.run(&["review", &broken, "--fail-on", "violated", "--format", format]);
    let (json, markdown, github) = (review("json"), review("markdown"), review("github"));
    assert_eq!([json.status, markdown.status, github.status], [Some(1); 3]);
    let check = &json.json()["violated"][0]["checks"][0];
    assert_eq!((places(check), &check["count_before"]), (vec!["src/new.ts:1".to_owned()], &json!(0)));
    assert!(
        markdown.stdout.contains("## Violated (1)") && markdown.stdout.contains("src/new.ts:1 (0 before"),
        "{markdown}"
    );
    assert!(
        github.stdout.starts_with(
            "::error file=src/new.ts,line=1,endLine=1,title=record constraint.no-node is violated::"
        ),
        "{github}"
    );
    assert_eq!(repo.run(&["review", &broken, "--fail-on", "drifted"]).status, Some(0));
}

#[test]
fn checks_typed_into_a_file_count_and_a_slip_in_one_never_passes() {
    let repo = project();
    let put = |checks: &str| {
        repo.put(&format!(".fieldbook/{RULE}.md"), format!("---\ntype: constraint\n{checks}\n---\n"))
    };
    for typed in [
        "checks:\n  - paths: [src]\n    pattern: 'node:'\n    max: 0",
        "Checks:\n  Paths: src\n  pattern: node\n  except:\n  max: \"0\"",
    ] {
        put(typed);
        assert_eq!(places(&warning(&repo)), ["src/adapter/node.ts:1"], "{typed}");
        assert_eq!(repo.json(&["validate"]), json!([]));
    }
    for (typed, words) in [
        ("checks: [{path: src, max: 0}]", "Did you mean paths?"),
        ("checks: [{paths: src, pattern: '(', max: 0}]", "unclosed group"),
        ("checks: [{paths: src, pattern: x, max: none}]", "whole number"),
        ("checks: [{paths: src, pattern: x}]", "cannot fail"),
        ("checks: no node imports", "no mapping"),
    ] {
        put(typed);
        assert_eq!(warning(&repo)["kind"], "check-unknown", "{typed}");
        for command in [&["validate"][..], &["review", "--fail-on", "violated"]] {
            let run = repo.run(command);
            assert!(run.status == Some(1) && run.stdout.contains(words), "{typed}: {run}");
        }
    }
    repo.write_fact("other");
    put("checks: [{paths: src");
    assert_eq!(
        repo.run(&["review", "--fail-on", "violated"]).json()["unchecked"][0]["cause"],
        "unreadable-record"
    );
}

#[test]
fn an_event_with_checks_has_a_key_that_makes_the_first_release_warn() {
    let repo = ruled();
    repo.write_fact("plain");
    let uses = |line: &str| serde_json::from_str::<Value>(line).unwrap()["data"]["uses"].clone();
    assert_eq!(Vec::from_iter(repo.read(LOG).lines().map(uses)), [json!(["checks"]), Value::Null]);
    assert_eq!(repo.run(&["list"]).ok().stderr, "");
}

#[test]
fn review_names_the_file_that_raised_a_count_first() {
    let repo = project();
    write(&repo, json!({"paths": ["src/router/*.ts"], "max": 2})).ok();
    repo.commit_all("Add the rule");
    for name in ["linear", "trie", "zigzag"] {
        repo.put(&format!("src/router/{name}.ts"), "// Edited\n");
    }
    let check = &repo.json(&["review"])["violated"][0]["checks"][0];
    assert_eq!((&*places(check)[0], &check["count_before"]), ("src/router/zigzag.ts", &json!(2)));
}
