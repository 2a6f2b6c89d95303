//! Whose session a write belongs to.

use super::*;

fn note(repo: &Repo, observation: &str) {
    repo.run(&["add-field-note", "--category", "smell", "--observation", observation]).ok();
}

#[test]
fn each_server_has_its_own_session_which_starts_by_itself() {
    let mut one = Survey::of(Survey::new().repo.as_actor("agent:same"));
    let mut two = Survey::of(one.repo.clone());
    one.claim("a", "evict");
    let named = two.call("start_session", json!({"intent": "Read the cache."}))["session_id"].take();
    two.claim("b", "evict");
    one.claim("c", "evict");
    assert_eq!(two.call("end_session", json!({"outcome": "Read."}))["session_id"], named);
    two.claim("d", "evict");
    let [a, b, c, d] = <[String; 4]>::try_from(column(&one.list("claims", json!({})), "session_id")).unwrap();
    assert!(a == c && named == b && d != b && d != a && a != b);
    assert_eq!(column(&one.list("sessions", json!({"state": "ended"})), "outcome"), ["Read."]);
    one.refuses(
        "add_field_note",
        json!({"category": "c", "observation": "o", "session_id": named}),
        "invalid_input",
    );
}

#[test]
fn commands_share_a_session_for_each_actor_until_it_ends() {
    let repo = Repo::new();
    let started = repo.json(&["start-session", "--intent", "Look around."])["session_id"].take();
    note(&repo, "first");
    note(&repo.as_actor("agent:other"), "other");
    note(&repo, "second");
    repo.run(&["end-session", "--outcome", "Looked."]).ok();
    note(&repo, "after");
    let notes = repo.json(&["get-survey", "notes"])["items"].take();
    let in_session = notes.as_array().unwrap().iter().filter(|note| note["session_id"] == started);
    assert_eq!(column(&in_session.cloned().collect(), "observation"), ["first", "second"]);
}

#[test]
fn ending_syncs_and_commits_only_if_asked_or_independent() {
    let mut survey = Survey::named();
    let head = survey.repo.git(&["rev-parse", "HEAD"]);
    assert_eq!(survey.call("end_session", json!({"outcome": "Named it."}))["committed"], false);
    assert!(survey.repo.path(".fieldbook/survey/overview.md").exists());
    assert_eq!(survey.repo.git(&["rev-parse", "HEAD"]), head);
    survey.call("end_session", json!({"outcome": "Two\nlines.", "commit": true}));
    assert_eq!(
        (survey.repo.git(&["log", "-1", "--format=%s"]), survey.repo.status()),
        ("Two lines.".into(), String::new())
    );

    let repo = Repo::new();
    repo.run(&["init", "--independent"]).ok();
    note(&repo, "private");
    assert_eq!(repo.json(&["end-session", "--outcome", "Noted."])["committed"], true);
    assert_eq!(repo.git(&["log", "--format=%s"]), "Start");
}
