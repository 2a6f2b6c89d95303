//! Branches that disagree: nothing wins silently, and every clone shows the same.

use serde_json::{Value, json};

use crate::git_moves::started;
use crate::support::Repo;
use crate::support::audit::{LOG, fact, finding};

/// Does `left` and `right` on two branches, the second with its clock a day behind, and merges them
/// each way. The merges are left as git leaves them.
fn merged_both_ways(repo: &Repo, left: impl Fn(&Repo), right: impl Fn(&Repo)) -> [Repo; 2] {
    repo.commit_all("Before the branches part");
    let (a, b) = (repo.clone_as("a"), repo.clone_as("b"));
    left(&a.at_time("2026-05-02T00:00:00Z"));
    right(&b.at_time("2026-05-01T00:00:00Z"));
    let (tip, _) = (a.commit_all("Left"), b.commit_all("Right"));
    a.try_git(&["pull", "--no-edit", "../b", "main"]);
    b.try_git(&["pull", "--no-edit", "../a", &tip]);
    [a, b]
}

fn warning(record: &Value, kind: &str) -> Value {
    let found = record["warnings"].as_array().unwrap().iter().find(|warning| warning["kind"] == kind);
    found.cloned().unwrap_or_default()
}

/// The sides of the contest over a record, which both checkouts must show alike.
#[track_caller]
fn sides([a, b]: &[Repo; 2], id: &str) -> Vec<Value> {
    let shown = a.json(&["show", id]);
    assert_eq!(shown, b.json(&["show", id]));
    warning(&shown, "contested")["sides"].as_array().cloned().unwrap_or_default()
}

#[test]
fn two_supersessions_fork_the_chain_whichever_way_they_merge() {
    let supersede_by = |slug: &'static str| {
        move |repo: &Repo| {
            repo.write_fact(slug);
            repo.json(&["supersede", "fact.first", &format!("fact.{slug}")]);
        }
    };
    for layout in ["single", "segments"] {
        let merged = merged_both_ways(&started(layout), supersede_by("x"), supersede_by("y"));
        assert_eq!(sides(&merged, "fact.first"), [] as [Value; 0]);
        for repo in &merged {
            assert!(repo.read(".fieldbook/fact.first.md").contains("<<<<<<<"));
            let shown = repo.run(&["show", "fact.first"]).ok();
            assert_eq!(warning(&shown.json(), "forked-chain")["heads"], json!(["fact.x", "fact.y"]));
            assert!(shown.stderr.contains("fact.first.md") && shown.stderr.contains("sync"), "{shown}");

            assert_eq!(repo.json(&["sync"])["saved"], 1);
            assert_eq!(repo.run(&["show", "fact.first"]).stderr, "");
        }
        let [a, b] = merged.map(|repo| repo.read(".fieldbook/fact.first.md"));
        assert!(a == b && !a.contains("<<<<<<<"), "{a}\n{b}");
    }
}

#[test]
fn one_id_with_two_texts_is_contested_until_resolved() {
    let write =
        |title| move |repo: &Repo| drop(repo.pipe(&["write", "fact"], &fact("x", title)["input"]).ok());
    let merged = merged_both_ways(&started("single"), write("Left"), write("Right"));
    let found = sides(&merged, "fact.x");
    assert_eq!(found.iter().map(|side| &side["values"]["title"]).collect::<Vec<_>>(), ["Left", "Right"]);

    let repo = &merged[0];
    repo.json(&["sync"]);
    repo.json(&["status", "fact.x", "proposed"]);
    assert!(warning(&repo.json(&["show", "fact.x"]), "contested").is_object());
    let hidden = found[1]["event"].as_str().unwrap();
    assert!(repo.run(&["resolve", "fact.x", "--side", "neither"]).refused("not_found").contains(hidden));
    repo.json(&["resolve", "fact.x", "--side", hidden]);

    let shown = repo.json(&["show", "fact.x"]);
    assert_eq!([&shown["title"], &shown["status"]], ["Right", "proposed"]);
    assert!(warning(&shown, "contested").is_null());
    assert!(repo.read(".fieldbook/fact.x.md").contains("title: Right"));
    repo.run(&["resolve", "fact.x", "--side", hidden]).refused("not_found");
}

#[test]
fn next_gives_the_start_of_each_side_however_long_it_is() {
    let write = |word: &'static str| {
        let input = json!({"slug": "x", "title": word, "why": format!("{word} goes on. ").repeat(2_000)});
        move |repo: &Repo| drop(repo.pipe(&["write", "fact"], &input).ok())
    };
    let [repo, _] = merged_both_ways(&started("single"), write("Left"), write("Right"));
    repo.json(&["sync"]);
    let next = repo.json(&["next"]);
    let step = next["steps"].as_array().unwrap().iter().find(|step| step["kind"] == "contested").unwrap();
    let reason = step["reason"].as_str().unwrap();
    assert!(reason.contains(r#"title "Left""#) && reason.contains("Right goes on."), "{reason}");
    assert!(reason.len() < 1_200, "{} bytes", reason.len());
}

#[test]
fn two_statuses_are_contested_and_so_are_two_resolutions() {
    let set = |status| move |repo: &Repo| drop(repo.json(&["status", "fact.first", status]));
    let merged = merged_both_ways(&started("segments"), set("rejected"), set("proposed"));
    let found = sides(&merged, "fact.first");
    assert_eq!(
        found.iter().map(|side| &side["operation"]).collect::<Vec<_>>(),
        ["status:rejected", "status:proposed"]
    );

    for (repo, side) in merged.iter().zip(&found) {
        repo.json(&["resolve", "fact.first", "--side", side["event"].as_str().unwrap()]);
        assert_eq!(repo.json(&["info"])["totals"]["contested"], 0);
        repo.commit_all("Resolve");
    }
    merged[0].try_git(&["pull", "--no-edit", "../b", "main"]);
    assert_eq!(merged[0].json(&["info"])["totals"]["contested"], 1);
}

#[test]
fn what_two_branches_add_both_stands() {
    let verify = |who| {
        move |repo: &Repo| drop(repo.as_actor(who).json(&["verify", "fact.first", "--note", "Checked."]))
    };
    let merged = merged_both_ways(&started("single"), verify("agent:a"), verify("agent:b"));
    assert_eq!(sides(&merged, "fact.first"), [] as [Value; 0]);
    assert_eq!(
        merged[0].json(&["show", "fact.first"])["frontmatter"]["verified"].as_array().unwrap().len(),
        2
    );
}

/// A contest over the status of fact.first, whose file git merges cleanly into a text that no branch had.
fn merged_into_a_mix() -> [Repo; 2] {
    let there_and_back = |repo: &Repo| {
        repo.json(&["status", "fact.first", "rejected"]);
        repo.json(&["status", "fact.first", "accepted"]);
        repo.pipe(&["edit", "fact.first", "--reason", "Clearer."], json!({"title": "Retitled"})).ok();
        repo.json(&["status", "fact.first", "accepted"]);
        repo.pipe(&["edit", "fact.first", "--reason", "Clearer."], json!({"title": "Retitled again"})).ok();
    };
    let propose = |repo: &Repo| drop(repo.json(&["status", "fact.first", "proposed"]));
    merged_both_ways(&started("single"), there_and_back, propose)
}

#[test]
fn a_file_that_git_merged_cleanly_does_not_decide_a_contest() {
    let merged = merged_into_a_mix();
    for repo in &merged {
        assert_eq!(repo.status(), "");
        assert_eq!(repo.json(&["sync"])["adopted"], 0);
    }
    assert_eq!(sides(&merged, "fact.first").len(), 2);
}

#[test]
fn a_file_that_git_merged_cleanly_does_not_undo_the_write_that_ends_the_contest() {
    let both = merged_into_a_mix();
    let (sides, merged) = (sides(&both, "fact.first"), &both[0]);
    assert!(merged.read(".fieldbook/fact.first.md").contains("strauss_status: proposed"));
    let accepted = sides.iter().find(|side| side["values"]["strauss_status"] == "accepted");
    let resolve = ["resolve", "fact.first", "--side", accepted.unwrap()["event"].as_str().unwrap()];
    for write in [&resolve[..], &["status", "fact.first", "accepted"]] {
        for is_killed_before_the_file in [false, true] {
            let repo = merged.copy_as("copy");
            match is_killed_before_the_file {
                true => assert!(
                    repo.with_env("FIELDBOOK_TEST_FAULT", "kill@write:sync#1").run(write).was_killed()
                ),
                false => drop(repo.json(write)),
            }
            assert_eq!(repo.json(&["show", "fact.first"])["status"], "accepted", "{write:?}");
            assert_eq!(repo.json(&["sync"])["adopted"], 0, "{write:?}");
            assert!(repo.read(".fieldbook/fact.first.md").contains("strauss_status: accepted"));
        }
    }
}

#[test]
fn a_file_that_git_merged_cleanly_does_not_undo_a_write_to_another_field() {
    for repo in merged_into_a_mix() {
        repo.pipe(&["edit", "fact.first", "--reason", "Clearer."], json!({"title": "Final"})).ok();
        assert_eq!(repo.json(&["sync"])["adopted"], 0);
        let shown = repo.json(&["show", "fact.first"]);
        assert_eq!(shown["title"], "Final");
        assert!(warning(&shown, "contested").is_object());
    }
}

#[test]
fn what_a_union_makes_of_the_no_decision_file_is_no_edit() {
    let (repo, path) = (started("single"), ".fieldbook/decision.none.md");
    repo.json(&["no-decision", "First."]);
    repo.json(&["answer", "decision.none", "Once."]);
    repo.json(&["no-decision", "Second."]);
    repo.append(path, "\n## Answer\n\nOnce.\n");
    assert_eq!(repo.json(&["sync"])["adopted"], 0);
    repo.append(path, "\nTyped by hand.\n");
    assert_eq!(repo.json(&["sync"])["adopted"], 1);
}

#[test]
fn show_gives_the_sides_of_an_item_that_search_does_not_cover() {
    let name =
        |name| move |repo: &Repo| drop(repo.json(&["upsert-subsystem", "--id", "net", "--name", name]));
    let found = sides(&merged_both_ways(&started("single"), name("Left"), name("Right")), "subsystem:net");
    assert_eq!(found.iter().map(|side| &side["values"]["name"]).collect::<Vec<_>>(), ["Left", "Right"]);
}

#[test]
fn a_survey_entity_is_contested_and_resolved_like_a_record() {
    let repo = started("single");
    repo.pipe(&["add-finding"], finding("F-1")).ok();
    let rate = |severity| {
        let correction =
            json!({"finding_id": "F-1", "severity": severity, "resolution_note": "Rated again."});
        move |repo: &Repo| drop(repo.pipe(&["update-finding-status"], &correction).ok())
    };
    let [a, b] = merged_both_ways(&repo, rate("HIGH"), rate("MEDIUM"));
    let listed = |repo: &Repo| repo.json(&["get-survey", "--kind", "findings"])["items"][0].clone();
    let sides = warning(&listed(&a), "contested")["sides"].clone();
    assert_eq!([&sides[0]["values"]["severity"], &sides[1]["values"]["severity"]], ["HIGH", "MEDIUM"]);
    assert_eq!(warning(&listed(&b), "contested")["sides"], sides);
    assert!(a.run(&["doctor"]).stdout.contains("finding:F-1 is contested"));

    a.json(&["resolve", "F-1", "--side", sides[1]["event"].as_str().unwrap()]);
    assert_eq!(listed(&a)["severity"], "MEDIUM");
    assert_eq!(a.json(&["info"])["totals"]["contested"], 0);
    assert!(!a.read(".fieldbook/findings/F-1.md").contains("<<<<<<<"));
}

#[test]
fn a_log_that_was_merged_without_its_attribute_hides_no_event() {
    let repo = started("single");
    repo.put(".fieldbook/.gitattributes", "log.jsonl merge=text\n");
    repo.json(&["sync"]);
    let [repo, _] = merged_both_ways(&repo, |repo| repo.write_fact("x"), |repo| repo.write_fact("y"));
    assert!(repo.read(LOG).contains("\n=======\n"));
    repo.write_fact("z");
    assert!(repo.run(&["list"]).ok().stderr.contains("log.jsonl:2, because it is a conflict marker"));
    let events = repo.logged_ids();
    assert_eq!((events.len(), repo.run(&["doctor"]).status), (4, Some(1)));

    repo.run(&["doctor", "--fix"]).ok();
    assert_eq!((repo.read(LOG).lines().count(), repo.logged_ids()), (4, events));
    assert_eq!(repo.record_ids(), ["fact.first", "fact.x", "fact.y", "fact.z"]);
}
