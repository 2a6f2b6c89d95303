//! The items that speak for a path without naming it: through an anchor on a folder above it, a glob
//! anchor or a check. The path need not exist.

use std::collections::BTreeSet;

use super::place::Place;
use super::reader::Knowledge;
use crate::base::Snapshot;
use crate::model::Result;
use crate::model::paths::{folders_above, is_within};
use crate::store::Scope;
use crate::store::survey::{Anchored, Mention};

impl Knowledge<'_> {
    /// The items whose checks cover the place, and the anchors that do. `own` is the project's base.
    pub(super) fn covering(&self, place: &Place, own: &Snapshot) -> Result<(Vec<Mention>, Vec<Anchored>)> {
        match place {
            Place::File { path, .. } => self.covering_any(&[path], &[path]),
            Place::Folder(folder) if self.scopes()?.is_empty() => self.covering_any(&[folder], &[]),
            Place::Folder(folder) => {
                let files = own.workspace().files()?;
                let inside = files.iter().filter(|path| is_within(path, folder));
                self.covering_any(&[folder], &Vec::from_iter(inside.chain([folder])))
            }
            Place::Subsystem(subsystem) => {
                let rows = own.store().ledger_of(&subsystem.id)?;
                let paths = Vec::from_iter(rows.iter().map(|row| &row.file_path));
                self.covering_any(&paths, &paths)
            }
            Place::Term(_) | Place::Unknown(_) => Ok(Default::default()),
        }
    }

    /// Those anchored on a folder above one of `below`, and those whose globs match one of `matched`.
    fn covering_any(&self, below: &[&String], matched: &[&String]) -> Result<(Vec<Mention>, Vec<Anchored>)> {
        let (mut checked, mut anchors) = (Vec::new(), Vec::new());
        for folder in below.iter().flat_map(|path| folders_above(path)).collect::<BTreeSet<_>>() {
            anchors.extend(self.base.store().records_anchored_on_folder(folder)?);
        }
        for Scope { key, paths, is_check, is_live } in self.scopes()? {
            // An anchor on a file with a name like `[id].ts` is found by that name, with its symbol.
            if !matched.iter().any(|path| paths.covers(path) && (*is_check || !paths.names(path))) {
                continue;
            }
            let (key, is_history) = (key.clone(), !is_live);
            match is_check {
                true => checked.push(Mention { key, evidence_id: None, is_history, severity: None }),
                false => anchors.push(Anchored { concept_id: key.id, symbol: String::new(), is_history }),
            }
        }
        Ok((checked, anchors))
    }

    pub(super) fn scopes(&self) -> Result<&[Scope]> {
        match self.scopes.get() {
            Some(known) => Ok(known),
            None => self.base.store().scopes().map(|scopes| self.scopes.get_or_init(|| scopes).as_slice()),
        }
    }
}
