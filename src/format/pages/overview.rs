//! The pages about the survey as a whole: what it covers, and what it does not.

use super::markdown::{Page, code, inline};
use super::{Part, Survey, marked, state};
use crate::model::vocabulary::{ResolutionState, Severity, SubsystemStatus};
use crate::model::{Entity, Fields};

pub fn overview(survey: &Survey, parts: &[Part]) -> String {
    let mut page = Page::new("Survey");
    let mapped = parts.iter().filter(|part| part.status() == SubsystemStatus::Mapped).count();
    page.block(format!("{mapped} of {} subsystems are mapped. {}", parts.len(), survey.freshness()));
    page.block(
        "[Open findings](open-findings.md) · [Resolved findings](resolved-findings.md) · [Seams](seams.md) · \
         [Vocabulary](vocabulary.md) · [Not yet surveyed](not-yet-surveyed.md)",
    );

    page.section("Subsystems");
    let row = |part: &Part| {
        let (changed, excluded) =
            (part.files_standing(&["examined-stale", "absent"]), part.files_standing(&["excluded"]));
        let open = part.findings.iter().filter(|finding| !state(finding).is_closed()).count();
        [
            survey.subsystem_link("subsystems/", &part.subsystem.id),
            inline(part.subsystem.fields.str("name")),
            marked(part.status().to_string(), &[(!part.subsystem.sides.is_empty(), "contested")]),
            marked(
                format!("{} of {}", part.files_standing(&["examined"]), part.files.len()),
                &[
                    (changed > 0, &format!("{changed} changed since")),
                    (excluded > 0, &format!("{excluded} excluded")),
                ],
            ),
            format!("{} of {}", part.concerns_answered(), part.coverage.len()),
            part.claims.len().to_string(),
            format!("{open} of {}", part.findings.len()),
        ]
    };
    let header =
        ["Subsystem", "Name", "Status", "Files read", "Concerns answered", "Claims", "Findings unresolved"];
    page.table(header, parts.iter().map(row), "No subsystem has been named.");

    page.section("Findings");
    let row = |wanted: &ResolutionState| {
        let count = |severity| {
            let matches = |row: &&Fields| state(row) == *wanted && row.word("severity") == Some(severity);
            survey.findings.iter().filter(matches).count().to_string()
        };
        let [critical, high, medium, low] =
            [Severity::Critical, Severity::High, Severity::Medium, Severity::Low].map(count);
        [wanted.to_string(), critical, high, medium, low]
    };
    let rows = ResolutionState::ALL.iter().filter(|_| !survey.findings.is_empty()).map(row);
    let none = "No finding has been filed. That says nothing of code that was not read.";
    page.table(["State", "Critical", "High", "Medium", "Low"], rows, none);
    if !survey.carried.is_empty() {
        let open = survey.carried.iter().filter(|carried| carried.fields.text("outcome").is_none()).count();
        let all = survey.carried.len();
        page.block(format!("{open} of {all} findings carried from earlier surveys await an outcome."));
    }

    let unplaced: Vec<&Fields> = survey
        .claims
        .iter()
        .filter(|claim| !survey.subsystems.contains_key(claim.str("subsystem_id")))
        .collect();
    if !unplaced.is_empty() {
        page.section("Claims outside any subsystem");
        super::subsystem::claim_table(&mut page, survey, &unplaced);
    }
    page.finish()
}

pub fn not_yet_surveyed(survey: &Survey, parts: &[Part]) -> String {
    let mut page = Page::new("Not yet surveyed");
    page.block(survey.freshness());
    if let Some(report) = survey.report() {
        page.block(format!("{} of {} tracked files are in no ledger.", report.unledgered, report.tracked));
    }

    page.section("Subsystems that are not mapped");
    let row = |part: &Part| {
        let link = survey.subsystem_link("subsystems/", &part.subsystem.id);
        [link, part.status().to_string(), part.status().cannot_justify().to_owned()]
    };
    let unmapped = parts.iter().filter(|part| part.status() != SubsystemStatus::Mapped).map(row);
    page.table(["Subsystem", "Status", "Cannot justify"], unmapped, "None.");

    page.section("Files that are unread, changed or absent");
    let row = |file: &Fields| {
        [
            code(file.str("file_path")),
            survey.subsystem_link("subsystems/", file.str("subsystem_id")),
            file.str("standing").to_owned(),
            inline(file.str("reason")),
        ]
    };
    let owed = survey.files.iter().filter(|file| !matches!(file.str("standing"), "examined" | "excluded"));
    page.table(["File", "Subsystem", "Standing", "Reason"], owed.map(row), "None in any ledger.");

    page.section("Concerns that were never looked at");
    let unanswered = |part: &Part| {
        let open = part.coverage.iter().filter(|concern| concern.text("classification").is_none());
        let codes: Vec<String> = open.map(|concern| code(concern.str("concern_code"))).collect();
        let link = survey.subsystem_link("subsystems/", &part.subsystem.id);
        let share = format!("{} of {}", codes.len(), part.coverage.len());
        (!codes.is_empty()).then(|| [link, share, codes.join(", ")])
    };
    page.table(["Subsystem", "Unanswered", "Concerns"], parts.iter().filter_map(unanswered), "None.");
    if !survey.retired_concerns.is_empty() {
        let codes: Vec<String> = survey.retired_concerns.iter().map(|concern| code(&concern.id)).collect();
        page.block(format!("Retired from the checklist, and so not asked: {}.", codes.join(", ")));
    }

    page.section("Leads that were not followed up");
    let row = |note: &Entity| {
        let [category, observation] = ["category", "observation"].map(|key| inline(note.fields.str(key)));
        [code(&note.id), category, observation, code(note.fields.str("location"))]
    };
    let open = survey.notes.iter().filter(|note| note.fields.text("follow_up").is_none());
    page.table(["Note", "Category", "Observation", "Location"], open.map(row), "None.");

    page.section("Contradictions that are not settled");
    let row = |conflict: &Entity| {
        let [a, b] = ["a", "b"].map(|side| code(conflict.fields.str(side)));
        [code(&conflict.id), a, b, inline(conflict.fields.str("conflict_type"))]
    };
    let open = survey.contradictions.iter().filter(|conflict| conflict.fields.text("resolution").is_none());
    page.table(["Contradiction", "A", "B", "Conflict"], open.map(row), "None.");
    page.finish()
}
