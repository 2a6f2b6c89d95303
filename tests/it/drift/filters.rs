//! Cited files that pass through a git filter, or are saved in another encoding.

use serde_json::json;

use super::{drifts, each, edit, finding, project};
use crate::support::Repo;

const SECRET: &str = "HOST=db\nWORD=kestrel\nPORT=5432\n";

/// `a.env` is committed through a filter that stands for encryption.
fn encrypting() -> Repo {
    let repo = project();
    repo.put(".gitattributes", "*.env filter=hide\n");
    for step in ["filter.hide.clean", "filter.hide.smudge"] {
        repo.git(&["config", step, "tr a-zA-Z n-za-mN-ZA-M"]);
    }
    repo.put("a.env", SECRET);
    repo.commit_all("Add the settings");
    repo
}

#[test]
fn the_text_of_a_filtered_file_enters_no_commit_and_no_site() {
    let repo = encrypting();
    finding(&repo, "f", json!([{"file_path": "a.env", "excerpt": "WORD=kestrel"}]));
    finding(&repo, "g", json!([{"file_path": "a.env", "ref_sha": "HEAD"}]));
    let fact = json!({"slug": "a", "title": "T", "why": "W", "anchors": [{"file": "a.env"}]});
    repo.pipe(&["write", "fact"], fact).ok();
    repo.commit_all("Record");
    edit(&repo, "a.env", "kestrel", "falcon");
    let review = repo.run(&["review"]).json();
    assert_eq!(each(&review["in_doubt"], "id"), ["fact.a", "f", "g"]);
    assert!(!review.to_string().contains("kestrel") && !review.to_string().contains("falcon"));
    repo.json(&["reanchor", "fact.a", "--note", "Rotated."]);
    repo.pipe(
        &["update-finding-status"],
        json!({"finding_id": "f", "status": "fixed", "resolution_note": "Rotated."}),
    )
    .ok();
    repo.run(&["view", "--out", "site"]).ok();
    repo.commit_all("Rotate");
    let found = repo.try_git(&["grep", "-lE", "kestrel|falcon|\"marks\"", "HEAD"]);
    assert_eq!(found.stdout, "");
}

#[test]
fn a_filtered_file_is_judged_by_its_lines_where_the_filter_works_and_is_unknown_elsewhere() {
    let repo = encrypting();
    finding(&repo, "f", json!([{"file_path": "a.env", "line_range": "2"}]));
    let cited = repo.commit_all("Record");
    assert_eq!(repo.json(&["get-survey", "evidence"])["items"][0]["uncommitted"], false);
    repo.put("a.env", format!("USER=app\n{SECRET}"));
    repo.commit_all("Add a user");
    assert_eq!(drifts(&repo), ["moved a.env 3"]);
    assert_eq!(repo.json(&["why", "a.env", "--as-of", &cited])["findings"][0]["at"], json!(["a.env:2"]));

    let locked = repo.clone_as("locked").json(&["get-survey", "evidence"])["items"][0].take();
    assert_eq!(locked["drift"], "unknown");
    assert!(locked["reason"].as_str().unwrap().contains("`hide`, which is not set up"));
}

#[test]
fn an_lfs_pointer_is_unknown_and_a_downloaded_object_is_read_at_its_commit() {
    let (repo, id) = (project(), "ab".repeat(32));
    repo.put("data.csv", "a,b\n1,2\n");
    finding(&repo, "f", json!([{"file_path": "data.csv", "line_range": "2"}]));
    repo.put("data.csv", format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 8\n"));
    repo.commit_all("Move to LFS");
    assert_eq!(drifts(&repo), ["unknown"]);
    let cite = ["add-evidence", "--file-path", "data.csv", "--excerpt", "1,2", "--ref-sha", "HEAD"];
    assert!(repo.run(&cite).refused("unreadable").contains("LFS pointer"));
    repo.put(&format!(".git/lfs/objects/ab/ab/{id}"), "a,b\n1,2\n");
    repo.run(&cite).ok();
}

#[test]
fn utf16_source_is_cited_and_followed_as_utf8_is() {
    let repo = project();
    let save = |text: &str| repo.put("a.cpp", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    save("\u{feff}int f() {\r\n  return 1;\r\n}\r\n");
    finding(&repo, "f", json!([{"file_path": "a.cpp", "symbol": "f"}]));
    repo.put("a.cpp", "int g;\nint f() {\n  return 1;\n}\n");
    assert_eq!(drifts(&repo), ["moved a.cpp 2-4"]);
    save("\u{feff}int f() {\r\n  return 2;\r\n}\r\n");
    assert_eq!(drifts(&repo), ["changed a.cpp 1-3"]);
}
