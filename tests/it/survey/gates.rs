//! No way round the gates.

use insta::assert_snapshot;

use super::*;

/// The ladder as the contract gives it. `earned` is the highest rung whose work is done, and `reached`
/// the rung that the subsystem is on, or was deferred from.
fn expected(
    tool: &str,
    earned: usize,
    reached: usize,
    is_deferred: bool,
    to: usize,
) -> Result<(), &'static str> {
    let is_unearned = to > earned.max(1) && (is_deferred || to > reached);
    match tool {
        "update_subsystem_status" if to < reached => Err("invalid_transition"),
        "reset_subsystem" if to > reached || (to == reached && !is_deferred) => Err("invalid_transition"),
        _ if is_unearned => Err("gate_unmet"),
        _ => Ok(()),
    }
}

fn try_move(survey: &mut Survey, tool: &str, to: &str) -> Result<(), String> {
    let arguments = match tool {
        "reset_subsystem" => json!({"id": "cache", "to_status": to, "reason": "A test."}),
        _ => json!({"id": "cache", "status": to}),
    };
    survey.try_call(tool, arguments).map(drop).map_err(|refusal| refusal["code"].as_str().unwrap().to_owned())
}

#[test]
fn every_move_from_every_status_by_every_tool() {
    let mut survey = Survey::named();
    for earned in 0..LADDER.len() {
        if earned > 0 {
            let _ = try_move(&mut survey, "update_subsystem_status", LADDER[earned - 1]);
            survey.earn("cache", LADDER[earned]);
        }
        let starts = (0..=earned).flat_map(|reached| [(reached, false), (reached, true)]);
        for ((reached, is_deferred), tool) in
            starts.flat_map(|start| [(start, "update_subsystem_status"), (start, "reset_subsystem")])
        {
            let start = if is_deferred { "deferred" } else { LADDER[reached] };
            let mut has_moved = true;
            for (to, name) in LADDER.iter().enumerate() {
                if has_moved {
                    let _ = try_move(&mut survey, "reset_subsystem", "unmapped");
                    try_move(&mut survey, "update_subsystem_status", LADDER[reached]).unwrap();
                    try_move(&mut survey, "update_subsystem_status", start).unwrap();
                }
                let (outcome, case) = (
                    try_move(&mut survey, tool, name),
                    format!("{tool}: {start} ({reached}) to {name}, {earned} earned"),
                );
                assert_eq!(
                    outcome,
                    expected(tool, earned, reached, is_deferred, to).map_err(str::to_owned),
                    "{case}"
                );
                has_moved = outcome.is_ok();
                assert_eq!(
                    survey.list("subsystems", json!({}))[0]["status"],
                    if has_moved { *name } else { start },
                    "{case}"
                );
            }
        }
        let _ = try_move(&mut survey, "reset_subsystem", "unmapped");
    }
    assert_eq!(try_move(&mut survey, "reset_subsystem", "deferred"), Err("invalid_transition".into()));
    survey.refuses("upsert_subsystem", json!({"id": "cache", "status": "mapped"}), "invalid_input");
}

#[test]
fn a_refusal_lists_all_that_is_unmet_with_the_calls_that_mend_it() {
    let mut survey = Survey::named();
    let refusal =
        survey.refuses("update_subsystem_status", json!({"id": "cache", "status": "mapped"}), "gate_unmet");
    assert_snapshot!(refusal.replace("; (", "\n("), @r#"
    cache cannot become `mapped`: (1) for `structural`, its ledger lists no file
    (2) for `structural`, it has no current claim
    (3) for `structural`, it has no term with evidence (if it has no words of its own, call `decline_domain_vocabulary`)
    (4) for `concerns`, it has no `structure` narrative
    (5) for `adversarial`, concerns without a verdict: aliasing, atomicity, cache-coherence, error-paths, incremental-against-full, races, resource-lifecycle, scope-identity, seam-contracts, trust-boundaries, unbounded-waits
    (6) for `mapped`, it has no examined file
    (7) for `mapped`, the ledger has never been reconciled with the tree
    hint: Call (1) add_files_to_scope {"subsystem_id":"cache","files":[{"file_path":"<file, folder or glob>","why_in_scope":"<why>"}]}
    (2) add_claim {"subsystem_id":"cache","statement":"<what you read in the code>","epistemic_kind":"observation","citations":[{"file_path":"<path>","symbol":"<or line_range, or excerpt>"}]}
    (3) define_term {"subsystem_id":"cache","term":"<term>","gloss":"<meaning>","citations":[{"file_path":"<path>","symbol":"<or line_range, or excerpt>"}]}
    (4) record_narrative {"subsystem_id":"cache","section":"structure","body":"<how it is built, and how data moves through it>"}
    (5) set_disposition {"subsystem_id":"cache","concern_code":"aliasing","classification":"<confirmed-bug | confirmed-acceptable | ruled-out | out-of-scope | unresolved-competition>","rationale":"<Is a mutable value shared by holders that each take it for their own?>","citations":[{"file_path":"<path>","symbol":"<or line_range, or excerpt>"}]}
    (6) add_files_to_scope {"subsystem_id":"cache","files":[{"file_path":"<a file that you have read>","classification":"examined"}]}
    (7) detect_changes {}
    "#);
}

#[test]
fn leaving_deferred_checks_the_gates_that_have_lapsed_meanwhile() {
    let mut survey = Survey::at("mapped");
    try_move(&mut survey, "update_subsystem_status", "deferred").unwrap();
    survey.call(
        "invalidate_claim",
        json!({"claim_id": "cache-order", "reason": "Wrong.", "citations": cite("insert")}),
    );
    assert_eq!(try_move(&mut survey, "update_subsystem_status", "mapped"), Err("gate_unmet".into()));
    assert_eq!(try_move(&mut survey, "reset_subsystem", "structural"), Err("gate_unmet".into()));
    assert_eq!(try_move(&mut survey, "reset_subsystem", "scoping"), Ok(()));
}

#[test]
fn each_shortcut_to_mapped_is_stopped_by_itself() {
    let mut survey = Survey::at("adversarial");
    survey.earn("cache", "mapped");
    let stopped = |survey: &mut Survey, by: &str| {
        let refusal = survey.refuses(
            "update_subsystem_status",
            json!({"id": "cache", "status": "mapped"}),
            "gate_unmet",
        );
        assert!(refusal.contains(by) && !refusal.contains("(2)"), "{refusal}");
    };
    let classify = |survey: &mut Survey, path: &str, classification: &str| {
        let row = json!({"subsystem_id": "cache", "file_path": path, "classification": classification, "reason": "Later."});
        survey.call("update_file_classification", row);
        survey.call("detect_changes", json!({}));
    };
    let survived = json!({"challenge": "Tried.", "outcome": "survived"});

    survey.finding("empty", json!({"subsystem_id": "cache"}));
    stopped(&mut survey, "unchallenged open findings: empty");
    survey.call("record_challenge", with(json!({"finding_id": "empty"}), survived.clone()));

    survey.call(
        "record_challenge",
        json!({"claim_id": "cache-order", "challenge": "Half true.", "outcome": "superseded"}),
    );
    stopped(&mut survey, "found wanting: cache-order");
    let better = json!({"predecessor_claim_id": "cache-order", "claim_id": "better", "statement": "Past 8.", "rationale": "Exact."});
    survey.call("supersede_claim", with(better, json!({"citations": cite("insert")})));
    stopped(&mut survey, "unchallenged claims: better");
    survey.call("record_challenge", with(json!({"claim_id": "better"}), survived));

    survey.repo.put("README.md", "A commit elsewhere.");
    survey.repo.commit_all("Add a readme");
    stopped(&mut survey, "the tree has changed");
    survey.call("add_files_to_scope", json!({"subsystem_id": "cache", "files": [{"file_path": "src/lib.rs", "classification": "examined"}]}));
    stopped(&mut survey, "the ledger has changed");
    classify(&mut survey, "src/lib.rs", "candidate");
    stopped(&mut survey, "set aside with a reason: src/lib.rs");
    classify(&mut survey, "src/*", "deferred-with-reason");
    stopped(&mut survey, "no examined file");
    classify(&mut survey, "src", "examined");

    survey.edit("> 8", "> 9");
    std::fs::remove_file(survey.repo.path("src/lib.rs")).unwrap();
    classify(&mut survey, "src/cache.rs", "examined");
    stopped(&mut survey, "absent files, still listed: src/lib.rs");
    survey.edit("> 9", "> 10");
    classify(&mut survey, "src/lib.rs", "irrelevant");
    stopped(&mut survey, "changed since they were examined: src/cache.rs");
    classify(&mut survey, "src/cache.rs", "examined");

    // The base's own commit is no change to the code.
    assert_eq!(survey.call("commit_phase_gate", json!({"label": "Survey the cache"}))["committed"], true);
    survey.call("update_subsystem_status", json!({"id": "cache", "status": "mapped"}));
}

#[test]
fn a_verdict_needs_the_status_evidence_and_no_more_than_its_evidence_shows() {
    let mut survey = Survey::at("structural");
    let verdict = |more| {
        with(
            json!({"subsystem_id": "cache", "concern_code": "races", "classification": "ruled-out", "rationale": "One owner."}),
            more,
        )
    };
    survey.refuses("set_disposition", verdict(json!({"citations": cite("insert")})), "gate_unmet");
    survey.earn("cache", "concerns");
    survey.call("update_subsystem_status", json!({"id": "cache", "status": "concerns"}));
    survey.refuses("set_disposition", verdict(json!({})), "evidence_required");
    let by_name = json!([{"file_path": "src/cache.rs", "symbol": "insert", "kind": "name-inferred"}]);
    survey.refuses(
        "set_disposition",
        verdict(json!({"citations": by_name, "evidence_quality": "code-verified"})),
        "evidence_required",
    );
    let typo = survey.refuses(
        "set_disposition",
        verdict(json!({"concern_code": "race", "citations": by_name})),
        "not_found",
    );
    assert!(typo.contains("Did you mean races?"), "{typo}");

    assert_eq!(
        survey.call("set_disposition", verdict(json!({"citations": by_name})))["evidence_quality"],
        "name-inferred"
    );
    survey.call(
        "set_disposition",
        verdict(json!({"classification": "confirmed-bug", "citations": cite("evict")})),
    );
    let verdict = survey.item("dispositions", "cache:races");
    let history: Value =
        verdict["history"].as_array().unwrap().iter().map(|step| step["values"].clone()).collect();
    assert_eq!(column(&history, "classification"), ["ruled-out", "confirmed-bug"]);
    assert_eq!(verdict["evidence"].as_array().unwrap().len(), 1);
}

#[test]
fn retiring_every_concern_does_not_open_the_gate() {
    let mut survey = Survey::at("concerns");
    let codes = column(&survey.list("concerns", json!({})), "code");
    assert_eq!(codes.len(), 11);
    survey.refuses("retire_concern", json!({"code": "races", "merged_into": "races"}), "invalid_input");
    codes.iter().for_each(|code| drop(survey.call("retire_concern", json!({"code": code}))));
    let refusal = survey.refuses(
        "update_subsystem_status",
        json!({"id": "cache", "status": "adversarial"}),
        "gate_unmet",
    );
    assert!(refusal.contains("no active concern"), "{refusal}");
    survey.call("add_concern", json!({"code": "races"}));
    survey.call("upsert_subsystem", json!({"id": "other", "name": "Other"}));
    assert_eq!(column(&survey.list("concerns", json!({"state": "active"})), "category"), ["races"]);
}

#[test]
fn a_verdict_stands_on_its_commit_or_its_text_and_falls_without_both() {
    let mut survey = Survey::at("concerns");
    survey.earn("cache", "adversarial");
    survey.repo.commit_all("Survey");
    let shallow = |survey: &Survey, name: &str| {
        let url = format!("file://{}", survey.repo.dir.display());
        survey.repo.git(&["clone", "-q", "--depth", "1", &url, survey.repo.outside(name).to_str().unwrap()]);
        Survey::of(survey.repo.at(survey.repo.outside(name)))
    };
    assert_eq!(
        try_move(&mut shallow(&survey, "with-text"), "update_subsystem_status", "adversarial"),
        Ok(())
    );
    survey.edit("> 8", "> 9");
    survey.repo.commit_all("Grow");
    assert_eq!(
        try_move(&mut shallow(&survey, "without"), "update_subsystem_status", "adversarial"),
        Err("gate_unmet".into())
    );
    assert_eq!(try_move(&mut survey, "update_subsystem_status", "adversarial"), Ok(()));
}

#[test]
fn a_reset_erases_nothing() {
    let mut survey = Survey::at("mapped");
    survey.finding("empty", json!({"subsystem_id": "cache"}));
    survey.call("reset_subsystem", json!({"id": "cache", "to_status": "unmapped", "reason": "Rewritten."}));
    let finding = survey.item("findings", "empty");
    assert_eq!((&finding["resolution_state"], &finding["provisional"]), (&json!("open"), &json!(true)));
    assert_eq!(survey.list("dispositions", json!({})).as_array().unwrap().len(), 11);
    assert_eq!(column(&survey.item("subsystems", "cache")["history"], "note").last().unwrap(), "Rewritten.");
}
