//! Plans and applies changes to agent hosts' configuration.
//!
//! A host's set-up is a few [parts](host::Part), each in one file. A part knows how to bring its file's
//! text up to date and how to take itself out again. Installing, uninstalling and diagnosing are all made of
//! those two edits, gathered in a [`Plan`] before anything is written.

mod config;
mod diagnose;
pub mod guide;
mod hook;
mod hook_line;
mod host;
mod instructions;
mod machine;
mod plan;
mod program;
mod receipt;
mod server;
mod skipped;
#[cfg(test)]
mod tests;

pub use diagnose::{Problem, diagnose};
pub use host::{Host, Scope};
pub use machine::Machine;
pub use plan::{Action, Plan};

use crate::model::{Error, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::PortablePath;
use host::{Part, Target};
use program::ProgramCopy;

/// What is wrong with a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Missing,
    Duplicate,
    Stale,
    WronglyBound,
    Unreadable,
}

impl Fault {
    pub fn as_str(self) -> &'static str {
        match self {
            Fault::Missing => "missing",
            Fault::Duplicate => "duplicate",
            Fault::Stale => "stale",
            Fault::WronglyBound => "wrongly-bound",
            Fault::Unreadable => "unreadable",
        }
    }
}

/// A file's text with one part brought up to date, and what had been wrong with it.
struct Mended {
    text: String,
    faults: Vec<(Fault, String)>,
}

/// The changes that set `host` up. Any conflict or unreadable file refuses the whole plan.
pub fn install(machine: &Machine, host: Host, scope: Scope) -> Result<Plan> {
    let target = Target::new(machine, host, scope)?;
    let mut plan = Plan::default();
    let mut errors = Vec::new();
    for (part, path) in target.parts() {
        let planned = match target.open(&path) {
            Err(outside) if part == Part::Instructions => {
                plan.notes.push(format!("Left out the short instructions, because {outside}."));
                continue;
            }
            opened => opened.and_then(|file| plan.mend(&target, part, file).map(drop)),
        };
        errors.extend(planned.err());
    }
    if let Some((why, remedy)) = skipped::why_unread(&target) {
        plan.notes.push(format!("{} will not see the short instructions: {why}. {remedy}", host.product()));
    }
    plan.program = ProgramCopy::plan(machine);
    plan.notes.extend(program::obstacle(machine, scope, plan.program.as_ref()));
    Error::gather(errors).map(|()| plan)
}

/// The files of a project's set-up that a team shares, from the project's root and behind any links.
pub fn shared_files(machine: &Machine, host: Host, plan: &Plan) -> Result<Vec<String>> {
    let target = Target::new(machine, host, Scope::Project)?;
    let personal = skipped::personal_file(&target, &machine.project.join("AGENTS.md"));
    let shared =
        plan.steps.iter().map(|step| &step.file.real).filter(|real| Some(*real) != personal.as_ref());
    Ok(shared.filter_map(|real| real.strip_prefix(&machine.project).ok()?.to_portable()).collect())
}

/// The changes that take out what [`install`] put in.
pub fn uninstall(machine: &Machine, host: Host, scope: Scope) -> Result<Plan> {
    let target = Target::new(machine, host, scope)?;

    let shared: Vec<_> = target
        .others()
        .filter(Target::is_set_up)
        .flat_map(|other| other.parts())
        .filter_map(|(_, path)| path.real_path().ok())
        .collect();
    let mut plan = Plan::default();
    let mut errors = Vec::new();
    for (part, path) in target.all_places() {
        let file = match target.open(&path) {
            Err(_) if part == Part::Instructions => continue,
            opened => opened,
        };
        match file {
            Ok(file) if shared.contains(&file.real) => {
                plan.notes.push(format!("Left {} as it is, because another host uses it.", file.name));
            }
            file => errors.extend(file.and_then(|file| plan.strip(&target, part, file)).err()),
        }
    }
    Error::gather(errors).map(|()| plan)
}
