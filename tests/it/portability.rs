//! What must hold on every system. None of these needs git, so `scripts/check-windows` runs them all.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::audit::{LOG, files_under};
use crate::support::{Repo, Server};

const CODE: &str = "pub fn add(a: u32, b: u32) -> u32 {\n    a + b\n}\n";

fn project() -> Repo {
    let repo = Repo::without_git();
    repo.put("src/sums/lib.rs", CODE);
    repo
}

fn anchored(slug: &str, file: &str) -> Value {
    json!({"slug": slug, "title": slug, "why": "A test needs it.", "anchors": [{"file": file, "symbol": "add"}]})
}

fn drift(repo: &Repo, id: &str) -> Value {
    repo.json(&["show", id])["anchors"][0]["drift"].clone()
}

#[test]
fn a_server_writes_finds_and_sees_what_others_change() {
    let repo = project();
    repo.run(&["init"]).ok();
    let mut server = repo.server();
    server.call("kb_write", json!({"type": "fact", "input": anchored("sums", "src/sums/lib.rs")}));
    repo.write_fact("outside");
    assert_eq!(server.call("search", json!({"text": "outside"}))["items"][0]["id"], "fact.outside");
    let why =
        server.call("describe_locus", json!({"locus": repo.dir.join("src").join("sums").join("lib.rs")}));
    assert_eq!(why["records"][0]["conceptId"], "fact.sums");

    // The file is replaced while this test has it open, as an editor may.
    let open = fs::File::open(repo.path(".fieldbook/fact.sums.md")).unwrap();
    server.call("kb_status", json!({"conceptId": "fact.sums", "status": "rejected"}));
    drop(open);
    // Only NTFS does that on Windows. Elsewhere there, and under Wine, the next sync completes the write.
    if cfg!(windows) {
        server.call("sync", json!({}));
    }
    assert!(repo.read(".fieldbook/fact.sums.md").contains("rejected"));
    assert!(server.close().success());
    repo.assert_sound();
}

#[test]
fn writers_that_start_at_once_lose_nothing() {
    let repo = project();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let repo = &repo;
            scope.spawn(move || {
                repo.write_fact(&format!("first-{writer}"));
                let mut server = repo.server();
                (0..5).for_each(|n| server.write_fact(&format!("later-{writer}-{n}")));
            });
        }
    });
    assert_eq!((repo.record_ids().len(), repo.read(LOG).lines().count()), (24, 24));
    repo.assert_sound();
}

#[test]
fn a_write_that_is_killed_or_fails_anywhere_is_whole_or_absent() {
    let repo = project();
    repo.write_fact("first");
    let write = |repo: &Repo, slug: &str| repo.pipe(&["write", "fact"], anchored(slug, "src/sums/lib.rs"));
    let trace = repo.outside("trace");
    write(&repo.with_env("FIELDBOOK_TEST_TRACE", &trace), "traced").ok();
    let trace = fs::read_to_string(trace).unwrap();
    let points: BTreeSet<&str> = trace.lines().filter(|point| !point.starts_with("intake")).collect();
    assert!(points.contains("write:sync") && points.contains("replace:rename"), "{points:?}");
    for (number, point) in points.into_iter().enumerate() {
        for action in ["kill", "fail"] {
            let (slug, fault) = (format!("{action}-{number}"), format!("{action}@{point}"));
            let run = write(&repo.with_env("FIELDBOOK_TEST_FAULT", &fault), &slug);
            let is_served = repo.record_ids().contains(&format!("fact.{slug}"));
            assert_eq!(is_served, repo.read(LOG).contains(&format!("fact.{slug}\"")), "{fault}");
            if action == "kill" {
                assert!(run.was_killed(), "{fault}: {run}");
            } else {
                assert_eq!(is_served, run.status == Some(0), "{fault}: {run}");
            }
        }
    }
    repo.run(&["sync"]).ok();
    repo.assert_sound();
}

#[test]
fn drift_is_judged_alike_with_either_line_end() {
    let repo = project();
    repo.pipe(&["write", "fact"], anchored("sums", "src/sums/lib.rs")).ok();
    let as_it_was = drift(&repo, "fact.sums");
    for (name, content) in repo.base_files() {
        repo.put(&format!(".fieldbook/{name}"), String::from_utf8(content).unwrap().replace('\n', "\r\n"));
    }
    repo.put("src/sums/lib.rs", CODE.replace('\n', "\r\n"));
    assert_eq!(drift(&repo, "fact.sums"), as_it_was);
    assert_eq!(repo.json(&["show", "fact.sums"])["workingCopy"], false);

    fs::remove_file(repo.path("src/sums/lib.rs")).unwrap();
    repo.put("src/totals/lib.rs", CODE);
    assert_eq!(repo.json(&["show", "fact.sums"])["anchors"][0]["location"]["file_path"], "src/totals/lib.rs");
    repo.put("src/sums/lib.rs", CODE.replace("a + b", "a - b - 1"));
    fs::remove_file(repo.path("src/totals/lib.rs")).unwrap();
    assert_eq!(drift(&repo, "fact.sums"), "changed");
}

#[test]
fn the_log_has_one_spelling_of_a_path() {
    let repo = project();
    repo.pipe(&["write", "fact"], anchored("slashes", r"src\sums\lib.rs")).ok();
    // Only a disk that ignores letter case has the file under this name.
    if repo.path("SRC/Sums/LIB.rs").exists() {
        repo.run(&["add-evidence", "--file-path", "SRC/Sums/LIB.rs", "--symbol", "add"]).ok();
        repo.pipe(&["write", "fact"], anchored("upper", "SRC/Sums/LIB.rs")).ok();
    }
    let address = format!(
        "file:///{}/src/sums/lib.rs",
        repo.dir.to_str().unwrap().replace('\\', "/").trim_start_matches('/')
    );
    let place =
        json!({"physicalLocation": {"artifactLocation": {"uri": address}, "region": {"startLine": 2}}});
    let result = json!({"ruleId": "r", "message": {"text": "It may overflow."}, "locations": [place]});
    let report =
        json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [result]}]});
    repo.put("report.sarif", report.to_string());
    repo.run(&["import", "sarif", "report.sarif"]).ok();

    let log = repo.read(LOG);
    assert!(!log.contains(r"\\") && !log.contains("LIB") && !log.contains("project"), "{log}");
    let why = repo.at("src").json(&["why", "sums/lib.rs"]);
    assert_eq!(why["records"][0]["conceptId"], "fact.slashes");
    assert_eq!(why["notes"][0]["at"], json!(["src/sums/lib.rs:2"]));
    repo.run(&["add-evidence", "--file-path", r"C:\src\lib.rs"]).refused("path_refused");
}

#[test]
fn no_page_gets_a_name_that_windows_keeps_for_a_device() {
    let repo = project();
    let refusal =
        repo.run(&["upsert-subsystem", "--id", "aux", "--name", "Helpers"]).refused("invalid_input");
    assert!(refusal.contains("Windows"), "{refusal}");
    repo.run(&["upsert-subsystem", "--id", "auxiliary", "--name", "Helpers"]).ok();
    repo.write_fact("con");
    repo.run(&["sync"]).ok();
    let pages = repo.base_files();
    repo.run(&["sync"]).ok();
    assert!(pages.contains_key("survey/subsystems/auxiliary.md") && pages == repo.base_files());
}

#[test]
fn a_base_that_was_written_on_linux_opens_whole() {
    let mut files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v4"), "");
    files.remove("memory.db");
    let is_record = |name: &&String| name.ends_with(".md") && !name.contains('/') && *name != "INDEX.md";
    let ids: Vec<&str> = files.keys().filter(is_record).map(|name| name.trim_end_matches(".md")).collect();
    let repo = project();
    repo.replace_folder(".fieldbook", &files);
    let served = repo.record_ids();
    assert!(!ids.is_empty() && ids.iter().all(|id| served.iter().any(|one| one == id)), "{served:?}");
    repo.write_fact("more");
    repo.assert_sound();
}

#[test]
fn a_users_set_up_names_the_program_with_forward_slashes() {
    let repo = project();
    repo.run(&["install", "claude", "--user"]).ok();
    let settings = fs::read_to_string(repo.home().join(".claude/settings.json")).unwrap();
    assert!(settings.contains(&format!("/fieldbook{}", std::env::consts::EXE_SUFFIX)), "{settings}");
    assert!(!settings.contains(r"\\"), "{settings}");
    repo.run(&["install", "claude", "--user"]).ok();
    assert_eq!(fs::read_to_string(repo.home().join(".claude/settings.json")).unwrap(), settings);
}

#[test]
fn a_hook_finds_a_file_however_its_host_spells_the_path() {
    let repo = project();
    repo.pipe(&["write", "fact"], anchored("sums", "src/sums/lib.rs")).ok();
    let dir = repo.dir.to_str().unwrap();
    let mut roots = vec![dir.to_owned()];
    if cfg!(windows) {
        let (drive, rest) = (dir[..1].to_lowercase(), dir[2..].replace('\\', "/"));
        roots.extend([format!("{drive}:{rest}"), format!("/{drive}:{rest}"), format!("/{drive}{rest}")]);
    }
    for root in roots {
        for (tool, input) in [
            ("Read", json!({"file_path": format!("{root}/src/sums/lib.rs")})),
            ("Bash", json!({"command": format!("cat '{root}/src/sums/lib.rs'")})),
            ("PowerShell", json!({"command": r"Get-Content .\src\sums\lib.rs"})),
        ] {
            let event = json!({
                "hook_event_name": "PostToolUse",
                "workspace_roots": [root],
                "tool_name": tool,
                "tool_input": input,
            });
            // PowerShell puts a byte order mark first.
            let run = repo.at(repo.home()).pipe(&["hook"], format!("\u{feff}{event}\r\n")).ok();
            assert!(run.stdout.contains("fact.sums"), "{event}: {run}");
        }
    }
}

#[test]
fn a_server_is_bound_by_the_address_that_an_editor_gives() {
    let repo = project();
    repo.write_fact("here");
    // VS Code writes the drive in lower case, and escapes its colon.
    let mut path = repo.dir.to_str().unwrap().replace('\\', "/");
    if cfg!(windows) {
        path = format!("/{}%3A{}", path[..1].to_lowercase(), &path[2..]);
    }
    let mut server = Server::start(&repo.at(repo.home()), &[]).initialised_with(json!({"roots": {}}));
    let call = server.send_call("kb_list", json!({}));
    let question = server.read_message().unwrap();
    let roots = json!({"roots": [{"uri": format!("file://{path}")}]});
    server.send_line(json!({"jsonrpc": "2.0", "id": question["id"], "result": roots}));
    assert_eq!(server.outcome(call).unwrap()[0]["conceptId"], "fact.here");
}

#[test]
fn a_teammates_file_that_cannot_exist_here_is_only_missing() {
    let repo = project();
    for (number, name) in ["aux.rs", "nul", "con", "a:b.rs"].iter().enumerate() {
        repo.pipe(&["write", "fact"], anchored(&format!("odd-{number}"), &format!("src/{name}"))).ok();
        assert_eq!(drift(&repo, &format!("fact.odd-{number}")), "gone", "{name}");
    }
    repo.run(&["view", "--out", "site"]).ok();
}

#[test]
fn a_site_removes_nothing_outside_its_folder() {
    let repo = project();
    repo.write_fact("a");
    repo.put("kept.html", "");
    repo.put("site/.fieldbook-site", "..\\kept.html\nassets/..\\..\\kept.html\n");
    repo.run(&["view", "--out", "site"]).ok();
    assert!(repo.path("kept.html").exists());
}

#[test]
fn a_name_with_decomposed_accents_is_logged_as_git_lists_it() {
    let (repo, decomposed) = (project(), "src/cafe\u{301}.rs");
    repo.put(decomposed, CODE);
    repo.pipe(&["write", "fact"], anchored("accents", decomposed)).ok();
    let logged = if cfg!(target_vendor = "apple") { "src/caf\u{e9}.rs" } else { decomposed };
    assert_eq!(repo.json(&["show", "fact.accents"])["anchors"][0]["file"], logged);
    assert_eq!(repo.json(&["why", decomposed])["records"][0]["conceptId"], "fact.accents");
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_holds_is_written_later() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    let repo = project();
    repo.write_fact("a");
    let held = fs::File::options().read(true).share_mode(SHARE_READ).open(repo.path(".fieldbook/fact.a.md"));
    let run = repo.run(&["status", "fact.a", "rejected"]).ok();
    assert!(run.stderr.contains("safe in the log"), "{run}");
    assert_eq!(repo.json(&["show", "fact.a"])["status"], "rejected");
    drop(held.unwrap());
    repo.run(&["sync"]).ok();
    assert!(repo.read(".fieldbook/fact.a.md").contains("rejected"));
    repo.assert_sound();
}

#[test]
fn what_a_file_manager_leaves_behind_is_no_base() {
    let repo = project();
    repo.write_fact("outer");
    repo.put("src/.fieldbook/.DS_Store", "");
    assert_eq!(repo.at("src").record_ids(), ["fact.outer"]);
}

#[test]
fn an_absolute_path_is_understood_by_any_way_that_leads_to_the_file() {
    let repo = project();
    repo.pipe(&["write", "fact"], anchored("sums", "src/sums/lib.rs")).ok();
    let ways = ["home/../project/src/sums/lib.rs", "PROJECT/src/sums/lib.rs"].map(|way| repo.outside(way));
    for way in ways.iter().filter(|way| way.exists()) {
        let why = repo.at("src").json(&["why", &format!("{}:add", way.display())]);
        assert_eq!(why["records"][0]["conceptId"], "fact.sums", "{why}");
    }
}
