//! The pages that list one kind of thing across all subsystems.

use super::markdown::{Page, code, inline};
use super::{Survey, explained, marked, number, state, worst_first};
use crate::format::escape::link_target;
use crate::model::vocabulary::ResolutionState;
use crate::model::{Entity, Fields, Kind};

pub fn open_findings(survey: &Survey) -> String {
    let mut page = findings_page(survey, "Open findings", false);
    carried_table(&mut page, survey, "Carried from earlier surveys, and awaiting an outcome", false);
    page.finish()
}

pub fn resolved_findings(survey: &Survey) -> String {
    let mut page = findings_page(survey, "Resolved findings", true);
    carried_table(&mut page, survey, "Carried from earlier surveys", true);
    page.finish()
}

fn findings_page(survey: &Survey, title: &str, closed: bool) -> Page {
    let mut page = Page::new(title);
    let findings = worst_first(&survey.findings);
    let listed = findings.iter().filter(|finding| state(finding).is_closed() == closed).count();
    page.block(format!(
        "{listed} of {} findings. The mark \"provisional\" means that a finding has no subsystem, or one below \
         `concerns`. [Overview](overview.md)",
        findings.len()
    ));
    for wanted in ResolutionState::ALL.iter().filter(|state| state.is_closed() == closed) {
        page.section(wanted.label());
        page.block(explained(wanted.word()));
        let row = |finding: &&Fields| {
            [
                finding_link("../", finding),
                finding.str("severity").to_owned(),
                survey.subsystem_link("subsystems/", finding.str("subsystem_id")),
                inline(finding.str("symptom")),
                survey.places(Kind::Finding, finding.str("finding_id")),
            ]
        };
        let rows = findings.iter().filter(|finding| state(finding) == *wanted).map(row);
        page.table(["Finding", "Severity", "Subsystem", "Symptom", "Where"], rows, "None.");
    }
    page
}

/// A link to a finding's file from the folder that reaches the base by `prefix`, with its marks.
pub fn finding_link(prefix: &str, finding: &Fields) -> String {
    let id = finding.str("finding_id");
    let marks = [
        (number(finding, "provisional") > 0, "provisional"),
        (number(finding, "regressions") > 0, "regression"),
        (finding.text("duplicate_of").is_some(), "duplicate"),
        (number(finding, "contested") > 0, "contested"),
    ];
    marked(format!("[{}]({prefix}findings/{}.md)", inline(id), link_target(id)), &marks)
}

fn carried_table(page: &mut Page, survey: &Survey, heading: &str, decided: bool) {
    let row = |carried: &Entity| {
        let text = |key| inline(carried.fields.str(key));
        let outcome = match (carried.fields.text("outcome"), carried.fields.text("successor_id")) {
            (_, Some(successor)) => format!("{}: {}", text("outcome"), code(successor)),
            (Some(_), None) => text("outcome"),
            (None, None) => "none yet".to_owned(),
        };
        [code(&carried.id), text("severity"), text("symptom"), text("source_state"), outcome]
    };
    let wanted = survey.carried.iter().filter(|carried| carried.fields.text("outcome").is_some() == decided);
    let rows: Vec<[String; 5]> = wanted.map(row).collect();
    if !rows.is_empty() {
        page.section(heading);
        page.table(["Carried finding", "Severity", "Symptom", "State there", "Outcome"], rows, "");
    }
}

pub fn seams(survey: &Survey) -> String {
    let mut page = Page::new("Seams");
    let assessable = survey.seams.iter().filter(|seam| survey.is_assessable(&seam.fields)).count();
    page.block(format!(
        "A seam is something that two subsystems share. {assessable} of {} can be assessed, which \
         takes both parties being mapped. [Overview](overview.md)",
        survey.seams.len()
    ));
    for seam in &survey.seams {
        page.section(&inline(&seam.id));
        seam_contract(&mut page, survey, seam, "subsystems/", ["a", "b"]);
    }
    page.finish()
}

/// What each of `sides` does with the shared object, in that order.
pub fn seam_contract(page: &mut Page, survey: &Survey, seam: &Entity, prefix: &str, sides: [&str; 2]) {
    let text = |key: &str| seam.fields.text(key).map_or("not recorded".to_owned(), inline);
    let row = |side: &str| {
        let party = survey.subsystem_link(prefix, seam.fields.str(&format!("party_{side}")));
        [party, text(&format!("{side}_reads")), text(&format!("{side}_writes"))]
    };
    let assessable = if survey.is_assessable(&seam.fields) { "yes" } else { "not until both are mapped" };
    let facts = [
        marked(format!("Shared: {}", text("shared_object")), &[(!seam.sides.is_empty(), "contested")]),
        format!("Ordering assumed: {}", text("ordering_assumption")),
        format!("Can be assessed: {assessable}"),
    ];
    let notes = seam.fields.text("notes").map(|notes| format!("Notes: {}", inline(notes)));
    page.list(facts.into_iter().chain(notes), "");
    page.table(["Party", "Reads", "Writes"], sides.map(row), "");
}

pub fn vocabulary(survey: &Survey) -> String {
    let mut page = Page::new("Vocabulary");
    page.block("The words that this codebase uses in its own way. [Overview](overview.md)");
    let row = |term: &Entity| {
        let owners = term.fields.texts("subsystem_ids").into_iter();
        let owners: Vec<String> = owners.map(|id| survey.subsystem_link("subsystems/", id)).collect();
        let [name, gloss, places] = term_cells(survey, term);
        [name, gloss, owners.join(", "), places]
    };
    let header = ["Term", "Meaning", "Subsystems", "Where"];
    page.table(header, survey.terms.iter().map(row), "No term has been defined.");
    let declined = |subsystem: &Entity| {
        let reason = inline(subsystem.fields.text("vocabulary_declined")?);
        Some(format!("{}: {reason}", survey.subsystem_link("subsystems/", &subsystem.id)))
    };
    page.section("Subsystems that declined to define terms");
    page.list(survey.subsystems.values().filter_map(declined), "None.");
    page.finish()
}

pub fn term_cells(survey: &Survey, term: &Entity) -> [String; 3] {
    let name = marked(inline(&term.id), &[(!term.sides.is_empty(), "contested")]);
    [name, inline(term.fields.str("gloss")), survey.places(Kind::Term, &term.id)]
}
