//! The layout of `import amanuensis`.

use super::style::CAUTION;
use super::{Printer, Span, counted, dim, name, plain, span};
use crate::format::escape::one_line;
use crate::render::Output;
use crate::survey::import::{Remark, SurveyImported};

/// How many lines of each list a person is shown.
const SHOWN: usize = 20;

impl Output for SurveyImported {
    fn terminal(&self, out: &mut Printer) {
        let header = ["", "in source", "imported", "already here", "unreadable"].map(dim).to_vec();
        let counts = self.counts.iter().map(|count| {
            let numbers = [count.in_source, count.imported, count.already_here, count.unreadable];
            [name(count.kind.plural())]
                .into_iter()
                .chain(numbers.map(|number| plain(number.to_string())))
                .collect()
        });
        out.table([header].into_iter().chain(counts).collect());
        out.gap();
        let (checked, unchecked) = (counted(self.checked, "citation"), self.unchecked.len());
        out.paragraph([plain(format!("Checked {checked} against git, and kept {unchecked} unchecked."))]);
        let line = |id: &str, text: &str| [name(one_line(id)), plain(": "), plain(one_line(text))];
        let remark = |one: &Remark| line(&format!("{} {}", one.kind, one.id), &one.reason);
        let lowered = self.lowered.iter().map(|one| {
            line(&format!("{} {}", one.kind, one.id), &format!("{} → {}: {}", one.from, one.to, one.reason))
        });
        list(out, "Lowered", lowered);
        list(out, "Not checked", self.unchecked.iter().map(remark));
        list(out, "Remarks", self.remarks.iter().map(remark));
        list(
            out,
            "Left out",
            self.unreadable.iter().map(|row| line(&format!("{} row {}", row.table, row.row), &row.reason)),
        );
        let tables: Vec<String> =
            self.not_imported.iter().map(|(table, rows)| format!("{} ({rows})", one_line(table))).collect();
        if !tables.is_empty() {
            out.section("Tables with no counterpart here", |out| out.paragraph([plain(tables.join(", "))]));
        }
    }

    fn has_failed(&self) -> bool {
        !self.unreadable.is_empty()
    }
}

fn list(out: &mut Printer, heading: &str, lines: impl ExactSizeIterator<Item = [Span; 3]>) {
    let more = lines.len().saturating_sub(SHOWN);
    out.section(heading, |out| {
        lines.take(SHOWN).for_each(|line| out.item(&span(CAUTION, "- "), line));
        if more > 0 {
            out.paragraph([dim(format!("and {more} more; `--json` gives whole lists"))]);
        }
    });
}
