//! What a checkout shows follows git, with no hook and no set-up.

use serde_json::json;

use crate::support::audit::{LOG, ask, column, fact, finding};
use crate::support::{BINARY, Repo, eventually};

const LAYOUTS: [&str; 2] = ["single", "segments"];

/// A repository whose last commit holds the record `fact.first`.
pub fn started(layout: &str) -> Repo {
    let repo = Repo::new();
    repo.json(&["init", "--log", layout]);
    repo.write_fact("first");
    repo.commit_all("First record");
    repo
}

/// Asserts which facts are shown, and that no other is in any file after a sync.
#[track_caller]
fn assert_shows(repo: &Repo, slugs: &[&str]) {
    let library = repo.library();
    let ids: Vec<String> = slugs.iter().map(|slug| format!("fact.{slug}")).collect();
    assert_eq!(column(&library, "SELECT concept_id FROM records_current ORDER BY 1"), ids);
    ask(&library, "sync", json!({}));
    let text = String::from_utf8(repo.base_files().into_values().flatten().collect()).unwrap();
    for slug in ["x", "y"] {
        assert_eq!(text.contains(&format!("fact.{slug}")), slugs.contains(&slug), "{slug}");
    }
}

#[test]
fn a_running_server_sees_a_pull_and_only_adds_to_the_log() {
    let a = started("single");
    let b = a.clone_as("b");
    let mut server = b.server();
    assert_eq!(server.call("kb_list", json!({})).as_array().unwrap().len(), 1);
    a.write_fact("x");
    a.commit_all("X");
    b.git(&["pull", "-q"]);
    server.write_fact("y");

    let listed = server.call("kb_list", json!({}));
    let ids: Vec<_> = listed.as_array().unwrap().iter().map(|record| &record["conceptId"]).collect();
    assert_eq!(ids, ["fact.first", "fact.x", "fact.y"]);
    assert_eq!(b.git(&["diff", "--numstat", "HEAD~", "--", LOG]), format!("2\t0\t{LOG}"));
}

#[test]
fn a_record_stays_on_its_branch() {
    for layout in LAYOUTS {
        let repo = started(layout);
        repo.git(&["switch", "-qc", "topic"]);
        repo.write_fact("x");
        repo.commit_all("X");
        repo.git(&["switch", "-q", "main"]);
        repo.write_fact("y");
        assert_shows(&repo, &["first", "y"]);
        repo.commit_all("Y");
        repo.git(&["switch", "-q", "topic"]);
        assert_shows(&repo, &["first", "x"]);
    }
}

#[test]
fn a_reset_and_a_stash_take_a_record_away_and_bring_it_back() {
    for layout in LAYOUTS {
        let repo = started(layout);
        repo.write_fact("x");
        repo.git(&["stash", "-qu"]);
        assert_shows(&repo, &["first"]);
        repo.git(&["stash", "pop", "-q"]);
        assert_shows(&repo, &["first", "x"]);

        let with_x = repo.commit_all("X");
        repo.git(&["reset", "-q", "--hard", "HEAD~"]);
        repo.write_fact("y");
        assert_shows(&repo, &["first", "y"]);
        repo.commit_all("Y");
        repo.git(&["reset", "-q", "--hard", &with_x]);
        assert_shows(&repo, &["first", "x"]);
    }
}

#[test]
fn a_rebase_keeps_both_sides() {
    for layout in LAYOUTS {
        let a = started(layout);
        let b = a.clone_as("b");
        for (repo, slug) in [(&a, "x"), (&b, "y")] {
            repo.write_fact(slug);
            repo.json(&["commit", slug]);
        }
        b.git(&["pull", "-q", "--rebase"]);
        assert_shows(&b, &["first", "x", "y"]);
        b.git(&["reset", "-q", "--hard", "HEAD~"]);
        assert_shows(&b, &["first", "x"]);
    }
}

#[test]
fn with_segments_a_revert_or_a_cherry_pick_moves_exactly_its_own_events() {
    let repo = started("segments");
    let [x, y] = ["x", "y"].map(|slug| {
        repo.write_fact(slug);
        repo.commit_all(slug)
    });
    repo.git(&["revert", "--no-edit", &x]);
    assert_shows(&repo, &["first", "y"]);
    repo.git(&["switch", "-qc", "other", &format!("{x}~")]);
    repo.git(&["cherry-pick", &y]);
    assert_shows(&repo, &["first", "y"]);
    repo.git(&["cherry-pick", &x]);
    assert_shows(&repo, &["first", "x", "y"]);
}

#[test]
fn a_clone_with_other_settings_has_everything_and_changes_nothing() {
    for layout in LAYOUTS {
        let repo = started(layout);
        let library = repo.library();
        ask(&library, "kb_write", fact("x", "Ünïcode İ 数据库"));
        ask(&library, "kb_answer", json!({"conceptId": "fact.x", "answer": "One line.\nAnother."}));
        ask(&library, "kb_no_decision", json!({"reason": "Nothing to decide."}));
        ask(&library, "upsert_subsystem", json!({"id": "core", "name": "Core"}));
        ask(&library, "add_finding", finding("F-1"));
        repo.json(&["commit", "Everything"]);
        repo.git(&["clone", "-q", "-c", "core.autocrlf=true", ".", "../far"]);
        let far = repo.at("../far").with_env("TZ", "Pacific/Kiritimati").with_env("LC_ALL", "tr_TR.UTF-8");
        assert!(far.read(".fieldbook/fact.x.md").contains("\r\n"));

        let alike =
            ["list", "load", "log", "query 数据库", "show fact.x", "trace fact.x", "validate", "search sum"];
        for read in alike.into_iter().chain(["get-survey --kind findings", "why src/lib.rs"]) {
            let words: Vec<&str> = read.split(' ').collect();
            assert_eq!(far.run(&words).ok().to_string(), repo.run(&words).to_string(), "{read}");
        }
        for read in ["catalog", "pack fact.x", "context", "doctor", "next", "review", "info", "index", "sync"]
        {
            far.run(&read.split(' ').collect::<Vec<_>>()).ok();
            assert_eq!(far.status(), "", "{read}");
        }
    }
}

#[test]
fn segments_merge_with_no_attributes_in_force() {
    let repo = started("segments");
    repo.put(".git/info/attributes", "* !merge\n");
    for slug in ["x", "y"] {
        repo.git(&["switch", "-qc", slug, "main"]);
        repo.write_fact(slug);
        repo.json(&["no-decision", slug]);
        repo.pipe(&["upsert-subsystem"], json!({"id": slug, "name": slug})).ok();
        repo.pipe(&["add-finding"], finding(&format!("F-{slug}"))).ok();
        repo.json(&["commit", slug]);
    }
    repo.git(&["merge", "-q", "--no-edit", "x"]);

    assert_eq!(repo.record_ids(), ["decision.none", "fact.first", "fact.x", "fact.y"]);
    let library = repo.library();
    assert_eq!(column(&library, "SELECT finding_id FROM finding_state_current ORDER BY 1"), ["F-x", "F-y"]);
    assert_eq!(
        column(&library, "SELECT operation FROM event_log WHERE operation = 'seed_concerns'").len(),
        1
    );
    assert_eq!(repo.json(&["info"])["totals"]["contested"], 0);
    repo.json(&["sync"]);
    assert_eq!(repo.status(), "");
}

#[test]
fn a_base_converts_to_segments_and_still_merges_a_branch_from_before() {
    let repo = started("single");
    repo.json(&["commit", "Pages"]);
    repo.git(&["switch", "-qc", "older"]);
    repo.write_fact("x");
    repo.commit_all("X");
    repo.git(&["switch", "-q", "main"]);
    let log = repo.read(LOG);

    repo.json(&["init", "--log", "segments"]);
    repo.write_fact("y");
    repo.json(&["commit", "Convert"]);
    assert_eq!((repo.read(LOG), repo.status()), (log, String::new()));
    assert_eq!(repo.git(&["ls-files", ".fieldbook/INDEX.md"]), "");
    assert_eq!(repo.git(&["ls-files", ".fieldbook/log"]).lines().count(), 1);

    repo.git(&["merge", "-q", "--no-edit", "older"]);
    assert_shows(&repo.clone_as("clone"), &["first", "x", "y"]);
    repo.json(&["init", "--log", "single"]);
    repo.write_fact("z");
    assert!(repo.read(LOG).contains("fact.z"));
    assert_shows(&repo, &["first", "x", "y", "z"]);
}

/// Writes a record and a finding from `from`, and commits them to the base of `root`.
#[track_caller]
fn assert_works(from: &Repo, root: &Repo, slug: &str) {
    from.write_fact(slug);
    from.pipe(&["add-finding"], finding(slug)).ok();
    assert_eq!(from.json(&["commit", slug])["committed"], true);
    assert!(root.git(&["show", &format!("HEAD:{LOG}")]).contains(&format!("fact.{slug}")));
    assert_eq!(from.record_ids(), [format!("fact.{slug}")]);
    assert_eq!(from.json(&["get-survey", "--kind", "evidence"])["items"][0]["drift"], "intact");
}

#[test]
fn a_subfolder_a_worktree_and_a_submodule_each_use_their_checkouts_base() {
    let repo = Repo::new();
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.git(&["submodule", "add", "-q", repo.clone_as("library").dir.to_str().unwrap(), "vendor"]);
    repo.commit_all("Add a submodule");
    assert_works(&repo.at("src"), &repo, "outer");
    assert_works(&repo.at("../linked"), &repo.at("../linked"), "linked");
    assert_works(&repo.at("vendor/src"), &repo.at("vendor"), "inner");
    assert_eq!(repo.record_ids(), ["fact.outer"]);
}

#[test]
fn sha256_reftable_and_a_repository_with_no_commit_all_work() {
    for (option, has_commit) in
        [("--object-format=sha256", true), ("--ref-format=reftable", true), ("-q", false)]
    {
        let repo = Repo::without_git();
        if repo.try_git(&["init", option]).stderr.contains("unknown option") {
            eprintln!("this git is too old for {option}");
            continue;
        }
        repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a + b\n}\n");
        if has_commit {
            repo.commit_all("Start");
        }
        assert_works(&repo, &repo, "x");
    }
}

#[test]
fn a_write_during_a_slow_checkout_is_refused() {
    let repo = started("single");
    repo.git(&["switch", "-qc", "topic"]);
    repo.write_fact("x");
    repo.put(".a-slow-file", "It sorts before the base.");
    repo.commit_all("X");
    repo.git(&["switch", "-q", "main"]);
    repo.put(".git/info/attributes", ".a-slow-file filter=slow\n");
    repo.git(&[
        "config",
        "filter.slow.smudge",
        "touch ../inside; while [ -e ../gate ]; do sleep 0.05; done; cat",
    ]);
    repo.put("../gate", "");
    std::thread::scope(|scope| {
        scope.spawn(|| repo.git(&["switch", "-q", "topic"]));
        eventually("git is in the filter", || repo.outside("inside").exists());
        let run = repo.pipe(&["write", "fact"], &fact("y", "y")["input"]);
        std::fs::remove_file(repo.outside("gate")).unwrap();
        assert!(run.refused("busy").contains("index.lock"));
    });
    assert_shows(&repo, &["first", "x"]);
}

#[test]
fn a_checkout_at_any_point_of_a_write_loses_nothing_that_is_acknowledged() {
    let start = started("single");
    start.git(&["switch", "-qc", "topic"]);
    start.write_fact("x");
    start.commit_all("X");
    for point in ["write:append", "write:sync", "write:commit", "write:confirm"] {
        let repo = start.copy_as("copy");
        let (gate, trace) = (repo.outside("gate"), repo.outside(&format!("trace-{point}")));
        repo.put("../gate", "");
        let paused = (repo.with_env("FIELDBOOK_TEST_FAULT", format!("pause@{point}")))
            .with_env("FIELDBOOK_TEST_PAUSE", &gate)
            .with_env("FIELDBOOK_TEST_TRACE", &trace);
        let run = std::thread::scope(|scope| {
            let writer = scope.spawn(|| paused.run(&["status", "fact.first", "rejected"]));
            eventually(point, || std::fs::read_to_string(&trace).is_ok_and(|trace| trace.contains(point)));
            repo.git(&["switch", "-qf", "main"]);
            std::fs::remove_file(&gate).unwrap();
            writer.join().unwrap()
        });
        assert!(run.refused("busy").contains("not confirmed"), "{point}");
        assert!(!repo.read(LOG).contains("status:rejected"), "{point}");
        repo.json(&["recover", "--all"]);
        assert_eq!(repo.json(&["show", "fact.first"])["status"], "rejected", "{point}");
    }
}

#[test]
fn a_hook_of_git_commit_may_write() {
    let repo = started("single");
    let script = format!("#!/bin/sh\n'{BINARY}' status fact.first rejected && git add .fieldbook\n");
    repo.put(".git/hooks/pre-commit", script);
    crate::support::make_executable(repo.path(".git/hooks/pre-commit"));
    repo.put("src/lib.rs", "");
    repo.git(&["commit", "-qam", "Change"]);
    assert!(repo.git(&["show", &format!("HEAD:{LOG}")]).contains("status:rejected"));
}

#[test]
fn recover_lists_what_a_reset_took_and_puts_it_back_byte_for_byte() {
    for layout in LAYOUTS {
        let repo = started(layout);
        repo.write_fact("x");
        repo.write_fact("y");
        let whole = repo.base_files();
        repo.commit_all("X and Y");
        repo.git(&["reset", "-q", "--hard", "HEAD~"]);

        let left = repo.json(&["recover"])["items"].clone();
        assert_eq!([&left[0]["conceptId"], &left[1]["conceptId"]], ["fact.x", "fact.y"]);
        assert!(repo.run(&["recover", "no-such-event"]).refused("not_found").contains("no-such-event"));
        assert_eq!(repo.status(), "");
        repo.json(&["recover", left[0]["id"].as_str().unwrap()]);
        assert_eq!(repo.record_ids(), ["fact.first", "fact.x"]);
        repo.json(&["recover", "--all"]);
        assert!(repo.base_files() == whole);
        assert_eq!(repo.json(&["recover"])["total"], 0);
    }
}

#[test]
fn recover_brings_back_a_whole_base_that_was_never_committed() {
    let repo = Repo::new();
    repo.write_fact("x");
    repo.git(&["clean", "-qfd"]);
    assert_eq!(repo.record_ids(), [""; 0]);
    repo.json(&["recover", "--all"]);
    assert_shows(&repo, &["x"]);
}
