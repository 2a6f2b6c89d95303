use serde_json::json;

use super::{SIZE, claim, decision, each, edit, project};
use crate::support::Repo;

const READS: [&[&str]; 5] =
    [&["load"], &["catalog"], &["query", "oldest"], &["why", "src/cache.rs:2"], &["why", "src"]];

fn answers(repo: &Repo, more: &[&str]) -> Vec<String> {
    READS.iter().map(|read| repo.run(&[read, more].concat()).ok().stdout).collect()
}

#[test]
fn the_answers_are_those_that_a_checkout_of_that_commit_gave() {
    for layout in ["single", "segments"] {
        let repo = project();
        repo.run(&["init", "--log", layout]).ok();
        decision(&repo, "fifo", &["evict"]);
        claim(&repo, "evict");
        repo.put(".fieldbook/fact.typed.md", "---\ntype: fact\n---\nThe oldest fact, never synced.\n");
        repo.commit_all("Decide");
        repo.git(&["tag", "then"]);
        let then = answers(&repo, &[]);

        decision(&repo, "lru", &["size"]);
        repo.run(&["supersede", "decision.fifo", "decision.lru"]).ok();
        edit(&repo, ".fieldbook/fact.typed.md", "never", "not yet");
        repo.git(&["rm", "-rq", "src"]);
        repo.put("lib/size.rs", SIZE);
        repo.commit_all("Think again");
        let now = answers(&repo, &[]);

        assert!(then.iter().zip(&now).all(|(then, now)| then != now));
        assert_eq!(answers(&repo, &["--as-of", "then"]), then);
        assert_eq!(answers(&repo, &[]), now);
        assert_eq!(repo.status(), "");
    }
}

#[test]
fn a_commit_before_the_base_held_nothing_and_an_unknown_one_is_refused() {
    let repo = project();
    decision(&repo, "fifo", &["evict"]);
    let mut server = repo.server();
    assert_eq!(server.call("kb_load", json!({"asOf": "HEAD"}))["recordCount"], 0);
    assert_eq!(server.call("kb_load", json!({}))["recordCount"], 1);
    repo.run(&["load", "--as-of", "nowhere"]).refused("unknown_revision");
    Repo::without_git().run(&["load", "--as-of", "HEAD"]).refused("no_repository");
}

#[test]
fn an_independent_base_takes_the_revision_from_its_own_history() {
    let repo = project();
    repo.run(&["init", "--independent"]).ok();
    for slug in ["fifo", "lru"] {
        decision(&repo, slug, &["evict"]);
        repo.run(&["commit", slug]).ok();
    }
    assert_eq!(each(&repo.json(&["load", "--as-of", "HEAD~"])["records"], "conceptId"), ["decision.fifo"]);
}
