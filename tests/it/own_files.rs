//! How a base's own files are found and taken in, among whatever git and other tools do to them.

mod carriage;
mod checkouts;
mod copies;
mod other_tools;
mod resolving;

use serde_json::{Value, json};

use crate::support::Repo;

const LOG: &str = ".fieldbook/log.jsonl";
const FILE: &str = ".fieldbook/fact.a.md";

/// A repository whose committed base holds `fact.a`, in the log layout `layout`.
fn committed(layout: &str) -> Repo {
    let repo = Repo::new();
    repo.run(&["init", "--log", layout]).ok();
    repo.write_fact("a");
    repo.run(&["commit", "Add a"]).ok();
    repo
}

fn fact(slug: &str) -> Value {
    json!({"slug": slug, "title": slug, "why": "A test needs it."})
}

fn status(repo: &Repo) -> Value {
    repo.json(&["show", "fact.a"])["status"].clone()
}
