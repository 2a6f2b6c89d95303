//! Which files a check reads, and what it remembers of them.

use std::fs;

use serde_json::{Value, json};

use super::{NODE_IMPORT, no_node, places, project, ruled, warning, write};
use crate::support::symlink;
use crate::support::{Repo, eventually};

const COUNTS: &str = ".fieldbook/.local/check-counts";

#[test]
fn ignored_files_binary_files_and_links_have_no_lines() {
    let repo = ruled();
    let outside = repo.at(repo.outside("elsewhere"));
    outside.put("trie.ts", NODE_IMPORT);
    repo.put(".gitignore", "src/built.ts\n");
    repo.put("src/built.ts", NODE_IMPORT);
    repo.put("src/binary.ts", format!("\0{NODE_IMPORT}"));
    repo.put("src/video.ts", [vec![0; 5 << 20], NODE_IMPORT.into()].concat());
    symlink(outside.path("trie.ts"), repo.path("src/link.ts")).unwrap();
    fs::remove_dir_all(repo.path("src/router")).unwrap();
    symlink(repo.outside("elsewhere"), repo.path("src/router")).unwrap();
    assert_eq!(warning(&repo), Value::Null);
    repo.commit_all("Add what has no lines");
    repo.json(&["review", "HEAD~1", "--fail-on", "violated"]);
}

#[test]
fn a_line_matches_however_its_file_was_saved() {
    let repo = project();
    write(&repo, json!({"paths": ["src"], "pattern": "^debugger$", "max": 0})).ok();
    let utf16: Vec<u8> = "\u{feff}a\r\ndebugger\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.put("src/a.ts", "\u{feff}debugger\r\n");
    repo.put("src/b.ts", utf16);
    repo.put("src/c.ts", b"caf\xe9\n\ndebugger");
    assert_eq!(places(&warning(&repo)), ["src/a.ts:1", "src/b.ts:2", "src/c.ts:3"]);
}

#[test]
fn a_file_that_cannot_be_searched_makes_the_check_unknown_unless_the_others_decide_it() {
    let repo = ruled();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:abcd\nsize 1\n";
    for (content, cause) in
        [("// a\n".repeat(1 << 20), "larger than 4 MiB"), (pointer.to_owned(), "LFS pointer")]
    {
        repo.put("src/data.ts", content);
        let found = warning(&repo);
        assert!(found["kind"] == "check-unknown" && found["reason"].to_string().contains(cause), "{found}");
        let review = repo.run(&["review", "--fail-on", "violated"]);
        assert_eq!(
            (review.status, &review.json()["unchecked"][0]["cause"]),
            (Some(1), &json!("unknown-check"))
        );
    }
    repo.put("src/new.ts", NODE_IMPORT);
    assert_eq!(warning(&repo)["kind"], "violated");
}

#[test]
fn a_costly_pattern_is_not_run_on_a_very_long_line() {
    let repo = project();
    repo.put("src/bundle.js", "ab".repeat(1 << 19));
    let refusal =
        write(&repo, json!({"paths": ["src"], "pattern": "a[ab]{900}c", "max": 0})).refused("limit_exceeded");
    assert!(refusal.contains("src/bundle.js has a line that is too long"), "{refusal}");
    write(&repo, json!({"paths": ["src"], "pattern": "abc", "max": 0})).ok();
}

#[test]
fn files_outside_a_sparse_checkout_are_not_taken_to_pass() {
    let repo = ruled();
    repo.git(&["sparse-checkout", "set", ".fieldbook", "src/adapter"]);
    assert!(warning(&repo)["reason"].to_string().contains("outside the sparse checkout"));
}

#[test]
fn checks_work_outside_git() {
    let repo = Repo::without_git();
    repo.put("src/a.ts", "");
    write(&repo, no_node()).ok();
    repo.put("src/a.ts", NODE_IMPORT);
    assert_eq!(places(&warning(&repo)), ["src/a.ts:1"]);
}

#[test]
fn counts_are_kept_for_unchanged_files_and_for_this_checkout_alone() {
    let repo = ruled();
    let kept =
        || fs::read(repo.path(COUNTS)).ok().and_then(|text| serde_json::from_slice::<Value>(&text).ok());
    eventually("both files have settled and are counted", || {
        warning(&repo).is_null()
            && kept().is_some_and(|kept| {
                kept["versions"].as_array().unwrap().iter().filter(|one| !one.is_null()).count() == 2
            })
    });
    // A count that no file has shows whether the files are read again.
    let mut altered = kept().unwrap();
    let slots = altered["versions"].as_array().unwrap().len();
    altered["patterns"]["from 'node:"]["matches"] =
        (0..slots).map(|slot| (slot.to_string(), json!(4))).collect();
    repo.put(COUNTS, altered.to_string());
    assert_eq!(warning(&repo)["count"], 8);
    repo.put("src/router/trie.ts", repo.read("src/router/trie.ts"));
    assert_eq!(warning(&repo)["count"], 4);

    altered["owner"] = json!("another checkout");
    for unusable in [altered.to_string(), "{\"owner".to_owned()] {
        repo.put(COUNTS, unusable);
        assert_eq!(warning(&repo), Value::Null);
    }
}
