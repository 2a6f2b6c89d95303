use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::*;
use crate::model::{Entity, Fields};
use crate::store::Store;

const MIGRATION: &str = include_str!("../../../migrations/V2__survey.sql");
const VOCABULARY: &str = include_str!("../../../contracts/conspectus-vocabulary.json");

fn put(store: &Store, kind: Kind, id: &str, fields: Value) {
    let entity =
        Entity { id: id.into(), fields: serde_json::from_value(fields).unwrap(), ..Entity::default() };
    super::remove(&store.conn, kind, id).unwrap();
    insert(
        &store.conn,
        SurveyEntity::read(kind, &entity)
            .map(|typed| insertions(&Key::new(kind, id), typed))
            .unwrap_or_default(),
    )
    .unwrap();
}

fn texts(store: &Store, sql: &str) -> Vec<String> {
    store.all(sql, [], |row| row.get(0)).unwrap()
}

fn row_count(store: &Store) -> usize {
    TABLES.iter().map(|table| store.count(&format!("SELECT count(*) FROM {table}"), []).unwrap()).sum()
}

#[test]
fn every_check_lists_the_values_of_one_enum_of_the_vocabulary() {
    let contract: Value = serde_json::from_str(VOCABULARY).unwrap();
    let name_of = |check: &str| {
        let listed: Vec<&str> = check.split(')').next().unwrap().split('\'').skip(1).step_by(2).collect();
        let has_them = |words: &Value| words.as_array().unwrap().iter().map(|w| &w["value"]).eq(&listed);
        let found = contract["enums"].as_object().unwrap().iter().find(|(_, it)| has_them(&it["values"]));
        found.unwrap_or_else(|| panic!("no enum has the values {listed:?}")).0.as_str()
    };
    let checked: Vec<&str> = MIGRATION.split(" CHECK (").skip(1).map(name_of).collect();
    insta::assert_snapshot!(checked.join(" "), @"subsystem_status file_classification disposition evidence_kind pass evidence_kind epistemic_kind claim_state challenge_outcome severity resolution_state contradiction_resolution severity carried_outcome");
}

#[test]
fn the_listed_tables_are_those_that_the_migration_makes() {
    let made = MIGRATION.lines().filter_map(|line| line.strip_prefix("CREATE TABLE ")?.split(' ').next());
    assert_eq!(made.collect::<Vec<_>>(), TABLES);
}

#[test]
fn any_value_in_any_field_can_be_projected_and_removed() {
    let names: BTreeSet<&str> =
        SurveyEntity::FIELDS.concat().into_iter().chain(["recorded_at", "ref_sha"]).collect();
    assert!(names.contains("severity") && names.contains("evidence_ids"));
    let store = Store::in_memory().unwrap();
    for odd in
        [json!("odd\0"), json!(-1.5), json!(u64::MAX), json!(["x", "x", 1]), json!({"a": []}), json!(true)]
    {
        let fields: Fields = names.iter().map(|name| (name.to_string(), odd.clone())).collect();
        for kind in Kind::ALL {
            put(&store, *kind, "ledger", json!({}));
            put(&store, *kind, "ledger", json!(fields));
        }
        assert_eq!(texts(&store, "SELECT resolution_state FROM finding_state_current"), ["open"]);
        Kind::ALL.iter().for_each(|kind| super::remove(&store.conn, *kind, "ledger").unwrap());
        assert_eq!(row_count(&store), 0);
    }
}

#[test]
fn a_file_stands_as_the_last_reconciliation_saw_it_until_it_is_examined_again() {
    let store = Store::in_memory().unwrap();
    let file = |owner: &str, blob: &str| {
        let fields = json!({"subsystem_id": owner, "file_path": "a.rs", "classification": "examined", "examined_blob": blob});
        put(&store, Kind::File, &format!("{owner}:a.rs"), fields);
    };
    let standings =
        || texts(&store, "SELECT standing || '/' || joint_standing FROM file_standing ORDER BY subsystem_id");
    file("one", "old");
    file("two", "new");
    let changed = json!([{"subsystem_id": "one", "file_path": "a.rs", "examined_blob": "old"}]);
    let mut report = json!(crate::model::entities::LedgerReport::default());
    report["changed"] = changed;
    put(&store, Kind::Reconciliation, "ledger", json!({"report": report}));
    assert_eq!(standings(), ["examined-stale/mixed", "examined/mixed"]);
    file("one", "new");
    assert_eq!(standings(), ["examined/examined", "examined/examined"]);
}

#[test]
fn a_folder_holds_what_is_under_it_and_not_its_namesakes() {
    let store = Store::in_memory().unwrap();
    for path in ["src", "src.rs", "src-old/a.rs", "src/a.rs", "src/b/c.rs", "src0/a.rs"] {
        put(&store, Kind::File, &format!("s:{path}"), json!({"subsystem_id": "s", "file_path": path}));
    }
    let under =
        |path| store.ledger_under(path).unwrap().into_iter().map(|row| row.file_path).collect::<Vec<_>>();
    assert_eq!(under("src"), ["src", "src/a.rs", "src/b/c.rs"]);
    assert_eq!(under("").len(), 6);
    let listed = store.survey_ids(Kind::File, Filter { file_path: Some("src/b"), ..Filter::default() });
    assert_eq!(listed.unwrap(), ["s:src/b/c.rs"]);
}

/// SQLite calls the progress handler as it steps, so this counts work without a clock.
#[test]
fn asking_about_one_file_costs_the_same_in_a_large_survey() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};
    let steps_among = |files: usize| {
        let mut store = Store::in_memory().unwrap();
        for n in 0..files {
            let (path, id) = (format!("src/{n}.rs"), format!("x{n}"));
            put(&store, Kind::File, &id, json!({"subsystem_id": id, "file_path": path}));
            put(&store, Kind::Evidence, &id, json!({"cited": {"file_path": path, "blob": id}}));
            put(
                &store,
                Kind::Claim,
                &id,
                json!({"evidence_ids": [id], "subject_id": path, "subsystem_id": id}),
            );
            put(&store, Kind::Finding, &id, json!({"evidence_ids": [id], "subsystem_id": id}));
            put(&store, Kind::Note, &id, json!({"location": path}));
            put(&store, Kind::Term, &id, json!({}));
            put(&store, Kind::Contradiction, &id, json!({"a": id, "a_kind": "claim"}));
            store.run("INSERT INTO record_refs VALUES (?, 'anchor', ?, '')", [&id, &path]).unwrap();
        }
        let steps = Arc::new(AtomicUsize::new(0));
        let counter = steps.clone();
        let count = move || counter.fetch_add(1, Ordering::Relaxed) == usize::MAX;
        store.conn.progress_handler(1, Some(count)).unwrap();
        assert_eq!(store.mentions_under("src/7.rs").unwrap().len(), 4);
        assert_eq!(store.mentions_of("x7").unwrap().len(), 2);
        assert_eq!(store.evidence_of_blob("x7", "moved.rs").unwrap(), ["x7"]);
        assert_eq!(store.mentions_in("x7").unwrap().len(), 2);
        assert_eq!(store.ledger_under("src/7.rs").unwrap().len(), 1);
        assert_eq!(store.open_notes_under("src/7.rs").unwrap(), 1);
        assert_eq!(store.open_contradictions(Kind::Claim, "x7").unwrap(), ["x7"]);
        assert_eq!(store.current_claims_with_key("x7").unwrap(), ["x7"]);
        assert_eq!(store.id_in_any_case(Kind::Finding, "X7").unwrap().unwrap(), "x7");
        assert_eq!(store.id_in_any_case(Kind::Term, "X7").unwrap().unwrap(), "x7");
        assert!(store.records_anchored_under("src/7.rs").unwrap().is_empty());
        steps.load(Ordering::Relaxed)
    };
    assert!(steps_among(300) < steps_among(10) + 100);
}
