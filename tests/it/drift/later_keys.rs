//! The anchor keys that later releases of strauss-kb write.

use serde_json::json;

use super::{each, edit, project};
use crate::support::audit::LOG;

#[test]
fn a_span_is_watched_and_anchors_on_other_code_raise_no_alarm() {
    let repo = project();
    repo.put(
        ".fieldbook/fact.a.md",
        "---\ntype: fact\ntitle: T\nstrauss_anchors:\n  - {file: src/cache.rs, span: {start: 5, end: 7}}\n  \
         - {file: other.rs, repo: acme/other}\n  - {file: deleted.rs, side: old, ref: HEAD}\n---\nText.\n",
    );
    repo.commit_all("Record");
    repo.json(&["sync"]);
    let drifts = || each(&repo.json(&["show", "fact.a"])["anchors"], "drift").join(" ");
    edit(&repo, "src/cache.rs", "first();", "last();\n    log();");
    assert_eq!(drifts(), "moved unknown unknown");
    assert_eq!(repo.json(&["show", "fact.a"])["warnings"].to_string().matches("drift").count(), 0);
    repo.json(&["reanchor"]);
    assert_eq!(repo.json(&["show", "fact.a"])["anchors"][0]["span"], json!("6-8"));
    edit(&repo, "src/cache.rs", "len()", "capacity()");
    assert_eq!(drifts(), "changed unknown unknown");
}

#[test]
fn an_anchor_on_other_code_gets_no_baseline_and_fails_no_review_when_its_namesake_changes() {
    let repo = project();
    repo.put(
        ".fieldbook/fact.a.md",
        "---\ntype: fact\ntitle: T\nstrauss_anchors:\n  - {file: src/cache.rs, symbol: evict, repo: acme/other}\n  \
         - {file: src/cache.rs, symbol: size, side: old}\n---\nText.\n",
    );
    repo.commit_all("Record");
    for command in [&["sync"][..], &["reanchor"], &["reanchor", "fact.a"]] {
        repo.json(command);
    }
    repo.commit_all("Sync");
    assert!(!repo.read(LOG).contains("$baselines"));
    for code in ["pub fn evict() {}\npub fn size() {}\n", ""] {
        repo.put("src/cache.rs", code);
        let review = repo.json(&["review", "--fail-on", "drifted"]);
        assert_eq!([&review["touched"], &review["unchecked"]], [&json!([]); 2]);
    }
}
