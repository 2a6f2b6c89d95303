//! Seams: what two subsystems share, and what each assumes of it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::checks;
use super::entry::Entry;
use crate::base::{Base, Tx};
use crate::model::survey::subsystem_status;
use crate::model::vocabulary::SubsystemStatus;
use crate::model::{Draft, Error, Fields, Kind, Operation, Result};

#[derive(Deserialize, JsonSchema)]
pub struct UpsertSeam {
    pub id: String,
    pub shared_object: Option<String>,
    pub party_a: Option<String>,
    pub party_b: Option<String>,
    pub a_reads: Option<String>,
    pub a_writes: Option<String>,
    pub b_reads: Option<String>,
    pub b_writes: Option<String>,
    pub ordering_assumption: Option<String>,
    pub notes: Option<String>,
    pub ref_sha: Option<String>,
}

/// Gives whether the seam can be assessed.
pub fn upsert(tx: &Tx, input: &UpsertSeam) -> Result<bool> {
    let id = checks::label("id", &input.id)?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let present = tx.store().entity(Kind::Seam, id)?;
    let texts = [
        ("shared_object", &input.shared_object),
        ("party_a", &input.party_a),
        ("party_b", &input.party_b),
        ("a_reads", &input.a_reads),
        ("a_writes", &input.a_writes),
        ("b_reads", &input.b_reads),
        ("b_writes", &input.b_writes),
        ("ordering_assumption", &input.ordering_assumption),
        ("notes", &input.notes),
    ];
    let change = checks::set_given(checks::upsert(Kind::Seam, id, present.as_ref()), &texts);
    let seam: Fields = present.unwrap_or_default().fields.into_iter().chain(change.set.clone()).collect();
    checks::said(&["shared_object", "party_a", "party_b"].map(|field| (field, seam.str(field))))?;
    let parties = [seam.str("party_a"), seam.str("party_b")];
    Error::gather(parties.iter().filter_map(|id| checks::existing(tx, Kind::Subsystem, id).err()).collect())?;
    if parties[0] == parties[1] {
        let fact = format!("a seam lies between two subsystems, and both parties are {}", parties[0]);
        return Err(Error::invalid(fact, "Name the other subsystem in `party_b`."));
    }
    let draft = Draft::new(Operation::UpsertSeam, entry.signed(change));
    entry.write(draft)?;
    is_assessable(tx, &seam)
}

/// Whether both parties are mapped.
pub fn is_assessable(base: &Base, seam: &Fields) -> Result<bool> {
    let is_mapped = |party| -> Result<bool> {
        let subsystem = base.store().entity(Kind::Subsystem, seam.str(party))?;
        Ok(subsystem.is_some_and(|subsystem| subsystem_status(&subsystem.fields) == SubsystemStatus::Mapped))
    };
    Ok(is_mapped("party_a")? && is_mapped("party_b")?)
}
