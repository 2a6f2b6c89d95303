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

/// Imports one run that has a result at each of these physical locations, and `more` keys.
fn import_run(repo: &Repo, places: &[Value], more: Value, flags: &[&str]) -> (Option<i32>, Value) {
    let result = |(index, place)| json!({"message": {"text": format!("Result {index}")}, "locations": [{"physicalLocation": place}]});
    let mut run = json!({"tool": {"driver": {"name": "lint"}}, "results": places.iter().enumerate().map(result).collect::<Vec<_>>()});
    run.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    repo.put("report.sarif", json!({"version": "2.1.0", "runs": [run]}).to_string());
    let run = repo.run(&[&["import", "sarif", "report.sarif"], flags].concat());
    (run.status, json!(each(&run.json()["warnings"], "kind")))
}

fn at_line(uri: &str, line: usize) -> Value {
    json!({"artifactLocation": {"uri": uri, "uriBaseId": "SRC"}, "region": {"startLine": line}})
}

#[test]
fn offsets_count_the_file_as_it_is_on_disk() {
    let repo = project();
    repo.put("a.txt", "😀😀\r\ntwo\r\nthree\r\nfour\r\n");
    let at = |region| json!({"artifactLocation": {"uri": "a.txt"}, "region": region});
    let places = [
        json!({"charOffset": 6, "charLength": 5}),
        json!({"byteOffset": 15, "byteLength": 9}),
        json!({"charOffset": 99}),
    ];
    assert_eq!(import_run(&repo, &places.map(at), json!({}), &[]), (Some(0), json!([])));
    assert_eq!(drifts(&repo), ["intact a.txt 2", "intact a.txt 3-4"]);
}

#[test]
fn a_path_is_read_from_its_base_and_from_the_root_that_the_analyser_had() {
    let repo = project();
    repo.put("cache.rs", EVICT);
    let base = |uri: String| json!({"originalUriBaseIds": {"SRC": {"uri": uri}}});
    let here = base(format!("file://{}/", repo.path("src").display()));
    assert_eq!(import_run(&repo, &[at_line("cache.rs", 1)], here, &[]), (Some(0), json!([])));
    let elsewhere = (Some(0), json!(["other-root"]));
    assert_eq!(
        import_run(&repo, &[at_line("cache.rs", 2)], base("file:///ci/p/src/".into()), &[]),
        elsewhere
    );
    assert_eq!(import_run(&repo, &[at_line(r"D:\a\p\src\cache.rs", 3)], json!({}), &[]), elsewhere);

    let namesake = [at_line("file:///usr/share/cache.rs", 4)];
    assert_eq!(import_run(&repo, &namesake, json!({}), &[]), (Some(1), json!(["nothing-cited"])));
    assert_eq!(
        import_run(&repo, &namesake, json!({}), &["--source-root", "/usr/share"]),
        (Some(0), json!([]))
    );
    assert_eq!(
        drifts(&repo),
        ["intact cache.rs 4", "intact src/cache.rs 1", "intact src/cache.rs 2", "intact src/cache.rs 3"]
    );
}

#[test]
fn a_run_that_failed_does_not_read_as_a_clean_one() {
    let repo = project();
    assert_eq!(import_run(&repo, &[], json!({}), &[]), (Some(0), json!([])));
    for failed in [json!({"invocations": [{"executionSuccessful": false}]}), json!({"results": null})] {
        assert_eq!(import_run(&repo, &[], failed, &[]), (Some(1), json!(["failed-run"])));
    }
    let doubtful = json!({
        "invocations": [{"toolExecutionNotifications": [{"level": "error", "message": {"text": "No parser"}}]}],
        "versionControlProvenance": [{"revisionId": "0123456789"}],
    });
    assert_eq!(import_run(&repo, &[], doubtful, &[]), (Some(0), json!(["tool-error", "other-revision"])));
}

#[test]
fn the_export_keeps_to_the_limits_of_github() {
    let repo = project();
    let long = "{é} ".repeat(400);
    let input = json!({"finding_id": "long", "symptom": long, "root_cause": long, "severity": "LOW", "citations": ["src/cache.rs"]});
    repo.pipe(&["add-finding"], input).ok();
    let run = repo.json(&["export", "sarif"])["runs"][0].take();
    let text = |key: &str| run["tool"]["driver"]["rules"][0][key]["text"].as_str().unwrap();
    for key in ["shortDescription", "fullDescription"] {
        assert!(
            (1020..=1024).contains(&text(key).chars().count()) && text(key).ends_with('…'),
            "{}",
            text(key)
        );
    }
    assert_eq!(text("help").matches("{{é}}").count(), 800);
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 1);
}
