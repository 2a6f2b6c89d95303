use super::*;

fn link(target: &str, rel: &str) -> Value {
    json!({"links": [{"target": target, "rel": rel}]})
}

fn impacted(repo: &Repo, args: &[&str]) -> Value {
    each(&repo.json(&[&["impact"], args].concat())["impacted"], "conceptId")
}

#[test]
fn each_rel_has_its_direction_of_dependence() {
    let repo = project();
    let rels = [
        "depends_on",
        "verified_by",
        "satisfies",
        "constrains",
        "informs",
        "blocks",
        "invalidates",
        "related_to",
    ];
    let id = |rel: &str| format!("fact.{}", rel.replace('_', "-"));
    let links = rels.map(|rel| json!({"target": id(rel), "rel": rel}));
    rels.iter().for_each(|rel| save(&repo, &id(rel), "", ""));
    write(&repo, "decision.a", json!({"links": links}));
    assert!(
        repo.read(".fieldbook/decision.a.md")
            .contains("strauss_links:\n  - target: fact.depends-on\n    rel: depends_on\n")
    );
    assert_eq!(
        impacted(&repo, &["decision.a", "--depth", "1"]),
        json!(["fact.blocks", "fact.constrains", "fact.informs", "fact.invalidates"])
    );
    for (index, rel) in rels.iter().enumerate() {
        let expected = if index < 3 { json!(["decision.a"]) } else { json!([]) };
        assert_eq!(impacted(&repo, &[&id(rel), "--depth", "1"]), expected, "{rel}");
    }
    assert_eq!(
        impacted(&repo, &["decision.a", "--rels", "informs,blocks"]),
        json!(["fact.blocks", "fact.informs"])
    );
    assert_eq!(
        repo.json(&["show", "fact.blocks"])["links"],
        json!({
            "outgoing": [], "incoming": ["decision.a"], "incomingTotal": 1,
            "typed": [{"source": "decision.a", "rel": "blocks", "target": "fact.blocks"}],
        })
    );
    repo.assert_sound();
}

#[test]
fn impact_gives_paths_and_code_and_names_where_it_stopped() {
    let repo = project();
    write(&repo, "fact.root", link("fact.c", "depends_on"));
    write(&repo, "fact.b", link("fact.root", "depends_on"));
    let mut c = link("fact.b", "satisfies");
    c["anchors"] = json!([{"file": "src/lib.rs", "symbol": "add"}]);
    write(&repo, "fact.c", c);
    write(&repo, "fact.dead", link("fact.root", "depends_on"));
    write(&repo, "fact.beyond", link("fact.dead", "depends_on"));
    repo.json(&["status", "fact.dead", "rejected"]);
    repo.git(&["mv", "src/lib.rs", "src/sum.rs"]);

    let impact = repo.server().call("kb_impact", json!({"conceptId": "fact.root"}));
    assert_eq!(each(&impact["impacted"], "conceptId"), json!(["fact.b", "fact.dead", "fact.c"]));
    let c = &impact["impacted"][2];
    assert_eq!((&c["depth"], &c["path"]), (&json!(2), &json!(["fact.root", "fact.b", "fact.c"])));
    assert_eq!(c["via"], json!([{"source": "fact.c", "rel": "satisfies", "target": "fact.b"}]));
    assert_eq!(c["anchors"], json!([{"file": "src/sum.rs", "symbol": "add"}]));
    assert_eq!(
        [&impact["files"], &impact["stopped"], &impact["truncated"]],
        [&json!(["src/sum.rs"]), &json!(["fact.dead"]), &json!(false)]
    );

    let near = repo.json(&["impact", "fact.root", "--depth", "1"]);
    assert_eq!((&near["truncated"], &near["unexpanded"]), (&json!(true), &json!(["fact.b"])));
    assert_eq!(impacted(&repo, &["fact.root", "--limit", "1", "--cursor", "2"]), json!(["fact.c"]));
    assert_eq!(impacted(&repo, &["fact.dead"]), json!(["fact.beyond"]));
}

#[test]
fn a_record_that_depends_on_a_dead_one_says_so_wherever_it_is_served() {
    let repo = project();
    let mut built = link("fact.ground", "depends_on");
    built["anchors"] = json!([{"file": "src/lib.rs"}]);
    write(&repo, "fact.ground", json!({}));
    write(&repo, "decision.house", built);
    let reads: [&[&str]; 10] = [
        &["show", "decision.house"],
        &["query", "house"],
        &["search", "house"],
        &["load"],
        &["why", "src/lib.rs"],
        &["get-brief", "house"],
        &["pack", "decision.house"],
        &["trace", "decision.house"],
        &["impact", "fact.ground"],
        &["context"],
    ];
    let assert_warned = |expected: bool| {
        for read in reads {
            assert_eq!(repo.run(read).ok().stdout.contains("broken-dependency"), expected, "{read:?}");
        }
    };
    assert_warned(false);
    write(&repo, "fact.rock", json!({"supersedes": ["fact.ground"]}));
    assert_warned(true);
    assert_eq!(
        warnings(&repo, "decision.house")[0]["dependencies"],
        json!([{
            "conceptId": "fact.ground", "state": "superseded",
            "via": {"source": "decision.house", "rel": "depends_on", "target": "fact.ground"},
        }])
    );
    repo.pipe(&["edit", "fact.rock"], link("decision.house", "informs")).ok();
    assert_warned(false);
    repo.json(&["status", "fact.rock", "rejected"]);
    assert_eq!(warnings(&repo, "decision.house")[0]["dependencies"][0]["state"], "rejected");
}

#[test]
fn validate_names_an_unknown_rel_and_a_missing_target() {
    let repo = project();
    assert_eq!(write(&repo, "fact.a", link("fact.gone", "informs"))["warnings"][0]["kind"], "missing-record");
    save(
        &repo,
        "fact.b",
        "strauss_links: [{target: fact.a, rel: causes}, {target: fact.b, rel: blocks}, {rel: blocks}]",
        "",
    );
    save(&repo, "fact.c", "strauss_links: {target: fact.a, rel: ' Depends_On'}", "");
    let problems = repo.run(&["validate"]).json();
    assert_eq!(each(&problems, "check"), json!(["link_target", "link_rel", "link_target", "link_target"]));
    assert_eq!(problems[0]["note"], "it links to fact.gone, which does not exist");
    assert!(problems[1]["note"].as_str().unwrap().contains(r#"unknown rel "causes""#));
    assert_eq!(impacted(&repo, &["fact.a"]), json!(["fact.c"]));
}

#[test]
fn a_bad_link_is_refused_with_its_cause_and_nothing_is_written() {
    let repo = project();
    write(&repo, "fact.a", json!({}));
    let refusals = [
        (try_write(&repo, "fact.b", link("fact.a", "causes")), "depends_on"),
        (try_write(&repo, "fact.b", link("fact.b", "informs")), "cannot link to itself"),
        (try_write(&repo, "fact.b", link("../a", "informs")), "cannot be the id"),
        (repo.pipe(&["edit", "fact.a"], link("fact.a", "blocks")), "cannot link to itself"),
        (repo.run(&["impact", "fact.a", "--rels", "causes"]), "depends_on"),
        (repo.run(&["impact", "fact.a", "--rels", "related_to"]), "no dependence"),
    ];
    for (run, cause) in refusals {
        assert!(run.stderr.contains("invalid_input") && run.stderr.contains(cause), "{run}");
    }
    assert_eq!(log_lines(&repo), 1);
}

#[test]
fn a_record_that_depends_on_a_violated_one_says_so() {
    let repo = project();
    write(&repo, "decision.house", json!({}));
    let mut rule = link("decision.house", "constrains");
    rule["checks"] = json!([{"pattern": "unwrap", "paths": ["src"], "max": 0}]);
    write(&repo, "constraint.no-unwrap", rule);
    assert_eq!(warnings(&repo, "decision.house"), json!([{"kind": "unverified"}]));
    repo.put("src/new.rs", "fn f() { g().unwrap(); }\n");
    assert_eq!(warnings(&repo, "decision.house")[0]["dependencies"][0]["state"], "violated");
}
