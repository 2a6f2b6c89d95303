use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Published;
use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::{Result, offenders};

#[derive(Deserialize, JsonSchema)]
pub struct Commit {
    /// The commit message: one line.
    label: String,
}

impl Command for Commit {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "commit_phase_gate",
        verb: "commit-phase-gate",
        short_forms: &["commit"],
        group: Group::Share,
        summary: "Checkpoint, export and git-commit the base, and nothing else.",
        guidance: "Writes are durable without it; call it when the user wants them in git.",
        example: "fieldbook commit \"Record why the cache is per tenant\"",
        offer: Offer::Core,
        positionals: &["label..."],
        stdin: Stdin::Arguments,
        ..Spec::WRITE
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        commit(cx, &self.label).map(Reply::of_json)
    }
}

pub fn commit(cx: &Context, label: &str) -> Result<Value> {
    let nothing = |reason| json!({"ok": true, "committed": false, "commit_sha": null, "reason": reason});
    let base = cx.base_to_change()?;
    if !base.exists() {
        return Ok(nothing("there is no base yet; the first write makes one"));
    }
    let Published { synced, commit, foreign, left_out } = base.commit(label)?;
    if !left_out.is_empty() {
        cx.note(format!("Not part of the base, and left uncommitted: {}.", offenders(&left_out)));
    }
    if !foreign.is_empty() {
        cx.note(format!("A git hook added paths outside the base to the commit: {}.", offenders(&foreign)));
    }
    let Some(commit) = commit else { return Ok(nothing("git already has everything")) };
    Ok(json!({
        "ok": true,
        "committed": true,
        "commit_sha": commit.id,
        "files": commit.paths.len() - foreign.len(),
        "adopted": synced.adopted,
        "foreign_paths": foreign,
    }))
}
