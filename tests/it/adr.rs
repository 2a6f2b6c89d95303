//! `import adr`.

use serde_json::{Value, json};

use crate::support::Repo;

const IMPORT: &[&str] = &["import", "adr", "docs/adr"];
const FILES: &str = "# 1. Keep jobs in files\n\nDate: 2021-02-03\n\n## Status\n\nAccepted\n\n## Decision\n\nOne file a job.\n";

fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new().at_time("2026-01-01T00:00:00Z");
    files.iter().for_each(|(name, text)| repo.put(&format!("docs/adr/{name}"), text));
    repo
}

fn decisions(repo: &Repo) -> String {
    let sql = "SELECT concept_id, status, superseded_by, substr(generated_at, 1, 10) AS at, title FROM records_current ORDER BY 1";
    repo.run(&["sql", sql, "--format", "csv"]).ok().stdout.replace('\r', "")
}

fn warnings(report: &Value) -> Vec<String> {
    let line = |warning: &Value| ["kind", "file"].map(|key| warning[key].as_str().unwrap()).join(" ");
    report["warnings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn every_style_gives_its_status_date_and_links() {
    let repo = project(&[
        ("0001-files.md", &FILES.replace("Accepted", "Superseded by [2. Redis](0002-redis.md)")),
        (
            "0002-redis.md",
            "---\nstatus: superseded by ADR-0003\ndate: 2022-03-04\ndeciders: [ops]\n---\n# Use Redis\n",
        ),
        (
            "0003-sqs.md",
            "# ADR 3: Use SQS\n\n**Status:** Accepted\n\n**Date:** 5 May 2023\n\nSee [retries](web/0001-retry.md).\n",
        ),
        ("2024-06-07-kafka.md", "# Use Kafka\n\n* Status: rejected\n"),
        ("2024-08-09-nats.md", "# Use NATS\n\nStatus: on ice\n\nDate: 01/02/2024\n"),
        ("web/0001-retry.md", "# Retry twice\n\n## Status\n\nAccepted\n"),
        ("web/0002-backoff.md", "# Back off\n\n## Status\n\nAccepted\n\nSupersedes ADR-1 and ADR-9\n"),
        ("README.md", "# Decisions\n"),
        ("0000-template.md", "# Title\n\n## Status\n\n{status}\n"),
    ]);
    let report = repo.json(IMPORT);
    insta::assert_snapshot!(decisions(&repo), @r"
    concept_id,status,superseded_by,at,title
    decision.0001-files,superseded,decision.0002-redis,2021-02-03,Keep jobs in files
    decision.0002-redis,superseded,decision.0003-sqs,2022-03-04,Use Redis
    decision.0003-sqs,accepted,,2023-05-05,Use SQS
    decision.2024-06-07-kafka,rejected,,2024-06-07,Use Kafka
    decision.2024-08-09-nats,draft,,2026-01-01,Use NATS
    decision.web-0001-retry,superseded,decision.web-0002-backoff,2026-01-01,Retry twice
    decision.web-0002-backoff,accepted,,2026-01-01,Back off
    ");
    assert_eq!(
        warnings(&report),
        [
            "unknown-adr web/0002-backoff.md",
            "unclear-status 2024-08-09-nats.md",
            "unclear-date 2024-08-09-nats.md",
            "no-date web/0001-retry.md",
            "no-date web/0002-backoff.md",
        ]
    );
    assert_eq!(report["skipped"].as_array().unwrap().len(), 2);
    assert_eq!(repo.json(&["validate"]), json!([]));
    assert_eq!(
        repo.json(&["show", "decision.web-0001-retry"])["links"]["incoming"],
        json!(["decision.0003-sqs"])
    );
    insta::assert_snapshot!(repo.read(".fieldbook/decision.0002-redis.md"), @r#"
    ---
    type: decision
    title: Use Redis
    description: Use Redis
    sources:
      - id: adr-0002-redis
        resource: docs/adr/0002-redis.md
    generated:
      by: import:adr
      at: "2022-03-04"
    verified: []
    strauss_status: superseded
    strauss_supersedes:
      - decision.0001-files
    strauss_superseded_by: decision.0003-sqs
    date: 2022-03-04
    deciders:
      - ops
    status: superseded by ADR-0003
    ---
    # Use Redis
    "#);
}

#[test]
fn a_second_run_adds_nothing_even_in_a_clone() {
    let repo = project(&[("0001-files.md", FILES), ("决定.md", "# 决定\n\nStatus: proposed\n")]);
    repo.run(IMPORT).ok();
    repo.run(&["status", "decision.0001-files", "rejected"]).ok();
    repo.commit_all("Import");
    for repo in [repo.clone_as("clone").at_time("2027-01-01T00:00:00Z"), repo] {
        assert_eq!(repo.json(IMPORT)["unchanged"], 2);
        assert_eq!(repo.status(), "");
    }
}

#[test]
fn a_later_run_brings_in_what_changed_and_keeps_edits() {
    let repo = project(&[("0001-files.md", FILES)]);
    repo.run(IMPORT).ok();
    repo.pipe(&["edit", "decision.0001-files", "--reason", "Clearer"], json!({"title": "Our own title"}))
        .ok();
    repo.put("docs/adr/0001-files.md", FILES.replace("Keep jobs", "Keep tasks"));
    repo.put("docs/adr/0002-redis.md", "# Use Redis\n\nStatus: accepted, supersedes 1\n");
    repo.put("docs/adr/0003-sqs.md", "# Use SQS\n\nStatus: proposed\n\nSupersedes ADR 2\n");
    let report = repo.json(IMPORT);
    assert_eq!(
        warnings(&report),
        [
            "not-in-force 0003-sqs.md",
            "changed-in-both 0001-files.md",
            "no-date 0002-redis.md",
            "no-date 0003-sqs.md"
        ]
    );
    insta::assert_snapshot!(decisions(&repo), @r"
    concept_id,status,superseded_by,at,title
    decision.0001-files,superseded,decision.0002-redis,2021-02-03,Our own title
    decision.0002-redis,accepted,,2026-01-01,Use Redis
    decision.0003-sqs,proposed,,2026-01-01,Use SQS
    ");
    assert!(repo.read(".fieldbook/decision.0001-files.md").contains("# 1. Keep tasks"));
}

#[test]
fn another_folder_with_the_same_names_gets_ids_of_its_own() {
    let repo = project(&[("0001-files.md", FILES)]);
    repo.put("api/0001-files.md", FILES.replace("jobs", "uploads"));
    repo.run(IMPORT).ok();
    for _ in 0..2 {
        repo.run(&["import", "adr", "api"]).ok();
        assert_eq!(repo.record_ids(), ["decision.0001-files", "decision.api-0001-files"]);
    }
}

#[test]
fn what_cannot_be_imported_is_named_and_the_rest_comes_in() {
    let repo = project(&[
        ("0001-a.md", "# A\n\nStatus: superseded by 2\n"),
        ("0002-b.md", "# B\n\nStatus: superseded by 1\n"),
        ("0003-broken.md", "---\nstatus: accepted\ntitle: a: b\n---\n# C\n"),
        ("0004-other.rst", "D\n=\n"),
    ]);
    crate::support::symlink("../../src/lib.rs", repo.path("docs/adr/0005-link.md")).unwrap();
    let run = repo.run(IMPORT);
    assert_eq!(run.status, Some(1));
    assert_eq!(
        warnings(&run.json()),
        ["supersession-cycle 0002-b.md", "no-date 0001-a.md", "no-date 0002-b.md"]
    );
    insta::assert_snapshot!(format!("{:#}", run.json()["skipped"]), @r#"
    [
      {
        "file": "0003-broken.md",
        "reason": "line 3: the frontmatter is not valid YAML: mapping values are not allowed in this context; quote a value that holds `: `"
      },
      {
        "file": "0004-other.rst",
        "reason": "only markdown is read; convert it first"
      },
      {
        "file": "0005-link.md",
        "reason": "it is a link, or no plain file"
      }
    ]
    "#);
    assert_eq!(repo.record_ids(), ["decision.0001-a", "decision.0002-b"]);
}

#[test]
fn a_folder_without_adrs_is_refused_and_makes_no_base() {
    let repo = project(&[("README.md", "# Decisions\n")]);
    repo.run(IMPORT).refused("not_found");
    repo.run(&["import", "adr", "docs/nowhere"]).refused("file_not_found");
    assert!(!repo.path(".fieldbook").exists());
}

#[test]
fn each_default_is_named_for_its_file_and_a_date_added_later_comes_in() {
    let partly = FILES.replace("Accepted", "Accepted\n\nPartly replaced in 2022.");
    let unclear = FILES.replace("2021-02-03", "01/02/2021");
    let repo = project(&[
        ("0001-bare.md", "Text.\n"),
        ("0002-partly/README.md", &partly),
        ("0003-unclear.md", &unclear),
    ]);
    assert_eq!(
        warnings(&repo.json(IMPORT)),
        [
            "no-status 0001-bare.md",
            "no-date 0001-bare.md",
            "no-title 0001-bare.md",
            "status-in-doubt 0002-partly/README.md",
            "unclear-date 0003-unclear.md"
        ]
    );
    repo.put("docs/adr/0003-unclear.md", FILES);
    repo.run(IMPORT).ok();
    assert!(decisions(&repo).contains("decision.0003-unclear,accepted,,2021-02-03,"));
}

#[test]
fn a_renumbered_adr_keeps_its_record_and_a_deleted_one_is_named() {
    let repo = project(&[("0001-files.md", FILES), ("0002-old.md", &FILES.replace("jobs", "logs"))]);
    repo.run(IMPORT).ok();
    std::fs::remove_dir_all(repo.path("docs/adr")).unwrap();
    repo.put("docs/adr/0007-files.md", FILES.replace("Accepted", "Rejected").replace("jobs", "tasks"));
    assert_eq!(warnings(&repo.json(IMPORT)), ["renamed 0007-files.md", "missing-adr 0002-old.md"]);
    insta::assert_snapshot!(decisions(&repo), @r"
    concept_id,status,superseded_by,at,title
    decision.0001-files,rejected,,2021-02-03,Keep tasks in files
    decision.0002-old,accepted,,2021-02-03,Keep logs in files
    ");
    repo.run(&["status", "decision.0002-old", "rejected"]).ok();
    let again = repo.json(IMPORT);
    assert_eq!((&again["unchanged"], &again["warnings"]), (&json!(1), &json!([])));
}
