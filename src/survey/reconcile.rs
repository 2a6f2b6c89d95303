//! Reconciles the ledger with the tree, and keeps a record that pages and gates can rely on.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::tree;
use super::write::SurveyWrite;
use crate::base::{Snapshot, Tx};
use crate::model::entities::{LedgerRef, LedgerReport, Reconciliation, Remove, Subsystem};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::vocabulary::{FileStanding, SubsystemStatus};
use crate::model::{Draft, Edit, EntityType, Error, Id, Operation, Result, ids};
use crate::store::survey::LedgerRow;

/// A report up to this size is recorded whole, which every release reads.
const MAX_SHORT_REPORT_BYTES: usize = 2000;

/// The ledger against the tree as they are now.
pub struct Comparison {
    pub report: LedgerReport,
    /// These are never recorded, so that the log names no file that the survey has not chosen.
    pub unledgered: Vec<String>,
    /// The files that this clone cannot compare. That is true of one clone only, so it is not recorded.
    pub unknown: Vec<String>,
}

pub fn compare(base: &Snapshot) -> Result<Comparison> {
    let (files, rows) = (tree::committed_files(base)?, base.store().ledger_under("")?);
    let by_path: Vec<&[LedgerRow]> = rows.chunk_by(|a, b| a.file_path == b.file_path).collect();
    let is_ledgered = |path: &String| rows.binary_search_by(|row| row.file_path.cmp(path)).is_ok();
    let unledgered: Vec<String> = files.keys().filter(|path| !is_ledgered(path)).cloned().collect();
    let summary =
        |row: &LedgerRow| json!([row.subsystem_id, row.file_path, row.classification, row.examined_blob]);
    let mut report = LedgerReport {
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
        ..LedgerReport::default()
    };
    let (mut unknown, last) = (Vec::new(), recorded(base)?.unwrap_or_default());
    let [was_changed, was_absent] = [&last.changed, &last.absent].map(HashSet::<&LedgerRef>::from_iter);
    for row in rows {
        let standing = tree::standing(base, &row);
        let LedgerRow { subsystem_id, file_path, examined_blob, .. } = row;
        let row = LedgerRef { subsystem_id: Id::new(subsystem_id), file_path, examined_blob };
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
pub fn recorded(base: &Snapshot) -> Result<Option<LedgerReport>> {
    Ok(base.store().get(&Reconciliation::only_id())?.and_then(|last| last.whole_report()))
}

/// The paths that `detect_changes` found. A list may be cut short; the counts are whole.
#[derive(Serialize, JsonSchema)]
pub struct ChangesDetected {
    pub counts: ChangeCounts,
    /// Examined, and changed since.
    pub changed: Vec<String>,
    /// In a ledger, and not in the tree.
    pub absent: Vec<String>,
    /// In the tree, and in no ledger.
    pub unledgered: Vec<String>,
    /// In more than one ledger.
    pub shared: Vec<String>,
    /// This clone cannot compare them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<String>,
    /// The commit that was compared.
    pub ref_sha: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangeCounts {
    pub tracked: usize,
    pub ledgered: usize,
    pub changed: usize,
    pub absent: usize,
    pub unledgered: usize,
    pub shared: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<usize>,
}

impl Comparison {
    fn into_result(self, ref_sha: Option<String>, limit: usize) -> ChangesDetected {
        let Self {
            report: LedgerReport { tracked, ledgered, changed, absent, shared, .. },
            unledgered,
            unknown,
        } = self;
        let [changed, absent] = [changed, absent].map(|rows| {
            let mut paths: Vec<String> = rows.into_iter().map(|row| row.file_path).collect();
            paths.dedup();
            paths
        });
        let counts = ChangeCounts {
            tracked,
            ledgered,
            changed: changed.len(),
            absent: absent.len(),
            unledgered: unledgered.len(),
            shared: shared.len(),
            unknown: Some(unknown.len()).filter(|count| *count > 0),
        };
        let [changed, absent, unledgered, shared, unknown] = [changed, absent, unledgered, shared, unknown]
            .map(|paths| paths.into_iter().take(limit).collect());
        ChangesDetected { counts, changed, absent, unledgered, shared, unknown, ref_sha }
    }

    /// Why the last reconciliation no longer speaks for this subsystem, if it does not. One that is
    /// mapped already is affected by its own files only.
    pub fn outdates(&self, last: Option<&LedgerReport>, subsystem: &Subsystem) -> Option<&'static str> {
        let Some(last) = last else { return Some("the ledger has never been reconciled with the tree") };
        let own = |report: &LedgerReport| {
            [&report.changed, &report.absent].map(|files| {
                files.iter().filter(|file| file.subsystem_id == subsystem.id).cloned().collect::<Vec<_>>()
            })
        };
        let is_still_to_map = subsystem.status != SubsystemStatus::Mapped;
        if is_still_to_map && last.ledger_digest != self.report.ledger_digest {
            Some("the ledger has changed since it was last reconciled with the tree")
        } else if (is_still_to_map && last.tree_digest != self.report.tree_digest)
            || own(last) != own(&self.report)
        {
            Some("the tree has changed since the ledger was last reconciled with it")
        } else {
            None
        }
    }
}

/// Records the comparison, unless the last record says the same. Each list of the result names at most
/// `limit` paths.
pub fn detect(tx: &Tx, ref_sha: Option<&str>, limit: usize) -> Result<ChangesDetected> {
    let (named, head) = (tree::revision(tx, ref_sha)?, tree::head(tx)?);
    if named != head {
        let hint = "Check that commit out first, or leave `ref_sha` out.";
        return Err(Error::invalid(
            "the ledger is reconciled with HEAD, and `ref_sha` is another commit",
            hint,
        ));
    }
    let comparison = compare(tx)?;
    let id = Reconciliation::only_id();
    let (report, last) = (&comparison.report, tx.store().get(&id)?);
    let is_same = |last: LedgerReport| {
        (last.summary(), &last.changed, &last.absent) == (report.summary(), &report.changed, &report.absent)
    };
    if !last.as_ref().and_then(Reconciliation::whole_report).is_some_and(is_same) {
        let change = Reconciliation::upsert(&id, last.as_ref());
        if json!(report).to_string().len() <= MAX_SHORT_REPORT_BYTES {
            SurveyWrite::open(tx, None)?.record_signed(Operation::DetectChanges, change.report(report))?;
        } else {
            write_rows(tx, change, report, &last.map(|last| last.rows).unwrap_or_default())?;
        }
    }
    Ok(comparison.into_result(head, limit))
}

/// Records the rows that changed, in as many events as they need, and the summary last. The operation
/// has a name of its own, so that a release which reads only whole reports says that it cannot read these.
fn write_rows(
    tx: &Tx,
    mut change: Edit<Reconciliation>,
    report: &LedgerReport,
    recorded: &BTreeMap<String, String>,
) -> Result<()> {
    let mut bytes = 0;
    for (name, blob) in report.rows_differing_from(recorded) {
        bytes += json!([name, blob]).to_string().len();
        change = change.row(&name, blob);
        if bytes > MAX_INPUT_BYTES / 4 {
            tx.emit(Draft::new(Operation::DetectChangesRows, change))?;
            (change, bytes) = (Reconciliation::update(&Reconciliation::only_id()), 0);
        }
    }
    let change = change.summary(report.summary()).report(Remove);
    SurveyWrite::open(tx, None)?.record_signed(Operation::DetectChangesRows, change)
}
