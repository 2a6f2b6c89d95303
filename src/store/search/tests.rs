use serde_json::{Value, json};

use super::ranking::SCORED_ROWS;
use super::*;
use crate::model::Entity;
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

fn record(id: impl Into<String>, title: &str, body: &str) -> (Key, Value) {
    (Key::record(id), json!({"type": "fact", "title": title, "$body": body}))
}

fn store_of(entities: impl IntoIterator<Item = (Key, Value)>) -> Store {
    let store = Store::in_memory().unwrap();
    put(&store, entities);
    store
}

fn filtered(store: &Store, text: &str, filter: Filter) -> Vec<String> {
    let hits = store.search(&Query::new(text), filter).unwrap();
    let keys = hits.page(0, usize::MAX).unwrap();
    assert_eq!(keys.len(), hits.total());
    assert_eq!(hits.page(1, 2).unwrap(), keys.iter().skip(1).take(2).cloned().collect::<Vec<_>>());
    keys.into_iter().map(|key| key.id).collect()
}

fn found(store: &Store, text: &str) -> Vec<String> {
    filtered(store, text, Filter::default())
}

#[test]
fn titles_come_before_bodies_and_words_before_substrings() {
    let store = store_of([
        record("r1", "Deadlocks", "None."),
        record("r2", "Writers", "They are locked out."),
        record("r3", "The lock", "One file."),
        record("r4", "Unrelated", "Nothing."),
    ]);
    assert_eq!(found(&store, "lock"), ["r3", "r2", "r1"]);
    assert_eq!(found(&store, "out writer"), ["r2"]);
    assert_eq!(found(&store, "lock writ"), ["r2"]);
    assert_eq!(found(&store, "zebra file"), ["r3"]);
    assert!(store.search(&Query::new("zebra file"), Filter::default()).unwrap().are_partial());
    assert_eq!(found(&store, "zebra"), [""; 0]);
    assert_eq!(found(&store, " ").len(), 4);
}

#[test]
fn whatever_a_substring_would_find_is_found() {
    let pieces = [
        "the", "Lock", "ing", "é", "ß", "Σ", "数", "据", "a", "s", "C", "1", " ", " ", "-", "'", "\"", "++",
        "_", "\n", "🙂",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let bodies: Vec<String> =
        (0..40).map(|_| (0..25).map(|_| pieces[random.usize(..pieces.len())]).collect()).collect();
    let store = store_of(bodies.iter().enumerate().map(|(n, body)| record(n.to_string(), "", body)));
    for _ in 0..400 {
        let source = bodies[random.usize(..bodies.len())].chars();
        let text: String = source.skip(random.usize(..20)).take(random.usize(1..12)).collect();
        let hits = found(&store, &text);
        for (n, body) in bodies.iter().enumerate().filter(|(_, body)| body.contains(&text)) {
            assert!(hits.contains(&n.to_string()), "{text:?} is in {body:?}");
        }
    }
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
fn a_common_word_is_still_ranked_and_counted() {
    let many = (0..SCORED_ROWS + 50).map(|n| record(format!("r{n:03}"), "Note", &format!("common qu{n}x")));
    let store = store_of(
        many.chain([record("z1", "Common but in a long title", ""), record("z2", "Common", "rare")]),
    );
    let hits = found(&store, "common");
    assert_eq!((hits.len(), &hits[..3]), (SCORED_ROWS + 52, &["z2", "z1", "r000"].map(String::from)[..]));
    assert_eq!(found(&store, "common rare zebra")[0], "z2");
    assert_eq!(found(&store, "qu").len(), SCORED_ROWS + 50);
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

#[test]
fn filters_narrow_by_kind_type_and_tag() {
    let store = store_of([
        (Key::record("a"), json!({"type": "Big Table", "title": "Cache", "tags": ["Hot path"]})),
        (Key::record("b"), json!({"type": "fact", "strauss_anchors": [{"file": "src/cache.rs"}]})),
        (Key::new(Kind::Claim, "c"), json!({"statement": "The cache is shared."})),
        (Key::new(Kind::Finding, "f"), json!({"symptom": "Slow", "root_cause": "No cache."})),
        (Key::new(Kind::Term, "cache"), json!({"gloss": "A copy."})),
    ]);
    let of_kind = |kind| Filter { kind: Some(kind), ..Filter::default() };
    assert_eq!(found(&store, "cache").len(), 5);
    assert_eq!(filtered(&store, "cache", of_kind(Kind::Record)), ["a", "b"]);
    assert_eq!(filtered(&store, "", of_kind(Kind::Finding)), ["f"]);
    assert_eq!(filtered(&store, "cach", Filter { type_name: Some("big table"), ..Filter::default() }), ["a"]);
    assert_eq!(filtered(&store, "", Filter { tag: Some("hot path"), ..Filter::default() }), ["a"]);
    assert_eq!(found(&store, "record0"), [""; 0]);
}

#[test]
fn a_huge_query_is_answered() {
    let store = store_of([record("a", "w7", "")]);
    let words: Vec<String> = (0..5000).map(|n| format!("w{n}")).collect();
    assert_eq!(found(&store, &words.join(" ")), ["a"]);
    for text in ["数".repeat(5000), "x".repeat(100_000), "y\0z NEAR( ^c {title}: *".into()] {
        assert_eq!(found(&store, &text), [""; 0]);
    }
}
