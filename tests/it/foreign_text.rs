//! Text that this release did not write: newer, torn, altered, stale or planted.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::git_moves::started;
use crate::support::Repo;
use crate::support::audit::{LOG, fact, files_under, finding};
use crate::support::symlink;

/// A changed copy of an event's line, with a digest that fits it.
pub fn altered(line: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut event: Value = serde_json::from_str(line).unwrap();
    change(&mut event);
    event["sha256"] = hex::encode(Sha256::digest(event["data"].to_string())).into();
    format!("{event}\n")
}

#[test]
fn an_unknown_key_and_an_unknown_operation_pass_through() {
    let upstream = started("single");
    let repo = upstream.clone_as("clone");
    let first = upstream.read(LOG);
    let with_key = altered(&first.replace("fact.first", "fact.newer"), |event| {
        (event["id"], event["mood"]) = (json!("e1"), json!({"kept": [1.10]}));
    });
    let teleport =
        altered(&first, |event| (event["id"], event["operation"]) = (json!("e2"), json!("teleport")));
    upstream.append(LOG, &(with_key.replace("\"mood\":", "  \"mood\" :") + &teleport));
    upstream.commit_all("A newer release wrote these");
    repo.git(&["pull", "-q"]);

    let write = repo.pipe(&["write", "fact"], &fact("x", "x")["input"]).ok();
    assert!(write.stderr.contains("2 event(s) have an unknown key or operation"), "{write}");
    repo.json(&["commit", "X"]);
    assert!(repo.read(LOG).starts_with(&upstream.read(LOG)));
    assert_eq!(repo.record_ids(), ["fact.first", "fact.newer", "fact.x"]);
}

#[test]
fn a_torn_last_line_is_reported_and_kept() {
    let repo = started("single");
    let whole = repo.read(LOG);
    repo.append(LOG, &whole[..50]);
    repo.write_fact("x");
    repo.json(&["sync"]);

    let log = repo.read(LOG);
    let lines: Vec<&str> = log.lines().collect();
    assert_eq!(lines[..2], [whole.trim_end(), &whole[..50]]);
    assert_eq!(serde_json::from_str::<Value>(lines[2]).unwrap()["conceptId"], "fact.x");
    let reported = &repo.json(&["log"])["malformed"][0];
    assert_eq!((&reported["line"], &reported["text"]), (&json!(2), &json!(whole[..50])));
    assert!(repo.run(&["list"]).ok().stderr.contains("log.jsonl:2"));
}

#[test]
fn line_order_duplicates_and_line_ends_change_nothing() {
    let repo = started("single");
    for status in ["rejected", "open", "proposed"] {
        repo.at_time("2020-01-01T00:00:00Z").json(&["status", "fact.first", status]);
    }
    let shown = repo.run(&["show", "fact.first"]).to_string();
    let log = repo.read(LOG);
    repo.put(
        LOG,
        format!("\u{feff}{}", log.lines().rev().chain(log.lines()).collect::<Vec<_>>().join("\r\n\r\n")),
    );
    assert_eq!(repo.run(&["show", "fact.first"]).to_string(), shown);
    fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
    assert_eq!(repo.run(&["show", "fact.first"]).to_string(), shown);
}

#[test]
fn of_two_lines_with_one_id_the_lower_digest_is_served() {
    let repo = started("single");
    fs::remove_file(repo.path(".fieldbook/fact.first.md")).unwrap();
    let first = repo.read(LOG);
    let mut twins = ["One", "Two"].map(|title| {
        (altered(&first, |event| event["data"]["changes"][0]["set"]["title"] = title.into()), title)
    });
    twins.sort_by_key(|(line, _)| serde_json::from_str::<Value>(line).unwrap()["sha256"].to_string());
    let [(lower, served), (higher, other)] = twins;
    for log in [format!("{higher}{lower}"), format!("{lower}{higher}")] {
        repo.put(LOG, log);
        let shown = repo.run(&["show", "fact.first"]).ok();
        assert!(shown.json()["title"] == served && shown.stderr.contains("share the id"), "{shown}");
        assert_eq!(repo.run(&["doctor"]).status, Some(1));
    }
    repo.put(LOG, higher);
    let shown = repo.run(&["show", "fact.first"]).ok();
    assert!(shown.json()["title"] == other && shown.stderr.is_empty(), "{shown}");
    repo.assert_sound();
}

#[test]
fn a_stale_file_is_no_edit_and_its_text_is_saved() {
    let repo = started("single");
    let earlier = repo.read(".fieldbook/fact.first.md");
    repo.json(&["status", "fact.first", "rejected"]);
    repo.put(".fieldbook/fact.first.md", &earlier);
    assert_eq!(repo.json(&["show", "fact.first"])["status"], "rejected");
    assert_eq!(repo.json(&["sync"])["adopted"], 0);
    let saved = files_under(&repo.path(".fieldbook/.local/saved"), "");
    assert_eq!(saved.into_values().collect::<Vec<_>>(), [earlier.into_bytes()]);
}

#[test]
fn a_tracked_database_is_never_opened() {
    let upstream = started("single");
    upstream.git(&["add", "-f", ".fieldbook/.local/memory.db"]);
    upstream.commit_all("Plant a database");
    let repo = upstream.clone_as("clone");
    for command in [&["list"][..], &["status", "fact.first", "open"], &["sync"], &["migrate"], &["recover"]] {
        assert!(repo.run(command).refused("untrusted").contains(".fieldbook/.local/memory.db"));
    }
    assert_eq!(repo.run(&["doctor", "--fix"]).status, Some(1));
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn no_link_in_a_base_is_followed() {
    let start = started("single");
    start.pipe(&["add-finding"], finding("F-1")).ok();
    start.json(&["commit", "Pages"]);
    let refused = ["", "/log.jsonl", "/.local", "/findings", "/survey"];
    let replaced = ["/fact.first.md", "/INDEX.md", "/.gitattributes", "/findings/F-1.md"];
    for name in refused.into_iter().chain(replaced) {
        let repo = start.copy_as("copy");
        let (link, elsewhere) = (repo.path(&format!(".fieldbook{name}")), repo.outside("elsewhere"));
        repo.replace_folder("../elsewhere", &[("unrelated.md".into(), vec![])].into());
        fs::rename(&link, elsewhere.join("target")).unwrap();
        symlink(elsewhere.join("target"), &link).unwrap();
        let _ = fs::write(elsewhere.join("target/theirs.md"), "Not ours.");
        let before = files_under(&elsewhere, "");

        let sync = repo.run(&["sync"]);
        repo.run(&["status", "fact.first", "open"]);
        repo.pipe(&["add-finding"], finding("F-2"));
        assert!(files_under(&elsewhere, "") == before, "{name}: something outside the base changed");
        if refused.contains(&name) {
            assert!(sync.refused("untrusted").contains(&format!(".fieldbook{name} is a symbolic link")));
        } else {
            sync.ok();
        }
    }
}

#[test]
fn an_id_in_the_log_cannot_name_a_file_elsewhere() {
    let repo = started("segments");
    let first = repo.base_files().into_iter().find(|(name, _)| name.starts_with("log/")).unwrap().1;
    let first = String::from_utf8(first).unwrap();
    let outside = repo.outside("x").to_str().unwrap().to_owned();
    let mut log = altered(&first, |event| event["id"] = "../../x".into());
    for id in ["../../x", "a/../../../x", &outside, ".local/x", ".git/x"] {
        for kind in ["record", "finding", "subsystem"] {
            log += &altered(&first, |event| {
                let change = &mut event["data"]["changes"][0];
                (change["id"], change["kind"]) = (id.into(), kind.into());
            });
        }
    }
    repo.put(LOG, &log);
    repo.commit_all("Plant ids");
    let before = files_under(&repo.outside(""), ".fieldbook").into_keys().collect::<Vec<_>>();

    assert!(repo.run(&["sync"]).ok().stderr.contains(r#"its id "../../x" is not a safe name"#));
    assert_eq!(repo.json(&["log"])["malformed"].as_array().unwrap().len(), log.lines().count());
    assert_eq!(files_under(&repo.outside(""), ".fieldbook").into_keys().collect::<Vec<_>>(), before);
    assert_eq!((repo.record_ids(), repo.status()), (vec!["fact.first".to_owned()], String::new()));
}

/// Built here, so that no scanner takes this file for a leak.
fn token() -> String {
    format!("gh{}_{}", "p", "Zq3Lm8Rt1Vx6".repeat(3))
}

#[test]
fn a_secret_is_refused_on_every_way_into_the_log_unless_it_is_allowed() {
    let (repo, input) = (Repo::new(), json!({"slug": "x", "title": "x", "why": token()}));
    let said = repo.pipe(&["write", "fact"], &input).refused("secret_detected");
    assert!(said.contains("a GitHub token") && said.contains("--allow-secrets") && !said.contains(&token()));
    assert!(!repo.path(".fieldbook").exists());

    repo.write_fact("first");
    let log = repo.read(LOG);
    let key = format!(
        "-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----",
        "PRIVATE KEY",
        "Zq3Lm8Rt1Vx6".repeat(5)
    );
    let mut server = repo.server();
    server.refused("kb_answer", json!({"conceptId": "fact.first", "answer": key}), "secret_detected");
    server.refused(
        "add_field_note",
        json!({"category": "anomaly", "observation": token()}),
        "secret_detected",
    );
    repo.append(".fieldbook/fact.first.md", &token());
    for command in [&["sync"][..], &["commit", "Leak"], &["status", "fact.first", "open"]] {
        assert!(repo.run(command).refused("secret_detected").contains("fact.first"));
    }
    assert_eq!(repo.read(LOG), log);

    assert_eq!(repo.json(&["sync", "--allow-secrets"])["adopted"], 1);
    server.call("kb_write", json!({"type": "fact", "input": input, "allowSecrets": true}));
    server.refused("kb_answer", json!({"conceptId": "fact.x", "answer": token()}), "secret_detected");
    server.call("kb_status", json!({"conceptId": "fact.x", "status": "rejected"}));
}

#[test]
fn cited_code_that_holds_a_secret_does_not_reach_the_base() {
    let repo = Repo::new();
    repo.put("src/lib.rs", format!("// The key:\nconst KEY: &str = \"{}\";\n", token()));
    repo.pipe(&["add-finding"], finding("F-1"));
    repo.json(&["sync"]);
    let base = files_under(&repo.path(".fieldbook"), "").into_values().flatten().collect::<Vec<_>>();
    assert!(!String::from_utf8_lossy(&base).contains(&token()));
}

#[test]
fn the_manuals_steps_remove_a_secret() {
    let repo = started("single");
    repo.json(&["answer", "fact.first", &token(), "--allow-secrets"]);
    repo.json(&["status", "fact.first", "rejected"]);
    repo.pipe(&["write", "fact", "--allow-secrets"], &fact("x", &token())["input"]).ok();
    repo.json(&["answer", "fact.x", "Once."]);

    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/durability.md")).unwrap();
    let steps = manual.split("```sh\nexport SECRET=").nth(1).unwrap();
    let steps = steps.split_once('\n').unwrap().1.split("```").next().unwrap();
    let script = format!("fieldbook() {{ '{}' \"$@\"; }}\n{steps}", crate::support::BINARY);
    repo.finish(repo.command("sh").args(["-ec", &script]).env("SECRET", token()), b"").ok();

    let base = files_under(&repo.path(".fieldbook"), "").into_values().flatten().collect::<Vec<_>>();
    assert!(!String::from_utf8_lossy(&base).contains(&token()));
    assert_eq!(repo.json(&["show", "fact.first"])["status"], "rejected");
    let redacted = repo.json(&["show", "fact.x"]);
    assert_eq!(
        [&redacted["title"], &redacted["body"]],
        ["REMOVED", "A test needs it.\n\n## Answer\n\nOnce."]
    );
    repo.assert_sound();
}
