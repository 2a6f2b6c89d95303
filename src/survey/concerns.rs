//! The checklist of concerns, and each subsystem's verdicts on it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, given};
use super::write::{Support, SurveyWrite};
use crate::base::Tx;
use crate::model::entities::{Concern, Evidence, Remove, Subsystem, Verdict};
use crate::model::vocabulary::{Disposition, EvidenceKind, Pass, SubsystemStatus};
use crate::model::{Code, Draft, EntityType, Error, Id, Operation, Result, ids};

/// Code, category and probe. Every clone derives one event from this table, so an edit would set
/// the checklists of two releases against each other.
const CHECKLIST: [(&str, &str, &str); 11] = [
    (
        "scope-identity",
        "scope identity",
        "Can a key, name or id mean different things in two scopes, so that one's data reaches the other?",
    ),
    (
        "cache-coherence",
        "cache coherence",
        "What is copied or cached, and does every change of the source reach the copy?",
    ),
    ("unbounded-waits", "unbounded waits", "Can a wait, retry, queue or recursion go on without a limit?"),
    (
        "error-paths",
        "error paths",
        "When a step fails, is the failure reported, and is the state left sound?",
    ),
    ("aliasing", "aliasing", "Is a mutable value shared by holders that each take it for their own?"),
    (
        "incremental-against-full",
        "incremental against full",
        "Does the incremental path give what a full recomputation would?",
    ),
    ("atomicity", "atomicity", "Can a crash or an error leave a change of several steps half done?"),
    ("races", "races", "Can another thread or process act between a check and the act that relies on it?"),
    (
        "resource-lifecycle",
        "resource lifecycle",
        "Is all that is acquired released on every path, and never used afterwards?",
    ),
    (
        "trust-boundaries",
        "trust boundaries",
        "Where does outside input come in, and is it checked before it is relied on?",
    ),
    (
        "seam-contracts",
        "seam contracts",
        "Do this subsystem and its neighbours assume the same of what they share?",
    ),
];

/// Writes the checklist unless the base has it.
pub fn seed(tx: &Tx) -> Result<()> {
    let [(first, ..), ..] = CHECKLIST;
    let first = Id::<Concern>::new(first);
    if tx.store().get(&first)?.is_some() {
        return Ok(());
    }
    let concerns = CHECKLIST
        .map(|(code, category, probe)| Concern::create(&Id::new(code)).category(category).probe(probe));
    tx.emit(Draft::about(Operation::SeedConcerns, first.key()).with(concerns).derived())
}

#[derive(Deserialize, JsonSchema)]
pub struct AddConcern {
    pub code: Id<Concern>,
    pub category: Option<String>,
    /// The question to ask
    pub probe: Option<String>,
    pub notes: Option<String>,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ConcernRecorded {
    pub code: Id<Concern>,
}

/// Adds a concern, or rewords one and brings it back from retirement.
pub fn add(tx: &Tx, input: &AddConcern) -> Result<ConcernRecorded> {
    ids::check_name("code", &input.code)?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    // Seeding later would write over this wording.
    if CHECKLIST.iter().any(|(code, ..)| *code == input.code.as_str()) {
        seed(tx)?;
    }
    let present = tx.store().get(&input.code)?;
    let mut change = Concern::upsert(&input.code, present.as_ref());
    if present.is_some_and(|concern| concern.retired) {
        change = change.retired(Remove).merged_into(Remove);
    }
    let change =
        change.category(given(&input.category)).probe(given(&input.probe)).notes(given(&input.notes));
    write.record(Draft::new(Operation::AddConcern, change))?;
    Ok(ConcernRecorded { code: input.code.clone() })
}

#[derive(Deserialize, JsonSchema)]
pub struct RetireConcern {
    pub code: Id<Concern>,
    pub merged_into: Option<Id<Concern>>,
    pub ref_sha: Option<String>,
}

pub fn retire(tx: &Tx, input: &RetireConcern) -> Result<ConcernRecorded> {
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let concern = arguments::existing(tx, &input.code)?;
    let successor = arguments::given_id(&input.merged_into).map(|code| active(tx, &code)).transpose()?;
    if successor.as_ref().is_some_and(|successor| successor.id == concern.id) {
        let fact = format!("{} cannot be merged into itself", concern.id);
        return Err(Error::invalid(fact, "Name another concern in `merged_into`, or leave it out."));
    }
    let change = Concern::update(&concern.id).retired(true);
    write.record(Draft::new(
        Operation::RetireConcern,
        change.merged_into(successor.map(|successor| successor.id)),
    ))?;
    Ok(ConcernRecorded { code: input.code.clone() })
}

fn active(tx: &Tx, code: &Id<Concern>) -> Result<Concern> {
    let concern = arguments::existing(tx, code)?;
    if !concern.retired {
        return Ok(concern);
    }
    let hint = match &concern.merged_into {
        Some(successor) => {
            format!("Use {successor}, which took it over, or bring it back with `add_concern`.")
        }
        None => "Bring it back with `add_concern`.".to_owned(),
    };
    Err(Error::new(Code::InvalidTransition, format!("the concern {} is retired", concern.id), hint))
}

#[derive(Deserialize, JsonSchema)]
pub struct SetDisposition {
    pub subsystem_id: Id<Subsystem>,
    pub concern_code: Id<Concern>,
    pub classification: Disposition,
    pub rationale: String,
    /// An evidence kind, no stronger than the best cited
    #[schemars(with = "Option<String>")]
    pub evidence_quality: Option<EvidenceKind>,
    /// It holds only while one fragile thing does
    pub linchpin_dependent: Option<bool>,
    pub pass_type: Option<Pass>,
    #[serde(flatten)]
    pub support: Support,
}

#[derive(Serialize, JsonSchema)]
pub struct VerdictRecorded {
    pub subsystem_id: Id<Subsystem>,
    pub concern_code: Id<Concern>,
    pub evidence_quality: EvidenceKind,
    pub evidence_ids: Vec<Id<Evidence>>,
}

/// Records a verdict, which replaces the earlier one whole.
pub fn set_verdict(tx: &Tx, input: &SetDisposition) -> Result<VerdictRecorded> {
    arguments::require_texts(&[("rationale", &input.rationale)])?;
    let subsystem = arguments::existing(tx, &input.subsystem_id)?;
    let concern = active(tx, &input.concern_code)?;
    let status = subsystem.status;
    if status.rung() < SubsystemStatus::Concerns {
        return Err(Error::new(
            Code::GateUnmet,
            format!("{} is `{status}`, and a verdict needs the status `concerns` or above", subsystem.id),
            "Call `update_subsystem_status` with `concerns`; `get_next_steps` lists what that takes.",
        ));
    }
    let write = SurveyWrite::citing(tx, &input.support)?;
    write.require_evidence("a verdict on a concern")?;
    let (evidence_ids, quality) = (write.evidence_ids(), quality(&write, input.evidence_quality)?);
    let id = subsystem.id.verdict(&concern.id);
    let change = Verdict::upsert(&id, tx.store().get(&id)?.as_ref())
        .subsystem_id(&subsystem.id)
        .concern_code(&concern.id)
        .classification(input.classification)
        .rationale(input.rationale.trim())
        .evidence_ids(&evidence_ids)
        .evidence_quality(quality)
        .linchpin_dependent(input.linchpin_dependent.unwrap_or(false))
        .pass_type(input.pass_type.unwrap_or(Pass::Survey));
    write.record_signed(Operation::SetDisposition, change)?;
    let (subsystem_id, concern_code) = (input.subsystem_id.clone(), input.concern_code.clone());
    Ok(VerdictRecorded { subsystem_id, concern_code, evidence_quality: quality, evidence_ids })
}

fn quality(write: &SurveyWrite, claimed: Option<EvidenceKind>) -> Result<EvidenceKind> {
    let kinds = write.evidence().iter().map(|evidence| evidence.kind);
    let strongest = kinds.min().unwrap_or(EvidenceKind::PatternMatched);
    match claimed {
        Some(claimed) if claimed.is_stronger_than(strongest) => Err(Error::new(
            Code::EvidenceRequired,
            format!("`evidence_quality` is `{claimed}`, but the strongest evidence cited is `{strongest}`"),
            "Cite evidence of that kind, or leave `evidence_quality` out.",
        )),
        _ => Ok(claimed.unwrap_or(strongest)),
    }
}
