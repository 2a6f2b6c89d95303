//! What `why` finds among copies, and what `detect_changes` writes.

use serde_json::json;

use super::{EVICT, each, finding};
use crate::support::Repo;

#[test]
fn why_tells_a_move_from_a_copy_with_and_without_the_cited_commit() {
    let repo = Repo::new();
    (0..40).for_each(|n| repo.put(&format!("src/f{n}.rs"), format!("// Service {n}\n{EVICT}")));
    repo.commit_all("Add the copies");
    finding(&repo, "f", json!([{"file_path": "src/f0.rs", "symbol": "evict"}]));
    repo.git(&["mv", "src/f0.rs", "src/new.rs"]);
    repo.commit_all("Rename");
    let (shallow, url) = (repo.outside("shallow"), format!("file://{}", repo.dir.display()));
    repo.git(&["clone", "-q", "--depth=1", &url, shallow.to_str().unwrap()]);
    for clone in [&repo, &repo.at(shallow)] {
        assert_eq!(clone.json(&["why", "src/f7.rs"])["findings"], json!([]));
        assert_eq!(each(&clone.json(&["why", "src/new.rs"])["findings"], "finding_id"), ["f"]);
    }
}

#[test]
fn a_long_reconciliation_records_only_the_rows_that_changed() {
    let repo = Repo::new();
    let write = |count: usize, text: &str| (0..count).for_each(|n| repo.put(&format!("app/f{n}.rs"), text));
    write(100, "fn a() {}\n");
    repo.json(&["upsert-subsystem", "--id", "s", "--name", "S"]);
    let files = json!([{"file_path": "app", "classification": "examined"}]);
    repo.pipe(&["add-files-to-scope"], json!({"subsystem_id": "s", "files": files})).ok();
    let detect = || {
        let before = repo.read(".fieldbook/log.jsonl").len();
        repo.json(&["detect-changes"]);
        let sql = "SELECT count(*) FROM file_standing WHERE standing = 'examined-stale'";
        let stale: i64 = repo.database().query_row(sql, [], |row| row.get(0)).unwrap();
        (stale, repo.read(".fieldbook/log.jsonl").len() - before)
    };
    write(100, "fn b() {}\n");
    assert_eq!(detect().0, 100);
    assert_eq!(detect(), (100, 0));
    write(2, "fn a() {}\n");
    assert!(matches!(detect(), (98, ..1500)));
    write(99, "fn a() {}\n");
    assert_eq!(detect().0, 1);
    write(50, "fn b() {}\n");
    assert_eq!(detect().0, 51);
}
