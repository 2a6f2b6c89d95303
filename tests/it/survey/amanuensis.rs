//! `import amanuensis`, and `carry-findings` from such a store.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{CACHE, column, warnings};
use crate::support::Repo;

/// A project whose cache had a defect and lost it, and a store beside it that knows of that.
struct Surveyed {
    repo: Repo,
    database: PathBuf,
    /// Open throughout, so the rows are in the `-wal` file, as they are while Amanuensis runs.
    writer: Connection,
}

impl Surveyed {
    fn new() -> Self {
        let repo = Repo::new();
        repo.put("src/cache.rs", CACHE);
        let old = repo.commit_all("Add a cache");
        repo.put(
            "src/cache.rs",
            CACHE.replace("self.entries.remove(0);", "self.entries.drain(..1.min(self.entries.len()));"),
        );
        let fix = repo.commit_all("Evict from an empty cache");
        fs::create_dir(repo.outside("store")).unwrap();
        let database = repo.outside("store/memory.db");
        let writer = Connection::open(&database).unwrap();
        writer.pragma_update(None, "journal_mode", "wal").unwrap();
        writer.execute_batch(include_str!("amanuensis/tables.sql")).unwrap();
        let rows =
            include_str!("amanuensis/survey.sql").replace("$OLD", &old[..7]).replace("$FIX", fix.trim());
        writer.execute_batch(&rows).unwrap();
        Self { repo, database, writer }
    }

    fn after(sql: &str) -> Self {
        let surveyed = Self::new();
        surveyed.writer.execute_batch(sql).unwrap();
        surveyed
    }

    fn arguments(&self) -> [&str; 3] {
        ["import", "amanuensis", self.database.to_str().unwrap()]
    }

    fn import(&self) -> Value {
        self.repo.json(&self.arguments())
    }

    fn item(&self, kind: &str, id: &str) -> Value {
        self.repo.json(&["get-survey", "--kind", kind, "--id", id])["items"][0].clone()
    }

    fn source_files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = fs::read_dir(self.repo.outside("store")).unwrap().map(|entry| entry.unwrap().path());
        // Closing the shared-memory file would drop the writer's locks.
        let files = entries.filter(|path| !path.to_string_lossy().ends_with("-shm"));
        let mut files: Vec<_> = files.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        files.sort();
        files
    }
}

/// Each object of a list as one line of these keys.
fn lines(list: &Value, keys: &[&str]) -> String {
    let columns: Vec<_> = keys.iter().map(|key| column(list, key)).collect();
    let line = |row: usize| columns.iter().map(|column| &*column[row]).collect::<Vec<_>>().join(" ");
    (0..columns[0].len()).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_row_arrives_once_and_the_source_stays_as_it_is() {
    let surveyed = Surveyed::new();
    let before = surveyed.source_files();
    let report = surveyed.import();
    let counts = "subsystem 3\nfile 3\nevidence 6\nclaim 4\nfinding 4\nconcern 2\ndisposition 2\nseam 1\nterm 1\nnote 2\n\
                  contradiction 1\ncarried 2";
    assert_eq!(lines(&report["counts"], &["kind", "in_source"]), counts);
    assert_eq!(lines(&report["counts"], &["kind", "imported"]), counts);
    assert_eq!(report["not_imported"], json!({"sessions": 1}));
    for (kind, total) in
        [("claims", 4), ("findings", 4), ("files", 3), ("concerns", 2), ("notes", 2), ("carried", 2)]
    {
        assert_eq!(surveyed.repo.json(&["get-survey", "--kind", kind])["total"], total, "{kind}");
    }
    assert!(surveyed.source_files() == before);

    surveyed.repo.commit_all("Import the survey");
    assert_eq!(lines(&surveyed.import()["counts"], &["kind", "already_here"]), counts);
    assert_eq!(surveyed.repo.status(), "");
}

#[test]
fn a_citation_is_checked_at_its_commit_or_else_kept_and_marked() {
    let surveyed = Surveyed::new();
    let report = surveyed.import();
    let unchecked = column(&report["unchecked"], "reason");
    assert_eq!(unchecked.len(), 2, "{report}");
    assert!(unchecked[0].contains("no definition of Cache::purge"), "{report}");
    assert_eq!(unchecked[1], "src/lib.rs:1-3: this clone has no commit 0badc0de");

    let places = |claim: &str| {
        let evidence = surveyed.item("claims", claim)["evidence"].as_array().unwrap().clone();
        evidence
            .iter()
            .map(|one| one["location"]["line_range"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(places("order-1"), ["1-2", "7", "6-11"]);
    assert!(column(&report["remarks"], "reason").iter().any(|reason| reason.contains("the insert method")));
    assert_eq!(warnings(&surveyed.item("claims", "order-2")), ["nearby-changed"]);

    let known = surveyed.repo.json(&["why", "src/lib.rs"]);
    assert_eq!(warnings(&known["claims"][0]), ["drift-unknown"]);
    let evidence = surveyed.item("evidence", report["unchecked"][1]["id"].as_str().unwrap());
    assert_eq!(
        (&evidence["symbol"], &evidence["note"]),
        (&json!("add"), &json!("Quoted in Amanuensis: a + b"))
    );
    assert_eq!(warnings(&surveyed.item("findings", "M1-2")), ["no-evidence"]);

    surveyed.repo.json(&[
        "reanchor",
        "sum",
        "--citation",
        r#"{"file_path": "src/lib.rs", "symbol": "add"}"#,
        "--note",
        "Read it again.",
    ]);
    assert_eq!(warnings(&surveyed.item("claims", "sum")), [""; 0]);
}

#[test]
fn a_status_stands_only_where_the_gates_support_it() {
    let surveyed = Surveyed::new();
    let report = surveyed.import();
    insta::assert_snapshot!(lines(&report["lowered"], &["kind", "id", "from", "to"]), @r"
    file M-1:src/lib.rs examined candidate
    file ghost:../outside.rs candidate irrelevant
    disposition C-1:K-1 code-verified name-inferred
    finding M1-1 verified-fixed fixed-pending-verification
    subsystem M-1 adversarial structural
    ");
    assert_eq!(report["lowered"][4]["reason"], "for `concerns`, it has no `structure` narrative");
    let subsystems = surveyed.repo.json(&["get-survey", "--kind", "subsystems"]);
    let statuses =
        "Cache mapped Keeps recent entries.\nMaths structural null\nghost unmapped null\nWeb deferred null";
    assert_eq!(lines(&subsystems["items"], &["name", "status", "purpose"]), statuses);
    let fixed = surveyed.item("findings", "C1-1");
    assert_eq!((&fixed["state"], warnings(&fixed).len()), (&json!("verified-fixed"), 0));
    assert_eq!(fixed["fix_sha"], surveyed.repo.git(&["rev-parse", "HEAD"]).trim());
    assert_eq!(column(&fixed["resolutions"], "state"), ["fixed-pending-verification", "verified-fixed"]);
}

#[test]
fn a_verification_from_before_the_fix_does_not_stand() {
    let surveyed =
        Surveyed::after("UPDATE finding_resolution_events SET evidence_id = 3 WHERE evidence_id = 6");
    surveyed.import();
    assert_eq!(surveyed.item("findings", "C1-1")["state"], "fixed-pending-verification");
    let verify = [
        "verify-finding-fix",
        "--finding-id",
        "C1-1",
        "--verification-note",
        "Ran it.",
        "--citations",
        "src/cache.rs:evict",
    ];
    assert_eq!(surveyed.repo.json(&verify)["resolution_state"], "verified-fixed");
}

#[test]
fn claims_keep_their_history_and_follow_a_later_supersession() {
    let surveyed = Surveyed::new();
    surveyed.import();
    let (old, new) = (surveyed.item("claims", "order-1"), surveyed.item("claims", "order-2"));
    assert_eq!(
        (&old["superseded_by"], &old["closed_reason"]),
        (&json!(["order-2"]), &json!("Index 0 is the oldest."))
    );
    assert_eq!((&new["supersedes"], &new["subsystem_id"]), (&json!("order-1"), &json!("C-1")));
    assert_eq!(
        (&new["recorded_at"], &new["challenges"][0]["outcome"]),
        (&json!("2026-03-03T10:00:00.000Z"), &json!("survived"))
    );
    assert_eq!(surveyed.item("claims", "purge")["state"], "invalidated");

    let later = "INSERT INTO claims VALUES ('order-3', 'C-1/order', 'One leaves.', 'observation', NULL, '2026-04-01');
        INSERT INTO claim_evidence VALUES ('order-3', 6, 'supports');
        INSERT INTO claim_supersessions VALUES ('order-2', 'order-3', 'More exact.', 6)";
    surveyed.writer.execute_batch(later).unwrap();
    surveyed.import();
    let current = surveyed.repo.json(&[
        "get-survey",
        "--kind",
        "claims",
        "--state",
        "current",
        "--subsystem-id",
        "C-1",
    ]);
    assert_eq!(column(&current["items"], "id"), ["order-3"]);
}

#[test]
fn what_is_here_already_is_never_overwritten() {
    let surveyed = Surveyed::new();
    let own = json!({"finding_id": "c1-1", "symptom": "Ours.", "root_cause": "Ours.", "severity": "low", "citations": [{"file_path": "src/lib.rs"}]});
    surveyed.repo.pipe(&["add-finding"], own).ok();
    surveyed.repo.json(&["upsert-subsystem", "--id", "C-1", "--name", "Our cache"]);
    surveyed.import();
    surveyed.import();
    assert_eq!(surveyed.item("findings", "c1-1")["symptom"], "Ours.");
    assert_eq!(surveyed.item("subsystems", "C-1")["name"], "Our cache");
    assert_eq!(surveyed.repo.json(&["get-survey", "--kind", "findings"])["total"], 5);
    let successor = surveyed.item("carried", "older:X-2")["successor_id"].clone();
    assert_eq!(surveyed.item("findings", successor.as_str().unwrap())["severity"], "HIGH");
}

#[test]
fn an_early_store_has_fewer_tables_and_its_prose_in_files() {
    let surveyed = Surveyed::after(
        "DROP TABLE store_identity; DROP TABLE explanations; DROP TABLE finding_resolution_events;
        ALTER TABLE concerns DROP COLUMN probe;
        INSERT INTO artifacts VALUES ('C-1.md', 'subsystem-survey', 'C-1'), ('../private.md', 'subsystem-survey', 'M-1')",
    );
    fs::write(surveyed.repo.outside("store/C-1.md"), "\u{feff}One vector.\r\n").unwrap();
    fs::write(surveyed.repo.outside("private.md"), "Not for the log.").unwrap();
    let report = surveyed.repo.json(&["import", "amanuensis", "../store"]);
    assert!(
        column(&report["remarks"], "reason")
            .iter()
            .any(|reason| reason.contains("../private.md was not read"))
    );
    assert_eq!(surveyed.item("subsystems", "C-1")["narratives"][0]["body"], "One vector.");
    assert_eq!(surveyed.item("subsystems", "M-1")["narratives"], json!([]));
    assert_eq!(surveyed.item("findings", "C1-1")["state"], "fixed-pending-verification");
    assert!(column(&surveyed.import()["counts"], "imported").iter().all(|count| count == "0"));
}

#[test]
fn a_later_store_has_its_prose_in_narratives_and_in_copies_of_its_files() {
    let surveyed = Surveyed::after(
        "CREATE TABLE narratives (subject_type, subject_id, section, topic, disposition, body);
        INSERT INTO narratives VALUES
          ('subsystem', 'C-1', 'structure', 'Eviction', 'recorded', 'A draft.'),
          ('subsystem', 'C-1', 'structure', 'Locks', 'recorded', 'One lock.'),
          ('subsystem', 'C-1', 'structure', 'Eviction', 'recorded', 'The oldest goes.'),
          ('subsystem', 'C-1', 'structure', 'Locks', 'withdrawn', 'There is none.'),
          ('subsystem', 'C-1', 'challenge', '', 'recorded', 'Tried an empty cache.'),
          ('project', 'project', 'start-here', '', 'recorded', 'Start at the cache.');
        INSERT INTO explanations VALUES (7, 'project', 'project', 'purpose', 'imported', 'For speed.');
        CREATE TABLE imported_artifacts (path, kind, subsystem_id, body);
        CREATE TABLE imported_artifact_withdrawals (path);
        INSERT INTO artifacts VALUES ('M-1.md', 'subsystem-survey', 'M-1');
        INSERT INTO imported_artifacts VALUES
          ('M-1.md', 'subsystem-survey', 'M-1', 'One function.'), ('old.md', 'subsystem-survey', 'M-1', 'Two.');
        INSERT INTO imported_artifact_withdrawals VALUES ('old.md')",
    );
    let report = surveyed.import();
    assert!(!report["remarks"].to_string().contains("was not read"), "{report}");
    let prose = |id| {
        let mut bodies = column(&surveyed.item("subsystems", id)["narratives"], "body");
        bodies.sort();
        bodies
    };
    let structure = "One vector, trimmed on insert.\n\n### Eviction\n\nThe oldest goes.";
    assert_eq!(prose("C-1"), [structure, "Tried an empty cache."]);
    assert_eq!(prose("M-1"), ["One function."]);
    surveyed.repo.json(&["sync"]);
    let page = surveyed.repo.read(".fieldbook/survey/overview.md");
    assert!(
        page.contains("For speed.\n\nA small cache with some arithmetic.\n\nStart at the cache.\n"),
        "{page}"
    );
}

#[test]
fn a_row_that_cannot_be_read_is_named_and_hides_no_other() {
    let surveyed =
        Surveyed::after("UPDATE findings SET symptom = CAST(x'636166e9' AS TEXT) WHERE finding_id = 'M1-2'");
    let run = surveyed.repo.run(&surveyed.arguments());
    assert_eq!(run.status, Some(1), "{run}");
    assert_eq!(
        run.json()["unreadable"],
        json!([{"table": "findings", "row": 3, "reason": "its `symptom` is not UTF-8"}])
    );
    assert_eq!(surveyed.repo.json(&["get-survey", "--kind", "findings"])["total"], 3);
    let carry = ["carry-findings", "--source", "../store", "--reason", "Afresh."];
    assert!(surveyed.repo.run(&carry).refused("unreadable").contains("findings row 3"));
}

#[test]
fn a_secret_refuses_the_import_and_is_named_by_its_owner() {
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let surveyed =
        Surveyed::after(&format!("UPDATE findings SET root_cause = '{token}' WHERE finding_id = 'M1-2'"));
    assert!(surveyed.repo.run(&surveyed.arguments()).refused("secret_detected").contains("finding:M1-2"));
    assert!(!surveyed.repo.path(".fieldbook").exists());
    surveyed.repo.json(&[&surveyed.arguments()[..], &["--allow-secrets"]].concat());
}

#[test]
fn a_file_that_is_no_such_store_is_called_what_it_is() {
    let surveyed = Surveyed::new();
    let repo = &surveyed.repo;
    repo.write_fact("a");
    Connection::open(repo.outside("shop.db")).unwrap().execute_batch("CREATE TABLE findings (id)").unwrap();
    repo.put("memory.sql", "CREATE TABLE findings (id);");
    fs::write(repo.outside("torn.db"), [&b"SQLite format 3\0"[..], &[7; 200]].concat()).unwrap();
    let cases = [
        ("../shop.db", "database of another kind"),
        (".fieldbook/.local/memory.db", "Fieldbook's own database"),
        ("memory.sql", "SQL text"),
        ("src/lib.rs", "no SQLite database"),
        ("../torn.db", "torn.db cannot be read"),
    ];
    for (path, what) in cases {
        assert!(repo.run(&["import", "amanuensis", path]).refused("unreadable").contains(what), "{path}");
    }
    repo.run(&["import", "amanuensis", "src"]).refused("file_not_found");
    let carry = ["carry-findings", "--source", "../shop.db", "--reason", "Afresh."];
    assert!(repo.run(&carry).refused("unreadable").contains("database of another kind"));
}

#[test]
fn findings_are_carried_from_such_a_store() {
    let surveyed = Surveyed::new();
    let carry = ["carry-findings", "--source", "../store/memory.db", "--reason", "Afresh."];
    let carried = surveyed.repo.json(&carry);
    assert_eq!(
        (&carried["expected"], &carried["carried"], &carried["open"]),
        (&json!(5), &json!(5), &json!(2))
    );
    let open = surveyed.repo.json(&["get-survey", "--kind", "carried", "--state", "open"]);
    assert_eq!(column(&open["items"], "id"), ["older:X-1", "00112233445566778899aabbccddeeff:M1-2"]);
    assert_eq!(surveyed.repo.json(&carry)["already_carried"], 5);
}
