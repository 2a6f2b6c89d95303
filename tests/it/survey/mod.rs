//! The survey, through the real server.

mod amanuensis;
mod carrying;
mod claims;
mod findings;
mod fixes;
mod gates;
mod ledger;
mod manual;
mod merging;
mod next_steps;
mod pages;
mod sessions;
mod start;
mod why;

use std::ops::{Deref, DerefMut};

use serde_json::{Value, json};

use crate::support::{Repo, Server};

const CACHE: &str = "\
pub struct Cache {
    entries: Vec<String>,
}

impl Cache {
    pub fn insert(&mut self, entry: String) {
        if self.entries.len() > 8 {
            self.evict();
        }
        self.entries.push(entry);
    }

    pub fn evict(&mut self) {
        self.entries.remove(0);
    }
}
";

const LADDER: [&str; 6] = ["unmapped", "scoping", "structural", "concerns", "adversarial", "mapped"];

/// A project that has `src/cache.rs`, and a server in it.
struct Survey {
    repo: Repo,
    server: Server,
}

impl Deref for Survey {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl DerefMut for Survey {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.server
    }
}

/// `citations` of one function of the cache.
fn cite(symbol: &str) -> Value {
    json!([{"file_path": "src/cache.rs", "symbol": symbol}])
}

/// One key of each object, as text.
fn column(items: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    items.as_array().unwrap_or_else(|| panic!("{items}")).iter().map(|item| text(&item[key])).collect()
}

fn warnings(item: &Value) -> Vec<String> {
    column(&item["warnings"], "kind")
}

/// A refusal as the CLI would print it.
fn said(refusal: Value) -> String {
    format!("{}\nhint: {}", refusal["error"].as_str().unwrap(), refusal["hint"].as_str().unwrap())
}

fn with(mut arguments: Value, more: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

impl Survey {
    fn new() -> Self {
        let repo = Repo::new();
        repo.put("src/cache.rs", CACHE);
        repo.commit_all("Add a cache");
        Self::of(repo)
    }

    fn of(repo: Repo) -> Self {
        Self { server: repo.server(), repo }
    }

    /// With the subsystem `cache`, which is unmapped.
    fn named() -> Self {
        let mut survey = Self::new();
        survey.call("upsert_subsystem", json!({"id": "cache", "name": "Cache"}));
        survey
    }

    /// With the subsystem `cache`, which has earned this status.
    fn at(status: &str) -> Self {
        let mut survey = Self::named();
        survey.climb("cache", status);
        survey
    }

    fn climb(&mut self, id: &str, status: &str) {
        for rung in &LADDER[1..=LADDER.iter().position(|rung| *rung == status).unwrap()] {
            self.earn(id, rung);
            self.call("update_subsystem_status", json!({"id": id, "status": rung}));
        }
    }

    /// Does the work that one rung's gate asks for.
    fn earn(&mut self, id: &str, rung: &str) {
        let mut call = |tool: &str, more: Value| self.call(tool, with(json!({"subsystem_id": id}), more));
        match rung {
            "structural" => {
                call(
                    "add_files_to_scope",
                    json!({"files": [{"file_path": "src/cache.rs", "why_in_scope": "All of it."}]}),
                );
                let claim =
                    json!({"claim_id": format!("{id}-order"), "statement": "Entries leave oldest first."});
                call(
                    "add_claim",
                    with(claim, json!({"epistemic_kind": "observation", "citations": cite("evict")})),
                );
                call(
                    "define_term",
                    json!({"term": "entry", "gloss": "One cached text.", "citations": cite("Cache")}),
                );
            }
            "concerns" => {
                drop(call("record_narrative", json!({"section": "structure", "body": "One queue."})))
            }
            "adversarial" => {
                for code in column(
                    &call("get_survey", json!({"kind": "concerns", "state": "active"}))["items"],
                    "code",
                ) {
                    let verdict = json!({"concern_code": code, "classification": "ruled-out", "rationale": "One owner."});
                    call("set_disposition", with(verdict, json!({"citations": cite("insert")})));
                }
            }
            "mapped" => {
                call(
                    "update_file_classification",
                    json!({"file_path": "src/cache.rs", "classification": "examined"}),
                );
                let challenge = json!({"claim_id": format!("{id}-order"), "challenge": "Read the callers.", "outcome": "survived"});
                self.call("record_challenge", challenge);
                self.call("detect_changes", json!({}));
            }
            _ => {}
        }
    }

    fn claim(&mut self, id: &str, symbol: &str) -> Value {
        let claim =
            json!({"claim_id": id, "statement": format!("About {symbol}."), "epistemic_kind": "observation"});
        self.call("add_claim", with(claim, json!({"citations": cite(symbol)})))
    }

    /// Files a finding about `evict`.
    fn finding(&mut self, id: &str, more: Value) -> Value {
        let finding = json!({
            "finding_id": id, "symptom": "An empty cache panics.", "root_cause": "No check.", "severity": "high",
            "citations": [{"file_path": "src/cache.rs", "excerpt": "self.entries.remove(0)"}],
        });
        self.call("add_finding", with(finding, more))
    }

    fn edit(&self, from: &str, to: &str) {
        let text = self.repo.read("src/cache.rs");
        assert!(text.contains(from), "{text}");
        self.repo.put("src/cache.rs", text.replace(from, to));
    }

    /// Mends the defect of [`Survey::finding`], without committing.
    fn mend(&self) {
        self.edit("self.entries.remove(0);", "self.entries.drain(..self.entries.len().min(1));");
    }

    fn list(&mut self, kind: &str, filters: Value) -> Value {
        self.call("get_survey", with(json!({"kind": kind, "limit": 1000}), filters))["items"].take()
    }

    fn item(&mut self, kind: &str, id: &str) -> Value {
        self.list(kind, json!({"id": id}))[0].take()
    }

    fn steps(&mut self, filters: Value) -> Value {
        self.call("get_next_steps", filters)["steps"].take()
    }

    fn log(&self) -> String {
        self.repo.read(".fieldbook/log.jsonl")
    }

    /// Asserts a refusal that writes nothing, and gives what it said.
    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let log = |survey: &Self| std::fs::read(survey.repo.path(".fieldbook/log.jsonl")).ok();
        let before = log(self);
        let refusal = said(self.refused(tool, arguments, code));
        assert_eq!(log(self), before, "{refusal}");
        refusal
    }

    /// With one of every kind of entity.
    fn full() -> Self {
        let mut archive = Self::new();
        archive.finding("inherited", json!({}));
        let mut survey = Self::at("mapped");
        survey.call("carry_findings", json!({"source": archive.repo.dir, "reason": "Afresh."}));
        survey.call(
            "upsert_subsystem",
            json!({"id": "http", "name": "HTTP", "layer": "edge", "purpose": "Serves."}),
        );
        survey.call("decline_domain_vocabulary", json!({"subsystem_id": "http", "reason": "Common words."}));
        survey.call(
            "add_files_to_scope",
            json!({"subsystem_id": "http", "files": [{"file_path": "src/*.rs"}]}),
        );
        let seam = json!({"id": "entries", "shared_object": "Cache", "party_a": "http", "party_b": "cache"});
        survey.call("upsert_seam", with(seam, json!({"a_writes": "Inserts", "b_reads": "Length"})));
        survey.finding("empty", json!({"subsystem_id": "cache"}));
        survey.claim("guarded", "insert");
        survey.call(
            "add_contradiction",
            json!({"a": "empty", "b": "guarded", "conflict_type": "Is it reachable?"}),
        );
        survey.call(
            "add_field_note",
            json!({"category": "smell", "observation": "Why 8?", "location": "src/cache.rs:7"}),
        );
        survey.call("detect_changes", json!({}));
        survey
    }
}
