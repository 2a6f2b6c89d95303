use super::*;

fn propose(repo: &Repo, id: &str, old: &str) -> Value {
    write(repo, id, json!({"status": "proposed", "supersedes": [old]}))
}

/// The status of each record, by id.
fn statuses(repo: &Repo) -> Value {
    each(&repo.json(&["list"]), "status")
}

#[track_caller]
fn assert_valid(repo: &Repo) {
    assert_eq!(repo.json(&["validate"]), json!([]));
}

#[test]
fn a_proposal_supersedes_only_once_it_is_accepted() {
    let repo = project();
    write(&repo, "constraint.a", json!({"materiality": "blocking"}));
    let before = repo.read(".fieldbook/constraint.a.md");
    assert_eq!(
        propose(&repo, "constraint.b", "constraint.a"),
        json!({"conceptId": "constraint.b", "action": "created", "supersededIds": [], "wouldSupersede": ["constraint.a"], "similar": []})
    );
    assert_eq!(repo.read(".fieldbook/constraint.a.md"), before);
    assert!(!repo.read(".fieldbook/constraint.b.md").contains("strauss_supersedes"));
    assert!(has_warning(
        &repo,
        "constraint.a",
        json!({"kind": "replacement-proposed", "by": ["constraint.b"]})
    ));
    assert!(has_warning(
        &repo,
        "constraint.b",
        json!({"kind": "would-supersede", "records": ["constraint.a"]})
    ));
    // The first release warns of this key, since it would accept the proposal and supersede nothing.
    assert!(repo.read(".fieldbook/log.jsonl").contains(r#""uses":["fieldbook_would_supersede"]"#));
    assert_valid(&repo);

    let lines = log_lines(&repo);
    let accepted = repo.json(&["status", "constraint.b", "accepted", "--reason", "Agreed."]);
    assert_eq!(accepted["supersededIds"], json!(["constraint.a"]));
    assert_eq!((statuses(&repo), log_lines(&repo)), (json!(["superseded", "accepted"]), lines + 1));
    for id in ["constraint.a", "constraint.b"] {
        assert_eq!(repo.json(&["show", id])["history"][1]["note"], "Agreed.");
    }
    assert!(!repo.read(".fieldbook/constraint.b.md").contains("would_supersede"));
    assert_valid(&repo);
    repo.assert_sound();
}

#[test]
fn rejecting_a_proposal_leaves_no_mark_on_the_original() {
    let repo = project();
    write(&repo, "decision.a", json!({}));
    write(&repo, "decision.b", json!({"status": "draft", "supersedes": ["decision.a"]}));
    repo.json(&["status", "decision.b", "rejected"]);
    assert_eq!(warnings(&repo, "decision.a"), json!([{"kind": "unverified"}]));
    assert_eq!(repo.json(&["show", "decision.a"])["historyTotal"], 1);
    assert_valid(&repo);
}

#[test]
fn rejecting_a_replacement_puts_back_what_it_replaced_and_can_be_undone() {
    let repo = project();
    write(&repo, "risk.a", json!({}));
    let before = repo.read(".fieldbook/risk.a.md");
    write(&repo, "risk.b", json!({"supersedes": ["risk.a"]}));
    assert_eq!(repo.json(&["status", "risk.b", "rejected"])["restoredIds"], json!(["risk.a"]));
    assert_eq!(repo.read(".fieldbook/risk.a.md"), before);
    let history = repo.json(&["show", "risk.a"])["history"].take();
    assert_eq!([&history[1]["supersededBy"], &history[2]["restoredFrom"]], ["risk.b", "risk.b"]);
    assert_valid(&repo);
    repo.json(&["status", "risk.b", "open"]);
    assert_eq!(statuses(&repo), json!(["superseded", "open"]));
    assert_valid(&repo);
}

#[test]
fn nothing_is_put_back_while_a_live_record_replaces_it() {
    // Each case has what b and c supersede, the records that are rejected in turn, and then the statuses.
    let cases = [
        ("a", "a", "c", ["superseded", "accepted", "rejected"]),
        ("a", "a", "c b", ["accepted", "rejected", "rejected"]),
        ("a", "b", "c", ["superseded", "accepted", "rejected"]),
        ("a", "b", "b", ["superseded", "rejected", "accepted"]),
        ("a", "b", "b c", ["accepted", "rejected", "rejected"]),
        ("a", "a b", "c", ["superseded", "accepted", "rejected"]),
    ];
    let ids = |slugs: &str| slugs.split(' ').map(|slug| format!("fact.{slug}")).collect::<Vec<_>>();
    for (of_b, of_c, rejected, expected) in cases {
        let repo = project();
        write(&repo, "fact.a", json!({}));
        write(&repo, "fact.b", json!({"supersedes": ids(of_b)}));
        write(&repo, "fact.c", json!({"supersedes": ids(of_c)}));
        ids(rejected).iter().for_each(|id| drop(repo.json(&["status", id, "rejected"])));
        assert_eq!(statuses(&repo), json!(expected), "b: {of_b}; c: {of_c}; rejected: {rejected}");
        assert_valid(&repo);
    }
}

#[test]
fn a_base_in_which_nothing_stands_says_so_and_can_be_set_right() {
    let repo = project();
    save(&repo, "fact.a", "strauss_status: superseded\nstrauss_superseded_by: fact.b", "");
    save(&repo, "fact.b", "strauss_status: rejected\nstrauss_supersedes: [fact.a]", "");
    assert!(has_warning(&repo, "fact.a", json!({"kind": "nothing-stands", "rejected": ["fact.b"]})));
    assert_eq!(each(&repo.run(&["validate"]).json(), "check"), json!(["nothing_stands"]));
    assert_eq!(repo.json(&["load"])["superseded"][0]["nothingStands"], true);
    for read in [&["catalog"][..], &["pack", "fact.b"]] {
        assert!(repo.run(read).stdout.contains("→ fact.b (rejected, so nothing stands)"), "{read:?}");
    }
    repo.json(&["status", "fact.b", "rejected"]);
    assert_eq!(statuses(&repo), json!(["accepted", "rejected"]));
    assert_valid(&repo);
}

#[test]
fn a_proposal_that_was_accepted_in_its_file_is_reported_until_it_takes_effect() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    propose(&repo, "fact.b", "fact.a");
    repo.put(".fieldbook/fact.b.md", repo.read(".fieldbook/fact.b.md").replace("proposed", "accepted"));
    assert!(repo.run(&["validate"]).stdout.contains("`fieldbook status fact.b accepted`"));
    repo.json(&["status", "fact.b", "accepted"]);
    assert_eq!(statuses(&repo), json!(["superseded", "accepted"]));
    assert_valid(&repo);
}

#[test]
fn an_edit_of_a_proposal_waits_too_and_cannot_accept_it() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    write(&repo, "fact.b", json!({}));
    propose(&repo, "open-question.c", "fact.a");
    repo.pipe(&["edit", "open-question.c"], json!({"supersedes": ["fact.b"]})).ok();
    assert_eq!(statuses(&repo), json!(["accepted", "accepted", "proposed"]));
    for status in ["draft", "accepted"] {
        repo.pipe(&["edit", "open-question.c"], json!({"status": status})).refused("invalid_input");
    }
    assert_eq!(repo.json(&["answer", "open-question.c", "Yes."])["supersededIds"], json!(["fact.b"]));
    assert_eq!(statuses(&repo), json!(["accepted", "superseded", "resolved"]));
}

#[test]
fn a_write_cannot_choose_another_status_or_propose_a_cycle() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    propose(&repo, "fact.b", "fact.a");
    repo.json(&["supersede", "fact.b", "fact.a"]);
    let lines = log_lines(&repo);
    try_write(&repo, "fact.c", json!({"status": "accepted"})).refused("invalid_input");
    try_write(&repo, "fact.c", json!({"status": "draft", "supersedes": ["fact.c"]}))
        .refused("supersession_cycle");
    repo.run(&["status", "fact.b", "accepted"]).refused("supersession_cycle");
    assert_eq!(log_lines(&repo), lines);
}
