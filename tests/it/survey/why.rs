//! `describe_locus` and `get_brief`.

use insta::assert_snapshot;

use super::*;

impl Survey {
    fn why(&mut self, locus: &str) -> Value {
        self.call("describe_locus", json!({"locus": locus}))
    }

    /// The ids that `why` serves.
    fn known(&mut self, locus: &str) -> String {
        served(&self.why(locus)).join(" ")
    }
}

fn served(answer: &Value) -> Vec<String> {
    let lists = [("findings", "finding_id"), ("claims", "claim_id"), ("records", "conceptId")];
    lists.iter().flat_map(|(list, id)| column(&answer[list], id)).collect()
}

/// A record as a person would write it, anchored at `anchor`.
fn anchored(repo: &Repo, slug: &str, status: &str, anchor: &str) {
    let front =
        format!("type: decision\ntitle: {slug}\nstrauss_status: {status}\nstrauss_anchors: [{anchor}]");
    repo.put(&format!(".fieldbook/decision.{slug}.md"), format!("---\n{front}\n---\nChosen.\n"));
}

#[test]
fn a_file_is_served_with_its_standing_and_what_is_unknown() {
    let mut survey = Survey::full();
    survey.mend();
    let answer = serde_json::to_string_pretty(&survey.why("src/cache.rs:evict")).unwrap();
    let ids = regex::Regex::new("[0-9a-f]{40}|(ev|conflict|note)-[0-9a-z]{10}").unwrap();
    assert_snapshot!(ids.replace_all(&answer, "…"), @r#"
    {
      "locus": "src/cache.rs:evict",
      "kind": "symbol",
      "file_path": "src/cache.rs",
      "symbol": "evict",
      "lines": [
        "13-15"
      ],
      "standing": "mixed",
      "authority": "scoped-unread",
      "authority_ceiling": "unmapped",
      "cannot_justify": [
        "Anything about what it does.",
        "Any statement about its code."
      ],
      "owners": [
        {
          "subsystem_id": "http",
          "status": "unmapped",
          "classification": "candidate",
          "standing": "scoped-unread",
          "examined_sha": null
        },
        {
          "subsystem_id": "cache",
          "status": "mapped",
          "classification": "examined",
          "standing": "examined-stale",
          "examined_sha": "…"
        }
      ],
      "owner_count": 2,
      "unknown": [
        "the file has changed since it was read for cache",
        "http lists the file, and nobody has read it",
        "field notes that nobody has followed up: 1 (`get_survey` with the kind `notes`)",
        "http has no verdict on 11 of 11 concerns"
      ],
      "revision": "…",
      "findings": [
        {
          "finding_id": "empty",
          "severity": "HIGH",
          "symptom": "An empty cache panics.",
          "root_cause": "No check.",
          "resolution_state": "open",
          "provisional": false,
          "challenges": 0,
          "at": [
            "src/cache.rs:14"
          ],
          "warnings": [
            {
              "kind": "drifted",
              "citations": [
                {
                  "id": "…",
                  "drift": "changed",
                  "location": {
                    "file_path": "src/cache.rs",
                    "line_range": "14"
                  }
                }
              ]
            },
            {
              "kind": "contradicted",
              "contradictions": [
                "…"
              ]
            }
          ]
        }
      ],
      "claims": [
        {
          "claim_id": "cache-order",
          "statement": "Entries leave oldest first.",
          "epistemic_kind": "observation",
          "state": "current",
          "challenges": 1,
          "at": [
            "src/cache.rs:13-15"
          ],
          "warnings": [
            {
              "kind": "drifted",
              "citations": [
                {
                  "id": "…",
                  "drift": "changed",
                  "location": {
                    "file_path": "src/cache.rs",
                    "line_range": "13-15"
                  }
                }
              ]
            }
          ]
        }
      ],
      "records": [],
      "notes": [
        {
          "id": "…",
          "category": "smell",
          "observation": "Why 8?",
          "location": "src/cache.rs:7",
          "at": [],
          "warnings": []
        }
      ],
      "total": 3,
      "served": 3,
      "omitted": 0,
      "omitted_by_kind": {
        "findings": 0,
        "claims": 0,
        "records": 0,
        "notes": 0
      },
      "next_cursor": null
    }
    "#);
}

#[test]
fn every_form_of_locus_finds_what_bears_on_it() {
    let survey = Survey::full();
    anchored(&survey.repo, "fifo", "accepted", "{file: src/cache.rs, symbol: evict}");
    anchored(&survey.repo, "no-globals", "accepted", "{file: src/}");
    anchored(&survey.repo, "lru", "rejected", "{file: src/cache.rs}");
    let mut survey = Survey::of(survey.repo);
    let all = "empty cache-order guarded decision.fifo decision.no-globals decision.lru";
    let absolute = survey.repo.path("src/cache.rs").display().to_string();
    for locus in ["src/cache.rs", "./src/cache.rs", &absolute, "src", "src/", "."] {
        assert_eq!(survey.known(locus), all, "{locus}");
    }
    survey.edit("pub struct", "\n\n\n\n\n\npub struct");
    for locus in ["src/cache.rs:20", "src/cache.rs:20:9", "src/cache.rs:19-21", "src/cache.rs:Cache::evict"] {
        assert_eq!(survey.known(locus), all.replace(" guarded", ""), "{locus}");
    }
    assert_eq!(survey.known("src/cache.rs:14"), "guarded decision.no-globals decision.lru");
    assert_eq!(survey.known("cache"), all.replace(" guarded", ""));
    assert_eq!(survey.why("Entry")["term"]["gloss"], "One cached text.");
    assert_eq!(survey.why("src")["files"], json!({"total": 2, "scoped-unread": 2}));
    assert_eq!(served(&survey.repo.at("src").json(&["why", "cache.rs"])).join(" "), all);
}

#[test]
fn an_unknown_locus_is_an_answer() {
    let mut survey = Survey::new();
    for locus in
        ["nothing.rs", "../outside", "/etc/passwd", ".git/config", "a\u{0}b", ":", "src/cache.rs/x:y"]
    {
        let answer = survey.why(locus);
        assert_eq!(
            json!([answer["kind"], answer["standing"], answer["total"]]),
            json!(["unknown", "unledgered", 0]),
            "{locus}"
        );
    }
    assert_snapshot!(survey.why("src/cache.rs:evcit")["unknown"], @r#"["no subsystem lists the file, so no survey has read it","the file does not define evcit"]"#);
    assert!(!survey.repo.path(".fieldbook").exists());
}

#[test]
fn knowledge_follows_a_renamed_file_and_outlives_a_deleted_one() {
    let mut survey = Survey::at("structural");
    survey.repo.git(&["mv", "src/cache.rs", "src/queue.rs"]);
    assert_eq!(survey.why("src/queue.rs")["claims"][0]["at"], json!(["src/queue.rs:13-15"]));
    let split = CACHE.find("    pub fn evict").unwrap();
    survey.repo.put("src/queue.rs", format!("// Eviction.\nimpl Cache {{\n{}", &CACHE[split..]));
    survey.repo.put("src/cache.rs", format!("{}}}\n", &CACHE[..split]));
    assert_eq!([survey.known("src/queue.rs:4"), survey.known("src/cache.rs:4")], ["cache-order", ""]);
    ["src/queue.rs", "src/cache.rs"]
        .iter()
        .for_each(|path| std::fs::remove_file(survey.repo.path(path)).unwrap());
    let answer = survey.why("src/cache.rs");
    assert_eq!(
        (answer["standing"].as_str(), warnings(&answer["claims"][0])),
        (Some("absent"), vec!["drifted".to_owned()])
    );
}

#[test]
fn knowledge_follows_a_renamed_file_that_is_no_text() {
    let mut survey = Survey::new();
    survey.repo.put("logo.bin", [0, 159, 146, 150]);
    survey.finding("blurred", json!({"citations": ["logo.bin"]}));
    survey.repo.put("copy.bin", [0, 159, 146, 150]);
    assert_eq!(survey.known("copy.bin"), "");
    std::fs::remove_file(survey.repo.path("logo.bin")).unwrap();
    assert_eq!(survey.known("copy.bin"), "blurred");
}

#[test]
fn a_crowded_file_serves_content_and_accounts_for_the_rest() {
    let mut survey = Survey::new();
    let words = "A long account of what happens here. ".repeat(20);
    for n in 0..25 {
        survey.call(
            "add_claim",
            json!({"statement": words, "epistemic_kind": "inference", "citations": cite("insert")}),
        );
        survey.finding(
            &format!("f{n}"),
            json!({"symptom": words, "severity": if n == 24 { "critical" } else { "low" }}),
        );
    }
    let first = survey.why("src/cache.rs");
    let count = |answer: &Value, key: &str| answer[key].as_u64().unwrap() as usize;
    assert!(
        first.to_string().len() <= 24_000 && count(&first, "served") >= 20 && count(&first, "omitted") > 0
    );
    assert_eq!((served(&first).len() + count(&first, "omitted"), count(&first, "total")), (50, 50));
    assert_eq!(first["claims"].as_array().unwrap().len() + count(&first["omitted_by_kind"], "claims"), 25);
    assert_eq!(
        (&first["findings"][0]["finding_id"], &first["claims"][0]["statement"]),
        (&json!("f24"), &json!(words.trim()))
    );

    let rest = survey.call(
        "describe_locus",
        json!({"locus": "src/cache.rs", "cursor": first["next_cursor"], "limit": 50}),
    );
    let all: std::collections::BTreeSet<String> = served(&first).into_iter().chain(served(&rest)).collect();
    assert_eq!((all.len(), &rest["next_cursor"]), (50, &Value::Null));

    survey.finding("huge", json!({"symptom": "é".repeat(50_000), "severity": "critical"}));
    let answer = survey.why("src/cache.rs");
    assert!(answer["findings"][1]["cut"] == true && answer.to_string().len() <= 24_000);
}

#[test]
fn a_brief_keeps_its_budget_and_counts_what_it_omits() {
    let mut survey = Survey::full();
    (0..12).for_each(|n| drop(survey.finding(&format!("f{n}"), json!({}))));
    let task = json!({"task": "Change which entries leave src/cache.rs first."});
    let whole = survey.call("get_brief", task.clone());
    assert_eq!(
        json!([whole["omitted"], whole["places"][0]["locus"], whole["terms"][0]["term"]]),
        json!([0, "src/cache.rs", "entry"])
    );
    for budget in [0, 400, 800] {
        let brief = survey.call("get_brief", with(task.clone(), json!({"budgetTokens": budget})));
        let others =
            ["terms", "dispositions", "notes"].map(|kind| brief[kind].as_array().map_or(0, Vec::len));
        let count = served(&brief).len() + others.iter().sum::<usize>();
        assert_eq!(count as u64 + brief["omitted"].as_u64().unwrap(), whole["total"]);
        assert!(
            if budget == 0 { count == 0 } else { count > 0 && brief.to_string().len() <= budget * 4 },
            "{brief}"
        );
    }
}

#[test]
fn a_brief_follows_the_symbols_and_subsystems_that_its_task_names() {
    let mut survey = Survey::full();
    let mut brief = |task: &str| served(&survey.call("get_brief", json!({"task": task}))).join(" ");
    assert_eq!(brief("Rewrite evict()"), "cache-order");
    assert_eq!(brief("Rewrite the cache"), "empty cache-order");
    assert_eq!(brief("Rewrite the parser"), "");
}

#[test]
fn a_brief_opens_with_the_best_five_and_puts_closed_items_last() {
    let mut survey = Survey::new();
    let mut write = |kind: &str, slug: &str, title: &str, more: Value| {
        let input = with(json!({"slug": slug, "title": title, "why": "It is so."}), more);
        survey.call("kb_write", json!({"type": kind, "input": input}));
    };
    let here = json!({"anchors": [{"file": "src/cache.rs"}]});
    (0..6).for_each(|n| write("fact", &format!("n{n}"), "Something about this module", here.clone()));
    write("constraint", "rule", "No unsafe code", with(here.clone(), json!({"materiality": "blocking"})));
    write("decision", "old", "Expire sessions by wall clock", here.clone());
    write("decision", "new", "Sessions expire on a monotonic timer", json!({"supersedes": ["decision.old"]}));
    write("fact", "sweep", "Expired sessions are swept here", here);
    write("fact", "module", "Each module has one job", json!({}));

    let brief = survey.call("get_brief", json!({"task": "Expire sessions", "paths": ["src/cache.rs"]}));
    assert_eq!(brief.as_object().unwrap().keys().next().unwrap(), "top");
    assert_eq!(
        brief["top"][0],
        json!({"kind": "record", "id": "fact.sweep", "title": "Expired sessions are swept here"})
    );
    assert_eq!(column(&brief["top"], "id")[1..], ["decision.new", "constraint.rule", "fact.n0", "fact.n1"]);
    assert_eq!(column(&brief["records"], "conceptId").last().unwrap(), "decision.old");

    let top = survey.call("get_brief", json!({"task": "Make this module expire on a timer"}))["top"].take();
    assert_eq!(column(&top, "id"), ["decision.new", "fact.sweep", "decision.old"]);
    assert_eq!(column(&top, "closed"), ["null", "null", "true"]);
}

#[test]
fn a_path_in_a_task_does_not_bring_what_only_shares_its_folder_or_extension() {
    let mut survey = Survey::new();
    for (slug, title, more) in [
        ("here", "No unsafe code", json!({"anchors": [{"file": "src/cache.rs"}], "materiality": "blocking"})),
        ("named", "The cache is per tenant", json!({})),
        ("elsewhere", "Sums wrap", json!({"anchors": [{"file": "src/lib.rs"}]})),
    ] {
        let input = with(json!({"slug": slug, "title": title, "why": "It is so."}), more);
        survey.call("kb_write", json!({"type": "fact", "input": input}));
    }
    let brief = survey.call("get_brief", json!({"task": "Speed up `src/cache.rs`."}));
    assert_eq!(column(&brief["top"], "id"), ["fact.here", "fact.named"]);
    assert_eq!(column(&brief["records"], "blocking"), ["true", "null"]);
}

#[test]
fn a_task_s_verb_names_no_symbol_unless_it_is_written_as_code() {
    let mut survey = Survey::new();
    let claim = json!({"claim_id": "c", "statement": "It never blocks.", "epistemic_kind": "observation"});
    survey.call("add_claim", with(claim, json!({"citations": cite("insert")})));
    let mut top = |task: &str| column(&survey.call("get_brief", json!({"task": task}))["top"], "id").len();
    assert_eq!(["insert a heading", "`insert` is slow", "Speed up insert"].map(&mut top), [0, 1, 1]);
}

#[test]
fn a_brief_holds_in_any_clone_until_its_knowledge_or_its_code_changes() {
    let mut survey = Survey::full();
    let task = json!({"task": "Bound the queue", "paths": ["src/cache.rs", "src/lib.rs"]});
    let check = json!({"task": "Bound the queue", "paths": ["src/lib.rs", "src/cache.rs"], "validate": survey.call("get_brief", task)["hash"]});
    survey.call("commit_phase_gate", json!({"label": "Survey"}));
    assert_eq!(Survey::of(survey.repo.clone_as("clone")).call("get_brief", check.clone())["valid"], true);
    survey.mend();
    assert_eq!(survey.call("get_brief", check.clone())["valid"], false);
    survey.repo.put("src/cache.rs", CACHE);
    assert_eq!(survey.call("get_brief", check.clone())["valid"], true);
    survey.claim("news", "Cache");
    assert_eq!(survey.call("get_brief", check)["valid"], false);
}

#[test]
fn verdicts_and_field_notes_are_served_and_any_hit_can_be_shown() {
    let mut survey = Survey::at("concerns");
    let verdict = json!({"subsystem_id": "cache", "concern_code": "races", "classification": "ruled-out", "rationale": "A mutex guards each entry."});
    survey.call("set_disposition", with(verdict, json!({"citations": cite("insert")})));
    let note = json!({"category": "lead", "observation": "An entry may hold the mutex for long.", "location": "src/cache.rs:9"});
    let note = survey.call("add_field_note", note)["id"].as_str().unwrap().to_owned();
    let finding =
        json!({"finding_id": "entry", "symptom": "Lost.", "root_cause": "Dropped.", "severity": "low"});
    survey.call("add_finding", with(finding, json!({"citations": cite("evict")})));

    let why = survey.call("describe_locus", json!({"locus": "src/cache.rs"}));
    for answer in [why, survey.call("get_brief", json!({"task": "Replace the mutex"}))] {
        assert_eq!(column(&answer["dispositions"], "id"), ["cache:races"]);
        assert_eq!(column(&answer["notes"], "id"), [&*note]);
    }
    assert_eq!(survey.call("search", json!({"text": "mutex", "kind": "note"}))["total"], 1);

    let hits = survey.call("search", json!({"text": "entry"}))["items"].clone();
    let mut kinds = column(&hits, "kind");
    for (kind, id) in kinds.iter().zip(column(&hits, "id")) {
        // A finding and a term have the id `entry`, and the finding comes first.
        let name = if kind == "term" { format!("term:{id}") } else { id.clone() };
        let shown = survey.call("kb_show", json!({"conceptId": name}));
        assert_eq!((&shown["kind"], &shown["id"]), (&json!(kind), &json!(id)));
    }
    kinds.sort();
    assert_eq!(kinds, ["claim", "disposition", "finding", "note", "term"]);
    assert!(survey.repo.run(&["show", "entry"]).ok().stderr.contains("`term:entry`"));
}
