//! Three clones and a linked worktree write, edit by hand and make every git move, at random.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;
use fieldbook::{Code, Fieldbook, Options};
use serde_json::{Value, json};

use super::checkout::{Checkout, assert_same};
use crate::support::Repo;
use crate::support::audit::{ask, event_ids, fact, finding};

const STEPS_IN_A_ROUND: u64 = 40;

type Move = fn(&mut World);

/// Each move with its weight. After these alone, no file may pass for somebody's edit.
const TAME: [(&str, usize, Move); 10] = [
    ("write", 16, World::write),
    ("sync", 1, World::sync),
    ("commit", 1, World::commit),
    ("fieldbook commit", 1, World::publish),
    ("merge", 5, World::merge),
    ("rebase", 2, World::rebase),
    ("squash", 1, World::squash),
    ("switch", 1, World::switch),
    ("clean", 1, World::clean),
    ("check out one old file", 2, World::restore_a_file),
];

const WILD: [(&str, usize, Move); 8] = [
    ("edit by hand", 3, World::edit_by_hand),
    ("lose a file", 1, World::lose_a_file),
    ("cherry-pick", 2, World::cherry_pick),
    ("revert", 2, World::revert),
    ("stash", 2, World::stash),
    ("reset", 2, World::reset),
    ("recover", 1, World::recover),
    ("convert", 1, World::convert),
];

#[test]
fn random_git_moves_lose_nothing() {
    super::run_rounds("steps", 3 * STEPS_IN_A_ROUND, |seed| {
        let mut world = World::new(seed);
        let all = TAME.iter().chain(if world.is_tame { &[][..] } else { &WILD });
        let moves: Vec<_> = all.flat_map(|entry| std::iter::repeat_n(entry, entry.1)).collect();
        for _ in 0..STEPS_IN_A_ROUND {
            world.at = world.random.usize(..world.checkouts.len());
            let (name, _, make) = moves[world.random.usize(..moves.len())];
            world.story.push(format!("{}: {name}", world.here().name));
            make(&mut world);
            world.check();
        }
        world.exchange_everything();
        STEPS_IN_A_ROUND
    });
}

struct World {
    seed: u64,
    random: Rng,
    is_tame: bool,
    checkouts: Vec<Checkout>,
    /// The checkout that makes the present move.
    at: usize,
    /// Every event that has been in a commit.
    committed: BTreeSet<String>,
    /// The events that somebody told git to discard.
    discarded: BTreeSet<String>,
    story: Vec<String>,
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {} failed after:\n{}", self.seed, self.story.join("\n"));
        }
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let first = Repo::new();
        first.json(&["init", "--log", if seed.is_multiple_of(2) { "single" } else { "segments" }]);
        ask(&first.library(), "kb_write", fact("r0", "step 0"));
        first.commit_all("Start the base");
        first.git(&["worktree", "add", "-q", "-b", "linked", "../linked"]);
        let others = [("b", first.clone_as("b")), ("c", first.clone_as("c"))];
        let all = [("linked", first.at(first.outside("linked"))), ("a", first)].into_iter().chain(others);
        let checkouts: Vec<_> = all.map(|(name, repo)| Checkout::new(name, repo)).collect();
        for Checkout { name, repo, .. } in &checkouts {
            repo.git(&["branch", &format!("{name}-other")]);
            repo.git(&["checkout", "-q", "-b", &format!("{name}-own")]);
        }
        let (committed, discarded, story) = Default::default();
        let (random, is_tame) = (Rng::with_seed(seed), seed % 3 == 2);
        Self { seed, random, is_tame, checkouts, at: 0, committed, discarded, story }
    }

    fn here(&self) -> &Checkout {
        &self.checkouts[self.at]
    }

    fn git(&self, args: &[&str]) -> String {
        self.here().repo.git(args)
    }

    fn check(&mut self) {
        self.checkouts[self.at].check();
        if self.is_tame {
            assert_eq!(self.here().records_in_state("working"), [""; 0], "nobody edited these");
        }
    }

    fn pick(&mut self, sql: &str) -> String {
        let found = self.here().column(&format!("{sql} ORDER BY 1"));
        self.random.choice(found).unwrap_or_else(|| "absent".into())
    }

    fn pick_record(&mut self) -> String {
        self.pick("SELECT concept_id FROM records_current")
    }

    /// Ids come from a small pool, so that clones often collide.
    fn pick_call(&mut self, text: &str) -> (&'static str, Value) {
        let (id, slug) = (self.pick_record(), format!("r{}", self.random.u8(..6)));
        let finding_id = format!("F-{}", self.random.u8(..2));
        let status = self.random.choice(["accepted", "proposed", "rejected", "open"]);
        match self.random.u8(..16) {
            0..3 => ("kb_write", fact(&slug, text)),
            3..6 => ("kb_status", json!({"conceptId": id, "status": status})),
            6 => ("kb_supersede", json!({"conceptId": id, "replacementId": self.pick_record()})),
            7 => ("kb_answer", json!({"conceptId": id, "answer": text})),
            8 => ("kb_verify", json!({"conceptId": id, "note": text})),
            9 => ("kb_edit", json!({"conceptId": id, "input": {"title": text}, "reason": text})),
            10 => ("kb_no_decision", json!({"reason": text})),
            11 => ("add_finding", finding(&finding_id)),
            12 => {
                let (id, severity) = (
                    self.pick("SELECT finding_id FROM finding_state_current"),
                    self.random.choice(["HIGH", "MEDIUM", "CRITICAL"]),
                );
                (
                    "update_finding_status",
                    json!({"finding_id": id, "severity": severity, "resolution_note": text}),
                )
            }
            13 => ("upsert_subsystem", json!({"id": "core", "name": text})),
            _ => {
                let sides = "SELECT kind || ':' || id || ' ' || json_extract(sides, '$[#-1].event')
                             FROM entities WHERE sides NOT NULL";
                match self.pick(sides).trim_start_matches("record:").split_once(' ') {
                    Some((id, side)) => ("kb_resolve", json!({"conceptId": id, "side": side})),
                    None => ("kb_status", json!({"conceptId": id, "status": status})),
                }
            }
        }
    }

    /// Through the server, or through a short-lived caller whose clock is up to two days off.
    fn write(&mut self) {
        let text = format!("step {}", self.story.len());
        let (tool, arguments) = self.pick_call(&text);
        let mut options = Options::new(&self.here().repo.dir);
        options.actor = format!("human:{}", self.here().name);
        options.now = Some(UNIX_EPOCH + Duration::from_secs(1_780_000_000 + self.random.u64(..4 * 86_400)));
        let skewed = (self.random.u8(..3) > 0).then(|| Fieldbook::open(options).unwrap());
        self.story.push(format!("  {tool} {arguments}"));

        let Checkout { repo, server, .. } = self.here();
        let before = repo.logged_ids();
        let outcome = skewed.as_ref().unwrap_or(server).call(tool, arguments.clone());
        let after = repo.logged_ids();
        assert!(after.is_superset(&before), "a write took events away");
        match outcome.map_err(|error| (error.code(), error)) {
            Err((Code::SelfVerification, _)) => {}
            Err((Code::IdTaken | Code::NotFound | Code::SupersessionCycle | Code::InvalidTransition, _)) => {
                assert_eq!(after, before, "a refusal wrote events");
            }
            Err((_, error)) => panic!("{error:?}"),
            Ok(reply) => {
                assert!(after.len() > before.len(), "an acknowledged write is not in the log");
                let Some(id) = reply.json().unwrap()["conceptId"].as_str() else { return };
                let says_it = arguments.to_string().contains(&text).then_some(&*text);
                if let Some(expected) = says_it.or(arguments["status"].as_str()) {
                    let shown = ask(server, "kb_show", json!({"conceptId": id}));
                    let record = json!([shown["frontmatter"], shown["body"]]).to_string();
                    assert!(record.contains(expected), "the write does not show: {shown:#}");
                }
            }
        }
    }

    fn edit_by_hand(&mut self) {
        let (id, text) = match self.random.u8(..4) {
            0 => (format!("fact.r{}", self.random.u8(..8)), "Typed.".to_owned()),
            _ => (self.pick_record(), format!("Typed at step {}.", self.story.len())),
        };
        let Checkout { repo, server, .. } = self.here();
        let path = format!(".fieldbook/{id}.md");
        let Ok(found) = fs::read_to_string(repo.path(&path)) else {
            return repo.put(&path, format!("---\ntype: fact\ntitle: By hand\n---\n\n{text}\n"));
        };
        // The file of `decision.none` is merged by union or ignored, and so is nobody's to edit.
        if id != "decision.none" && text != "Typed." {
            repo.put(&path, format!("{found}\n{text}\n"));
            let body = ask(server, "kb_show", json!({"conceptId": id}))["body"].to_string();
            assert!(body.contains(&text), "the edit is not served: {body}");
        }
    }

    fn lose_a_file(&mut self) {
        let path = format!(".fieldbook/{}.md", self.pick_record());
        let _ = fs::remove_file(self.here().repo.path(&path));
    }

    /// Left in a commit, the stale file could merge into text that nobody can tell from an edit.
    fn restore_a_file(&mut self) {
        let path = format!(".fieldbook/{}.md", self.pick_record());
        let commit = if self.random.bool() { "HEAD" } else { "HEAD~" };
        self.here().repo.try_git(&["checkout", commit, "--", &path]);
        if self.is_tame {
            self.check();
            self.sync();
        }
    }

    /// A sync changes no answer about a record, and leaves no file at odds with the log.
    fn sync(&mut self) {
        let here = self.here();
        let served = || here.column("SELECT json_array(concept_id, title, status, tokens) FROM records");
        let (before, logged) = (served(), here.repo.logged_ids());
        ask(&here.server, "sync", json!({}));
        assert_eq!(served(), before, "a sync changed what is served");
        assert!(here.repo.logged_ids().is_superset(&logged), "a sync took events away");
        let unclean = "SELECT concept_id FROM records_current WHERE file_state <> 'clean'
                       AND concept_id <> 'decision.none'";
        assert_eq!(here.column(unclean), [""; 0]);
    }

    fn commit(&mut self) {
        self.git(&["add", "-A"]);
        self.here().repo.try_git(&["commit", "-q", "-m", &format!("Step {}", self.story.len())]);
        self.committed.extend(self.here().repo.logged_ids());
    }

    fn publish(&mut self) {
        self.here().repo.json(&["commit", &format!("Step {}", self.story.len())]);
        assert_eq!(self.here().repo.status(), "");
        assert_eq!(self.here().committed_ids("HEAD"), self.here().repo.logged_ids());
        self.committed.extend(self.here().repo.logged_ids());
    }

    /// Commits here and in another checkout, and fetches that one's branch.
    fn fetch(&mut self) {
        let (at, count) = (self.at, self.checkouts.len());
        self.at = (at + self.random.usize(1..count)) % count;
        self.commit();
        let peer = self.here().repo.dir.to_str().unwrap().to_owned();
        self.story.push(format!("  from {}", self.here().name));
        self.at = at;
        self.commit();
        self.git(&["fetch", "-q", &peer, "HEAD"]);
    }

    /// Runs git, and mends each conflict as the manual says: with `sync` and `git add`.
    fn integrate(&mut self, command: &[&str]) {
        let mut run = self.here().repo.try_git(command);
        while run.status != Some(0) {
            // A rebase back across the conversion to segments finds the pages in its way.
            if command[0] == "rebase" && run.stderr.contains("untracked working tree files would be") {
                self.git(&[
                    "clean",
                    "-qfd",
                    ".fieldbook/INDEX.md",
                    ".fieldbook/survey",
                    "*/decision.none.md",
                ]);
                assert!(self.git(&["ls-files", "--others", "--exclude-standard"]).is_empty(), "{run}");
                run = self.here().repo.try_git(&["rebase", "--continue"]);
                continue;
            }
            if self.git(&["ls-files", "--unmerged"]).is_empty() {
                break;
            }
            self.story.push("  conflict".into());
            self.check();
            let before = self.here().repo.logged_ids();
            self.sync();
            for state in ["conflicted", "unreadable"] {
                for id in self.here().records_in_state(state) {
                    fs::remove_file(self.here().repo.path(&format!(".fieldbook/{id}.md"))).unwrap();
                }
            }
            // What is first committed in a merge goes when a rebase drops that merge.
            self.discarded.extend(&self.here().repo.logged_ids() - &before);
            self.git(&["add", "-A"]);
            if command[0] != "rebase" {
                return self.commit();
            }
            run = self.here().repo.try_git(&["rebase", "--continue"]);
        }
        assert!(run.status == Some(0) || command[0] == "stash", "{run}");
        self.commit();
    }

    fn merge(&mut self) {
        self.fetch();
        self.integrate(&["merge", "-q", "--no-edit", "FETCH_HEAD"]);
    }

    fn rebase(&mut self) {
        self.fetch();
        self.integrate(&["rebase", "-q", "FETCH_HEAD"]);
    }

    fn squash(&mut self) {
        self.fetch();
        self.integrate(&["merge", "-q", "--squash", "FETCH_HEAD"]);
    }

    /// One of the last few plain commits, leaving out those that started the project and the base.
    fn pick_commit(&mut self, tip: &str) -> Option<String> {
        let commits =
            self.git(&["log", "--no-merges", "--grep=^Step", "-3", "--topo-order", "--format=%H", tip]);
        self.random.choice(commits.lines().map(str::to_owned).collect::<Vec<_>>())
    }

    fn cherry_pick(&mut self) {
        self.fetch();
        let Some(commit) = self.pick_commit("FETCH_HEAD") else { return };
        self.integrate(&["cherry-pick", "--no-commit", &commit]);
    }

    fn revert(&mut self) {
        self.commit();
        let Some(commit) = self.pick_commit("HEAD") else { return };
        let patch = self.git(&["show", "--no-renames", "--format=", &commit, "--", "*.jsonl"]);
        self.discarded.extend(patch.lines().filter_map(|line| line.strip_prefix('+')).flat_map(event_ids));
        self.integrate(&["revert", "--no-commit", &commit]);
        self.here().repo.try_git(&["revert", "--quit"]);
    }

    /// The stash is shared with the linked worktree, so it also carries work between the two.
    fn stash(&mut self) {
        if self.git(&["stash", "list"]).is_empty() {
            let untracked = if self.random.bool() { "--include-untracked" } else { "--no-include-untracked" };
            self.git(&["stash", "push", "-q", untracked]);
            return;
        }
        self.commit();
        self.integrate(&["stash", "apply", "-q"]);
        self.git(&["stash", "drop", "-q"]);
    }

    fn reset(&mut self) {
        let older = self.pick_commit("HEAD").filter(|_| self.random.bool());
        let target = older.map_or("HEAD".into(), |commit| commit + "~");
        self.discarded.extend(&self.here().committed_ids("HEAD") - &self.here().committed_ids(&target));
        let mode = if self.random.u8(..4) == 0 { "--mixed" } else { "--hard" };
        self.git(&["reset", "-q", mode, &target]);
    }

    fn switch(&mut self) {
        self.commit();
        let is_own = self.git(&["branch", "--show-current"]).ends_with("own");
        self.git(&[
            "checkout",
            "-q",
            &format!("{}-{}", self.here().name, if is_own { "other" } else { "own" }),
        ]);
    }

    fn clean(&mut self) {
        self.checkouts[self.at].clean();
    }

    fn recover(&mut self) {
        ask(&self.here().server, "recover", json!({"all": true}));
        assert!(self.here().repo.logged_ids().is_superset(&self.here().seen));
    }

    fn convert(&mut self) {
        if self.seed.is_multiple_of(4) {
            self.here().repo.json(&["init", "--log", "segments"]);
        }
    }

    /// One checkout merges every branch, and the others follow it. Then all must agree.
    fn exchange_everything(&mut self) {
        self.story.push("the full exchange".into());
        let mut branches = Vec::new();
        for at in (0..self.checkouts.len()).rev() {
            self.at = at;
            self.commit();
            let (name, dir) = (self.here().name, self.here().repo.dir.to_str().unwrap());
            branches.extend(["own", "other"].map(|branch| (dir.to_owned(), format!("{name}-{branch}"))));
        }
        for (dir, branch) in &branches {
            self.integrate(&["pull", "-q", "--no-edit", dir, branch]);
        }
        self.publish();
        let missing = &(&self.committed - &self.discarded) - &self.here().repo.logged_ids();
        assert_eq!(missing, BTreeSet::new(), "committed events are missing");

        let (agreed, hub) = (self.here().answers(), self.here().repo.dir.to_str().unwrap().to_owned());
        for other @ Checkout { name, repo, server, .. } in &self.checkouts[1..] {
            repo.git(&["pull", "-q", "--ff-only", &hub, "HEAD"]);
            assert_same(&agreed, &other.answers(), name);
            ask(server, "sync", json!({}));
            assert_eq!(repo.status(), "", "{name} exports other text");
        }
        self.checkouts.iter().for_each(Checkout::consult_doctor);
    }
}
