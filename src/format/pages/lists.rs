//! The pages that list one kind of thing across all subsystems.

use super::markdown::{Page, code, inline};
use super::{Survey, explained, marked, word};
use crate::format::escape::link_target;
use crate::model::Id;
use crate::model::entities::{CarriedFinding, Finding, Seam, Subsystem, SurveyItem, Term};
use crate::model::vocabulary::ResolutionState;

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
    let findings = survey.findings_worst_first();
    let listed = findings.iter().filter(|finding| finding.is_closed() == closed).count();
    page.block(format!(
        "{listed} of {} findings. The mark \"provisional\" means that a finding has no subsystem, or one below \
         `concerns`. [Overview](overview.md)",
        findings.len()
    ));
    for wanted in ResolutionState::ALL.iter().filter(|state| state.is_closed() == closed) {
        page.section(wanted.label());
        page.block(explained(wanted.word()));
        let row = |finding: &&Finding| {
            [
                finding_link(survey, "../", finding),
                word(finding.severity),
                finding
                    .subsystem_id
                    .as_ref()
                    .map(|id| survey.subsystem_link("subsystems/", id))
                    .unwrap_or_default(),
                inline(&finding.symptom),
                survey.places_of(*finding),
            ]
        };
        let rows = findings.iter().filter(|finding| finding.state == *wanted).map(row);
        page.table(["Finding", "Severity", "Subsystem", "Symptom", "Where"], rows, "None.");
    }
    page
}

/// A link to a finding's file from the folder that reaches the base by `prefix`, with its marks.
pub fn finding_link(survey: &Survey, prefix: &str, finding: &Finding) -> String {
    let id = &finding.id;
    let marks = [
        (finding.is_provisional(|id| survey.status_of(id)), "provisional"),
        (finding.is_regression(), "regression"),
        (finding.duplicate_of.is_some(), "duplicate"),
        (finding.is_contested, "contested"),
    ];
    marked(format!("[{}]({prefix}findings/{}.md)", inline(id), link_target(id)), &marks)
}

fn carried_table(page: &mut Page, survey: &Survey, heading: &str, decided: bool) {
    let row = |carried: &CarriedFinding| {
        let outcome = match (carried.outcome, &carried.successor_id) {
            (outcome, Some(successor)) => format!("{}: {}", word(outcome), code(successor)),
            (Some(outcome), None) => outcome.to_string(),
            (None, None) => "none yet".to_owned(),
        };
        [
            code(&carried.id),
            word(carried.severity),
            inline(&carried.symptom),
            word(carried.source_state),
            outcome,
        ]
    };
    let wanted = survey.carried.iter().filter(|carried| carried.is_closed() == decided);
    let rows: Vec<[String; 5]> = wanted.map(row).collect();
    if !rows.is_empty() {
        page.section(heading);
        page.table(["Carried finding", "Severity", "Symptom", "State there", "Outcome"], rows, "");
    }
}

pub fn seams(survey: &Survey) -> String {
    let mut page = Page::new("Seams");
    let assessable = survey.seams.iter().filter(|seam| survey.is_assessable(seam)).count();
    page.block(format!(
        "A seam is something that two subsystems share. {assessable} of {} can be assessed, which \
         takes both parties being mapped. [Overview](overview.md)",
        survey.seams.len()
    ));
    for seam in &survey.seams {
        page.section(&inline(&seam.id));
        seam_contract(&mut page, survey, seam, "subsystems/", &seam.party_a);
    }
    page.finish()
}

/// What each party does with the shared object, beginning with `first`.
pub fn seam_contract(page: &mut Page, survey: &Survey, seam: &Seam, prefix: &str, first: &Id<Subsystem>) {
    let text = |text: &Option<String>| text.as_deref().map_or("not recorded".to_owned(), inline);
    let mut sides =
        [(&seam.party_a, &seam.a_reads, &seam.a_writes), (&seam.party_b, &seam.b_reads, &seam.b_writes)];
    sides.sort_by_key(|(party, ..)| *party != first);
    let sides =
        sides.map(|(party, reads, writes)| [survey.subsystem_link(prefix, party), text(reads), text(writes)]);
    let assessable = if survey.is_assessable(seam) { "yes" } else { "not until both are mapped" };
    let facts = [
        marked(format!("Shared: {}", text(&seam.shared_object)), &[(seam.is_contested, "contested")]),
        format!("Ordering assumed: {}", text(&seam.ordering_assumption)),
        format!("Can be assessed: {assessable}"),
    ];
    let notes = seam.notes.as_ref().map(|notes| format!("Notes: {}", inline(notes)));
    page.list(facts.into_iter().chain(notes), "");
    page.table(["Party", "Reads", "Writes"], sides, "");
}

pub fn vocabulary(survey: &Survey) -> String {
    let mut page = Page::new("Vocabulary");
    page.block("The words that this codebase uses in its own way. [Overview](overview.md)");
    let row = |term: &Term| {
        let owners = term.subsystem_ids.iter();
        let owners: Vec<String> = owners.map(|id| survey.subsystem_link("subsystems/", id)).collect();
        let [name, gloss, places] = term_cells(survey, term);
        [name, gloss, owners.join(", "), places]
    };
    let header = ["Term", "Meaning", "Subsystems", "Where"];
    page.table(header, survey.terms.iter().map(row), "No term has been defined.");
    let declined = |subsystem: &Subsystem| {
        let reason = inline(subsystem.vocabulary_declined.as_ref()?);
        Some(format!("{}: {reason}", survey.subsystem_link("subsystems/", &subsystem.id)))
    };
    page.section("Subsystems that declined to define terms");
    page.list(survey.subsystems.values().filter_map(declined), "None.");
    page.finish()
}

pub fn term_cells(survey: &Survey, term: &Term) -> [String; 3] {
    let name = marked(inline(&term.id), &[(term.is_contested, "contested")]);
    [name, inline(&term.gloss), survey.places_of(term)]
}
