//! The commands of the survey. A write's arguments are declared beside its rules, in `crate::survey`.

mod add_claim;
mod add_concern;
mod add_contradiction;
mod add_evidence;
mod add_field_note;
mod add_files_to_scope;
mod add_finding;
mod carry_findings;
mod decline_domain_vocabulary;
mod define_term;
mod describe_locus;
mod detect_changes;
mod end_session;
mod get_brief;
mod get_next_steps;
mod get_survey;
mod invalidate_claim;
mod record_carried_outcome;
mod record_challenge;
mod record_narrative;
mod reset_subsystem;
mod resolve_contradiction;
mod resolve_field_note;
mod retire_concern;
mod set_disposition;
mod start_session;
mod supersede_claim;
mod update_file_classification;
mod update_finding_status;
mod update_subsystem_status;
mod upsert_seam;
mod upsert_subsystem;
mod verify_finding_fix;

use serde::Serialize;
use serde_json::json;

use super::{Entry, Reply};
use crate::model::Result;
use crate::survey::reader::merge;
use crate::survey::{
    brief, carrying, challenges, claims, concerns, contradictions, findings, ledger, notes, seams,
    subsystems, terms,
};

pub const COMMANDS: &[Entry] = &[
    Entry::of::<describe_locus::DescribeLocus>(),
    Entry::of::<brief::GetBrief>(),
    Entry::of::<get_next_steps::GetNextSteps>(),
    Entry::of::<get_survey::GetSurvey>(),
    Entry::of::<start_session::StartSession>(),
    Entry::of::<end_session::EndSession>(),
    Entry::of::<subsystems::UpsertSubsystem>(),
    Entry::of::<subsystems::UpdateSubsystemStatus>(),
    Entry::of::<subsystems::ResetSubsystem>(),
    Entry::of::<ledger::AddFilesToScope>(),
    Entry::of::<ledger::UpdateFileClassification>(),
    Entry::of::<detect_changes::DetectChanges>(),
    Entry::of::<concerns::AddConcern>(),
    Entry::of::<concerns::RetireConcern>(),
    Entry::of::<concerns::SetDisposition>(),
    Entry::of::<subsystems::RecordNarrative>(),
    Entry::of::<terms::DefineTerm>(),
    Entry::of::<terms::DeclineDomainVocabulary>(),
    Entry::of::<seams::UpsertSeam>(),
    Entry::of::<add_evidence::AddEvidence>(),
    Entry::of::<claims::AddClaim>(),
    Entry::of::<claims::SupersedeClaim>(),
    Entry::of::<claims::InvalidateClaim>(),
    Entry::of::<challenges::RecordChallenge>(),
    Entry::of::<findings::AddFinding>(),
    Entry::of::<findings::UpdateFindingStatus>(),
    Entry::of::<findings::VerifyFindingFix>(),
    Entry::of::<notes::AddFieldNote>(),
    Entry::of::<notes::ResolveFieldNote>(),
    Entry::of::<contradictions::AddContradiction>(),
    Entry::of::<contradictions::ResolveContradiction>(),
    Entry::of::<carrying::CarryFindings>(),
    Entry::of::<carrying::RecordCarriedOutcome>(),
];

/// The reply to a write: `{ok: true}` and the keys of `outcome`.
fn done(outcome: impl Serialize) -> Result<Reply> {
    let mut reply = json!({"ok": true});
    merge(&mut reply, json!(outcome));
    Ok(Reply::of_json(reply))
}
