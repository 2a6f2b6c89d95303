use serde_json::json;

use super::{EVICT, SIZE, claim, drifts, each, edit, project};

#[test]
fn evidence_survives_a_squash_and_a_shallow_clone() {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]);
    edit(&repo, "src/cache.rs", "first()", "last()");
    repo.commit_all("Evict the newest");
    repo.run(&["add-evidence", "--file-path", "src/cache.rs", "--line-range", "2-3"]).ok();
    // So that it is not the blob that vouches for the lines.
    edit(&repo, "src/cache.rs", "len()", "count()");
    repo.commit_all("Cite it");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "--squash", "topic"]);
    repo.commit_all("Squashed");
    repo.git(&["branch", "-qD", "topic"]);
    let clone = repo.at(repo.outside("shallow"));
    repo.git(&[
        "clone",
        "-q",
        "--depth=1",
        &format!("file://{}", repo.dir.display()),
        clone.dir.to_str().unwrap(),
    ]);

    assert_eq!(drifts(&clone), ["intact src/cache.rs 2-3"]);
    assert_eq!(clone.json(&["get-survey", "evidence"])["items"][0]["revision_resolves"], false);
    clone.git(&["mv", "src/cache.rs", "src/lru.rs"]);
    assert_eq!(drifts(&clone), ["moved src/lru.rs 2-3"]);
    edit(&clone, "src/lru.rs", "last()", "first()");
    assert_eq!(drifts(&clone), ["changed src/lru.rs 2-3"]);
}

#[test]
fn a_citation_is_checked_at_its_revision_and_marked_if_uncommitted() {
    let repo = project();
    let first = repo.git(&["rev-parse", "HEAD"]);
    repo.put("src/cache.rs", SIZE);
    let cite = |more: &[&str]| repo.run(&[&["add-evidence", "--file-path", "src/cache.rs"], more].concat());
    let kept = |more: &[&str]| {
        let id = cite(more).ok().json()["id"].take();
        let item = repo.json(&["get-survey", "evidence", "--id", id.as_str().unwrap()])["items"][0].take();
        json!([item["ref_sha"], item["uncommitted"], item["line_range"], item["drift"]])
    };
    cite(&["--symbol", "evict"]).refused("symbol_not_found");
    cite(&["--ref-sha", "HEAD~"]).refused("file_not_found");
    cite(&["--ref-sha", "no-such-branch"]).refused("unknown_revision");
    assert_eq!(kept(&["--symbol", "evict", "--ref-sha", "main"]), json!([first, false, "1-4", "gone"]));
    assert_eq!(kept(&["--symbol", "size"]), json!([first, true, "1-3", "intact"]));
}

#[test]
fn a_server_follows_whether_a_cited_file_is_committed() {
    let repo = project();
    let mut server = repo.server();
    let mut is_uncommitted = || {
        let id = server.call("add_evidence", json!({"file_path": "src/cache.rs"}))["id"].take();
        repo.json(&["get-survey", "evidence", "--id", id.as_str().unwrap()])["items"][0]["uncommitted"]
            == true
    };
    assert!(!is_uncommitted());
    edit(&repo, "src/cache.rs", "first()", "last()");
    assert!(is_uncommitted());
    edit(&repo, "src/cache.rs", "len()", "count()");
    repo.commit_all("Change it");
    assert!(!is_uncommitted());
}

#[test]
fn ignored_files_are_never_cited_or_shown() {
    let repo = project();
    repo.put("local.env", "TOKEN=placeholder\n");
    repo.run(&["add-evidence", "--file-path", "local.env"]).ok();
    repo.put(".gitignore", "*.env\n");
    repo.put("local.env", "TOKEN=hunter2\n");
    crate::support::symlink("local.env", repo.path("alias.txt")).unwrap();
    for path in ["local.env", "alias.txt"] {
        repo.run(&["add-evidence", "--file-path", path]).refused("path_refused");
    }
    assert_eq!(drifts(&repo), ["changed local.env"]);
    assert!(!repo.run(&["get-survey", "evidence"]).stdout.contains("hunter2"));
}

#[test]
fn a_file_in_a_submodule_can_be_cited() {
    let (repo, library) = (project(), project());
    repo.git(&["submodule", "add", "-q", library.dir.to_str().unwrap(), "vendor/lib"]);
    repo.commit_all("Add a library");
    repo.run(&["add-evidence", "--file-path", "vendor/lib/src/cache.rs", "--symbol", "size"]).ok();
    edit(&repo, "vendor/lib/src/cache.rs", "len()", "count()");
    assert_eq!(drifts(&repo), ["changed vendor/lib/src/cache.rs 5-7"]);
}

#[test]
fn a_copy_that_was_always_there_is_not_where_the_code_went() {
    let repo = project();
    repo.put("src/copy.rs", EVICT);
    repo.commit_all("Copy it");
    claim(&repo, "evict");
    repo.put("src/cache.rs", SIZE);
    repo.put("src/copy.rs", format!("// Edited since.\n{EVICT}"));
    assert_eq!(drifts(&repo), ["gone"]);
    repo.put("src/untracked.rs", EVICT);
    assert_eq!(drifts(&repo), ["moved src/untracked.rs 1-4"]);
}

#[test]
fn clones_agree_whatever_their_line_ends() {
    let repo = project();
    claim(&repo, "evict");
    repo.commit_all("Claim");
    let clone = repo.at(repo.outside("crlf"));
    repo.git(&["clone", "-q", "-c", "core.autocrlf=true", ".", clone.dir.to_str().unwrap()]);
    assert!(clone.read("src/cache.rs").contains("\r\n"));
    claim(&clone, "size");
    assert_eq!(drifts(&clone), ["intact src/cache.rs 1-4", "intact src/cache.rs 5-7"]);
    assert!(!clone.run(&["get-survey", "evidence"]).stdout.contains("\"uncommitted\": true"));
}

#[test]
fn a_running_server_sees_an_edit_of_the_same_size_at_once() {
    let repo = project();
    claim(&repo, "size");
    let mut server = repo.server();
    let mut warnings = || server.call("get_survey", json!({"kind": "claims"}))["items"][0]["warnings"].take();
    assert_eq!(warnings(), json!([]));
    edit(&repo, "src/cache.rs", "len()", "max()");
    assert_eq!(each(&warnings(), "kind"), ["drifted"]);
    edit(&repo, "src/cache.rs", "max()", "len()");
    assert_eq!(warnings(), json!([]));
}

#[test]
#[cfg(unix)] // A shell script stands in for git.
fn no_git_is_started_for_each_citation() {
    let repo = crate::support::Repo::new();
    let function = |n: usize| format!("fn handler_{n}() {{\n    respond_with_status({n});\n}}\n");
    let mut server = repo.server();
    for n in 0..24 {
        repo.put(&format!("src/h{n}.rs"), function(n));
        repo.commit_all("One more");
        server.call(
            "add_evidence",
            json!({"file_path": format!("src/h{n}.rs"), "symbol": format!("handler_{n}")}),
        );
    }
    repo.git(&["mv", "src", "handlers"]);

    let (log, shim) = (repo.outside("calls"), repo.outside("bin/git"));
    let path = std::env::var("PATH").unwrap();
    repo.put(
        shim.to_str().unwrap(),
        format!("#!/bin/sh\necho \"$1\" >> '{}'\nPATH='{path}' exec git \"$@\"\n", log.display()),
    );
    crate::support::make_executable(&shim);
    let found = drifts(&repo.with_env("PATH", format!("{}:{path}", repo.outside("bin").display())));

    assert_eq!(found.iter().filter(|drift| drift.starts_with("moved handlers/")).count(), 24);
    let calls = std::fs::read_to_string(log).unwrap();
    assert!((1..=10).contains(&calls.lines().count()), "{calls}");
}

#[test]
fn a_file_of_another_base_cannot_be_cited() {
    let repo = project();
    repo.put("docs/guide.md", "Read me.\n");
    repo.pipe(&["write", "fact", "--bundle", "docs/kb"], json!({"slug": "z", "title": "Z", "why": "So."}))
        .ok();
    repo.commit_all("Add a second base");
    for repo in [&repo, &repo.clone_as("clone")] {
        repo.run(&["add-evidence", "--file-path", "docs/kb/fact.z.md"]).refused("path_refused");
        repo.run(&["add-evidence", "--file-path", "docs/guide.md"]).ok();
    }
}
