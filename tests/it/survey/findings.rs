//! Filing, correcting and closing findings.

use super::*;

fn update(more: Value) -> Value {
    with(json!({"finding_id": "empty", "resolution_note": "A note."}), more)
}

#[test]
fn a_finding_with_its_evidence_is_one_call_and_one_event() {
    let mut survey = Survey::new();
    let filed = survey.finding("", json!({}));
    assert_eq!((survey.log().lines().count(), &filed["provisional"]), (1, &json!(true)));
    let file = survey.repo.read(&format!(".fieldbook/findings/{}.md", filed["finding_id"].as_str().unwrap()));
    assert!(file.contains("self.entries.remove(0);"), "{file}");
}

#[test]
fn a_finding_is_provisional_until_its_subsystem_reaches_concerns() {
    let mut survey = Survey::at("structural");
    assert_eq!(survey.finding("empty", json!({"subsystem_id": "cache"}))["provisional"], true);
    survey.earn("cache", "concerns");
    survey.call("update_subsystem_status", json!({"id": "cache", "status": "concerns"}));
    assert_eq!(survey.item("findings", "empty")["provisional"], false);
    survey.call("update_subsystem_status", json!({"id": "cache", "status": "deferred"}));
    assert_eq!(survey.item("findings", "empty")["provisional"], true);
}

#[test]
fn a_finding_needs_evidence_and_a_free_name() {
    let mut survey = Survey::new();
    survey.finding("empty", json!({}));
    let finding = |more| {
        with(json!({"symptom": "S", "root_cause": "R", "severity": "low", "citations": cite("evict")}), more)
    };
    survey.refuses("add_finding", finding(json!({"citations": []})), "evidence_required");
    survey.refuses("add_finding", finding(json!({"finding_id": "EMPTY"})), "id_taken");
    survey.refuses("add_finding", finding(json!({"finding_id": "../x"})), "invalid_input");
    survey.refuses("add_finding", finding(json!({"subsystem_id": "none"})), "not_found");
    survey.refuses("add_finding", finding(json!({"status": "fixed"})), "invalid_transition");
    let accepted = survey.call("add_finding", finding(json!({"status": "confirmed-acceptable"})));
    assert_eq!(accepted["resolution_state"], "accepted");
}

#[test]
fn ruling_out_needs_new_evidence_by_either_tool() {
    let mut survey = Survey::new();
    let own = survey.finding("empty", json!({}))["evidence_ids"].take();
    let overturn = json!({"finding_id": "empty", "challenge": "The caller checks.", "outcome": "overturned"});
    for (tool, call) in
        [("update_finding_status", update(json!({"status": "ruled-out"}))), ("record_challenge", overturn)]
    {
        survey.refuses(tool, call.clone(), "evidence_required");
        survey.refuses(tool, with(call.clone(), json!({"evidence_ids": own})), "evidence_required");
        let citations = json!([{"file_path": "src/cache.rs", "symbol": "insert", "note": tool}]);
        survey.call(tool, with(call, json!({"citations": citations})));
        survey.mend();
        let finding = survey.item("findings", "empty");
        assert_eq!(json!([finding["resolution_state"], finding["warnings"]]), json!(["ruled-out", []]));
        let reopened = survey.call("update_finding_status", update(json!({"status": "confirmed-bug"})));
        assert_eq!(json!([reopened["resolution_state"], reopened["regression"]]), json!(["open", null]));
        survey.repo.put("src/cache.rs", CACHE);
    }
    survey.refuses(
        "record_challenge",
        json!({"challenge": "Of nothing.", "outcome": "survived"}),
        "invalid_input",
    );
}

#[test]
fn a_correction_keeps_the_state_and_the_history() {
    let mut survey = Survey::named();
    survey.finding("empty", json!({}));
    survey.call(
        "update_finding_status",
        update(json!({"severity": "low", "subsystem_id": "cache", "symptom": "Rarely panics."})),
    );
    let finding = survey.item("findings", "empty");
    assert_eq!(
        json!([finding["severity"], finding["state"], finding["root_cause"]]),
        json!(["LOW", "open", "No check."])
    );
    assert_eq!(finding["history"][0]["values"]["severity"], "HIGH");
    assert!(survey.repo.read(".fieldbook/findings/empty.md").contains("Rarely panics."));
    survey.refuses("update_finding_status", update(json!({"fix_sha": "HEAD"})), "invalid_input");
}

#[test]
fn two_findings_cannot_close_each_other_as_duplicates() {
    let mut survey = Survey::new();
    survey.finding("empty", json!({}));
    survey.finding("twin", json!({}));
    survey.refuses("update_finding_status", update(json!({"duplicate_of": "empty"})), "invalid_transition");
    assert_eq!(
        survey.call("update_finding_status", update(json!({"duplicate_of": "twin"})))["resolution_state"],
        "ruled-out"
    );
    survey.refuses(
        "update_finding_status",
        update(json!({"finding_id": "twin", "duplicate_of": "empty"})),
        "invalid_transition",
    );
    survey.call("update_finding_status", update(json!({"status": "confirmed-bug"})));
    assert_eq!(survey.item("findings", "empty")["duplicate_of"], Value::Null);
}

#[test]
fn a_finding_about_a_leaked_key_does_not_leak_it_again() {
    let mut survey = Survey::new();
    let key = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    survey.repo.put("deploy.sh", format!("set -e\nTOKEN={key}\nrun\n"));
    survey.repo.commit_all("Deploy");
    survey.finding("empty", json!({"citations": [{"file_path": "deploy.sh", "line_range": "2"}]}));
    survey.repo.put("deploy.sh", "set -e\nrun\n");
    assert_eq!(warnings(&survey.item("findings", "empty")), ["drifted"]);
    survey.call("update_finding_status", update(json!({"status": "fixed"})));
    assert!(!survey.log().contains(&key));
}
