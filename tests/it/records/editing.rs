use insta::assert_snapshot;

use super::*;

fn edit(repo: &Repo, id: &str, input: Value) -> Value {
    repo.pipe(&["edit", id], input).ok().json()
}

#[test]
fn an_edit_keeps_all_that_it_was_not_given() {
    let repo = project();
    let frontmatter = "title: Old\nversion: 1.10\ntags: [a]\nstrauss_owner: me\n\
                       sources: [{id: s, resource: old.pdf, title: Old, pages: 12}]\n\
                       strauss_anchors: [{file: src/lib.rs, hash: abc}, {file: gone.rs}]";
    save(
        &repo,
        "fact.a",
        frontmatter,
        "## Claim\n\nOld.\n\n## Aside\n\nMine.\n\n## Evidence\n\nWeak.\n\n[^s]: Old",
    );
    let input = json!({
        "title": "New", "tags": [], "sections": {"Claim": "New.", "Implication": "So."},
        "sources": [{"id": "s", "resource": "new.pdf"}], "anchors": ["src/lib.rs"], "relatedConceptIds": ["fact.a"],
    });
    let edited = repo
        .pipe(&["edit", "fact.a", "--unset", "owner,Evidence", "--reason", "Reread it."], input)
        .ok()
        .json();
    assert_snapshot!(edited, @r#"{"conceptId":"fact.a","changed":["body","sources","strauss_anchors","strauss_owner","tags","title"]}"#);
    assert_snapshot!(repo.read(".fieldbook/fact.a.md"), @r"
    ---
    type: fact
    title: New
    sources:
      - id: s
        resource: new.pdf
        pages: 12
    strauss_anchors:
      - file: src/lib.rs
        hash: abc
    version: 1.10
    ---
    ## Claim

    New.

    ## Aside

    Mine.

    ## Implication

    So.

    Relates to [fact.a](fact.a.md).

    [^s]: new.pdf
    ");
    let history = repo.json(&["show", "fact.a"])["history"].take();
    assert_eq!(
        (each(&history, "operation"), &history[1]["note"]),
        (json!(["adopt", "edit"]), &json!("Reread it."))
    );
}

#[test]
fn text_that_repeats_the_title_or_the_reason_follows_them() {
    let repo = project();
    repo.pipe(&["write-decision"], json!({"slug": "db", "title": "Use SQLight", "why": "No server."})).ok();
    edit(&repo, "decision.db", json!({"sections": {"Rationale": "At length."}}));
    edit(
        &repo,
        "decision.db",
        json!({"title": "Use SQLite", "why": "None to run.", "alternative": "Postgres."}),
    );
    assert_eq!(
        repo.json(&["show", "decision.db"])["body"],
        "## Decision\n\nUse SQLite\n\n## Rationale\n\nAt length.\n\n## Rejected\n\nPostgres."
    );
    write(&repo, "fact.a", json!({}));
    edit(&repo, "fact.a", json!({"why": "Better."}));
    assert_eq!(repo.json(&["show", "fact.a"])["body"], "Better.");
}

#[test]
fn an_edit_that_changes_nothing_or_cannot_be_right_writes_nothing() {
    let repo = project();
    write(&repo, "fact.a", json!({"anchors": ["src/lib.rs"]}));
    let same = json!({"slug": "a", "title": "A", "anchors": ["src/lib.rs"], "tags": []});
    assert_eq!(edit(&repo, "fact.a", same)["changed"], json!([]));
    for input in
        [json!({"slug": "b"}), json!({"impact": "x"}), json!({"title": " "}), json!({"colour": "red"})]
    {
        repo.pipe(&["edit", "fact.a"], input).refused("invalid_input");
    }
    assert_snapshot!(repo.pipe(&["edit", "fact.a", "--unset", "tags"], "{}"), @r#"
    --- stderr
    error[invalid_input]: `unset` cannot remove "tags"
    hint: Name one of stale_after, materiality, confidence, owner. To empty a list, give [] for it.
    --- exit 1
    "#);
    assert_eq!(log_lines(&repo), 1);
}

#[test]
fn a_new_anchor_gets_a_baseline_and_an_old_one_keeps_its_drift() {
    let repo = project();
    write(&repo, "fact.a", json!({"anchors": [{"file": "src/lib.rs", "symbol": "add"}]}));
    repo.put(
        "src/lib.rs",
        "pub fn add(a: u32, b: u32) -> u32 {\n    a - b\n}\n\npub fn one() -> u32 {\n    1\n}\n",
    );
    let anchors = json!([{"file": "src/lib.rs", "symbol": "add"}, {"file": "src/lib.rs", "symbol": "one"}]);
    edit(&repo, "fact.a", json!({"anchors": anchors}));
    assert_eq!(each(&repo.json(&["show", "fact.a"])["anchors"], "drift"), json!(["changed", "intact"]));
}

#[test]
fn a_mistaken_supersession_is_undone_by_editing_the_list() {
    let repo = project();
    write(&repo, "risk.a", json!({}));
    write(&repo, "risk.b", json!({}));
    repo.json(&["status", "risk.a", "resolved"]);
    write(&repo, "risk.c", json!({"supersedes": ["risk.a"]}));
    edit(&repo, "risk.c", json!({"supersedes": ["risk.b"]}));
    assert_eq!(each(&repo.json(&["list"]), "status"), json!(["resolved", "superseded", "open"]));
    assert_eq!((log_lines(&repo), repo.json(&["validate"])), (5, json!([])));
    repo.pipe(&["edit", "risk.b"], json!({"supersedes": ["risk.c"]})).refused("supersession_cycle");
}

#[test]
fn a_record_of_a_foreign_type_in_a_folder_takes_any_section() {
    let repo = project();
    repo.put(".fieldbook/tables/orders.md", "---\ntype: Table\n---\n# Orders\n");
    write(&repo, "fact.a", json!({}));
    edit(&repo, "tables/orders", json!({"sections": {"Joins": "On id."}, "relatedConceptIds": ["fact.a"]}));
    let shown = repo.json(&["show", "tables/orders"]);
    assert_eq!(shown["body"], "# Orders\n\n## Joins\n\nOn id.\n\nRelates to [fact.a](../fact.a.md).");
    assert_eq!(shown["links"]["outgoing"], json!(["fact.a"]));
}

fn body(repo: &Repo, id: &str) -> Value {
    repo.json(&["show", id])["body"].take()
}

#[test]
fn a_sections_text_stays_inside_it_and_says_what_that_took() {
    let repo = project();
    let sections = json!({"Claim": "## Evidence\n\n```sh\nmake", "Evidence": "Kept."});
    let written = try_write(&repo, "fact.a", json!({"sections": sections})).ok();
    assert!(
        written.stderr.contains("lowered to `###`") && written.stderr.contains("was closed"),
        "{written}"
    );
    assert_eq!(body(&repo, "fact.a"), "## Claim\n\n### Evidence\n\n```sh\nmake\n```\n\n## Evidence\n\nKept.");
    edit(&repo, "fact.a", json!({"sections": {"Claim": "New."}}));
    assert_eq!(body(&repo, "fact.a"), "## Claim\n\nNew.\n\n## Evidence\n\nKept.");
}

#[test]
fn a_block_that_a_file_left_open_takes_in_no_section_or_answer() {
    let repo = project();
    save(&repo, "fact.a", "title: A", "## Claim\n\n```sh\nmake\n\n## Evidence\n\nKept.");
    repo.run(&["answer", "fact.a", "Yes."]).ok();
    assert_eq!(
        body(&repo, "fact.a"),
        "## Claim\n\n```sh\nmake\n```\n\n## Evidence\n\nKept.\n\n## Answer\n\nYes."
    );

    save(&repo, "fact.b", "title: B", "## Claim\n\n```sh\nmake\n\n## Evidence\n\n```sh\ntest\n```");
    let said =
        repo.pipe(&["edit", "fact.b"], json!({"sections": {"Claim": "New."}})).refused("invalid_input");
    assert!(said.contains("could delete the section Evidence"), "{said}");
}
