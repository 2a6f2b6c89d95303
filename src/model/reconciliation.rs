//! The result of `detect_changes`, in the two forms that the log keeps.
//!
//! A short one is the field `report`. A long one is a `summary` without its lists, and one field for each
//! listed row, so that an event need hold only the rows that changed. `report` stands while it is there.

use serde::{Deserialize, Serialize};

use super::Fields;

pub const REPORT: &str = "report";
pub const SUMMARY: &str = "summary";
const CHANGED: &str = "changed";
const ABSENT: &str = "absent";

/// What `detect_changes` found. It names ledger paths only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reconciliation {
    /// Of HEAD's tree, without the base's own files.
    pub tree_digest: String,
    pub ledger_digest: String,
    pub tracked: usize,
    pub ledgered: usize,
    pub unledgered: usize,
    pub changed: Vec<LedgerRef>,
    pub absent: Vec<LedgerRef>,
    /// Paths with more than one owner.
    pub shared: Vec<String>,
}

/// A ledger row as a reconciliation saw it. Examining the file again ends what was said of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LedgerRef {
    pub subsystem_id: String,
    pub file_path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub examined_blob: Option<String>,
}

impl Reconciliation {
    /// From either form. The long one has no `shared`, which follows from the ledger.
    pub fn read(fields: &Fields) -> Option<Self> {
        if fields.contains_key(REPORT) {
            return fields.typed(REPORT);
        }
        let mut report: Self = fields.typed(SUMMARY)?;
        for (name, blob) in fields.iter() {
            let Some((list, subsystem_id, file_path)) = parts(name) else { continue };
            let examined_blob = blob.as_str().filter(|blob| !blob.is_empty()).map(str::to_owned);
            let list = if list == CHANGED { &mut report.changed } else { &mut report.absent };
            list.push(LedgerRef {
                subsystem_id: subsystem_id.into(),
                file_path: file_path.into(),
                examined_blob,
            });
        }
        report.sort();
        Some(report)
    }

    /// Puts the lists in the order of their paths.
    pub fn sort(&mut self) {
        for list in [&mut self.changed, &mut self.absent] {
            list.sort_by(|a, b| (&a.file_path, &a.subsystem_id).cmp(&(&b.file_path, &b.subsystem_id)));
        }
    }

    pub fn summary(&self) -> Self {
        let Self { tracked, ledgered, unledgered, .. } = *self;
        let (tree_digest, ledger_digest) = (self.tree_digest.clone(), self.ledger_digest.clone());
        Self { tree_digest, ledger_digest, tracked, ledgered, unledgered, ..Self::default() }
    }

    /// The rows to stamp so that `recorded` lists these in the long form. `None` removes a row.
    pub fn rows_differing_from(&self, recorded: &Fields) -> Vec<(String, Option<String>)> {
        let mut wanted = std::collections::BTreeMap::new();
        wanted.extend(recorded.keys().filter(|name| parts(name).is_some()).map(|name| (name.clone(), None)));
        for (list, rows) in [(CHANGED, &self.changed), (ABSENT, &self.absent)] {
            for LedgerRef { subsystem_id, file_path, examined_blob } in rows {
                let blob = examined_blob.clone().unwrap_or_default();
                wanted.insert(format!("{list}:{subsystem_id}:{file_path}"), Some(blob));
            }
        }
        wanted.into_iter().filter(|(name, blob)| recorded.value(name).as_str() != blob.as_deref()).collect()
    }
}

/// The list, subsystem and path in the name of a row's field.
fn parts(name: &str) -> Option<(&str, &str, &str)> {
    let (list, row) = name.split_once(':').filter(|(list, _)| [CHANGED, ABSENT].contains(list))?;
    row.split_once(':').map(|(subsystem_id, file_path)| (list, subsystem_id, file_path))
}
