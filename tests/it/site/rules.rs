//! What the site shows of rules: their checks, where they apply, proposals to change them, and what depends on them.

use serde_json::json;

use super::Site;
use crate::support::Repo;

#[test]
fn a_check_shows_how_it_stands_and_a_violation_leads_to_its_places() {
    let repo = Repo::new();
    let checks = json!([{"paths": ["src/**"], "pattern": "unwrap", "max": 0}]);
    repo.pipe(
        &["write", "constraint"],
        json!({"slug": "calm", "title": "Never panic", "why": "A server.", "checks": checks}),
    )
    .ok();
    let citations = json!([{"file_path": "src/lib.rs"}]);
    let claim = json!({"claim_id": "c", "statement": "Nothing unwraps.", "epistemic_kind": "observation", "citations": citations, "checks": checks});
    repo.pipe(&["add-claim"], claim).ok();
    let (site, pages) = (Site::serve(&repo), ["/records/constraint.calm.html", "/claims/c.html"]);
    for page in pages {
        let text = site.text(page);
        assert!(
            text.contains("Checks 1 Lines that match unwrap in src/**: none") && text.contains(" holds "),
            "{text}"
        );
    }

    repo.put("src/new.rs", "fn f() {\n    g().unwrap();\n}\n");
    assert!(site.text("/").contains("Checks that fail 2 Never panic"));
    for page in pages {
        assert!(site.text(page).contains("Violated. 1 line matches unwrap"), "{page}");
        let file = site.text(&site.follow(page, "src/new.rs:2"));
        assert!(
            file.contains("Never panic") && file.contains("Nothing unwraps.") && file.contains("violated"),
            "{file}"
        );
    }
    let review = site.run_command(pages[0], "fieldbook review", &repo);
    assert!(review.status == Some(1) && review.stdout.contains("constraint.calm"), "{review}");
}

#[test]
fn a_glob_anchor_says_what_it_covers_and_is_on_the_page_of_each_file() {
    let repo = Repo::new();
    repo.put("src/deep/more.rs", "fn more() {}\n");
    repo.put("src/notes.txt", "Text.\n");
    let rule = json!({"slug": "style", "title": "Format it", "why": "Less noise.", "anchors": [{"file": "src/**/*.rs"}]});
    repo.pipe(&["write", "constraint"], rule).ok();
    let (site, page) = (Site::serve(&repo), "/records/constraint.style.html");
    assert!(site.text(page).contains("It applies to 2 files."));
    assert_eq!(site.follow(page, "src/**/*.rs"), site.file_page("src/"));
    assert_eq!(site.follow(&site.file_page("src/deep/more.rs"), "Format it"), page);
    assert!(!site.html(&site.file_page("src/")).contains("notes.txt</a>"));
}

#[test]
fn drift_names_its_commit_and_its_command_accepts_the_change() {
    let repo = Repo::new();
    let anchors = json!([{"file": "src/lib.rs", "symbol": "add"}]);
    repo.pipe(
        &["write", "fact"],
        json!({"slug": "sum", "title": "It adds", "why": "Why.", "anchors": anchors}),
    )
    .ok();
    repo.put("src/lib.rs", repo.read("src/lib.rs").replace("a + b", "b + a"));
    let commit = repo.commit_all("Swap");
    let (site, page) = (Site::serve(&repo), "/records/fact.sum.html");
    assert!(site.text(page).contains(&format!("changed in {commit:.10}")));
    site.run_command(page, "fieldbook reanchor", &repo).ok();
    assert!(!site.text(page).contains("Drifted"));
}

#[test]
fn a_record_shows_its_edits_and_the_changed_code_that_was_accepted_for_it() {
    let repo = Repo::new();
    let check = |max: usize| json!([{"paths": ["src/**"], "pattern": "unwrap", "max": max}]);
    let rule = json!({
        "slug": "sum", "title": "It always adds", "why": "Why.", "materiality": "blocking",
        "anchors": [{"file": "src/lib.rs", "symbol": "add"}], "checks": check(0),
    });
    repo.pipe(&["write", "constraint"], rule).ok();
    let citations = json!([{"file_path": "src/lib.rs", "symbol": "add"}]);
    let claim = json!({"claim_id": "c", "statement": "A sum.", "epistemic_kind": "observation", "citations": citations});
    let evidence = repo.pipe(&["add-claim"], claim).ok().json()["evidence_ids"][0].take();
    let start = repo.commit_all("Record");
    let (site, page) = (Site::serve(&repo), "/records/constraint.sum.html");
    assert!(!site.text(page).contains("Changed since"));
    assert!(site.text("/records.html").contains("blocking current"));

    let edit = json!({"title": "It mostly adds", "checks": check(9)});
    repo.pipe(&["edit", "constraint.sum", "--reason", "Too strict."], edit).ok();
    repo.edit("src/lib.rs", "a + b", "a - b");
    repo.json(&["reanchor", "constraint.sum", evidence.as_str().unwrap(), "--note", "Fine by me."]);
    let (text, html) = (site.text(page), site.html(page));
    assert!(text.contains("Changed since it was written 2 reaccepted"), "{text}");
    assert!(text.contains("Old title It always adds New title It mostly adds"), "{text}");
    assert!(text.contains("src/**: none New checks") && text.contains("src/**: at most 9"), "{text}");
    assert!(html.contains("<mark>mostly</mark>") && html.contains("line removed"), "{html}");
    let claim = site.html("/claims/c.html");
    assert!(claim.contains("Fine by me.") && claim.contains("line removed"), "{claim}");
    let history = site.text("/history.html");
    assert!(history.contains("It mostly adds Too strict.") && history.contains("Fine by me."), "{history}");

    assert!(
        history.contains("fieldbook review --range '&lt;main&gt;...HEAD' --fail-on weakened"),
        "{history}"
    );
    repo.commit_all("Weaken");
    assert_eq!(
        repo.run(&["review", "--range", &format!("{start}...HEAD"), "--fail-on", "weakened"]).status,
        Some(1)
    );
}

/// `decision.old`, and an agent's proposal to replace it.
fn with_proposal() -> Repo {
    let repo = Repo::new().at_time("2026-03-01T10:00:00Z");
    repo.as_actor("human:Ada")
        .pipe(&["write-decision"], json!({"slug": "old", "title": "Lock it", "why": "Safe."}))
        .ok();
    let proposal = json!({"slug": "new", "title": "Never lock", "why": "Fast.", "status": "proposed", "supersedes": ["decision.old"]});
    let repo = repo.at_time("2026-04-02T10:00:00Z");
    repo.as_actor("agent:one").pipe(&["write-decision"], proposal).ok();
    repo.at_time("2026-04-03T10:00:00Z")
}

#[test]
fn a_proposal_leads_the_overview_and_its_commands_accept_and_reject_it() {
    let repo = with_proposal();
    let (site, old, new) = (Site::serve(&repo), "/records/decision.old.html", "/records/decision.new.html");
    assert!(site.text("/").contains("Needs attention Proposals to accept or reject 1 Never lock"));
    assert!(site.text(old).contains("It stands until this is accepted: Never lock"));
    assert!(site.text(new).contains("Once it is accepted, it replaces: Lock it"));

    site.run_command(new, "fieldbook status decision.new accepted", &repo).ok();
    assert!(site.text(old).contains("Superseded. Read instead: Never lock"));
    assert!(site.text(new).contains("Status accepted Because A test."));
    assert!(
        site.text("/history.html")
            .contains("Mark as accepted decision Never lock supersedes Lock it A test.")
    );

    repo.at_time("2026-04-04T10:00:00Z").json(&[
        "status",
        "decision.new",
        "rejected",
        "--reason",
        "It lost data.",
    ]);
    assert!(site.text(new).contains("Rejected. It lost data."));
    let history = site.text("/history.html");
    assert!(history.contains("Never lock puts back Lock it It lost data."), "{history}");
    assert!(history.contains("Never lock supersedes Lock it A test."), "{history}");
    let restored = site.text(old);
    assert!(restored.contains("History No longer superseded by Never lock It lost data."), "{restored}");
    assert!(!restored.contains("Because") && !restored.contains("Mark as rejected"), "{restored}");
}

#[test]
fn records_and_history_say_when_and_whose_agent() {
    let repo = with_proposal();
    let site = Site::serve(&repo);
    assert!(site.text("/records.html").contains("Never lock decision · 2 Apr 2026 · agent:one · Fast."));
    let list = site.html("/records.html");
    assert!(list.contains("data-author=\"agents\nagent:one\" data-month=\"2026-04\""), "{list}");
    assert!(list.contains("data-author=\"people\nhuman:Ada\" data-month=\"2026-03\""), "{list}");
    for page in ["/history.html", "/records/decision.new.html"] {
        assert!(site.text(page).contains("agent:one for Test"), "{page}");
    }
    let log = site.run_command("/history.html", "fieldbook log", &repo).ok().stdout;
    assert!(log.contains("decision.new") && !log.contains("decision.old"), "{log}");
}

#[test]
fn a_record_shows_its_typed_links_and_all_that_depends_on_it() {
    let repo = Repo::new();
    repo.write_fact("root");
    for (slug, needs) in [("near", "fact.root"), ("far", "fact.near")] {
        let links = json!([{"target": needs, "rel": "depends_on"}]);
        let anchors = json!([{"file": "src/lib.rs"}]);
        repo.pipe(
            &["write", "fact"],
            json!({"slug": slug, "title": slug, "why": "Why.", "links": links, "anchors": anchors}),
        )
        .ok();
    }
    let (site, root) = (Site::serve(&repo), "/records/fact.root.html");
    let page = site.text(root);
    assert!(page.contains("Typed links 1 near it depends on this record"), "{page}");
    assert!(
        page.contains("What depends on it 2 near directly current far through fact.near current"),
        "{page}"
    );
    assert_eq!(site.follow(root, "src/lib.rs"), site.file_page("src/lib.rs"));
    assert_eq!(site.run_command(root, "fieldbook impact", &repo).ok().json()["total"], 2);

    repo.json(&["status", "fact.near", "rejected"]);
    assert!(site.text(root).contains("Not followed past what no longer stands: near"));
    assert!(
        site.text("/records/fact.far.html")
            .contains("It depends on what no longer holds: fact.near (rejected)")
    );
    assert!(site.text("/").contains("Records to look over 1 far"));
}

#[test]
fn a_change_nearby_is_a_quiet_notice_that_needs_no_attention() {
    let repo = Repo::new();
    repo.put(
        "src/lib.rs",
        "pub fn add(a: u32, b: u32) -> u32 {\n    let limit = 100;\n    (a + b).min(limit)\n}\n",
    );
    repo.commit_all("Add a limit");
    let citations = json!([{"file_path": "src/lib.rs", "line_range": "3"}]);
    let claim = json!({"claim_id": "c", "statement": "It is capped.", "epistemic_kind": "observation", "citations": citations});
    repo.pipe(&["add-claim"], claim).ok();
    repo.put("src/lib.rs", repo.read("src/lib.rs").replace("100", "200"));
    let site = Site::serve(&repo);
    assert!(
        site.text("/claims/c.html").contains("Nearby changed. The cited lines stand, but add has changed")
    );
    site.run_command("/claims/c.html", "fieldbook why", &repo).ok();
    assert!(site.text("/").contains("Nothing is open, contested or in doubt."));
}
