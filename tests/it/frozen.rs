//! A base of every schema version so far opens whole. `scripts/freeze` makes the one for a new version.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::json;

use crate::support::Repo;
use crate::support::audit::{LOG, column, files_under};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn versions() -> impl Iterator<Item = usize> {
    1..=fs::read_dir(Path::new(ROOT).join("migrations")).unwrap().count()
}

/// A repository with the frozen base of this version, and its database.
pub fn thaw(version: usize) -> Repo {
    let mut files = files_under(&Path::new(ROOT).join(format!("tests/frozen/v{version}")), "");
    let database = files.remove("memory.db").expect("a new migration needs a run of scripts/freeze");
    files.extend([(".local/memory.db".into(), database), (".local/.gitignore".into(), b"*\n".into())]);
    let repo = Repo::new();
    repo.replace_folder(".fieldbook", &files);
    repo
}

fn texts(database: &Connection, sql: &str) -> BTreeSet<String> {
    database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn every_frozen_store_upgrades_to_exactly_the_schema_and_keeps_its_primary_rows() {
    let declared = include_str!("../../schema.sql").split("\n\n-- ").skip(1);
    let declared: BTreeSet<String> = declared.map(|object| object.trim_end().to_owned()).collect();
    let objects = "SELECT printf('%s %s\n%s;', type, name, sql) FROM sqlite_schema WHERE sql IS NOT NULL
                   AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')";
    let primary = "SELECT line FROM events UNION SELECT store_generation FROM store_identity";
    let latest = versions().count();
    for version in versions() {
        let repo = thaw(version);
        let before = texts(&repo.database(), primary);
        assert_eq!(repo.run(&["migrate", "--check"]).status, Some((version < latest).into()));
        assert_eq!(repo.json(&["migrate"])["applied_now"].as_array().unwrap().len(), latest - version);

        assert_eq!(texts(&repo.database(), objects), declared, "v{version}");
        assert_eq!(texts(&repo.database(), primary), before, "v{version}");
        if version < latest {
            let backup = Connection::open(repo.path(&format!(".fieldbook/.local/backup-v{version}.db")));
            assert_eq!(texts(&backup.unwrap(), primary), before);
        }
        repo.assert_sound();
        assert_eq!(repo.json(&["recover"])["items"][0]["conceptId"], "fact.taken-away");
    }
}

#[test]
fn every_frozen_log_reads_whole_with_its_database_and_without() {
    for (version, has_database) in versions().flat_map(|version| [(version, true), (version, false)]) {
        let repo = thaw(version);
        if !has_database {
            fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
        }
        let (library, log) = (repo.library(), repo.read(LOG));
        let records = "SELECT concat_ws(' ', concept_id, status, verifications, contested, file_state)
                       FROM records_current ORDER BY 1";
        assert_eq!(
            column(&library, records),
            [
                "decision.files superseded 0 0 clean",
                "decision.sqlite accepted 0 0 clean",
                "fact.cache-is-per-tenant accepted 1 0 clean",
                "open-question.retries resolved 0 0 clean",
                "risk.typed rejected 0 1 clean",
            ]
        );
        let found = repo.run(&["show", "fact.cache-is-per-tenant"]).ok();
        assert!(found.json()["anchors"][0]["drift"] == "intact" && found.stderr.is_empty(), "{found}");
        for text in ["cafe", "afe"] {
            assert_eq!(repo.json(&["query", text])[0]["conceptId"], "fact.cache-is-per-tenant");
        }
        if version >= 2 {
            assert_eq!(column(&library, "SELECT finding_id FROM finding_state_current"), ["F-1"]);
            assert_eq!(column(&library, "SELECT statement FROM claims_current"), ["It adds."]);
            assert_eq!(
                repo.json(&["get-survey", "--kind", "evidence"])["items"][0]["drift"],
                json!("intact")
            );
        }
        assert_eq!((repo.json(&["sync"])["adopted"].clone(), repo.read(LOG)), (json!(0), log));
    }
}
