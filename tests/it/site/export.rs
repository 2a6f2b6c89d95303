//! The site written as files.

use std::fs;

use serde_json::json;

use super::add_finding;
use crate::support::Repo;
use crate::support::symlink;

#[test]
fn stored_text_stays_text_on_every_page() {
    const HOSTILE: &str =
        "=1|\"'><script>x</script><blink onload=x> ](x) [a](javascript:x) \u{1b}[31m {{ 7*7 }}";
    let repo = Repo::new().as_actor(HOSTILE);
    // Windows allows no quotation mark or angle bracket in a file's name.
    let (file, record) = match cfg!(windows) {
        true => ("src/'&/&lt;.js", ".fieldbook/' &lt;.md"),
        false => ("src/\"><blink>/<blink>.js", ".fieldbook/\"><blink>.md"),
    };
    repo.put(file, "// </pre><blink>\n");
    repo.commit_all("Add a file");
    let sources = json!([{"id": "s", "resource": "javascript:x", "title": HOSTILE}]);
    let input = json!({
        "slug": "a", "title": HOSTILE, "why": HOSTILE, "tags": [HOSTILE], "owner": HOSTILE, "verify": [HOSTILE],
        "sources": sources, "anchors": [{"file": file}], "sections": {"Claim": HOSTILE},
    });
    repo.pipe(&["write", "fact"], input).ok();
    repo.put(
        record,
        "---\ntype: <blink>\ntitle: <blink>\nstale_after: <blink>\n---\n<blink>\n\n[a](fact.a.md)\n",
    );
    add_finding(&repo, "f", HOSTILE);
    let citations = json!([{"file_path": file}]);
    let mut server = repo.server();
    for (tool, arguments) in [
        (
            "upsert_subsystem",
            json!({"id": "s", "name": HOSTILE, "purpose": HOSTILE, "scope": HOSTILE, "layer": HOSTILE}),
        ),
        ("upsert_subsystem", json!({"id": "t", "name": "T"})),
        (
            "add_files_to_scope",
            json!({"subsystem_id": "s", "files": [{"file_path": file, "why_in_scope": HOSTILE}]}),
        ),
        (
            "add_claim",
            json!({"subsystem_id": "s", "statement": HOSTILE, "epistemic_kind": "observation", "citations": citations}),
        ),
        (
            "define_term",
            json!({"subsystem_id": "s", "term": "\"><blink>", "gloss": HOSTILE, "citations": citations}),
        ),
        ("record_narrative", json!({"subsystem_id": "s", "section": "structure", "body": HOSTILE})),
        ("record_challenge", json!({"finding_id": "f", "challenge": HOSTILE, "outcome": "survived"})),
        (
            "upsert_seam",
            json!({"id": "x", "shared_object": HOSTILE, "party_a": "s", "party_b": "t", "a_reads": HOSTILE}),
        ),
        ("add_field_note", json!({"category": "<blink>", "observation": HOSTILE, "location": HOSTILE})),
    ] {
        server.call(tool, arguments);
    }
    repo.json(&["view", "--out", "../site"]);
    let pages = repo.read("../site/.fieldbook-site");
    let pages: Vec<String> = pages
        .lines()
        .filter(|it| it.ends_with(".html"))
        .map(|it| repo.read(&format!("../site/{it}")))
        .collect();
    for page in &pages {
        let main = page.split_once("<title>").unwrap().1;
        for forbidden in ["<script>", "<blink", "href=\"javascript", "href=\"x", "\u{1b}", " style="] {
            assert!(!main.contains(forbidden), "{forbidden}: {main}");
        }
    }
    let shown = "&lt;script&gt;x&lt;/script&gt;&lt;blink onload=x&gt; ](x) [a](javascript:x)";
    assert!(pages.iter().filter(|page| page.contains(shown)).count() >= 12);
}

#[test]
fn an_export_replaces_only_its_own_files() {
    let repo = Repo::new().at_time("2026-03-01T10:00:00Z");
    repo.put(".fieldbook/fact.gone.md", "---\ntype: fact\n---\n");
    assert_eq!(
        repo.json(&["view", "--out", "site"])["index"],
        repo.path("site").join("index.html").to_str().unwrap()
    );
    let files = repo.read("site/files.html");
    assert!(repo.path("site/records/fact.gone.html").exists());

    fs::remove_file(repo.path(".fieldbook/fact.gone.md")).unwrap();
    repo.put("site/records/mine.html", "Mine.");
    repo.put(
        "site/.fieldbook-site",
        repo.read("site/.fieldbook-site") + "../src/lib.rs\nrecords/../../src/lib.rs\n",
    );
    repo.json(&["view", "--out", "site"]);
    assert!(!repo.path("site/records/fact.gone.html").exists());
    assert!(repo.path("site/records/mine.html").exists() && repo.path("src/lib.rs").exists());
    assert_eq!(repo.read("site/files.html"), files, "the site counts itself among the project's files");

    repo.write_fact("a");
    symlink("../src", repo.path("site/findings")).unwrap();
    for (dir, why) in [
        ("site", "link"),
        ("src", "not a site"),
        ("src/lib.rs", "not a folder"),
        (".fieldbook/site", "inside the base"),
    ] {
        assert!(repo.run(&["view", "--out", dir]).refused("invalid_input").contains(why), "{dir}");
    }
}
