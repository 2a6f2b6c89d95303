//! The GitHub action's script, in a checkout like a runner's: one merge commit, with no branch and no history.

use serde_json::json;

use crate::support::{BINARY, Repo, Run};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/review-action");

/// A valid name, which a shell would take for commands.
const BASE: &str = "main$(touch${IFS}ran);x";

/// A pull request that changes the code behind `decision.add`, while its base changes that behind `decision.sub`.
fn checkout() -> Repo {
    let origin = Repo::new();
    origin.git(&["checkout", "-qb", BASE]);
    origin.put("src/sub.rs", "pub fn sub(a: u32, b: u32) -> u32 {\n    a - b\n}\n");
    for (symbol, file) in [("add", "src/lib.rs"), ("sub", "src/sub.rs")] {
        let anchors = json!([{"file": file, "symbol": symbol}]);
        let input = json!({"slug": symbol, "title": symbol, "why": "A reason.", "anchors": anchors});
        origin.pipe(&["write", "decision"], input).ok();
    }
    origin.commit_all("Decide");
    origin.git(&["checkout", "-qb", "change"]);
    origin.put("src/lib.rs", origin.read("src/lib.rs").replace("a + b", "a * b"));
    origin.commit_all("Multiply");
    origin.git(&["checkout", "-q", BASE]);
    origin.put("src/sub.rs", origin.read("src/sub.rs").replace("a - b", "a / b"));
    origin.commit_all("Divide");
    origin.git(&["checkout", "-q", "--detach"]);
    origin.git(&["merge", "-q", "--no-edit", "change"]);
    origin.git(&["update-ref", "refs/pull/1/merge", "HEAD"]);

    origin.git(&["init", "-q", "../runner"]);
    let runner = origin.at(origin.outside("runner"));
    runner.git(&["remote", "add", "origin", &format!("file://{}", origin.dir.display())]);
    runner.git(&["fetch", "-q", "--depth=1", "origin", "refs/pull/1/merge"]);
    runner.git(&["checkout", "-q", "FETCH_HEAD"]);
    runner.with_env("PROGRAM", BINARY).with_env("GITHUB_STEP_SUMMARY", origin.outside("summary.md"))
}

fn review(runner: &Repo, base: &str, fail_on: &str) -> Run {
    runner.finish(runner.command(SCRIPT).arg("review").env("BASE", base).env("FAIL_ON", fail_on), b"")
}

#[test]
fn a_shallow_checkout_is_reviewed_for_its_own_changes() {
    let runner = checkout();
    let failed = review(&runner, BASE, "violated,drifted");
    assert_eq!(failed.status, Some(1), "{failed}");
    for report in [failed.stdout, runner.read("../summary.md")] {
        assert!(report.contains("decision.add") && !report.contains("decision.sub"), "{report}");
    }
    review(&runner, &format!("refs/heads/{BASE}"), "violated").ok();
    review(&runner, BASE, "").ok();
    assert_eq!(runner.status(), "");
}

#[test]
fn a_wrong_input_fails_the_job_in_one_line() {
    let runner = checkout();
    for (base, cause) in
        [("", "not a pull request"), ("a\n::warning::b", "not the name"), ("gone", "Cannot fetch")]
    {
        let run = review(&runner, base, "");
        assert_eq!((run.status, run.stdout.lines().count()), (Some(1), 1), "{run}");
        assert!(run.stdout.starts_with("::error ") && run.stdout.contains(cause), "{run}");
    }
    assert_eq!(review(&runner, BASE, "drifted; touch ran").status, Some(2));
    assert_eq!(runner.status(), "");
}
