//! A fix has to be shown, and then verified in a tree that holds it.

use insta::assert_snapshot;

use super::*;

fn fixed(more: Value) -> Value {
    with(json!({"finding_id": "empty", "status": "fixed", "resolution_note": "Guarded."}), more)
}

fn verified(more: Value) -> Value {
    with(
        json!({"finding_id": "empty", "verification_note": "Ran it.", "citations": [{"file_path": "src/lib.rs"}]}),
        more,
    )
}

fn with_finding() -> Survey {
    let mut survey = Survey::new();
    survey.finding("empty", json!({}));
    survey.repo.commit_all("File a finding");
    survey
}

#[test]
fn only_a_change_to_the_place_is_a_fix() {
    let mut survey = with_finding();
    assert_snapshot!(survey.refuses("update_finding_status", fixed(json!({})), "fix_not_shown"), @r"
    there is no new uncommitted change to src/cache.rs
    hint: If the fix is committed, give `fix_sha`. If the fix is in another place, name it in `fix_location`.
    ");
    survey.edit("impl Cache {\n", "impl Cache {\n\n");
    survey.refuses("update_finding_status", fixed(json!({})), "fix_not_shown");
    survey.repo.put("src/cache.rs", CACHE);
    // The commit that brought the defect in did change the file.
    survey.refuses("update_finding_status", fixed(json!({"fix_sha": "HEAD~1"})), "fix_not_shown");
    survey.refuses("update_finding_status", fixed(json!({"fix_sha": "nowhere"})), "unknown_revision");
    survey.repo.put("src/lib.rs", "pub fn guard() {}\n");
    survey.repo.commit_all("Change another file");
    survey.refuses("update_finding_status", fixed(json!({"fix_sha": "HEAD"})), "fix_not_shown");
    survey.edit("> 8", "> 9");
    survey.refuses(
        "update_finding_status",
        fixed(json!({"fix_location": "src/cache.rs:evict"})),
        "fix_not_shown",
    );
    survey.refuses("verify_finding_fix", verified(json!({})), "invalid_transition");
    for place in [
        json!({"fix_location": "src/cache.rs:insert"}),
        json!({"fix_sha": "HEAD", "fix_location": "src/lib.rs"}),
    ] {
        assert_eq!(
            survey.call("update_finding_status", fixed(place))["resolution_state"],
            "fixed-pending-verification"
        );
    }
}

#[test]
fn an_uncommitted_defect_is_not_its_own_fix() {
    let mut survey = Survey::new();
    survey.edit("> 8", "> 0");
    survey.finding("empty", json!({"citations": cite("insert")}));
    survey.refuses("update_finding_status", fixed(json!({})), "fix_not_shown");
    survey.edit("> 0", "> 8");
    survey.call("update_finding_status", fixed(json!({})));
    survey.call("verify_finding_fix", verified(json!({})));
}

#[test]
fn verification_needs_a_tree_that_holds_the_fix() {
    let mut survey = with_finding();
    let earlier = survey.call("add_evidence", json!({"file_path": "src/lib.rs"}))["id"].take();
    survey.mend();
    survey.call("update_finding_status", fixed(json!({})));
    assert_eq!(survey.steps(json!({}))[0]["tool"], "verify_finding_fix");
    survey.refuses("verify_finding_fix", verified(json!({"citations": []})), "evidence_required");
    survey.refuses("verify_finding_fix", verified(json!({"evidence_ids": [earlier]})), "fix_not_shown");
    survey.refuses("verify_finding_fix", verified(json!({"ref_sha": "HEAD"})), "fix_not_shown");
    survey.repo.put("src/cache.rs", CACHE);
    survey.refuses("verify_finding_fix", verified(json!({})), "fix_not_shown");
    survey.mend();
    survey.edit("> 8", "> 9");
    let later =
        survey.call("add_evidence", json!({"file_path": "src/cache.rs", "symbol": "evict"}))["id"].take();
    assert_eq!(
        survey.call("verify_finding_fix", verified(json!({"evidence_ids": [later]})))["resolution_state"],
        "verified-fixed"
    );
}

#[test]
fn a_fix_is_known_by_descent_until_it_is_reverted() {
    let mut survey = with_finding();
    survey.mend();
    let fix = survey.repo.commit_all("Mend");
    survey.call("update_finding_status", fixed(json!({"fix_sha": "HEAD"})));
    assert_eq!(survey.item("findings", "empty")["fix_sha"], fix);
    survey.repo.put("src/cache.rs", CACHE);
    survey.repo.commit_all("Revert");
    survey.refuses("verify_finding_fix", verified(json!({})), "fix_not_shown");
    survey.edit("self.entries.remove(0);", "self.entries.clear();");
    survey.repo.commit_all("Mend otherwise");
    survey.call("verify_finding_fix", verified(json!({"ref_sha": "HEAD"})));
}

#[test]
fn a_fix_is_known_by_its_text_after_a_squash_in_a_shallow_clone() {
    let mut survey = with_finding();
    survey.repo.git(&["switch", "-qc", "mend"]);
    survey.mend();
    survey.repo.commit_all("Mend");
    survey.call("update_finding_status", fixed(json!({"fix_sha": "HEAD"})));
    survey.repo.commit_all("Record the fix");
    survey.repo.git(&["switch", "-q", "main"]);
    survey.edit("> 8", "> 9");
    survey.repo.commit_all("Meanwhile");
    survey.repo.git(&["merge", "-q", "--squash", "mend"]);
    survey.repo.commit_all("Squash");
    survey.refuses("verify_finding_fix", verified(json!({"ref_sha": "HEAD~1"})), "fix_not_shown");

    let (url, clone) = (format!("file://{}", survey.repo.dir.display()), survey.repo.outside("shallow"));
    survey.repo.git(&["clone", "-q", "--depth", "1", &url, clone.to_str().unwrap()]);
    let mut clone = Survey::of(survey.repo.at(clone));
    clone.call("verify_finding_fix", verified(json!({})));
    assert!(warnings(&clone.item("findings", "empty")).is_empty());
}

#[test]
fn a_fixed_finding_is_judged_by_its_fix_and_a_reopened_one_is_a_regression() {
    let mut survey = with_finding();
    survey.mend();
    assert_eq!(warnings(&survey.item("findings", "empty")), ["drifted"]);
    survey.call("update_finding_status", fixed(json!({})));
    survey.call("verify_finding_fix", verified(json!({})));
    assert!(warnings(&survey.item("findings", "empty")).is_empty());
    survey.repo.put("src/cache.rs", CACHE);
    assert_eq!(warnings(&survey.item("findings", "empty")), ["drifted"]);
    assert_eq!(
        survey.call("update_finding_status", fixed(json!({"status": "confirmed-bug"})))["regression"],
        true
    );
    assert_eq!(warnings(&survey.item("findings", "empty")), ["regression"]);
    assert!(column(&survey.steps(json!({})), "kind").contains(&"regression".to_owned()));
    survey.refuses("verify_finding_fix", verified(json!({})), "invalid_transition");
}

#[test]
fn a_detour_through_another_state_does_not_hide_a_regression() {
    let mut survey = with_finding();
    survey.mend();
    survey.call("update_finding_status", fixed(json!({})));
    survey.call("verify_finding_fix", verified(json!({})));
    survey.call("update_finding_status", fixed(json!({})));
    assert_eq!(
        survey.call("update_finding_status", fixed(json!({"status": "confirmed-bug"})))["regression"],
        true
    );
}

#[test]
fn deleting_the_file_is_a_fix() {
    let mut survey = with_finding();
    std::fs::remove_file(survey.repo.path("src/cache.rs")).unwrap();
    survey.call("update_finding_status", fixed(json!({})));
    survey.refuses("verify_finding_fix", verified(json!({"ref_sha": "HEAD"})), "fix_not_shown");
    survey.call("verify_finding_fix", verified(json!({})));
}

#[test]
fn a_rename_is_no_fix_unless_the_code_changes_with_it() {
    let mut survey = with_finding();
    survey.edit("> 8", "> 9");
    survey.repo.commit_all("Meanwhile");
    for (from, to) in [("src/cache.rs", "src/lru.rs"), ("src/lru.rs", "src/fifo.rs")] {
        survey.repo.git(&["mv", from, to]);
        for more in [json!({}), json!({"fix_location": from}), json!({"fix_location": to})] {
            survey.refuses("update_finding_status", fixed(more), "fix_not_shown");
        }
        survey.repo.commit_all("Rename");
        survey.refuses("update_finding_status", fixed(json!({"fix_sha": "HEAD"})), "fix_not_shown");
    }
    survey.repo.git(&["mv", "src/fifo.rs", "src/queue.rs"]);
    survey.repo.put("src/queue.rs", survey.repo.read("src/queue.rs").replace("remove(0)", "pop()"));
    survey.call("update_finding_status", fixed(json!({})));
    survey.refuses("verify_finding_fix", verified(json!({"ref_sha": "HEAD"})), "fix_not_shown");
    survey.call("verify_finding_fix", verified(json!({})));
}

#[test]
fn a_change_of_layout_is_no_fix() {
    let mut survey = with_finding();
    survey.edit("remove(0)", "remove( 0 )");
    survey.refuses("update_finding_status", fixed(json!({})), "fix_not_shown");
    survey.edit("> 8", "> 9");
    let in_evict = fixed(json!({"fix_location": "src/cache.rs:evict"}));
    survey.refuses("update_finding_status", in_evict, "fix_not_shown");
    survey.call("update_finding_status", fixed(json!({})));
}

#[test]
fn a_file_outside_a_sparse_checkout_is_not_deleted() {
    let mut survey = Survey::named();
    survey.finding("empty", json!({}));
    let files =
        json!([{"file_path": "src/cache.rs", "classification": "examined"}, {"file_path": "src/lib.rs"}]);
    survey.call("add_files_to_scope", json!({"subsystem_id": "cache", "files": files}));
    survey
        .repo
        .put(".fieldbook/fact.typed.md", "---\ntype: fact\nstrauss_anchors: [{file: src}]\n---\nTyped.\n");
    survey.repo.commit_all("Survey");
    survey.repo.git(&["sparse-checkout", "set", ".fieldbook"]);
    assert!(!survey.repo.path("src").exists());

    assert_eq!(warnings(&survey.item("findings", "empty")), ["drift-unknown"]);
    assert_eq!(survey.repo.json(&["show", "fact.typed"])["anchors"][0]["drift"], "unknown");
    let counts = survey.call("detect_changes", json!({}))["counts"].take();
    assert_eq!([&counts["absent"], &counts["changed"]], [0, 0]);
    survey.refuses("update_finding_status", fixed(json!({})), "fix_not_shown");
}
