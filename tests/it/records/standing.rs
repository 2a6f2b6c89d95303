use insta::assert_snapshot;

use super::*;

const VERIFIED: &str = "verified: [{by: b, at: 2026-01-01}]";

/// The standing and the warnings of each record, one on a line.
fn standings(repo: &Repo, ids: &[&str]) -> String {
    let line = |id: &&str| {
        let shown = repo.json(&["show", id]);
        format!("{id} {} {}\n", shown["standing"], shown["warnings"])
    };
    ids.iter().map(line).collect()
}

#[test]
fn each_status_has_its_standing_and_warning() {
    let repo = project();
    for status in ["accepted", "resolved", "draft", "proposed", "open", "rejected", "superseded"] {
        save(&repo, &format!("fact.{status}"), &format!("strauss_status: {status}\n{VERIFIED}"), "");
    }
    save(&repo, "fact.today", &format!("strauss_status: accepted\nstale_after: 2026-03-01\n{VERIFIED}"), "");
    save(&repo, "fact.yesterday", "stale_after: 2026-02-28", "");
    let ids = repo.record_ids();
    assert_snapshot!(standings(&repo, &ids.iter().map(String::as_str).collect::<Vec<_>>()), @r#"
    fact.accepted "current" []
    fact.draft "unsettled" [{"kind":"unsettled","status":"draft"}]
    fact.open "open" [{"kind":"unresolved-question"}]
    fact.proposed "unsettled" [{"kind":"unsettled","status":"proposed"}]
    fact.rejected "rejected" [{"kind":"rejected"}]
    fact.resolved "current" []
    fact.superseded "superseded" [{"kind":"superseded","by":[]}]
    fact.today "current" []
    fact.yesterday "unsettled" [{"kind":"unsettled","status":"draft"},{"kind":"stale","staleAfter":"2026-02-28"},{"kind":"unverified"}]
    "#);
}

#[test]
fn the_walk_to_the_heads_follows_both_pointers() {
    let repo = project();
    let old = |id: &str, pointers: &str| {
        save(&repo, id, &format!("strauss_status: superseded\n{VERIFIED}\n{pointers}"), "")
    };
    old("fact.forward", "strauss_superseded_by: fact.backward");
    old("fact.backward", "");
    old("fact.fork", "strauss_superseded_by: fact.other");
    old("fact.diamond", "strauss_superseded_by: fact.forward");
    old("fact.side", "strauss_supersedes: fact.diamond\nstrauss_superseded_by: fact.head");
    old("fact.broken", "strauss_superseded_by: fact.gone");
    old("fact.ping", "strauss_superseded_by: fact.pong");
    old("fact.pong", "strauss_superseded_by: fact.ping");
    save(&repo, "fact.head", "strauss_supersedes: [fact.backward, fact.fork]", "");
    save(&repo, "fact.other", "", "");
    assert_snapshot!(standings(&repo, &["fact.forward", "fact.diamond", "fact.fork", "fact.broken", "fact.ping"]), @r#"
    fact.forward "superseded" [{"kind":"superseded","by":["fact.head"]}]
    fact.diamond "superseded" [{"kind":"superseded","by":["fact.head"]}]
    fact.fork "superseded" [{"kind":"forked-chain","heads":["fact.head","fact.other"]},{"kind":"superseded","by":["fact.head","fact.other"]}]
    fact.broken "superseded" [{"kind":"broken-chain","missing":"fact.gone"},{"kind":"superseded","by":[]}]
    fact.ping "superseded" [{"kind":"chain-cycle","through":["fact.ping","fact.pong"]},{"kind":"superseded","by":[]}]
    "#);
}

#[test]
fn a_record_warns_wherever_it_is_served_until_its_changed_code_is_verified() {
    let repo = project();
    write(&repo, "fact.sum", json!({"anchors": [{"file": "src/lib.rs", "symbol": "add"}]}));
    repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a.saturating_add(b)\n}\n");
    let drifted = json!(["unverified", "drifted"]);
    assert_eq!(each(&warnings(&repo, "fact.sum"), "kind"), drifted);
    assert_eq!(each(&repo.json(&["load"])["records"][0]["warnings"], "kind"), drifted);
    assert_eq!(each(&repo.json(&["trace", "fact.sum"])[0]["warnings"], "kind"), drifted);
    for command in [&["pack", "fact.sum"][..], &["context", "--profile", "session-start"]] {
        assert!(
            repo.run(command).stdout.contains("warnings: unverified; drifted (src/lib.rs#add changed)\n")
        );
    }

    let verify = || repo.as_actor("agent:b").json(&["verify", "fact.sum", "--note", "Still a sum."]);
    verify();
    assert_eq!(warnings(&repo, "fact.sum"), json!([]));

    repo.put("src/lib.rs", "\n");
    assert_eq!(verify()["warnings"][0]["kind"], "unresolved-anchor");
    assert_eq!(each(&warnings(&repo, "fact.sum"), "kind"), json!(["drifted"]));
    repo.json(&["status", "fact.sum", "rejected"]);
    assert_eq!(each(&warnings(&repo, "fact.sum"), "kind"), json!(["rejected"]));
}

#[test]
fn two_branches_contest_a_status_but_not_their_answers_or_their_lack_of_a_decision() {
    let repo = project();
    write(&repo, "risk.a", json!({}));
    write(&repo, "open-question.b", json!({}));
    repo.commit_all("Records");
    for (branch, status) in [("left", "resolved"), ("right", "rejected")] {
        repo.git(&["checkout", "-qb", branch, "main"]);
        repo.json(&["status", "risk.a", status]);
        repo.as_actor(branch).json(&["answer", "open-question.b", branch]);
        repo.json(&["no-decision", branch]);
        repo.commit_all(branch);
    }
    repo.try_git(&["merge", "left"]);

    let found = warnings(&repo, "risk.a");
    let contested = found.as_array().unwrap().iter().find(|warning| warning["kind"] == "contested").unwrap();
    assert_eq!(contested["sides"].as_array().unwrap().len(), 2);
    assert!(found.as_array().unwrap().contains(&json!({"kind": "conflicted-file", "file": "risk.a.md"})));
    repo.json(&["sync"]);
    let answered = repo.json(&["show", "open-question.b"]);
    assert!(["left", "right"].iter().all(|answer| answered["body"].as_str().unwrap().contains(answer)));
    for id in ["open-question.b", "decision.none"] {
        assert_eq!(warnings(&repo, id), json!([{"kind": "unverified"}]));
    }
}

#[test]
fn the_log_is_served_in_place_of_a_stale_or_unreadable_file() {
    let repo = project();
    write(&repo, "risk.a", json!({}));
    let earlier = repo.read(".fieldbook/risk.a.md");
    repo.json(&["status", "risk.a", "resolved"]);
    for (text, kind) in [(earlier.as_str(), "stale-file"), ("---\ntype: [\n---\n", "unreadable-file")] {
        repo.put(".fieldbook/risk.a.md", text);
        assert_eq!(
            warnings(&repo, "risk.a"),
            json!([{"kind": "unverified"}, {"kind": kind, "file": "risk.a.md"}])
        );
    }
}
