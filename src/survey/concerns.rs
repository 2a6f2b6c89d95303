//! The checklist of concerns, and each subsystem's verdicts on it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::checks;
use super::entry::{Entry, Support};
use crate::base::Tx;
use crate::model::survey::{scoped_id, subsystem_status};
use crate::model::vocabulary::{Disposition, EvidenceKind, Pass, SubsystemStatus};
use crate::model::{Change, Code, Draft, Entity, Error, Key, Kind, Operation, Result, ids};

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
    if tx.store().entity(Kind::Concern, first)?.is_some() {
        return Ok(());
    }
    let concerns = CHECKLIST.map(|(code, category, probe)| {
        Change::create(Kind::Concern, code).set("category", category).set("probe", probe)
    });
    tx.emit(Draft::about(Operation::SeedConcerns, Key::new(Kind::Concern, first)).with(concerns).derived())
}

#[derive(Deserialize, JsonSchema)]
pub struct AddConcern {
    pub code: String,
    pub category: Option<String>,
    /// The question to ask
    pub probe: Option<String>,
    pub notes: Option<String>,
    pub ref_sha: Option<String>,
}

/// Adds a concern, or rewords one and brings it back from retirement.
pub fn add(tx: &Tx, input: &AddConcern) -> Result<()> {
    ids::check_name("code", &input.code)?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    // Seeding later would write over this wording.
    if CHECKLIST.iter().any(|(code, ..)| *code == input.code) {
        seed(tx)?;
    }
    let present = tx.store().entity(Kind::Concern, &input.code)?;
    let mut change = checks::upsert(Kind::Concern, &input.code, present.as_ref());
    if present.is_some_and(|concern| concern.fields.flag("retired")) {
        change = change.clear("retired").clear("merged_into");
    }
    let texts = [("category", &input.category), ("probe", &input.probe), ("notes", &input.notes)];
    entry.write(Draft::new(Operation::AddConcern, checks::set_given(change, &texts)))
}

#[derive(Deserialize, JsonSchema)]
pub struct RetireConcern {
    pub code: String,
    pub merged_into: Option<String>,
    pub ref_sha: Option<String>,
}

pub fn retire(tx: &Tx, input: &RetireConcern) -> Result<()> {
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let concern = checks::existing(tx, Kind::Concern, &input.code)?;
    let heir = checks::given(&input.merged_into).map(|code| active(tx, code)).transpose()?;
    if heir.as_ref().is_some_and(|heir| heir.id == concern.id) {
        let fact = format!("{} cannot be merged into itself", concern.id);
        return Err(Error::invalid(fact, "Name another concern in `merged_into`, or leave it out."));
    }
    let change = Change::update(Kind::Concern, concern.id).set("retired", true);
    entry.write(Draft::new(Operation::RetireConcern, change.set("merged_into", heir.map(|heir| heir.id))))
}

fn active(tx: &Tx, code: &str) -> Result<Entity> {
    let concern = checks::existing(tx, Kind::Concern, code)?;
    if !concern.fields.flag("retired") {
        return Ok(concern);
    }
    let hint = match concern.fields.text("merged_into") {
        Some(heir) => format!("Use {heir}, which took it over, or bring it back with `add_concern`."),
        None => "Bring it back with `add_concern`.".to_owned(),
    };
    Err(Error::new(Code::InvalidTransition, format!("the concern {} is retired", concern.id), hint))
}

#[derive(Deserialize, JsonSchema)]
pub struct SetDisposition {
    pub subsystem_id: String,
    pub concern_code: String,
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

/// Records a verdict, which replaces the earlier one whole. Gives its evidence and their quality.
pub fn dispose(tx: &Tx, input: &SetDisposition) -> Result<(Vec<String>, EvidenceKind)> {
    checks::said(&[("rationale", &input.rationale)])?;
    let subsystem = checks::existing(tx, Kind::Subsystem, &input.subsystem_id)?;
    let concern = active(tx, &input.concern_code)?;
    let status = subsystem_status(&subsystem.fields);
    if status.rung() < SubsystemStatus::Concerns {
        return Err(Error::new(
            Code::GateUnmet,
            format!("{} is `{status}`, and a verdict needs the status `concerns` or above", subsystem.id),
            "Call `update_subsystem_status` with `concerns`; `get_next_steps` lists what that takes.",
        ));
    }
    let entry = Entry::citing(tx, &input.support)?;
    entry.require_evidence("a verdict on a concern")?;
    let (evidence_ids, quality) = (entry.evidence_ids(), quality(&entry, input.evidence_quality)?);
    let id = scoped_id(&subsystem.id, &concern.id);
    let change = checks::upsert(Kind::Disposition, &id, tx.store().entity(Kind::Disposition, &id)?.as_ref())
        .set("subsystem_id", &subsystem.id)
        .set("concern_code", &concern.id)
        .set("classification", input.classification)
        .set("rationale", input.rationale.trim())
        .set("evidence_ids", &evidence_ids)
        .set("evidence_quality", quality)
        .set("linchpin_dependent", input.linchpin_dependent.unwrap_or(false))
        .set("pass_type", input.pass_type.unwrap_or(Pass::Survey));
    let draft = Draft::new(Operation::SetDisposition, entry.signed(change));
    entry.write(draft).map(|()| (evidence_ids, quality))
}

fn quality(entry: &Entry, claimed: Option<EvidenceKind>) -> Result<EvidenceKind> {
    let kinds = entry.evidence().iter().map(|evidence| evidence.kind);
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
