//! Subsystems, their ledgers and reconciliation.

use insta::assert_snapshot;

use super::*;

fn add(files: Value) -> Value {
    json!({"subsystem_id": "cache", "files": files})
}

fn ledger(survey: &mut Survey) -> Vec<String> {
    let files = survey.list("files", json!({"subsystem_id": "cache"}));
    column(&files, "file_path")
        .iter()
        .zip(column(&files, "standing"))
        .map(|(path, standing)| format!("{path} {standing}"))
        .collect()
}

#[test]
fn an_upsert_keeps_what_it_is_not_given() {
    let mut survey = Survey::at("structural");
    survey.call("upsert_subsystem", json!({"id": "cache", "purpose": "Keeps texts.", "priority": 2}));
    survey.call("upsert_subsystem", json!({"id": "cache", "name": "The cache"}));
    let cache = survey.item("subsystems", "cache");
    assert_eq!(
        json!([cache["name"], cache["purpose"], cache["priority"], cache["status"]]),
        json!(["The cache", "Keeps texts.", 2, "structural"])
    );
    survey.refuses("upsert_subsystem", json!({"id": "new"}), "invalid_input");
    survey.refuses("upsert_subsystem", json!({"id": "../up", "name": "Up"}), "invalid_input");
    survey.refuses("upsert_subsystem", json!({"id": "Cache", "name": "One page on some disks"}), "id_taken");
    survey.refuses("upsert_subsystem", json!({"id": "cache", "ref_sha": "nowhere"}), "unknown_revision");
}

#[test]
fn globs_and_folders_take_in_only_the_code() {
    let mut survey = Survey::named();
    for path in ["src/deep/a.rs", "src/[id].rs", "src/secret.env"] {
        survey.repo.put(path, "text\n");
    }
    survey.repo.put(".gitignore", "*.env\n");
    assert_eq!(survey.call("add_files_to_scope", add(json!(["./src/[id].rs"])))["added"], 1);
    assert_eq!(survey.call("add_files_to_scope", add(json!(["src/*.rs"])))["added"], 2);
    survey.call(
        "add_files_to_scope",
        add(json!([{"file_path": "**"}, {"file_path": "src/deep/", "classification": "vendor-ignore"}])),
    );
    assert_snapshot!(ledger(&mut survey).join("\n"), @r"
    .gitignore scoped-unread
    src/[id].rs scoped-unread
    src/cache.rs scoped-unread
    src/deep/a.rs excluded
    src/lib.rs scoped-unread
    ");
}

#[test]
fn a_batch_is_all_or_nothing_and_its_refusal_names_every_offender() {
    let mut survey = Survey::named();
    survey.repo.put(".gitignore", "*.env\n");
    survey.repo.put("a.env", "KEY=1\n");
    let wrong = json!(["src/lib.rs", "src/cahce.rs", "../x", "a.env", ".fieldbook/log.jsonl", "src/[", {"file_path": "src/lib.rs", "classification": "deferred-with-reason"}]);
    assert_snapshot!(survey.refuses("add_files_to_scope", add(wrong), "file_not_found"), @r#"
    6 problems: no file matches "src/cahce.rs"; "../x" has a `..` segment; "a.env" is ignored by git; ".fieldbook/log.jsonl" is inside `.git` or a base; "src/[" is no file and no glob: unclosed character class; missing ']'; src/lib.rs is deferred without a reason
    hint: Did you mean src/cache.rs? Give a file, a folder or a glob, from the project's root. Give a path from the project's root, such as src/main.rs. Cited text is exported, and an ignored file may hold secrets. Cite a file that git tracks. Cite the project's own files, and refer to a record by its id. In a glob, `*` matches within a name, `**` any folders, and `{a,b}` either. Say why in `why_in_scope`.
    "#);
    let many: Vec<String> = (0..30).map(|n| format!("gone{n}.rs")).collect();
    assert!(
        survey
            .refuses("add_files_to_scope", add(json!(many)), "file_not_found")
            .contains("and 5 more (30 in all)")
    );
    assert!(ledger(&mut survey).is_empty());
}

#[test]
fn adding_again_never_demotes() {
    let mut survey = Survey::named();
    let file =
        |path: &str, classification: &str| json!({"file_path": path, "classification": classification});
    survey.call(
        "add_files_to_scope",
        add(json!([file("src/cache.rs", "examined"), file("src/lib.rs", "irrelevant")])),
    );
    survey.call("add_files_to_scope", add(json!(["src"])));
    let log = survey.log();
    assert_eq!(
        survey.call("add_files_to_scope", add(json!(["src", file("src/cache.rs", "vendor-ignore")])))["unchanged"],
        2
    );
    assert_eq!(survey.log(), log);
    survey.edit("> 8", "> 9");
    survey.call("add_files_to_scope", add(json!(["src"])));
    assert_eq!(ledger(&mut survey), ["src/cache.rs examined-stale", "src/lib.rs excluded"]);
    survey.call("add_files_to_scope", add(json!([file("src", "examined")])));
    assert_eq!(ledger(&mut survey), ["src/cache.rs examined", "src/lib.rs examined"]);
}

#[test]
fn an_examined_file_is_stale_at_once_and_only_while_it_differs() {
    let mut survey = Survey::at("mapped");
    let first = survey.repo.git(&["rev-parse", "HEAD"]);
    survey.edit("> 8", "> 9");
    assert_eq!(survey.call("describe_locus", json!({"locus": "src/cache.rs"}))["standing"], "examined-stale");
    assert_eq!(
        column(&survey.list("files", json!({"state": "examined-stale"})), "file_path"),
        ["src/cache.rs"]
    );
    survey.edit("> 9", "> 8");
    assert_eq!(ledger(&mut survey), ["src/cache.rs examined"]);

    survey.edit("> 8", "> 9");
    survey.repo.commit_all("Grow");
    let examined =
        json!({"subsystem_id": "cache", "file_path": "src/cache.rs", "classification": "examined"});
    survey.call("update_file_classification", with(examined.clone(), json!({"ref_sha": first})));
    assert_eq!(ledger(&mut survey), ["src/cache.rs examined-stale"]);
    std::fs::remove_file(survey.repo.path("src/cache.rs")).unwrap();
    assert_eq!(ledger(&mut survey), ["src/cache.rs absent"]);
    survey.refuses("update_file_classification", examined.clone(), "file_not_found");
    survey.refuses(
        "update_file_classification",
        with(examined, json!({"file_path": "src/lib.rs"})),
        "not_found",
    );
}

#[test]
fn a_reconciliation_reports_every_path_and_records_only_the_ledgers() {
    let mut survey = Survey::at("mapped");
    survey.repo.put("private-name.txt", "x");
    survey.repo.commit_all("Add a file");
    survey.call("upsert_subsystem", json!({"id": "http", "name": "HTTP"}));
    survey.call("add_files_to_scope", json!({"subsystem_id": "http", "files": ["src"]}));
    survey.edit("> 8", "> 9");
    std::fs::remove_file(survey.repo.path("src/lib.rs")).unwrap();
    let mut report = survey.call("detect_changes", json!({}));
    assert_eq!(report["ref_sha"].take(), survey.repo.git(&["rev-parse", "HEAD"]));
    assert_snapshot!(report, @r#"{"ok":true,"counts":{"tracked":3,"ledgered":2,"changed":1,"absent":1,"unledgered":1,"shared":1},"changed":["src/cache.rs"],"absent":["src/lib.rs"],"unledgered":["private-name.txt"],"shared":["src/cache.rs"],"ref_sha":null}"#);
    let log = survey.log();
    assert!(!log.contains("private-name"));
    survey.call("detect_changes", json!({}));
    assert_eq!(survey.log(), log);
    let view = survey
        .repo
        .json(&["sql", "SELECT standing || ' ' || joint_standing AS s FROM file_standing ORDER BY 1"]);
    assert_eq!(column(&view, "s"), ["absent absent", "examined-stale mixed", "scoped-unread mixed"]);
}

#[test]
fn a_survey_needs_neither_a_commit_nor_git() {
    for has_git in [true, false] {
        let repo = Repo::without_git();
        if has_git {
            repo.git(&["init", "-q"]);
        }
        repo.put("src/cache.rs", CACHE);
        let mut survey = Survey {
            server: Server::start(&repo, &["--workspace", repo.dir.to_str().unwrap()]).initialised(),
            repo,
        };
        survey.call("upsert_subsystem", json!({"id": "cache", "name": "Cache"}));
        survey.climb("cache", "mapped");
        survey.finding("empty", json!({}));
        let fixed = json!({"finding_id": "empty", "status": "fixed", "resolution_note": "Guarded."});
        survey.refuses("update_finding_status", fixed.clone(), "fix_not_shown");
        survey.mend();
        survey.call("update_finding_status", fixed);
        survey.call(
            "verify_finding_fix",
            json!({"finding_id": "empty", "verification_note": "Read.", "citations": cite("evict")}),
        );
    }
}

#[test]
fn a_seam_can_be_assessed_once_both_parties_are_mapped() {
    let mut survey = Survey::at("mapped");
    let seam = json!({"id": "entries", "shared_object": "Cache", "party_a": "cache", "party_b": "http"});
    survey.refuses("upsert_seam", seam.clone(), "not_found");
    survey.call("upsert_subsystem", json!({"id": "http", "name": "HTTP"}));
    survey.refuses("upsert_seam", json!({"id": "entries", "party_a": "cache"}), "invalid_input");
    assert_eq!(survey.call("upsert_seam", seam)["assessable"], false);
    survey.refuses("upsert_seam", json!({"id": "entries", "party_b": "cache"}), "invalid_input");
    survey.climb("http", "mapped");
    assert_eq!(
        survey.call("upsert_seam", json!({"id": "entries", "b_writes": "Inserts"}))["assessable"],
        true
    );
    assert_eq!(column(&survey.list("seams", json!({"state": "assessable"})), "shared_object"), ["Cache"]);
    assert_eq!(survey.item("terms", "entry")["subsystem_ids"], json!(["cache", "http"]));
}
