//! What every command says about one populated base, on each surface.
//!
//! The project under `tests/frozen/fc6786c` was written by that release, through `scripts/freeze-project`.
//! A snapshot that changes here is a change that users see.

use std::collections::HashMap;
use std::fs;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::support::{BINARY, Repo, Run};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/fc6786c");
pub const READS: &str = include_str!("transcripts/reads.txt");
pub const WRITES: &str = include_str!("transcripts/writes.txt");

/// A fresh clone of the frozen project, with every clock stopped and an Amanuensis store beside it.
pub fn populated() -> Repo {
    let now = "2026-04-01T12:00:00Z";
    let repo = Repo::without_git().at_time(now).as_actor("agent:reader").with_env("NO_COLOR", "1");
    let repo = repo.with_env("GIT_AUTHOR_DATE", now).with_env("GIT_COMMITTER_DATE", now);
    repo.git(&["init", "-q"]);
    let history = fs::read(format!("{FROZEN}/history.fast-export")).unwrap();
    repo.finish(repo.command("git").args(["fast-import", "--quiet"]), &history).ok();
    repo.git(&["reset", "-q", "--hard"]);
    let amanuensis = rusqlite::Connection::open(repo.outside("amanuensis.db")).unwrap();
    amanuensis.execute_batch(include_str!("survey/amanuensis/tables.sql")).unwrap();
    let rows = "
        INSERT INTO subsystems (id, name, status) VALUES ('B-01', 'Billing', 'mapped');
        INSERT INTO findings (finding_id, subsystem_id, symptom, root_cause, severity, status)
        VALUES ('B01-1', 'B-01', 'Bills come twice.', 'A retry.', 'LOW', 'confirmed-bug');";
    amanuensis.execute_batch(rows).unwrap();
    repo
}

/// JSON with one line for each of its members, and for each item of a list among them.
fn by_lines(json: &Value) -> String {
    let items = |list: &[Value]| list.iter().map(|item| format!("  {item}\n")).collect::<String>();
    let member = |(key, value): (&String, &Value)| match value {
        Value::Array(list) if list.iter().any(Value::is_object) => format!("{key}:\n{}", items(list)),
        _ => format!("{key}: {value}\n"),
    };
    match json {
        Value::Object(members) => members.iter().map(member).collect(),
        Value::Array(list) if !list.is_empty() => items(list),
        other => format!("{other}\n"),
    }
}

/// Numbers the ids that are made afresh in each run, and hides the sandbox's path.
///
/// A list sorted by such ids still changes from run to run, so no transcript may print one.
fn steady(repo: &Repo, transcript: &str) -> String {
    let frozen = fs::read_to_string(format!("{FROZEN}/history.fast-export")).unwrap();
    let ids =
        r"\b((ev|claim|finding|note|conflict|session|S|cli)-[0-9a-z]{10}|[0-9a-f-]{36}|[0-9a-f]{20,})\b";
    let mut numbers = HashMap::new();
    let numbered = |found: &Captures| {
        let (id, next) = (&found[0], numbers.len() + 1);
        match frozen.contains(id) {
            true => id.to_owned(),
            false => format!("<id {}>", numbers.entry(id.to_owned()).or_insert(next)),
        }
    };
    let transcript = transcript.replace(repo.outside("").to_str().unwrap(), "$SANDBOX/");
    Regex::new(ids).unwrap().replace_all(&transcript, numbered).replace(BINARY, "fieldbook")
}

/// The shell line, with `fieldbook` standing for the binary under test.
fn with_binary(line: &str) -> String {
    format!("fieldbook() {{ '{BINARY}' \"$@\"; }}; {line}")
}

pub fn run_in_shell(repo: &Repo, line: &str) -> Run {
    repo.finish(repo.command("sh").args(["-c", &with_binary(line)]), b"")
}

/// Runs each line as a shell command, with its output in a pipe.
fn in_pipe(repo: &Repo, commands: &str) -> String {
    let shown = |line: &str| {
        let mut run = run_in_shell(repo, line);
        run.stdout = serde_json::from_str(&run.stdout).map_or(run.stdout, |json| by_lines(&json));
        format!("$ {line}\n{run}\n")
    };
    steady(repo, &commands.lines().map(shown).collect::<String>())
}

/// Runs each line at a terminal, which util-linux's `script` provides.
#[cfg(target_os = "linux")]
fn at_terminal(repo: &Repo, commands: &str) -> String {
    let shown = |line: &str| {
        let command = format!("stty cols 200; {}", with_binary(line));
        let run = repo.finish(repo.command("script").args(["-qec", &command, "/dev/null"]), b"");
        // A progress bar comes only on a slow machine, and ends by clearing its line.
        let screen = run.stdout.rsplit("\x1b[2K").next().unwrap().replace("\r\n", "\n");
        format!("$ {line}\n{screen}\n")
    };
    steady(repo, &commands.lines().map(shown).collect::<String>())
}

#[test]
fn the_transcripts_have_every_command() {
    let help = Repo::without_git().run(&["--help"]).stdout;
    let verbs = help.lines().filter_map(|line| line.strip_prefix("  ")?.split("  ").next());
    for verb in verbs.filter(|verb| !["mcp", "view", "completions"].contains(verb)) {
        let command = format!("fieldbook {verb}");
        assert!(READS.contains(&command) || WRITES.contains(&command), "no transcript has `{verb}`");
    }
}

#[test]
fn reads_in_a_pipe() {
    insta::assert_snapshot!(in_pipe(&populated(), READS));
}

#[test]
fn writes_in_a_pipe() {
    insta::assert_snapshot!(in_pipe(&populated(), WRITES));
}

#[test]
#[cfg(target_os = "linux")]
fn reads_at_a_terminal() {
    insta::assert_snapshot!(at_terminal(&populated(), READS));
}

#[test]
#[cfg(target_os = "linux")]
fn writes_at_a_terminal() {
    insta::assert_snapshot!(at_terminal(&populated(), WRITES));
}

#[test]
fn replies_over_mcp() {
    let repo = populated();
    let mut server = repo.server();
    let calls = [
        ("kb_query", json!({"text": "retry"})),
        ("kb_query", json!({"text": "retry", "includeNonCurrent": true, "limit": 1})),
        ("kb_catalog", json!({"type": "fact"})),
        ("kb_doctor", json!({})),
        ("search", json!({"text": "tries zebra"})),
        ("run_sql", json!({"sql": "SELECT count(*) AS n FROM event_log"})),
        ("kb_show", json!({"conceptId": "fact.taxes"})),
    ];
    let shown = |(tool, arguments): (&str, Value)| {
        let reply = server.request("tools/call", json!({"name": tool, "arguments": arguments}));
        format!("> {tool} {arguments}\n{}\n", by_lines(&reply["result"]))
    };
    insta::assert_snapshot!(steady(&repo, &calls.map(shown).concat()));
}

#[test]
fn the_text_of_the_site() {
    let (repo, tag) = (populated(), Regex::new(r"(?s)<svg.*?</svg>|<[^>]*>").unwrap());
    repo.run(&["view", "--out", "../site"]).ok();
    let page = |href: &str| {
        let html = repo.read(&format!("../site/{href}"));
        let main = &html[html.find("<main").unwrap()..html.find("</main>").unwrap()];
        let lines = tag.replace_all(main, " ").into_owned();
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines: Vec<String> = lines.lines().map(words).filter(|line| !line.is_empty()).collect();
        format!("# {href}\n{}\n\n", lines.join(" | "))
    };
    let listed = repo.read("../site/.fieldbook-site");
    let pages = listed.lines().filter(|href| href.ends_with(".html") && !href.starts_with("evidence/"));
    insta::assert_snapshot!(steady(&repo, &pages.map(page).collect::<String>()));
}

#[test]
fn every_file_is_written_again_as_the_release_wrote_it() {
    let repo = populated();
    repo.git(&["rm", "-rq", ".fieldbook/*.md"]);
    repo.git(&["reset", "-q"]);
    repo.run(&["sync"]).ok();
    assert_eq!(repo.git(&["diff"]), "");
    assert_eq!(repo.status(), "");
}

#[test]
fn the_database_of_the_release_gives_the_answers_of_a_fresh_clone() {
    let (upgraded, fresh) = (populated(), populated());
    upgraded.put(".fieldbook/.local/.gitignore", "*\n");
    upgraded.put(".fieldbook/.local/memory.db", fs::read(format!("{FROZEN}/memory.db")).unwrap());
    let reads = "fieldbook load\nfieldbook next\nfieldbook why src\nfieldbook search tries\nfieldbook log";
    assert_eq!(in_pipe(&upgraded, reads), in_pipe(&fresh, reads));
    upgraded.assert_sound();
}
