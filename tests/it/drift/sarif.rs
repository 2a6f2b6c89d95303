use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{EVICT, SIZE, drifts, each, finding, project};
use crate::support::Repo;

#[test]
fn open_findings_are_exported_at_their_present_lines() {
    let repo = project();
    let cite = |symbol| json!({"file_path": "src/cache.rs", "symbol": symbol});
    finding(&repo, "hot-entries", json!([cite("size"), cite("evict")]));
    finding(&repo, "accepted", json!([cite("evict")]));
    let accept =
        json!({"finding_id": "accepted", "status": "confirmed-acceptable", "resolution_note": "Rare."});
    repo.pipe(&["update-finding-status"], accept).ok();
    repo.put("src/cache.rs", "");
    repo.put("src/new policy.rs", format!("\n\n{EVICT}"));

    let log = repo.json(&["export", "sarif"]);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(each(&log["runs"][0]["tool"]["driver"]["rules"], "id"), ["hot-entries"]);
    assert_snapshot!(format!("{:#}", log["runs"][0]["results"]), @r#"
    [
      {
        "ruleId": "hot-entries",
        "ruleIndex": 0,
        "level": "error",
        "message": {
          "text": "Hot entries are evicted.\n\nRoot cause: `evict` ignores {{use}}.\n\nThe cited code has changed since this was recorded."
        },
        "locations": [
          {
            "id": 0,
            "physicalLocation": {
              "artifactLocation": {
                "uri": "src/new%20policy.rs",
                "uriBaseId": "%SRCROOT%"
              },
              "region": {
                "startLine": 3,
                "endLine": 6
              }
            },
            "properties": {
              "drift": "moved"
            }
          }
        ],
        "relatedLocations": [
          {
            "id": 1,
            "physicalLocation": {
              "artifactLocation": {
                "uri": "src/cache.rs",
                "uriBaseId": "%SRCROOT%"
              }
            },
            "properties": {
              "drift": "gone"
            }
          }
        ],
        "partialFingerprints": {
          "fieldbookFinding/v1": "hot-entries"
        },
        "properties": {
          "severity": "HIGH",
          "subsystem_id": null,
          "drifted": true
        }
      }
    ]
    "#);
}

/// A report in the shape that ruff gives: absolute `file:` addresses.
fn report(repo: &Repo, results: &[(&str, &str, usize)]) {
    let result = |(rule, path, line): &(&str, &str, usize)| {
        let physical = json!({
            "artifactLocation": {"uri": format!("file://{}", repo.path(path).display())},
            "region": {"startLine": line, "startColumn": 5, "endLine": line, "endColumn": 9},
        });
        json!({"ruleId": rule, "level": "error", "message": {"text": "Looks wrong"}, "locations": [{"physicalLocation": physical}]})
    };
    let run = json!({"tool": {"driver": {"name": "lint"}}, "results": results.iter().map(result).collect::<Vec<_>>()});
    repo.put("report.sarif", json!({"version": "2.1.0", "runs": [run]}).to_string());
}

fn import(repo: &Repo) -> Value {
    let outcome = repo.json(&["import", "sarif", "report.sarif"]);
    json!([outcome["imported"], outcome["already_known"], each(&outcome["skipped"], "rule")])
}

#[test]
fn results_become_notes_once_even_when_their_lines_move() {
    let repo = project();
    let uncitable = [("OUT", "/elsewhere/a.rs", 1), ("PAST", "src/cache.rs", 99)];
    report(&repo, &[("R1", "src/cache.rs", 2), ("R1", "src/cache.rs", 6), uncitable[0], uncitable[1]]);
    assert_eq!(import(&repo), json!([2, 0, ["OUT", "PAST"]]));
    assert_eq!(drifts(&repo), ["intact src/cache.rs 2", "intact src/cache.rs 6"]);
    let note = repo.json(&["get-survey", "notes"])["items"][0].take();
    assert_eq!([&note["category"], &note["observation"]], ["lint", "R1: Looks wrong"]);

    let log = repo.read(".fieldbook/log.jsonl");
    assert_eq!(import(&repo), json!([0, 2, ["OUT", "PAST"]]));
    assert_eq!(repo.read(".fieldbook/log.jsonl"), log);

    repo.put("src/cache.rs", format!("use cache::Cache;\n{EVICT}{SIZE}"));
    report(&repo, &[("R1", "src/cache.rs", 1), ("R1", "src/cache.rs", 3), ("R1", "src/cache.rs", 7)]);
    assert_eq!(import(&repo), json!([1, 2, []]));
}

#[test]
fn a_file_that_is_no_report_is_refused_and_makes_no_base() {
    let repo = project();
    repo.run(&["import", "sarif", "missing.sarif"]).refused("io");
    repo.run(&["import", "sarif", "src/cache.rs"]).refused("invalid_json");
    assert_eq!(repo.json(&["export", "sarif"])["runs"][0]["results"], json!([]));
    assert_eq!(repo.status(), "");
}
