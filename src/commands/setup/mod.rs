//! Setting agent hosts up, and taking that out again.

mod install;
mod uninstall;

use std::fmt::Write;

use serde_json::{Value, json};

use super::{Context, Definition, Reply, Surface};
use crate::model::Result;
use crate::setup::{Action, Host, Machine, Plan, Scope};

pub const COMMANDS: &[Definition] =
    &[Definition::of::<install::Install>(), Definition::of::<uninstall::Uninstall>()];

pub fn machine(cx: &Context) -> Result<Machine> {
    let Machine { program, search_path, claude_dir, codex_dir, config_dir, .. } =
        cx.options().machine.clone();
    let (project, home) = (cx.place()?.root.clone(), cx.options().home.clone());
    Ok(Machine { project, home, program, search_path, claude_dir, codex_dir, config_dir })
}

/// Applies the plan unless this is a dry run, and reports it. `next` is what a person still has to do.
fn carry_out(
    cx: &Context,
    plan: Plan,
    (host, scope): (Host, Scope),
    is_dry_run: bool,
    next: &str,
) -> Result<Reply> {
    if !is_dry_run {
        plan.apply()?;
    }
    let is_changed = plan.steps.iter().any(|step| step.action() != Action::Keep);
    let width = plan.steps.iter().map(|step| step.file.name.chars().count()).max().unwrap_or(0);
    let (mut files, mut text) = (Vec::<Value>::new(), String::new());
    for step in &plan.steps {
        let (action, file, part) = (step.action().as_str(), &step.file.name, step.part.label());
        let diff = Some(step.diff()).filter(|diff| is_dry_run && !diff.is_empty());
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{action:9}  {file:width$}  {part}");
        diff.iter().flat_map(|diff| excerpt(diff)).for_each(|line| text.extend(["    ", &line, "\n"]));
        files.push(json!({"file": file, "part": part, "action": action, "diff": diff}));
    }
    let closing = match (is_changed, is_dry_run) {
        (false, _) => "Nothing to change.",
        (true, true) => "Nothing was written. Leave out `--dry-run` to apply this plan.",
        (true, false) => next,
    };
    let reply = Reply::of_json(json!({
        "ok": true, "host": host, "scope": scope.as_str(), "dry_run": is_dry_run, "changed": is_changed,
        "files": files, "next": closing,
    }));
    let reply = if cx.surface() == Surface::Terminal {
        reply.with_text(format!("{text}\n{closing}").trim_start())
    } else {
        reply
    };
    Ok(reply.with_notes(plan.notes))
}

/// Enough of a diff to show a whole definition, but not the whole guide.
fn excerpt(diff: &str) -> Vec<String> {
    const SHOWN: usize = 30;
    let lines: Vec<String> = diff.lines().filter(|line| !line.starts_with("@@")).map(str::to_owned).collect();
    if lines.len() <= SHOWN { lines } else { vec![format!("({} lines; `--json` shows them)", lines.len())] }
}
