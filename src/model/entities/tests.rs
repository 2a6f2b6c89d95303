use serde_json::{Value, json};

use super::*;
use crate::model::Change;
use crate::model::vocabulary::{ResolutionState, Severity};

fn finding(fields: Value) -> Finding {
    Finding::read(&Entity {
        id: "f".into(),
        fields: serde_json::from_value(fields).unwrap(),
        ..Entity::default()
    })
}

#[test]
fn a_value_that_cannot_be_read_promises_least_and_hides_no_other() {
    let read =
        finding(json!({"state": "teleported", "severity": 3, "symptom": [], "evidence_ids": [1, "ev-1"]}));
    assert_eq!((read.state, read.severity, read.title()), (ResolutionState::Open, None, "f"));
    assert_eq!(read.evidence_ids, [Id::new("ev-1")]);
}

#[test]
fn each_field_is_written_by_its_merge_rule() {
    let edit = Finding::update(&Id::new("f"))
        .severity(Severity::Low)
        .symptom(None::<&str>)
        .duplicate_of(Remove)
        .fix(None::<Fix>)
        .evidence_ids([Id::new("ev-1")]);
    let written = json!({
        "kind": "finding", "id": "f", "set": {"duplicate_of": null, "severity": "LOW"}, "stamp": {"fix": null},
        "add": {"evidence_ids": ["ev-1"]},
    });
    assert_eq!(json!(Change::from(edit)), written);
}

#[test]
fn a_finding_is_judged_by_what_it_now_rests_on() {
    let judged = |state: &str| {
        json!(
            finding(json!({"state": state, "evidence_ids": ["seen"], "fix_evidence_ids": ["fix"]}))
                .judged_evidence()
        )
    };
    assert_eq!(judged("open"), json!(["seen"]));
    assert_eq!(judged("accepted"), json!(["seen"]));
    assert_eq!(judged("verified-fixed"), json!(["fix"]));
    assert_eq!(judged("ruled-out"), json!([]));
}

#[test]
fn a_regression_lasts_until_the_finding_is_closed_again() {
    let reopened = json!([{"state": "open", "note": "", "regression": true, "at": "", "by": ""}]);
    let is_regression =
        |state: &str| finding(json!({"state": state, "resolutions": reopened})).is_regression();
    assert!(is_regression("open") && is_regression("fixed-pending-verification"));
    assert!(!is_regression("verified-fixed") && !finding(json!({})).is_regression());
}
