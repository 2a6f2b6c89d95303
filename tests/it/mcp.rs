//! The server as hosts really treat it.

mod delivery;
mod folded;
mod gateway;
#[cfg(unix)]
mod hanging_git;
mod sizes;
mod worktrees;

use std::fs;

use serde_json::{Value, json};

use crate::support::{BINARY, Repo, Server, eventually};

fn tools(flags: &[&str]) -> Vec<Value> {
    let repo = Repo::without_git();
    let mut server = Server::start(&repo, flags).initialised();
    server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

fn names(tools: &[Value]) -> Vec<&str> {
    tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

fn assert_plain(schema: &Value, path: &str) {
    for keyword in ["$ref", "$schema", "$defs", "oneOf", "anyOf", "allOf", "format"] {
        assert!(schema.get(keyword).is_none(), "{path} has {keyword}");
    }
    let kind = schema["type"].as_str().unwrap_or_else(|| panic!("{path} has no plain type"));
    if kind == "array" {
        assert_plain(&schema["items"], &format!("{path}[]"));
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert_plain(property, &format!("{path}.{name}"));
    }
}

#[test]
fn every_schema_is_one_that_all_hosts_accept() {
    for tool in [tools(&[]), tools(&["--tools", "compact"])].concat() {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(tool["inputSchema"]["type"], "object", "{name}");
        assert_plain(&tool["inputSchema"], name);
        assert!((1..2000).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        assert!(tool["annotations"]["readOnlyHint"].is_boolean(), "{name}");
        assert_eq!(tool["annotations"]["openWorldHint"], false, "{name}");
    }
}

#[test]
fn a_tool_that_says_it_only_reads_leaves_git_clean() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.put(".fieldbook/fact.by-hand.md", "---\ntype: fact\n---\nA working copy.\n");
    repo.commit_all("Add a base that a sync would change");
    let mut server = repo.server();
    let known = json!({"conceptId": "fact.a", "locus": "src/lib.rs", "kind": "findings", "task": "add", "text": "a", "sql": "SELECT 1"});
    let listed = [tools(&["--tools", "records"]), tools(&["--tools", "survey"])].concat();
    for tool in listed.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true) {
        let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        let arguments =
            required.map(|name| name.as_str().unwrap()).map(|name| (name.to_owned(), known[name].clone()));
        server.call(tool["name"].as_str().unwrap(), Value::Object(arguments.collect()));
        assert_eq!(repo.status(), "", "{}", tool["name"]);
    }
}

#[test]
fn the_lists_fit_their_budgets_and_the_halves_offer_every_tool() {
    let size = |tools: &[Value]| json!({"tools": tools}).to_string().len();
    let (all, core) = (tools(&[]), tools(&["--tools", "core"]));
    let compact = tools(&["--tools", "compact"]);
    assert!(compact.len() <= 16 && size(&compact) <= 14_000, "{} in {} bytes", compact.len(), size(&compact));
    assert!(names(&core).iter().chain(&["reanchor"]).all(|name| names(&compact).contains(name)));

    let (records, survey) = (tools(&["--tools", "records"]), tools(&["--tools", "survey"]));
    assert!(!names(&records).contains(&"add_finding") && !names(&survey).contains(&"kb_write"));
    let mut unlisted: Vec<&str> = [names(&records), names(&survey)].concat();
    unlisted.retain(|name| !names(&all).contains(name));
    assert_eq!(unlisted, [""; 0]);
}

#[test]
fn loose_arguments_mean_what_the_clean_ones_do() {
    let repo = Repo::new().at_time("2026-01-01T00:00:00Z");
    let mut server = repo.server();
    let input = |slug, tags| json!({"slug": slug, "title": "[1]", "why": "5", "tags": tags});
    server.call("kb_write", json!({"type": "fact", "input": input("clean", json!(["a"]))}));
    let mut loose = input("loose", json!("[\"a\"]"));
    (loose["owner"], loose["stale_after"], loose["anchors"]) = (json!(""), json!(null), json!(""));
    server.call("kb_write", json!({"type": "Fact", "input": loose.to_string(), "bundlePath": ""}));
    assert_eq!(repo.read(".fieldbook/fact.loose.md"), repo.read(".fieldbook/fact.clean.md"));

    let clean = server.call("kb_list", json!({"limit": 1}));
    assert_eq!(server.call("kb_list", json!({"limit": "1", "type": "", "cursor": null})), clean);
    assert_eq!((clean.as_array().unwrap().len(), &clean[0]["title"]), (1, &json!("[1]")));
}

#[test]
fn wrong_arguments_are_all_named_in_one_refusal() {
    let repo = Repo::new();
    let mut server = repo.server();
    let refusal =
        server.refused("run_sql", json!({"limt": 1, "limit": -1, "format": "xml"}), "invalid_input");
    insta::assert_snapshot!(format!("{}\n{}", refusal["error"].as_str().unwrap(), refusal["hint"].as_str().unwrap()), @r#"
    4 problems: `limt` is unknown; `limit` cannot be -1; `format` cannot be "xml"; `sql` is missing
    Did you mean `limit`? Give a whole number, 0 or more. Use one of json, table, csv. Give `sql`. One SELECT statement.
    "#);
    server.refused("kb_write", json!({"type": "fact", "input": "{\"slug\":"}), "invalid_json");
    assert!(server.refused("kb_wrte", json!({}), "usage")["hint"].as_str().unwrap().contains("kb_write"));
    server.refused("init", json!({}), "usage");
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
#[cfg(unix)]
fn every_request_is_answered_and_the_lists_need_no_index() {
    let repo = Repo::new();
    repo.put(".fieldbook/fact.a.md", "---\ntype: fact\n---\n");
    // No index can be built while the writers' lock is held.
    let lock = fs::File::open(repo.path(".fieldbook")).unwrap();
    lock.lock().unwrap();
    let mut server = Server::start(&repo, &[]);
    server.request("server/discover", json!({}));
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    assert!(
        server.request("server/discover", json!({"_meta": meta}))["result"]["capabilities"]["tools"]
            .is_object()
    );
    server.send_line(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    server.send_line("this is not JSON");
    assert_eq!(server.read_message().unwrap()["error"]["code"], -32700);
    let mut server = server.initialised();
    for method in ["ping", "resources/list", "resources/templates/list", "prompts/list", "tools/list"] {
        assert!(server.request(method, json!({}))["result"].is_object(), "{method}");
    }
    assert_eq!(server.request("no/such", json!({}))["error"]["code"], -32601);
    assert!(server.request("tools/call", json!({"name": 5}))["error"].is_object());
    assert!(!repo.path(".fieldbook/.local/memory.db").exists());
    drop(lock);
}

#[test]
fn a_request_past_the_limit_is_refused_under_its_id() {
    let repo = Repo::new();
    let mut server = repo.server();
    let huge =
        server.request("tools/call", json!({"name": "run_sql", "arguments": {"sql": "x".repeat(9 << 20)}}));
    assert_eq!(huge["error"]["data"]["code"], "limit_exceeded");
    let nested = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    server.send_line(format!(r#"{{"method":"tools/call","params":{{"name":"sync","arguments":{{"id":{nested}}}}},"jsonrpc":"2.0","id":77}}"#));
    assert_eq!(server.receive(77)["error"]["data"]["code"], "limit_exceeded");
    assert!(server.request("ping", json!({}))["result"].is_object());
}

#[test]
fn started_nowhere_it_stays_up_creates_nothing_and_can_be_told() {
    let project = Repo::new();
    let home = project.at(project.home());
    // A home folder that is a repository of dotfiles is no project either.
    home.git(&["init", "-q"]);
    for nowhere in [project.at("/"), home] {
        let mut server = nowhere.server();
        let input = json!({"slug": "a", "title": "A", "why": "Because."});
        let refusal = server.refused("kb_write", json!({"type": "fact", "input": input}), "unbound");
        assert!(refusal["hint"].as_str().unwrap().contains("get_project_info"));
        assert!(!nowhere.path(".fieldbook").exists());

        let info = server.call("get_project_info", json!({"workspace": project.dir}));
        assert_eq!(info["binding_receipt"]["canonicalRoot"], json!(project.dir));
        server.refused("get_project_info", json!({"workspace": project.home()}), "binding_changed");
    }
}

#[test]
fn the_workspace_comes_from_the_flag_then_the_environment_then_the_directory_then_the_roots() {
    let here = Repo::new();
    let [flag, own, claude] = ["flag", "own", "claude"].map(|name| here.clone_as(name));
    let root = |server: &mut Server| {
        server.call("get_project_info", json!({}))["binding_receipt"]["canonicalRoot"].clone()
    };
    let with_claude = here.with_env("CLAUDE_PROJECT_DIR", &claude.dir);
    let with_both = with_claude.with_env("FIELDBOOK_WORKSPACE", &own.dir);
    let with_flag = Server::start(&with_both, &["--workspace", flag.dir.to_str().unwrap()]);
    let unexpanded = Server::start(&here.at("src"), &["--workspace", "${workspaceFolder}"]);
    assert_eq!(root(&mut with_flag.initialised()), json!(flag.dir));
    assert_eq!(root(&mut with_both.server()), json!(own.dir));
    assert_eq!(root(&mut with_claude.server()), json!(claude.dir));
    assert_eq!(root(&mut unexpanded.initialised()), json!(here.dir));

    let mut server = Server::start(&here.at("/"), &[]).initialised_with(json!({"roots": {}}));
    let call = server.send_call("get_project_info", json!({}));
    let asked = server.read_message().unwrap();
    assert_eq!(asked["method"], "roots/list");
    let roots = json!({"roots": [{"uri": format!("file://{}", own.dir.display())}]});
    server.send_line(json!({"jsonrpc": "2.0", "id": asked["id"], "result": roots}));
    assert_eq!(server.outcome(call).unwrap()["binding_receipt"]["canonicalRoot"], json!(own.dir));
}

#[test]
#[cfg(target_os = "linux")]
fn a_parent_names_the_workspace_with_cd_only_if_it_is_codex() {
    let here = Repo::new();
    let there = here.clone_as("there");
    for (parent, expected) in [("codex", &there.dir), ("another", &here.dir)] {
        // The last line keeps the shell from becoming the server.
        std::fs::write(here.outside(parent), "\"$1\" mcp\nexit\n").unwrap();
        let mut shell = here.command("sh");
        shell.arg(here.outside(parent)).args([BINARY, "--cd"]).arg(&there.dir);
        let mut server = Server::spawn(&mut shell).initialised();
        let info = server.call("get_project_info", json!({}));
        assert_eq!(info["binding_receipt"]["canonicalRoot"], json!(expected));
        server.close();
    }
}

#[test]
fn the_binding_is_derived_again_for_every_call() {
    let repo = Repo::new();
    let mut server = repo.server();
    server.write_fact("first");
    repo.git(&["remote", "add", "origin", "https://user:token@example.com/team/app.git"]);
    assert_eq!(
        server.call("get_project_info", json!({}))["binding_receipt"]["projectKey"],
        "example.com/team/app"
    );

    fs::remove_dir_all(&repo.dir).unwrap();
    server.refused("kb_list", json!({}), "binding_changed");
    repo.put("other.txt", "Another project.\n");
    repo.git(&["init", "-q"]);
    repo.commit_all("Another start");
    server.refused("sync", json!({}), "binding_changed");
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn a_server_reaches_other_worktrees_and_allowed_bases_only() {
    let repo = Repo::new();
    let worktree = repo.at(repo.outside("worktree"));
    repo.git(&["worktree", "add", "-q", worktree.dir.to_str().unwrap()]);
    let write = |bundle: &Value| json!({"type": "fact", "input": {"slug": "a", "title": "A", "why": "B"}, "bundlePath": bundle});
    let mut server = repo.server();
    server.call("kb_write", write(&json!(worktree.path(".fieldbook"))));
    assert_eq!((worktree.record_ids(), repo.record_ids()), (vec!["fact.a".to_owned()], vec![]));
    let ours = server.call("get_project_info", json!({}))["binding_receipt"].clone();
    let theirs = worktree.json(&["info"])["binding_receipt"].clone();
    assert_eq!(ours["projectKey"], theirs["projectKey"]);
    assert_ne!(ours["workspaceInstanceId"], theirs["workspaceInstanceId"]);

    let elsewhere = repo.outside("elsewhere");
    crate::support::symlink(repo.home(), repo.path("link")).unwrap();
    for path in [json!(elsewhere), json!("../elsewhere"), json!("link/kb"), json!(".git/kb")] {
        server.refused("kb_write", write(&path), "bundle_not_allowed");
    }
    let mut allowed = Server::start(&repo, &["--allow-bundle", "../elsewhere"]).initialised();
    allowed.call("kb_write", write(&json!(elsewhere)));
    assert!(elsewhere.join("fact.a.md").exists());
}

#[test]
fn the_actor_is_the_client_unless_the_environment_names_one() {
    let repo = Repo::new();
    repo.server().write_fact("a");
    repo.with_env("STRAUSS_KB_ACTOR", "agent:old").server().write_fact("b");
    repo.with_env("STRAUSS_KB_ACTOR", "agent:old").as_actor("agent:new").write_fact("c");
    repo.write_fact("d");
    let rows = repo.json(&["sql", "SELECT substr(actor, 1, 11) AS a FROM event_log ORDER BY concept_id"]);
    assert_eq!(rows, json!([{"a": "mcp:test/S-"}, {"a": "agent:old"}, {"a": "agent:new"}, {"a": "unknown"}]));
}

#[test]
fn a_listing_is_cut_to_fit_and_its_cursor_gives_the_rest() {
    let repo = Repo::new();
    let mut server = repo.server();
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400) SELECT i, hex(zeroblob(50)) FROM n";
    let first = server.request("tools/call", json!({"name": "run_sql", "arguments": {"sql": sql}}));
    let [rows, note] = [0, 1].map(|item| first["result"]["content"][item]["text"].as_str().unwrap());
    let shown = serde_json::from_str::<Vec<Value>>(rows).unwrap().len();
    assert!(rows.len() <= 24_000 && note.starts_with(&format!("{shown} of 400 shown")), "{note}");
    let rest = server.call("run_sql", json!({"sql": sql, "cursor": shown.to_string(), "limit": 400}));
    assert_eq!(
        (rest[0]["i"].as_u64().unwrap() as usize, rest.as_array().unwrap().len()),
        (shown + 1, 400 - shown)
    );
}

#[test]
fn linked_under_the_old_names_it_is_that_program() {
    let repo = Repo::new();
    let [cli, mcp] = ["strauss-kb", "strauss-kb-mcp"]
        .map(|name| repo.outside(name).with_extension(std::env::consts::EXE_EXTENSION));
    for link in [&cli, &mcp] {
        crate::support::symlink(BINARY, link).unwrap();
    }
    let mut server = Server::spawn(&mut repo.command(mcp)).initialised();
    let listed = server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone();
    assert_eq!(names(&listed).iter().filter(|name| name.starts_with("kb_")).count(), 27);
    server.write_fact("a");
    assert!(repo.path(".strauss/kb/fact.a.md").exists());
    assert_eq!(repo.finish(repo.command(cli).arg("list"), b"").ok().json()[0]["conceptId"], "fact.a");
}

#[test]
fn a_quiet_server_reads_its_base_unasked_and_keeps_the_warnings_for_the_first_call() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.put(".fieldbook/fact.broken.md", "---\ntype: [\n---\n");
    repo.commit_all("Add a base");
    let (clone, bare) = (repo.clone_as("clone"), Repo::new());
    let (_idle, mut server) = (bare.server(), clone.server());
    eventually("the database is made", || clone.path(".fieldbook/.local/memory.db").exists());
    clone.write_fact("b");
    let reply =
        server.request("tools/call", json!({"name": "kb_show", "arguments": {"conceptId": "fact.b"}}));
    let text = |index: usize| reply["result"]["content"][index]["text"].as_str().unwrap();
    assert!(text(0).contains("fact.b") && text(1).contains("fact.broken.md"), "{reply}");
    assert!(!bare.path(".fieldbook").exists());
}
