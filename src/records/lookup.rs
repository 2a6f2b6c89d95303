//! Finds a record or a type by name, and says what a mistyped name may have meant.

use std::cmp::Reverse;

use crate::model::record::{Record, RecordType};
use crate::model::{Code, Error, Kind, Result, offenders, suggest};
use crate::store::{RecordFilter, Store};

/// How many ids get the exact, slow comparison with a mistyped one.
const SHORTLIST: usize = 100;

pub fn record(store: &Store, id: &str) -> Result<Record> {
    match store.record(id)? {
        Some(record) => Ok(record),
        None => Err(not_found(store, id)?),
    }
}

/// The refusal for an id that no record has.
pub fn not_found(store: &Store, id: &str) -> Result<Error> {
    let fault = store.unserved_files()?.into_iter().find(|(file, ..)| file == id).and_then(|file| file.2);
    if let Some(fault) = fault {
        let message = format!("{id}.md cannot be read: line {}: {}", fault.line, fault.reason);
        return Ok(Error::new(Code::Unreadable, message, "Mend the file, and the record is served again."));
    }
    let ids = store.ids(Kind::Record)?;
    let hint = suggest(id, shortlist(id, &ids), "`fieldbook catalog` (kb_catalog) lists every id.");
    Ok(Error::new(Code::NotFound, format!("there is no record {id:?}"), hint))
}

/// The ids that share the most pairs of letters with `typed`, for their length.
fn shortlist<'a>(typed: &str, ids: &'a [String]) -> impl Iterator<Item = &'a str> {
    let pair = |letters: &[u8]| letters.iter().fold(0, |pair, b| pair << 8 | usize::from(b | 0x20));
    let mut is_typed = vec![false; 1 << 16];
    typed.as_bytes().windows(2).for_each(|letters| is_typed[pair(letters)] = true);
    let mut ranked: Vec<_> = (ids.iter())
        .map(|id| {
            let shared = id.as_bytes().windows(2).filter(|letters| is_typed[pair(letters)]).count();
            (Reverse(shared.min(typed.len()) * 1000 / (id.len() + typed.len())), id.as_str())
        })
        .collect();
    if ranked.len() > SHORTLIST {
        ranked.select_nth_unstable(SHORTLIST);
    }
    ranked.into_iter().take(SHORTLIST).map(|(_, id)| id)
}

/// A filter on one type. A type that is not one of the twelve must be one that the base has.
pub fn of_type<'a>(store: &Store, type_name: Option<&'a str>) -> Result<RecordFilter<'a>> {
    let filter = RecordFilter { type_name: type_name.map(str::trim), ..RecordFilter::default() };
    let Some(name) = filter.type_name.filter(|name| name.parse::<RecordType>().is_err()) else {
        return Ok(filter);
    };
    let present = store.record_types()?;
    if present.iter().any(|(present, _)| present.eq_ignore_ascii_case(name)) {
        return Ok(filter);
    }
    let foreign = present.iter().map(|(name, _)| name.as_str()).filter(|n| n.parse::<RecordType>().is_err());
    let known: Vec<&str> = RecordType::ALL.iter().map(|known| known.as_str()).chain(foreign).collect();
    let hint = suggest(name, known.iter().copied(), &format!("The types are {}.", offenders(&known)));
    Err(Error::invalid(format!("there is no type {name:?}"), hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_meant_id_is_shortlisted_among_many_like_it() {
        let ids: Vec<String> = (0..20_000).map(|n| format!("decision.cache-layer-{n}")).collect();
        assert!(shortlist("decison.cache-layer-17345", &ids).any(|id| id == "decision.cache-layer-17345"));
    }
}
