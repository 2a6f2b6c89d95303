//! Baselines for anchors that came without one: typed into a file, or written by another tool.

use std::collections::BTreeMap;

use serde_json::{Map, json};

use super::names::file_name;
use super::snapshot::Snapshot;
use super::tx::Tx;
use super::versions::Versions;
use crate::code::{Cited, baselines_of};
use crate::format::record_file;
use crate::model::record::{Anchor, BASELINES, FileState, Record};
use crate::model::secrets;
use crate::model::{Change, Code, Draft, Error, Kind, Operation, Result, offenders};

/// Finds the code that the authors of some records had before them.
pub struct LateBaselines<'a> {
    base: &'a Snapshot,
    /// `None` unless the base and the code share a history.
    versions: Option<Versions>,
    /// The commit that last changed each record's file, by its path.
    commits: BTreeMap<String, String>,
}

impl<'a> LateBaselines<'a> {
    pub fn new<'b>(base: &'a Snapshot, ids: impl IntoIterator<Item = &'b String>) -> Result<Self> {
        let is_shared = |versions: &Versions| versions.git.root() == base.workspace().root();
        let versions = base.versions().ok().flatten().filter(is_shared);
        let mut commits = BTreeMap::new();
        if let Some((versions, tip)) = versions.as_ref().zip(base.workspace().revision()?) {
            let paths: Vec<String> = ids.into_iter().map(|id| versions.path(&file_name(id))).collect();
            commits = versions.git.last_changes(&tip, &versions.folder, &paths)?;
        }
        Ok(Self { base, versions, commits })
    }

    /// The anchor's code in the commit that last changed the record. If the anchor or its code came later
    /// than that, the present code. `None` if it is in neither.
    pub fn of(&self, id: &str, anchor: &Anchor) -> Result<Option<Cited>> {
        let workspace = self.base.workspace();
        if unless_refused(workspace.check_path(&anchor.file))?.is_none() {
            return Ok(None);
        }
        if let Some(commit) = self.commit_with(id, anchor)? {
            let then = workspace.at(Some(commit)).baseline(anchor);
            // The present code cannot stand in for code that was there and that this clone cannot read.
            let is_unreadable = then.as_ref().is_err_and(|error| error.code() == Code::Unreadable);
            let then = unless_refused(then)?;
            if then.is_some() || is_unreadable {
                return Ok(then);
            }
        }
        unless_refused(workspace.baseline(anchor))
    }

    fn commit_with(&self, id: &str, anchor: &Anchor) -> Result<Option<&str>> {
        let Some(versions) = &self.versions else { return Ok(None) };
        let path = versions.path(&file_name(id));
        let Some(commit) = self.commits.get(&path) else { return Ok(None) };
        let fields = versions.read(Some(commit), &path)?.and_then(|bytes| record_file::parse(&bytes).ok());
        Ok(fields.is_some_and(|fields| Record::new(id, fields).anchors().contains(anchor)).then_some(commit))
    }
}

fn is_git_failure(error: &Error) -> bool {
    matches!(error.code(), Code::GitFailed | Code::GitTimeout)
}

/// `None` for an anchor that does not resolve. That git failed says nothing about the anchor.
fn unless_refused<T>(outcome: Result<T>) -> Result<Option<T>> {
    outcome.map(Some).or_else(|error| if is_git_failure(&error) { Err(error) } else { Ok(None) })
}

/// Gives a baseline to every anchor of a live record that lacks one and resolves.
pub fn take_missing_baselines(tx: &Tx) -> Result<()> {
    let mut lacking = BTreeMap::new();
    for id in tx.store().anchored_records()? {
        let record = tx.store().record(&id)?.filter(|record| record.file_state != FileState::Working);
        let anchors = record.iter().flat_map(baselines_of).filter(|(_, cited)| cited.is_none());
        let anchors: Vec<Anchor> =
            anchors.map(|(anchor, _)| anchor).filter(|anchor| may_name_a_file(tx, anchor)).collect();
        lacking.extend((!anchors.is_empty()).then_some((id, anchors)));
    }
    if lacking.is_empty() {
        return Ok(());
    }
    match take_baselines(tx, &lacking) {
        Err(error) if is_git_failure(&error) => {
            tx.note(format!("Some anchors still have no baseline, because {error}. {}", error.hint()));
            Ok(())
        }
        taken => taken,
    }
}

fn may_name_a_file(tx: &Tx, anchor: &Anchor) -> bool {
    tx.workspace().contain(&anchor.file).is_ok() && !tx.workspace().is_scope(anchor)
}

fn take_baselines(tx: &Tx, lacking: &BTreeMap<String, Vec<Anchor>>) -> Result<()> {
    let (late, mut taken_for) = (LateBaselines::new(tx, lacking.keys())?, Vec::new());
    for (done, (id, anchors)) in lacking.iter().enumerate() {
        tx.progress("Taking baselines", done as u64, lacking.len() as u64);
        let mut taken = Map::new();
        for anchor in anchors {
            if let Some(mut cited) = late.of(id, anchor)? {
                cited.text.take_if(|text| secrets::find(text).is_some());
                taken.insert(anchor.label(), json!(cited));
            }
        }
        match record_baselines(tx, id, taken) {
            Ok(is_written) => taken_for.extend(is_written.then_some(id)),
            Err(error) if matches!(error.code(), Code::LimitExceeded | Code::SecretDetected) => {
                tx.note(format!("{id} gets no baselines, because {error}."));
            }
            Err(error) => return Err(error),
        }
    }
    if !taken_for.is_empty() && late.versions.is_some_and(|versions| versions.git.has_cut_history()) {
        tx.note(format!(
            "This clone is shallow, so the new baselines of {} may be of later code than their authors saw. \
             Drift from before its first commit is not noticed.",
            offenders(&taken_for)
        ));
    }
    Ok(())
}

/// Baselines are stamped, and so never contested. Says whether there were any.
fn record_baselines(tx: &Tx, id: &str, taken: Map<String, serde_json::Value>) -> Result<bool> {
    let Some(entity) = tx.store().entity(Kind::Record, id)?.filter(|_| !taken.is_empty()) else {
        return Ok(false);
    };
    let mut all = entity.fields.value(BASELINES).as_object().cloned().unwrap_or_default();
    // A derived event is the same line in every clone, and yields to any baseline that someone chose.
    // It follows only the record's creation, so it cannot replace what a later event set.
    let derived = all.is_empty() && tx.store().history(Kind::Record, id)?.steps().len() == 1;
    all.extend(taken);
    let change = Change::update(Kind::Record, id).stamp(BASELINES, all);
    tx.emit(Draft { derived, ..Draft::new(Operation::Reanchor, change).note("took the missing baselines") })?;
    Ok(true)
}
