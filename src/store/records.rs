//! Records as they are served: the working copy where there is one, otherwise the log's version.

use rusqlite::{Row, params};

use super::{Store, json_column, search};
use crate::model::record::{BASELINES, FileState, Record};
use crate::model::{Entity, Fields, Key, Kind, Result};
use crate::text::links;

pub const TABLES: &[&str] = &["records", "record_refs", "cited_words"];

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

    /// Follows a change of a record in the log. Its file has to be judged again, and until then a
    /// working copy is still what is served.
    pub(super) fn project_changed_record(
        &self,
        row: i64,
        id: &str,
        entity: Option<Entity>,
        is_new: bool,
    ) -> Result<()> {
        let has_file = self.run("UPDATE record_files SET recheck = 1 WHERE concept_id = ?", [id])? > 0;
        let record =
            if has_file { self.record(id)? } else { entity.map(|entity| Record::new(id, entity.fields)) };
        self.project_record(row, id, record.as_ref(), is_new)
    }

    /// Follows a working copy that came, changed or went.
    pub(super) fn project_working_copy(&self, id: &str) -> Result<()> {
        let (row, _, is_new) = self.claim_row(&Key::record(id), false)?;
        self.project_record(row, id, self.record(id)?.as_ref(), is_new)
    }

    fn project_record(&self, row: i64, id: &str, record: Option<&Record>, is_new: bool) -> Result<()> {
        if !is_new && self.run("DELETE FROM records WHERE concept_id = ?", [id])? > 0 {
            self.run("DELETE FROM record_refs WHERE concept_id = ?", [id])?;
            search::remove(self, row, Kind::Record);
        }
        let Some(record) = record else { return self.drop_row_if_unused(row) };
        let status = record.status();
        self.run(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                record.type_name(),
                record.title(),
                record.description(),
                status.as_str(),
                status.standing().as_str(),
                record.stale_after(),
                record.generated_at(),
                record.generated_by(),
                record.verified().len() as i64,
                record.tokens() as i64,
            ],
        )?;
        let mut insert = self.conn.prepare_cached("INSERT OR IGNORE INTO record_refs VALUES (?, ?, ?, ?)")?;
        let body_links = links::record_links(id, record.body());
        let plain = [
            ("supersedes", record.supersedes()),
            ("superseded-by", record.superseded_by().into_iter().collect()),
            ("source", record.source_ids()),
            ("link", record.link_targets()),
            ("link", body_links.iter().map(String::as_str).collect()),
            ("tag", record.tags()),
        ];
        for (kind, targets) in plain {
            for target in targets {
                insert.execute([id, kind, target, ""])?;
            }
        }
        for anchor in record.anchors() {
            let file = anchor.file.trim_start_matches("./");
            insert.execute([id, "anchor", file, anchor.symbol.as_deref().unwrap_or_default()])?;
        }
        search::index(self, row, Kind::Record, id, &record.fields)
    }
}
