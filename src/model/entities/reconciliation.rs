//! The result of `detect_changes`, in the two forms that the log keeps.
//!
//! A short one is the field `report`. A long one is a `summary` without its lists, and one field for each
//! listed row, so that an event need hold only the rows that changed. `report` stands while it is there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::declare::entity;
use super::field::writable;
use super::{Edit, HasProvenance, Id, Provenance, Subsystem, SurveyItem};
use crate::model::Fields;

const CHANGED: &str = "changed";
const ABSENT: &str = "absent";

entity! {
    /// The last comparison of the ledger with the tree. There is one, under [`Reconciliation::only_id`].
    Reconciliation = Reconciliation {
        stamp report: Option<LedgerReport>,
        stamp summary: Option<LedgerReport>,
        /// The rows of the long form: for each `<list>:<subsystem>:<path>`, the examined blob or nothing.
        from rows: BTreeMap<String, String> = read_rows,
        from recorded: Provenance = Provenance::read,
    }
}

/// What `detect_changes` found. It names ledger paths only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LedgerReport {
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

writable!(LedgerReport);

/// A ledger row as a reconciliation saw it. Examining the file again ends what was found of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LedgerRef {
    pub subsystem_id: Id<Subsystem>,
    pub file_path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub examined_blob: Option<String>,
}

impl Reconciliation {
    pub fn only_id() -> Id<Self> {
        Id::new("ledger")
    }

    /// From either form. The long one has no `shared`, which follows from the ledger.
    pub fn whole_report(&self) -> Option<LedgerReport> {
        if self.report.is_some() {
            return self.report.clone();
        }
        let mut report = self.summary.clone()?;
        for (name, blob) in &self.rows {
            let Some((list, subsystem_id, file_path)) = parts(name) else { continue };
            let list = if list == CHANGED { &mut report.changed } else { &mut report.absent };
            let examined_blob = Some(blob.clone()).filter(|blob| !blob.is_empty());
            list.push(LedgerRef {
                subsystem_id: Id::new(subsystem_id),
                file_path: file_path.into(),
                examined_blob,
            });
        }
        report.sort();
        Some(report)
    }
}

impl HasProvenance for Reconciliation {}

impl SurveyItem for Reconciliation {
    fn headline(&self) -> Option<&str> {
        Some("The file ledger")
    }
}

impl Edit<Reconciliation> {
    /// Stamps one row of the long form. `None` removes it.
    pub fn row(self, name: &str, blob: Option<String>) -> Self {
        self.stamp::<String>(name, blob)
    }
}

impl LedgerReport {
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

    /// The rows to stamp so that the `recorded` ones become these. `None` removes a row.
    pub fn rows_differing_from(&self, recorded: &BTreeMap<String, String>) -> Vec<(String, Option<String>)> {
        let mut wanted: BTreeMap<_, _> = recorded.keys().map(|name| (name.clone(), None)).collect();
        for (list, rows) in [(CHANGED, &self.changed), (ABSENT, &self.absent)] {
            for LedgerRef { subsystem_id, file_path, examined_blob } in rows {
                let blob = examined_blob.clone().unwrap_or_default();
                wanted.insert(format!("{list}:{subsystem_id}:{file_path}"), Some(blob));
            }
        }
        wanted.into_iter().filter(|(name, blob)| recorded.get(name) != blob.as_ref()).collect()
    }
}

fn read_rows(fields: &Fields) -> BTreeMap<String, String> {
    let rows = fields.iter().filter(|(name, _)| parts(name).is_some());
    rows.map(|(name, blob)| (name.clone(), blob.as_str().unwrap_or_default().to_owned())).collect()
}

/// The list, subsystem and path in the name of a row's field.
fn parts(name: &str) -> Option<(&str, &str, &str)> {
    let (list, row) = name.split_once(':').filter(|(list, _)| [CHANGED, ABSENT].contains(list))?;
    row.split_once(':').map(|(subsystem_id, file_path)| (list, subsystem_id, file_path))
}
