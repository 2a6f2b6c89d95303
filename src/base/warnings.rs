//! What a reader is told of text that could not be taken in.

use super::names::file_name;
use super::open::Base;
use crate::model::record::FileState;
use crate::model::{Result, offenders};
use crate::store::{FileFault, Store};

pub fn warnings(base: &Base) -> Result<Vec<String>> {
    let mut warnings = log_copy_warnings(&base.store)?;
    if let Err(absent) = base.check_log_is_present() {
        warnings.push(format!("Answers are incomplete: {absent}. {}", absent.hint()));
    }
    let log = base.store.log_health()?;
    if let Some(first) = base.store.log_faults(usize::from(log.malformed > 0))?.first() {
        warnings.push(format!(
            "{} log line(s) cannot be read and are kept as they are; the first is {}:{}, because {}. \
                 `fieldbook log` lists them.",
            log.malformed, first.file, first.line, first.reason
        ));
    }
    if log.unknown > 0 {
        warnings.push(format!(
            "{} event(s) have an unknown key or operation and are kept as they are. \
                 A newer Fieldbook may have written them.",
            log.unknown
        ));
    }
    if !log.twins.is_empty() {
        warnings.push(format!(
            "Different log lines share the id {}; the one with the lower digest is served.",
            offenders(&log.twins)
        ));
    }
    let unserved: Vec<String> = base.store.unserved_files()?.iter().map(describe_file).collect();
    if !unserved.is_empty() {
        warnings.push(format!(
            "Passed over: {}. Where the log has the record, that is served, and `fieldbook sync` \
                 writes the file afresh.",
            offenders(&unserved)
        ));
    }
    Ok(warnings)
}

/// What to tell a reader of the copies of the log that hold events.
fn log_copy_warnings(store: &Store) -> Result<Vec<String>> {
    let (mut lacking, mut spare) = (Vec::new(), Vec::new());
    for copy in store.log_copies()? {
        match copy.missing {
            0 => spare.push(copy.file),
            missing => lacking.push(format!("{} ({missing} of {})", copy.file, copy.events)),
        }
    }
    let lacking = (!lacking.is_empty()).then(|| {
        format!(
            "A conflict copy or backup of the log holds events that the log lacks, and they are not served: \
                 {}. `fieldbook recover` lists them and brings them back; then delete the copy.",
            offenders(&lacking)
        )
    });
    let spare = (!spare.is_empty()).then(|| {
        format!(
            "A conflict copy or backup of the log holds only events that the log has too, and can be \
                 deleted: {}.",
            offenders(&spare)
        )
    });
    Ok(lacking.into_iter().chain(spare).collect())
}

pub fn describe_file((id, state, fault): &(String, FileState, Option<FileFault>)) -> String {
    match fault {
        Some(FileFault { line, reason }) => format!("{}:{line} ({reason})", file_name(id)),
        None => format!("{} ({})", file_name(id), state.as_str()),
    }
}
