//! The notice that code near a citation has changed.

use serde_json::{Value, json};

use super::edit;
use crate::support::Repo;

const NET: &str = "const TRIES: u32 = 3;

fn pause() {
    sleep(10);
}

fn retry() {
    log(\"start\");
    for _ in 0..TRIES {
        pause();
    }
}

fn unrelated() -> u32 {
    1
}
";

/// A claim on the loop in `retry`, and a fact on all of that function.
fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/net.rs", NET);
    let citations = json!([{"file_path": "src/net.rs", "line_range": "9-11"}]);
    let claim = json!({"claim_id": "tries", "statement": "It tries thrice.", "epistemic_kind": "observation", "citations": citations});
    repo.pipe(&["add-claim"], claim).ok();
    let anchors = json!([{"file": "src/net.rs", "symbol": "retry"}]);
    repo.pipe(
        &["write", "fact"],
        json!({"slug": "retry", "title": "It retries", "why": "W.", "anchors": anchors}),
    )
    .ok();
    repo.commit_all("Add retries");
    repo
}

/// The kind and name of each warning but `unverified`, for the claim and then the fact.
fn notices(repo: &Repo) -> [String; 2] {
    let why = repo.json(&["why", "src/net.rs"]);
    ["claims", "records"].map(|kind| {
        let warnings =
            why[kind][0]["warnings"].as_array().unwrap().iter().filter(|one| one["kind"] != "unverified");
        let describe = |one: &Value| format!("{} {}", one["kind"], one["name"]).replace('"', "");
        warnings.map(describe).collect::<Vec<_>>().join(", ")
    })
}

#[test]
fn it_names_the_definition_that_holds_the_lines_or_that_they_use() {
    let cases = [
        ("    1\n", "    2\n", ["", ""]),
        ("sleep(10);", "sleep(\n10,\n);", ["", ""]),
        ("= 3", "= 5", ["nearby-changed TRIES"; 2]),
        ("fn pause", "fn wait", ["nearby-changed pause"; 2]),
        ("start", "begin", ["nearby-changed retry", "drifted null"]),
    ];
    let repo = project();
    for (from, to, expected) in cases {
        repo.put("src/net.rs", NET.replace(from, to));
        assert_eq!(notices(&repo), expected, "{to}");
    }
}

#[test]
fn it_fails_no_check_and_is_no_step() {
    let repo = project();
    let steps = repo.json(&["next"]);
    edit(&repo, "src/net.rs", "= 3", "= 5");
    assert_eq!(notices(&repo), ["nearby-changed TRIES"; 2]);
    assert_eq!(repo.run(&["review", "--fail-on", "drifted"]).ok().json()["in_doubt"], json!([]));
    assert_eq!(repo.json(&["next"]), steps);
}

#[test]
fn only_a_reanchor_that_names_the_item_clears_it() {
    let repo = project();
    edit(&repo, "src/net.rs", "= 3;", "= 5;\n");
    assert_eq!(repo.json(&["reanchor"])["reanchored"], json!([]));
    assert_eq!(notices(&repo), ["nearby-changed TRIES"; 2]);
    repo.run(&["reanchor", "tries", "fact.retry"]).ok();
    assert_eq!(notices(&repo), ["", ""]);
}

#[test]
fn a_parameter_is_not_taken_for_the_method_of_its_name() {
    let client = "class Client:
    def request(self):
        return 1

    def close(self):
        return 2

    def send(self, request):
        self.close()
        return request.body
";
    let repo = Repo::new();
    repo.put("client.py", client);
    let anchors = json!([{"file": "client.py", "symbol": "send"}]);
    repo.pipe(&["write", "fact"], json!({"slug": "send", "title": "T", "why": "W.", "anchors": anchors}))
        .ok();
    repo.put("client.py", client.replace('1', "3").replace('2', "4"));
    let shown = repo.json(&["show", "fact.send"]);
    let names = shown["warnings"].as_array().unwrap().iter().filter_map(|one| one["name"].as_str());
    assert_eq!(Vec::from_iter(names), ["Client::close"]);
}
