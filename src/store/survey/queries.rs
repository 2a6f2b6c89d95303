//! Look-ups by path, key and session. Those that `why` makes go through an index.

use std::collections::BTreeSet;

use rusqlite::Row;

use crate::model::vocabulary::{ClaimState, FileClassification, ResolutionState, Severity};
use crate::model::{Key, Kind, Result};
use crate::store::Store;

/// Matches the path `?1` and everything under it, given [`subtree`] as the parameters.
macro_rules! in_subtree {
    ($column:literal) => {
        concat!($column, " >= ?1 AND ", $column, " < ?3 AND (", $column, " = ?1 OR ", $column, " >= ?2)")
    };
}

/// A path, the first path under it, and the first after those. The empty path is the root.
pub(super) fn subtree(path: &str) -> [String; 3] {
    match path {
        "" => [String::new(), String::new(), char::MAX.to_string()],
        _ => [path.to_owned(), format!("{path}/"), format!("{path}0")],
    }
}

/// One file in one subsystem's ledger.
#[derive(Clone, Debug)]
pub struct LedgerRow {
    pub subsystem_id: String,
    pub file_path: String,
    pub classification: FileClassification,
    pub examined_blob: Option<String>,
    pub examined_sha: Option<String>,
}

/// A claim, finding, verdict or field note, with one piece of its evidence if that is how it was found.
#[derive(Clone, Debug)]
pub struct Mention {
    pub key: Key,
    pub evidence_id: Option<String>,
    /// A claim that is not current, a finding that is ruled out or verified as fixed, or a resolved note.
    pub is_history: bool,
    pub severity: Option<Severity>,
}

/// One anchor of a record.
#[derive(Clone, Debug)]
pub struct Anchored {
    pub concept_id: String,
    /// Empty if it names none.
    pub symbol: String,
    /// The record is superseded or rejected.
    pub is_history: bool,
}

const SELECT_LEDGER: &str =
    "SELECT subsystem_id, file_path, classification, examined_blob, examined_sha FROM ledger";

const SELECT_CITING: &str = "SELECT l.kind, l.id, e.id, coalesce(c.state, f.state, n.is_resolved), f.severity
    FROM evidence e CROSS JOIN evidence_links l ON l.evidence_id = e.id
    LEFT JOIN claims c ON l.kind = 'claim' AND c.id = l.id
    LEFT JOIN findings f ON l.kind = 'finding' AND f.id = l.id
    LEFT JOIN field_notes n ON l.kind = 'note' AND n.id = l.id
    WHERE +l.kind IN ('claim', 'finding', 'disposition', 'note') AND";

const SELECT_ANCHORS: &str = "SELECT a.concept_id, a.symbol, r.standing IN ('superseded', 'rejected')
    FROM record_refs a CROSS JOIN records r USING (concept_id) WHERE a.kind = 'anchor' AND";

fn read_anchor(row: &Row) -> rusqlite::Result<Anchored> {
    Ok(Anchored { concept_id: row.get(0)?, symbol: row.get(1)?, is_history: row.get(2)? })
}

fn read_ledger_row(row: &Row) -> rusqlite::Result<LedgerRow> {
    Ok(LedgerRow {
        subsystem_id: row.get(0)?,
        file_path: row.get(1)?,
        classification: row.get_ref(2)?.as_str()?.parse().unwrap_or(FileClassification::Candidate),
        examined_blob: row.get(3)?,
        examined_sha: row.get(4)?,
    })
}

pub(super) fn read_key(row: &Row) -> rusqlite::Result<Key> {
    let kind = Kind::parse(row.get_ref(0)?.as_str()?).ok_or(rusqlite::Error::InvalidQuery)?;
    Ok(Key::new(kind, row.get::<_, String>(1)?))
}

fn read_mention(row: &Row) -> rusqlite::Result<Mention> {
    // A note has a flag for its state, and a verdict has none.
    let state = row.get_ref(3)?;
    let (is_resolved, state) =
        (state.as_i64().is_ok_and(|flag| flag != 0), state.as_str().unwrap_or_default());
    Ok(Mention {
        key: read_key(row)?,
        evidence_id: row.get(2)?,
        is_history: is_resolved
            || state.parse().is_ok_and(ResolutionState::is_gone)
            || state.parse().is_ok_and(|state: ClaimState| state != ClaimState::Current),
        severity: row.get_ref(4)?.as_str_or_null()?.and_then(|severity| severity.parse().ok()),
    })
}

impl Store {
    /// The ledger rows of a file, or of all that is under a folder, by path and subsystem.
    pub fn ledger_under(&self, path: &str) -> Result<Vec<LedgerRow>> {
        let sql = format!("{SELECT_LEDGER} WHERE {} ORDER BY 2, 1", in_subtree!("file_path"));
        self.all(&sql, subtree(path), read_ledger_row)
    }

    /// One subsystem's ledger, by path.
    pub fn ledger_of(&self, subsystem_id: &str) -> Result<Vec<LedgerRow>> {
        self.all(
            &format!("{SELECT_LEDGER} WHERE subsystem_id = ? ORDER BY 2"),
            [subsystem_id],
            read_ledger_row,
        )
    }

    /// The entities that this evidence's drift puts in doubt.
    pub fn citing(&self, evidence_id: &str) -> Result<Vec<Key>> {
        let sql = "SELECT kind, id FROM evidence_links WHERE evidence_id = ? AND judged = 1 ORDER BY 1, 2";
        self.all(sql, [evidence_id], read_key)
    }

    /// The findings whose files show this evidence.
    pub fn findings_listing(&self, evidence_id: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM evidence_links WHERE evidence_id = ? AND +kind = 'finding'";
        self.all(sql, [evidence_id], |row| row.get(0))
    }

    /// All evidence whose drift puts something in doubt, with the evidence of one file together.
    pub fn judged_evidence(&self) -> Result<Vec<String>> {
        let sql = "SELECT id FROM evidence e
            WHERE EXISTS (SELECT 1 FROM evidence_links l WHERE l.evidence_id = e.id AND l.judged = 1)
            ORDER BY file_path, id";
        self.all(sql, [], |row| row.get(0))
    }

    /// The id of all evidence that live knowledge rests on, whether or not the log holds it.
    pub fn relied_on_evidence(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT evidence_id FROM evidence_links WHERE judged = 1 ORDER BY 1";
        self.all(sql, [], |row| row.get(0))
    }

    /// What cites a file or a folder, the claims that have it as their subject, and the notes located there.
    pub fn mentions_under(&self, path: &str) -> Result<Vec<Mention>> {
        let sql = format!(
            "{SELECT_CITING} {} UNION ALL SELECT 'claim', id, NULL, state, NULL FROM claims WHERE {}
            UNION ALL SELECT 'note', id, NULL, is_resolved, NULL FROM field_notes WHERE {}",
            in_subtree!("e.file_path"),
            in_subtree!("subject_id"),
            in_subtree!("file_path")
        );
        self.all(&sql, subtree(path), read_mention)
    }

    /// What cites one piece of evidence.
    pub fn mentions_of(&self, evidence_id: &str) -> Result<Vec<Mention>> {
        self.all(&format!("{SELECT_CITING} e.id = ?"), [evidence_id], read_mention)
    }

    /// The evidence that cites this very content under another path, as before a rename.
    pub fn evidence_of_blob(&self, blob_id: &str, path: &str) -> Result<Vec<String>> {
        self.all("SELECT id FROM evidence WHERE blob_id = ? AND file_path <> ?", [blob_id, path], |row| {
            row.get(0)
        })
    }

    /// What cites a symbol with one of these names as its last part.
    pub fn mentions_of_symbols(&self, names: &BTreeSet<&str>) -> Result<Vec<Mention>> {
        let is_named =
            |symbol: &str| symbol.rsplit([':', '.']).next().is_some_and(|name| names.contains(name));
        let named = |row: &Row| Ok(is_named(row.get_ref(1)?.as_str()?).then_some(row.get(0)?));
        let ids: Vec<Option<String>> =
            self.all("SELECT id, symbol FROM evidence WHERE symbol NOT NULL", [], named)?;
        Ok(ids.into_iter().flatten().map(|id| self.mentions_of(&id)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The claims, findings and verdicts of a subsystem.
    pub fn mentions_in(&self, subsystem_id: &str) -> Result<Vec<Mention>> {
        let sql = "SELECT 'claim', id, NULL, state, NULL FROM claims WHERE subsystem_id = ?1
            UNION ALL SELECT 'finding', id, NULL, state, severity FROM findings WHERE subsystem_id = ?1
            UNION ALL SELECT 'disposition', id, NULL, NULL, NULL FROM dispositions WHERE subsystem_id = ?1";
        self.all(sql, [subsystem_id], read_mention)
    }

    /// The records anchored in a file or under a folder.
    pub fn records_anchored_under(&self, path: &str) -> Result<Vec<Anchored>> {
        self.all(&format!("{SELECT_ANCHORS} {}", in_subtree!("a.target")), subtree(path), read_anchor)
    }

    /// As [`Store::records_anchored_under`], for the anchors that name the folder itself.
    pub fn records_anchored_on_folder(&self, folder: &str) -> Result<Vec<Anchored>> {
        self.all(&format!("{SELECT_ANCHORS} a.target IN (?1, ?1 || '/')"), [folder], read_anchor)
    }

    /// `path` if the survey or a record knows such a file, or else a path that they know under it.
    pub fn known_path(&self, path: &str) -> Result<Option<String>> {
        let sql = concat!(
            "SELECT file_path FROM ledger WHERE ",
            in_subtree!("file_path"),
            " UNION ALL SELECT file_path FROM evidence WHERE ",
            in_subtree!("file_path"),
            " UNION ALL SELECT target FROM record_refs WHERE kind = 'anchor' AND ",
            in_subtree!("target"),
        );
        self.first(sql, subtree(path), |row| row.get(0))
    }

    /// How many of the active concerns have no verdict in a subsystem.
    pub fn unanswered_concerns(&self, subsystem_id: &str) -> Result<usize> {
        let sql = "SELECT count(*) FROM concern_coverage WHERE subsystem_id = ? AND classification IS NULL";
        self.count(sql, [subsystem_id])
    }

    /// The records in force that have an anchor, with those of one file together.
    pub fn anchored_records(&self) -> Result<Vec<String>> {
        let sql = "SELECT a.concept_id FROM record_refs a CROSS JOIN records r USING (concept_id)
            WHERE a.kind = 'anchor' AND r.standing NOT IN ('superseded', 'rejected')
            GROUP BY a.concept_id ORDER BY min(a.target), 1";
        self.all(sql, [], |row| row.get(0))
    }

    pub fn open_notes_under(&self, path: &str) -> Result<usize> {
        let sql =
            concat!("SELECT count(*) FROM field_notes WHERE NOT is_resolved AND ", in_subtree!("file_path"));
        self.count(sql, subtree(path))
    }

    /// More than one only after a merge.
    pub fn current_claims_with_key(&self, claim_key: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM claims WHERE claim_key = ? AND state = 'current' ORDER BY id";
        self.all(sql, [claim_key], |row| row.get(0))
    }

    /// The keys that have more than one current claim.
    pub fn forked_claim_keys(&self) -> Result<Vec<String>> {
        let sql = "SELECT claim_key FROM claims WHERE state = 'current' GROUP BY 1 HAVING count(*) > 1";
        self.all(sql, [], |row| row.get(0))
    }

    /// The unsettled contradictions to which a claim or a finding is a party.
    pub fn open_contradictions(&self, kind: Kind, id: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM contradictions WHERE resolution IS NULL
            AND ((a = ?2 AND a_kind = ?1) OR (b = ?2 AND b_kind = ?1)) ORDER BY +id";
        self.all(sql, [kind.as_str(), id], |row| row.get(0))
    }

    /// The finding, subsystem or term that has this id in any letter case. An exact match comes first.
    pub fn id_in_any_case(&self, kind: Kind, id: &str) -> Result<Option<String>> {
        let Some(table) = super::rows::tables(kind).first() else { return Ok(None) };
        let sql = format!("SELECT id FROM {table} WHERE id = ?1 COLLATE NOCASE ORDER BY id = ?1 DESC, id");
        self.first(&sql, [id], |row| row.get(0))
    }

    /// The newest session of this holder that has not ended.
    pub fn open_session(&self, holder: &str) -> Result<Option<String>> {
        let sql =
            "SELECT id FROM sessions WHERE holder = ? AND ended_at IS NULL ORDER BY started_at DESC, id";
        self.first(sql, [holder], |row| row.get(0))
    }
}
