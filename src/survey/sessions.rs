//! Sessions group a sitting's writes. One starts by itself, and no caller can name another's.

use super::checks;
use crate::base::Tx;
use crate::model::{Change, Draft, Key, Kind, Operation, Result, ids};

/// Whose session it is: one server's, or that of one actor's commands in one checkout.
fn holder(tx: &Tx) -> String {
    if tx.is_long_lived() {
        return tx.session_id().to_owned();
    }
    ids::derived_id("cli", &format!("{} {}", tx.store().generation(), tx.actor()))
}

fn begin(tx: &Tx) -> Change {
    Change::create(Kind::Session, ids::random_id("session"))
        .stamp("actor", tx.actor())
        .stamp("holder", holder(tx))
        .stamp("started_at", tx.at())
}

/// The caller's session, and the change that starts it if none is open.
pub fn join(tx: &Tx) -> Result<(String, Option<Change>)> {
    Ok(match tx.store().open_session(&holder(tx))? {
        Some(id) => (id, None),
        None => {
            let start = begin(tx);
            (start.id.clone(), Some(start))
        }
    })
}

/// Starts a session, ending the caller's open one. Gives its id.
pub fn start(tx: &Tx, intent: &str, ref_sha: Option<&str>) -> Result<String> {
    checks::said(&[("intent", intent)])?;
    let open = tx.store().open_session(&holder(tx))?;
    let ended = open.map(|id| Change::update(Kind::Session, id).stamp("ended_at", tx.at()));
    let start =
        begin(tx).stamp("intent", intent.trim()).stamp("ref_sha", super::tree::revision(tx, ref_sha)?);
    record(tx, Draft::new(Operation::StartSession, start).with(ended))
}

/// Ends the caller's session. Gives its id.
pub fn end(tx: &Tx, outcome: &str, ref_sha: Option<&str>) -> Result<String> {
    checks::said(&[("outcome", outcome)])?;
    let (id, start) = join(tx)?;
    let end = (start.unwrap_or_else(|| Change::update(Kind::Session, id)))
        .stamp("ended_at", tx.at())
        .stamp("outcome", outcome.trim())
        .stamp("ended_sha", super::tree::revision(tx, ref_sha)?);
    record(tx, Draft::new(Operation::EndSession, end))
}

fn record(tx: &Tx, mut draft: Draft) -> Result<String> {
    let Key { id, .. } = draft.subject.clone();
    draft.data.session = Some(id.clone());
    tx.emit(draft).map(|()| id)
}
