//! Finds the citations whose words a file holds, without judging every citation in the base.

use rusqlite::params;
use serde::Deserialize;
use serde_json::{Map, json};

use super::Store;
use crate::code::{Cited, FileWords, cited_words};
use crate::model::record::BASELINES;
use crate::model::{Fields, Key, Kind, Result};

/// One citation, as a row of `cited_words`.
pub struct CitedWords {
    longest: u32,
    file_path: String,
    words: String,
}

pub fn of<'a>(citations: impl IntoIterator<Item = &'a Cited>) -> Vec<CitedWords> {
    let row = |cited: &Cited| {
        let (longest, words) = cited_words(cited)?;
        Some(CitedWords { longest, file_path: cited.file_path.clone(), words })
    };
    citations.into_iter().filter_map(row).collect()
}

/// Those of a record's anchors.
pub fn of_baselines(record: &Fields) -> Vec<CitedWords> {
    let baselines = record.value(BASELINES).as_object().into_iter().flat_map(Map::values);
    of(&baselines.filter_map(|cited| Cited::deserialize(cited).ok()).collect::<Vec<_>>())
}

impl Store {
    pub(super) fn save_cited_words(&self, key: &Key, citations: Vec<CitedWords>, is_new: bool) -> Result<()> {
        if !is_new && matches!(key.kind, Kind::Evidence | Kind::Record) {
            self.run("DELETE FROM cited_words WHERE id = ? AND kind = ?", [&key.id, key.kind.as_str()])?;
        }
        for CitedWords { longest, file_path, words } in citations {
            let row = params![key.kind.as_str(), key.id, longest, file_path, words];
            self.run("INSERT OR IGNORE INTO cited_words VALUES (?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    /// The evidence and records that cite other files than `path`, and code whose words it holds.
    pub fn cited_elsewhere(&self, path: &str, held: &FileWords) -> Result<Vec<Key>> {
        let sql = "SELECT c.kind, c.id, c.words FROM json_each(?1) w CROSS JOIN cited_words c ON c.longest = w.value
            WHERE c.file_path <> ?2";
        let keys: Vec<Option<Key>> = self.all(sql, [&json!(held.hashes()).to_string(), path], |row| {
            let is_held = held.has_most(row.get_ref(2)?.as_str()?);
            let kind = Kind::parse(row.get_ref(0)?.as_str()?).filter(|_| is_held);
            kind.map(|kind| Ok(Key::new(kind, row.get::<_, String>(1)?))).transpose()
        })?;
        let mut keys: Vec<Key> = keys.into_iter().flatten().collect();
        keys.sort();
        keys.dedup();
        Ok(keys)
    }

    /// A few records, claims and findings that may cite the same lines: in that file, they cite the same words
    /// or symbol, or lines with those numbers.
    pub fn likely_citing(&self, cited: &Cited) -> Result<Vec<Key>> {
        let sql = "WITH same_words AS (SELECT kind, id FROM cited_words WHERE longest = ?5 AND file_path = ?1 AND words = ?6)
            SELECT * FROM (
              SELECT 'record', concept_id FROM record_refs a CROSS JOIN records r USING (concept_id)
              WHERE a.kind = 'anchor' AND a.target = ?1 AND (a.symbol = '' OR instr(?2, a.symbol))
                AND r.standing NOT IN ('superseded', 'rejected')
              ORDER BY concept_id IN (SELECT id FROM same_words) DESC, a.symbol DESC LIMIT 6)
            UNION ALL SELECT * FROM (
              SELECT l.kind, l.id FROM evidence e CROSS JOIN evidence_links l ON l.evidence_id = e.id
              WHERE e.file_path = ?1 AND l.judged AND +l.kind IN ('claim', 'finding')
                AND (e.start_line <= ?4 AND e.end_line >= ?3 OR instr(?2, e.symbol) OR e.id IN (SELECT id FROM same_words))
              ORDER BY e.id IN (SELECT id FROM same_words) DESC, e.recorded_at DESC LIMIT 6)";
        let Some(lines) = cited.line_range else { return Ok(Vec::new()) };
        let scope = cited.marks.as_ref().map_or("", |marks| &marks.scope);
        let names = format!("{scope} {}", cited.symbol.as_deref().unwrap_or_default());
        let (longest, words) = cited_words(cited).unzip();
        let values = params![cited.file_path, names, lines.start as i64, lines.end as i64, longest, words];
        let keys: Vec<Option<Key>> = self.all(sql, values, |row| {
            let id: String = row.get(1)?;
            Ok(Kind::parse(row.get_ref(0)?.as_str()?).map(|kind| Key::new(kind, id)))
        })?;
        Ok(keys.into_iter().flatten().collect())
    }

    /// Whether anything lists this evidence, even knowledge that is closed.
    pub fn is_listed(&self, evidence_id: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM evidence_links WHERE evidence_id = ?", [evidence_id])? > 0)
    }
}
