//! The layout of `next`.

use serde_json::Value;

use super::style::{BOLD, DIM, GOOD, NAME, PLAIN};
use super::{Printer, dim, fields, inline, name, spaced, span, word};
use crate::knowledge::next_steps::NextSteps;
use crate::survey::next_step::ChangedCode;

/// Gives a tool's call as a line for the shell.
pub type CommandLine = fn(&str, &Value) -> String;

pub fn write(out: &mut Printer, page: &NextSteps, command_line: CommandLine) {
    if page.total == 0 {
        out.paragraph([span(GOOD, "There is nothing to do.")]);
    }
    for step in &page.steps {
        let gate = step.gate.map(|gate| format!("to reach {gate}")).unwrap_or_default();
        let subsystem = name(step.subsystem_id.as_deref().unwrap_or_default());
        out.card([span(BOLD, step.kind), subsystem, dim(gate)], |out| {
            out.paragraph([inline(PLAIN, &step.reason)]);
            for item in &step.items {
                out.item(&dim("• "), spaced([name(&item.id), inline(PLAIN, &item.statement)]));
                if step.items.len() > 1
                    && let Some(otherwise) = item.otherwise
                {
                    let ids = item.ids.join(" ");
                    out.indented(|out| {
                        out.paragraph([inline(DIM, format!("ids: {ids}; otherwise {otherwise}"))])
                    });
                }
            }
            step.code.iter().for_each(|code| changed_code(out, code));
            out.verbatim(&span(NAME, command_line(step.tool, &step.arguments)));
        });
    }
    out.more(page.next_cursor.as_deref());
}

fn changed_code(out: &mut Printer, code: &ChangedCode) {
    let commit = code.changed_in.as_ref().map(|commit| format!("in {commit:.10}")).unwrap_or_default();
    let reason = inline(DIM, code.reason.as_deref().unwrap_or_default());
    out.paragraph(spaced([name(code.location.to_string()), word(code.drift.as_str()), dim(commit), reason]));
    out.indented(|out| fields::diff(out, code.diff.as_deref().unwrap_or_default()));
}
