//! The survey across clones and merges.

use super::*;

const KINDS: [&str; 13] = [
    "subsystems",
    "files",
    "concerns",
    "dispositions",
    "evidence",
    "claims",
    "findings",
    "seams",
    "terms",
    "notes",
    "contradictions",
    "carried",
    "sessions",
];

fn everything(survey: &mut Survey) -> Vec<Value> {
    KINDS.iter().map(|kind| survey.list(kind, json!({}))).collect()
}

/// Lets two clones work, and merges each into the other. Gives one of them, once both agree.
fn merged(origin: &Survey, ours: impl Fn(&mut Survey), theirs: impl Fn(&mut Survey)) -> Survey {
    origin.repo.commit_all("Common");
    let mut clones = ["ours", "theirs"].map(|name| Survey::of(origin.repo.clone_as(name)));
    ours(&mut clones[0]);
    theirs(&mut clones[1]);
    for clone in &mut clones {
        clone.call("sync", json!({}));
        clone.repo.commit_all("Work");
        clone.repo.git(&["branch", "work"]);
    }
    for (clone, other) in clones.iter_mut().zip(["../theirs", "../ours"]) {
        clone.repo.try_git(&["pull", "-q", other, "work"]);
        let conflicts = clone.repo.git(&["diff", "--name-only", "--diff-filter=U"]);
        assert!(conflicts.lines().all(|path| path.starts_with(".fieldbook/findings/")), "{conflicts}");
        clone.call("sync", json!({}));
        clone.repo.commit_all("Merge");
    }
    let [mut ours, mut theirs] = clones;
    assert_eq!(everything(&mut ours), everything(&mut theirs));
    let pages = |clone: &Survey| clone.repo.git(&["rev-parse", "HEAD:.fieldbook/survey"]);
    assert_eq!(pages(&ours), pages(&theirs));
    ours
}

#[test]
fn every_kind_survives_a_clone_and_a_rebuild() {
    let mut survey = Survey::full();
    survey.call("commit_phase_gate", json!({"label": "Survey"}));
    let all = everything(&mut survey);
    assert!(all.iter().all(|items| items[0].is_object()));
    let clone = survey.repo.clone_as("clone").with_env("TZ", "Asia/Tokyo").with_env("LANG", "tr_TR.UTF-8");
    let mut clone = Survey::of(clone);
    assert_eq!(everything(&mut clone), all);
    assert_eq!(clone.item("subsystems", "cache"), survey.item("subsystems", "cache"));
    assert_eq!(clone.steps(json!({})), survey.steps(json!({})));
    clone.call("sync", json!({}));
    assert_eq!(clone.repo.status(), "");
    survey.repo.run(&["doctor"]).ok();
}

#[test]
fn two_surveys_begun_apart_merge_without_a_contest() {
    let mut archive = Survey::new();
    archive.finding("inherited", json!({}));
    let work = |id: &'static str| {
        let source = archive.repo.dir.clone();
        move |survey: &mut Survey| {
            for subsystem in ["common", id] {
                survey.call("upsert_subsystem", json!({"id": subsystem, "name": subsystem}));
            }
            survey.climb(id, "mapped");
            survey.finding(id, json!({}));
            survey.call(
                "add_contradiction",
                json!({"a": id, "b": format!("{id}-order"), "conflict_type": "Both?"}),
            );
            survey.call(
                "upsert_seam",
                json!({"id": id, "shared_object": "Cache", "party_a": id, "party_b": "common"}),
            );
            survey.call("add_field_note", json!({"category": "smell", "observation": id}));
            survey.call("carry_findings", json!({"source": source, "reason": id}));
        }
    };
    let mut survey = merged(&Survey::new(), work("north"), work("south"));
    let counts: Vec<usize> =
        everything(&mut survey).iter().map(|items| items.as_array().unwrap().len()).collect();
    assert_eq!(counts, [3, 2, 11, 22, 28, 2, 2, 2, 1, 2, 2, 1, 2]);
    assert!(!column(&survey.steps(json!({"limit": 100})), "kind").contains(&"contested".to_owned()));
    let seeds: std::collections::BTreeSet<String> =
        survey.log().lines().filter(|line| line.contains("seed_concerns")).map(str::to_owned).collect();
    assert_eq!(seeds.len(), 1);
}

#[test]
fn what_two_branches_add_to_a_finding_all_stands() {
    let mut origin = Survey::new();
    origin.finding("empty", json!({}));
    let challenge = |survey: &mut Survey, how: &str| {
        survey.call(
            "record_challenge",
            json!({"finding_id": "empty", "challenge": how, "outcome": "survived"}),
        );
    };
    let ours = |survey: &mut Survey| {
        challenge(survey, "Read the callers.");
        survey.call(
            "update_finding_status",
            json!({"finding_id": "empty", "severity": "low", "resolution_note": "Rare."}),
        );
    };
    let theirs = |survey: &mut Survey| {
        challenge(survey, "Ran it.");
        survey.mend();
        survey.call(
            "update_finding_status",
            json!({"finding_id": "empty", "status": "fixed", "resolution_note": "Done."}),
        );
    };
    let mut survey = merged(&origin, ours, theirs);
    let finding = survey.item("findings", "empty");
    assert_eq!(
        json!([finding["severity"], finding["state"], finding["warnings"]]),
        json!(["LOW", "fixed-pending-verification", []])
    );
    let file = survey.repo.read(".fieldbook/findings/empty.md");
    assert!(
        file.contains("Ran it.") && file.contains("Read the callers.") && !file.contains("<<<<"),
        "{file}"
    );
}

#[test]
fn a_disagreement_is_contested_wherever_it_is_served_until_it_is_resolved() {
    let mut origin = Survey::at("concerns");
    origin.finding("empty", json!({"subsystem_id": "cache"}));
    let work = |severity: &'static str, verdict: &'static str| {
        move |survey: &mut Survey| {
            survey.call(
                "update_finding_status",
                json!({"finding_id": "empty", "severity": severity, "resolution_note": "So."}),
            );
            let concern =
                json!({"subsystem_id": "cache", "concern_code": "races", "citations": cite("insert")});
            survey.call(
                "set_disposition",
                with(concern, json!({"classification": verdict, "rationale": verdict})),
            );
        }
    };
    let mut survey = merged(&origin, work("LOW", "ruled-out"), work("CRITICAL", "confirmed-bug"));
    assert_eq!(
        warnings(&survey.call("describe_locus", json!({"locus": "src/cache.rs"}))["findings"][0]),
        ["contested"]
    );
    assert_eq!(warnings(&survey.call("get_brief", json!({"task": "panics"}))["findings"][0]), ["contested"]);
    assert!(survey.repo.read(".fieldbook/survey/open-findings.md").contains("(contested)"));

    for (kind, id) in [("dispositions", "cache:races"), ("findings", "empty")] {
        let side = survey.item(kind, id)["warnings"][0]["sides"][1].take();
        let step = survey.steps(json!({"subsystem_id": "cache"}))[0].take();
        survey.call(
            step["tool"].as_str().unwrap(),
            with(step["arguments"].clone(), json!({"side": side["event"]})),
        );
        let item = survey.item(kind, id);
        assert!(
            side["values"].as_object().unwrap().iter().all(|(field, value)| item[field] == *value),
            "{item}"
        );
        assert_eq!(item["warnings"], json!([]));
    }
}

#[test]
fn a_page_marks_the_status_prose_and_ledger_rows_that_are_contested() {
    let work = |status: &'static str, classification: &'static str| {
        move |survey: &mut Survey| {
            let own = |more| with(json!({"subsystem_id": "cache"}), more);
            survey.call("record_narrative", own(json!({"section": "structure", "body": status})));
            survey.call(
                "update_file_classification",
                own(json!({"file_path": "src", "classification": classification})),
            );
            survey.call("update_subsystem_status", json!({"id": "cache", "status": status}));
        }
    };
    let mut survey =
        merged(&Survey::at("structural"), work("concerns", "examined"), work("deferred", "irrelevant"));
    assert_eq!(survey.repo.read(".fieldbook/survey/subsystems/cache.md").matches("(contested)").count(), 3);
    assert_eq!(column(&survey.steps(json!({})), "kind")[..3], ["contested"; 3]);
    assert_eq!(
        warnings(&survey.call("describe_locus", json!({"locus": "src/cache.rs"}))["owners"][0]),
        ["contested"; 2]
    );
}

#[test]
fn a_claim_that_two_branches_supersede_forks_its_key() {
    let work = |id: &'static str| {
        move |survey: &mut Survey| {
            let successor = json!({"predecessor_claim_id": "cache-order", "claim_id": id, "statement": id, "rationale": id});
            survey.call("supersede_claim", with(successor, json!({"citations": cite("insert")})));
        }
    };
    let mut survey = merged(&Survey::at("structural"), work("north"), work("south"));
    assert_eq!(warnings(&survey.item("claims", "north")), ["forked-key"]);
    assert_eq!(survey.steps(json!({}))[0]["offenders"], json!(["north", "south"]));
    survey.call(
        "invalidate_claim",
        json!({"claim_id": "south", "reason": "North is right.", "citations": cite("evict")}),
    );
    assert!(warnings(&survey.item("claims", "north")).is_empty());
}
