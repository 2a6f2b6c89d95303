//! What strauss-kb, jj and markdown formatters make of a base's files.

use serde_json::json;

use super::{FILE, LOG, committed, status};
use crate::support::Repo;

/// Logs an operation as strauss-kb does.
fn log_foreign(repo: &Repo, at: &str, operation: &str) {
    let log = std::fs::read_to_string(repo.path(LOG)).unwrap_or_default();
    let entry = json!({"at": at, "by": "other", "operation": operation, "conceptId": "fact.a"});
    repo.put(LOG, format!("{log}{entry}\n"));
}

#[test]
fn another_tools_write_back_to_an_earlier_state_stands() {
    // In one file, the order of the lines counts and not the clock.
    for (layout, at, operation) in [
        ("single", "2001-01-01T00:00:00Z", "status:accepted"),
        ("single", "2001-01-01T00:00:00Z", "overwrite"),
        ("segments", "2101-01-01T00:00:00Z", "status:accepted"),
    ] {
        let repo = committed(layout);
        let earlier = repo.read(FILE);
        repo.run(&["status", "fact.a", "rejected"]).ok();
        repo.put(FILE, earlier);
        assert_eq!(status(&repo), "rejected");
        log_foreign(&repo, at, operation);
        assert_eq!(status(&repo), "accepted");
        assert_eq!(repo.json(&["sync"])["adopted"], 1);
        repo.commit_all("Set back");
        assert_eq!(status(&repo.clone_as("clone")), "accepted");
    }
}

#[test]
fn an_entry_that_does_not_explain_an_old_file_leaves_it_stale() {
    let repo = committed("single");
    let earlier = repo.read(FILE);
    log_foreign(&repo, "2101-01-01T00:00:00Z", "status:accepted");
    repo.run(&["status", "fact.a", "rejected"]).ok();
    repo.put(FILE, earlier);
    assert_eq!(status(&repo), "rejected");
    for operation in ["verify:refused", "status:rejected"] {
        log_foreign(&repo, "2101-01-02T00:00:00Z", operation);
        assert_eq!(status(&repo), "rejected", "{operation}");
    }
}

/// A conflict over one line, in jj's diff style and in its snapshot style.
fn jj_conflicts(base: &str, ours: &str, theirs: &str) -> [String; 2] {
    let removed = if base.is_empty() { String::new() } else { format!("-{base}") };
    let sides = [
        format!(
            "%%%%%%% diff from: base\n{} to: ours\n{removed}+{ours}+++++++ theirs\n{theirs}",
            "\\".repeat(7)
        ),
        format!("+++++++ ours\n{ours}------- base\n{base}+++++++ theirs\n{theirs}"),
    ];
    sides.map(|sides| format!("<<<<<<< conflict 1 of 1\n{sides}>>>>>>> conflict 1 of 1 ends\n"))
}

#[test]
fn both_sides_of_a_jj_conflict_in_the_log_are_read_and_mended() {
    let repo = committed("single");
    repo.write_fact("b");
    repo.write_fact("c");
    let log = repo.read(LOG);
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    for (style, conflict) in jj_conflicts("", lines[1], lines[2]).into_iter().enumerate() {
        let clone = repo.clone_as(&format!("clone-{style}"));
        clone.put(LOG, format!("{}{conflict}", lines[0]));
        assert_eq!(clone.record_ids(), ["fact.a", "fact.b", "fact.c"]);
        assert!(clone.run(&["list"]).ok().stderr.contains("conflict marker"));
        clone.run(&["doctor", "--fix"]).ok();
        assert_eq!(clone.read(LOG), log);
    }
}

#[test]
fn a_jj_conflict_in_a_records_file_is_no_edit() {
    let repo = committed("single");
    let file = repo.read(FILE);
    for conflict in jj_conflicts("Old.\n", "Ours.\n", "Theirs.\n") {
        for conflicted in [format!("{file}\n{conflict}"), format!("{file}\n```\n{conflict}```\n")] {
            repo.put(FILE, conflicted);
            assert_eq!(repo.json(&["sync"])["adopted"], 0);
            assert_eq!(repo.read(FILE), file);
        }
    }
}

#[test]
fn a_formatted_file_is_left_alone_and_an_edit_to_it_is_an_edit() {
    let repo = Repo::new();
    let claim = "Limits are *hard*:\n* one\n* two\n\n|a|b|\n|-|-|\n|1|2|";
    let input = json!({"slug": "a", "title": "a: b", "why": "A long reason.", "sections": {"Claim": claim}});
    repo.pipe(&["write", "fact"], input).ok();
    let formatted = (repo.read(FILE))
        .replace("\"a: b\"", "'a: b'")
        .replace("A long reason.", "\n  A long\n  reason.")
        .replace("---\n##", "---\n\n##")
        .replace("*hard*:\n* one\n* two", "_hard_:\n\n- one\n- two")
        .replace("|a|b|\n|-|-|\n|1|2|", "| a   | b   |\n| --- | --- |\n| 1   | 2   |");
    repo.put(FILE, &formatted);
    let run = repo.run(&["sync"]).ok();
    assert_eq!((&run.json()["adopted"], run.stderr.as_str()), (&json!(0), ""));
    assert_eq!(repo.read(FILE), formatted);

    repo.run(&["status", "fact.a", "rejected"]).ok();
    repo.put(FILE, &formatted);
    assert_eq!(status(&repo), "rejected");
    repo.put(FILE, formatted.replace("_hard_", "hard"));
    assert_eq!(repo.json(&["sync"])["adopted"], 1);
}
