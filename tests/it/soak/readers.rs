//! Mutated input for the log, frontmatter, citation and search readers. None may panic or fail inside.

use std::fs;

use fastrand::Rng;
use fieldbook::{Code, Fieldbook};
use serde_json::{Value, json};

use super::checkout::{Checkout, assert_same};
use super::{mutation, run_rounds};
use crate::foreign_text::altered;
use crate::frozen;
use crate::support::Repo;
use crate::support::audit::{LOG, ask, column};

const INPUTS_IN_A_ROUND: u64 = 100;

/// Calls a tool that may refuse its input, but only as bad input.
#[track_caller]
fn attempt(library: &Fieldbook, tool: &str, arguments: Value) -> Option<Value> {
    match library.call(tool, arguments.clone()) {
        Ok(reply) => reply.json().cloned(),
        Err(error)
            if matches!(error.code(), Code::Internal | Code::StoreDamaged | Code::Io | Code::GitFailed) =>
        {
            panic!("{tool} {arguments}: {error:?}")
        }
        Err(_) => None,
    }
}

/// Syncs, and asserts that the records' files can be written afresh and then say what was served.
fn assert_exports_faithfully(repo: &Repo, library: &Fieldbook) {
    ask(library, "sync", json!({}));
    let served = ask(library, "kb_load", json!({"all": true}));
    for id in column(library, "SELECT concept_id FROM records_current") {
        let _ = fs::remove_file(repo.path(&format!(".fieldbook/{id}.md")));
    }
    assert_same(&[served], &[ask(library, "kb_load", json!({"all": true}))], "the log alone");
    ask(library, "sync", json!({}));
    // Windows lets nobody remove a database that is open.
    if cfg!(unix) {
        fs::remove_dir_all(repo.path(".fieldbook/.local")).unwrap();
    }
    assert_eq!(
        column(library, "SELECT concept_id FROM records_current WHERE file_state <> 'clean'"),
        [""; 0]
    );
}

#[test]
fn mutated_log_lines_hide_no_good_line_and_break_no_command() {
    run_rounds("inputs", 2 * INPUTS_IN_A_ROUND, |seed| {
        let (repo, mut random) = (frozen::thaw(2), Rng::with_seed(seed));
        let (good, good_ids) = (repo.read(LOG), repo.logged_ids());
        let mut log = good.clone().into_bytes();
        for number in 0..INPUTS_IN_A_ROUND {
            let line = random.choice(good.lines().collect::<Vec<_>>()).unwrap();
            if random.u8(..4) == 0 {
                log.extend(mutation::bytes(&mut random, line.as_bytes()).into_iter().chain([b'\n']));
                continue;
            }
            // A digest that fits lets the change reach the fold, the tables and the pages.
            let mutated = altered(line, |event| {
                (event["parents"], event["id"]) = (json!([event["id"]]), json!(format!("m{number}")));
                mutation::json(&mut random, &mut event["data"]);
            });
            log.extend(mutated.into_bytes());
        }
        repo.put(LOG, &log);

        let library = repo.library();
        let shown = column(&library, "SELECT event_id FROM event_log WHERE event_id NOT NULL");
        assert!(good_ids.iter().all(|id| shown.contains(id)));
        for id in column(&library, "SELECT concept_id FROM records_current") {
            for tool in ["kb_show", "kb_pack", "kb_trace"] {
                attempt(&library, tool, json!({"conceptId": id}));
            }
        }
        for kind in ["subsystems", "files", "concerns", "evidence", "claims", "findings", "sessions"] {
            ask(&library, "get_survey", json!({"kind": kind}));
        }
        for tool in ["get_next_steps", "kb_catalog", "kb_validate", "review"] {
            ask(&library, tool, json!({}));
        }
        ask(&library, "describe_locus", json!({"locus": "src/lib.rs"}));
        ask(&library, "get_brief", json!({"task": "overflow", "paths": ["src"]}));
        let problems = ask(&library, "kb_doctor", json!({}))["problems"].take();
        assert!(
            problems.as_array().unwrap().iter().all(|problem| problem["check"] != "derived"),
            "{problems}"
        );
        assert_exports_faithfully(&repo, &library);
        assert!(fs::read(repo.path(LOG)).unwrap().starts_with(&log));
        INPUTS_IN_A_ROUND
    });
}

const RECORD_FILES: [&str; 2] = [
    "---\ntype: decision\ntitle: \"A: b\"\ndescription: >-\n  Folded\n  text\ntags: [one, 'two']\nsources:\n  \
     - id: s\n    resource: a.md\ngenerated: {by: me, at: 2026-01-02T03:04:05Z}\nverified: []\nstale_after: \
     2027-01-01\nstrauss_anchors:\n  - file: src/lib.rs\n    symbol: add\nstrauss_status: Accepted\n---\n\n\
     ## Decision\n\nSee [a](fact.f1.md).[^s]\n\n[^s]: A source\n",
    "---\ntype: fact # A comment\nstrauss_supersedes: fact.f2\nown: &a\n  release: 1.10\n  text: |\n    Kept\n\
     again: *a\n? key\n: [{a: ~}, !x y]\n---\nA body.\n",
];

#[test]
fn a_mutated_record_file_is_either_named_or_kept_exactly() {
    run_rounds("inputs", 2 * INPUTS_IN_A_ROUND, |seed| {
        let (repo, mut random) = (Repo::new(), Rng::with_seed(seed));
        for number in 0..INPUTS_IN_A_ROUND {
            let good = RECORD_FILES[random.usize(..RECORD_FILES.len())];
            repo.put(&format!(".fieldbook/fact.f{number}.md"), mutation::bytes(&mut random, good.as_bytes()));
        }
        let (mut checkout, typed) = (Checkout::new("fuzz", repo.clone()), repo.base_files());
        let library = &checkout.server;
        let served = ask(library, "kb_load", json!({"all": true}));
        let (read, named) =
            (checkout.records_in_state("working"), ask(library, "kb_validate", json!({})).to_string());
        let is_known =
            |id: &str| read.iter().any(|other| other == id) || named.contains(&format!("\"{id}\""));
        assert!(
            typed.keys().all(|name| is_known(name.trim_end_matches(".md"))),
            "a file is passed over in silence"
        );

        ask(library, "sync", json!({}));
        let synced = repo.base_files();
        assert!(typed.iter().all(|(name, text)| synced[name] == *text), "a sync changed what was typed");
        assert_same(&[served], &[ask(library, "kb_load", json!({"all": true}))], "the adopted base");
        assert_exports_faithfully(&repo, library);
        checkout.check();
        INPUTS_IN_A_ROUND
    });
}

const SOURCES: [(&str, &str); 5] = [
    ("a.rs", "impl Sum {\n    /// Adds é.\n    fn add(a: u32) -> u32 {\n        a + 1 // one\n    }\n}\n"),
    ("a.py", "class Sum:\n    def add(self, a):\n        \"\"\"Adds é.\"\"\"\n        return a + 1\n"),
    ("a.ts", "export class Sum {\n  add(a: number) {\n    return `é${a + 1}`;\n  }\n}\n"),
    ("a.cpp", "#define X 1\nint Sum::add(int a) {\n  /* é */ return a + 1;\n}\n"),
    ("a.txt", "Sum\nadd é\n\na + 1\n"),
];

#[test]
fn a_mutated_citation_is_either_refused_or_intact() {
    run_rounds("inputs", 2 * INPUTS_IN_A_ROUND, |seed| {
        let (repo, mut random) = (Repo::new(), Rng::with_seed(seed));
        let library = repo.library();
        for number in 0..INPUTS_IN_A_ROUND {
            let (name, source) = SOURCES[random.usize(..SOURCES.len())];
            let path = format!("{number}{name}");
            repo.put(
                &path,
                if random.bool() { source.into() } else { mutation::bytes(&mut random, source.as_bytes()) },
            );
            let mut citation = json!({"file_path": path});
            for (key, good) in [("symbol", "Sum::add"), ("line_range", "2-4"), ("excerpt", "add ... a + 1")] {
                citation[key] = random.bool().then_some(good).into();
            }
            if random.u8(..4) > 0 {
                mutation::json(&mut random, &mut citation);
            }
            let Some(added) = attempt(&library, "add_evidence", citation.clone()) else { continue };
            let judge = || ask(&library, "get_survey", json!({"kind": "evidence", "id": added["id"]}));
            assert_eq!(judge()["items"][0]["drift"], "intact", "{citation}");
            repo.put(&path, mutation::bytes(&mut random, source.as_bytes()));
            judge();
        }
        INPUTS_IN_A_ROUND
    });
}

#[test]
fn a_mutated_search_is_always_answered() {
    run_rounds("inputs", 2 * INPUTS_IN_A_ROUND, |seed| {
        let (repo, mut random) = (frozen::thaw(2), Rng::with_seed(seed));
        let library = repo.library();
        for _ in 0..INPUTS_IN_A_ROUND {
            let good =
                random.choice(["why use sqlite?", "\"per tenant\" café", "数据库", "src/lib.rs:add", "a*"]);
            let text = mutation::text(&mut random, good.unwrap());
            ask(&library, "kb_query", json!({"text": text}));
            attempt(&library, "search", json!({"text": text}));
            attempt(&library, "describe_locus", json!({"locus": text}));
        }
        INPUTS_IN_A_ROUND
    });
}
