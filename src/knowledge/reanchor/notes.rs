//! Which note explains which citation, and whether one note was used for unrelated code.

use std::collections::{BTreeMap, BTreeSet};

use super::ids;
use crate::base::Tx;
use crate::knowledge::code_groups::code_groups;
use crate::model::cited::Location;
use crate::model::{Error, Key, Kind, Result, Warning};

/// How many places a warning names.
const PLACES_NAMED: usize = 10;

/// The notes of one call.
pub struct Notes {
    /// By evidence or record.
    own: BTreeMap<Key, Vec<String>>,
    /// For whatever has none of its own.
    common: Option<String>,
}

/// Changed code that a note accepted.
pub struct Accepted {
    /// The evidence or the record.
    pub key: Key,
    pub place: Location,
}

impl Notes {
    pub fn read(tx: &Tx, by_id: &BTreeMap<String, String>, common: Option<&str>) -> Result<Self> {
        let (mut own, mut errors) = (BTreeMap::<Key, Vec<String>>::new(), Vec::new());
        for (id, note) in by_id.iter().map(|(id, note)| (id, note.trim().to_owned())) {
            if note.is_empty() {
                let hint = "Say why it still holds, or leave it out of `notes`.";
                errors.push(Error::invalid(format!("the note for {id:?} is blank"), hint));
            }
            for key in ids::named(tx, std::slice::from_ref(id))
                .map_err(|error| errors.push(error))
                .unwrap_or_default()
            {
                let notes = own.entry(key).or_default();
                notes.extend((!notes.contains(&note)).then(|| note.clone()));
            }
        }
        Error::gather(errors).map(|()| Self { own, common: common.map(str::to_owned) })
    }

    /// Evidence that several items share has the notes of them all.
    pub fn of(&self, key: &Key) -> Option<String> {
        self.own.get(key).map(|notes| notes.join(" ")).or_else(|| self.common.clone())
    }

    /// A warning for each note that accepted changes to unrelated code.
    pub fn warnings(&self, tx: &Tx, accepted: &[Accepted]) -> Result<Vec<Warning>> {
        let (mut by_note, mut warnings) = (BTreeMap::<String, Vec<&Accepted>>::new(), Vec::new());
        accepted
            .iter()
            .for_each(|one| by_note.entry(self.of(&one.key).unwrap_or_default()).or_default().push(one));
        for (note, accepted) in by_note {
            let mut places = unrelated_places(tx, &accepted)?;
            let count = places.len();
            places.truncate(PLACES_NAMED);
            warnings.extend((count > 1).then_some(Warning::SharedNote { note, count, places }));
        }
        Ok(warnings)
    }
}

/// One place of each set of related code. Code is related if its lines overlap, or one item cites both.
fn unrelated_places(tx: &Tx, accepted: &[&Accepted]) -> Result<Vec<String>> {
    let mut groups = code_groups(accepted.iter().map(|one| (&one.place, false)));
    let mut first_of_item = BTreeMap::new();
    for (index, Accepted { key, .. }) in accepted.iter().enumerate() {
        let items = if key.kind == Kind::Record { vec![key.clone()] } else { tx.store().citing(&key.id)? };
        for item in items {
            let (kept, merged) = (groups[*first_of_item.entry(item).or_insert(index)], groups[index]);
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
    }
    let mut seen = BTreeSet::new();
    let firsts = accepted.iter().zip(groups).filter(|(_, group)| seen.insert(*group));
    let mut places: Vec<String> = firsts.map(|(one, _)| one.place.to_string()).collect();
    places.sort();
    Ok(places)
}
