//! A server follows its agent into another worktree of the repository.

use serde_json::{Value, json};

use crate::support::{Repo, Server};

fn with_worktree() -> (Repo, Repo) {
    let repo = Repo::new();
    repo.write_fact("first");
    repo.commit_all("Record");
    let worktree = repo.at(repo.outside("a worktree"));
    repo.git(&["worktree", "add", "-q", "-b", "side", worktree.dir.to_str().unwrap()]);
    (repo, worktree)
}

fn fact(slug: &str) -> Value {
    json!({"type": "fact", "input": {"slug": slug, "title": "A fact", "why": "Because."}})
}

/// Writes a fact, and answers the server's question for the roots with `roots`.
fn write_with_roots(server: &mut Server, slug: &str, roots: &[&Repo]) {
    let call = server.send_call("kb_write", fact(slug));
    let asked = server.read_message().unwrap();
    assert_eq!(asked["method"], "roots/list");
    let root = |repo: &&Repo| json!({"uri": url::Url::from_file_path(&repo.dir).unwrap().as_str()});
    let roots: Value = roots.iter().map(root).collect();
    server.send_line(json!({"jsonrpc": "2.0", "id": asked["id"], "result": {"roots": roots}}));
    server.outcome(call).unwrap();
}

#[test]
fn a_write_lands_in_the_worktree_that_the_roots_name() {
    let (repo, worktree) = with_worktree();
    let other = repo.clone_as("other");
    let host = repo.with_env("CLAUDE_PROJECT_DIR", &repo.dir);
    let mut server = Server::start(&host, &[]).initialised_with(json!({"roots": {}}));
    write_with_roots(&mut server, "entered", &[&other, &worktree]);
    write_with_roots(&mut server, "left", &[&repo]);
    write_with_roots(&mut server, "both", &[&worktree, &repo]);
    write_with_roots(&mut server, "stranger", &[&other]);
    server.close();
    assert_eq!(worktree.record_ids(), ["fact.entered", "fact.first"]);
    assert_eq!(repo.record_ids(), ["fact.both", "fact.first", "fact.left", "fact.stranger"]);
    assert_eq!(other.status(), "");
}

#[test]
fn a_directory_from_the_hook_is_followed_within_the_repository_only() {
    let (repo, worktree) = with_worktree();
    let other = repo.clone_as("other");
    worktree.put("src/new.rs", "fn only_here() {}\n");
    let from = |slug, place: &Repo| {
        let mut call = fact(slug);
        call["workingDirectory"] = json!(place.path("src"));
        call
    };
    let mut cited = from("there", &worktree);
    cited["input"]["anchors"] = json!([{"file": "src/new.rs", "symbol": "only_here"}]);
    let written = repo.server().call("kb_write", cited).to_string();
    assert!(!written.contains("unresolved"), "{written}");
    repo.server().call("kb_write", from("stranger", &other));
    let mut fixed = Server::start(&repo, &["--workspace", repo.dir.to_str().unwrap()]).initialised();
    fixed.call("kb_write", from("fixed", &worktree));
    assert_eq!(worktree.record_ids(), ["fact.first", "fact.there"]);
    assert_eq!(repo.record_ids(), ["fact.first", "fact.fixed", "fact.stranger"]);
    assert_eq!(other.status(), "");
}

#[test]
fn an_independent_base_serves_every_worktree_and_says_so() {
    let repo = Repo::new();
    repo.json(&["init", "--independent"]);
    let worktree = repo.at(repo.outside("side"));
    repo.git(&["worktree", "add", "-q", worktree.dir.to_str().unwrap()]);
    let mut call = fact("private");
    call["workingDirectory"] = json!(worktree.dir);
    let reply = repo.server().request("tools/call", json!({"name": "kb_write", "arguments": call}));
    assert!(reply.to_string().contains("serves every worktree"), "{reply}");
    assert_eq!(repo.record_ids(), ["fact.private"]);
    assert!(!worktree.path(".fieldbook").exists());
}
