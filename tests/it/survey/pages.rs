//! What a reader of the repository sees.

use insta::assert_snapshot;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

/// A file of the base, without what differs from run to run.
fn page(survey: &Survey, path: &str) -> String {
    let varying =
        r"\d{4}-\d\d-\d\d|\b[0-9a-f]{10}\b|[0-9a-f]{32}|(note|conflict)-[0-9a-z]{10}|mcp:test/[\w-]+";
    regex::Regex::new(varying)
        .unwrap()
        .replace_all(&survey.repo.read(&format!(".fieldbook/{path}")), "…")
        .into_owned()
}

#[test]
fn the_pages_of_a_survey() {
    let mut survey = Survey::full();
    let wrong = json!({"claim_id": "bounded", "subsystem_id": "cache", "statement": "It holds 8.", "epistemic_kind": "inference"});
    survey.call("add_claim", with(wrong, json!({"citations": cite("Cache")})));
    let challenge = json!({"claim_id": "bounded", "challenge": "It holds 9.", "outcome": "overturned"});
    survey.call("record_challenge", with(challenge, json!({"citations": cite("insert")})));
    survey.edit("> 8", "> 9");
    survey.call("detect_changes", json!({}));
    survey.call("sync", json!({}));
    let names = [
        "overview",
        "subsystems/cache",
        "subsystems/http",
        "open-findings",
        "resolved-findings",
        "not-yet-surveyed",
        "seams",
        "vocabulary",
    ];
    let pages = names.map(|name| format!("=== {name}.md\n{}", page(&survey, &format!("survey/{name}.md"))));
    assert_snapshot!(pages.concat());
}

#[test]
fn a_findings_file_tells_its_life() {
    let mut survey = Survey::new();
    survey.finding("empty", json!({"business_context": "Reached from `flush`."}));
    survey.call(
        "record_challenge",
        json!({"finding_id": "empty", "challenge": "Read the callers.", "outcome": "survived"}),
    );
    survey.mend();
    survey.call(
        "update_finding_status",
        json!({"finding_id": "empty", "status": "fixed", "resolution_note": "Drained instead."}),
    );
    survey.call(
        "verify_finding_fix",
        json!({"finding_id": "empty", "verification_note": "Ran it.", "citations": cite("evict")}),
    );
    assert_snapshot!(page(&survey, "findings/empty.md"));
}

#[test]
fn the_pages_show_the_last_reconciliation_and_not_the_working_tree() {
    let mut survey = Survey::at("mapped");
    survey.call("commit_phase_gate", json!({"label": "Survey"}));
    survey.mend();
    survey.call("sync", json!({}));
    assert_eq!(survey.repo.status(), " M src/cache.rs");
}

#[test]
fn what_users_wrote_stays_text_and_every_link_leads_somewhere() {
    let text = "=a | <script>x</script> [b](c) ](x) \u{1b}[31m ```\n# d\n```\n<img src=x>";
    let line = "a | <script> [b](c)";
    let mut survey = Survey::at("concerns");
    survey.repo.put("src/a|<b>`.md", text);
    let citations = json!([{"file_path": "src/a|<b>`.md", "note": text}]);
    let own = json!({"subsystem_id": "cache", "citations": citations});
    survey.call(
        "upsert_subsystem",
        json!({"id": "other", "name": text, "scope": text, "layer": text, "notes": text}),
    );
    survey.call("decline_domain_vocabulary", json!({"subsystem_id": "other", "reason": text}));
    survey.call(
        "add_files_to_scope",
        json!({"subsystem_id": "cache", "files": [{"file_path": "src", "why_in_scope": text}]}),
    );
    survey.call("record_narrative", json!({"subsystem_id": "cache", "section": "challenge", "body": text}));
    survey.call(
        "add_claim",
        with(
            json!({"claim_id": line, "statement": text, "subject_id": text, "epistemic_kind": "inference"}),
            own.clone(),
        ),
    );
    survey.call("define_term", with(json!({"term": line, "gloss": text}), own.clone()));
    survey.call(
        "set_disposition",
        with(json!({"concern_code": "races", "classification": "ruled-out", "rationale": text}), own.clone()),
    );
    survey.finding("odd", with(json!({"symptom": text, "root_cause": text}), own));
    survey.call("record_challenge", json!({"finding_id": "odd", "challenge": text, "outcome": "survived"}));
    survey.call("add_contradiction", json!({"a": "odd", "b": line, "conflict_type": text}));
    survey.call("add_field_note", json!({"category": text, "observation": text, "location": text}));
    survey.call(
        "upsert_seam",
        json!({"id": line, "shared_object": text, "party_a": "cache", "party_b": "other", "a_reads": text}),
    );
    survey.call("commit_phase_gate", json!({"label": "Survey"}));

    let files = survey.repo.git(&["ls-files", ".fieldbook/survey", ".fieldbook/findings"]);
    assert_eq!(files.lines().count(), 9);
    for path in files.lines() {
        let page = survey.repo.read(path);
        assert!(!page.contains('\u{1b}'), "{page}");
        for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
            match event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => panic!("{page}"),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    assert!(
                        survey.repo.path(path).with_file_name(&*dest_url).is_file(),
                        "{path}: {dest_url}"
                    );
                }
                _ => {}
            }
        }
        let cells = |row: &str| row.replace("\\\\", "").replace("\\|", "").matches('|').count();
        for table in page.split("\n\n").filter(|block| block.starts_with('|')) {
            assert!(table.lines().all(|row| cells(row) == cells(table.lines().next().unwrap())), "{table}");
        }
    }
}
