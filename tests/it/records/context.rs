mod ranked;

use insta::assert_snapshot;

use super::*;

fn base() -> Repo {
    let repo = project();
    write(&repo, "fact.old", json!({}));
    write(&repo, "fact.new", json!({"supersedes": ["fact.old"], "sections": {"Claim": "A claim."}}));
    repo
}

/// How each base is shown: the headings of the block, or the list that stands in for it.
fn forms(repo: &Repo, flags: &[&str]) -> String {
    let block = repo.run(&[&["context"], flags].concat()).ok().stdout;
    let named = block.lines().filter(|line| line.starts_with("### ") || line.ends_with("tokens in full"));
    named.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_projects_base_is_shown_without_a_pin() {
    let repo = base();
    assert_snapshot!(repo.at("src").run(&["context"]), @r"
    ## Project memory (Fieldbook)

    Read records through Fieldbook, not from their files: only it says whether one still holds. `kb_query` finds a record by its wording, `kb_pack` gives one with its neighbours, `kb_catalog` lists them all, and `describe_locus` says what is known about a path. In a shell these are `fieldbook query`, `pack`, `catalog` and `why`.

    ### .fieldbook: an index of 2 records

    - [NEW](fact.new.md) — fact · accepted · Because of new.
    - [OLD](fact.old.md) — fact · superseded · Because of old.
    ");
    let whole = repo.run(&["context", "--profile", "session-start"]).stdout;
    assert_snapshot!(whole[whole.find("###").unwrap()..], @r"
    ### .fieldbook: 2 records in full

    #### fact.new — NEW [current]
    warnings: unverified

    ## Claim

    A claim.

    #### Superseded
    - fact.old → fact.new (2026-03-01T10:00:00.000Z)
    ");
    assert_snapshot!(repo.run(&["context", "--budget", "50"]), @r"
    ## Project memory (Fieldbook)

    The records do not fit the 50 tokens of this block, so none is shown.

    - .fieldbook: 2 records, about 54 tokens in full

    Read records through Fieldbook, not from their files: only it says whether one still holds. `kb_query` finds a record by its wording, `kb_pack` gives one with its neighbours, `kb_catalog` lists them all, and `describe_locus` says what is known about a path. In a shell these are `fieldbook query`, `pack`, `catalog` and `why`. `kb_load` gives a whole base, if it fits.
    ");
}

#[test]
fn numbers_come_from_the_flag_then_the_manifest_then_the_profile() {
    let repo = base();
    let (whole, index) = ("### .fieldbook: 2 records in full", "### .fieldbook: an index of 2 records");
    assert_eq!(forms(&repo, &["--profile", "compact"]), index);
    let numbers = json!({"default": {"fullUnderTokens": 900}, "session-start": {"fullUnderTokens": 1}});
    repo.put(".strauss/kb-pins.local.json", json!({"context": numbers}).to_string());
    assert_eq!(forms(&repo, &["--profile", "compact"]), whole);
    assert_eq!(forms(&repo, &["--profile", "session-start"]), index);
    assert_eq!(forms(&repo, &["--profile", "session-start", "--full-under", "900"]), whole);
    repo.put(".strauss/kb-pins.json", json!({"context": {"default": {"budgetTokens": 20}}}).to_string());
    assert!(forms(&repo, &[]).starts_with("- .fieldbook: 2 records, about "));
}

#[test]
fn a_pin_chooses_the_form_and_the_profiles() {
    let repo = base();
    let input = json!({"slug": "a", "title": "A", "why": "B.", "sections": {"Claim": "word ".repeat(400)}});
    repo.pipe(&["write", "fact", "--bundle", "kb"], input).ok();
    repo.json(&["pin", "kb", "--mode", "full", "--profiles", "turn"]);
    repo.json(&["pin", "--mode", "index"]);
    assert_eq!(forms(&repo, &["--profile", "session-start"]), "### .fieldbook: an index of 2 records");
    assert_eq!(
        forms(&repo, &["--profile", "turn"]),
        "### kb: 1 record in full\n### .fieldbook: an index of 2 records"
    );
    assert!(
        forms(&repo, &["--profile", "turn", "--budget", "400"]).starts_with("### kb: an index of 1 record\n")
    );
}

#[test]
fn a_hook_gets_json_or_nothing() {
    assert_eq!(project().run(&["context", "--format", "json"]).to_string(), "");
    let repo = base();
    let block = repo.run(&["context"]).stdout;
    assert_eq!(
        repo.json(&["context", "--format", "json"]),
        json!({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": block}})
    );
    assert_eq!(repo.json(&["context", "--format=json", "--event=sessionStart"])["additional_context"], block);
}

#[test]
fn a_hook_never_gets_more_than_a_host_keeps() {
    let repo = project();
    (0..100).for_each(|n| save(&repo, &format!("fact.n{n}"), &format!("title: {}", "word ".repeat(16)), ""));
    assert!(repo.run(&["context"]).stdout.len() > 10_000);
    assert!(repo.run(&["context", "--format", "json"]).stdout.contains("100 records, about"));
}

#[test]
fn instructions_keep_the_block_between_their_markers() {
    let repo = base();
    let sync = |file: &str| repo.json(&["sync-instructions", file])["action"].take();
    assert_eq!([sync("docs/NEW.md"), sync("docs/NEW.md")], ["created", "unchanged"]);

    repo.put("AGENTS.md", "# Mine\r\n");
    crate::support::symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    assert_eq!(sync("CLAUDE.md"), "appended");
    write(&repo, "fact.later", json!({}));
    assert_eq!(sync("CLAUDE.md"), "replaced");
    let text = repo.read("AGENTS.md");
    assert!(text.starts_with("# Mine\r\n\r\n<!-- fieldbook:begin -->\r\n") && text.contains("fact.later"));

    repo.put("OLD.md", "a\n<!-- strauss-kb:begin -->\nold\n<!-- strauss-kb:end -->\nb\n");
    assert_eq!(sync("OLD.md"), "replaced");
    assert!(
        repo.read("OLD.md").ends_with("<!-- strauss-kb:end -->\nb\n")
            && !repo.read("OLD.md").contains("fieldbook:begin")
    );

    std::fs::remove_dir_all(repo.path(".fieldbook")).unwrap();
    assert_eq!([sync("AGENTS.md"), sync("NONE.md")], ["removed", "unchanged"]);
    assert_eq!((repo.read("AGENTS.md").as_str(), repo.path("NONE.md").exists()), ("# Mine\r\n", false));
}

#[test]
fn instructions_with_a_stray_marker_or_behind_a_link_to_elsewhere_are_refused() {
    let repo = base();
    repo.put("AGENTS.md", "<!-- fieldbook:begin -->\nMine.\n");
    assert!(repo.run(&["sync-instructions", "AGENTS.md"]).refused("unreadable").contains("line 1"));
    crate::support::symlink(repo.home().join(".gitconfig"), repo.path("CLAUDE.md")).unwrap();
    repo.run(&["sync-instructions", "CLAUDE.md"]).refused("untrusted");
}

#[test]
fn a_base_that_cannot_be_opened_is_not_taken_for_an_absent_one() {
    let repo = base();
    repo.json(&["sync-instructions", "AGENTS.md"]);
    std::fs::remove_file(repo.path(".fieldbook/log.jsonl")).unwrap();
    crate::support::symlink("../AGENTS.md", repo.path(".fieldbook/log.jsonl")).unwrap();
    repo.run(&["sync-instructions", "AGENTS.md"]).refused("untrusted");

    repo.put("kb/fact.other.md", "---\ntype: fact\n---\n");
    repo.json(&["pin", "kb"]);
    let context = repo.run(&["context"]).ok();
    assert!(context.stdout.contains("fact.other") && context.stdout.contains("bundlePath"), "{context}");
    assert!(context.stderr.contains("symbolic link"), "{context}");
}
