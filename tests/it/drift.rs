//! Knowledge follows the code: drift, `why`, `reanchor`, `review`, `--as-of` and SARIF.

mod anchors;
mod as_of;
mod baselines;
mod checkouts;
mod cost;
mod evidence;
mod exact_anchors;
mod filters;
mod first_release;
mod later_keys;
mod nearby;
mod reanchor;
mod review;
mod revisions;
mod sarif;
mod scopes;
mod unchecked;
mod upkeep;
mod why;

use serde_json::{Value, json};

use crate::support::Repo;

const EVICT: &str = "pub fn evict(cache: &mut Cache) {\n    let oldest = cache.entries.first();\n    cache.remove(oldest);\n}\n";
const SIZE: &str = "pub fn size(cache: &Cache) -> usize {\n    cache.entries.len()\n}\n";

/// `src/cache.rs` with `evict` at lines 1-4 and `size` at 5-7, committed.
fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/cache.rs", format!("{EVICT}{SIZE}"));
    repo.commit_all("Add the cache");
    repo
}

/// Records the claim `<symbol>-claim`, which cites that symbol of `src/cache.rs`.
fn claim(repo: &Repo, symbol: &str) {
    let citations = json!([{"file_path": "src/cache.rs", "symbol": symbol}]);
    let claim = json!({
        "claim_id": format!("{symbol}-claim"), "statement": format!("{symbol} never blocks."),
        "epistemic_kind": "observation", "citations": citations,
    });
    repo.pipe(&["add-claim"], claim).ok();
}

/// Writes `decision.<slug>`, anchored on these symbols of `src/cache.rs`.
fn decision(repo: &Repo, slug: &str, symbols: &[&str]) -> Value {
    let anchors: Vec<Value> =
        symbols.iter().map(|symbol| json!({"file": "src/cache.rs", "symbol": symbol})).collect();
    let input = json!({"slug": slug, "title": "Evict the oldest", "why": "It is cheap.", "anchors": anchors});
    repo.pipe(&["write", "decision"], input).ok().json()
}

fn finding(repo: &Repo, id: &str, citations: Value) {
    let finding = json!({
        "finding_id": id, "symptom": "Hot entries are evicted.", "root_cause": "`evict` ignores {use}.",
        "severity": "high", "citations": citations,
    });
    repo.pipe(&["add-finding"], finding).ok();
}

fn edit(repo: &Repo, path: &str, from: &str, to: &str) {
    assert!(repo.read(path).contains(from));
    repo.put(path, repo.read(path).replace(from, to));
}

/// The drift and present place of all evidence, sorted.
fn drifts(repo: &Repo) -> Vec<String> {
    let listing = repo.json(&["get-survey", "evidence"]);
    let describe = |item: &Value| {
        let parts = [&item["drift"], &item["location"]["file_path"], &item["location"]["line_range"]];
        parts.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    let mut all: Vec<String> = listing["items"].as_array().unwrap().iter().map(describe).collect();
    all.sort();
    all
}

/// The values of `key` in a list of objects.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list}"))
        .iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}
