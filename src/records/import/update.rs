//! What a later import changes in a record.

use std::collections::BTreeSet;

use super::report::ImportWarning;
use crate::model::record::{BASELINES, BODY, Record};
use crate::model::{Fields, Kind, Operation, Result};
use crate::store::Store;

/// The fields that a record took from its source, as the imports so far have left them.
pub fn last_imported(store: &Store, id: &str) -> Result<Fields> {
    let history = store.history(Kind::Record, id)?;
    let imports = history.steps().iter().filter(|step| step.operation == Operation::Import);
    let given = imports.flat_map(|step| step.change.set.iter().chain(step.change.stamp.iter()));
    let from_source = given.filter(|(key, _)| !["generated", "verified", BASELINES].contains(&key.as_str()));
    let mut fields = Fields::default();
    fields.extend(from_source.map(|(key, value)| (key.clone(), value.clone())));
    Ok(fields)
}

/// The fields that have changed in the source from `before` to `now`, and in the record have not.
pub fn changes(
    record: &Record,
    before: &Fields,
    now: &Fields,
    file: &str,
    warnings: &mut Vec<ImportWarning>,
) -> Fields {
    let mut changed = Fields::default();
    for key in now.keys().chain(before.keys()).collect::<BTreeSet<_>>() {
        let (old, new, present) = (before.value(key), now.value(key), record.fields.value(key));
        if new == old || new == present {
            continue;
        }
        if present == old {
            changed.insert(key.clone(), new.clone());
        } else {
            let name = if key == BODY { "the body" } else { key };
            let message = format!("{name} has changed both here and in {}, which keeps its own", record.id);
            warnings.push(ImportWarning::new("changed-in-both", file, message));
        }
    }
    changed
}

/// The warning for a live record whose source is gone.
pub fn lost_source(kind: &'static str, file: &str, record: &Record) -> Option<ImportWarning> {
    let (id, status) = (&record.id, record.status());
    let message =
        format!("the file is gone, and {id} is still {status}; `fieldbook status` or `supersede` retires it");
    record.standing().is_live().then(|| ImportWarning::new(kind, file, message))
}
