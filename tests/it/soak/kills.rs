//! SIGKILL at random moments, to servers with calls in flight and to commands from their very start.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::audit::{ask, column, fact, finding};
use crate::support::{BINARY, Repo};

const TRIES_IN_A_ROUND: usize = 12;

#[test]
fn kills_at_random_moments_lose_nothing() {
    super::run_rounds("kills", 20, |seed| {
        let repo = Repo::new();
        repo.json(&["init", "--log", if seed.is_multiple_of(2) { "single" } else { "segments" }]);
        let started = Instant::now();
        repo.write_fact("w0");
        let (random, pace) = (Rng::with_seed(seed), started.elapsed());
        let mut round = Round { repo, random, pace, sent: 0, acknowledged: BTreeSet::new() };
        let mut kills = 0;
        for _ in 0..TRIES_IN_A_ROUND {
            let typed = round.disturb();
            kills +=
                u64::from(if round.random.bool() { round.kill_a_server() } else { round.kill_a_command() });
            round.check(&typed);
        }
        ask(&round.repo.library(), "sync", json!({}));
        let strays = round.repo.base_files().into_keys().filter(|name| {
            !(name.ends_with(".md")
                || name.ends_with(".jsonl")
                || name.starts_with(".git")
                || name == ".log-layout")
        });
        assert_eq!(strays.collect::<Vec<_>>(), [""; 0]);
        kills
    });
}

struct Round {
    repo: Repo,
    random: Rng,
    /// How long a command takes on this machine at present.
    pace: Duration,
    sent: usize,
    /// The ids of the records and findings whose writes were acknowledged.
    acknowledged: BTreeSet<String>,
}

impl Round {
    /// Leaves the next process a hand edit to take in, and at times a database to build.
    fn disturb(&mut self) -> String {
        if self.random.u8(..4) == 0 {
            std::fs::remove_dir_all(self.repo.path(".fieldbook/.local")).unwrap();
        }
        let typed = format!("Typed before call {}.", self.sent);
        self.repo.put(".fieldbook/fact.typed.md", format!("---\ntype: fact\ntitle: {typed}\n---\n"));
        typed
    }

    /// A call that changes two entities, or a sync; and the id that it makes.
    fn next_call(&mut self) -> (&'static str, Value, Option<String>) {
        self.sent += 1;
        let name = format!("w{}", self.sent);
        match self.random.u8(..6) {
            0 => ("sync", json!({}), None),
            1 => ("add_finding", finding(&name), Some(name)),
            _ => {
                let mut arguments = fact(&name, &name);
                let older = self.acknowledged.iter().filter(|id| id.starts_with("fact.")).collect::<Vec<_>>();
                let older = self.random.choice(older).map_or("fact.w0", String::as_str);
                arguments["input"]["supersedes"] = json!([older]);
                ("kb_write", arguments, Some(format!("fact.{name}")))
            }
        }
    }

    /// Says whether a call was still unanswered.
    fn kill_a_server(&mut self) -> bool {
        let mut server = self.repo.server();
        let calls: Vec<_> = (0..4).map(|_| self.next_call()).collect();
        let started = Instant::now();
        let ids: Vec<u64> =
            calls.iter().map(|(tool, input, _)| server.send_call(tool, input.clone())).collect();
        let mut replies = Vec::from_iter(server.read_message());
        std::thread::sleep(started.elapsed().mul_f64(self.random.f64() * 0.7));
        server.child.kill().unwrap();
        replies.extend(std::iter::from_fn(|| server.read_message()));
        for reply in &replies {
            assert!(reply["result"]["content"].is_array() && reply["result"]["isError"] != true, "{reply}");
            let call = ids.iter().position(|id| reply["id"] == *id).unwrap();
            self.acknowledged.extend(calls[call].2.clone());
        }
        replies.len() < calls.len()
    }

    /// Says whether it was still running.
    fn kill_a_command(&mut self) -> bool {
        let (tool, arguments, id) = self.next_call();
        let (words, input): (&[&str], _) = match tool {
            "kb_write" => (&["write", "fact"], &arguments["input"]),
            "add_finding" => (&["add-finding"], &arguments),
            _ => (&["sync"], &arguments),
        };
        let mut command = self.repo.command(BINARY);
        command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
        std::thread::sleep(self.pace.mul_f64(self.random.f64()));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        // On Windows a killed program exits with 1, as a refusal does. But a refusal says why.
        let has_refused = String::from_utf8_lossy(&output.stderr).contains("error");
        let is_ended = output.status.code() == cfg!(windows).then_some(1) && !has_refused;
        assert!(output.status.success() || is_ended, "{output:?}");
        let was_killed = output.stdout.is_empty();
        self.acknowledged.extend(id.filter(|_| !was_killed));
        self.pace = self.pace.mul_f64(if was_killed { 1.1 } else { 0.7 });
        was_killed
    }

    fn check(&self, typed: &str) {
        let library = self.repo.library();
        let present =
            "SELECT concept_id FROM records_current UNION SELECT finding_id FROM finding_state_current";
        let lost = &self.acknowledged - &BTreeSet::from_iter(column(&library, present));
        assert_eq!(lost, BTreeSet::new(), "acknowledged and lost");
        let halves = "
            SELECT concept_id FROM record_refs JOIN (SELECT concept_id AS target, status FROM records) USING (target)
            WHERE kind = 'supersedes' AND status <> 'superseded'
            UNION SELECT concept_id FROM records_current
            WHERE status = 'superseded' AND coalesce(superseded_by, '') NOT IN (SELECT concept_id FROM records)
            UNION SELECT concept_id FROM records_current WHERE file_state = 'working' AND concept_id <> 'fact.typed'
            UNION SELECT f.id FROM entities f WHERE f.kind = 'finding'
              AND NOT EXISTS (SELECT 1 FROM entities e WHERE e.kind = 'evidence' AND instr(f.fields, e.id))";
        assert_eq!(column(&library, halves), [""; 0], "half applied");
        assert_eq!(column(&library, "SELECT title FROM records WHERE concept_id = 'fact.typed'"), [typed]);
        let shown = column(&library, "SELECT event_id FROM event_log ORDER BY 1");
        assert_eq!(shown, Vec::from_iter(self.repo.logged_ids()));
        // A kill in the middle of an append may tear its line, which was not yet acknowledged.
        let mut damage = crate::support::audit::damage(&library);
        damage.retain(|problem| !problem["problem"].to_string().contains("not a whole JSON object"));
        assert_eq!(damage, [] as [Value; 0]);
    }
}
