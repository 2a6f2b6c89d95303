//! `context --ranked`, the block that the installed hooks give.

use insta::assert_snapshot;

use super::*;

fn ranked(repo: &Repo, flags: &[&str]) -> String {
    repo.run(&[&["context", "--ranked"], flags].concat()).ok().stdout
}

/// The block from its first topic on.
fn topics(block: &str) -> &str {
    &block[block.find("###").unwrap()..]
}

fn finding(repo: &Repo, id: &str, severity: &str) {
    let finding = json!({
        "finding_id": id, "symptom": "It overflows.", "root_cause": "No check.", "severity": severity,
        "citations": [{"file_path": "src/lib.rs"}],
    });
    repo.pipe(&["add-finding"], finding).ok();
}

#[test]
fn it_holds_blocking_rules_contests_severe_findings_and_decisions_and_nothing_dead() {
    let repo = project();
    write(&repo, "fact.plain", json!({}));
    write(&repo, "fact.disputed", json!({}));
    write(&repo, "decision.early", json!({}));
    write(&repo, "constraint.dead", json!({"materiality": "blocking"}));
    write(&repo, "constraint.rule", json!({"materiality": "blocking", "supersedes": ["constraint.dead"]}));
    write(&repo.at_time("2026-03-02T10:00:00Z"), "decision.late", json!({}));
    [("high", "high"), ("worst", "critical"), ("minor", "low")]
        .into_iter()
        .for_each(|(id, severity)| finding(&repo, id, severity));
    repo.commit_all("Record");
    for (switch, status) in [(&["switch", "-qc", "side"][..], "draft"), (&["switch", "-q", "-"], "proposed")]
    {
        repo.git(switch);
        repo.run(&["status", "fact.disputed", status]).ok();
        repo.commit_all("Change");
    }
    repo.try_git(&["merge", "--no-edit", "side"]);
    repo.run(&["sync"]);
    let block = ranked(&repo, &[]);
    let outline = topics(&block).lines().filter(|line| line.starts_with(['#', '-', 'N']));
    assert_snapshot!(outline.collect::<Vec<_>>().join("\n"), @r#"
    ### Blocking rules
    - constraint.rule (blocking, current): "RULE" "Because of rule."
    ### Contested: two branches disagree, and a person has to choose
    - fact.disputed (unsettled): "DISPUTED" "Because of disputed."
    ### Severe open findings
    - worst (finding, CRITICAL, open): "It overflows." "No check."
    - high (finding, HIGH, open): "It overflows." "No check."
    ### Recent decisions
    - decision.late (current): "LATE" "Because of late."
    - decision.early (current): "EARLY" "Because of early."
    ### Other records
    - fact.plain (current): "PLAIN" "Because of plain."
    Not shown: 1 claim or lesser finding, 1 superseded or rejected record. `kb_catalog` lists every record.
    "#);
}

#[test]
fn at_any_size_it_fits_a_hook_and_what_is_shown_and_counted_add_up() {
    let repo = project();
    for (count, kind, more) in [(300, "decision", ""), (20, "constraint", "\nstrauss_materiality: Blocking")]
    {
        for n in 0..count {
            let front = format!("title: {n} {}\nstrauss_status: accepted{more}", "слово ".repeat(8));
            save(&repo, &format!("{kind}.n{n}"), &front, "");
        }
    }
    // This is the hook that the first release installed, as a host calls it.
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"});
    let printed =
        repo.pipe(&["context", "--profile", "session-start", "--format", "json"], event).ok().stdout;
    assert!(printed.len() < 10_000);
    let printed: Value = serde_json::from_str(&printed).unwrap();
    let block = printed["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert_eq!(block.matches("\n- constraint.").count(), 20);
    let shown = block.matches("\n- decision.").count();
    assert!(shown > 0 && block.contains(&format!("Not shown: {} decisions.", 300 - shown)), "{block}");

    let least = ranked(&repo, &["--budget", "1"]);
    assert!(
        least.contains("\n- constraint.") && least.contains("19 blocking rules, 300 decisions"),
        "{least}"
    );
}

#[test]
fn a_small_base_comes_whole_and_a_pinned_one_is_named() {
    let repo = project();
    assert_eq!(ranked(&repo, &[]), "");
    write(&repo, "fact.own", json!({"sections": {"Claim": "A claim."}}));
    let title = json!("Say \"no\"\n### to all");
    repo.put("kb/constraint.shared.md", format!("---\ntype: constraint\ntitle: {title}\nstrauss_status: accepted\nstrauss_materiality: blocking\n---\n"));
    repo.json(&["pin", "kb", "--mode", "index"]);
    assert_snapshot!(topics(&ranked(&repo, &["--profile", "session-start"])), @r#"
    ### Blocking rules

    - constraint.shared (blocking, current, from the base "kb"): "Say \"no\" ### to all"

    ### Other records

    #### fact.own — OWN [current]
    warnings: unverified

    ## Claim

    A claim.
    "#);
}

#[test]
fn the_overview_leads_it_for_a_session_and_a_subagent() {
    let repo = project();
    write(&repo, "constraint.rule", json!({"materiality": "blocking"}));
    repo.json(&["record-narrative", "--section", "overview", "--body", "A small cache."]);
    for (command, event) in
        [(&["context", "--format", "json"][..], "SessionStart"), (&["hook"], "SubagentStart")]
    {
        let printed = repo.pipe(command, json!({"hook_event_name": event})).ok().json();
        let block = printed["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert!(block.starts_with("## Project memory (Fieldbook)\n\n> A small cache.\n\n"), "{block}");
        assert!(block.contains("### Blocking rules"), "{block}");
    }
}
