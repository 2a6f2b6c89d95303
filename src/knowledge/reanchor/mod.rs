//! Records the new place of cited code, so that it is judged from there.

mod anchors;
mod follow;
mod ids;

pub use follow::{Reanchor, Reanchored};

use crate::base::Tx;
use crate::model::entities::{CitedEvidence, Evidence};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Change, Draft, EntityType, Error, Id, Kind, Operation, Result, offenders};
use crate::survey::write::SurveyWrite;
use follow::Follower;

pub fn reanchor(tx: &Tx, input: &Reanchor) -> Result<Reanchored> {
    let keys = if input.ids.is_empty() { ids::everything(tx)? } else { ids::named(tx, &input.ids)? };
    if input.citation.is_some() && (input.ids.is_empty() || keys.len() != 1) {
        let listed = offenders(&keys.iter().map(|key| &key.id).collect::<Vec<_>>());
        let hint = if input.ids.is_empty() {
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

    let mut follower = Follower { tx, input, outcome: Reanchored::default(), errors: Vec::new() };
    let mut changes = Vec::new();
    for CitedEvidence { id, cited, .. } in &evidence {
        let moved = follower.follow(id, Some(cited), &tx.workspace().judge(cited), input.citation.as_ref());
        changes.extend(moved.map(|cited| Evidence::update(id).cited(cited).into()));
    }
    for key in keys.iter().filter(|key| key.kind == Kind::Record) {
        changes.extend(
            tx.store().record(&key.id)?.map(|record| follower.follow_anchors(&record)).transpose()?.flatten(),
        );
    }
    Error::gather(follower.errors)?;
    write(tx, input, changes).map(|()| follower.outcome)
}

/// One event, unless that would be past the limit of a log line.
fn write(tx: &Tx, input: &Reanchor, mut changes: Vec<Change>) -> Result<()> {
    while let Some(first) = changes.first() {
        let mut bytes = 0;
        let fits = |change: &&Change| {
            bytes += change.stamp.to_json().len();
            bytes < MAX_INPUT_BYTES / 2
        };
        let (mut draft, count) =
            (Draft::about(Operation::Reanchor, first.key()), changes.iter().take_while(fits).count());
        draft.data.note = input.note().map(str::to_owned);
        let draft = draft.with(changes.drain(..count.max(1)));
        match draft.subject.kind {
            Kind::Record => tx.emit(draft)?,
            _ => SurveyWrite::open(tx, input.ref_sha.as_deref())?.record(draft)?,
        }
    }
    Ok(())
}
