//! `memory.db` as other SQLite clients see it, and what happens when they damage it.

use std::fs;

use serde_json::json;

use crate::support::Repo;

const DATABASE: &str = ".fieldbook/.local/memory.db";

const VIEWS: [&str; 7] = [
    "records_current",
    "finding_state_current",
    "file_standing",
    "claims_current",
    "evidence_current",
    "concern_coverage",
    "event_log",
];

const TAMPERING: [&str; 9] = [
    "UPDATE events SET line = ''",
    "DELETE FROM events",
    "INSERT OR REPLACE INTO events SELECT * FROM events",
    "REPLACE INTO events (rowid, id, at, actor, operation, concept_id, sha256, line) VALUES (1, '', '', '', '', '', '', '')",
    "INSERT INTO events SELECT * FROM events WHERE true ON CONFLICT DO UPDATE SET line = ''",
    "UPDATE store_identity SET store_generation = hex(zeroblob(16))",
    "DELETE FROM store_identity",
    "REPLACE INTO store_identity VALUES (1, hex(zeroblob(16)))",
    "INSERT INTO store_identity VALUES (2, hex(zeroblob(16)))",
];

fn with_a_fact() -> Repo {
    let repo = Repo::new();
    repo.write_fact("a");
    repo
}

#[test]
fn no_client_can_change_an_event_or_the_identity() {
    let repo = with_a_fact();
    for sql in TAMPERING {
        let refusal = repo.database().execute_batch(sql).unwrap_err().to_string();
        assert!(refusal.contains("append-only") || refusal.contains("minted once"), "{sql}: {refusal}");
    }
    assert_eq!(repo.record_ids(), ["fact.a"]);
}

/// The system's `sqlite3` is older than the one we bundle. CI installs it, and requires this to run.
#[test]
fn a_plain_sqlite3_reads_every_view_and_changes_nothing() {
    let repo = with_a_fact();
    if repo.command("sqlite3").arg("--version").output().is_err() {
        return assert!(std::env::var_os("FIELDBOOK_CI").is_none(), "sqlite3 is not installed");
    }
    let sqlite3 = |sql: &str| {
        repo.finish(repo.command("sqlite3").args([DATABASE, "PRAGMA trusted_schema = OFF", sql]), b"")
    };
    for view in VIEWS {
        sqlite3(&format!("SELECT * FROM {view}")).ok();
    }
    assert_eq!(sqlite3("SELECT concept_id, standing FROM records_current").stdout, "fact.a|current\n");
    for sql in TAMPERING {
        assert_ne!(sqlite3(sql).status, Some(0), "{sql}");
    }
}

#[test]
fn an_open_reader_stops_a_commit_and_not_a_write() {
    let repo = with_a_fact();
    let reader = repo.database();
    reader.execute_batch("BEGIN; SELECT count(*) FROM records_current").unwrap();
    repo.write_fact("b");
    let head = repo.git(&["rev-parse", "HEAD"]);
    repo.run(&["commit", "Too soon"]).refused("checkpoint_failed");
    assert_eq!((repo.git(&["rev-parse", "HEAD"]), repo.git(&["diff", "--cached"])), (head, String::new()));
    assert!(!repo.path(".fieldbook/INDEX.md").exists());

    reader.execute_batch("COMMIT").unwrap();
    assert_eq!(repo.json(&["commit", "Now"])["committed"], true);
    assert_eq!(fs::metadata(repo.path(&format!("{DATABASE}-wal"))).unwrap().len(), 0);
    assert_eq!(repo.clone_as("clone").record_ids(), ["fact.a", "fact.b"]);
}

#[test]
fn damage_is_refused_by_name_and_doctor_recovers() {
    let emptied = "DROP TRIGGER events_no_delete; CREATE TRIGGER events_no_delete BEFORE DELETE ON events BEGIN SELECT 1; END";
    let damages = [
        ("DROP VIEW finding_state_current", "the view finding_state_current is missing"),
        (
            "DROP VIEW records_current; CREATE TABLE records_current (a)",
            "the view records_current has become a table",
        ),
        (emptied, "the trigger events_no_delete was altered"),
        ("DROP INDEX events_by_id", "the index events_by_id is missing"),
        ("UPDATE refinery_schema_history SET checksum = '1' WHERE version = 1", "V1__events_and_records"),
        ("", "not a database"),
    ];
    for (sql, named) in damages {
        let repo = with_a_fact();
        match sql {
            "" => repo.put(DATABASE, "noise ".repeat(5000)),
            sql => repo.database().execute_batch(sql).unwrap(),
        }
        let refusal = repo.run(&["list"]).refused("store_damaged");
        assert!(refusal.contains(named), "{refusal}");
        let report = repo.run(&["doctor"]);
        assert!(report.status == Some(1) && report.stdout.contains(named), "{report}");

        repo.run(&["doctor", "--fix"]).ok();
        assert_eq!(repo.record_ids(), ["fact.a"], "{sql}");
        assert!(repo.path(".fieldbook/.local/damaged-1.db").exists());
        assert_eq!(repo.json(&["doctor", "--json"])["problems"], json!([]));
    }
}

#[test]
fn a_newer_schema_is_refused_and_left_alone() {
    let repo = with_a_fact();
    repo.database().execute_batch("PRAGMA user_version = 99").unwrap();
    let before = fs::read(repo.path(DATABASE)).unwrap();
    assert!(
        repo.run(&["list"]).refused("schema_too_new").contains("version 99, and this release knows up to ")
    );
    assert_eq!(repo.run(&["doctor", "--fix"]).status, Some(1));
    assert_eq!(fs::read(repo.path(DATABASE)).unwrap(), before);
}

#[test]
fn a_running_server_notices_damage_and_mends_it() {
    let repo = with_a_fact();
    let mut server = repo.server();
    server.call("kb_list", json!({}));
    repo.database().execute_batch("DROP TRIGGER events_no_update").unwrap();
    server.refused("kb_list", json!({}), "store_damaged");
    server.call("kb_doctor", json!({"fix": true}));
    assert_eq!(server.call("kb_list", json!({}))[0]["conceptId"], "fact.a");
}

#[test]
fn objects_that_a_user_added_are_left_alone() {
    let repo = with_a_fact();
    repo.database().execute_batch("CREATE VIEW mine AS SELECT title FROM records_current").unwrap();
    repo.run(&["doctor", "--fix"]).ok();
    assert_eq!(repo.json(&["sql", "SELECT * FROM mine"]), json!([{"title": "a"}]));
}

#[test]
fn doctor_proves_the_derived_tables_and_rebuilds_them() {
    let repo = with_a_fact();
    repo.database().execute_batch("UPDATE records SET title = 'forged'").unwrap();
    let report = repo.run(&["doctor"]);
    assert!(report.status == Some(1) && report.stdout.contains("differ from a rebuild: records"), "{report}");
    repo.run(&["doctor", "--fix"]).ok();
    assert_eq!(repo.json(&["list"])[0]["title"], "a");
}

#[test]
fn doctor_notices_a_word_list_that_lost_words() {
    let repo = with_a_fact();
    for table in ["search_words", "search_word_blocks"] {
        repo.database().execute_batch(&format!("DELETE FROM {table}")).unwrap();
        assert!(repo.run(&["doctor"]).stdout.contains("differ from a rebuild: search_words"), "{table}");
        repo.run(&["doctor", "--fix"]).ok();
        assert_eq!(repo.json(&["query", "eeds"])[0]["conceptId"], "fact.a");
    }
}

#[test]
fn a_bad_page_costs_only_the_hidden_events_that_were_on_it() {
    let repo = with_a_fact();
    repo.commit_all("Add a fact");
    let mut server = repo.server();
    (0..40).for_each(|number| server.write_fact(&format!("n{number}")));
    server.close();
    repo.git(&["stash", "-u"]);
    assert_eq!(repo.json(&["recover"])["total"], 40);
    let second_leaf = "SELECT pgoffset, pgsize, ncell FROM dbstat WHERE name = 'events' AND path = '/001/'";
    let page =
        |row: &rusqlite::Row| Ok([row.get::<_, u32>(0)?, row.get(1)?, row.get(2)?].map(|n| n as usize));
    let [offset, size, events] = repo.database().query_row(second_leaf, [], page).unwrap();
    let mut bytes = fs::read(repo.path(DATABASE)).unwrap();
    bytes[offset..offset + size].fill(0);
    repo.put(DATABASE, bytes);
    assert!(repo.run(&["doctor", "--fix"]).ok().stdout.contains("Not all of it can be read"));
    assert_eq!(repo.json(&["recover"])["total"], 40 - events);
}

#[test]
fn a_word_that_has_left_the_base_finds_nothing_and_tags_ignore_case() {
    let repo = Repo::new();
    repo.pipe(
        &["write", "fact"],
        json!({"slug": "a", "title": "The cache is small", "why": "So.", "tags": ["Perf"]}),
    )
    .ok();
    repo.commit_all("Add a fact");
    repo.write_fact("caching-helps");
    repo.git(&["stash", "-u"]);
    assert_eq!(repo.json(&["query", "aching"]), json!([]));
    assert_eq!(repo.json(&["list", "--tag", "perf"])[0]["conceptId"], "fact.a");
}

#[test]
fn sql_keeps_every_column_and_bounds_one_huge_row_and_one_long_call() {
    let repo = Repo::new();
    assert_eq!(repo.json(&["sql", r#"SELECT 1 a, 2 "a:3", 3 a"#]), json!([{"a": 1, "a:3": 2, "a:3:3": 3}]));
    let huge = repo.run(&["sql", &format!("SELECT {}", ["zeroblob(8000000)"; 6].join(", "))]).ok();
    assert!(huge.json() == json!([]) && huge.stderr.contains("64 MiB"), "{}", huge.stderr);
    let slow = "SELECT instr(printf('%.*c', 8000000, 'a'), printf('%.*c', 4000000, 'a') || 'b')";
    assert!(repo.run(&["sql", slow]).refused("sql_refused").contains("past the limit of 5 s"));
}

#[test]
fn migrate_check_changes_nothing_and_fails_while_a_step_is_pending() {
    let repo = with_a_fact();
    fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
    let check = repo.run(&["migrate", "--check"]);
    assert_eq!((check.status, &check.json()["steps"][0]["state"]), (Some(1), &json!("pending")));
    assert!(!repo.path(".fieldbook/.local").exists());
    assert_eq!(repo.json(&["migrate"])["applied_now"][0], "V1__events_and_records");
    repo.run(&["migrate", "--check"]).ok();

    repo.database()
        .execute_batch("UPDATE refinery_schema_history SET checksum = '1' WHERE version = 2")
        .unwrap();
    let check = repo.run(&["migrate", "--check"]);
    assert_eq!((check.status, &check.json()["steps"][1]["state"]), (Some(1), &json!("edited")));
}

#[test]
fn sql_runs_one_read_only_query_and_nothing_else() {
    let repo = with_a_fact();
    let attach = format!("ATTACH '{}' AS other", repo.outside("other.db").display());
    let vacuum = format!("VACUUM INTO '{}'", repo.outside("other.db").display());
    let forever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
    let refused = [
        &attach,
        &vacuum,
        "DELETE FROM records",
        "SELECT 1; SELECT 2",
        "PRAGMA user_version = 9",
        "CREATE TEMP TABLE t (a)",
        "SELEC",
        "-- nothing",
        forever,
    ];
    for sql in refused {
        repo.run(&["sql", "--", sql]).refused("sql_refused");
    }
    assert!(!repo.outside("other.db").exists());
    assert_eq!(
        repo.json(&["sql", "SELECT name FROM pragma_table_info('event_log') LIMIT 1;"]),
        json!([{"name": "event_id"}])
    );

    let sql = "SELECT '=1+1' AS a, -2 AS a, 'x,' || char(27) || '[2J' AS b, NULL AS c";
    assert_eq!(repo.json(&["sql", sql]), json!([{"a": "=1+1", "a:2": -2, "b": "x,\u{1b}[2J", "c": null}]));
    let [csv, table] = ["csv", "table"].map(|format| repo.run(&["sql", sql, "--format", format]).ok().stdout);
    assert!(csv.starts_with("a,a:2,b,c\n'=1+1,-2,\"x,"), "{csv}");
    assert!(table.starts_with("a     a:2  b") && !table.contains('\u{1b}'), "{table}");
}

#[test]
fn a_new_database_takes_nothing_from_the_files_that_an_old_one_left() {
    let repo = with_a_fact();
    let local = |name: &str| repo.path(&format!(".fieldbook/.local/{name}"));
    let holder = repo.database();
    holder.execute_batch("UPDATE records SET title = 'forged'; CREATE TABLE left_over (x)").unwrap();
    let wal = std::fs::read(local("memory.db-wal")).unwrap();
    drop(holder);
    std::fs::remove_file(local("memory.db")).unwrap();
    std::fs::write(local("memory.db-wal"), wal).unwrap();
    std::fs::write(local("draft.db"), "cut short by a crash").unwrap();

    assert_eq!(repo.json(&["list"])[0]["title"], "a");
    let database = repo.database();
    let mode: String = database.query_row("PRAGMA journal_mode", [], |row| row.get(0)).unwrap();
    assert_eq!((&*mode, database.table_exists(None, "left_over")), ("wal", Ok(false)));
    assert!(!local("draft.db").exists());
    repo.assert_sound();
}

/// Over a thousand entities and a megabyte of words, so that a new database's index is built in parts.
#[test]
fn a_large_first_read_indexes_the_last_state_of_each_record() {
    let origin = Repo::new();
    for n in 0..1100 {
        let body = format!("Word{n}z. {}", "Some filler text. ".repeat(60));
        origin
            .put(&format!(".fieldbook/fact.n{n}.md"), format!("---\ntype: fact\ntitle: T\n---\n\n{body}\n"));
    }
    origin.json(&["sync"]);
    let reword = |repo: &Repo, n: usize, word: &str| {
        let file = format!(".fieldbook/fact.n{n}.md");
        repo.put(&file, repo.read(&file).replace(&format!("Word{n}z"), word));
    };
    reword(&origin, 0, "Logged");
    origin.json(&["sync"]);
    reword(&origin, 1, "Unlogged");
    origin.commit_all("Record");

    let clone = origin.clone_as("clone");
    let hits = |text: &str| clone.json(&["query", text]).as_array().unwrap().len();
    assert_eq!(["word0z", "word1z", "unlogged", "ogged", "ord1099"].map(hits), [0, 0, 1, 2, 1]);
    clone.write_fact("afterwards");
    assert_eq!(hits("afterward"), 1);
    clone.assert_sound();
}
