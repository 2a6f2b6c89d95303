//! Finds what is wrong with the hosts that have been set up, and mends it.

use std::path::{Path, PathBuf};

use super::host::{Part, Target};
use super::program::ProgramCopy;
use super::{Fault, Host, Machine, Plan, Scope, server, skipped};
use crate::model::{Code, Result};

#[derive(Debug)]
pub struct Problem {
    pub host: Host,
    pub fault: Fault,
    pub message: String,
    /// What mending it would do, or else a sentence on what a person can do.
    pub repair: String,
    cure: Option<Cure>,
}

/// An edit that is planned only when it is applied, because an earlier one may have changed the same file.
#[derive(Debug)]
enum Cure {
    Mend(Scope, Part, PathBuf),
    StripLocal(PathBuf),
}

impl Problem {
    /// The plan that mends the problem; empty where a person has to choose.
    pub fn plan(&self, machine: &Machine) -> Result<Plan> {
        let mut plan = Plan::default();
        match &self.cure {
            None => {}
            Some(Cure::Mend(scope, part, path)) => {
                let target = checked(machine, self.host, *scope)?;
                plan.mend(&target, *part, target.open(path)?)?;
                if *scope == Scope::User && matches!(part, Part::Server | Part::Hook) {
                    plan.program = ProgramCopy::plan(machine);
                }
            }
            Some(Cure::StripLocal(path)) => {
                let target = checked(machine, self.host, Scope::User)?;
                let file = target.open(path)?;
                plan.put(&target, Part::Server, Some(server::strip_local(machine, &file)?.text), file);
            }
        }
        Ok(plan)
    }

    pub fn is_mendable(&self) -> bool {
        self.cure.is_some()
    }
}

fn checked(machine: &Machine, host: Host, scope: Scope) -> Result<Target<'_>> {
    Ok(Target { is_check: true, ..Target::new(machine, host, scope)? })
}

/// The problems of every host that has some part of ours. A host with none is not in use, and is left alone.
pub fn diagnose(machine: &Machine) -> Vec<Problem> {
    let mut problems = Vec::new();
    for host in Host::ALL {
        let targets = [Scope::Project, Scope::User].map(|scope| checked(machine, host, scope).ok());
        let in_use: Vec<&Target> = targets.iter().flatten().filter(|target| target.is_set_up()).collect();
        for target in &in_use {
            problems.extend(target.parts().into_iter().flat_map(|(part, path)| check(target, part, &path)));
            problems.extend(skipped::why_unread(target).map(|(message, repair)| Problem {
                host,
                fault: Fault::Missing,
                message,
                repair,
                cure: None,
            }));
        }
        if let (Host::Claude, false, Some(user)) = (host, in_use.is_empty(), &targets[1]) {
            problems.extend(local_entries(user));
        }
        if let [project, user] = in_use.as_slice() {
            problems.push(Problem {
                host,
                fault: Fault::Duplicate,

                message: format!(
                    "{} is set up for both this project and the user, so its hooks run twice",
                    host.product()
                ),
                repair: format!(
                    "Run either `{}` or `{}`.",
                    user.command("uninstall"),
                    project.command("uninstall")
                ),
                cure: None,
            });
        }
    }
    problems
}

fn server_file(target: &Target) -> PathBuf {
    target
        .parts()
        .into_iter()
        .find(|(part, _)| *part == Part::Server)
        .map(|(_, path)| path)
        .unwrap_or_default()
}

fn check(target: &Target, part: Part, path: &Path) -> Vec<Problem> {
    let (host, file) = (target.host, target.machine.name(path));
    let faults = match target.open(path).and_then(|opened| part.mend(target, &opened)) {
        Ok(mended) => mended.faults,
        // The user has put a wrapper or a file of their own in our place.
        Err(error) if matches!(error.code(), Code::ConfigConflict | Code::PathRefused) => Vec::new(),
        Err(error) => {
            let repair = format!("Mend the file, then run `{}`.", target.command("install"));
            return vec![Problem {
                host,
                fault: Fault::Unreadable,
                message: error.to_string(),
                repair,
                cure: None,
            }];
        }
    };
    let problem = |(fault, what)| Problem {
        host,
        fault,

        message: format!("{file} {what}"),
        repair: match fault {
            Fault::Missing => format!("add the {}", part.label()),
            Fault::Duplicate if part == Part::Hook => "keep one of them".to_owned(),
            Fault::Duplicate => format!("keep one {}", part.label()),
            Fault::WronglyBound => "let the server follow the project that is open".to_owned(),
            Fault::Stale | Fault::Unreadable => format!("bring the {} up to date", part.label()),
        },
        cure: Some(Cure::Mend(target.scope, part, path.to_owned())),
    };
    faults.into_iter().map(problem).collect()
}

fn local_entries(user: &Target) -> Vec<Problem> {
    let path = server_file(user);
    let file = user.machine.name(&path);
    let found = user.open(&path).and_then(|opened| server::strip_local(user.machine, &opened));
    let problem = |(fault, what)| Problem {
        host: user.host,
        fault,

        message: format!("{file} {what}"),
        repair: "remove that entry".to_owned(),
        cure: Some(Cure::StripLocal(path.clone())),
    };
    found.into_iter().flat_map(|mended| mended.faults).map(problem).collect()
}
