//! The rows that stand for one entity. They are made from its typed form, so no CHECK refuses them.

use std::fmt::Display;

use rusqlite::types::Value;

use crate::model::entities::{Evidence, LedgerRef, Provenance, Reconciliation, SurveyEntity};
use crate::model::{Id, Kind};

pub struct Row {
    pub table: &'static str,
    pub columns: Vec<&'static str>,
    pub values: Vec<Value>,
}

impl Row {
    fn new(table: &'static str, id: &str) -> Self {
        Self { table, columns: vec!["id"], values: vec![id.to_owned().into()] }
    }

    fn with(mut self, column: &'static str, value: impl Into<Value>) -> Self {
        self.columns.push(column);
        self.values.push(value.into());
        self
    }

    fn text(self, column: &'static str, value: Option<impl Display>) -> Self {
        self.with(column, value.map(|value| value.to_string()))
    }

    fn count(self, column: &'static str, count: Option<usize>) -> Self {
        self.with(column, count.and_then(|count| i64::try_from(count).ok()))
    }

    fn recorded(self, recorded: Provenance) -> Self {
        self.with("ref_sha", recorded.ref_sha)
            .with("recorded_at", recorded.at)
            .with("recorded_by", recorded.by)
    }
}

/// The tables in which an entity of this kind has rows under its id, besides `evidence_links`.
pub fn tables(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Record | Kind::Narrative => &[],
        Kind::Subsystem => &["subsystems"],
        Kind::File => &["ledger"],
        Kind::Concern => &["concerns"],
        Kind::Disposition => &["dispositions"],
        Kind::Evidence => &["evidence"],
        Kind::Claim => &["claims"],
        Kind::Finding => &["findings"],
        Kind::Seam => &["seams"],
        Kind::Term => &["terms", "term_subsystems"],
        Kind::Note => &["field_notes"],
        Kind::Contradiction => &["contradictions"],
        Kind::Carried => &["carried"],
        Kind::Session => &["sessions"],
        Kind::Reconciliation => &["reconciled_files"],
    }
}

pub fn cites_evidence(kind: Kind) -> bool {
    use Kind::{Carried, Claim, Contradiction, Disposition, Finding, Note, Term};
    matches!(kind, Disposition | Claim | Finding | Term | Note | Contradiction | Carried)
}

pub fn of(kind: Kind, id: &str, entity: SurveyEntity) -> Vec<Row> {
    let mut rows = evidence_links(kind, id, &entity);
    let Some(table) = tables(kind).first() else { return rows };
    let row = Row::new(table, id);
    let own = match entity {
        SurveyEntity::Narrative(_) => return rows,
        SurveyEntity::Reconciliation(reconciliation) => return reconciled_files(&reconciliation),
        SurveyEntity::Subsystem(subsystem) => row
            .with("name", subsystem.name)
            .with("layer", subsystem.layer)
            .text("status", Some(subsystem.status))
            .with("priority", subsystem.priority),
        SurveyEntity::File(file) => row
            .text("subsystem_id", Some(file.subsystem_id))
            .with("file_path", file.file_path)
            .text("classification", Some(file.classification))
            .with("why_in_scope", file.why_in_scope)
            .with("reason", file.reason)
            .with("examined_blob", file.examined_blob)
            .with("examined_sha", file.examined_sha),
        SurveyEntity::Concern(concern) => row
            .with("category", concern.category)
            .with("probe", concern.probe)
            .with("is_retired", concern.retired),
        SurveyEntity::Disposition(verdict) => row
            .text("subsystem_id", Some(verdict.subsystem_id))
            .text("concern_code", Some(verdict.concern_code))
            .text("classification", verdict.classification)
            .text("evidence_quality", verdict.evidence_quality)
            .text("pass_type", verdict.pass_type)
            .with("linchpin_dependent", verdict.linchpin_dependent)
            .with("contested", verdict.is_contested)
            .with("rationale", verdict.rationale)
            .with("ref_sha", verdict.recorded.ref_sha),
        SurveyEntity::Evidence(evidence) => evidence_row(row, evidence),
        SurveyEntity::Claim(claim) => row
            .text("claim_key", Some(claim.key()))
            .text("last_challenge", claim.last_challenge())
            .count("challenges", Some(claim.challenges.len()))
            .text("subsystem_id", claim.subsystem_id)
            .with("subject_type", claim.subject_type)
            .with("subject_id", claim.subject_id)
            .with("statement", claim.statement)
            .text("epistemic_kind", claim.epistemic_kind)
            .text("state", Some(claim.state))
            .with("contested", claim.is_contested)
            .recorded(claim.recorded),
        SurveyEntity::Finding(finding) => row
            .count("regressions", Some(finding.regressions()))
            .count("challenges", Some(finding.challenges.len()))
            .text("subsystem_id", finding.subsystem_id)
            .with("symptom", finding.symptom)
            .with("root_cause", finding.root_cause)
            .text("duplicate_of", finding.duplicate_of)
            .text("severity", finding.severity)
            .text("state", Some(finding.state))
            .with("fix_sha", finding.fix.and_then(|fix| fix.sha))
            .with("contested", finding.is_contested)
            .recorded(finding.recorded),
        SurveyEntity::Seam(seam) => row
            .with("shared_object", seam.shared_object)
            .text("party_a", Some(seam.party_a))
            .text("party_b", Some(seam.party_b)),
        SurveyEntity::Term(term) => {
            let owner = |owner| Row::new("term_subsystems", id).text("subsystem_id", Some(owner));
            rows.extend(term.subsystem_ids.into_iter().map(owner));
            row.with("gloss", term.gloss)
        }
        SurveyEntity::Note(note) => row
            .text("file_path", note.file_path())
            .with("is_resolved", note.follow_up.is_some())
            .with("category", note.category)
            .with("observation", note.observation)
            .with("recorded_at", note.recorded.at),
        SurveyEntity::Contradiction(conflict) => row
            .text("a_kind", conflict.a_kind)
            .with("a", conflict.a)
            .text("b_kind", conflict.b_kind)
            .with("b", conflict.b)
            .text("resolution", conflict.resolution)
            .with("recorded_at", conflict.recorded.at),
        SurveyEntity::Carried(carried) => row
            .with("source_subsystem_id", carried.source_subsystem_id)
            .text("severity", carried.severity)
            .text("outcome", carried.outcome),
        SurveyEntity::Session(session) => row
            .with("actor", session.actor)
            .with("holder", session.holder)
            .with("intent", session.intent)
            .with("started_at", session.started_at)
            .with("ended_at", session.ended_at),
    };
    rows.push(own);
    rows
}

fn evidence_row(row: Row, evidence: Evidence) -> Row {
    let cited = evidence.cited.as_ref();
    let lines = cited.and_then(|cited| cited.line_range);
    row.text("file_path", cited.map(|cited| &cited.file_path))
        .text("symbol", cited.and_then(|cited| cited.symbol.as_ref()))
        .count("start_line", lines.map(|lines| lines.start))
        .count("end_line", lines.map(|lines| lines.end))
        .text("blob_id", cited.map(|cited| &cited.blob))
        .with("uncommitted", cited.is_some_and(|cited| cited.uncommitted))
        .text("kind", evidence.kind)
        .with("note", evidence.note)
        .recorded(Provenance { ref_sha: cited.and_then(|cited| cited.ref_sha.clone()), ..evidence.recorded })
}

fn reconciled_files(reconciliation: &Reconciliation) -> Vec<Row> {
    let report = reconciliation.whole_report().filter(|_| reconciliation.id == Reconciliation::only_id());
    let report = report.unwrap_or_default();
    let row = |file: LedgerRef, is_absent: bool| {
        Row::new("reconciled_files", &reconciliation.id)
            .text("ledger_id", Some(file.subsystem_id.file(&file.file_path)))
            .with("is_absent", is_absent)
            .with("examined_blob", file.examined_blob)
    };
    let changed = report.changed.into_iter().map(|file| row(file, false));
    report.absent.into_iter().map(|file| row(file, true)).chain(changed).collect()
}

/// The judged links come first, so that they stand where one piece of evidence is listed twice.
fn evidence_links(kind: Kind, id: &str, entity: &SurveyEntity) -> Vec<Row> {
    let judged = entity.judged_evidence().into_iter().map(|id| (id, true));
    let listed = entity.listed_evidence().into_iter().map(|id| (id, false));
    let link = |(evidence_id, judged): (&Id<Evidence>, bool)| {
        Row::new("evidence_links", id)
            .text("kind", Some(kind))
            .text("evidence_id", Some(evidence_id))
            .with("judged", judged)
    };
    judged.chain(listed).map(link).collect()
}
