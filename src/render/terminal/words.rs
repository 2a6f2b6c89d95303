//! Small pieces of text that many layouts use.

use crate::format::escape::one_line;
use crate::model::HUMAN;

/// The parts that are not empty, on one line.
pub fn joined(parts: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    let parts = parts.into_iter().map(|part| one_line(part.as_ref()).into_owned());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// A time in UTC to the minute. Anything else is shown as it is.
pub fn time(text: &str) -> String {
    match (text.get(..10), text.get(10..11), text.get(11..16)) {
        (Some(date), Some("T"), Some(time)) if text.ends_with('Z') => format!("{date} {time}"),
        _ => one_line(text).into_owned(),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Who wrote an event, and whose agent that was.
pub fn actor(by: &str, on_behalf_of: Option<&str>) -> String {
    let person = on_behalf_of.unwrap_or_default();
    joined([by, person.strip_prefix(HUMAN).unwrap_or(person)], " for ")
}
