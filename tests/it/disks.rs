//! A disk that is full, and a checkout that cannot be written.

use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::git_moves::started;
use crate::support::audit::{LOG, fact, files_under};
use crate::support::{BINARY, Repo, Run};

/// Runs `fieldbook` where no file can grow past `blocks` of 512 bytes. A write that would is cut short.
fn with_room_for(blocks: usize, repo: &Repo, words: &[&str], input: &str) -> Run {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    // The `sh` of macOS counts blocks of twice that size.
    let shell = if cfg!(target_vendor = "apple") { "dash" } else { "sh" };
    repo.finish(repo.command(shell).args(["-c", &script, "sh", BINARY]).args(words), input.as_bytes())
}

#[test]
fn a_write_that_does_not_fit_is_refused_whole_or_stands_whole() {
    let input = json!({"slug": "big", "title": "Big", "why": "It is long. ".repeat(9000)}).to_string();
    for layout in ["single", "segments"] {
        let (start, mut outcomes) = (started(layout), Vec::new());
        for blocks in [0, 300, 500, 5000] {
            let repo = start.copy_as("copy");
            repo.json(&["sync"]);
            let before = repo.base_files();
            let run = with_room_for(blocks, &repo, &["write", "fact"], &input);
            if run.status == Some(0) {
                outcomes.push(if run.stderr.contains("safe in the log") { "noted" } else { "written" });
            } else {
                outcomes.push("refused");
                run.refused("io");
                assert!(repo.base_files() == before, "a refusal left something behind");
                repo.pipe(&["write", "fact"], &input).ok();
            }
            repo.json(&["sync"]);
            assert!(repo.read(".fieldbook/fact.big.md").ends_with("It is long.\n"));
            assert_eq!(repo.record_ids(), ["fact.big", "fact.first"]);
            repo.assert_sound();
        }
        assert_eq!(outcomes, ["refused", "refused", "noted", "written"]);
    }
}

#[test]
fn an_export_that_does_not_fit_is_completed_by_a_later_sync() {
    let repo = started("single");
    repo.pipe(&["write", "fact"], json!({"slug": "big", "title": "Big", "why": "Long. ".repeat(30_000)}))
        .ok();
    let text = repo.read(".fieldbook/fact.big.md");
    std::fs::remove_file(repo.path(".fieldbook/fact.big.md")).unwrap();
    repo.record_ids();

    assert!(with_room_for(500, &repo, &["commit", "Full"], "").refused("io").contains("fact.big.md"));
    assert!(
        !repo.path(".fieldbook/fact.big.md").exists() && !repo.path(".fieldbook/.local/replace.tmp").exists()
    );
    assert_eq!(with_room_for(0, &repo, &["list"], "").ok().json().as_array().unwrap().len(), 2);
    repo.json(&["sync"]);
    assert_eq!(repo.read(".fieldbook/fact.big.md"), text);
}

/// Runs `fieldbook` as someone who may not write to the project. Permissions do not bind root, so
/// root hands the sandbox to `nobody`.
fn without_write_access(repo: &Repo, words: &[&str], input: &str) -> Run {
    const NOBODY: u32 = 65534;
    let system =
        |program: &str, words: &[&str]| drop(repo.finish(repo.command(program).args(words), b"").ok());
    let (binary, is_root) = (repo.outside("fieldbook"), rustix::process::geteuid().is_root());
    let mut command = repo.command(if is_root { binary.to_str().unwrap() } else { BINARY });
    if is_root {
        if !binary.exists() {
            system("cp", &[BINARY, binary.to_str().unwrap()]);
        }
        system("chown", &["-R", &NOBODY.to_string(), ".."]);
        command.uid(NOBODY).gid(NOBODY);
    }
    system("chmod", &["-R", "a-w", "."]);
    let run = repo.finish(command.args(words), input.as_bytes());
    system("chmod", &["-R", "u+w", "."]);
    run
}

#[test]
fn a_read_only_checkout_is_read_with_or_without_a_database() {
    let with_database = started("single");
    let without = with_database.clone_as("clone");
    for repo in [without, with_database] {
        // The database, if there is one, has not seen this.
        repo.append(
            LOG,
            &repo.read(LOG).replace("fact.first", "fact.absent").replace("\"id\":\"0", "\"_\":\"0"),
        );
        repo.put(".fieldbook/fact.typed.md", "---\ntype: fact\ntitle: Typed\n---\n");
        let before = files_under(&repo.dir, "");

        let run = |words: &[&str]| without_write_access(&repo, words, "").ok();
        assert_eq!(run(&["list"]).json().as_array().unwrap().len(), 2);
        assert_eq!(run(&["query", "typed"]).json()[0]["conceptId"], "fact.typed");
        assert_eq!(run(&["sql", "SELECT count(*) AS n FROM event_log"]).json()[0]["n"], 2);
        run(&["doctor"]);
        let write = without_write_access(&repo, &["write", "fact"], &fact("x", "x")["input"].to_string());
        assert!(write.refused("io").contains("permission"));
        assert!(files_under(&repo.dir, "") == before);
    }
}
