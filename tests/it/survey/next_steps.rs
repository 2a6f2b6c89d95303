//! `get_next_steps` alone leads a survey.

use insta::assert_snapshot;

use super::*;

/// Fills in a step's blanks as a reader of the cache would, knowing nothing else of the method.
fn filled(key: &str, value: &Value) -> Value {
    match value {
        _ if key == "citations" => cite("insert"),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key, filled(key, value))).collect(),
        Value::Array(items) => items.iter().map(|item| filled(key, item)).collect(),
        Value::String(blank) if blank.starts_with('<') => json!(match key {
            "classification" => "ruled-out",
            "outcome" => "survived",
            _ => "Some words.",
        }),
        given => given.clone(),
    }
}

/// Does the first step until there is none, and gives the tools that were called, each run of one once.
fn follow(survey: &mut Survey) -> String {
    let mut tools: Vec<String> = Vec::new();
    while let Some(step) = survey.steps(json!({})).get(0).cloned() {
        tools.push(step["tool"].as_str().unwrap().to_owned());
        assert!(tools.len() < 60, "{step}");
        survey.call(step["tool"].as_str().unwrap(), filled("", &step["arguments"]));
    }
    tools.dedup();
    tools.join("\n")
}

#[test]
fn following_the_first_step_takes_an_empty_base_to_mapped() {
    let mut survey = Survey::new();
    assert_snapshot!(follow(&mut survey), @r"
    upsert_subsystem
    update_subsystem_status
    add_files_to_scope
    update_file_classification
    add_claim
    define_term
    update_subsystem_status
    record_narrative
    update_subsystem_status
    set_disposition
    update_subsystem_status
    record_challenge
    detect_changes
    update_subsystem_status
    ");
    assert_eq!(survey.item("subsystems", "core")["status"], "mapped");
    assert_eq!(survey.call("describe_locus", json!({"locus": "src"}))["unknown"], json!([]));
}

#[test]
fn what_has_lapsed_or_drifted_comes_back_as_a_step() {
    let mut survey = Survey::at("mapped");
    let own = json!({"subsystem_id": "cache"});
    assert_eq!(survey.steps(own.clone()), json!([]));
    survey.mend();
    survey.call("add_concern", json!({"code": "clocks", "probe": "Is the wall clock trusted?"}));
    let lines = survey
        .steps(own)
        .as_array()
        .unwrap()
        .iter()
        .map(|s| format!("{} {} {}\n", s["kind"], s["tool"], s["reason"]))
        .collect::<String>();
    assert_snapshot!(lines, @r#"
    "drifted" "reanchor" "the code under claim:cache-order has drifted (src/cache.rs:13-15 is changed): read it, and make this call if the knowledge still holds (with a `citation` if the code is gone or ambiguous); otherwise call `supersede_claim` or `invalidate_claim`"
    "lapsed-gate" "set_disposition" "concerns without a verdict: clocks"
    "lapsed-gate" "update_file_classification" "stale files, changed since they were examined: src/cache.rs; check these claims as you read: cache-order"
    "lapsed-gate" "detect_changes" "the tree has changed since the ledger was last reconciled with it"
    "#);
}

#[test]
fn a_verdict_on_a_retired_concern_needs_no_step() {
    let mut survey = Survey::at("adversarial");
    survey.edit("> 8", "> 9");
    survey.call("retire_concern", json!({"code": "races"}));
    let kinds = column(&survey.steps(json!({})), "kind");
    assert_eq!(kinds.iter().filter(|kind| *kind == "drifted").count(), 1);
    assert_eq!(survey.steps(json!({}))[0]["items"].as_array().unwrap().len(), 10);
}

#[test]
fn a_bug_that_is_only_a_verdict_is_to_be_filed() {
    let mut survey = Survey::at("mapped");
    let own = json!({"subsystem_id": "cache"});
    let verdict =
        json!({"concern_code": "error-paths", "classification": "confirmed-bug", "rationale": "It panics."});
    survey.call("set_disposition", with(with(verdict, own.clone()), json!({"citations": cite("evict")})));
    assert_eq!(column(&survey.steps(own.clone()), "tool"), ["add_finding"]);
    survey.finding("empty", own.clone());
    assert_eq!(column(&survey.steps(own), "tool"), ["record_challenge"]);
}

#[test]
fn obligations_come_before_gates_and_subsystems_go_by_priority() {
    let mut survey = Survey::full();
    survey.call("upsert_subsystem", json!({"id": "zebra", "name": "Zebra", "priority": 1}));
    survey.call("upsert_subsystem", json!({"id": "later", "name": "Later"}));
    survey.call("update_subsystem_status", json!({"id": "later", "status": "deferred"}));
    let steps = survey.steps(json!({"limit": 100}));
    let mut order: Vec<String> = (column(&steps, "kind").into_iter().zip(column(&steps, "subsystem_id")))
        .map(|(kind, subsystem)| if subsystem == "null" { kind } else { subsystem })
        .collect();
    order.dedup();
    assert_eq!(order, ["carried", "contradiction", "zebra", "cache", "http", "lead"]);
    assert!(survey.steps(json!({"subsystem_id": "later"})).as_array().unwrap().len() > 5);
}

#[test]
fn a_new_file_in_a_subsystem_s_scope_lapses_it_and_one_elsewhere_does_not() {
    let mut survey = Survey::at("mapped");
    let own = json!({"subsystem_id": "cache"});
    survey.repo.put("src/lru/list.rs", "fn push() {}\n");
    survey.repo.put("sql/a.sql", "SELECT 1;\n");
    let examined = |pattern: &str| json!({"file_path": pattern, "classification": "examined"});
    survey.call(
        "add_files_to_scope",
        with(own.clone(), json!({"files": [examined("src/lru"), examined("sql/*.sql")]})),
    );
    assert_eq!(survey.item("subsystems", "cache")["scope_patterns"], json!(["sql/*.sql", "src/lru"]));
    survey.repo.put("src/lrux.rs", "fn other() {}\n");
    survey.repo.put("sql/README.md", "Queries.\n");
    survey.repo.commit_all("Add files elsewhere");
    assert_eq!(survey.steps(own.clone()), json!([]));

    survey.repo.put("src/lru/deep/node.rs", "struct Node;\n");
    survey.repo.put("sql/b.sql", "SELECT 2;\n");
    let step = survey.steps(own.clone())[0].take();
    assert_eq!(
        json!([step["kind"], step["offenders"]]),
        json!(["lapsed-gate", ["sql/b.sql", "src/lru/deep/node.rs"]])
    );
    assert_eq!(survey.call("add_files_to_scope", step["arguments"].clone())["added"], 2);
    for (pattern, classification) in [("src/lru", "examined"), ("sql/*.sql", "irrelevant")] {
        let arguments = json!({"file_path": pattern, "classification": classification});
        survey.call("update_file_classification", with(own.clone(), arguments));
    }
    survey.repo.put("sql/c.sql", "SELECT 3;\n");
    assert_eq!(survey.steps(own), json!([]));
}
