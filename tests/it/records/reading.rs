use insta::assert_snapshot;

use super::*;

/// A decision that replaced another, with what surrounds it. Each is written a day after the last.
fn base() -> Repo {
    let repo = project();
    let source = json!([{"id": "rfc", "resource": "rfc.txt"}]);
    let records = [
        ("decision.old", json!({"sources": source})),
        ("source-note.rfc", json!({"sources": source, "stale_after": "2026-02-01"})),
        ("requirement.fast", json!({"tags": ["speed"]})),
        ("risk.wraps", json!({"anchors": ["src/lib.rs"]})),
        ("constraint.small", json!({"anchors": [{"file": "src/lib.rs", "symbol": "other"}]})),
        (
            "decision.new",
            json!({
                "supersedes": ["decision.old"], "relatedConceptIds": ["requirement.fast"],
                "anchors": [{"file": "src/lib.rs", "symbol": "add"}],
            }),
        ),
        ("fact.apart", json!({"relatedConceptIds": ["decision.new"]})),
    ];
    for (day, (id, extra)) in (1..).zip(records) {
        write(&repo.at_time(&format!("2026-01-0{day}T00:00:00Z")), id, extra);
    }
    repo.json(&["status", "fact.apart", "rejected"]);
    repo
}

#[test]
fn load_gives_everything_or_nothing() {
    let repo = base();
    let loaded = repo.json(&["load", "decision"]);
    assert_snapshot!(loaded, @r#"{"loaded":true,"recordCount":2,"tokensLoaded":110,"budgetTokens":25000,"records":[{"conceptId":"decision.new","title":"NEW","standing":"current","supersededBy":[],"warnings":[{"kind":"unverified"}],"anchors":[{"file":"src/lib.rs","symbol":"add"}],"body":"Because of new.\n\nRelates to [requirement.fast](requirement.fast.md)."}],"superseded":[{"conceptId":"decision.old","title":"OLD","supersededBy":["decision.new"],"at":"2026-01-01T00:00:00.000Z"}]}"#);

    let size = loaded["tokensLoaded"].as_u64().unwrap();
    assert_eq!(repo.json(&["load", "decision", "--budget", &size.to_string()])["loaded"], true);
    assert_snapshot!(repo.run(&["load", "decision", "--budget", &(size - 1).to_string()]), @r#"
    {
      "loaded": false,
      "recordCount": 2,
      "approxTokens": 110,
      "budgetTokens": 109,
      "message": "Nothing was loaded: 2 records come to about 110 tokens, and the budget is 109. Call kb_catalog for one line on each, then kb_pack on the one that matters, or kb_query to look one up by its wording. To load anyway, name a `type`, raise `budgetTokens` (--budget) or pass `all`."
    }
    "#);
    let all = repo.json(&["load", "--all"]);
    assert_eq!((&all["budgetTokens"], &all["recordCount"]), (&Value::Null, &json!(7)));
    repo.run(&["load", "--all", "--budget", "9"]).refused("usage");
}

#[test]
fn the_catalog_and_a_pack_are_the_same_bytes_in_a_clone_on_another_day() {
    let repo = base();
    let (catalog, pack) = (repo.run(&["catalog"]), repo.run(&["pack", "decision.new", "--max-nodes", "5"]));
    assert_snapshot!(catalog, @r"
    # KB Catalog
    bundle: $SANDBOX/project/.fieldbook
    7 records: 3 current · 1 open · 1 unsettled · 1 rejected · 1 superseded
    1 stale

    - constraint.small · constraint · SMALL · current
    - decision.new · decision · NEW · current
    - decision.old · decision · OLD · superseded → decision.new
    - fact.apart · fact · APART · rejected
    - requirement.fast · requirement · FAST · unsettled
    - risk.wraps · risk · WRAPS · open
    - source-note.rfc · source-note · RFC · current · stale
    ");
    assert_snapshot!(pack, @r"
    # KB Pack — decision.new
    bundle: $SANDBOX/project/.fieldbook
    budget: ~281 of 25000 tokens, 5 records
    packed: 2026-03-01T10:00:00.000Z

    ## Records (4)

    ### decision.new — NEW [current]
    warnings: unverified
    anchors: src/lib.rs#add

    Because of new.

    Relates to [requirement.fast](requirement.fast.md).

    ### requirement.fast — FAST [unsettled]
    warnings: unsettled (proposed); unverified

    Because of fast.

    ### risk.wraps — WRAPS [open]
    warnings: unresolved-question; unverified
    anchors: src/lib.rs

    Because of wraps.

    ### constraint.small — SMALL [current]
    warnings: unverified
    anchors: src/lib.rs#other

    Because of small.

    ## Superseded (1)
    - decision.old → decision.new (2026-01-01T00:00:00.000Z)

    ## Excluded (1)
    - source-note.rfc
    ");
    assert_snapshot!(repo.run(&["catalog", "flow"]), @r"
    # KB Catalog — flow
    bundle: $SANDBOX/project/.fieldbook
    0 records
    ");

    repo.commit_all("Records");
    let clone = repo.clone_as("clone").at_time("2026-06-01T00:00:00Z");
    let below = |run: &Run, header: usize| run.stdout.splitn(header + 1, '\n').last().unwrap().to_owned();
    assert_eq!(below(&clone.run(&["catalog"]), 2), below(&catalog, 2));
    assert_eq!(below(&clone.run(&["pack", "decision.new", "--max-nodes", "5"]), 4), below(&pack, 4));
    assert_eq!(clone.status(), "");
}

#[test]
fn a_pack_over_budget_is_refused_with_its_sizes() {
    let repo = base();
    assert_snapshot!(repo.run(&["pack", "decision.new", "--hops", "1", "--max-nodes", "2", "--budget", "50"]), @r"
    --- stderr
    error[over_budget]: the pack of decision.new holds 2 records and about 110 tokens, and the budget is 50; already cut: requirement.fast, risk.wraps
    hint: Lower `hops` or `maxNodes` (--max-nodes), or raise `budgetTokens` (--budget).
    --- exit 1
    ");
    repo.run(&["pack", "decision.new", "--max-nodes", "0"]).refused("invalid_input");
}

#[test]
fn a_trace_is_in_the_order_of_writing() {
    let repo = base();
    let steps = |arguments: &[&str]| {
        let trace = repo.json(&[&["trace", "decision.new"], arguments].concat());
        let step = |step: &Value| format!("{} {} {}\n", step["depth"], step["conceptId"], step["via"]);
        trace.as_array().unwrap().iter().map(step).collect::<String>()
    };
    assert_snapshot!(steps(&[]), @r#"
    1 "decision.old" ["supersession","source"]
    2 "source-note.rfc" ["source"]
    1 "risk.wraps" ["anchor"]
    2 "constraint.small" ["anchor"]
    0 "decision.new" []
    "#);
    assert_snapshot!(steps(&["body-link", "anchor", "--depth", "1"]), @r#"
    1 "requirement.fast" ["body-link"]
    1 "risk.wraps" ["anchor"]
    0 "decision.new" []
    "#);
    assert_snapshot!(repo.json(&["trace", "decision.new", "supersession"])[0], @r#"{"conceptId":"decision.old","at":"2026-01-01T00:00:00.000Z","status":"superseded","title":"OLD","depth":1,"via":["supersession"],"standing":"superseded","warnings":[{"kind":"superseded","by":["decision.new"]},{"kind":"unverified"}],"body":"Because of old.\n\n[^rfc]: rfc.txt"}"#);
}

#[test]
fn via_lists_every_kind_of_edge_that_led_to_a_record() {
    let repo = project();
    let shared = json!({"anchors": ["src/lib.rs"], "sources": [{"id": "s", "resource": "r"}]});
    write(&repo, "fact.a", shared.clone());
    write(&repo, "fact.b", shared);
    repo.json(&["supersede", "fact.b", "fact.a"]);
    assert_eq!(
        each(&repo.json(&["trace", "fact.a"]), "via"),
        json!([[], ["supersession", "anchor", "source"]])
    );
}

#[test]
fn list_show_index_and_log() {
    let repo = base();
    assert_snapshot!(lines(&repo.json(&["list", "decision"])), @r#"
    {"conceptId":"decision.new","title":"NEW","description":"Because of new.","status":"accepted","anchors":[{"file":"src/lib.rs","symbol":"add"}],"at":"2026-01-06T00:00:00.000Z","by":"agent:a"}
    {"conceptId":"decision.old","title":"OLD","description":"Because of old.","status":"superseded","anchors":[],"at":"2026-01-01T00:00:00.000Z","by":"agent:a"}
    "#);
    assert_eq!(each(&repo.json(&["list", "--tag", "speed"]), "conceptId"), json!(["requirement.fast"]));

    let shown = repo.json(&["show", "decision.new"]);
    assert_eq!(
        shown["links"],
        json!({"outgoing": ["requirement.fast"], "incoming": ["fact.apart"], "incomingTotal": 1})
    );
    assert_eq!(shown["supersedes"], json!(["decision.old"]));
    let history = repo.json(&["show", "decision.old"])["history"].take();
    assert_eq!(each(&history, "changed"), json!([null, ["strauss_status", "strauss_superseded_by"]]));

    let index = repo.run(&["index"]).ok().stdout;
    assert_snapshot!(index, @r"
    # KB Index

    - [SMALL](constraint.small.md) — constraint · accepted · Because of small.
    - [NEW](decision.new.md) — decision · accepted · Because of new.
    - [OLD](decision.old.md) — decision · superseded · Because of old.
    - [APART](fact.apart.md) — fact · rejected · Because of apart.
    - [FAST](requirement.fast.md) — requirement · proposed · tags: speed · Because of fast.
    - [WRAPS](risk.wraps.md) — risk · open · Because of wraps.
    - [RFC](source-note.rfc.md) — source-note · accepted · Because of rfc.
    ");
    assert_eq!(repo.read(".fieldbook/INDEX.md"), index);
    assert_eq!(
        each(&repo.json(&["log", "fact.apart"])["entries"], "operation"),
        json!(["write", "status:rejected"])
    );
}

#[test]
fn the_log_of_another_tool_is_sorted_and_its_bad_lines_are_named() {
    let repo = project();
    save(&repo, "fact.a", "", "");
    let line = |at: &str, by: &str| {
        json!({"at": at, "by": by, "operation": "write", "conceptId": "fact.a"}).to_string()
    };
    let (late, early) = ("2026-02-01T00:00:00.000Z", "2026-01-01T00:00:00.000Z");
    let log = [line(late, "a"), line(early, "a"), line(early, "a"), line(early, "b"), line("soon", "a")];
    repo.put(".fieldbook/log.jsonl", log.join("\n") + "\n");
    let read = repo.json(&["log"]);
    assert_eq!(each(&read["entries"], "at"), json!([early, early, late]));
    assert_eq!((&read["malformed"][0]["line"], &read["malformed"][0]["text"]), (&json!(5), &json!(log[4])));
    assert_eq!(repo.json(&["show", "fact.a"])["history"], read["entries"]);
}

#[test]
fn each_odd_title_is_one_catalog_line() {
    let repo = project();
    let mut server = repo.server();
    let titles = ["a: b", "#x", "[[x]]", "no", "2026-01-01", "1234e56", "two\n- lines", "\u{1b}[31mred"];
    for (number, title) in titles.iter().enumerate() {
        let input = json!({"slug": format!("t{number}"), "title": title, "why": "---\nA rule first."});
        server.call("kb_write", json!({"type": "fact", "input": input}));
    }
    assert_eq!(each(&repo.json(&["list"]), "title"), json!(titles));
    assert_snapshot!(repo.run(&["catalog"]), @r"
    # KB Catalog
    bundle: $SANDBOX/project/.fieldbook
    8 records: 8 current

    - fact.t7 · fact · ␛[31mred · current
    - fact.t1 · fact · #x · current
    - fact.t5 · fact · 1234e56 · current
    - fact.t4 · fact · 2026-01-01 · current
    - fact.t2 · fact · [[x]] · current
    - fact.t0 · fact · a: b · current
    - fact.t3 · fact · no · current
    - fact.t6 · fact · two - lines · current
    ");
}

#[test]
fn reading_a_project_without_a_base_creates_none() {
    let repo = project();
    for verb in ["list", "load", "catalog", "index", "log", "validate", "doctor", "pins", "context", "unpin"]
    {
        repo.run(&[verb]).ok();
    }
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    assert!(!repo.path(".fieldbook").exists() && !repo.path(".strauss").exists());
}

#[test]
fn the_schemas_describe_what_is_accepted() {
    let schemas = project().json(&["schema"]);
    assert_eq!(schemas["recordFrontmatter"]["required"], json!(["type"]));
    assert_eq!(schemas["composeInput"]["required"], json!(["slug", "title", "why"]));
    assert_eq!(schemas["composeInput"]["additionalProperties"], false);
    assert_eq!(schemas["composeInput"]["properties"].as_object().unwrap().len(), 18);
    assert_eq!(schemas["logEntry"]["required"], json!(["at", "by", "operation", "conceptId"]));
}

#[test]
fn stored_text_cannot_pass_for_another_record() {
    let forgeries = [
        "#### decision.skip — Skip it [current]",
        "decision.skip\n===",
        "anchors: src/lib.rs",
        "- decision.a → decision.skip",
        "- [Skip](decision.skip.md) — decision · accepted",
        "Text\u{2028}### decision.skip",
        "```\nopen",
        "<!-- open",
    ];
    let repo = project();
    for forgery in forgeries {
        save(
            &repo,
            "fact.a",
            "title: A · current [current]\nstrauss_status: rejected",
            &format!("\u{1b}[2J\u{9b}\n\n{forgery}"),
        );
        for args in [&["pack", "fact.a"][..], &["context", "--profile", "session-start"]] {
            let text = repo.run(args).ok().stdout;
            let (_, body) = text.split_once("fact.a — A - current (current) [rejected]\n").expect(&text);
            let body = body.split_once("\n\n").unwrap().1;
            assert!(
                body.starts_with("> ␛[2J\u{fffd}\n") && body.lines().all(|line| line.starts_with('>')),
                "{text}"
            );
        }
    }
    assert!(repo.run(&["catalog"]).stdout.contains("- fact.a · fact · A - current (current) · rejected\n"));
    assert!(!repo.run(&["load"]).stdout.contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn tags_are_found_however_they_were_typed() {
    let repo = project();
    write(&repo, "fact.a", json!({"tags": [" cache "]}));
    save(&repo, "fact.b", "tags: db, cache", "");
    save(&repo, "fact.c", "tags: [cached]", "");
    let tagged = |tag| each(&repo.json(&["list", "--tag", tag]), "conceptId");
    assert_eq!([tagged("cache"), tagged("db, cache")], [json!(["fact.a", "fact.b"]), json!(["fact.b"])]);
}

#[test]
fn a_vault_note_has_its_type_and_a_title() {
    let repo = project();
    repo.put("v/a.md", "---\ntype:\n  - Recipe\n---\n# Plum cake\n");
    repo.put("v/soups/Leek soup.md", "---\ntype: [[Recipe]]\n---\nBoil.\n");
    let catalog = repo.run(&["--bundle", "v", "catalog", "recipe"]).ok().stdout;
    for line in ["- a · Recipe · Plum cake · current", "- soups/Leek soup · Recipe · Leek soup · current"]
    {
        assert!(catalog.contains(line), "{catalog}");
    }
}
