use serde_json::{Value, json};

use super::remove;
use crate::model::{Entity, Key, Kind};
use crate::search::{Filter, Query, find};
use crate::store::Store;
use crate::store::projection::{Projection, Slot};

/// Stores each entity, or takes it away if its fields are null.
fn put(store: &Store, entities: impl IntoIterator<Item = (Key, Value)>) {
    let transaction = store.begin().unwrap();
    for (key, fields) in entities {
        let slot = store.claim_row(&key).unwrap();
        let entity = |fields| Entity { id: key.id.clone(), fields, ..Entity::default() };
        let entity = serde_json::from_value(fields).ok().map(entity);
        store.save(Projection::new(Slot { is_new: false, ..slot }, key, entity)).unwrap();
    }
    transaction.commit().unwrap();
}

pub fn record(id: impl Into<String>, title: &str, body: &str) -> (Key, Value) {
    (Key::record(id), json!({"type": "fact", "title": title, "$body": body}))
}

pub fn store_of(entities: impl IntoIterator<Item = (Key, Value)>) -> Store {
    let store = Store::in_memory().unwrap();
    put(&store, entities);
    store
}

fn found(store: &Store, text: &str) -> Vec<String> {
    let keys = find(store, &Query::new(text), Filter::default()).unwrap().page(0, usize::MAX).unwrap();
    keys.into_iter().map(|key| key.id).collect()
}

#[test]
fn a_fragment_is_found_in_any_block_and_at_any_length() {
    let word = |n: usize| format!("{}w{n:04}x", "é".repeat(n % 30));
    let store = Store::in_memory().unwrap();
    for part in [0..1, 1..3000, 3000..3001, 3001..6000] {
        put(&store, part.map(|n| record(n.to_string(), "", &word(n))));
    }
    assert!(store.count("SELECT count(*) FROM search_word_blocks WHERE row & 0xffff", []).unwrap() > 10);
    for n in (0..6000).step_by(97).chain([3000, 5999]) {
        assert_eq!(found(&store, &format!("{n:04}x")), [n.to_string()]);
        assert_eq!(found(&store, word(n).trim_end_matches('x')), [n.to_string()]);
    }
}

#[test]
fn the_index_does_not_depend_on_how_it_came_about() {
    let last = || [record("a", "One", "word word and more"), record("b", "Two", "word")];
    let store = store_of([record("b", "Old", &"gone ".repeat(500)), record("c", "Word", "")]);
    put(&store, last().into_iter().chain([(Key::record("c"), Value::Null)]));
    let scores = |store: &Store| -> Vec<f64> {
        let sql = "SELECT bm25(search_index) FROM search_index WHERE search_index MATCH 'word' ORDER BY 1";
        store.all(sql, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(scores(&store), scores(&store_of(last())));
    assert_eq!(found(&store, "gone"), [""; 0]);
}

#[test]
fn a_write_that_is_rolled_back_leaves_no_trace() {
    let store = store_of([record("a", "Kept", "")]);
    let transaction = store.begin().unwrap();
    remove(&store, 1, Kind::Record);
    drop(transaction);
    put(&store, []);
    assert_eq!(found(&store, "kept"), ["a"]);
}
