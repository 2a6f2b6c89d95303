//! What the derived tables hold for one state of an entity. It is worked out without the database, so
//! that a second thread can do it, and then saved.

use rusqlite::params;

use super::cited_words::{self, CitedWords};
use super::records::RecordRows;
use super::scopes::{self, ScopeRow};
use super::search_index::{self, Columns, Document};
use super::{Store, survey};
use crate::model::entities::SurveyEntity;
use crate::model::record::Record;
use crate::model::{Entity, Id, Key, Kind, Result};

/// An entity's row in `entities`.
#[derive(Clone, Copy)]
pub struct Slot {
    pub row: i64,
    /// Whether the entity had no row until now, so that nothing has been derived from it.
    pub is_new: bool,
}

pub struct Projection {
    slot: Slot,
    key: Key,
    subsystem_id: Option<String>,
    heads: Option<String>,
    sides: Option<String>,
    /// `None` if no visible event creates the entity.
    fields: Option<String>,
    citations: Vec<CitedWords>,
    claim_scopes: Vec<ScopeRow>,
    rows: Rows,
}

enum Rows {
    Record(Option<Box<RecordRows>>),
    Survey(Vec<survey::Insertion>, Option<Columns>),
}

impl Projection {
    pub fn new(slot: Slot, key: Key, entity: Option<Entity>) -> Self {
        let state = entity.as_ref();
        let sides = state.map(|entity| &entity.sides).filter(|sides| !sides.is_empty());
        let typed = state.and_then(|entity| SurveyEntity::read(key.kind, entity));
        Self {
            slot,
            subsystem_id: typed.as_ref().and_then(SurveyEntity::subsystem_id).map(Id::to_string),
            heads: state.map(|entity| entity.heads.join(" ")),
            sides: sides.and_then(|sides| serde_json::to_string(sides).ok()),
            fields: state.map(|entity| entity.fields.to_json()),
            citations: match (&typed, state) {
                (Some(SurveyEntity::Evidence(evidence)), _) => cited_words::of(&evidence.cited),
                (None, Some(record)) => cited_words::of_baselines(&record.fields),
                _ => Vec::new(),
            },
            claim_scopes: state.filter(|_| key.kind == Kind::Claim).map(scopes::of_claim).unwrap_or_default(),
            rows: match key.kind {
                Kind::Record => Rows::Record(
                    entity.map(|entity| RecordRows::new(Record::new(&key.id, entity.fields)).into()),
                ),
                _ => {
                    let document = typed.as_ref().and_then(|entity| Document::of_survey(&key.id, entity));
                    let columns = document.map(|document| document.columns());
                    Rows::Survey(
                        typed.map(|entity| survey::insertions(&key, entity)).unwrap_or_default(),
                        columns,
                    )
                }
            },
            key,
        }
    }

    /// About how many bytes of text it stands for.
    pub fn size(&self) -> usize {
        self.fields.as_ref().map_or(0, String::len)
    }
}

impl Store {
    pub(super) fn save(&self, projection: Projection) -> Result<()> {
        let Projection { slot, key, subsystem_id, heads, sides, fields, citations, claim_scopes, rows } =
            projection;
        if slot.is_new {
            let values = params![slot.row, key.kind.as_str(), key.id, subsystem_id, heads, sides, fields];
            self.run("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
        } else {
            let sql = "UPDATE entities SET subsystem_id = ?, heads = ?, sides = ?, fields = ? WHERE row = ?";
            self.run(sql, params![subsystem_id, heads, sides, fields, slot.row])?;
        }
        self.save_cited_words(&key, citations, slot.is_new)?;
        if key.kind == Kind::Claim {
            self.save_scopes(key.kind, &key.id, claim_scopes, slot.is_new)?;
        }
        match rows {
            Rows::Record(rows) => self.save_changed_record(slot, &key.id, rows.map(|rows| *rows)),
            Rows::Survey(insertions, columns) => {
                if !slot.is_new {
                    survey::remove(&self.conn, key.kind, &key.id)?;
                    search_index::remove(self, slot.row, key.kind);
                }
                survey::insert(&self.conn, insertions)?;
                columns.map_or(Ok(()), |columns| search_index::index(self, slot.row, columns))?;
                if fields.is_none() { self.drop_row_if_unused(slot.row) } else { Ok(()) }
            }
        }
    }
}
