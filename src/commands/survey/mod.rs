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
mod done;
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

use super::Definition;
use crate::knowledge::brief;
use crate::survey::{
    carrying, challenges, claims, concerns, contradictions, findings, ledger, narratives, notes, seams,
    subsystems, terms,
};

pub const COMMANDS: &[Definition] = &[
    Definition::of::<describe_locus::DescribeLocus>(),
    Definition::of::<brief::GetBrief>(),
    Definition::of::<get_next_steps::GetNextSteps>(),
    Definition::of::<get_survey::GetSurvey>(),
    Definition::of::<start_session::StartSession>(),
    Definition::of::<end_session::EndSession>(),
    Definition::of::<subsystems::UpsertSubsystem>(),
    Definition::of::<subsystems::UpdateSubsystemStatus>(),
    Definition::of::<subsystems::ResetSubsystem>(),
    Definition::of::<ledger::AddFilesToScope>(),
    Definition::of::<ledger::UpdateFileClassification>(),
    Definition::of::<detect_changes::DetectChanges>(),
    Definition::of::<concerns::AddConcern>(),
    Definition::of::<concerns::RetireConcern>(),
    Definition::of::<concerns::SetDisposition>(),
    Definition::of::<narratives::RecordNarrative>(),
    Definition::of::<terms::DefineTerm>(),
    Definition::of::<terms::DeclineDomainVocabulary>(),
    Definition::of::<seams::UpsertSeam>(),
    Definition::of::<add_evidence::AddEvidence>(),
    Definition::of::<claims::AddClaim>(),
    Definition::of::<claims::SupersedeClaim>(),
    Definition::of::<claims::InvalidateClaim>(),
    Definition::of::<challenges::RecordChallenge>(),
    Definition::of::<findings::AddFinding>(),
    Definition::of::<findings::UpdateFindingStatus>(),
    Definition::of::<findings::VerifyFindingFix>(),
    Definition::of::<notes::AddFieldNote>(),
    Definition::of::<notes::ResolveFieldNote>(),
    Definition::of::<contradictions::AddContradiction>(),
    Definition::of::<contradictions::ResolveContradiction>(),
    Definition::of::<carrying::CarryFindings>(),
    Definition::of::<carrying::RecordCarriedOutcome>(),
];
