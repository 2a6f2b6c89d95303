//! The layout of `next`.

use serde_json::{Value, json};

use super::style::{BOLD, DIM, GOOD, NAME, PLAIN};
use super::{Printer, counted, dim, fields, inline, name, spaced, span, word};
use crate::knowledge::next_steps::{NextSteps, Proposals};
use crate::model::record::Status;
use crate::survey::next_step::{ChangedCode, NextStep};

/// Gives a tool's call as a line for the shell.
pub type CommandLine = fn(&str, &Value) -> String;

/// First what needs a person, and then the other steps, but of each subsystem only those for its next rung.
pub fn write(out: &mut Printer, page: &NextSteps, command_line: CommandLine) {
    out.section("Found in the project", |out| {
        for found in &page.found {
            out.paragraph([inline(PLAIN, &found.what)]);
            out.indented(|out| out.verbatim(&span(NAME, &found.command)));
        }
    });
    if page.total == 0 && page.proposals.is_none() {
        out.paragraph([span(GOOD, "There is nothing to do.")]);
    }
    let (for_person, others): (Vec<_>, Vec<_>) = page.steps.iter().partition(|step| step.needs_person());
    let (later, next): (Vec<_>, Vec<_>) = others.into_iter().partition(|step| step.is_for_later_rung);
    out.section("Needs a person", |out| {
        page.proposals.iter().for_each(|all| proposals(out, all, command_line));
        for_person.iter().for_each(|one| step(out, one, command_line));
    });
    next.iter().for_each(|one| step(out, one, command_line));
    if !later.is_empty() {
        let count = counted(later.len(), "more step");
        out.paragraph([dim(format!("For later rungs: {count}, which --json lists."))]);
    }
    out.more(page.next_cursor.as_deref());
}

fn proposals(out: &mut Printer, Proposals { total, items }: &Proposals, command_line: CommandLine) {
    for proposal in items {
        let author = inline(DIM, proposal.by.as_deref().unwrap_or_default());
        out.card([span(BOLD, "proposal"), name(&proposal.id), author], |out| {
            out.paragraph([inline(PLAIN, proposal.title.as_deref().unwrap_or_default())]);
            for status in [Status::Accepted, Status::Rejected] {
                let call = json!({"conceptId": proposal.id, "status": status});
                out.verbatim(&span(NAME, command_line("kb_status", &call)));
            }
        });
    }
    if *total > items.len() {
        let count = counted(total - items.len(), "more proposal");
        out.paragraph([dim(format!("{count}: ")), span(NAME, "fieldbook list --status proposed")]);
        out.gap();
    }
}

fn step(out: &mut Printer, step: &NextStep, command_line: CommandLine) {
    let gate = step.gate.map(|gate| format!("to reach {gate}")).unwrap_or_default();
    let subsystem = name(step.subsystem_id.as_deref().unwrap_or_default());
    out.card([span(BOLD, step.kind), subsystem, dim(gate)], |out| {
        out.paragraph([inline(PLAIN, &step.reason)]);
        for item in &step.items {
            out.item(&dim("• "), spaced([name(&item.id), inline(PLAIN, &item.statement)]));
            // The reason says it for an item that is alone.
            if let Some(otherwise) = item.otherwise.filter(|_| step.items.len() > 1) {
                let text = format!("ids: {}; otherwise {otherwise}", item.ids.join(" "));
                out.indented(|out| out.paragraph([inline(DIM, text)]));
            }
        }
        step.code.iter().for_each(|code| changed_code(out, code));
        out.verbatim(&span(NAME, command_line(step.tool, &step.arguments)));
    });
}

fn changed_code(out: &mut Printer, code: &ChangedCode) {
    let commit = code.changed_in.as_ref().map(|commit| format!("in {commit:.10}")).unwrap_or_default();
    let reason = inline(DIM, code.reason.as_deref().unwrap_or_default());
    out.paragraph(spaced([name(code.location.to_string()), word(code.drift.as_str()), dim(commit), reason]));
    out.indented(|out| fields::diff(out, code.diff.as_deref().unwrap_or_default()));
}
