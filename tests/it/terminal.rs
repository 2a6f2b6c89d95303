//! What a person sees at a real terminal, which util-linux's `script` provides.
#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::{BINARY, Repo};

/// Runs each command in a window of 64 columns, and gives the transcript.
fn at_terminal(repo: &Repo, commands: &[&str]) -> String {
    let shown = |words: &&str| {
        let line = format!("stty cols 64 rows 24; '{BINARY}' {words}");
        let run = repo.finish(repo.command("script").args(["-qec", &line, "/dev/null"]), b"");
        format!("$ fieldbook {words}\n{}\n", run.stdout.replace("\r\n", "\n"))
    };
    commands.iter().map(shown).collect()
}

fn project() -> Repo {
    let repo = Repo::new().at_time("2026-03-04T05:06:07Z").as_actor("agent:a").with_env("NO_COLOR", "1");
    let old = json!({"slug": "signed", "title": "Add signed numbers", "why": "Refunds are negative."});
    let new = json!({
        "slug": "unsigned", "title": "Add unsigned numbers", "supersedes": ["decision.signed"],
        "why": "Refunds have a type of their own now, so no amount is ever below zero.",
        "anchors": [{"file": "src/lib.rs", "symbol": "add"}], "tags": ["money"],
    });
    repo.at_time("2026-02-03T04:05:06Z").pipe(&["write-decision"], old).ok();
    repo.pipe(&["write-decision"], new).ok();
    repo
}

#[test]
fn records_are_laid_out_for_reading() {
    let commands = [
        "query numbers",
        "show decision.unsigned",
        "list",
        "log",
        "catalog",
        "status decision.unsigned proposed",
        "validate",
        "show decision.unsinged",
    ];
    let repo = project();
    insta::assert_snapshot!(at_terminal(&repo, &commands).lines().filter(|line| !line.contains("bundle:") && !line.contains(".fieldbook")).collect::<Vec<_>>().join("\n"), @r#"
    $ fieldbook query numbers
    decision.signed  superseded
      Add signed numbers
      Refunds are negative.
      ! Superseded by decision.unsigned

    decision.unsigned  current
      Add unsigned numbers
      Refunds have a type of their own now, so no amount is ever
      below zero.

    $ fieldbook show decision.unsigned
    decision.unsigned  current
      Add unsigned numbers
      Refunds have a type of their own now, so no amount is ever
      below zero.

      type        decision
      status      accepted
      written     agent:a · 2026-03-04 05:06
      verified    never
      supersedes  decision.signed
      tags        money

      Decision
      Add unsigned numbers

      Rationale
      Refunds have a type of their own now, so no amount is ever
      below zero.

    Anchors
      src/lib.rs#add  intact  src/lib.rs:1-3

    History
      2026-03-04 05:06  write  agent:a for Test

    $ fieldbook list
    decision.signed    superseded  2026-02-03  agent:a
      Add signed numbers
    decision.unsigned  accepted    2026-03-04  agent:a
      Add unsigned numbers

    $ fieldbook log
    2026-02-03 04:05  agent:a for Test  write  decision.signed
    2026-03-04 05:06  agent:a for Test  write  decision.unsigned

    $ fieldbook catalog
    KB Catalog
    2 records: 1 current · 1 superseded

    • decision.signed · decision · Add signed numbers · superseded →
      decision.unsigned
    • decision.unsigned · decision · Add unsigned numbers · current

    $ fieldbook status decision.unsigned proposed
    decision.unsigned is now proposed

    $ fieldbook validate
    No problems.

    $ fieldbook show decision.unsinged
    error[not_found]: there is no record "decision.unsinged"
    hint: Did you mean decision.unsigned or decision.signed?
    `fieldbook catalog` (kb_catalog) lists every id.
    "#);
}

#[test]
fn drift_is_laid_out_with_its_diff_and_its_remedy() {
    let repo = project();
    repo.commit_all("Decide");
    repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a.saturating_add(b)\n}\n");
    insta::assert_snapshot!(at_terminal(&repo, &["why src/lib.rs", "review", "next --limit 1"]), @r#"
    $ fieldbook why src/lib.rs
    src/lib.rs  file  unledgered

    Records
      decision.unsigned  current
        Add unsigned numbers
        Refunds have a type of their own now, so no amount is ever
        below zero.
        ! The code has moved on: src/lib.rs:1-3 (changed)

    Not known
      • no subsystem lists the file, so no survey has read it

    What this cannot justify
      • That the file was read whole: no survey lists it.

    $ fieldbook review
    1 file changed. Knowledge: 1 touched, 1 in doubt, 0 added.

    In doubt
      decision.unsigned  record
        Add unsigned numbers
        changed  src/lib.rs:1-3  src/lib.rs#add
          @@ -1,3 +1,3 @@
           pub fn add(a: u32, b: u32) -> u32 {
          -    a + b
          +    a.saturating_add(b)
           }

    Where it still holds, say why:
      fieldbook reanchor <id> --note <why>

    $ fieldbook next --limit 1
    drifted
      the code under decision.unsigned has drifted (src/lib.rs:1-3
      is changed): read it, and make this call if the knowledge
      still holds (with a `citation` if the code is gone or
      ambiguous); otherwise write a record that supersedes it
      • decision.unsigned  Add unsigned numbers
      src/lib.rs:1-3  changed
        @@ -1,3 +1,3 @@
         pub fn add(a: u32, b: u32) -> u32 {
        -    a + b
        +    a.saturating_add(b)
         }
      fieldbook reanchor --ids '["decision.unsigned"]' --note '<why it still holds>'

    There is more: repeat with --cursor 1
    "#);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let repo = project();
    let list = |repo: &Repo| at_terminal(repo, &["list"]);
    assert!(list(&repo.with_env("NO_COLOR", "")).contains("\x1b[32maccepted\x1b[0m"));
    assert!(!list(&repo).contains('\x1b'));
    assert!(!list(&repo.with_env("NO_COLOR", "").with_env("TERM", "dumb")).contains('\x1b'));
    assert!(at_terminal(&repo, &["list --json"]).contains("\"conceptId\": \"decision.signed\""));
}

#[test]
fn a_hostile_title_stays_text() {
    let repo = project();
    let title = "=1|<script>](x)\x1b[2J\u{9b}";
    repo.pipe(&["write", "fact"], json!({"slug": "x", "title": title, "why": title})).ok();
    let sql = "SELECT title FROM records_current WHERE type = 'fact'";
    let commands = [
        "list",
        "list --json",
        "show fact.x",
        "query script",
        "search script",
        "catalog",
        "pack fact.x",
        "load",
        "index",
    ];
    let shown = at_terminal(&repo, &commands) + &at_terminal(&repo, &[&format!("sql \"{sql}\"")]);
    assert!(shown.contains("=1|<script>](x)␛[2J") && !shown.contains(['\x1b', '\u{9b}']), "{shown}");
    let index = repo.read(".fieldbook/INDEX.md");
    assert!(index.contains("- [\\=1|&lt;script>\\](x)␛\\[2J\u{fffd}](fact.x.md)"), "{index}");
    assert!(repo.run(&["sql", sql, "--format", "csv"]).ok().stdout.contains("\n'=1|"));
}

#[test]
fn next_opens_with_what_needs_a_person_and_shows_only_the_next_rung() {
    let repo = project();
    let check = json!({"paths": ["src/**"], "pattern": "unsafe", "max": 0});
    let rule = json!({"slug": "safe", "title": "No unsafe code", "why": "It is audited.", "checks": [check]});
    repo.pipe(&["write", "constraint"], rule).ok();
    repo.pipe(
        &["write", "requirement"],
        json!({"slug": "offline", "title": "Work offline", "why": "Trains."}),
    )
    .ok();
    repo.run(&["upsert-subsystem", "--id", "sums", "--name", "Sums"]).ok();
    repo.put("src/raw.rs", "unsafe fn raw() {}\n");
    let screen = at_terminal(&repo, &["next"]);
    let position = |text: &str| screen.find(text).unwrap_or_else(|| panic!("no {text:?} in {screen}"));
    let in_order = [
        "Needs a person",
        "  proposal  requirement.offline  agent:a",
        "fieldbook status requirement.offline accepted",
        "\n  violated",
        "\nadvance  sums",
        "For later rungs: ",
    ];
    assert!(in_order.map(position).is_sorted(), "{screen}");
    assert!(screen.contains("`scoping`") && !screen.contains("structural"), "{screen}");

    let json = repo.json(&["next"]);
    assert_eq!(json["proposals"]["items"][0]["id"], "requirement.offline");
    assert!(
        json["steps"].to_string().contains("structural") && !json["steps"].to_string().contains("offline")
    );
}
