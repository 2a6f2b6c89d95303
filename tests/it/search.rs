//! `query` and `search`, and what `why`, briefs and `show` serve with them.

use serde_json::{Value, json};

use crate::support::Repo;

/// A base of working copies, with one record `fact.<n>` for each body.
fn base_of(bodies: &[&str]) -> Repo {
    let repo = Repo::new();
    for (index, body) in bodies.iter().enumerate() {
        repo.put(
            &format!(".fieldbook/fact.{index}.md"),
            format!("---\ntype: fact\ntitle: Note\n---\n{body}\n"),
        );
    }
    repo
}

fn ids(hits: &Value) -> Vec<&str> {
    hits.as_array().unwrap().iter().map(|hit| hit["conceptId"].as_str().unwrap()).collect()
}

#[test]
fn punctuation_and_operators_are_only_text() {
    let texts = ["multi-agent", "don't", "src/a.rs", "std::fs", "C++", "f(x", "1.2.3", "NOT", "\"", "*"];
    let bodies = texts.map(|text| format!("Here {text} is."));
    let repo = base_of(&bodies.each_ref().map(String::as_str));
    for (index, text) in texts.into_iter().enumerate() {
        assert_eq!(ids(&repo.json(&["query", text]))[0], format!("fact.{index}"), "{text}");
    }
    for text in ["zebra AND", "title:zebra", "NEAR(zebra", "^zebra*", "'; DROP TABLE"] {
        repo.run(&["search", text]).ok();
    }
    assert_eq!(repo.json(&["query", "zebra"]), json!([]));
}

#[test]
fn people_find_things_as_they_ask_for_them() {
    let repo = base_of(&[
        "we chose postgres",
        "parseConfigFile",
        "busy_timeout",
        "café",
        "数据库迁移用sqlx完成",
        "We did parse why a busy library has no config: the cafeteria moved (移), so nobody may choose.",
    ]);
    let asked = [
        ("why did we choose postgres?", 0),
        ("parse config", 1),
        ("busy timeout", 2),
        ("cafe", 3),
        ("迁移", 4),
        ("sqlx", 4),
        ("为什么迁移数据库", 4),
        ("onfigFi", 1),
    ];
    for (text, index) in asked {
        assert_eq!(ids(&repo.json(&["query", text]))[0], format!("fact.{index}"), "{text}");
    }
}

#[test]
fn a_hit_comes_with_its_standing_and_a_partial_match_says_so() {
    let repo = Repo::new();
    repo.pipe(
        &["write", "risk"],
        json!({"slug": "disk", "title": "The disk fills", "why": "Logs grow.", "tags": ["ops"]}),
    )
    .ok();
    repo.write_fact("logs");
    insta::assert_snapshot!(repo.run(&["query", "growing", "zebras"]), @r#"
    [
      {
        "conceptId": "risk.disk",
        "title": "The disk fills",
        "description": "Logs grow.",
        "standing": "open",
        "supersededBy": [],
        "warnings": [
          {
            "kind": "unresolved-question"
          },
          {
            "kind": "unverified"
          }
        ],
        "body": "Logs grow."
      }
    ]
    --- stderr
    note: Nothing has all of those words; these hits have some of them.
    "#);
    assert_eq!(ids(&repo.json(&["query", "logs", "--type", "fact"])), ["fact.logs"]);
    assert_eq!(ids(&repo.json(&["query", "--tag", "ops"])), ["risk.disk"]);
    assert!(
        repo.run(&["query", "logs", "--type", "rsk"]).refused("invalid_input").contains("Did you mean risk")
    );
}

#[test]
fn a_program_gets_every_hit_and_an_agent_the_best_twenty() {
    let repo = base_of(&["shared"; 25]);
    let all = repo.json(&["query", "shared"]);
    assert_eq!(ids(&all).len(), 25);
    let mut server = repo.server();
    let reply = server
        .request("tools/call", json!({"name": "kb_query", "arguments": {"text": "shared"}}))
        .to_string();
    assert!(reply.contains("20 of 25 shown"), "{reply}");
    let first = server.call("kb_query", json!({"text": "shared"}));
    let rest = server.call("kb_query", json!({"text": "shared", "cursor": "20"}));
    assert_eq!([ids(&first), ids(&rest)].concat(), ids(&all));
}

#[test]
fn an_agent_is_spared_a_superseded_hit_whose_head_is_a_hit() {
    let repo = base_of(&["queue in redis", "queue in kafka", "queue in postgres"]);
    repo.run(&["supersede", "fact.0", "fact.1"]).ok();
    repo.run(&["supersede", "fact.1", "fact.2"]).ok();
    let mut server = repo.server();
    assert_eq!(ids(&server.call("kb_query", json!({"text": "queue"}))), ["fact.2"]);
    assert_eq!(server.call("kb_query", json!({"text": "redis"}))[0]["supersededBy"], json!(["fact.2"]));
    assert_eq!(ids(&server.call("kb_query", json!({"text": "queue", "includeNonCurrent": true}))).len(), 3);
    assert_eq!(ids(&repo.json(&["query", "queue"])).len(), 3);
}

#[test]
fn search_covers_the_survey_and_warns_of_drift() {
    let repo = base_of(&["## Claim\n\nNothing here.\n\n## Evidence\n\nThe sum overflowed in staging."]);
    let citations = json!([{"file_path": "src/lib.rs", "symbol": "add"}]);
    let calls = [
        (
            "add-finding",
            json!({"finding_id": "f1", "symptom": "Overflow panics", "root_cause": "No check.", "severity": "low"}),
        ),
        (
            "add-claim",
            json!({"claim_id": "c1", "statement": "add can overflow", "epistemic_kind": "observation"}),
        ),
        ("define-term", json!({"term": "wrap", "gloss": "What an overflowing sum does in release builds"})),
    ];
    for (verb, mut arguments) in calls {
        arguments["citations"] = citations.clone();
        repo.pipe(&[verb], arguments).ok();
    }
    repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a.wrapping_add(b)\n}\n");
    let found = repo.json(&["search", "overflow"]);
    let line = |hit: &Value| {
        let parts =
            [&hit["kind"], &hit["id"], &hit["standing"], &hit["warnings"][0]["kind"], &hit["snippet"]];
        parts.map(|part| part.as_str().unwrap()).join(" | ")
    };
    let lines: Vec<String> = found["items"].as_array().unwrap().iter().map(line).collect();
    insta::assert_snapshot!(lines.join("\n"), @r"
    finding | f1 | open | drifted | No check.
    claim | c1 | current | drifted | add can overflow
    term | wrap | current | drifted | What an overflowing sum does in release builds
    record | fact.0 | unsettled | unsettled | The sum overflowed in staging.
    ");
    assert_eq!(repo.json(&["search", "overflow", "--kind", "term"])["total"], 1);
}

/// Each item's id, then `partial` and its base where it has them.
fn marked(items: &Value) -> Vec<String> {
    let mark = |item: &Value| {
        let id = item["id"].as_str().or(item["conceptId"].as_str());
        let parts = [id, (item["partial"] == true).then_some("partial"), item["base"].as_str()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    items.as_array().unwrap().iter().map(mark).collect()
}

#[test]
fn partial_hits_follow_whole_ones_and_query_keeps_its_set() {
    let repo = base_of(&["uploads", "retry the upload", "retry uploads on timeout", "add a licence"]);
    let run = repo.run(&["search", "upload retry timeout"]).ok();
    assert_eq!(marked(&run.json()["items"]), ["fact.2", "fact.1 partial", "fact.0 partial"]);
    assert_eq!(run.stderr, "");
    let page = repo.json(&["search", "upload retry timeout", "--limit", "1", "--cursor", "1"]);
    assert_eq!((marked(&page["items"]), &page["total"]), (vec!["fact.1 partial".to_owned()], &json!(3)));
    assert_eq!(ids(&repo.json(&["query", "upload retry timeout"])), ["fact.2"]);

    let brief = repo.json(&["get-brief", "upload retry timeout"]);
    assert_eq!(marked(&brief["records"]), ["fact.2", "fact.1 partial", "fact.0 partial"]);
    assert_eq!(marked(&repo.json(&["get-brief", "add a timeout"])["records"]), ["fact.2 partial"]);
}

#[test]
fn a_pinned_base_is_covered_and_named() {
    let repo = Repo::new();
    let shared = repo.clone_as("conventions");
    let rule = |slug: &str, title: &str, file: &str| json!({"slug": slug, "title": title, "why": "Agreed.", "anchors": [{"file": file}]});
    shared.pipe(&["write", "constraint"], rule("sums", "Sums are checked", "**/*.rs")).ok();
    shared.pipe(&["write", "fact"], rule("theirs", "Their sums wrap", "src/lib.rs")).ok();
    let term =
        json!({"term": "carry", "gloss": "What is left over.", "citations": [{"file_path": "src/lib.rs"}]});
    shared.pipe(&["define-term"], term).ok();
    repo.pipe(&["write", "fact"], rule("ours", "Sums are small", "src/lib.rs")).ok();
    repo.pipe(&["--bundle", "docs/kb", "write", "fact"], rule("near", "Totals are rare", "src/lib.rs")).ok();
    repo.run(&["pin", "docs/kb"]).ok();

    // A pin that can come with a clone does not lead out of the repository.
    repo.run(&["pin", "../conventions/.fieldbook"]).ok();
    let run = repo.run(&["search", "checked"]).ok();
    assert!(run.json()["total"] == 0 && run.stderr.contains("pin --user"), "{run}");
    repo.run(&["unpin", "../conventions/.fieldbook"]).ok();
    repo.run(&["pin", "../conventions/.fieldbook", "--user"]).ok();

    let (sums, near) = ("constraint.sums ../conventions/.fieldbook", "fact.near docs/kb");
    let mut server = repo.server();
    let found = server.call("search", json!({"text": "checked sums"}));
    let theirs = "fact.theirs partial ../conventions/.fieldbook";
    assert_eq!((&*marked(&found["items"])[0], &found["total"]), (sums, &json!(3)));
    assert!(marked(&found["items"]).contains(&theirs.to_owned()), "{found}");
    // What cites another repository's `src/lib.rs` is not about ours.
    assert_eq!(marked(&repo.json(&["why", "src/lib.rs"])["records"]), ["fact.ours", near, sums]);
    let brief = server.call("get_brief", json!({"task": "Tidy up", "paths": ["src/lib.rs"]}));
    assert_eq!(marked(&brief["records"]), [sums, "fact.ours", near]);
    assert_eq!(marked(&json!([server.call("kb_show", json!({"conceptId": "constraint.sums"}))])), [sums]);
    assert_eq!(repo.json(&["why", "carry"])["term"]["base"], "../conventions/.fieldbook");

    shared.pipe(&["write", "constraint"], rule("log", "Changes are logged", "CHANGELOG.md")).ok();
    repo.put("CHANGELOG.md", "None yet.\n");
    assert_eq!(
        repo.json(&["why", "CHANGELOG.md"])["records"][0]["warnings"],
        json!([{"kind": "unverified"}])
    );

    assert_eq!(ids(&repo.json(&["query", "sums"])), ["fact.ours"]);
    assert_eq!(repo.json(&["--bundle", ".fieldbook", "search", "sums"])["total"], 1);
    std::fs::remove_dir_all(repo.path("docs/kb")).unwrap();
    let run = repo.run(&["why", "src/lib.rs"]).ok();
    assert!(run.json()["total"] == 2 && run.stderr.contains("docs/kb is passed over"), "{run}");
}
