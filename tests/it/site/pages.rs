//! What the pages say.

use serde_json::json;

use super::{Site, add_finding};
use crate::support::Repo;
use crate::transcripts::populated;

#[test]
fn the_overview_names_contests_broken_chains_and_unreadable_text() {
    let repo = Repo::new();
    repo.write_fact("a");
    repo.commit_all("Add a fact");
    let other = repo.clone_as("other");
    for (clone, status) in [(&repo, "rejected"), (&other, "proposed")] {
        clone.json(&["status", "fact.a", status]);
    }
    repo.put(
        ".fieldbook/log.jsonl",
        repo.read(".fieldbook/log.jsonl") + &other.read(".fieldbook/log.jsonl") + "torn\n",
    );
    repo.put(
        ".fieldbook/fact.old.md",
        "---\ntype: fact\nstrauss_status: superseded\nstrauss_superseded_by: fact.lost\n---\n",
    );
    repo.put(".fieldbook/fact.bad.md", "---\ntype: [\n---\n");
    let site = Site::serve(&repo);
    let overview = site.text("/");
    for part in [
        "Contested between branches 1",
        "Text that cannot be read",
        "fact.bad.md",
        "log.jsonl:5",
        "broken chain",
    ] {
        assert!(overview.contains(part), "{part}: {overview}");
    }
    let contested = site.text("/records/fact.a.html");
    assert!(
        contested.contains("status “ rejected ”") && contested.contains("status “ proposed ”"),
        "{contested}"
    );
    assert!(site.text("/records/fact.old.html").contains("Its replacement fact.lost does not exist."));
}

#[test]
fn a_contest_shows_what_differs_at_the_end_of_a_long_body_and_how_to_pick_a_side() {
    let repo = Repo::new();
    let long = "The same words. ".repeat(100);
    let fact = json!({"slug": "a", "title": "A", "why": "Why.", "sections": {"Claim": format!("{long}Keep 3 days.")}});
    repo.pipe(&["write", "fact"], fact).ok();
    repo.commit_all("Add a fact");
    let other = repo.clone_as("other");
    for (clone, days) in [(&repo, 7), (&other, 30)] {
        clone
            .pipe(&["edit", "fact.a"], json!({"sections": {"Claim": format!("{long}Keep {days} days.")}}))
            .ok();
    }
    repo.put(".fieldbook/log.jsonl", repo.read(".fieldbook/log.jsonl") + &other.read(".fieldbook/log.jsonl"));
    let site = Site::serve(&repo);
    let html = site.html("/records/fact.a.html");
    let notice = &html[..html.find("<article").unwrap()];
    assert!(notice.contains("Keep <mark>7</mark> days.") && notice.contains("Keep <mark>30</mark> days."));
    assert!(notice.matches("The same words.").count() < 20, "{notice}");

    site.run_command("/records/fact.a.html", "fieldbook resolve", &repo).ok();
    assert!(!site.text("/records/fact.a.html").contains("Contested"));
}

#[test]
fn a_field_note_and_its_place_link_to_each_other_and_its_text_is_as_typed() {
    let repo = Repo::new();
    let typed = "In __init__.py, a*b*c is _not_ [x](y)\n# 1. as typed";
    for location in ["src/lib.rs:2", "src"] {
        repo.json(&["add-field-note", "--category", "lead", "--observation", typed, "--location", location]);
    }
    let site = Site::serve(&repo);
    for (location, page) in [("src/lib.rs:2", site.file_page("src/lib.rs")), ("src", site.file_page("src/"))]
    {
        assert_eq!(site.follow("/notes.html", location), page);
        assert_eq!(site.follow(&page, &typed.replace('\n', " ")), "/notes.html");
    }
    add_finding(&repo, "f", typed);
    for page in ["/notes.html", "/findings/f.html"] {
        assert!(site.html(page).contains(typed), "{page}");
    }
}

#[test]
fn the_map_marks_a_finding_where_it_is_and_not_where_its_challenge_looked() {
    let repo = Repo::new();
    repo.put("caller/main.rs", "fn main() {}\n");
    repo.commit_all("Add a caller");
    add_finding(&repo, "f", "Adding can overflow.");
    let citations = json!([{"file_path": "caller/main.rs"}]);
    let challenge =
        json!({"finding_id": "f", "challenge": "No check.", "outcome": "survived", "citations": citations});
    repo.pipe(&["record-challenge"], challenge).ok();
    let site = Site::serve(&repo);
    let is_marked = |folder: &str| site.html(&site.file_page(folder)).contains("class=\"flag\"");
    assert_eq!((is_marked("src/"), is_marked("caller/")), (true, false));
}

#[test]
fn a_contradicted_claim_and_a_lapsed_subsystem_are_not_shown_as_sound() {
    let repo = populated();
    let site = Site::serve(&repo);
    let claim = site.html("/claims/one.html");
    let heading = &claim[..claim.find("</header>").unwrap()];
    assert!(heading.contains(">contradicted<") && !heading.contains("badge good"), "{heading}");
    assert_eq!(site.follow("/claims/one.html", "They count differently."), "/notes.html");

    for page in ["/", "/subsystems.html", "/subsystems/cache.html"] {
        assert!(site.html(page).contains(">lapsed<"), "{page}");
    }
    let cache = site.text("/subsystems/cache.html");
    assert!(
        cache.contains("fieldbook update-file-classification") && !cache.contains("passed every gate"),
        "{cache}"
    );
}

#[test]
fn history_says_what_a_write_superseded_and_the_type_of_each_row() {
    let repo = populated();
    let site = Site::serve(&repo);
    let old = site.text("/records/decision.retry-forever.html");
    assert!(old.contains("History Superseded by Retry three times 2 Mar 2026"), "{old}");
    let history = site.text("/history.html");
    assert!(history.contains("Write decision Retry three times supersedes Retry for ever"), "{history}");
    assert!(
        history.contains("Write fact Tax is a fifth") && history.contains("Add claim claim One try."),
        "{history}"
    );
}

#[test]
fn the_overview_leads_to_every_stale_record() {
    let repo = Repo::new();
    for number in 0..60 {
        let text = format!(
            "---\ntype: fact\ntitle: Old {number}.\nstrauss_status: accepted\nstale_after: 2020-01-01\n---\n"
        );
        repo.put(&format!(".fieldbook/fact.n{number}.md"), text);
    }
    let site = Site::serve(&repo);
    let all = site.text(&site.follow("/", "All 60"));
    assert!((0..60).all(|number| all.contains(&format!("Old {number}."))), "{all}");
}

#[test]
fn counts_leave_out_excluded_files_and_retired_concerns() {
    let repo = populated();
    repo.json(&["retire-concern", "--code", "money"]);
    let site = Site::serve(&repo);
    let subsystems = site.text("/subsystems.html");
    // `net` lists four files, of which one is excluded; `cache` has answered `money` and `races`.
    assert!(
        subsystems.contains("unmapped 0 of 3 0 of 1") && subsystems.contains("0 of 1 1 of 1"),
        "{subsystems}"
    );
    assert!(site.text("/files.html").contains("of 6 files as they are now, not counting 1 excluded"));
    assert!(site.text("/").contains("0 examined of 6 files"));
}

#[test]
fn an_imported_adr_has_one_title_and_its_links_to_other_adrs_work() {
    let repo = Repo::new();
    repo.put(
        "docs/adr/0001-Use_Queues.md",
        "# 1. Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nQueue it.\n",
    );
    let body = "# ADR 2: Bound the queue\n\n## Status\n\nAccepted\n\n## Decision\n\nBound [the first](../0001-Use_Queues.md#status).\n";
    repo.put("docs/adr/ops/0002-bound.md", body);
    let imported = repo.json(&["import", "adr", "docs/adr"])["imported"].clone();
    let [first, second] =
        [0, 1].map(|at| format!("/records/{}.html", imported[at]["conceptId"].as_str().unwrap()));
    let site = Site::serve(&repo);
    assert_eq!(site.follow(&second, "the first"), first);
    let html = site.html(&second);
    assert_eq!(html[..html.find("</article>").unwrap()].matches("Bound the queue").count(), 1, "{html}");
}

#[test]
fn the_front_page_leads_with_the_projects_overview() {
    let repo = Repo::new();
    repo.write_fact("a");
    let site = Site::serve(&repo);
    site.run_command("/", "fieldbook record-narrative", &repo).ok();
    assert!(site.text("/").starts_with("What this project knows A test."));
}
