use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::{Command, Context, Group, Offer, Reply, Spec, Stdin};
use crate::model::{Result, offenders};

#[derive(Deserialize, JsonSchema)]
pub struct Commit {
    /// The commit message: one line.
    label: String,
}

impl Command for Commit {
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
    let (synced, Some(commit)) = base.commit(label)? else {
        return Ok(nothing("git already has everything"));
    };
    if !commit.foreign.is_empty() {
        cx.note(format!(
            "A git hook added paths outside the base to the commit: {}.",
            offenders(&commit.foreign)
        ));
    }
    Ok(json!({
        "ok": true,
        "committed": true,
        "commit_sha": commit.id,
        "files": commit.files,
        "adopted": synced.adopted,
        "foreign_paths": commit.foreign,
    }))
}
