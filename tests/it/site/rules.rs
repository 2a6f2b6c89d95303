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
