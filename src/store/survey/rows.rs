//! The rows that stand for one entity. A value that a CHECK would refuse becomes NULL, or the
//! state that promises least.

use std::fmt::Display;
use std::str::FromStr;

use rusqlite::types::Value;

use crate::model::cited::Cited;
use crate::model::survey::{self, EVIDENCE_FIELDS, LedgerRef, Reconciliation};
use crate::model::vocabulary::{
    CarriedOutcome, ContradictionResolution, Disposition, EpistemicKind, EvidenceKind, Pass, Severity,
};
use crate::model::{Entity, Fields, Kind};

pub struct Row<'a> {
    pub table: &'static str,
    pub columns: Vec<&'static str>,
    pub values: Vec<Value>,
    fields: &'a Fields,
}

impl<'a> Row<'a> {
    fn new(table: &'static str, entity: &'a Entity) -> Self {
        Self { table, columns: vec!["id"], values: vec![entity.id.clone().into()], fields: &entity.fields }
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

    /// Copies text fields to the columns of the same names.
    fn copy(self, columns: &[&'static str]) -> Self {
        let fields = self.fields;
        columns.iter().fold(self, |row, column| row.text(column, fields.text(column)))
    }

    /// As [`Row::copy`], for columns that cannot be NULL.
    fn need(self, columns: &[&'static str]) -> Self {
        let fields = self.fields;
        columns.iter().fold(self, |row, column| row.text(column, Some(fields.str(column))))
    }

    fn word<T: FromStr + Display>(self, column: &'static str) -> Self {
        let word = self.fields.word::<T>(column);
        self.text(column, word)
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

pub fn of(kind: Kind, entity: &Entity) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = own_row(kind, entity).into_iter().collect();
    if kind == Kind::Term {
        let owner = |id| Row::new("term_subsystems", entity).text("subsystem_id", Some(id));
        rows.extend(entity.fields.texts("subsystem_ids").into_iter().map(owner));
    }
    if kind == Kind::Reconciliation && entity.id == survey::RECONCILIATION {
        rows.extend(reconciled_files(entity));
    }
    if cites_evidence(kind) {
        rows.extend(evidence_links(kind, entity));
    }
    rows
}

fn own_row(kind: Kind, entity: &Entity) -> Option<Row<'_>> {
    let (row, fields) = (Row::new(tables(kind).first()?, entity), &entity.fields);
    let contested = !entity.sides.is_empty();
    Some(match kind {
        Kind::Record | Kind::Narrative | Kind::Reconciliation => return None,
        Kind::Subsystem => row
            .copy(&["name", "layer"])
            .text("status", Some(survey::subsystem_status(fields)))
            .with("priority", fields.value("priority").as_i64()),
        Kind::File => row
            .need(&["subsystem_id", "file_path"])
            .text("classification", Some(survey::classification(fields)))
            .copy(&["why_in_scope", "reason", "examined_blob", "examined_sha"]),
        Kind::Concern => row.copy(&["category", "probe"]).with("is_retired", fields.flag("retired")),
        Kind::Disposition => row
            .need(&["subsystem_id", "concern_code"])
            .word::<Disposition>("classification")
            .word::<EvidenceKind>("evidence_quality")
            .word::<Pass>("pass_type")
            .with("linchpin_dependent", fields.flag("linchpin_dependent"))
            .with("contested", contested)
            .copy(&["rationale", "ref_sha"]),
        Kind::Evidence => evidence(row),
        Kind::Claim => claim(row, entity).with("contested", contested),
        Kind::Finding => finding(row).with("contested", contested),
        Kind::Seam => row.copy(&["shared_object", "party_a", "party_b"]),
        Kind::Term => row.copy(&["gloss"]),
        Kind::Note => row
            .copy(&["category", "observation", "recorded_at"])
            .text("file_path", fields.text("location").and_then(|location| location.split(':').next()))
            .with("is_resolved", fields.text("follow_up").is_some()),
        Kind::Contradiction => row
            .copy(&["a_kind", "a", "b_kind", "b", "recorded_at"])
            .word::<ContradictionResolution>("resolution"),
        Kind::Carried => {
            row.copy(&["source_subsystem_id"]).word::<Severity>("severity").word::<CarriedOutcome>("outcome")
        }
        Kind::Session => row.copy(&["actor", "holder", "intent", "started_at", "ended_at"]),
    })
}

fn evidence(row: Row) -> Row {
    let cited = row.fields.typed::<Cited>("cited");
    let (cited, lines) = (cited.as_ref(), cited.as_ref().and_then(|cited| cited.line_range));
    row.text("file_path", cited.map(|cited| &cited.file_path))
        .text("symbol", cited.and_then(|cited| cited.symbol.as_ref()))
        .count("start_line", lines.map(|lines| lines.start))
        .count("end_line", lines.map(|lines| lines.end))
        .text("ref_sha", cited.and_then(|cited| cited.ref_sha.as_ref()))
        .text("blob_id", cited.map(|cited| &cited.blob))
        .with("uncommitted", cited.is_some_and(|cited| cited.uncommitted))
        .word::<EvidenceKind>("kind")
        .copy(&["note", "recorded_at", "recorded_by"])
}

fn claim<'a>(row: Row<'a>, Entity { id, fields, .. }: &Entity) -> Row<'a> {
    let challenges = survey::challenges(fields);
    row.text("claim_key", Some(fields.text("claim_key").unwrap_or(id)))
        .copy(&["subsystem_id", "subject_type", "subject_id", "statement"])
        .word::<EpistemicKind>("epistemic_kind")
        .text("state", Some(survey::claim_state(fields)))
        .count("challenges", Some(challenges.len()))
        .text("last_challenge", challenges.last().map(|challenge| challenge.outcome))
        .copy(&["ref_sha", "recorded_at", "recorded_by"])
}

fn finding(row: Row) -> Row {
    let fields = row.fields;
    row.copy(&["subsystem_id", "symptom", "root_cause", "duplicate_of"])
        .word::<Severity>("severity")
        .text("state", Some(survey::finding_state(fields)))
        .text("fix_sha", fields.value("fix")["sha"].as_str())
        .count("regressions", Some(survey::regressions(fields)))
        .count("challenges", Some(survey::challenges(fields).len()))
        .copy(&["ref_sha", "recorded_at", "recorded_by"])
}

fn reconciled_files(entity: &Entity) -> impl Iterator<Item = Row<'_>> {
    let report = Reconciliation::read(&entity.fields).unwrap_or_default();
    let row = move |file: LedgerRef, is_absent: bool| {
        Row::new("reconciled_files", entity)
            .with("ledger_id", survey::scoped_id(&file.subsystem_id, &file.file_path))
            .with("is_absent", is_absent)
            .with("examined_blob", file.examined_blob)
    };
    let changed = report.changed.into_iter().map(move |file| row(file, false));
    report.absent.into_iter().map(move |file| row(file, true)).chain(changed)
}

/// The judged links come first, so that they stand where one piece of evidence is listed twice.
fn evidence_links(kind: Kind, entity: &Entity) -> impl Iterator<Item = Row<'_>> {
    let judged = survey::judged_evidence(kind, &entity.fields).into_iter().map(|id| (id, true));
    let all = EVIDENCE_FIELDS.iter().flat_map(|field| entity.fields.texts(field)).map(|id| (id, false));
    judged.chain(all).map(move |(evidence_id, judged)| {
        Row::new("evidence_links", entity)
            .text("kind", Some(kind))
            .text("evidence_id", Some(evidence_id))
            .with("judged", judged)
    })
}
