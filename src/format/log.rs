//! The log: one event on each line of JSON.

use std::io::{self, BufRead, Read};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::model::limits::{MAX_DEPTH, MAX_INPUT_BYTES};
use crate::model::{Data, Event, FORMAT_VERSION, Operation, ids, time};

/// How much of a malformed line is kept for the report. The line itself stays in its file.
const REPORTED_BYTES: usize = 2000;

/// When, who, what and to which entity: the part of a line that every tool's log has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    /// An ISO-8601 time.
    pub at: String,
    pub by: String,
    pub operation: String,
    pub concept_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The person whose agent or script wrote it, as `human:<git user>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_behalf_of: Option<String>,
}

/// One line of the log, as it is written.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Event")]
pub struct Written<'a> {
    #[serde(flatten)]
    entry: LogEntry,
    /// The format version.
    v: u64,
    /// A UUIDv7.
    id: &'a str,
    /// The generation of the store that wrote it. Absent where every clone writes the same line.
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<&'a str>,
    /// The newest events that the writer had seen of each entity that this one changes.
    parents: &'a [String],
    #[schemars(with = "Data")]
    data: &'a RawValue,
    /// The SHA-256 of `data` as it stands in the line.
    sha256: &'a str,
}

/// A line that has an id, whether or not this release can apply it.
#[derive(Clone, Debug)]
pub struct EventLine {
    pub text: String,
    pub entry: LogEntry,
    pub id: String,
    pub store: Option<String>,
    pub sha256: String,
    /// `None` if the operation or the format belongs to a later release.
    pub event: Option<Event>,
    /// Whether any part of the line means nothing to this release.
    pub is_unknown: bool,
}

pub enum Line {
    Blank,
    Event(Box<EventLine>),
    /// Another tool's entry, which is history only.
    Foreign(LogEntry),
    /// Why the line cannot be read.
    Malformed(String),
}

/// Why a conflict marker is reported.
pub const CONFLICT_MARKER: &str = "it is a conflict marker";

pub fn write(event: Event) -> serde_json::Result<EventLine> {
    let data = serde_json::value::to_raw_value(&event.data)?;
    let sha256 = ids::sha256(data.get());
    let entry = LogEntry {
        at: event.at.clone(),
        by: event.by.clone(),
        operation: event.operation.to_string(),
        concept_id: event.concept_id.clone(),
        target: event.target.clone(),
        on_behalf_of: event.on_behalf_of.clone(),
    };
    let (id, store) = (event.id.clone(), event.store.clone());
    let text = serde_json::to_string(&Written {
        entry: entry.clone(),
        v: FORMAT_VERSION,
        id: &id,
        store: store.as_deref(),
        parents: &event.parents,
        data: &data,
        sha256: &sha256,
    })?;
    Ok(EventLine { text, entry, id, store, sha256, event: Some(event), is_unknown: false })
}

pub fn parse(bytes: &[u8]) -> Line {
    if bytes.len() > MAX_INPUT_BYTES {
        return Line::Malformed("it is longer than the limit of 4 MiB".into());
    }
    match str::from_utf8(bytes) {
        Ok(text) if text.trim().is_empty() => Line::Blank,
        Ok(_) if is_conflict_marker(bytes) => Line::Malformed(CONFLICT_MARKER.into()),
        Ok(text) => parse_object(text).unwrap_or_else(Line::Malformed),
        Err(_) => Line::Malformed("it is not UTF-8".into()),
    }
}

/// Whether a merge by git or jj wrote this line. That includes a line which jj shows as removed by one
/// side: if the other side keeps it, it is there again.
pub fn is_conflict_marker(line: &[u8]) -> bool {
    let starts_with_run = |mark: &u8| line.starts_with(&[*mark; 7]);
    br"<|=>%\+-".iter().any(starts_with_run) || line.starts_with(b"-{")
}

/// A line without the sign that it has where jj shows one side of a conflict as a diff.
fn without_diff_sign(line: &[u8]) -> &[u8] {
    if matches!(line, [b'+' | b' ', b'{', ..]) { &line[1..] } else { line }
}

/// A log with the lines of every side of its conflicts, and no markers.
pub fn without_conflict_markers(log: &[u8]) -> Vec<u8> {
    let lines = log.split_inclusive(|byte| *byte == b'\n').filter(|line| !is_conflict_marker(line));
    lines.map(without_diff_sign).collect::<Vec<_>>().concat()
}

/// The start of a line, for a report.
pub fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(REPORTED_BYTES)]).into_owned()
}

/// The keys of a line with their values still unparsed, so that `data` can be digested as it stands.
struct Keys<'a>(std::collections::HashMap<String, &'a RawValue>);

impl<'a> Keys<'a> {
    fn optional<T: Deserialize<'a>>(&mut self, key: &str) -> Result<Option<T>, String> {
        let Some(raw) = self.0.remove(key) else { return Ok(None) };
        serde_json::from_str(raw.get()).map_err(|_| format!("its `{key}` has the wrong type"))
    }

    fn raw(&mut self, key: &str) -> Result<&'a RawValue, String> {
        self.0.remove(key).filter(|raw| raw.get() != "null").ok_or_else(|| format!("it has no `{key}`"))
    }

    fn required<T: Deserialize<'a>>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("it has no `{key}`"))
    }
}

fn parse_object(text: &str) -> Result<Line, String> {
    // An event wraps a record's fields in a few more levels.
    if super::json::nests_deeper_than(text, MAX_DEPTH + 8) {
        return Err(format!("it nests deeper than the limit of {MAX_DEPTH} levels"));
    }
    let mut keys = Keys(serde_json::from_str(text).map_err(|_| "it is not a whole JSON object")?);
    let entry = LogEntry {
        at: keys.required("at")?,
        by: keys.required("by")?,
        operation: keys.required("operation")?,
        concept_id: keys.required("conceptId")?,
        target: keys.optional("target")?,
        on_behalf_of: keys.optional("onBehalfOf").unwrap_or_default(),
    };
    if time::parse(&entry.at).is_none() {
        return Err("its `at` is no ISO-8601 time".into());
    }
    if entry.concept_id.starts_with(['/', '\\']) || entry.concept_id.starts_with("..") {
        return Err(unsafe_id(&entry.concept_id));
    }
    let Some(id) = keys.optional::<String>("id")? else { return Ok(Line::Foreign(entry)) };
    if !ids::is_name(&id) {
        return Err(unsafe_id(&id));
    }
    let store = keys.optional("store").unwrap_or_default();
    let sha256: String = keys.optional("sha256").unwrap_or_default().unwrap_or_default();
    let operation = Operation::from(entry.operation.as_str());
    let is_ours = keys.optional("v") == Ok(Some(FORMAT_VERSION)) && operation.is_known();
    let data = if is_ours { parse_data(keys.raw("data")?, &sha256)? } else { None };
    let event = match data {
        None => None,
        Some(data) => Some(Event {
            at: entry.at.clone(),
            by: entry.by.clone(),
            on_behalf_of: entry.on_behalf_of.clone(),
            operation,
            concept_id: entry.concept_id.clone(),
            target: entry.target.clone(),
            id: id.clone(),
            store: store.clone(),
            parents: keys.optional("parents")?.unwrap_or_default(),
            data,
        }),
    };
    let is_unknown = event.as_ref().is_none_or(|event| !keys.0.is_empty() || event.data.has_unknown_part());
    Ok(Line::Event(Box::new(EventLine {
        text: text.to_owned(),
        entry,
        id,
        store,
        sha256,
        event,
        is_unknown,
    })))
}

/// `None` if the data is whole but of a shape, or about a kind of entity, that this release lacks.
fn parse_data(raw: &RawValue, sha256: &str) -> Result<Option<Data>, String> {
    let data: Option<Data> = serde_json::from_str(raw.get()).ok();
    let changes = data.iter().flat_map(|data| &data.changes);
    if let Some(change) = changes.clone().find(|change| !change.kind.allows_id(&change.id)) {
        return Err(unsafe_id(&change.id));
    }
    // A tool such as `jq` may have respaced the line without changing what it says.
    let respaced = || serde_json::from_str::<Value>(raw.get()).map(|data| ids::sha256(data.to_string()));
    if ids::sha256(raw.get()) != sha256 && respaced().ok().as_deref() != Some(sha256) {
        return Err("its `data` does not match its `sha256`".into());
    }
    let mut seen = std::collections::HashSet::new();
    if changes.clone().any(|change| !seen.insert((change.kind, &change.id))) {
        return Err("it changes one entity twice".into());
    }
    Ok(data)
}

fn unsafe_id(id: &str) -> String {
    format!("its id {:?} is not a safe name inside the base", excerpt(id.as_bytes()))
}

/// Reads lines in bounded memory, without their line ends, a byte order mark or the sign of a diff.
pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: Vec::new(), number: 0 }
    }

    /// The next line with its number. One past the limit is cut, though still too long to parse.
    pub fn read(&mut self) -> io::Result<Option<(usize, &[u8])>> {
        let cap = MAX_INPUT_BYTES + 16;
        self.line.clear();
        if (&mut self.reader).take(cap as u64).read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        if self.line.len() == cap && !self.line.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
        }
        self.number += 1;
        let line = self.line.trim_ascii_end();
        Ok(Some((self.number, without_diff_sign(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Change, Kind};

    fn line(id: &str) -> String {
        let change = Change::create(Kind::Record, id).set("title", "é");
        let event = Event {
            at: "2026-01-02T03:04:05.006Z".into(),
            by: "test".into(),
            on_behalf_of: None,
            operation: Operation::Write,
            concept_id: "fact.a".into(),
            target: None,
            id: "e1".into(),
            store: Some("0".repeat(32)),
            parents: vec![],
            data: Data { changes: vec![change], ..Data::default() },
        };
        write(event).unwrap().text
    }

    fn verdict(text: &str) -> String {
        match parse(text.as_bytes()) {
            Line::Blank => "blank".into(),
            Line::Foreign(_) => "foreign".into(),
            Line::Malformed(reason) => reason,
            Line::Event(line) => format!("applied={} unknown={}", line.event.is_some(), line.is_unknown),
        }
    }

    #[test]
    fn the_bytes_of_a_line_are_pinned() {
        insta::assert_snapshot!(line("fact.a"), @r#"{"at":"2026-01-02T03:04:05.006Z","by":"test","operation":"write","conceptId":"fact.a","v":1,"id":"e1","store":"00000000000000000000000000000000","parents":[],"data":{"changes":[{"kind":"record","id":"fact.a","create":true,"set":{"title":"é"}}]},"sha256":"164fad4a757c9235e679d2b7b6ef55452124880b51ac445551686cc8990502ed"}"#);
    }

    #[test]
    fn each_kind_of_line_is_told_apart() {
        let good = line("fact.a");
        assert_eq!(verdict(&good), "applied=true unknown=false");
        assert_eq!(verdict(&good.replace("\":", "\": ")), "applied=true unknown=false");
        assert_eq!(verdict(&good.replace("\"v\":1", "\"v\":1,\"x\":[]")), "applied=true unknown=true");
        assert_eq!(verdict(&good.replace("\"v\":1", "\"v\":2")), "applied=false unknown=true");
        assert_eq!(verdict(&good.replace("write", "teleport")), "applied=false unknown=true");
        assert_eq!(verdict(&good.replace("\"id\":\"e1\",", "")), "foreign");
        assert_eq!(verdict(&good.replace('é', "e")), "its `data` does not match its `sha256`");
        assert_eq!(verdict(&good.replace("2026-01-02T", "noon ")), "its `at` is no ISO-8601 time");
        assert_eq!(verdict(&good[..good.len() - 9]), "it is not a whole JSON object");
        assert_eq!(verdict("<<<<<<< HEAD"), CONFLICT_MARKER);
        assert_eq!(verdict(&line("../../x")), "its id \"../../x\" is not a safe name inside the base");
    }
}
