//! One subsystem's page.

use super::lists::{finding_link, seam_contract, term_cells};
use super::markdown::{Page, code, inline, prose};
use super::{FileRow, Part, Survey, explained, marked, revision, text, word};
use crate::model::entities::{Claim, Concern, Finding, Seam, Subsystem, SurveyItem, Verdict};
use crate::model::vocabulary::FileStanding::{self, Absent, Examined, ExaminedStale, Excluded, ScopedUnread};
use crate::model::vocabulary::{ChallengeOutcome, Disposition, NarrativeSection, ResolutionState};

pub fn page(survey: &Survey, part: &Part) -> String {
    let subsystem = part.subsystem;
    let seams: Vec<&Seam> =
        survey.seams.iter().filter(|seam| seam.parties().contains(&&subsystem.id)).collect();
    let mut page = Page::new(&inline(subsystem.title()));
    introduction(&mut page, subsystem);

    page.section("Claims");
    claim_table(&mut page, survey, &part.claims);

    let closed = |claim: &&Claim| [claim.key(), claim.state.as_str(), text(&claim.closed_reason)].map(inline);
    if !part.closed_claims.is_empty() {
        page.subsection("Claims that no longer stand");
        page.table(["Key", "State", "Why"], part.closed_claims.iter().map(closed), "");
    }

    page.section("Vocabulary");
    let no_terms = match &subsystem.vocabulary_declined {
        Some(reason) => format!("Declined: {}", inline(reason)),
        None => "No term has been defined, and none was declined.".to_owned(),
    };
    let terms = part.terms.iter().map(|term| term_cells(survey, term));
    page.table(["Term", "Meaning", "Where"], terms, &no_terms);

    defects(&mut page, survey, part);
    standing(&mut page, survey, part, &seams);
    ledger(&mut page, part);
    concerns(&mut page, survey, part);

    for section in NarrativeSection::ALL {
        if let Some(narrative) = part.narratives.iter().find(|n| n.section == Some(*section)) {
            page.section(&marked(section.label().to_owned(), &[(narrative.is_contested, "contested")]));
            page.block(prose(&narrative.body));
        }
    }
    page.section("Seams");
    page.block(if seams.is_empty() { "No seam is recorded." } else { "" });
    for seam in seams {
        page.subsection(&inline(&seam.id));
        seam_contract(&mut page, survey, seam, "", &subsystem.id);
    }
    page.finish()
}

fn introduction(page: &mut Page, subsystem: &Subsystem) {
    let status = marked(format!("**{}**", subsystem.status), &[(subsystem.is_contested, "contested")]);
    let layer =
        subsystem.layer.as_ref().map(|layer| format!(" · layer: {}", inline(layer))).unwrap_or_default();
    page.block(format!("{} · {status}{layer} · [overview](../overview.md)", code(&subsystem.id)));
    let line = |(label, text): (&str, &Option<String>)| {
        format!("{label}: {}", text.as_deref().map_or("none is recorded".into(), inline))
    };
    let about = [
        ("Scope", &subsystem.scope),
        ("Purpose", &subsystem.purpose),
        ("Where to start reading", &subsystem.jump_in_reading),
    ];
    let notes = subsystem.notes.is_some().then_some(("Notes", &subsystem.notes));
    page.list(about.into_iter().chain(notes).map(line), "");
}

pub fn claim_table(page: &mut Page, survey: &Survey, claims: &[&Claim]) {
    let row = |claim: &&Claim| {
        let marks = [
            (claim.challenges.is_empty(), "unchallenged"),
            (claim.last_challenge() == Some(ChallengeOutcome::Survived), "survived a challenge"),
            (claim.last_challenge() == Some(ChallengeOutcome::Superseded), "awaits a better statement"),
            (claim.is_contested, "contested"),
        ];
        [
            code(claim.key()),
            inline(&format!("{} {}", text(&claim.subject_type), text(&claim.subject_id))),
            claim
                .checks
                .describe()
                .iter()
                .fold(inline(&claim.statement), |cell, check| format!("{cell} Check: {}.", code(check))),
            marked(word(claim.epistemic_kind), &marks),
            survey.places_of(*claim),
            revision(text(&claim.recorded.ref_sha)),
        ]
    };
    let header = ["Key", "Subject", "Statement", "Kind", "Evidence", "Revision"];
    page.table(header, claims.iter().map(row), "No claim is current.");
}

fn defects(page: &mut Page, survey: &Survey, part: &Part) {
    page.section("Known defects");
    let row = |finding: &&Finding| {
        [
            finding_link(survey, "../../", finding),
            word(finding.severity),
            finding.state.to_string(),
            inline(&finding.symptom),
            survey.places_of(*finding),
        ]
    };
    let known = part.findings.iter().filter(|finding| !finding.state.is_gone()).map(row);
    page.table(["Finding", "Severity", "State", "Symptom", "Where"], known, "None is on record.");
    let resolved = part.findings.iter().filter(|finding| finding.is_closed()).count();
    page.block(format!(
        "{resolved} of {} findings are [resolved](../resolved-findings.md): accepted, ruled out or verified as fixed.",
        part.findings.len()
    ));
}

fn standing(page: &mut Page, survey: &Survey, part: &Part, seams: &[&Seam]) {
    page.section("Standing");
    let status = part.subsystem.status;
    page.block(format!("**{}.** {}", status.label(), explained(status.word())));
    page.block(survey.freshness());
    let files = |label: &str, standings: &[FileStanding]| {
        format!("Files {label}: {} of {}", part.files_standing(standings), part.files.len())
    };
    let verdicts = Disposition::ALL.iter().map(|verdict| {
        (
            verdict.as_str(),
            part.coverage
                .iter()
                .filter(|(_, given)| given.is_some_and(|given| given.classification == Some(*verdict)))
                .count(),
        )
    });
    let states = ResolutionState::ALL.iter().map(|wanted| {
        (wanted.as_str(), part.findings.iter().filter(|finding| finding.state == *wanted).count())
    });
    let assessable = seams.iter().filter(|seam| survey.is_assessable(seam)).count();
    let (answered, concerns) = (part.concerns_answered(), part.coverage.len());
    let lines = [
        files("read", &[Examined]),
        files("unread", &[ScopedUnread]),
        files("excluded", &[Excluded]),
        files("changed since they were read, or absent", &[ExaminedStale, Absent]),
        format!("Concerns answered: {answered} of {concerns}{}", breakdown(verdicts)),
        format!("Findings: {}{}", part.findings.len(), breakdown(states)),
        format!("Seams that can be assessed: {assessable} of {}", seams.len()),
    ];
    page.list(lines, "");
}

/// The counts that are not zero, in brackets.
fn breakdown<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> String {
    let parts: Vec<String> =
        counts.filter(|(_, count)| *count > 0).map(|(label, count)| format!("{count} {label}")).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn ledger(page: &mut Page, part: &Part) {
    page.section("File ledger");
    let row = |FileRow { file, standing, is_shared }: &FileRow| {
        let marks = [
            (*standing == ExaminedStale, "changed since"),
            (*standing == Absent, "absent"),
            (*is_shared, "shared"),
            (file.is_contested, "contested"),
        ];
        let mut why: Vec<&str> = file.why_in_scope.iter().chain(&file.reason).map(String::as_str).collect();
        why.dedup();
        [
            code(&file.file_path),
            marked(file.classification.to_string(), &marks),
            inline(&why.join(" · ")),
            revision(text(&file.examined_sha)),
        ]
    };
    let header = ["File", "Classification", "Why it is in scope", "Examined at"];
    page.table(header, part.files.iter().map(row), "No file has been listed.");
}

fn concerns(page: &mut Page, survey: &Survey, part: &Part) {
    page.section("Concerns");
    let row = |(concern, verdict): &(&Concern, Option<&Verdict>)| {
        let answer =
            verdict.and_then(|verdict| verdict.classification).map_or("never looked at", Disposition::as_str);
        [
            code(&concern.id),
            marked(answer.to_owned(), &[(verdict.is_some_and(|verdict| verdict.is_contested), "contested")]),
            word(verdict.and_then(|verdict| verdict.evidence_quality)),
            if verdict.is_some_and(|verdict| verdict.linchpin_dependent) { "yes" } else { "" }.to_owned(),
            inline(verdict.map_or("", |verdict| text(&verdict.rationale))),
            verdict.map(|verdict| survey.places_of(verdict)).unwrap_or_default(),
        ]
    };
    let header = ["Concern", "Verdict", "Evidence", "Linchpin", "Rationale", "Where"];
    page.table(header, part.coverage.iter().map(row), "The checklist is empty.");
}
