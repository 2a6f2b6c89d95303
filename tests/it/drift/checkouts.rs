//! Cited code in submodules, sparse checkouts and partial clones.

use serde_json::json;

use super::{EVICT, drifts, each, edit, finding, project};
use crate::support::Repo;

fn examine(repo: &Repo, pattern: &str) {
    repo.json(&["upsert-subsystem", "--id", "s", "--name", "S"]);
    let files = json!([{"file_path": pattern, "classification": "examined"}]);
    repo.pipe(&["add-files-to-scope"], json!({"subsystem_id": "s", "files": files})).ok();
}

#[test]
fn code_in_a_submodule_is_followed_and_is_unknown_where_that_is_not_checked_out() {
    let (repo, library) = (Repo::new(), project());
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        library.dir.to_str().unwrap(),
        "lib",
    ]);
    repo.commit_all("Add the library");
    finding(&repo, "f", json!([{"file_path": "lib/src/cache.rs", "symbol": "evict", "ref_sha": "HEAD"}]));
    examine(&repo, "lib/src/cache.rs");
    let cited = repo.commit_all("Record");

    let bare = repo.clone_as("bare");
    assert_eq!(drifts(&bare), ["unknown"]);
    assert_eq!(each(&bare.json(&["get-survey", "files"])["items"], "standing"), ["unknown"]);
    let report = bare.json(&["detect-changes"]);
    assert_eq!((&report["absent"], &report["unknown"]), (&json!([]), &json!(["lib/src/cache.rs"])));

    let inner = repo.at(repo.path("lib"));
    inner.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    assert_eq!(drifts(&repo), ["moved lib/src/lru.rs 1-4"]);
    edit(&inner, "src/lru.rs", "first()", "last()");
    inner.commit_all("Evict the newest");
    repo.commit_all("Bump");
    let at = |commit| repo.json(&["why", "lib/src/cache.rs", "--as-of", commit])["findings"][0]["at"].take();
    assert_eq!((at(&cited), at("HEAD")), (json!(["lib/src/cache.rs:1-4"]), json!(["lib/src/lru.rs:1-4"])));
}

#[test]
fn code_that_moved_out_of_a_sparse_checkout_is_unknown() {
    let repo = project();
    finding(&repo, "f", json!([{"file_path": "src/cache.rs", "symbol": "evict"}]));
    repo.git(&["rm", "-q", "src/cache.rs"]);
    repo.put("far/cache.rs", EVICT);
    repo.commit_all("Move");
    repo.git(&["sparse-checkout", "set", ".fieldbook", "src"]);
    assert_eq!(drifts(&repo), ["unknown"]);
}

#[test]
fn judging_fetches_nothing_in_a_partial_clone() {
    let repo = project();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    finding(&repo, "f", json!([{"file_path": "src/cache.rs", "symbol": "evict"}]));
    repo.git(&["rm", "-q", "src/cache.rs"]);
    repo.put("src/lib.rs", EVICT);
    repo.commit_all("Move");
    for filter in ["blob:none", "tree:0"] {
        let (folder, url) = (repo.outside(&filter[..4]), format!("file://{}", repo.dir.display()));
        repo.git(&["clone", "-q", &format!("--filter={filter}"), &url, folder.to_str().unwrap()]);
        let clone = repo.at(folder);
        let objects = clone.git(&["count-objects", "-v"]);
        assert_eq!(drifts(&clone), ["moved src/lib.rs 1-4"]);
        assert_eq!(clone.git(&["count-objects", "-v"]), objects);
    }
}

#[test]
fn a_name_with_brackets_is_itself_in_a_glob() {
    let repo = Repo::new();
    repo.put("app/[id]/page.tsx", "1");
    repo.put("app/i/page.tsx", "2");
    examine(&repo, "**/[id]/*.{ts,tsx}");
    assert_eq!(each(&repo.json(&["get-survey", "files"])["items"], "file_path"), ["app/[id]/page.tsx"]);
}
