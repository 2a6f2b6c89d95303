//! The part of `doctor` that checks how agent hosts are set up.

use crate::base::{Problem, Severity};
use crate::commands::Context;
use crate::model::{Code, Result};
use crate::setup::{self, Machine};

pub fn check(cx: &Context, fix: bool) -> Result<Vec<Problem>> {
    let machine = match crate::commands::setup::machine(cx) {
        Err(error) if error.code() == Code::Unbound => return Ok(Vec::new()),
        machine => machine?,
    };
    let report = |found: setup::Problem| {
        let fact = format!("{}, {}: {}", found.host.product(), found.fault.as_str(), found.message);
        let mut problem = Problem::new("set-up", Severity::Warning, fact, &found.repair);
        if found.is_mendable() {
            (problem.fixed, problem.repair) = match fix.then(|| mend(cx, &machine, &found)) {
                None => (false, format!("`fieldbook doctor --fix` will {}.", found.repair)),
                Some(Ok(repair)) => (true, repair),
                Some(Err(error)) => (false, format!("It could not be mended: {error}. {}", error.hint())),
            };
        }
        problem
    };
    Ok(setup::diagnose(&machine).into_iter().map(report).collect())
}

fn mend(cx: &Context, machine: &Machine, problem: &setup::Problem) -> Result<String> {
    let plan = problem.plan(machine)?;
    let folder = machine.state_dir().map_or_else(|| cx.location().map(|base| base.local()), Ok)?;
    let copies = plan.keep_copies(&folder.join("saved"))?;
    plan.apply()?;
    Ok(copies
        .first()
        .map_or("Mended.".to_owned(), |copy| format!("The old file is at {}.", machine.name(copy))))
}
