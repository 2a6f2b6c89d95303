//! Field notes: leads that are not yet findings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments;
use super::write::SurveyWrite;
use crate::base::Tx;
use crate::model::entities::Note;
use crate::model::{Code, Draft, EntityType, Error, Id, Operation, Result, ids};

#[derive(Deserialize, JsonSchema)]
pub struct AddFieldNote {
    pub category: String,
    pub observation: String,
    /// `path[:line]`
    pub location: Option<String>,
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct NoteRecorded {
    pub id: Id<Note>,
}

pub fn add(tx: &Tx, input: &AddFieldNote) -> Result<NoteRecorded> {
    arguments::require_texts(&[("category", &input.category), ("observation", &input.observation)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let id = Id::new(ids::random_id("note"));
    let change = Note::create(&id)
        .category(input.category.trim())
        .observation(input.observation.trim())
        .location(arguments::given(&input.location).map(|location| location.trim_start_matches("./")));
    write.record_signed(Operation::AddFieldNote, change).map(|()| NoteRecorded { id })
}

#[derive(Deserialize, JsonSchema)]
pub struct ResolveFieldNote {
    pub id: Id<Note>,
    /// What came of it
    pub follow_up: String,
    pub ref_sha: Option<String>,
}

pub fn resolve(tx: &Tx, input: &ResolveFieldNote) -> Result<NoteRecorded> {
    arguments::require_texts(&[("follow_up", &input.follow_up)])?;
    let write = SurveyWrite::open(tx, input.ref_sha.as_deref())?;
    let note = arguments::existing(tx, &input.id)?;
    if let Some(earlier) = &note.follow_up {
        let fact = format!("the note {} is already resolved: {earlier}", note.id);
        return Err(Error::new(Code::InvalidTransition, fact, "Record a new lead with `add_field_note`."));
    }
    let change = Note::update(&note.id).follow_up(input.follow_up.trim());
    write
        .record(Draft::new(Operation::ResolveFieldNote, change))
        .map(|()| NoteRecorded { id: input.id.clone() })
}
