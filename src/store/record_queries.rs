//! Listings of records and of what they refer to. Nothing here gives a body.

use rusqlite::Row;
use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use super::Store;
use crate::format::log::LogEntry;
use crate::model::Result;
use crate::model::record::{Status, Summary};

/// Narrows a listing of records.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecordFilter<'a> {
    /// Compared without regard to letter case.
    pub type_name: Option<&'a str>,
    /// It must have all of these.
    pub tags: &'a [String],
    /// It must have one of these, if any is given.
    pub statuses: &'a [Status],
}

/// The ways in which a record names something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefKind {
    Supersedes,
    SupersededBy,
    Anchor,
    Source,
    Link,
    Tag,
}

/// One record's mention of a record, a file, a source or a tag.
#[derive(Clone, Debug)]
pub struct Ref {
    pub from: String,
    pub target: String,
    /// An anchor's symbol.
    pub symbol: Option<String>,
}

/// A record that is neither superseded nor rejected.
#[derive(Debug)]
pub struct LiveRecord {
    pub id: String,
    pub type_name: String,
    pub is_blocking: bool,
}

/// How much a filter lets through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub records: usize,
    /// Of the records that are not superseded, which are the ones served whole.
    pub whole_tokens: usize,
}

impl RefKind {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Supersedes => "supersedes",
            Self::SupersededBy => "superseded-by",
            Self::Anchor => "anchor",
            Self::Source => "source",
            Self::Link => "link",
            Self::Tag => "tag",
        }
    }
}

const SUMMARY: &str = "concept_id, type, title, description, status, stale_after, generated_at, verifications, tokens, generated_by";

fn read_summary(row: &Row) -> rusqlite::Result<Summary> {
    Ok(Summary {
        id: row.get(0)?,
        type_name: row.get(1)?,
        title: row.get(2)?,
        description: row.get(3)?,
        status: row.get_ref(4)?.as_str()?.parse().unwrap_or(Status::Draft),
        stale_after: row.get(5)?,
        generated_at: row.get(6)?,
        generated_by: row.get(9)?,
        is_verified: row.get(7)?,
        tokens: row.get::<_, u32>(8)? as usize,
    })
}

/// The start of a query for [`read_ref`]. The rows that name a relation are read by `relations`.
const SELECT_REFS: &str =
    "SELECT concept_id, target, symbol FROM record_refs WHERE (kind <> 'link' OR symbol = '')";

/// Reads the columns `concept_id, target, symbol`.
fn read_ref(row: &Row) -> rusqlite::Result<Ref> {
    let symbol = Some(row.get::<_, String>(2)?).filter(|symbol| !symbol.is_empty());
    Ok(Ref { from: row.get(0)?, target: row.get(1)?, symbol })
}

fn filtered(columns: &'static str, filter: RecordFilter) -> SelectStatement {
    let tagged = |tag: &String| {
        let is_tag = Expr::col("kind")
            .eq(RefKind::Tag.as_str())
            .and(Expr::cust_with_values("target = ? COLLATE NOCASE", [tag.trim()]));
        let ids = Query::select().column("concept_id").from("record_refs").and_where(is_tag).take();
        Expr::col("concept_id").in_subquery(ids)
    };
    let statuses = filter.statuses.iter().map(|status| status.as_str());
    let mut query = Query::select()
        .expr(Expr::cust(columns))
        .from("records")
        .and_where_option(filter.type_name.map(|name| Expr::cust("type COLLATE NOCASE").eq(name)))
        .and_where_option((!filter.statuses.is_empty()).then(|| Expr::col("status").is_in(statuses)))
        .take();
    filter.tags.iter().for_each(|tag| _ = query.and_where(tagged(tag)));
    query
}

impl Store {
    pub fn summary(&self, id: &str) -> Result<Option<Summary>> {
        self.first(&format!("SELECT {SUMMARY} FROM records WHERE concept_id = ?"), [id], read_summary)
    }

    pub fn has_record(&self, id: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM records WHERE concept_id = ?", [id])? > 0)
    }

    /// The records that pass the filter, by id.
    pub fn summaries(&self, filter: RecordFilter) -> Result<Vec<Summary>> {
        self.select(filtered(SUMMARY, filter).order_by("concept_id", Order::Asc), read_summary)
    }

    /// The ids of the records that pass the filter, sorted.
    pub fn record_ids(&self, filter: RecordFilter) -> Result<Vec<String>> {
        self.select(filtered("concept_id", filter).order_by("concept_id", Order::Asc), |row| row.get(0))
    }

    /// The newest first. Only a record that has the word "blocking" is parsed for its materiality.
    pub fn live_records(&self) -> Result<Vec<LiveRecord>> {
        let sql = "SELECT r.concept_id, r.type, CASE WHEN coalesce(f.fields, e.fields) LIKE '%blocking%'
                THEN lower(trim(coalesce(f.fields, e.fields) ->> '$.strauss_materiality')) IS 'blocking' ELSE 0 END
            FROM records r CROSS JOIN entities e ON e.kind = 'record' AND e.id = r.concept_id
            LEFT JOIN record_files f ON f.concept_id = r.concept_id
            WHERE r.standing NOT IN ('superseded', 'rejected') ORDER BY r.generated_at DESC, 1";
        self.all(sql, [], |row| {
            Ok(LiveRecord { id: row.get(0)?, type_name: row.get(1)?, is_blocking: row.get(2)? })
        })
    }

    pub fn record_totals(&self, filter: RecordFilter) -> Result<Totals> {
        let columns = "count(*), coalesce(sum(tokens) FILTER (WHERE status <> 'superseded'), 0)";
        let totals: Vec<Totals> = self.select(&filtered(columns, filter), |row| {
            let number = |index| row.get::<_, i64>(index).map(|number| number as usize);
            Ok(Totals { records: number(0)?, whole_tokens: number(1)? })
        })?;
        Ok(totals.first().copied().unwrap_or_default())
    }

    /// Each type that some record has, with how many have it.
    pub fn record_types(&self) -> Result<Vec<(String, usize)>> {
        self.all("SELECT type, count(*) FROM records GROUP BY type ORDER BY type", [], |row| {
            Ok((row.get(0)?, row.get::<_, u32>(1)? as usize))
        })
    }

    /// Every mention of one kind, by the record that makes it.
    pub fn refs(&self, kind: RefKind) -> Result<Vec<Ref>> {
        let sql = format!("{SELECT_REFS} AND kind = ? ORDER BY 1, 2, 3");
        self.all(&sql, [kind.as_str()], read_ref)
    }

    /// What one record mentions, by target.
    pub fn refs_from(&self, id: &str, kind: RefKind) -> Result<Vec<Ref>> {
        let sql = format!("{SELECT_REFS} AND concept_id = ? AND kind = ? ORDER BY 2, 3");
        self.all(&sql, [id, kind.as_str()], read_ref)
    }

    /// The mentions of one target, by the record that makes them.
    pub fn refs_to(&self, target: &str, kind: RefKind) -> Result<Vec<Ref>> {
        let sql = format!("{SELECT_REFS} AND kind = ? AND target = ? ORDER BY 1, 3");
        self.all(&sql, [kind.as_str(), target], read_ref)
    }

    /// What directly replaces a record, by either pointer, each with whether it exists.
    pub fn successors(&self, id: &str) -> Result<Vec<(String, bool)>> {
        let sql = "SELECT target, EXISTS (SELECT 1 FROM records WHERE concept_id = target)
                   FROM record_refs WHERE concept_id = ?1 AND kind = 'superseded-by'
                   UNION ALL SELECT concept_id, 1 FROM record_refs WHERE kind = 'supersedes' AND target = ?1";
        let mut found: Vec<(String, bool)> = self.all(sql, [id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        found.sort();
        found.dedup();
        Ok(found)
    }

    /// What a record directly replaces, by either pointer. They need not exist.
    pub fn predecessors(&self, id: &str) -> Result<Vec<String>> {
        let sql = "SELECT target FROM record_refs WHERE concept_id = ?1 AND kind = 'supersedes'
                   UNION SELECT concept_id FROM record_refs WHERE kind = 'superseded-by' AND target = ?1
                   ORDER BY 1";
        self.all(sql, [id], |row| row.get(0))
    }

    /// What another tool's log lines say of a record.
    pub fn foreign_entries(&self, id: &str) -> Result<Vec<LogEntry>> {
        let sql = "SELECT DISTINCT at, actor, operation, concept_id, target FROM other_lines
                   WHERE fault IS NULL AND ?1 IN (concept_id, target)";
        self.all(sql, [id], super::log::read_entry)
    }
}
