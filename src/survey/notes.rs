//! Field notes: leads that are not yet findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::checks;
use super::entry::Entry;
use crate::base::Tx;
use crate::model::{Change, Code, Draft, Error, Kind, Operation, Result, ids};

#[derive(Deserialize, JsonSchema)]
pub struct AddFieldNote {
    pub category: String,
    pub observation: String,
    /// `path[:line]`
    pub location: Option<String>,
    pub ref_sha: Option<String>,
}

/// Gives the note's id.
pub fn add(tx: &Tx, input: &AddFieldNote) -> Result<String> {
    checks::said(&[("category", &input.category), ("observation", &input.observation)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let id = ids::random_id("note");
    let change = Change::create(Kind::Note, &id)
        .set("category", input.category.trim())
        .set("observation", input.observation.trim())
        .set("location", checks::given(&input.location).map(|location| location.trim_start_matches("./")));
    let draft = Draft::new(Operation::AddFieldNote, entry.signed(change));
    entry.write(draft).map(|()| id)
}

#[derive(Deserialize, JsonSchema)]
pub struct ResolveFieldNote {
    pub id: String,
    /// What came of it
    pub follow_up: String,
    pub ref_sha: Option<String>,
}

pub fn resolve(tx: &Tx, input: &ResolveFieldNote) -> Result<()> {
    checks::said(&[("follow_up", &input.follow_up)])?;
    let entry = Entry::open(tx, input.ref_sha.as_deref())?;
    let note = checks::existing(tx, Kind::Note, &input.id)?;
    if let Some(earlier) = note.fields.text("follow_up") {
        let fact = format!("the note {} is already resolved: {earlier}", note.id);
        return Err(Error::new(Code::InvalidTransition, fact, "Record a new lead with `add_field_note`."));
    }
    let change = Change::update(Kind::Note, note.id).set("follow_up", input.follow_up.trim());
    entry.write(Draft::new(Operation::ResolveFieldNote, change))
}
