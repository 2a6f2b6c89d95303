//! The layout of `next`.

use serde_json::Value;

use super::style::{BOLD, GOOD, NAME, PLAIN};
use super::{Printer, dim, inline, name, span};
use crate::knowledge::next_steps::NextSteps;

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
            out.verbatim(&span(NAME, command_line(step.tool, &step.arguments)));
        });
    }
    out.more(page.next_cursor.as_deref());
}
