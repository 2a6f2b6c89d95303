//! Sessions group the writes of one piece of work. One starts by itself, and no caller can name another's.

use super::{arguments, tree};
use crate::base::Tx;
use crate::model::entities::Session;
use crate::model::{Draft, Edit, EntityType, Id, Operation, Result, ids};

/// Whose session it is: one server's, or that of one actor's commands in one checkout.
fn holder(tx: &Tx) -> String {
    if tx.is_long_lived() {
        return tx.session_id().to_owned();
    }
    ids::derived_id("cli", &format!("{} {}", tx.store().generation(), tx.actor()))
}

fn open_session(tx: &Tx) -> Result<Option<Id<Session>>> {
    Ok(tx.store().open_session(&holder(tx))?.map(Id::new))
}

fn begin(tx: &Tx) -> (Id<Session>, Edit<Session>) {
    let id = Id::new(ids::random_id("session"));
    let start = Session::create(&id).actor(tx.actor()).holder(holder(tx)).started_at(tx.at());
    (id, start)
}

/// The caller's session, and the change that starts it if none is open.
pub fn join(tx: &Tx) -> Result<(Id<Session>, Option<Edit<Session>>)> {
    Ok(match open_session(tx)? {
        Some(id) => (id, None),
        None => {
            let (id, start) = begin(tx);
            (id, Some(start))
        }
    })
}

/// Starts a session, ending the caller's open one.
pub fn start(tx: &Tx, intent: &str, ref_sha: Option<&str>) -> Result<Id<Session>> {
    arguments::require_texts(&[("intent", intent)])?;
    let ended = open_session(tx)?.map(|id| Session::update(&id).ended_at(tx.at()));
    let (id, start) = begin(tx);
    let start = start.intent(intent.trim()).ref_sha(tree::revision(tx, ref_sha)?);
    record(tx, id, Draft::new(Operation::StartSession, start).with(ended))
}

/// Ends the caller's session.
pub fn end(tx: &Tx, outcome: &str, ref_sha: Option<&str>) -> Result<Id<Session>> {
    arguments::require_texts(&[("outcome", outcome)])?;
    let (id, start) = join(tx)?;
    let end = (start.unwrap_or_else(|| Session::update(&id)))
        .ended_at(tx.at())
        .outcome(outcome.trim())
        .ended_sha(tree::revision(tx, ref_sha)?);
    record(tx, id, Draft::new(Operation::EndSession, end))
}

fn record(tx: &Tx, id: Id<Session>, mut draft: Draft) -> Result<Id<Session>> {
    draft.data.session = Some(id.to_string());
    tx.emit(draft).map(|()| id)
}
