//! The evidence and records that a call's ids stand for.

use crate::base::Tx;
use crate::model::{Code, Error, Id, Key, Kind, Result, offenders};

/// What an id is tried as. All after the first two stand for their evidence.
const KINDS: [Kind; 7] =
    [Kind::Evidence, Kind::Record, Kind::Finding, Kind::Claim, Kind::Note, Kind::Disposition, Kind::Term];

pub fn everything(tx: &Tx) -> Result<Vec<Key>> {
    let evidence = tx.store().ids(Kind::Evidence)?.into_iter().map(|id| Key::new(Kind::Evidence, id));
    Ok(evidence.chain(tx.store().anchored_records()?.into_iter().map(Key::record)).collect())
}

/// The evidence and records that the ids stand for.
pub fn named(tx: &Tx, ids: &[String]) -> Result<Vec<Key>> {
    let (mut keys, mut errors) = (Vec::new(), Vec::new());
    for typed in ids {
        match matches(tx, typed.trim())?.as_mut_slice() {
            [(_, found)] => keys.append(found),
            [] => errors.push(Error::new(
                Code::NotFound,
                format!("no evidence, record, claim or finding has the id {typed:?}"),
                "`get_next_steps` lists what has drifted, with its ids.",
            )),
            several => {
                let names: Vec<&String> = several.iter().map(|(name, _)| name).collect();
                errors.push(Error::invalid(
                    format!("the id {typed:?} names more than one thing"),
                    format!("Name one of: {}.", offenders(&names)),
                ));
            }
        }
    }
    keys.sort();
    keys.dedup();
    Error::gather(errors).map(|()| keys)
}

/// Each thing that has this id, as `<kind>:<id>`, with the evidence or record that it stands for.
fn matches(tx: &Tx, typed: &str) -> Result<Vec<(String, Vec<Key>)>> {
    let mut matches = Vec::new();
    for kind in KINDS {
        let id = typed.strip_prefix(&format!("{kind}:")).unwrap_or(typed);
        let keys = match kind {
            Kind::Record => tx.store().record(id)?.map(|_| vec![Key::record(id)]),
            Kind::Evidence => tx.store().entity(kind, id)?.map(|_| vec![Key::new(kind, id)]),
            _ => (tx.store().survey_entity(&Key::new(kind, id))?)
                .map(|entity| entity.judged_evidence().into_iter().map(Id::key).collect()),
        };
        matches.extend(keys.map(|keys| (format!("{kind}:{id}"), keys)));
    }
    Ok(matches)
}
