//! Starting afresh loses nothing that is open.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::*;

/// A project whose base, with a finding in each state, has been moved aside. Its server was killed,
/// so the database still has its write-ahead log. Gives the archive and its generation.
fn afresh() -> (Survey, PathBuf, String) {
    let mut old = Survey::new();
    let ids = ["open", "accepted", "ruled-out", "pending", "verified"];
    ids.iter().for_each(|id| drop(old.finding(id, json!({}))));
    old.mend();
    for (id, status) in ids[1..].iter().zip(["confirmed-acceptable", "ruled-out", "fixed", "fixed"]) {
        old.call("update_finding_status", json!({"finding_id": id, "status": status, "resolution_note": "So.", "citations": cite("insert")}));
    }
    old.call(
        "verify_finding_fix",
        json!({"finding_id": "verified", "verification_note": "Ran it.", "citations": cite("evict")}),
    );
    let generation = old.call("get_project_info", json!({}))["binding_receipt"]["storeGeneration"].take();
    let Survey { repo, server } = old;
    drop(server);
    repo.put("src/cache.rs", CACHE);
    fs::rename(repo.path(".fieldbook"), repo.outside("archive")).unwrap();
    (Survey::of(repo.clone()), repo.outside("archive"), generation.as_str().unwrap().to_owned())
}

fn carry(source: impl AsRef<Path>) -> Value {
    json!({"source": source.as_ref(), "reason": "Afresh."})
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |path: PathBuf| {
        if path.is_dir() { contents(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn every_form_of_the_archive_gives_the_same_findings_and_is_left_as_it_was() {
    let (mut survey, archive, generation) = afresh();
    let before = contents(&archive);
    let first = survey.call("carry_findings", carry(archive.join(".local/memory.db")));
    assert_eq!(
        first,
        json!({"ok": true, "expected": 5, "carried": 5, "already_carried": 0, "open": 2, "source_generations": [generation]})
    );
    let log = survey.log();
    for source in [archive.clone(), archive.join("log.jsonl"), "../archive".into()] {
        assert_eq!(survey.call("carry_findings", carry(source))["already_carried"], 5);
    }
    assert!(survey.log() == log && log.lines().count() == 1 && contents(&archive) == before);

    let open = survey.list("carried", json!({"state": "open"}));
    assert_eq!(column(&open, "carried_id"), [format!("{generation}:open"), format!("{generation}:pending")]);
    assert_eq!(
        json!([open[0]["symptom"], open[0]["locations"]]),
        json!(["An empty cache panics.", ["src/cache.rs:14"]])
    );
    assert_eq!(survey.list("carried", json!({"state": "archived-terminal"})).as_array().unwrap().len(), 3);
}

#[test]
fn an_obligation_ends_only_with_a_successor_or_evidence() {
    let (mut survey, archive, generation) = afresh();
    survey.call("carry_findings", carry(archive));
    let outcome = |id: &str, outcome: &str, more| {
        with(
            json!({"carried_id": format!("{generation}:{id}"), "outcome": outcome, "rationale": "Looked."}),
            more,
        )
    };
    let tool = "record_carried_outcome";
    survey.refuses(tool, outcome("open", "archived-terminal", json!({})), "invalid_transition");
    survey.refuses(tool, outcome("open", "repaired", json!({})), "evidence_required");
    survey.refuses(tool, outcome("open", "ruled-out", json!({})), "evidence_required");
    survey.refuses(tool, outcome("open", "successor-finding", json!({})), "invalid_input");
    survey.refuses(tool, outcome("open", "successor-finding", json!({"successor_id": "heir"})), "not_found");
    survey.refuses(
        tool,
        outcome("accepted", "repaired", json!({"citations": cite("evict")})),
        "invalid_transition",
    );
    assert_eq!(column(&survey.steps(json!({})), "kind"), ["carried", "carried", "start"]);
    survey.finding("heir", json!({}));
    survey.call(tool, outcome("open", "successor-finding", json!({"successor_id": "heir"})));
    survey.call(tool, outcome("pending", "repaired", json!({"citations": cite("evict")})));
    assert_eq!(column(&survey.steps(json!({})), "kind"), ["start"]);
}

#[test]
fn an_obligation_outlives_a_second_fresh_start() {
    let (mut second, archive, generation) = afresh();
    second.call("carry_findings", carry(archive));
    second.finding("open", json!({}));
    let mut third = Survey::new();
    assert_eq!(third.call("carry_findings", carry(&second.repo.dir))["open"], 3);
    assert_eq!(
        third.item("carried", &format!("{generation}:pending"))["source_state"],
        "fixed-pending-verification"
    );
}

#[test]
fn an_archive_that_may_have_lost_a_finding_is_refused() {
    let (mut survey, archive, _) = afresh();
    let log = fs::read_to_string(archive.join("log.jsonl")).unwrap();
    let (first, rest) = log.split_once('\n').unwrap();
    fs::write(archive.join("log.jsonl"), format!("{}\n{rest}", &first[..100])).unwrap();
    assert!(survey.refuses("carry_findings", carry(&archive), "unreadable").contains("log.jsonl:1"));
    fs::write(archive.join("log.jsonl"), rest).unwrap();
    assert!(
        survey
            .refuses("carry_findings", carry(&archive), "unreadable")
            .contains("5 findings, and the events of only 4: it lacks open")
    );
    for nonsense in ["nowhere", "src", "src/cache.rs"] {
        survey.refuses("carry_findings", carry(nonsense), "no_base");
    }
    survey.finding("own", json!({}));
    for own in [".", ".fieldbook", ".fieldbook/log.jsonl", ".fieldbook/.local/memory.db"] {
        survey.refuses("carry_findings", carry(own), "invalid_input");
    }
}

#[test]
fn an_archive_in_segments_that_is_too_large_for_one_event_is_carried_whole() {
    let repo = Survey::new().repo;
    repo.run(&["init", "--log", "segments"]).ok();
    let mut old = Survey::of(repo);
    (0..5).for_each(|n| drop(old.finding(&format!("f{n}"), json!({"symptom": "long ".repeat(180_000)}))));
    assert_eq!(Survey::new().call("carry_findings", carry(&old.repo.dir))["carried"], 5);
}
