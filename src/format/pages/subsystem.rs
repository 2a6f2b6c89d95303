//! One subsystem's page.

use super::lists::{finding_link, seam_contract, term_cells};
use super::markdown::{Page, code, inline, prose};
use super::{Part, Survey, explained, marked, number, revision, state};
use crate::model::survey::scoped_id;
use crate::model::vocabulary::{Disposition, NarrativeSection, ResolutionState};
use crate::model::{Entity, Fields, Kind};

pub fn page(survey: &Survey, part: &Part) -> String {
    let Entity { id, fields, .. } = part.subsystem;
    let is_party = |seam: &&Entity| ["party_a", "party_b"].iter().any(|party| seam.fields.str(party) == id);
    let seams: Vec<&Entity> = survey.seams.iter().filter(is_party).collect();
    let mut page = Page::new(&inline(fields.text("name").unwrap_or(id)));
    introduction(&mut page, part);

    page.section("Claims");
    claim_table(&mut page, survey, &part.claims);

    let closed = |claim: &&Fields| ["claim_key", "state", "closed_reason"].map(|key| inline(claim.str(key)));
    if !part.closed_claims.is_empty() {
        page.subsection("Claims that no longer stand");
        page.table(["Key", "State", "Why"], part.closed_claims.iter().map(closed), "");
    }

    page.section("Vocabulary");
    let no_terms = match fields.text("vocabulary_declined") {
        Some(reason) => format!("Declined: {}", inline(reason)),
        None => "No term has been defined, and none was declined.".to_owned(),
    };
    let terms = part.terms.iter().map(|term| term_cells(survey, term));
    page.table(["Term", "Meaning", "Where"], terms, &no_terms);

    defects(&mut page, survey, part);
    standing(&mut page, survey, part, &seams);
    ledger(&mut page, survey, part);
    concerns(&mut page, survey, part);

    for section in NarrativeSection::ALL {
        if let Some(narrative) = part.narratives.iter().find(|n| n.word("section") == Some(*section)) {
            let is_contested = survey.is_contested(Kind::Narrative, part, section.as_str());
            page.section(&marked(section.label().to_owned(), &[(is_contested, "contested")]));
            page.block(prose(narrative.str("body")));
        }
    }
    page.section("Seams");
    page.block(if seams.is_empty() { "No seam is recorded." } else { "" });
    for seam in seams {
        page.subsection(&inline(&seam.id));
        let sides = if seam.fields.str("party_a") == id { ["a", "b"] } else { ["b", "a"] };
        seam_contract(&mut page, survey, seam, "", sides);
    }
    page.finish()
}

fn introduction(page: &mut Page, part: &Part) {
    let Entity { id, fields, sides, .. } = part.subsystem;
    let status = marked(format!("**{}**", part.status()), &[(!sides.is_empty(), "contested")]);
    let layer = fields.text("layer").map(|layer| format!(" · layer: {}", inline(layer))).unwrap_or_default();
    page.block(format!("{} · {status}{layer} · [overview](../overview.md)", code(id)));
    let line =
        |(label, key)| format!("{label}: {}", fields.text(key).map_or("none is recorded".into(), inline));
    let about = [("Scope", "scope"), ("Purpose", "purpose"), ("Where to start reading", "jump_in_reading")];
    page.list(about.into_iter().chain(fields.text("notes").map(|_| ("Notes", "notes"))).map(line), "");
}

pub fn claim_table(page: &mut Page, survey: &Survey, claims: &[&Fields]) {
    let row = |claim: &&Fields| {
        let marks = [
            (number(claim, "challenges") == 0, "unchallenged"),
            (claim.str("last_challenge") == "survived", "survived a challenge"),
            (claim.str("last_challenge") == "superseded", "awaits a better statement"),
            (number(claim, "contested") > 0, "contested"),
        ];
        [
            code(claim.str("claim_key")),
            inline(&format!("{} {}", claim.str("subject_type"), claim.str("subject_id"))),
            inline(claim.str("statement")),
            marked(claim.str("epistemic_kind").to_owned(), &marks),
            survey.places(Kind::Claim, claim.str("claim_id")),
            revision(claim.str("ref_sha")),
        ]
    };
    let header = ["Key", "Subject", "Statement", "Kind", "Evidence", "Revision"];
    page.table(header, claims.iter().map(row), "No claim is current.");
}

fn defects(page: &mut Page, survey: &Survey, part: &Part) {
    page.section("Known defects");
    let is_gone = |finding: &&&Fields| {
        matches!(state(finding), ResolutionState::RuledOut | ResolutionState::VerifiedFixed)
    };
    let row = |finding: &&Fields| {
        [
            finding_link("../../", finding),
            finding.str("severity").to_owned(),
            state(finding).to_string(),
            inline(finding.str("symptom")),
            survey.places(Kind::Finding, finding.str("finding_id")),
        ]
    };
    let known = part.findings.iter().filter(|finding| !is_gone(finding)).map(row);
    page.table(["Finding", "Severity", "State", "Symptom", "Where"], known, "None is on record.");
    let resolved = part.findings.iter().filter(|finding| state(finding).is_closed()).count();
    page.block(format!(
        "{resolved} of {} findings are [resolved](../resolved-findings.md): accepted, ruled out or verified as fixed.",
        part.findings.len()
    ));
}

fn standing(page: &mut Page, survey: &Survey, part: &Part, seams: &[&Entity]) {
    page.section("Standing");
    let status = part.status();
    page.block(format!("**{}.** {}", status.label(), explained(status.word())));
    page.block(survey.freshness());
    let files = |label: &str, standings: &[&str]| {
        format!("Files {label}: {} of {}", part.files_standing(standings), part.files.len())
    };
    let verdicts = Disposition::ALL.iter().map(|verdict| {
        (
            verdict.as_str(),
            part.coverage.iter().filter(|c| c.word("classification") == Some(*verdict)).count(),
        )
    });
    let states = ResolutionState::ALL.iter().map(|wanted| {
        (wanted.as_str(), part.findings.iter().filter(|finding| state(finding) == *wanted).count())
    });
    let assessable = seams.iter().filter(|seam| survey.is_assessable(&seam.fields)).count();
    let (answered, concerns) = (part.concerns_answered(), part.coverage.len());
    let lines = [
        files("read", &["examined"]),
        files("unread", &["scoped-unread"]),
        files("excluded", &["excluded"]),
        files("changed since they were read, or absent", &["examined-stale", "absent"]),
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

fn ledger(page: &mut Page, survey: &Survey, part: &Part) {
    page.section("File ledger");
    let row = |file: &&Fields| {
        let marks = [
            (file.str("standing") == "examined-stale", "changed since"),
            (file.str("standing") == "absent", "absent"),
            (number(file, "owner_count") > 1, "shared"),
            (survey.is_contested(Kind::File, part, file.str("file_path")), "contested"),
        ];
        let mut why: Vec<&str> = ["why_in_scope", "reason"].iter().filter_map(|key| file.text(key)).collect();
        why.dedup();
        [
            code(file.str("file_path")),
            marked(file.str("classification").to_owned(), &marks),
            inline(&why.join(" · ")),
            revision(file.str("examined_sha")),
        ]
    };
    let header = ["File", "Classification", "Why it is in scope", "Examined at"];
    page.table(header, part.files.iter().map(row), "No file has been listed.");
}

fn concerns(page: &mut Page, survey: &Survey, part: &Part) {
    page.section("Concerns");
    let row = |concern: &&Fields| {
        let verdict = concern.text("classification").unwrap_or("never looked at").to_owned();
        [
            code(concern.str("concern_code")),
            marked(verdict, &[(number(concern, "contested") > 0, "contested")]),
            concern.str("evidence_quality").to_owned(),
            if number(concern, "linchpin_dependent") > 0 { "yes" } else { "" }.to_owned(),
            inline(concern.str("rationale")),
            survey.places(Kind::Disposition, &scoped_id(&part.subsystem.id, concern.str("concern_code"))),
        ]
    };
    let header = ["Concern", "Verdict", "Evidence", "Linchpin", "Rationale", "Where"];
    page.table(header, part.coverage.iter().map(row), "The checklist is empty.");
}
