//! Records the new place of cited code, so that it is judged from there.

mod anchors;
mod follow;
mod ids;
mod notes;

pub use follow::{Reanchor, Reanchored};

use std::collections::BTreeMap;

use crate::base::Tx;
use crate::model::entities::{CitedEvidence, Evidence};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Change, Draft, EntityType, Error, Id, Kind, Operation, Result, offenders};
use crate::survey::write::SurveyWrite;
use follow::Follower;
use notes::Notes;

pub fn reanchor(tx: &Tx, input: &Reanchor) -> Result<Reanchored> {
    let keys = if input.names_nothing() { ids::everything(tx)? } else { ids::named(tx, &input.named())? };
    if input.citation.is_some() && (input.names_nothing() || keys.len() != 1) {
        let listed = offenders(&keys.iter().map(|key| &key.id).collect::<Vec<_>>());
        let hint = if input.names_nothing() {
            "Name it in `ids`.".to_owned()
        } else {
            format!("Name one of: {listed}.")
        };
        return Err(Error::invalid(
            "a `citation` is the new place of exactly one piece of evidence or one record",
            hint,
        ));
    }
    let ids: Vec<_> =
        keys.iter().filter(|key| key.kind == Kind::Evidence).map(|key| Id::new(&key.id)).collect();
    let evidence = tx.store().cited_evidence(&ids)?;
    tx.workspace().prepare(evidence.iter().map(|one| &one.cited));

    let notes = &Notes::read(tx, &input.notes, input.note())?;
    let mut follower = Follower {
        tx,
        input,
        notes,
        outcome: Reanchored::default(),
        accepted: Vec::new(),
        errors: Vec::new(),
    };
    let mut changes: Vec<Change> = Vec::new();
    for CitedEvidence { id, cited, .. } in &evidence {
        let moved =
            follower.follow(&id.key(), Some(cited), &tx.workspace().judge(cited), input.citation.as_ref());
        changes.extend(moved.map(|cited| Evidence::update(id).cited(cited).into()));
    }
    for key in keys.iter().filter(|key| key.kind == Kind::Record) {
        changes.extend(
            tx.store().record(&key.id)?.map(|record| follower.follow_anchors(&record)).transpose()?.flatten(),
        );
    }
    Error::gather(follower.errors)?;
    let mut by_note: BTreeMap<Option<String>, Vec<Change>> = BTreeMap::new();
    changes.into_iter().for_each(|change| by_note.entry(notes.of(&change.key())).or_default().push(change));
    for (note, changes) in by_note {
        write(tx, input, note, changes)?;
    }
    Ok(Reanchored { warnings: notes.warnings(tx, &follower.accepted)?, ..follower.outcome })
}

/// One event for a note, unless that would be past the limit of a log line.
fn write(tx: &Tx, input: &Reanchor, note: Option<String>, mut changes: Vec<Change>) -> Result<()> {
    while let Some(first) = changes.first() {
        let mut bytes = 0;
        let fits = |change: &&Change| {
            bytes += change.stamp.to_json().len();
            bytes < MAX_INPUT_BYTES / 2
        };
        let (mut draft, count) =
            (Draft::about(Operation::Reanchor, first.key()), changes.iter().take_while(fits).count());
        draft.data.note = note.clone();
        let draft = draft.with(changes.drain(..count.max(1)));
        match draft.subject.kind {
            Kind::Record => tx.emit(draft)?,
            _ => SurveyWrite::open(tx, input.ref_sha.as_deref())?.record(draft)?,
        }
    }
    Ok(())
}
