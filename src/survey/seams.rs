//! Seams: what two subsystems share, and what each assumes of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{self, given, given_id};
use super::write::SurveyWrite;
use crate::base::Tx;
use crate::model::entities::{Seam, Subsystem};
use crate::model::{EntityType, Error, Id, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct UpsertSeam {
    pub id: Id<Seam>,
    pub shared_object: Option<String>,
    pub party_a: Option<Id<Subsystem>>,
    pub party_b: Option<Id<Subsystem>>,
    pub a_reads: Option<String>,
    pub a_writes: Option<String>,
    pub b_reads: Option<String>,
    pub b_writes: Option<String>,
    pub ordering_assumption: Option<String>,
    pub notes: Option<String>,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SeamRecorded {
    pub id: Id<Seam>,
    /// Both parties are mapped.
    pub assessable: bool,
}

pub fn upsert(tx: &Tx, input: &UpsertSeam) -> Result<SeamRecorded> {
    let id = Id::new(arguments::label("id", &input.id)?);
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let present = tx.store().get(&id)?;
    let edit = Seam::upsert(&id, present.as_ref())
        .shared_object(given(&input.shared_object))
        .party_a(given_id(&input.party_a))
        .party_b(given_id(&input.party_b))
        .a_reads(given(&input.a_reads))
        .a_writes(given(&input.a_writes))
        .b_reads(given(&input.b_reads))
        .b_writes(given(&input.b_writes))
        .ordering_assumption(given(&input.ordering_assumption))
        .notes(given(&input.notes));
    let (shared, a, b) =
        present.map(|seam| (seam.shared_object, seam.party_a, seam.party_b)).unwrap_or_default();
    let shared = given(&input.shared_object).or(shared.as_deref()).unwrap_or_default();
    let (a, b) = (given_id(&input.party_a).unwrap_or(a), given_id(&input.party_b).unwrap_or(b));
    arguments::require_texts(&[("shared_object", shared), ("party_a", &a), ("party_b", &b)])?;
    Error::gather([&a, &b].iter().filter_map(|id| arguments::existing(tx, id).err()).collect())?;
    if a == b {
        let fact = format!("a seam lies between two subsystems, and both parties are {a}");
        return Err(Error::invalid(fact, "Name the other subsystem in `party_b`."));
    }
    write.record_signed(Operation::UpsertSeam, edit)?;
    let assessable = tx.store().is_assessable(&arguments::existing(tx, &id)?)?;
    Ok(SeamRecorded { id: input.id.clone(), assessable })
}
