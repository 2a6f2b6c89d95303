//! One finding's file, so that a pull request shows it. It depends on the finding and its evidence alone.

use std::collections::HashMap;

use super::markdown::{Page, code, fenced, inline, prose};
use super::{has_title, revision};
use crate::model::cited::Cited;
use crate::model::survey::{Fix, challenges, finding_state, regressions, resolutions};
use crate::model::{Entity, Fields};

/// The most lines of cited code that are shown. The log has the rest.
const SHOWN_LINES: usize = 40;

/// `evidence` holds the fields of the evidence that the finding lists, by id.
pub fn finding_file(finding: &Entity, evidence: &HashMap<String, Fields>) -> String {
    let (fields, state) = (&finding.fields, finding_state(&finding.fields));
    let mut page = Page::new(&title(&finding.id));
    let filed = format!("{} by {}", day(fields.str("recorded_at")), inline(fields.str("recorded_by")));
    let facts = [
        Some(format!("Severity: **{}**", inline(fields.str("severity")))),
        Some(format!("State: **{state}**. {}", state.meaning())),
        (regressions(fields) > 0)
            .then(|| "**Regression**: it came back after a fix was verified.".to_owned()),
        (!finding.sides.is_empty()).then(|| "**Contested**: two branches disagree about it.".to_owned()),
        fields.text("duplicate_of").map(|id| format!("Duplicate of: {}", code(id))),
        Some(format!("Subsystem: {}", fields.text("subsystem_id").map_or("none".to_owned(), code))),
        Some(format!("Filed: {filed}")),
    ];
    page.list(facts.into_iter().flatten(), "");
    for (heading, key) in
        [("Symptom", "symptom"), ("Root cause", "root_cause"), ("Context", "business_context")]
    {
        if let Some(text) = fields.text(key) {
            page.section(heading);
            page.block(prose(text));
        }
    }

    let section = |page: &mut Page, heading: &str, lead: &str, list: &str| {
        let cited: Vec<&Fields> = fields.texts(list).into_iter().filter_map(|id| evidence.get(id)).collect();
        if !cited.is_empty() || !lead.is_empty() {
            page.section(heading);
            page.block(lead);
            cited.into_iter().for_each(|evidence| quote(page, evidence));
        }
    };
    section(&mut page, "Evidence", "", "evidence_ids");
    section(&mut page, "Evidence against it", "", "closing_evidence_ids");
    if let Some(fix) = fields.typed::<Fix>("fix") {
        let files: Vec<String> = fix.files.iter().map(|file| code(&file.file_path)).collect();
        let commit =
            fix.sha.map_or("before it was committed".to_owned(), |sha| format!("in {}", revision(&sha)));
        let heading = if state.is_fixed() { "Fix" } else { "Earlier fix" };
        section(
            &mut page,
            heading,
            &format!("A change to {}, recorded {commit}.", files.join(", ")),
            "fix_evidence_ids",
        );
        section(&mut page, "Verification", "", "verification_evidence_ids");
    }
    history(&mut page, fields);
    page.finish()
}

/// Whether the file that holds `found` was written as the page of the finding `id`.
pub fn is_page_of_finding(found: &[u8], id: &str) -> bool {
    has_title(found, &title(id))
}

fn title(id: &str) -> String {
    format!("Finding {}", inline(id))
}

fn quote(page: &mut Page, evidence: &Fields) {
    let Some(cited) = evidence.typed::<Cited>("cited") else { return };
    let parts = [
        Some(code(&cited.location().to_string())),
        cited.symbol.as_deref().map(code),
        Some(inline(evidence.str("kind"))),
        cited.ref_sha.as_deref().map(revision),
        cited.uncommitted.then(|| "uncommitted".to_owned()),
        evidence.text("note").map(inline),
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

fn history(page: &mut Page, finding: &Fields) {
    let challenged = challenges(finding)
        .into_iter()
        .map(|step| (step.at, step.by, format!("challenged: {}", step.outcome), step.challenge));
    let resolved = resolutions(finding).into_iter().map(|step| {
        let event =
            if step.regression { format!("{} (regression)", step.state) } else { step.state.to_string() };
        (step.at, step.by, event, step.note)
    });
    let mut steps: Vec<_> = challenged.chain(resolved).collect();
    steps.sort_by(|a, b| a.0.cmp(&b.0));
    page.section("History");
    let rows = steps.into_iter().map(|(at, by, event, note)| [day(&at), inline(&by), event, inline(&note)]);
    page.table(
        ["Date", "By", "Step", "Note"],
        rows,
        "It has not been challenged or changed since it was filed.",
    );
}

fn day(at: &str) -> String {
    inline(&at.chars().take(10).collect::<String>())
}
