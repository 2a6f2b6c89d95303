//! What keeps repetitions and contradictions out of a base.

use serde_json::{Value, json};

use crate::support::{Repo, Server};

fn decide(server: &mut Server, slug: &str, title: &str, why: &str) -> Value {
    server.call("kb_write_decision", json!({"input": {"slug": slug, "title": title, "why": why}}))
}

fn claim(server: &mut Server, id: &str, statement: &str, citation: Value) -> Value {
    let claim = json!({"claim_id": id, "statement": statement, "epistemic_kind": "observation", "citations": [citation]});
    server.call("add_claim", claim)
}

fn similar(written: &Value) -> Vec<&str> {
    written["similar"].as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap()).collect()
}

fn make_call(server: &mut Server, item: &Value) {
    server.call(item["tool"].as_str().unwrap(), item["arguments"].clone());
}

fn show(server: &mut Server, id: &str) -> Value {
    server.call("kb_show", json!({"conceptId": id}))
}

fn is_contradicted(item: &Value) -> bool {
    item["warnings"].as_array().unwrap().iter().any(|warning| warning["kind"] == "contradicted")
}

#[test]
fn a_paraphrase_and_a_contradiction_are_named_and_nothing_is_refused() {
    let repo = Repo::new();
    let mut server = repo.server();
    let first =
        decide(&mut server, "retry", "Retry failed uploads with backoff", "The network drops requests.");
    assert_eq!(first["similar"], json!([]));
    let other = decide(&mut server, "size", "Limit uploads to ten megabytes", "The proxy refuses more.");
    assert_eq!(other["similar"], json!([]));

    let again = decide(&mut server, "again", "An upload that fails is retried", "Requests get dropped.");
    assert_eq!(similar(&again), ["decision.retry"]);
    assert_eq!(again["similar"][0]["title"], "Retry failed uploads with backoff");
    make_call(&mut server, &again["similar"][0]);
    assert_eq!(show(&mut server, "decision.retry")["supersededBy"], json!(["decision.again"]));

    let opposite = decide(&mut server, "never", "Don't retry a failed upload", "It would charge twice.");
    assert_eq!(similar(&opposite), ["decision.again"]);
}

#[test]
fn half_of_the_words_are_enough_only_while_they_are_rare() {
    let repo = Repo::new();
    let mut server = repo.server();
    decide(&mut server, "cents", "Money is stored as integer cents", "Precision.");
    assert_eq!(
        similar(&decide(&mut server, "floats", "Money is stored as floats", "Speed.")),
        ["decision.cents"]
    );
    for (slug, place) in [("a", "audited ledgers"), ("b", "escrow accounts"), ("c", "gift cards")] {
        decide(&mut server, slug, &format!("Money is stored in {place}"), slug);
    }
    assert_eq!(decide(&mut server, "d", "Money is stored in cold wallets", "Theft.")["similar"], json!([]));
}

#[test]
fn items_that_cite_the_same_lines_are_named_after_the_lines_have_moved() {
    let repo = Repo::new();
    let mut server = repo.server();
    let add = json!({"file_path": "src/lib.rs", "symbol": "add"});
    claim(&mut server, "pure", "It has no side effect.", add.clone());
    claim(&mut server, "small", "The crate is tiny.", json!({"file_path": "src/lib.rs"}));
    let code = repo.read("src/lib.rs");
    repo.put("src/lib.rs", format!("pub fn one() -> u32 {{\n    1\n}}\n\n{code}"));

    let elsewhere = claim(
        &mut server,
        "one",
        "Returns a constant.",
        json!({"file_path": "src/lib.rs", "line_range": "1-3"}),
    );
    assert_eq!(elsewhere["similar"], json!([]));
    let moved = claim(
        &mut server,
        "const",
        "Could run at compile time.",
        json!({"file_path": "src/lib.rs", "line_range": "5-7"}),
    );
    assert_eq!(similar(&moved), ["pure"]);
    assert!(moved["similar"][0]["reason"].as_str().unwrap().contains("src/lib.rs:5-7"), "{moved}");
    make_call(&mut server, &moved["similar"][0]);
    assert_eq!(show(&mut server, "pure")["superseded_by"], json!(["const"]));
    let own = json!({"claim_id": "const", "duplicate_of": "const", "reason": "Again."});
    server.refused("invalidate_claim", own, "invalid_transition");
    let closed = json!({"claim_id": "const", "duplicate_of": "pure", "reason": "Again."});
    server.refused("invalidate_claim", closed, "invalid_transition");

    let record = json!({"slug": "sum", "title": "Totals fit", "why": "Inputs are bytes.", "anchors": [{"file": "src/lib.rs", "symbol": "add"}]});
    assert_eq!(similar(&server.call("kb_write", json!({"type": "fact", "input": record}))), ["const"]);
    let finding = |id: &str| json!({"finding_id": id, "symptom": "Overflow panics", "root_cause": "No check.", "severity": "low", "citations": [add]});
    assert_eq!(similar(&server.call("add_finding", finding("f1"))), ["fact.sum", "const"]);
    let second = server.call("add_finding", finding("f2"));
    assert_eq!(similar(&second)[0], "f1");
    make_call(&mut server, &second["similar"][0]);
    assert_eq!(show(&mut server, "f2")["duplicate_of"], "f1");
    repo.assert_sound();
}

#[test]
fn doctor_lists_twins_and_lets_an_anchored_record_be() {
    let repo = Repo::new();
    let write = |day: u32, slug: &str, title: &str| {
        let record = json!({"slug": slug, "title": title, "why": slug, "anchors": [{"file": "src/lib.rs"}]});
        repo.at_time(&format!("2026-01-0{day}T00:00:00Z")).pipe(&["write", "fact"], record).ok();
    };
    write(1, "old", "Sums wrap in release builds");
    write(2, "new", "In a release build, a sum wraps");
    write(3, "other", "Release builds are stripped");
    let repo = repo.at_time("2026-01-04T00:00:00Z");
    let report = repo.json(&["doctor", "--json"]);
    assert_eq!((&report["counts"]["orphaned"], &report["healthy"]), (&json!(0), &json!(true)));
    assert_eq!((&report["twinCount"], &report["twins"][0]["id"]), (&json!(1), &json!("fact.new")));
    assert_eq!(
        report["twins"][0]["twin"]["arguments"],
        json!({"conceptId": "fact.old", "replacementId": "fact.new"})
    );
    assert!(repo.run(&["doctor"]).ok().stdout.contains("fact.new and fact.old"));
    repo.run(&["supersede", "fact.old", "fact.new"]).ok();
    assert_eq!(repo.json(&["doctor", "--json"])["twins"], json!([]));
}

#[test]
fn records_can_contradict_and_the_loser_is_closed() {
    let repo = Repo::new();
    let mut server = repo.server();
    decide(&mut server, "wrap", "Sums wrap", "Speed.");
    decide(&mut server, "check", "Sums are checked", "Safety.");
    let raise = |server: &mut Server, a: &str, b: &str| {
        server.call("add_contradiction", json!({"a": a, "b": b, "conflict_type": "Opposites"}))["id"].clone()
    };
    let id = raise(&mut server, "decision.wrap", "record:decision.check");
    assert!(
        is_contradicted(&show(&mut server, "decision.wrap"))
            && is_contradicted(&show(&mut server, "decision.check"))
    );
    assert!(repo.read(".fieldbook/log.jsonl").contains(r#""add_contradiction:record""#));
    let settled = server.call(
        "resolve_contradiction",
        json!({"id": id, "resolution": "b-supersedes-a", "rationale": "Agreed."}),
    );
    assert_eq!(settled["closed"], "decision.wrap");
    assert_eq!(show(&mut server, "decision.wrap")["supersededBy"], json!(["decision.check"]));
    assert!(!is_contradicted(&show(&mut server, "decision.check")));

    let add = json!({"file_path": "src/lib.rs", "symbol": "add"});
    claim(&mut server, "plain", "add uses a plain plus.", add.clone());
    let id = raise(&mut server, "plain", "decision.check");
    let mut settle = json!({"id": id, "resolution": "a-supersedes-b", "rationale": "The code says so."});
    assert!(server.try_call("resolve_contradiction", settle.clone()).is_err());
    settle["citations"] = json!([add]);
    server.call("resolve_contradiction", settle);
    assert!(repo.read(".fieldbook/decision.check.md").contains("strauss_status: rejected"));
    repo.assert_sound();
}

#[test]
fn no_call_that_is_offered_takes_a_proposal_past_its_approval() {
    let repo = Repo::new();
    let mut server = repo.server();
    let mut write = |slug: &str, more: Value| {
        let mut input = json!({"slug": slug, "title": "Retry failed uploads with backoff", "why": "Drops."});
        input.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        server.call("kb_write_decision", json!({"input": input}))
    };
    write("rule", json!({"materiality": "blocking"}));
    let named = write("named", json!({"status": "proposed", "supersedes": ["decision.rule"]}));
    assert_eq!(named["similar"], json!([]));
    assert!(!repo.run(&["doctor"]).stdout.contains("kb_supersede"));
    let about_rule = |written: Value| {
        written["similar"].as_array().unwrap().iter().find(|it| it["id"] == "decision.rule").unwrap().clone()
    };
    let unnamed = about_rule(write("unnamed", json!({"status": "proposed"})));
    let outright = about_rule(write("outright", json!({})));
    assert!(outright["reason"].as_str().unwrap().contains("and the user agrees"), "{outright}");

    make_call(&mut server, &unnamed);
    assert_eq!(show(&mut server, "decision.rule")["standing"], "current");
    repo.json(&["status", "decision.unnamed", "accepted"]);
    assert_eq!(show(&mut server, "decision.rule")["supersededBy"], json!(["decision.unnamed"]));
}
