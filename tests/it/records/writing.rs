use insta::assert_snapshot;

use super::*;

#[test]
fn a_record_is_written_with_every_key_in_order() {
    let repo = project();
    write(&repo, "fact.other", json!({}));
    let written = write(
        &repo,
        "fact.sums",
        json!({
            "title": "Sums may overflow", "why": "A caller would trust the result.",
            "sections": {"implication": "Check the inputs.", "Claim": "`add` wraps in release builds.\r\n"},
            "anchors": [{"file": "./src/lib.rs", "symbol": "add"}], "tags": ["maths", "maths"],
            "sources": [{"id": "book", "resource": "book.pdf", "title": "The book"}, {"id": "ci", "resource": "ci.log"}],
            "verify": ["cargo test"], "stale_after": "2027-01-01", "relatedConceptIds": ["fact.other"],
            "materiality": "blocking", "confidence": "high", "owner": "core", "assumption": false,
        }),
    );
    assert_eq!(
        written,
        json!({"conceptId": "fact.sums", "action": "created", "supersededIds": [], "similar": []})
    );
    assert_snapshot!(repo.read(".fieldbook/fact.sums.md"), @r#"
    ---
    type: fact
    title: Sums may overflow
    description: A caller would trust the result.
    tags:
      - maths
    sources:
      - id: book
        resource: book.pdf
        title: The book
      - id: ci
        resource: ci.log
    generated:
      by: agent:a
      at: "2026-03-01T10:00:00.000Z"
    verified: []
    stale_after: "2027-01-01"
    strauss_anchors:
      - file: src/lib.rs
        symbol: add
    strauss_verify:
      - cargo test
    strauss_status: accepted
    strauss_materiality: blocking
    strauss_confidence: high
    strauss_owner: core
    ---
    ## Claim

    `add` wraps in release builds.

    ## Implication

    Check the inputs.

    Relates to [fact.other](fact.other.md).

    [^book]: The book
    [^ci]: ci.log
    "#);
    assert_eq!(repo.json(&["show", "fact.other"])["body"], "Because of other.");
    assert_eq!(repo.json(&["sync"])["adopted"], 0, "the files say what the log says");
}

#[test]
fn every_type_starts_with_its_own_status() {
    let repo = project();
    let types = repo.json(&["types"]);
    assert_eq!(types.as_object().unwrap().len(), 12);
    let mut server = repo.server();
    for (name, about) in types.as_object().unwrap() {
        let sections: Value =
            about["sections"].as_array().unwrap().iter().map(|h| (h.as_str().unwrap(), "x")).collect();
        let input = json!({"slug": "a", "title": "A", "why": "B.", "sections": sections});
        server.call("kb_write", json!({"type": name, "input": input}));
    }
    let listed = server.call("kb_list", json!({}));
    let status = |entry: &Value| format!("{} {}\n", entry["conceptId"], entry["status"]);
    assert_snapshot!(listed.as_array().unwrap().iter().map(status).collect::<String>(), @r#"
    "affected-system.a" "accepted"
    "assumption.a" "draft"
    "constraint.a" "accepted"
    "contract.a" "proposed"
    "decision.a" "accepted"
    "fact.a" "accepted"
    "flow.a" "accepted"
    "open-question.a" "open"
    "requirement.a" "proposed"
    "risk.a" "open"
    "source-note.a" "accepted"
    "test-obligation.a" "open"
    "#);
}

#[test]
fn a_decision_and_the_lack_of_one() {
    let repo = project();
    let input = json!({"slug": "db", "title": "Use SQLite", "why": "No server.", "alternative": "Postgres.", "impact": "One file."});
    repo.pipe(&["write-decision"], input).ok();
    assert_snapshot!(repo.json(&["show", "decision.db"])["body"].as_str().unwrap(), @r"
    ## Decision

    Use SQLite

    ## Rationale

    No server.

    ## Rejected

    Postgres.

    ## Impact

    One file.
    ");
    repo.json(&["no-decision", "A", "rename."]);
    assert_eq!(repo.json(&["no-decision", "Only", "formatting."]), json!({"conceptId": "decision.none"}));
    assert_snapshot!(repo.read(".fieldbook/decision.none.md"), @r#"
    ---
    type: decision
    title: No decision to record
    description: Only formatting.
    generated:
      by: agent:a
      at: "2026-03-01T10:00:00.000Z"
    verified: []
    strauss_status: accepted
    ---
    ## Decision

    Only formatting.
    "#);
}

#[test]
fn a_refused_write_names_its_cause_and_makes_no_base() {
    let repo = project();
    let refusals = [
        json!({"slug": "Not a Slug"}),
        json!({"title": " "}),
        json!({"sections": {"Evidance": "x"}}),
        json!({"sections": {"Claim": "x", "claim": "y"}}),
        json!({"stale_after": "2026-02-30"}),
        json!({"sources": [{"id": "a]", "resource": "r"}]}),
        json!({"sources": [{"id": "a", "resource": "r", "last_modified": "soon"}]}),
        json!({"relatedConceptIds": ["../x"]}),
        json!({"supersedes": ["fact.a"]}),
        json!({"tag": ["x"]}),
    ];
    let transcript: String =
        refusals.into_iter().map(|extra| try_write(&repo, "fact.a", extra).to_string()).collect();
    assert_snapshot!(transcript, @r#"
    --- stderr
    error[invalid_input]: `slug` cannot be "Not a Slug"
    hint: Use up to 200 lower-case letters, digits and single hyphens, such as "not-a-slug".
    --- exit 1
    --- stderr
    error[invalid_input]: `title` is empty
    hint: Give `title` some text.
    --- exit 1
    --- stderr
    error[invalid_input]: a record of type fact has no section "Evidance"
    hint: Did you mean Evidence? It has Claim; Evidence; Implication.
    --- exit 1
    --- stderr
    error[invalid_input]: the section Claim is given twice
    hint: Join the two.
    --- exit 1
    --- stderr
    error[invalid_input]: `stale_after` is "2026-02-30", which is no date
    hint: Give a real day as YYYY-MM-DD.
    --- exit 1
    --- stderr
    error[invalid_input]: the source id "a]" cannot label a footnote
    hint: Leave out brackets and line breaks.
    --- exit 1
    --- stderr
    error[invalid_input]: `last_modified` is "soon", which is no date
    hint: Give a real day as YYYY-MM-DD.
    --- exit 1
    --- stderr
    error[invalid_input]: "../x" cannot be the id of a record
    hint: An id is the name of a record's file without `.md`, such as decision.use-sqlite.
    --- exit 1
    --- stderr
    error[supersession_cycle]: fact.a cannot supersede itself
    hint: To go back to an earlier position, write it as a new record that supersedes the latest.
    --- exit 1
    --- stderr
    error[invalid_input]: `input.tag` is unknown
    hint: Did you mean `tags`?
    --- exit 1
    "#);
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn an_id_is_taken_by_a_record_or_by_a_file() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    save(&repo, "fact.by-hand", "", "Mine.");
    repo.put(".fieldbook/fact.broken.md", "---\ntype: [\n---\n");
    for id in ["fact.a", "fact.by-hand", "fact.broken"] {
        try_write(&repo, id, json!({})).refused("id_taken");
    }
    assert_eq!(log_lines(&repo), 1);
}

#[test]
fn what_does_not_resolve_is_a_warning() {
    let repo = project();
    write(&repo, "fact.cache", json!({}));
    let extra = json!({"anchors": [{"file": "src/lib.rs", "symbol": "ad"}, {"file": "src"}], "supersedes": ["fact.cahce"]});
    let written = write(&repo, "fact.a", extra);
    assert_eq!(written["action"], "created");
    assert_snapshot!(lines(&written["warnings"]), @r#"
    {"kind":"unresolved-anchor","anchor":"src/lib.rs#ad","reason":"src/lib.rs has no definition of ad","hint":"Did you mean add? To cite a use of it, give `line_range` or `excerpt` instead."}
    {"kind":"missing-record","conceptId":"fact.cahce","hint":"Did you mean fact.cache? `fieldbook catalog` (kb_catalog) lists every id."}
    "#);
}

#[test]
fn a_secret_in_anchored_code_stays_out_of_the_log() {
    let repo = project();
    let token = format!("ghp_{}", "aB3dE5gH7jK9".repeat(3));
    repo.put("src/key.rs", format!("const KEY: &str = \"{token}\";\n"));
    write(&repo, "risk.key", json!({"anchors": [{"file": "src/key.rs"}]}));
    assert!(!repo.read(".fieldbook/log.jsonl").contains(&token));
    assert_eq!(repo.json(&["show", "risk.key"])["anchors"][0]["drift"], "intact");
}

#[test]
fn superseding_sets_both_directions_in_one_event() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    assert_eq!(
        write(&repo, "fact.b", json!({"supersedes": ["fact.a", "fact.a"]})),
        json!({"conceptId": "fact.b", "action": "superseded-prior", "supersededIds": ["fact.a"], "similar": []})
    );
    write(&repo, "fact.c", json!({}));
    assert_eq!(
        repo.json(&["supersede", "fact.b", "fact.c"]),
        json!({"superseded": "fact.b", "replacedBy": "fact.c"})
    );
    assert!(repo.read(".fieldbook/fact.b.md").contains(
        "strauss_status: superseded\nstrauss_supersedes:\n  - fact.a\nstrauss_superseded_by: fact.c\n"
    ));
    assert_eq!(repo.json(&["show", "fact.a"])["supersededBy"], json!(["fact.c"]));
    assert_eq!((log_lines(&repo), repo.json(&["validate"])), (4, json!([])));

    assert_snapshot!(repo.run(&["supersede", "fact.c", "fact.a"]), @r"
    --- stderr
    error[supersession_cycle]: fact.c already replaces fact.a, so this would close a cycle
    hint: To go back to an earlier position, write it as a new record that supersedes the latest.
    --- exit 1
    ");
    repo.run(&["supersede", "fact.c", "fact.c"]).refused("supersession_cycle");
    repo.run(&["supersede", "fact.c", "fact.z"]).refused("not_found");
    repo.run(&["answer", "fact.a", "Yes."]).refused("invalid_transition");
    assert_eq!(log_lines(&repo), 4);
}

#[test]
fn a_status_that_disagrees_with_the_pointers_is_remarked_on() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    write(&repo, "fact.b", json!({"supersedes": ["fact.a"]}));
    assert_snapshot!(repo.run(&["status", "fact.a", "Accepted"]), @r#"
    {
      "conceptId": "fact.a",
      "status": "accepted"
    }
    --- stderr
    note: fact.b still claims to replace fact.a. To end that, `edit` it with a `supersedes` list without fact.a.
    "#);
    assert!(repo.run(&["status", "fact.b", "superseded"]).ok().stderr.contains("Nothing replaces fact.b"));
}

#[test]
fn a_question_is_answered_and_verified() {
    let at = |minute: u32| format!("2026-03-01T10:0{minute}:00Z");
    let repo = project();
    write(&repo, "open-question.size", json!({"sections": {"Question": "How large?"}}));
    repo.at_time(&at(1)).json(&["answer", "open-question.size", "64", "MiB."]);

    let verify = ["verify", "open-question.size", "--note", "Measured it."];
    assert_snapshot!(repo.at_time(&at(2)).as_actor("AGENT:A").run(&verify), @r"
    --- stderr
    error[self_verification]: AGENT:A wrote open-question.size, and so cannot be the one who verifies it
    hint: Leave the check to another agent or to a person. FIELDBOOK_ACTOR says who is calling.
    --- exit 1
    ");
    let verified = repo.at_time(&at(3)).as_actor("agent:b").json(&verify);
    assert_eq!(verified, json!({"conceptId": "open-question.size", "verified": 1}));
    repo.as_actor("agent:b").run(&["verify", "open-question.size", "--note", " "]).refused("invalid_input");
    assert_snapshot!(repo.read(".fieldbook/open-question.size.md"), @r#"
    ---
    type: open-question
    title: SIZE
    description: Because of size.
    generated:
      by: agent:a
      at: "2026-03-01T10:00:00.000Z"
    verified:
      - by: agent:b
        at: "2026-03-01T10:03:00.000Z"
        note: Measured it.
    strauss_status: resolved
    strauss_answered:
      by: agent:a
      at: "2026-03-01T10:01:00.000Z"
    ---
    ## Question

    How large?

    ## Answer

    64 MiB.
    "#);
    assert_snapshot!(lines(&repo.json(&["log"])["entries"]), @r#"
    {"at":"2026-03-01T10:00:00.000Z","by":"agent:a","operation":"write","conceptId":"open-question.size","onBehalfOf":"human:Test"}
    {"at":"2026-03-01T10:01:00.000Z","by":"agent:a","operation":"answer","conceptId":"open-question.size","onBehalfOf":"human:Test"}
    {"at":"2026-03-01T10:02:00.000Z","by":"AGENT:A","operation":"verify:refused","conceptId":"open-question.size","onBehalfOf":"human:Test"}
    {"at":"2026-03-01T10:03:00.000Z","by":"agent:b","operation":"verify","conceptId":"open-question.size","onBehalfOf":"human:Test"}
    "#);
}

#[test]
fn a_person_may_verify_their_own_record_even_if_they_left_the_list_blank() {
    let repo = project().as_actor("human:ops");
    save(&repo, "fact.a", "generated: {by: 'human:ops', at: 2026-01-01}\nverified:\nmine: 1.10", "Text.");
    assert_eq!(repo.json(&["verify", "fact.a", "--note", "Still so."])["verified"], 1);
    assert_snapshot!(repo.read(".fieldbook/fact.a.md"), @r#"
    ---
    type: fact
    generated:
      by: human:ops
      at: "2026-01-01"
    verified:
      - by: human:ops
        at: "2026-03-01T10:00:00.000Z"
        note: Still so.
    mine: 1.10
    ---
    Text.
    "#);
}

#[test]
fn a_mistyped_id_or_type_gets_suggestions() {
    let repo = project();
    write(&repo, "decision.use-sqlite", json!({}));
    assert_snapshot!(repo.run(&["status", "decision.use-sqlit", "rejected"]), @r#"
    --- stderr
    error[not_found]: there is no record "decision.use-sqlit"
    hint: Did you mean decision.use-sqlite? `fieldbook catalog` (kb_catalog) lists every id.
    --- exit 1
    "#);
    for verb in ["show", "pack", "trace"] {
        assert!(
            repo.run(&[verb, "use-sqlite"])
                .refused("not_found")
                .contains("Did you mean decision.use-sqlite?")
        );
    }
    for verb in ["list", "load", "catalog"] {
        assert!(repo.run(&[verb, "decisions"]).refused("invalid_input").contains("Did you mean decision?"));
    }
}
