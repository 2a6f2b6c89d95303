//! Writes by another tool, such as strauss-kb, which changes a record's file and logs only that it did.

use std::collections::HashMap;
use std::io::BufReader;

use super::disk;
use super::folder::Folder;
use crate::format::log::{self, Line, Lines};
use crate::model::record::Record;
use crate::model::{Fields, History, IoContext, Operation, Result, time};
use crate::platform::links::no_follow;
use crate::store::Store;

/// Whether another tool has logged a write, after every event of the record `id`, that can have left
/// its file saying `in_file`. The file is then an edit, even if the record has been in that state before.
pub fn is_foreign_write(
    base: &Folder,
    store: &Store,
    id: &str,
    in_file: &Fields,
    history: &History,
) -> Result<bool> {
    let mut entries = store.foreign_lines(id)?;
    entries.retain(|(.., entry)| !entry.operation.ends_with(":refused"));
    let Some((file, number, last)) = entries.last() else { return Ok(false) };
    let logged = Operation::from(last.operation.as_str()).status_after();
    if logged.is_some_and(|status| status != Record::new(id, in_file.clone()).status()) {
        return Ok(false);
    }
    // Within one file the order of the lines tells what came later, whatever the clocks said.
    let numbers = event_lines_about(base, id, file)?;
    Ok(history.steps().iter().all(|step| match numbers.get(&step.event_id) {
        Some(event_number) => event_number < number,
        None => time::parse(&step.at) <= time::parse(&last.at),
    }))
}

/// The line number of each event in the log file `name` that may be about the record `id`.
fn event_lines_about(base: &Folder, id: &str, name: &str) -> Result<HashMap<String, usize>> {
    let (path, mut numbers) = (base.dir().join(name), HashMap::new());
    let opened = disk::if_found(no_follow().read(true).open(&path)).context("read", &path)?;
    let Some(file) = opened else { return Ok(numbers) };
    let (mut lines, quoted) = (Lines::new(BufReader::new(file)), serde_json::Value::from(id).to_string());
    let finder = memchr::memmem::Finder::new(&quoted);
    while let Some((number, bytes)) = lines.read().context("read", &path)? {
        if finder.find(bytes).is_some()
            && let Line::Event(line) = log::parse(bytes)
        {
            numbers.entry(line.id).or_insert(number);
        }
    }
    Ok(numbers)
}
