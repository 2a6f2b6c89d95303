//! What a diff does to the knowledge that was there before it: retires it or edits it.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::{BaseFiles, Diff, describe};
use super::report::{Cause, EditedItem, FailOn, FieldChange, RetiredItem, Retirement, Review, Unchecked};
use crate::base::Snapshot;
use crate::code::baselines_of;
use crate::knowledge::Knowledge;
use crate::model::anchor::{ANCHOR_DETAILS, ANCHORS};
use crate::model::entities::SurveyEntity;
use crate::model::record::{FileState, NO_DECISION, Record, STAMPED_KEYS, STATUS, Standing};
use crate::model::vocabulary::{ClaimState, ResolutionState};
use crate::model::{Change, Event, Fields, Key, Kind, Operation, Result};

/// The kinds that say something about the code, and evidence, whose place can be recorded anew.
const COMPARED_KINDS: [Kind; 7] =
    [Kind::Record, Kind::Claim, Kind::Finding, Kind::Disposition, Kind::Term, Kind::Seam, Kind::Evidence];

/// One item that the diff may have changed.
pub struct Revision<'a> {
    pub key: Key,
    /// The base at the start of the diff.
    pub earlier: &'a Snapshot,
    /// The diff's events that change the item, oldest first.
    pub events: Vec<(&'a Event, &'a Change)>,
}

/// An item at one end of the diff.
struct Version {
    fields: Fields,
    retirement: Option<Retirement>,
    is_working_copy: bool,
}

impl Diff<'_> {
    /// Fills in `retired`, `edited` and `reaccepted`, each with blocking records first.
    pub(super) fn compare_items(&self, review: &mut Review, fail_on: &[FailOn]) -> Result<()> {
        review.unchecked.extend(self.history_out_of_range().filter(|_| fail_on.contains(&FailOn::Weakened)));
        let Some(files) = self.files.as_ref().filter(|files| files.was_there) else { return Ok(()) };
        let candidates = self.possibly_changed(files);
        // The earlier base costs a copy of the store, which a diff that only adds need not pay for.
        let Some(from) = files.from.as_ref().filter(|_| !candidates.is_empty()) else { return Ok(()) };
        let (earlier, knowledge) = (self.checkout.as_of(from)?, Knowledge::new(self.base));
        let mut reaccepted = BTreeMap::new();
        for (key, mut events) in candidates {
            events.sort_by_key(|(event, _)| (&event.at, &event.id));
            let revision = Revision { key, earlier: &earlier, events };
            let (Some(before), after) =
                (version(&earlier, &revision.key)?, version(self.base, &revision.key)?)
            else {
                continue;
            };
            let retirement = after.as_ref().map_or(Some(Retirement::Removed), |after| after.retirement);
            if let Some(how) =
                retirement.filter(|_| before.retirement.is_none() && revision.key.kind != Kind::Evidence)
            {
                review.retired.push(self.retired(&revision, how, &knowledge)?);
            }
            let Some(after) = after else { continue };
            let changes = changed_fields(&revision, &before, &after);
            if after.retirement.is_none() {
                let has_new_anchors = changes.iter().any(|change| change.field == ANCHORS);
                self.find_reaccepted(&revision, has_new_anchors, &mut reaccepted)?;
            }
            if !changes.is_empty() {
                let (item, file_path) =
                    (self.describe_revised(&revision.key, &earlier)?, self.file_of(&revision.key));
                let reasons = revision.notes(|operation| *operation != Operation::Reanchor);
                review.edited.push(EditedItem { item, changes, reasons, file_path });
            }
        }
        review.reaccepted = reaccepted.into_values().collect();
        review.retired.sort_by_key(|retired| !retired.item.blocking);
        review.edited.sort_by_key(|edited| !edited.item.blocking);
        review.reaccepted.sort_by_key(|reaccepted| !reaccepted.item.blocking);
        Ok(())
    }

    fn history_out_of_range(&self) -> Option<Unchecked> {
        let is_known = self.files.as_ref().is_some_and(|files| files.is_in_range || self.range.to.is_none());
        let problem = format!("the history of the base {} is not in this diff", self.shown_path(""));
        let remedy = "Check for `weakened` in the repository that holds the base.";
        (!is_known).then(|| Unchecked::new(Cause::NotInGit, &[FailOn::Weakened], problem, remedy))
    }

    fn possibly_changed<'f>(&self, files: &'f BaseFiles) -> BTreeMap<Key, Vec<(&'f Event, &'f Change)>> {
        let mut changed: BTreeMap<Key, Vec<_>> = BTreeMap::new();
        for event in files.diff.added.iter().flat_map(|line| &line.event) {
            event
                .data
                .changes
                .iter()
                .for_each(|change| changed.entry(change.key()).or_default().push((event, change)));
        }
        changed.retain(|key, events| {
            key.kind != Kind::Evidence || !events.iter().any(|(_, change)| change.create)
        });
        let removed =
            files.diff.removed.iter().flat_map(|line| &line.event).flat_map(|event| &event.data.changes);
        for key in removed.map(Change::key).chain(files.diff.records.keys().map(Key::record)) {
            changed.entry(key).or_default();
        }
        changed.retain(|key, _| {
            COMPARED_KINDS.contains(&key.kind)
                && !self.added.contains(key)
                && *key != Key::record(NO_DECISION)
        });
        changed
    }

    fn retired(&self, revision: &Revision, how: Retirement, knowledge: &Knowledge) -> Result<RetiredItem> {
        let key = &revision.key;
        let entity = self.base.store().survey_entity(key)?;
        let reason = match &entity {
            Some(SurveyEntity::Claim(claim)) => claim.closed_reason.clone(),
            Some(SurveyEntity::Finding(finding)) => finding.resolutions.last().map(|last| last.note.clone()),
            _ => {
                revision.notes(|operation| !matches!(operation, Operation::Reanchor | Operation::Edit)).pop()
            }
        };
        let replacements: Vec<Key> = match entity {
            Some(SurveyEntity::Claim(claim)) => claim.superseded_by.iter().map(|id| id.key()).collect(),
            Some(SurveyEntity::Finding(finding)) => finding.duplicate_of.iter().map(|id| id.key()).collect(),
            None if how == Retirement::Superseded => {
                knowledge.heads(&key.id)?.into_iter().map(Key::record).collect()
            }
            _ => Vec::new(),
        };
        Ok(RetiredItem {
            // It is named as its readers knew it.
            item: describe(revision.earlier, key, Vec::new())?,
            state: how,
            replaced_by: replacements
                .iter()
                .map(|key| self.describe(key, Vec::new()))
                .collect::<Result<_>>()?,
            reason,
            file_path: self.file_of(key),
        })
    }

    /// A record's file, if it is in the code's repository.
    fn file_of(&self, key: &Key) -> Option<String> {
        let is_shown = key.kind == Kind::Record && self.files.as_ref().is_some_and(|files| files.is_in_range);
        is_shown.then(|| self.shown_path(&format!("{}.md", key.id)))
    }
}

impl Revision<'_> {
    /// The writers' own words on the events whose operation `admits` picks.
    pub fn notes(&self, admits: impl Fn(&Operation) -> bool) -> Vec<String> {
        let events = self.events.iter().filter(|(event, _)| admits(&event.operation));
        events.filter_map(|(event, _)| event.data.note.clone()).collect()
    }
}

fn version(base: &Snapshot, key: &Key) -> Result<Option<Version>> {
    if key.kind == Kind::Record {
        return Ok(base.store().record(&key.id)?.map(Version::of_record));
    }
    Ok(base.store().entity(key.kind, &key.id)?.map(|entity| Version {
        retirement: match SurveyEntity::read(key.kind, &entity) {
            Some(SurveyEntity::Claim(claim)) if claim.state == ClaimState::Superseded => {
                Some(Retirement::Superseded)
            }
            Some(SurveyEntity::Claim(claim)) if claim.state == ClaimState::Invalidated => {
                Some(Retirement::Invalidated)
            }
            Some(SurveyEntity::Finding(finding)) if finding.state == ResolutionState::RuledOut => {
                Some(Retirement::RuledOut)
            }
            _ => None,
        },
        fields: entity.fields,
        is_working_copy: false,
    }))
}

impl Version {
    fn of_record(record: Record) -> Self {
        let retirement = match record.standing() {
            Standing::Superseded => Some(Retirement::Superseded),
            Standing::Rejected => Some(Retirement::Rejected),
            _ => None,
        };
        Self { retirement, is_working_copy: record.file_state == FileState::Working, fields: record.fields }
    }
}

/// The fields that say something else now. Who last did something is left out, as is what the other lists
/// of a review tell: a retirement, and anchors that only followed their code.
fn changed_fields(revision: &Revision, before: &Version, after: &Version) -> Vec<FieldChange> {
    let is_retired_now = before.retirement.is_none() && after.retirement.is_some();
    let set_by = |field: &str| -> Vec<&Operation> {
        let setting = revision.events.iter().filter(|(_, change)| change.set.contains_key(field));
        setting.map(|(event, _)| &event.operation).collect()
    };
    let is_told = |field: &str| match (revision.key.kind, field) {
        (Kind::Record, ANCHORS | ANCHOR_DETAILS) => {
            let operations = set_by(field);
            let is_reanchored =
                !operations.is_empty() && operations.iter().all(|one| **one == Operation::Reanchor);
            after.is_working_copy || !is_reanchored || loses_anchor_without_baseline(before, after)
        }
        (Kind::Record, STATUS) => !is_retired_now,
        (Kind::Record, _) => field != "verified" && !STAMPED_KEYS.contains(&field),
        _ => !is_retired_now && !set_by(field).is_empty(),
    };
    let names: BTreeSet<&String> = before.fields.keys().chain(after.fields.keys()).collect();
    let told = names.into_iter().filter(|name| is_told(name));
    let mut changes: Vec<FieldChange> =
        told.filter_map(|name| FieldChange::between(name, &before.fields, &after.fields)).collect();
    changes.sort_by_key(|change| change.field == "body");
    changes
}

/// Without a baseline, nothing shows that an anchor's new place holds the same code.
fn loses_anchor_without_baseline(before: &Version, after: &Version) -> bool {
    let [before, after] = [before, after].map(|version| Record::new("", version.fields.clone()));
    let kept = after.anchors();
    baselines_of(&before).iter().any(|(anchor, baseline)| baseline.is_none() && !kept.contains(anchor))
}
