//! The main job: record over MCP, commit, and answer from a fresh clone.

use fieldbook::{Code, Fieldbook, Options};
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use crate::support::{BINARY, Repo};

/// Makes the calls through rmcp's client, and gives each result.
async fn over_mcp<const N: usize>(repo: &Repo, calls: [(&'static str, Value); N]) -> [Value; N] {
    let mut command = repo.command(BINARY);
    command.arg("mcp");
    let client =
        ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap();
    let listed = client.list_all_tools().await.unwrap();
    let mut results = Vec::new();
    for (tool, arguments) in calls {
        assert!(listed.iter().any(|listed| listed.name == tool), "{tool}");
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = client.call_tool(request).await.unwrap();
        assert_eq!((result.is_error, result.content.len()), (Some(false), 1), "{tool}: {result:?}");
        results.push(serde_json::from_str(&result.content[0].as_text().unwrap().text).unwrap());
    }
    client.cancel().await.unwrap();
    results.try_into().unwrap()
}

#[tokio::test]
async fn an_agent_records_and_commits_and_a_fresh_clone_answers() {
    let repo = Repo::new();
    let citations = json!([{"file_path": "src/lib.rs", "excerpt": "a + b"}]);
    let decision = json!({
        "slug": "plain-addition",
        "title": "Add without a check",
        "why": "Callers pass small counts.",
        "alternative": "Saturating arithmetic",
        "anchors": [{"file": "src/lib.rs", "symbol": "add"}],
    });
    let calls = [
        ("kb_write_decision", json!({"input": decision})),
        (
            "add_claim",
            json!({"statement": "add is pure.", "epistemic_kind": "observation", "citations": citations}),
        ),
        (
            "add_finding",
            json!({"symptom": "Large counts panic.", "root_cause": "The sum overflows.", "severity": "high", "citations": citations}),
        ),
        ("commit_phase_gate", json!({"label": "Record what add does"})),
    ];
    let [_, _, finding, commit] = over_mcp(&repo, calls).await;
    assert_eq!(commit["commit_sha"], repo.git(&["rev-parse", "HEAD"]));
    assert_eq!(repo.status(), "");

    let clone = repo.clone_as("teammate");
    let calls = [
        ("kb_query", json!({"text": "why do we add without checking?"})),
        ("describe_locus", json!({"locus": "src/lib.rs"})),
        (
            "run_sql",
            json!({"sql": "SELECT finding_id, severity, resolution_state FROM finding_state_current"}),
        ),
        ("get_project_info", json!({})),
    ];
    let [hits, why, findings, info] = over_mcp(&clone, calls).await;
    assert_eq!(
        (&hits[0]["conceptId"], &hits[0]["standing"]),
        (&json!("decision.plain-addition"), &json!("current"))
    );
    for known in ["Add without a check", "add is pure.", "Large counts panic."] {
        assert!(why.to_string().contains(known), "{why:#}");
    }
    assert_eq!(
        findings,
        json!([{"finding_id": finding["finding_id"], "severity": "HIGH", "resolution_state": "open"}])
    );
    assert_ne!(info["store_generation"], repo.json(&["info"])["store_generation"]);
    assert_eq!(clone.status(), "");

    assert!(!why.to_string().contains("drifted"), "{why:#}");
    clone.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a.saturating_add(b)\n}\n");
    assert_eq!(clone.json(&["query", "add"])[0]["warnings"].to_string().matches("drifted").count(), 1);
}

#[test]
fn bad_input_is_refused_with_a_code_and_writes_nothing() {
    let repo = Repo::new();
    let refusals = [
        (json!({"file_path": "src/lib.rs", "excerpt": "a * b"}).to_string(), "excerpt_not_found"),
        (json!({"file_path": "src/lib.rs", "line_range": "2-40"}).to_string(), "range_out_of_bounds"),
        (json!({"file_path": "../home/.gitconfig"}).to_string(), "path_refused"),
        (json!({"file_path": "src/lib.rs", "ref_sha": "no-such-branch"}).to_string(), "unknown_revision"),
        ("{\"file_path\": ".to_owned(), "invalid_json"),
    ];
    for (input, code) in &refusals {
        repo.pipe(&["add-evidence"], input).refused(code);
    }
    assert!(!repo.path(".fieldbook").exists());

    repo.write_fact("a");
    repo.commit_all("Add a fact");
    for (input, code) in &refusals {
        repo.pipe(&["add-evidence"], input).refused(code);
    }
    repo.pipe(&["write", "fact"], json!({"slug": "a", "title": "Again", "why": "Why not."}))
        .refused("id_taken");
    assert_eq!((repo.status(), &repo.json(&["info"])["totals"]["events"]), (String::new(), &json!(1)));
}

#[test]
fn the_library_does_what_the_binary_does() {
    let repo = Repo::new();
    let mut options = Options::new(&repo.dir);
    options.actor = "agent:library".into();
    let fieldbook = Fieldbook::open(options).unwrap();
    let write = json!({"type": "fact", "input": {"slug": "a", "title": "A", "why": "B"}});
    fieldbook.call("kb_write", write.clone()).unwrap();
    assert_eq!(fieldbook.call("kb_write", write).unwrap_err().code(), Code::IdTaken);
    repo.write_fact("b");
    assert_eq!(fieldbook.call("kb_list", json!({})).unwrap().json(), Some(&repo.json(&["list"])));
    assert_eq!(repo.json(&["log"])["entries"][0]["by"], "agent:library");
}

#[test]
fn wrong_usage_exits_2_and_both_flag_spellings_agree() {
    let repo = Repo::new();
    repo.write_fact("a");
    assert_eq!(repo.json(&["list", "--limit", "1"]), repo.json(&["list", "--limit=1", "--json"]));
    for wrong in [
        &["list", "--limit"][..],
        &["list", "--limit", "many"],
        &["lst"],
        &["show"],
        &["catalog", "--json"],
        &[],
    ] {
        let run = repo.run(wrong);
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""), "{wrong:?}");
    }
    repo.run(&["--bundle", "nowhere", "list"]).refused("no_base");
    assert!(!repo.path("nowhere").exists());
}

#[test]
fn the_demonstration_in_the_readme_runs() {
    let repo = Repo::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/demo");
    let run =
        repo.finish(repo.with_env("FIELDBOOK", BINARY).command(script).env("TMPDIR", repo.home()), b"").ok();
    assert_eq!(run.stdout.matches("excerpt_not_found").count(), 1, "{run}");
    assert!(run.stdout.contains("drifted"), "{run}");
}

#[test]
fn a_value_may_start_with_a_hyphen_and_stdin_may_be_slow() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.as_actor("human:test").run(&["verify", "fact.a", "--note", "- read it"]).ok();
    assert!(repo.read(".fieldbook/fact.a.md").contains("- read it"));
    assert_eq!(repo.run(&["verify", "fact.a", "--note", "--json"]).status, Some(2));
    assert_eq!(repo.json(&["load", "--all", "false"]), repo.json(&["load"]));

    let slow = format!("(sleep 1; echo '{{\"limt\": 1}}') | '{BINARY}' get-storage-history");
    repo.finish(repo.command("sh").args(["-c", &slow]), b"").refused("invalid_input");
}

#[test]
fn the_first_five_minutes_run_as_printed() {
    let repo = Repo::new().with_fieldbook_on_path();
    let page = include_str!("../../docs/first-five-minutes.md");
    let blocks = page.split("```sh\n").skip(1);
    let blocks: Vec<&str> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let run = |block: &str| repo.finish(repo.command("sh").args(["-e", "-c", block]), b"").ok().stdout;
    let (last, earlier) = blocks.split_last().unwrap();
    assert!(earlier.iter().all(|block| !run(block).contains("\"drifted\"")));
    let read = r#"{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/lib.rs"}}"#;
    let reply: serde_json::Value =
        serde_json::from_str(&run(&format!("echo '{read}' | fieldbook hook"))).unwrap();
    let told = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(page.contains(told.lines().nth(1).unwrap()), "{told}");
    repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a.saturating_add(b)\n}\n");
    assert!(run(last).contains("\"drifted\""));
}
