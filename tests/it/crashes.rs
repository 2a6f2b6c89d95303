//! Kills the process, and separately fails its I/O, at every fault point that a command passes.
//!
//! The points are read from the command's own trace, so a new one is covered without a change here.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::{Value, json};

use crate::frozen;
use crate::polling;
use crate::support::audit::{LOG, ask, column, damage, fact, files_under, finding};
use crate::support::{Repo, Run, has_git};

const NOW: &str = "2026-03-04T05:06:07Z";

struct Scenario {
    start: Repo,
    /// Runs on each copy of `start`, just before the command.
    prepare: fn(&Repo),
    command: &'static [&'static str],
    input: Value,
}

impl Scenario {
    fn new(start: Repo, command: &'static [&'static str], input: Value) -> Self {
        Self { start, prepare: |repo| drop(state(repo)), command, input }
    }

    fn run_on_a_copy(&self, variable: &str, value: &str) -> (Repo, Run) {
        let repo = self.start.copy_as("copy").at_time(NOW);
        let_files_age();
        (self.prepare)(&repo);
        let_files_age();
        let run = repo.with_env(variable, value).pipe(self.command, &self.input);
        (repo, run)
    }

    /// Breaks the command at each point. The base must then answer as it did before or as it does
    /// after, and the same command must lead to the same files as if nothing had happened.
    fn break_everywhere(&self, expected_points: &[&str]) {
        let before = state(&self.start.copy_as("copy"));
        let trace = self.start.outside("trace");
        let (whole, run) = self.run_on_a_copy("FIELDBOOK_TEST_TRACE", trace.to_str().unwrap());
        run.ok();
        let (after, ending) = (state(&whole), settle(&whole));
        let (trace, mut passes) = (whole.read(trace.to_str().unwrap()), HashMap::new());
        for point in trace.lines() {
            let nth = *passes.entry(point).and_modify(|count| *count += 1).or_insert(1);
            // The first few passes and the last stand for a long run of like files.
            if nth > 3 && nth < trace.lines().filter(|other| *other == point).count() {
                continue;
            }
            for action in ["kill", "fail"] {
                let fault = format!("{action}@{point}#{nth}");
                let (repo, run) = self.run_on_a_copy("FIELDBOOK_TEST_FAULT", &fault);
                let now = state(&repo);
                match (action, run.status) {
                    ("kill", _) if run.was_killed() => {
                        assert!(now == before || now == after, "{fault}: half applied: {now:?}")
                    }
                    ("fail", Some(0)) => assert_eq!(now, after, "{fault}: acknowledged and lost"),
                    ("fail", Some(1)) => {
                        assert_eq!(now, before, "{fault}: refused and written");
                        run.refused("io");
                    }
                    _ => panic!("{fault}: {run}"),
                }
                if now == before {
                    repo.pipe(self.command, &self.input).ok();
                }
                assert_eq!(settle(&repo), ending, "{fault}");
                assert_eq!(damage(&repo.library()), [] as [Value; 0], "{fault}");
            }
        }
        let unpassed: Vec<_> = expected_points.iter().filter(|point| !passes.contains_key(**point)).collect();
        assert!(unpassed.is_empty(), "{unpassed:?} are not in:\n{trace}");
    }
}

/// A file that is read within a tick of its last change is read again by the next call. Without this
/// wait, which points a command passes would depend on the speed of the machine.
fn let_files_age() {
    std::thread::sleep(std::time::Duration::from_millis(20));
}

/// The records and findings that are served.
fn state(repo: &Repo) -> Vec<String> {
    let sql = "SELECT json_array(concept_id, title, status, superseded_by) FROM records_current
               UNION SELECT json_array(finding_id, severity) FROM finding_state_current
               UNION SELECT 'evidence: ' || count(*) FROM evidence_current ORDER BY 1";
    column(&repo.library(), sql)
}

/// Syncs, and gives what git sees, the text of the records and the names of the local files.
fn settle(repo: &Repo) -> Vec<String> {
    ask(&repo.library(), "sync", json!({}));
    let status = if has_git() { repo.status() } else { String::new() };
    let status = status.lines().filter(|line| !line.contains(".fieldbook/log/")).map(str::to_owned);
    let records = repo.base_files().into_iter().filter(|(name, _)| name.starts_with("fact."));
    let local = files_under(&repo.path(".fieldbook/.local"), "saved").into_keys();
    // These come and go: SQLite's own files, the lock files of Windows, and git's answers, which the next write asks for again.
    let local =
        local.filter(|name| !["-wal", "-shm", ".lock", ".json"].iter().any(|end| name.ends_with(end)));
    status.chain(records.map(|(_, text)| String::from_utf8(text).unwrap())).chain(local).collect()
}

fn base_with_a_record(layout: &str) -> Repo {
    let repo = Repo::new();
    repo.json(&["init", "--log", layout]);
    repo.write_fact("old");
    repo.commit_all("Record");
    repo
}

fn replacement() -> Value {
    json!({"slug": "new", "title": "New", "why": "It replaces the old one.", "supersedes": ["fact.old"]})
}

const WRITE_POINTS: &[&str] =
    &["write:append", "write:sync", "replace:write", "replace:rename", "write:commit", "write:confirm"];
const CREATE_POINTS: &[&str] = &["create:fill", "create:rename", "migrate:identity", "draft:rename"];
const EXPORT_POINTS: &[&str] =
    &["sync:checkpoint", "export:records", "export:findings", "export:pages", "commit:git"];
const INTAKE_POINTS: &[&str] = &["intake:log", "intake:files", "intake:commit"];
const MIGRATE_POINTS: &[&str] = &["migrate:backup", "migrate:apply", "migrate:ledger"];

#[test]
fn a_write_to_two_records_survives_a_crash_at_any_point() {
    Scenario::new(base_with_a_record("single"), &["write", "fact"], replacement())
        .break_everywhere(WRITE_POINTS);
}

#[test]
fn a_finding_written_as_segments_survives_a_crash_at_any_point() {
    Scenario::new(base_with_a_record("segments"), &["add-finding"], finding("F-1"))
        .break_everywhere(&["replace:rename", "write:commit"]);
}

#[test]
fn the_write_that_makes_the_base_survives_a_crash_at_any_point() {
    Scenario::new(Repo::new(), &["write", "fact"], fact("first", "First")["input"].clone())
        .break_everywhere(CREATE_POINTS);
}

#[test]
fn a_commit_that_adopts_mends_and_exports_survives_a_crash_at_any_point() {
    let repo = base_with_a_record("single");
    repo.write_fact("broken");
    repo.put(".fieldbook/fact.broken.md", "---\ntitle: [\n---\n");
    repo.edit(".fieldbook/fact.old.md", "title: old", "title: Edited by hand");
    Scenario::new(repo, &["commit", "Publish"], json!({})).break_everywhere(EXPORT_POINTS);
}

#[test]
fn an_import_survives_a_crash_at_any_point() {
    let repo = base_with_a_record("single");
    for name in ["0001-one", "0002-two"] {
        repo.put(
            &format!("adr/{name}.md"),
            format!("# {name}\n\n## Status\n\nAccepted\n\n## Decision\n\nYes.\n"),
        );
    }
    Scenario::new(repo, &["import", "adr", "adr"], json!({})).break_everywhere(&["write:sync"]);
}

#[test]
fn taking_in_changed_text_survives_a_crash_at_any_point() {
    let repo = base_with_a_record("single");
    let (log, old) = (repo.read(LOG), repo.read(".fieldbook/fact.old.md"));
    repo.pipe(&["write", "fact"], replacement()).ok();
    let pulled = repo.base_files();
    repo.put(LOG, log);
    repo.put(".fieldbook/fact.old.md", old);
    std::fs::remove_file(repo.path(".fieldbook/fact.new.md")).unwrap();
    assert_eq!(repo.record_ids(), ["fact.old"]);
    pulled.iter().for_each(|(name, text)| repo.at(".fieldbook").put(name, text));
    Scenario { prepare: |_| {}, ..Scenario::new(repo, &["list"], json!({})) }.break_everywhere(INTAKE_POINTS);
}

#[test]
fn a_migration_survives_a_crash_at_any_point() {
    let scenario =
        Scenario::new(frozen::thaw(1), &["status", "fact.cache-is-per-tenant", "rejected"], json!({}));
    Scenario { prepare: |_| {}, ..scenario }.break_everywhere(MIGRATE_POINTS);
}

#[test]
fn every_fault_point_in_the_source_is_passed_by_a_test() {
    let marks = regex::Regex::new(r#"(?:point|step)\("([a-z]+:[a-z]+)"\)"#).unwrap();
    let sources = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    let text = String::from_utf8_lossy(&sources.into_values().flatten().collect::<Vec<_>>()).into_owned();
    let marked: BTreeSet<&str> = marks.captures_iter(&text).map(|found| found.extract::<1>().1[0]).collect();
    let passed =
        [WRITE_POINTS, CREATE_POINTS, EXPORT_POINTS, INTAKE_POINTS, MIGRATE_POINTS, polling::POINTS].concat();
    assert_eq!(marked, BTreeSet::from_iter(passed));
}

#[test]
fn a_server_that_is_killed_after_its_reply_has_kept_the_write() {
    for layout in ["single", "segments"] {
        let repo = base_with_a_record(layout);
        let mut server = repo.server();
        server.call("kb_status", json!({"conceptId": "fact.old", "status": "rejected"}));
        server.call("add_finding", finding("F-1"));
        drop(server);
        std::fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
        assert_eq!(
            state(&repo),
            [r#"["F-1","LOW"]"#, r#"["fact.old","old","rejected",null]"#, "evidence: 1"]
        );
    }
}
