//! Stale mentions in documents.

use super::{Printer, counted, dim, name, plain, span, style};
use crate::docs::{DocsReport, StaleMention};

pub fn report(out: &mut Printer, report: &DocsReport, stale: usize) {
    mentions(out, &report.stale);
    out.gap();
    let (mentions, documents) = (counted(report.checked, "mention"), counted(report.documents, "document"));
    let verdict = match stale {
        0 if report.unchecked.is_empty() => span(style::GOOD, "None is stale."),
        0 => span(style::CAUTION, "None is known to be stale."),
        1 => span(style::BAD, "One is stale."),
        _ => span(style::BAD, format!("{stale} are stale.")),
    };
    out.paragraph([plain(format!("Checked {mentions} in {documents}. ")), verdict]);
    if report.passed_over > 0 {
        let documents = counted(report.passed_over, "document");
        out.paragraph([dim(format!("Passed over {documents} of history or of finished work."))]);
    }
    if stale > 0 {
        out.paragraph([
            dim("Correct each line, or exempt it with "),
            name("<!-- fieldbook: ignore -->"),
            dim("."),
        ]);
    }
}

/// Each under its place, in the form that terminals and editors make a link of.
pub fn mentions(out: &mut Printer, stale: &[StaleMention]) {
    for one in stale {
        let removed =
            one.removed_in.as_ref().map_or("is gone".to_owned(), |commit| format!("went in {commit:.10}"));
        let mut line = vec![plain(" "), span(style::BAD, &one.mention), dim(format!(" {removed}"))];
        line.extend(one.suggestion.iter().flat_map(|suggestion| [dim(", and is now "), name(suggestion)]));
        out.paragraph([name(format!("{}:{}", one.file, one.line))].into_iter().chain(line));
    }
}
