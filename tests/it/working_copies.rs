//! Record files as people and git leave them.

use std::fs;
use std::time::SystemTime;

use serde_json::{Value, json};
use yaml_rust2::YamlLoader;

use crate::support::{Repo, eventually};

const FILE: &str = ".fieldbook/fact.a.md";

fn committed_fact() -> Repo {
    let repo = Repo::new();
    repo.pipe(
        &["write", "fact"],
        json!({"slug": "a", "title": "A", "why": "Apples.", "sections": {"Claim": "Before."}}),
    )
    .ok();
    repo.run(&["commit", "Add a"]).ok();
    repo
}

fn shown(repo: &Repo) -> Value {
    repo.json(&["show", "fact.a"])
}

fn set_mtime(repo: &Repo, path: &str, time: SystemTime) {
    fs::File::options().append(true).open(repo.path(path)).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_touch_is_no_change_and_a_disguised_edit_is_one() {
    let repo = committed_fact();
    let before = shown(&repo);
    repo.git(&["ls-files"]).lines().for_each(|path| set_mtime(&repo, path, SystemTime::now()));
    assert_eq!(shown(&repo), before);
    assert_eq!(repo.json(&["sync"]), json!({"ok": true, "adopted": 0, "written": 0, "saved": 0}));
    assert_eq!(repo.status(), "");

    let mut server = repo.server();
    server.call("kb_show", json!({"conceptId": "fact.a"}));
    let mtime = fs::metadata(repo.path(FILE)).unwrap().modified().unwrap();
    repo.put(FILE, repo.read(FILE).replace("Before.", "Edited."));
    set_mtime(&repo, FILE, mtime);
    eventually("the server serves the edit", || {
        server.call("kb_query", json!({"text": "edited"})) != json!([])
    });
    assert_eq!(shown(&repo)["body"], "## Claim\n\nEdited.");
    assert_eq!(repo.json(&["query", "before"]), json!([]));
}

#[test]
fn a_file_that_git_put_back_is_stale_and_no_edit() {
    let repo = committed_fact();
    repo.run(&["status", "fact.a", "rejected"]).ok();
    repo.git(&["checkout", "--", FILE]);
    assert_eq!(shown(&repo)["status"], "rejected");
    assert_eq!(repo.json(&["sync"])["adopted"], 0);
    assert_eq!(shown(&repo)["status"], "rejected");
    assert!(repo.read(FILE).contains("strauss_status: rejected"));
}

#[test]
fn two_branches_adopt_one_base_without_a_contest() {
    let repo = Repo::new();
    for id in ["a", "b"] {
        repo.put(
            &format!(".strauss/kb/fact.{id}.md"),
            "---\ntype: fact\ntitle: 'T'\nstrauss_status: accepted\n---\n\nText.\n",
        );
    }
    repo.commit_all("A base of another tool");
    repo.git(&["switch", "-qc", "other"]);
    repo.as_actor("agent:one").run(&["status", "fact.a", "rejected"]).ok();
    repo.run(&["commit", "Adopt and reject"]).ok();
    repo.git(&["switch", "-q", "main"]);
    fs::remove_dir_all(repo.path(".strauss/kb/.local")).unwrap();
    repo.as_actor("agent:two").at_time("2030-01-01T00:00:00Z").run(&["commit", "Adopt"]).ok();
    repo.git(&["merge", "-q", "other"]);
    assert_eq!(repo.json(&["info"])["totals"]["contested"], 0);
    assert_eq!(
        (&shown(&repo)["status"], &shown(&repo)["warnings"][1]),
        (&json!("rejected"), &json!({"kind": "unverified"}))
    );
    assert_eq!(repo.json(&["info"])["totals"]["events"], 3);
}

#[test]
fn a_file_saved_another_way_is_the_same_record() {
    let repo = committed_fact();
    let before = shown(&repo);
    let retyped =
        repo.read(FILE).replace("accepted", "Accepted # checked").replace('"', "").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{retyped}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.put(FILE, &utf16);
    assert_eq!(shown(&repo), before);
    repo.run(&["sync"]).ok();
    assert_eq!(fs::read(repo.path(FILE)).unwrap(), utf16);
}

#[test]
fn an_edit_and_its_unknown_keys_survive_a_write() {
    let repo = committed_fact();
    let added = "api: 1.10\nreview:\n  due: 2027-01-01\n  signed: no\n";
    repo.put(FILE, repo.read(FILE).replace("title: A\n", &format!("title: B\n{added}")));
    repo.run(&["status", "fact.a", "draft"]).ok();
    repo.commit_all("Edit");
    let clone = repo.clone_as("clone");
    fs::remove_file(clone.path(FILE)).unwrap();
    clone.run(&["sync"]).ok();
    let file = clone.read(FILE);
    assert!(file.contains("title: B\n") && file.contains(added) && file.contains("status: draft"), "{file}");
}

#[test]
fn an_unreadable_file_is_named_and_hides_nothing() {
    let repo = committed_fact();
    repo.put(".fieldbook/fact.bad.md", "---\ntype: fact\ntitle: a: b\n---\n");
    assert_eq!(repo.record_ids(), ["fact.a"]);
    let run = repo.run(&["validate"]);
    assert_eq!((run.status, &run.json()[0]["check"]), (Some(1), &json!("unreadable")));
    assert!(run.stdout.contains("fact.bad.md:3: the frontmatter is not valid YAML"), "{run}");
}

#[test]
fn a_conflict_inside_a_code_block_is_no_edit() {
    let repo = Repo::new();
    repo.put(FILE, "---\ntype: fact\n---\n```\nlimit = 1\n```\n");
    repo.run(&["commit", "Add"]).ok();
    for (branch, limit) in [("one", "2"), ("two", "3")] {
        repo.git(&["switch", "-qc", branch, "main"]);
        repo.put(FILE, repo.read(FILE).replace('1', limit));
        repo.run(&["commit", "Raise"]).ok();
    }
    assert_eq!(repo.try_git(&["merge", "one"]).status, Some(1));
    assert_eq!(repo.json(&["sync"])["adopted"], 0);
    assert!(!repo.read(FILE).contains("<<<<<<<"));
    assert_eq!(repo.json(&["info"])["totals"]["contested"], 1);
}

#[test]
fn awkward_titles_read_the_same_everywhere() {
    let repo = Repo::new();
    let titles = ["a: b", "#x", "[[x]]", "no", "2026-01-01", "1234e56", "two\nlines"];
    let why = "---\nnot frontmatter\n---";
    let mut server = repo.server();
    for (index, title) in titles.into_iter().enumerate() {
        server.call(
            "kb_write",
            json!({"type": "fact", "input": {"slug": index.to_string(), "title": title, "why": why}}),
        );
        let file = repo.read(&format!(".fieldbook/fact.{index}.md"));
        let theirs = YamlLoader::load_from_str(file[4..].split_once("\n---\n").unwrap().0).unwrap().remove(0);
        assert_eq!((theirs["title"].as_str(), theirs["description"].as_str()), (Some(title), Some(why)));
    }
    fs::remove_file(repo.path(".fieldbook/log.jsonl")).unwrap();
    let from_files = repo.json(&["list"]);
    assert_eq!(
        from_files.as_array().unwrap().iter().map(|record| &record["title"]).collect::<Vec<_>>(),
        titles
    );
    let catalog = repo.run(&["catalog"]).ok().stdout;
    assert_eq!(catalog.split_once("\n\n").unwrap().1.lines().count(), titles.len(), "{catalog}");
}
