//! Bases that other tools wrote, opened in place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::Repo;

const STRAUSS_KB: [(&str, &str); 4] = [
    (
        "decision.poll.md",
        "---\ntype: decision\ntitle: Poll for jobs\ngenerated:\n  by: 'agent:a'\n  at: 2025-01-02\nverified: []\n\
         strauss_status: superseded\nstrauss_superseded_by: decision.push\n---\n## Decision\n\nPoll for jobs\n",
    ),
    (
        "decision.push.md",
        "---\ntype: decision\ntitle: Push jobs\ndescription: >-\n  Polling wastes\n  a second.\nstrauss_anchors:\n  \
         - file: src/lib.rs\n    hash: \"sha256:00\"\n    lines: 3\nstrauss_links:\n  - target: decision.poll\n    \
         rel: informs\nstrauss_status: accepted\nstrauss_supersedes:\n  - decision.poll\n---\n\n## Decision\n\nPush jobs\n",
    ),
    ("INDEX.md", "# KB Index\n"),
    (
        "log.jsonl",
        "{\"at\":\"2025-01-02T03:04:05.000Z\",\"by\":\"agent:a\",\"operation\":\"write\",\"conceptId\":\"decision.poll\"}\n",
    ),
];

const OKF: [(&str, &str); 7] = [
    ("index.md", "# Shop\n"),
    ("log.md", "# Changes\n"),
    ("tables/index.md", "# Tables\n"),
    (
        "tables/carts.md",
        "---\ntype: Warehouse Table\nsources:\n- resource: https://example.com/carts\n\
         verified: { by: human:a, at: 2025-03-04T05:06:07Z }\nschema_version: 2.10\n---\n\
         Feeds [checkout](/metrics/checkout.md) and [nothing yet](../metrics/later.md).\n",
    ),
    (
        "metrics/checkout.md",
        "---\ntype: Metric\nstatus: stable\ntags: [sales, daily]\n---\nSee [the old one](./old.md).\n",
    ),
    ("metrics/next.md", "---\ntype: Metric\nstatus: draft\n---\n"),
    ("metrics/old.md", "---\ntype: Metric\nstatus: deprecated\n---\nRetired.\n"),
];

fn project(folder: &str, files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    files.iter().for_each(|(name, text)| repo.put(&format!("{folder}/{name}"), text));
    repo.commit_all("Another tool's base");
    repo
}

fn statuses(records: &Value) -> Vec<String> {
    let line = |record: &Value| ["conceptId", "status"].map(|key| record[key].as_str().unwrap()).join(" ");
    records.as_array().unwrap().iter().map(line).collect()
}

/// The frontmatter as another parser reads it, and the body.
fn content(file: &str) -> (Yaml, &str) {
    let Some((yaml, body)) = file.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")) else {
        return (Yaml::Hash(Default::default()), file.trim());
    };
    (YamlLoader::load_from_str(yaml).unwrap().remove(0), body.trim())
}

/// Every key and the body of `original` are in `written`. One value may have become a list of one.
#[track_caller]
fn assert_holds(written: &str, original: &str) {
    let ((keys, body), (original_keys, original_body)) = (content(written), content(original));
    assert_eq!(body, original_body);
    for (key, value) in original_keys.as_hash().unwrap() {
        let kept = &keys[key.as_str().unwrap()];
        assert!(kept == value || *kept == Yaml::Array(vec![value.clone()]), "{key:?} in\n{written}");
    }
}

/// Adopts the base, then has a fresh clone write every record from the log alone. Gives their number.
fn assert_survives(repo: &Repo, folder: &str) -> usize {
    let records = repo.json(&["--bundle", folder, "list"]);
    assert_eq!(repo.status(), "", "a read changes nothing");
    let file = |record: &Value| format!("{folder}/{}.md", record["conceptId"].as_str().unwrap());
    let files: Vec<String> = records.as_array().unwrap().iter().map(file).collect();
    let originals: Vec<String> = files.iter().map(|file| repo.read(file)).collect();
    assert_eq!(repo.json(&["--bundle", folder, "sync"])["adopted"], files.len());
    assert_eq!(repo.git(&["diff", "--name-only", "--", ":!*/INDEX.md", ":!*/log.jsonl"]), "");
    repo.commit_all("Adopt");
    let clone = repo.clone_as("clone");
    files.iter().for_each(|file| fs::remove_file(clone.path(file)).unwrap());
    clone.run(&["--bundle", folder, "sync"]).ok();
    files.iter().zip(&originals).for_each(|(file, original)| assert_holds(&clone.read(file), original));
    assert_eq!(clone.json(&["--bundle", folder, "list"]), records);
    files.len()
}

#[test]
fn a_strauss_kb_base_opens_in_place() {
    let repo = project(".strauss/kb", &STRAUSS_KB);
    assert_eq!(
        statuses(&repo.at("src").json(&["list"])),
        ["decision.poll superseded", "decision.push accepted"]
    );
    let old = repo.json(&["show", "decision.poll"]);
    assert_eq!(
        (&old["supersededBy"], &old["links"]["incoming"]),
        (&json!(["decision.push"]), &json!(["decision.push"]))
    );
    assert_eq!(old["history"][0]["by"], "agent:a");
    assert_eq!(assert_survives(&repo, ".strauss/kb"), 2);
    repo.write_fact("new");
    assert!(repo.read(".strauss/kb/log.jsonl").starts_with(STRAUSS_KB[3].1));
    assert!(repo.path(".strauss/kb/fact.new.md").exists() && !repo.path(".fieldbook").exists());
}

#[test]
fn an_okf_bundle_opens_in_place() {
    let repo = project("shop", &OKF);
    assert_eq!(
        statuses(&repo.json(&["--bundle", "shop", "list"])),
        [
            "metrics/checkout accepted",
            "metrics/next draft",
            "metrics/old superseded",
            "tables/carts accepted"
        ]
    );
    let checkout = repo.json(&["--bundle", "shop", "show", "metrics/checkout"]);
    assert_eq!(checkout["links"]["outgoing"], json!(["metrics/old"]));
    assert_eq!(checkout["links"]["incoming"], json!(["tables/carts"]));
    assert_eq!(
        repo.json(&["--bundle", "shop", "query", "--type", "warehouse table"])[0]["warnings"],
        json!([])
    );
    assert_eq!(assert_survives(&repo, "shop"), 4);
    assert_eq!(repo.read("shop/index.md"), "# Shop\n");
}

fn project_with_copy(of: &Path) -> Repo {
    let repo = Repo::new();
    repo.finish(repo.command("cp").arg("-R").arg(of).arg("sample"), b"").ok();
    repo.finish(repo.command("chmod").args(["-R", "u+w", "sample"]), b"").ok();
    repo.commit_all("A sample");
    repo
}

/// Runs only where `FIELDBOOK_SAMPLES` names a folder of real bases, which are not ours to ship.
#[test]
fn real_bases_open_whole() {
    let Some(samples) = std::env::var_os("FIELDBOOK_SAMPLES").map(PathBuf::from) else {
        return eprintln!("skipped: FIELDBOOK_SAMPLES is not set");
    };
    let records_in = |tool: &str| -> usize {
        let bases = fs::read_dir(samples.join(tool)).unwrap().map(|entry| entry.unwrap().path());
        bases
            .filter(|base| base.is_dir())
            .map(|base| assert_survives(&project_with_copy(&base), "sample"))
            .sum()
    };
    assert_eq!((records_in("strauss-kb"), records_in("okf")), (18 + 5, 53));

    let repo = project_with_copy(&samples.join("madr/decisions"));
    let report = repo.json(&["import", "adr", "sample"]);
    repo.run(&["commit", "Import"]).ok();
    let clone = repo.clone_as("clone");
    assert_eq!(clone.record_ids().len(), 19);
    for imported in report["imported"].as_array().unwrap() {
        let [id, file] = ["conceptId", "file"].map(|key| imported[key].as_str().unwrap());
        assert_holds(&clone.read(&format!(".fieldbook/{id}.md")), &clone.read(&format!("sample/{file}")));
    }
}
