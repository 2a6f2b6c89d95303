//! Which ADR replaces which. Either of the two may say so.

use std::collections::BTreeSet;

use super::folder::File;
use crate::format::adr::{self, Reference};
use crate::format::links;
use crate::model::record::Status;
use crate::records::import::report::ImportWarning;

/// For each file, by position, those that directly replace it and those that it directly replaces.
pub struct Succession {
    pub newer: Vec<BTreeSet<usize>>,
    pub older: Vec<BTreeSet<usize>>,
}

impl Succession {
    pub(super) fn of(files: &[File], warnings: &mut Vec<ImportWarning>) -> Self {
        let none = vec![BTreeSet::new(); files.len()];
        let mut succession = Self { newer: none.clone(), older: none };
        for (index, file) in files.iter().enumerate() {
            let statement = &file.adr.statement;
            let is_in_force = file.adr.status_text.is_none()
                || matches!(statement.status, Some(Status::Accepted | Status::Superseded));
            let mut warn = |kind, message| warnings.push(ImportWarning::new(kind, &file.name, message));
            let replaced_by = statement.superseded_by.iter().map(|reference| (reference, true));
            for (reference, is_older) in
                replaced_by.chain(statement.supersedes.iter().map(|reference| (reference, false)))
            {
                let Some(other) = find(files, file, reference) else {
                    warn("unknown-adr", format!("it names {reference}, which is not one ADR of this folder"));
                    continue;
                };
                let (older, newer) = if is_older { (index, other) } else { (other, index) };
                if !is_older && !is_in_force {
                    warn("not-in-force", format!("it is not accepted, so it does not retire {reference}"));
                } else if succession.leads(newer, older) {
                    warn(
                        "supersession-cycle",
                        format!("its link to {reference} would close a cycle, and is left out"),
                    );
                } else {
                    succession.newer[older].insert(newer);
                    succession.older[newer].insert(older);
                }
            }
        }
        succession
    }

    fn leads(&self, from: usize, to: usize) -> bool {
        let (mut waiting, mut seen) = (vec![from], BTreeSet::from([from]));
        while let Some(next) = waiting.pop() {
            waiting.extend(self.newer[next].iter().filter(|newer| seen.insert(**newer)));
        }
        seen.contains(&to)
    }
}

/// A link is followed if it can be. Failing that its number decides, in the same folder first.
fn find(files: &[File], from: &File, reference: &Reference) -> Option<usize> {
    let split = |stem: &'_ str| {
        let name = adr::own_name(stem);
        (stem[..stem.rfind(name).unwrap_or(0)].to_owned(), adr::number(name))
    };
    let only = |is_meant: &dyn Fn(&File) -> bool| {
        let mut meant = files.iter().enumerate().filter(|(_, file)| is_meant(file));
        meant.next().filter(|_| meant.next().is_none()).map(|(index, _)| index)
    };
    let number = match reference {
        Reference::Number(number) => *number,
        Reference::File(destination) => {
            let linked = links::linked_id(&from.stem, destination);
            let name = destination.rsplit('/').next()?;
            let found = only(&|file| Some(&file.stem) == linked.as_ref())
                .or_else(|| only(&|file| file.name.rsplit('/').next() == Some(name)));
            if found.is_some() || linked.is_none() {
                return found;
            }
            adr::number(adr::own_name(linked.as_deref()?))?
        }
    };
    let beside = (split(&from.stem).0, Some(number));
    only(&|file| split(&file.stem) == beside).or_else(|| only(&|file| split(&file.stem).1 == Some(number)))
}
