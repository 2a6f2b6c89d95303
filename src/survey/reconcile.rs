//! Reconciles the ledger with the tree, and keeps a record that pages and gates can rely on.

use serde_json::{Value, json};

use super::entry::Entry;
use super::{checks, tree};
use crate::base::{Base, Tx};
use crate::model::survey::{LedgerRef, RECONCILIATION, Reconciliation};
use crate::model::vocabulary::FileStanding;
use crate::model::{Draft, Error, Kind, Result, ids};
use crate::store::survey::LedgerRow;

/// The ledger against the tree as they are now.
pub struct Comparison {
    pub report: Reconciliation,
    /// These are never recorded, so that the log names no file that the survey has not chosen.
    pub unledgered: Vec<String>,
}

pub fn compare(base: &Base) -> Result<Comparison> {
    let (files, rows) = (tree::committed_files(base)?, base.store().ledger_under("")?);
    let by_path: Vec<&[LedgerRow]> = rows.chunk_by(|a, b| a.file_path == b.file_path).collect();
    let is_ledgered = |path: &String| rows.binary_search_by(|row| row.file_path.cmp(path)).is_ok();
    let unledgered: Vec<String> = files.keys().filter(|path| !is_ledgered(path)).cloned().collect();
    let summary =
        |row: &LedgerRow| json!([row.subsystem_id, row.file_path, row.classification, row.examined_blob]);
    let mut report = Reconciliation {
        tree_digest: ids::sha256(json!(files).to_string()),
        ledger_digest: ids::sha256(rows.iter().map(summary).collect::<Value>().to_string()),
        tracked: files.len(),
        ledgered: by_path.len(),
        unledgered: unledgered.len(),
        shared: by_path
            .iter()
            .filter(|owners| owners.len() > 1)
            .map(|owners| owners[0].file_path.clone())
            .collect(),
        ..Reconciliation::default()
    };
    for row in rows {
        let list = match tree::standing(base, &row) {
            FileStanding::ExaminedStale => &mut report.changed,
            FileStanding::Absent => &mut report.absent,
            _ => continue,
        };
        let LedgerRow { subsystem_id, file_path, examined_blob, .. } = row;
        list.push(LedgerRef { subsystem_id, file_path, examined_blob });
    }
    Ok(Comparison { report, unledgered })
}

/// The last reconciliation that was recorded.
pub fn recorded(base: &Base) -> Result<Option<Reconciliation>> {
    Ok(base
        .store()
        .entity(Kind::Reconciliation, RECONCILIATION)?
        .and_then(|last| last.fields.typed("report")))
}

impl Comparison {
    /// The paths of each kind, at most `limit` of them, and the whole counts.
    pub fn to_json(&self, limit: usize) -> Value {
        let Reconciliation { tracked, ledgered, changed, absent, shared, .. } = &self.report;
        let [changed, absent] = [changed, absent].map(|rows| {
            let mut paths: Vec<String> = rows.iter().map(|row| row.file_path.clone()).collect();
            paths.dedup();
            paths
        });
        let lists = [
            ("changed", &changed),
            ("absent", &absent),
            ("unledgered", &self.unledgered),
            ("shared", shared),
        ];
        let (mut reply, mut counts) =
            (json!({"counts": null}), json!({"tracked": tracked, "ledgered": ledgered}));
        for (name, paths) in lists {
            reply[name] = json!(paths[..paths.len().min(limit)]);
            counts[name] = json!(paths.len());
        }
        reply["counts"] = counts;
        reply
    }

    /// Why the last reconciliation no longer speaks for this subsystem, if it does not.
    pub fn outdates(&self, last: Option<&Reconciliation>, subsystem_id: &str) -> Option<&'static str> {
        let Some(last) = last else { return Some("the ledger has never been reconciled with the tree") };
        let own = |report: &Reconciliation| {
            [&report.changed, &report.absent].map(|files| {
                files.iter().filter(|file| file.subsystem_id == subsystem_id).cloned().collect::<Vec<_>>()
            })
        };
        if last.ledger_digest != self.report.ledger_digest {
            Some("the ledger has changed since it was last reconciled with the tree")
        } else if last.tree_digest != self.report.tree_digest || own(last) != own(&self.report) {
            Some("the tree has changed since the ledger was last reconciled with it")
        } else {
            None
        }
    }
}

/// Records the comparison, unless the last record says the same. Gives it, and the commit compared.
pub fn detect(tx: &Tx, ref_sha: Option<&str>) -> Result<(Comparison, Option<String>)> {
    let (named, head) = (tree::revision(tx, ref_sha)?, tree::head(tx)?);
    if named != head {
        let hint = "Check that commit out first, or leave `ref_sha` out.";
        return Err(Error::invalid(
            "the ledger is reconciled with HEAD, and `ref_sha` is another commit",
            hint,
        ));
    }
    let comparison = compare(tx)?;
    let last = tx.store().entity(Kind::Reconciliation, RECONCILIATION)?;
    if last.as_ref().and_then(|last| last.fields.typed("report")).as_ref() != Some(&comparison.report) {
        let entry = Entry::open(tx, None)?;
        let change = checks::upsert(Kind::Reconciliation, RECONCILIATION, last.as_ref());
        let draft = Draft::new("detect_changes", entry.signed(change.stamp("report", &comparison.report)));
        entry.write(draft)?;
    }
    Ok((comparison, head))
}
