//! The entries of the log that answer a question about when, who and what.

use std::collections::HashSet;

use crate::format::log::LogEntry;
use crate::format::period::Period;
use crate::format::tokenizer::fold;
use crate::model::{Key, Kind, Result, is_human};
use crate::records::lookup;
use crate::store::{LogFilter, Store};

/// What an entry has to be. Every part that is given must hold.
pub struct LogQuestion<'a> {
    /// The entity that it is about, or its target.
    pub concept_id: Option<&'a str>,
    pub period: Period,
    /// Whole words of its actor or of the person behind that; or `agent`, for any actor that is no person.
    pub by: Option<&'a str>,
    /// A type of record, `record`, or a kind of survey item.
    pub type_name: Option<&'a str>,
}

/// Oldest first.
pub fn entries(store: &Store, question: &LogQuestion) -> Result<Vec<LogEntry>> {
    let mut entries = store.log_entries(&LogFilter { concept_id: question.concept_id })?;
    entries.retain(|entry| question.period.contains(Some(&entry.at)));
    if let Some(by) = question.by.map(words) {
        entries.retain(|entry| is_by(entry, &by));
    }
    if let Some(name) = question.type_name.map(str::trim) {
        let kind = name.parse::<Kind>();
        // A base may have records of a type that is named like a kind, such as `note`.
        let filter = lookup::of_type(store, Some(name));
        let ids = match (filter, kind) {
            (Err(_), Ok(_)) => HashSet::new(),
            (filter, _) => store.record_ids(filter?)?.into_iter().collect(),
        };
        // The id of a record that has left the base still starts with its type.
        let prefix = format!("{}.", name.to_lowercase());
        entries.retain(|LogEntry { concept_id: id, .. }| {
            kind == Ok(kind_of(id)) || ids.contains(id) || id.starts_with(&prefix)
        });
    }
    Ok(entries)
}

fn kind_of(concept_id: &str) -> Kind {
    Key::parse(concept_id).map_or(Kind::Record, |key| key.kind)
}

fn words(name: &str) -> Vec<String> {
    let folded = fold(name);
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn is_by(entry: &LogEntry, wanted: &[String]) -> bool {
    let names = |name: &String| words(name).windows(wanted.len().max(1)).any(|run| run == wanted);
    match wanted {
        [word] if word == "agent" || word == "agents" => !is_human(&entry.by),
        [word] if word == "human" || word == "humans" => is_human(&entry.by),
        _ => names(&entry.by) || entry.on_behalf_of.as_ref().is_some_and(names),
    }
}
