//! The commands of the records, as someone at a shell or an agent would use them.

mod checks;
mod context;
mod editing;
mod links;
mod pins;
mod proposals;
mod questions;
mod reading;
mod scale;
mod standing;
mod writing;

use serde_json::{Value, json};

use crate::support::{Repo, Run};

const NOW: &str = "2026-03-01T10:00:00Z";

/// A repository with a stopped clock, in which `agent:a` is at work.
fn project() -> Repo {
    Repo::new().at_time(NOW).as_actor("agent:a")
}

/// Writes the record `id`, with `extra` over a title and a reason.
fn try_write(repo: &Repo, id: &str, extra: Value) -> Run {
    let (type_name, slug) = id.split_once('.').unwrap();
    let mut input = json!({"slug": slug, "title": slug.to_uppercase(), "why": format!("Because of {slug}.")});
    input.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    repo.pipe(&["write", type_name], input)
}

#[track_caller]
fn write(repo: &Repo, id: &str, extra: Value) -> Value {
    try_write(repo, id, extra).ok().json()
}

/// Saves the file of record `id` as a person would, with these lines of frontmatter after its type.
fn save(repo: &Repo, id: &str, frontmatter: &str, body: &str) {
    let type_name = id.split('.').next().unwrap();
    repo.put(&format!(".fieldbook/{id}.md"), format!("---\ntype: {type_name}\n{frontmatter}\n---\n{body}\n"));
}

/// One key of each item of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// A list with one compact item on each line.
fn lines(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|item| format!("{item}\n")).collect()
}

#[track_caller]
fn warnings(repo: &Repo, id: &str) -> Value {
    repo.json(&["show", id])["warnings"].take()
}

fn has_warning(repo: &Repo, id: &str, warning: Value) -> bool {
    warnings(repo, id).as_array().unwrap().contains(&warning)
}

fn log_lines(repo: &Repo) -> usize {
    repo.read(".fieldbook/log.jsonl").lines().count()
}
