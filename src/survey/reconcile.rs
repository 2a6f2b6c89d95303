//! Reconciles the ledger with the tree, and keeps a record that pages and gates can rely on.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::entry::Entry;
use super::{checks, tree};
use crate::base::{Base, Tx};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::reconciliation::{REPORT, SUMMARY};
use crate::model::survey::{LedgerRef, RECONCILIATION, Reconciliation};
use crate::model::vocabulary::FileStanding;
use crate::model::{Change, Draft, Error, Fields, Kind, Operation, Result, ids};
use crate::store::survey::LedgerRow;

/// A report up to this size is recorded whole, which every release reads.
const MAX_SHORT_REPORT_BYTES: usize = 2000;

/// The ledger against the tree as they are now.
pub struct Comparison {
    pub report: Reconciliation,
    /// These are never recorded, so that the log names no file that the survey has not chosen.
    pub unledgered: Vec<String>,
    /// The files that this clone cannot compare. That is true of one clone only, so it is not recorded.
    pub unknown: Vec<String>,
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
    let (mut unknown, last) = (Vec::new(), recorded(base)?.unwrap_or_default());
    let [was_changed, was_absent] = [&last.changed, &last.absent].map(HashSet::<&LedgerRef>::from_iter);
    for row in rows {
        let standing = tree::standing(base, &row);
        let LedgerRow { subsystem_id, file_path, examined_blob, .. } = row;
        let row = LedgerRef { subsystem_id, file_path, examined_blob };
        unknown.extend((standing == FileStanding::Unknown).then(|| row.file_path.clone()));
        // A clone that cannot read a file leaves standing what another has found.
        match standing {
            FileStanding::ExaminedStale => report.changed.push(row),
            FileStanding::Absent => report.absent.push(row),
            FileStanding::Unknown if was_changed.contains(&row) => report.changed.push(row),
            FileStanding::Unknown if was_absent.contains(&row) => report.absent.push(row),
            _ => {}
        }
    }
    report.sort();
    unknown.dedup();
    Ok(Comparison { report, unledgered, unknown })
}

/// The last reconciliation that was recorded.
pub fn recorded(base: &Base) -> Result<Option<Reconciliation>> {
    Ok(base
        .store()
        .entity(Kind::Reconciliation, RECONCILIATION)?
        .and_then(|last| Reconciliation::read(&last.fields)))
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
        let unknown = Some(("unknown", &self.unknown)).filter(|(_, paths)| !paths.is_empty());
        for (name, paths) in lists.into_iter().chain(unknown) {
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
    let (report, fields) =
        (&comparison.report, last.as_ref().map(|last| last.fields.clone()).unwrap_or_default());
    let is_same = |last: Reconciliation| {
        (last.summary(), &last.changed, &last.absent) == (report.summary(), &report.changed, &report.absent)
    };
    if !Reconciliation::read(&fields).is_some_and(is_same) {
        let change = checks::upsert(Kind::Reconciliation, RECONCILIATION, last.as_ref());
        if json!(report).to_string().len() <= MAX_SHORT_REPORT_BYTES {
            let entry = Entry::open(tx, None)?;
            let draft = Draft::new(Operation::DetectChanges, entry.signed(change.stamp(REPORT, report)));
            entry.write(draft)?;
        } else {
            write_rows(tx, change, report, &fields)?;
        }
    }
    Ok((comparison, head))
}

/// Records the rows that changed, in as many events as they need, and the summary last. The operation
/// has a name of its own, so that a release which reads only whole reports says that it cannot read these.
fn write_rows(tx: &Tx, mut change: Change, report: &Reconciliation, recorded: &Fields) -> Result<()> {
    let mut bytes = 0;
    for (name, blob) in report.rows_differing_from(recorded) {
        bytes += json!([name, blob]).to_string().len();
        change = change.stamp(&name, blob);
        if bytes > MAX_INPUT_BYTES / 4 {
            tx.emit(Draft::new(Operation::DetectChangesRows, change))?;
            (change, bytes) = (Change::update(Kind::Reconciliation, RECONCILIATION), 0);
        }
    }
    let entry = Entry::open(tx, None)?;
    let change = change.stamp(SUMMARY, report.summary()).stamp(REPORT, None::<()>);
    let draft = Draft::new(Operation::DetectChangesRows, entry.signed(change));
    entry.write(draft)
}
