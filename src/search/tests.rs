use serde_json::json;

use super::ranking::SCORED_ROWS;
use super::*;
use crate::model::{Key, Kind};
use crate::store::search_index::tests::{record, store_of};

fn filtered(store: &Store, text: &str, filter: Filter) -> Vec<String> {
    let hits = find(store, &Query::new(text), filter).unwrap();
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
    assert!(find(&store, &Query::new("zebra file"), Filter::default()).unwrap().are_partial());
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
    assert_eq!(filtered(&store, "", Filter { tags: &["hot path".to_owned()], ..Filter::default() }), ["a"]);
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

#[test]
fn what_shares_only_a_common_word_is_not_relevant() {
    let others = (0..8).map(|n| record(format!("other{n}"), "A server", ""));
    let store = store_of(others.chain([
        record("whole", "Add a retry to the upload server", ""),
        record("two", "Retry an upload", ""),
        record("one", "Uploads are streamed", ""),
        record("everyday", "Add a licence", ""),
    ]));
    let found = relevant(&store, &Query::new("add retry to the upload server"), 20).unwrap();
    let marks: Vec<_> = found.iter().map(|hit| (&*hit.key.id, hit.is_partial)).collect();
    assert_eq!(marks, [("whole", false), ("two", true), ("one", true)]);
    assert!(found.is_sorted_by(|a, b| a.score > b.score));
}
