//! Many writers, and a database that goes or changes under a running server.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::frozen;
use crate::git_moves::started;
use crate::support::audit::{LOG, column};
use crate::support::{BINARY, Repo, eventually};

#[test]
fn every_answer_of_nine_servers_is_kept() {
    let repo = started("single");
    let answer = |text: &str| json!({"conceptId": "fact.first", "answer": text});
    let texts = |server: usize, count: usize| (0..count).map(move |call| format!("Answer {server}/{call}."));
    std::thread::scope(|scope| {
        for number in 0..8 {
            let mut server = repo.server();
            scope.spawn(move || {
                texts(number, 25).for_each(|text| drop(server.call("kb_answer", answer(&text))))
            });
        }
        let mut server = repo.server();
        let in_flight: Vec<u64> =
            texts(8, 20).map(|text| server.send_call("kb_answer", answer(&text))).collect();
        in_flight.into_iter().for_each(|id| drop(server.outcome(id).unwrap()));
    });

    let sent: BTreeSet<String> = (0..8).flat_map(|number| texts(number, 25)).chain(texts(8, 20)).collect();
    let kept =
        |text: &str| BTreeSet::from_iter(text.lines().filter(|l| l.starts_with("Answer")).map(String::from));
    assert_eq!((sent.len(), repo.read(LOG).lines().count()), (220, 221));
    assert_eq!(kept(&repo.read(".fieldbook/fact.first.md")), sent);
    assert_eq!(kept(repo.json(&["show", "fact.first"])["body"].as_str().unwrap()), sent);
    repo.assert_sound();
}

#[test]
fn a_writer_waits_for_one_that_has_not_yet_confirmed_its_write() {
    let repo = started("single");
    let (gate, trace) = (repo.outside("gate"), repo.outside("trace"));
    repo.put("../gate", "");
    let paused = (repo.with_env("FIELDBOOK_TEST_FAULT", "pause@write:confirm"))
        .with_env("FIELDBOOK_TEST_PAUSE", &gate)
        .with_env("FIELDBOOK_TEST_TRACE", &trace);
    let is_locked = std::thread::scope(|scope| {
        scope.spawn(|| paused.write_fact("x"));
        eventually("it pauses", || {
            fs::read_to_string(&trace).is_ok_and(|trace| trace.contains("write:confirm"))
        });
        let lock = if cfg!(windows) { ".fieldbook/.local/writer.lock" } else { ".fieldbook" };
        let is_locked = fs::File::open(repo.path(lock)).unwrap().try_lock().is_err();
        scope.spawn(|| repo.write_fact("y"));
        fs::remove_file(&gate).unwrap();
        is_locked
    });
    assert!(is_locked);
    assert_eq!(repo.record_ids(), ["fact.first", "fact.x", "fact.y"]);
}

/// Starts eight processes at once on each of 30 copies of `start`.
fn race_to_open(start: &Repo, steps_to_run: usize) {
    for round in 0..30 {
        let repo = start.copy_as("copy");
        let trace = repo.outside(&format!("trace-{round}"));
        let spawn = |_| {
            let mut command = repo.with_env("FIELDBOOK_TEST_TRACE", &trace).command(BINARY);
            let query =
                ["sql", "SELECT store_generation, (SELECT count(*) FROM records) FROM store_identity"];
            command.args(query).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let children: Vec<_> = (0..8).map(spawn).collect();
        let outputs: Vec<_> = children.into_iter().map(|child| child.wait_with_output().unwrap()).collect();
        assert!(outputs.iter().all(|output| output.status.success() && *output == outputs[0]), "{outputs:?}");

        let trace = fs::read_to_string(trace).unwrap();
        assert_eq!(trace.matches("migrate:apply").count(), 1, "{trace}");
        let ledger = "SELECT count(*) FROM refinery_schema_history";
        assert_eq!(
            repo.database().query_row(ledger, [], |row| row.get::<_, u32>(0)).unwrap() as usize,
            steps_to_run
        );
    }
}

#[test]
fn eight_processes_start_at_once_on_no_database() {
    race_to_open(&started("single").clone_as("clone"), frozen::versions().count());
}

#[test]
fn eight_processes_start_at_once_on_an_old_database() {
    race_to_open(&frozen::thaw(1), frozen::versions().count());
}

#[test]
fn eight_first_writes_make_one_base() {
    for _ in 0..3 {
        let repo = &Repo::new();
        std::thread::scope(|scope| {
            (0..8).for_each(|n| drop(scope.spawn(move || repo.write_fact(&format!("r{n}")))))
        });
        assert_eq!(column(&repo.library(), "SELECT DISTINCT store_generation FROM event_log").len(), 1);
        assert_eq!((repo.record_ids().len(), repo.status().lines().count()), (8, 10), "{}", repo.status());
    }
}

#[test]
#[cfg(unix)] // Windows deletes no database that is open.
fn git_clean_under_a_running_server_loses_nothing() {
    for layout in ["single", "segments"] {
        let repo = started(layout);
        let mut server = repo.server();
        server.write_fact("before");
        repo.git(&["clean", "-qfdX"]);
        assert!(!repo.path(".fieldbook/.local").exists());
        server.write_fact("after");
        assert_eq!(repo.record_ids(), ["fact.after", "fact.before", "fact.first"]);
        assert_eq!(repo.git(&["status", "--porcelain", ".fieldbook/.local"]), "");
    }
}

#[test]
#[cfg(unix)] // Windows deletes no database that is open.
fn a_running_server_follows_a_database_that_is_replaced() {
    let other = Repo::new();
    other.write_fact("foreign");
    other.json(&["sync"]);
    let rebuild = |repo: &Repo| {
        fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
        repo.record_ids();
    };
    let delete = |repo: &Repo| fs::remove_file(repo.path(".fieldbook/.local/memory.db")).unwrap();
    let move_over = |repo: &Repo| {
        fs::copy(other.path(".fieldbook/.local/memory.db"), repo.outside("theirs.db")).unwrap();
        fs::rename(repo.outside("theirs.db"), repo.path(".fieldbook/.local/memory.db")).unwrap();
    };
    for replace in [&rebuild as &dyn Fn(&Repo), &delete, &move_over] {
        let repo = started("single");
        let mut server = repo.server();
        server.write_fact("before");
        let generation = server.call("get_project_info", json!({}))["store_generation"].clone();
        replace(&repo);
        server.write_fact("after");
        repo.write_fact("beside");

        let info = server.call("get_project_info", json!({}));
        assert_ne!(info["store_generation"], generation);
        assert_eq!(info["store_generation"], repo.json(&["info"])["store_generation"]);
        assert_eq!(info["totals"]["records"], 4);
        assert_eq!(repo.record_ids(), ["fact.after", "fact.before", "fact.beside", "fact.first"]);
        repo.assert_sound();
    }
}

#[test]
fn no_sqlite_client_can_change_an_event_or_the_identity() {
    let repo = started("single");
    let database = repo.database();
    for table in ["events", "store_identity"] {
        let column =
            if table == "events" { "actor = 'nobody'" } else { "store_generation = hex(randomblob(16))" };
        for sql in [
            format!("UPDATE {table} SET {column}"),
            format!("DELETE FROM {table}"),
            format!("INSERT OR REPLACE INTO {table} SELECT * FROM {table}"),
        ] {
            let refusal = database.execute(&sql, []).expect_err(&sql);
            assert_eq!(
                refusal.sqlite_error().unwrap().extended_code,
                rusqlite::ffi::SQLITE_CONSTRAINT_TRIGGER
            );
        }
    }
}

#[test]
fn after_a_sync_the_database_file_alone_holds_everything() {
    let repo = started("single");
    let mut server = repo.server();
    server.write_fact("x");
    server.call("sync", json!({}));
    fs::copy(repo.path(".fieldbook/.local/memory.db"), repo.outside("alone.db")).unwrap();
    let alone = rusqlite::Connection::open(repo.outside("alone.db")).unwrap();
    assert_eq!(alone.query_row("SELECT count(*) FROM records_current", [], |row| row.get(0)), Ok(2));
}
