//! One finding's file, so that a pull request shows it. It depends on the finding and its evidence alone.

use super::markdown::{Page, code, fenced, inline, prose};
use super::{day, has_title, revision, text, word};
use crate::model::Id;
use crate::model::entities::{CitedEvidence, Evidence, Finding};

/// The most lines of cited code that are shown. The log has the rest.
const SHOWN_LINES: usize = 40;

/// `evidence` is what the finding lists.
pub fn finding_file(finding: &Finding, evidence: &[CitedEvidence]) -> String {
    let state = finding.state;
    let mut page = Page::new(&title(&finding.id));
    let filed = format!("{} by {}", day(text(&finding.recorded.at)), inline(text(&finding.recorded.by)));
    let facts = [
        Some(format!("Severity: **{}**", word(finding.severity))),
        Some(format!("State: **{state}**. {}", state.meaning())),
        (finding.regressions() > 0)
            .then(|| "**Regression**: it came back after a fix was verified.".to_owned()),
        finding.is_contested.then(|| "**Contested**: two branches disagree about it.".to_owned()),
        finding.duplicate_of.as_ref().map(|id| format!("Duplicate of: {}", code(id))),
        Some(format!("Subsystem: {}", finding.subsystem_id.as_deref().map_or("none".to_owned(), code))),
        Some(format!("Filed: {filed}")),
    ];
    page.list(facts.into_iter().flatten(), "");
    let context = text(&finding.business_context);
    for (heading, text) in
        [("Symptom", &*finding.symptom), ("Root cause", &finding.root_cause), ("Context", context)]
    {
        if !text.is_empty() {
            page.section(heading);
            page.block(prose(text));
        }
    }

    let section = |page: &mut Page, heading: &str, lead: &str, list: &[Id<Evidence>]| {
        let cited: Vec<_> = list.iter().filter_map(|id| evidence.iter().find(|one| one.id == *id)).collect();
        if !cited.is_empty() || !lead.is_empty() {
            page.section(heading);
            page.block(lead);
            cited.into_iter().for_each(|evidence| quote(page, evidence));
        }
    };
    section(&mut page, "Evidence", "", &finding.evidence_ids);
    section(&mut page, "Evidence against it", "", &finding.closing_evidence_ids);
    if let Some(fix) = &finding.fix {
        let files: Vec<String> = fix.files.iter().map(|file| code(&file.file_path)).collect();
        let commit = fix
            .sha
            .as_ref()
            .map_or("before it was committed".to_owned(), |sha| format!("in {}", revision(sha)));
        let heading = if state.is_fixed() { "Fix" } else { "Earlier fix" };
        section(
            &mut page,
            heading,
            &format!("A change to {}, recorded {commit}.", files.join(", ")),
            &finding.fix_evidence_ids,
        );
        section(&mut page, "Verification", "", &finding.verification_evidence_ids);
    }
    history(&mut page, finding);
    page.finish()
}

/// Whether the file that holds `found` was written as the page of the finding `id`.
pub fn is_page_of_finding(found: &[u8], id: &str) -> bool {
    has_title(found, &title(id))
}

fn title(id: &str) -> String {
    format!("Finding {}", inline(id))
}

fn quote(page: &mut Page, evidence: &CitedEvidence) {
    let cited = &evidence.cited;
    let parts = [
        Some(code(&cited.location().to_string())),
        cited.symbol.as_deref().map(code),
        Some(evidence.kind.to_string()),
        cited.ref_sha.as_deref().map(revision),
        cited.uncommitted.then(|| "uncommitted".to_owned()),
        evidence.note.as_deref().map(inline),
    ];
    page.block(parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let lines: Vec<&str> = cited.text.iter().flat_map(|text| text.lines()).collect();
    if !lines.is_empty() {
        let extension = cited.file_path.rsplit_once('.').map_or("", |(_, extension)| extension);
        page.block(fenced(extension, &lines[..lines.len().min(SHOWN_LINES)].join("\n")));
    }
    if lines.len() > SHOWN_LINES {
        page.block(format!("{SHOWN_LINES} of {} lines are shown.", lines.len()));
    }
}

fn history(page: &mut Page, finding: &Finding) {
    let challenged = finding
        .challenges
        .iter()
        .map(|step| (&step.at, &step.by, format!("challenged: {}", step.outcome), &step.challenge));
    let resolved = finding.resolutions.iter().map(|step| {
        let event =
            if step.regression { format!("{} (regression)", step.state) } else { step.state.to_string() };
        (&step.at, &step.by, event, &step.note)
    });
    let mut steps: Vec<_> = challenged.chain(resolved).collect();
    steps.sort_by(|a, b| a.0.cmp(b.0));
    page.section("History");
    let rows = steps.into_iter().map(|(at, by, event, note)| [day(at), inline(by), event, inline(note)]);
    page.table(
        ["Date", "By", "Step", "Note"],
        rows,
        "It has not been challenged or changed since it was filed.",
    );
}
