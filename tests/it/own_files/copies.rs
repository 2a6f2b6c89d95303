//! Conflict copies and backups.

use std::fs;

use super::{FILE, LOG, committed};
use crate::support::Repo;

#[test]
fn a_copy_of_a_records_file_is_named_and_never_becomes_a_record() {
    let repo = committed("single");
    let names = [
        "fact.a (Ana's conflicted copy 2026-12-25).md",
        "fact.gone.sync-conflict-20261225-101010-ABCDEFG.md",
        "fact.a 2.md",
        "fact.a copy.md",
        "fact.a (1).md",
        "fact.a-DESKTOP-4F2K9.md",
        "fact.a_LOCAL_4711.md",
        "fact.a.orig.md",
        "findings 2/fact.a.md",
    ];
    for name in names {
        repo.put(&format!(".fieldbook/{name}"), repo.read(FILE).replace("title: a", "title: Theirs"));
    }
    for name in ["fact.a-laptop.md", "fact.a.md.orig", "fact.a.md~", ".fact.a.md.swp"] {
        repo.put(&format!(".fieldbook/{name}"), repo.read(FILE));
    }
    let log = repo.read(LOG);
    let said = repo.run(&["sync"]).ok().stderr;
    for name in names.into_iter().chain(["fact.a-laptop.md"]) {
        assert!(said.contains(name), "{name}: {said}");
        assert!(repo.path(&format!(".fieldbook/{name}")).exists());
    }
    assert_eq!((repo.record_ids(), repo.read(LOG)), (vec!["fact.a".to_owned()], log));
}

#[test]
fn a_note_whose_name_only_resembles_a_copy_is_a_record() {
    let repo = committed("single");
    for (name, title) in
        [("chapter", "One"), ("chapter 2", "Two"), ("fact.http 2", "H"), ("fact.a-copy", "C")]
    {
        repo.put(&format!(".fieldbook/{name}.md"), format!("---\ntype: fact\ntitle: {title}\n---\n"));
    }
    assert_eq!(repo.run(&["sync"]).ok().stderr, "");
    assert_eq!(repo.record_ids(), ["chapter", "chapter 2", "fact.a", "fact.a-copy", "fact.http 2"]);
}

#[test]
fn a_file_is_a_copy_only_while_its_original_is_there() {
    let repo = Repo::new();
    repo.put(".fieldbook/fact.b 2.md", "---\ntype: fact\n---\n");
    assert_eq!(repo.record_ids(), ["fact.b 2"]);
    repo.put(".fieldbook/fact.b.md", "---\ntype: fact\n---\n");
    assert_eq!(repo.record_ids(), ["fact.b"]);
    fs::remove_file(repo.path(".fieldbook/fact.b.md")).unwrap();
    assert_eq!(repo.record_ids(), ["fact.b 2"]);
}

#[test]
fn the_events_of_a_copy_of_the_log_are_reported_and_can_be_recovered() {
    let segment = "log/019b5493-5d0c-7c1e-9a43-1f6e2d8b7a10 2.jsonl";
    for name in
        ["log (conflicted copy).jsonl", "log-LAPTOP.jsonl", "log.jsonl.orig", segment, "log 2/x.jsonl"]
    {
        let repo = committed("single");
        let other = repo.clone_as("other");
        other.write_fact("b");
        let copy = format!(".fieldbook/{name}");
        repo.put(&copy, other.read(LOG));
        let said = repo.run(&["list"]).ok().stderr;
        assert!(said.contains(&format!("{name} (1 of 2)")) && !said.contains("cannot be read"), "{said}");
        assert_eq!(repo.record_ids(), ["fact.a"]);
        assert_eq!(repo.run(&["doctor"]).status, Some(1));
        repo.run(&["recover", "--all"]).ok();
        assert!(repo.run(&["list"]).ok().stderr.contains(&format!("can be deleted: {name}")));
        fs::remove_file(repo.path(&copy)).unwrap();
        assert_eq!(repo.run(&["list"]).ok().stderr, "");
        assert_eq!(repo.record_ids(), ["fact.a", "fact.b"]);
    }
}
