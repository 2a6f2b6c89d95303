use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{self, CommitOutcome};
use crate::commands::{Command, Context, Group, Offer, Spec, Stdin};
use crate::model::{Result, offenders};
use crate::render::Output;
use crate::render::terminal::{Printer, counted, name, plain};

#[derive(Deserialize, JsonSchema)]
pub struct Commit {
    /// The commit message: one line.
    label: String,
}

impl Command for Commit {
    type Output = Committed;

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

    fn run(self, cx: &Context) -> Result<Committed> {
        commit(cx, &self.label)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Committed {
    ok: bool,
    committed: bool,
    commit_sha: Option<String>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Outcome {
    Made {
        /// How many of the base's files the commit changed.
        files: usize,
        /// How many hand edits became events.
        adopted: usize,
        /// Paths outside the base that a git hook added to the commit.
        foreign_paths: Vec<String>,
    },
    NotNeeded {
        reason: &'static str,
    },
}

impl Output for Committed {
    fn terminal(&self, out: &mut Printer) {
        match self.outcome {
            Outcome::NotNeeded { reason } => {
                out.paragraph([plain(format!("Nothing was committed: {reason}."))])
            }
            Outcome::Made { files, .. } => {
                let short: String = self.commit_sha.iter().flat_map(|sha| sha.chars()).take(12).collect();
                out.paragraph([plain(format!("Committed {} as ", counted(files, "file"))), name(short)]);
            }
        }
    }
}

pub fn commit(cx: &Context, label: &str) -> Result<Committed> {
    let nothing = |reason| Committed {
        ok: true,
        committed: false,
        commit_sha: None,
        outcome: Outcome::NotNeeded { reason },
    };
    let writer = cx.writer()?;
    if !writer.exists() {
        return Ok(nothing("there is no base yet; the first write makes one"));
    }
    let CommitOutcome { synced, commit, foreign, left_out } = base::commit(&writer, label)?;
    if !left_out.is_empty() {
        cx.note(format!("Not part of the base, and left uncommitted: {}.", offenders(&left_out)));
    }
    if !foreign.is_empty() {
        cx.note(format!("A git hook added paths outside the base to the commit: {}.", offenders(&foreign)));
    }
    let Some(commit) = commit else { return Ok(nothing("git already has everything")) };
    let files = commit.paths.len() - foreign.len();
    let outcome = Outcome::Made { files, adopted: synced.adopted, foreign_paths: foreign };
    Ok(Committed { ok: true, committed: true, commit_sha: Some(commit.id), outcome })
}
