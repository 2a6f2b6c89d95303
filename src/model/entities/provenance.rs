//! When, by whom and at which revision an entity was recorded.

use super::field::FieldType;
use super::{Edit, EntityType, Id, Session};
use crate::model::{Fields, Kind};

/// The stamped fields `recorded_at`, `recorded_by`, `session_id` and `ref_sha`.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub at: Option<String>,
    pub by: Option<String>,
    pub session_id: Option<Id<Session>>,
    /// Evidence has none here, as its citation holds its revision.
    pub ref_sha: Option<String>,
}

/// An entity that is stamped with its [`Provenance`].
pub trait HasProvenance: EntityType {}

impl Provenance {
    pub(super) fn read(fields: &Fields) -> Self {
        let [at, by, ref_sha] =
            ["recorded_at", "recorded_by", "ref_sha"].map(|key| Option::read(fields.value(key)));
        Self { at, by, session_id: Option::read(fields.value("session_id")), ref_sha }
    }
}

impl<E: HasProvenance> Edit<E> {
    pub fn recorded(self, provenance: &Provenance) -> Self {
        let edit = self
            .stamp::<String>("recorded_at", &provenance.at)
            .stamp::<String>("recorded_by", &provenance.by)
            .stamp::<Id<Session>>("session_id", &provenance.session_id);
        if E::KIND == Kind::Evidence { edit } else { edit.stamp::<String>("ref_sha", &provenance.ref_sha) }
    }
}
