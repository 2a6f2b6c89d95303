//! The pages about the survey as a whole: what it covers, and what it does not.

use super::markdown::{Page, code, inline, prose};
use super::{Part, Survey, marked, text};
use crate::model::entities::{
    Contradiction, Finding, LedgerFile, Narrative, Note, Reconciliation, SurveyItem,
};
use crate::model::vocabulary::FileStanding::{Absent, Examined, ExaminedStale, Excluded};
use crate::model::vocabulary::{ResolutionState, Severity, SubsystemStatus};

pub fn overview(survey: &Survey, parts: &[Part]) -> String {
    let mut page = Page::new("Survey");
    if let Some(overview) =
        survey.narratives.iter().find(|narrative| narrative.id == Narrative::overview_id())
    {
        page.block(if overview.is_contested {
            "**Contested**: two branches disagree about this overview."
        } else {
            ""
        });
        page.block(prose(&overview.body));
    }
    let mapped = parts.iter().filter(|part| part.subsystem.status == SubsystemStatus::Mapped).count();
    page.block(format!("{mapped} of {} subsystems are mapped. {}", parts.len(), survey.freshness()));
    page.block(
        "[Open findings](open-findings.md) · [Resolved findings](resolved-findings.md) · [Seams](seams.md) · \
         [Vocabulary](vocabulary.md) · [Not yet surveyed](not-yet-surveyed.md)",
    );

    page.section("Subsystems");
    let row = |part: &Part| {
        let (changed, excluded) =
            (part.files_standing(&[ExaminedStale, Absent]), part.files_standing(&[Excluded]));
        let open = part.findings.iter().filter(|finding| !finding.is_closed()).count();
        [
            survey.subsystem_link("subsystems/", &part.subsystem.id),
            inline(text(&part.subsystem.name)),
            marked(part.subsystem.status.to_string(), &[(part.subsystem.is_contested, "contested")]),
            marked(
                format!("{} of {}", part.files_standing(&[Examined]), part.files.len()),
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
            let matches = |finding: &&Finding| finding.state == *wanted && finding.severity == Some(severity);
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
        let open = survey.carried.iter().filter(|carried| !carried.is_closed()).count();
        let all = survey.carried.len();
        page.block(format!("{open} of {all} findings carried from earlier surveys await an outcome."));
    }

    let mut unplaced = survey.current_claims();
    unplaced.retain(|claim| claim.subsystem_id.as_ref().is_none_or(|id| !survey.subsystems.contains_key(id)));
    if !unplaced.is_empty() {
        page.section("Claims outside any subsystem");
        super::subsystem::claim_table(&mut page, survey, &unplaced);
    }
    page.finish()
}

pub fn not_yet_surveyed(survey: &Survey, parts: &[Part]) -> String {
    let mut page = Page::new("Not yet surveyed");
    page.block(survey.freshness());
    if let Some(report) = survey.reconciliation.as_ref().and_then(Reconciliation::whole_report) {
        page.block(format!("{} of {} tracked files are in no ledger.", report.unledgered, report.tracked));
    }

    page.section("Subsystems that are not mapped");
    let row = |part: &Part| {
        let link = survey.subsystem_link("subsystems/", &part.subsystem.id);
        [link, part.subsystem.status.to_string(), part.subsystem.status.cannot_justify().to_owned()]
    };
    let unmapped = parts.iter().filter(|part| part.subsystem.status != SubsystemStatus::Mapped).map(row);
    page.table(["Subsystem", "Status", "Cannot justify"], unmapped, "None.");

    page.section("Files that are unread, changed or absent");
    let row = |file: &LedgerFile| {
        [
            code(&file.file_path),
            survey.subsystem_link("subsystems/", &file.subsystem_id),
            survey.standing(file).to_string(),
            inline(text(&file.reason)),
        ]
    };
    let mut unread: Vec<&LedgerFile> =
        survey.files.iter().filter(|file| !matches!(survey.standing(file), Examined | Excluded)).collect();
    unread.sort_by_key(|file| (&file.file_path, &file.subsystem_id));
    page.table(
        ["File", "Subsystem", "Standing", "Reason"],
        unread.into_iter().map(row),
        "None in any ledger.",
    );

    page.section("Concerns that were never looked at");
    let unanswered = |part: &Part| {
        let codes: Vec<String> = part.unanswered_concerns().map(|concern| code(&concern.id)).collect();
        let link = survey.subsystem_link("subsystems/", &part.subsystem.id);
        let share = format!("{} of {}", codes.len(), part.coverage.len());
        (!codes.is_empty()).then(|| [link, share, codes.join(", ")])
    };
    page.table(["Subsystem", "Unanswered", "Concerns"], parts.iter().filter_map(unanswered), "None.");
    let codes: Vec<String> =
        survey.concerns.iter().filter(|concern| concern.retired).map(|concern| code(&concern.id)).collect();
    if !codes.is_empty() {
        page.block(format!("Retired from the checklist, and so not asked: {}.", codes.join(", ")));
    }

    page.section("Leads that were not followed up");
    let row = |note: &Note| {
        [code(&note.id), inline(&note.category), inline(&note.observation), code(text(&note.location))]
    };
    let open = survey.notes.iter().filter(|note| !note.is_closed());
    page.table(["Note", "Category", "Observation", "Location"], open.map(row), "None.");

    page.section("Contradictions that are not settled");
    let row = |conflict: &Contradiction| {
        [code(&conflict.id), code(&conflict.a), code(&conflict.b), inline(&conflict.conflict_type)]
    };
    let open = survey.contradictions.iter().filter(|conflict| !conflict.is_closed());
    page.table(["Contradiction", "A", "B", "Conflict"], open.map(row), "None.");
    page.finish()
}
