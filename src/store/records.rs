//! Records as they are served: the working copy where there is one, otherwise the log's version.

use rusqlite::types::Value;
use rusqlite::{Row, params, params_from_iter};

use super::projection::Slot;
use super::scopes::{self, ScopeRow};
use super::search_index::{self, Columns, Document};
use super::{RefKind, Store, json_column, relations};
use crate::format::{links, record_file};
use crate::model::link::Rel;
use crate::model::record::{BASELINES, FileState, Record, tags_to_find};
use crate::model::{Fields, Key, Kind, Result, ids};

pub const TABLES: &[&str] = &["records", "record_refs", "cited_words", "scopes"];

/// The start of a query whose rows [`read_record`] reads. `e` is `entities`.
pub(super) const SELECT_RECORDS: &str = "SELECT e.id, e.fields, e.sides, f.state, f.fields
    FROM entities e LEFT JOIN record_files f ON f.concept_id = e.id
    WHERE e.kind = 'record' AND coalesce(f.fields, e.fields) NOT NULL";

pub(super) fn read_record(row: &Row) -> rusqlite::Result<Record> {
    let logged: Fields = json_column(row, 1)?;
    let fields = match json_column::<Option<Fields>>(row, 4)? {
        Some(mut working) => {
            working.put(BASELINES, logged.value(BASELINES));
            working
        }
        None => logged,
    };
    let file_state = FileState::parse(row.get_ref(3)?.as_str_or_null()?.unwrap_or_default());
    Ok(Record { id: row.get(0)?, fields, sides: json_column(row, 2)?, file_state })
}

impl Store {
    pub fn record(&self, id: &str) -> Result<Option<Record>> {
        self.first(&format!("{SELECT_RECORDS} AND e.id = ?"), [id], read_record)
    }

    /// Visits every record by id, holding one at a time.
    pub fn each_record(&self, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        let mut statement = self.conn.prepare(&format!("{SELECT_RECORDS} ORDER BY e.id"))?;
        statement.query_map([], read_record)?.try_for_each(|record| visit(record?))
    }

    /// Whether `bytes` are exactly the file of the log's version. False also where that is not known.
    pub fn is_file_of_record(&self, id: &str, bytes: &[u8]) -> Result<bool> {
        let sql = "SELECT count(*) FROM records WHERE concept_id = ? AND file_digest = ?";
        Ok(self.count(sql, params![id, ids::fingerprint(bytes)])? > 0)
    }

    /// Follows a change of a record in the log. Its file has to be judged again, and until then a
    /// working copy is still what is served.
    pub(super) fn save_changed_record(&self, slot: Slot, id: &str, logged: Option<RecordRows>) -> Result<()> {
        let has_file = self.run("UPDATE record_files SET recheck = 1 WHERE concept_id = ?", [id])? > 0;
        if has_file && self.known_file(id)?.is_some_and(|file| file.state == FileState::Working) {
            return self.save_record(slot, id, self.record(id)?.map(RecordRows::new));
        }
        self.save_record(slot, id, logged)
    }

    /// Follows a working copy that came, changed or went.
    pub(super) fn project_working_copy(&self, id: &str) -> Result<()> {
        self.save_record(self.claim_row(&Key::record(id))?, id, self.record(id)?.map(RecordRows::new))
    }

    fn save_record(&self, slot: Slot, id: &str, rows: Option<RecordRows>) -> Result<()> {
        if !slot.is_new && self.run("DELETE FROM records WHERE concept_id = ?", [id])? > 0 {
            self.run("DELETE FROM record_refs WHERE concept_id = ?", [id])?;
            search_index::remove(self, slot.row, Kind::Record);
        }
        let Some(RecordRows { summary, refs, scopes, columns }) = rows else {
            self.save_scopes(Kind::Record, id, Vec::new(), slot.is_new)?;
            return self.drop_row_if_unused(slot.row);
        };
        self.save_scopes(Kind::Record, id, scopes, slot.is_new)?;
        self.run(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params_from_iter(summary),
        )?;
        let mut insert = self.conn.prepare_cached("INSERT OR IGNORE INTO record_refs VALUES (?, ?, ?, ?)")?;
        for (kind, target, symbol) in refs {
            insert.execute([id, kind.as_str(), &target, &symbol])?;
        }
        search_index::index(self, slot.row, columns)
    }
}

/// What `records`, `record_refs`, `scopes` and the search index hold for one record.
pub struct RecordRows {
    summary: [Value; 12],
    /// Each with its target, an anchor with its symbol, and a relation with its name.
    refs: Vec<(RefKind, String, String)>,
    scopes: Vec<ScopeRow>,
    columns: Columns,
}

impl RecordRows {
    pub fn new(record: Record) -> Self {
        let text = |text: Option<&str>| Value::from(text.map(str::to_owned));
        let (status, is_logged) = (record.status(), record.file_state != FileState::Working);
        let summary = [
            text(Some(&record.id)),
            text(Some(record.type_name())),
            text(record.title()),
            text(record.description()),
            text(Some(status.as_str())),
            text(Some(status.standing().as_str())),
            text(record.stale_after()),
            text(record.generated_at()),
            text(record.generated_by()),
            (record.verified().len() as i64).into(),
            (record.tokens() as i64).into(),
            is_logged.then(|| ids::fingerprint(record_file::render(&record.fields).as_bytes())).into(),
        ];
        let columns = Document::of_record(&record.id, &record.fields).columns();
        Self { summary, refs: refs(&record), scopes: scopes::of_record(&record), columns }
    }
}

fn refs(record: &Record) -> Vec<(RefKind, String, String)> {
    let body_links = links::record_links(&record.id, record.body());
    let plain = [
        (RefKind::Supersedes, record.supersedes()),
        (RefKind::SupersededBy, record.superseded_by().into_iter().collect()),
        (RefKind::Source, record.source_ids()),
        (RefKind::Link, record.link_targets()),
        (RefKind::Link, body_links.iter().map(String::as_str).collect()),
        (RefKind::Tag, tags_to_find(&record.fields)),
    ];
    let plain = plain.into_iter().flat_map(|(kind, targets)| {
        targets.into_iter().map(move |target| (kind, target.to_owned(), String::new()))
    });
    let anchors = record.anchors().into_iter().map(|anchor| {
        (RefKind::Anchor, anchor.file.trim_start_matches("./").to_owned(), anchor.symbol.unwrap_or_default())
    });
    let proposals = record.would_supersede().into_iter().map(|old| (old, relations::PROPOSAL));
    let links = record.written_links().filter(|[target, _]| !target.is_empty());
    let links = links.filter_map(|[target, rel]| Some((target, rel.parse::<Rel>().ok()?.as_str())));
    let relations =
        proposals.chain(links).map(|(target, name)| (RefKind::Link, target.to_owned(), name.to_owned()));
    plain.chain(anchors).chain(relations).collect()
}
