//! Evidence, claims, challenges, contradictions and notes.

use insta::assert_snapshot;

use super::*;

fn claim(more: Value) -> Value {
    with(json!({"statement": "Entries leave oldest first.", "epistemic_kind": "observation"}), more)
}

#[test]
fn a_claim_without_sound_evidence_is_refused_whole() {
    let mut survey = Survey::new();
    survey.refuses("add_claim", claim(json!({})), "evidence_required");
    survey.refuses(
        "add_claim",
        claim(json!({"statement": " ", "citations": cite("evict")})),
        "invalid_input",
    );
    let citations = json!([
        {"file_path": "src/cache.rs", "symbol": "evict"},
        {"file_path": "src/cache.rs", "symbol": "evcit"},
        {"file_path": "src/cache.rs", "line_range": "90-99"},
    ]);
    let refusal = survey.refuses(
        "add_claim",
        claim(json!({"citations": citations, "evidence_ids": ["ev-1"]})),
        "not_found",
    );
    assert!(["3 problems", "ev-1", "evcit", "90-99"].iter().all(|part| refusal.contains(part)), "{refusal}");
    assert!(!survey.repo.path(".fieldbook").exists());
}

#[test]
fn one_claim_is_current_for_each_key() {
    let mut survey = Survey::named();
    let first = claim(
        json!({"claim_id": "first", "claim_key": "cache/order", "subject_id": "Cache", "citations": cite("evict")}),
    );
    assert_eq!(survey.call("add_claim", first.clone())["subsystem_id"], "cache");
    survey.refuses("add_claim", with(first.clone(), json!({"claim_key": "other"})), "id_taken");
    assert_snapshot!(survey.refuses("add_claim", with(first, json!({"claim_id": "second"})), "id_taken"), @r#"
    the claim first is current for the key "cache/order"
    hint: Replace it with `supersede_claim` and the `predecessor_claim_id` first, or use another key.
    "#);

    let successor = json!({"predecessor_claim_id": "first", "statement": "Only past 8.", "rationale": "Exact.", "citations": cite("insert")});
    let second = survey.call("supersede_claim", successor.clone())["claim_id"].take();
    let claims = survey.list("claims", json!({"subsystem_id": "cache"}));
    assert_eq!(column(&claims, "state"), ["current", "superseded"]);
    assert_eq!(
        json!([claims[0]["claim_key"], claims[0]["subject_id"], claims[1]["superseded_by"]]),
        json!(["cache/order", "Cache", [second]])
    );
    assert!(
        survey.refuses("supersede_claim", successor, "invalid_transition").contains(second.as_str().unwrap())
    );
}

#[test]
fn every_way_of_closing_a_claim_needs_evidence_that_is_new() {
    let closings = [
        (
            "supersede_claim",
            "predecessor_claim_id",
            json!({"statement": "Better.", "rationale": "Why."}),
            "superseded",
        ),
        ("invalidate_claim", "claim_id", json!({"reason": "Wrong."}), "invalidated"),
        (
            "record_challenge",
            "claim_id",
            json!({"challenge": "Ran it.", "outcome": "overturned"}),
            "invalidated",
        ),
    ];
    let mut survey = Survey::new();
    for (tool, argument, closing, state) in closings {
        let own = survey.claim(tool, "evict")["evidence_ids"].take();
        let twin =
            survey.call("add_evidence", json!({"file_path": "src/cache.rs", "line_range": "13-15"}))["id"]
                .take();
        let call = |evidence| with(with(json!({argument: tool}), closing.clone()), evidence);
        for old in [
            json!({}),
            json!({"evidence_ids": own}),
            json!({"evidence_ids": [twin]}),
            json!({"citations": cite("evict")}),
        ] {
            survey.refuses(tool, call(old), "evidence_required");
        }
        let observed = json!([{"file_path": "src/cache.rs", "symbol": "evict", "kind": "runtime-observed"}]);
        survey.call(tool, call(json!({"citations": observed})));
        assert_eq!(survey.item("claims", tool)["state"], state);
    }
}

#[test]
fn only_knowledge_that_stands_warns_of_drift() {
    let mut survey = Survey::new();
    for (id, symbol) in [("live", "evict"), ("dead", "evict"), ("elsewhere", "insert")] {
        survey.claim(id, symbol);
    }
    survey.call(
        "invalidate_claim",
        json!({"claim_id": "dead", "reason": "Wrong.", "citations": cite("Cache")}),
    );
    survey.edit("pub struct", "// A queue.\npub struct");
    assert_eq!(
        survey.item("claims", "live")["evidence"][0]["location"],
        json!({"file_path": "src/cache.rs", "line_range": "14-16"})
    );
    assert!(warnings(&survey.item("claims", "live")).is_empty());
    survey.mend();
    let warned = ["live", "dead", "elsewhere"].map(|id| warnings(&survey.item("claims", id)).join(""));
    assert_eq!(warned, ["drifted", "", "nearby-changed"], "`insert` calls `evict`");
    let changed = survey.list("evidence", json!({"state": "changed"}));
    assert_eq!(column(&changed, "revision_resolves"), ["true", "true"]);
    assert!(changed[0]["diff"].as_str().unwrap().contains("+        self.entries.drain"));
    assert_eq!(survey.steps(json!({}))[0]["arguments"]["ids"], survey.item("claims", "live")["evidence_ids"]);
}

#[test]
fn a_calls_revision_is_the_default_for_its_citations() {
    let mut survey = Survey::new();
    let before = survey.repo.git(&["rev-parse", "HEAD"]);
    survey.mend();
    survey.repo.commit_all("Mend");
    let finding = survey.finding("old", json!({"ref_sha": "HEAD~1"}));
    let evidence = survey.item("evidence", finding["evidence_ids"][0].as_str().unwrap());
    assert_eq!(json!([evidence["ref_sha"], evidence["supports"]]), json!([before, ["finding:old"]]));
}

#[test]
fn a_place_may_be_cited_as_why_writes_it() {
    let repo = Survey::new().repo;
    let claim = ["add-claim", "--statement", "So.", "--epistemic-kind", "observation"];
    let places = ["--citations", "src/cache.rs:Cache::evict", "--citations", "src/cache.rs:2"];
    repo.run(&[&claim[..], &places].concat()).ok();
    assert_eq!(
        repo.json(&["why", "src/cache.rs"])["claims"][0]["at"],
        json!(["src/cache.rs:13-15", "src/cache.rs:2"])
    );
    repo.run(&[&claim[..], &["--citations", "src/cache.rs:evcit"]].concat()).refused("symbol_not_found");
}

#[test]
fn a_term_sheds_drifted_evidence_only_for_new_evidence() {
    let mut survey = Survey::at("structural");
    let term = json!({"term": "entry", "gloss": "One cached buffer."});
    survey.call("define_term", with(term.clone(), json!({"citations": cite("evict")})));
    survey.edit("Vec<String>", "Vec<Bytes>");
    survey.call("define_term", term.clone());
    assert_eq!(warnings(&survey.item("terms", "entry")), ["drifted", "nearby-changed"]);
    survey.call("define_term", with(term, json!({"citations": cite("Cache")})));
    assert_eq!(column(&survey.item("terms", "entry")["evidence"], "drift"), ["intact", "intact"]);
}

#[test]
fn a_contradiction_warns_on_both_sides_until_one_is_closed() {
    let mut survey = Survey::new();
    survey.claim("same", "insert");
    survey.finding("same", json!({}));
    let conflict = |a: &str, b: &str| json!({"a": a, "b": b, "conflict_type": "Is it reachable?"});
    survey.refuses("add_contradiction", conflict("same", "claim:same"), "invalid_input");
    survey.refuses("add_contradiction", conflict("claim:same", "claim:same"), "invalid_input");
    survey.refuses("add_contradiction", conflict("claim:same", "none"), "not_found");
    let id = survey.call("add_contradiction", conflict("claim:same", "finding:same"))["id"].take();
    survey.refuses("add_contradiction", conflict("finding:same", "claim:same"), "id_taken");
    assert_eq!(warnings(&survey.item("claims", "same")), ["contradicted"]);
    assert_eq!(warnings(&survey.item("findings", "same")), ["contradicted"]);

    let settled = json!({"id": id, "resolution": "a-supersedes-b", "rationale": "The caller checks."});
    survey.refuses("resolve_contradiction", settled.clone(), "evidence_required");
    let settled = with(settled, json!({"citations": cite("insert")}));
    survey.call("resolve_contradiction", settled.clone());
    survey.refuses("resolve_contradiction", settled, "invalid_transition");
    assert_eq!(survey.item("findings", "same")["resolution_state"], "ruled-out");
    assert!(warnings(&survey.item("claims", "same")).is_empty());
}

#[test]
fn a_note_is_a_lead_until_it_is_followed_up() {
    let mut survey = Survey::named();
    let id = survey.call(
        "add_field_note",
        json!({"category": "smell", "observation": "Why 8?", "location": "./src/cache.rs:7"}),
    )["id"]
        .take();
    assert_eq!(
        column(&survey.list("notes", json!({"state": "open", "file_path": "src"})), "observation"),
        ["Why 8?"]
    );
    survey.call("resolve_field_note", json!({"id": id, "follow_up": "A page's worth."}));
    survey.refuses("resolve_field_note", json!({"id": id, "follow_up": "Again."}), "invalid_transition");
    assert_eq!(survey.list("notes", json!({"state": "open"})), json!([]));
    survey.refuses("define_term", json!({"term": "entry", "gloss": "Unsupported."}), "evidence_required");
}

#[test]
fn a_listing_is_filtered_and_paged_and_refuses_a_filter_that_means_nothing() {
    let mut survey = Survey::full();
    survey.finding("worst", json!({"severity": "Critical", "citations": [{"file_path": "src/lib.rs"}]}));
    let mut ids = |kind: &str, filters| column(&survey.list(kind, filters), "id").join(" ");
    assert_eq!(ids("findings", json!({"state": "confirmed-bug"})), "worst empty");
    assert_eq!(ids("findings", json!({"severity": "HIGH"})), "empty");
    assert_eq!(ids("findings", json!({"file_path": "src/lib.rs"})), "worst");
    assert_eq!(ids("subsystems", json!({"file_path": "src/lib.rs"})), "http");
    assert_eq!(ids("files", json!({"subsystem_id": "http", "id": "src/lib.rs"})), "http:src/lib.rs");
    for (kind, count) in
        [("evidence", 14), ("contradictions", 1), ("notes", 1), ("seams", 1), ("terms", 1), ("claims", 1)]
    {
        assert_eq!(ids(kind, json!({"subsystem_id": "cache"})).split_whitespace().count(), count, "{kind}");
    }
    let page = survey.call("get_survey", json!({"kind": "concerns", "limit": 7}));
    let rest = survey.call("get_survey", json!({"kind": "concerns", "cursor": page["next_cursor"]}));
    assert_eq!(
        json!([page["total"], rest["items"].as_array().unwrap().len(), rest["next_cursor"]]),
        json!([11, 4, null])
    );
    survey.refuses("get_survey", json!({"kind": "claims", "severity": "LOW"}), "invalid_input");
    survey.refuses("get_survey", json!({"kind": "claims", "subsystem_id": "cahce"}), "not_found");
    assert_snapshot!(survey.refuses("get_survey", json!({"kind": "claims", "state": "open"}), "invalid_input"), @r#"
    claims have no state "open"
    hint: Use one of: current, superseded, invalidated.
    "#);
}
